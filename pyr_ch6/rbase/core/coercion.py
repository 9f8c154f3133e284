"""R's coercion and recycling, on ``Vector``s. The helpers are built on these."""

import datetime
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames import values as formula_values
from pyr_ch6.frames.functions.elementwise import TRUTH_OF, parse_number
from pyr_ch6.frames.values import LARGEST_INTEGER, Factor, Numbers, level_text
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.registry import Mode
from pyr_ch6.rbase.core.subclasses import Stamp
from pyr_ch6.rbase.core.values import (
    NA,
    Vector,
    blanks,
    column,
    explicit_row_names,
    is_atomic,
    is_frame,
    is_list,
    labels,
    like,
    list_names,
    value,
    vector,
    with_nan,
)
from pyr_ch6.rmath.numbers import format_numbers
from pyr_ch6.rmath.options import OPTIONS
from pyr_ch6.runtime.arrays import Array, Floats
from pyr_ch6.runtime.errors import InputError, warn

MODES: tuple[Mode, ...] = ("logical", "integer", "double", "character")


def common_mode(*parts: Vector) -> Mode:
    """The mode that holds them all. As in R, a factor counts as its codes."""
    return MODES[max((MODES.index("integer" if part.mode == "factor" else part.mode) for part in parts), default=0)]


def as_mode(x: Vector, mode: Mode) -> Vector:
    """R's ``as.character``, ``as.numeric`` and so on, but keeping names and shape."""
    if x.mode == mode:
        return x
    if mode == "factor":
        made = as_formula_factor(x)
        return Vector(made.codes, "factor", made.levels, index=x.flat().index)
    if x.mode == "factor":
        if mode in ("character", "logical"):
            return as_mode(x.holding(np.array([*x.levels, None], dtype=object)[x.data], "character"), mode)
        return x.holding(np.where(x.missing(), math.nan, x.data + 1.0), mode)
    if mode == "character":
        kind: Any = {"logical": bool, "integer": int, "double": float}[x.mode]
        texts = per_distinct(x.data, lambda number: _text(kind(number)), None)
        texts[x.not_numbers()] = "NaN"
        return x.holding(texts, mode)
    data = x.data
    if x.mode == "character":
        read = (lambda text: TRUTH_OF.get(text, math.nan)) if mode == "logical" else _number
        data = with_nan(per_distinct(data, read, math.nan), data == "NaN")
        if mode != "logical" and any(text and text.strip() not in ("", "NA", "NaN") for text in x.data[np.isnan(data)]):
            warn("NAs introduced by coercion")
    if mode == "logical":
        data = np.where(np.isnan(data), math.nan, data != 0)
    elif mode == "integer" and x.mode != "logical":
        data = within_integers(with_nan(np.trunc(data) + 0.0, False), "NAs introduced by coercion to integer range")
    return x.holding(data, mode)


def _text(number: float) -> str:
    if OPTIONS["scipen"] and type(number) is float:
        return format_numbers([number], 15)[0]
    return str(int(number)) if type(number) is float and abs(number) < 1e5 and number % 1 == 0 else level_text(number)


def _number(text: str) -> float:
    if isinstance(text, Stamp):
        return text.number
    if text.strip().lstrip("+-").lower().startswith("0x"):
        try:
            return float.fromhex(text)
        except ValueError:
            return math.nan
    return parse_number(text) if text.isascii() else math.nan


def within_integers(data: Floats, warning: str = "NAs produced by integer overflow") -> Floats:
    beyond = np.abs(data) > LARGEST_INTEGER
    if not beyond.any():
        return data
    warn(warning)
    return np.where(beyond, math.nan, data)


def per_distinct(data: Array, convert: Callable[[Any], Any], missing: Any) -> Array:
    """Convert every element, by one call for each distinct one. Strings result if ``missing`` is None."""
    codes, distinct = pd.factorize(data)
    converted = np.array([*map(convert, distinct.tolist()), missing], dtype=object if missing is None else np.float64)
    return np.asarray(converted[codes])


