"""R's operators: recycling by position, NA, and the names and shape that a result keeps."""

import datetime
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.functions.elementwise import parse_number
from pyr_ch6.rbase.core.coercion import (
    as_columns,
    as_mode,
    atomic,
    codes_among,
    common_mode,
    frame_like,
    items_of,
    joined,
    numeric,
    recycled,
    scalars_of,
    sort_keys,
    unfactored,
    within_integers,
)
from pyr_ch6.rbase.core.registry import Mode, r_function
from pyr_ch6.rbase.core.values import NAN, Vector, blanks, is_atomic, is_frame, is_list, value, vector
from pyr_ch6.rbase.undrawn import Undrawn
from pyr_ch6.rmath import libm
from pyr_ch6.runtime.arrays import Array, Floats
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "add", "and_", "divide", "each", "equal", "floor_divide", "greater", "greater_equal", "is_in", "is_true", "less",
    "less_equal", "modulo", "multiply", "negate", "not_", "not_equal", "or_", "power", "subtract", "xor",
]  # fmt: skip

Operation = Callable[[Vector, Vector], Vector]


def paired(x: Vector, y: Vector, compute: Callable[[Array, Array], Array], mode: Mode) -> Vector:
    """Compute on recycled data, and give the result the names or shape that R gives it."""
    length = max(len(x), len(y)) if len(x) and len(y) else 0
    if length and (length % len(x) or length % len(y)):
        warn("longer object length is not a multiple of shorter object length")
    with np.errstate(all="ignore"):
        data = np.asarray(compute(recycled(x.data, length), recycled(y.data, length)), dtype=np.float64)
    arrays = [side for side in (x, y) if side.dim is not None]
    if len(arrays) == 2 and x.dim != y.dim:
        raise InputError(f"These arrays do not conform: their dimensions are {x.dim} and {y.dim}.")
    if arrays and len(arrays[0]) == length:
        is_table = (x.is_table or y.is_table) and mode != "logical"
        dimnames = next((side.dimnames for side in arrays if side.dimnames), None)
        return Vector(data, mode, dim=arrays[0].dim, dimnames=dimnames, is_table=is_table)
    if arrays and 1 < len(arrays[0]) < length:
        raise InputError(f"A vector of {length} values is longer than the matrix that it is paired with.")
    indexes = [side.index for side in (x, y) if side.index is not None and len(side) == length]
    index = min(indexes, key=lambda index: index.dtype.kind in "iu", default=None)
    return Vector(data, mode, index=index, is_scalar=x.is_scalar and y.is_scalar)


def _operate(operation: Operation, x: Any, y: Any, keeps_frame: bool = False) -> Any:
    if not (is_frame(x) or is_frame(y)):
        read = vector if keeps_frame else atomic
        return value(operation(read(x), read(y)))
    frame = x if is_frame(x) else y
    columns = [operation(*pair) for pair in zip(_per_column(x, frame), _per_column(y, frame), strict=True)]
    return pd.DataFrame(frame_like(frame, columns)) if keeps_frame else value(as_columns(columns, frame))


def _per_column(x: Any, frame: pd.DataFrame) -> list[Vector]:
    height, width = frame.shape
    if is_frame(x) and x.shape != frame.shape:
        raise InputError(f"Data frames of different sizes cannot be paired: {frame.shape} and {x.shape}.")
    if is_frame(x) or is_list(x):
        items = items_of(x)[0]
        if len(items) not in (1, width):
            raise InputError(f"A list of {len(items)} items cannot be paired with {width} columns.")
        return [vector(items[k % len(items)]).bare() for k in range(width)]
    read = vector(x).bare()
    if len(read) == 1:
        return [read] * width
    data = recycled(read.data, height * width)
    return [replace(read, data=data[k * height : (k + 1) * height]) for k in range(width)]


def _not_meaningful(x: Vector, y: Vector) -> Vector:
    warn("This operator is not meaningful for factors, so the result is NA.")
    return Vector(blanks(max(len(x), len(y)), "logical"), "logical")


def _holds_dates(x: Any) -> bool:
    may = isinstance(x, datetime.date) or getattr(getattr(x, "dtype", None), "kind", "") in ("O", "M")
    return may and vector(x).is_dated


