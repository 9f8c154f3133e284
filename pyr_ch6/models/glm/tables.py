"""Compare nested models: R's ``anova`` and ``drop1``, for a glm and for an lm."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from pyr_ch6.algorithms.glm.family import GAUSSIAN
from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.labelled import DataFrame
from pyr_ch6.models.glm.formulas import Term, labelled_terms, scope_terms, uncontained, without_dot
from pyr_ch6.rsyntax.printer import deparse, label
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, SettingError, suggestion, warn
from pyr_ch6.runtime.threads import Progress

if TYPE_CHECKING:
    from pyr_ch6.models.glm.linear_model import LinearModel

_Model: TypeAlias = "LinearModel[Any]"
Test: TypeAlias = Literal["Chisq", "LRT", "F", "none"]

_FORMULA_WIDTH = 60
_TESTS = {"Chisq": "Chisq", "Chi": "Chisq", "LRT": "Chisq", "F": "F", "none": "none"}


class Size(NamedTuple):
    """What the tables need of one fit."""

    rank: int
    deviance: float


class Style(NamedTuple):
    """R lays out the tables of an lm in sums of squares, and those of a glm in deviances."""

    is_lm: bool
    description: str = ""


def columns_of_terms(blueprint: Blueprint) -> list[list[int]]:
    columns: list[list[int]] = [[] for _ in blueprint.terms.terms]
    for position, column in enumerate(blueprint.columns):
        if column.term >= 0:
            columns[column.term].append(position)
    return columns


def formula_text(model: _Model) -> str:
    return deparse(without_dot(model.r_formula, model.origin.data_columns), _FORMULA_WIDTH)


def checked_penalty(k: object) -> float:
    if not isinstance(k, Real) or not 0 <= float(k) < math.inf:
        raise SettingError(f"k must be a number from 0, such as 2 for the AIC or log(n) for the BIC; got {k!r:.80}.")
    return float(k)


def refits(model: _Model, x: Predictors, choices: Sequence[Sequence[int]]) -> list[Size]:
    """Fit the model's response to each choice of columns."""
    sizes: list[Size] = []
    with Progress("Refitting", len(choices)) as progress:
        for columns in choices:
            progress.show(len(sizes))
            sizes.append(model.refit(x.select(columns)))
    return sizes


def without_each(model: _Model, terms: Sequence[Term]) -> list[Size]:
    blueprint, x = model.blueprint, model.training_predictors()
    columns = dict(zip(labelled_terms(blueprint.terms), map(set, columns_of_terms(blueprint)), strict=True))
    return refits(model, x, [[j for j in range(len(x)) if j not in columns[term]] for term in terms])


def criterion(model: _Model, k: float) -> float:
    """R's ``extractAIC``, which for an lm leaves out the constants."""
    if model.table_style.is_lm:
        return float(_misfit(model, np.array(model.deviance))) + k * model.rank
    return model.aic + (k - 2) * model.rank


def single_term_columns(model: _Model, sizes: Sequence[Size], k: float) -> dict[str, Floats]:
    """The columns for the model itself, and for others that each differ from it by one term."""
    ranks, deviances = np.array([(model.rank, model.deviance), *sizes]).T
    deviances[ranks == model.rank] = model.deviance  # The same model, but for rounding.
    df, misfit = np.abs(ranks - model.rank), _misfit(model, deviances)
    df[0] = np.nan
    with np.errstate(invalid="ignore"):
        aic = criterion(model, k) + (misfit - misfit[0]) + k * (ranks - model.rank)
    if model.table_style.is_lm:
        return {"Df": df, "Sum of Sq": np.abs(deviances - model.deviance) + 0 * df, "RSS": deviances, "AIC": aic}
    return {"Df": df, "Deviance": deviances} | ({} if model.chosen_family.quasi else {"AIC": aic})


def _misfit(model: _Model, deviances: Floats) -> Floats:
    """Minus twice the log likelihood, but for a constant."""
    if model.chosen_family.distribution != GAUSSIAN:
        return deviances / model.dispersion
    n_rows = model.origin.n_rows
    with np.errstate(divide="ignore"):
        return n_rows * np.log(deviances / n_rows)


