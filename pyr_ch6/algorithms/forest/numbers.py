"""Grow one regression tree.

R sorts every candidate afresh in every node, and its sums depend on where that sort leaves ties. Here a candidate is
first scored in any order of ties, which is right up to a known margin. R's own sort runs only if two scores that are
compared lie within it. So every split and every draw is R's, and only a gain may differ, in its last bits.
"""

import numpy as np

from pyr_ch6.algorithms.forest.contest import NOBODY, TOO_CLOSE, contest, wins_tie
from pyr_ch6.algorithms.forest.grower import (
    Grower,
    add_children,
    draw_candidate,
    fetch_ahead,
    find_ranks,
    shared_fields,
    sort_found,
)
from pyr_ch6.algorithms.forest.problem import MOST_LEVELS, Problem
from pyr_ch6.algorithms.forest.trees import LEAF
from pyr_ch6.rmath.quicksort import quicksort
from pyr_ch6.rmath.twister import skip_draws
from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.records import floats_at, onwards, opener
from pyr_ch6.runtime.simd import WIDTH, gather, load, maximum, splat, store, where

# A sum of m numbers is off by at most m eps sum|y|, and a score by a few max|y| times that.
_MARGIN_PER_ENTRY = 16 * 2.0**-53


class NumberGrower(Grower):
    """A tree holds one entry per draw. The node at hand is ``count`` entries from ``start``, which sum to ``total``."""

    y: Floats
    responses: Floats  # Beside ``rows``, with room to read the longest node's length past any node's start.
    # Of the next few nodes.
    lane_starts: Ints
    means: Floats
    margins: Floats
    start: int
    count: int
    total: Floats
    # By gap: each side's sum, and the entries on the left. ``gap_ends`` has the level, or a row, just below it.
    left_sums: Floats
    right_sums: Floats
    left_counts: Codes
    is_exact: bool  # Whether those sums are R's to the last bit.
    # By rank or level.
    bin_sums: Floats
    bin_counts: Codes
    bin_rows: Codes
    sorted_values: Floats


_open = opener(NumberGrower)


def new_number_grower(problem: Problem) -> NumberGrower:
    fields = shared_fields(problem, half := int(problem.settings.sampling.sizes.sum()))
    room = len(fields["keys"]) + MOST_LEVELS
    return NumberGrower(
        **fields,
        y=problem.y,
        responses=np.zeros(3 * half + 1),
        lane_starts=np.empty(WIDTH, np.int64),
        means=np.empty(WIDTH),
        margins=np.empty(WIDTH),
        total=np.empty(1),
        **{name: np.zeros(room) for name in ("left_sums", "right_sums", "bin_sums", "sorted_values")},
        **{name: np.zeros(room, np.int32) for name in ("left_counts", "bin_counts", "bin_rows")},
    )


@kernel
def grow_number_tree(address: int) -> int:
    """Return the number of nodes."""
    g = _open(address)
    for i in range(g.n_draws):
        g.rows[i], g.responses[i] = g.draws[i], g.y[g.draws[i]]
    g.node_start[0], g.node_size[0], g.column[0], g.cut[0] = 0, g.n_draws, LEAF, 0.0
    node, n_nodes, first_weighed, n_weighed = 0, 1, 0, 0
    while node < n_nodes and not g.stop[0]:
        if node + 2 < n_nodes:
            fetch_ahead(g, node + 2)
        if node == n_weighed:
            first_weighed, n_weighed = node, min(node + WIDTH, n_nodes)
            _weigh_nodes(g, first_weighed, n_weighed)
        g.start, g.count, g.value[node] = g.node_start[node], g.node_size[node], g.means[node - first_weighed]
        g.total[0] = g.count * g.value[node]
        if n_nodes < g.most_nodes and (node == 0 or g.count > g.nodesize):
            n_nodes += 2 * _split(g, node, n_nodes, g.margins[node - first_weighed])
        node += 1
    return n_nodes


@inner_kernel
def _weigh_nodes(g: NumberGrower, first: int, end: int) -> None:
    """Find the means and margins of up to eight nodes. R's running mean waits for a division at every entry."""
    responses, starts, longest = g.responses, g.lane_starts, 0
    for lane in range(WIDTH):
        node = min(first + lane, end - 1)
        starts[lane], g.margins[lane], longest = g.node_start[node], g.node_size[node], max(longest, g.node_size[node])
    counts, means, largest, sizes = load(g.margins, 0), splat(0.0), splat(0.0), splat(0.0)
    for i in range(longest):
        is_own = counts > i
        values = where(is_own, gather(responses, i, starts, 0), 0.0)
        means, values = where(is_own, (i * means + values) / (i + 1), means), maximum(values, 0.0 - values)
        largest, sizes = maximum(largest, values), sizes + values
    store(g.means, 0, means)
    store(g.margins, 0, _MARGIN_PER_ENTRY * (counts + 4) * largest * sizes + 1e-300)


