"""What R prints of a multinom."""

from collections.abc import Sequence

import numpy as np

from pyr_ch6.algorithms.multinom.bfgs import TRACE_EVERY
from pyr_ch6.algorithms.multinom.fit import MultinomFit
from pyr_ch6.rmath.layout import named_vector_lines, number_matrix_lines
from pyr_ch6.rmath.numbers import format_number, format_numbers
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.runtime.arrays import Floats


def coefficient_lines(fit: MultinomFit, levels: Sequence[str], names: Sequence[str]) -> list[str]:
    if fit.softmax:
        return number_matrix_lines(levels[1:], names, fit.coefficients, digits_less())
    return named_vector_lines(names, format_numbers(fit.coefficients[0], digits_less()))


def summary_lines(
    fit: MultinomFit, levels: Sequence[str], names: Sequence[str], errors: Floats, ratios: Floats | None
) -> list[str]:
    """``ratios`` are the Wald statistics, if they were asked for."""
    if not fit.softmax:
        tables = [fit.coefficients, errors, *([] if ratios is None else [ratios])]
        titles = ("Values", "Std. Err.", "Value/SE")[: len(tables)]
        return number_matrix_lines(
            names, titles, list(zip(*(table[0] for table in tables), strict=True)), digits_less()
        )
    lines = [
        *coefficient_lines(fit, levels, names),
        "",
        "Std. Errors:",
        *number_matrix_lines(levels[1:], names, errors, digits_less()),
    ]
    if ratios is not None:
        lines += ["", "Value/SE (Wald statistics):", *number_matrix_lines(levels[1:], names, ratios, digits_less())]
    return lines


def framed(call: str, body: list[str], deviance: float, aic: float) -> list[str]:
    ending = [f"Residual Deviance: {format_number(deviance)} ", f"AIC: {format_number(aic)} "]
    return ["Call:", call, "", "Coefficients:", *body, "", *ending]


def trace_lines(fit: MultinomFit, objectives: Floats, n_weights: int, maxit: int) -> list[str]:
    return [
        f"# weights:  {n_weights} ({fit.coefficients.size} variable)",
        f"initial  value {objectives[0, 0]:f} ",
        *(
            f"iter{TRACE_EVERY * k:4d} value {value:f}"
            for (k, _), value in np.ndenumerate(objectives)
            if k and value >= 0
        ),
        f"final  value {fit.deviance / 2:f} ",
        "converged" if fit.converged else f"stopped after {maxit} iterations",
    ]
