"""plyr's and purrr's ways to apply a function to pieces."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import texts_of
from pyr_ch6.rbase.core.coercion import items_of, strings
from pyr_ch6.rbase.core.frame_parts import frame_of, rows_by_group, sorted_groups
from pyr_ch6.rbase.core.values import is_frame, list_value, vector
from pyr_ch6.rbase.frames.data_frames import as_data_frame
from pyr_ch6.rbase.tidy.joining import bind_rows
from pyr_ch6.rbase.vectors.applying import lapply
from pyr_ch6.runtime.errors import InputError

__all__ = ["ddply", "ldply", "map_pairs", "walk"]


def _as_rows(result: Any) -> pd.DataFrame:
    if is_frame(result):
        return pd.DataFrame(result)
    read = vector(result)
    if read.is_matrix:
        return pd.DataFrame(as_data_frame(result))
    names = read.names or [f"V{k + 1}" for k in range(len(read))]
    return frame_of(names, [read.bare().at(np.array([k])) for k in range(len(read))])


def _bound(results: Sequence[Any], keys: pd.DataFrame) -> pd.DataFrame:
    """Each result's rows after its row of ``keys``."""
    parts = [pd.DataFrame() if result is None else _as_rows(result) for result in results]
    rows = pd.DataFrame(bind_rows(tuple(part for part in parts if len(part)))).reset_index(drop=True)
    labels = keys.take(np.arange(len(parts)).repeat([len(part) for part in parts])).reset_index(drop=True)
    return pd.concat([labels.drop(columns=rows.columns, errors="ignore"), rows], axis=1)


def ldply(data: Any, function: Any = "identity", *others: Any, **named: Any) -> pd.DataFrame:
    """A function's results for each item, as rows. The items' names go in the column ".id"."""
    results, names = items_of(lapply(data, function, *others, **named))
    return _bound(results, pd.DataFrame({".id": strings(names)} if names else {}, pd.RangeIndex(len(results))))


def ddply(data: Any, variables: Any, function: Any, *others: Any, **named: Any) -> pd.DataFrame:
    """A function's results for each group of rows."""
    frame, names = pd.DataFrame(data), texts_of(variables)
    groups = rows_by_group(sorted_groups(frame, names))
    pieces = tuple(frame.take(rows).reset_index(drop=True) for rows in groups)
    return _bound(lapply(pieces, function, *others, **named), frame[names].take([rows[0] for rows in groups]))


def walk(x: Any, function: Any) -> Any:
    """Call a function on each item, and return the items."""
    lapply(x, function)
    return x


def map_pairs(x: Any, y: Any, function: Any) -> Any:
    """A list of a function's results for the items of two lists, pair by pair."""
    (left, names), right = items_of(x), items_of(y)[0]
    count = len(right) if len(left) == 1 else len(left)
    if len(right) not in (1, count):
        raise InputError(f"map2 needs equally many items, but got {len(left):,} and {len(right):,}.")
    results = [function(left[k % len(left)], right[k % len(right)]) for k in range(count)]
    return list_value(results, names if len(left) == count else None)
