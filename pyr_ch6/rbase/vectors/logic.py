"""Missing values, choices and tests of sameness."""

import math
from collections.abc import Callable
from dataclasses import replace as changed
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import (
    as_columns,
    as_mode,
    atomic,
    common_mode,
    items_of,
    named_by,
    recycled,
    stored_as,
)
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import NA, Vector, blanks, is_atomic, is_frame, is_list, value, vector
from pyr_ch6.rbase.vectors.assignment import put
from pyr_ch6.rbase.vectors.attributes import dimnames, names
from pyr_ch6.rbase.vectors.kinds import class_of
from pyr_ch6.rmath.numbers import format_number
from pyr_ch6.runtime.arrays import Bools
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "all_equal", "any_na", "identical", "ifelse", "is_finite", "is_infinite", "is_na", "is_nan", "replace", "set_na",
]  # fmt: skip


def _flags(x: Vector, test: Callable[[Vector], Bools]) -> Any:
    flags = x.holding(test(x).astype(float), "logical")
    return value(changed(flags, is_table=False))


@r_function("is.na", mode="logical", complete=True)
def is_na(x: Any) -> Any:
    """Which elements are missing. A data frame gives a matrix."""
    if is_frame(x):
        return value(as_columns([Vector(item.isna().to_numpy(float), "logical") for item in items_of(x)[0]], x))
    if is_atomic(x):
        return _flags(vector(x), Vector.missing)
    items, item_names = items_of(x)
    missing = [is_atomic(item) and vector(item).missing().tolist() == [True] for item in items]
    return value(Vector(np.array(missing, dtype=float), "logical", index=named_by(item_names)))


@r_function("is.na<-")
def set_na(x: Any, value: Any) -> Any:
    """Make the elements at an index missing."""
    return put(x, value, value=NA)


@r_function("anyNA", gives="scalar", mode="logical", complete=True)
def any_na(x: Any) -> bool:
    """Whether any element is missing."""
    return bool(vector(is_na(x)).data.any())


def _is_number(x: Vector) -> bool:
    return x.mode in ("logical", "integer", "double")


@r_function("is.finite", mode="logical", complete=True)
def is_finite(x: Any) -> Any:
    """Which elements are numbers, and neither missing nor infinite."""
    return _flags(vector(x), lambda v: np.isfinite(v.data) if _is_number(v) else ~v.missing() & (v.mode == "factor"))


@r_function("is.infinite", mode="logical", complete=True)
def is_infinite(x: Any) -> Any:
    """Which elements are infinite."""
    return _flags(vector(x), lambda v: np.isinf(v.data) if _is_number(v) else np.zeros(len(v), dtype=bool))


@r_function("is.nan", mode="logical", complete=True)
def is_nan(x: Any) -> Any:
    """Which elements are NaN, as ``0 / 0`` is, and not NA."""
    return _flags(vector(x), Vector.not_numbers)


@r_function("ifelse")
def ifelse(test: Any, yes: Any, no: Any) -> Any:
    """``yes`` where the test is true, ``no`` where false, and NA where NA. A factor gives its codes.

    A side may be a function, which is called only if that side is used.
    """
    condition = as_mode(atomic(test), "logical")
    sides = [(condition.data == 1, yes), (condition.data == 0, no)]
    used = [(where, vector(side() if callable(side) else side)) for where, side in sides if where.any()]
    mode = common_mode(*(side for _, side in used))
    data = blanks(len(condition), mode)
    for where, side in used:
        if not len(side):
            raise InputError("ifelse has no values to choose from.")
        np.copyto(data, recycled(stored_as(side, mode), len(data)), where=where)
    return value(condition.holding(data, mode))


@r_function("replace")
def replace(x: Any, list: Any, values: Any) -> Any:
    """A copy with other values at an index."""
    return put(x, list, value=values)


def _same_attributes(x: Any, y: Any) -> bool:
    if is_atomic(x) and is_atomic(y):
        left, right = vector(x), vector(y)
        if (left.dim, left.levels, left.ordered, left.is_table) != (
            right.dim,
            right.levels,
            right.ordered,
            right.is_table,
        ):
            return False
    return identical(names(x), names(y)) and identical(dimnames(x), dimnames(y))


@r_function("identical", gives="scalar", mode="logical", complete=True)
def identical(x: Any, y: Any) -> bool:
    """Whether two values have the same mode, elements and attributes."""
    if x is None or y is None or x is y:
        return x is y
    if is_atomic(x) and is_atomic(y):
        left, right = vector(x), vector(y)
        return left.mode == right.mode and pd.Series(left.data).equals(pd.Series(right.data)) and _same_attributes(x, y)
    if not all(is_atomic(side) or is_list(side) or is_frame(side) or callable(side) for side in (x, y)):
        raise InputError("identical compares vectors, lists and data frames. Compare the objects' fields.")
    if not ((is_list(x) and is_list(y)) or (is_frame(x) and is_frame(y))):
        return False
    ours, theirs = items_of(x)[0], items_of(y)[0]
    return len(ours) == len(theirs) and all(map(identical, ours, theirs)) and _same_attributes(x, y)


@r_function("all.equal", gives="scalar")
def all_equal(target: Any, current: Any, tolerance: Any = 1.5e-8, *, check_attributes: Any = True) -> Any:
    """TRUE if two values are nearly equal, or else a sentence. Only that for unequal numbers is in R's words."""
    if target is None or current is None:
        return target is current or "One of the two is NULL"
    kinds = [[kind.replace("integer", "numeric") for kind in texts_of(class_of(side))] for side in (target, current)]
    if flag_of(check_attributes) and not (kinds[0] == kinds[1] and _same_attributes(target, current)):
        return "The classes, names or other attributes differ"
    if not (is_atomic(target) and is_atomic(current)):
        ours, theirs = items_of(target)[0], items_of(current)[0]
        verdicts = (
            all_equal(*pair, tolerance, check_attributes=check_attributes) for pair in zip(ours, theirs, strict=True)
        )
        return next((v for v in verdicts if v is not True), True) if len(ours) == len(theirs) else "The lengths differ"
    left, right = vector(target), vector(current)
    if len(left) != len(right) or (left.missing() != right.missing()).any():
        return "The lengths, or the places of missing values, differ"
    if not {left.mode, right.mode} <= {"integer", "double"}:
        return (left.mode == right.mode and texts_of(left) == texts_of(right)) or "The values differ"
    unequal = (left.data != right.data) & ~left.missing()
    if not unequal.any():
        return True
    gap, size = np.abs(left.data[unequal] - right.data[unequal]).mean(), np.abs(left.data[unequal]).mean()
    limit = number_of(tolerance, "tolerance")
    kind, gap = ("relative", gap / size) if math.isfinite(size) and size > limit else ("absolute", gap)
    return bool(gap <= limit) or f"Mean {kind} difference: {format_number(gap)}"
