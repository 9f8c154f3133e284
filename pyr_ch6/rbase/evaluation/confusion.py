"""caret's measures of predictions against the truth."""

import string
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.values import Factor
from pyr_ch6.rbase.core.arguments import choice_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import codes_among, grid_of, numeric, recycled, sides_of
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import declared, r_function
from pyr_ch6.rbase.core.values import vector, with_nan
from pyr_ch6.rbase.evaluation.splits import per_row
from pyr_ch6.rbase.models.shapes import Fields, labelled, numbers
from pyr_ch6.rmath.sums import r_mean
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.workflow.evaluation import confusion
from pyr_ch6.workflow.evaluation.confusion import ConfusionMatrix

__all__ = [
    *("confusion_matrix", "f_meas", "mae", "neg_pred_value", "pos_pred_value", "post_resample", "precision", "r2"),
    *("recall", "rmse", "sensitivity", "specificity"),
]


@r_function("confusionMatrix", package="caret", ignores_others=True)
def confusion_matrix(
    data: Any,
    reference: Any = None,
    positive: Any = None,
    dnn: Any = None,
    prevalence: Any = None,
    mode: Any = "sens_spec",
    *,
    norm: Any = None,
) -> Any:
    """``pr.confusion_matrix`` of two factors, paired by position, or of a table; or that of a ``train``."""
    if hasattr(type(data), "confusion"):
        return data.confusion(norm or reference or "overall")
    read = vector(data)
    options: dict[str, Any] = {"mode": choice_of(mode, "mode", ("sens_spec", "prec_recall", "everything"))}
    if prevalence is not None:
        shares = numeric(prevalence, "prevalence")
        options["prevalence"] = (
            dict(zip(shares.names, shares.data, strict=True))
            if len(shares) > 1 and shares.names
            else number_of(shares, "prevalence")
        )
    if read.is_matrix and read.mode != "factor":
        # For a table, R's second argument is the positive class.
        positive = reference if positive is None else positive
        cells = grid_of(numeric(read, "The table"))
        rows, columns = [
            list(string.ascii_uppercase[:size]) if side is None else side
            for side, size in zip(sides_of(read), cells.shape, strict=True)
        ]
        given: tuple[Any, ...] = (pd.DataFrame(cells, rows, columns),)
    elif reference is None or {read.mode, vector(reference).mode} != {"factor"}:
        raise InputError("As in R, data and reference must be factors with the same levels. Wrap each in factor().")
    else:
        given = (per_row(data, "data"), per_row(reference, "reference"))
        options["dnn"] = None if dnn is None else texts_of(dnn)
    return confusion.confusion_matrix(*given, positive=None if positive is None else texts_of(positive)[0], **options)


@fields_of.register
def _fields(x: ConfusionMatrix) -> Fields:
    return {
        "positive": lambda: x.positive,
        "table": lambda: x.table,
        "overall": lambda: numbers(with_nan(np.asarray(x.overall), True), x.overall.index),
        "byClass": lambda: labelled(x.by_class),
        "mode": lambda: x.mode,
        "dots": tuple,
    }


classes_of.register(ConfusionMatrix, lambda _: ("confusionMatrix",))


def _statistics(data: Any, reference: Any, level: Any, is_negative: bool = False, prevalence: Any = None) -> Any:
    """The statistics of the positive class: ``level``, or the one that ``level`` is not."""
    if vector(data).is_matrix:
        level, reference = reference if level is None else level, None
    matrix = confusion_matrix(data, reference)
    classes = matrix.classes.levels
    if len(classes) > 2 and (reference is not None or is_negative):
        raise InputError("This needs two classes. Take the statistic from confusionMatrix()$byClass.")
    named = [classes[is_negative]] if level is None else texts_of(level)
    positive = [name for name in classes if (name in named) != is_negative]
    if len(positive) != 1 or set(named) - set(classes):
        raise InputError(f"This needs one positive class among {', '.join(classes)}.")
    if prevalence is None:
        return matrix.tidy().iloc[classes.index(positive[0])]
    return confusion_matrix(data, reference, positive[0], prevalence=prevalence).by_class


def _measure(name: str, python_name: str, title: str, level: str, takes_prevalence: bool = False) -> Callable[..., Any]:
    def plain(data: Any, reference: Any = None, level: Any = None) -> Any:
        return with_prevalence(data, reference, level)

    def with_prevalence(data: Any, reference: Any = None, level: Any = None, prevalence: Any = None) -> Any:
        return np.float64(_statistics(data, reference, level, is_negative, prevalence)[title])

    is_negative, summary = level == "negative", f"{title}, from two factors or a table."
    facts: dict[str, Any] = {"package": "caret", "gives": "scalar", "mode": "double", "r_names": {"level": level}}
    return declared(with_prevalence if takes_prevalence else plain, name, summary, python_name, **facts)


