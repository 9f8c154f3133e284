"""The fields of R's glm, lm and multinom, and of their summaries."""

from typing import Any

import numpy as np

from pyr_ch6.core.model import Model
from pyr_ch6.frames.labelled import frame_of
from pyr_ch6.frames.model_frame import ModelFrame
from pyr_ch6.frames.values import Factor, Numbers
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.glm.lpm_model import LpmModel
from pyr_ch6.models.glm.rows import FRAMES
from pyr_ch6.models.multinom.model import MultinomModel
from pyr_ch6.rbase.core.coercion import integers, strings
from pyr_ch6.rbase.core.frame_parts import row_index
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.models.diagnostics import working_weights
from pyr_ch6.rbase.models.formulas import call_of_fit, terms
from pyr_ch6.rbase.models.settings import family_of
from pyr_ch6.rbase.models.shapes import (
    Fields,
    Report,
    by_training_row,
    constant,
    in_r_order,
    labelled,
    matrix,
    numbers,
    term_names,
    training_names,
    with_digits,
)
from pyr_ch6.rbase.output.summaries import summary
from pyr_ch6.runtime.errors import InputError


def levels_of_predictors(model: Model[Any]) -> dict[str, Any]:
    """R's ``xlevels``."""
    variables, written = model.blueprint.variables, model.blueprint.terms.variables
    return {written[k].name: strings(one.levels) for k, one in variables.items() if isinstance(one, Factor)}


def _frame_of_fit(model: LinearModel[Any]) -> ModelFrame:
    if model.origin not in FRAMES:
        raise InputError("A model that was saved does not hold its data. Fit it again.")
    return FRAMES[model.origin]


def _model_frame(model: LinearModel[Any]) -> Any:
    frame = _frame_of_fit(model)
    if any(isinstance(one, Numbers) and one.values.ndim > 1 for one in frame.values):
        raise InputError("The field model is not offered where a variable is a matrix, as poly() makes.")
    columns = {one.name: item for one, item in zip(frame.terms.variables, frame.values, strict=True)}
    columns |= {} if frame.weights is None else {"(weights)": Numbers(frame.weights)}
    return frame_of(columns).set_axis(row_index(list(training_names(model))))


def _shared(model: LinearModel[Any]) -> Fields:
    levels = levels_of_predictors(model)
    return {
        "model": lambda: _model_frame(model),
        "coefficients": lambda: labelled(model.coef),
        "residuals": lambda: by_training_row(model, model.residual_values("working")),
        "fitted.values": lambda: by_training_row(model, model.fitted_values),
        "rank": lambda: np.int64(model.rank),
        "df.residual": lambda: np.int64(model.df_residual),
        "xlevels": constant(levels),
        "terms": lambda: terms(model),
        "call": lambda: call_of_fit(model),
        **({"na.action": None} if model.origin.n_omitted else {}),
        **({"contrasts": None} if levels else {}),
        **({"anova": lambda: model.step_anova} if model.path else {}),
    }


@fields_of.register
def _glm(model: GlmModel) -> Fields:
    names = (
        "coefficients residuals fitted.values effects R rank qr family linear.predictors deviance aic null.deviance "
        "iter weights prior.weights df.residual df.null y converged boundary model na.action? call formula terms data "
        "offset control method contrasts xlevels anova?"
    )
    own = {
        "family": lambda: family_of(model.family, model.link),
        "linear.predictors": lambda: by_training_row(model, model.fit.eta),
        "deviance": constant(model.deviance),
        "aic": constant(model.aic),
        "null.deviance": constant(model.null_deviance),
        "iter": constant(np.int64(model.iter)),
        "weights": lambda: by_training_row(model, working_weights(model)),
        "prior.weights": lambda: by_training_row(model, model.response.prior_weights),
        "df.null": constant(np.int64(model.df_null)),
        "y": lambda: by_training_row(model, model.response.y),
        "converged": constant(model.converged),
        "formula": constant(model.blueprint.terms.source),
        "offset": constant(model.response.offset),
        "method": constant("glm.fit"),
    }
    return in_r_order(names, {**_shared(model), **own})


def _weights(model: LpmModel) -> Fields:
    return {} if model.response.weights is None else {"weights": lambda: numbers(model.response.weights)}


