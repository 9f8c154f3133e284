"""R's functions of any fitted model, and of linear ones."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.core.model import Model
from pyr_ch6.models.discriminant.model import LdaModel
from pyr_ch6.models.glm import tables
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.glm.lpm_model import LpmModel
from pyr_ch6.models.multinom.model import MultinomModel
from pyr_ch6.models.svm.model import SvmModel
from pyr_ch6.rbase.core.arguments import choice_of, number_of
from pyr_ch6.rbase.core.items import Item
from pyr_ch6.rbase.core.positions import inner_positions
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.models.predicting import predict
from pyr_ch6.rbase.models.shapes import array, labelled, model_of, numbers, result_names
from pyr_ch6.rbase.vectors.indexing import field
from pyr_ch6.rmath.numbers import format_number
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "aic",
    "bic",
    "coef",
    "confint",
    "confint_default",
    "deviance",
    "df_residual",
    "extract_aic",
    "family",
    "fitted",
    "log_lik",
    "model_frame",
    "nobs",
    "residuals",
    "sigma",
    "vcov",
]  # fmt: skip

_WITH_LIKELIHOOD = (LinearModel, MultinomModel)


@r_function("coef", "coefficients", package="stats")
def coef(object: Any) -> Any:
    """A model's coefficients, or a summary's table of them."""
    if isinstance(object, MultinomModel | LdaModel) or (isinstance(object, SvmModel) and object.coef.ndim == 1):
        return labelled(object.coef)
    return field(object, "coefficients")


@r_function("fitted", "fitted.values", package="stats")
def fitted(object: Any) -> Any:
    """A model's predictions for its training rows."""
    if isinstance(object, LinearModel):
        return predict(object, type="response")
    if isinstance(object, SvmModel):
        return predict(object)
    if isinstance(object, MultinomModel) and object.origin.padding is not None:
        return predict(object, type="probs")
    return field(object, "fitted")


@r_function("residuals", "resid", package="stats")
def residuals(object: Any, type: Any = None) -> Any:
    """The residuals of a glm, an lm or a regression svm."""
    if not isinstance(object, LinearModel):
        return field(model_of(object, SvmModel, "residuals") if isinstance(object, Model) else object, "residuals")
    kind: Any = type and choice_of(type, "type", ("deviance", "pearson", "working", "response"))
    found = object.residuals(kind)
    return numbers(found, result_names(found))


@r_function("vcov", package="stats", gives="matrix", mode="double")
def vcov(object: Any) -> Any:
    """The covariance of the coefficients."""
    return labelled(model_of(object, _WITH_LIKELIHOOD, "vcov").vcov)


def _limits(model: Any, parm: Any, level: Any, method: str) -> Any:
    names, level = model_of(model, _WITH_LIKELIHOOD, "confint").blueprint.names, number_of(level, "level")
    chosen = None if parm is None else inner_positions(parm, len(names), lambda: names, "coefficient").tolist()
    if isinstance(model, MultinomModel):
        limits = model.confint(level=level)
        if not model.fitted.softmax:
            return labelled(limits.iloc[chosen or slice(None)])
        cells = limits.to_numpy().reshape(-1, len(names), 2).transpose(1, 2, 0)[chosen or slice(None)]
        return array(cells, np.array(names)[chosen or slice(None)], limits.columns, model.levels[1:])
    limits = labelled(model.confint(chosen, level, method))
    is_profiled = method == "profile" and isinstance(model, GlmModel)
    return labelled(limits.iloc[0]) if is_profiled and len(limits) == 1 else limits


@r_function("confint", package="stats")
def confint(object: Any, parm: Any = None, level: Any = 0.95) -> Any:
    """Confidence limits, for a glm from the profile of the likelihood."""
    return _limits(object, parm, level, "profile")


@r_function("confint.default", package="stats", gives="matrix", mode="double")
def confint_default(object: Any, parm: Any = None, level: Any = 0.95) -> Any:
    """Wald's confidence limits."""
    return _limits(object, parm, level, "wald")


