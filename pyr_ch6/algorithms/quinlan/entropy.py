"""Information in bits, times weight, and the class totals that it is computed from."""

import math

import numpy as np

from pyr_ch6.algorithms.quinlan.work import C50, MISSING, Work
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards

_LN2 = math.log(2)
_N_LINES = 256
_KNOTS = np.log2(1 + np.arange(_N_LINES + 1) / _N_LINES)
# From 1 to 2, the logarithm as straight lines: the height and the rise of each.
LOG_LINES = np.column_stack([_KNOTS[:-1], np.diff(_KNOTS)])


@inner_kernel
def single(value: float) -> float:
    return np.float64(np.float32(value))


@inner_kernel
def held(work: Work, value: float) -> float:
    """A weight as the method stores it."""
    return single(value) if work.method == C50 else value


@inner_kernel
def lg(value: float) -> float:
    return math.log(value) / _LN2 if value > 0 else 0.0


@inner_kernel
def term(work: Work, weight: float) -> float:
    if 0 <= weight <= work.n_rows and int(weight) == weight:
        return work.integer_terms[int(weight)]  # type: ignore[no-any-return]
    return weight * lg(weight)


@inner_kernel
def rough_term(weight: float, is_whole: bool, table: Floats) -> float:
    """``term``, to within 3e-6 times the weight. The table is ``integer_terms`` if ``is_whole``, else ``LOG_LINES``."""
    if is_whole:
        return table[int(weight)]  # type: ignore[no-any-return]
    bits = np.float64(abs(weight)).view(np.int64)
    exponent, line, along = (bits >> 52) - 1023, 2 * (bits >> 44 & _N_LINES - 1), (bits & (1 << 44) - 1) / (1 << 44)
    return weight * (exponent + table[line] + along * table[line + 1])  # type: ignore[no-any-return]


@inner_kernel
def _information(work: Work, weights: Floats, n: int, one_more: float) -> float:
    total, terms = one_more, term(work, one_more) if one_more else 0.0
    for k in range(n):
        if weights[k]:
            weight = held(work, weights[k])
            total += weight
            terms += term(work, weight)
    return term(work, total) - terms


@inner_kernel
def information(work: Work, weights: Floats, n: int) -> float:
    """The total of ``n`` weights, times their entropy."""
    return _information(work, weights, n, 0.0)


@inner_kernel
def combined_information(work: Work, first: Floats, second: Floats, sign: float) -> float:
    """The ``information`` of the class totals ``first + sign * second``."""
    total = terms = 0.0
    for k in range(work.n_present):
        if first[k] or second[k]:
            weight = held(work, first[k] + sign * second[k])
            total += weight
            terms += term(work, weight)
    return term(work, total) - terms


@inner_kernel
def split_information(work: Work, weights: Floats, n: int) -> float:
    """The ``information`` of ``n`` branches, with the rows that lack the value as one more."""
    return _information(work, weights, n, held(work, work.unknown))


@inner_kernel
def n_levels_of(work: Work, column: int) -> int:
    return work.value_start[column + 1] - work.value_start[column]  # type: ignore[no-any-return]


@inner_kernel
def tabulate(work: Work, node: int, column: int) -> None:
    """Fill ``table``, ``level_weights``, ``known`` and ``unknown`` for a factor."""
    n_classes, n_levels = work.n_present, n_levels_of(work, column)
    codes, rows = onwards(work.codes, column * work.n_rows), onwards(work.rows, work.first[node])
    table, y, weights = work.table, work.node_y, work.node_weights
    for cell in range(MISSING * n_classes, n_levels * n_classes):  # The table has room before its start.
        table[cell] = 0.0
    for place in range(work.end[node] - work.first[node]):
        table[codes[rows[place]] * n_classes + y[place]] += weights[place]
    work.unknown = 0.0
    for k in range(n_classes):
        work.unknown += table[MISSING * n_classes + k]
        work.known[k] = 0.0
    for level in range(n_levels):
        total = 0.0
        for k in range(n_classes):
            total += table[level * n_classes + k]
            work.known[k] += table[level * n_classes + k]
        work.level_weights[level] = total


@inner_kernel
def terms_by_level(work: Work, n_levels: int, least: float) -> float:
    """The information left after one branch per level, or infinity unless two of them weigh ``least``."""
    terms, n_large = 0.0, 0
    for level in range(n_levels):
        if work.level_weights[level] > 0:
            terms += information(work, onwards(work.table, level * work.n_present), work.n_present)
            n_large += work.level_weights[level] >= least
    return terms if n_large >= 2 else np.inf
