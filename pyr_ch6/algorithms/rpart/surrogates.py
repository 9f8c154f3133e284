"""Find the splits that best imitate a node's primary split, for rows that lack its predictor."""

import math
from typing import Any

import numpy as np

from pyr_ch6.algorithms.rpart.problem import LEFT, NO_SIDE, RIGHT, Control, Predictors, Rows, Search, Sides
from pyr_ch6.algorithms.rpart.screen import differ
from pyr_ch6.algorithms.rpart.search import NEGLIGIBLE, end_of_present, rank
from pyr_ch6.algorithms.rpart.splits import midpoint
from pyr_ch6.runtime.arrays import Array, Floats
from pyr_ch6.runtime.columns import column_at
from pyr_ch6.runtime.kernel import inner_kernel

_FEWEST_ROWS = 2


@inner_kernel
def rank_surrogates(
    node: Any,
    primary: int,
    left_weight: float,
    right_weight: float,
    weights: Floats,
    unit_weights: bool,
    predictors: Predictors,
    control: Control,
    search: Search,
    lists: Rows,
    side: Sides,
) -> int:
    """Leave the best surrogates in ``search.ranked``, and return how many there are."""
    start, end, n_ranked = node.start, node.end, 0
    for column in range(predictors.cost.size):
        if column == primary:
            continue
        rule, rows, x = search.found[column], lists[predictors.list_of[column]], column_at(predictors.x, column)
        n_levels = predictors.level_start[column + 1] - predictors.level_start[column]
        if n_levels:
            agreement, left, right = _imitate_by_levels(
                rule, rows, x, start, end, weights, side, n_levels, search.levels, search.sides
            )
        else:
            tied = predictors.has_ties[column]
            present_end = end_of_present(rows, x, start, end, predictors.has_gaps[column])
            # A full list is entered only by beating its last.
            is_full = n_ranked == control.maxsurrogate and not control.surrogatestyle
            bar = search.found[search.ranked[n_ranked - 1]].improve * (left_weight + right_weight) if is_full else 0.0
            if unit_weights:
                agreement, left, right = _imitate_by_count(
                    rule, rows, x, tied, start, present_end, end, side, int(left_weight), int(right_weight), int(bar)
                )
            else:
                agreement, left, right = _imitate_by_weight(rule, rows, x, tied, start, present_end, weights, side)
        if not control.surrogatestyle:
            left, right = left_weight, right_weight
        majority = max(left, right) / (left + right)
        rule.count, rule.improve = 0, agreement / (left + right)
        rule.adj = (rule.improve - majority) / (1 - majority)
        if agreement > 0 and rule.adj > NEGLIGIBLE:
            n_ranked = rank(search.ranked, n_ranked, control.maxsurrogate, search.found, column)
    return n_ranked


@inner_kernel
def _imitate_by_weight(
    rule: Any, rows: Rows, x: Floats, has_ties: bool, start: int, end: int, weights: Floats, side: Sides
) -> tuple[float, float, float]:
    """Return the weight that the best cut sends the primary's way, and the weights left and right.

    The first is 0 if the majority does as well. The four running totals are R's, rounding included.
    """
    left, right, count = 0.0, 0.0, 0
    for i in range(end - 1, start - 1, -1):
        row = rows[np.uint64(i)]
        left += weights[row] * (side[row] == LEFT)
        right += weights[row] * (side[row] == RIGHT)
        count += (weights[row] > 0) & (side[row] != NO_SIDE)
    best, best_position = max(left, right), -1
    above_left, above_right, below_left, below_right, n_below = left, right, 0.0, 0.0, 0
    for i in range(start, end - 1):
        row = rows[np.uint64(i)]
        to_left, to_right = weights[row] * (side[row] == LEFT), weights[row] * (side[row] == RIGHT)
        n_below += to_left + to_right > 0
        below_left += to_left
        above_left -= to_left
        below_right += to_right
        above_right -= to_right
        crossed, straight = below_right + above_left, below_left + above_right
        if max(crossed, straight) > best and _may_cut(rows, x, has_ties, i, n_below, count):
            best, best_position, rule.below = max(crossed, straight), i, LEFT if straight > crossed else RIGHT
    return best * _set_cut(rule, rows, x, best_position), left, right


