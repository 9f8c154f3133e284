"""Make data frames."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyr_ch6.frames.files import names as naming
from pyr_ch6.rbase.core.cells import single, text_array, words_of
from pyr_ch6.rbase.core.frame_parts import (
    as_column,
    checked_row_index,
    column_names,
    columns_of,
    frame_of,
    has_row_names,
    matrix_columns,
    row_index,
)
from pyr_ch6.rbase.core.items import Item, dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Tibble
from pyr_ch6.rbase.core.values import Vector, is_atomic, is_frame, is_list, vector
from pyr_ch6.rmath.collation import sorted_as_r
from pyr_ch6.runtime.errors import InputError, suggestion

__all__ = [
    "as_data_frame",
    "as_data_frame_matrix",
    "cbind_data_frame",
    "combinations",
    "data_frame",
    "expand_grid",
    "make_names",
    "make_unique",
]

MOST_COMBINATIONS = 100_000_000
_AS_FACTORS = {"strings_as_factors": "stringsAsFactors"}


class _Piece(NamedTuple):
    """What one argument brings to a frame. ``names`` is None where it has none of its own."""

    names: list[str] | None
    columns: list[Any]
    n_rows: int
    index: Any = None


@r_function("data.frame", gives="frame", labels="expressions", r_names=_AS_FACTORS, lacks=("fix.empty.names",))
def data_frame(
    *items: Any,
    row_names: Any = ...,
    check_rows: bool = False,
    check_names: bool = True,
    strings_as_factors: bool = False,
    **named: Any,
) -> pd.DataFrame:
    """A frame of vectors, matrices, lists and frames side by side. Short vectors are recycled."""
    frame = _side_by_side(dots(items, named), strings_as_factors)
    if check_names:
        frame.columns = pd.Index(naming.make_names(column_names(frame)), dtype=str)
    return frame if row_names is ... else with_row_names(frame, row_names)


@r_function("cbind.data.frame", gives="frame", labels="expressions", r_names=_AS_FACTORS)
def cbind_data_frame(*items: Any, strings_as_factors: bool = False, **named: Any) -> pd.DataFrame:
    """As ``data.frame``, but the names stay as they are."""
    return _side_by_side(dots(items, named), strings_as_factors)


@r_function(
    "as.data.frame",
    "as.data.frame.table",
    gives="frame",
    labels="expressions",
    r_names=_AS_FACTORS | {"response_name": "responseName"},
    ignores_others=True,
    lacks=("optional", "col.names", "make.names"),
)
def as_data_frame(
    x: Any, row_names: Any = None, *, strings_as_factors: bool | None = None, response_name: str = "Freq"
) -> pd.DataFrame:
    """A frame from a matrix, a list, a vector or, with one row for each cell, a table."""
    label, x = (x.label, x.value) if isinstance(x, Item) else ("x", x)
    if is_frame(x):
        frame = pd.DataFrame(x if has_row_names(x) else x.reset_index(drop=True))
    elif is_list(x) or x is None:
        frame = data_frame(*list_items(x or ()), strings_as_factors=bool(strings_as_factors))
    elif (read := vector(x)).is_table:
        frame = _table_frame(read, strings_as_factors is None or strings_as_factors, response_name)
    elif read.dim is not None and len(read.dim) == 2:
        frame = as_data_frame_matrix(read, strings_as_factors=bool(strings_as_factors))
    else:
        frame = _side_by_side([Item(label, x)], bool(strings_as_factors))
    return frame if row_names is None else with_row_names(frame, row_names)


@r_function("as.data.frame.matrix", gives="frame", r_names=_AS_FACTORS)
def as_data_frame_matrix(x: Any, *, strings_as_factors: bool = False) -> pd.DataFrame:
    """A frame in the shape of a matrix or a two-way table."""
    piece = _piece(replace(vector(x), is_table=False), strings_as_factors)
    names = [name or f"V{k}" for k, name in enumerate(piece.names or [""] * len(piece.columns), 1)]
    return frame_of(names, piece.columns, pd.RangeIndex(piece.n_rows) if piece.index is None else piece.index)


@r_function("expand_grid", package="tidyr", gives="frame", labels="names")
def combinations(*items: Any, **named: Any) -> pd.DataFrame:
    """Every combination of the vectors' values as a tibble, the last varying fastest."""
    given = [Item(item.name or item.label, item.value) for item in dots(items, named)]
    if not all(item.name and is_atomic(item.value) for item in given):
        raise InputError("expand_grid is offered for named vectors.")
    return Tibble(expand_grid(*given[::-1], strings_as_factors=False).iloc[:, ::-1])


