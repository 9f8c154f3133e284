"""Choose columns as the tidyverse does: by names, positions from 1, and the selectors here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pyr_ch6.rbase.core.arguments import flag_of
from pyr_ch6.rbase.core.cells import words_of
from pyr_ch6.rbase.core.frame_parts import column_names, position_of
from pyr_ch6.rbase.core.items import Item, dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Tibble
from pyr_ch6.rbase.core.values import column, vector
from pyr_ch6.rbase.texts.patterns import grepl
from pyr_ch6.runtime.errors import InputError, listing

__all__ = [
    "all_but", "all_of", "any_of", "both", "column_or", "containing", "either", "ending_with", "everything", "last_col",
    "matching", "minus", "relocate", "rename", "rename_with", "select", "span", "starting_with", "where",
]  # fmt: skip

# Positions from 0, in order, each with its new name if it gets one.
Chosen = dict[int, str | None]


@dataclass(frozen=True)
class Selector:
    choose: Callable[[pd.DataFrame], Any]
    removes: bool = False


def chosen(frame: pd.DataFrame, items: Sequence[Any]) -> Chosen:
    """Each item adds columns or, as a ``minus``, removes them: from all columns, if it comes first."""
    found: Chosen = {}
    for k, (name, item, _) in enumerate(dots(items, {})):
        own, removes = _own(frame, item)
        if removes:
            start = found if k else dict.fromkeys(range(frame.shape[1]))
            found = {position: new for position, new in start.items() if position not in own}
            continue
        for number, (position, new) in enumerate(own.items(), 1):
            found[position] = (name and (name if len(own) == 1 else f"{name}{number}")) or new or found.get(position)
    return found


def _own(frame: pd.DataFrame, item: Any) -> tuple[Chosen, bool]:
    if isinstance(item, Selector):
        found = item.choose(frame)
        return found if isinstance(found, dict) else dict.fromkeys(found), item.removes
    if callable(item):
        return _own(frame, where(item))
    read = vector(item)
    if read.mode in ("character", "factor"):
        positions, removes = [position_of(frame, name) for name in words_of(read)], False
    else:
        numbers, removes = read.data[read.data != 0], bool((read.data < 0).any())
        if len(read) and (
            read.mode == "logical" or not all(0 < n <= frame.shape[1] for n in numbers * (1 - 2 * removes))
        ):
            raise InputError(f"Choose columns by name, or by positions from 1 to {frame.shape[1]} of one sign.")
        positions = [abs(int(number)) - 1 for number in numbers]
    return dict(zip(positions, read.names or [None] * len(positions), strict=True)), removes


def chosen_names(frame: pd.DataFrame, items: Sequence[Any]) -> list[str]:
    return [column_names(frame)[position] for position in chosen(frame, items)]


def either(*items: Any, **named: Any) -> Selector:
    """``c(a, b)`` or ``a | b``."""
    return Selector(lambda frame: chosen(frame, dots(items, named)))


def both(first: Any, second: Any) -> Selector:
    """``a & b``."""
    return Selector(lambda frame: [k for k in chosen(frame, [first]) if k in chosen(frame, [second])])


def minus(*items: Any) -> Selector:
    """``-a``."""
    return Selector(either(*items).choose, removes=True)


def all_but(*items: Any) -> Selector:
    """``!a``."""
    return either(minus(*items))


def span(first: Any, last: Any) -> Selector:
    """``a:b``."""

    def choose(frame: pd.DataFrame) -> range:
        start, end = (next(iter(chosen(frame, [each]))) for each in (first, last))
        return range(start, end + 1) if start <= end else range(start, end - 1, -1)

    return Selector(choose)


def column_or(name: str, otherwise: Any) -> Selector:
    """The column of this name or, without one, those that a variable of this name gives."""
    return Selector(lambda frame: chosen(frame, [name if name in frame.columns else otherwise]))


@r_function("everything", package="dplyr")
def everything() -> Selector:
    """All columns."""
    return Selector(lambda frame: range(frame.shape[1]))


@r_function("last_col", package="dplyr")
def last_col(offset: int = 0) -> Selector:
    """The last column, or one before it."""
    return Selector(lambda frame: chosen(frame, [frame.shape[1] - offset]))


def where(test: Callable[[Any], Any]) -> Selector:
    """The columns that pass a test."""
    return Selector(lambda frame: [k for k in range(frame.shape[1]) if flag_of(test(column(frame, k)), "The test")])


@r_function("all_of", package="dplyr")
def all_of(x: Any) -> Any:
    """These columns."""
    return x


@r_function("any_of", "one_of", package="dplyr")
def any_of(*names: Any) -> Selector:
    """Those of these columns that exist."""
    wanted = [name for each in names for name in words_of(each)]
    return Selector(lambda frame: chosen(frame, [name for name in wanted if name in frame.columns]))


def _by_name(name: str, python_name: str, summary: str, layout: str | None) -> Callable[..., Selector]:
    def selector(match: Any, ignore_case: bool = True) -> Selector:
        patterns = [text if layout is None else layout.format(re.escape(text)) for text in words_of(match)]
        return Selector(
            lambda frame: [
                k
                for pattern in patterns
                for k, title in enumerate(column_names(frame))
                if grepl(pattern, title, ignore_case, perl=layout is not None)
            ]
        )

    selector.__name__, selector.__doc__ = python_name, summary
    return r_function(name, package="dplyr")(selector)


starting_with = _by_name("starts_with", "starting_with", "The columns whose names start so.", "^{}")
ending_with = _by_name("ends_with", "ending_with", "The columns whose names end so.", "{}$")
containing = _by_name("contains", "containing", "The columns whose names contain this text.", "{}")
matching = _by_name("matches", "matching", "The columns whose names match a regular expression.", None)


def groups_of(frame: Any) -> tuple[str, ...]:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"This needs a data frame, but got a {type(frame).__name__}. Use as.data.frame first.")
    return tuple(name for name in frame.groups if name in frame.columns) if isinstance(frame, Tibble) else ()


def _taken(frame: pd.DataFrame, found: Chosen) -> pd.DataFrame:
    old = column_names(frame)
    names = pd.Index([new or old[position] for position, new in found.items()], dtype=str)
    if names.has_duplicates:
        raise InputError(f"Columns need distinct names, but {listing(names[names.duplicated()])} would repeat.")
    result = frame.take(list(found), axis=1).set_axis(names, axis=1)
    if isinstance(result, Tibble):
        renamed = dict(zip((old[position] for position in found), names, strict=True))
        result.groups = tuple(renamed.get(name, name) for name in result.groups)
    return result


def select(frame: pd.DataFrame, /, *items: Any, **named: Any) -> pd.DataFrame:
    """Keep these columns, and those that group the rows."""
    found = chosen(frame, dots(items, named))
    added: Chosen = {k: None for k in chosen(frame, groups_of(frame)) if k not in found}
    return _taken(frame, added | found)


def rename(frame: pd.DataFrame, /, *items: Any, **named: Any) -> pd.DataFrame:
    """``rename(frame, new="old")``."""
    return _taken(frame, dict.fromkeys(range(frame.shape[1])) | chosen(frame, dots(items, named)))


def rename_with(frame: pd.DataFrame, function: Callable[[Any], Any], columns: Any = None) -> pd.DataFrame:
    """Rename columns by a function of their names."""
    old = chosen_names(frame, [everything() if columns is None else columns])
    return rename(frame, *map(Item, words_of(function(vector(old).data)), old))


def relocate(frame: pd.DataFrame, /, *items: Any, before: Any = None, after: Any = None) -> pd.DataFrame:
    """Move columns to the front, or next to another."""
    moved = chosen(frame, items)
    cut = max(chosen(frame, [after])) + 1 if after is not None else min(chosen(frame, [before]), default=0)
    rest = [k for k in range(frame.shape[1]) if k not in moved]
    return _taken(frame, {k: None for k in rest if k < cut} | moved | {k: None for k in rest if k >= cut})
