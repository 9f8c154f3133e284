"""Compare nested models, and choose among them."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.core.model import Model
from pyr_ch6.frames.printed_frame import printed_frame
from pyr_ch6.models.glm import stepwise
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.glm.lpm_model import LpmModel
from pyr_ch6.models.multinom.model import MultinomModel
from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_list
from pyr_ch6.rbase.models.formulas import as_formula
from pyr_ch6.rbase.models.shapes import Summarised, model_of, term_names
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

__all__ = ["add1", "anova", "aov", "drop1", "step"]

_TESTS = ("Chisq", "LRT", "F", "none")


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
