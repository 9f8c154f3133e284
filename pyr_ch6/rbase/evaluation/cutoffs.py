"""ROCR: the counts at each cutoff of a score, and the measures made of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pyr_ch6.rbase.core.arguments import number_of, texts_of
from pyr_ch6.rbase.core.coercion import as_formula_factor, codes_among, field_of, items_of, numeric, unfactored
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, is_atomic, value, vector
from pyr_ch6.rbase.evaluation.splits import per_row
from pyr_ch6.rbase.models.shapes import Fields, constant, numbers
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, suggestion

__all__ = ["performance", "prediction", "slot"]


@dataclass(frozen=True, eq=False, repr=False)
class Instance:
    """One of ROCR's objects: a "prediction" or a "performance". Its ``attributes`` are R's slots."""

    kind: str
    lines: list[str]
    attributes: Mapping[str, Any] = None  # type: ignore[assignment]  # attr() looks for it on the class.

    def __repr__(self) -> str:
        return "\n  ".join([f"A {self.kind} instance", *self.lines])


@fields_of.register
def _slots(x: Instance) -> Fields:
    return {name: constant(item) for name, item in x.attributes.items()}


classes_of.register(Instance, lambda x: (x.kind,))


@r_function("slot", package="methods")
def slot(object: Any, name: Any) -> Any:
    """``object@name``."""
    (name,) = texts_of(name)
    if not isinstance(object, Instance):
        raise InputError(f"@{name} is offered for the results of prediction() and performance().")
    if name not in object.attributes:
        raise InputError(f"A {object.kind} has no slot {name!r}. {suggestion(name, object.attributes, 'slots')}")
    return field_of(object, name)


def _one_run(x: Any, what: str) -> Vector:
    runs = [x] if is_atomic(x) else items_of(x)[0]
    if len(runs) != 1:
        raise InputError(f"{what} is offered as one vector, but has {len(runs)}. Choose one.")
    read = vector(runs[0])
    per_row(read, what)
    if read.missing().any():
        raise InputError(f"{what} has NA, which R refuses too. Leave those rows out.")
    sides = read.dimnames or (None,)
    return Vector(read.data, read.mode, read.levels, read.ordered, read.index if read.dim is None else sides[0])


@r_function("prediction", package="ROCR")
def prediction(predictions: Any, labels: Any, label_ordering: Any = None) -> Instance:
    """The counts of right and wrong decisions at each cutoff. The later of the two labels is positive."""
    scores, truth = numeric(_one_run(predictions, "predictions"), "predictions"), _one_run(labels, "labels")
    if len(scores) != len(truth):
        raise InputError(f"There are {len(scores):,} predictions, but {len(truth):,} labels.")
    known = as_formula_factor(truth if truth.ordered else unfactored(truth)).levels
    levels = known if label_ordering is None else tuple(texts_of(label_ordering))
    if len(levels) != 2 or set(levels) != set(known) or not np.isfinite(scores.data).all():
        raise InputError("prediction() needs finite scores, and labels of exactly two classes.")
    codes = codes_among(truth, levels)
    order = np.argsort(-scores.data, kind="stable")
    ends = np.flatnonzero(np.append(np.diff(scores.data[order]) != 0, True))
    tp, fp = (np.append(0.0, np.cumsum(codes[order] == code)[ends]) for code in (1, 0))
    ranked = scores.at(order[ends])
    tn, fn = fp[-1] - fp, tp[-1] - tp
    slots = {
        "predictions": value(scores),
        "labels": value(Vector(codes, "factor", levels, ordered=True)),
        "cutoffs": numbers(np.append(np.inf, ranked.data), ranked.names and ["", *ranked.names]),
        **{"fp": fp, "tp": tp, "tn": tn, "fn": fn, "n.pos": np.int64(tp[-1]), "n.neg": np.int64(fp[-1])},
        **{"n.pos.pred": tp + fp, "n.neg.pred": tn + fn},
    }
    return Instance("prediction", [f"with {len(scores)} data points"], {name: (item,) for name, item in slots.items()})


class _Counts(NamedTuple):
    tp: Floats
    fp: Floats
    tn: Floats
    fn: Floats


def _phi(c: _Counts) -> Floats:
    return (c.tn * c.tp - c.fn * c.fp) / np.sqrt((c.tn + c.fn) * (c.tp + c.fp) * (c.tn + c.fp) * (c.tp + c.fn))


# Each formula, by the names and titles that it has.
_MEASURES: list[tuple[dict[str, str], Callable[[_Counts], Floats]]] = [
    ({"acc": "Accuracy"}, lambda c: (c.tp + c.tn) / sum(c)),
    ({"err": "Error Rate"}, lambda c: (c.fp + c.fn) / sum(c)),
    ({"fpr": "False positive rate", "fall": "Fallout"}, lambda c: c.fp / (c.fp + c.tn)),
    ({"tpr": "True positive rate", "rec": "Recall", "sens": "Sensitivity"}, lambda c: c.tp / (c.tp + c.fn)),
    ({"fnr": "False negative rate", "miss": "Miss"}, lambda c: c.fn / (c.tp + c.fn)),
    ({"tnr": "True negative rate", "spec": "Specificity"}, lambda c: c.tn / (c.fp + c.tn)),
    ({"ppv": "Positive predictive value", "prec": "Precision"}, lambda c: c.tp / (c.tp + c.fp)),
    ({"npv": "Negative predictive value"}, lambda c: c.tn / (c.tn + c.fn)),
    ({"rpp": "Rate of positive predictions"}, lambda c: (c.tp + c.fp) / sum(c)),
    ({"rnp": "Rate of negative predictions"}, lambda c: (c.tn + c.fn) / sum(c)),
    ({"lift": "Lift value"}, lambda c: c.tp / (c.tp + c.fn) / ((c.tp + c.fp) / sum(c))),
    ({"f": "Precision-Recall F measure"}, lambda c: 1 / (0.5 / (c.tp / (c.tp + c.fp)) + 0.5 / (c.tp / (c.tp + c.fn)))),
    ({"phi": "Phi correlation coefficient", "mat": "Matthews correlation coefficient"}, _phi),
]
_BY_NAME = {name: (title, formula) for titles, formula in _MEASURES for name, title in titles.items()}
_SLOTS = ("x.name", "y.name", "alpha.name", "x.values", "y.values", "alpha.values")


@r_function("performance", package="ROCR", r_names={"counted": "prediction.obj"})
def performance(
    counted: Any, measure: Any, x_measure: Any = "cutoff", *, cost_fp: Any = 1, cost_fn: Any = 1
) -> Instance:
    """One measure against the cutoff or against another, or the area under the ROC curve."""
    counts = _Counts(*(slot(counted, name)[0] for name in _Counts._fields))
    cutoffs, (y_name,), (x_name,) = slot(counted, "cutoffs"), texts_of(measure), texts_of(x_measure)
    prices = number_of(cost_fp, "cost.fp"), number_of(cost_fn, "cost.fn")
    offered = _BY_NAME | {"cost": ("Explicit cost", lambda c: (prices[0] * c.fp + prices[1] * c.fn) / sum(c))}

    def measured(name: str) -> tuple[str, tuple[Floats]]:
        if name not in offered:
            raise InputError(f"The measure {name!r} is not offered. {suggestion(name, [*offered, 'auc'], 'measures')}")
        with np.errstate(invalid="ignore", divide="ignore"):
            return offered[name][0], (offered[name][1](counts),)

    slots: tuple[Any, ...]
    if (y_name, x_name) == ("auc", "cutoff"):
        area = np.trapezoid(measured("tpr")[1][0], measured("fpr")[1][0])
        slots = ("None", "Area under the ROC curve", "none", (), (area,), ())
        return Instance("performance", [f"'{slots[1]}'"], dict(zip(_SLOTS, slots, strict=True)))
    y_title, y = measured(y_name)
    x_title, x = ("Cutoff", cutoffs) if x_name == "cutoff" else measured(x_name)
    alpha_title, alpha = ("none", ()) if x_name == "cutoff" else ("Cutoff", (np.asarray(cutoffs[0]),))
    lines = [f"'{x_title}' vs. '{y_title}' (alpha: '{alpha_title}')", f"with {len(y[0])} data points"]
    slots = (x_title, y_title, alpha_title, x, y, alpha)
    return Instance("performance", lines, dict(zip(_SLOTS, slots, strict=True)))
