"""How id3, c45 and c50 take their data."""

import numpy as np

from pyr_ch6.algorithms.quinlan.builder import Problem
from pyr_ch6.core.training import Inputs, Training
from pyr_ch6.models.class_inputs import KEPT_PROBABILITIES, MOST_CLASSES, require_room_for_probabilities
from pyr_ch6.models.trees.checks import require_a_predictor
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

INPUTS = Inputs(factors="codes", na_action="pass", keep_unused_levels=True, weights=True)
MOST_LEVELS = 5_000


def check_data(data: Training) -> None:
    response, y = data.origin.response_name, data.y
    require_a_predictor(data)
    n_classes = len(data.origin.classes.levels) if data.origin.classes is not None else 0
    if y is None or y.missing().all():
        raise InputError(f"The response {response} is missing in every row.")
    if n_classes > MOST_CLASSES:
        raise InputError(
            f"{response} has {n_classes:,} classes; the limit is {MOST_CLASSES:,}. "
            "This tree only classifies: for a numeric response, use rpart."
        )
    require_room_for_probabilities(len(y), n_classes, KEPT_PROBABILITIES)
    for column in data.x.columns:
        if len(column.levels or ()) > MOST_LEVELS:
            raise InputError(
                f"{column.name} has {len(column.levels or ()):,} levels; the limit is {MOST_LEVELS:,}. "
                "Merge rare levels, make it numeric, or leave it out of the formula."
            )
    if data.weights is not None:
        if np.isnan(data.weights).any():
            raise InputError("weights has missing values. Fill them in, or pass na_action='omit'.")
        if not data.weights[~y.missing()].any():
            raise InputError(f"weights is 0 wherever {response} is known.")


def problem_of(data: Training, weights: Floats | None) -> Problem:
    """The rows that have a class and some weight."""
    assert data.origin.classes is not None
    x, y = data.x.values, data.y.codes  # type: ignore[union-attr]
    weights = np.ones(len(y)) if weights is None else weights
    counts = (y >= 0) & (weights > 0)
    if not counts.all():
        rows = np.flatnonzero(counts)
        x, y, weights = x.take(rows), y[rows], weights[rows]
    ordered = np.array([column.ordered for column in data.x.columns])
    return Problem(x, data.origin.blueprint.n_levels, ordered, y, len(data.origin.classes.levels), weights)
