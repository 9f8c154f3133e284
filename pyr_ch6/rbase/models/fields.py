"""The classes and fields of R's classifiers. ``linear_fields.py`` has those of regressions."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.algorithms.svm.similarity import KERNEL_NAMES
from pyr_ch6.core.model import Model
from pyr_ch6.frames.counts import Counts, CrossCounts
from pyr_ch6.models.bagging.model import BaggingModel
from pyr_ch6.models.discriminant.base import DiscriminantModel
from pyr_ch6.models.discriminant.model import LdaModel, QdaModel
from pyr_ch6.models.naive_bayes.mixed import MixedNaiveBayesModel
from pyr_ch6.models.random_forest.model import RandomForestModel
from pyr_ch6.models.random_forest.text import TESTS
from pyr_ch6.models.rpart.model import RpartModel
from pyr_ch6.models.svm.model import SvmModel
from pyr_ch6.rbase.core.coercion import integers, strings
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Matrix
from pyr_ch6.rbase.core.values import is_atomic, is_frame, is_list, labels
from pyr_ch6.rbase.models import shapes
from pyr_ch6.rbase.models.formulas import call_of_fit, terms
from pyr_ch6.rbase.models.linear_fields import levels_of_predictors
from pyr_ch6.rbase.models.predicting import decision_matrix, predict
from pyr_ch6.rbase.models.settings import rpart_control
from pyr_ch6.rbase.models.shapes import (
    Fields,
    Report,
    array,
    by_training_row,
    constant,
    factor,
    in_r_order,
    labelled,
    matrix,
    numbers,
    partial_list,
    training_names,
)
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.output.summaries import summary
from pyr_ch6.rbase.vectors.attributes import attr, dim, dimnames, names
from pyr_ch6.rbase.vectors.factors import levels
from pyr_ch6.rbase.vectors.kinds import class_of
from pyr_ch6.runtime.errors import InputError

__all__ = ["attributes"]

_SVM_TYPES = ("C-classification", "nu-classification", "one-classification", "eps-regression", "nu-regression")


@classes_of.register
def _classes(model: Model) -> tuple[str, ...] | None:  # type: ignore[type-arg]
    if isinstance(model, BaggingModel):
        return ("classbagg" if model.levels else "regbagg",)
    call = model.spec.twin and model.spec.twin.call
    found = call.classes.split() if call else []
    return tuple(name for name in found if model.blueprint.x_names is None or not name.endswith(".formula")) or None


@summary.register
def _summary(model: Model, digits: Any = None, **ignored: Any) -> Report:  # type: ignore[type-arg]
    """Such a summary has the model's own fields, or is a table of their lengths."""
    classes = classes_of(model) or (model.spec.name,)
    has_fields = isinstance(model, SvmModel | RpartModel)

    def text() -> str:
        lines = str(model.summary()).split("\n")
        is_listing = model.blueprint.x_names is not None and lines[0].split()[:1] == ["Length"]
        return "\n".join(line for line in lines if not (is_listing and line.startswith(("terms ", "xlevels "))))

    shown = shapes.with_digits(text, digits if isinstance(model, RpartModel) else None)
    return Report(shown, (f"summary.{classes[-1]}",), (has_fields and fields_of(model)) or {})


@r_function("attributes")
def attributes(x: Any) -> Any:
    """A list of the attributes, such as a model's names and class, or the "prob" that ``knn`` leaves."""
    found = {"names": names(x)} if dim(x) is None or is_frame(x) else {"dim": dim(x), "dimnames": dimnames(x)}
    if is_frame(x):
        rows = integers(x.index + 1) if x.index.dtype.kind in "iu" else strings(x.index)
        found |= {"class": class_of(x), "row.names": rows}
    elif not is_atomic(x):
        if isinstance(x, RpartModel):
            found |= {"xlevels": levels_of_predictors(x), "ylevels": strings(x.levels or None)}
        found["class"] = None if is_list(x) else class_of(x)
    elif levels(x) is not None or isinstance(x, Counts | CrossCounts):
        found |= {"levels": levels(x), "class": attr(x, "class")}
    found |= x.attributes if hasattr(type(x), "attributes") else {}
    return {name: item for name, item in found.items() if item is not None} or None


def _own_predictions(model: Model[Any]) -> Any:
    """A field lacks the gaps that ``na.exclude`` leaves."""
    return predict(model) if model.origin.padding is None else predict(model)[model.origin.padding]


def _of_formula(model: Model[Any], *others: str) -> Fields:
    """The call, and the fields that only a fit from a formula has."""
    if model.blueprint.x_names is not None:
        return {"call": lambda: call_of_fit(model)}
    omitted = {"na.action": None} if model.origin.n_omitted else {}
    return {"call": lambda: call_of_fit(model), "terms": lambda: terms(model), **omitted, **dict.fromkeys(others)}


