"""polars frames, eager or lazy."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from pyr_ch6.frames.tables.base import Output, Table, has_plain_labels, repeated_names, unusable_column
from pyr_ch6.frames.values import FEW_STRINGS, MISSING_CODE, Factor, Numbers, Value, integers, text, text_from
from pyr_ch6.runtime.arrays import Array, Codes, Floats, Ints
from pyr_ch6.runtime.errors import InputError, listing


class PolarsTable(Table):
    def __init__(self, data: pl.DataFrame | pl.LazyFrame | pl.Series) -> None:
        self._source = data.to_frame() if isinstance(data, pl.Series) else data
        self._frame = self._source if isinstance(self._source, pl.DataFrame) else None
        self._keys = self._source.collect_schema().names() if self._frame is None else self._frame.columns
        super().__init__(self._keys)

    def load(self, names: Iterable[str]) -> None:
        if self._frame is None:
            wanted = {self._position[name] for name in names if name in self} & set(range(len(self._keys)))
            # By position, because polars reads a name such as "^a$" as a pattern.
            self._frame = self._source.lazy().select(pl.nth(sorted(wanted or [0]))).collect()

    def _collected(self) -> pl.DataFrame:
        if self._frame is None:
            self._frame = self._source.lazy().collect()
        return self._frame

    @property
    def n_rows(self) -> int:
        return self._collected().height

    @property
    def output(self) -> Output:
        return PolarsOutput()

    def read(self, position: int, description: str) -> Value:
        series = self._collected().get_column(self._keys[position], default=None)
        if series is None:
            self._frame = None
            series = self._collected().get_column(self._keys[position])
        return _convert(series, description)

    def number_kinds(self) -> str:
        frame = self._collected()
        types: list[Any] = list(map(type, frame.dtypes))
        letters = {kind: "f" if kind.is_float() else "i" if kind.is_integer() else " " for kind in set(types)}
        by_name = dict(zip(frame.columns, map(letters.__getitem__, types), strict=True))
        return "".join(map(by_name.get, self._keys, itertools.repeat(" ")))

    def read_block(self, positions: Ints) -> Floats:
        chosen = self._collected()[list(map(self._keys.__getitem__, positions.tolist()))]
        if set(map(type, chosen.dtypes)) - {pl.Float64, pl.Int64}:
            chosen = chosen.cast(pl.Float64)  # A mix could else be given as 32-bit floats.
        return chosen.to_numpy().astype(np.float64, copy=False).T


def _convert(series: pl.Series, description: str) -> Value:
    dtype = series.dtype
    if dtype == pl.Float64:
        return Numbers(series.to_numpy())
    if isinstance(dtype, pl.Enum):
        return Factor(_codes(series), tuple(dtype.categories.to_list()), is_categorical=True)
    if dtype in (pl.String, pl.Categorical):
        # The order of a Categorical is an accident of what was read first, so it sorts like text.
        if len(series) <= FEW_STRINGS:
            return text_from(series.to_list())
        distinct = series.unique().drop_nulls()
        if dtype == pl.String:
            return text(_codes(series.cast(pl.Enum(distinct))), distinct.to_list())
        known = _codes(distinct)
        places = np.full(known.max(initial=0) + 2, MISSING_CODE, dtype=np.int32)
        places[known] = np.arange(len(known))
        return text(places.take(_codes(series)), distinct.to_list())
    if dtype == pl.Date:
        return Numbers(_floats(series.to_physical()), "date")
    if dtype == pl.Datetime:
        return Numbers(_floats(series.dt.epoch("us")) / 1e6, "datetime")
    if dtype == pl.Duration:
        return Numbers(_floats(series.dt.total_microseconds()) / 1e6)
    if dtype.is_integer():
        return integers(_floats(series))
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Null):
        return Numbers(_floats(series), "logical" if dtype == pl.Boolean else "double")
    raise unusable_column(description, f"values of type {dtype}")


def _floats(series: pl.Series) -> Floats:
    return series.cast(pl.Float64).to_numpy()


def _codes(series: pl.Series) -> Codes:
    if series.has_nulls():
        return series.to_physical().cast(pl.Int32).fill_null(MISSING_CODE).to_numpy()
    return series.to_physical().to_numpy().astype(np.int32)


class PolarsOutput(Output):
    library = "polars"

    def vector(self, values: Array, name: str) -> Any:
        return pl.Series(name, values, nan_to_null=True)

    def labels(self, factor: Factor, name: str) -> Any:
        choices = (
            pl.Series(name, [*(factor.labels or ()), None])
            if has_plain_labels(factor)
            else pl.Series(name, [*factor.levels, None], dtype=pl.Enum(factor.levels))
        )
        return choices.gather(factor.codes % len(choices))

    def matrix(self, values: Floats, names: Sequence[str]) -> Any:
        if repeated := repeated_names(names):
            raise InputError(f"polars cannot hold two columns named {listing(repeated)}. Rename one, or use pandas.")
        return pl.DataFrame([self.vector(column, name) for column, name in zip(values.T, names, strict=True)])

    def table(self, columns: Mapping[str, Any]) -> Any:
        return pl.DataFrame(
            [pl.Series(name, values, nan_to_null=isinstance(values, np.ndarray)) for name, values in columns.items()]
        )