@inner_kernel
def _split(g: NumberGrower, node: int, left: int, margin: float) -> bool:
    best, best_column, best_is_exact, n_tied = 0.0, LEAF, True, 1
    # A threshold is a number or, to spare fetching values that lose, a column and the rows on either side of it.
    # A candidate without a holder inherits the threshold of the one before, as in R.
    column, threshold = 0, (0.0, LEAF + 0, 0, 0)
    best_threshold = threshold
    for turn in range(g.mtry):
        column = draw_candidate(g, turn)
        n_gaps = _gaps_in_any_order(g, column)
        if not n_gaps:
            continue
        while True:
            _score(g, n_gaps)
            gap, score = contest(g.state, g.scores, n_gaps, 0.0, 0.0 if g.is_exact else margin, False)
            if gap != TOO_CLOSE:
                break
            _gaps_in_r_order(g, column)
        if gap != NOBODY:
            below, above = g.gap_ends[gap] + 0, g.gap_ends[gap + 1] + 0
            if g.n_levels[column]:
                threshold = ((g.level_values[below] + g.level_values[above]) / 2.0, LEAF + 0, 0, 0)
            else:
                threshold = (0.0, column, below, above)
        is_exact = g.is_exact or gap == NOBODY
        if abs(score - best) <= margin:
            score = score if is_exact else _exact_best(g, column)
            best = best if best_is_exact else _exact_best(g, best_column)
            is_exact, best_is_exact = True, True
        if score > best:
            skip_draws(g.state, 1)
        if score >= best:
            n_tied = n_tied + 1 if score == best else 2
            if score > best or wins_tie(g.state, n_tied, False):
                best, best_column, best_threshold, best_is_exact = score, column, threshold, is_exact
    if best_column == LEAF:
        return False
    g.column[node] = best_column
    g.gains[best_column] += best
    cut, measured, below, above = best_threshold
    highest_left = -1
    if measured != LEAF:
        x = floats_at(g.addresses[measured])
        cut = (x[below] + x[above]) / 2.0
        highest_left = below if measured == best_column and cut < x[above] else -1
    _partition(g, node, left, cut, highest_left, column)
    return True


@inner_kernel
def _fill_bins(g: NumberGrower, column: int) -> None:
    """Sum the responses by rank or level. A factor counts as its levels' means, which go into ``level_values``."""
    rows, responses, found = onwards(g.rows, g.start), onwards(g.responses, g.start), g.found
    sums, counts, examples = g.bin_sums, g.bin_counts, g.bin_rows
    find_ranks(g, column, rows, g.count)
    for rank in range(g.n_distinct[column]):
        sums[rank], counts[rank] = 0.0, 0
    for i in range(g.count):
        rank = found[i]
        sums[rank], counts[rank], examples[rank] = sums[rank] + responses[i], counts[rank] + 1, rows[i]
    for level in range(g.n_levels[column]):
        g.level_values[level] = sums[level] / max(counts[level], 1)


@inner_kernel
def _gaps_in_any_order(g: NumberGrower, column: int) -> int:
    """List the gaps between distinct values, and return their number."""
    left_sums, right_sums, left_counts, ends = g.left_sums, g.right_sums, g.left_counts, g.gap_ends
    left, right, n_gaps, count, n_ranks = 0.0, g.total[0], 0, g.count, g.n_distinct[column]
    if g.n_levels[column] or n_ranks <= count:
        _fill_bins(g, column)
        order, n_filled, n_left, is_factor = g.keys, 0, 0, g.n_levels[column] > 0
        for rank in range(n_ranks):
            order[n_filled] = rank
            n_filled += g.bin_counts[rank] > 0
        means = g.level_values
        for end in range(1, n_filled if is_factor else 0):
            level, place = order[end], end
            while place and means[order[place - 1]] > means[level]:
                order[place], place = order[place - 1], place - 1
            order[place] = level
        for i in range(n_filled):
            rank = order[i]
            left, right, n_left = left + g.bin_sums[rank], right - g.bin_sums[rank], n_left + g.bin_counts[rank]
            left_sums[n_gaps], right_sums[n_gaps], left_counts[n_gaps] = left, right, n_left
            ends[n_gaps] = rank if is_factor else g.bin_rows[rank]
            n_gaps += i < n_filled - 1 and not (is_factor and means[rank] == means[order[i + 1]])
        g.is_exact = False
        return n_gaps
    rows, responses = onwards(g.rows, g.start), onwards(g.responses, g.start)
    find_ranks(g, column, rows, count)
    mask = sort_found(g, n_ranks, False, count)
    keys, found, order_matters, has_ties = g.keys, g.found, False, n_ranks < g.n_rows
    following = keys[0] & mask
    for i in range(count - 1):
        entry, following = following, keys[i + 1] & mask
        response, is_gap = responses[entry], found[entry] != found[following]
        left, right = left + response, right - response
        left_sums[n_gaps], right_sums[n_gaps], left_counts[n_gaps], ends[n_gaps] = left, right, i + 1, rows[entry]
        if has_ties:  # Copies of one row add the same in any order.
            order_matters |= (not is_gap) & (response != responses[following])
        n_gaps += is_gap
    ends[n_gaps], g.is_exact = rows[following], not order_matters
    return n_gaps


