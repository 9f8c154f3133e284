"""A formula's variables on some rows. Those of a wide table that are plain numbers share one matrix."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, overload

import numpy as np

from pyr_ch6.frames.tables import Table
from pyr_ch6.frames.terms import LoneColumns
from pyr_ch6.frames.values import Numbers, Value
from pyr_ch6.runtime.arrays import Array, Bools, Floats

Key = TypeVar("Key")

_EMPTIED = Numbers(np.empty(0)), Numbers(np.empty(0), "integer")


@dataclass(frozen=True, eq=False)
class Block:
    """``values`` has one row for each of ``columns``."""

    columns: LoneColumns
    values: Floats
    is_integer: Bools

    @classmethod
    def read(cls, table: Table, columns: LoneColumns) -> "Block | None":
        """Those of the columns that the table can give at once."""
        found = table.numbers(columns.names)
        return None if found is None else cls(columns.take(found.places), found.values, found.is_integer)

    @functools.cached_property
    def row_of(self) -> dict[int, int]:
        """By position among the variables."""
        return dict(zip(self.columns.variables.tolist(), range(len(self.values)), strict=True))

    def emptied(self) -> list[Value]:
        return [_EMPTIED[is_integer] for is_integer in self.is_integer.tolist()]


def outside(keys: Iterable[Key], in_block: Iterable[Key]) -> Iterator[Key]:
    """The other names or positions, in their order."""
    return itertools.filterfalse(set(in_block).__contains__, keys)


@dataclass(frozen=True, eq=False)
class Variables(Sequence[Value]):
    """Each is in ``single``, by its position, or else in ``block``."""

    single: dict[int, Value]
    block: Block | None = None

    def __len__(self) -> int:
        return len(self.single) + (0 if self.block is None else len(self.block.values))

    @overload
    def __getitem__(self, position: int) -> Value: ...
    @overload
    def __getitem__(self, position: slice) -> Sequence[Value]: ...
    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return [self[k] for k in range(len(self))[position]]
        if position in self.single:
            return self.single[position]
        if self.block is None or (row := self.block.row_of.get(position)) is None:
            raise IndexError(position)
        return Numbers(self.block.values[row], "integer" if self.block.is_integer[row] else "double")

    def take(self, rows: Array) -> "Variables":
        block = self.block
        if block is not None:
            block = replace(block, values=block.values.take(np.flatnonzero(rows) if rows.dtype == bool else rows, 1))
        return Variables({k: value.take(rows) for k, value in self.single.items()}, block)

    def with_single(self, change: Callable[[int, Value], Value]) -> "Variables":
        return Variables({k: change(k, value) for k, value in self.single.items()}, self.block)

    def gaps(self) -> dict[int, Bools]:
        """Which rows are missing, for each variable that lacks any, in order."""
        gaps = {k: value.missing() for k, value in self.single.items() if value.any_missing()}
        if self.block is None or not np.isnan(self.block.values.min()):
            return gaps
        missing = np.isnan(self.block.values)
        rows = np.flatnonzero(missing.any(axis=1))
        gaps |= zip(self.block.columns.variables[rows].tolist(), missing[rows], strict=True)
        return {k: gaps[k] for k in sorted(gaps)}
