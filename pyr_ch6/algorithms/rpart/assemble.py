"""Turn a grown tree into the fitted record."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pyr_ch6.algorithms.rpart.fitted import (
    CP,
    GOES_LEFT,
    GOES_NOWHERE,
    GOES_RIGHT,
    N_SPLITS,
    RELATIVE_ERROR,
    Nodes,
    RpartTree,
    Splits,
)
from pyr_ch6.algorithms.rpart.grower import Grown
from pyr_ch6.algorithms.rpart.order import SortedRows
from pyr_ch6.algorithms.rpart.problem import NO_SIDE
from pyr_ch6.algorithms.rpart.response import Target
from pyr_ch6.rmath.sums import r_row_sums
from pyr_ch6.runtime.arrays import Array, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import kernel

_R_CODE_OF_SIDE = np.array([GOES_LEFT, GOES_RIGHT, GOES_NOWHERE], dtype=np.int8)
_NO_TABLE, _NO_SHARES, _NO_CSPLIT = np.empty((0, 0)), np.empty(0), np.empty((0, 0), dtype=np.int8)


def assemble(grown: Grown, target: Target, rows: SortedRows, usesurrogate: int) -> tuple[RpartTree, Floats]:
    """Also return the complexities of the nested subtrees, in units of risk. This uses up ``grown``."""
    position = np.empty(len(grown.nodes), np.int32)
    n_nodes, n_rules = _prune(grown.nodes, grown.rules, grown.alpha, position)
    nodes = grown.nodes[:n_nodes]
    complexity, table = nodes["complexity"].copy(), np.zeros((4, n_nodes))
    is_inner = complexity > grown.alpha
    n_subtrees = _fill_subtrees(
        nodes, complexity.argsort(), grown.alpha, np.empty(n_nodes, np.int64), complexity, table
    )

    class_weights = probabilities = _NO_TABLE
    if grown.class_weights.size:
        class_weights = grown.class_weights.take(position.searchsorted(np.arange(n_nodes)), axis=0)
        probabilities = class_probabilities(class_weights, target)
    fitted_nodes = Nodes(
        number=nodes["number"].astype(np.int64),
        is_inner=is_inner,
        n=np.subtract(nodes["end"], nodes["start"], dtype=np.int64),
        weight=nodes["weight"].copy(),
        risk=nodes["risk"].copy(),
        value=nodes["value"].copy(),
        complexity=complexity,
        n_competitors=nodes["n_competitors"].astype(np.int64),
        n_surrogates=nodes["n_surrogates"].astype(np.int64),
        class_weights=class_weights,
        probabilities=probabilities,
        share=nodes["reach"] / target.total_weight if target.response.n_classes else _NO_SHARES,
    )
    splits, csplit = _splits(grown.rules[:n_rules], grown.sides, rows)
    cptable, where = table[:3, :n_subtrees].T.copy(), position.take(grown.where)
    return RpartTree(fitted_nodes, splits, csplit, cptable, where, usesurrogate), table[3, :n_subtrees]


def class_probabilities(class_weights: Floats, target: Target) -> Floats:
    probabilities = class_weights * target.probability_factor
    with np.errstate(divide="ignore", invalid="ignore"):
        probabilities /= r_row_sums(probabilities)[:, np.newaxis]
    return probabilities


@kernel
def _prune(nodes: Array, rules: Array, alpha: float, position: Codes) -> tuple[int, int]:
    """Move the nodes and rules that stay to the front, and count them. A node that goes has its leaf's ``position``."""
    n_nodes = n_rules = first_rule = 0
    for index in range(nodes.size):
        node = nodes[index]
        parent = position[node.parent] if index else 0
        own_rules = (node.right > 0) + node.n_competitors + node.n_surrogates
        if node.complexity > alpha:
            for rule in range(own_rules):
                rules[n_rules + rule] = rules[first_rule + rule]
            n_rules += own_rules
        else:
            node.n_competitors = node.n_surrogates = 0
        first_rule += own_rules
        if not index or nodes[parent].complexity > alpha:
            node.parent = parent
            nodes[n_nodes] = node
            n_nodes += 1
        position[index] = n_nodes - 1
    return n_nodes, n_rules


@kernel
def _fill_subtrees(
    nodes: Array, rising: Ints, alpha: float, split_from: Ints, complexity: Floats, table: Floats
) -> int:
    """Fill in the first three columns of R's cptable, and return its length.

    They and ``complexity`` become relative to the root's risk. A fourth row of ``table`` keeps CP in units of risk.
    """
    n_subtrees, n_splits, scale = 0, 0, 1 / nodes[0].risk
    for place in range(nodes.size - 1, -1, -1):
        index = rising[place]
        level = max(complexity[index], alpha) if nodes.size > 1 else complexity[index]
        if not n_subtrees or level != table[3, n_subtrees - 1]:
            table[CP, n_subtrees], table[N_SPLITS, n_subtrees], table[3, n_subtrees] = level * scale, n_splits, level
            n_subtrees += 1
        # The first row of the table in which the node is split. Leaves come last, and so get the table's length.
        split_from[index] = n_subtrees
        n_splits += complexity[index] > alpha
    risks = table[RELATIVE_ERROR]
    for index in range(nodes.size):
        risk = nodes[index].risk
        for row in range(split_from[nodes[index].parent] if index else 0, split_from[index]):
            risks[np.uint64(row)] += risk
    for index in range(nodes.size):
        risks[index] *= scale
        complexity[index] *= scale
    return n_subtrees


def _splits(rules: Array, sides: Array, rows: SortedRows) -> tuple[Splits, NDArray[np.int8]]:
    column, cut_or_row, csplit = rules["column"].copy(), rules["cut"].copy(), _NO_CSPLIT
    levels, ncat = rows.n_levels.take(column), rules["below"] * 2 - 1
    if np.count_nonzero(levels):
        ncat, is_ordered = np.where(levels > 0, levels, ncat), rows.ordered[column]
        # R lists the unordered splits first, and widens the table only if an ordered one is among them.
        by_subset, by_cut = np.flatnonzero((levels > 0) & ~is_ordered), np.flatnonzero(is_ordered)
        level = np.arange(rows.n_levels.max() if by_cut.size else rows.n_levels[~rows.ordered].max())
        listed = np.concatenate([by_subset, by_cut])
        padded = np.concatenate([sides, np.full(len(level), NO_SIDE, np.uint8)])
        subset_sides = sliding_window_view(padded, len(level))[rules["sides_start"][by_subset]]
        cut_sides = rules["below"][by_cut, np.newaxis].astype(np.uint8) ^ (level > cut_or_row[by_cut, np.newaxis])
        csplit = _R_CODE_OF_SIDE[np.concatenate([subset_sides, cut_sides])]
        csplit[level >= levels[listed, np.newaxis]] = GOES_NOWHERE
        cut_or_row[listed] = np.arange(1, len(listed) + 1)
    return Splits(column, rules["count"].copy(), ncat, rules["improve"].copy(), cut_or_row, rules["adj"].copy()), csplit
