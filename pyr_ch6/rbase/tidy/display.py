"""How tibbles print, and ``glimpse``."""

import math
import textwrap
from typing import Any

import pandas as pd

from pyr_ch6.rbase.core.cells import escaped, justified, shown_cells
from pyr_ch6.rbase.core.coercion import has_times
from pyr_ch6.rbase.core.frame_parts import column_names, columns_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, is_frame, vector
from pyr_ch6.rbase.tidy.groups import members
from pyr_ch6.rbase.tidy.selecting import groups_of
from pyr_ch6.rmath.layout import CONSOLE_WIDTH, display_width, widest
from pyr_ch6.rmath.numbers import signif
from pyr_ch6.rsyntax.printer import quote_name
from pyr_ch6.runtime.errors import InputError

__all__ = ["glimpse"]

_TYPES = {"logical": "<lgl>", "integer": "<int>", "double": "<dbl>", "character": "<chr>", "factor": "<fct>"}
_DIGITS, _WIDEST_DECIMAL, _ALL_ROWS_UP_TO, _FIRST_ROWS, _NARROWEST_TEXT = 3, 13, 20, 10, 10


def _type(x: Vector) -> str:
    return "<dttm>" if has_times(x) else "<date>" if x.is_dated else "<ord>" if x.ordered else _TYPES[x.mode]


def _cut(text: str, width: int) -> str:
    return text if display_width(text) <= width else text[: width - 1] + "…"


def _decimal(number: float) -> str:
    """Three digits, or all before the point. A point or zeros at the end mean that more digits follow."""
    if not math.isfinite(number) or not number % 1:
        is_na = number != number and math.copysign(1, number) > 0
        return "NA" if is_na else f"{number + 0:.0f}".replace("inf", "Inf").replace("nan", "NaN")
    decimals = max(_DIGITS - 1 - int(f"{number:.{_DIGITS - 1}e}".partition("e")[2]), 0)
    text = f"{signif(number, _DIGITS) if decimals else number:#.{decimals}f}"
    return text.rstrip("0") if math.isclose(float(text), number, rel_tol=1e-15) else text


def _aligned(texts: list[str]) -> list[str]:
    wholes, points, fractions = zip(*(text.partition(".") for text in texts), strict=True) if texts else ((), (), ())
    tails = justified([point + fraction for point, fraction in zip(points, fractions, strict=True)], "left")
    return [whole + tail for whole, tail in zip(justified(wholes), tails, strict=True)]


def _cells(x: Vector) -> list[str]:
    if x.mode != "double":
        needs_quotes = x.mode != "logical" and any(
            (t and (t != t.strip() or escaped(t) != t)) or t == "" for t in _texts(x)
        )
        return ["<NA>" if needs_quotes and cell == "NA" else cell for cell in shown_cells(x, quote=needs_quotes)]
    cells = _aligned([_decimal(number) for number in x.data.tolist()])
    if widest(cells) <= _WIDEST_DECIMAL:
        return cells
    parts = [f"{n:.14e}".partition("e") if math.isfinite(n) and n else (str(n), "", "") for n in x.data.tolist()]
    powers = justified([f"{abs(int(power))}" if power else "" for _, _, power in parts])
    has_signs = any(power.startswith("-") for _, _, power in parts)
    tails = [
        f"e{power[0] * has_signs}{digits}" if power else "" for (_, _, power), digits in zip(parts, powers, strict=True)
    ]
    mantissas = _aligned([_decimal(float(mantissa)) for mantissa, _, _ in parts])
    return [mantissa + tail for mantissa, tail in zip(mantissas, justified(tails, "left"), strict=True)]


def _texts(x: Vector) -> list[Any]:
    return list(x.levels) if x.mode == "factor" else list(x.data) if x.mode == "character" else []


def tibble_lines(x: pd.DataFrame, n: Any = None) -> list[str]:
    n_shown = int(min(n, len(x))) if n is not None else len(x) if len(x) <= _ALL_ROWS_UP_TO else _FIRST_ROWS
    lines = [f"# A tibble: {len(x):,} × {x.shape[1]:,}"]
    if groups := groups_of(x):
        lines.append(f"# Groups:   {', '.join(groups)} [{len(members(x)) if len(x) else 0:,}]")
    body = justified(["", "", *map(str, range(1, n_shown + 1))])
    hidden: list[str] = []
    for name, each in zip(column_names(x), columns_of(x.iloc[:n_shown]), strict=True):
        read, room = vector(each), CONSOLE_WIDTH - 1 - display_width(body[0])
        cells = [quote_name(name), _type(read), *_cells(read)]
        is_number = read.mode in ("integer", "double")
        if hidden or not n_shown or (widest(cells) > room and (is_number or room < _NARROWEST_TEXT)):
            hidden.append("\0".join(cells[:2]))
        else:
            cells = justified([_cut(cell, room) for cell in cells], "right" if is_number else "left")
            body = [f"{line} {cell}" for line, cell in zip(body, cells, strict=True)]
    lines += body * bool(n_shown and x.shape[1])
    if n_shown < len(x):
        lines.append(f"# ℹ {len(x) - n_shown:,} more row{'s' * (len(x) - n_shown > 1)}")
    if hidden:
        listed = f"{len(hidden):,} {'more ' * bool(n_shown)}variable{'s' * (len(hidden) > 1)}: {', '.join(hidden)}"
        wrapped = textwrap.wrap(listed, CONSOLE_WIDTH - 1, initial_indent="# ℹ ", subsequent_indent="#   ")
        lines += [line.replace("\0", " ") for line in wrapped]
    return lines


@r_function("glimpse", package="dplyr", gives="same", invisible=True, ignores_others=True)
def glimpse(x: Any) -> Any:
    """Print each column's type and first values."""
    if not is_frame(x):
        raise InputError("glimpse is offered for data frames. Use str.")
    print(f"Rows: {len(x):,}\nColumns: {x.shape[1]:,}")
    if groups := groups_of(x):
        print(f"Groups: {', '.join(groups)} [{len(members(x)):,}]")
    names = justified([quote_name(name) for name in column_names(x)], "left")
    for name, each in zip(names, columns_of(x.iloc[: CONSOLE_WIDTH // 3]), strict=True):
        read = vector(each)
        quote = (read.mode == "character" and not read.is_dated) or any(
            "," in level or not level for level in read.levels
        )
        print(_cut(f"$ {name} {_type(read)} {', '.join(shown_cells(read, quote=quote, na='NA'))}", CONSOLE_WIDTH - 1))
    return x
