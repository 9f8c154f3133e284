"""What R's ``print`` and ``summary`` show of a glm and of an lm."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.rmath.layout import named_vector_lines
from pyr_ch6.rmath.numbers import format_c, format_number, format_numbers, signif
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.rmath.sums import r_quantiles
from pyr_ch6.rmath.tables import coefficient_lines, format_p_values, zap_small

if TYPE_CHECKING:
    from pyr_ch6.models.glm.glm_model import GlmModel
    from pyr_ch6.models.glm.linear_model import LinearModel
    from pyr_ch6.models.glm.lpm_model import LpmModel


def _rounded(value: float) -> str:
    return format_number(signif(value, digits_less(3)))


def _omitted(model: "LinearModel[Any]") -> list[str]:
    count = model.origin.n_omitted
    return [f"  ({count} observation{'s' * (count > 1)} deleted due to missingness)"] if count else []


def _coefficients(model: "LinearModel[Any]") -> list[str]:
    texts = [text.replace("NaN", " NA") for text in format_numbers(model.fit.coefficients, digits_less(3))]
    return ["Coefficients:", *named_vector_lines(model.blueprint.names, texts, gap=2)]


def _coefficient_table(model: "LinearModel[Any]") -> list[str]:
    if not model.blueprint.columns:
        return ["No Coefficients"]
    n_aliased = len(model.aliased) - model.rank
    title = f"Coefficients: ({n_aliased} not defined because of singularities)" if n_aliased else "Coefficients:"
    return [
        title,
        *coefficient_lines(model.blueprint.names, model.coefficient_columns(), model.aliased, digits_less(3)),
    ]


def glm_print_lines(model: "GlmModel") -> list[str]:
    return [
        "",
        f"Call:  {model.echoed_call}",
        "",
        *(_coefficients(model) if model.blueprint.columns else ["No coefficients", ""]),
        "",
        f"Degrees of Freedom: {model.df_null} Total (i.e. Null);  {model.df_residual} Residual",
        *_omitted(model),
        f"Null Deviance:\t    {_rounded(model.null_deviance)} ",
        f"Residual Deviance: {_rounded(model.deviance)} \tAIC: {_rounded(model.aic).replace('NaN', 'NA')}",
    ]


def glm_summary_lines(model: "GlmModel") -> list[str]:
    deviances = format_numbers([model.null_deviance, model.deviance], max(digits_less(3) + 1, 5))
    width = len(str(max(model.df_null, model.df_residual)))
    return [
        *("", "Call:", model.echoed_call, ""),
        *_coefficient_table(model),
        "",
        f"(Dispersion parameter for {model.family} family taken to be {format_number(model.dispersion)})",
        "",
        f"    Null deviance: {deviances[0]}  on {model.df_null:{width}}  degrees of freedom",
        f"Residual deviance: {deviances[1]}  on {model.df_residual:{width}}  degrees of freedom",
        *_omitted(model),
        f"AIC: {format_number(model.aic, digits_less(3) + 1).replace('NaN', 'NA')}",
        "",
        f"Number of Fisher Scoring iterations: {model.iter}",
        "",
    ]


def lm_print_lines(model: "LpmModel") -> list[str]:
    coefficients = _coefficients(model) if model.blueprint.columns else ["No coefficients"]
    return ["", "Call:", model.echoed_call, "", *coefficients, ""]


def lm_summary_lines(model: "LpmModel") -> list[str]:
    lines = [
        *("", "Call:", model.echoed_call, ""),
        *_residuals(model),
        "",
        *_coefficient_table(model),
        "",
        f"Residual standard error: {_rounded(model.sigma)} on {model.df_residual} degrees of freedom",
        *_omitted(model),
    ]
    if df := model.df_null - model.df_residual:
        statistic, p_value = model.f_test
        p_text = format_p_values([p_value], digits_less(3))[0]
        shown = [
            format_c(value, f".{digits_less(3)}g").rjust(digits_less(3) + 1)
            for value in (model.r_squared, model.adj_r_squared, statistic)
        ]
        lines += [
            f"Multiple R-squared:  {shown[0]},\tAdjusted R-squared:  {shown[1]} ",
            f"F-statistic: {shown[2]} on {df} and {model.df_residual} DF,  p-value: {p_text}",
        ]
    return [*lines, ""]


def _residuals(model: "LpmModel") -> list[str]:
    weights, residuals = model.response.weights, model.residual_values("pearson")
    title = "Weighted Residuals:" if weights is not None and np.ptp(weights) else "Residuals:"
    if not model.df_residual:
        return [title, f"ALL {model.rank} residuals are 0: no residual degrees of freedom!"]
    if len(model.listed_rows) != len(residuals):
        quartiles = zap_small(r_quantiles(residuals, np.linspace(0, 1, 5)), digits_less(3) + 1)
        return [
            title,
            *named_vector_lines(["Min", "1Q", "Median", "3Q", "Max"], format_numbers(quartiles, digits_less(3))),
        ]
    names = [str(row + 1) for row in model.listed_rows]
    return [title, *named_vector_lines(names, format_numbers(residuals, digits_less(3)))]
