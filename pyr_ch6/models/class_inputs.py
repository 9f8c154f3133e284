"""Checks of the classes and predictors that several models share."""

from collections.abc import Callable

import numpy as np

from pyr_ch6.algorithms.coded_columns import taken
from pyr_ch6.core.training import Training
from pyr_ch6.frames.design import Design
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Indicator
from pyr_ch6.runtime.errors import InputError, listing, warn
from pyr_ch6.runtime.memory import require_memory
from pyr_ch6.runtime.threads import row_blocks

MOST_CLASSES = 2_000
KEPT_PROBABILITIES = "This model keeps those of its training rows. Use fewer rows, or merge rare classes."
_LARGEST_SQUARE = 1e290
_PROBABILITIES_PER_BLOCK = 2**22


def class_counts(data: Training) -> Ints:
    """The rows of each level of the response, of which at least two must occur."""
    y, name = data.class_response(), data.origin.response_name
    counts = np.bincount(y.codes, minlength=len(y.levels))
    n_classes = np.count_nonzero(counts)
    if n_classes < 2:
        raise InputError(
            f"{name} has only the class {y.levels[y.codes[0]]!r} in the rows used, but a classifier needs two or more. "
            "Check subset, and the rows dropped for missing values."
        )
    if n_classes > MOST_CLASSES:
        raise InputError(f"{name} has {n_classes:,} classes; the limit is {MOST_CLASSES:,}. Is it a measurement?")
    return counts


def warn_of_empty_classes(data: Training, counts: Ints) -> None:
    if not counts.all():
        empty = [level for level, count in zip(data.class_response().levels, counts, strict=True) if not count]
        warn(f"{data.origin.response_name} has no rows of {listing(empty)}. As in R, the model leaves that out.")


def require_usable_predictors(data: Training, model: str) -> None:
    if not data.x.columns:
        raise InputError(f"{model} needs at least one predictor. Name one, or write '.' for all other columns.")
    with np.errstate(over="ignore", invalid="ignore"):
        usable = [
            not part.any_missing if isinstance(part, Indicator) else np.vecdot(part, part) < _LARGEST_SQUARE
            for part in data.x.values.parts
        ]
    if not (is_usable := np.hstack(usable)).all():
        data.require_finite_predictors()
        raise InputError(f"The predictor {data.x.names[is_usable.argmin()]} is too large to square. Rescale it.")


def require_room_for_probabilities(n_rows: int, n_classes: int, advice: str = "Predict fewer rows at a time.") -> None:
    require_memory(16 * n_rows * n_classes, f"The probabilities of {n_classes:,} classes in {n_rows:,} rows", advice)


def winners_in_blocks(
    shares_of: Callable[[slice], Floats], n_rows: int, n_classes: int, choose: Callable[[Floats], Codes]
) -> Codes:
    """Choose each row's class, in order, without ever holding the probabilities of all rows."""
    blocks = row_blocks(n_rows, _PROBABILITIES_PER_BLOCK // n_classes)
    if len(blocks) < 2:
        return choose(shares_of(slice(None)))
    return np.concatenate([choose(shares_of(slice(*block))) for block in blocks])


def refuse_infinite(x: Design) -> None:
    for name, values in zip(x.names, x.values.sources, strict=True):
        if not isinstance(values, Indicator) and (infinite := np.isinf(values)).any():
            raise _unusable(name, "infinite", infinite.argmax())


def refuse_overflow(x: Design, unanswered: Bools) -> None:
    """New rows with gaps give missing predictions. Any other row without an answer has a value too far out."""
    rows = np.flatnonzero(unanswered)
    if not rows.size or not x.columns:
        return
    sizes = np.abs(taken(x.values, rows).matrix())
    has_gap = np.isnan(sizes).any(axis=1) | (False if x.offset is None else np.isnan(x.offset[rows]))
    if not has_gap.all():
        first = int(has_gap.argmin())
        column = int(sizes[first].argmax())
        problem = "infinite" if np.isinf(sizes[first, column]) else "too large to compute with"
        raise _unusable(x.names[column], problem, rows[first])


def _unusable(name: str, problem: str, row: object) -> InputError:
    return InputError(
        f"In the new data, {name} is {problem}, first in row {row} (from 0). "
        "Fix those rows, or set the value to missing."
    )
