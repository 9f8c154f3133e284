"""R's ``[<-``, ``[[<-`` and ``$<-``. Each returns a changed copy."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.files.names import make_unique
from pyr_ch6.rbase.core import values
from pyr_ch6.rbase.core.classes import Classed, with_classes
from pyr_ch6.rbase.core.coercion import (
    as_mode,
    cells_of,
    codes_among,
    common_mode,
    frame_like,
    items_of,
    recycled,
    stored,
    stored_as,
    unfactored,
)
from pyr_ch6.rbase.core.frame_parts import note_column
from pyr_ch6.rbase.core.positions import (
    ALL,
    NOWHERE,
    cell_positions,
    flat_index,
    growing_positions,
    is_all,
    is_single,
    row_names_of,
    side_positions,
)
from pyr_ch6.rbase.core.values import (
    Vector,
    blanks,
    column,
    is_atomic,
    is_frame,
    is_list,
    labels,
    list_names,
    list_value,
    vector,
)
from pyr_ch6.rbase.vectors.indexing import element, is_flat, single_position
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError, listing, warn

__all__ = ["put", "put_element", "put_field"]


def put(x: Any, *indices: Any, value: Any) -> Any:
    """``x[i] <- value`` or ``x[i, j] <- value``. The value is recycled, and ``x`` grows or changes mode to hold it."""
    indices = indices or (ALL,)
    if is_frame(x):
        return _into_frame(x, indices, value)
    if not (is_atomic(x) or is_list(x)):
        raise InputError(f"A {type(x).__name__} cannot be changed.")
    if is_list(x) or not is_atomic(value):
        if len(indices) > 1 or (not is_list(x) and len(vector(x).dim or ()) > 1):
            raise InputError("A list cannot go into a matrix, or take two indices. Use unlist() on the value.")
        if is_atomic(value) and vector(value).mode == "factor":
            value = as_mode(vector(value), "integer")
        changed = _into_list(x, indices[0], None if value is None else items_of(value)[0])
        return with_classes(changed, x.classes) if isinstance(x, Classed) else changed
    if len(indices) == 1 and (quick := _one_of_its_kind(x, indices[0], value)) is not None:
        return quick
    target, new = vector(x), vector(value)
    if len(indices) > 1:
        found = cell_positions(np.ix_(*side_positions(target, indices)), target.dim or ())
        if len(new) and len(found) % len(new):
            raise InputError(f"{len(new):,} values cannot fill {len(found):,} cells evenly.")
        return values.value(_filled(target, found, new))
    if x is None and not len(new):
        return None
    found, length, added = growing_positions(flat_index(target, indices[0]), len(target), lambda: target.names)
    return values.value(_filled(_grown(target, length, added), found, new))


def _one_of_its_kind(x: Any, index: Any, new: Any) -> Any:
    """A loop's usual step, without converting the whole vector. None if this is not that case."""
    if not (is_flat(x) and is_single(index) and not isinstance(index, str) and index <= len(x)):
        return None
    is_text = isinstance(new, str) and isinstance(x.dtype, pd.StringDtype)
    if not (is_text or (isinstance(new, float | int | np.number) and x.dtype == np.float64)):
        return None
    changed = x.copy()
    (changed.iloc if isinstance(x, pd.Series) else changed)[int(index) - 1] = str(new) if is_text else float(new)
    return changed


def _grown(x: Vector, length: int, added: list[Any] | None) -> Vector:
    if length == len(x):
        return x
    names = x.names
    if names is not None or added:
        names = (names or [""] * len(x)) + (added or [""] * (length - len(x)))
    data = np.concatenate([x.data, blanks(length - len(x), x.mode)])
    return Vector(data, x.mode, x.levels, x.ordered, None if names is None else labels(names))


def _check_fit(found: Array, count: int) -> None:
    if len(found) and not count:
        raise InputError("The value to assign is empty.")
    if count > 1 and (found == NOWHERE).any():
        raise InputError("An index that holds NA can be assigned only one value. Wrap the condition in which().")
    if count and len(found) % count:
        warn("number of items to replace is not a multiple of replacement length")


