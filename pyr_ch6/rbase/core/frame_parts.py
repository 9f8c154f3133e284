"""Take a data frame apart and put one together, by position and with any names."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.values import level_text
from pyr_ch6.rbase.core.coercion import sort_keys
from pyr_ch6.rbase.core.positions import row_names_of
from pyr_ch6.rbase.core.subclasses import Tibble
from pyr_ch6.rbase.core.values import Vector, is_frame, value, vector
from pyr_ch6.runtime.arrays import Array, Ints
from pyr_ch6.runtime.errors import InputError, listing, suggestion

_MATRICES = "matrix columns"


def column_names(x: pd.DataFrame) -> list[str]:
    return [level_text(name) for name in x.columns]


def columns_of(x: pd.DataFrame) -> list[Any]:
    """The columns as arrays, without the rows' labels."""
    return [as_column(column) for _, column in x.items()]


def as_column(x: Any) -> Any:
    """A vector as the array that a frame holds."""
    if isinstance(x, pd.Series):
        return x.to_numpy() if isinstance(x.dtype, np.dtype) else x.array
    if isinstance(x, pd.api.extensions.ExtensionArray) or (isinstance(x, np.ndarray) and x.ndim == 1):
        return x
    read = vector(x)
    if read.mode == "integer" and read.missing().any():
        return pd.array(read.data, dtype="Float64").astype("Int64")
    return as_column(value(replace(read, index=None, dim=None, dimnames=None, is_table=False, is_scalar=False)))


def matrix_columns(x: Vector) -> list[Any]:
    n_rows, n_columns = x.dim or (len(x), 1)
    return [as_column(replace(x, data=x.data[k * n_rows : (k + 1) * n_rows])) for k in range(n_columns)]


def frame_of(names: Sequence[str], columns: Sequence[Any], index: Any = None) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(map(as_column, columns))), index=index)
    frame.columns = pd.Index(names, dtype=str)
    return frame


def row_labels(x: pd.DataFrame) -> list[str]:
    return list(row_names_of(x))


def has_row_names(x: pd.DataFrame) -> bool:
    is_numbered = isinstance(x, Tibble) and x.index.dtype.kind in "iu"
    return not (is_numbered or x.index.equals(pd.RangeIndex(len(x))))


def row_index(labels: Sequence[Any]) -> "pd.Index[Any]":
    """The index that stands for these row names."""
    if all(
        isinstance(text, str) and text.isascii() and text.isdigit() and text[0] != "0" and len(text) < 10
        for text in labels
    ):
        return pd.Index(np.array([int(text) - 1 for text in labels], dtype=np.int64))
    index: pd.Index[Any] = pd.Index(labels, dtype=str)
    return index


def checked_row_index(labels: Sequence[Any]) -> "pd.Index[Any]":
    index = row_index(labels)
    if index.hasnans or index.has_duplicates:
        wrong = np.asarray(labels, dtype=object)[index.duplicated() | index.isna()]
        raise InputError(f"Row names must be present and distinct, but include {listing(dict.fromkeys(wrong))}.")
    return index


def position_of(x: pd.DataFrame, name: Any) -> int:
    names = column_names(x)
    if name not in names:
        raise InputError(f"There is no column {name!r}. {suggestion(str(name), names, 'columns')}")
    return names.index(name)


def column_named(x: pd.DataFrame, name: Any) -> Any:
    return as_column(x.iloc[:, position_of(x, name)])


def group_numbers(keys: Sequence[Array], n_rows: int) -> Ints:
    """Number the distinct combinations from 0, in sorted order with the first key slowest and NA last."""
    numbers = np.zeros(n_rows, dtype=np.int64)
    for key in keys:
        codes, distinct = pd.factorize(key, sort=True, use_na_sentinel=False)
        numbers = pd.factorize(numbers * len(distinct) + codes, sort=True)[0]
    return numbers


def sorted_groups(x: pd.DataFrame, names: Sequence[str]) -> Ints:
    """Each row's group by these columns, in R's order of their values."""
    return group_numbers([sort_keys(vector(column_named(x, name))) for name in names], len(x))


def rows_by_group(numbers: Ints, n_groups: int | None = None) -> list[Ints]:
    sizes = np.bincount(numbers, minlength=n_groups or 0)
    return np.split(np.argsort(numbers, kind="stable"), np.cumsum(sizes))[:-1]


def note_column(x: pd.DataFrame, position: int, given: Any) -> None:
    """Remember whether R holds this column as a matrix, as after ``d$x <- scale(d$x)``. Only ``summary`` shows it."""
    name, titles = x.columns[position], dict(x.attrs.get(_MATRICES, {}))
    titles.pop(name, None)
    if not is_frame(given) and np.ndim(given) == 2:
        side = (vector(given).dimnames or (None, None))[1]
        titles[name] = "V1" if side is None else str(side[0])
    x.attrs = {key: item for key, item in x.attrs.items() if key != _MATRICES} | ({_MATRICES: titles} if titles else {})


def matrix_title(x: pd.DataFrame, name: str) -> str | None:
    """The name of the one column of the matrix that R holds under this name, if it holds one."""
    return x.attrs.get(_MATRICES, {}).get(name)  # type: ignore[no-any-return]
