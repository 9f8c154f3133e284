"""R's ``print``."""

import contextlib
import io
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.core.text import Printed, Text
from pyr_ch6.frames.counts import Counts, CrossCounts
from pyr_ch6.rbase.core.cells import escaped, justified, shown_cells, single, text_array
from pyr_ch6.rbase.core.classes import Classed, method_for
from pyr_ch6.rbase.core.frame_parts import column_names, columns_of, row_labels
from pyr_ch6.rbase.core.objects import classes_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Tibble
from pyr_ch6.rbase.core.values import Vector, is_atomic, is_frame, value, vector
from pyr_ch6.rbase.tidy.display import tibble_lines
from pyr_ch6.rbase.undrawn import Undrawn
from pyr_ch6.rbase.vectors.dates import Elapsed
from pyr_ch6.rmath.layout import (
    CONSOLE_WIDTH,
    display_width,
    matrix_lines,
    named_vector_lines,
    table_lines,
    vector_lines,
)
from pyr_ch6.rmath.options import OPTIONS, given_digits
from pyr_ch6.rsyntax.printer import quote_name
from pyr_ch6.runtime.errors import InputError

__all__ = ["get_option", "noquote", "options", "show"]

_PLAIN_REPRS = (pd.Series.__repr__, pd.DataFrame.__repr__, Counts.__repr__, CrossCounts.__repr__)
_PASSING_DIGITS_ON = (
    "lda",
    "qda",
    "prcomp",
    "htest",
    "multinom",
    "summary.multinom",
    "kmeans",
    "boot",
    "train",
    "dist",
)
_OMITTED = " [ reached 'max' / getOption(\"max.print\") -- omitted {} ]"
# Options that change results, each with the value that the helpers assume.
_FIXED_OPTIONS = {
    "stringsAsFactors": [False],
    "contrasts": ["contr.treatment", "contr.poly"],
    "na.action": ["na.omit"],
    "OutDec": ["."],
    "encoding": ["UTF-8"],
    "matprod": ["default"],
}


@dataclass(frozen=True)
class Style:
    digits: Any = None
    quote: bool = True
    right: bool | None = None
    row_names: bool = True
    na: str | None = None
    n: Any = None


@dataclass(frozen=True)
class Printout:
    """A result of which only the printed text is offered."""

    lines: Callable[[], list[str]]

    def __str__(self) -> str:
        return "\n".join(self.lines())


class Unquoted(pd.Series):
    """Strings that print without quotes."""

    def __repr__(self) -> str:
        return "\n".join(atomic_lines(vector(self), Style(quote=False)))


@r_function("print", "print.default", "print.data.frame", "print.table", invisible=True, ignores_others=True)
def show(
    x: Any,
    digits: Any = None,
    quote: bool = True,
    na_print: str | None = None,
    right: bool | None = None,
    row_names: bool = True,
    n: Any = None,
) -> Any:
    """Print a value with R's text, and return it."""
    if isinstance(x, Undrawn):
        x.show()
    else:
        print("\n".join(lines_of(x, Style(digits, bool(quote), right, bool(row_names), na_print, n))))
    return x


@r_function("noquote")
def noquote(obj: Any) -> Any:
    """Mark strings to be printed without quotes."""
    read = vector(obj)
    return Unquoted(read.data, read.index) if read.mode == "character" and read.dim is None else value(read)


@r_function("options", invisible=True)
def options(*items: Any, **settings: Any) -> dict[str, Any]:
    """Set ``digits``, ``scipen`` and ``max.print``. An option that would change a result is an error."""
    for item in items:
        settings |= item if isinstance(item, dict) else {item.name: item.value} if hasattr(item, "value") else {}
    before = {name: OPTIONS.get(name) for name in settings}
    for name, setting in settings.items():
        assumed = _FIXED_OPTIONS.get(name)
        if assumed and setting is not None and list(text_array(setting)) != list(text_array(assumed)):
            raise InputError(f"The option {name} cannot be changed. Give that setting to each call that needs it.")
        OPTIONS[name] = int(single(setting, name)) if name in ("digits", "scipen", "max.print") else setting
    return before


