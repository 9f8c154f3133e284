"""How ``train`` resamples, and what it measures."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import items_of
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import vector
from pyr_ch6.rbase.evaluation.confusion import post_resample
from pyr_ch6.rbase.evaluation.curves import auc, roc
from pyr_ch6.rbase.evaluation.splits import bootstrap_samples, numbered, per_row
from pyr_ch6.rbase.models.shapes import Fields, constant, numbers
from pyr_ch6.rbase.vectors.indexing import element
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.errors import InputError, listing
from pyr_ch6.workflow.evaluation import splits

__all__ = ["default_summary", "train_control", "two_class_summary"]

USE_TUNE = "Resample and tune this step with pr.tune."
RESAMPLINGS = ("boot", "cv", "repeatedcv", "LGOCV", "LOOCV", "oob", "none")
_MOST_RESAMPLES = 100_000


@dataclass(frozen=True, eq=False)
class Control:
    method: str
    number: int
    repeats: int
    p: float
    is_verbose: bool
    kept_resamples: str
    kept_predictions: str
    has_probabilities: bool
    summary: Callable[..., Any]
    index: dict[str, Ints] | None
    sampling: str | None

    def __repr__(self) -> str:
        return f"<the settings of train(): {self.title(self.number)}>"

    def title(self, count: int) -> str:
        repeated = f", repeated {self.repeats} times" * (self.method == "repeatedcv")
        return {
            "boot": f"Bootstrapped ({count} reps)",
            "LGOCV": f"Repeated Train/Test Splits Estimated ({count} reps, {100 * self.p:g}%)",
            "LOOCV": "Leave-One-Out Cross-Validation",
            "oob": "Out of Bag Resampling",
            "none": "None",
        }.get(self.method, f"Cross-Validated ({self.number} fold{repeated})")

    def samples(self, y: Any, rng: RRandom) -> dict[str, Ints]:
        """The rows, from 1, that each resample trains on. Those of LOOCV are left empty, to save memory."""
        n_rows = len(y)
        if self.index is not None:
            if any(rows.min() < 1 or rows.max() > n_rows for rows in self.index.values()):
                raise InputError(f"index must list rows from 1 to {n_rows:,}.")
            return self.index
        if self.method == "boot":
            return bootstrap_samples(n_rows, self.number, rng)
        if self.method == "LGOCV":
            drawn = splits.create_data_partition(per_row(y, "y"), self.p, times=self.number, seed=rng.fresh_seed)
            return numbered("Resample", drawn if self.number > 1 else [drawn])
        if self.method == "LOOCV":
            return numbered("Fold", [np.arange(0)] * n_rows)
        if self.method in ("oob", "none"):
            return {"": np.arange(1, n_rows + 1)}
        samples: dict[str, Ints] = {}
        for repeat in numbered(".Rep", [np.arange(0)] * self.repeats) if self.method == "repeatedcv" else ("",):
            fold = splits.stratified_folds(per_row(y, "y"), self.number, rng)
            folds = numbered("Fold", [np.flatnonzero(fold != k) for k in np.unique(fold)])
            samples |= {name + repeat: rows for name, rows in folds.items()}
        return samples


@fields_of.register
def _fields(control: Control) -> Fields:
    return {"method": constant(control.method), "number": constant(control.number), "p": constant(control.p)}


@r_function("defaultSummary", package="caret")
def default_summary(data: Any, lev: Any = None, model: Any = None) -> Any:
    """``postResample`` of the columns pred and obs."""
    return post_resample(element(data, "pred"), element(data, "obs"))


@r_function("twoClassSummary", package="caret")
def two_class_summary(data: Any, lev: Any = None, model: Any = None) -> Any:
    """The area under the ROC curve, and the sensitivity and specificity for the first class."""
    levels, truth, predicted = texts_of(lev), vector(element(data, "obs")), vector(element(data, "pred"))
    if len(levels) != 2 or levels[0] not in data:
        raise InputError("twoClassSummary needs two classes, and classProbs = TRUE in trainControl().")
    has_both = len(np.unique(truth.data)) == 2
    area = float(auc(roc(data["obs"], data[levels[0]], direction=">"))) if has_both else np.nan
    hits = [(predicted.data == k)[(truth.data == k) & ~predicted.missing()] for k in range(2)]
    return numbers([area, *(one.mean() if len(one) else np.nan for one in hits)], ["ROC", "Sens", "Spec"])


@r_function(
    "trainControl",
    package="caret",
    r_names={
        "verbose_iter": "verboseIter",
        "return_data": "returnData",
        "return_resamp": "returnResamp",
        "save_predictions": "savePredictions",
        "class_probs": "classProbs",
        "summary_function": "summaryFunction",
        "selection_function": "selectionFunction",
        "allow_parallel": "allowParallel",
    },
)
def train_control(
    method: Any = "boot",
    number: Any = None,
    repeats: Any = 1,
    p: Any = 0.75,
    search: Any = "grid",
    *,
    verbose_iter: Any = False,
    return_data: Any = True,
    return_resamp: Any = "final",
    save_predictions: Any = False,
    class_probs: Any = False,
    summary_function: Any = default_summary,
    selection_function: Any = "best",
    index: Any = None,
    sampling: Any = None,
    allow_parallel: Any = True,
) -> Control:
    """The settings of ``train``: boot, cv, repeatedcv, LGOCV, LOOCV, oob or none."""
    method = texts_of(method)[0]
    if method not in RESAMPLINGS:
        raise InputError(f"trainControl() is offered with the methods {listing(RESAMPLINGS)}. {USE_TUNE}")
    if search != "grid" or selection_function != "best":
        raise InputError(f"train() is offered with a grid, of which it takes the best. {USE_TUNE}")
    count = (10 if "cv" in method else 25) if number is None else count_of(number, "number")
    times = count_of(repeats, "repeats") if method == "repeatedcv" else 1
    if not ("cv" in method) < count * times <= _MOST_RESAMPLES:
        raise InputError(f"number and repeats must give from 2 to {_MOST_RESAMPLES:,} resamples.")
    if not isinstance(save_predictions, str):
        save_predictions = "all" if flag_of(save_predictions, "savePredictions") else "none"
    if {save_predictions, return_resamp} - {"all", "final", "none"}:
        raise InputError('savePredictions and returnResamp must be "all", "final" or "none".')
    if index is not None:
        if method in ("LOOCV", "oob", "none"):
            raise InputError(f"index is not offered with {method}.")
        items, names = items_of(index)
        index = numbered("Resample", [vector(rows).data.astype(np.int64) - 1 for rows in items])
        index = dict(zip(names or index, index.values(), strict=True))
    way = None if sampling is None else choice_of(sampling, "sampling", ("down", "up"))
    switches = flag_of(verbose_iter, "verboseIter"), return_resamp, save_predictions, flag_of(class_probs, "classProbs")
    return Control(method, count, times, number_of(p, "p"), *switches, summary_function, index, way)