@fields_of.register
def _discriminant(model: DiscriminantModel) -> Fields:  # type: ignore[type-arg]
    own: dict[str, Any] = {
        "prior": lambda: labelled(model.prior),
        "counts": lambda: labelled(model.counts),
        "means": lambda: labelled(model.means),
        "lev": lambda: strings(model.levels),
        "N": constant(np.int64(model.origin.n_rows)),
        **_of_formula(model, "xlevels"),
    }
    if isinstance(model, LdaModel):
        own |= {"scaling": lambda: labelled(model.scaling), "svd": lambda: model.svd}
    elif isinstance(model, QdaModel):
        columns = model.blueprint.names
        own["ldet"] = lambda: numbers(model.ldet)
        own["scaling"] = lambda: array(
            model.scaling, columns, [str(k + 1) for k in range(len(columns))], model.ldet.index
        )
    return in_r_order("prior counts means scaling ldet? lev svd? N call terms? xlevels? na.action?", own)


class _Moments(Matrix):
    """Means and standard deviations by class. R titles the columns, though it gives them no names."""

    def __repr__(self) -> str:
        indent, *lines = lines_of(Matrix(self), Style())
        return "\n".join([f"{indent}{self.columns.name}", *lines])


@fields_of.register
def _naive_bayes(model: MixedNaiveBayesModel) -> Fields:
    classes = labels(model.levels, model.title)

    def table(name: str, cells: pd.DataFrame) -> Any:
        if is_numeric[name]:
            return _Moments(cells.to_numpy(), classes, pd.RangeIndex(2, name=name))
        return CrossCounts(cells.to_numpy(), classes, labels(cells.columns, name))

    is_numeric = {name: list(cells) == ["mean", "sd"] for name, cells in model.tables.items()}
    return {
        "apriori": lambda: Counts(model.apriori.to_numpy(), classes, name="count"),
        "tables": lambda: {name: table(name, cells) for name, cells in model.tables.items()},
        "levels": lambda: strings(model.levels),
        "isnumeric": lambda: numbers(list(is_numeric.values()), list(is_numeric)),
        "call": None,
    }


@fields_of.register
def _svm(model: SvmModel) -> Fields:
    order = (
        "call type kernel cost degree gamma coef0 nu epsilon sparse scaled x.scale y.scale nclasses levels tot.nSV nSV "
        "labels SV index rho compprob probA probB sigma coefs na.action xlevels accuracies? tot.accuracy? MSE? "
        "tot.MSE? scorrcoeff? fitted decision.values residuals? terms?"
    )
    spec, columns, scaled = model.spec, model.blueprint.names, model.x_scale.scaled

    def scaling() -> Any:
        parts = {"scaled:center": model.x_scale.centers, "scaled:scale": model.x_scale.spreads}
        return {name: numbers(part, columns)[scaled] for name, part in parts.items()} if scaled.any() else None

    own: dict[str, Any] = {
        "type": constant(_SVM_TYPES.index(model.type)),
        "kernel": constant(KERNEL_NAMES.index(spec.kernel)),
        **{name: constant(getattr(spec, name)) for name in ("cost", "degree", "coef0", "nu", "epsilon")},
        "gamma": constant(model.gamma),
        "sparse": constant(False),
        "scaled": lambda: numbers(scaled),
        "x.scale": scaling,
        "nclasses": constant(np.int64(len(model.labels) or 2)),
        "tot.nSV": constant(np.int64(model.tot_n_sv)),
        "nSV": lambda: integers(model.n_sv if model.labels else [0, 0]),
        "labels": lambda: integers(model.machines.labels + 1 if model.labels else [0, 0]),
        "SV": lambda: matrix(model.sv, training_names(model)[model.index], columns),
        "index": lambda: integers(model.index + 1),
        "rho": lambda: model.rho,
        "compprob": constant(spec.probability),
        "probA": lambda: model.prob_a,
        "probB": lambda: model.prob_b,
        "coefs": lambda: model.coefs,
        "fitted": lambda: _own_predictions(model),
        "decision.values": lambda: decision_matrix(model, model.decision_values()),
        **_of_formula(model),
    }
    if model.is_regression:
        own["residuals"] = lambda: by_training_row(model, model.residuals)
    elif model.labels:
        own["levels"] = lambda: strings(model.levels)
    if model.cross_scores is not None:
        regression = {"MSE": model.mse, "tot.MSE": model.tot_mse, "scorrcoeff": model.scorrcoeff}
        scores = (
            regression if model.is_regression else {"accuracies": model.accuracies, "tot.accuracy": model.tot_accuracy}
        )
        own |= {name: constant(score) for name, score in scores.items()}
    return in_r_order(order, own)