sensitivity = _measure("sensitivity", "sensitivity", "Sensitivity", "positive")
specificity = _measure("specificity", "specificity", "Specificity", "negative")
pos_pred_value = _measure("posPredValue", "pos_pred_value", "Pos Pred Value", "positive", takes_prevalence=True)
neg_pred_value = _measure("negPredValue", "neg_pred_value", "Neg Pred Value", "negative", takes_prevalence=True)
precision = _measure("precision", "precision", "Precision", "relevant")
recall = _measure("recall", "recall", "Recall", "relevant")


@r_function("F_meas", package="caret", gives="scalar", mode="double")
def f_meas(data: Any, reference: Any = None, relevant: Any = None, beta: Any = 1) -> Any:
    """The weighted harmonic mean of precision and recall."""
    found, weight = _statistics(data, reference, relevant), number_of(beta, "beta") ** 2
    exact, complete = np.float64(found["Precision"]), np.float64(found["Recall"])
    with np.errstate(invalid="ignore"):
        return (1 + weight) * exact * complete / (weight * exact + complete)


def _paired(pred: Any, obs: Any, na_rm: Any) -> tuple[Floats, Floats]:
    left, right = numeric(pred, "pred").data, numeric(obs, "obs").data
    left, right = (recycled(side, max(len(left), len(right))) for side in (left, right))
    kept = ~np.isnan(left - right) if flag_of(na_rm, "na.rm") else slice(None)
    return left[kept], right[kept]


@r_function("RMSE", package="caret", gives="scalar", mode="double")
def rmse(pred: Any, obs: Any, na_rm: Any = False) -> Any:
    """The root of the mean squared error."""
    return np.sqrt(r_mean(np.subtract(*_paired(pred, obs, na_rm)) ** 2))


@r_function("MAE", package="caret", gives="scalar", mode="double")
def mae(pred: Any, obs: Any, na_rm: Any = False) -> Any:
    """The mean absolute error."""
    return np.float64(r_mean(np.abs(np.subtract(*_paired(pred, obs, na_rm)))))


@r_function("R2", package="caret", gives="scalar", mode="double")
def r2(pred: Any, obs: Any, formula: Any = "corr", na_rm: Any = False) -> Any:
    """The squared correlation or, with ``formula="traditional"``, the share of variance explained."""
    is_correlation = choice_of(formula, "formula", ("corr", "traditional")) == "corr"
    if is_correlation and any(len(vector(side).dim or ()) > 1 for side in (pred, obs)):
        raise InputError("R2() is offered for vectors. Wrap the matrix in as.vector().")
    left, right = _paired(pred, obs, na_rm)
    with np.errstate(invalid="ignore", divide="ignore"):
        if not is_correlation:
            return 1 - ((right - left) ** 2).sum() / ((right - r_mean(right)) ** 2).sum()
        return (
            np.corrcoef(left, right)[0, 1] ** 2
            if len(left) > 1 and np.ptp(left) and np.ptp(right)
            else np.float64("nan")
        )


@r_function("postResample", package="caret", gives="vector", mode="double")
def post_resample(pred: Any, obs: Any) -> Any:
    """Accuracy and Kappa for classes; RMSE, Rsquared and MAE for numbers."""
    predicted, truth = vector(pred), vector(obs)
    if len(predicted) != len(truth):
        raise InputError(f"pred has {len(predicted):,} values, but obs has {len(truth):,}.")
    known = np.flatnonzero(~predicted.missing())
    predicted, truth = predicted.bare().at(known), truth.bare().at(known)
    if truth.mode in ("integer", "double"):
        left, right = _paired(predicted, truth, na_rm=False)
        return numbers([rmse(left, right), r2(left, right, na_rm=True), mae(left, right)], ["RMSE", "Rsquared", "MAE"])
    if truth.mode != "factor":
        raise InputError("obs must be numbers or a factor. Wrap it in factor().")
    classes = per_row(truth, "obs")
    matrix = confusion.confusion_matrix(Factor(codes_among(predicted, truth.levels), truth.levels), classes)
    return numbers([matrix.accuracy, matrix.kappa], ["Accuracy", "Kappa"])
