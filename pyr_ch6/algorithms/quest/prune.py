"""Cost-complexity pruning (Breiman, Friedman, Olshen and Stone 1984), with the subtree chosen by cross-validation."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel

_NONE = -1


class Ladder(NamedTuple):
    """A tree's nested subtrees. When a leaf costs from ``lowest`` to below ``highest`` errors, a node is a leaf."""

    lowest: Floats
    highest: Floats

    def leaf_totals(self, by_node: Ints, costs: Floats) -> Floats:
        """Sum a count over the leaves of the subtree for each of these ascending costs."""
        totals = np.zeros(len(costs) + 1)
        _total_by_cost(costs.searchsorted(self.lowest), costs.searchsorted(self.highest), by_node, totals)
        return totals[:-1]


def ladder_of(parent: Ints, errors: Ints) -> Ladder:
    """Parents must stand before their children."""
    costs = np.zeros((4, len(parent)))
    _find_costs(parent, errors, costs, np.full((3, len(parent)), _NONE))
    return Ladder(costs[0], costs[1])


@kernel
def _total_by_cost(entering: Ints, leaving: Ints, by_node: Ints, totals: Floats) -> None:
    for node in range(by_node.size):
        totals[entering[node]] += by_node[node]
        totals[leaving[node]] -= by_node[node]
    for place in range(1, totals.size):
        totals[place] += totals[place - 1]


@kernel
def _find_costs(parent: Ints, errors: Ints, costs: Floats, links: Ints) -> None:
    """Fill in the cost at which each inner node stops splitting, as cutting weakest links would, in n log n steps.

    A group of splits has ``saved`` errors for ``added`` leaves. A node takes into its own group the best groups below
    it while that raises its rate, since those stand and fall with it. The others wait in the heap ``below``.
    """
    lowest, highest, saved, added = costs[0], costs[1], costs[2], costs[3]
    below, left, right = links[0], links[1], links[2]
    for node in range(1, parent.size):
        saved[parent[node]] -= errors[node]
        added[parent[node]] += 1
    for node in range(parent.size - 1, -1, -1):
        if added[node]:
            saved[node], added[node] = saved[node] + errors[node], added[node] - 1
            heap = below[node]
            while heap != _NONE and lowest[heap] >= saved[node] / added[node]:
                saved[node] += saved[heap]
                added[node] += added[heap]
                heap = _merged(left[heap], right[heap], lowest, left, right)
            lowest[node], left[node] = saved[node] / added[node], heap
            if node:
                below[parent[node]] = _merged(below[parent[node]], node, lowest, left, right)
    highest[0] = np.inf
    for node in range(1, parent.size):
        lowest[node], highest[node] = min(lowest[node], lowest[parent[node]]), lowest[parent[node]]


@inner_kernel
def _merged(one: int, other: int, keys: Floats, left: Ints, right: Ints) -> int:
    """Join two skew heaps (Sleator and Tarjan 1986) that have their largest keys on top, and return the new top."""
    top = last = _NONE
    while one != _NONE or other != _NONE:
        if one == _NONE or (other != _NONE and keys[other] > keys[one]):
            one, other = other, one
        if last == _NONE:
            top = one
        else:
            left[last] = one
        if other == _NONE:
            break
        last, one = one, right[one]
        right[last] = left[last]
    return top
