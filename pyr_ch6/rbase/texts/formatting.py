"""Turn values into text of a chosen layout."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of
from pyr_ch6.rbase.core.cells import justified, shown_cells, single, text_array, words_of
from pyr_ch6.rbase.core.coercion import atomic, frame_like, items_of, named_by, numeric, per_distinct, unfactored
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import NAN, Vector, is_atomic, is_frame, is_list, value, vector
from pyr_ch6.rbase.texts.strings import paste
from pyr_ch6.rbase.vectors.dates import formatted
from pyr_ch6.rmath.numbers import format_c as c_number
from pyr_ch6.runtime.errors import InputError

__all__ = ["format_c", "percent", "pretty_num", "sprintf", "to_string"]

_SPECIFICATION = re.compile(r"%(?:(\d+)\$)?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(.?)")
_MOST_WIDTH = 8192


def _as_text(x: Vector, texts: Any) -> Any:
    return value(x.holding(np.array(list(texts), dtype=object), "character"))


def with_marks(text: str, mark: str) -> str:
    """Thousands apart."""
    return re.sub(r"(?<![.\d])\d{4,}", lambda digits: f"{int(digits[0]):,}".replace(",", mark), text, count=1)


def without_zeros(text: str) -> str:
    if "." not in text:
        return text
    return text.removesuffix("e+00") if "e" in text else text.rstrip("0").removesuffix(".")


@r_function("format", ignores_others=True, lacks=("decimal.mark", "zero.print", "small.mark", "units"))
def format_(
    x: Any,
    trim: Any = False,
    digits: Any = None,
    nsmall: Any = 0,
    justify: str = "left",
    width: Any = None,
    na_encode: bool = True,
    scientific: Any = None,
    big_mark: str = "",
    *,
    drop0trailing: bool = False,
    format: str = "",
) -> Any:
    """Text of one width and, for numbers, of one layout."""
    settings = (digits, nsmall, justify, width, na_encode, scientific, big_mark)
    if isinstance(trim, str) or format or (x is not None and is_atomic(x) and vector(x).is_dated):
        return formatted(vector(x), format or trim or "")
    if x is None:
        return "NULL"
    if is_frame(x):
        settings = (digits, nsmall, "none", *settings[3:])
        return frame_like(x, [format_(item, trim, *settings, drop0trailing=drop0trailing) for item in items_of(x)[0]])
    if is_list(x):
        items, names = items_of(x)
        texts = [", ".join(words_of(format_(item, True, *settings))) for item in items]
        return _as_text(Vector(np.empty(0), "character", index=named_by(names)), texts)
    read, least = vector(x), 0 if width is None else int(single(width, "width"))
    if read.mode in ("character", "factor"):
        side = choice_of(justify, "justify", ("left", "right", "centre", "none"))
        texts = justified(list(text_array(read, "NA")), side, least)
        return _as_text(read, np.where(read.missing() & (not na_encode), None, np.array(texts, dtype=object)))  # type: ignore[call-overload]
    scipen = (-100 if scientific else 310) if isinstance(scientific, bool) else scientific
    texts = shown_cells(read, digits, nsmall=int(single(nsmall, "nsmall")), scipen=scipen)
    least = 0 if trim else max([least, *map(len, texts)])
    texts = [with_marks(text, big_mark) for text in texts]
    texts = texts if trim else justified(texts, "right", least)
    return _as_text(read, map(without_zeros, texts) if drop0trailing else texts)


@r_function("prettyNum")
def pretty_num(x: Any, big_mark: str = "", *, digits: Any = None, scientific: Any = None) -> Any:
    """Format each number by itself, with a mark between the thousands."""
    read = vector(x)
    if read.mode == "character":
        return _as_text(read, [with_marks(text, big_mark) for text in words_of(read)])
    each = [Vector(read.data[k : k + 1], read.mode, is_scalar=True) for k in range(len(read))]
    return _as_text(read, [format_(one, digits=digits, scientific=scientific, big_mark=big_mark) for one in each])


@r_function("formatC", gives="elementwise", mode="character")
def format_c(
    x: Any, digits: Any = None, width: int = 0, format: str | None = None, flag: str = "", *, big_mark: str = ""
) -> Any:
    """Format each value as C does."""
    read, width = unfactored(vector(x)), int(single(width, "width"))
    left = "-" in flag or width < 0
    if read.mode == "character":
        return _as_text(
            read, [justified([text], "left" if left else "right", abs(width))[0] for text in words_of(read)]
        )
    code = format or ("g" if read.mode == "double" else "d")
    if code not in ("d", "f", "e", "E", "g", "G"):
        raise InputError(f"formatC does not offer format = {code!r}. Use 'd', 'f', 'e' or 'g', or call signif.")
    precision = None if code == "d" else 4 if digits is None else int(single(digits, "digits"))
    numbers = np.rint(numeric(read).data) if code == "d" else read.data
    texts = [
        _converted(number, "double", flag + "-" * left, abs(width), precision, code) for number in numbers.tolist()
    ]
    if big_mark:
        texts = [with_marks(text.strip(), big_mark) for text in texts]
        texts = [text.ljust(abs(width)) if left else text.rjust(width) for text in texts]
    return _as_text(read, texts)


def _converted(element: Any, mode: str, flags: str, width: int, precision: int | None, code: str) -> str:
    if max(abs(width), precision or 0) > _MOST_WIDTH:
        raise InputError(f"A format's width and precision may be at most {_MOST_WIDTH}.")
    flags, width = flags + "-" * (width < 0), abs(width)
    if code == "s":
        text: str = element[:precision]
        width -= len(text.encode()) - len(text)  # R counts bytes.
    elif mode in ("character", "factor"):
        raise InputError(f"The format %{code} needs numbers, but got text. Use %s.")
    elif not math.isfinite(element):
        sign = "+" if "+" in flags and element > 0 else " " if " " in flags and not element < 0 and code != "d" else ""
        text = sign + ("NA" if math.isnan(element) and math.copysign(1, element) > 0 else c_number(element, ""))
    elif code in "dioxX" and element % 1:
        raise InputError(f"The format %{code} needs whole numbers, but got {element:g}. Use %f, %g or %s.")
    else:
        layout = f"%{flags}{width or ''}{'' if precision is None else f'.{precision}'}{code}"
        return str(layout % (int(element) if code in "dioxX" else element))
    return text.ljust(width) if "-" in flags else text.rjust(width)


def _filled(layout: str, given: list[Vector], rows: Any) -> Any:
    """One format's text for some rows of the recycled arguments."""
    result, end, following = np.full(len(rows), "", dtype=object), 0, iter(range(len(given) + len(layout)))

    def argument(position: int) -> Vector:
        if position >= len(given):
            raise InputError(f"The format {layout!r} needs more than these {len(given)} values.")
        return replace(given[position].bare(), data=given[position].data[rows % len(given[position])])

    for found in _SPECIFICATION.finditer(layout):
        place, flags, width, precision, code = found.groups()
        result, end = result + layout[end : found.start()], found.end()
        if code == "%":
            result += "%"
            continue
        if not code or code not in "dioxXfeEgGs":
            raise InputError(f"{found[0]!r} in {layout!r} is no format. For a percent sign, write %%.")
        width, precision = (
            single(np.unique(argument(next(following)).data), "A width") if size == "*" else size
            for size in (width, precision)
        )
        read = argument(int(place) - 1 if place else next(following))
        settings = (read.mode, flags, int(width or 0), None if precision is None else int(precision or 0), code)
        data = text_array(read, "NA") if code == "s" else read.data
        texts = per_distinct(data, lambda element, settings=settings: _converted(element, *settings), None)  # type: ignore[misc]
        if code != "s" and read.missing().any():
            texts[read.missing()] = _converted(math.nan, *settings)
            texts[read.not_numbers()] = _converted(NAN, *settings) if read.mode == "double" else None
        result += texts
    return result + layout[end:]


