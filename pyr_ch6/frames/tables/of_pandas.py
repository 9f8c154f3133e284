"""pandas frames, backed by NumPy or Arrow."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.tables.base import MOST_ROWS_AT_ONCE, NUMBER_KINDS, Output, Table, has_plain_labels, unusable_column
from pyr_ch6.frames.values import FEW_STRINGS, Factor, Numbers, Rows, Value, level_text, numbers_from, text, text_from
from pyr_ch6.runtime.arrays import Array, Floats, Ints
from pyr_ch6.runtime.columns import stacked
from pyr_ch6.runtime.errors import InputError

_KIND_OF_OBJECTS = {
    **dict.fromkeys(["floating", "mixed-integer-float", "decimal", "empty"], "f"),
    **dict.fromkeys(["datetime", "datetime64", "date"], "M"),
    **dict.fromkeys(["timedelta", "timedelta64"], "m"),
    "integer": "i",
    "boolean": "b",
    "string": "U",
}


def as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.Series):
        return data.to_frame()
    if isinstance(data, Mapping) and data and all(map(pd.api.types.is_scalar, data.values())):
        data = [data]
    try:
        return data if isinstance(data, pd.DataFrame) else pd.DataFrame(data)
    except ValueError as error:
        raise InputError(f"The data must be columns of one length, such as {{'x': [1, 2]}}: {error}.") from error


class PandasTable(Table):
    def __init__(self, data: Any) -> None:
        self._frame = as_frame(data)
        self._keys = _as_list(self._frame.columns)
        super().__init__(map(str, self._keys))

    @property
    def n_rows(self) -> int:
        return len(self._frame)

    @property
    def output(self) -> Output:
        return PandasOutput(self._frame.index)

    def load(self, names: Iterable[str]) -> None:
        """Convert together the numbers that need a copy: a frame may lie by rows, and one allocation is quicker."""
        if self.n_rows <= MOST_ROWS_AT_ONCE:
            return
        wanted = (name for name in names if name in self and name not in self._converted)
        stored = {name: _stored_column(self._frame, self._position[name]) for name in wanted}
        copied = {
            name: column
            for name, column in stored.items()
            if type(column) is np.ndarray and column.dtype.kind in "fiub"
            if column.dtype != np.float64 or not column.flags.contiguous
        }
        for (name, column), values in zip(copied.items(), stacked(list(copied.values()), self.n_rows), strict=True):
            self._converted[name] = numbers_from(values, column.dtype.kind)

    def read(self, position: int, description: str) -> Value:
        stored = _stored_column(self._frame, position)
        if isinstance(stored, pd.Categorical):
            return _from_categorical(stored, description)
        if type(stored) is np.ndarray and stored.dtype == np.float64:
            stored = stored.view()
            stored.flags.writeable = False
            return Numbers(stored)
        if type(stored) is np.ndarray and stored.dtype.kind in "fiub":
            return numbers_from(stored.astype(np.float64), stored.dtype.kind)
        if isinstance(getattr(stored, "dtype", None), pd.StringDtype):
            return _from_strings(stored)
        return convert(self._frame[self._keys[position]], description)

    def number_kinds(self) -> str:
        dtypes = self._frame.dtypes.tolist()
        distinct = dict(zip(map(id, dtypes), dtypes, strict=True))  # Hashing a dtype takes longer.
        letters = {
            key: NUMBER_KINDS.get(d.kind, " ") if isinstance(d, np.dtype) else " " for key, d in distinct.items()
        }
        return "".join(map(letters.__getitem__, map(id, dtypes)))

    def read_block(self, positions: Ints) -> Floats:
        first, last = (_stored_column(self._frame, position) for position in positions[[0, -1]].tolist())
        if first is not None and (first.base is None or first.base is not last.base):
            # The columns lie apart, as read_csv leaves them, and pandas then takes five times as long.
            return np.array([_stored_column(self._frame, position) for position in positions.tolist()], np.float64)
        return self._frame.iloc[:, positions].to_numpy(np.float64).T

    def positions_of(self, labels: Any) -> Array | None:
        if not isinstance(labels, pd.Index):
            return None
        if not labels.isin(self._frame.index).all():
            raise InputError("subset is a pandas Index with labels that the data lacks. Pass positions or a mask.")
        if not self._frame.index.is_unique:
            raise InputError("subset is a pandas Index, but the data's labels repeat. Pass positions or a mask.")
        return self._frame.index.get_indexer(labels)

    def aligned(self, vector: Any, name: str) -> Any:
        index = self._frame.index
        if not isinstance(vector, pd.Series) or vector.index.equals(index):
            return vector
        if vector.index.is_unique and len(vector) > len(index) and index.isin(vector.index).all():
            return vector.reindex(index)
        # Either reading is plausible when the same labels stand in another order.
        if len(vector) == len(index) and index.isin(vector.index).all():
            raise InputError(
                f"{name} has the data's row labels in another order. To match rows by label, pass "
                f"{name}.loc[data.index]; to match them by position, pass {name}.to_numpy()."
            )
        return vector


def _stored_column(frame: pd.DataFrame, position: int) -> Any:
    """A column's own array, or None. Public ways build a Series, which takes longer than all our work on a column."""
    getter = getattr(frame, "_get_column_array", None)
    return getter(position) if getter else None


