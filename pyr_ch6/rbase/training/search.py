"""caret's ``train``: try each setting on each resample, and fit the best to all the rows."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.files.names import make_names
from pyr_ch6.rbase.core.arguments import count_of, flag_of, texts_of
from pyr_ch6.rbase.core.cells import shown_cells
from pyr_ch6.rbase.core.coercion import field_of, items_of, stored
from pyr_ch6.rbase.core.values import is_frame, vector
from pyr_ch6.rbase.evaluation.confusion import post_resample
from pyr_ch6.rbase.evaluation.preprocessing import Preprocessing, pre_process
from pyr_ch6.rbase.evaluation.splits import down_sample, up_sample
from pyr_ch6.rbase.frames import tables
from pyr_ch6.rbase.frames.merging import merge
from pyr_ch6.rbase.models.predicting import predict
from pyr_ch6.rbase.training.control import USE_TUNE, Control, train_control
from pyr_ch6.rbase.training.methods import METHODS, Method, levels_of
from pyr_ch6.rbase.training.rows import training_rows
from pyr_ch6.rbase.training.trained import Trained, get_train_perf
from pyr_ch6.rbase.vectors.factors import as_factor
from pyr_ch6.rmath.draws import set_seed
from pyr_ch6.rmath.stream import shared_stream, stream_for
from pyr_ch6.runtime.arrays import Array, Ints
from pyr_ch6.runtime.errors import InputError, listing, noting_warnings, warn
from pyr_ch6.runtime.threads import Progress
from pyr_ch6.workflow.evaluation.measures import mean_and_sd

__all__ = ["get_train_perf", "train"]

_LOSSES = ("RMSE", "logLoss", "MAE")
_TRIAL_ROWS = 10


def _checked_response(y: Any, name: str, control: Control) -> Any:
    read = vector(as_factor(y) if vector(y).mode == "character" else y).bare()
    if read.missing().any() or read.mode == "logical" or read.ordered:
        raise InputError("train() needs a response of numbers or an unordered factor, without missing values.")
    if not (METHODS[name].classifies if read.levels else METHODS[name].regresses):
        kind = "numbers" if read.levels else "a factor"
        raise InputError(f"The method {name!r} is offered for a response that is {kind}. {USE_TUNE}")
    if absent := [level for k, level in enumerate(read.levels) if k not in read.data]:
        raise InputError(f"No row has the class {listing(absent)}. Use droplevels() first.")
    if control.has_probabilities and tuple(make_names(list(read.levels))) != read.levels:
        raise InputError("As in R, classProbs needs classes that are valid names, unlike 0 and 1. Use make.names().")
    if not read.levels and len(np.unique(read.data)) == 2:
        warn("As in R, a response of two numbers gives a regression. For classification, make it a factor.")
    return pd.Series(stored(read))


def _given_grid(grid: Any, method: Method) -> Array:
    columns, names = items_of(grid)
    if not is_frame(grid) or [name.removeprefix(".") for name in names or ()] != [method.parameter] or grid.empty:
        raise InputError(f"tuneGrid must be a data frame with the one column {method.parameter}.")
    if method.parameter == "intercept" and not vector(columns[0]).data.all():
        raise InputError(f'The method "lm" is offered with an intercept. {USE_TUNE}')
    return np.asarray(columns[0])


@dataclass(frozen=True)
class _Search:
    method: Method
    control: Control
    x: pd.DataFrame
    y: Any
    steps: list[str]
    settings: dict[str, Any]

    def fit(self, rows: Any, tried: Any) -> tuple[Any, Preprocessing | None]:
        x = self.x.iloc[rows].reset_index(drop=True) if isinstance(rows, np.ndarray) else self.x
        y = self.y.iloc[rows]
        if self.control.sampling:
            x, y = (down_sample if self.control.sampling == "down" else up_sample)(x, y, list=True).values()
        preprocessing = pre_process(x, self.steps) if self.steps else None
        tuned = {} if self.method.parameter in ("parameter", "intercept") else {self.method.parameter: tried}
        x = x if preprocessing is None else predict(preprocessing, x)
        return self.method.fit(x, y, **self.settings | tuned), preprocessing

    def held_out(self, model: Any, preprocessing: Preprocessing | None, rows: Ints) -> pd.DataFrame:
        x, levels = self.x.iloc[rows].reset_index(drop=True), levels_of(self.y)
        x = x if preprocessing is None else predict(preprocessing, x)
        columns = {"pred": stored(self.method.predict(model, x, levels)), "obs": self.y.array[rows]}
        shares = {}
        if self.control.has_probabilities and levels:
            shares = dict(zip(levels, self.method.probabilities(model, x, levels).T, strict=True))
        numbers = {"rowIndex": rows + 1}
        return pd.DataFrame(columns | (numbers | shares if self.method.model == "rpart" else shares | numbers))

    def resample(self, name: str, rows: Ints, others: Ints, grid: Array, seeds: Ints) -> Iterator[tuple[Any, Any]]:
        """Each setting with its predictions. One tree serves every cp, by pruning."""
        for tried, text, seed in zip(grid, shown_cells(vector(grid[: len(seeds)]), 4), seeds, strict=False):
            set_seed(int(seed))
            step = f"{name}: {self.method.parameter}={text} "
            self.say(f"+ {step}")
            with noting_warnings(silently=True):
                model, preprocessing = self.fit(rows, tried)
            if self.control.method == "oob":
                yield tried, pd.DataFrame({"pred": stored(field_of(model, "predicted")), "obs": self.y.array})
                continue
            with noting_warnings(silently=True):
                models = {cp: model.prune(cp) for cp in grid[1:]} if self.method.model == "rpart" else {}
                found = [
                    (key, self.held_out(one, preprocessing, others)) for key, one in {tried: model, **models}.items()
                ]
            self.say(f"- {step}")
            yield from found

    def say(self, text: str) -> None:
        if self.control.is_verbose:
            print(text)

    def scores(self, predictions: pd.DataFrame, name: str) -> dict[str, float]:
        levels = levels_of(self.y)
        with noting_warnings(silently=True), np.errstate(all="ignore"):
            if self.control.method == "oob":
                found = vector(post_resample(predictions["pred"], predictions["obs"]))
            else:
                found = vector(
                    self.control.summary(predictions, np.array(levels, dtype=object) if levels else None, name)
                )
        if not found.names:
            raise InputError("summaryFunction must return named numbers.")
        return dict(zip(found.names, found.data.tolist(), strict=True))

    def trial_scores(self, name: str) -> dict[str, float]:
        """Without resampling, caret learns the measures' names from some made-up predictions."""
        stream, levels, n_rows = shared_stream(), levels_of(self.y), len(self.y)
        count = min(_TRIAL_ROWS, n_rows)
        pool = pd.Categorical.from_codes(np.arange(count) % len(levels), pd.Index(levels)) if levels else self.y.array
        trial = {column: pool[stream.indices(len(pool), count)] for column in ("pred", "obs")}
        trial |= {level: stream.uniforms(count) for level in levels if self.control.has_probabilities}
        return self.scores(pd.DataFrame(trial | {"rowIndex": stream.indices(n_rows, count) + 1}), name)


