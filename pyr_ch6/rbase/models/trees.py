"""R's functions of trees and forests."""

import contextlib
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames import roughfix
from pyr_ch6.models.random_forest.model import RandomForestModel
from pyr_ch6.models.rpart.model import RpartModel
from pyr_ch6.rbase.core.arguments import count_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import integers
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Matrix
from pyr_ch6.rbase.models.shapes import labelled, matrix, model_of, with_digits
from pyr_ch6.rbase.vectors.factors import factor
from pyr_ch6.rbase.vectors.indexing import field
from pyr_ch6.rmath.options import given_digits
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "get_tree",
    "importance",
    "na_roughfix",
    "printcp",
    "prune",
    "summary_rpart",
    "treesize",
    "var_used",
]


@r_function("prune", "prune.rpart", package="rpart", ignores_others=True)
def prune(tree: Any, cp: Any) -> Any:
    """The tree's ``prune``."""
    pruned: RpartModel = model_of(tree, RpartModel, "prune").prune(number_of(cp, "cp"))
    return pruned


@r_function("printcp", package="rpart", gives="matrix", mode="double", invisible=True)
def printcp(x: Any, digits: Any = None) -> Any:
    """Print a tree's table of complexities, and return it."""
    with contextlib.nullcontext() if digits is None else given_digits(count_of(digits, "digits")):
        model_of(x, RpartModel, "printcp").printcp()
    return field(x, "cptable")


@r_function("summary.rpart", package="rpart", invisible=True)
def summary_rpart(object: Any, cp: Any = None, digits: Any = None) -> Any:
    """Print a tree's summary, as R does wherever it is called, and return the tree."""
    tree, least = model_of(object, RpartModel, "summary.rpart"), None if cp is None else number_of(cp, "cp")
    print(with_digits(lambda: tree.summary(least), digits)())
    return object


@r_function("importance", package="randomForest", gives="matrix", mode="double", ignores_others=True)
def importance(x: Any, type: Any = None, class_: Any = None, scale: Any = True) -> Any:
    """A forest's ``importance``, as a matrix."""
    forest: RandomForestModel = model_of(x, RandomForestModel, "importance")
    measure = None if type is None else count_of(type, "type")
    if measure == 1 and forest.fitted.losses is None:  # R gives a matrix without columns.
        return Matrix(np.empty((len(forest.blueprint.names), 0)), forest.blueprint.names)
    return labelled(forest.importance(measure, class_ and texts_of(class_)[0], flag_of(scale, "scale")))


@r_function("getTree", package="randomForest", r_names={"label_var": "labelVar"})
def get_tree(rfobj: Any, k: Any = 1, label_var: Any = False) -> Any:
    """One tree of a forest, with everything counted from 1, and 0 for none."""
    forest, by_name = model_of(rfobj, RandomForestModel, "getTree"), flag_of(label_var, "labelVar")
    tree = forest.get_tree(count_of(k, "k") - 1, by_name)
    counted = ["left daughter", "right daughter", *["split var"] * (not by_name)]
    tree[counted + ["prediction"] * (forest.type != "regression" and not by_name)] += 1
    if by_name:
        return tree.assign(**{"split var": factor(tree["split var"])})
    return matrix(tree, [str(row + 1) for row in range(len(tree))], tree.columns)


@r_function("treesize", package="randomForest", gives="vector", mode="double", complete=True)
def treesize(x: Any, terminal: Any = True) -> Any:
    """The number of leaves, or of nodes, in each tree of a forest."""
    return model_of(x, RandomForestModel, "treesize").treesize(flag_of(terminal, "terminal")).astype(np.float64)


@r_function("varUsed", package="randomForest", gives="vector", mode="integer", complete=True)
def var_used(x: Any) -> Any:
    """How many splits of a forest use each predictor."""
    columns = model_of(x, RandomForestModel, "varUsed").trees.column
    return integers(np.bincount(columns[columns >= 0], minlength=len(x.blueprint.names)))


@r_function("na.roughfix", package="randomForest")
def na_roughfix(object: Any) -> Any:
    """``pr.na_roughfix``: fill gaps with medians and commonest levels."""
    if isinstance(object, Matrix):
        return Matrix(roughfix.na_roughfix(pd.DataFrame(object)))
    if not isinstance(object, pd.DataFrame | pd.Series | np.ndarray):
        raise InputError(f"na.roughfix() needs a data frame, a matrix or a vector, but got a {type(object).__name__}.")
    return roughfix.na_roughfix(object)
