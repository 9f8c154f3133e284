"""caret's ways of preparing predictors: ``preProcess``, ``dummyVars`` and ``nearZeroVar``."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.algorithms.components import learn_rotation
from pyr_ch6.frames.design import logical_as_factor, variable_columns
from pyr_ch6.frames.terms import Terms, expand_formula
from pyr_ch6.frames.values import Factor
from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import codes_among, integers, numeric, strings
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_frame, vector
from pyr_ch6.rbase.evaluation.splits import per_row
from pyr_ch6.rbase.models.predicting import predicts
from pyr_ch6.rbase.models.shapes import Fields, in_r_order, matrix, numbers, row_names
from pyr_ch6.rbase.models.variables import predictor_frame
from pyr_ch6.rbase.vectors.matrices import as_matrix
from pyr_ch6.rmath.numbers import format_number
from pyr_ch6.rmath.sums import r_mean, r_variance
from pyr_ch6.rsyntax.printer import label
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.columns import Columns, written_out
from pyr_ch6.runtime.errors import InputError, listing, warn

__all__ = ["dummy_vars", "near_zero_var", "pre_process"]

_METHODS = ("center", "scale", "range", "medianImpute", "zv", "nzv", "pca")


@r_function(
    "nearZeroVar",
    "nzv",
    package="caret",
    r_names={"freq_cut": "freqCut", "unique_cut": "uniqueCut", "save_metrics": "saveMetrics"},
)
def near_zero_var(
    x: Any, freq_cut: Any = 95 / 5, unique_cut: Any = 10, save_metrics: Any = False, names: Any = False
) -> Any:
    """The positions of the columns that are constant or nearly so, or a frame of the figures that decide it."""
    frame = predictor_frame(x)
    tallies = [tally[tally > 0] for _, column in frame.items() for tally in [column.value_counts().to_numpy()]]
    ratio = np.array([tally[0] / tally[1] if len(tally) > 1 else 0.0 for tally in tallies])
    n_distinct = np.array([len(tally) for tally in tallies])
    percent, is_constant = 100 * n_distinct / len(frame), n_distinct <= 1
    is_near = is_constant | ((ratio > number_of(freq_cut, "freqCut")) & (percent <= number_of(unique_cut, "uniqueCut")))
    if flag_of(save_metrics, "saveMetrics"):
        figures = {"freqRatio": ratio, "percentUnique": percent, "zeroVar": is_constant, "nzv": is_near}
        return pd.DataFrame(figures, index=frame.columns)
    return strings(frame.columns[is_near]) if flag_of(names, "names") else integers(np.flatnonzero(is_near) + 1)


@dataclass(frozen=True, eq=False, repr=False)
class Preprocessing:
    """What ``preProcess`` has learnt, by column. The steps apply in the order of these fields."""

    n_complete: int
    removed: list[str]
    ignored: list[str]
    mean: dict[str, float]
    std: dict[str, float]
    ranges: dict[str, tuple[float, float]]
    bounds: Floats
    median: dict[str, float]
    rotation: Any = None
    rotation_note: str = ""

    @property
    def size(self) -> tuple[int, int]:
        return self.n_complete, len({*self.removed, *self.ignored, *self.mean, *self.std, *self.ranges, *self.median})

    def values(self, frame: pd.DataFrame, name: str) -> Floats:
        if name not in frame:
            raise InputError(f"The new data has no column {name!r}, which preProcess() was given.")
        values = (numeric(frame[name], name).data - self.mean.get(name, 0.0)) / self.std.get(name, 1.0)
        if name in self.ranges:
            least, most = self.ranges[name]
            values = (values - least) / (most - least) * (self.bounds[1] - self.bounds[0]) + self.bounds[0]
        return np.where(np.isnan(values), self.median[name], values) if name in self.median else values

    def __repr__(self) -> str:
        steps = {
            "centered": self.mean,
            "ignored": self.ignored,
            "median imputation": self.median,
            "principal component signal extraction": () if self.rotation is None else self.rotation,
            f"re-scaling to [{', '.join(format_number(end, 15) for end in self.bounds)}]": self.ranges,
            "removed": self.removed,
            "scaled": self.std,
        }
        listed = [f"  - {title} ({len(names)})" for title, names in steps.items() if len(names) or title == "ignored"]
        heading = f"Created from {self.size[0]} samples and {self.size[1]} variables"
        return "\n".join([heading, "", "Pre-processing:", *listed, "", *filter(None, [self.rotation_note])])


@r_function(
    "preProcess",
    package="caret",
    ignores_others=True,
    lacks=("na.remove", "outcome"),
    r_names={
        "n_components": "pcaComp",
        "freq_cut": "freqCut",
        "unique_cut": "uniqueCut",
        "range_bounds": "rangeBounds",
    },
)
def pre_process(
    x: Any,
    method: Any = None,
    thresh: Any = 0.95,
    n_components: Any = None,
    *,
    freq_cut: Any = 95 / 5,
    unique_cut: Any = 10,
    range_bounds: Any = None,
) -> Preprocessing:
    """Learn to center, scale, range, medianImpute, zv, nzv or pca the numeric columns. ``predict`` applies it."""
    methods = (
        {"center", "scale"} if method is None else {choice_of(one, "method", _METHODS) for one in texts_of(method)}
    )
    methods |= {"center", "scale"} if "pca" in methods else set()
    if "range" in methods and methods & {"center", "scale"}:
        raise InputError("As in R, range cannot go with center, scale or pca. Choose one way of scaling.")
    if methods >= {"medianImpute", "pca"}:
        raise InputError("medianImpute is not offered together with pca. Impute first, with a preProcess() of its own.")
    frame = predictor_frame(x)
    if not frame.columns.is_unique:
        raise InputError("preProcess() needs a different name for each column.")
    used = [name for name in frame.columns if vector(frame[name]).mode in ("integer", "double")]
    ignored = [name for name in frame.columns if name not in used]
    removed = []
    if methods & {"zv", "nzv"}:
        figures = near_zero_var(frame[used], freq_cut, unique_cut, save_metrics=True)
        removed = list(figures.index[figures["nzv" if "nzv" in methods else "zeroVar"]])
    known = {name: vector(frame[name].dropna()).data for name in used if name not in removed}
    if empty := [name for name, values in known.items() if len(values) < 2]:
        raise InputError(f"{listing(empty)} has fewer than two values. Leave it out.")
    if (flat := [name for name, values in known.items() if not np.ptp(values)]) and methods & {"scale", "range"}:
        warn(f"These variables have zero variances: {listing(flat)}.")
    made = Preprocessing(
        int(frame.notna().all(axis=1).sum()),
        removed,
        ignored,
        {name: r_mean(values) for name, values in known.items() if "center" in methods},
        {name: np.sqrt(r_variance(values)) or 1.0 for name, values in known.items() if "scale" in methods},
        {
            name: (values.min(), values.max())
            for name, values in known.items()
            if "range" in methods and name not in flat
        },
        np.array([0.0, 1.0]) if range_bounds is None else numeric(range_bounds, "rangeBounds").data,
        {},
    )
    if "medianImpute" in methods:
        made = replace(made, median={name: float(np.nanmedian(made.values(frame, name))) for name in known})
    return _with_components(made, frame, thresh, n_components) if "pca" in methods else made


def _with_components(made: Preprocessing, frame: pd.DataFrame, thresh: Any, n_components: Any) -> Preprocessing:
    names = list(made.mean)
    cells = Columns([made.values(frame, name) for name in names], len(frame))
    rotation = learn_rotation(cells, names, center=True, scale=True, rank=None)
    if n_components is None:
        share, variances = number_of(thresh, "thresh"), rotation.sdev**2
        count = max(2, int(np.argmax(np.cumsum(variances / variances.sum()) > share)) + 1)
        note = f"PCA needed {count} components to capture {format_number(100 * share, 15)} percent of the variance"
    else:
        count = min(count_of(n_components, "pcaComp"), len(names))
        note = f"PCA used {count} component{'s' * (count > 1)} as specified"
    loadings = matrix(rotation.loadings[:, :count], names, [f"PC{k + 1}" for k in range(count)])
    return replace(made, rotation=loadings, rotation_note=note)


@predicts(Preprocessing)
def _preprocessed(object: Preprocessing, newdata: Any) -> Any:
    frame = predictor_frame(newdata)
    made = frame.drop(columns=object.removed, errors="ignore")
    changed = {name: object.values(frame, name) for name in object.mean | object.std | object.ranges | object.median}
    if object.rotation is not None:
        made, scores = made.drop(columns=[*changed]), np.column_stack([*changed.values()]) @ object.rotation.to_numpy()
        changed = dict(zip(object.rotation.columns, scores.T, strict=True))
    for name, values in changed.items():
        made[name] = values
    return made if is_frame(newdata) else as_matrix(made)


@fields_of.register
def _preprocessing_fields(x: Preprocessing) -> Fields:
    def named(values: dict[str, float]) -> Any:
        return numbers([*values.values()], [*values]) if values else None

    offered = {
        "dim": lambda: integers(x.size),
        "mean": lambda: named(x.mean),
        "std": lambda: named(x.std),
        "ranges": lambda: matrix(np.transpose([*x.ranges.values()]), None, [*x.ranges]) if x.ranges else None,
        "rotation": lambda: x.rotation,
        "numComp": lambda: None if x.rotation is None else x.rotation.shape[1],
        "median": lambda: named(x.median),
    }
    return in_r_order(
        "dim bc yj et invHyperbolicSine mean std ranges rotation method thresh pcaComp numComp ica wildcards k "
        "knnSummary bagImp median data rangeBounds",
        offered,
    )


classes_of.register(Preprocessing, lambda _: ("preProcess",))


@dataclass(frozen=True, eq=False, repr=False)
class Dummies:
    """What ``dummyVars`` has learnt: the columns to code, and the levels of those that are factors."""

    terms: Terms
    levels: dict[str, tuple[str, ...]]
    separator: str
    is_full_rank: bool

    def __repr__(self) -> str:
        lines = [
            *("Dummy Variable Object", "", f"Formula: {label(self.terms.formula)}"),
            f"{len(self.terms.columns)} variables, {len(self.levels)} factors",
            *[f"Variables and levels will be separated by '{self.separator}'"] * bool(self.separator),
            f"A {'' if self.is_full_rank else 'less than '}full rank encoding is used",
        ]
        return "\n".join(lines)


@r_function("dummyVars", package="caret", r_names={"full_rank": "fullRank"}, ignores_others=True, lacks=("levelsOnly",))
def dummy_vars(formula: Any, data: Any, sep: Any = ".", *, full_rank: Any = False) -> Dummies:
    """Learn to code factors as columns of 0 and 1, for a formula of plain columns. ``predict`` applies it."""
    frame = predictor_frame(data)
    terms = expand_formula(texts_of(formula)[0], tuple(frame.columns))
    if any(len(term) > 1 or terms.variables[term[0]].name not in frame for term in terms.terms) or not terms.intercept:
        raise InputError("dummyVars() is offered for a sum of the data's columns. Use model.matrix() for this formula.")
    levels = {name: read.levels for name in terms.columns if (read := vector(frame[name])).mode == "factor"}
    return Dummies(terms, levels, "" if sep is None else texts_of(sep)[0], flag_of(full_rank, "fullRank"))


@predicts(Dummies, lacks=("na.action",))
def _coded(object: Dummies, newdata: Any) -> Any:
    frame, columns = predictor_frame(newdata), []
    if absent := [name for name in object.terms.columns if name not in frame]:
        raise InputError(f"The new data lacks {listing(absent)}, which dummyVars() was given.")
    for variable in (object.terms.variables[term[0]] for term in object.terms.terms):
        read, levels = vector(frame[variable.name]), object.levels.get(variable.name)
        values = logical_as_factor(per_row(read, variable.name))
        if levels is not None:
            values = Factor(codes_among(read, levels), levels, read.ordered)
            if (values.missing() != read.missing()).any():
                raise InputError(f"The factor {variable.name} has levels that dummyVars() did not see.")
        is_separated = levels is not None and not read.ordered and variable.label == variable.name
        in_full = not (object.is_full_rank or read.ordered)
        columns += variable_columns(variable.label + object.separator * is_separated, values, in_full)
    cells = np.column_stack([written_out(column) for _, column in columns])
    return matrix(cells, row_names(frame.index), [name for name, _ in columns])
