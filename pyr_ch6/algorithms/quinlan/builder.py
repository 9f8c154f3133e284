"""Encode the data, give the kernels their memory, and read the tree that they leave."""

from typing import Any, NamedTuple

import numpy as np

from pyr_ch6.algorithms.quinlan.entropy import LOG_LINES, lg
from pyr_ch6.algorithms.quinlan.grow import grow
from pyr_ch6.algorithms.quinlan.prune import prune
from pyr_ch6.algorithms.quinlan.ranks import ranks_of
from pyr_ch6.algorithms.quinlan.thresholds import MOST_DIGIT_BITS
from pyr_ch6.algorithms.quinlan.work import C45, C50, LEAF, NO_TEST, NOMINAL, NUMBER, ORDERED, Work, open_work
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.memory import require_memory
from pyr_ch6.tree.class_tree import ClassTree
from pyr_ch6.tree.tree import NO_BRANCH, Tree, starts

_INTEGERS_PER_NODE = (
    *("column", "cut", "first_child", "n_children", "predicted", "parent", "first", "end", "branch", "cursor"),
    *("n_missing", "n_known", "n_leaves"),
)
_FLOATS_PER_NODE = (
    *("weight", "gain", "information", "missing_weight", "known_weight", "fraction", "inflow", "flow", "errors"),
    "cost",
)
_FIRST_CLASS_WEIGHTS = 30_000_000  # Memory costs nothing until it is used, and running out means starting again.


class Problem(NamedTuple):
    """``n_levels`` is 0 for a numeric column. All weights are positive."""

    x: Columns
    n_levels: Ints
    ordered: Bools
    y: Codes
    n_classes: int
    weights: Floats