@r_function("getOption")
def get_option(x: str, default: Any = None) -> Any:
    """The value of an option."""
    return OPTIONS.get(x, default)


def lines_of(x: Any, style: Style, path: str = "") -> list[str]:
    if x is None:
        return ["NULL"]
    if isinstance(x, Undrawn):
        x.show()
        return []
    if isinstance(x, Text | Printed) or hasattr(type(x), "has_own_text"):
        return [_own_text(x, style.digits)]
    if isinstance(x, Classed):
        return _classed_lines(x, style, path)
    if type(x) in (tuple, dict):
        return _list_lines(x, style, path)
    has_own_text = isinstance(x, pd.Series | pd.DataFrame) and type(x).__repr__ not in _PLAIN_REPRS
    if has_own_text or isinstance(x, Elapsed) or not (is_atomic(x) or is_frame(x)):
        return [x.text(style.digits) if has_own_text and hasattr(type(x), "text") else _own_text(x, style.digits)]
    if type(x) is Tibble:
        return tibble_lines(x, style.n)
    return frame_lines(x, style) if is_frame(x) else atomic_lines(vector(x), style)


def _own_text(x: Any, digits: Any) -> str:
    if digits is None:
        return str(x)
    everywhere = isinstance(x, Printout) or (classes_of(x) or ("",))[0] in _PASSING_DIGITS_ON
    with given_digits(int(single(digits, "digits")), everywhere):
        return str(x)


def _classed_lines(x: Classed, style: Style, path: str) -> list[str]:
    method = method_for("print", x.classes)
    if method is None:
        return [*_list_lines(x, style, path), 'attr(,"class")', *lines_of(list(x.classes), style)]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        method(x, **{} if style.digits is None else {"digits": style.digits})
    return printed.getvalue().removesuffix("\n").split("\n")


def _list_lines(x: Any, style: Style, path: str) -> list[str]:
    lines = []
    for position, (key, item) in enumerate(x.items() if isinstance(x, dict) else enumerate(x), 1):
        tag = path + (f"${quote_name(key)}" if isinstance(key, str) and key else f"[[{position}]]")
        lines += [tag, *lines_of(item, style, tag), ""]
    return lines or ["list()"]