def convert(series: "pd.Series[Any]", description: str) -> Value:
    dtype: Any = series.dtype
    if dtype == np.float64:
        return Numbers(series.to_numpy())
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_categorical(series.array, description)
    if hasattr(getattr(dtype, "pyarrow_dtype", None), "ordered"):
        return _arrow_dictionary(series, description)
    kind = dtype.kind
    if kind == "O":
        kind = "U" if isinstance(dtype, pd.StringDtype) else _kind_of_objects(series, description)
    if kind in "fiub":
        values = series.to_numpy(dtype=np.float64, na_value=np.nan)
        return numbers_from(values, kind)
    if kind == "U":
        return _from_strings(series)
    if kind == "m":
        return convert(pd.to_timedelta(series).dt.total_seconds(), description)
    if kind == "M":
        stamps = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy(dtype="datetime64[us]")
        is_date = pd.api.types.infer_dtype(series) == "date"
        elapsed = (stamps - np.datetime64(0, "us")) / np.timedelta64(1, "D" if is_date else "s")
        return Numbers(elapsed, "date" if is_date else "datetime")
    raise unusable_column(description, f"values of type {dtype}")


def _from_strings(strings: Any) -> Factor:
    if len(strings) <= FEW_STRINGS:
        return text_from(_as_list(strings))
    codes, distinct = strings.factorize()
    return text(codes, list(map(str, _as_list(distinct))))


def _kind_of_objects(series: "pd.Series[Any]", description: str) -> str:
    if pd.api.types.infer_dtype(series) == "string":
        return "U"
    present = series.dropna()
    kind = _KIND_OF_OBJECTS.get(pd.api.types.infer_dtype(present) if len(present) else "empty")
    if kind is None:
        examples = {type(item).__name__: item for item in present.iloc[::-1]}
        raise unusable_column(description, " and ".join(f"{name} ({item!r:.40})" for name, item in examples.items()))
    return kind


def _categorical(codes: Array, labels: list[Any], ordered: bool, description: str) -> Factor:
    is_text = all(isinstance(label, str) for label in labels)
    levels = tuple(map(str if is_text else level_text, labels))
    if len(set(levels)) < len(levels):
        raise InputError(f"{description} has different categories that read the same. Rename them.")
    return Factor(
        codes.astype(np.int32), levels, ordered, labels=None if is_text else tuple(labels), is_categorical=True
    )


def _as_list(labels: Any) -> list[Any]:
    """``tolist`` fetches Arrow's strings one by one."""
    values: Any = getattr(labels, "array", labels) if isinstance(labels.dtype, pd.StringDtype) else None
    is_arrow = isinstance(values, pd.arrays.ArrowStringArray)
    listed: list[Any] = values.__arrow_array__().to_numpy().tolist() if is_arrow else labels.tolist()
    return listed


def _from_categorical(values: Any, description: str) -> Factor:
    return _categorical(values.codes, _as_list(values.categories), bool(values.ordered), description)


def _arrow_dictionary(series: Any, description: str) -> Factor:
    array = series.array.__arrow_array__().combine_chunks()
    codes = array.indices.cast("int32").fill_null(-1).to_numpy()
    return _categorical(codes, array.dictionary.to_pylist(), array.type.ordered, description)


@functools.lru_cache(maxsize=64)
def _text_categories(levels: tuple[str, ...], ordered: bool) -> pd.CategoricalDtype:
    """Building a dtype takes as long as predicting a row."""
    return pd.CategoricalDtype(list(levels), ordered=ordered)


@dataclass(frozen=True, eq=False)
class PandasOutput(Output):
    index: "pd.Index[Any] | None" = None

    library = "pandas"

    def take(self, rows: Rows) -> Output:
        return self if self.index is None else PandasOutput(self.index[rows])

    def vector(self, values: Array, name: str) -> Any:
        return pd.Series(values, index=self.index, name=name)

    def labels(self, factor: Factor, name: str) -> Any:
        values: Any
        if not has_plain_labels(factor):
            dtype = (
                _text_categories(factor.levels, factor.ordered)
                if factor.labels is None
                else pd.CategoricalDtype(list(factor.labels), ordered=factor.ordered)
            )
            values = pd.Categorical.from_codes(factor.codes, dtype=dtype)
        elif factor.any_missing():
            values = pd.array(factor.labels or ()).take(factor.codes, allow_fill=True)
        else:
            values = np.array(factor.labels)[factor.codes]
        return pd.Series(values, index=self.index, name=name)

    def matrix(self, values: Floats, names: Sequence[str]) -> Any:
        return pd.DataFrame(values, index=self.index, columns=list(names), copy=False)

    def table(self, columns: Mapping[str, Any]) -> Any:
        return pd.DataFrame(columns)