@r_function("sprintf", "gettextf", gives="atomic", mode="character")
def sprintf(fmt: Any, *items: Any, **named: Any) -> Any:
    """Fill in a C format, element by element."""
    layouts, given = text_array(fmt, "NA"), [atomic(item.value) for item in dots(items, named)]
    lengths = [len(layouts), *map(len, given)]
    length = max(lengths) if all(lengths) else 0
    if any(length % max(each, 1) for each in lengths):
        raise InputError(f"sprintf cannot recycle vectors of the lengths {lengths} to one length.")
    result, layouts = np.empty(length, dtype=object), np.resize(layouts, length)
    for layout in dict.fromkeys(layouts):
        rows = np.flatnonzero(layouts == layout)
        result[rows] = _filled(layout, given, rows)
    return result[0] if length == 1 else result


@r_function("percent", package="scales", gives="elementwise", mode="character")
def percent(x: Any, accuracy: Any = None) -> Any:
    """Shares as percentages, by default with just enough digits to tell them apart."""
    read = numeric(x)
    numbers = read.data * 100
    if accuracy is None:
        gap = np.diff(np.unique(numbers[np.isfinite(numbers)])).min(initial=np.inf)
        accuracy = 10 ** (np.floor(np.log10(gap)) - 1) if 1.5e-8 < gap < np.inf else 1
        accuracy = min(
            accuracy * 10 if not (np.round(numbers[np.isfinite(numbers)] / accuracy) % 10).any() else accuracy, 1
        )
    decimals = max(-math.floor(math.log10(accuracy)), 0)
    rounded = np.round(numbers / accuracy) * accuracy + 0.0
    return _as_text(read, per_distinct(rounded, lambda number: with_marks(f"{number:.{decimals}f}%", " "), None))


@r_function("toString", gives="scalar", mode="character", complete=True)
def to_string(x: Any, *, collapse: str = ", ") -> Any:
    """The elements in one string, with commas between them."""
    return paste(x, collapse=collapse)
