"""Lengths, names and dimensions, and their replacements."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import count_of, texts_of
from pyr_ch6.rbase.core.coercion import atomic, integers, items_of, named_by, numeric, sides_of, strings
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.positions import row_names_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import (
    Vector,
    is_atomic,
    is_frame,
    is_list,
    labels,
    list_names,
    list_value,
    vector,
)
from pyr_ch6.rbase.core.values import value as value_of
from pyr_ch6.rbase.vectors.factors import levels
from pyr_ch6.rbase.vectors.kinds import class_of
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "attr", "colnames", "column_count", "dim", "dimnames", "length", "lengths", "names", "ncol", "nrow", "row_count",
    "rownames", "set_colnames", "set_dim", "set_dimnames", "set_names", "set_rownames", "unname", "with_names",
]  # fmt: skip


@r_function("length", gives="scalar", mode="integer", complete=True)
def length(x: Any) -> Any:
    """The number of elements, of a list's items, or of a frame's columns."""
    if is_frame(x):
        return np.int64(x.shape[1])
    if isinstance(x, np.ndarray | pd.Series | pd.DataFrame):
        return np.int64(x.size)
    return np.int64(len(x) if is_list(x) else len(vector(x)) if is_atomic(x) else len(fields_of(x) or (x,)))


@r_function("lengths", gives="vector", mode="integer", complete=True)
def lengths(x: Any) -> Any:
    """The length of each item."""
    items, item_names = items_of(x)
    return integers([length(item) for item in items], named_by(item_names))


def shape_of(x: Any) -> tuple[int, ...] | None:
    if isinstance(x, pd.DataFrame):
        return x.shape
    return None if type(x) is pd.Series or not is_atomic(x) else vector(x).dim


@r_function("dim")
def dim(x: Any) -> Any:
    """The dimensions, or NULL for a vector."""
    shape = shape_of(x)
    return shape and integers(shape)


def _extent(x: Any, axis: int) -> Any:
    shape = shape_of(x)
    return shape and (np.int64(shape[axis]) if axis < len(shape) else np.float64(math.nan))


@r_function("nrow")
def nrow(x: Any) -> Any:
    """The number of rows, or NULL for a vector."""
    return _extent(x, 0)


@r_function("ncol")
def ncol(x: Any) -> Any:
    """The number of columns, or NULL for a vector."""
    return _extent(x, 1)


@r_function("NROW", gives="scalar", mode="integer", complete=True)
def row_count(x: Any) -> Any:
    """The number of rows, a vector counting as one column."""
    return nrow(x) if shape_of(x) else length(x)


@r_function("NCOL", gives="scalar", mode="integer", complete=True)
def column_count(x: Any) -> Any:
    """The number of columns, a vector counting as one."""
    return ncol(x) if len(shape_of(x) or ()) > 1 else np.int64(x is not None)


@r_function("dim<-")
def set_dim(x: Any, value: Any) -> Any:
    """Give the elements another shape, or with NULL none."""
    read = vector(x)
    if value is None:
        return value_of(read.bare() if read.dim else read)
    shape = tuple(count_of(extent, "A dimension") for extent in numeric(value, "dim").data)
    if math.prod(shape) != len(read) or read.mode == "factor":
        raise InputError(f"The dimensions {shape} do not fit these {len(read):,} elements, or they are a factor's.")
    return value_of(replace(read.bare(), dim=shape))


@r_function("names")
def names(x: Any) -> Any:
    """The names of the elements, items or columns, or NULL."""
    if is_list(x) or is_frame(x):
        return strings(list_names(x))
    return strings(vector(x).names if is_atomic(x) else fields_of(x))


def _fitted(given: Any, count: int, pads: bool = False) -> list[Any]:
    texts = texts_of(given)
    if len(texts) > count or (len(texts) < count and not pads):
        raise InputError(f"There are {len(texts):,} names for {count:,} things. Give one for each.")
    return texts + [None] * (count - len(texts))


@r_function("names<-")
def set_names(x: Any, value: Any) -> Any:
    """Name the elements, items or columns. NULL removes the names."""
    if is_frame(x):
        return x.set_axis([text or "" for text in _fitted(value, x.shape[1], pads=True)], axis=1)
    if not is_atomic(x):
        items = items_of(x)[0]
        return list_value(items, None if value is None else _fitted(value, len(items), pads=True))
    read = vector(x)
    if read.dim is not None and len(read.dim) > 1:
        if value is not None:
            raise InputError("A matrix takes names through colnames() and rownames(), not names().")
        return x
    if read.dim is not None:
        return _with_side(replace(read, dimnames=None), 0, value)
    if x is None and value is None:
        return None
    return value_of(replace(read, index=None if value is None else labels(_fitted(value, len(read), pads=True))))


@r_function("setNames", package="stats")
def with_names(object: Any = None, nm: Any = None) -> Any:
    """The value with these names. With ``nm`` alone, the names are also the value."""
    return set_names(nm if object is None else object, nm)


@r_function("unname")
def unname(obj: Any) -> Any:
    """The value without names."""
    if is_atomic(obj) and shape_of(obj):
        return value_of(replace(vector(obj), dimnames=None, is_table=False))
    return set_names(obj, None)


def _sides(x: Any) -> "tuple[pd.Index[Any] | None, ...]":
    if is_frame(x):
        return row_names_of(x).rename(None), labels(list_names(x))
    return sides_of(vector(x)) if is_atomic(x) else ()


@r_function("dimnames")
def dimnames(x: Any) -> Any:
    """A list of each side's names, or NULL."""
    sides = _sides(x)
    if all(side is None for side in sides):
        return None
    return list_value([strings(side) for side in sides], [getattr(side, "name", None) for side in sides])