@fields_of.register
def _lm(model: LpmModel) -> Fields:
    start = "effects rank fitted.values" if model.response.weights is None else "fitted.values effects weights rank"
    names = (
        f"coefficients residuals {start} assign qr df.residual na.action? contrasts? xlevels call terms model anova?"
    )
    return in_r_order(names, {**_shared(model), **_weights(model)})


def _inference(model: LinearModel[Any]) -> Fields:
    kept, columns = ~model.aliased, model.coefficient_columns()
    names = np.array(term_names(model.blueprint.names))
    covariance = model.fit.whitening @ model.fit.whitening.T
    return {
        "coefficients": lambda: matrix(np.column_stack([*columns.values()])[kept], names[kept], list(columns)),
        "aliased": lambda: numbers(model.aliased, names),
        "df": lambda: integers([model.rank, model.df_residual, len(kept)]),
        "cov.unscaled": lambda: matrix(covariance, names[kept], names[kept]),
        "cov.scaled": lambda: matrix(covariance * model.dispersion, names[kept], names[kept]),
    }


@summary.register
def _glm_summary(model: GlmModel, **ignored: Any) -> Report:
    names = (
        "call terms family deviance aic contrasts df.residual null.deviance df.null iter na.action? deviance.resid "
        "coefficients aliased dispersion df cov.unscaled cov.scaled"
    )
    own = {
        "deviance.resid": lambda: by_training_row(model, model.residual_values("deviance")),
        "dispersion": constant(model.dispersion),
    }
    return Report(model.summary, ("summary.glm",), in_r_order(names, {**_glm(model), **_inference(model), **own}))


@summary.register
def _lm_summary(model: LpmModel, **ignored: Any) -> Report:
    names = (
        "call terms weights? residuals coefficients aliased sigma df r.squared adj.r.squared fstatistic? cov.unscaled "
        "na.action?"
    )
    own = {
        "residuals": lambda: by_training_row(model, model.residual_values("pearson")),
        "sigma": lambda: model.sigma,
        "r.squared": lambda: model.r_squared,
        "adj.r.squared": lambda: model.adj_r_squared,
    }
    if df := model.df_null - model.df_residual:
        own["fstatistic"] = lambda: numbers([model.f_test[0], df, model.df_residual], ["value", "numdf", "dendf"])
    return Report(model.summary, ("summary.lm",), in_r_order(names, {**_lm(model), **_inference(model), **own}))


@fields_of.register
def _multinom(model: MultinomModel) -> Fields:
    names = (
        "n nunits nconn conn nsunits decay entropy softmax censored value wts convergence fitted.values residuals lev "
        "call terms weights deviance rank lab? coefnames vcoefnames na.action? contrasts? xlevels edf AIC"
    )
    fit = model.fitted
    shares, titles = (fit.probabilities, model.levels) if fit.softmax else (fit.probabilities[:, 1:], None)
    own = {
        "decay": constant(model.spec.decay),
        "softmax": constant(fit.softmax),
        "value": constant(fit.deviance / 2),
        "convergence": constant(np.int64(not fit.converged)),
        "fitted.values": lambda: by_training_row(model, shares, titles),
        **dict.fromkeys(["lev", "lab"][: 1 + fit.softmax], constant(strings(model.levels))),
        "terms": lambda: terms(model),
        "call": lambda: call_of_fit(model),
        "deviance": constant(fit.deviance),
        "rank": constant(np.int64(fit.rank)),
        **dict.fromkeys(["coefnames", "vcoefnames"], constant(strings(term_names(model.blueprint.names)))),
        **({"na.action": None} if model.origin.n_omitted else {}),
        **({"contrasts": None} if levels_of_predictors(model) else {}),
        "edf": constant(model.edf),
        "AIC": constant(model.aic),
    }
    return in_r_order(names, own)


@summary.register
def _multinom_summary(model: MultinomModel, digits: Any = None, **ignored: Any) -> Report:
    own = {
        "is.binomial": constant(not model.fitted.softmax),
        "digits": None,
        "coefficients": lambda: labelled(model.coef),
        "standard.errors": lambda: labelled(model.standard_errors),
    }
    return Report(with_digits(model.summary, digits), ("summary.multinom",), {**_multinom(model), **own})
