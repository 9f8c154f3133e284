"""A design as the linear models' kernels read it: numeric columns in place, and a factor's indicators by its codes."""

import itertools
from collections.abc import Sequence

import numpy as np

from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.columns import Columns, Indicator, written_out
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

    def __init__(self, sources: Sequence[Floats | Indicator], n_rows: int) -> None:
        self.sources, self.n_rows = sources, n_rows
        runs = [run for run in _indicator_runs(sources) if len(run) >= _FEWEST_INDICATORS]
        self.factors = [list(run) for run in runs]
        coded = set(itertools.chain.from_iterable(runs))
        self.dense_positions = [j for j in range(len(sources)) if j not in coded]
        self.dense = Columns([sources[j] for j in self.dense_positions], n_rows)
        self.n_padded = rounded_up(len(self.dense) + 1)
        self.n_places = rounded_up(self.n_padded + len(coded) + len(runs) + 1)
        places = {position: place for place, position in enumerate(self.dense_positions)}
        self.slots = np.empty((len(runs), n_rows), dtype=np.uint32)
        others = self.n_padded
        for slots, run in zip(self.slots, runs, strict=True):
            # Codes beyond the last indicator's are clipped to the entry after it.
            slot_of = [others] * (max(indicator.level for indicator in run.values()) + 2)
            for place, (position, indicator) in enumerate(run.items(), others + 1):
                places[position] = slot_of[indicator.level] = place
            np.array(slot_of, dtype=np.uint32).take(indicator.codes, out=slots, mode="clip")
            if indicator.any_missing:
                slots[indicator.codes < 0] = self.n_places - 1
            others += len(run) + 1
        self.places = np.array([places[position] for position in range(len(sources))], dtype=np.int64)

    def __len__(self) -> int:
        return len(self.sources)

    def placed(self, coefficients: Floats | float, *leading: int) -> Floats:
        """Coefficients, with the columns along their last axis, in the kernel's order."""
        result = np.zeros((*leading, self.n_places))
        result[..., self.places], result[..., -1] = coefficients, np.nan
        return result

    def block(self, start: int, end: int) -> Floats:
        """Some rows, as a column-major matrix."""
        matrix = np.empty((len(self), end - start))
        for row, source in zip(matrix, self.sources, strict=True):
            if isinstance(source, Indicator):
                row[:] = written_out(source._replace(codes=source.codes[start:end]))
            else:
                row[:] = source[start:end]
        return matrix.T


def rounded_up(count: int, unit: int = WIDTH) -> int:
    return count + -count % unit


def _indicator_runs(sources: Sequence[Floats | Indicator]) -> list[dict[int, Indicator]]:
    """Each factor's indicators, by position. Two terms may share their codes, as ``f`` and ``factor(f)`` do."""
    runs: list[dict[int, Indicator]] = []
    for position, source in enumerate(sources):
        if isinstance(source, Indicator):
            before = runs[-1].get(position - 1) if runs else None
            if before is None or before.codes is not source.codes or before.level >= source.level:
                runs.append({})
            runs[-1][position] = source
    return runs
