"""R's ``[``, ``[[`` and ``$``."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.files.names import make_unique
from pyr_ch6.rbase.core.arguments import flag_of
from pyr_ch6.rbase.core.coercion import cells_of, field_of, frame_like, items_of, sides_of
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.positions import (
    ALL,
    NOWHERE,
    cell_positions,
    flat_index,
    inner_positions,
    is_all,
    is_single,
    partial_match,
    positions,
    row_names_of,
    side_positions,
)
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import DataTable, Tibble
from pyr_ch6.rbase.core.values import (
    Vector,
    column,
    is_atomic,
    is_frame,
    is_list,
    labels,
    list_names,
    list_value,
    value,
    vector,
)
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError

__all__ = ["columns", "element", "field", "rows", "take"]


@r_function("[")
def take(x: Any, *indices: Any, drop: Any = None) -> Any:
    """``x[i]`` or ``x[i, j]``: by positions from 1, negative positions to leave out, logicals or names."""
    indices = indices or (ALL,)
    drop = None if drop is None else flag_of(drop, "drop")
    if x is None or (len(indices) == 1 and is_all(indices[0])):
        return x
    if is_frame(x):
        return _from_frame(x, indices, drop)
    if not is_atomic(x):
        return _from_list(x, indices)
    if len(indices) > 1:
        return value(_from_array(vector(x), indices, drop is not False))
    taken = _from_vector(x, indices[0], drop is not False)
    if drop and (read := vector(taken)).mode == "factor":
        return taken.cat.remove_unused_categories() if len(read.levels) else taken
    return taken


def rows(x: Any, i: Any, drop: Any = None) -> Any:
    """``x[i, ]``."""
    return take(x, i, ALL, drop=drop)


def columns(x: Any, j: Any, drop: Any = None) -> Any:
    """``x[, j]``."""
    return take(x, ALL, j, drop=drop)


def is_flat(x: Any) -> bool:
    """Whether ``x`` is a plain array or series, which can be indexed without reading all of it."""
    return type(x) is pd.Series or (type(x) is np.ndarray and x.ndim == 1)


def _from_vector(x: Any, index: Any, drop: bool) -> Any:
    if is_flat(x):
        found = positions(index, len(x), lambda: vector(x).names)
        if ((found >= 0) & (found < len(x))).all():
            taken = x.take(found)
            return value(replace(vector(taken), is_scalar=True)) if is_single(index) else taken
    read = vector(x)
    picked = read.at(positions(flat_index(read, index), len(read), lambda: read.names))
    if read.dim is not None and len(read.dim) == 1 and len(picked) > drop and picked.index is not None:
        side = labels(picked.index, getattr(sides_of(read)[0], "name", None))
        return value(replace(picked.bare(), dim=(len(picked),), dimnames=(side,), is_table=read.is_table))
    return value(replace(picked, is_scalar=is_single(index)))


def _from_array(x: Vector, indices: Sequence[Any], drop: bool) -> Vector:
    along = side_positions(x, indices)
    picked = x.bare().at(cell_positions(np.ix_(*along), x.dim or ()))
    sides = [
        None if side is None or not len(found) else labels(np.where(found == NOWHERE, None, side[found]), side.name)  # type: ignore[call-overload]
        for side, found in zip(sides_of(x), along, strict=True)
    ]
    kept = [k for k, found in enumerate(along) if len(found) != 1 or not drop]
    if len(kept) > 1:
        dim, dimnames = tuple(len(along[k]) for k in kept), tuple(sides[k] for k in kept)
        return replace(picked, dim=dim, dimnames=dimnames, is_table=x.is_table)
    # One cell keeps a name only if just one side has any.
    named = [side for k, side in enumerate(sides) if side is not None and (k in kept or not kept)]
    index = named[0].rename(None) if len(named) == 1 else None
    return replace(picked, index=index, is_scalar=all(map(is_single, indices)))


def _from_list(x: Any, indices: Sequence[Any]) -> Any:
    if len(indices) > 1:
        raise InputError(f"A {'list' if is_list(x) else type(x).__name__} takes one index, not {len(indices)}.")
    if is_list(x):
        items, names = items_of(x)
        found = positions(indices[0], len(items), lambda: names).tolist()
        picked = [items[k] if 0 <= k < len(items) else None for k in found]
        return list_value(picked, names and [names[k] if 0 <= k < len(items) else "" for k in found])
    names = _field_names(x)
    chosen = [names[k] for k in inner_positions(indices[0], len(names), lambda: names, "field", allows_na=False)]
    return list_value([field_of(x, name) for name in chosen], chosen)


def _field_names(x: Any) -> list[str]:
    fields = fields_of(x)
    if fields is None:
        raise InputError(f"A {type(x).__name__} cannot be indexed.")
    return list(fields)


def _from_frame(x: pd.DataFrame, indices: Sequence[Any], drop: bool | None) -> Any:
    if len(indices) > 2:
        raise InputError(f"A data frame takes one or two indices, not {len(indices)}.")
    if len(indices) == 1 and np.ndim(indices[0]) == 2:
        return take(value(cells_of(x)), indices[0])
    i, j = indices if len(indices) == 2 else (indices[0], ALL) if isinstance(x, DataTable) else (ALL, indices[0])
    is_tibble = isinstance(x, Tibble)
    chosen = inner_positions(j, x.shape[1], lambda: list_names(x), "column", allows_na=False)
    if len(indices) == 2 and len(chosen) == 1 and (not is_tibble if drop is None else drop):
        if not is_all(i) and vector(i).mode == "character":
            found = _row_positions(x, i)
            i = np.where(found == NOWHERE, np.nan, found + 1.0)
            i = i[0] if is_single(indices[0]) else i
        return take(column(x, int(chosen[0])), i)
    if not is_all(j):
        x = x.take(chosen, axis=1)
        if x.columns.has_duplicates:
            x.columns = pd.Index(make_unique(list_names(x) or []))
    if not is_all(i):
        x = frame_rows(x, _row_positions(x, i))
    if is_tibble:
        return x.reset_index(drop=True)
    return list_value(*items_of(x)) if drop and len(indices) == 2 and len(x) == 1 else x


def _row_positions(x: pd.DataFrame, index: Any) -> Array:
    found = positions(index, len(x), lambda: row_names_of(x))
    read = vector(index)
    if read.mode == "character" and (found == NOWHERE).any():
        names = row_names_of(x).tolist()
        for k in np.flatnonzero((found == NOWHERE) & ~read.missing() & (read.data != "")):
            found[k] = partial_match(read.data[k], names)
    return found


def frame_rows(x: pd.DataFrame, found: Array) -> pd.DataFrame:
    """A frame's rows at positions from 0, under the row names that R gives them."""
    outside = (found < 0) | (found >= len(x))
    if not outside.any():
        taken = x.take(found)
        if isinstance(x, Tibble):
            return taken.reset_index(drop=True)
        if isinstance(taken.index, pd.RangeIndex):  # That would mean automatic row names.
            taken.index = pd.Index(taken.index.to_numpy())
        if taken.index.has_duplicates:
            taken.index = pd.Index(row_names_of(taken).tolist())
        return taken
    names = vector(row_names_of(x)).at(found).data
    index = make_unique(np.where(outside, "NA", names).tolist())
    return frame_like(x, [_with_gaps(item, np.where(outside, NOWHERE, found)) for item in items_of(x)[0]], index)


