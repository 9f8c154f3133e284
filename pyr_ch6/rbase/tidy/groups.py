"""Compute on each group of a frame's rows, and join the results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.coercion import joined, recycled, unfactored
from pyr_ch6.rbase.core.frame_parts import (
    as_column,
    column_named,
    column_names,
    columns_of,
    group_numbers,
    rows_by_group,
)
from pyr_ch6.rbase.core.subclasses import Tibble
from pyr_ch6.rbase.core.values import EACH_ROW, Vector, blanks, is_frame, is_list, vector
from pyr_ch6.rbase.tidy.selecting import groups_of
from pyr_ch6.runtime.arrays import Array, Floats, Ints
from pyr_ch6.runtime.errors import InputError, suggestion


class Group:
    """The rows of one group: ``d["x"]`` is a column's part, and ``len(d)`` the number of rows.

    ``made`` holds the summaries so far, which hide the columns of their names.
    """

    def __init__(self, frame: pd.DataFrame, arrays: Mapping[str, Any], rows: Ints | None) -> None:
        self.frame, self._arrays, self._rows = frame, arrays, rows
        self.made: dict[str, Any] = {}

    @property
    def columns(self) -> list[str]:
        return [*self._arrays, *self.made]

    def __len__(self) -> int:
        return len(self.frame if self._rows is None else self._rows)

    def __getitem__(self, name: str) -> "pd.Series[Any]":
        if name in self.made:
            return pd.Series(as_column(self.made[name]))
        if name not in self._arrays:
            raise InputError(f"There is no column or variable {name!r}. {suggestion(name, self.columns, 'columns')}")
        return pd.Series(self._arrays[name] if self._rows is None else self._arrays[name].take(self._rows), copy=False)

    def get(self, name: str, otherwise: Any) -> Any:
        return self[name] if name in self._arrays or name in self.made else otherwise


def ranks(column: Any) -> Floats:
    """Numbers that sort as dplyr does: strings by their code points, not by R's collation."""
    read = vector(column)
    if read.mode not in ("character", "factor"):
        return read.data
    codes = read.data if read.mode == "factor" else pd.factorize(read.data, sort=True)[0]
    return np.where(codes < 0, np.nan, codes)


def numbered(frame: pd.DataFrame, names: Sequence[str]) -> Ints:
    return group_numbers([ranks(column_named(frame, name)) for name in names], len(frame))


def is_rowwise(frame: pd.DataFrame) -> bool:
    return isinstance(frame, Tibble) and EACH_ROW in frame.groups


def members(frame: pd.DataFrame) -> list[Ints]:
    """The rows of each group, in the order of the keys."""
    groups = groups_of(frame)
    if is_rowwise(frame) and len(frame):
        return list(np.arange(len(frame))[:, None])
    return rows_by_group(numbered(frame, groups)) if groups and len(frame) else [np.arange(len(frame))]


def each_group(frame: pd.DataFrame, rows: Sequence[Ints]) -> list[Group]:
    arrays = dict(zip(column_names(frame), columns_of(frame), strict=True))
    return [Group(frame, arrays, None if len(rows) == 1 else own) for own in rows]


def computed(given: Any, group: Group) -> Any:
    if not callable(given):
        return given
    result = given(group)
    return np.int64(result) if type(result) is int else result  # len(d) is a count.


def results(
    name: str | None, label: str | None, given: Any, groups: Sequence[Group]
) -> Iterator[tuple[str, list[Any]]]:
    """The columns that one argument makes, each with its value for each group."""
    values = [computed(given, group) for group in groups]
    if name is None and (isinstance(values[0], dict) or is_frame(values[0])):
        yield from ((key, [each[key] for each in values]) for key in values[0])
    else:
        yield name or label or "value", values


def flat(x: Any, name: str) -> Vector:
    if is_list(x) or is_frame(x) or (vector(x).dim or ())[1:] not in ((), (1,)):
        raise InputError(f"{name} must be a vector: a column cannot hold a list, a frame or a matrix.")
    return vector(x).bare()


def to_size(x: Any, size: int, name: str) -> Vector:
    """Only a single value is recycled."""
    read = flat(x, name)
    if len(read) not in (1, size):
        raise InputError(f"{name} must have {size:,} value{'s, or one' * (size != 1)}, but has {len(read):,}.")
    return replace(read, data=np.array(recycled(read.data, size)), is_scalar=False)


def combined(parts: Sequence[Vector], name: str) -> Vector:
    """End to end, in a mode that loses nothing. A plain NA goes with any mode."""
    is_blank = [
        (part.missing() & ~part.not_numbers()).all() and (part.mode == "logical" or part.is_scalar) for part in parts
    ]
    typed = [part for part, blank in zip(parts, is_blank, strict=True) if not blank] or parts[:1]
    if len({part.mode in ("character", "factor") for part in typed}) > 1:
        raise InputError(f"{name} would mix text and numbers. Convert one of them first.")
    parts = [
        replace(typed[0], data=blanks(len(p), typed[0].mode)) if b else p for p, b in zip(parts, is_blank, strict=True)
    ]
    return joined(parts if all(part.mode == "factor" for part in parts) else list(map(unfactored, parts)))


def per_row(values: Sequence[Any], rows: Sequence[Ints], name: str) -> Any:
    """One column from the groups' values, in the order of the frame's rows."""
    if len(rows) == 1 and type(values[0]) is pd.Series and len(values[0]) == len(rows[0]):
        return as_column(values[0])
    parts = [to_size(each, len(own), name) for each, own in zip(values, rows, strict=True)]
    whole = combined(
        [replace(part, is_scalar=np.ndim(each) == 0) for part, each in zip(parts, values, strict=True)], name
    )
    data = np.empty_like(whole.data)
    data[np.concatenate(rows)] = whole.data
    return as_column(replace(whole, data=data))


def column_for(frame: pd.DataFrame, given: Any, what: str) -> Any:
    """A column by its name, or one computed within the groups."""
    if isinstance(given, str):
        return column_named(frame, given)
    rows = members(frame)
    return per_row([computed(given, group) for group in each_group(frame, rows)], rows, what)


def rows_of(frame: pd.DataFrame, positions: Array) -> pd.DataFrame:
    """dplyr keeps row names only if they are text."""
    taken = frame.take(positions)
    if frame.index.dtype.kind in "iu" or isinstance(frame, Tibble):
        return taken.reset_index(drop=True)
    if taken.index.has_duplicates:
        repeats = taken.index.duplicated(keep=False)
        taken.index = pd.Index([f"{n}...{k + 1}" if repeats[k] else n for k, n in enumerate(taken.index)])
    return taken


def grouped_by(frame: pd.DataFrame, names: Sequence[str]) -> Tibble:
    made = Tibble(frame.reset_index(drop=True))
    made.groups = tuple(dict.fromkeys(names))
    return made
