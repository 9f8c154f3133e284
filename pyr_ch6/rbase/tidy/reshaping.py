"""tidyr: between long and wide frames, and without incomplete rows."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import function_of, texts_of
from pyr_ch6.rbase.core.cells import text_array
from pyr_ch6.rbase.core.coercion import joined, sides_of, unfactored
from pyr_ch6.rbase.core.frame_parts import (
    as_column,
    column_named,
    column_names,
    frame_of,
    group_numbers,
    rows_by_group,
    sorted_groups,
)
from pyr_ch6.rbase.core.items import Item
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, is_frame, like, vector
from pyr_ch6.rbase.files.reading import type_convert
from pyr_ch6.rbase.frames.data_frames import expand_grid
from pyr_ch6.rbase.tidy.groups import combined, grouped_by, numbered, rows_of
from pyr_ch6.rbase.tidy.selecting import chosen_names, everything, groups_of
from pyr_ch6.rbase.vectors.assignment import put_field
from pyr_ch6.rbase.vectors.combining import unlist
from pyr_ch6.rsyntax.nodes import names_in
from pyr_ch6.rsyntax.parser import parse_expression
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.errors import InputError, listing

__all__ = ["dcast", "drop_na", "gather", "melt", "pivot_longer", "pivot_wider", "separate", "spread"]


def drop_na(frame: pd.DataFrame, /, *columns: Any) -> pd.DataFrame:
    """Without the rows that have NA in these columns, or in any."""
    incomplete = frame[chosen_names(frame, columns or [everything()])].isna().to_numpy().any(axis=1)
    return rows_of(frame, np.flatnonzero(~incomplete))


def _frame(columns: list[tuple[str, Any]]) -> pd.DataFrame:
    frame = frame_of([name for name, _ in columns], [each for _, each in columns])
    if frame.columns.has_duplicates:
        raise InputError(f"Two columns would be named {listing(frame.columns[frame.columns.duplicated()])}.")
    return frame


def _long(
    frame: pd.DataFrame, names: list[str], keys: Vector, values: Vector, cells: Ints, titles: tuple[str, str]
) -> Any:
    """``cells`` are positions among the stacked columns."""
    which, rows = np.divmod(cells, max(len(frame), 1))
    kept = [(name, column_named(frame, name).take(rows)) for name in column_names(frame) if name not in names]
    return _frame([*kept, *zip(titles, (keys.at(which), values.at(cells)), strict=True)])


def pivot_longer(
    frame: pd.DataFrame,
    cols: Any,
    *,
    names_to: str = "name",
    names_prefix: str | None = None,
    values_to: str = "value",
    values_drop_na: bool = False,
) -> pd.DataFrame:
    """One row for each cell of these columns, row by row."""
    if not isinstance(names_to, str) or names_to == ".value":
        raise InputError("pivot_longer is offered with one column in names_to.")
    names = chosen_names(frame, [cols])
    values = combined([vector(column_named(frame, name)) for name in names], f"The column {values_to!r}")
    cells = np.arange(len(values)).reshape(len(names), len(frame)).ravel(order="F")
    keys = vector([re.sub(f"^{names_prefix or ''}", "", name) for name in names])
    long = _long(frame, names, keys, values, cells[~(values.missing()[cells] & values_drop_na)], (names_to, values_to))
    return grouped_by(long, groups_of(frame))


def gather(
    frame: pd.DataFrame,
    key: str = "key",
    value: str = "value",
    *columns: Any,
    na_rm: bool = False,
    factor_key: bool = False,
) -> pd.DataFrame:
    """One row for each cell of these columns, column by column."""
    names = chosen_names(frame, columns or [everything()])
    parts = [vector(column_named(frame, name)) for name in names]
    # Only factors with the same levels stay factors.
    values = joined([unfactored(part) for part in parts]) if len({part.levels for part in parts}) > 1 else joined(parts)
    values = unfactored(values)
    keys = Vector(np.arange(len(names)), "factor", tuple(names)) if factor_key else vector(names)
    cells = np.flatnonzero(~(values.missing() & na_rm))
    return like(frame, _long(frame, names, keys, values, cells, (key, value)).set_axis(cells))


@r_function("melt", package="reshape2", gives="frame")
def melt(
    data: Any,
    id_vars: Any = None,
    measure_vars: Any = None,
    variable_name: str = "variable",
    *,
    na_rm: bool = False,
    value_name: str = "value",
) -> pd.DataFrame:
    """One row for each cell of a matrix, or of a frame's measurements. By default, text and factors are ids."""
    if not is_frame(data):
        read = vector(data)
        if read.dim is None or id_vars is not None:
            raise InputError("melt is offered for data frames, and for matrices and tables without other settings.")
        sides = [
            Item(getattr(side, "name", None), np.arange(size) + 1 if side is None else _side_values(side))
            for side, size in zip(sides_of(read), read.dim, strict=True)
        ]
        cells = expand_grid(*sides).assign(**{value_name: as_column(read)})
        return cells.dropna(subset=value_name) if na_rm else cells
    ids, measures = (None if each is None else chosen_names(data, [each]) for each in (id_vars, measure_vars))
    if ids is None and measures is None:
        ids = [name for name in data if vector(data[name]).mode not in ("integer", "double")]
    ids = [name for name in data if name not in (measures or ())] if ids is None else ids
    measures = [name for name in data if name not in ids] if measures is None else measures
    return gather(pd.DataFrame(data[ids + measures]), variable_name, value_name, measures, na_rm=na_rm, factor_key=True)


