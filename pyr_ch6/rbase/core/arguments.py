"""Read a helper's settings: one number, a switch, strings, a choice or a function."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from pyr_ch6.frames.values import LARGEST_INTEGER
from pyr_ch6.rbase.core.coercion import as_mode, atomic, numeric
from pyr_ch6.rbase.core.registry import HELPERS
from pyr_ch6.rbase.core.values import (
    vector,
)
from pyr_ch6.runtime.errors import InputError, suggestion


def number_of(x: Any, what: str) -> float:
    """Read an argument that is one number."""
    read = numeric(x, what).data
    if len(read) != 1 or math.isnan(read[0]):
        raise InputError(f"{what} must be one number, but {'is NA' if len(read) == 1 else f'has {len(read)} values'}.")
    return float(read[0])


def count_of(x: Any, what: str) -> int:
    """Read a length. As in R, a fraction is cut off."""
    number = number_of(x, what)
    if not -1 < number <= LARGEST_INTEGER:
        raise InputError(f"{what} must be from 0 to {LARGEST_INTEGER:,}, but is {number:g}.")
    return int(number)


def flag_of(x: Any, what: str = "A switch") -> bool:
    """Read an argument that is TRUE or FALSE."""
    return x if isinstance(x, bool) else bool(number_of(as_mode(vector(x), "logical"), what))


def texts_of(x: Any) -> list[Any]:
    """Read strings, with None for NA."""
    return list(as_mode(atomic(x), "character").data)


def choice_of(x: Any, what: str, choices: Sequence[str]) -> str:
    """Read one of ``choices``, which may be cut short."""
    given = str(texts_of(x)[0])
    found = [given] if given in choices else [choice for choice in choices if choice.startswith(given)]
    if len(found) != 1:
        raise InputError(f"{what} = {given!r} is not offered. {suggestion(given, choices, 'choices')}")
    return found[0]


def function_of(x: Any) -> Callable[..., Any]:
    """Read a function, or the name of one of R's."""
    if callable(x):
        return x  # type: ignore[no-any-return]
    name = str(texts_of(x)[0])
    if name not in HELPERS:
        raise InputError(f"There is no function named {name!r}. Pass the function itself, without quotes.")
    return HELPERS[name].function