class Builder:
    """Builds trees on the same rows, one after another. ``settings`` are those of ``Work``."""

    def __init__(self, problem: Problem, method: int, **settings: Any) -> None:
        x, n_levels, n_classes = problem.x, problem.n_levels, problem.n_classes
        n, n_columns, most_levels = x.n_rows, len(x), max(int(n_levels.max()), 2)
        kinds = np.where(n_levels == 0, NUMBER, np.where(problem.ordered & (n_levels > 2), ORDERED, NOMINAL))
        kinds = kinds if method == C50 else np.where(n_levels == 0, NUMBER, NOMINAL)
        groups_levels = settings.get("groups_levels", False)
        many_levels = (kinds != NUMBER) & (n_levels + (method == C50) >= 0.3 * n) & (not groups_levels)
        most_groups = min(int((n_levels * (kinds == NOMINAL)).max()), n) * groups_levels
        self.problem, self._most_levels = problem, most_levels
        self.work = work = Work(
            method=method,
            **settings,
            n_rows=n,
            n_columns=n_columns,
            n_classes=n_classes,
            **ranks_of(x, n_levels, method == C50)._asdict(),
            kinds=kinds,
            least_gap=np.zeros(n_columns),
            log_lines=LOG_LINES,
            many_levels=many_levels & ~many_levels.all(),
            y=np.ascontiguousarray(problem.y),
            weights=problem.weights.copy(),
            table=np.empty((most_levels + 1) * n_classes)[n_classes:],
            level_weights=np.empty(most_levels + 2)[1:],
            group_of=np.empty(most_levels + 2, np.int64)[1:],
            level_terms=np.empty(most_levels),
            least_losses=np.empty(most_groups),
            live_groups=np.empty(most_levels, np.int64),
            groupings=np.zeros(n_levels.sum(), np.int32),
            grouping_start=starts(n_levels),
            pair_losses=np.empty(most_groups**2),
            stirling=np.empty(most_groups + 1),
            buckets=np.empty(2**MOST_DIGIT_BITS, np.int64),
            place_of_class=np.empty(n_classes, np.int32),
            root_scores=np.empty((n_columns, 2)),
        )
        self._allocate(np.float64, n + 1, "integer_terms", "node_weights", "bounds")
        self._allocate(np.int32, n, "node_y", "spare_rows", "row_branches")
        self._allocate(np.int64, n + 1, "keys", "spare_keys")
        self._allocate(np.float64, n_classes, "totals", "known", "low", "class_terms")
        self._allocate(np.float64, n_columns, "gains", "informations")
        self._allocate(np.int64, n_columns, "cuts", "n_branches")
        self._make_room(min(3 * n, _FIRST_CLASS_WEIGHTS // n_classes) + 4 * most_levels)
        _prepare(work.address)

    @property
    def steps(self) -> int:
        """The size of the job, for ``run_tasks``."""
        return 4 * self.work.codes.size + 10 * self.work.pair_losses.size

    def _allocate(self, dtype: type, size: int, *names: str) -> None:
        for name in names:
            setattr(self.work, name, np.empty(size, dtype))

    def _make_room(self, n_nodes: int) -> None:
        work = self.work
        self._allocate(np.int64, n_nodes, *_INTEGERS_PER_NODE, "listed")
        self._allocate(np.float64, n_nodes, *_FLOATS_PER_NODE)
        self._allocate(np.bool_, n_nodes, "may_regrow", "counts_rows")
        work.most_nodes, work.class_weights = n_nodes, np.empty((n_nodes, work.n_classes))
        work.class_flows = np.empty((n_nodes * (work.method == C50), work.n_classes))
        work.most_mapped, work.maps = 4 * n_nodes, np.empty(4 * n_nodes, np.int32)
        work.maps[: self._most_levels] = np.arange(self._most_levels)

    def build(self, stop: Bools, is_active: Bools | None = None) -> None:
        """Grow a tree on the active rows, by default all, and prune it on all."""
        work, weights = self.work, self.work.weights.copy()
        n_active = work.n_rows if is_active is None else int(np.count_nonzero(is_active))
        while True:
            rows = np.arange(work.n_rows) if is_active is None else np.argsort(~is_active, kind="stable")
            work.rows, work.stop, work.out_of_room = rows.astype(np.int32), stop, False
            work.n_nodes, work.n_mapped = 1, self._most_levels
            work.root_scores.fill(NO_TEST)
            if _build(work.address, n_active):
                return
            work.weights[:] = weights
            what = f"A tree of over {work.most_nodes:,} nodes and {work.n_classes:,} classes"
            require_memory(4 * work.class_weights.nbytes, what, "Raise minCases, or merge rare classes.")
            self._make_room(4 * work.most_nodes)

    def read(self) -> tuple[ClassTree, Ints]:
        """The tree in preorder, and where each of its nodes is in ``work``."""
        work, n_levels = self.work, self.problem.n_levels
        nodes = work.listed[: _list_in_preorder(work.address)].copy()
        is_inner = work.column[nodes] != LEAF
        inner = nodes[is_inner]
        column, cut, n_children = work.column[inner], work.cut[inner], work.n_children[inner]
        is_number = n_levels[column] == 0
        n_slots = np.where(is_number, 2, n_levels[column])
        position = np.empty(nodes.max() + 1, dtype=np.int64)
        position[nodes] = np.arange(len(nodes))
        routing = Tree(
            child_start=starts(np.where(is_inner, work.n_children[nodes], 0)),
            children=position[_ranges(work.first_child[inner], n_children)],
            rule_start=starts(is_inner),
            fallback=np.full(len(nodes), NO_BRANCH),
            column=column,
            cut_start=starts(is_number),
            cuts=work.values[(work.value_start[column] + cut)[is_number]],
            branch_start=starts(n_slots),
            branches=work.maps[_ranges(np.where(is_number, 0, cut), n_slots)].astype(np.int16),
        )
        return ClassTree(routing, work.class_weights[nodes], work.predicted[nodes].astype(np.int32)), nodes


def _ranges(firsts: Ints, sizes: Ints) -> Ints:
    """``arange(first, first + size)`` for each pair, joined."""
    offsets = starts(sizes)
    return np.repeat(firsts - offsets[:-1], sizes) + np.arange(offsets[-1])


@kernel
def _prepare(address: int) -> None:
    work = open_work(address)
    for weight in range(work.n_rows + 1):
        work.integer_terms[weight] = weight * lg(float(weight))
    # C4.5 never parts numbers within 1e-5. That would blind it to a column in small units, so there it is less.
    for column in range(work.n_columns if work.method == C45 else 0):
        first, last = work.value_start[column], work.value_start[column + 1] - 1
        if first < last:
            first, last = first + (work.values[first] == -np.inf), last - (work.values[last] == np.inf)
        if first < last:
            work.least_gap[column] = min(1e-5, 1e-4 * work.values[last] - 1e-4 * work.values[first])


@kernel
def _build(address: int, n_active: int) -> bool:
    """Return whether there was room."""
    work = open_work(address)
    work.first[0], work.end[0] = 0, n_active
    work.counts_rows[0] = work.unit_weights
    grow(work, 0, False)
    if work.prunes:
        work.end[0] = work.n_rows
        prune(work)
    return not work.out_of_room


@kernel
def _list_in_preorder(address: int) -> int:
    work = open_work(address)
    waiting, n_waiting, n_listed = work.parent, 1, 0
    waiting[0] = 0
    while n_waiting:
        n_waiting -= 1
        node = work.listed[n_listed] = waiting[n_waiting]
        n_listed += 1
        for branch in range(0 if work.column[node] == LEAF else work.n_children[node], 0, -1):
            waiting[n_waiting], n_waiting = work.first_child[node] + branch - 1, n_waiting + 1
    return n_listed
