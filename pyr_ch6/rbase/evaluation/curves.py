"""pROC's curves, areas, intervals and points."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import choice_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import codes_among, grid_of, numeric, sides_of, strings
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, is_frame, value, vector
from pyr_ch6.rbase.evaluation.splits import per_row
from pyr_ch6.rbase.models.shapes import Fields, Report, constant, in_r_order, matrix, numbers
from pyr_ch6.rbase.vectors.factors import as_factor
from pyr_ch6.rbase.vectors.matrices import as_matrix
from pyr_ch6.rmath.numbers import format_c, format_number
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.runtime.arrays import Array, Floats, Ints
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.workflow.evaluation import roc as public
from pyr_ch6.workflow.evaluation.roc import Roc

__all__ = ["auc", "ci_auc", "col_auc", "coords", "multiclass_roc", "roc"]

LACKS = ("controls", "cases", "smooth", "partial.auc", "ci.method", "method", "of", "density.controls", "density.cases")
_POINT = ("threshold", "specificity", "sensitivity")


class Area(np.float64):
    """A number that prints as pROC's area does."""

    has_own_text = True
    title, unit = "Area under the curve", ""

    def __repr__(self) -> str:
        return f"{self.title}: {format_number(float(self), digits_less(3))}{self.unit}"

    __str__ = __repr__


class AreaInterval(pd.Series):
    """The lower end, the area and the upper end, which print as pROC's interval does."""

    _metadata = ["level", "unit"]  # noqa: RUF012
    level, unit = 0.95, ""

    def __repr__(self) -> str:
        lower, _, upper = ("NA" if np.isnan(end) else format_c(end, f".{digits_less(3)}g") + self.unit for end in self)
        return f"{format_number(100 * self.level, 15)}% CI: {lower}-{upper} (DeLong)"


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Roc):
    """``pr.roc``'s result, with what pROC keeps beside it. ``scale`` is 100 for percentages."""

    response: Vector
    predictor: Vector
    scale: int
    conf_level: float | None
    is_from_formula: bool = False

    def _lines(self) -> list[str]:
        interval = [] if self.conf_level is None else [repr(ci_auc(self, conf_level=self.conf_level))]
        return [super()._lines()[0], repr(auc(self)), *interval]

    def rows_of(self, *levels: str) -> Ints:
        """The rows of these classes that have a score."""
        is_chosen = codes_among(self.response, levels) >= 0
        return np.flatnonzero(is_chosen & ~self.predictor.missing())

    def scores_of(self, *levels: str) -> Any:
        return value(self.predictor.at(self.rows_of(*levels)))

    def placements(self) -> list[Floats]:
        """For each control, and then each case, the share of the other class that it ranks rightly against."""
        controls, cases = (self._sign * self.predictor.data[self.rows_of(level)] for level in self.levels)
        return [_share_below(-cases, -controls), _share_below(controls, cases)]


def _share_below(others: Floats, scores: Floats) -> Floats:
    ranked = np.sort(others)
    return (ranked.searchsorted(scores, "left") + ranked.searchsorted(scores, "right")) / (2 * len(ranked))


@fields_of.register
def _fields(x: Curve) -> Fields:
    offered: dict[str, Any] = {
        "percent": constant(x.scale == 100),
        "sensitivities": lambda: x.sensitivities * x.scale,
        "specificities": lambda: x.specificities * x.scale,
        "thresholds": lambda: x.thresholds,
        "direction": lambda: x.direction,
        "cases": lambda: x.scores_of(x.levels[1]),
        "controls": lambda: x.scores_of(x.levels[0]),
        "auc": lambda: auc(x),
        "predictor": lambda: x.scores_of(*x.levels),
        "response": lambda: value(x.response.at(x.rows_of(*x.levels))),
        "levels": lambda: strings(x.levels),
    }
    if x.conf_level is not None:
        offered["ci"] = lambda: ci_auc(x, conf_level=x.conf_level)
    return in_r_order(
        "percent sensitivities specificities thresholds direction cases controls fun.sesp auc call original.predictor "
        "original.response predictor response levels ci?",
        offered,
    )


classes_of.register(Curve, lambda _: ("roc",))
classes_of.register(Area, lambda _: ("auc", "numeric"))


