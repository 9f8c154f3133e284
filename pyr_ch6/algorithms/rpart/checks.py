"""Check a fitted tree that came from a file."""

import numpy as np

from pyr_ch6.algorithms.rpart.fitted import CROSS_ERROR, CROSS_SPREAD, GOES_LEFT, GOES_RIGHT, Nodes, RpartTree
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.checks import require, require_positions, require_shape
from pyr_ch6.tree.checks import check_tree

_BY_CLASS = ("class_weights", "probabilities", "share")


def check_rpart(fitted: RpartTree, n_levels: Ints, n_classes: int, n_rows: int, has_tables: bool = True) -> None:
    """``n_levels`` is 0 for a numeric column, and ``n_classes`` for a numeric response. A bagged tree has no tables."""
    _check_nodes(fitted.nodes, n_classes, has_tables)
    _check_splits(fitted, n_levels)
    require_shape(fitted.where, (n_rows,), "where")
    require_positions(fitted.where, len(fitted.nodes.number), "where")
    require_shape(fitted.cptable, (None, None), "cptable")
    require(len(fitted.cptable) and fitted.cptable.shape[1] in (CROSS_ERROR, CROSS_SPREAD + 1), "cptable")
    check_tree(fitted.routing, n_levels)


def _check_nodes(nodes: Nodes, n_classes: int, has_tables: bool) -> None:
    n_nodes = nodes.number.size
    for name, array in nodes._asdict().items():
        if name not in _BY_CLASS:
            require_shape(array, (n_nodes,), f"the nodes' {name}")
    require_positions(nodes.number, 2**31, "the nodes' numbers", lowest=1)
    expected = np.append(np.add.outer(2 * nodes.number[nodes.is_inner], [0, 1]), 1)
    require(np.array_equal(np.unique(nodes.number), np.sort(expected)), "the nodes' numbers")
    require(len(expected) == n_nodes, "the nodes' numbers")
    if not n_classes:
        require(not any(getattr(nodes, name).size for name in _BY_CLASS), "the nodes' classes")
        return
    require_shape(nodes.probabilities, (n_nodes * has_tables, None), "the nodes' probabilities")
    require_shape(nodes.class_weights, nodes.probabilities.shape, "the nodes' class_weights")
    require_shape(nodes.share, (n_nodes,), "the nodes' share")
    require(nodes.probabilities.shape[1] <= n_classes, "the nodes' probabilities")
    require_positions(nodes.value, nodes.probabilities.shape[1] if has_tables else n_classes, "the nodes' classes")


def _check_splits(fitted: RpartTree, n_levels: Ints) -> None:
    nodes, splits = fitted.nodes, fitted.splits
    for counts in (nodes.n_competitors, nodes.n_surrogates):
        require_positions(counts, 1 + len(n_levels) * nodes.is_inner, "the nodes' numbers of splits")
    for name, array in splits._asdict().items():
        require_shape(array, (int(fitted.split_start[-1]),), f"the splits' {name}")
    require_positions(splits.column, len(n_levels), "the splits' columns")
    require(np.isfinite(splits.improve).all() and np.isfinite(splits.adj).all(), "the splits' improvements")
    levels = n_levels[splits.column]
    require(np.where(levels > 0, splits.ncat == levels, np.isin(splits.ncat, (-1, 1))).all(), "the splits' ncat")
    require_shape(fitted.csplit, (None, None), "csplit")
    require(fitted.csplit.shape[1] >= levels.max(initial=0), "csplit")
    require_positions(fitted.csplit, GOES_RIGHT + 1, "csplit", lowest=GOES_LEFT)
    require_positions(splits.cut_or_row[levels > 0], len(fitted.csplit) + 1, "the splits' rows of csplit", lowest=1)
