"""The influence of each row and term on a glm or an lm."""

from typing import Any

import numpy as np

from pyr_ch6.algorithms.glm.fit import score
from pyr_ch6.algorithms.glm.predictors import per_row
from pyr_ch6.algorithms.glm.sweep import ROOT
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.glm.prediction import unscaled_variances
from pyr_ch6.models.glm.tables import columns_of_terms
from pyr_ch6.rbase.core.arguments import choice_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.models.shapes import by_training_row, matrix, model_of, numbers, partial_list, term_names
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

__all__ = ["cooks_distance", "hatvalues", "lm_influence", "rstandard", "rstudent", "vif"]


def working_weights(model: LinearModel[Any]) -> Floats:
    """R keeps those of the last iteration, which belong to the step before the final one."""
    if getattr(model.spec, "start", None) is not None:
        raise InputError("The working weights are not offered for a glm that was given start.")
    again = score(model.training_predictors(), model.chosen_family, model.response, model.spec.control)
    roots: Floats = per_row(model.chosen_family, model.response, again.previous_eta, ROOT)[0]
    return roots * roots


def _leverages(model: Any, function: str) -> Floats:
    if model_of(model, LinearModel, function).origin.padding is not None or model.nobs < model.origin.n_rows:
        raise InputError(f"{function}() is not offered with na.exclude, or with weights of 0.")
    leverages: Floats = working_weights(model) * unscaled_variances(model, model.training_predictors())
    return np.where(leverages > 1 - 1e-14, 1.0, leverages)


def _over(model: Any, numerators: Floats, denominators: Floats) -> Any:
    """A row that the model fits by itself has no such measure."""
    return by_training_row(model, numerators / np.where(denominators > 0, denominators, np.nan))


@r_function("hatvalues", package="stats", gives="vector", mode="double")
def hatvalues(model: Any) -> Any:
    """The leverage of each row."""
    return by_training_row(model, _leverages(model, "hatvalues"))


@r_function("rstandard", package="stats", gives="vector", mode="double")
def rstandard(model: Any, *, type: Any = "deviance") -> Any:
    """Each residual over its standard error."""
    spreads = np.sqrt((1 - _leverages(model, "rstandard")) * model.dispersion)
    return _over(model, model.residual_values(choice_of(type, "type", ("deviance", "pearson"))), spreads)


@r_function("rstudent", package="stats", gives="vector", mode="double")
def rstudent(model: Any) -> Any:
    """Each residual over its standard error in a fit without that row; for a glm, Williams's approximation."""
    leverages = _leverages(model, "rstudent")
    deviance, pearson = (model.residual_values(type) for type in ("deviance", "pearson"))
    free = np.where(leverages < 1, 1 - leverages, np.nan)
    changes = np.copysign(np.sqrt(deviance**2 + leverages * pearson**2 / free), deviance)
    if isinstance(model, GlmModel) and model.family in ("binomial", "poisson"):
        return by_training_row(model, changes)
    return _over(model, changes, np.sqrt((model.deviance - deviance**2 / free) / (model.df_residual - 1)))


@r_function("cooks.distance", package="stats", gives="vector", mode="double")
def cooks_distance(model: Any) -> Any:
    """How far the coefficients move without each row."""
    leverages = _leverages(model, "cooks.distance")
    sizes = model.residual_values("pearson") ** 2 * leverages
    return _over(model, sizes, (1 - leverages) ** 2 * model.dispersion * model.rank)


@r_function("lm.influence", package="stats")
def lm_influence(model: Any) -> Any:
    """A list, of which only ``hat`` is offered."""
    return partial_list("hat coefficients sigma wt.res", {"hat": hatvalues(model)})


@r_function("vif", package="car")
def vif(mod: Any) -> Any:
    """Variance inflation factors; Fox and Monette's generalised ones if any term has several columns."""
    terms = model_of(mod, LinearModel, "vif").blueprint.terms
    if mod.aliased.any() or len(terms.terms) < 2:
        raise InputError("vif() needs at least two terms, and no aliased coefficient.")
    covariance, groups = mod.fit.whitening @ mod.fit.whitening.T, columns_of_terms(mod.blueprint)
    scales = np.sqrt(covariance.diagonal())
    correlations, every = covariance / np.outer(scales, scales), [k for group in groups for k in group]

    def volume(columns: list[int]) -> Any:
        return np.linalg.slogdet(correlations[np.ix_(columns, columns)])[1]

    factors = np.exp([volume(own) + volume([k for k in every if k not in own]) - volume(every) for own in groups])
    names, df = term_names(map(terms.term_label, terms.terms)), np.array(list(map(len, groups)))
    if (df == 1).all():
        return numbers(factors, names)
    return matrix(np.column_stack([factors, df, factors ** (0.5 / df)]), names, ("GVIF", "Df", "GVIF^(1/(2*Df))"))