@inner_kernel
def _imitate_by_count(
    rule: Any,
    rows: Rows,
    x: Floats,
    has_ties: bool,
    start: int,
    end: int,
    node_end: int,
    side: Sides,
    left: int,
    right: int,
    bar: int,
) -> tuple[float, float, float]:
    """The same for unit weights, where sums are exact.

    A cut beats the majority only if it gives the minority one end of the list. So walk in from each end, until too
    many of the majority have been passed.
    """
    for i in range(end, node_end):
        left -= side[rows[i]] == LEFT
        right -= side[rows[i]] == RIGHT
    major, count, best_position = LEFT if left >= right else RIGHT, left + right, -1
    fewest_wrong = count - max(left, right, bar)
    for backwards in range(2):
        n_major, n_minor_ahead = 0, min(left, right)
        for step in range(end - start - 1):
            i = end - 1 - step if backwards else start + step
            goes = side[rows[np.uint64(i)]]
            n_major += goes == major
            n_minor_ahead -= goes == 1 - major
            if n_major > fewest_wrong:
                break
            if n_major + n_minor_ahead <= fewest_wrong:
                position, n_passed = i - backwards, n_major + min(left, right) - n_minor_ahead
                is_better = n_major + n_minor_ahead < fewest_wrong or position < best_position
                if is_better and _may_cut(rows, x, has_ties, position, n_passed, count):
                    fewest_wrong, best_position = n_major + n_minor_ahead, position
                    rule.below = major if backwards else 1 - major
    return float((count - fewest_wrong) * _set_cut(rule, rows, x, best_position)), float(left), float(right)


@inner_kernel
def _may_cut(rows: Rows, x: Floats, has_ties: bool, position: int, n_below: int, count: int) -> bool:
    return _FEWEST_ROWS <= n_below <= count - _FEWEST_ROWS and differ(x, has_ties, rows[position], rows[position + 1])


@inner_kernel
def _set_cut(rule: Any, rows: Rows, x: Floats, position: int) -> bool:
    """Cut after a position, if one was found."""
    if position >= 0:
        rule.cut = midpoint(x[rows[position]], x[rows[position + 1]])
    return position >= 0


@inner_kernel
def _imitate_by_levels(
    rule: Any,
    rows: Rows,
    x: Floats,
    start: int,
    end: int,
    weights: Floats,
    side: Sides,
    n_levels: int,
    levels: Array,
    sides: Sides,
) -> tuple[float, float, float]:
    """Send each level where most of its weight goes. Return the agreement, and the weights left and right."""
    for level in range(n_levels):
        tally = levels[level]
        tally.count, tally.weight, tally.right_count, tally.right_weight = 0, 0.0, 0, 0.0
    for i in range(start, end):
        row = rows[np.uint64(i)]
        if weights[row] > 0 and not math.isnan(x[row]):
            tally, is_left, is_right = levels[np.uint32(x[row])], side[row] == LEFT, side[row] == RIGHT
            tally.count += is_left
            tally.weight += weights[row] * is_left
            tally.right_count += is_right
            tally.right_weight += weights[row] * is_right
    left = right = agreement = 0.0
    for level in range(n_levels):
        left += levels[level].weight
        right += levels[level].right_weight
    n_agree = n_rows = 0
    for level in range(n_levels):
        tally = levels[level]
        goes_left = left > right if tally.weight == tally.right_weight else tally.weight > tally.right_weight
        n_here = tally.count + tally.right_count
        sides[rule.sides_start + level] = NO_SIDE if not n_here else LEFT if goes_left else RIGHT
        agreement += max(tally.weight, tally.right_weight)
        n_agree += tally.count if goes_left else tally.right_count
        n_rows += n_here
    rule.below = NO_SIDE
    # R asks for two rows that agree and two that disagree, so a copy of the primary is never a surrogate.
    return agreement if _FEWEST_ROWS <= n_agree <= n_rows - _FEWEST_ROWS else 0.0, left, right
