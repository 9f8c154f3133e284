"""Join, cut and change strings."""

import functools
import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of
from pyr_ch6.rbase.core.cells import single, text_array
from pyr_ch6.rbase.core.coercion import as_mode, atomic, numeric, per_distinct, recycled, undated
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import Mode, r_function
from pyr_ch6.rbase.core.values import Vector, value
from pyr_ch6.rmath.layout import display_width
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "basename", "chartr", "dirname", "ends_with", "file_path", "nchar", "nzchar", "paste", "paste0", "starts_with",
    "strrep", "strtoi", "substr", "substring", "tolower", "toupper", "trimws",
]  # fmt: skip


def as_text(x: Any, keeps_shape: bool = True) -> Vector:
    """As most of R's string functions read their input: only strings keep their names and shape."""
    read = atomic(x)
    text = undated(as_mode(read, "character"))
    return text if keeps_shape and read.mode == "character" else replace(text.bare(), index=_rows(read))


def _rows(x: Vector) -> Any:
    return x.index if x.names is None else None


def each_text(x: Vector, convert: Callable[[str], Any], mode: Mode = "character", missing: float = np.nan) -> Any:
    return value(x.holding(per_distinct(x.data, convert, None if mode == "character" else missing), mode))


def each_with(convert: Callable[..., Any], x: Vector, *others: Vector, mode: Mode = "character") -> Any:
    """``convert`` on each string and the matching elements of other vectors, all recycled. NA gives NA."""
    if all(len(other) == 1 and not other.missing()[0] for other in others):
        return each_text(x, lambda text: convert(text, *(other.data[0] for other in others)), mode)
    lengths = [len(each) for each in (x, *others)]
    length = max(lengths) if all(lengths) else 0
    rows = zip(*(recycled(each.data, length) for each in (x, *others)), strict=False)
    results = [None if any(item is None or item != item for item in row) else convert(*row) for row in rows]
    data = np.array(results, dtype=object if mode == "character" else float)
    return value(x.holding(data, mode) if length == len(x) else Vector(data, mode))


@r_function("paste", gives="atomic", mode="character", complete=True, lacks=("recycle0",))
def paste(*items: Any, sep: Any = " ", collapse: Any = None, **named: Any) -> Any:
    """Join vectors element by element and, with ``collapse``, into one string."""
    given, between = [text_array(atomic(item.value), "NA") for item in dots(items, named)], single(sep, "sep")
    length = max(map(len, given), default=0)
    parts = [part if len(part) in (1, length) else np.resize(part if len(part) else [""], length) for part in given]
    joined = functools.reduce(lambda left, right: left + between + right, parts) if length else np.empty(0, object)
    if collapse is not None:
        return single(collapse, "collapse").join(joined)
    return str(joined[0]) if length == 1 else joined.astype(object)


@r_function("paste0", gives="atomic", mode="character", complete=True, lacks=("recycle0",))
def paste0(*items: Any, collapse: Any = None, **named: Any) -> Any:
    """``paste`` with nothing between the parts."""
    return paste(*dots(items, named), sep="", collapse=collapse)


@r_function("file.path", gives="atomic", mode="character", complete=True)
def file_path(*items: Any, fsep: str = "/") -> Any:
    """Join the parts of a path."""
    return paste(*items, sep=fsep) if all(len(atomic(item)) for item in items) else np.empty(0, dtype=object)


@r_function("basename", gives="atomic", mode="character")
def basename(path: Any) -> Any:
    """The last part of each path."""
    return each_text(as_text(path, False), lambda text: text.rstrip("/").rpartition("/")[2])


@r_function("dirname", gives="atomic", mode="character")
def dirname(path: Any) -> Any:
    """Each path without its last part."""
    return each_text(as_text(path, False), lambda text: text and (os.path.dirname(text.rstrip("/") or "/") or "."))  # noqa: PTH120


@r_function("nchar", mode="integer")
def nchar(x: Any, type: str = "chars") -> Any:
    """The number of characters in each string."""
    read, unit = atomic(x), choice_of(type, "type", ("chars", "bytes", "width"))
    if read.mode == "factor":
        raise InputError("nchar needs strings, but got a factor. Use as.character first.")
    count: Any = {"chars": len, "width": display_width, "bytes": lambda text: len(text.encode())}[unit]
    missing = 2 if unit == "width" else np.nan
    return each_text(as_mode(read, "character"), count, "integer", missing)


