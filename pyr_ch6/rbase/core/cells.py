"""The text of a vector's elements, and the options that govern it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.coercion import as_mode, undated
from pyr_ch6.rbase.core.values import Vector, vector
from pyr_ch6.rmath.layout import pad_left, pad_right, widest
from pyr_ch6.rmath.numbers import format_numbers
from pyr_ch6.rmath.options import OPTIONS
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError

_ESCAPES = dict(zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True))
_TO_ESCAPE = re.compile(r"[\x00-\x1f\x7f\\]")


def text_array(x: Any, missing: str | None = None) -> Array:
    """R's ``as.character``, as an array of objects with ``missing`` for NA."""
    read = undated(as_mode(vector(x), "character"))
    return read.data if missing is None else np.where(read.missing(), missing, read.data)


def words_of(x: Any) -> list[str]:
    return list(text_array(x, "NA"))


def single(x: Any, name: str) -> Any:
    """A setting that must be one value, as a string or a float."""
    if isinstance(x, str | int | float):
        return x
    read = vector(x)
    if len(read) != 1:
        raise InputError(f"{name} must be one value, but has {len(read)}.")
    return text_array(read)[0] if read.mode in ("character", "factor") else float(read.data[0])


def escaped(text: str, quote: bool = False) -> str:
    text = _TO_ESCAPE.sub(lambda found: "\\" + _ESCAPES.get(found[0], f"{ord(found[0]):03o}"), text)
    return '"' + text.replace('"', '\\"') + '"' if quote else text


def justified(texts: Sequence[str], side: str = "right", least: int = 0) -> list[str]:
    width = max(widest(texts), least)
    if side == "centre":
        return [pad_right(pad_left(text, (width + widest([text])) // 2), width) for text in texts]
    return list(texts) if side == "none" else [(pad_left if side == "right" else pad_right)(t, width) for t in texts]


def shown_cells(
    x: Vector,
    digits: Any = None,
    quote: bool = False,
    na: str | None = None,
    nsmall: int = 0,
    scipen: int | None = None,
) -> list[str]:
    """As ``print`` shows the elements, unpadded. Numbers share one layout."""
    if x.mode in ("character", "factor"):
        missing = na if na is not None else "NA" if quote else "<NA>"
        return [missing if text is None else escaped(text, quote) for text in text_array(x)]
    numbers, missing = x.data.tolist(), "NA" if na is None else na
    present = [number for number in numbers if number == number]
    if x.mode == "double":
        digits = int(OPTIONS["digits"] if digits is None else single(digits, "digits"))
        if not 0 <= digits <= 22:
            raise InputError(f"digits must be from 0 to 22; got {digits}.")
        texts = format_numbers(present, max(digits, 1), nsmall, scipen)
    else:
        texts = [("TRUE" if n else "FALSE") if x.mode == "logical" else str(int(n)) for n in present]
    shown = iter(texts)
    gaps = iter(np.where(x.not_numbers()[x.missing()], "NaN" if na is None else na, missing).tolist())
    return [next(shown).lstrip() if number == number else next(gaps) for number in numbers]
