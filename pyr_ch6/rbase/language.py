"""What the translator writes for R's syntax, and where it has no translation."""

import sys
from typing import Any, NoReturn

import numpy as np

from pyr_ch6.rbase.core import values
from pyr_ch6.rbase.core.arguments import choice_of, texts_of
from pyr_ch6.rbase.core.cells import single
from pyr_ch6.rbase.core.coercion import field_of
from pyr_ch6.rbase.core.frame_parts import position_of
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.values import is_frame, is_list, list_names, vector
from pyr_ch6.rbase.tidy.groups import Group
from pyr_ch6.rbase.vectors.assignment import put, put_field
from pyr_ch6.rbase.vectors.indexing import field
from pyr_ch6.runtime.errors import InputError, suggestion

__all__ = [
    "MACHINE",
    "column",
    "column_position",
    "look_up",
    "match_arg",
    "put_in_field",
    "switch_key",
    "untranslated",
    "variable_name",
]

MACHINE = {
    "double.eps": sys.float_info.epsilon,
    "double.xmin": sys.float_info.min,
    "double.xmax": sys.float_info.max,
    "integer.max": np.int64(2**31 - 1),
}
_NOT_GIVEN: Any = object()


class NotTranslatedError(InputError, NotImplementedError):
    """The script has reached R code that has no translation."""


def untranslated(message: str) -> NoReturn:
    raise NotTranslatedError(f"This was not translated. In the R script, {message}")


def _has_columns(x: Any) -> bool:
    return is_frame(x) or is_list(x) or isinstance(x, Group)


def put_in_field(x: Any, name: str, index: Any, value: Any) -> Any:
    """``x$name[index] <- value``: a copy in which some values of one column, old or new, are replaced."""
    return put_field(x, name, put(field(x, name), index, value=value))


def column(frame: Any, name: str) -> Any:
    """``frame$name``, which does not take the rows' names as ``frame[name]`` does."""
    return values.column(frame, position_of(frame, name))


def _names(x: Any) -> list[str]:
    return (list_names(x) or []) if _has_columns(x) else list(fields_of(x) or ())


def look_up(name: str, *places: Any, otherwise: Any = _NOT_GIVEN) -> Any:
    """The column of this name in the first frame or list that has one, as ``with`` and ``attach`` find it."""
    for place in places:
        if name in _names(place):
            if is_frame(place):
                return column(place, name)
            return place[name] if _has_columns(place) else field_of(place, name)
    if otherwise is _NOT_GIVEN:
        known = [name for place in places for name in _names(place)]
        raise InputError(f"There is no column or variable {name!r}. {suggestion(name, known, 'columns')}")
    return otherwise


def column_position(frame: Any, name: str, otherwise: Any = _NOT_GIVEN) -> Any:
    """What a name means in ``subset(select=)``: its column's position from 1."""
    return look_up(name, {str(title): k for k, title in enumerate(frame.columns, 1)}, otherwise=otherwise)


def match_arg(given: Any, choices: Any) -> str:
    """The choice that a string begins or, given them all, the first."""
    offered = texts_of(choices)
    if given is None or texts_of(given) == offered:
        return str(offered[0])
    return choice_of(single(given, "The choice"), "The choice", offered)


def switch_key(x: Any, has_names: bool) -> str | int | None:
    """What ``switch`` compares with its cases: a string, or a position from 1."""
    read = vector(x)
    if len(read) != 1:
        raise InputError(f"switch() needs one value, but got {len(read)}.")
    if (read.mode == "character") != has_names:
        raise InputError("switch() is offered for a string with named cases, or a number with unnamed ones.")
    if read.missing()[0]:
        return None
    return str(read.data[0]) if has_names else int(read.data[0]) + (read.mode == "factor")


def variable_name(x: Any) -> str:
    """The Python name of the variable that ``assign`` or ``get`` names."""
    read = vector(x)
    if read.mode != "character" or not len(read) or not read.data[0]:
        raise InputError("assign() and get() need a variable's name as text.")
    return str(read.data[0]).replace(".", "_")