def _arithmetic(compute: Callable[[Floats, Floats], Array], x: Any, y: Any, keeps_whole: bool = True) -> Any:
    if compute in (np.add, np.subtract) and (_holds_dates(x) or _holds_dates(y)):
        from pyr_ch6.rbase.vectors.dates import shifted_or_apart

        return shifted_or_apart(vector(x), vector(y), 1 if compute is np.add else -1)

    def operation(left: Vector, right: Vector) -> Vector:
        if "factor" in (left.mode, right.mode):
            return _not_meaningful(left, right)
        if common_mode(numeric(left, "An operand"), numeric(right, "An operand")) == "double" or not keeps_whole:
            return paired(left, right, compute, "double")
        return paired(left, right, lambda a, b: _whole(compute(a, b)), "integer")

    return _operate(operation, x, y, keeps_frame=True)


def _whole(data: Floats) -> Floats:
    return within_integers(np.where(np.isfinite(data), data + 0.0, math.nan))


@r_function("+")
def add(e1: Any, e2: Any) -> Any:
    """``e1 + e2``."""
    return e1 + e2 if isinstance(e1, Undrawn) else _arithmetic(np.add, e1, e2)


@r_function("-")
def subtract(e1: Any, e2: Any) -> Any:
    """``e1 - e2``."""
    return _arithmetic(np.subtract, e1, e2)


def negate(x: Any) -> Any:
    """``-x``."""
    return _arithmetic(np.multiply, x, np.int64(-1))


@r_function("*")
def multiply(e1: Any, e2: Any) -> Any:
    """``e1 * e2``."""
    return _arithmetic(np.multiply, e1, e2)


@r_function("/")
def divide(e1: Any, e2: Any) -> Any:
    """``e1 / e2``."""
    return _arithmetic(np.divide, e1, e2, keeps_whole=False)


@r_function("^")
def power(e1: Any, e2: Any) -> Any:
    """``e1 ^ e2``."""
    return _arithmetic(_power, e1, e2, keeps_whole=False)


def _power(base: Floats, exponent: Floats) -> Floats:
    result = base * base if (exponent == 2).all() else libm.power(base + 0.0, exponent)
    undefined = (base < 0) & (np.isinf(exponent) | (np.isinf(base) & (exponent % 1 != 0)))
    return np.where(undefined, NAN, result)


@r_function("%%")
def modulo(e1: Any, e2: Any) -> Any:
    """The remainder, with the sign of ``e2``."""
    return _arithmetic(lambda a, b: np.where(b == 0, NAN, np.mod(a, b)), e1, e2)


