"""R's ``ftable``."""

import itertools
from typing import Any

import numpy as np

from pyr_ch6.frames.counts import Counts, CrossCounts
from pyr_ch6.rbase.core.cells import justified, shown_cells
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, vector
from pyr_ch6.rbase.frames.grouped import formula_sides
from pyr_ch6.rbase.frames.tables import axes_of, margin_table, table
from pyr_ch6.rbase.output.printing import Printout
from pyr_ch6.rsyntax.nodes import Call, names_in
from pyr_ch6.rsyntax.parser import parse_expression
from pyr_ch6.runtime.errors import InputError

__all__ = ["ftable"]


@r_function("ftable", package="stats", labels="names", lacks=("exclude", "dnn", "subset", "na.action"))
def ftable(*items: Any, row_vars: Any = None, col_vars: Any = None, data: Any = None, **named: Any) -> Printout:
    """Print a table of several dimensions flat."""
    given = dots(items, named)
    first = given[0].value
    if isinstance(first, str):
        first, n_columns = _of_formula(first, given[1].value if len(given) > 1 else data)
        row_vars, col_vars = None, np.arange(n_columns) + 1
    counts = vector(first if isinstance(first, Counts | CrossCounts) else table(*given))
    sides = list(counts.dimnames or ())
    rows, columns = axes_of(row_vars, sides), axes_of(col_vars, sides)
    others = [axis for axis in range(len(sides)) if axis not in rows + columns]
    if not columns:
        rows, columns = (rows, others) if rows else (others[:-1], others[-1:])
    rows = rows or [axis for axis in others if axis not in columns]
    counts = vector(margin_table(counts, np.array(rows + columns) + 1))
    cells = counts.data.reshape(counts.dim or (), order="F").ravel()
    down, across = ([sides[axis] for axis in axes] for axes in (rows, columns))
    return Printout(lambda: _lines(down, across, justified(shown_cells(Vector(cells, counts.mode)))))


def _of_formula(formula: str, data: Any) -> tuple[Any, int]:
    """The table with the variables on the left first, and how many those are."""
    if not isinstance(data, Counts | CrossCounts):
        left, right = formula_sides(formula, data)
        return table(*left, *right), len(left)
    tree = parse_expression(formula)
    if not isinstance(tree, Call) or len(tree.operands) != 2:
        raise InputError(f"ftable() needs a formula with two sides; got {formula!r}.")
    columns, rows = ([name.name for name in names_in(side)] for side in tree.operands)
    return margin_table(data, columns + rows), len(columns)


def _labels(sides: list[Any]) -> list[list[str]]:
    """By side: each combination's label, which is blank until it changes."""
    combinations = list(itertools.product(*(range(len(side)) for side in sides)))
    return [["" if any(one[k + 1 :]) else str(side[one[k]]) for one in combinations] for k, side in enumerate(sides)]


def _lines(rows: list[Any], columns: list[Any], cells: list[str]) -> list[str]:
    heads = _labels(columns)
    width, blanks = len(heads[0]), [""] * len(columns)
    parts = [
        justified([*blanks, side.name or "", *texts], "left") for side, texts in zip(rows, _labels(rows), strict=True)
    ]
    parts.append(justified([*(side.name or "" for side in columns), *[""] * (1 + len(cells) // width)], "left"))
    parts += [justified([*(head[k] for head in heads), "", *cells[k::width]]) for k in range(width)]
    return [" ".join(line) for line in zip(*parts, strict=True)]
