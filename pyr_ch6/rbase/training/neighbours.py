"""caret's ``knn3``."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.values import Factor
from pyr_ch6.rbase.core.arguments import choice_of
from pyr_ch6.rbase.core.coercion import stored
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.frames.tables import table
from pyr_ch6.rbase.models.predicting import predicts
from pyr_ch6.rbase.models.shapes import constant, matrix
from pyr_ch6.rbase.models.variables import predictor_frame
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.output.summaries import text_table
from pyr_ch6.rbase.training.methods import METHODS, levels_of
from pyr_ch6.rbase.training.rows import encoded, training_rows
from pyr_ch6.runtime.errors import InputError

__all__ = ["knn3"]


@dataclass(frozen=True, eq=False, repr=False)
class Neighbours:
    model: Any
    y: Any
    blueprint: Blueprint | None

    def __repr__(self) -> str:
        heading = [f"{self.model.spec.k}-nearest neighbor model", "Training set outcome distribution:"]
        return "\n".join([*heading, *lines_of(table(self.y), Style()), ""])

    def summary(self) -> Any:
        n_factors = sum(isinstance(one, Factor) for one in self.blueprint.variables.values()) if self.blueprint else 0
        own = [("terms", "3", "terms", "call"), ("xlevels", str(n_factors), "-none-", "list")]
        rows = [("learn", "2", "-none-", "list"), ("k", "1", "-none-", "numeric"), *own * bool(self.blueprint)]
        names, *columns = map(list, zip(*rows, ("theDots", "0", "-none-", "list"), strict=True))
        return text_table(columns, names, ["Length", "Class", "Mode"])


fields_of.register(Neighbours, lambda x: {"learn": None, "k": constant(x.model.spec.k)})
classes_of.register(Neighbours, lambda x: ("knn3",))


@r_function("knn3", package="caret")
def knn3(x: Any = None, y: Any = None, k: Any = 5, *, data: Any = None, formula: Any = None) -> Neighbours:
    """Nearest neighbours as a model, from a formula and data or from predictors and a factor."""
    rows, classes, blueprint, _ = training_rows(formula or x, y if data is None else data, {"na_action": "omit"})
    classes = pd.Series(stored(classes))
    if not levels_of(classes):
        raise InputError("knn3() needs a response that is a factor. Wrap it in factor().")
    return Neighbours(METHODS["knn"].fit(rows, classes, k=k), classes, blueprint)


@predicts(Neighbours)
def _predict(object: Neighbours, newdata: Any = None, type: Any = "prob") -> Any:
    if newdata is None:
        raise InputError("As in R, predict() of a knn3 needs newdata.")
    x = predictor_frame(newdata) if object.blueprint is None else encoded(object.blueprint, newdata).dropna()
    x, levels = x.set_axis(object.model.blueprint.x_names, axis=1), levels_of(object.y)
    if choice_of(type, "type", ("prob", "class")) == "class":
        return METHODS["knn"].predict(object.model, x, levels)
    return matrix(METHODS["knn"].probabilities(object.model, x, levels), None, levels)
