"""Split classes on a number: score each gap between the distinct values of the node at hand."""

import numpy as np

from pyr_ch6.algorithms.forest.class_grower import LEAST_WEIGHT, LOW_WORD, MOST_BINS, SQUARES, WEIGHT, ClassGrower
from pyr_ch6.algorithms.forest.grower import find_ranks, sort_found
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards
from pyr_ch6.runtime.simd import WIDTH, Lanes, fma, load, load_pair, pair_sums, splat, store, store_pair, where

_LEAST_WEIGHT_SINGLE = float(np.float32(LEAST_WEIGHT))


@inner_kernel
def binning_margin(g: ClassGrower) -> float:
    """How far a score from ``score_binned`` may be from R's.

    Each row moves R's sums of squares by a rounding error of the squared weight, and a side may hold just one row.
    """
    return 0.0 if g.is_whole else float(16 * 2.0**-53 * g.count * g.sums[WEIGHT] * g.sums[WEIGHT] / g.lightest[0])


@inner_kernel
def bins_pay(g: ClassGrower, column: int, margin: float) -> bool:
    n_ranks = g.n_distinct[column]
    is_small = n_ranks * (g.n_present + 4) < 2 * g.count and n_ranks * g.n_present <= MOST_BINS
    return bool(is_small and margin < 0.1 * g.lightest[0] and g.lightest[0] > 100 * LEAST_WEIGHT)


@inner_kernel
def score_binned(g: ClassGrower, column: int) -> int:
    """For a column of few values: sum by class and value, without sorting. Return the number of gaps."""
    n_ranks, bins, found, present, lane_of = g.n_distinct[column], g.bins, g.found, g.present, g.lane_of
    marks, filled = onwards(g.marks, g.start), g.spare_keys
    weights, squares = g.side_weights, g.side_squares
    find_ranks(g, column, onwards(g.rows, g.start), g.count)
    for cell in range(n_ranks * g.n_present):
        bins[cell] = 0
    for i in range(g.count):
        bins[lane_of[marks[i] & LOW_WORD] * n_ranks + found[i]] += marks[i] >> 32
    n_filled = 0
    for rank in range(n_ranks):
        filled[n_filled], weights[2 * rank], squares[2 * rank], squares[2 * rank + 1], draws = rank, 0.0, 0.0, 0.0, 0
        for i in range(g.n_present):
            draws |= bins[i * n_ranks + rank]
        n_filled += draws != 0
    for i in range(g.n_present):
        by_rank, draws, total, weight = onwards(bins, i * n_ranks), 0, g.totals[present[i]], g.class_weights[present[i]]
        for gap in range(n_filled - 1):
            draws += by_rank[filled[gap]]
            left = draws * weight
            weights[2 * gap] += left
            squares[2 * gap] += left * left
            squares[2 * gap + 1] += (total - left) * (total - left)
    for gap in range(n_filled - 1):
        weights[2 * gap + 1] = g.sums[WEIGHT] - weights[2 * gap]
    _score_sides(g, n_filled - 1)
    return int(n_filled - 1)


@inner_kernel
def score_sorted(g: ClassGrower, column: int) -> tuple[int, int]:
    """Get R's very scores. Return the number of gaps, and the mask from ``sort_found``."""
    rows, has_ties = onwards(g.rows, g.start), g.n_distinct[column] < g.n_rows
    n_places = g.n_distinct[column] if g.is_whole else g.n_rows
    find_ranks(g, column if g.is_whole else g.n_columns + column, rows, g.count)
    mask = sort_found(g, n_places, n_places == g.n_rows, g.count)
    if has_ties and not g.is_whole:
        find_ranks(g, column, rows, g.count)
    return _score_packed(g, mask, has_ties) if g.is_packed else _score_weighted(g, mask, has_ties), mask


@inner_kernel
def _score_packed(g: ClassGrower, mask: int, has_ties: bool) -> int:
    start, count, totals = g.start, g.count, g.totals
    keys, found, marks, prefixes, ends = g.keys, g.found, onwards(g.marks, start), g.prefixes, g.gap_ends
    both, n_gaps = 0, 0
    if has_ties:
        for i in range(count - 1):
            both += marks[keys[i] & mask]
            prefixes[n_gaps], ends[n_gaps] = both, i
            n_gaps += found[keys[i] & mask] != found[keys[i + 1] & mask]
    else:
        n_gaps = count - 1
        for i in range(n_gaps):
            both += marks[keys[i] & mask]
            prefixes[i] = both
    scores, first, second = g.scores, totals[0], totals[1]
    for gap in range((n_gaps + 7) & -8):  # Whole vectors.
        left, left_second = float(np.int32(prefixes[gap] >> 32)), float(np.int32(prefixes[gap]))
        left_first = left - left_second
        right_first, right_second = first - left_first, second - left_second
        scores[gap] = (left_first * left_first + left_second * left_second) / left + (
            right_first * right_first + right_second * right_second
        ) / (right_first + right_second)
    return n_gaps


@inner_kernel
def _score_weighted(g: ClassGrower, mask: int, has_ties: bool) -> int:
    """Rows cross over one at a time, with R's arithmetic. The two sides are the two lanes of a pair."""
    keys, found, ends, sides, lane_of = g.keys, g.found, g.gap_ends, g.sides, g.lane_of
    marks, weights = onwards(g.marks, g.start), onwards(g.weights, g.start)
    side_weights, side_squares, units = g.side_weights, g.side_squares, onwards(g.units, WIDTH * WIDTH)
    for i in range(g.n_present):
        sides[2 * i], sides[2 * i + 1] = 0.0, -g.totals[g.present[i]]
    on_right, all_sides, in_lanes = load(g.units, WIDTH), load(sides, 0), 2 * g.n_present <= WIDTH
    weight, squares, signs = on_right * g.sums[WEIGHT], on_right * g.sums[SQUARES], 1.0 - 2.0 * on_right
    n_gaps, following = 0, keys[0] & mask
    for i in range(g.count - 1):
        entry, following = following, keys[i + 1] & mask
        place, moved = lane_of[marks[entry] & LOW_WORD] + 0, splat(weights[entry])
        before = load_pair(sides, 2 * place)
        if in_lanes:
            all_sides = fma(load(units, WIDTH * place), moved, all_sides)
            store(sides, 0, all_sides)
        else:
            store_pair(sides, 2 * place, before + moved)
        # The products inside fma are exact, so it rounds as R does.
        weight, squares = fma(signs, moved, weight), squares + moved * fma(before, 2.0, moved)
        store_pair(side_weights, 2 * n_gaps, weight)
        store_pair(side_squares, 2 * n_gaps, squares)
        if has_ties:
            ends[n_gaps] = i
        n_gaps += not has_ties or found[entry] != found[following]
    _score_sides(g, n_gaps)
    return n_gaps


@inner_kernel
def _score_sides(g: ClassGrower, n_gaps: int) -> None:
    for gap in range(0, n_gaps, WIDTH):
        store(g.scores, gap, pair_sums(_purities(g, 2 * gap), _purities(g, 2 * gap + WIDTH)))


@inner_kernel
def _purities(g: ClassGrower, first: int) -> Lanes:
    weights = load(g.side_weights, first)
    return where(weights > _LEAST_WEIGHT_SINGLE, load(g.side_squares, first) / weights, -np.inf)