def _filled(x: Vector, found: Array, new: Vector) -> Vector:
    _check_fit(found, len(new))
    if x.mode == "factor":
        data, elements = x.data.copy(), codes_among(new, x.levels)
        if ((elements < 0) & ~new.missing()).any():
            warn(f"invalid factor level, NA generated: the levels are {listing(x.levels)}")
    else:
        x = x.holding(stored_as(x, common_mode(x, new)), common_mode(x, new))
        data, elements = x.data.copy(), stored_as(new, x.mode)
    found = found[found != NOWHERE]
    if len(found):
        data[found] = recycled(elements, len(found))
    return replace(x, data=data)


def _into_list(x: Any, index: Any, new: list[Any] | None) -> Any:
    """``new`` is None to delete."""
    items, names = items_of(x)
    found, length, added = growing_positions(index, len(items), lambda: names)
    names = (names or [""] * len(items)) + (added or [""] * (length - len(items)))
    items += [None] * (length - len(items))
    if new is None:
        kept = np.setdiff1d(np.arange(length), found)
        return list_value([items[k] for k in kept], [names[k] for k in kept])
    _check_fit(found, len(new))
    for k, position in enumerate(found[found != NOWHERE].tolist()):
        items[position] = new[k % len(new)]
    return list_value(items, names)


def put_element(x: Any, *indices: Any, value: Any) -> Any:
    """``x[[i]] <- value``: set one item, column or element. None deletes an item or a column."""
    if len(indices) == 1 and not is_atomic(x) and len(path := vector(indices[0]).bare()) > 1:
        first, rest = path.at(np.arange(1)), path.at(np.arange(1, len(path)))
        return put_element(x, first, value=put_element(element(x, first), rest, value=value))
    if len(indices) == 1 and (x is None or not is_atomic(x) or not is_atomic(value)):
        if x is None and value is None:
            return None
        position = single_position(indices[0], len(x) if is_list(x) else 0, lambda: None)
        if value is None and is_list(x) and position >= len(x):
            return x
        return put(() if x is None else x, indices[0], value=None if value is None else (value,))
    if len(vector(value)) != 1 or any(len(vector(index)) != 1 for index in indices):
        raise InputError("[[ ]] sets one element of a vector to one value. Use [ ], or make it a list.")
    return put(x, *indices, value=value)


def put_field(x: Any, name: str, value: Any) -> Any:
    """``x$name <- value``. None deletes the item or column."""
    if is_atomic(x) and x is not None:
        if len(vector(x)):
            warn("Coercing LHS to a list")
        x = list_value(*items_of(x))
    return put_element(x, name, value=value)


def _as_column(x: Any) -> Any:
    """What a frame stores for a value. A matrix or frame of one column counts as that column."""
    if is_list(x) or (np.ndim(x) > 1 and np.shape(x)[1:] != (1,)):
        raise InputError("A column must be a vector, not a list or several columns. Use unlist(), or pick one column.")
    return stored(column(x, 0) if is_frame(x) else x)


def _to_length(x: Any, length: int) -> Any:
    array = _as_column(x)
    if len(array) == length:
        return array
    if not len(array) or length % len(array) or (length and len(array) > length):
        raise InputError(f"{len(array):,} values cannot fill {length:,} rows evenly.")
    return array.take(np.arange(length) % len(array))


