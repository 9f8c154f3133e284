"""Resampling: e1071's ``tune``, randomForest's ``tuneRF`` and boot's ``cv.glm``."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.core.settings import settings_of
from pyr_ch6.models import declaration_named
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.random_forest.model import RandomForestModel
from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of, number_of
from pyr_ch6.rbase.core.coercion import grid_of, items_of, numeric
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import vector
from pyr_ch6.rbase.models import shapes
from pyr_ch6.rbase.models.fitting import data_arguments, fit
from pyr_ch6.rbase.models.settings import setting_names, setting_value, settings_from
from pyr_ch6.rbase.models.shapes import Fields, Report, constant
from pyr_ch6.rbase.models.variables import OUTSIDE, predictor_frame, table_of
from pyr_ch6.rbase.output.summaries import summary
from pyr_ch6.rbase.vectors.factors import factor
from pyr_ch6.rmath.numbers import format_number, round_as_r
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.rmath.sums import r_mean
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.threads import Progress
from pyr_ch6.workflow import fitting
from pyr_ch6.workflow.evaluation import tuning
from pyr_ch6.workflow.evaluation.tuning import Tuning

__all__ = ["class_agreement", "cv_glm", "tune", "tune_control", "tune_rf"]

_FOREST = fitting.model_function(declaration_named("random_forest"))
_CONTROLS = {"cross": "folds", "boot.size": "boot_size", "best.model": "best_model", "error.fun": "measure"}


class TuneControl(dict[str, Any]):
    """R's list has more items, which are functions."""


fields_of.register(TuneControl, lambda x: {name: constant(item) for name, item in x.items() if name != "random"})


@r_function("tune.control", package="e1071", gives="list")
def tune_control(
    random: Any = False,
    nrepeat: Any = 1,
    *,
    sampling: Any = "cross",
    cross: Any = 10,
    fix: Any = 2 / 3,
    nboot: Any = 10,
    boot_size: Any = 0.9,
    best_model: Any = True,
    error_fun: Any = None,
) -> dict[str, Any]:
    """How ``tune`` resamples, as a list."""
    if count_of(nrepeat, "nrepeat") != 1:
        raise InputError("tune.control() is offered with nrepeat = 1 only.")
    settings = {
        "random": count_of(random, "random") or None,
        "sampling": choice_of(sampling, "sampling", ("cross", "bootstrap", "fix")),
        "cross": count_of(cross, "cross"),
        "fix": number_of(fix, "fix"),
        "nboot": count_of(nboot, "nboot"),
        "boot.size": number_of(boot_size, "boot.size"),
        "best.model": flag_of(best_model, "best.model"),
        "error.fun": error_fun,
    }
    return TuneControl(settings)


def tune(
    function: Callable[..., Any],
    formula: Any = None,
    data: Any = None,
    /,
    *,
    ranges: Any = None,
    tunecontrol: Any = None,
    **arguments: Any,
) -> Tuning:
    """``pr.tune`` with R's values, as ``fit`` takes them. ``ranges`` goes by R's names."""
    declaration = declaration_named(function.__name__)
    request, outside = data_arguments(declaration.name, formula, data, arguments)
    if any(len(item) != request["data"].n_rows for item in outside.values()):
        raise InputError("tune() needs the numbers in a formula written out, and not held in variables.")
    names, tried = setting_names(declaration), {}
    for given, choices in zip(*reversed(items_of(ranges)), strict=True) if ranges is not None and len(ranges) else ():
        name = names[choice_of(given, "A range", list(names))]
        tried[name] = [setting_value(settings_of(declaration)[name], one) for one in items_of(choices)[0]]
    control = {_CONTROLS.get(name, name): item for name, item in (tunecontrol or {}).items() if item is not None}
    settings = settings_from(declaration, arguments)
    result = tuning.tune(model=declaration.name, ranges=tried, **request, **control, **settings)
    if result.best_model is not None:
        OUTSIDE[result.best_model.origin] = outside
    is_wrapped = declaration.name in ("knn", "rpart")  # R tunes these through functions of other names.
    return replace(result, _function=f"{declaration.name}.wrapper") if is_wrapped else result


def _as_grid(table: pd.DataFrame, result: Tuning) -> pd.DataFrame:
    """R expands the ranges into a data frame, in which text is a factor."""
    model = result.best_model
    by_ours = {} if model is None else {ours: theirs for theirs, ours in setting_names(type(model.spec)).items()}
    for name in [str(name) for name in table if vector(table[name]).mode == "character"]:
        table[name] = factor(table[name], levels=list(dict.fromkeys(one[name] for one in result.grid.values())))
    return table.rename(columns=by_ours)


@fields_of.register
def _tuning(result: Tuning) -> Fields:
    def best() -> pd.DataFrame:
        place = next(k for k, one in result.grid.items() if one == result.best_parameters)
        return _as_grid(pd.DataFrame([result.best_parameters], pd.Index([place])), result)

    return {
        "best.parameters": best if result.best_parameters else None,
        "best.performance": constant(result.best_performance),
        "method": None,
        "nparcomb": constant(np.int64(len(result.grid))),
        "train.ind": None,
        "sampling": constant(result.sampling),
        "performances": lambda: _as_grid(pd.DataFrame(result.performances).set_axis(list(result.grid)), result),
        "best.model": constant(result.best_model),
    }


classes_of.register(Tuning, lambda result: ("tune",))
summary.register(Tuning, lambda result, **ignored: Report(result.summary, ("summary.tune",), _tuning(result)))


