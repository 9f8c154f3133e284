"""R's ``predict``: each model's own arguments, and its result's shape and names."""

import inspect
from collections.abc import Callable
from functools import cache, singledispatch
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pyr_ch6.core.model import Model
from pyr_ch6.models.bagging.model import BaggingModel
from pyr_ch6.models.discriminant.base import DiscriminantModel
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.glm.lpm_model import LpmModel
from pyr_ch6.models.multinom.model import MultinomModel
from pyr_ch6.models.naive_bayes.model import NaiveBayesModel
from pyr_ch6.models.random_forest.model import RandomForestModel
from pyr_ch6.models.rpart.model import RpartModel
from pyr_ch6.models.svm.model import SvmModel
from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of, number_of
from pyr_ch6.rbase.core.coercion import strings
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Matrix
from pyr_ch6.rbase.core.values import is_frame, labels, vector
from pyr_ch6.rbase.models import shapes
from pyr_ch6.rbase.models.variables import new_rows
from pyr_ch6.rbase.vectors.matrices import data_matrix
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.rsyntax.matching import DOTS, match_values
from pyr_ch6.runtime.errors import InputError, warn

__all__ = ["predict"]

F = TypeVar("F", bound=Callable[..., Any])
_LACKS: dict[Callable[..., Any], tuple[str, ...]] = {}


@singledispatch
def prediction(object: Any) -> Any:
    raise InputError(f"predict() needs a fitted model first, but got a {type(object).__name__}.")


def predicts(kind: type[Any], lacks: tuple[str, ...] = (), is_complete: bool = True) -> Callable[[F], F]:
    """Declare R's ``predict`` for a class. The parameters are R's, in R's order; ``lacks`` lists the others.

    Unless ``is_complete``, they are not all known, so that any other argument is refused rather than ignored.
    """

    def declare(function: F) -> F:
        _LACKS[function] = (*lacks, DOTS) if is_complete else lacks
        prediction.register(kind, function)
        return function

    return declare


@cache
def parameters_of(kind: type[Any]) -> tuple[list[str], tuple[str, ...]]:
    """R's names for the parameters that a class's ``predict`` has after the object, and for those that it lacks."""
    method = prediction.dispatch(kind)
    return [name.replace("_", ".") for name in list(inspect.signature(method).parameters)[1:]], _LACKS.get(
        method, (DOTS,)
    )


@r_function("predict", package="stats")
def predict(object: Any, *items: Any, **named: Any) -> Any:
    """``pr.predict`` with R's shapes and row names. As in R, an argument that the model does not know is ignored."""
    own, lacks = parameters_of(object.__class__)
    given = [*((None, item) for item in items), *((name.replace("_", "."), item) for name, item in named.items())]
    matched, _ = match_values(given, [*own, *lacks])
    if refused := matched.keys() & lacks:
        raise InputError(f"The argument {min(refused)!r} of predict() is not offered for this model.")
    return prediction(object, **{name.replace(".", "_"): item for name, item in matched.items()})


def _raw(model: Model[Any], new: Any, type: str | None, **options: Any) -> Any:
    return model.predict_as_r(new, type, shared_stream(), **options)


def _shaped(model: Model[Any], result: Any, has_names: bool = True) -> Any:
    """Numbers, or a matrix."""
    names = shapes.result_names(result) if has_names else None
    if np.ndim(result) == 1:
        return shapes.numbers(result, names)
    return shapes.matrix(result, names, getattr(result, "columns", model.levels))


def _labels(model: Model[Any], result: Any, has_names: bool = True) -> Any:
    return shapes.factor(result, model.levels, shapes.result_names(result) if has_names else None)


def _by_position(model: Model[Any], new: Any) -> Any:
    """After a fit from ``x``, some of R's models pay no heed to the names of new columns."""
    names = model.blueprint.x_names
    if names is None or new is None:
        return new
    if new.shape[1] != len(names):
        raise InputError(f"The new data has {new.shape[1]} columns, but x had {len(names)}. Give just those of x.")
    return new.set_axis(names, axis=1)


def _action(na_action: Any, offered: tuple[str, ...]) -> str:
    return choice_of(na_action.removeprefix("na."), "na.action", offered)


def _with_errors(model: LinearModel[Any], new: Any, type: str) -> tuple[Any, Any]:
    result = _raw(model, new, type, se_fit=True)
    return _shaped(model, result["fit"]), _shaped(model, result["se_fit"])