def frame_lines(x: pd.DataFrame, style: Style) -> list[str]:
    n_rows, n_columns = x.shape
    if not n_columns:
        return [f"data frame with 0 columns and {n_rows} rows"]
    if not n_rows:
        return [*vector_lines(column_names(x)), "<0 rows> (or 0-length row.names)"]
    shown = x.iloc[: OPTIONS["max.print"] // n_columns]
    side = "left" if style.right is not None and not style.right else "right"
    columns = []
    for name, column in zip(column_names(x), columns_of(shown), strict=True):
        read = vector(column)
        cells = shown_cells(read, style.digits, na=style.na)
        cells = cells if read.mode in ("character", "factor") else justified(cells)
        title, *cells = justified([escaped(name), *cells], side)
        columns.append((title, cells))
    lines = matrix_lines(row_labels(shown) if style.row_names else [""] * len(shown), columns)
    return lines + [_OMITTED.format(f"{n_rows - len(shown)} rows")] * (len(shown) < n_rows)


def atomic_lines(x: Vector, style: Style) -> list[str]:
    if x.is_table:
        if not len(x):
            return [f"< table of extent {' x '.join(map(str, x.dim or ()))} >"]
        style = replace(style, quote=False, na=style.na or "")
    if x.dim is not None and len(x.dim) > 1:
        return _array_lines(x, style)
    if x.mode == "factor":
        lines = _flat_lines(x, replace(style, quote=False)) if len(x) else [f"{'ordered' if x.ordered else 'factor'}()"]
        return [*lines, _levels_line(x)]
    if not len(x):
        return [f"{'' if x.names is None else 'named '}{'numeric' if x.mode == 'double' else x.mode}(0)"]
    title = [str(x.dimnames[0].name or "")] if x.is_table and x.dimnames and x.dimnames[0] is not None else []
    return title + _flat_lines(x, style)


def _flat_lines(x: Vector, style: Style) -> list[str]:
    most = len(x) if len(x) <= OPTIONS["max.print"] + 1 else OPTIONS["max.print"]
    cells = shown_cells(replace(x, data=x.data[:most]), style.digits, style.quote, style.na)
    if x.names is not None:
        lines = named_vector_lines(_labels(x.names[:most]), cells)
    else:
        lines = vector_lines(justified(cells) if style.right or x.mode not in ("character", "factor") else cells)
    return lines + [_OMITTED.format(f"{len(x) - most} entries")] * (most < len(x))


def _levels_line(x: Vector) -> str:
    levels, between = [escaped(level) for level in x.levels], " < " if x.ordered else " "
    ends = np.cumsum([display_width(level) + len(between) for level in levels])
    n_fitting = max(int((ends <= CONSOLE_WIDTH - 16).sum()), 1)
    if n_fitting >= len(levels):
        return f"Levels: {between.join(levels)}"
    shown = [*levels[: max(n_fitting - 1, 1)], "...", *levels[-1:] * (n_fitting > 1)]
    return f"{len(levels)} Levels: {between.join(shown)}"


def _labels(names: Any) -> list[str]:
    return ["<NA>" if pd.isna(name) else escaped(str(name)) for name in names]


def _array_lines(x: Vector, style: Style) -> list[str]:
    assert x.dim is not None
    sides = x.dimnames or (None,) * len(x.dim)
    is_titled = x.is_table or any(side is not None and side.name is not None for side in sides)
    titles = ["" if side is None else str(side.name or "") for side in sides] if is_titled else None
    if x.dim == (0, 0):
        return ["<0 x 0 matrix>"]
    if x.mode != "character" and (x.is_table or len(x.dim) > 2):
        cells = justified(shown_cells(x, style.digits, na=style.na))
        x, style = replace(x, data=np.array(cells, object), mode="character"), replace(style, quote=False, right=True)
    if x.is_matrix:
        return _matrix_lines(x, sides, titles, style)
    lines, size = [], (x.dim or ())[0] * (x.dim or ())[1]
    layers = [
        [str(k + 1) for k in range(n)]
        if side is None
        else [f"{side.name or ''} = " * is_titled + t for t in _labels(side)]
        for n, side in list(zip(x.dim or (), sides, strict=True))[2:]
    ]
    for k, layer in enumerate(itertools.product(*layers[::-1])):
        part = replace(x, data=x.data[k * size : (k + 1) * size])
        lines += [", , " + ", ".join(layer[::-1]), "", *_matrix_lines(part, sides, titles, style), ""]
    return lines


def _matrix_lines(x: Vector, sides: Sequence[Any], titles: list[str] | None, style: Style) -> list[str]:
    n_rows, n_columns = (x.dim or ())[:2]
    n_shown = min(n_rows, OPTIONS["max.print"] // max(n_columns, 1))
    rows = justified([f"[{k + 1},]" for k in range(n_rows)]) if sides[0] is None else _labels(sides[0])
    names = [f"[,{k + 1}]" for k in range(n_columns)] if sides[1] is None else _labels(sides[1])
    columns = []
    for k, name in enumerate(names):
        part = replace(x, data=x.data[k * n_rows : k * n_rows + n_shown])
        cells = shown_cells(part, style.digits, style.quote, style.na)
        title, *cells = justified([name, *cells], "left" if x.mode == "character" and not style.right else "right")
        columns.append((title, cells))
    rows = rows[:n_shown]
    lines = table_lines(rows, columns, *titles[:2]) if titles else matrix_lines(rows or [], columns)
    if not n_rows and sides[0] is None:
        lines = [" " * 4 + line for line in lines]
    return lines + [_OMITTED.format(f"{n_rows - n_shown} rows")] * (n_shown < n_rows)