def _into_frame(x: pd.DataFrame, indices: Sequence[Any], new: Any) -> pd.DataFrame:
    if len(indices) > 2:
        raise InputError(f"A data frame takes one or two indices, not {len(indices)}.")
    if len(indices) == 1 and np.ndim(indices[0]) == 2:
        return _into_cells(x, cells_of(indices[0]), vector(new))
    i, j = indices if len(indices) == 2 else (ALL, indices[0])
    width = x.shape[1]
    chosen, new_width, added = growing_positions(j, width, lambda: list_names(x))
    if (chosen == NOWHERE).any():
        raise InputError("The index of columns holds NA.")
    if new is None and new_width > width and not is_all(i):
        raise InputError("NULL cannot fill a new column.")
    if new is None and is_all(i):
        return x.take(np.setdiff1d(np.arange(width), chosen), axis=1)
    if len(set(chosen.tolist())) < len(chosen) or (chosen >= width).sum() < new_width - width:
        raise InputError("The columns to assign must be distinct, and new ones must follow the last without a gap.")
    found, before = np.arange(len(x)), x
    if not is_all(i):
        found, _, added_rows = growing_positions(i, len(x), lambda: row_names_of(x))
        if (found == NOWHERE).any():
            raise InputError("The index of rows to assign holds NA. Wrap the condition in which().")
        if vector(i).mode == "logical" and (found >= len(x)).any():
            raise InputError(f"The logical index picks row {found.max() + 1:,}, but there are only {len(x):,}.")
        x = _with_rows(x, max(len(x), int(found.max(initial=-1)) + 1), added_rows, new)
    parts, given_names = _per_column(new, len(found), len(chosen))
    x = x.copy(deep=False)
    for k in np.argsort(chosen, kind="stable").tolist():
        position = int(chosen[k])
        part: Any = _to_length(parts[k], len(found)) if len(found) or is_all(i) else None
        if not is_all(i):
            old = column(before, position) if position < width else vector(_as_column(parts[k])).at(found[:0])
            old = old if len(old) == len(x) else _grown(vector(old).bare(), len(x), None)
            part = stored(old if part is None else put(old, found + 1, value=part))
        if position < width:
            x.isetitem(position, part)
        else:
            name = added[position - width] if added else given_names[k] or f"V{position + 1}"
            x.insert(position, make_unique([*map(str, x.columns), name])[-1], part)
        if is_all(i):
            note_column(x, position, parts[k])
    return x


def _per_column(new: Any, height: int, width: int) -> tuple[list[Any], list[Any]]:
    """The value for each column, and the name that it would give a new one."""
    if is_list(new) or is_frame(new):
        items, names = items_of(new)
        if width and not items:
            raise InputError("The value to assign is empty.")
        if len(items) > width:
            warn(f"provided {len(items)} variables to replace {width} variables")
        return [items[k % len(items)] for k in range(width)], [names and names[k % len(items)] for k in range(width)]
    if width == 1:
        return [new], [None]
    read = vector(new).bare()
    if height * width and (not len(read) or (len(read) < height * width and height * width % len(read))):
        raise InputError(f"{len(read):,} values cannot fill {height:,} rows of {width:,} columns evenly.")
    if len(read) > height * width > 0:
        warn(f"data length [{len(read)}] exceeds the {height * width} cells to fill")
    read = unfactored(read)
    data = recycled(read.data, height * width)
    return [replace(read, data=data[k * height : (k + 1) * height].copy()) for k in range(width)], [None] * width


def _with_rows(x: pd.DataFrame, height: int, added: list[Any] | None, new: Any) -> pd.DataFrame:
    """A new row is named by a text index, or else as in the frame assigned if that name is free, or by its number."""
    if height == len(x):
        return x
    fresh: Any = pd.RangeIndex(len(x), height) if not added else pd.Index(added)
    if not added and is_frame(new) and len(new):
        offered = new.index[np.arange(len(fresh)) % len(new)]
        fresh = pd.Index(np.where(offered.isin(x.index) | offered.duplicated(), fresh.astype(object), offered).tolist())
    index: Any = x.index.append(fresh)
    if index.equals(pd.RangeIndex(height)):
        index = pd.RangeIndex(height)
    elif index.dtype.kind not in "iu" or index.has_duplicates:
        index = make_unique([name if isinstance(name, str) else str(name + 1) for name in index])
    return frame_like(x, [_grown(vector(item).bare(), height, None) for item in items_of(x)[0]], index)


def _into_cells(x: pd.DataFrame, index: Vector, new: Vector) -> pd.DataFrame:
    if index.mode != "logical":
        cells = Vector(np.zeros(x.size), "logical", dim=x.shape)
        found = vector(flat_index(cells, index)).data.astype(np.intp) - 1
    elif index.dim == x.shape:
        found = np.flatnonzero(index.data == 1)
    else:
        raise InputError(f"A logical matrix that is an index must have the data frame's size, {x.shape}.")
    if len(found) and (not len(new) or len(found) % len(new)):
        raise InputError(f"{len(new):,} values cannot fill {len(found):,} cells evenly.")
    x, (chosen, within) = x.copy(deep=False), np.divmod(found, max(len(x), 1))
    for position in np.unique(chosen).tolist():
        here = np.flatnonzero(chosen == position)
        x.isetitem(position, stored(put(column(x, position), within[here] + 1, value=new.bare().at(here % len(new)))))
    return x
