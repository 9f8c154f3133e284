"""Fit and apply an ID3 or C4.5 tree."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.quinlan.builder import Builder, Problem
from pyr_ch6.algorithms.quinlan.classify import EXACTLY, spread_rows
from pyr_ch6.algorithms.quinlan.descent import ROUNDING
from pyr_ch6.algorithms.quinlan.work import C45, ID3, NO_TEST
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import run_tasks
from pyr_ch6.tree.class_tree import ClassTree


class Gains(NamedTuple):
    """In bits. NaN where there is no test."""

    gain: Floats
    split_information: Floats


class Grown(NamedTuple):
    """With the gains of each node's test, and of each column's best test at the root."""

    tree: ClassTree
    by_node: Gains
    by_column: Gains


def fit_id3(problem: Problem, min_cases: float) -> Grown:
    return _fit(Builder(problem, ID3, min_cases=min_cases))


def fit_c45(problem: Problem, min_cases: float, confidence: float, prunes: bool, raises: bool) -> Grown:
    z = -NormalDist().inv_cdf(confidence)
    return _fit(Builder(problem, C45, min_cases=min_cases, confidence=confidence, z=z, prunes=prunes, raises=raises))


def _fit(builder: Builder) -> Grown:
    work = builder.work
    run_tasks(lambda _, stop: builder.build(stop), [None], label="Growing", steps=builder.steps)
    tree, nodes = builder.read()
    by_node = Gains(*(np.where(tree.is_leaf, np.nan, scores[nodes]) for scores in (work.gain, work.information)))
    has_test = work.root_scores[:, 0] != NO_TEST
    return Grown(tree, by_node, Gains(*(np.where(has_test, scores, np.nan) for scores in work.root_scores.T)))


def classify(tree: ClassTree, x: Columns) -> tuple[Codes, Floats]:
    """Each row's class, which is the first of any that tie, and its probabilities."""
    shares, _ = spread_rows(tree, tree.weights, x, EXACTLY)
    classes = np.empty(x.n_rows, dtype=np.int32)
    _find_first_largest(shares, classes)
    return classes, shares


@kernel
def _find_first_largest(shares: Floats, classes: Codes) -> None:
    for row in range(shares.shape[0]):
        best = 0
        for k in range(1, shares.shape[1]):
            best = k if shares[row, k] > shares[row, best] + ROUNDING else best
        classes[row] = best
