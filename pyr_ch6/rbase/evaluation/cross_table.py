"""gmodels' ``CrossTable``, in its default layout."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import count_of, flag_of, texts_of
from pyr_ch6.rbase.core.coercion import grid_of, numeric, sides_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, value, vector
from pyr_ch6.rbase.frames.tables import table
from pyr_ch6.rbase.vectors.factors import factor
from pyr_ch6.rmath.layout import pad_left, widest
from pyr_ch6.rmath.numbers import format_number
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

__all__ = ["cross_table"]

_GAP = ["", " "]
_SHARE = "N / Table Total"


@r_function(
    "CrossTable",
    package="gmodels",
    invisible=True,
    lacks=("fisher", "mcnemar", "resid", "sresid", "asresid", "missing.include", "format"),
    ignores_others=True,
)
def cross_table(
    x: Any,
    y: Any = None,
    digits: Any = 3,
    max_width: Any = 5,
    expected: Any = False,
    prop_r: Any = True,
    prop_c: Any = True,
    prop_t: Any = True,
    prop_chisq: Any = True,
    chisq: Any = False,
    *,
    dnn: Any = None,
) -> dict[str, Any]:
    """Print counts with their shares of the row, column and table, and return them."""
    read, places = vector(x), count_of(digits, "digits")
    if y is not None or read.dim is None:
        read = vector(table(x=factor(x)) if y is None else table(x=factor(x), y=factor(y)))
    counts, sides = grid_of(numeric(read, "x")), sides_of(read)
    if counts.ndim > 2 or any(side is None for side in sides):
        raise InputError("CrossTable() is offered for one or two vectors, or for their table.")
    labels = [list(side) for side in sides if side is not None]
    total = counts.sum()
    if len(labels) == 1:
        print(
            "\n".join(
                _heading(["N", _SHARE], total)
                + _one_way(counts.ravel(), labels[0], places, count_of(max_width, "max.width"))
            )
        )
        return {}
    rows, columns = counts.sum(axis=1, keepdims=True), counts.sum(axis=0, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        by_chance = rows * columns / total
        contents = {
            "Expected N": (expected, by_chance),
            "Chi-square contribution": (prop_chisq, (counts - by_chance) ** 2 / by_chance),
            "N / Row Total": (prop_r, counts / rows),
            "N / Col Total": (prop_c, counts / columns),
            _SHARE: (prop_t, counts / total),
        }
    shown = {title: cells for title, (is_wanted, cells) in contents.items() if flag_of(is_wanted)}
    titles = [str(side.name or "") for side in sides if side is not None] if dnn is None else texts_of(dnn)
    if len(titles) != 2:
        raise InputError("dnn must have two titles: the rows', then the columns'.")
    lines = _heading(["N", *shown], total) + _two_way(counts, shown, labels, titles, places) + _GAP
    print("\n".join(lines + (_tests(counts, by_chance) if flag_of(chisq) or flag_of(expected) else [])))
    shares = {"prop.row": "N / Row Total", "prop.col": "N / Col Total", "prop.tbl": _SHARE}
    return {"t": value(read)} | {name: _like(read, contents[title][1]) for name, title in shares.items()}


def _like(counts: Vector, cells: Floats) -> Any:
    return value(replace(counts, data=cells.ravel(order="F"), mode="double"))


def _heading(contents: Sequence[str], total: float) -> list[str]:
    edge = f"|{'-' * 25}|"
    legend = ["   Cell Contents", edge, *(f"| {title:>23} |" for title in contents), edge]
    return [*_GAP, *legend, *_GAP, f"Total Observations in Table:  {format_number(total)} ", *_GAP]


def _fixed(numbers: Any, places: int) -> list[str]:
    return [f"{number:.{places}f}".replace("nan", "NaN") for number in np.ravel(numbers)]


def _line(first: str, cells: Sequence[str], widths: tuple[int, int]) -> str:
    return " | ".join([pad_left(first, widths[0]), *(pad_left(cell, widths[1]) for cell in cells), ""])


def _rule(first: str, n_cells: int, width: int) -> str:
    return f"{first}|" + f"{'-' * (width + 2)}|" * n_cells


def _one_way(counts: Floats, labels: list[str], places: int, per_line: int) -> list[str]:
    width, lines = max(widest(labels), places + 2, 9), []
    for start in range(0, len(labels), max(per_line, 1)):
        part, widths = slice(start, start + per_line), (width, width)
        rule = _rule(" " * (width + 1), len(labels[part]), width)
        figures = (_fixed(counts[part], 0), _fixed(counts[part] / counts.sum(), places))
        lines += [_line("", labels[part], widths), rule, *(_line("", cells, widths) for cells in figures), rule, "", ""]
    return lines + _GAP


def _two_way(
    counts: Floats, shown: dict[str, Floats], labels: list[list[str]], titles: list[str], places: int
) -> list[str]:
    widths = widest([*labels[0], titles[0], "Column Total"]), max(widest([*labels[1], "Row Total"]), places + 2)
    rule, total = _rule("-" * (widths[0] + 1), len(labels[1]) + 1, widths[1]), counts.sum()
    lines = [f"{' ' * widths[0]} | {titles[1]} ", _line(titles[0], [*labels[1], "Row Total"], widths), rule]
    for k, (label, row) in enumerate(zip(labels[0], counts, strict=True)):
        lines.append(_line(label, _fixed([*row, row.sum()], 0), widths))
        for title, cells in shown.items():
            margin = _fixed(row.sum() / total, places) if title == "N / Row Total" else [""]
            lines.append(_line("", _fixed(cells[k], places) + margin, widths))
        lines.append(rule)
    lines.append(_line("Column Total", _fixed([*counts.sum(axis=0), total], 0), widths))
    if "N / Col Total" in shown:
        lines.append(_line("", [*_fixed(counts.sum(axis=0) / total, places), ""], widths))
    return [*lines, rule]


def _tests(counts: Floats, by_chance: Floats) -> list[str]:
    from scipy.special import chdtrc

    gaps, df = np.abs(counts - by_chance), (counts.shape[0] - 1) * (counts.shape[1] - 1)
    corrections = {"": 0.0} | ({"with Yates' continuity correction ": min(0.5, gaps.min())} if df == 1 else {})
    lines = ["Statistics for All Table Factors", "", ""]
    for title, correction in corrections.items():
        statistic = float(((gaps - correction) ** 2 / by_chance).sum())
        result = (
            f"Chi^2 =  {format_number(statistic)}     d.f. =  {df}     p =  {format_number(chdtrc(df, statistic))} "
        )
        lines += [f"Pearson's Chi-squared test {title}", "-" * 60, result, ""]
    return lines + _GAP[df == 1 :]
