"""Learn a network's graph as bnlearn does. A graph is each node's parents, in ascending order."""

import math
import time
from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import TypeAlias

import numpy as np

from pyr_ch6.algorithms.bayes.discrete import MOST_CELLS, Discrete, information
from pyr_ch6.rmath.quicksort import order_as_r
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.threads import Progress, run_tasks

Graph: TypeAlias = tuple[tuple[int, ...], ...]

MARGIN = 2.0**-26  # bnlearn takes numbers this close as equal.


def parents_first(graph: Sequence[Sequence[int]]) -> list[int]:
    """The nodes in an order that every arc follows. It raises ``CycleError`` if there is none."""
    return list(TopologicalSorter(dict(enumerate(graph))).static_order())


def tree_augmented(data: Discrete, root: int) -> Graph:
    """Node 0, the class, is a parent of all others. Those form the tree of most information given the class."""
    n_nodes, n_rows = data.codes.shape
    weights = run_tasks(
        lambda node, stop: information(data, node, np.arange(node + 1, n_nodes), [0]) / n_rows,
        range(1, n_nodes),
        label="Weighing pairs",
        steps=n_rows * n_nodes**2 / 40,
    )
    firsts, seconds = np.triu_indices(n_nodes - 1, 1)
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
    n_nodes = len(data.sizes)
    has_arc = np.zeros((n_nodes, n_nodes), dtype=np.bool_)
    gains = np.full((n_nodes, n_nodes), -np.inf)
    with Progress("Climbing", None) as progress:
        for head in range(n_nodes):
            # Without parents an arc gains as much either way.
            gains[:head, head] = gains[head, :head] = _additions(data, head, [], np.arange(head))
        started = time.monotonic()
        while move := _best_move(has_arc, gains):
            for tail, head in move:
                has_arc[tail, head] ^= True
            for _, head in move:
                gains[:, head] = _gains_at(data, head, has_arc[:, head], most_parents)
            progress.show(int(time.monotonic() - started))
    return _as_graph(has_arc)


def _as_graph(has_arc: Bools) -> Graph:
    return tuple(tuple(np.flatnonzero(column).tolist()) for column in has_arc.T)


def _penalties(data: Discrete, head: int, parents: Sequence[int], tails: Ints) -> Floats:
    """BIC's price for each of ``tails`` as a further parent."""
    per_level = math.log(data.codes.shape[1]) / 2 * (int(data.sizes[head]) - 1) * data.cells(parents)
    return per_level * (data.sizes[tails].astype(np.float64) - 1)


def _additions(data: Discrete, head: int, parents: Sequence[int], tails: Ints) -> Floats:
    """What each of ``tails`` would gain as a further parent."""
    n_rows, size, cells = data.codes.shape[1], int(data.sizes[head]), data.cells(parents)
    penalties = _penalties(data, head, parents, tails)
    # No parent can tell more than the node's whole entropy. That also keeps huge tables from being counted.
    hopeful = (penalties <= n_rows * math.log(size)) & (data.sizes[tails] * (size * cells) <= MOST_CELLS)
    gains = np.full(len(tails), -np.inf)
    gains[hopeful] = information(data, head, tails[hopeful], parents) - penalties[hopeful]
    return gains


def _gains_at(data: Discrete, head: int, is_parent: Bools, most_parents: int | None) -> Floats:
    """For every other node, the gain from adding its arc to ``head`` or, if that is there, from deleting it."""
    gains, parents = np.full(len(is_parent), -np.inf), np.flatnonzero(is_parent).tolist()
    if most_parents is None or len(parents) < most_parents:
        tails = np.flatnonzero(~is_parent & (np.arange(len(is_parent)) != head))
        gains[tails] = _additions(data, head, parents, tails)
    for tail in parents:
        rest, own = [other for other in parents if other != tail], np.array([tail])
        gains[own] = _penalties(data, head, rest, own) - information(data, head, own, rest)
    return gains


def _best_move(has_arc: Bools, gains: Floats) -> list[tuple[int, int]]:
    """The arcs to switch on or off: one, or two for a reversal, or none at the summit."""
    tails, heads = np.nonzero(has_arc)
    graph: list[list[int]] = [[] for _ in has_arc]
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        graph[head].append(tail)
    has_ancestor = np.zeros_like(has_arc)
    for node in parents_first(graph):
        for parent in graph[node]:
            has_ancestor[node] |= has_ancestor[parent]
            has_ancestor[node, parent] = True
    has_detour = (has_ancestor[:, tails] & has_arc[:, heads]).any(axis=0)
    additions = np.where(has_arc | has_ancestor, -np.inf, gains).ravel()
    deletions = gains[tails, heads]
    moves = np.concatenate([additions, deletions, np.where(has_detour, -np.inf, deletions + gains[heads, tails])])

    # Only a move that beats all before it can displace the best, which it must do by the margin.
    best, chosen = 0.0, None
    candidates = np.flatnonzero(moves > MARGIN)
    for move in candidates[moves[candidates] == np.maximum.accumulate(moves[candidates])].tolist():
        if moves[move] - best > MARGIN:
            best, chosen = moves[move], move
    if chosen is None:
        return []
    if chosen < len(additions):
        return [divmod(chosen, len(has_arc))]
    is_reversal, arc = divmod(chosen - len(additions), len(tails))
    return [(tails[arc], heads[arc]), (heads[arc], tails[arc])][: 1 + is_reversal]
