"""Approximate the gain of every cut cheaply, to find the few that deserve R's exact formulas.

A screen considers the cuts after positions ``first`` to ``last`` of a sorted list, and ignores those whose gain is
below ``bar``. It leaves the best gain in ``screen``, and narrows ``first`` and ``last`` to the cuts that come
within ``tolerance`` of it. The tolerance bounds the rounding errors of both the screen and R.
"""

import math
from typing import Any

import numpy as np

from pyr_ch6.algorithms.rpart.problem import Classes, Response, Rows, Search
from pyr_ch6.runtime.arrays import Array, Floats
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH, any_of, count_on, counting, last_lane, pick, running_sums, splat, store, where


@inner_kernel
def differ(x: Floats, has_ties: bool, row: int, other: int) -> bool:
    """Whether two listed rows have different values. Fetching those is slow, and mostly needless."""
    return bool(row != other and (not has_ties or x[row] != x[other]))


@inner_kernel
def _meet_eight(
    screen: Any, rows: Rows, x: Floats, has_ties: bool, gains: Floats, first: int, bar: float, tolerance: float
) -> float:
    """Take in the gains of the cuts after eight positions from ``first`` on, and return the new bar."""
    for k in range(WIDTH):
        i = first + k
        if gains[k] >= bar and differ(x, has_ties, rows[np.uint64(i)], rows[np.uint64(i + 1)]):
            screen.first, screen.last = i if gains[k] > screen.gain + tolerance else screen.first, i
            screen.gain = max(screen.gain, gains[k])
            bar = max(bar, screen.gain - tolerance)
    return bar


@inner_kernel
def screen_by_mean(
    screen: Any,
    rows: Rows,
    x: Floats,
    has_ties: bool,
    y: Array,
    weights: Floats,
    gains: Floats,
    start: int,
    end: int,
    total: float,
    mean: float,
    bar: float,
    tolerance: float,
) -> None:
    """Screen by the fall in squared error, S² W / (A B). For two classes, gini's gain is twice that.

    ``total`` and ``mean`` are those of the rows ``start:end``, the missing ones included.
    """
    surplus = 0.0
    for i in range(screen.end, end):
        weight = weights[rows[i]] if weights.size else 1.0
        total -= weight
        surplus += (y[rows[i]] - mean) * weight
    mean -= surplus / total

    allowed, last_allowed, moved, deviation = screen.first, screen.last, splat(0.0), splat(0.0)
    screen.gain, screen.first, screen.last, places = -math.inf, 0, -1, counting(start)
    for i in range(start, last_allowed + 1, WIDTH):
        deviations = pick(y, rows, i) - mean
        if weights.size:
            eight_weights = pick(weights, rows, i)
            moved, deviations = last_lane(moved) + running_sums(eight_weights), deviations * eight_weights
        else:
            moved = places - (start - 1)
        deviation = last_lane(deviation) + running_sums(deviations)
        score, balance = deviation * deviation * total, moved * (total - moved)
        may_win = (score >= bar * balance) & (places >= allowed) & (places <= last_allowed)
        if any_of(may_win):
            store(gains, 0, where(may_win, score / balance, -math.inf))
            bar = _meet_eight(screen, rows, x, has_ties, gains, i, bar, tolerance)
        places += WIDTH


@inner_kernel
def screen_by_class(
    screen: Any,
    rows: Rows,
    x: Floats,
    has_ties: bool,
    response: Response,
    search: Search,
    present: Rows,
    start: int,
    bar: float,
    tolerance: float,
) -> None:
    """Screen by information or weighted gini, at a cost per row that does not grow with the number of classes.

    Each side's purity is summed from its own end: subtracting from a total would lose a small side's digits.
    """
    classes, weights, information, x_log_x = (
        response.classes,
        response.screen_weights,
        response.information,
        response.x_log_x,
    )
    end, totals, class_terms, rest_scores = screen.end, search.moved, search.rest, search.rest_scores
    allowed, last_allowed, first, last, best = screen.first, screen.last, 0, -1, -math.inf
    for forwards in (False, True):
        for place in range(present.size):
            totals[present[place]] = class_terms[present[place]] = 0.0
        size = terms = 0.0
        for step in range(last_allowed + 1 - start if forwards else end - start):
            i = start + step if forwards else end - 1 - step
            row = rows[np.uint64(i)]
            k, weight = classes[row], weights[row] if weights.size else 1.0
            grown = totals[k] + weight
            size += weight
            if not information:
                terms += weight * (totals[k] + grown)
                purity = terms / size
            else:
                term = x_log_x[np.uint32(grown)] if x_log_x.size else grown * math.log(grown)
                terms += term - class_terms[k]
                class_terms[k] = term
                purity = terms - (x_log_x[np.uint32(size)] if x_log_x.size else size * math.log(size))
            totals[k] = grown
            if not forwards:
                rest_scores[np.uint64(i - start)] = purity
                continue
            gain = purity + rest_scores[np.uint64(step + 1)] - rest_scores[0]
            if gain >= bar and i >= allowed and differ(x, has_ties, row, rows[np.uint64(i + 1)]):
                first, last = i if gain > best + tolerance else first, i
                best = max(best, gain)
                bar = max(bar, best - tolerance)
    screen.gain, screen.first, screen.last = best, first, last


@inner_kernel
def screen_by_count(
    screen: Any,
    rows: Rows,
    x: Floats,
    has_ties: bool,
    classes: Classes,
    search: Search,
    present: Rows,
    start: int,
    end: int,
    bar: float,
    tolerance: float,
) -> None:
    """Screen by gini when all rows weigh the same. Whole numbers lose no digits, so one pass will do."""
    # A class's counter holds what its next row adds to the moved side's sum of squares, above what it takes from the
    # rest's.
    n, counters, squares = float(screen.end - start), search.counts, 0
    for place in range(present.size):
        k = present[place]
        count = int(search.class_weights[k])
        counters[k], squares = (1 << 32) + 2 * count - 1, squares + count * count
    for i in range(screen.end, end):
        squares -= counters[classes[rows[i]]] - (1 << 32)
        counters[classes[rows[i]]] -= 2

    allowed, last_allowed, purity = screen.first - start + 1, screen.last - start + 1, squares / n
    moved, moved_squares, rest_squares = counting(1.0), splat(0.0), splat(squares)
    screen.gain, screen.first, screen.last = -math.inf, 0, -1
    for i in range(start, start + last_allowed, WIDTH):
        added, taken = count_on(classes, rows, i, counters, (2 << 32) - 2)
        moved_squares = last_lane(moved_squares) + running_sums(added)
        rest_squares = last_lane(rest_squares) - running_sums(taken)
        score, balance = moved_squares * (n - moved) + rest_squares * moved, moved * (n - moved)
        may_win = (score >= (bar + purity) * balance) & (moved >= allowed) & (moved <= last_allowed)
        if any_of(may_win):
            store(search.eights, 0, where(may_win, score / balance - purity, -math.inf))
            bar = _meet_eight(screen, rows, x, has_ties, search.eights, i, bar, tolerance)
        moved += WIDTH