def as_formula_factor(x: Vector) -> Factor:
    """R's ``as.factor``, in the form that formulas use."""
    if x.mode == "factor":
        return Factor(x.data, x.levels, x.ordered)
    if x.mode == "character":
        codes, distinct = pd.factorize(x.data)
        return formula_values.text(codes, list(map(str, distinct)))
    return formula_values.as_factor(Numbers(x.data, x.mode))


def has_times(x: Vector) -> bool:
    return x.is_dated and isinstance(next(text for text in x.data if text).stamp, datetime.datetime)


def undated(x: Vector) -> Vector:
    """Dates as plain strings; anything else as it is."""
    return x.holding(per_distinct(x.data, str, None), "character") if x.is_dated else x


def unfactored(x: Vector) -> Vector:
    """A factor as its strings; anything else as it is."""
    return as_mode(x, "character") if x.mode == "factor" else x


def sort_keys(x: Vector) -> Floats:
    """Numbers that sort as ``x`` does, with NaN for NA."""
    return as_formula_factor(x).float_codes() if x.mode in ("character", "factor") else x.data


def codes_among(x: Vector, levels: Sequence[str]) -> Array:
    """Each element's position among ``levels``, matched by text, or ``MISSING_CODE``."""
    if x.mode == "factor":
        return Factor(x.data, x.levels).codes_among(levels)
    codes, distinct = pd.factorize(x.data)
    return Factor(codes.astype(np.int32), tuple(as_mode(Vector(distinct, x.mode), "character").data)).codes_among(
        levels
    )


def joined(parts: Sequence[Vector]) -> Vector:
    """End to end, without names. Factors alone make a factor; among other things they count as their codes."""
    if parts and all(part.mode == "factor" for part in parts):
        levels = tuple(dict.fromkeys(level for part in parts for level in part.levels))
        ordered = all(part.ordered and part.levels == levels for part in parts)
        return Vector(np.concatenate([codes_among(part, levels) for part in parts]), "factor", levels, ordered)
    mode = common_mode(*parts)
    return Vector(np.concatenate([blanks(0, mode), *(stored_as(part, mode) for part in parts)]), mode)


def stored_as(x: Vector, mode: Mode) -> Array:
    """The data in a mode at least as wide, a factor's being its codes."""
    return as_mode(as_mode(x, "integer") if x.mode == "factor" else x, mode).data