@r_function("rownames", "row.names")
def rownames(x: Any) -> Any:
    """The rows' names, or NULL."""
    return strings((*_sides(x), None)[0])


@r_function("colnames")
def colnames(x: Any) -> Any:
    """The columns' names, or NULL."""
    return names(x) if is_frame(x) else strings((*_sides(x), None, None)[1])


def _side(given: Any, count: int, title: Any) -> "pd.Index[Any] | None":
    return labels(_fitted(given, count), title) if length(given) else None


def _with_side(x: Vector, axis: int, given: Any) -> Any:
    if x.dim is None or axis >= len(x.dim):
        if given is None:
            return value_of(x)
        raise InputError("A vector has no rows or columns to name. Use names().")
    sides = list(sides_of(x))
    sides[axis] = _side(given, x.dim[axis], getattr(sides[axis], "name", None))
    return value_of(replace(x, dimnames=tuple(sides)))


@r_function("rownames<-", "row.names<-")
def set_rownames(x: Any, value: Any) -> Any:
    """Name the rows. NULL removes a matrix's names, and numbers a frame's rows afresh."""
    if not is_frame(x):
        return _with_side(vector(x), 0, value)
    if value is None:
        return x.reset_index(drop=True)
    read = atomic(value)
    texts = pd.Index(_fitted(read, len(x)))
    if texts.has_duplicates or texts.hasnans:
        raise InputError("A data frame's row names must be distinct, and not NA. Try make.unique().")
    return x.set_axis(pd.Index(read.data.astype(np.int64) - 1) if read.mode == "integer" else texts)


@r_function("colnames<-")
def set_colnames(x: Any, value: Any) -> Any:
    """Name the columns."""
    return set_names(x, value) if is_frame(x) else _with_side(vector(x), 1, value)


@r_function("dimnames<-")
def set_dimnames(x: Any, value: Any) -> Any:
    """Name every side, from a list."""
    shape = shape_of(x) or ()
    given, titles = items_of(value)
    if len(given) > len(shape) or not (value is None or is_list(value)):
        raise InputError(f"dimnames must be a list of at most {len(shape)} items, one for each dimension.")
    given += [None] * (len(shape) - len(given))
    if is_frame(x):
        return set_names(set_rownames(x, given[0]), given[1])
    sides = tuple(map(_side, given, shape, [*(titles or ()), *[None] * len(shape)]))
    return value_of(replace(vector(x), dimnames=sides))


@r_function("attr")
def attr(x: Any, which: Any, exact: Any = False) -> Any:
    """One attribute: names, dim, dimnames, levels, class, or one that ``scale`` or ``predict`` leaves."""
    name = texts_of(which)[0]
    others = x.attributes if hasattr(type(x), "attributes") else getattr(x, "attrs", {})
    if name in others:
        return others[name]
    if name == "class" and (is_frame(x) or (is_atomic(x) and (vector(x).is_table or vector(x).mode == "factor"))):
        return class_of(x)
    if name in ("dim", "dimnames") and is_frame(x):
        return None
    getters = {"names": names, "dim": dim, "dimnames": dimnames, "levels": levels}
    if name not in getters:
        raise InputError(f"This value does not carry R's attribute {name!r}.")
    return getters[name](x)
