"""Hand a frame's columns to a kernel without copying them into one matrix."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyr_ch6.runtime.arrays import Array, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import intrinsic

_CELLS_PER_BLOCK, _FEWEST_ROWS_PER_BLOCK = 60_000, 1000
_BYTES_IN_CACHE = 500_000
_FEW_ROWS, _MANY_COLUMNS = 500, 50  # Python then spends longer on a column than copying it takes.


class Indicator(NamedTuple):
    """The column that is 1 where a factor has one level, and NaN where its code is negative."""

    codes: Codes
    level: int
    any_missing: bool


def written_out(column: Floats | Indicator) -> Floats:
    if not isinstance(column, Indicator):
        return column
    ones: Floats = (column.codes == column.level).astype(np.float64)
    return np.where(column.codes < 0, np.nan, ones) if column.any_missing else ones


class Columns:
    """Equally long float64 columns. A part that is a matrix holds one of them in each of its rows.

    A kernel takes ``table`` and reads column ``j`` as ``column_at(table, j)``. The table holds bare
    addresses, so keep this object alive for as long as the kernel runs.

    Indicators are written out when ``arrays`` or ``table`` is first used. A model that works from codes reads
    ``sources`` instead, and is spared that. A loop over either is slow on thousands of columns: the other
    members are not.
    """

    def __init__(self, parts: Sequence[Floats | Indicator], n_rows: int) -> None:
        self.parts = [
            part if isinstance(part, Indicator) else np.ascontiguousarray(part, dtype=np.float64) for part in parts
        ]
        shapes = [(part.codes if isinstance(part, Indicator) else part).shape for part in self.parts]
        if any(shape[-1] != n_rows or len(shape) > 2 for shape in shapes):
            raise ValueError(f"every column must have {n_rows} rows")
        self.n_rows = n_rows
        self._widths = [shape[0] if len(shape) == 2 else 1 for shape in shapes]
        self._width = sum(self._widths)
        self._kept: dict[str, list[Floats]] = {}

    @property
    def _written(self) -> list[Floats]:
        # Threads that race here must all get the same arrays, or ``table`` could point into freed ones.
        return self._kept.get("parts") or self._kept.setdefault("parts", list(map(written_out, self.parts)))

    @functools.cached_property
    def sources(self) -> list[Floats | Indicator]:
        return _one_by_one(self.parts)

    @functools.cached_property
    def arrays(self) -> list[Floats]:
        return _one_by_one(self._written)

    @functools.cached_property
    def table(self) -> Ints:
        table = [self.n_rows]
        for part, width in zip(self._written, self._widths, strict=True):
            start, step = part.ctypes.data, max(self.n_rows, 1) * part.itemsize
            table += range(start, start + width * step, step)
        return np.array(table, dtype=np.int64)

    @functools.cached_property
    def bounds(self) -> Floats:
        """Two rows: each column's least and greatest value. Both are NaN where it has a gap."""
        bounds = np.empty((2, len(self)))
        for part, places in self._placed(self.parts):
            if isinstance(part, Indicator) and self.n_rows and not part.any_missing:
                n_ones = np.count_nonzero(part.codes == part.level)
                bounds[0, places], bounds[1, places] = n_ones == self.n_rows, n_ones > 0
            else:
                part = written_out(part)
                bounds[0, places], bounds[1, places] = part.min(-1, initial=np.inf), part.max(-1, initial=-np.inf)
        return bounds

    def _placed(self, parts: Sequence[Any]) -> Iterator[tuple[Any, slice]]:
        ends = itertools.accumulate(self._widths, initial=0)
        return zip(parts, itertools.starmap(slice, itertools.pairwise(ends)), strict=True)

    def __len__(self) -> int:
        return self._width

    def __getitem__(self, index: int) -> Floats:
        return self.arrays[index]

    def __reduce__(self) -> tuple[Any, ...]:
        # Addresses mean nothing in a copy or in another process.
        return Columns, (self.parts, self.n_rows)

    def take(self, rows: Array | slice) -> "Columns":
        """Some rows of every column. There must be a column."""
        if isinstance(rows, slice) and rows.indices(self.n_rows) == (0, self.n_rows, 1):
            return self
        parts = [self._stack] if self.n_rows <= _FEW_ROWS and len(self.parts) >= _MANY_COLUMNS else self._written
        taken = [part[..., rows] if isinstance(rows, slice) else part.take(rows, axis=-1) for part in parts]
        return Columns(taken, taken[0].shape[-1])

    @functools.cached_property
    def _stack(self) -> Floats:
        return self.matrix().T

    def matrix(self) -> Floats:
        """Copy the columns into a column-major matrix."""
        stack = np.empty((len(self), self.n_rows))
        for part, places in self._placed(self._written):
            stack[places] = part
        return stack.T

    def by_rows(self) -> Floats:
        """Copy the columns into a row-major matrix."""
        matrix = np.empty((self.n_rows, len(self)))
        if len(self.parts) * _MANY_COLUMNS <= len(self):
            for part, places in self._placed(self._written):
                matrix.T[places] = part
            return matrix
        # Transposing in blocks that fit the cache is several times faster.
        size = max(_CELLS_PER_BLOCK // len(self), _FEWEST_ROWS_PER_BLOCK)
        for start in range(0, self.n_rows, size):
            matrix[start : start + size] = np.array(
                [_some_of(source, slice(start, start + size)) for source in self.sources]
            ).T
        return matrix


def stacked(columns: Sequence[Array], n_rows: int) -> Floats:
    """Copy columns into the rows of a matrix. If they lie by rows, each piece of that fits the cache."""
    stack = np.empty((len(columns), n_rows))
    size = max(_BYTES_IN_CACHE // max([1, *(abs(column.strides[0]) for column in columns)]), _FEWEST_ROWS_PER_BLOCK)
    for start in range(0, n_rows, size):
        piece = slice(start, start + size)
        for target, column in zip(stack[:, piece], columns, strict=True):
            target[:] = column[piece]
    return stack


def _some_of(column: Floats | Indicator, rows: slice) -> Floats:
    return written_out(Indicator(column.codes[rows], *column[1:])) if isinstance(column, Indicator) else column[rows]


def _one_by_one(parts: Sequence[Any]) -> list[Any]:
    return [column for part in parts for column in (part if getattr(part, "ndim", 1) == 2 else [part])]


@intrinsic
def column_at(typing_context: Any, table: Any, index: Any) -> Any:
    """In a kernel: column ``index`` of ``Columns.table``, as a read-only array."""
    from numba import types
    from numba.np.arrayobj import populate_array

    column_type = types.Array(types.float64, 1, "C", readonly=True)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        entries = context.make_array(table)(context, builder, args[0]).data
        position = context.cast(builder, args[1], index, types.intp)
        address = builder.load(builder.gep(entries, [builder.add(position, position.type(1))]))
        column = context.make_array(column_type)(context, builder)
        item_size = context.get_constant(types.intp, 8)
        populate_array(
            column,
            data=builder.inttoptr(address, column.data.type),
            shape=[builder.load(entries)],
            strides=[item_size],
            itemsize=item_size,
            meminfo=None,
        )
        return column._getvalue()

    return column_type(table, index), generate
