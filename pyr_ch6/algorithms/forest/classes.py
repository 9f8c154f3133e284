"""Grow one classification tree. A split's score is the sum over both sides of (squared class totals) / weight."""

from pyr_ch6.algorithms.forest.class_factors import best_mask, fill_tallies, order_by_mask
from pyr_ch6.algorithms.forest.class_grower import LOW_WORD, NO_SCORE, SQUARES, WEIGHT, ClassGrower
from pyr_ch6.algorithms.forest.class_numbers import binning_margin, bins_pay, score_binned, score_sorted
from pyr_ch6.algorithms.forest.contest import NOBODY, TOO_CLOSE, contest
from pyr_ch6.algorithms.forest.grower import add_children, draw_candidate, fetch_ahead
from pyr_ch6.algorithms.forest.trees import LEAF
from pyr_ch6.rmath.twister import skip_draws
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.records import floats_at, onwards, opener
from pyr_ch6.runtime.simd import WIDTH, load, splat, store

_open = opener(ClassGrower)
_MIXED = -1.0


@kernel
def grow_class_tree(address: int, factors: bool | None) -> int:
    """Return the number of nodes. With ``factors`` None, the search of factors is not even compiled."""
    g = _open(address)
    _plant(g)
    node, n_nodes = 0, 1
    while node < n_nodes and not g.stop[0]:
        if node + 2 < n_nodes:
            fetch_ahead(g, node + 2)
        is_pure = _open_node(g, node)
        g.value[node] = g.present[0] if g.n_present == 1 else _MIXED
        if n_nodes < g.most_nodes and (node == 0 or (g.count > g.nodesize and not is_pure)):
            n_nodes += 2 * _split(g, node, n_nodes, factors)
        node += 1
    _place_cuts(g, node)
    _label_leaves(g, node)
    return n_nodes


@inner_kernel
def _plant(g: ClassGrower) -> None:
    y, draws, times, row_weights = g.y, g.draws, g.times, g.row_weights
    rows, marks, weights, count = g.rows, g.marks, g.weights, 0
    for row in range(g.n_rows):
        rows[count] = row
        count += times[row] > 0
    if g.is_packed:
        for i in range(count):
            marks[i] = (times[rows[i]] << 32) | (times[rows[i]] * y[rows[i]])
    else:
        # R adds a class's weight once per draw, which rounds otherwise than multiplying.
        for row in range(g.n_rows):
            row_weights[row] = 0.0
        for i in range(g.n_draws):
            row_weights[draws[i]] += g.class_weights[y[draws[i]]]
        for i in range(count):
            marks[i], weights[i] = times[rows[i]] << 32 | y[rows[i]], row_weights[rows[i]]
    g.node_start[0], g.node_size[0], g.column[0], g.cut[0] = 0, count, LEAF, 0.0


@inner_kernel
def _open_node(g: ClassGrower, node: int) -> bool:
    """Make it the node at hand, and return whether one class has all its weight."""
    g.start, g.count = g.node_start[node], g.node_size[node]
    totals, marks = g.totals, onwards(g.marks, g.start)
    if g.is_packed:
        both = 0
        for i in range(g.count):
            both += marks[i]
        totals[0], totals[1] = (both >> 32) - (both & LOW_WORD), both & LOW_WORD
    else:
        for k in range(g.n_classes):
            totals[k] = 0.0
        for i in range(g.count):
            totals[marks[i] & LOW_WORD] = 1.0
    present, n_present, weight, squares, largest = g.present, 0, 0.0, 0.0, 0.0
    for k in range(g.n_classes):
        present[n_present], g.lane_of[k] = k, n_present
        n_present += totals[k] > 0
    g.n_present = n_present
    if not g.is_packed:
        _sum_classes(g, node == 0 and not g.is_whole)
    for i in range(n_present):
        total = totals[present[i]]
        weight, squares, largest = weight + total, squares + total * total, max(largest, total)
    g.sums[WEIGHT], g.sums[SQUARES] = weight, squares
    return largest == weight


@inner_kernel
def _sum_classes(g: ClassGrower, by_draw: bool) -> None:
    """R sums the root by draw, and other nodes by row."""
    totals, marks, weights = g.totals, onwards(g.marks, g.start), onwards(g.weights, g.start)
    sums, units, lane_of, in_lanes = splat(0.0), g.units, g.lane_of, g.n_present <= WIDTH and not by_draw
    for i in range(g.count if in_lanes else 0):
        sums += load(units, WIDTH * lane_of[marks[i] & LOW_WORD]) * weights[i]
    store(g.sides, 0, sums)
    for i in range(g.n_present):
        totals[g.present[i]] = g.sides[i % WIDTH]
    for i in range(0 if in_lanes or by_draw else g.count):
        totals[marks[i] & LOW_WORD] += weights[i]
    for i in range(g.n_draws if by_draw else 0):
        totals[g.y[g.draws[i]]] += g.class_weights[g.y[g.draws[i]]]


