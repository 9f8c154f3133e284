"""A fitted tree, in the shape of R's ``frame``, ``splits``, ``csplit`` and ``cptable``."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.tree.routing import Router
from pyr_ch6.tree.tree import NO_BRANCH, Tree, starts

GOES_LEFT, GOES_NOWHERE, GOES_RIGHT = 1, 2, 3  # R's codes in csplit.
CP, N_SPLITS, RELATIVE_ERROR, CROSS_ERROR, CROSS_SPREAD = range(5)
_BRANCH_OF_CODE = np.array([NO_BRANCH, 0, NO_BRANCH, 1], dtype=np.int16)


class Nodes(NamedTuple):
    """One entry per node, in preorder. Node i of ``number`` has the children 2i and 2i + 1.

    ``value`` is a mean, or a class code from 0. The last three are empty for a numeric response, and the two
    tables by class for a bagged tree.
    """

    number: Ints
    is_inner: Bools
    n: Ints
    weight: Floats
    risk: Floats
    value: Floats
    complexity: Floats
    n_competitors: Ints
    n_surrogates: Ints
    class_weights: Floats
    probabilities: Floats
    share: Floats


class Splits(NamedTuple):
    """For each inner node in turn: its primary split, competitors and surrogates.

    ``ncat`` is -1 if the values below the cut go left, 1 if they go right, or else the factor's number of levels.
    ``cut_or_row`` is the cut, or the row of ``csplit`` counted from 1. A surrogate's ``improve`` is its agreement.
    """

    column: Ints
    n_rows: Ints
    ncat: Ints
    improve: Floats
    cut_or_row: Floats
    adj: Floats


@dataclass(frozen=True, eq=False)
class RpartTree:
    """``where`` is each training row's node. Complexities and ``cptable`` are relative to the root's risk."""

    nodes: Nodes
    splits: Splits
    csplit: NDArray[np.int8]
    cptable: Floats
    where: Codes
    usesurrogate: int

    @functools.cached_property
    def split_start(self) -> Ints:
        nodes = self.nodes
        return starts(nodes.is_inner + nodes.n_competitors + nodes.n_surrogates)

    @functools.cached_property
    def parent(self) -> Ints:
        """The root is its own parent."""
        return _positions(np.maximum(self.nodes.number // 2, 1), self.nodes.number)

    @property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(~self.nodes.is_inner))

    @property
    def depth(self) -> int:
        return int(self.nodes.number.max()).bit_length() - 1

    def roles(self) -> tuple[Ints, Bools, Bools]:
        """Each split's node, whether it is the primary, and whether it is a surrogate."""
        node = np.repeat(np.arange(len(self.nodes.number)), np.diff(self.split_start))
        place = np.arange(len(node)) - self.split_start[node]
        return node, place == 0, place > self.nodes.n_competitors[node]

    @functools.cached_property
    def router(self) -> Router:
        return router_of([self])

    @property
    def routing(self) -> Tree:
        """The tree as ``predict`` follows it."""
        return self.router.tree

    def pruned(self, cp: float) -> "RpartTree":
        """R's ``prune``: inner nodes whose complexity is at most ``cp`` become leaves."""
        nodes = self.nodes
        stays_inner = nodes.is_inner & (nodes.complexity > cp)
        if np.array_equal(stays_inner, nodes.is_inner):
            return self
        kept = stays_inner[self.parent] | (nodes.number == 1)
        nodes = nodes._replace(
            is_inner=stays_inner,
            n_competitors=nodes.n_competitors * stays_inner,
            n_surrogates=nodes.n_surrogates * stays_inner,
        )
        kept_splits = np.repeat(stays_inner, np.diff(self.split_start))
        splits = Splits._make(part[kept_splits] for part in self.splits)
        is_factor = splits.ncat > 1
        csplit = self.csplit[splits.cut_or_row[is_factor].astype(int) - 1]
        splits.cut_or_row[is_factor] = np.arange(1, len(csplit) + 1)
        cptable = self.cptable[: np.count_nonzero(self.cptable[:, CP] > cp) + 1].copy()
        cptable[-1, CP] = cp
        return RpartTree(
            nodes=Nodes._make(part[kept] if len(part) else part for part in nodes),
            splits=splits,
            csplit=csplit,
            cptable=cptable,
            # In preorder, the last node kept before one that goes is its nearest ancestor.
            where=(kept.cumsum(dtype=np.int32) - np.int32(1))[self.where],
            usesurrogate=self.usesurrogate,
        )