def _with_gaps(x: "pd.Series[Any]", found: Array) -> Any:
    return pd.Series(x.array.take(found, allow_fill=True)) if x.dtype.kind in "mM" else vector(x).bare().at(found)


def single_position(index: Any, length: int, names: Any) -> int:
    """The one position that ``[[`` picks. It may be ``NOWHERE``, or past the end."""
    found = positions(1 if index is True else index, length, names)
    if len(found) != 1:
        raise InputError(f"[[ ]] needs an index that picks one item, but this one picks {len(found)}.")
    return int(found[0])


@r_function("[[", "getElement")
def element(x: Any, *indices: Any) -> Any:
    """``x[[i]]``: one item of a list, one column of a frame, or one element without its name."""
    if x is None:
        return None
    if len(indices) != 1:
        cell = vector(take(x, *indices, drop=True))
        if len(cell) != 1:
            raise InputError(f"[[ ]] needs indices that pick one cell, but these pick {len(cell)}.")
        return value(replace(cell.bare(), is_scalar=True))
    index = indices[0]
    if is_atomic(x):
        length = len(x) if is_flat(x) else len(vector(x))
        position = single_position(index, length, lambda: vector(x).names)
        if not 0 <= position < length and not vector(index).missing().all():
            raise InputError(f"There is no element {index!r} among these {length:,}.")
        return value(replace(vector(take(x, position + 1 or np.nan)).bare(), is_scalar=True))
    if len(path := vector(index).bare()) > 1:
        return element(element(x, path.at(np.arange(1))), path.at(np.arange(1, len(path))))
    names = list_names(x) if is_list(x) or is_frame(x) else _field_names(x)
    length = len(x if names is None else names)
    position = single_position(index, length, lambda: names)
    if position >= length:
        raise InputError(f"The index asks for item {position + 1:,}, but there are only {length:,}.")
    return _item(x, position, names or [])


def _item(x: Any, position: int, names: Sequence[str]) -> Any:
    if position == NOWHERE:
        return None
    if is_frame(x):
        return column(x, position)
    if is_list(x):
        return x[position] if isinstance(x, tuple) else x[names[position] or position + 1]
    return field_of(x, names[position])


def field(x: Any, name: str) -> Any:
    """``x$name``: the item of that name or the only one that begins with it, or else None."""
    if x is None:
        return None
    if is_atomic(x):
        raise InputError(f"${name} needs a list or a data frame, but this is a vector or a matrix. Use [ ] instead.")
    names = (list_names(x) or []) if is_list(x) or is_frame(x) else _field_names(x)
    return _item(x, NOWHERE if isinstance(x, Tibble) and name not in names else partial_match(name, names), names)
