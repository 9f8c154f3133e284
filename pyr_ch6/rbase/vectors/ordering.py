"""Sort, rank, find and de-duplicate."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of
from pyr_ch6.rbase.core.coercion import (
    as_mode,
    atomic,
    grid_of,
    integers,
    items_of,
    joined,
    numeric,
    recycled,
    shaped,
    sides_of,
    sort_keys,
    unfactored,
)
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.positions import ALL
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import NA, Vector, is_frame, is_list, labels, list_value, value, vector
from pyr_ch6.rbase.vectors.indexing import take
from pyr_ch6.rbase.vectors.operators import matches, not_
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.runtime.arrays import Array, Bools
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "any_duplicated", "duplicated", "find_interval", "intersect", "match", "order", "rank", "rle", "setdiff",
    "setequal", "sort", "sort_list", "tabulate", "union", "unique", "which", "which_max", "which_min",
]  # fmt: skip


def _order(columns: Sequence[Vector], decreasing: Any, na_last: Any) -> Array:
    if len({len(column) for column in columns}) > 1:
        raise InputError("The vectors to order by must be of one length.")
    if not columns:
        return np.arange(0)
    falling = recycled(as_mode(vector(decreasing), "logical").data, len(columns))
    keys = [-key if falls else key for key, falls in zip(map(sort_keys, columns), falling, strict=True)]
    if vector(na_last).missing().all():
        found = np.lexsort(keys[::-1])
        return np.asarray(found[~np.isnan(keys).any(axis=0)[found]])
    if not flag_of(na_last, "na.last"):
        keys = [part for key in keys for part in (1.0 - np.isnan(key), key)]
    return np.lexsort(keys[::-1])


@r_function("order", gives="vector", mode="integer", complete=True, lacks=("method",))
def order(*items: Any, na_last: Any = True, decreasing: Any = False, **named: Any) -> Any:
    """The positions that sort by the first vector, then by the next. Ties keep their order."""
    return (
        _order([vector(item.value) for item in dots(items, named) if item.value is not None], decreasing, na_last) + 1
    )


@r_function("sort")
def sort(x: Any, decreasing: Any = False, na_last: Any = NA, *, index_return: Any = False) -> Any:
    """Sort, leaving out NA. Strings sort as in R: a, A, b, B."""
    found = _order([vector(x)], decreasing, na_last) + 1
    if flag_of(index_return):
        known = take(x, not_(vector(x).missing()))
        return list_value([take(x, found), order(known, decreasing=decreasing)], ["x", "ix"])
    return take(x, found)


@r_function("rank", gives="vector")
def rank(x: Any, na_last: Any = True, ties_method: Any = "average") -> Any:
    """Each element's place in the sorted order."""
    method = choice_of(ties_method, "ties.method", ("average", "first", "last", "random", "max", "min"))
    read = vector(x).flat()
    keys, missing = sort_keys(read), read.missing()
    known, ranks = keys[~missing], np.full(len(read), np.nan)
    if method in ("average", "max", "min"):
        low, high = (np.searchsorted(np.sort(known), known, side) for side in ("left", "right"))  # type: ignore[call-overload]
        ranks[~missing] = {"min": low + 1, "max": high, "average": (low + 1 + high) / 2}[method]
    else:
        ties = shared_stream().uniforms(len(known)) if method == "random" else np.arange(len(known))
        ranks[~missing] = np.argsort(np.lexsort([-ties if method == "last" else ties, known])) + 1
    ranked = read.holding(ranks, "double" if method == "average" else "integer")
    if vector(na_last).missing().all():
        return value(ranked.at(np.flatnonzero(~missing)))
    if not (isinstance(na_last, str) and na_last == "keep"):
        ranks += 0 if flag_of(na_last) else missing.sum()
        ranks[missing] = np.arange(missing.sum()) + 1 + len(known) * flag_of(na_last)
    return value(replace(ranked, is_scalar=False))


def _has_rows(x: Any) -> bool:
    return is_frame(x) or (not is_list(x) and vector(x).is_matrix)


def _repeats(x: Any, from_last: Any) -> Bools:
    if is_list(x):
        columns = [np.array([repr((v.mode, v.data.tolist(), v.names)) for v in map(vector, items_of(x)[0])])]
    elif is_frame(x):
        columns = [vector(item).data for item in items_of(x)[0]]
    else:
        columns = list(grid_of(vector(x)).T) if _has_rows(x) else [vector(x).data]
    return pd.DataFrame(dict(enumerate(columns))).duplicated(keep="last" if flag_of(from_last) else "first").to_numpy()


@r_function("duplicated", gives="vector", mode="logical", complete=True, r_names={"from_last": "fromLast"})
def duplicated(x: Any, *, from_last: Any = False) -> Any:
    """Whether each element, or row, has occurred before."""
    return _repeats(x, from_last)


@r_function("anyDuplicated", gives="scalar", mode="integer", complete=True)
def any_duplicated(x: Any) -> Any:
    """The position of the first repeat, or 0."""
    repeats = _repeats(x, False)
    return np.int64(repeats.argmax() + 1 if repeats.any() else 0)


@r_function("unique", r_names={"from_last": "fromLast"})
def unique(x: Any, *, from_last: Any = False) -> Any:
    """The distinct elements, or rows, in the order in which they first occur."""
    kept = ~_repeats(x, from_last)
    if _has_rows(x):
        return take(x, kept, ALL, drop=False)
    return None if x is None else take(tuple(items_of(x)[0]) if is_list(x) else value(vector(x).bare()), kept)


def _places(x: Vector, found: Array, is_scalar: bool = False) -> Any:
    names = None if x.names is None else x.at(found).index
    return value(Vector(found + 1.0, "integer", index=names, is_scalar=is_scalar))