@r_function("%/%")
def floor_divide(e1: Any, e2: Any) -> Any:
    """The quotient, rounded down."""
    return _arithmetic(lambda a, b: np.where(np.isinf(a), a / b, a // b), e1, e2)


def _comparable(x: Vector, y: Vector, needs_order: bool) -> tuple[Vector, Vector]:
    """Both as numbers that compare as they do."""
    factors = [side for side in (x, y) if side.mode == "factor"]
    if len(factors) == 2 and (x.levels != y.levels if needs_order else set(x.levels) != set(y.levels)):
        raise InputError("The two factors have different levels. Compare them through as.character().")
    if factors:
        # Text that is no level equals none, and has no place in their order.
        other = math.nan if needs_order else -1.0
        coded = [(side, codes_among(side, factors[0].levels)) for side in (x, y)]
        keys = [np.where(side.missing(), math.nan, np.where(codes < 0, other, codes)) for side, codes in coded]
        x, y = (side.bare() if needs_order or (side.mode == "factor" and side.names) else side for side in (x, y))
        return x.holding(keys[0], "double"), y.holding(keys[1], "double")
    if "character" not in (x.mode, y.mode):
        return x, y
    if not needs_order and y.mode == "character" and len(y) == 1 and x.mode in ("integer", "double"):
        return _against_text(x, y)
    both = joined([x, y])
    ranks = sort_keys(both) if needs_order else np.where((codes := pd.factorize(both.data)[0]) < 0, math.nan, codes)
    return x.holding(ranks[: len(x)], "double"), y.holding(ranks[len(x) :], "double")


def _against_text(numbers: Vector, text: Vector) -> tuple[Vector, Vector]:
    """R compares each number's text. Writing out only those near the text's value keeps ``d == "?"`` quick."""
    near = np.isclose(numbers.data, parse_number(text.data[0] or ""), rtol=1e-13, atol=0)
    keys = np.where(numbers.missing(), math.nan, 0.0)
    keys[near] = as_mode(Vector(numbers.data[near], numbers.mode), "character").data == text.data[0]
    return numbers.holding(keys, "double"), text.holding(np.where(text.missing(), math.nan, 1.0), "double")


def _compare(compare: Callable[[Any, Any], Any], x: Any, y: Any) -> Any:
    needs_order = compare not in (operator.eq, operator.ne)

    def compute(a: Floats, b: Floats) -> Array:
        return np.where(np.isnan(a) | np.isnan(b), math.nan, compare(a, b))

    def operation(left: Vector, right: Vector) -> Vector:
        if needs_order and any(side.mode == "factor" and not side.ordered for side in (left, right)):
            return _not_meaningful(left, right)
        return paired(*_comparable(left, right, needs_order), compute, "logical")

    return _operate(operation, x, y)


@r_function("==")
def equal(e1: Any, e2: Any) -> Any:
    """``e1 == e2``, which is NA where either is."""
    return _compare(operator.eq, e1, e2)


@r_function("!=")
def not_equal(e1: Any, e2: Any) -> Any:
    """``e1 != e2``, which is NA where either is."""
    return _compare(operator.ne, e1, e2)


@r_function("<")
def less(e1: Any, e2: Any) -> Any:
    """``e1 < e2``, for numbers, strings or ordered factors."""
    return _compare(operator.lt, e1, e2)


@r_function("<=")
def less_equal(e1: Any, e2: Any) -> Any:
    """``e1 <= e2``."""
    return _compare(operator.le, e1, e2)


@r_function(">")
def greater(e1: Any, e2: Any) -> Any:
    """``e1 > e2``."""
    return _compare(operator.gt, e1, e2)


@r_function(">=")
def greater_equal(e1: Any, e2: Any) -> Any:
    """``e1 >= e2``."""
    return _compare(operator.ge, e1, e2)


def _logic(compute: Callable[[Floats, Floats], Array], x: Any, y: Any) -> Any:
    def operation(left: Vector, right: Vector) -> Vector:
        if "factor" in (left.mode, right.mode):
            return _not_meaningful(left, right)
        a, b = (as_mode(numeric(side, "An operand"), "logical") for side in (left, right))
        return paired(a, b, compute, "logical")

    return _operate(operation, x, y)


@r_function("&")
def and_(e1: Any, e2: Any) -> Any:
    """``e1 & e2``: FALSE if either is, even beside NA."""
    return _logic(lambda a, b: np.where((a == 0) | (b == 0), 0.0, a * b), e1, e2)


@r_function("|")
def or_(e1: Any, e2: Any) -> Any:
    """``e1 | e2``: TRUE if either is, even beside NA."""
    return _logic(lambda a, b: np.where((a == 1) | (b == 1), 1.0, a + b), e1, e2)


@r_function("xor")
def xor(x: Any, y: Any) -> Any:
    """Whether exactly one of the two is true."""
    return _logic(lambda a, b: np.abs(a - b), x, y)


@r_function("!")
def not_(x: Any) -> Any:
    """``!x``."""
    return xor(x, True)


def matches(x: Any, table: Any) -> Array:
    """Where each element first occurs in ``table``, from 0, or -1. NA matches NA."""
    sought, among = atomic(x), unfactored(atomic(table))
    if sought.mode == "factor":
        return np.asarray(matches(np.array([*sought.levels, None], dtype=object), among)[sought.data])
    codes, distinct = pd.factorize(joined([among, sought]).data)
    first = np.full(len(distinct) + 1, -1)
    first[codes[: len(among)][::-1]] = np.arange(len(among))[::-1]
    return np.asarray(first[codes[len(among) :]])


@r_function("%in%", "is.element", gives="atomic", mode="logical", complete=True)
def is_in(x: Any, table: Any) -> Any:
    """Whether each element occurs in ``table``."""
    read = atomic(x)
    rows = read.index if read.index is not None and read.index.dtype.kind in "iu" else None
    return value(Vector((matches(read, table) >= 0).astype(float), "logical", index=rows, is_scalar=read.is_scalar))


def is_true(x: Any) -> bool:
    """The condition of ``if`` or ``while``, which must be one value and not NA."""
    if isinstance(x, bool | np.bool_):
        return bool(x)
    read = atomic(x)
    truth = as_mode(as_mode(read, "integer") if read.mode == "factor" else read, "logical").data
    if len(truth) != 1:
        raise InputError(f"A condition must be one value, but this has {len(truth)}. Use any() or all().")
    if math.isnan(truth[0]):
        raise InputError("A condition is NA where TRUE or FALSE is needed. Test for it with is.na().")
    return bool(truth[0])


def each(x: Any) -> Iterator[Any]:
    """What ``for`` visits: a vector's elements, a factor's strings, a list's items or a frame's columns."""
    return iter(scalars_of(vector(x)) if is_atomic(x) else items_of(x)[0])
