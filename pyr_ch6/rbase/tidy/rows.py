"""dplyr's verbs that choose and order rows."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import number_of
from pyr_ch6.rbase.core.coercion import numeric
from pyr_ch6.rbase.core.frame_parts import column_names
from pyr_ch6.rbase.core.values import vector
from pyr_ch6.rbase.statistics.draws import sample_int
from pyr_ch6.rbase.tidy.groups import Group, column_for, computed, each_group, grouped_by, members, ranks, rows_of
from pyr_ch6.rbase.tidy.recoding import desc, min_rank
from pyr_ch6.rbase.tidy.selecting import groups_of
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "arrange", "descending", "filter_rows", "sample_frac", "sample_n", "slice_head", "slice_max", "slice_min",
    "slice_rows", "slice_sample", "slice_tail", "top_n",
]  # fmt: skip


def filter_rows(frame: pd.DataFrame, /, *conditions: Any) -> pd.DataFrame:
    """Keep the rows where every condition is TRUE."""
    kept = np.ones(len(frame), dtype=bool)
    for condition in conditions:
        truth = vector(column_for(frame, condition, "A condition"))
        if truth.mode != "logical":
            raise InputError(f"filter needs conditions, but got a {truth.mode} vector.")
        kept &= truth.data == 1
    return rows_of(frame, np.flatnonzero(kept))


def descending(name: str) -> Callable[[Group], Any]:
    """A column as a key that sorts downwards."""
    return lambda group: -ranks(group[name])


def arrange(frame: pd.DataFrame, /, *keys: Any, by_group: bool = False) -> pd.DataFrame:
    """Sort the rows by columns or computed keys, with NA last."""
    whole = grouped_by(frame, ())
    columns = [ranks(column_for(whole, key, "A key")) for key in (*groups_of(frame) * bool(by_group), *keys)]
    return rows_of(frame, np.lexsort(columns[::-1])) if columns else frame


def _sliced(frame: pd.DataFrame, choose: Callable[[Group], Any]) -> pd.DataFrame:
    """``choose`` gives positions from 0 within a group."""
    rows = members(frame)
    parts = [own[np.asarray(choose(group), np.intp)] for own, group in zip(rows, each_group(frame, rows), strict=True)]
    return rows_of(frame, np.concatenate(parts))


def slice_rows(frame: pd.DataFrame, /, *positions: Any) -> pd.DataFrame:
    """Each group's rows at positions from 1, or all but those at negative ones."""

    def choose(group: Group) -> Any:
        numbers = np.concatenate([[], *(numeric(computed(each, group), "A position").data for each in positions)])
        if (numbers % 1 > 0).any() or ((numbers < 0).any() and (numbers > 0).any()):
            raise InputError("slice needs whole positions, all positive or all negative.")
        if (numbers < 0).any():
            return np.setdiff1d(np.arange(len(group)), -numbers - 1)
        return numbers[(numbers > 0) & (numbers <= len(group))] - 1

    return _sliced(frame, choose)


def _size(group: Group, n: Any, prop: Any, may_exceed: bool = False) -> int:
    size = number_of(1 if n is None else n, "n") if prop is None else number_of(prop, "prop") * len(group)
    if prop is None and size % 1 and math.isfinite(size):
        raise InputError(f"n must be a whole number; got {size:g}.")
    size = max(len(group) + np.ceil(size), 0) if size < 0 else size
    return int(size if may_exceed else min(size, len(group)))


def slice_head(frame: pd.DataFrame, *, n: Any = None, prop: Any = None) -> pd.DataFrame:
    """Each group's first rows."""
    return _sliced(frame, lambda group: range(_size(group, n, prop)))


def slice_tail(frame: pd.DataFrame, *, n: Any = None, prop: Any = None) -> pd.DataFrame:
    """Each group's last rows."""
    return _sliced(frame, lambda group: range(len(group) - _size(group, n, prop), len(group)))


def _values(given: Any, group: Group) -> Any:
    return group[given] if isinstance(given, str) else computed(given, group)


def slice_min(frame: pd.DataFrame, order_by: Any, *, n: Any = None, prop: Any = None, with_ties: bool = True) -> Any:
    """Each group's rows with the smallest values."""

    def choose(group: Group) -> Any:
        keys, size = ranks(_values(order_by, group)), _size(group, n, prop)
        order = np.argsort(keys, kind="stable")
        return order[: np.searchsorted(keys[order], keys[order[size - 1]], "right") if with_ties and size else size]

    return _sliced(frame, choose)


def slice_max(frame: pd.DataFrame, order_by: Any, *, n: Any = None, prop: Any = None, with_ties: bool = True) -> Any:
    """Each group's rows with the largest values."""
    return slice_min(frame, lambda group: -ranks(_values(order_by, group)), n=n, prop=prop, with_ties=with_ties)


def top_n(frame: pd.DataFrame, n: Any, wt: Any = None) -> pd.DataFrame:
    """Each group's rows with the ``n`` largest values, in their old order. By default the last column counts."""
    count, key = number_of(n, "n"), column_names(frame)[-1] if wt is None else wt
    direction = desc if count > 0 else lambda values: values
    return filter_rows(frame, lambda group: vector(min_rank(direction(_values(key, group)))).data <= abs(count))


def sample_n(frame: pd.DataFrame, size: Any, replace: bool = False, weight: Any = None) -> pd.DataFrame:
    """Draw rows from each group."""
    return _sliced(
        frame, lambda group: sample_int(len(group), computed(size, group), replace, _values(weight, group)) - 1
    )


def sample_frac(frame: pd.DataFrame, size: Any = 1, replace: bool = False, weight: Any = None) -> pd.DataFrame:
    """Draw a share of each group's rows, rounded."""
    return sample_n(frame, lambda group: round(len(group) * number_of(computed(size, group), "size")), replace, weight)


def slice_sample(
    frame: pd.DataFrame, *, n: Any = None, prop: Any = None, weight_by: Any = None, replace: bool = False
) -> pd.DataFrame:
    """Draw a number of each group's rows, or a share rounded down."""
    return sample_n(frame, lambda group: _size(group, n, prop, replace), replace, weight_by)
