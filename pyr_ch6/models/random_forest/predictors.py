"""The predictors as a forest reads them."""

import numpy as np

from pyr_ch6.core.training import Origin
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.values import Factor
from pyr_ch6.runtime.arrays import Array, Bools, Ints
from pyr_ch6.runtime.columns import Columns


def text_predictors(origin: Origin) -> list[bool]:
    """By column: whether R would hold it as plain strings."""
    blueprint = origin.blueprint
    values = (blueprint.variables[blueprint.terms.terms[column.term][0]] for column in blueprint.columns)
    return [isinstance(value, Factor) and value.is_text for value in values]


def level_counts(origin: Origin, text_as_numbers: bool) -> Ints:
    """By column: the levels of a factor that is split into any two sets, or else 0."""
    counts = np.array([0 if column.ordered else len(column.levels or ()) for column in origin.blueprint.columns])
    if text_as_numbers:
        counts[text_predictors(origin)] = 0
    return np.where(counts > 1, counts, 0).astype(np.int64)


def coded(x: Design, n_levels: Ints) -> Columns:
    """Levels that count as numbers start at 1, as in R, where they show in the cuts."""
    shifted = [
        column.levels is not None and not count for column, count in zip(x.columns, n_levels.tolist(), strict=True)
    ]
    if not any(shifted):
        return x.values
    arrays = [values + 1 if shift else values for values, shift in zip(x.values.arrays, shifted, strict=True)]
    return Columns(arrays, x.values.n_rows)


def complete_rows(x: Columns) -> Bools | None:
    """None if all rows are."""
    gaps = [np.isnan(x[column]) for column in np.flatnonzero(np.isnan(x.bounds[0])).tolist()]
    return ~np.any(gaps, axis=0) if gaps else None


def recoded_as_r(x: Columns, origin: Origin) -> Columns:
    """R ranks the strings of new data among themselves, whichever were seen in training."""
    arrays: list[Array] = [
        np.unique(values, return_inverse=True)[1] + 1.0 if is_text else values
        for values, is_text in zip(x.arrays, text_predictors(origin), strict=True)
    ]
    return Columns(arrays, x.n_rows)