def drop1(model: _Model, scope: str | Sequence[str] | None, test: str | None, k: float) -> DataFrame:
    test, k, labels = _checked_test(model, test, "none"), checked_penalty(k), labelled_terms(model.blueprint.terms)
    terms = uncontained(labels)
    if scope is not None:
        formula = " + ".join(map(str, scope)) or "1" if isinstance(scope, list | tuple) else scope
        wanted = scope_terms(formula, model.blueprint.terms, model.origin.data_columns)
        for term, name in wanted.items():
            if term not in labels:
                raise SettingError(f"The model has no term {name!r}. {suggestion(name, labels.values(), 'terms')}")
        terms = list(wanted)
    names = [labels[term] for term in terms]
    if model.r_fit is not None:
        return _from_r(model, "drop1", {"scope": tuple(names), "test": test, "k": k})
    return single_term_table(model, names, without_each(model, terms), test, k, adds=False)


def single_term_table(
    model: _Model, names: Sequence[str], sizes: Sequence[Size], test: str | None, k: float, adds: bool
) -> DataFrame:
    """The table of ``drop1`` or, with ``adds``, of ``add1``."""
    columns, sign = single_term_columns(model, sizes, k), -1 if adds else 1
    df, deviances = columns["Df"], columns["RSS" if model.table_style.is_lm else "Deviance"]
    if test == "F":
        rise = np.maximum(sign * (deviances - model.deviance), 0)
        larger, left = (deviances, model.df_residual - df) if adds else (model.deviance, model.df_residual)
        columns |= _f_test("F value", rise, df, _ratio(larger, left), left)
    elif test in ("Chisq", "LRT"):
        misfit = _misfit(model, deviances)
        statistic = np.maximum(sign * (misfit - misfit[0]), 0) + 0 * df
        if not model.table_style.is_lm:
            columns["LRT" if model.dispersion == 1 else "scaled dev."] = statistic
        columns |= _chi_squared_test(statistic, df)
    heading = [f"Single term {'additions' if adds else 'deletions'}", "", "Model:", formula_text(model)]
    return _table(heading, ["<none>", *names], columns)


def anova(model: _Model, others: Sequence[_Model], test: str | None) -> DataFrame:
    test = _checked_test(model, test, "F" if model.chosen_family.estimates_dispersion else "Chisq")
    for other in others:
        _check_comparable(model, other)
    fits = [each.r_fit for each in (model, *others) if each.r_fit is not None]
    if len(fits) > len(others):
        return _from_r(model, "anova", {"others": [fit.rds() for fit in fits[1:]], "test": test})
    if others:
        return _between_models([model, *others], test)
    blueprint, x = model.blueprint, model.training_predictors()
    ends = np.cumsum([x.has_intercept, *map(len, columns_of_terms(blueprint))])
    sizes = [*refits(model, x, [range(end) for end in ends[:-1]]), Size(model.rank, model.deviance)]
    ranks, deviances = np.array(sizes).T
    df, falls = np.diff(ranks, prepend=np.nan), np.maximum(-np.diff(deviances, prepend=np.nan), 0)
    names, response = list(labelled_terms(blueprint.terms).values()), f"Response: {label(model.r_formula.operands[0])}"
    if model.table_style.is_lm:
        shown = df > 0
        df, sums = np.append(df[shown], model.df_residual), np.append(falls[shown], model.deviance)
        columns = {"Df": df, "Sum Sq": sums, "Mean Sq": _ratio(sums, df)}
        columns |= _f_test("F value", np.append(sums[:-1], np.nan), df, model.dispersion, model.df_residual)
        names = [name for name, has_df in zip(names, shown[1:], strict=True) if has_df]
        return _table(["Analysis of Variance Table", "", response], [*names, "Residuals"], columns)
    columns = {"Df": df, "Deviance": falls, "Resid. Df": model.nobs - ranks, "Resid. Dev": deviances}
    heading = ["Analysis of Deviance Table", "", model.table_style.description, "", response, ""]
    heading += ["Terms added sequentially (first to last)", "", ""]
    return _table(heading, ["NULL", *names], columns | _test_columns(model, test, falls, df))


