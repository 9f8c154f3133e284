"""Fit a model by R's rules, where the translator cannot prove that the plain call follows them."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.core.model import Model
from pyr_ch6.frames.counts import Counts, CrossCounts
from pyr_ch6.models import declaration_named
from pyr_ch6.models.discriminant.base import DiscriminantModel
from pyr_ch6.models.naive_bayes.model import TITLES, NaiveBayesModel
from pyr_ch6.rbase.core.arguments import count_of, flag_of
from pyr_ch6.rbase.core.coercion import stored
from pyr_ch6.rbase.core.positions import positions
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_frame, vector
from pyr_ch6.rbase.frames.data_frames import as_data_frame
from pyr_ch6.rbase.models import shapes
from pyr_ch6.rbase.models.forests import fit_with_extras
from pyr_ch6.rbase.models.settings import call_of, settings_from
from pyr_ch6.rbase.models.variables import OUTSIDE, predictor_frame, training_data, with_removed
from pyr_ch6.rbase.vectors.matrices import data_matrix
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError, warn
from pyr_ch6.workflow import fitting

__all__ = ["fit", "knn", "knn_cv"]


def fit(function: Callable[..., Any], formula: Any = None, data: Any = None, /, **arguments: Any) -> Any:
    """Call a function such as ``pr.glm`` with R's values.

    Parameters
    ----------
    formula, data
        Or predictors and a response.
    **arguments
        ``variables`` holds what the formula needs from outside the data. ``subset`` is one of R's indices. A setting
        may be abbreviated, or stand in a list such as ``control``. ``title`` heads the classes in naive Bayes tables.
    """
    title = arguments.pop("title", None)
    title = None if isinstance(formula, str) else title
    request, outside = data_arguments(function.__name__, formula, data, arguments)
    extras = {name: arguments.pop(name) for name in ("xtest", "ytest", "do_trace") if name in arguments}
    settings = settings_from(declaration_named(function.__name__), arguments)
    if isinstance(control := arguments.get("control"), dict) and "seed" in control:
        request["seed"] = 1  # The list has made the model's one draw.
    fit_data = functools.partial(function, **request)
    model: Any = fit_with_extras(fit_data, settings, **extras) if extras else fit_data(**settings)
    OUTSIDE[model.origin] = outside
    if isinstance(model, NaiveBayesModel) and (title or isinstance(data, Counts | CrossCounts)):
        TITLES[model.origin] = title or model.origin.response_name
    if isinstance(model, DiscriminantModel) and model.left_out is not None:
        parts = model.predict_as_r(None, None, model.own_stream())
        posterior = parts["posterior"]
        items = {
            "class": shapes.factor(parts["class"], model.levels),
            "posterior": shapes.matrix(posterior, shapes.result_names(posterior), posterior.columns),
        }
        return shapes.partial_list(f"class posterior {'terms call xlevels' if 'formula' in request else 'call'}", items)
    return model


def data_arguments(
    model: str, formula: Any, data: Any, arguments: dict[str, Any]
) -> tuple[dict[str, Any], Mapping[str, Any]]:
    """The arguments of ``pr.fit`` that concern the data, which leave ``arguments``; and the outside variables."""
    subset, weights, variables = (arguments.pop(name, None) for name in ("subset", "weights", "variables"))
    request: dict[str, Any] = {"na_action": arguments.pop("na_action", None)}
    outside: Mapping[str, Any] = {}
    if isinstance(formula, str):
        formula = with_removed(formula) if call_of(declaration_named(model)).keeps_removed else formula
        data = _counted_rows(data) if model == "naive_bayes" and isinstance(data, Counts | CrossCounts) else data
        request["formula"], rows, outside = training_data(formula, data, variables or {})
        request["data"], n_rows = rows, rows.n_rows
    else:
        subset = subset if "subset" in call_of(declaration_named(model)).xy_parameters.split() else None  # As in R.
        request["x"] = predictor_frame(
            data_matrix(formula) if model in ("lda", "qda") and is_frame(formula) else formula
        )
        request["y"], n_rows = None if data is None else _response(data, request["x"].index), len(request["x"])
    if subset is not None:
        request["subset"] = subset if isinstance(subset, str) else _chosen_rows(subset, n_rows)
    if weights is not None:
        request["weights"] = weights if isinstance(weights, str) else vector(weights).data
    return request, outside


def _counted_rows(table: Any) -> pd.DataFrame:
    """R's naiveBayes takes a table, such as Titanic, as the rows that it counts."""
    cells: pd.DataFrame = as_data_frame(table)
    return cells.iloc[np.arange(len(cells)).repeat(cells["Freq"].astype(np.int64)), :-1].reset_index(drop=True)


def _response(y: Any, index: "pd.Index[Any]") -> "pd.Series[Any]":
    if is_frame(y):
        raise InputError("The response is a data frame, but must be a vector. Pick its column with $ or [[ ]].")
    if len(vector(y)) != len(index):
        raise InputError(f"The response has {len(vector(y)):,} values, but the predictors have {len(index):,} rows.")
    return pd.Series(stored(y), index)


def _chosen_rows(subset: Any, n_rows: int) -> Array:
    """R makes a row of NAs for a position that is not there, and then drops it."""
    if is_frame(subset) or vector(subset).mode == "character":
        raise InputError("subset must be row numbers or logicals. To fit a data frame of some rows, give it as data.")
    found = positions(subset, n_rows, lambda: None)
    return found[(found >= 0) & (found < n_rows)]


def _neighbours(train: Any, test: Any, cl: Any, k: Any, least: Any, prob: Any, use_all: Any) -> Any:
    x, new = _coordinates(train), None if test is None else _coordinates(test, is_one_row=True)
    k, most = count_of(k, "k"), len(x) - (new is None)
    if k > most:
        warn(f"k = {k} exceeds number {most} of patterns")
    settings = {"k": min(k, most), "l": count_of(least, "l"), "use_all": flag_of(use_all, "use.all")}
    model: Model[Any] = fitting.fit(x=x, y=_response(cl, pd.RangeIndex(len(x))), model="knn", **settings)
    shares = {"prob": model.predict_as_r(new, "share", model.own_stream())} if flag_of(prob, "prob") else {}
    winners = shapes.factor(model.predict_as_r(new, "class", shared_stream()), model.levels)
    return shapes.with_attributes(winners, shares)


def _coordinates(x: Any, is_one_row: bool = False) -> Array:
    """R reads labels such as "0" and "1" as numbers."""
    frame = predictor_frame(x, is_one_row)
    for name, column in frame.items():
        if vector(column.iloc[:1]).mode in ("character", "factor") and pd.to_numeric(column, "coerce").isna().any():
            raise InputError(f"knn() needs numbers, but {name!r} holds text. Leave it out, or use model.matrix().")
    return frame.astype(np.float64).to_numpy()


@r_function("knn", package="class", gives="vector", mode="factor", draws=True)
def knn(train: Any, test: Any, cl: Any, k: Any = 1, l: Any = 0, prob: Any = False, use_all: Any = True) -> Any:  # noqa: E741
    """The classes of ``test`` by ``pr.knn``, with the winners' shares of the votes as the attribute "prob"."""
    return _neighbours(train, test, cl, k, l, prob, use_all)


@r_function("knn.cv", package="class", gives="vector", mode="factor", draws=True)
def knn_cv(train: Any, cl: Any, k: Any = 1, l: Any = 0, prob: Any = False, use_all: Any = True) -> Any:  # noqa: E741
    """Like ``knn``, for each training row from all the others."""
    return _neighbours(train, None, cl, k, l, prob, use_all)
