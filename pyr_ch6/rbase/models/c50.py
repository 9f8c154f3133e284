"""C50's ``C5.0``."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.models.c50.model import C50Model
from pyr_ch6.rbase.core.arguments import choice_of, count_of
from pyr_ch6.rbase.core.coercion import integers, strings
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.models import shapes
from pyr_ch6.rbase.models.predicting import predicts
from pyr_ch6.rbase.models.variables import new_rows
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.runtime.errors import InputError, warn

__all__ = ["c5_control", "c5_importance"]


@fields_of.register
def _fields(model: C50Model) -> shapes.Fields:
    order = "names cost costMatrix caseWeights control trials rbm boostResults size dims call levels output tree"
    own = {
        "trials": lambda: shapes.numbers([float(model.spec.trials), model.trials], ["Requested", "Actual"]),
        "size": lambda: model.size.astype(np.float64),
        "dims": lambda: integers([model.origin.n_rows, len(model.blueprint.names)]),
        "levels": lambda: strings(model.levels),
        "predictors": lambda: strings(model.blueprint.names),
    }
    return shapes.in_r_order(f"{order} predictors rules {'' if model.blueprint.x_names else 'Terms xlevels'}", own)


@predicts(C50Model, lacks=("na.action",))
def _predict(object: C50Model, newdata: Any = None, trials: Any = None, type: Any = "class") -> Any:
    if newdata is None:
        raise InputError("newdata must be non-null")
    count = object.trials if trials is None else count_of(trials, "trials")
    if count > object.trials:
        warn(f"'trials' should be <= {object.trials} for this object, and so that many are used.")
    type = choice_of(type, "type", ("class", "prob"))
    result = object.predict_as_r(new_rows(object, newdata), type, object.own_stream(), trials=min(count, object.trials))
    if type == "class":
        return shapes.factor(result, object.levels)
    return shapes.matrix(result, shapes.result_names(result), object.levels)


@r_function("C5imp", package="C50", gives="frame")
def c5_importance(object: Any, metric: Any = "usage") -> pd.DataFrame:
    """The model's ``usage``, as a data frame."""
    choice_of(metric, "metric", ("usage",))
    usage = shapes.model_of(object, C50Model, "C5imp").usage
    return pd.DataFrame({"Overall": [float(f"{share:.2f}") for share in usage]}, usage.index)


_R_NAMES = {"no_global_pruning": "noGlobalPruning", "cf": "CF", "min_cases": "minCases"}
_R_NAMES |= {"fuzzy_threshold": "fuzzyThreshold", "early_stopping": "earlyStopping"}


@r_function("C5.0Control", package="C50", gives="list", r_names=_R_NAMES, draws=True)
def c5_control(
    subset: Any = True,
    bands: Any = 0,
    winnow: Any = False,
    no_global_pruning: Any = False,
    cf: Any = 0.25,
    min_cases: Any = 2,
    fuzzy_threshold: Any = False,
    sample: Any = 0,
    seed: Any = None,
    early_stopping: Any = True,
    label: Any = "outcome",
) -> dict[str, Any]:
    """The settings of C5.0, as a list. As in R, making it draws a seed."""
    first = {"subset": subset, "bands": bands, "winnow": winnow, "noGlobalPruning": no_global_pruning, "CF": cf}
    second = {"minCases": min_cases, "fuzzyThreshold": fuzzy_threshold, "sample": sample}
    seed = np.int64(shared_stream().indices(4096, 1)[0] if seed is None else count_of(seed, "seed") % 4096)
    return first | second | {"earlyStopping": early_stopping, "label": label, "seed": seed}
