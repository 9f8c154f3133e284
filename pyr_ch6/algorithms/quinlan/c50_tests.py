"""How C5.0 scores and chooses a node's test."""

import numpy as np

from pyr_ch6.algorithms.quinlan.entropy import (
    combined_information,
    information,
    lg,
    n_levels_of,
    single,
    split_information,
    tabulate,
    terms_by_level,
)
from pyr_ch6.algorithms.quinlan.grouping import gain_of, group_levels
from pyr_ch6.algorithms.quinlan.thresholds import find_cut, least_side, rank_of_cut, sort_known, sorted_value
from pyr_ch6.algorithms.quinlan.work import LEAF, NO_TEST, NOMINAL, NUMBER, ORDERED, Work
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards

_LEAST_GAIN = 1e-4


@inner_kernel
def is_grouped(work: Work, column: int) -> bool:
    return bool(work.groups_levels) and work.kinds[column] == NOMINAL and n_levels_of(work, column) > 2


@inner_kernel
def n_forks(work: Work, column: int) -> int:
    """C5.0 counts one more branch, for values that are "not applicable", except where it groups levels."""
    return work.n_branches[column] + (not is_grouped(work, column))  # type: ignore[no-any-return]


@inner_kernel
def leaf_allowance(work: Work, node: int) -> float:
    return np.rint(single(work.leaves_per_weight * work.flow[node])) if work.leaves_per_weight else np.inf


@inner_kernel
def score_for_c50(work: Work, node: int, column: int) -> None:
    """Set the column's gain, after any charge for the choice of tests that it offered, and split information."""
    weight, n_levels = work.flow[node], n_levels_of(work, column)
    work.n_branches[column], work.cuts[column], width = 2, 0, 0
    if work.kinds[column] == NUMBER:
        _score_cut(work, node, column)
    elif not work.many_levels[column]:
        tabulate(work, node, column)
        entropy = _entropy_of_table(work, n_levels, weight)
        if work.kinds[column] == ORDERED:
            _score_ordered(work, column, weight, entropy)
        elif is_grouped(work, column):
            group_levels(work, column, weight, entropy)
            width = work.n_branches[column]
        else:
            work.gains[column] = gain_of(work, weight, entropy, terms_by_level(work, n_levels, work.min_cases))
            work.informations[column] = split_information(work, work.level_weights, n_levels) / weight
            work.n_branches[column] = n_levels
            for level in range(n_levels):
                width += work.level_weights[level] > 0.5
    work.gains[column], work.informations[column] = single(work.gains[column]), single(work.informations[column])
    if width > leaf_allowance(work, node) + 1 or not work.gains[column] >= _LEAST_GAIN:
        work.gains[column] = NO_TEST


@inner_kernel
def _entropy_of_table(work: Work, n_levels: int, weight: float) -> float:
    """Where some rows lack the value, C5.0 adds up the others' class totals in single precision."""
    totals = work.low
    for k in range(work.n_present):
        totals[k] = 0.0 if work.unknown else work.known[k]
        for level in range(n_levels if work.unknown else 0):
            totals[k] = single(totals[k] + work.table[level * work.n_present + k])
    return information(work, totals, work.n_present) / single(weight - work.unknown)


@inner_kernel
def _score_cut(work: Work, node: int, column: int) -> None:
    n, weight = sort_known(work, node, column), 0.0
    for k in range(work.n_present):
        weight += work.totals[k]
    unknown, known = work.unknown, weight - work.unknown
    if known < 2 * work.min_cases:
        return
    side = least_side(work, known)
    find_cut(work, column, n, side - 1e-5, side, 0.0)
    if not work.n_cuts:
        return
    below, above = sorted_value(work, column, work.cut_place), sorted_value(work, column, work.cut_place + 1)
    n_steps = single(single(sorted_value(work, column, n - 1) - sorted_value(work, column, 0)) / single(above - below))
    charge = lg(n_steps if n_steps < work.n_cuts else float(work.n_cuts)) / weight
    entropy = information(work, work.known, work.n_present) / (known if unknown else work.flow[node])
    work.gains[column] = max((1 - unknown / weight) * (entropy - work.cut_terms / known), 0.0) - charge
    low, high = work.low_weight, known - work.low_weight
    parts = unknown * lg(unknown / weight) + low * lg(low / weight) + high * lg(high / weight)
    work.informations[column] = -parts / weight
    work.cuts[column] = rank_of_cut(work, column, single(below + above) / 2)


@inner_kernel
def _score_ordered(work: Work, column: int, weight: float, entropy: float) -> None:
    n_levels, n_classes, known = n_levels_of(work, column), work.n_present, 0.0
    for level in range(n_levels):
        known += work.level_weights[level]
    for k in range(n_classes):
        work.low[k] = 0.0
    low = best_low = best_gain = 0.0
    n_cuts = first_high = 0
    for level in range(n_levels):
        if work.level_weights[level] > 0 and low >= work.min_cases and known - low >= work.min_cases:
            n_cuts += 1
            terms = information(work, work.low, n_classes) + combined_information(work, work.known, work.low, -1.0)
            gain = gain_of(work, weight, entropy, terms)
            if gain > best_gain:
                best_gain, best_low, first_high = gain, low, level
        low += work.level_weights[level]
        for k in range(n_classes):
            work.low[k] += work.table[level * n_classes + k]
    work.gains[column] = best_gain - lg(float(n_cuts)) / weight
    work.level_weights[0], work.level_weights[1] = best_low, known - best_low
    work.informations[column] = split_information(work, work.level_weights, 2) / weight
    branches = onwards(work.groupings, work.grouping_start[column])
    for level in range(n_levels):
        branches[level] = level >= first_high


@inner_kernel
def choose_for_c50(work: Work, node: int) -> int:
    """The best gain ratio among the tests with enough gain. Of two that are nearly equal, the simpler wins."""
    total, n_tests = 0.0, 0
    for column in range(work.n_columns):
        if work.gains[column] != NO_TEST:
            total += work.gains[column]
            n_tests += 1
    # Between 500 and 1000 rows per class, the cost of naming the column takes over from the average gain.
    share = min(max((work.n_rows // work.n_classes - 500) / 500, 0.0), 1.0)
    least = 0.999 * ((1 - share) * total / n_tests + 0.9 * share * lg(float(n_tests)) / work.flow[node])
    best, best_ratio = LEAF, -1.0
    for column in range(work.n_columns):
        gain = work.gains[column]
        if gain != NO_TEST and gain >= least and work.informations[column] > 0:
            ratio = single(gain / work.informations[column])
            wins = ratio > best_ratio
            if not wins and ratio > 0.999 * best_ratio:
                fewer = n_forks(work, best) - n_forks(work, column)
                wins = fewer > 0 or (fewer == 0 and gain > work.gains[best])
            if wins:
                best, best_ratio = column, ratio
    return best
