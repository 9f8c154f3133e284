"""A design as the linear models' kernels read it: numeric columns in place, and a factor's indicators by its codes."""

import functools
from collections.abc import Sequence

import numpy as np

from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.columns import Columns, Indicator
from pyr_ch6.runtime.simd import WIDTH

_FEWEST_INDICATORS = 4  # Fewer are faster as dense columns.


class CodedColumns:
    """Columns, each with a place in the kernel's own order.

    That order is: the dense columns; at least one spare place, up to ``n_padded``; for each factor, one place for the
    levels without an indicator and then its indicators; and last of ``n_places``, one for missing codes.

    Attributes
    ----------
    dense, dense_positions
        The columns that are read as numbers, and their positions in the design.
    factors
        The positions of each factor's indicators.
    slots : shape (n_factors, n_rows)
        The place of each row's level.
    """

    def __init__(self, columns: Columns) -> None:
        self.columns, self.n_rows = columns, columns.n_rows
        parts, runs = _dense_parts_and_runs(columns.parts)
        self.dense = Columns(parts, self.n_rows) if runs else columns
        self.factors = [range(first, first + len(run)) for first, run in runs.items()]
        self.n_padded = rounded_up(len(self.dense) + 1)
        self.n_places = rounded_up(self.n_padded + len(columns) - len(self.dense) + len(runs) + 1)
        self.dense_positions = self.places = np.arange(len(columns))
        if runs:
            self.dense_positions = np.delete(self.places, np.concatenate(self.factors))
            self.places[self.dense_positions] = np.arange(len(self.dense))
        self.slots = np.empty((len(runs), self.n_rows), dtype=np.uint32)
        others = self.n_padded
        for slots, positions, run in zip(self.slots, self.factors, runs.values(), strict=True):
            # Codes beyond the last indicator's are clipped to the entry after it.
            slot_of = np.full(run[-1].level + 2, others, dtype=np.uint32)
            places = np.arange(others + 1, others + 1 + len(run))
            self.places[positions.start : positions.stop] = slot_of[[indicator.level for indicator in run]] = places
            slot_of.take(run[0].codes, out=slots, mode="clip")
            if run[0].any_missing:
                slots[run[0].codes < 0] = self.n_places - 1
            others += len(run) + 1

    def __len__(self) -> int:
        return len(self.columns)

    def placed(self, coefficients: Floats | float, *leading: int) -> Floats:
        """Coefficients, with the columns along their last axis, in the kernel's order."""
        result = np.zeros((*leading, self.n_places))
        result[..., self.places], result[..., -1] = coefficients, np.nan
        return result

    def block(self, rows: slice | Ints) -> Floats:
        """Some rows, written out and shaped (n_columns, n_rows)."""
        dense = self.dense.take(rows).matrix().T if len(self.dense) else None
        if dense is not None and not self.factors:
            return dense
        slots = self.slots[:, rows]
        block = np.zeros((len(self) + 1, slots.shape[1]))
        block[self.dense_positions] = 0 if dense is None else dense
        block[self.positions.take(slots), np.arange(slots.shape[1])] = 1
        for positions, is_missing in zip(self.factors, slots == self.n_places - 1, strict=True):
            block[positions.start : positions.stop, is_missing] = np.nan
        return block[:-1]

    def lengths(self, rows: slice) -> Floats:
        """Of some rows."""
        squares = (self.positions.take(self.slots[:, rows]) < len(self)).sum(axis=0)
        return np.asarray(np.sqrt(sum((column[rows] ** 2 for column in self.dense.arrays), squares)))

    @functools.cached_property
    def positions(self) -> Ints:
        """The column in each place; or the one after the last."""
        positions = np.full(self.n_places, len(self))
        positions[self.places] = np.arange(len(self))
        return positions


def taken(columns: Columns, rows: Ints | slice) -> Columns:
    """Some rows, in which indicators are still codes."""
    if isinstance(rows, slice) and rows.indices(columns.n_rows) == (0, columns.n_rows, 1):
        return columns
    codes = {id(part.codes): part.codes for part in columns.parts if isinstance(part, Indicator)}
    codes = {key: values[rows] for key, values in codes.items()}
    parts = [
        part._replace(codes=codes[id(part.codes)]) if isinstance(part, Indicator) else part[..., rows]
        for part in columns.parts
    ]
    return Columns(parts, len(range(columns.n_rows)[rows] if isinstance(rows, slice) else rows))


def rounded_up(count: int, unit: int = WIDTH) -> int:
    return count + -count % unit


def _dense_parts_and_runs(
    parts: Sequence[Floats | Indicator],
) -> tuple[list[Floats | Indicator], dict[int, list[Indicator]]]:
    """A run is a factor's indicators, by the position of the first."""
    dense: list[Floats | Indicator] = []
    runs, position, start = {}, 0, 0
    for end, part in enumerate(parts, 1):
        position += 1 if isinstance(part, Indicator) or part.ndim == 1 else len(part)
        if end == len(parts) or not _continues(part, parts[end]):
            if end - start < _FEWEST_INDICATORS:
                dense += parts[start:end]
            else:
                runs[position - (end - start)] = [each for each in parts[start:end] if isinstance(each, Indicator)]
            start = end
    return dense, runs


def _continues(part: Floats | Indicator, following: Floats | Indicator) -> bool:
    if not (isinstance(part, Indicator) and isinstance(following, Indicator)):
        return False
    # Two terms may share their codes, as f and factor(f) do.
    return part.codes is following.codes and part.level < following.level
