"""Tests and measures of a glm's fit, from the packages that tutorials on logistic regression use."""

from typing import Any

import numpy as np

from pyr_ch6.frames.printed_frame import printed_frame
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.glm.tables import formula_text
from pyr_ch6.rbase.core.coercion import grid_of, numeric
from pyr_ch6.rbase.core.positions import inner_positions
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.models.generics import log_lik
from pyr_ch6.rbase.models.shapes import Report, constant, model_of, numbers
from pyr_ch6.rmath.numbers import format_number, format_numbers
from pyr_ch6.rsyntax.printer import label
from pyr_ch6.runtime.errors import InputError

__all__ = ["lrtest", "pseudo_r2", "wald_test"]


def _null_likelihood(model: Any, function: str) -> float:
    """Of the intercept alone. Where the dispersion is fixed, the deviances give it."""
    is_plain = model_of(model, GlmModel, function).family in ("binomial", "poisson") and model.response.offset is None
    if not is_plain or model.origin.n_omitted or model.df_null == model.nobs:
        raise InputError(f"{function}() is offered for a binomial or Poisson glm of complete rows, with an intercept.")
    return float(model.log_lik - (model.null_deviance - model.deviance) / 2)


@r_function("pR2", package="pscl", gives="vector", mode="double")
def pseudo_r2(object: Any) -> Any:
    """The log likelihoods of a glm and of its intercept alone, and three measures like R squared."""
    null, own, count = _null_likelihood(object, "pR2"), object.log_lik, object.origin.n_rows
    print("fitting null model for pseudo-r2")
    cox_snell = 1 - np.exp(2 * (null - own) / count)
    figures = [own, null, 2 * (own - null), 1 - own / null, cox_snell, cox_snell / (1 - np.exp(2 * null / count))]
    return numbers(figures, ["llh", "llhNull", "G2", "McFadden", "r2ML", "r2CU"])


@r_function("lrtest", package="lmtest")
def lrtest(object: Any, *others: Any) -> Any:
    """Likelihood ratio tests of each model against the one before; of one glm, against its intercept alone."""
    from scipy.special import chdtrc

    models = [model_of(one, LinearModel, "lrtest") for one in (object, *others)]
    if len({one.origin.n_rows for one in models}) > 1:
        raise InputError("models were not all fitted to the same size of dataset")
    fits = [(log_lik(one).attributes["df"], one.log_lik, formula_text(one)) for one in models]
    if not others:
        fits.append((1, _null_likelihood(object, "lrtest"), f"{label(object.r_formula.operands[0])} ~ 1"))
    sizes, likelihoods = np.array([fit[:2] for fit in fits]).T
    df, statistic = np.diff(sizes, prepend=np.nan), 2 * np.abs(np.diff(likelihoods, prepend=np.nan))
    p_values = np.where(df == 0, statistic == 0, chdtrc(np.abs(df), statistic))
    columns = {"#Df": sizes, "LogLik": likelihoods, "Df": df, "Chisq": statistic, "Pr(>Chisq)": p_values}
    names = [str(k + 1) for k in range(len(fits))]
    lines = ["Likelihood ratio test", "", *(f"Model {k}: {fit[2]}" for k, fit in zip(names, fits, strict=True))]
    return printed_frame(columns, names, lines)


@r_function("wald.test", package="aod", r_names={"sigma": "Sigma", "terms": "Terms", "weights": "L"})
def wald_test(sigma: Any, b: Any, terms: Any = None, weights: Any = None) -> Report:
    """Wald's test that some coefficients, or some combinations of them, are zero."""
    from scipy.special import chdtr

    estimates = numeric(b, "b").data
    if (terms is None) == (weights is None):
        raise InputError("wald.test() needs either Terms or L.")
    if terms is None:
        rows = np.atleast_2d(grid_of(numeric(weights, "L")))
    else:
        rows = np.eye(len(estimates))[inner_positions(terms, len(estimates), lambda: None, "coefficient")]
    gaps = rows @ estimates
    statistic = float(gaps @ np.linalg.solve(rows @ grid_of(numeric(sigma, "Sigma")) @ rows.T, gaps))
    p = 1 - chdtr(len(rows), statistic)  # As aod does, which makes the smallest 0.
    figures = f"X2 = {format_numbers([statistic], 2, 1)[0]}, df = {len(rows)}, P(> X2) = {format_number(p, 2)}"
    result = {"chi2": numbers([statistic, len(rows), p], ["chi2", "df", "P"])}
    text = f"Wald test:\n----------\n\nChi-squared test:\n{figures}{'.0' * (p in (0, 1))}"
    return Report(lambda: text, ("wald.test",), {"result": constant(result)})
