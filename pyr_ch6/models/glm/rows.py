"""The training rows that a linear model keeps, since its intervals and tables refit."""

import weakref
from collections.abc import Mapping

import numpy as np

from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.core.training import Origin
from pyr_ch6.frames.design import INTERCEPT, Design
from pyr_ch6.frames.model_frame import ModelFrame
from pyr_ch6.frames.values import Numbers, Value
from pyr_ch6.runtime.arrays import Floats

# A larger design is not copied. The model then notices if the user's frame changes under it.
MOST_COPIED_CELLS = 2_000_000

# As in R, a model can reach the data of its fit, from which ``step`` takes further columns. That is no part of
# the model itself: it is not saved or pickled.
FRAMES: weakref.WeakKeyDictionary[Origin, ModelFrame] = weakref.WeakKeyDictionary()


def predictors_of(design: Design) -> Predictors:
    has_intercept = bool(design.columns) and design.columns[0].term == INTERCEPT
    return Predictors(design.values, has_intercept)


def kept_variables(origin: Origin, coefficients: Floats) -> Mapping[int, Value]:
    """The predictors and offsets, by their position among the formula's variables."""
    blueprint, values = origin.blueprint, FRAMES[origin].values
    # A change in a column without a coefficient would not show in the linear predictor.
    copied = {
        k
        for column, coefficient in zip(blueprint.columns, coefficients, strict=True)
        if column.term >= 0 and not abs(coefficient) > 0
        for k in blueprint.terms.terms[column.term]
    }
    is_small = origin.n_rows * len(blueprint.variables) <= MOST_COPIED_CELLS
    return {k: _copy(values[k]) if is_small or k in copied else values[k] for k in blueprint.variables}


def _copy(value: Value) -> Value:
    return Numbers(np.array(value.values), value.kind, value.column_names) if isinstance(value, Numbers) else value
