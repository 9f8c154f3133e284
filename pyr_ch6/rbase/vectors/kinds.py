"""What kind of value something is, and the ``as.*`` functions that change it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of, count_of, texts_of
from pyr_ch6.rbase.core.coercion import MODES, as_mode, atomic, has_times, items_of, strings, undated, unfactored
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import Mode, declared, r_function
from pyr_ch6.rbase.core.subclasses import DataTable, Tibble
from pyr_ch6.rbase.core.values import Vector, is_atomic, is_frame, is_list, list_value, value, vector
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "as_character", "as_integer", "as_list", "as_logical", "as_numeric", "as_vector", "character", "class_of", "double",
    "inherits", "integer", "is_any_list", "is_array", "is_atomic_value", "is_character", "is_data_frame", "is_double",
    "is_exactly_false", "is_exactly_true", "is_factor", "is_function", "is_integer", "is_logical", "is_matrix",
    "is_null", "is_numeric", "is_ordered", "is_table", "is_vector", "logical", "mode", "numeric", "typeof", "unclass",
]  # fmt: skip


def _converted(x: Any, mode: Mode) -> Any:
    read = atomic(x)
    rows = read.index if read.index is not None and read.index.dtype.kind in "iu" else None
    return value(replace(undated(as_mode(read, mode)).bare(), index=rows))


@r_function("as.numeric", "as.double", gives="atomic", mode="double")
def as_numeric(x: Any) -> Any:
    """Numbers. A factor gives its codes, and text that is no number gives NA."""
    return _converted(x, "double")


@r_function("as.integer", gives="atomic")
def as_integer(x: Any) -> Any:
    """Whole numbers, cut towards zero. A factor gives its codes."""
    return _converted(x, "integer")


@r_function("as.logical", gives="atomic", mode="logical")
def as_logical(x: Any) -> Any:
    """Logicals: a number is true unless 0, and text must spell TRUE or FALSE."""
    return _converted(x, "logical")


@r_function("as.character", gives="atomic")
def as_character(x: Any) -> Any:
    """Strings, with up to 15 digits of a number."""
    if is_list(x) or is_frame(x):
        return strings(
            [
                texts_of(as_mode(part, "integer") if part.mode == "factor" else part)[0] or _blank_text(part)
                for part in _singles(x)
            ]
        )
    return _converted(x, "character")


def _blank_text(x: Vector) -> Any:
    return x.data[0] if x.mode == "character" else "NA"


def _singles(x: Any) -> list[Vector]:
    atomic(x)  # Refuses longer items, which R would turn into their source text.
    return [vector(item) for item in items_of(x)[0]]


@r_function("as.list", gives="list")
def as_list(x: Any) -> Any:
    """A list of a vector's elements or a frame's columns."""
    return list_value(*items_of(x))


_MODE_NAMES = ("logical", "integer", "numeric", "double", "character", "list")


def _mode_named(name: str) -> Mode:
    return next((mode for mode in MODES if mode == name), "double")


@r_function("as.vector")
def as_vector(x: Any, mode: Any = "any") -> Any:
    """Without names or shape. A factor gives its strings."""
    wanted = choice_of(mode, "mode", ("any", *_MODE_NAMES))
    if wanted == "list" or (wanted == "any" and not is_atomic(x)):
        return as_list(x)
    if wanted == "any" and x is None:
        return None
    read = unfactored(atomic(x))
    return _converted(read, read.mode if wanted == "any" else _mode_named(wanted))


@r_function("vector")
def vector_(mode: Any = "logical", length: Any = 0) -> Any:
    """A vector of zeros, FALSE or empty strings, or a list of NULLs."""
    wanted, count = choice_of(mode, "mode", _MODE_NAMES), count_of(length, "length")
    if wanted == "list":
        return (None,) * count
    data = np.full(count, "", dtype=object) if wanted == "character" else np.zeros(count)
    return value(Vector(data, _mode_named(wanted)))


def _maker(name: str) -> Callable[..., Any]:
    def make(length: Any = 0) -> Any:
        return vector_(name, length)

    return declared(make, name, f"A blank {name} vector.", gives="vector", mode=_mode_named(name), complete=True)


numeric = _maker("numeric")
double = _maker("double")
integer = _maker("integer")
logical = _maker("logical")
character = _maker("character")


@r_function("typeof", gives="scalar", mode="character", complete=True)
def typeof(x: Any) -> str:
    """How R stores the value: double, integer, logical, character, list, closure or NULL."""
    if x is None:
        return "NULL"
    if not is_atomic(x):
        return "closure" if callable(x) and fields_of(x) is None else "list"
    mode = vector(x).mode
    return "integer" if mode == "factor" else mode


@r_function("mode", gives="scalar", mode="character", complete=True)
def mode(x: Any) -> str:
    """Like ``typeof``, but numeric for all numbers."""
    return {"double": "numeric", "integer": "numeric", "closure": "function"}.get(typeof(x), typeof(x))


def _classes(x: Any) -> tuple[str, ...]:
    if (own := classes_of(x)) is not None:
        return own
    if isinstance(x, DataTable):
        return ("data.table", "data.frame")
    if isinstance(x, Tibble):
        return (*["grouped_df"] * bool(x.groups), "tbl_df", "tbl", "data.frame")
    if is_frame(x):
        return ("data.frame",)
    if x is None or is_list(x) or callable(x):
        return (mode(x),)
    if not is_atomic(x):
        raise InputError(f"The class that R gives a {type(x).__name__} is not known.")
    read = vector(x)
    if read.is_dated:
        return ("POSIXct", "POSIXt") if has_times(read) else ("Date",)
    if read.is_table:
        return ("table",)
    if read.dim is not None:
        return ("matrix", "array") if len(read.dim) == 2 else ("array",)
    return ("ordered", "factor") if read.ordered else ("numeric" if read.mode == "double" else read.mode,)


@r_function("class", gives="atomic", mode="character", complete=True)
def class_of(x: Any) -> Any:
    """R's class of the value."""
    found = _classes(x)
    return found[0] if len(found) == 1 else strings(found)


