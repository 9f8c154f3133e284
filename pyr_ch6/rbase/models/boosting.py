"""adabag's ``boosting``."""

from typing import Any

import numpy as np

from pyr_ch6.models.adaboost.model import AdaboostModel
from pyr_ch6.rbase.core.arguments import count_of, texts_of
from pyr_ch6.rbase.core.coercion import strings
from pyr_ch6.rbase.core.items import named
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.frames.tables import table
from pyr_ch6.rbase.models.formulas import terms
from pyr_ch6.rbase.models.predicting import predicts
from pyr_ch6.rbase.models.shapes import Fields, constant, in_r_order, labelled, matrix, model_of
from pyr_ch6.rbase.models.variables import new_rows
from pyr_ch6.runtime.errors import InputError

__all__ = ["errorevol"]


def _verdicts(model: AdaboostModel, new: Any, **options: Any) -> dict[str, Any]:
    parts = model.predict_as_r(new, None, model.own_stream(), **options)
    return {"votes": matrix(parts["votes"]), "prob": matrix(parts["prob"]), "class": strings(texts_of(parts["class"]))}


@fields_of.register
def _fields(model: AdaboostModel) -> Fields:
    own = {
        "formula": constant(model.blueprint.terms.source),
        "trees": lambda: tuple(model.get_tree(k) for k in range(len(model.weights))),
        "weights": lambda: model.weights,
        "votes": lambda: _verdicts(model, None)["votes"],
        "prob": lambda: _verdicts(model, None)["prob"],
        "class": lambda: _verdicts(model, None)["class"],
        "importance": lambda: labelled(model.importance),
        "terms": lambda: terms(model),
    }
    return in_r_order("formula trees weights votes prob class importance terms call", own)


@predicts(AdaboostModel)
def _predict(object: AdaboostModel, newdata: Any = None, newmfinal: Any = None) -> Any:
    if newdata is None:
        raise InputError('argument "newdata" is missing, with no default')
    options = {} if newmfinal is None else {"newmfinal": count_of(newmfinal, "newmfinal")}
    parts = {"formula": object.blueprint.terms.source, **_verdicts(object, new_rows(object, newdata), **options)}
    if object.origin.response_name not in newdata:
        return parts | {"confusion": None, "error": None}
    truth = newdata[object.origin.response_name]
    counts = table(named("Predicted Class", parts["class"]), named("Observed Class", truth))
    is_right = parts["class"] == strings(texts_of(truth))
    return parts | {"confusion": counts, "error": np.nan if truth.hasnans else 1 - is_right.sum() / len(truth)}


@r_function("errorevol", package="adabag", gives="list")
def errorevol(object: Any, newdata: Any) -> dict[str, Any]:
    """A list of ``error``, the share of wrong labels after each round of boosting."""
    return {"error": model_of(object, AdaboostModel, "errorevol").errorevol(newdata)}