def recycled(data: Array, length: int) -> Array:
    """Repeat up to ``length`` elements. The result may be read-only."""
    if len(data) == length:
        return data
    if len(data) == 1:
        return np.broadcast_to(data, length)
    return np.tile(data, -(-length // len(data)))[:length] if len(data) else data


def numeric(x: Any, what: str = "x") -> Vector:
    """Read numbers or logicals."""
    read = vector(x)
    if read.mode in ("character", "factor"):
        kind = "text" if read.mode == "character" else "a factor"
        raise InputError(f"{what} must be numeric, but is {kind}. Convert it, or leave it out.")
    return read


def items_of(x: Any) -> tuple[list[Any], list[Any] | None]:
    """R's ``as.list``: the items, and their names if they have any."""
    if is_list(x):
        return list(x.values() if isinstance(x, dict) else x), list_names(x)
    if is_frame(x):
        return [column(x, k) for k in range(x.shape[1])], list_names(x)
    if not is_atomic(x):
        fields = fields_of(x)
        if fields is None:
            return [x], None
        return [field_of(x, name) for name in fields], list(fields)
    read = vector(x)
    if read.mode == "factor":
        return [value(replace(read.bare(), data=read.data[k : k + 1])) for k in range(len(read))], read.names
    return scalars_of(read), read.names


def scalars_of(x: Vector) -> list[Any]:
    """Each element as a script holds it; a factor's as strings."""
    x = unfactored(x)
    if x.mode == "character":
        return [NA if text is None else text for text in x.data]
    if x.mode == "logical":
        return [NA if math.isnan(truth) else bool(truth) for truth in x.data.tolist()]
    return [np.int64(number) if number == number else number for number in x.data] if x.mode == "integer" else [*x.data]


def field_of(x: Any, name: str) -> Any:
    """The field of an object that has exactly this name."""
    compute = (fields_of(x) or {})[name]
    if compute is None:
        raise InputError(f"R's object has a field {name!r}, but {type(x).__name__} does not offer it.")
    return compute()


def atomic(x: Any) -> Vector:
    """Read a vector, or a list or frame whose every item is one value."""
    if not (is_list(x) or is_frame(x)):
        return vector(x)
    items, names = items_of(x)
    parts = [vector(item) for item in items]
    if any(len(part) != 1 for part in parts):
        what = "data frame of several rows" if is_frame(x) else "list whose items are not single values"
        raise InputError(f"A {what} cannot be used as a vector. Pick one item, or use unlist().")
    return replace(joined([as_mode(p, "integer") if p.mode == "factor" else p for p in parts]), index=named_by(names))


def named_by(names: Sequence[Any] | None) -> "pd.Index[Any] | None":
    return None if names is None else labels(names)


def cells_of(x: Any) -> Vector:
    """Read an atomic value, or a data frame as R's ``as.matrix`` gives it."""
    if not is_frame(x):
        return vector(x)
    parts = [vector(item) for item in items_of(x)[0]]
    if any(part.mode in ("character", "factor") for part in parts):
        parts = [_formatted(part) for part in parts]
    return as_columns(parts, x)


def as_columns(parts: Sequence[Vector], frame: pd.DataFrame) -> Vector:
    """A matrix of these columns, with the frame's names."""
    return replace(joined(parts), dim=frame.shape, dimnames=(explicit_row_names(frame), labels(list_names(frame))))


def _formatted(x: Vector) -> Vector:
    if x.mode not in ("integer", "double"):
        return as_mode(x, "character")
    codes, distinct = pd.factorize(x.data, use_na_sentinel=False)
    if x.mode == "double":
        texts = ["NA" if text.strip() == "NaN" else text.strip() for text in format_numbers(distinct)]
    else:
        texts = ["NA" if math.isnan(number) else str(int(number)) for number in distinct]
    width = max(map(len, texts), default=0)
    return Vector(np.array([None if t == "NA" else t.rjust(width) for t in texts], dtype=object)[codes], "character")


def grid_of(x: Vector) -> Array:
    """The data in its shape."""
    return x.data.reshape(x.dim or len(x), order="F")


def shaped(cells: Array, mode: Mode, *sides: "pd.Index[Any] | None") -> Vector:
    """A matrix or an array of these cells."""
    dimnames = sides if any(side is not None for side in sides) else None
    return Vector(cells.ravel(order="F"), mode, dim=cells.shape, dimnames=dimnames)


def sides_of(x: Vector) -> "tuple[pd.Index[Any] | None, ...]":
    return x.dimnames or (None,) * len(x.dim or ())


def frame_like(frame: pd.DataFrame, columns: Sequence[Any], index: Any = None) -> pd.DataFrame:
    """Other columns, under this frame's names and, unless ``index`` is given, its row names."""
    made = pd.DataFrame(dict(enumerate(map(stored, columns))), index=frame.index if index is None else index)
    made.columns = frame.columns
    return like(frame, made)


def stored(x: Any) -> Any:
    """A vector as a frame's column holds it: an array, which pandas cannot align."""
    x = x if isinstance(x, pd.Series) else value(replace(vector(x).bare(), is_scalar=False))
    return x.array if isinstance(x, pd.Series) else x


def one(element: Any, mode: Mode) -> Any:
    """One element as a script holds it."""
    return value(Vector(np.array([element], dtype=object if mode == "character" else float), mode, is_scalar=True))


def integers(numbers: Any, index: "pd.Index[Any] | None" = None) -> Any:
    """A vector of R's integers."""
    return value(Vector(np.asarray(numbers, dtype=np.float64), "integer", index=index))


def strings(texts: Any) -> Any:
    """A vector of strings, or NULL for None."""
    return None if texts is None else vector(np.array(list(texts), dtype=object)).data
