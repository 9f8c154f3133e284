"""Bootstrap aggregation (Breiman 1996) of rpart trees, as R's ipred does it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from pyr_ch6.algorithms.rpart.assemble import class_probabilities
from pyr_ch6.algorithms.rpart.ensemble import Ensemble, require_room
from pyr_ch6.algorithms.rpart.fit import SampleFitter, steps_per_tree
from pyr_ch6.algorithms.rpart.fitted import RpartTree
from pyr_ch6.algorithms.rpart.order import SortedRows
from pyr_ch6.algorithms.rpart.problem import Control
from pyr_ch6.algorithms.rpart.response import Target, class_target
from pyr_ch6.rmath import twister
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import Progress, run_tasks
from pyr_ch6.tree.routing import NOT_SENT, vote_blocks

Aggregation: TypeAlias = Literal["majority", "average", "weighted"]

_CELLS_WORTH_THREADS = 2_000


def draw_samples(n_rows: int, n_trees: int, size: int, cross_validates: bool, rng: RRandom) -> Codes:
    """Each tree's rows, in the order drawn. R's cross-validation changes no tree, but takes its draws."""

    def skip_folds(n: int) -> None:
        if cross_validates:
            rng.indices(n, n)

    samples = np.empty((n_trees, size if n_trees > 1 else n_rows), dtype=np.int32)
    with rng.state():
        skip_folds(n_rows)
        for sample in samples:
            sample[:] = rng.indices(n_rows, size, replace=size >= n_rows) if n_trees > 1 else np.arange(n_rows)
            skip_folds(len(sample))
    return samples


def grow_trees(rows: SortedRows, target: Target, samples: Codes, control: Control, cp: float) -> tuple[RpartTree, ...]:
    """The trees lack their tables by node and class, which would dwarf the rest. ``with_classes`` adds them."""
    fitter = SampleFitter(rows, target, control, cp, samples.shape[1], keeps_classes=False)
    # A small tree spends its time in Python, which threads cannot share.
    most_threads = 1 if samples.shape[1] * len(rows.x) < _CELLS_WORTH_THREADS else None
    steps = 2 * len(samples) * steps_per_tree(rows, target.response.n_classes) * samples.shape[1] / rows.x.n_rows

    def grow(drawn: Codes, stop: Bools) -> RpartTree | None:
        if tree := fitter.fit(drawn, stop):
            require_room(tree, len(samples), "nbagg")
        return tree

    trees = run_tasks(grow, list(samples), label="Bagging", steps=steps, most_threads=most_threads)
    return tuple(filter(None, trees))


def with_classes(tree: RpartTree, classes: Codes) -> RpartTree:
    """Add the class weights and probabilities of its nodes, from the classes of the rows that it drew."""
    target = class_target(classes, None)
    counts = np.zeros((len(tree.nodes.number), target.response.n_classes))
    _count_classes(tree.parent, tree.where.astype(np.int64), classes, counts)
    nodes = tree.nodes._replace(class_weights=counts, probabilities=class_probabilities(counts, target))
    return replace(tree, nodes=nodes)


@kernel
def _count_classes(parent: Ints, where: Ints, classes: Codes, counts: Floats) -> None:
    for row in range(where.size):
        counts[where[row], classes[row]] += 1
    for node in range(parent.size - 1, 0, -1):
        for k in range(counts.shape[1]):
            counts[parent[node], k] += counts[node, k]


def add_up(trees: Iterable[RpartTree], ends: Iterable[Codes], totals: Floats, aggregation: Aggregation) -> None:
    """Add to ``totals`` the probabilities, or the class counts, of the nodes where the rows end."""
    with Progress("Predicting", None) as progress:
        for tree, nodes in zip(trees, ends, strict=True):
            progress.show_time()
            scores = tree.nodes.probabilities if aggregation == "average" else tree.nodes.class_weights
            rows = slice(None) if nodes.min(initial=0) > NOT_SENT else nodes > NOT_SENT
            totals[rows, : scores.shape[1]] += scores[nodes[rows]]  # A sample may lack the last classes.


def majorities(ensemble: Ensemble, x: Columns | Codes, n_rows: int, rng: RRandom) -> Codes:
    """The winners of ``ensemble.votes(x)``, without holding all those votes at once."""
    blocks = vote_blocks(n_rows, ensemble.n_classes)
    return np.concatenate([winners(ensemble.votes(x, rows=block), rng) for block in blocks])


def winners(totals: Floats, rng: RRandom) -> Codes:
    """Each row's class with the highest total. Ties are drawn, row by row."""
    chosen = np.empty(len(totals), np.int32)
    with rng.state() as state:
        _choose(totals, state, np.empty(totals.shape[1], np.int32), chosen)
    return chosen


@kernel
def _choose(totals: Floats, state: twister.State, leaders: Codes, chosen: Codes) -> None:
    for row in range(len(totals)):
        best, n_leaders, leaders[0] = totals[row, 0], 0, 0
        for k in range(leaders.size):
            best = max(best, totals[row, k])
        for k in range(leaders.size):
            leaders[n_leaders] = k
            n_leaders += totals[row, k] == best
        chosen[row] = leaders[twister.next_index(state, n_leaders) if n_leaders > 1 else 0]
