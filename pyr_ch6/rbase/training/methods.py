"""caret's methods: each one's model, usual grid and way of predicting."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.models import declaration_named
from pyr_ch6.rbase.core.values import Vector, value, vector
from pyr_ch6.rbase.models import shapes
from pyr_ch6.rbase.models.fitting import fit
from pyr_ch6.rbase.models.predicting import predict
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.workflow.fitting import model_function

_OUTCOME = ".outcome"


def levels_of(y: Any) -> tuple[str, ...]:
    return vector(y.iloc[:0]).levels


def _rpart_grid(x: pd.DataFrame, y: Any, length: int) -> Floats:
    """The complexities of a full tree, whose own cross-validation draws from the stream."""
    complexities = np.asarray(METHODS["rpart"].fit(x, y, cp=0, xval=10).fitted.cptable[:, 0])
    if len(complexities) < length:
        return np.linspace(complexities.min(), complexities.max(), length)
    return complexities[:length]


def _forest_grid(x: pd.DataFrame, y: Any, length: int) -> Floats:
    p = x.shape[1]
    if length == 1:
        return np.array([math.floor(math.sqrt(p)) if levels_of(y) else max(p // 3, 1)], dtype=np.float64)
    is_wide = p >= 500 and p > length
    tried = np.floor(2 ** np.linspace(1, math.log2(p), length) if is_wide else np.linspace(2, p, min(p, length)))
    if (count := len(np.unique(tried))) < len(tried):
        print(f"note: only {count} unique complexity parameters in default grid. Truncating the grid to {count} .\n")
    return np.unique(tried)


@dataclass(frozen=True)
class Method:
    """One of caret's methods.

    Parameters
    ----------
    larger_is_simpler
        Among equal scores, caret takes the simplest model.
    fixed
        Settings in which caret departs from the model's own defaults.
    """

    title: str
    model: str
    parameter: str = "parameter"
    grid: Callable[[pd.DataFrame, Any, int], Any] = lambda x, y, length: np.array(["none"], dtype=object)
    larger_is_simpler: bool = True
    takes_formula: bool = False
    classifies: bool = True
    regresses: bool = True
    fixed: Mapping[str, Any] = field(default_factory=dict)

    def fit(self, x: pd.DataFrame, y: Any, **settings: Any) -> Any:
        function, settings = model_function(declaration_named(self.model)), {**self.fixed, **settings}
        if self.model == "glm":
            if len(levels_of(y)) > 2:
                raise InputError('The method "glm" takes two classes. For more, use "multinom".')
            settings.setdefault("family", "binomial" if levels_of(y) else "gaussian")
        if "mtry" in settings:
            settings["mtry"] = min(settings["mtry"], x.shape[1])
        if self.takes_formula:
            return fit(function, f"{_OUTCOME} ~ .", x.assign(**{_OUTCOME: y.array}), **settings)
        return fit(function, x, y, **settings)

    def predict(self, model: Any, x: pd.DataFrame, levels: tuple[str, ...]) -> Any:
        """Labels or numbers."""
        if not levels:
            return predict(model, x, **{"type": "response"} if self.model == "glm" else {})
        if self.model == "glm":
            codes = ~(self.probabilities(model, x, levels)[:, 1] < 0.5)
        elif self.model == "knn":
            codes = _neighbours_vote(model, x)[0]
        else:
            found = predict(model, x, **{"type": "class"} if self.model == "rpart" else {})
            return shapes.factor(found["class"] if isinstance(found, dict) else found, levels)
        return value(Vector(codes.astype(np.int32), "factor", levels))

    def probabilities(self, model: Any, x: pd.DataFrame, levels: tuple[str, ...]) -> Floats:
        if self.model == "knn":
            return _neighbours_vote(model, x)[1]
        kind = {"glm": "response", "multinom": "probs"}.get(self.model, "prob")
        found = predict(model, x, type=kind)
        shares = np.reshape(found["posterior"] if isinstance(found, dict) else np.asarray(found), (len(x), -1))
        shares = np.asarray(shares if shares.shape[1] > 1 else np.column_stack([1 - shares, shares]))
        if shares.shape[1] != len(levels):
            raise InputError("A resample lacks one of the classes. Use fewer folds, or drop the rare class.")
        return shares


def _neighbours_vote(model: Any, x: pd.DataFrame) -> tuple[Any, Floats]:
    """caret's knn3 makes class::knn's draws, discards its verdicts, and breaks each tie anew."""
    stream, shares = shared_stream(), np.asarray(model.predict_as_r(x, "prob", model.own_stream()))
    model.predict_as_r(x, "class", stream)
    is_top = shares == shares.max(axis=1, keepdims=True)
    codes = is_top.argmax(axis=1)
    for row in np.flatnonzero(is_top.sum(axis=1) > 1):
        tied = np.flatnonzero(is_top[row])
        codes[row] = tied[stream.indices(len(tied), 1)[0]]
    return codes, shares


_DEFECTS = {"keep_r_defects": True}
METHODS = {
    "glm": Method("Generalized Linear Model", "glm", takes_formula=True, fixed=_DEFECTS),
    "lm": Method(
        "Linear Regression",
        "lpm",
        "intercept",
        lambda x, y, length: np.array([True]),
        takes_formula=True,
        classifies=False,
    ),
    "lda": Method("Linear Discriminant Analysis", "lda", regresses=False),
    "qda": Method("Quadratic Discriminant Analysis", "qda", regresses=False),
    "multinom": Method(
        "Penalized Multinomial Regression",
        "multinom",
        "decay",
        lambda x, y, length: np.r_[0, 10 ** np.linspace(-1, -4, length - 1)],
        takes_formula=True,
        regresses=False,
        fixed={"trace": True},
    ),
    "rpart": Method("CART", "rpart", "cp", _rpart_grid, takes_formula=True, fixed={"xval": 0}),
    "treebag": Method("Bagged CART", "bagging", takes_formula=True),
    "rf": Method("Random Forest", "random_forest", "mtry", _forest_grid, larger_is_simpler=False, fixed=_DEFECTS),
    "knn": Method("k-Nearest Neighbors", "knn", "k", lambda x, y, length: 5 + 2 * np.arange(length), regresses=False),
}
