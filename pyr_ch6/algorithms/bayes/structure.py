"""Learn a network's graph as bnlearn does. A graph is each node's parents, in ascending order."""

import math
from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import TypeAlias

import numpy as np

from pyr_ch6.algorithms.bayes.discrete import MOST_CELLS, Discrete
from pyr_ch6.algorithms.bayes.information import Indexed, indexed, information
from pyr_ch6.rmath.quicksort import order_as_r
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import Progress, run_tasks

Graph: TypeAlias = tuple[tuple[int, ...], ...]

MARGIN = 2.0**-26  # bnlearn takes numbers this close as equal.
_ADDITION, _DELETION, _REVERSAL = range(3)


def parents_first(graph: Sequence[Sequence[int]]) -> list[int]:
    """The nodes in an order that every arc follows. It raises ``CycleError`` if there is none."""
    return list(TopologicalSorter(dict(enumerate(graph))).static_order())


def tree_augmented(data: Discrete, root: int) -> Graph:
    """Node 0, the class, is a parent of all others. Those form the tree of most information given the class."""
    (n_nodes, n_rows), index = data.codes.shape, indexed(data)
    weights = run_tasks(
        lambda node, stop: information(index, node, np.arange(node + 1, n_nodes), [0]) / n_rows,
        range(1, n_nodes),
        label="Weighing pairs",
        steps=n_rows * n_nodes**2 / 1000,
    )
    firsts, seconds = np.nonzero(np.arange(n_nodes - 1)[:, np.newaxis] < np.arange(n_nodes - 1))
    ranked = order_as_r(np.concatenate(weights))[::-1]
    component, neighbours = [[node] for node in range(n_nodes)], [list[int]() for _ in range(n_nodes)]
    for first, second in zip((firsts[ranked] + 1).tolist(), (seconds[ranked] + 1).tolist(), strict=True):
        if component[first] is not component[second]:
            smaller, larger = sorted((component[first], component[second]), key=len)
            larger += smaller
            for node in smaller:
                component[node] = larger
            neighbours[first].append(second)
            neighbours[second].append(first)
            if len(larger) == n_nodes - 1:
                break
    parents, reached = {0: (), root: (0,)}, [root]
    for node in reached:
        children = [other for other in neighbours[node] if other not in parents]
        parents |= dict.fromkeys(children, (0, node))
        reached += children
    return tuple(parents[node] for node in range(n_nodes))


def hill_climb(data: Discrete, most_parents: int | None) -> Graph:
    """From no arcs, keep adding, deleting or reversing the arc that most improves BIC."""
    n_nodes, index = len(data.sizes), indexed(data)
    has_arc = np.zeros((n_nodes, n_nodes), dtype=np.bool_)
    gains = np.full((n_nodes, n_nodes), -np.inf)
    with Progress("Climbing", None) as progress:
        for head in range(n_nodes):
            # Without parents an arc gains as much either way.
            gains[:head, head] = gains[head, :head] = _additions(index, head, [], np.arange(head))
            progress.show_time()
        while move := _best_move(has_arc, gains):
            for tail, head in move:
                has_arc[tail, head] ^= True
            for _, head in move:
                gains[:, head] = _gains_at(index, head, has_arc[:, head], most_parents)
            progress.show_time()
    return _as_graph(has_arc)


def _as_graph(has_arc: Bools) -> Graph:
    return tuple(tuple(np.flatnonzero(column).tolist()) for column in has_arc.T)


def _price(data: Discrete, head: int, parents: Sequence[int]) -> float:
    """BIC's price for each level of a further parent, other than its first."""
    return math.log(data.codes.shape[1]) / 2 * (data.sizes.item(head) - 1) * data.cells(parents)


def _additions(index: Indexed, head: int, parents: Sequence[int], tails: Ints) -> Floats:
    """What each of ``tails`` would gain as a further parent."""
    data = index.data
    n_rows, size, sizes = data.codes.shape[1], data.sizes.item(head), data.sizes[tails]
    penalties = _price(data, head, parents) * (sizes - 1)
    # No parent can tell more than the node's whole entropy. That also keeps huge tables from being counted.
    hopeful = (penalties <= n_rows * math.log(size)) & (sizes <= MOST_CELLS // (size * data.cells(parents)))
    gains = np.full(len(tails), -np.inf)
    gains[hopeful] = information(index, head, tails[hopeful], parents) - penalties[hopeful]
    return gains


def _gains_at(index: Indexed, head: int, is_parent: Bools, most_parents: int | None) -> Floats:
    """For every other node, the gain from adding its arc to ``head`` or, if that is there, from deleting it."""
    gains, parents = np.full(len(is_parent), -np.inf), is_parent.nonzero()[0].tolist()
    if most_parents is None or len(parents) < most_parents:
        tails = (~is_parent & (np.arange(len(is_parent)) != head)).nonzero()[0]
        gains[tails] = _additions(index, head, parents, tails)
    for tail in parents:
        rest = [other for other in parents if other != tail]
        penalty = _price(index.data, head, rest) * (index.data.sizes.item(tail) - 1)
        gains[tail] = penalty - information(index, head, np.array([tail]), rest)[0]
    return gains


def _best_move(has_arc: Bools, gains: Floats) -> list[tuple[int, int]]:
    """The arcs to switch on or off: one, or two for a reversal, or none at the summit."""
    heads, tails = np.divmod(np.flatnonzero(has_arc.T), len(has_arc))
    starts, room = heads.searchsorted(np.arange(len(has_arc) + 1)), np.empty(len(has_arc) + 1, np.int64)
    n_switches, tail, head = _choose_move(has_arc, gains, starts, tails, np.zeros_like(has_arc), room)
    return [(tail, head), (head, tail)][:n_switches]


@kernel
def _choose_move(
    has_arc: Bools, gains: Floats, starts: Ints, parents: Ints, has_ancestor: Bools, waiting: Ints
) -> tuple[int, int, int]:
    """A node's ``parents`` begin at its place in ``starts``. A move displaces the best so far only by the margin."""
    for node in range(len(has_arc)):
        waiting[0], n_waiting = node, 1
        while n_waiting:
            n_waiting -= 1
            child = waiting[n_waiting]
            for place in range(starts[child], starts[child + 1]):
                if not has_ancestor[node, parents[place]]:
                    has_ancestor[node, parents[place]], waiting[n_waiting] = True, parents[place]
                    n_waiting += 1
    best, chosen = 0.0, (0, 0, 0)
    for kind in (_ADDITION, _DELETION, _REVERSAL):
        for tail in range(len(has_arc)):
            for head in range(len(has_arc)):
                if has_arc[tail, head] == (kind == _ADDITION):
                    continue
                gain = gains[tail, head] + gains[head, tail] if kind == _REVERSAL else gains[tail, head]
                if gain - best > MARGIN:
                    makes_cycle = kind == _ADDITION and has_ancestor[tail, head]
                    for place in range(starts[head], starts[head + 1] if kind == _REVERSAL else 0):
                        makes_cycle |= has_ancestor[parents[place], tail]
                    if not makes_cycle:
                        best, chosen = gain, (1 + (kind == _REVERSAL), tail, head)
    return chosen