@r_function(
    "tuneRF",
    package="randomForest",
    r_names={"mtry_start": "mtryStart", "ntree_try": "ntreeTry", "step_factor": "stepFactor", "do_best": "doBest"},
    draws=True,
)
def tune_rf(
    x: Any,
    y: Any,
    mtry_start: Any = None,
    ntree_try: Any = 50,
    step_factor: Any = 2,
    improve: Any = 0.05,
    trace: Any = True,
    plot: Any = True,
    do_best: Any = False,
    **settings: Any,
) -> Any:
    """Step ``mtry`` down and then up while the out-of-bag error improves. The plot is not drawn."""
    classifies, n_columns = vector(y).mode == "factor", predictor_frame(x).shape[1]
    usual = math.floor(math.sqrt(n_columns)) if classifies else n_columns // 3
    start = usual if mtry_start is None else number_of(mtry_start, "mtryStart")
    ratio, least = number_of(step_factor, "stepFactor"), number_of(improve, "improve")
    say = print if flag_of(trace, "trace") else lambda text: None

    def grow(**own: Any) -> RandomForestModel:
        return fit(_FOREST, x, y, **settings, **own)  # type: ignore[no-any-return]

    def error_of(mtry: float, gap: str) -> float:
        forest = grow(mtry=mtry, ntree=ntree_try, keep_forest=False, keep_r_defects=True)
        error = float(forest.err_rate.to_numpy()[-1, 0] if classifies else forest.mse[-1])
        shown = f"{format_number(100 * float(round_as_r(error, 4)))}%" if classifies else format_number(error)
        say(f"mtry = {format_number(mtry)} {gap}OOB error = {shown} ")
        return error

    errors = {start: (lowest := error_of(start, " "))}
    for direction in ("left", "right"):
        say(f"Searching {direction} ...")
        mtry, gain = start, math.inf
        while gain >= least:
            following = (
                max(1, math.ceil(mtry / ratio)) if direction == "left" else min(n_columns, math.floor(mtry * ratio))
            )
            if following == mtry:
                break
            mtry = following
            errors[mtry] = error_of(mtry, "\t")
            if not lowest:
                raise InputError("The out-of-bag error is 0 already, so tuneRF() cannot measure an improvement.")
            gain = 1 - errors[mtry] / lowest
            print(f"{format_number(gain)} {format_number(least)} ")
            lowest = errors[mtry] if gain > least else lowest
    table = sorted(errors.items())
    if flag_of(do_best, "doBest"):
        return grow(mtry=min(table, key=lambda row: row[1])[0], keep_r_defects=True)
    return shapes.matrix(table, [format_number(mtry) + ".OOB" * classifies for mtry, _ in table], ("mtry", "OOBError"))


def _folds(n_rows: int, wanted: int) -> tuple[int, Any]:
    """R takes the nearest number of folds that gives them about equal sizes."""
    if not 1 < wanted <= n_rows:
        raise InputError(f"K must be from 2 to the number of rows, {n_rows:,}; got {wanted}.")
    even = np.round(n_rows / np.arange(1, n_rows // 2 + 1))
    count = int(even[np.abs(even - wanted).argmin()])
    return count, shared_stream().indices(count * math.ceil(n_rows / count), n_rows) % count


@r_function("cv.glm", package="boot", r_names={"k": "K"}, draws=True)
def cv_glm(data: Any, glmfit: Any, cost: Any = None, k: Any = None) -> Report:
    """A glm's cross-validated cost, raw and adjusted, as ``delta``. By default each row is left out in turn."""
    model: GlmModel = shapes.model_of(glmfit, GlmModel, "cv.glm")
    origin, outside, y = model.origin, OUTSIDE.get(model.origin, {}), model.response.y
    if origin.given or any(len(item) == len(data) for item in outside.values()) or len(data) != origin.n_rows:
        raise InputError(
            "cv.glm() needs a glm of all the rows of data, without gaps, weights or variables from outside."
        )
    count, folds = _folds(len(y), len(y) if k is None else round(number_of(k, "K")))

    def cost_of(truth: Any, predicted: Any) -> float:
        return r_mean((truth - predicted) ** 2) if cost is None else number_of(cost(truth, predicted), "The cost")

    raw, adjustment = 0.0, cost_of(y, np.asarray(model.fitted_values))
    with Progress("Cross-validating", count) as progress:
        for fold in np.unique(folds):
            progress.show(fold)
            held_out = folds == fold
            refit = fitting.fit(model.blueprint.terms.source, table_of(data[~held_out], outside), model.spec)
            means = np.asarray(fitting.predict(refit, table_of(data, outside), "response"))
            raw += held_out.mean() * cost_of(y[held_out], means[held_out])
            adjustment -= held_out.mean() * cost_of(y, means)
    return shapes.partial_list("call K delta seed", {"K": count, "delta": np.array([raw, raw + adjustment])})


@r_function("classAgreement", package="e1071", gives="list")
def class_agreement(tab: Any) -> dict[str, Any]:
    """Of a two-way table: the share on the diagonal, Cohen's kappa, and Rand's index, raw and corrected."""
    cells = grid_of(numeric(tab, "tab"))
    if cells.ndim != 2:
        raise InputError("classAgreement() needs a two-way table.")
    rows, columns, total, size = cells.sum(axis=1), cells.sum(axis=0), cells.sum(), min(cells.shape)
    share, by_chance = cells.trace() / total, rows[:size] @ columns[:size] / total**2
    both, by_row, by_column, pairs = ((part * (part - 1) / 2).sum() for part in (cells, rows, columns, total))
    expected = by_row * by_column / pairs
    return {
        "diag": share,
        "kappa": (share - by_chance) / (1 - by_chance),
        "rand": 1 + (2 * both - by_row - by_column) / pairs,
        "crand": (both - expected) / ((by_row + by_column) / 2 - expected),
    }
