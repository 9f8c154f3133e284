"""Find, replace and split by patterns: base R's functions, then stringr's."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import choice_of
from pyr_ch6.rbase.core.cells import justified, single, text_array
from pyr_ch6.rbase.core.coercion import as_mode, atomic, integers, numeric, recycled, shaped
from pyr_ch6.rbase.core.registry import Mode, r_function
from pyr_ch6.rbase.core.values import NA, Vector, list_value, value
from pyr_ch6.rbase.texts.regular import Flavour, Pattern, compiled
from pyr_ch6.rbase.texts.strings import as_text, each_text, each_with, paste
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "fixed", "gregexpr", "grep", "grepl", "gsub", "regex", "regexpr", "regmatches", "str_c", "str_count", "str_detect",
    "str_extract", "str_extract_all", "str_length", "str_pad", "str_remove", "str_remove_all", "str_replace",
    "str_replace_all", "str_split", "str_split_fixed", "str_squish", "str_sub", "str_to_lower", "str_to_upper",
    "str_trim", "strsplit", "sub",
]  # fmt: skip


class Positions(pd.Series):
    """Where matches start, from 1, with their ``lengths``. A Python operator on it gives a plain series."""

    _metadata = ["lengths"]  # noqa: RUF012
    lengths: list[int]


class Modified(str):
    """A pattern of stringr's, with the way to read it."""

    flavour: Flavour = "icu"
    ignore_case = False


def _first(x: Any, name: str) -> str:
    texts = text_array(x)
    if len(texts) > 1:
        warn(f"{name} has {len(texts)} values, and only the first is used.")
    if not len(texts) or texts[0] is None:
        raise InputError(f"{name} must be a string.")
    return str(texts[0])


def _pattern(pattern: Any, ignore_case: bool, perl: bool, fixed: bool) -> Pattern:
    flavour: Flavour = "fixed" if fixed else "perl" if perl else "posix"
    return compiled(_first(pattern, "pattern"), flavour, bool(ignore_case and not fixed))


