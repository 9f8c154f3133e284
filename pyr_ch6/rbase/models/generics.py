"""R's functions of any fitted model, and of linear ones."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.core.model import Model
from pyr_ch6.frames.printed_frame import printed_frame
from pyr_ch6.models.discriminant.model import LdaModel
from pyr_ch6.models.glm import stepwise, tables
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.glm.lpm_model import LpmModel
from pyr_ch6.models.multinom.model import MultinomModel
from pyr_ch6.models.svm.model import SvmModel
from pyr_ch6.rbase.core.coercion import choice_of, count_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.items import Item
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.positions import inner_positions
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_list
from pyr_ch6.rbase.models.formulas import as_formula
from pyr_ch6.rbase.models.predicting import predict
from pyr_ch6.rbase.models.shapes import Summarised, array, labelled, model_of, numbers, result_names, term_names
from pyr_ch6.rbase.models.variables import OUTSIDE
from pyr_ch6.rbase.output.printing import Printout, Style, frame_lines
from pyr_ch6.rbase.vectors.indexing import field
from pyr_ch6.rmath.layout import matrix_lines, pad_to_widest
from pyr_ch6.rmath.numbers import format_number, format_numbers
from pyr_ch6.rmath.options import digits_less, given_digits
from pyr_ch6.rmath.tables import anova_lines, zap_small
from pyr_ch6.rsyntax.parser import parse_expression
from pyr_ch6.rsyntax.printer import label
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "add1",
    "aic",
    "anova",
    "aov",
    "bic",
    "coef",
    "confint",
    "confint_default",
    "deviance",
    "df_residual",
    "drop1",
    "extract_aic",
    "family",
    "fitted",
    "log_lik",
    "model_frame",
    "nobs",
    "residuals",
    "sigma",
    "step",
    "vcov",
]  # fmt: skip

_WITH_LIKELIHOOD = (LinearModel, MultinomModel)
_TESTS = ("Chisq", "LRT", "F", "none")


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


def _test(test: Any) -> Any:
    return None if test is None else "none" if test is False else choice_of(test, "test", _TESTS)


def _multinom_tests(models: list[MultinomModel], test: str | None) -> pd.DataFrame:
    from scipy.special import chdtr

    if len({(model.origin.n_rows, model.levels) for model in models}) > 1 or test not in (None, "Chisq"):
        raise InputError('anova() needs models of the same rows and classes, and takes test = "Chisq" only.')
    models = sorted(models, key=lambda model: model.edf)
    df = np.array([model.origin.n_rows * (len(model.levels) - 1.0) - model.edf for model in models])
    deviances = np.array([model.deviance for model in models])
    gaps = [np.r_[np.nan, -np.diff(each)] for each in (df, deviances)]
    columns = {
        "Model": [label(parse_expression(as_formula(model)).operands[-1]) for model in models],  # type: ignore[union-attr]
        "Resid. df": df,
        "Resid. Dev": deviances,
        "Test": ["", *(f"{k} vs {k + 1}" for k in range(1, len(models)))],
        "   Df": gaps[0],
        "LR stat.": gaps[1],
        "Pr(Chi)": np.r_[np.nan, 1 - chdtr(*gaps)[1:]],
    }
    heading = ["Likelihood ratio tests of Multinomial Models", "", f"Response: {models[0].origin.response_name}"]
    lines = frame_lines(pd.DataFrame(columns), Style(na=""))
    return printed_frame(columns, [str(k + 1) for k in range(len(models))], heading + lines, has_table=True)


@r_function("anova", package="stats", lacks=("dispersion", "scale"))
def anova(object: Any, *others: Any, test: Any = None) -> Any:
    """The model's ``anova``; of several from ``multinom``, their likelihood ratio tests."""
    if isinstance(object, MultinomModel) and others:
        return _multinom_tests(
            [model_of(getattr(one, "value", one), MultinomModel, "anova") for one in (object, *others)], _test(test)
        )
    first, *rest = (model_of(getattr(one, "value", one), LinearModel, "anova") for one in (object, *others))
    return first.anova(*rest, test=_test(test) if rest or isinstance(first, GlmModel) else None)


@r_function("drop1", package="stats", ignores_others=True, lacks=("scale", "all.cols"))
def drop1(object: Any, scope: Any = None, *, test: Any = None, k: Any = 2) -> Any:
    """The model's ``drop1``."""
    terms = scope if scope is None or isinstance(scope, str) else texts_of(scope)
    return model_of(object, LinearModel, "drop1").drop1(terms, _test(test), number_of(k, "k"))


@r_function("add1", package="stats", ignores_others=True, lacks=("scale", "x"))
def add1(object: Any, scope: Any, *, test: Any = None, k: Any = 2) -> Any:
    """What each term of ``scope`` would add to a glm or an lm."""
    is_formula = isinstance(scope, Model) or "~" in texts_of(scope)[0]
    formula = as_formula(scope) if is_formula else f"~ . + {' + '.join(texts_of(scope))}"
    return stepwise.add1(model_of(object, LinearModel, "add1"), formula, _test(test), number_of(k, "k"))


@r_function("family", package="stats")
def family(object: Any) -> Any:
    """A glm's family."""
    return field(model_of(object, GlmModel, "family"), "family")


@r_function("model.frame", package="stats", gives="frame", r_names={"model": "formula"})
def model_frame(model: Any) -> Any:
    """The variables and rows that a glm or an lm used."""
    return field(model_of(model, LinearModel, "model.frame"), "model")


def aov(model: LpmModel) -> Summarised:
    """Of an lm: its ``summary`` is the table of the analysis of variance."""
    table = model.anova()
    columns = {str(title): table[title].to_numpy() for title in table}
    names = term_names(table.index)

    def text() -> str:
        rows = zip(names, format_numbers(zap_small(columns["Sum Sq"], 7)), columns["Df"], strict=True)
        cells = matrix_lines(["Sum of Squares", "Deg. of Freedom"], [(n, [s, f"{df:.0f}"]) for n, s, df in rows])
        last = [f"Residual standard error: {format_number(model.sigma)}", "Estimated effects may be unbalanced"]
        return "\n".join(["Call:", f"   {model.echoed_call}", "", "Terms:", *cells, "", *last])

    def lines() -> list[str]:
        with given_digits(digits_less(3)):
            return anova_lines(pad_to_widest(names), columns)

    return Summarised(text, ("aov", "lm"), fields_of(model) or {}, lambda: Printout(lines))


@r_function("step", "stepAIC", package="stats", ignores_others=True, lacks=("keep", "test"))
def step(
    object: Any,
    scope: Any = None,
    scale: Any = 0,
    direction: Any = None,
    trace: Any = 1,
    *,
    steps: Any = 1000,
    k: Any = 2,
) -> Any:
    """The model's ``step``. A scope may be a formula, a model, or a list of them."""
    if number_of(scale, "scale"):
        raise InputError("step() is offered with scale = 0 only.")
    if is_list(scope):  # As in R, any other item is passed over.
        scope = {side: as_formula(limit) for side in ("lower", "upper") if (limit := field(scope, side)) is not None}
    elif scope is not None:
        scope = as_formula(scope)
    way = None if direction is None else choice_of(direction, "direction", ("both", "backward", "forward"))
    start = model_of(object, LinearModel, "step")
    chosen = start.step(scope, way, flag_of(trace, "trace"), count_of(steps, "steps"), number_of(k, "k"))
    OUTSIDE[chosen.origin] = OUTSIDE.get(start.origin, {})
    return chosen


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
