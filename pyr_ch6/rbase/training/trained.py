"""What ``train`` returns: its text, fields, predictions and plot."""

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.counts import CrossCounts
from pyr_ch6.rbase.core.arguments import choice_of
from pyr_ch6.rbase.core.cells import shown_cells
from pyr_ch6.rbase.core.coercion import stored, strings
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import labels, vector
from pyr_ch6.rbase.evaluation.preprocessing import Preprocessing
from pyr_ch6.rbase.models import shapes
from pyr_ch6.rbase.models.predicting import predict, predicts
from pyr_ch6.rbase.models.shapes import Fields, Report, constant
from pyr_ch6.rbase.models.variables import predictor_frame
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.output.summaries import summary
from pyr_ch6.rbase.training.control import Control
from pyr_ch6.rbase.training.methods import METHODS, Method, levels_of
from pyr_ch6.rbase.training.neighbours import Neighbours
from pyr_ch6.rbase.training.rows import encoded
from pyr_ch6.rbase.vectors.maths import round_
from pyr_ch6.runtime.errors import InputError, listing
from pyr_ch6.workflow.evaluation.plots import plot_tuning

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ORDER = """method modelInfo modelType results pred bestTune call dots metric control finalModel preProcess trainingData
    ptype resample resampledCM perfNames maximize yLimits times levels terms? coefnames? contrasts? xlevels?"""
_MOST_SIZES = 6
_NORMS = {
    "overall": "percentual average cell counts across resamples",
    "average": "average cell counts across resamples",
    "none": "un-normalized aggregated counts",
}


def shown(numbers: Any) -> list[str]:
    return shown_cells(vector(numbers), quote=False)