@r_function("expand.grid", gives="frame", r_names=_AS_FACTORS | {"keep_out_attrs": "KEEP.OUT.ATTRS"})
def expand_grid(
    *items: Any, keep_out_attrs: bool = True, strings_as_factors: bool = True, **named: Any
) -> pd.DataFrame:
    """Every combination of the vectors' values, the first varying fastest."""
    given = dots(items, named)
    if len(given) == 1 and (is_list(given[0].value) or is_frame(given[0].value)):
        given = list_items(given[0].value)
    sides = [vector(item.value) for item in given]
    n_rows = math.prod(map(len, sides))
    if n_rows > MOST_COMBINATIONS:
        raise InputError(f"That makes {n_rows:,} combinations; the limit is {MOST_COMBINATIONS:,}.")
    columns, repeats = [], 1
    for side in sides:
        if side.mode == "character" and strings_as_factors:
            codes, levels = pd.factorize(side.data)
            side = Vector(codes, "factor", tuple(levels))
        columns.append(replace(side, data=np.resize(np.repeat(side.data, repeats), n_rows)))
        repeats *= len(side)
    return frame_of([item.name or f"Var{k}" for k, item in enumerate(given, 1)], columns)


@r_function("make.names", gives="vector", mode="character", complete=True)
def make_names(names: Any, unique: bool = False) -> Any:
    """Names that R can write without backticks."""
    texts = words_of(names)
    return np.array(naming.make_names(texts) if unique else [naming.repaired_name(text) for text in texts], object)


@r_function("make.unique", gives="vector", mode="character", complete=True)
def make_unique(names: Any, sep: str = ".") -> Any:
    """Number the repeats among names."""
    return np.array(naming.make_unique(words_of(names), sep), dtype=object)


def list_items(x: Any) -> list[Item]:
    """The items of a list, or the columns of a frame."""
    if is_frame(x):
        return [Item(*pair) for pair in zip(column_names(x), columns_of(x), strict=True)]
    pairs = x.items() if isinstance(x, dict) else enumerate(x)
    return [Item(key if isinstance(key, str) else None, item) for key, item in pairs]


def text_as_factor(column: Any) -> Any:
    if (
        isinstance(column, pd.Categorical)
        or column.dtype.kind in "biuf"
        or vector(column).mode != "character"
        or vector(column).is_dated
    ):
        return column
    codes, distinct = pd.factorize(column)
    return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=str)).reorder_categories(sorted_as_r(distinct))


def with_row_names(frame: pd.DataFrame, row_names: Any) -> pd.DataFrame:
    """``row_names`` is the names, or one column that holds them, or NULL for numbers."""
    if row_names is None:
        return frame.reset_index(drop=True)
    if len(vector(row_names)) == 1 and len(frame) != 1:
        names, chosen = column_names(frame), single(row_names, "row.names")
        position = (names.index(chosen) if chosen in names else -1) if isinstance(chosen, str) else int(chosen) - 1
        if not 0 <= position < len(names):
            raise InputError(f"row.names must be a column; got {chosen!r}. {suggestion(str(chosen), names, 'columns')}")
        row_names, frame = frame.iloc[:, position], frame.iloc[:, [k for k in range(len(names)) if k != position]]
    index = checked_row_index(list(text_array(row_names)))
    if frame.shape[1] and len(index) != len(frame):
        raise InputError(f"There are {len(index):,} row names for {len(frame):,} rows.")
    return frame.set_axis(index) if frame.shape[1] else frame_of([], [], index)