@r_function("nzchar", mode="logical", complete=True)
def nzchar(x: Any) -> Any:
    """Whether each string has any characters."""
    return each_text(as_text(x), bool, "logical", True)


def _cut(text: str, start: float, stop: float) -> str:
    return text[max(int(start), 1) - 1 : max(int(stop), 0)]


@r_function("substr", mode="character")
def substr(x: Any, start: Any, stop: Any) -> Any:
    """The characters from ``start`` to ``stop`` of each string."""
    text = as_text(x)
    ends = [numeric(end, "A position") for end in (start, stop)]
    return each_with(_cut, text, *(replace(end, data=end.data[: len(text)]) for end in ends))


@r_function("substring", mode="character")
def substring(text: Any, first: Any, last: Any = 1_000_000) -> Any:
    """As ``substr``, but one string can give several parts."""
    return each_with(_cut, as_text(text), numeric(first, "first"), numeric(last, "last"))


@r_function("strrep", mode="character")
def strrep(x: Any, times: Any) -> Any:
    """Repeat each string."""
    return each_with(lambda text, count: text * int(count), as_text(x), numeric(times, "times"))


def _recased(text: str, change: Callable[[str], str]) -> str:
    """R changes one character for one, so ß stays."""
    return change(text) if text.isascii() else "".join(c if len(change(c)) > 1 else change(c) for c in text)


@r_function("toupper", mode="character")
def toupper(x: Any) -> Any:
    """In capital letters."""
    return each_text(as_text(x), lambda text: _recased(text, str.upper))


@r_function("tolower", mode="character")
def tolower(x: Any) -> Any:
    """In small letters."""
    return each_text(as_text(x), lambda text: _recased(text, str.lower))


@r_function("trimws", mode="character")
def trimws(x: Any, which: str = "both") -> Any:
    """Without spaces, tabs and line ends at the left, the right or both."""
    strips = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}
    strip = strips[choice_of(which, "which", list(strips))]
    return each_text(as_text(x), lambda text: strip(text, " \t\r\n"))


@r_function("startsWith", gives="atomic", mode="logical")
def starts_with(x: Any, prefix: Any) -> Any:
    """Whether each string starts so."""
    return each_with(str.startswith, as_text(x, False), as_text(prefix), mode="logical")


@r_function("endsWith", gives="atomic", mode="logical")
def ends_with(x: Any, suffix: Any) -> Any:
    """Whether each string ends so."""
    return each_with(str.endswith, as_text(x, False), as_text(suffix), mode="logical")


def _spelt_out(characters: str) -> list[int]:
    codes: list[int] = []
    rest = list(map(ord, characters))
    while rest:
        is_range = len(rest) > 2 and rest[1] == ord("-")
        codes += range(rest[0], rest[2] + 1) if is_range else rest[:1]
        rest = rest[3 if is_range else 1 :]
    return codes


@r_function("chartr", mode="character")
def chartr(old: Any, new: Any, x: Any) -> Any:
    """Swap each character of ``old`` for the matching one of ``new``."""
    before, after = _spelt_out(single(old, "old")), _spelt_out(single(new, "new"))
    if len(before) > len(after):
        raise InputError("chartr needs a character in new for each one in old.")
    return each_text(as_text(x), lambda text: text.translate(dict(zip(before, after, strict=False))))


@r_function("strtoi", gives="atomic", mode="integer")
def strtoi(x: Any, base: Any = None) -> Any:
    """Read whole numbers. Without ``base``, 0x marks base 16 and 0 base 8."""

    def read(text: str) -> float:
        digits = text.lstrip(" +-").lower()
        own = 16 if digits.startswith("0x") else 8 if digits.startswith("0") else 10
        try:
            number = int(text, int(base or own))
        except ValueError:
            return np.nan
        return number if abs(number) < 2**31 and digits.isalnum() and digits.isascii() else np.nan

    return each_text(as_text(x, False), read, "integer")
