"""Grow one tree, and count the errors that each node makes on rows that are held out."""

import math
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.quest.choose import choose_predictor
from pyr_ch6.algorithms.quest.coordinates import score_levels
from pyr_ch6.algorithms.quest.cut import find_cut
from pyr_ch6.algorithms.quest.moments import N_MOMENTS, N_SUMS, describe_classes
from pyr_ch6.algorithms.quest.state import LEAF, Grower, open_grower
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.simd import WIDTH, aligned


class Control(NamedTuple):
    alpha: float
    minsplit: int
    minbucket: int
    maxdepth: int


class Problem(NamedTuple):
    """The fields of ``Grower`` that all the trees of a fit share. ``numbers`` has ``WIDTH`` spare rows."""

    numbers: Floats
    slots: Codes
    slot_start: Ints
    y: Codes
    fold_of: Ints


def new_grower(problem: Problem, control: Control) -> Grower:
    """It can grow one tree after another."""
    n_rows, n_numbers = len(problem.y), problem.numbers.shape[1]
    n_classes, n_slots = int(problem.y[-1]) + 1, int(problem.slot_start[-1])
    most_nodes = min(2 * n_rows, 2 ** (control.maxdepth + 1))
    most_filled = min(n_rows, n_slots * n_classes) + 1
    by_node = ("parent", "depth", "start", "end", "errors", "held_out_errors", "predictor", "fallback", "test")
    return Grower(
        **problem._asdict(),
        n_numbers=n_numbers,
        n_factors=problem.slots.shape[1],
        **{name: np.empty(n_rows, dtype=np.int32) for name in ("rows", "spare_rows")},
        values=np.zeros(n_rows + WIDTH),
        cells=np.zeros(n_slots * n_classes, dtype=np.int32),
        levels=np.empty(n_slots, dtype=np.int64),
        filled_start=np.zeros(n_slots + 1, dtype=np.int64),
        filled_runs=np.empty(most_filled, dtype=np.int32),
        filled_counts=np.empty(most_filled),
        level_totals=np.zeros(n_slots),
        level_scores=np.full(n_slots, np.nan),
        **{name: np.empty(n_classes) for name in ("run_totals", "run_scores")},
        **{name: np.empty(n_classes + 1, dtype=np.int64) for name in ("run_start", "run_sides")},
        **{name: np.empty(most_nodes, dtype=np.int64) for name in by_node},
        **{name: np.empty(most_nodes) for name in ("cut", "statistic", "log_p")},
        **control._asdict(),
        waiting=np.empty((control.maxdepth + 2, 5), dtype=np.int64),
        moments=aligned((n_classes, N_MOMENTS, WIDTH)),
        sums=np.empty((N_SUMS, n_numbers + WIDTH)),
    )


def grow(g: Grower, held_out: int, stop: Bools) -> int:
    """Grow a tree without the rows of one fold, and return its number of nodes."""
    return _grow(g.address, held_out, g.waiting, g.numbers.ravel(), g.values, g.moments, g.sums, stop)


@kernel
def _grow(
    address: int,
    held_out: int,
    waiting: Ints,
    numbers: Floats,
    values: Floats,
    moments: Floats,
    sums: Floats,
    stop: Bools,
) -> int:
    """The arrays are the grower's own, with the shapes that indices and vector loads need."""
    g = open_grower(address)
    n_rows, n_training, n_held = values.size - WIDTH, 0, 0
    for row in range(n_rows):
        g.rows[n_training] = g.spare_rows[n_held] = row
        n_training, n_held = n_training + (g.fold_of[row] != held_out), n_held + (g.fold_of[row] == held_out)
    for position in range(n_held):
        g.rows[n_training + position] = g.spare_rows[position]
    waiting[0, 0], waiting[0, 1], waiting[0, 2], waiting[0, 3], waiting[0, 4] = LEAF, 0, n_training, n_training, n_rows
    node, top = -1, 0
    while top >= 0 and not stop[0]:
        node += 1
        parent, start, end = waiting[top, 0], waiting[top, 1], waiting[top, 2]
        held_start, held_end = waiting[top, 3], waiting[top, 4]
        top -= 1
        g.parent[node], g.start[node], g.end[node], g.predictor[node] = parent, start, end, LEAF
        g.depth[node] = g.depth[parent] + 1 if node else 0
        _count_classes(g, node, held_start, held_end)
        if g.n_runs < 2 or end - start < g.minsplit or g.depth[node] >= g.maxdepth:
            continue
        choose_predictor(g, node, math.log(g.alpha), numbers, moments, sums)
        if g.predictor[node] == LEAF:
            continue

        factor = g.predictor[node] - g.n_numbers
        n_levels = score_levels(g, factor, stop) if factor >= 0 else 0
        _read_values(g, node, start, end)
        _read_values(g, node, held_start, held_end)
        for level in range(n_levels):
            g.level_scores[g.levels[level]] = math.nan
        describe_classes(g, values, 1, 0, moments)
        g.cut[node] = find_cut(g, node, g.minbucket, moments)
        if math.isnan(g.cut[node]):
            g.predictor[node] = LEAF
            continue

        middle, held_middle = _partition(g, node, start, end), _partition(g, node, held_start, held_end)
        top += 2
        waiting[top - 1, 0] = waiting[top, 0] = node
        waiting[top - 1, 1], waiting[top - 1, 3] = middle, held_middle
        waiting[top, 1], waiting[top, 2], waiting[top, 3], waiting[top, 4] = start, middle, held_start, held_middle
    return node + 1


@inner_kernel
def _count_classes(g: Grower, node: int, held_start: int, held_end: int) -> None:
    """Find the node's runs, and the errors of its first largest class."""
    rows, y = g.rows, g.y
    n_runs, label, most, position, end = 0, 0, 0, g.start[node], g.end[node]
    while position < end:
        first, own = position, y[rows[position]]
        while position < end and y[rows[position]] == own:
            position += 1
        g.run_start[n_runs] = first
        n_runs += 1
        if position - first > most:
            label, most = own, position - first
    g.run_start[n_runs], g.n_runs = end, n_runs
    errors = 0
    for position in range(held_start, held_end):
        errors += y[rows[position]] != label
    g.errors[node], g.held_out_errors[node] = end - g.start[node] - most, errors


@inner_kernel
def _read_values(g: Grower, node: int, start: int, end: int) -> None:
    """A level that the node's training rows lack has no score, and so counts as missing."""
    predictor, n_numbers, n_factors = g.predictor[node], g.n_numbers, g.n_factors
    for position in range(start, end):
        row = g.rows[position]
        if predictor < n_numbers:
            g.values[row] = g.numbers[row * n_numbers + predictor]
        else:
            g.values[row] = g.level_scores[g.slots[row * n_factors + predictor - n_numbers]]


@inner_kernel
def _partition(g: Grower, node: int, start: int, end: int) -> int:
    """Move the rows that go left to the front, keeping their order, and return where the others start."""
    rows, spare, values, cut, missing_go_left = g.rows, g.spare_rows, g.values, g.cut[node], g.fallback[node] == 0
    middle, n_right = start, 0
    for position in range(start, end):
        row = rows[position]
        value = values[row]
        left = (value <= cut) | ((value != value) & missing_go_left)
        rows[middle] = spare[n_right] = row
        middle += left
        n_right += 1 - left
    for position in range(n_right):
        rows[middle + position] = spare[position]
    return middle