@r_function("which", mode="integer", complete=True, r_names={"use_names": "useNames"})
def which(x: Any, arr_ind: Any = False, use_names: Any = True) -> Any:
    """The positions that are TRUE; with ``arr_ind``, their rows and columns."""
    read = vector(x)
    if read.mode != "logical":
        raise InputError(f"which needs logicals, but got {read.mode} values.")
    found = np.flatnonzero(read.data == 1)
    if not (flag_of(arr_ind) and read.dim):
        return _places(read if flag_of(use_names) else read.bare(), found)
    cells = np.column_stack(np.unravel_index(found, read.dim, order="F"))
    titles = ["row", "col"] if len(read.dim) == 2 else [f"dim{k + 1}" for k in range(len(read.dim))]
    rows = sides_of(read)[0]
    titles = [getattr(side, "name", None) or title for side, title in zip(sides_of(read), titles, strict=True)]
    sides = (None if rows is None else labels(rows[cells[:, 0]].tolist()), labels(titles)) if flag_of(use_names) else ()
    return value(shaped(cells + 1.0, "integer", *sides))


def _first_greatest(x: Any, sign: int) -> Any:
    read = as_mode(atomic(x), "double")
    found = np.flatnonzero(sign * read.data == np.fmax.reduce(sign * read.data, initial=-np.inf))[:1]
    return _places(read if len(found) else read.bare(), found, is_scalar=True)


@r_function("which.max", gives="atomic", mode="integer", complete=True)
def which_max(x: Any) -> Any:
    """The position of the first greatest number."""
    return _first_greatest(x, 1)


@r_function("which.min", gives="atomic", mode="integer", complete=True)
def which_min(x: Any) -> Any:
    """The position of the first least number."""
    return _first_greatest(x, -1)


@r_function("match", gives="atomic")
def match(x: Any, table: Any, nomatch: Any = NA) -> Any:
    """Where each element first occurs in ``table``."""
    found = matches(x, table)
    data = np.where(found < 0, as_mode(vector(nomatch), "integer").data[0], found + 1.0)
    return value(Vector(data, "integer", is_scalar=atomic(x).is_scalar))


def _sets(x: Any, y: Any) -> list[Vector]:
    if is_frame(x) or is_frame(y):
        raise InputError("Base R's set functions do not compare the rows of data frames. Compare a key column.")
    pair = [replace(atomic(side).bare(), is_scalar=False) for side in (x, y)]
    return pair if all(side.mode == "factor" for side in pair) else [unfactored(side) for side in pair]


@r_function("union")
def union(x: Any, y: Any) -> Any:
    """The distinct values that are in either."""
    return None if x is None and y is None else unique(joined(_sets(x, y)))


@r_function("intersect")
def intersect(x: Any, y: Any) -> Any:
    """The distinct values that are in both."""
    if x is None or y is None:
        return None
    left, right = _sets(x, y)
    return unique(joined([left.at(np.flatnonzero(matches(left, right) >= 0)), right.at(np.arange(0))]))


@r_function("setdiff")
def setdiff(x: Any, y: Any) -> Any:
    """The distinct values of ``x`` that are not in ``y``."""
    left, right = _sets(x, y)
    return None if x is None else unique(left.at(np.flatnonzero(matches(left, right) < 0)))


@r_function("setequal", gives="scalar", mode="logical", complete=True)
def setequal(x: Any, y: Any) -> bool:
    """Whether both hold the same values."""
    left, right = _sets(x, y)
    return bool((matches(left, right) >= 0).all() and (matches(right, left) >= 0).all())


@r_function("tabulate", gives="vector", mode="integer", complete=True)
def tabulate(bin: Any, nbins: Any = None) -> Any:
    """How often each of 1, 2 and so on occurs."""
    read = vector(bin)
    codes = as_mode(read if read.mode == "factor" else numeric(read, "bin"), "integer").data
    count = count_of(np.fmax.reduce(codes, initial=1) if nbins is None else nbins, "nbins")
    return np.bincount(codes[(codes >= 1) & (codes <= count)].astype(np.intp) - 1, minlength=count)


@r_function("findInterval", gives="vector")
def find_interval(
    x: Any, vec: Any, rightmost_closed: Any = False, all_inside: Any = False, left_open: Any = False
) -> Any:
    """How many of the sorted breaks each number has reached."""
    data, edges = numeric(x).data, numeric(vec, "vec").data
    if np.isnan(edges).any() or (edges[1:] < edges[:-1]).any():
        raise InputError("vec must be sorted, and hold no NA.")
    found = np.searchsorted(edges, data, "left" if flag_of(left_open) else "right")
    if flag_of(rightmost_closed) and len(edges):
        found += 1 * (data == edges[0]) if flag_of(left_open) else -1 * (data == edges[-1])
    found = np.clip(found, 1, len(edges) - 1) if flag_of(all_inside) else found
    return integers(np.where(np.isnan(data), np.nan, found))


@r_function("rle", gives="list")
def rle(x: Any) -> Any:
    """The ``lengths`` and ``values`` of the runs of equal elements."""
    read = vector(x).bare()
    ends = np.flatnonzero(np.append((read.data[1:] != read.data[:-1]) | read.missing()[1:], True)[: len(read)])
    return {"lengths": np.diff(ends, prepend=-1), "values": value(read.at(ends))}


@r_function("sort.list", gives="vector", mode="integer", complete=True)
def sort_list(x: Any, *, decreasing: Any = False, na_last: Any = True) -> Any:
    """``order`` of one vector."""
    return order(x, decreasing=decreasing, na_last=na_last)