def _check_comparable(model: _Model, other: _Model) -> None:
    if type(other) is not type(model):
        hint = " Name a test with test=." if isinstance(other, str) else ""
        raise SettingError(f"anova compares {model.spec.name} models; got {type(other).__name__}.{hint}")
    if other.origin.n_rows != model.origin.n_rows:
        raise InputError(
            f"models were not all fitted to the same size of dataset: {model.origin.n_rows:,} and "
            f"{other.origin.n_rows:,} rows. Drop the incomplete rows first, and fit each model to what is left."
        )
    if not np.array_equal(other.response.y, model.response.y):
        raise InputError("The models have different responses or rows, so their deviances cannot be compared.")


def _between_models(models: Sequence[_Model], test: str) -> DataFrame:
    residual_df, deviances = np.array([(each.df_residual, each.deviance) for each in models]).T
    df, falls = -np.diff(residual_df, prepend=np.nan), -np.diff(deviances, prepend=np.nan)
    is_lm = models[0].table_style.is_lm
    titles = ("Res.Df", "RSS", "Df", "Sum of Sq") if is_lm else ("Resid. Df", "Resid. Dev", "Df", "Deviance")
    columns = dict(zip(titles, (residual_df, deviances, df, falls), strict=True))
    numbers, width = [str(number + 1) for number in range(len(models))], len(str(len(models)))
    heading = [f"Analysis of {'Variance' if is_lm else 'Deviance'} Table", ""]
    heading += [f"Model {number:>{width}}: {formula_text(each)}" for number, each in zip(numbers, models, strict=True)]
    return _table(heading, numbers, columns | _test_columns(models[residual_df.argmin()], test, falls, df))


def _checked_test(model: _Model, test: str | None, default: str) -> str:
    if test is not None and not (isinstance(test, str) and test in _TESTS):
        raise SettingError(f"test must be 'Chisq', 'F' or 'none'; got {test!r:.80}.")
    if test == "F" and not model.chosen_family.estimates_dispersion and model.r_fit is None:
        warn("An F test is inappropriate for a family whose dispersion is fixed. Use test='Chisq', or a quasi family.")
    return default if test is None else _TESTS[test]


def _test_columns(largest: _Model, test: str, falls: Floats, df: Floats) -> dict[str, Floats]:
    """Test changes in deviance against the dispersion of the largest model."""
    if test == "F":
        residual_df = largest.df_residual if largest.chosen_family.estimates_dispersion else math.inf
        return _f_test("F", falls, df, largest.dispersion, residual_df)
    return {} if test == "none" else _chi_squared_test(_ratio(falls, largest.dispersion) * np.sign(df), df)


def _ratio(above: Floats | float, below: Floats | float) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(above, below)


def _chi_squared_test(statistic: Floats, df: Floats) -> dict[str, Floats]:
    from scipy.special import chdtrc

    return {"Pr(>Chi)": np.where((df == 0) | (statistic < 0), np.nan, chdtrc(np.abs(df), statistic))}


def _f_test(title: str, falls: Floats, df: Floats, dispersion: float, residual_df: Any) -> dict[str, Floats]:
    from scipy.special import chdtrc, fdtrc

    statistic = _ratio(_ratio(falls, df), dispersion)
    statistic[(df == 0) | (statistic < 0)] = np.nan
    df = np.abs(df)
    tails = chdtrc(df, statistic * df) if np.isinf(residual_df).all() else fdtrc(df, residual_df, statistic)
    return {title: statistic, "Pr(>F)": tails}


def _table(heading: list[str], names: Sequence[str], columns: Mapping[str, Floats]) -> DataFrame:
    return _frame(columns, names, heading)


def _from_r(model: _Model, function: str, options: Mapping[str, Any]) -> DataFrame:
    assert model.r_fit is not None
    table = model.r_fit.derive(function, options)[1]
    return _frame(table["columns"], table["names"], table["text"], has_table=True)


def _frame(columns: Mapping[str, Floats], names: Sequence[str], lines: list[str], has_table: bool = False) -> DataFrame:
    from pyr_ch6.frames.printed_frame import printed_frame

    return printed_frame(columns, names, lines, has_table)