def _resampled(search: _Search, name: str, samples: dict[str, Ints], grid: Array) -> tuple[Any, Any, Any, int]:
    """Each setting's scores and predictions on each resample, its confusion counts, and the seed for the last fit."""
    control, parameter, everything = search.control, search.method.parameter, np.arange(len(search.y))
    grid, n_fits = (np.sort(grid), 1) if name == "rpart" else (grid, len(grid))
    seeds = shared_stream().indices(10**6, len(samples) * n_fits + 1) + 1
    scores, predictions = [], []
    counts: dict[Any, Any] = defaultdict(int)
    with Progress("Resampling", len(samples)) as progress:
        for k, (label, rows) in enumerate(samples.items()):
            progress.show(k)
            own = np.delete(everything, k) if control.method == "LOOCV" else rows - 1
            its_seeds = seeds[k * n_fits : (k + 1) * n_fits]
            for tried, found in search.resample(label, own, np.setdiff1d(everything, own), grid, its_seeds):
                if levels_of(search.y) and control.method not in ("LOOCV", "oob"):
                    counts[tried] += np.asarray(tables.table(found["pred"], found["obs"]))
                if control.method != "LOOCV":
                    scores.append({**search.scores(found, name), parameter: tried, "Resample": label})
                if control.method == "LOOCV" or control.kept_predictions != "none":
                    predictions.append(found.assign(**{parameter: tried, "Resample": label}))
    pooled = pd.concat(predictions, ignore_index=True) if predictions else None
    if pooled is not None and control.method == "LOOCV":
        scores = [{**search.scores(part, name), parameter: tried} for tried, part in pooled.groupby(parameter)]
    return pd.DataFrame(scores), pooled, counts, int(seeds[-1])