@r_function("grepl", gives="atomic", mode="logical", complete=True)
def grepl(pattern: Any, x: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> Any:
    """Whether each string has a match."""
    search = _pattern(pattern, ignore_case, perl, fixed).whole.search
    return each_text(as_text(x, False), lambda text: bool(search(text)), "logical", False)


@r_function("grep", gives="vector")
def grep(
    pattern: Any,
    x: Any,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Any:
    """The positions of the strings that have a match or, with ``value``, the strings."""
    text = as_text(x)
    chosen = grepl(pattern, text.data, ignore_case, perl, fixed) != bool(invert)
    return _elements(text, np.flatnonzero(chosen)) if value else integers(np.flatnonzero(chosen) + 1)


def _elements(text: Vector, positions: Any) -> Any:
    return value(text.at(positions) if text.names is not None else text.bare().at(positions))


def _substitution(name: str, summary: str) -> Callable[..., Any]:
    def substitute(
        pattern: Any, replacement: Any, x: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False
    ) -> Any:
        found = _pattern(pattern, ignore_case, perl, fixed)
        if atomic(replacement).missing()[:1].any():
            return each_text(as_text(x), lambda text: None if found.search(text) else text)
        new = _first(replacement, "replacement")
        return each_text(as_text(x), lambda text: found.replaced(text, new, name == "gsub"))

    substitute.__name__, substitute.__doc__ = name, summary
    return r_function(name, mode="character")(substitute)


sub = _substitution("sub", "Replace the first match in each string.")
gsub = _substitution("gsub", "Replace every match in each string.")


def _positions(matches: list[Any]) -> Positions:
    made = Positions(integers([np.nan if each is NA else each.start() + 1 if each else -1 for each in matches]))
    made.lengths = [len(each[0]) if isinstance(each, re.Match) else -1 for each in matches]
    return made


@r_function("regexpr", gives="vector", mode="integer")
def regexpr(pattern: Any, text: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> Any:
    """Where the first match in each string starts, or -1."""
    search = _pattern(pattern, ignore_case, perl, fixed).search
    return _positions([NA if each is None else search(each) for each in text_array(text)])


@r_function("gregexpr", gives="list")
def gregexpr(pattern: Any, text: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> Any:
    """For each string, where all matches start."""
    matches = _pattern(pattern, ignore_case, perl, fixed).matches
    return tuple(_positions([NA] if each is None else list(matches(each)) or [None]) for each in text_array(text))


@r_function("regmatches")
def regmatches(x: Any, m: Any) -> Any:
    """The text that ``regexpr`` or ``gregexpr`` found."""

    def parts(texts: Any, found: Any) -> Any:
        if not isinstance(found, Positions):
            raise InputError("regmatches needs what regexpr or gregexpr returned, unchanged.")
        places = zip(recycled(texts, len(found)), found, found.lengths, strict=True)
        return np.array([text[int(start) - 1 :][:size] for text, start, size in places if size >= 0], dtype=object)

    text = as_text(x)
    if isinstance(m, tuple):
        return list_value([parts(text.data[k : k + 1], found) for k, found in enumerate(m)], text.names)
    return parts(text.data, m)


def _pieces(text: str, pattern: Pattern) -> list[str]:
    """R searches what is left of the string afresh, and an empty match cuts off one character."""
    pieces = []
    while text and (found := pattern.search(text)):
        pieces.append(text[: found.start()] if found.end() else text[0])
        text = text[found.end() or 1 :]
    return pieces + [text] * bool(text)


@r_function("strsplit", gives="list")
def strsplit(x: Any, split: Any, fixed: bool = False, perl: bool = False) -> Any:
    """For each string, the pieces between the matches."""
    text = as_mode(atomic(x), "character") if x is NA else atomic(x)  # One NA has no mode.
    if text.mode != "character":
        raise InputError(f"strsplit needs strings, but got a {text.mode} vector. Use as.character first.")
    patterns = [_pattern(each, False, perl, fixed) for each in list(text_array(split)) or [""]]
    pieces = [[None] if s is None else _pieces(s, patterns[k % len(patterns)]) for k, s in enumerate(text.data)]
    return list_value([np.array(each, dtype=object) for each in pieces], text.names)


def _modified(pattern: Any, flavour: Flavour, ignore_case: bool) -> Modified:
    made = Modified(single(pattern, "pattern"))
    made.flavour, made.ignore_case = flavour, bool(ignore_case)
    return made


@r_function("fixed", package="stringr", r_names={"ignore_case": "ignore_case"})
def fixed(pattern: Any, ignore_case: bool = False) -> Modified:
    """A pattern that is plain text."""
    return _modified(pattern, "fixed", ignore_case)


@r_function("regex", package="stringr", r_names={"ignore_case": "ignore_case"})
def regex(pattern: Any, ignore_case: bool = False) -> Modified:
    """A regular expression, perhaps for either case."""
    return _modified(pattern, "icu", ignore_case)


def _icu(source: str, like: Any) -> Pattern:
    if not source:
        raise InputError("The pattern is empty.")
    return compiled(source, getattr(like, "flavour", "icu"), getattr(like, "ignore_case", False))


def _matching(convert: Callable[..., Any], string: Any, pattern: Any, *others: Any, mode: Mode = "character") -> Any:
    texts = [as_text(each, False) for each in (string, pattern, *others)]
    return each_with(lambda text, source, *rest: convert(_icu(source, pattern), text, *rest), *texts, mode=mode)


@r_function("str_detect", package="stringr", gives="atomic", mode="logical")
def str_detect(string: Any, pattern: Any, negate: bool = False) -> Any:
    """Whether each string has a match."""
    return _matching(lambda found, text: bool(found.search(text)) != bool(negate), string, pattern, mode="logical")


@r_function("str_count", package="stringr", gives="atomic", mode="integer")
def str_count(string: Any, pattern: Any) -> Any:
    """The number of matches in each string."""
    return _matching(lambda found, text: len(list(found.matches(text))), string, pattern, mode="integer")


@r_function("str_extract", package="stringr", gives="atomic", mode="character")
def str_extract(string: Any, pattern: Any, group: int = 0) -> Any:
    """The first match in each string, or NA."""
    return _matching(lambda found, text: (match := found.search(text)) and match[int(group)], string, pattern)


@r_function("str_extract_all", package="stringr", gives="list")
def str_extract_all(string: Any, pattern: Any) -> Any:
    """For each string, all matches."""
    matches = _icu(single(pattern, "pattern"), pattern).matches
    return tuple(np.array([None] if s is None else [m[0] for m in matches(s)], object) for s in text_array(string))


def _replaced(string: Any, pattern: Any, replacement: Any, everywhere: bool) -> Any:
    if len(new := atomic(replacement)) == 1 and new.missing()[0]:
        return _matching(lambda found, text: None if found.search(text) else text, string, pattern)
    return _matching(lambda found, text, new: found.replaced(text, new, everywhere), string, pattern, replacement)


@r_function("str_replace", package="stringr", gives="atomic", mode="character")
def str_replace(string: Any, pattern: Any, replacement: Any) -> Any:
    """Replace the first match in each string."""
    return _replaced(string, pattern, replacement, False)


@r_function("str_replace_all", package="stringr", gives="atomic", mode="character")
def str_replace_all(string: Any, pattern: Any, replacement: Any = None) -> Any:
    """Replace every match. A named vector gives several patterns and their replacements."""
    if (names := atomic(pattern).names) is None:
        return _replaced(string, pattern, replacement, True)
    for name, new in zip(names, text_array(pattern), strict=True):
        string = _replaced(string, name, new or (NA if new is None else ""), True)
    return string


@r_function("str_remove", package="stringr", gives="atomic", mode="character")
def str_remove(string: Any, pattern: Any) -> Any:
    """Remove the first match in each string."""
    return _replaced(string, pattern, "", False)


@r_function("str_remove_all", package="stringr", gives="atomic", mode="character")
def str_remove_all(string: Any, pattern: Any) -> Any:
    """Remove every match."""
    return _replaced(string, pattern, "", True)


@r_function("str_split", package="stringr")
def str_split(string: Any, pattern: Any, n: float = np.inf, simplify: bool = False) -> Any:
    """For each string, at most ``n`` pieces between the matches."""
    source = single(pattern, "pattern")

    def pieces(text: str) -> list[str]:
        spans = (
            [m.span() for m in _icu(source, pattern).matches(text)] if source else [(k, k) for k in range(1, len(text))]
        )
        edges = [0, *(edge for span in spans[: int(min(n, len(text) + 2)) - 1] for edge in span), len(text)]
        return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    rows: list[list[Any]] = [[None] if text is None else pieces(text) for text in text_array(string)]
    if not simplify:
        return tuple(np.array(row, dtype=object) for row in rows)
    width = int(n) if n < np.inf else max(map(len, rows), default=0)
    cells = np.array([row + [""] * (width - len(row)) for row in rows], dtype=object).reshape(len(rows), width)
    return value(shaped(cells, "character"))


@r_function("str_split_fixed", package="stringr", gives="matrix", mode="character")
def str_split_fixed(string: Any, pattern: Any, n: float) -> Any:
    """A matrix with ``n`` pieces of each string."""
    return str_split(string, pattern, n, True)


@r_function("str_sub", package="stringr", gives="atomic", mode="character")
def str_sub(string: Any, start: Any = 1, end: Any = -1) -> Any:
    """Part of each string. Negative positions count from the end."""

    def part(text: str, *ends: float) -> str:
        first, last = (int(each) + (len(text) + 1) * (each < 0) for each in ends)
        return text[max(first, 1) - 1 : max(last, 0)]

    return each_with(part, as_text(string, False), numeric(start, "start"), numeric(end, "end"))


@r_function("str_trim", package="stringr", gives="atomic", mode="character")
def str_trim(string: Any, side: str = "both") -> Any:
    """Without white space at the left, the right or both."""
    strips = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}
    return each_text(as_text(string, False), strips[choice_of(side, "side", list(strips))])


@r_function("str_squish", package="stringr", gives="atomic", mode="character")
def str_squish(string: Any) -> Any:
    """With one space between words, and none around them."""
    return each_text(as_text(string, False), lambda text: " ".join(text.split()))


@r_function("str_pad", package="stringr", gives="atomic", mode="character")
def str_pad(string: Any, width: Any, side: str = "left", pad: str = " ") -> Any:
    """Pad each string to a width."""
    share = {"left": 1, "right": 0, "both": 0.5}[choice_of(side, "side", ("left", "right", "both"))]

    def padded(text: str, least: float) -> str:
        lacking = len(justified([text], "left", int(least))[0]) - len(text)
        return pad * int(lacking * share) + text + pad * (lacking - int(lacking * share))

    return each_with(padded, as_text(string, False), numeric(width, "width"))


@r_function("str_c", package="stringr", gives="atomic", mode="character")
def str_c(*items: Any, sep: str = "", collapse: Any = None) -> Any:
    """As ``paste0``, but NA stays NA."""
    given = [as_text(item, False) for item in items if item is not None]
    joined = atomic(each_with(lambda *parts: sep.join(parts), *given) if given else None)
    return value(joined) if collapse is None else NA if joined.missing().any() else paste(joined, collapse=collapse)


@r_function("str_length", package="stringr", gives="atomic", mode="integer")
def str_length(string: Any) -> Any:
    """The number of characters in each string."""
    return each_text(as_text(string, False), len, "integer")


@r_function("str_to_lower", package="stringr", gives="atomic", mode="character")
def str_to_lower(string: Any) -> Any:
    """In small letters."""
    return each_text(as_text(string, False), str.lower)


@r_function("str_to_upper", package="stringr", gives="atomic", mode="character")
def str_to_upper(string: Any) -> Any:
    """In capital letters."""
    return each_text(as_text(string, False), str.upper)
