"""Discrete variables: cutting numbers into intervals, and counting joint levels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.rmath.sums import r_quantiles
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.views import read_only

MOST_CELLS = 2**24


class Discrete(NamedTuple):
    """``codes`` has one row per variable, with -1 for a missing value. ``sizes`` are the numbers of levels."""

    codes: Codes
    sizes: Ints

    def cells(self, variables: Sequence[int]) -> int:
        return math.prod(map(self.sizes.item, variables))

    def complete_rows(self, but: int | None = None) -> Bools:
        """Which rows have every variable, ``but`` one."""
        parts = [self.codes] if but is None else [self.codes[:but], self.codes[but + 1 :]]
        return np.asarray(np.minimum.reduce([part.min(axis=0, initial=0) for part in parts]) >= 0)

    def take(self, rows: Array) -> "Discrete":
        return Discrete(self.codes.take(rows, axis=1), self.sizes)


def cuts_for(values: Floats, breaks: int) -> Floats:
    """The inner ends of about ``breaks`` equally full intervals, closed on the right. There is at least one."""
    ordered = np.sort(values)
    ordered = ordered[np.searchsorted(ordered, -np.inf, side="right") : np.searchsorted(ordered, np.inf)]
    if not ordered.size or ordered[0] == ordered[-1]:
        return ordered[:1].copy() if ordered.size else np.zeros(1)
    is_step = ordered[1:] > ordered[:-1]
    if np.count_nonzero(is_step) < breaks:
        return ordered[:-1][is_step]
    cuts = np.unique(r_quantiles(ordered, np.linspace(0, 1, breaks + 1)[1:-1], is_sorted=True))
    cuts = cuts[cuts < ordered[-1]]
    return cuts if cuts.size else ordered[:-1][is_step][-1:].copy()


def as_codes(columns: Sequence[Floats], cuts: Sequence[Floats | None], n_rows: int) -> Codes:
    """A column without cuts already holds level codes."""
    codes, no_cuts = np.empty((len(columns), n_rows), dtype=np.int32), np.empty(0)
    for values, own_cuts, out in zip(columns, cuts, codes, strict=True):
        cuts_used = no_cuts if own_cuts is None else own_cuts
        _encode(read_only(np.ascontiguousarray(values)), read_only(np.ascontiguousarray(cuts_used)), out)
    return codes


@kernel
def _encode(values: Floats, cuts: Floats, codes: Codes) -> None:
    for i in range(values.size):
        codes[i] = np.int32(-1.0 if math.isnan(values[i]) else 0.0 if cuts.size else values[i])
    for cut in cuts:
        for i in range(values.size):
            codes[i] += values[i] > cut


def joint_codes(data: Discrete, variables: Sequence[int]) -> Codes:
    """Each row's combination of levels, the last variable running fastest; -1 if one is missing."""
    joint = np.empty(data.codes.shape[1], dtype=np.int32)
    _join(data, np.array(variables, dtype=np.int64), joint)
    return joint


@kernel
def _join(data: Discrete, variables: Ints, joint: Codes) -> None:
    for i in range(joint.size):
        joint[i] = 0
    for variable in variables:
        codes, size = data.codes[variable], np.int32(data.sizes[variable])
        for i in range(joint.size):
            joint[i] = -1 if (joint[i] | codes[i]) < 0 else joint[i] * size + codes[i]


def count_table(data: Discrete, variables: Sequence[int]) -> Floats:
    """One axis per variable, from the rows that have them all."""
    counts = np.zeros(data.cells(variables) + 1)
    _count(joint_codes(data, variables), counts)
    return counts[1:].reshape(data.sizes[list(variables)])


@kernel
def _count(joint: Codes, counts: Floats) -> None:
    for code in joint:
        counts[np.uint64(code + 1)] += 1