def _side_values(side: Any) -> Any:
    typed = type_convert(side.to_numpy())
    return side.to_numpy() if vector(typed).mode == "character" else typed


def _wide(
    frame: pd.DataFrame, ids: list[str], rows: Ints, key: str, keys: Ints, value: str, fill: Any, prefix: str
) -> Any:
    """``rows`` and ``keys`` give each value's place."""
    first_rows, first_keys = (np.unique(numbers, return_index=True)[1] for numbers in (rows, keys))
    cells = np.full((len(first_keys), len(first_rows)), len(frame))
    cells[keys, rows] = np.arange(len(frame))
    if (cells < len(frame)).sum() < len(frame):
        raise InputError(f"Several rows have the same {listing([*ids, key])}. Summarise them first.")
    values = vector(column_named(frame, value))
    values = values if fill is None else combined([values, vector(fill)], "The fill")
    titles = text_array(column_named(frame, key).take(first_keys), "NA")
    kept = [(name, column_named(frame, name).take(first_rows)) for name in ids]
    return _frame(kept + [(prefix + title, values.at(own)) for title, own in zip(titles, cells, strict=True)])


def _one(frame: pd.DataFrame, selection: Any, what: str) -> str:
    names = chosen_names(frame, [selection])
    if len(names) != 1:
        raise InputError(f"{what} is offered with one column, not {len(names)}.")
    return names[0]


def pivot_wider(
    frame: pd.DataFrame,
    *,
    id_cols: Any = None,
    names_from: Any = "name",
    names_prefix: str = "",
    values_from: Any = "value",
    values_fill: Any = None,
) -> pd.DataFrame:
    """One column for each value of ``names_from``, in order of appearance."""
    key, value = _one(frame, names_from, "names_from"), _one(frame, values_from, "values_from")
    ids = chosen_names(frame.drop(columns=[key, value]), [everything() if id_cols is None else id_cols])
    rows, keys = (pd.factorize(numbered(frame, names))[0] for names in (ids, [key]))
    fill = values_fill.get(value) if isinstance(values_fill, dict) else values_fill
    return grouped_by(_wide(frame, ids, rows, key, keys, value, fill, names_prefix), groups_of(frame))


def spread(frame: pd.DataFrame, key: Any, value: Any, fill: Any = None) -> pd.DataFrame:
    """One column for each value of ``key``, with rows and columns sorted."""
    key, value = _one(frame, key, "key"), _one(frame, value, "value")
    ids = [name for name in column_names(frame) if name not in (key, value)]
    rows, keys = sorted_groups(frame, ids), sorted_groups(frame, [key])
    wide = _wide(frame, ids, rows, key, keys, value, fill, "")
    if frame[key].isna().any():
        wide = wide.rename(columns={"NA": "<NA>"})
    return like(frame, wide if fill is None else wide.fillna(dict.fromkeys(wide.columns[len(ids) :], fill)))


@r_function("dcast", package="reshape2", gives="frame", r_names={"function": "fun.aggregate"})
def dcast(data: Any, formula: str, function: Any = None, *, value_var: Any = None) -> pd.DataFrame:
    """One row for each combination on the left of a formula, and one column for each value on its right."""
    sides = [[name.name for name in names_in(parse_expression(side))] for side in formula.split("~")]
    if len(sides) != 2 or not sides[0] or len(sides[1]) != 1 or {".", "..."} & {*sides[0], *sides[1]}:
        raise InputError("dcast is offered for a formula such as a + b ~ c.")
    frame, (ids, (key,)) = pd.DataFrame(data), sides
    name = texts_of(value_var or ("value" if "value" in frame else column_names(frame)[-1]))[0]
    rows, keys = sorted_groups(frame, ids), sorted_groups(frame, [key])
    groups, cells = rows_by_group(group_numbers([rows, keys], len(frame))), pd.Series(column_named(frame, name))
    if function is None and len(groups) == len(frame):
        return pd.DataFrame(_wide(frame, ids, rows, key, keys, name, None, ""))
    first, measure = [group[0] for group in groups], function_of(function or "length")
    found = unlist(tuple(measure(cells.take(group)) for group in groups), use_names=False)
    summed = put_field(frame.take(first), "(value)", found)
    return pd.DataFrame(_wide(summed, ids, rows[first], key, keys[first], "(value)", measure(cells.iloc[:0]), ""))


def separate(frame: pd.DataFrame, col: Any, into: Any, sep: str = "[^[:alnum:]]+", remove: bool = True) -> pd.DataFrame:
    """Split one column into several. Spare pieces are dropped, and missing ones are NA."""
    from pyr_ch6.rbase.texts.regular import compiled

    name, titles = _one(frame, col, "col"), text_array(into)
    if not isinstance(sep, str):
        raise InputError("separate is offered with a pattern as sep. For positions, use substr.")
    codes, distinct = pd.factorize(text_array(column_named(frame, name)))
    pattern = compiled(sep, "perl", False).whole
    pieces = [pattern.split(text)[:: pattern.groups + 1] + [None] * len(titles) for text in distinct]
    made = [
        (t, Vector(np.array([p[k] for p in pieces], object), "character").at(codes)) for k, t in enumerate(titles) if t
    ]
    columns = []
    for own in column_names(frame):
        columns += [(own, column_named(frame, own))] * (own not in titles and not (remove and own == name))
        columns += made * (own == name)
    return like(frame, _frame(columns).set_axis(frame.index))