@predicts(GlmModel, lacks=("dispersion", "terms"))
def _glm(
    object: GlmModel, newdata: Any = None, type: Any = "link", se_fit: Any = False, na_action: Any = "pass"
) -> Any:
    new, type = new_rows(object, newdata), choice_of(type, "type", ("link", "response", "terms"))
    _action(na_action, ("pass",))
    if not flag_of(se_fit, "se.fit"):
        return _shaped(object, _raw(object, new, type))
    fit, errors = _with_errors(object, new, type)
    return {"fit": fit, "se.fit": errors, "residual.scale": np.sqrt(object.dispersion)}


@predicts(LpmModel, lacks=("scale", "df", "terms", "pred.var", "weights", "rankdeficient", "na.action"))
def _lm(
    object: LpmModel,
    newdata: Any = None,
    se_fit: Any = False,
    interval: Any = "none",
    level: Any = 0.95,
    type: Any = "response",
) -> Any:
    from scipy.special import stdtrit

    new, type = new_rows(object, newdata), choice_of(type, "type", ("response", "terms"))
    interval = choice_of(interval, "interval", ("none", "confidence", "prediction"))
    if interval == "none" and not flag_of(se_fit, "se.fit"):
        return _shaped(object, _raw(object, new, type))
    fit, errors = _with_errors(object, new, type)
    if interval != "none":
        if interval == "prediction" and new is None and object.response.weights is not None:
            raise InputError("Prediction intervals for the rows of a weighted fit are not offered. Pass new data.")
        spread = np.sqrt(errors**2 + object.dispersion * (interval == "prediction"))
        margin = stdtrit(object.df_residual, (1 + number_of(level, "level")) / 2) * spread
        fit = shapes.matrix(np.column_stack([fit, fit - margin, fit + margin]), fit.index, ("fit", "lwr", "upr"))
    parts = {"fit": fit, "se.fit": errors, "df": np.int64(object.df_residual), "residual.scale": object.sigma}
    return parts if flag_of(se_fit, "se.fit") else fit


@predicts(MultinomModel)
def _multinom(object: MultinomModel, newdata: Any = None, type: Any = "class") -> Any:
    type = choice_of(type, "type", ("class", "probs"))
    result = _raw(object, new_rows(object, newdata), type)
    if type == "class":
        return _labels(object, result, has_names=False)
    return shapes.labelled(result.iloc[0]) if result.ndim == 2 and len(result) == 1 else _shaped(object, result)


@predicts(DiscriminantModel)
def _discriminant(
    object: DiscriminantModel[Any], newdata: Any = None, prior: Any = None, dimen: Any = None, method: Any = "plug-in"
) -> Any:
    choice_of(method, "method", ("plug-in",))
    options: dict[str, Any] = {} if prior is None else {"prior": vector(prior).data}
    if dimen is not None and "dimen" in object.prediction_types.options:
        options["dimen"] = count_of(dimen, "dimen")
    from_x = object.blueprint.x_names is not None
    new = new_rows(object, data_matrix(newdata) if from_x and is_frame(newdata) else newdata)
    has_names = not from_x or (new is not None and not isinstance(new.index, pd.RangeIndex))
    parts = _raw(object, _by_position(object, new), None, **options)
    return {
        name: _labels(object, part, False) if name == "class" else _shaped(object, part, has_names)
        for name, part in parts.items()
    }


@predicts(SvmModel)
def _svm(
    object: SvmModel,
    newdata: Any = None,
    decision_values: Any = False,
    probability: Any = False,
    na_action: Any = "omit",
) -> Any:
    new, action = _by_position(object, new_rows(object, newdata)), _action(na_action, ("omit", "exclude"))
    wants_probabilities = flag_of(probability, "probability") and new is not None and not object.is_regression
    if wants_probabilities and object.sigmoids is None:
        warn("SVM has not been trained using `probability = TRUE`, probabilities not available for predictions.")
        wants_probabilities = False
    result = _raw(object, new, "most_probable" if wants_probabilities else "response")
    # R drops a row with a gap in any column, even one that the model does not use.
    complete = np.asarray(new.notna().all(axis=1) if is_frame(new) else pd.notna(result))
    if new is not None and not complete.any():
        raise InputError("Every new row has a missing value, and R's svm drops such rows. Drop the empty columns.")
    kept = complete | (action == "exclude" or new is None)

    def on_rows(part: Any) -> Any:
        return part if complete.all() else part.where(pd.Series(complete, part.index), axis=0)[kept]

    attributes = {}
    if flag_of(decision_values, "decision.values") and new is not None:
        attributes["decision.values"] = decision_matrix(object, on_rows(_raw(object, new, "decision")))
    if wants_probabilities:
        attributes["probabilities"] = _shaped(object, on_rows(_raw(object, new, "prob"))[list(object.labels)])
    return shapes.with_attributes((_labels if object.labels else _shaped)(object, on_rows(result)), attributes)


