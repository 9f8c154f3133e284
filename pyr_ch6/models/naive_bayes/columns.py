"""What the Bayes classifiers need to know of each column of a design."""

from collections.abc import Sequence

import numpy as np

from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.values import Value
from pyr_ch6.rsyntax.nodes import Name
from pyr_ch6.runtime.arrays import Ints


def variable_behind(blueprint: Blueprint) -> list[tuple[Value, bool]]:
    """For each column: its variable, and whether the formula computes that rather than naming it."""
    positions = [blueprint.terms.terms[column.term][0] for column in blueprint.columns]
    return [(blueprint.variables[k], not isinstance(blueprint.terms.variables[k].expression, Name)) for k in positions]


def levels_by_column(blueprint: Blueprint) -> list[tuple[str, ...] | None]:
    """None for a numeric column. Booleans are factors here."""
    levels = [column.levels for column in blueprint.columns]
    if any(getattr(value, "kind", None) == "logical" for value in set(blueprint.variables.values())):
        for j, (value, _) in enumerate(variable_behind(blueprint)):
            if getattr(value, "kind", None) == "logical":
                levels[j] = ("FALSE", "TRUE")
    return levels


def level_counts(levels: Sequence[Sequence[str] | None]) -> Ints:
    return np.array([len(own or ()) for own in levels], dtype=np.int64)
