"""What a forest cannot be fitted to, here or in R."""

import numpy as np

from pyr_ch6.algorithms.forest.fit import Extras
from pyr_ch6.algorithms.forest.problem import MOST_LEVELS, are_constant
from pyr_ch6.algorithms.forest.routing import MOST_COLUMNS
from pyr_ch6.core.training import Training
from pyr_ch6.core.twin import Defect
from pyr_ch6.frames.values import Factor, Numbers
from pyr_ch6.models.trees.checks import require_room_for_votes
from pyr_ch6.rsyntax.nodes import Name
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.errors import InputError, RError, SettingError, listing, warn
from pyr_ch6.runtime.memory import require_memory

_FEW_VALUES = 5
_LARGEST_RESPONSE = 1e140  # The square of a sum of them must be finite.
_LARGEST_PREDICTOR = 8e307  # And so must the sum of two of these.


def check_data(data: Training, n_levels: Ints) -> None:
    if not data.x.columns:
        raise InputError("A forest needs at least one predictor. Name one, or write '.' for all other columns.")
    if not (np.abs(data.x.values.bounds) < _LARGEST_PREDICTOR).all():
        data.require_finite_predictors()
        raise InputError(f"A predictor has values beyond {_LARGEST_PREDICTOR:g}. Rescale it.")
    if len(data.x.columns) > MOST_COLUMNS:
        raise InputError(f"A forest takes at most {MOST_COLUMNS:,} predictors. Leave some out.")
    if n_levels.max() > MOST_LEVELS:
        column = int(n_levels.argmax())
        raise InputError(
            f"{data.x.names[column]} has {n_levels[column]:,} levels; as in R, a forest takes at most {MOST_LEVELS}. "
            "Drop unused levels, merge rare ones, make it ordered or numeric, or leave it out of the formula."
        )
    if data.weights is not None and not data.weights.min() > 0:
        raise InputError("A forest's weights must all be above 0. Leave the other rows out with subset=.")
    response = data.origin.response_name
    if isinstance(data.y, Factor):
        present = data.class_response().drop_unused().levels
        if len(present) < 2:
            raise InputError(f"{response} has only the class {listing(present)}. A forest needs at least two.")
        require_room_for_votes(data, len(present), 12)
    elif data.y is not None:
        y = data.numeric_response()
        if np.abs(y).max() > _LARGEST_RESPONSE:
            raise InputError(f"{response} is too large to square. Rescale it.")
        if len(np.unique(y[:100])) <= _FEW_VALUES and len(np.unique(y)) <= _FEW_VALUES:
            warn(
                f"{response} has five or fewer values, but as in R this is a regression forest. "
                f"To classify, write factor({response}) or add classify=True."
            )


def check_memory(data: Training, n_trees: int, extras: Extras) -> None:
    n_rows = data.origin.n_rows
    if extras.proximity:
        check_proximity_fits(n_rows, n_trees, "Pass proximity=False, or use fewer rows.")
    # A tree has at least its errors and one node, and may keep a count for each row.
    per_tree = 500 + 8 * n_rows * extras.inbag
    require_memory(n_trees * per_tree, f"{n_trees:,} trees", "Lower ntree.")


def check_proximity_fits(n_rows: int, n_trees: int, advice: str) -> None:
    require_memory(8.0 * n_rows * (n_rows + 4 * n_trees), f"The proximities of {n_rows:,} rows", advice)


def cannot_split(data: Training, maxnodes: int | None) -> bool:
    return maxnodes == 1 or are_constant(data.x.values)


def refuse_for_r(data: Training, maxnodes: int | None, classify: bool) -> None:
    if not isinstance(data.y, Numbers) and cannot_split(data, maxnodes):
        raise RError("R would never return, since no tree can split.")
    if _misplaces_weights(data):
        raise RError("R would give the weights to the wrong rows. Drop the rows from the data first.")
    is_computed = not isinstance(data.frame.terms.variables[0].expression, Name)
    if classify and is_computed and isinstance(data.frame.values[0], Numbers):
        raise SettingError(f"For R, write factor({data.origin.response_name}) instead of classify=True.")


def _misplaces_weights(data: Training) -> bool:
    return data.weights is not None and not np.array_equal(data.frame.rows, np.arange(data.frame.table.n_rows))


def r_defects(data: Training, maxnodes: int | None) -> list[Defect]:
    terms = data.frame.terms
    predictors = [terms.variables[k] for k in terms.predictors]
    found = {
        "R hangs when no tree can split.": not isinstance(data.y, Numbers) and cannot_split(data, maxnodes),
        "R's weights do not follow subset or dropped rows.": _misplaces_weights(data),
        "R's forest refuses a class without rows.": isinstance(data.y, Factor) and not data.y.used().all(),
        "R's forest finds only predictors that are columns with syntactic names.": any(
            not isinstance(variable.expression, Name) or variable.label != variable.name for variable in predictors
        ),
    }
    return [Defect(description, ("",)) for description, holds in found.items() if holds]