@inner_kernel
def _gaps_in_r_order(g: NumberGrower, column: int) -> int:
    """The same, with R's sort, whose order is left in ``g.keys``."""
    rows, responses, values, order = onwards(g.rows, g.start), onwards(g.responses, g.start), g.sorted_values, g.keys
    is_factor, found = g.n_levels[column] > 0, g.found
    if is_factor:
        _fill_bins(g, column)
    else:
        find_ranks(g, column, rows, g.count)
    for i in range(g.count):
        values[i] = g.level_values[found[i]] if is_factor else found[i]
    ends = found if is_factor else rows
    quicksort(values, order, g.count, g.stack)
    left, right, n_gaps = 0.0, g.total[0], 0
    for i in range(g.count - 1):
        left, right = left + responses[order[i]], right - responses[order[i]]
        g.left_sums[n_gaps], g.right_sums[n_gaps], g.left_counts[n_gaps] = left, right, i + 1
        g.gap_ends[n_gaps] = ends[order[i]]
        n_gaps += values[i] < values[i + 1]
    g.gap_ends[n_gaps], g.is_exact = ends[order[g.count - 1]], True
    return n_gaps


@inner_kernel
def _score(g: NumberGrower, n_gaps: int) -> None:
    scores, left_sums, right_sums, left_counts, count = (
        g.scores,
        g.left_sums,
        g.right_sums,
        g.left_counts,
        float(g.count),
    )
    unsplit = g.total[0] * g.total[0] / count
    for gap in range((n_gaps + 7) & -8):  # Whole vectors.
        left, right, n_left = left_sums[gap], right_sums[gap], float(left_counts[gap])
        scores[gap] = left * left / n_left + right * right / (count - n_left) - unsplit


@inner_kernel
def _exact_best(g: NumberGrower, column: int) -> float:
    n_gaps, best = _gaps_in_r_order(g, column), 0.0
    _score(g, n_gaps)
    for gap in range(n_gaps):
        best = max(best, g.scores[gap])
    return best


@inner_kernel
def _partition(g: NumberGrower, node: int, left: int, cut: float, highest_left: int, last_candidate: int) -> None:
    """``highest_left`` is a row whose rank does as well as ``cut``, or -1."""
    column, count, found = g.column[node] + 0, g.count, g.found
    rows, responses, g.cut[node] = onwards(g.rows, g.start), onwards(g.responses, g.start), cut
    # In the end an entry goes left if its ``found`` is at most ``limit``.
    limit = 0
    if g.n_levels[column]:
        _fill_bins(g, column)
        mask = 0
        for level in range(g.n_levels[column]):
            mask |= (g.level_values[level] < cut) << level
        g.cut[node] = mask
        for i in range(count):
            found[i] = g.level_values[found[i]] > cut
    elif highest_left >= 0:
        find_ranks(g, column, rows, count)
        limit = g.fields[column * g.n_rows + highest_left] + 0
    else:
        for i in range(count):
            found[i] = floats_at(g.addresses[column])[rows[i]] > cut
    n_left = 0
    for i in range(count):
        n_left += found[i] <= limit
    target = add_children(g, node, left, min(max(n_left, 1), count - 1))
    # An inherited threshold may leave a side empty. R keeps the split. If all go left, the last entry is put right.
    # If none do, the last is lost, and the left child is a draw picked by the sort of the last candidate.
    new_rows, new_responses, next_left, next_right = (
        onwards(g.rows, target),
        onwards(g.responses, target),
        0,
        max(n_left, 1),
    )
    for i in range(count - (n_left == 0)):
        goes_left = int(found[i] <= limit)
        place = next_right + goes_left * (next_left - next_right)
        new_rows[place], new_responses[place] = rows[i], responses[i]
        next_left, next_right = next_left + goes_left, next_right + 1 - goes_left
    if n_left == 0:
        _gaps_in_r_order(g, last_candidate)
        new_rows[0] = g.draws[g.start % g.half + g.keys[0]]
        new_responses[0] = g.y[new_rows[0]]
