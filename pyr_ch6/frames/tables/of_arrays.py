"""NumPy arrays and lists of rows. Their columns are named V1, V2, ..., as R names a matrix's."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pyr_ch6.frames.tables.base import NUMBER_KINDS, Output, Table
from pyr_ch6.frames.values import Factor, Value, numbers_from, text
from pyr_ch6.runtime.arrays import Array, Floats, Ints
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.threads import row_blocks

_CELLS_PER_BLOCK = 32_768
_STRINGS_SAMPLED = 2_000


@functools.lru_cache(maxsize=8)
def numbered_names(n_columns: int) -> tuple[str, ...]:
    return tuple(f"V{k + 1}" for k in range(n_columns))


class ArrayTable(Table):
    def __init__(self, data: Any, grids: bool = False) -> None:
        try:
            array = np.asarray(data)
        except ValueError as error:
            raise InputError("The rows of the data differ in length. Give every row every column.") from error
        if array.dtype.kind == "U" and not isinstance(data, np.ndarray):
            array = np.array(data, dtype=object)  # NumPy would turn the numbers among text into text.
        if np.ma.is_masked(data):
            array = np.where(data.mask, np.nan if array.dtype.kind in "fiu" else np.array(None), array)
        if grids and array.ndim > 2:
            self.grid, array = array.shape[1:], array.reshape(len(array), math.prod(array.shape[1:]))
        if array.ndim not in (1, 2):
            raise InputError(f"The data must have rows and columns; got an array of shape {array.shape}.")
        self._fields = array.dtype.names
        self._array = array if self._fields or array.ndim == 2 else array[:, np.newaxis]
        self._floats: Floats | None = None
        self.has_own_names = self._fields is not None
        super().__init__(self._fields or numbered_names(self._array.shape[1]))

    @property
    def n_rows(self) -> int:
        return len(self._array)

    @property
    def output(self) -> Output:
        return ArrayOutput()

    def read(self, position: int, description: str) -> Value:
        kind = self._array.dtype.kind
        if kind in "fiub":
            return numbers_from(self._by_column()[:, position], kind)
        if kind == "U" and (factor := _from_common_strings(self._array[:, position])) is not None:
            return factor

        from pyr_ch6.frames.tables.of_pandas import as_frame, convert

        column = self._array[self._fields[position]] if self._fields else self._array[:, position]
        return convert(as_frame(column)[0], description)

    def number_kinds(self) -> str:
        return NUMBER_KINDS.get(self._array.dtype.kind, "") * len(self.names)

    def read_block(self, positions: Ints) -> Floats:
        block = self._by_column().T
        return block if np.array_equal(positions, np.arange(len(block))) else block[positions]

    def _by_column(self) -> Floats:
        array = self._array
        if self._floats is None and array.dtype == np.float64 and array.flags.f_contiguous:
            self._floats = array
        elif self._floats is None:
            self._floats = np.empty(array.shape, order="F")
            # Transposing in blocks that fit the cache is several times faster.
            for start, end in row_blocks(len(array), max(_CELLS_PER_BLOCK // array.shape[1], 64)):
                self._floats[start:end] = array[start:end]
        return self._floats


def _from_common_strings(strings: Array) -> Factor | None:
    """None unless a sample holds them all. Looking them up in it is several times faster than going through pandas."""
    distinct = np.unique(strings[:: 1 + len(strings) // _STRINGS_SAMPLED])
    codes = distinct[:-1].searchsorted(strings)
    return text(codes, distinct.tolist()) if (distinct[codes] == strings).all() else None


class ArrayOutput(Output):
    library = "numpy"

    def vector(self, values: Array, name: str) -> Any:
        return values

    def labels(self, factor: Factor, name: str) -> Any:
        labels = factor.labels or factor.levels
        return np.array([*labels, None] if factor.any_missing() else labels)[factor.codes]

    def matrix(self, values: Floats, names: Sequence[str]) -> Any:
        return values

    def table(self, columns: Mapping[str, Any]) -> Any:
        from pyr_ch6.frames.tables.of_pandas import PandasOutput

        return PandasOutput().table(columns)
