"""One predictor's best split, by R's exact formulas.

Rows, or whole levels, cross from the *rest* to the *moved* side, and both sides keep running totals.
Do not tidy the arithmetic: its rounding decides ties.
"""

import math
from typing import Any

import numpy as np

from pyr_ch6.algorithms.rpart.problem import LEFT, NO_SIDE, RIGHT, Response, Rows, Search
from pyr_ch6.algorithms.rpart.screen import differ
from pyr_ch6.runtime.arrays import Bools, Floats
from pyr_ch6.runtime.kernel import inner_kernel

# Which of a node's rows lack a column's value.
_NO_ROWS, _LAST_ROWS, _ANY_ROWS = range(3)


@inner_kernel
def midpoint(lower: float, upper: float) -> float:
    """The cut between two values. R loses the split if it rounds onto the lower one, or overflows."""
    cut = (lower + upper) / 2
    return cut if lower < cut <= upper else upper


@inner_kernel
def _impurity(
    factor: Floats,
    information: bool,
    present: Rows,
    moved: Floats,
    rest: Floats,
    moved_weight: float,
    rest_weight: float,
) -> tuple[float, int]:
    """Return both sides' impurity, and the side for the moved rows: the lower mean class code goes left."""
    impurity = moved_code = rest_code = 0.0
    for place in range(present.size):
        k = present[place]
        if moved[k] == 0 and rest[k] == 0:  # It would add exact zeros.
            continue
        p = factor[k] * moved[k] / moved_weight
        q = factor[k] * rest[k] / rest_weight
        if information:
            impurity += moved_weight * (-p * math.log(p) if p != 0 else 0.0)
            impurity += rest_weight * (-q * math.log(q) if q != 0 else 0.0)
        else:
            impurity += moved_weight * (p * (1 - p))
            impurity += rest_weight * (q * (1 - q))
        moved_code += p * k
        rest_code += q * k
    return impurity, LEFT if moved_code < rest_code else RIGHT


@inner_kernel
def _start_totals(
    response: Response, search: Search, present: Rows, rows: Rows, x: Floats, start: int, end: int, lacks: int
) -> tuple[int, float, float]:
    """Put all eligible rows on the rest side. Return their count, their weight, and their mean or impurity."""
    moved, rest, is_known = search.moved, search.rest, response.unit_weights and lacks == _NO_ROWS
    for place in range(present.size):
        k = present[place]
        moved[k], rest[k] = 0.0, search.class_weights[k] if is_known else 0.0
    count, total, weighted_sum = 0, 0.0, 0.0
    for i in range(start, end):
        row = rows[np.uint64(i)]
        weight = 1.0 if response.unit_weights else response.weights[row]
        if weight > 0 and not (lacks == _ANY_ROWS and math.isnan(x[row])):
            count += 1
            if response.n_classes:
                if not is_known:
                    rest[response.classes[row]] += weight
                total += response.split_factor[response.classes[row]] * weight
            else:
                total += weight
                weighted_sum += response.values[row] * weight
    if not response.n_classes:
        return count, total, weighted_sum / total
    # The empty side adds exact zeros.
    return count, total, _impurity(response.split_factor, response.information, present, moved, rest, 1.0, total)[0]


@inner_kernel
def best_cut(
    rule: Any,
    response: Response,
    search: Search,
    present: Rows,
    screen: Any,
    rows: Rows,
    x: Floats,
    has_ties: bool,
    start: int,
    end: int,
    minbucket: int,
) -> None:
    """Score the cuts that the screen left. ``improve`` is not yet divided by a numeric node's risk."""
    moved, rest, lacks = search.moved, search.rest, _NO_ROWS if screen.end == end else _LAST_ROWS
    count, rest_weight, baseline = _start_totals(response, search, present, rows, x, start + 0, screen.end, lacks)
    best = baseline if response.n_classes else 0.0
    n_moved, moved_weight, deviation, previous = 0, 0.0, 0.0, -1
    first, last = screen.first, screen.last
    for i in range(start, screen.end):
        row = rows[np.uint64(i)]
        weight = 1.0 if response.unit_weights else response.weights[row]
        if not weight > 0:
            continue
        if previous >= first and minbucket <= n_moved <= count - minbucket and differ(x, has_ties, rows[previous], row):
            if response.n_classes:
                score, side = _impurity(
                    response.split_factor, response.information, present, moved, rest, moved_weight, rest_weight
                )
            else:
                score = -(deviation * deviation / moved_weight + deviation * deviation / rest_weight)
                side = LEFT if deviation < 0 else RIGHT
            if score < best:
                best, rule.below, rule.cut = score, side, midpoint(x[rows[previous]], x[row])
        if i > last:
            break
        previous, n_moved = i, n_moved + 1
        if response.n_classes:
            k = response.classes[row]
            moved[k] += weight
            rest[k] -= weight
            weight *= response.split_factor[k]
        else:
            deviation += (response.values[row] - baseline) * weight
        moved_weight += weight
        rest_weight -= weight
    rule.count, rule.improve = count, (baseline if response.n_classes else 0.0) - best


