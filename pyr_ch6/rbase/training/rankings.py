"""caret's ``varImp``."""

import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.random_forest.model import RandomForestModel
from pyr_ch6.models.random_forest.plots import plot_importance
from pyr_ch6.models.rpart.model import RpartModel
from pyr_ch6.rbase.core.arguments import flag_of
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import labels
from pyr_ch6.rbase.evaluation.curves import col_auc
from pyr_ch6.rbase.models.shapes import constant, term_names
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.training.methods import levels_of
from pyr_ch6.rbase.training.trained import Trained
from pyr_ch6.rbase.undrawn import on_plotting
from pyr_ch6.rmath.collation import sorted_as_r
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.runtime.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["var_imp"]

_MOST_SHOWN = 20


@dataclass(frozen=True, eq=False, repr=False)
class Importance:
    importance: pd.DataFrame
    model: str

    def ranked(self) -> pd.DataFrame:
        """From the most important down. Whenever R shows this, it breaks ties with a draw for each tied row."""
        scores = self.importance.max(axis=1).reset_index(drop=True).sort_values(ascending=False, kind="stable")
        is_tied, lots = scores.duplicated(keep=False).to_numpy(), np.zeros(len(scores))
        lots[is_tied] = shared_stream().uniforms(int(is_tied.sum()))
        return self.importance.iloc[scores.index[np.lexsort((lots, -scores.to_numpy()))]]

    def __repr__(self) -> str:
        top, (count, width) = self.ranked()[:_MOST_SHOWN], self.importance.shape
        top = top.iloc[:, :1].set_axis(["Importance"], axis=1) if width == 2 else top
        notes = ["  variables are sorted by maximum importance across the classes"] * (width > 2)
        notes += [f"  only {_MOST_SHOWN} most important variables shown (out of {count})", ""] * (count > _MOST_SHOWN)
        return "\n".join([f"{self.model} variable importance", "", *notes, *lines_of(top, Style(digits_less(3)))])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        return plot_importance(self.ranked().max(axis=1).to_frame("Importance"), _MOST_SHOWN, ax)


fields_of.register(
    Importance, lambda x: {"importance": constant(x.importance), "model": constant(x.model), "calledFrom": None}
)
on_plotting.register(Importance, Importance.ranked)
classes_of.register(Importance, lambda x: ("varImp.train",))


def _of_tree(tree: RpartModel) -> "pd.Series[float]":
    """The improvements of each node's best split and of its runners-up. Predictors that have none come last."""
    inner = tree.frame[tree.frame["var"] != "<leaf>"]
    counts = np.column_stack([1 + inner["ncompete"], inner["nsurrogate"]]).ravel()
    gains = tree.splits["improve"][np.repeat(np.resize([True, False], len(counts)), counts)].groupby(level=0).sum()
    used = sorted_as_r(list(gains.index))
    return gains.reindex([*used, *(name for name in tree.blueprint.names if name not in used)], fill_value=0.0)


def _by_class(forest: RandomForestModel, is_scaled: bool) -> pd.DataFrame:
    """Two classes both get the mean of theirs."""
    table = forest.importance(scale=is_scaled).iloc[:, :-2]
    cells = np.column_stack([table.to_numpy().mean(axis=1)] * 2) if table.shape[1] == 2 else table.to_numpy()
    return pd.DataFrame(cells, pd.Index(table.index.tolist(), dtype=object), list(forest.seen_levels))


def _by_area(trained: Trained) -> pd.DataFrame:
    """For a model without a measure of its own: each predictor's best area between a class and any other."""
    if trained.blueprint is not None and list(trained.x) != list(trained.blueprint.inputs):
        raise InputError(f"varImp() of {trained.name} is offered for predictors that are plain numeric columns.")
    levels, areas = levels_of(trained.y), np.asarray(col_auc(trained.x, trained.y))
    pairs = list(itertools.combinations(levels, 2))
    best = {level: areas[[level in pair for pair in pairs]].max(axis=0) for level in levels}
    return pd.DataFrame(best, labels(list(trained.x)))


def _overall(model: Any, is_scaled: bool = True) -> pd.DataFrame:
    if isinstance(model, RpartModel):
        found = _of_tree(model)
    elif isinstance(model, RandomForestModel):
        if model.seen_levels and model.fitted.losses is not None:
            return _by_class(model, is_scaled)
        found = model.importance(scale=is_scaled).iloc[:, 0]
    elif isinstance(model, LinearModel):
        found = pd.Series(np.abs(model.fit.coefficients / model.errors), term_names(model.blueprint.names))
        found = found[~model.aliased].drop("(Intercept)", errors="ignore")
    else:
        raise InputError("varImp() is offered for glm, lm, rpart and randomForest.")
    return pd.DataFrame({"Overall": found.to_numpy()}, pd.Index(found.index.tolist(), dtype=object))


@r_function("varImp", package="caret")
def var_imp(object: Any, *, scale: Any = True) -> Any:
    """The importance of each predictor of a glm, lm, tree or forest, or of one that ``train`` has fitted."""
    if not isinstance(object, Trained):
        return _overall(object, flag_of(scale, "scale"))
    is_filtered = object.name in ("knn", "lda", "qda")
    found = _by_area(object) if is_filtered else _overall(object.model)
    if flag_of(scale, "scale"):
        found = found - found.to_numpy().min()
        found = found / found.to_numpy().max() * 100
    return Importance(found, "ROC curve" if is_filtered else object.name)
