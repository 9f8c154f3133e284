"""How ID3 (Quinlan 1986) and C4.5 (Quinlan 1993, 1996) score and choose a node's test."""

import numpy as np

from pyr_ch6.algorithms.quinlan.descent import ROUNDING
from pyr_ch6.algorithms.quinlan.entropy import information, lg, n_levels_of, split_information, tabulate, terms_by_level
from pyr_ch6.algorithms.quinlan.thresholds import find_cut, least_side, rank_of_cut, sort_known, sorted_value
from pyr_ch6.algorithms.quinlan.work import C45, LEAF, NO_TEST, NUMBER, Work
from pyr_ch6.runtime.kernel import inner_kernel


@inner_kernel
def score_for_c45(work: Work, node: int, column: int) -> None:
    """Set the column's gain and split information. ID3 differs only at cuts: no larger least side, and no charge."""
    weight, charge = work.flow[node], 0.0
    if work.kinds[column] == NUMBER:
        n, n_branches = sort_known(work, node, column), 2
        side = least_side(work, weight - work.unknown) if work.method == C45 else work.min_cases
        find_cut(work, column, n, side - ROUNDING, side - ROUNDING, ROUNDING * weight)
        if not work.n_cuts:
            return
        terms, charge = work.cut_terms, lg(float(work.n_cuts)) if work.method == C45 else 0.0
        work.level_weights[0], work.level_weights[1] = work.low_weight, weight - work.unknown - work.low_weight
        middle = sorted_value(work, column, work.cut_place) / 2 + sorted_value(work, column, work.cut_place + 1) / 2
        work.cuts[column] = rank_of_cut(work, column, middle + work.least_gap[column] / 10)
    else:
        n_branches, work.cuts[column] = n_levels_of(work, column), 0
        tabulate(work, node, column)
        terms = terms_by_level(work, n_branches, work.min_cases - ROUNDING)
    gain = (information(work, work.known, work.n_present) - terms - charge) / weight
    if terms < np.inf and (gain > ROUNDING or work.method != C45 or work.kinds[column] != NUMBER):
        work.gains[column], work.n_branches[column] = max(gain, 0.0), n_branches
        work.informations[column] = split_information(work, work.level_weights, n_branches) / weight


@inner_kernel
def choose_for_c45(work: Work) -> int:
    """The best gain ratio among the tests of at least average gain. Many-level factors stay out of the average."""
    total, n_tests = 0.0, 0
    for column in range(work.n_columns):
        if work.gains[column] != NO_TEST and not work.many_levels[column]:
            total += work.gains[column]
            n_tests += 1
    best, best_ratio = LEAF, 0.0
    for column in range(work.n_columns if n_tests else 0):
        ratio = work.gains[column] / work.informations[column]
        if work.gains[column] >= total / n_tests - 1e-3 and ratio > best_ratio + ROUNDING:
            best, best_ratio = column, ratio
    return best


@inner_kernel
def choose_for_id3(work: Work) -> int:
    """The best gain, even if it is 0: two tests together may tell what neither does alone."""
    best, best_gain = LEAF, NO_TEST
    for column in range(work.n_columns):
        if work.gains[column] > best_gain + 1e-12:
            best, best_gain = column, work.gains[column]
    return best