def _nodes(model: RpartModel) -> pd.DataFrame:
    """R's matrix column ``yval2`` is spread out, as R prints it."""
    frame = model.frame.set_axis(pd.Index(model.frame.index.to_numpy() - 1))
    own, by_class = frame.iloc[:, :8], frame.iloc[:, 8:]
    if by_class.empty:
        return own
    titles = [*(f"yval2.V{k + 1}" for k in range(by_class.shape[1])), "yval2.nodeprob"]
    return pd.concat([own, pd.concat([own["yval"], by_class], axis=1).set_axis(titles, axis=1)], axis=1)


@fields_of.register
def _rpart(model: RpartModel) -> Fields:
    order = (
        "frame where call terms cptable method parms control functions numresp splits? csplit? variable.importance? "
        "y ordered na.action?"
    )
    table, given = model.fitted.cptable, model.spec.changed_settings()
    control = {name: item for name, item in given.items() if name in rpart_control()}
    own: dict[str, Any] = {
        "frame": lambda: _nodes(model),
        "where": lambda: by_training_row(model, model.where.astype(np.int64) + 1),
        "terms": lambda: terms(model),
        "cptable": lambda: matrix(table, [str(k + 1) for k in range(len(table))], model.cptable.columns),
        "method": constant("class" if model.levels else "anova"),
        "control": lambda: rpart_control(**control),
        **_of_formula(model),
    }
    if model.fitted.n_leaves > 1:
        own["splits"] = lambda: labelled(model.splits.assign(index=model.fitted.splits.cut_or_row))
        own["variable.importance"] = lambda: labelled(model.variable_importance)
    if model.csplit.size:
        own["csplit"] = lambda: model.csplit.astype(np.int64)
    return in_r_order(order, own)


def _response(model: RandomForestModel) -> Any:
    if model.fitted.left_out is None:
        raise InputError("This forest does not keep its response.")
    y = model.fitted.left_out.y
    if not model.levels:
        return by_training_row(model, y)
    return factor(np.array(model.seen_levels, dtype=object)[y], model.levels, training_names(model))


def _trees(model: RandomForestModel) -> Report:
    known = levels_of_predictors(model)
    items = {"ntree": model.ntree, "xlevels": {name: known.get(name, 0) for name in model.blueprint.names}}
    own = "treemap nodepred xbestsplit pid cutoff ncat maxcat nrnodes ntree nclass"
    if model.type == "regression":
        return partial_list(
            "ndbigtree nodestatus leftDaughter rightDaughter nodepred bestvar xbestsplit ncat nrnodes ntree xlevels",
            items,
        )
    return partial_list(f"ndbigtree nodestatus bestvar {own} xlevels", items)


@fields_of.register
def _forest(model: RandomForestModel) -> Fields:
    forest, is_regression = model.fitted, model.type == "regression"
    scores, more = (
        ("mse rsq oob.times", "coefs") if is_regression else ("err.rate confusion votes oob.times classes", "")
    )
    order = (
        f"call type predicted {scores} importance importanceSD localImportance proximity ntree mtry forest {more} y "
        "test inbag terms? na.action?"
    )

    def errors() -> Any:
        return labelled(model.importance_sd.iloc[:, 0] if is_regression else model.importance_sd)

    def if_kept(part: Any, shaped: Any) -> Any:
        return constant(None) if part is None else shaped

    own = {
        "type": constant(model.type),
        "predicted": lambda: _own_predictions(model),
        "mse": lambda: model.mse,
        "rsq": lambda: model.rsq,
        "err.rate": lambda: labelled(model.err_rate),
        "confusion": lambda: labelled(model.confusion),
        "votes": lambda: by_training_row(model, model.votes, model.seen_levels),
        "oob.times": lambda: numbers(model.oob_times.astype(np.int64 if is_regression else np.float64)),
        "classes": lambda: strings(model.seen_levels),
        "importance": lambda: labelled(model.importance(scale=False)),
        "importanceSD": if_kept(forest.loss_errors, errors),
        "localImportance": if_kept(
            forest.local, lambda: matrix(forest.local, model.blueprint.names, training_names(model))
        ),
        "proximity": if_kept(forest.proximity, lambda: by_training_row(model, forest.proximity, training_names(model))),
        "ntree": constant(model.ntree),
        "mtry": constant(model.mtry),
        "forest": if_kept(forest.trees, lambda: _trees(model)),
        "coefs": constant(None),
        "y": lambda: _response(model),
        "test": constant(TESTS[model.origin].items if model.origin in TESTS else None),
        "inbag": if_kept(forest.inbag, lambda: by_training_row(model, forest.inbag)),
        **_of_formula(model),
    }
    return in_r_order(order, own)


@fields_of.register
def _bagging(model: BaggingModel) -> Fields:
    own = {"OOB": constant(model.spec.coob), "comb": constant(False)}
    return in_r_order("y X mtrees OOB comb err? call", own | ({"err": lambda: model.err} if model.spec.coob else {}))