def _scores(predictor: Any) -> Vector:
    read = vector(predictor)
    per_row(read, "predictor")
    if not read.ordered:
        return numeric(read.flat(), "As in R, predictor")
    # Levels that spell numbers count as those numbers.
    spelt = pd.to_numeric(pd.Series(read.levels), errors="coerce").to_numpy(np.float64)
    steps = np.arange(1.0, len(spelt) + 1) if np.isnan(spelt).any() else spelt
    return Vector(np.append(steps, np.nan)[read.data], "double")


@r_function("roc", package="pROC", ignores_others=True, lacks=LACKS)
def roc(
    response: Any,
    predictor: Any,
    *,
    levels: Any = None,
    percent: Any = False,
    direction: Any = "auto",
    ci: Any = False,
    conf_level: Any = 0.95,
    titles: Any = ("response", "predictor"),
    from_formula: bool = False,
) -> Curve:
    """``pr.roc``, with pROC's fields and text. ``titles`` are the two arguments as the script wrote them."""
    scores, wanted = _scores(predictor), None if levels is None else texts_of(levels)
    side: Any = choice_of(direction, "direction", ("auto", "<", ">"))
    made = public.roc(per_row(as_factor(response), "response"), scores.data, levels=wanted, direction=side)
    scale, level = 100 if flag_of(percent, "percent") else 1, number_of(conf_level, "conf.level")
    named = (made.tally, made.levels, made.direction, titles[0], titles[1])
    return Curve(*named, vector(response), scores, scale, level if flag_of(ci, "ci") else None, from_formula)


def _curve(x: Any) -> Curve:
    if not isinstance(x, Curve):
        raise InputError(f"This needs the result of roc(), or a response and a predictor; got a {type(x).__name__}.")
    return x


def _area(share: float, scale: int, title: str = Area.title) -> Area:
    made = Area(share * scale)
    made.title, made.unit = title, "%" * (scale == 100)
    return made


@r_function("auc", package="pROC", gives="scalar", mode="double", complete=True, r_names={"curve": "roc"})
def auc(curve: Any) -> Area:
    """The area under a curve: a number, which prints with its title."""
    if isinstance(curve, Report) and (area := curve.fields.get("auc")):
        return area()  # type: ignore[no-any-return]
    return _area(_curve(curve).auc, curve.scale)


@r_function("ci.auc", "ci", package="pROC", r_names={"curve": "roc"})
def ci_auc(curve: Any, conf_level: Any = 0.95) -> AreaInterval:
    """DeLong's interval for the area: the lower end, the area and the upper end."""
    level = number_of(conf_level, "conf.level")
    made = AreaInterval(np.array(_curve(curve).ci(level)) * curve.scale)
    made.level, made.unit = level, "%" * (curve.scale == 100)
    return made


def _measures(curve: Curve, points: pd.DataFrame) -> dict[str, Array]:
    threshold, specificity, sensitivity = (points[name].to_numpy() for name in _POINT)
    n_controls, n_cases = curve.tally.controls.sum(), curve.tally.cases.sum()
    tn, tp = specificity * n_controls, sensitivity * n_cases
    fn, fp, whole = n_cases - tp, n_controls - tn, curve.scale
    with np.errstate(invalid="ignore", divide="ignore"):
        accuracy, npv, ppv = (tp + tn) / (n_cases + n_controls), tn / (tn + fn), tp / (tp + fp)
        ratios = {"lr_pos": sensitivity / (1 - specificity), "lr_neg": (1 - sensitivity) / specificity}
    rates = {"specificity": specificity, "sensitivity": sensitivity, "accuracy": accuracy, "npv": npv, "ppv": ppv}
    others = {"fdr": 1 - ppv, "fpr": 1 - specificity, "tpr": sensitivity, "tnr": specificity, "fnr": 1 - sensitivity}
    others |= {f"1-{name}": 1 - rate for name, rate in rates.items()} | {"precision": ppv, "recall": sensitivity}
    best = {"youden": sensitivity + specificity, "closest.topleft": (1 - sensitivity) ** 2 + (1 - specificity) ** 2}
    rates, others, best = ({name: whole * rate for name, rate in part.items()} for part in (rates, others, best))
    first = {"threshold": threshold} | {name: rates[name] for name in ("specificity", "sensitivity", "accuracy")}
    return first | {"tn": tn, "tp": tp, "fn": fn, "fp": fp} | rates | others | ratios | best