@inner_kernel
def _place_cuts(g: ClassGrower, n_nodes: int) -> None:
    """Left until now so that the values are fetched together."""
    for node in range(n_nodes):
        column = g.column[node]
        if column != LEAF and not g.n_levels[column]:
            x = floats_at(g.addresses[column])
            g.cut[node] = 0.5 * (x[g.neighbours[2 * node]] + x[g.neighbours[2 * node + 1]])


@inner_kernel
def _label_leaves(g: ClassGrower, n_nodes: int) -> None:
    for node in range(n_nodes):
        if g.column[node] != LEAF:
            g.value[node] = 0.0
        elif g.value[node] == _MIXED:
            _open_node(g, node)
            g.value[node] = contest(g.state, g.totals, g.n_classes, 0.0, 0.0, True)[0]
        else:
            # The classes before the only one tie at 0, and then it wins.
            skip_draws(g.state, int(g.value[node]) + 1)


@inner_kernel
def _split(g: ClassGrower, node: int, left: int, factors: bool | None) -> bool:
    start, count, rows = g.start, g.count, onwards(g.rows, g.start)
    margin, may_bin = binning_margin(g), not g.is_packed and (factors is None or g.is_whole != 0)
    best, best_column, best_gap, level_mask = NO_SCORE, LEAF, 0, 0
    # The best column's order of rows and its exact score are known only once it has been sorted.
    is_sorted, key_mask, n_left = True, 0, 0
    if factors is not None:
        fill_tallies(g)
    for turn in range(g.mtry):
        column = draw_candidate(g, turn)
        if factors is not None and g.n_levels[column]:
            score, mask = best_mask(g, column)
            if score > best:
                best, best_column, level_mask, is_sorted = score, column, mask, True
            continue
        by_bins = may_bin and bins_pay(g, column, margin)
        while True:
            n_gaps, mask = (score_binned(g, column), 0) if by_bins else score_sorted(g, column)
            gap, score = contest(g.state, g.scores, n_gaps, best, margin if by_bins or not is_sorted else 0.0, True)
            if gap != TOO_CLOSE:
                break
            if not is_sorted:
                best, key_mask, n_left = _sort_holder(g, best_column, best_gap)
            by_bins, is_sorted = False, True
        if gap != NOBODY:
            best, best_column, best_gap, is_sorted = score, column, gap, not by_bins
            key_mask, n_left = mask, _keep_order(g, column, gap)
    if best_column == LEAF:
        return False
    if not is_sorted:
        best, key_mask, n_left = _sort_holder(g, best_column, best_gap)
    keys = g.best_keys
    if factors is not None and g.n_levels[best_column]:
        n_left, key_mask = order_by_mask(g, best_column, rows, count, level_mask), LOW_WORD
        g.cut[node] = level_mask
    else:
        g.neighbours[2 * node] = rows[keys[n_left - 1] & key_mask]
        g.neighbours[2 * node + 1] = rows[keys[n_left] & key_mask]
    g.column[node] = best_column
    g.gains[best_column] += max(best - g.sums[SQUARES] / g.sums[WEIGHT], 0.0)
    target = add_children(g, node, left, n_left)
    all_rows, marks, weights, is_weighted = g.rows, g.marks, g.weights, not g.is_packed
    for i in range(count):
        source = start + (keys[i] & key_mask)
        all_rows[target + i], marks[target + i] = all_rows[source], marks[source]
        if is_weighted:
            weights[target + i] = weights[source]
    return True


@inner_kernel
def _keep_order(g: ClassGrower, column: int, gap: int) -> int:
    """Set aside the keys of the column just sorted, and return how many rows lie below one of its gaps."""
    g.keys, g.best_keys = g.best_keys, g.keys
    return int(1 + (g.gap_ends[gap] if g.n_distinct[column] < g.n_rows else gap))


@inner_kernel
def _sort_holder(g: ClassGrower, column: int, gap: int) -> tuple[float, int, int]:
    key_mask = score_sorted(g, column)[1]
    return g.scores[gap], key_mask, _keep_order(g, column, gap)