@r_function("family", package="stats")
def family(object: Any) -> Any:
    """A glm's family."""
    return field(model_of(object, GlmModel, "family"), "family")


@r_function("model.frame", package="stats", gives="frame", r_names={"model": "formula"})
def model_frame(model: Any) -> Any:
    """The variables and rows that a glm or an lm used."""
    return field(model_of(model, LinearModel, "model.frame"), "model")


class LogLik(pd.Series):
    """A log likelihood, which prints with its degrees of freedom."""

    _metadata = ["attributes"]  # noqa: RUF012
    attributes: dict[str, Any] = {}  # noqa: RUF012

    def __repr__(self) -> str:
        return f"'log Lik.' {format_number(self.iloc[0], digits_less())} (df={self.attributes['df']})"


def _likelihood(model: Any, function: str) -> tuple[float, int, float]:
    """Its logarithm, the number of parameters, and the BIC."""
    if isinstance(model_of(model, _WITH_LIKELIHOOD, function), MultinomModel):
        size = math.nan if "weights" in model.origin.given else math.log(model.origin.n_rows)
        if function == "BIC" and math.isnan(size):
            raise InputError("BIC() is not offered for a multinom with weights.")
        return -model.deviance / 2, model.edf, model.deviance + model.edf * size
    has_scale = isinstance(model, LpmModel) or model.family == "gaussian"
    return model.log_lik, model.rank + has_scale, model.bic


@r_function("logLik", package="stats")
def log_lik(object: Any) -> Any:
    """The log likelihood."""
    logarithm, df, _ = _likelihood(object, "logLik")
    made = LogLik([logarithm])
    made.attributes = {"df": df}
    return made


def _criteria(name: str, models: tuple[Any, ...], of: Callable[[float, int, float], float]) -> Any:
    given = [one if isinstance(one, Item) else Item(None, one) for one in models]
    parts = [_likelihood(item.value, name) for item in given]
    if len(parts) == 1:
        return of(*parts[0])
    rows = [item.label or item.name or str(k) for k, item in enumerate(given, 1)]
    return pd.DataFrame({"df": [float(part[1]) for part in parts], name: [of(*part) for part in parts]}, rows)


@r_function("AIC", package="stats", labels="expressions")
def aic(*models: Any, k: Any = 2) -> Any:
    """Akaike's criterion; of several models, a data frame."""
    return _criteria("AIC", models, lambda logarithm, df, _: -2 * logarithm + number_of(k, "k") * df)


@r_function("BIC", package="stats", labels="expressions")
def bic(*models: Any) -> Any:
    """Schwarz's criterion; of several models, a data frame."""
    return _criteria("BIC", models, lambda logarithm, df, criterion: criterion)


@r_function("extractAIC", package="stats", gives="vector", mode="double")
def extract_aic(fit: Any, *, k: Any = 2) -> Any:
    """The number of coefficients, and the criterion that ``step`` uses."""
    return np.array([fit.rank, tables.criterion(model_of(fit, LinearModel, "extractAIC"), number_of(k, "k"))])


@r_function("deviance", package="stats")
def deviance(object: Any) -> Any:
    """The deviance, or an lm's residual sum of squares."""
    return object.deviance if isinstance(object, LinearModel) else field(object, "deviance")


@r_function("df.residual", package="stats")
def df_residual(object: Any) -> Any:
    """The residual degrees of freedom."""
    return field(object, "df.residual")


@r_function("nobs", package="stats", gives="scalar", mode="integer", complete=True)
def nobs(object: Any) -> Any:
    """The number of rows that count in a glm or an lm."""
    return np.int64(model_of(object, LinearModel, "nobs").nobs)


@r_function("sigma", package="stats", gives="scalar", mode="double")
def sigma(object: Any) -> Any:
    """The residual standard error."""
    return np.sqrt(np.float64(model_of(object, LinearModel, "sigma").deviance) / object.df_residual)