@r_function("inherits", gives="scalar", mode="logical", complete=True, r_names={"classes": "what"})
def inherits(x: Any, classes: Any) -> bool:
    """Whether any of these classes is among the value's."""
    return not set(_classes(x)).isdisjoint(texts_of(classes))


@r_function("unclass")
def unclass(x: Any) -> Any:
    """A factor's codes, a table's matrix, or a frame's list of columns."""
    if x is None or not is_atomic(x):
        return x if x is None else as_list(x)
    read = vector(x)
    return value(as_mode(read, "integer") if read.mode == "factor" else replace(read, is_table=False))


def _test(name: str, what: str, test: Callable[[Any], Any], python_name: str = "") -> Callable[[Any], bool]:
    def check(x: Any) -> bool:
        return bool(test(x))

    return declared(
        check, name, f"Whether the value is {what}.", python_name, gives="scalar", mode="logical", complete=True
    )


def _atomic_and(test: Callable[[Vector], Any]) -> Callable[[Any], Any]:
    return lambda x: x is not None and is_atomic(x) and test(vector(x))


is_null = _test("is.null", "NULL", lambda x: x is None)
is_numeric = _test("is.numeric", "numbers", _atomic_and(lambda x: x.mode in ("integer", "double")))
is_integer = _test("is.integer", "stored as integers", _atomic_and(lambda x: x.mode == "integer"))
is_double = _test("is.double", "stored as doubles", _atomic_and(lambda x: x.mode == "double"))
is_logical = _test("is.logical", "logicals", _atomic_and(lambda x: x.mode == "logical"))
is_character = _test("is.character", "strings", _atomic_and(lambda x: x.mode == "character" and not x.is_dated))
is_factor = _test("is.factor", "a factor", _atomic_and(lambda x: x.mode == "factor"))
is_ordered = _test("is.ordered", "an ordered factor", _atomic_and(lambda x: x.ordered))
is_matrix = _test("is.matrix", "a matrix", _atomic_and(lambda x: x.is_matrix))
is_array = _test("is.array", "a matrix, table or array", _atomic_and(lambda x: x.dim))
is_table = _test("is.table", "a table", _atomic_and(lambda x: x.is_table))
is_vector = _test(
    "is.vector",
    "a plain vector or list",
    lambda x: is_list(x) or _atomic_and(lambda v: not v.dim and v.mode != "factor")(x),
)
is_atomic_value = _test("is.atomic", "a vector, factor or matrix", _atomic_and(lambda x: True), "is_atomic_value")
is_data_frame = _test("is.data.frame", "a data frame", is_frame)
is_any_list = _test("is.list", "a list or a data frame", lambda x: typeof(x) == "list", "is_any_list")
is_function = _test("is.function", "a function", lambda x: typeof(x) == "closure")
is_exactly_true = _test(
    "isTRUE", "one TRUE", _atomic_and(lambda x: x.mode == "logical" and x.data.tolist() == [1]), "is_exactly_true"
)
is_exactly_false = _test(
    "isFALSE", "one FALSE", _atomic_and(lambda x: x.mode == "logical" and x.data.tolist() == [0]), "is_exactly_false"
)
