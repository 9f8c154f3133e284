"""Predict with C5.0 trees as R does, which reads them back from text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyr_ch6.algorithms.quinlan.c50 import winners
from pyr_ch6.algorithms.quinlan.classify import Precision, spread_rows
from pyr_ch6.algorithms.quinlan.tidy import C50Tree
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.tree.class_tree import ClassTree

WEIGHT_DIGITS, CUT_DIGITS = 6, 8
_IN_PREDICTION = Precision(True, 1e-4, 1e-6)


def to_digits(values: Floats, digits: int) -> Floats:
    """Written with so many significant digits, and read in single precision."""
    result = values.copy()
    changes = (values != np.rint(values)) | (np.abs(values) >= 10**digits)
    result[changes] = [float(f"{value:.{digits}g}") for value in values[changes].tolist()]
    with np.errstate(over="ignore"):
        return result.astype(np.float32).astype(np.float64)


def as_read_back(tree: ClassTree) -> C50Tree:
    class_weights = to_digits(tree.class_weights, WEIGHT_DIGITS)
    routing = tree.routing._replace(cuts=to_digits(tree.routing.cuts, CUT_DIGITS))
    weights = class_weights.cumsum(axis=1, dtype=np.float32)[:, -1].astype(np.float64)
    return C50Tree(replace(tree, routing=routing, class_weights=class_weights), weights)


def classify(trees: Sequence[C50Tree], x: Columns) -> tuple[Codes, Floats]:
    """Each row's class and probabilities, from trees ``as_read_back``.

    A tree chooses its class from the leaves' shares, and only then moves them towards the root's.
    """
    votes, rows = np.zeros((x.n_rows, trees[0].tree.class_weights.shape[1]), dtype=np.float32), np.arange(x.n_rows)
    for tree in trees:
        shares, support = spread_rows(*tree, x, _IN_PREDICTION)
        classes, prior = winners(shares, tree), (tree.tree.class_weights[0] / tree.weights[0]).astype(np.float32)
        if len(trees) == 1:
            shares *= support[:, np.newaxis]
            shares += prior
            shares /= (support + 1)[:, np.newaxis]
            return classes, _as_shares(shares)
        votes[rows, classes] += ((shares[rows, classes] * support + prior[classes]) / (support + 1)).astype(np.float32)
    return winners(votes, trees[0]), _as_shares(votes.astype(np.float64))


def _as_shares(scores: Floats) -> Floats:
    scores /= np.einsum("ij->i", scores)[:, np.newaxis]
    return scores