def _positions(wanted: Ints, numbers: Ints) -> Ints:
    order = numbers.argsort()
    return order[numbers[order].searchsorted(wanted)]


def router_of(trees: Sequence[RpartTree]) -> Router:
    """One router for several trees. Small ones then share Python's work."""
    sizes = np.array([len(tree.nodes.number) for tree in trees])
    nodes: Any = Nodes._make(zip(*(tree.nodes for tree in trees), strict=True))
    splits: Any = Splits._make(zip(*(tree.splits for tree in trees), strict=True))
    wanted = nodes.number, nodes.is_inner, nodes.n, nodes.n_competitors, nodes.n_surrogates
    number, is_inner, n, n_competitors, n_surrogates = (np.concatenate(part) for part in wanted)
    usesurrogate = np.array([tree.usesurrogate for tree in trees]).repeat(sizes)

    # A node's rules are its primary split and its surrogates, which follow the competitors.
    n_rules = is_inner + n_surrogates * (usesurrogate > 0)
    rule_start, first_splits = starts(n_rules), starts(is_inner + n_competitors + n_surrogates)[:-1]
    used = np.arange(rule_start[-1]) + (first_splits + n_competitors - rule_start[:-1]).repeat(n_rules)
    used[rule_start[:-1][is_inner]] = first_splits[is_inner]
    column, ncat, cut_or_row = (np.concatenate(part)[used] for part in (splits.column, splits.ncat, splits.cut_or_row))

    is_cut, roots, n_slots = ncat < 2, starts(sizes), np.maximum(ncat, 2)
    branch_start = starts(n_slots)
    branches = np.empty(branch_start[-1], dtype=np.int16)
    lower_bins, below = branch_start[:-1][is_cut], ncat[is_cut] > 0
    branches[lower_bins], branches[lower_bins + 1] = below, ~below
    if not is_cut.all():
        width, tables = ncat.max(), [tree.csplit for tree in trees]
        first_rows = starts(np.array([len(table) for table in tables]))[:-1].repeat(np.diff(rule_start[roots]))
        csplit = np.zeros((sum(map(len, tables)), width), np.int8)
        for table, end in zip(tables, np.cumsum([len(table) for table in tables]).tolist(), strict=True):
            csplit[end - len(table) : end, : table.shape[1]] = table[:, :width]
        codes = csplit[(first_rows + cut_or_row)[~is_cut].astype(np.int64) - 1]
        branches[(~is_cut).repeat(n_slots)] = _BRANCH_OF_CODE[codes[np.arange(width) < ncat[~is_cut, np.newaxis]]]

    # Each tree's numbers get a range of their own.
    offsets = (np.arange(len(trees)) << 32).repeat(sizes)
    children = _positions(np.add.outer((offsets + 2 * number)[is_inner], [0, 1]).ravel(), offsets + number)
    fallback, n_left, n_right = np.full(len(number), NO_BRANCH), n[children[::2]], n[children[1::2]]
    fallback[is_inner] = np.where((n_left == n_right) | (usesurrogate[is_inner] < 2), NO_BRANCH, n_left < n_right)
    tree = Tree(
        child_start=starts(2 * is_inner),
        children=children,
        rule_start=rule_start,
        fallback=fallback,
        column=column,
        cut_start=starts(is_cut),
        # R sends a value on the cut upwards, and the shared tree downwards.
        cuts=np.nextafter(cut_or_row[is_cut], -np.inf),
        branch_start=branch_start,
        branches=branches,
    )
    return Router.of(tree, roots[:-1])