def decision_matrix(model: SvmModel, values: Any) -> Any:
    return shapes.matrix(values, shapes.result_names(values), values.columns if model.labels else ["/"])


@predicts(NaiveBayesModel)
def _naive_bayes(
    object: NaiveBayesModel, newdata: Any = None, type: Any = "class", threshold: Any = 0.001, eps: Any = 0
) -> Any:
    if newdata is None:
        raise InputError('argument "newdata" is missing, with no default')
    new, type = new_rows(object, newdata), choice_of(type, "type", ("class", "raw"))
    if is_frame(new):  # R skips a predictor that the new data lacks.
        new = new.assign(**dict.fromkeys(object.blueprint.inputs.keys() - set(new.columns), np.nan))
    result = _raw(object, new, type, threshold=number_of(threshold, "threshold"), eps=number_of(eps, "eps"))
    return (_labels if type == "class" else _shaped)(object, result, False)


@predicts(RpartModel)
def _rpart(object: RpartModel, newdata: Any = None, type: Any = None, na_action: Any = "pass") -> Any:
    _action(na_action, ("pass",))
    type = None if type is None else choice_of(type, "type", ("vector", "prob", "class", "matrix"))
    result = _raw(object, new_rows(object, newdata), type)
    if type == "matrix" and result.ndim == 2:
        return shapes.matrix(result, shapes.result_names(result))
    return (_labels if type == "class" else _shaped)(object, result)


@predicts(RandomForestModel)
def _forest(
    object: RandomForestModel,
    newdata: Any = None,
    type: Any = "response",
    norm_votes: Any = True,
    predict_all: Any = False,
    proximity: Any = False,
    nodes: Any = False,
    cutoff: Any = None,
) -> Any:
    result = _by_all_trees(object, newdata, type, norm_votes, cutoff)
    wanted = [flag_of(flag) for flag in (predict_all, proximity, nodes)]
    if newdata is None or not any(wanted):
        return result
    new = new_rows(object, newdata)
    leaves, names = object.nodes(new), result.index
    if sum(wanted) > 1 or (leaves < 0).any():
        raise InputError("predict.all, proximity and nodes are offered one at a time, and for complete rows.")
    if wanted[1]:
        return {"predicted": result, "proximity": shapes.matrix(object.proximity_among(new), names, names)}
    if wanted[2]:
        return shapes.with_attributes(
            result, {"nodes": Matrix(leaves + 1, names, labels(range(1, object.ntree + 1)).map(str))}
        )
    values = object.trees.value[leaves + object.trees.start[:-1]]
    cells = strings(object.seen_levels)[values] if object.levels else values
    return {"aggregate": result, "individual": Matrix(cells, names)}


def _by_all_trees(object: RandomForestModel, newdata: Any, type: Any, norm_votes: Any, cutoff: Any) -> Any:
    type = choice_of(type, "type", ("response", "prob", "vote", "class")).replace("class", "response")
    options: dict[str, Any] = {"norm_votes": flag_of(norm_votes, "norm.votes")} if type == "vote" else {}
    if cutoff is not None:
        read = vector(cutoff)
        options["cutoff"] = dict(zip(read.names, read.data, strict=True)) if read.names else read.data
    result = _raw(object, new_rows(object, newdata), type, **options)
    if type != "response" or not object.levels:
        return _shaped(object, result)
    names = shapes.result_names(result)  # R loses the name of a new row that it cannot classify.
    return shapes.factor(
        result, object.levels, names if newdata is None else names.where(np.asarray(pd.notna(result)), None)
    )


@predicts(BaggingModel)
def _bagging(object: BaggingModel, newdata: Any = None, type: Any = "class", aggregation: Any = None) -> Any:
    if not object.levels:
        return _shaped(object, _raw(object, new_rows(object, newdata), None), False)
    type = choice_of(type, "type", ("class", "prob"))
    options = (
        {} if aggregation is None else {"aggregation": choice_of(aggregation, "aggregation", ("majority", "average"))}
    )
    result = _raw(object, new_rows(object, newdata), type, **options)
    return (_labels if type == "class" else _shaped)(object, result, False)


@predicts(Model, is_complete=False)
def _any_model(object: Model[Any], newdata: Any = None, type: Any = None) -> Any:
    types = object.prediction_types
    type = types.offered[0] if type is None else choice_of(type, "type", types.offered)
    result = _raw(object, new_rows(object, newdata), type)
    if type == types.response and object.levels:
        return _labels(object, result, has_names=False)
    return _shaped(object, result)