@r_function(
    "coords", package="pROC", r_names={"curve": "roc"}, ignores_others=True, lacks=("as.list", "best.weights", "drop")
)
def coords(
    curve: Any,
    x: Any = "all",
    input: Any = "threshold",
    ret: Any = None,
    *,
    best_method: Any = "youden",
    transpose: Any = False,
    as_matrix: Any = False,
) -> Any:
    """Points of a curve, as a frame: all, the best, or those at given thresholds, specificities or sensitivities."""
    curve = _curve(curve)
    if vector(x).mode != "character":
        given: Any = choice_of(input, "input", _POINT)
        found = _measures(
            curve, curve.coords(numeric(x).data / (1 if given == "threshold" else curve.scale), input=given)
        )
    else:
        found = _measures(curve, curve.coords())
        if choice_of(x, "x", ("all", "best")) == "best":
            # As in R, and unlike pr.roc, rounding may decide between equally good points.
            method = choice_of(best_method, "best.method", ("youden", "closest.topleft"))
            merit = found[method] * (1 if method == "youden" else -1)
            found = {name: values[merit == merit.max()] for name, values in found.items()}
    wanted = _POINT if ret is None else [*found] if texts_of(ret) == ["all"] else texts_of(ret)
    names = [choice_of("threshold" if name == "t" else name, "ret", [*found]) for name in wanted]
    frame = pd.DataFrame({name: found[name] for name in names})
    if not flag_of(transpose, "transpose"):
        return matrix(frame, None, names) if flag_of(as_matrix, "as.matrix") else frame
    if len(frame) != 1:
        raise InputError("transpose=TRUE is offered for one point. Leave it out to get a data frame.")
    return numbers(frame.iloc[0], names)


@r_function("multiclass.roc", package="pROC", ignores_others=True, lacks=(*LACKS, "levels", "direction", "ci"))
def multiclass_roc(
    response: Any, predictor: Any, *, percent: Any = False, titles: Any = ("response", "predictor")
) -> Report:
    """Hand and Till's mean area over the pairs of classes, from one score or from a column for each class."""
    truth = per_row(as_factor(response), "response")
    classes = truth.drop_unused().levels  # type: ignore[union-attr]
    read = vector(as_matrix(predictor) if is_frame(predictor) else predictor)
    if read.is_matrix:
        names = [] if (side := sides_of(read)[1]) is None else list(side)
        if set(classes) - set(names):
            raise InputError("predictor must have a column named after each class.")
        cells, pairs = grid_of(numeric(read, "predictor")), itertools.permutations(classes, 2)
        areas = [public.roc(truth, cells[:, names.index(pair[1])], levels=pair, direction="<").auc for pair in pairs]
    else:
        areas = [public.roc(truth, _scores(read).data, levels=pair).auc for pair in itertools.combinations(classes, 2)]
    area = _area(float(np.mean(areas)), 100 if flag_of(percent, "percent") else 1, "Multi-class area under the curve")
    kind = "multivariate predictor " * read.is_matrix
    text = f"Data: {kind}{titles[1]} with {len(classes)} levels of {titles[0]}: {', '.join(classes)}.\n{area!r}"
    offered = {"levels": constant(strings(classes)), "auc": constant(area)}
    fields = in_r_order("response predictor percent levels rocs auc call", offered)
    return Report(constant(text), ("mv.multiclass.roc" if kind else "multiclass.roc",), fields)


@r_function("colAUC", package="caTools", gives="matrix", mode="double", r_names={"x": "X", "plot": "plotROC"})
def col_auc(x: Any, y: Any, plot: Any = False) -> Any:
    """The area of each column for each pair of classes, turned to be at least a half. The curves are not drawn."""
    scores, truth = numeric(as_matrix(x), "X"), per_row(as_factor(y), "y")
    if scores.missing().any() or truth.any_missing():
        raise InputError("colAUC() is offered for values without NA. Leave those rows out.")
    pairs = list(itertools.combinations(vector(as_factor(y)).levels, 2))
    areas = np.array([[public.roc(truth, column, levels=pair).auc for column in grid_of(scores).T] for pair in pairs])
    return matrix(np.maximum(areas, 1 - areas), [" vs. ".join(pair) for pair in pairs], sides_of(scores)[1])
