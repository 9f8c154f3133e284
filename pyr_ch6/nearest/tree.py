"""A k-d tree for few dimensions. Unlike a library's, it gathers all ties in one descent, with a scan's very keys."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.nearest.metrics import ABSOLUTES, POWERS, SQUARES, exact_key
from pyr_ch6.nearest.scan import GROUP, N_MET, Scan, members_between, offer, seed_score
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.simd_order import bit_length

_START, _END, _LEFT, _DEPTH = range(4)
_ABOVE_ROUNDING = 1 + 1e-12
_LARGEST = float(np.finfo(np.float64).max)


class Tree(NamedTuple):
    """``columns`` holds the rows in ``order``. A node owns a run of them; its box is their least and largest values.

    A node's right child follows its left one, and a leaf's left child is 0. Columns and boxes are padded for lanes.
    """

    columns: Floats
    order: Ints
    nodes: Ints
    boxes: Floats


def grow_tree(rows: Floats) -> Tree:
    n_rows, n_columns = rows.shape
    leaf_size = 64 if n_columns <= 3 else 128 if n_columns <= 5 else 256
    room = 4 * n_rows // leaf_size + 3
    while True:
        columns, boxes = np.zeros((n_columns, n_rows + GROUP)), np.zeros((room, 2, _in_lanes(n_columns)))
        columns[:, :n_rows] = rows.T
        tree = Tree(columns, np.arange(n_rows), np.empty((room, 4), np.int64), boxes)
        if n_nodes := _grow(tree, leaf_size):
            return tree._replace(nodes=tree.nodes[:n_nodes], boxes=boxes[:n_nodes])
        room *= 4


def descend(tree: Tree, scan: Scan) -> None:
    """Do the work of a scan, though not in the order of the rows."""
    n_queries, n_columns = scan.queries.shape
    queries, room = np.zeros((n_queries, _in_lanes(n_columns))), tree.nodes[-1, _DEPTH] + 2
    queries[:, :n_columns] = scan.queries
    form = ABSOLUTES if scan.p < 1 else scan.form
    _descend(tree, scan, form, queries, np.empty(room, np.int64), np.empty(room), np.empty((1, GROUP)))


def _in_lanes(n_columns: int) -> int:
    return n_columns + -n_columns % simd.WIDTH


@kernel
def _grow(tree: Tree, leaf_size: int) -> int:
    """Split level by level, at the mean of the widest column. Return the number of nodes, or 0 if they lack room."""
    columns, order, nodes, boxes = tree
    nodes[0, _START], nodes[0, _END], nodes[0, _DEPTH] = 0, order.size, 0
    node, n_nodes = 0, 1
    while node < n_nodes:
        start, end = nodes[node, _START], nodes[node, _END]
        widest, width, cut = 0, 0.0, 0.0
        for j in range(len(columns)):
            first = simd.splat(columns[j, start])
            lows, highs, totals = first, first, simd.splat(0.0)
            for i in range(start, end, simd.WIDTH):
                values = simd.where(simd.counting(i) < end, simd.load(columns, (j, i)), first)
                lows, highs, totals = simd.minimum(lows, values), simd.maximum(highs, values), totals + (values - first)
            low, high = -simd.largest(0.0 - lows), simd.largest(highs)
            boxes[node, 0, j], boxes[node, 1, j] = low, high
            if high - low > width:
                mean = columns[j, start] + simd.total(totals) / (end - start)
                widest, width, cut = j, high - low, mean if low <= mean < high else low
        nodes[node, _LEFT] = 0
        if end - start > leaf_size and width > 0:
            if n_nodes + 2 > len(nodes):
                return 0
            middle = start
            # Every column makes the same swaps, and the one that decides them goes last.
            for turn in range(len(columns) + 1):
                moved, middle = np.uint64((widest + turn) % len(columns)), start
                for i in range(start, end):
                    here, there = np.uint64(i), np.uint64(middle)
                    middle += columns[np.uint64(widest), here] <= cut
                    if turn:
                        columns[moved, here], columns[moved, there] = columns[moved, there], columns[moved, here]
                    else:
                        order[here], order[there] = order[there], order[here]
            nodes[node, _LEFT] = n_nodes
            nodes[n_nodes, _START], nodes[n_nodes, _END] = start, middle
            nodes[n_nodes + 1, _START], nodes[n_nodes + 1, _END] = middle, end
            nodes[n_nodes, _DEPTH] = nodes[n_nodes + 1, _DEPTH] = nodes[node, _DEPTH] + 1
            n_nodes += 2
        node += 1
    return n_nodes


@inner_kernel
def _with_gaps(form: int, totals: simd.Lanes, gaps: simd.Lanes) -> simd.Lanes:
    """One step of ``exact_key`` in each lane. For ``POWERS`` it gives a lower bound: the largest gap."""
    if form == SQUARES:
        return totals + gaps * gaps
    sizes = simd.maximum(gaps, 0.0 - gaps)
    return totals + sizes if form == ABSOLUTES else simd.maximum(totals, sizes)


@inner_kernel
def _fill_group(
    columns: Floats, form: int, queries: Floats, query: int, start: int, end: int, limit: float, keys: Floats
) -> bool:
    """Whether any of a group may be within the limit. If so, ``keys`` has theirs, and infinity from ``end`` on."""
    a = b = c = d = simd.splat(0.0)
    for j in range(len(columns)):
        value = queries[query, j]
        a = _with_gaps(form, a, value - simd.load(columns, (j, start)))
        b = _with_gaps(form, b, value - simd.load(columns, (j, start + simd.WIDTH)))
        c = _with_gaps(form, c, value - simd.load(columns, (j, start + 2 * simd.WIDTH)))
        d = _with_gaps(form, d, value - simd.load(columns, (j, start + 3 * simd.WIDTH)))
    if not simd.any_of(simd.minimum(simd.minimum(a, b), simd.minimum(c, d)) <= limit):
        return False
    for k, totals in enumerate((a, b, c, d)):
        simd.store(keys, (0, k * simd.WIDTH), simd.where(simd.counting(start + k * simd.WIDTH) < end, totals, np.inf))
    return True


@inner_kernel
def _offer_group(scan: Scan, query: int, order: Ints, start: int, keys: Floats) -> None:
    """A query without a limit takes the nearest first, which spares most."""
    low, high = -np.inf, _LARGEST
    if scan.limits[query] == np.inf:
        high = min(seed_score(keys, 0, GROUP, min(scan.best_keys.shape[1], GROUP)), high)
    while low < _LARGEST:
        passed = members_between(keys, 0, 0, low, min(scan.limits[query] * _ABOVE_ROUNDING, high))
        while passed:
            lane = bit_length(passed & -passed) - 1
            passed &= passed - 1
            key, row = keys[0, np.uint64(lane)], order[np.uint64(start + lane)]
            if scan.form == POWERS and key <= scan.limits[query] * _ABOVE_ROUNDING:
                key = exact_key(scan.form, scan.p, scan.queries, query, scan.rows, row)
            if key <= scan.limits[query] and row != scan.own_rows[query]:
                offer(scan, query, row, key)
        low, high = high, _LARGEST


@kernel
def _descend(tree: Tree, scan: Scan, form: int, queries: Floats, waiting: Ints, bounds: Floats, keys: Floats) -> None:
    nodes, boxes, is_sum = tree.nodes, tree.boxes, form in (SQUARES, ABSOLUTES)
    for query in range(len(queries)):
        node, top, limit = 0, 0, scan.limits[query] * _ABOVE_ROUNDING
        while node >= 0:
            left = nodes[np.uint64(node), _LEFT]
            if left:
                one = other = simd.splat(0.0)
                simd.prefetch(nodes, (left, _LEFT))
                simd.prefetch(nodes, (left + 1, _LEFT))
                for j in range(0, queries.shape[1], simd.WIDTH):
                    values = simd.load(queries, (query, j))
                    low, high = simd.load(boxes, (left, 0, j)), simd.load(boxes, (left, 1, j))
                    one = _with_gaps(form, one, values - simd.minimum(simd.maximum(values, low), high))
                    low, high = simd.load(boxes, (left + 1, 0, j)), simd.load(boxes, (left + 1, 1, j))
                    other = _with_gaps(form, other, values - simd.minimum(simd.maximum(values, low), high))
                first = simd.total(one) if is_sum else simd.largest(one)
                second = simd.total(other) if is_sum else simd.largest(other)
                # Go on with the nearer child, and let the other wait.
                waiting[np.uint64(top)], bounds[np.uint64(top)] = left + (first <= second), max(first, second)
                top += max(first, second) <= limit
                node = left + (first > second) if min(first, second) <= limit else -1
            else:
                for start in range(nodes[node, _START], nodes[node, _END], GROUP):
                    if _fill_group(tree.columns, form, queries, query, start, nodes[node, _END], limit, keys):
                        _offer_group(scan, query, tree.order, start, keys)
                        limit = scan.limits[query] * _ABOVE_ROUNDING
                node = -1
            while node < 0 and top:
                top -= 1
                node = waiting[top] if bounds[top] <= limit else -1
        if 0 < scan.met_rows.size < scan.counts[N_MET]:
            return
