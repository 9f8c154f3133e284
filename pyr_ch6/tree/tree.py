"""The tree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyr_ch6.runtime.arrays import Bools, Floats, Ints

NO_BRANCH = -1


class Tree(NamedTuple):
    """Node 0 is the root. Each ``*_start`` array has one more entry than items: item i owns [i] to [i + 1].

    Parameters
    ----------
    child_start, children
        Each node's children, by branch. A leaf has none.
    rule_start
        Each node's rules: the primary, then any surrogates.
    fallback
        The branch for a row that no rule can place, or ``NO_BRANCH`` if it stays at the node.
    column
        The column that each rule reads.
    cut_start, cuts
        Each rule's ascending cuts. A value on a cut falls in the lower bin. A rule without cuts reads level codes.
    branch_start, branches
        Each rule's branch for every bin or level; ``NO_BRANCH`` for a level that the node never saw.
    """

    child_start: Ints
    children: Ints
    rule_start: Ints
    fallback: Ints
    column: Ints
    cut_start: Ints
    cuts: Floats
    branch_start: Ints
    branches: NDArray[np.int16]

    @property
    def n_nodes(self) -> int:
        return len(self.fallback)

    @property
    def n_surrogates(self) -> int:
        return len(self.column) - int(np.count_nonzero(np.diff(self.rule_start)))

    def children_of(self, node: int) -> list[int]:
        children: list[int] = self.children[self.child_start[node] : self.child_start[node + 1]].tolist()
        return children


def starts(sizes: NDArray[np.integer] | Bools) -> Ints:
    """A ``*_start`` array for items of these sizes."""
    result = np.zeros(len(sizes) + 1, dtype=np.int64)
    np.add.accumulate(sizes, dtype=np.int64, out=result[1:])
    return result
