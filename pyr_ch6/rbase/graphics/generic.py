"""R's ``plot``, which draws whatever it is given, and ``curve``."""

from functools import singledispatch
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import count_of, number_of
from pyr_ch6.rbase.core.coercion import field_of, grid_of, items_of, sides_of
from pyr_ch6.rbase.core.objects import classes_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, is_atomic, is_frame, vector
from pyr_ch6.rbase.graphics import charts, marks
from pyr_ch6.rbase.graphics.formulas import columns_in, is_formula
from pyr_ch6.rbase.graphics.marks import Look, coordinates, finish, is_on, numbers_of, start, words
from pyr_ch6.rbase.graphics.numbers import Histogram
from pyr_ch6.rbase.graphics.pages import device, plotting
from pyr_ch6.rbase.undrawn import Undrawn, Unoffered
from pyr_ch6.runtime.errors import InputError

__all__ = ["curve", "plot", "plot_new"]


@r_function("plot", "plot.default", package="graphics", invisible=True)
@plotting
def plot(x: Any, y: Any = None, type: Any = None, *, data: Any = None, titles: Any = (), **style: Any) -> Any:
    """Points, lines, a formula, factor, table, frame, function or density; or a model, by its own ``plot``."""
    if is_formula(x):
        (title, response), *by = columns_in(x, y if data is None else data, style).items()
        results = [_plot_pair(column, response, type, [name, title], style) for name, column in by]
        return results[-1] if by else _plot_one(response, type, title, style)
    if callable(x):
        ends = {name: end for name, end in (("from_", y), ("to", type)) if isinstance(end, int | float)}
        return curve(x, **ends, titles=titles, **style)
    if not (is_atomic(x) or is_frame(x) or isinstance(x, dict)):
        return plot_object(x, style | {"second": y, "type": type})
    titles = [*titles, *(str(getattr(one, "name", None) or "") for one in (x, y)[len(titles) :])]
    if y is not None:
        return _plot_pair(x, y, type, titles, style)
    if not is_frame(x):
        return _plot_one(x, type, titles[0], style)
    columns, names = items_of(x)
    assert names is not None
    if len(columns) > 2:
        return charts.pairs(x, **style)
    return _plot_pair(*columns, type, names, style) if columns[1:] else _plot_one(columns[0], type, names[0], style)  # type: ignore[call-arg]


def _is_grouping(x: Any) -> bool:
    return vector(x).mode == "factor"


def _plot_pair(x: Any, y: Any, kind: Any, titles: list[str], style: Look) -> Any:
    if len(vector(x)) != len(vector(y)):
        raise InputError(f"x has {len(vector(x))} values and y has {len(vector(y))}.")
    if _is_grouping(x) and _is_grouping(y):
        rows, columns = vector(x), vector(y)
        known, counts = ~(rows.missing() | columns.missing()), np.zeros((len(rows.levels), len(columns.levels)))
        np.add.at(counts, (rows.data[known], columns.data[known]), 1)
        charts.draw_shares(counts, [rows.levels, columns.levels], titles, style)
        return Unoffered("plot")
    if _is_grouping(x):
        return charts.boxplot(charts.grouped(y, [x]), **{"xlab": titles[0], "ylab": titles[1], **style})
    panel = start(style)
    marks.draw_series(panel, *coordinates(x, y), kind or "p", style)
    if _is_grouping(y):
        levels = vector(y).levels
        marks.name_ticks(panel, "y", np.arange(1, len(levels) + 1), words(list(levels)), style)
    if getattr(getattr(x, "dtype", None), "kind", "") == "M":
        panel.xaxis_date()
    return finish(panel, style, None, *titles[:2])


def _plot_one(x: Any, kind: Any, title: str, style: Look) -> Any:
    read, titles = vector(None if isinstance(x, dict) else x), ["Index", title]
    if read.mode == "factor":
        counts = np.bincount(read.data[~read.missing()], minlength=len(read.levels)).astype(np.float64)
        table = Vector(counts, "integer", dim=counts.shape, is_table=True)
        return charts.barplot(table, **{"names_arg": list(read.levels), **style})
    sides = sides_of(read) if read.dim else ()
    if read.is_table and len(sides) == 2:
        charts.draw_shares(grid_of(read), list(sides), [str(getattr(side, "name", "") or "") for side in sides], style)
        return None
    panel = start(style)
    if read.is_table:
        places = numbers_of(read.names) if read.names else np.arange(1.0, len(read) + 1)
        marks.draw_series(panel, places, read.data, kind or "h", {"lwd": 2, **style})
        marks.name_ticks(panel, "x", places, words(read.names or places), style)
        finish(panel, style, None, "", title)
        return Unoffered("plot")
    if isinstance(x, dict):
        titles = ["x", "y"]
    elif read.dim and len(read.dim) == 2 and read.dim[1] > 1:
        titles = [f"{title}[,1]", f"{title}[,2]"] if sides[1] is None else list(sides[1][:2])
    marks.draw_series(panel, *coordinates(x), kind or "p", style)
    return finish(panel, style, None, *titles)


@singledispatch
def plot_object(x: Any, style: Look) -> Any:
    """Draw a model or another object. ``style`` holds the second and third arguments as "second" and "type"."""
    classes = classes_of(x) or ()
    if "density" in classes:
        panel = start(style)
        marks.draw_series(panel, *coordinates(x), style.get("type") or "l", style)
        return finish(panel, style, None, f"N = {field_of(x, 'n')}   Bandwidth = {field_of(x, 'bw'):.4g}", "Density")
    if "prcomp" in classes or "princomp" in classes:
        variances = numbers_of(field_of(x, "sdev"))[:10] ** 2
        return _plot_one(variances, "b", "Variances", {"xlab": "Component", **style})
    if not callable(getattr(x, "plot", None)):
        raise InputError(f"There is no plot of a {(classes or [type(x).__name__])[0]}.")
    panel = device().new_panel()
    x.plot(ax=panel)
    marks.label(panel, style)
    return None


plot_object.register(Undrawn, lambda x, style: x.show())
plot_object.register(Histogram, charts.draw_histogram)


@r_function("curve", package="graphics", invisible=True)
@plotting
def curve(
    expr: Any, from_: Any = None, to: Any = None, n: Any = 101, *, titles: Any = ("",), **style: Any
) -> dict[str, Any] | Unoffered:
    """A function of ``x``, as a line."""
    under = device().panel if is_on(style, "add") else None
    if under is None and is_on(style, "add"):
        return Unoffered("curve")
    if under is not None:
        ends = np.array(under.get_xlim())
        ends += np.ptp(ends) * np.array([0.04, -0.04]) / 1.08
    else:
        ends = numbers_of(style.get("xlim", [0, 1]))
    low, high = (
        usual if end is None else number_of(end, "An end") for end, usual in zip((from_, to), ends, strict=True)
    )
    x = np.linspace(low, high, count_of(n, "n"))
    y, panel = expr(x), start(style)
    marks.draw_series(panel, x, numbers_of(y), style.get("type", "l"), style)
    finish(panel, style, None, "x", titles[0])
    return {"x": x, "y": y}


@r_function("plot.new", "frame", package="graphics", invisible=True)
@plotting
def plot_new() -> None:
    """An empty panel."""
    device().new_panel().set(xlim=(0, 1), ylim=(0, 1), frame_on=False, xticks=[], yticks=[])
