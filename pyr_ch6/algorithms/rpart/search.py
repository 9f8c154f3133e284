"""Rank a node's splits across predictors."""

import math
from typing import Any

from pyr_ch6.algorithms.rpart.problem import Control, Predictors, Response, Rows, Search
from pyr_ch6.algorithms.rpart.screen import differ, screen_by_class, screen_by_count, screen_by_mean
from pyr_ch6.algorithms.rpart.splits import best_cut, best_subset
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
from pyr_ch6.runtime.columns import column_at
from pyr_ch6.runtime.kernel import inner_kernel

# R ignores a split that is this much smaller than the largest so far.
NEGLIGIBLE = 1e-10
MISLED = -1


@inner_kernel
def rank(ranked: Ints, n_ranked: int, capacity: int, found: Array, column: int) -> int:
    """Enter a predictor in a list by falling ``improve``, behind its equals. Return the list's length."""
    place = n_ranked
    while place and found[column].improve > found[ranked[place - 1]].improve:
        place -= 1
    if place >= capacity:
        return n_ranked
    # In R, a new leader empties a full list of two.
    n_ranked = 1 if place == 0 and n_ranked == capacity == 2 else min(n_ranked + 1, capacity)
    for later in range(n_ranked - 1, place, -1):
        ranked[later] = ranked[later - 1]
    ranked[place] = column
    return n_ranked


@inner_kernel
def end_of_present(rows: Rows, x: Floats, start: int, end: int, has_gaps: bool) -> int:
    """Where the missing values begin in a node's stretch of a sorted list. R counts ±Inf as missing."""
    while has_gaps and start < end:
        middle = (start + end) // 2
        if math.isfinite(x[rows[middle]]):
            start = middle + 1
        else:
            end = middle
    return end


@inner_kernel
def rank_splits(
    node: Any,
    present: Rows,
    progress: Any,
    response: Response,
    predictors: Predictors,
    control: Control,
    search: Search,
    lists: Rows,
    capacity: int,
    moments: tuple[float, float, float],
    stop: Bools,
) -> int:
    """Leave the best ``capacity`` predictors in ``search.ranked``, and return how many there are.

    ``present`` lists the node's classes. ``moments`` are its weight and mean for the screen, and the screen's
    tolerance: infinite to skip it. The result is ``MISLED`` if the search must be repeated without the screen.
    """
    total, mean, tolerance = moments
    start, end, n_columns = node.start, node.end, predictors.cost.size

    # Only predictors that may make the list need an exact score. Costs, or R's list of two, spoil that.
    leaders, may_skip = search.leaders, capacity != 2 and capacity <= n_columns
    for column in range(n_columns):
        leaders[column] = 0.0
        may_skip &= predictors.cost[column] == 1
    bar = -tolerance
    for column in range(n_columns):
        screen, rule = search.screens[column], search.found[column]
        rows, x = lists[predictors.list_of[column]], column_at(predictors.x, column)
        n_levels = predictors.level_start[column + 1] - predictors.level_start[column]
        has_gaps = predictors.has_gaps[column]
        rule.column, rule.sides_start, rule.adj = column, predictors.level_start[column], 0.0
        if n_levels:
            best_subset(
                rule, response, search, present, rows, x, start, end, n_levels, has_gaps, control.minbucket, stop
            )
            screen.gain = rule.improve
        else:
            screen.end = end_of_present(rows, x, start, end, has_gaps)
            screen.first, screen.last = start + control.minbucket - 1, screen.end - control.minbucket - 1
            screen.gain = math.inf
            tied, weights = predictors.has_ties[column], response.screen_weights
            if screen.first > screen.last or not differ(x, tied, rows[start], rows[screen.end - 1]):
                screen.first, screen.last, screen.gain = 0, -1, -math.inf
            elif tolerance == math.inf:
                pass
            elif not response.n_classes:
                screen_by_mean(
                    screen,
                    rows,
                    x,
                    tied,
                    response.values,
                    weights,
                    search.eights,
                    start,
                    end,
                    total,
                    mean,
                    bar,
                    tolerance,
                )
            elif response.n_classes == 2 and not response.information:
                screen_by_mean(
                    screen,
                    rows,
                    x,
                    tied,
                    response.classes,
                    weights,
                    search.eights,
                    start,
                    end,
                    total,
                    mean,
                    bar / 2,
                    tolerance / 2,
                )
                screen.gain *= 2
            elif response.information or weights.size:
                screen_by_class(screen, rows, x, tied, response, search, present, start, bar, tolerance)
            else:
                screen_by_count(screen, rows, x, tied, response.classes, search, present, start, end, bar, tolerance)
        if may_skip and tolerance < math.inf:
            gain = screen.gain
            for place in range(capacity):
                if gain > leaders[place]:
                    leaders[place], gain = gain, leaders[place]
            bar = leaders[capacity - 1] - tolerance

    n_ranked, largest = 0, progress.largest_improve
    for column in range(n_columns):
        screen, rule = search.screens[column], search.found[column]
        if predictors.level_start[column + 1] == predictors.level_start[column]:
            if screen.gain < bar or screen.first > screen.last:
                continue
            rows, x = lists[predictors.list_of[column]], column_at(predictors.x, column)
            tied = predictors.has_ties[column]
            best_cut(rule, response, search, present, screen, rows, x, tied, start, end, control.minbucket)
            # R scores NaN where a running total has rounded below zero, and then another cut wins.
            if rule.improve < screen.gain - 2 * tolerance:
                return MISLED
        if not response.n_classes:
            rule.improve /= node.risk
        largest = rule.improve if rule.improve > largest else largest
        if rule.improve > largest * NEGLIGIBLE:
            screen.gain = rule.improve
            rule.improve /= predictors.cost[column]
            n_ranked = rank(search.ranked, n_ranked, capacity, search.found, column)
    progress.largest_improve = largest
    if n_ranked:
        progress.smallest_improve = min(progress.smallest_improve, search.screens[search.ranked[0]].gain)
    return n_ranked