@dataclass(frozen=True, eq=False, repr=False)
class Trained:
    """caret's ``train`` object. ``x`` and ``y`` are the training rows before any preprocessing.

    ``shape`` counts the rows and predictors as they were given. ``counts`` is the confusion matrix of all resamples.
    """

    name: str
    control: Control
    blueprint: Blueprint | None
    x: pd.DataFrame
    y: Any
    shape: tuple[int, int]
    steps: list[str]
    preprocessing: Preprocessing | None
    model: Any
    sizes: list[int]
    metric: str
    maximize: bool
    measures: list[str]
    results: pd.DataFrame
    best: pd.DataFrame
    resamples: pd.DataFrame | None
    predictions: pd.DataFrame | None
    counts: Any

    @property
    def method(self) -> Method:
        return METHODS[self.name]

    def __repr__(self) -> str:
        return "\n".join(
            [f"{self.method.title} ", "", *self._data_lines(), "", *self._plan_lines(), *self._result_lines()]
        )

    def _data_lines(self) -> list[str]:
        levels, width = levels_of(self.y), len(str(max(self.shape)))
        count = f"{self.shape[1]:{width}}"
        lines = [f"{self.shape[0]:{width}} samples", f"{count} predictor{'s' * (count > '1')}"]
        classes = ", ".join(f"'{level}'" for level in levels)
        return lines + [f"{len(levels):{width}} classes: {classes} "] * bool(levels)

    def _plan_lines(self) -> list[str]:
        lines = ["No pre-processing"]
        if (made := self.preprocessing) is not None:
            counts: dict[str, tuple[str, Any]] = {
                "center": ("centered", made.mean),
                "scale": ("scaled", made.std),
                "range": ("re-scaling to [0, 1]", made.ranges),
                "medianImpute": ("median imputation", made.median),
                "pca": ("principal component signal extraction", () if made.rotation is None else made.rotation),
            }
            listed = [counts[step] for step in dict.fromkeys([*self.steps, "center", "scale"]) if step in counts]
            listed += [("ignore", made.ignored), ("remove", made.removed)]
            text = ", ".join(f"{title} ({len(names)})" for title, names in listed if len(names))
            lines = textwrap.wrap(f"Pre-processing: {text or ' (None)'}", 71, subsequent_indent=" ")
        if self.control.method != "oob":
            lines.append(f"Resampling: {self.control.title(len(self.sizes))} ")
        if self.control.method not in ("oob", "none"):
            sizes = [*map(str, self.sizes[:_MOST_SIZES]), *["..."] * (len(self.sizes) >= _MOST_SIZES)]
            lines.append(f"Summary of sample sizes: {', '.join(sizes)} ")
        if way := self.control.sampling:  # The spelling is caret's.
            lines += [f"Addtional sampling using {way}-sampling{' prior to pre-processing' * bool(made)}", ""]
        return lines

    def _result_lines(self) -> list[str]:
        if self.results.empty:
            return []
        parameter, is_tuned = self.method.parameter, len(self.results) > 1
        columns = [[name, *_aligned(self.results[name])] for name in [parameter] * is_tuned + self.measures]
        columns = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
        lines = [f"Resampling results{' across tuning parameters' * is_tuned}:", ""]
        lines += [*("  " + "  ".join(row) for row in zip(*columns, strict=True)), ""]
        (best,) = shown(self.best[parameter])
        if not is_tuned:
            return lines + [f"Tuning parameter '{parameter}' was held constant at a value of {best}"] * (best != "none")
        side = "largest" if self.maximize else "smallest"
        lines.append(f"{self.metric} was used to select the optimal model using the {side} value.")
        return [*lines, f"The final value used for the model was {parameter} = {best}."]

    def confusion(self, norm: Any) -> Report:
        if self.counts is None:
            raise InputError(
                "As in R, confusionMatrix() needs a model of classes, resampled otherwise than by LOOCV or oob."
            )
        way, n_resamples = choice_of(norm, "norm", list(_NORMS)), len(self.sizes)
        cells = {
            "none": self.counts,
            "average": self.counts / n_resamples,
            "overall": self.counts / self.counts.sum() * 100,
        }
        rows, columns = [labels(levels_of(self.y), title) for title in ("Prediction", "Reference")]
        shares, title = CrossCounts(cells[way], rows, columns), f"{self.control.title(n_resamples)} Confusion Matrix"
        accuracy = f" Accuracy (average) : {np.trace(self.counts) / self.counts.sum():.4g}"

        def text() -> str:
            rounded = lines_of(round_(shares, 1), Style())
            return "\n".join(
                [f"{title} ", "", f"(entries are {_NORMS[way]})", " ", *rounded, " " * len(accuracy), accuracy, ""]
            )

        fields = {"table": shares, "norm": way, "B": np.int64(n_resamples), "text": title}
        return Report(text, ("confusionMatrix.train",), {name: constant(item) for name, item in fields.items()})

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the score against the tuned setting."""
        if len(self.results) < 2:
            raise InputError("There is no tuning parameter with more than one value.")
        grid = [{self.method.parameter: float(tried)} for tried in self.results[self.method.parameter]]
        return plot_tuning(grid, self.results[self.metric].to_numpy(), self.best.index[0], self.metric, ax)

    def rows(self, newdata: Any, drops_gaps: bool) -> pd.DataFrame:
        """New data as the model takes it."""
        if newdata is None:
            x = self.x
        elif self.blueprint is not None:
            x = encoded(self.blueprint, newdata)
            x = x.dropna() if drops_gaps else x
        else:
            x = predictor_frame(newdata)
            if absent := [name for name in self.x if name not in x]:
                raise InputError(f"The new data lacks {listing(absent)}, which the model needs.")
            x = x[list(self.x)]
        x = x if self.preprocessing is None else predict(self.preprocessing, x)
        if self.name not in ("rpart", "treebag") and x.isna().any(axis=None):
            raise InputError("The new data has missing values. Drop or impute them first.")
        return x


def _aligned(numbers: Any) -> list[str]:
    cells = shown(numbers)
    return [cell.replace("NA", "NaN").rjust(max(map(len, cells))) for cell in cells]


@predicts(Trained)
def _predicted(object: Trained, newdata: Any = None, type: Any = "raw", na_action: Any = "omit") -> Any:
    if type not in ("raw", "prob"):
        raise InputError('As in R, type must be either "raw" or "prob".')
    action = choice_of(na_action.removeprefix("na."), "na.action", ("omit", "pass"))
    x, levels = object.rows(newdata, action == "omit"), levels_of(object.y)
    if type == "raw":
        found = object.method.predict(object.model, x, levels)
        has_names = object.name != "treebag" and (object.name != "rpart" or len(object.model.frame) > 1)
        return found if levels or has_names else stored(found)
    if not levels:
        raise InputError("Only a model of classes gives probabilities. Make the response a factor.")
    index = None if object.name in ("knn", "treebag") else x.index
    return pd.DataFrame(object.method.probabilities(object.model, x, levels), index, list(levels))


def _final_model(trained: Trained) -> Any:
    return Neighbours(trained.model, trained.y, None) if trained.name == "knn" else trained.model


@fields_of.register
def _fields(x: Trained) -> Fields:
    levels = levels_of(x.y)
    own: dict[str, Any] = {
        "method": x.name,
        "modelType": "Classification" if levels else "Regression",
        "results": x.results,
    }
    own |= {"pred": x.predictions, "bestTune": x.best, "metric": x.metric, "preProcess": x.preprocessing}
    own |= {"resample": x.resamples, "perfNames": strings(x.measures), "maximize": x.maximize}
    own |= {"coefnames": strings(list(x.x))} if x.blueprint else {}
    offered = {name: constant(item) for name, item in own.items()} | {"finalModel": lambda: _final_model(x)}
    if x.control.method == "LOOCV":  # R always keeps these predictions, in an order of its own.
        del offered["pred"]
    return shapes.in_r_order(_ORDER, offered)


classes_of.register(Trained, lambda x: ("train", *["train.formula"] * bool(x.blueprint)))
summary.register(Trained, lambda x, **options: summary(_final_model(x), **options))


@r_function("getTrainPerf", package="caret", gives="frame")
def get_train_perf(x: Any) -> pd.DataFrame:
    """The resampled scores of the chosen settings."""
    trained: Trained = shapes.model_of(x, Trained, "getTrainPerf")
    scores = trained.results.loc[trained.best.index, trained.measures].add_prefix("Train").reset_index(drop=True)
    return scores.assign(method=np.array([trained.name], dtype=object))