@inner_kernel
def best_subset(
    rule: Any,
    response: Response,
    search: Search,
    present: Rows,
    rows: Rows,
    x: Floats,
    start: int,
    end: int,
    n_levels: int,
    has_gaps: bool,
    minbucket: int,
    stop: Bools,
) -> None:
    """Split an unordered factor: along its sorted levels or, from three classes, over all subsets."""
    levels, order, by_class, moved, rest = (
        search.levels,
        search.level_order,
        search.level_classes,
        search.moved,
        search.rest,
    )
    n_classes, factor = response.n_classes, response.split_factor
    lacks = _ANY_ROWS if has_gaps else _NO_ROWS
    count, rest_weight, baseline = _start_totals(response, search, present, rows, x, start + 0, end + 0, lacks)
    for level in range(n_levels):
        levels[level].count, levels[level].weight, levels[level].sum = 0, 0.0, 0.0
        for place in range(present.size):
            by_class[level, present[place]] = 0.0
    for i in range(start, end):
        row = rows[np.uint64(i)]
        weight = 1.0 if response.unit_weights else response.weights[row]
        if weight > 0 and not math.isnan(x[row]):
            code = np.uint32(x[row])
            levels[code].count += 1
            if n_classes:
                by_class[code, response.classes[row]] += weight
                levels[code].weight += factor[response.classes[row]] * weight
            else:
                levels[code].weight += weight
                levels[code].sum += (response.values[row] - baseline) * weight

    exhaustive, n_filled = n_classes > 2, 0
    for level in range(n_levels):
        if levels[level].count:
            of_first = by_class[level, 0] if n_classes and not present[0] else levels[level].sum
            levels[level].key = of_first / levels[level].weight
            order[n_filled] = level
            n_filled += 1
    if exhaustive:
        # R never moves the last declared level, even if it has no rows here.
        n_steps = (1 << (n_filled - (levels[n_levels - 1].count > 0))) - 1
    else:
        n_steps = n_filled - 1
        gap = n_filled
        while gap > 1:  # Shell sort, with ties in level order.
            gap = gap // 3 + 1
            for unsorted in range(gap, n_filled):
                level, place = order[unsorted], unsorted
                while place >= gap and (levels[order[place - gap]].key, order[place - gap]) > (
                    levels[level].key,
                    level,
                ):
                    order[place] = order[place - gap]
                    place -= gap
                order[place] = level

    best, best_step, best_side = baseline if n_classes else 0.0, 0, LEFT
    n_moved, moved_weight, deviation, margin = 0, 0.0, 0.0, 1e-9 * rest_weight
    for step in range(1, n_steps + 1):
        place, sign = step - 1, 1
        if exhaustive:  # Reflected Gray code: one level changes side per step.
            place = 0
            while not step >> place & 1:
                place += 1
            sign = -1 if step >> place & 2 else 1
            if place > 16 and stop[0]:
                break
        level = order[place]
        n_moved += sign * levels[level].count
        moved_weight += sign * levels[level].weight
        rest_weight -= sign * levels[level].weight
        deviation += levels[level].sum
        linear = moved_squares = rest_squares = 0.0
        for i in range(present.size):
            k = present[i]
            moved[k] += sign * by_class[level, k]
            rest[k] -= sign * by_class[level, k]
            in_moved, in_rest = factor[k] * moved[k], factor[k] * rest[k]
            linear += in_moved + in_rest
            moved_squares += in_moved * in_moved
            rest_squares += in_rest * in_rest
        if not minbucket <= n_moved <= count - minbucket:
            continue
        if n_classes:
            # Gini without divisions. It also bounds information from below, since -log p >= 1 - p.
            balance = moved_weight * rest_weight
            if (
                balance > 0
                and (linear - best - margin) * balance > moved_squares * rest_weight + rest_squares * moved_weight
            ):
                continue
            score, side = _impurity(factor, response.information, present, moved, rest, moved_weight, rest_weight)
        else:
            score = -(deviation * deviation / moved_weight + deviation * deviation / rest_weight)
            side = LEFT if deviation < 0 else RIGHT
        if score < best:
            best, best_step, best_side = score, step, side

    rule.count, rule.improve, rule.below = count, (baseline if n_classes else 0.0) - best, NO_SIDE
    for level in range(n_levels):
        search.sides[rule.sides_start + level] = NO_SIDE
    for place in range(n_filled):
        is_moved = (best_step ^ best_step >> 1) >> place & 1 if exhaustive else place < best_step
        search.sides[rule.sides_start + order[place]] = best_side if is_moved else 1 - best_side
