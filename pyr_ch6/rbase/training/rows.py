"""The rows that caret gives a model."""

from typing import Any

import pandas as pd

from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import INTERCEPT, Coding, Design
from pyr_ch6.frames.model_frame import build_model_frame, na_action_named
from pyr_ch6.frames.terms import expand_formula
from pyr_ch6.frames.values import Factor
from pyr_ch6.rbase.core.values import Vector, is_frame, value, vector
from pyr_ch6.rbase.models.fitting import data_arguments
from pyr_ch6.rbase.models.variables import predictor_frame, table_of
from pyr_ch6.rsyntax.nodes import names_in
from pyr_ch6.runtime.errors import InputError


def dummy_columns(design: Design, index: "pd.Index[Any]") -> pd.DataFrame:
    """From a formula, caret gives every model the columns of ``model.matrix``."""
    kept = [k for k, column in enumerate(design.columns) if column.term != INTERCEPT]
    return pd.DataFrame(design.values.matrix()[:, kept], index, [design.names[k] for k in kept])


def encoded(blueprint: Blueprint, newdata: Any) -> pd.DataFrame:
    frame = predictor_frame(newdata)
    return dummy_columns(blueprint.encode(blueprint.read(table_of(frame, {}))), frame.index)


def training_rows(
    first: Any, second: Any, arguments: dict[str, Any]
) -> tuple[pd.DataFrame, Any, Blueprint | None, tuple[int, int]]:
    """The predictors, the response, the formula's blueprint, and the numbers of rows and predictors given."""
    if not isinstance(first, str):
        if is_frame(second) or len(vector(second)) != len(x := predictor_frame(first)):
            raise InputError("y must be a vector with a value for each row of x.")
        return x, second, None, x.shape
    request = data_arguments("glm", first, second, arguments)[0]
    table, action = request["data"], na_action_named(request["na_action"] or "fail")
    terms = expand_formula(request["formula"], table.names)
    frame = build_model_frame(terms, table, subset=request.get("subset"), na_action=action, keep_unused_levels=True)
    blueprint, design = Blueprint.learn(frame, Coding())
    y, index = frame.values[0], second.index if is_frame(second) else pd.RangeIndex(table.n_rows)
    read = (
        Vector(y.codes, "factor", y.levels)
        if isinstance(y, Factor)
        else vector(y.values == 1 if y.kind == "logical" else y.values)
    )
    used = {name.name for variable in terms.variables[1:] for name in names_in(variable.expression)} & {*table.names}
    return dummy_columns(design, index[frame.rows]), value(read), blueprint.forgetful(), (table.n_rows, len(used))
