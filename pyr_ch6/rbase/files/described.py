"""Values as R/bridge/values.R describes them, and the files that hold a package's data for a translated script."""

import io
import json
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyr_ch6.frames.values import MISSING_CODE
from pyr_ch6.rbase.core.frame_parts import as_column, frame_of, row_index
from pyr_ch6.rbase.core.values import Vector, is_frame, labels, list_value, value
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.files import FilePath, as_path

__all__ = ["read_data"]

Description: TypeAlias = Mapping[str, Any]

_PLAIN_CLASSES = {"factor", "ordered", "table", "xtabs", "AsIs", "labelled", "matrix", "array"}


def read_data(path: FilePath) -> Any:
    """Read a table, matrix, vector or list that was exported from an R package beside the script."""
    return value_from(json.loads(as_path(path).read_bytes()))


def vector_from(described: Description) -> Vector:
    (mode,), classes = described["mode"], described["class"] or ()
    data, strings = np.array(described["data"], dtype=np.float64), described["strings"] or []
    if mode == "factor":
        data = np.where(np.isnan(data), MISSING_CODE, data - 1).astype(np.int32)
    elif mode == "character":
        data = np.array([None, *strings], dtype=object)[np.nan_to_num(data).astype(np.intp)]
    sides, titles = described["dimnames"], described["titles"]
    if sides is not None:
        titled = zip(sides, titles or [None] * len(sides), strict=True)
        sides = tuple(None if side is None else labels(side, title) for side, title in titled)
    return Vector(
        data,
        mode,
        levels=tuple(strings) if mode == "factor" else (),
        ordered="ordered" in classes,
        index=None if described["names"] is None else labels(described["names"]),
        dim=None if described["dim"] is None else tuple(map(int, described["dim"])),
        dimnames=sides,
        is_table="table" in classes,
        is_scalar=len(data) == 1,
    )


def value_from(described: Description) -> Any:
    """The Python value, or an ``InputError`` if something that R would act on has no place in it."""
    (kind,) = described["kind"]
    if kind == "null":
        return None
    if kind == "list":
        return list_value([value_from(item) for item in described["items"]], described["names"])
    if kind == "frame":
        names = described["row_names"]
        index = pd.RangeIndex(int(described["n_rows"][0])) if names is None else row_index(names)
        return frame_of(described["names"] or [], [_column(item) for item in described["items"]], index)
    return value(_plain_vector(described))


def _plain_vector(described: Description) -> Vector:
    if described["kind"] != ["vector"] or set(described["class"] or ()) - _PLAIN_CLASSES:
        raise InputError(f"it holds an object of class {(described.get('class') or described['kind'])[0]!r}")
    return vector_from(described)


def _column(described: Description) -> Any:
    if described.get("class") == ["Date"]:
        return pd.to_datetime(np.array(described["data"], dtype=np.float64), unit="D").date
    read = _plain_vector(described)
    if len(read.dim or ()) > 1:
        raise InputError("one of its columns is a matrix")
    return as_column(read)


def exported(described: Description) -> tuple[Any, str, bytes]:
    """The value, and the suffix and content of a file for it: Parquet wherever that gives back the same frame."""
    made = value_from(described)
    if is_frame(made) and made.columns.is_unique:
        content = made.to_parquet()
        back = pd.read_parquet(io.BytesIO(content))
        if back.equals(made) and _levels(back) == _levels(made):
            return made, ".parquet", content
    return made, ".json", json.dumps(described, default=np.ndarray.tolist, separators=(",", ":")).encode()


def _levels(frame: pd.DataFrame) -> list[list[str]]:
    return [list(kind.categories) for kind in frame.dtypes if isinstance(kind, pd.CategoricalDtype)]