def _table_frame(x: Vector, strings_as_factors: bool, response_name: str) -> pd.DataFrame:
    sides = [Item(side.name or None, side.to_numpy()) for side in x.dimnames or () if side is not None]  # type: ignore[arg-type]
    grid = expand_grid(*sides, strings_as_factors=strings_as_factors)
    return frame_of(naming.make_names([*column_names(grid), response_name]), [*columns_of(grid), x])


def _piece(x: Any, strings_as_factors: bool) -> _Piece:
    if is_list(x):
        x = _side_by_side(list_items(x), strings_as_factors)
    elif not is_frame(x) and type(x) is not pd.Series and (read := vector(x)).dim is not None:
        if read.is_table:
            x = _table_frame(read, True, "Freq")
        elif len(read.dim) > 2:
            raise InputError("A data frame cannot hold an array of more than two dimensions.")
        elif len(read.dim) == 2:
            rows, names = read.dimnames or (None, None)
            columns = [text_as_factor(each) if strings_as_factors else each for each in matrix_columns(read)]
            labels = None if rows is None else words_of(rows)
            index = labels and row_index(labels if len(set(labels)) == len(labels) else naming.make_names(labels))
            return _Piece(None if names is None else words_of(names), columns, read.dim[0], index)
    if is_frame(x):
        return _Piece(column_names(x), columns_of(x), len(x), x.index if has_row_names(x) else None)
    column = as_column(x)
    names = x.index if isinstance(x, pd.Series) else vector(x).index if isinstance(x, str | int | float) else None
    is_named = names is not None and names.dtype.kind not in "iu" and names.is_unique and not names.hasnans
    index = row_index(words_of(names)) if is_named and any(names) else None  # type: ignore[arg-type]
    return _Piece(None, [text_as_factor(column) if strings_as_factors else column], len(column), index)


def _piece_names(item: Item, piece: _Piece) -> Sequence[str]:
    if len(piece.columns) == 1:
        return piece.names or [item.name or item.label or _deparsed(piece.columns[0])]
    names = piece.names or [str(k + 1) for k in range(len(piece.columns))]
    return [f"{item.name}.{name}" for name in names] if item.name else names


def _deparsed(column: Any) -> str:
    """The name that R gives a value that comes without its text, as through ``do.call``."""
    read = vector(column)
    texts = [
        f'"{t}"' if read.mode == "character" else t + "L" * (read.mode == "integer") for t in words_of(column[:99])
    ]
    if read.mode == "integer" and len(read) > 1 and (np.diff(read.data) == 1).all():
        return f"{read.data[0]:.0f}:{read.data[-1]:.0f}"
    whole = texts[0] if len(texts) == 1 else f"c({', '.join(texts)})"
    # R takes the first line, which ends at the first comma past 60 characters.
    return whole if (end := whole.find(", ", 59)) < 0 else whole[: end + 2]


def _side_by_side(items: Sequence[Item], strings_as_factors: bool) -> pd.DataFrame:
    pieces = [(item, _piece(item.value, strings_as_factors)) for item in items if item.value is not None]
    n_rows = max((piece.n_rows for _, piece in pieces), default=0)
    names: list[str] = []
    columns: list[Any] = []
    index = None
    for item, piece in pieces:
        if piece.n_rows != n_rows and (not piece.n_rows or n_rows % piece.n_rows):
            lengths = ", ".join(dict.fromkeys(f"{piece.n_rows:,}" for _, piece in pieces))
            raise InputError(f"The columns of a data frame must be equally long, but have {lengths} rows.")
        if index is None and piece.n_rows == n_rows:
            index = piece.index
        names += _piece_names(item, piece)
        columns += [each if len(each) == n_rows else each.take(np.arange(n_rows) % len(each)) for each in piece.columns]
    return frame_of(names, columns, pd.RangeIndex(n_rows) if index is None else index)