def _results(scores: pd.DataFrame, parameter: str, measures: list[str], method: str) -> pd.DataFrame:
    rows = []
    for tried, part in scores.groupby(parameter):
        means, spreads = zip(*(mean_and_sd(part[name].to_numpy()) for name in measures), strict=True)
        row = dict(zip(measures, means, strict=True))
        if method not in ("LOOCV", "oob"):
            row |= {f"{name}SD": spread for name, spread in zip(measures, spreads, strict=True)}
        rows.append(row | {parameter: tried} if method == "oob" else {parameter: tried} | row)
    return pd.DataFrame(rows)


def train(
    first: Any,
    second: Any = None,
    /,
    *,
    method: Any = "rf",
    pre_process: Any = None,
    metric: Any = None,
    maximize: Any = None,
    tr_control: Any = None,
    tune_grid: Any = None,
    tune_length: Any = None,
    **arguments: Any,
) -> Trained:
    """caret's ``train``, from a formula and data or from predictors and a response. Other arguments are the model's."""
    name, control = texts_of(method)[0], tr_control or train_control()
    if name not in METHODS:
        raise InputError(f"train() is offered with the methods {listing(METHODS)}. {USE_TUNE}")
    chosen, parameter, is_single = METHODS[name], METHODS[name].parameter, control.method == "none"
    x, y, blueprint, shape = training_rows(first, second, arguments)
    search = _Search(chosen, control, x, _checked_response(y, name, control), texts_of(pre_process), arguments)
    if control.method == "oob" and not (name == "rf" and levels_of(search.y)):
        raise InputError(f'"oob" is offered for a forest of classes. {USE_TUNE}')
    if x.isna().any(axis=None) and name not in ("rpart", "treebag") and "medianImpute" not in search.steps:
        raise InputError("The predictors have missing values. Drop or impute them first.")

    samples = control.samples(search.y, stream_for(int(shared_stream().indices(2**31 - 1, 1, True)[0]) + 1))
    length = (1 if is_single else 3) if tune_length is None else max(count_of(tune_length, "tuneLength"), 1)
    grid = pd.unique(chosen.grid(x, search.y, length) if tune_grid is None else _given_grid(tune_grid, chosen))
    counts: dict[Any, Any] = {}
    if is_single:
        if len(grid) > 1:
            raise InputError('With the method "none", tuneGrid must have one row.')
        measures, scores, predictions, seed = list(search.trial_scores(name)), None, None, None
        results = pd.DataFrame(columns=[*measures, parameter], dtype=np.float64)
    else:
        scores, predictions, counts, seed = _resampled(search, name, samples, grid)
        measures = [column for column in scores if column not in (parameter, "Resample")]
        results = _results(scores, parameter, measures, control.method)

    wanted = ("Accuracy" if levels_of(search.y) else "RMSE") if metric is None else texts_of(metric)[0]
    is_gain = wanted not in _LOSSES if maximize is None else flag_of(maximize, "maximize")
    if wanted not in measures:
        warn(f"The metric {wanted!r} is not among the measures, so {measures[0]} is used, as in R.")
        wanted = measures[0]
    best = pd.DataFrame({parameter: grid})
    if seed is not None:
        ranked = results[wanted].iloc[:: -1 if chosen.larger_is_simpler else 1].dropna()
        if ranked.empty:
            raise InputError(f"{wanted} is missing in every resample.")
        best = results.loc[[ranked.idxmax() if is_gain else ranked.idxmin()], [parameter]]
        search.say("Aggregating results" + "\nSelecting tuning parameters" * (len(grid) > 1))
        set_seed(seed)
    winner = best[parameter].iloc[0]
    described = "final model" if len(grid) == 1 and not is_single else f"{parameter} = {_short(winner)}"
    search.say(f"Fitting {described} on full training set")
    model, preprocessing = search.fit(slice(None), 0 if name == "rpart" else winner)
    model = model.prune(winner) if name == "rpart" else model
    sizes = [len(x) - 1 if control.method == "LOOCV" else len(rows) for rows in samples.values()]
    if control.method in ("LOOCV", "oob", "none"):
        scores, predictions = None, None
    kept = _kept(scores, best, control.kept_resamples), _kept(predictions, best, control.kept_predictions)
    if kept[0] is not None and control.kept_resamples == "final":
        del kept[0][parameter]
    facts = blueprint, x, search.y, shape, search.steps, preprocessing, model, sizes, wanted, is_gain, measures
    return Trained(name, control, *facts, results, best, *kept, counts.get(winner))


def _short(setting: Any) -> str:
    return shown_cells(vector(setting), 3, quote=False)[0]


def _kept(rows: pd.DataFrame | None, best: pd.DataFrame, which: str) -> pd.DataFrame | None:
    """R picks the best setting's rows by merging, which shuffles them."""
    return None if rows is None or which == "none" else rows if which == "all" else merge(best, rows)
