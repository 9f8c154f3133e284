"""R's functions that add to the current plot. After a plot that was not drawn, they do nothing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.core.model import Model
from pyr_ch6.rbase.core.arguments import count_of
from pyr_ch6.rbase.core.coercion import field_of
from pyr_ch6.rbase.core.objects import classes_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import vector
from pyr_ch6.rbase.graphics import marks
from pyr_ch6.rbase.graphics.formulas import columns_in, is_formula
from pyr_ch6.rbase.graphics.generic import plot_object
from pyr_ch6.rbase.graphics.marks import Look, colours_of, coordinates, each_of, is_on, line_looks, numbers_of, words
from pyr_ch6.rbase.graphics.pages import device, drawing
from pyr_ch6.rbase.undrawn import Unoffered

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    *("abline", "arrows", "axis", "box", "grid", "legend", "lines", "mtext", "points", "polygon", "rect", "rug"),
    *("segments", "text", "title"),
]

_GRAPHICS: dict[str, Any] = {"package": "graphics", "invisible": True}
_CORNERS = {"topleft": "upper left", "top": "upper center", "topright": "upper right", "left": "center left"}
_CORNERS |= {"center": "center", "right": "center right"}
_CORNERS |= {"bottomleft": "lower left", "bottom": "lower center", "bottomright": "lower right"}
# By R's pos: the alignment, and the shift in points.
_POSITIONS = {1: ("center", "top", (0, -5)), 2: ("right", "center", (-5, 0))}
_POSITIONS |= {3: ("center", "bottom", (0, 5)), 4: ("left", "center", (5, 0))}
_MOST_TEXTS = 3000


def _current() -> Iterator["Axes"]:
    panel = device().panel
    return iter(() if panel is None else (panel,))


def _points_of(x: Any, y: Any, data: Any, style: dict[str, Any]) -> tuple[Any, Any]:
    if is_formula(x):
        y, x, *_ = columns_in(x, y if data is None else data, style).values()
    return coordinates(x, y)


@r_function("points", **_GRAPHICS)
@drawing
def points(x: Any, y: Any = None, type: Any = "p", *, data: Any = None, **style: Any) -> None:
    """Add points."""
    for panel in _current():
        marks.draw_series(panel, *_points_of(x, y, data, style), type, style)


@r_function("lines", "lines.roc", **_GRAPHICS)
@drawing
def lines(x: Any, y: Any = None, type: Any = "l", *, data: Any = None, **style: Any) -> Any:
    """Add a line, a density or a ROC curve."""
    if {"roc", "histogram"} & set(classes_of(x) or ()):
        return plot_object(x, style | {"add": True})
    return points(x, y, type, data=data, **style)


@r_function("abline", **_GRAPHICS)
@drawing
def abline(
    a: Any = None, b: Any = None, h: Any = None, v: Any = None, reg: Any = None, coef: Any = None, **style: Any
) -> None:
    """Add straight lines, or that of a fitted model."""
    line = next((one for one in (reg, coef, a) if one is not None), None)
    for panel in _current():
        if line is not None:
            numbers = numbers_of(field_of(line, "coefficients") if isinstance(line, Model) else line)
            intercept, slope = [0, *numbers, *numbers_of(b)][1 if len(numbers) > 1 or b is not None else 0 :][:2]
            x = (np.geomspace if panel.get_xscale() == "log" else np.linspace)(*panel.get_xlim(), 2)
            panel.plot(x, intercept + slope * x, scalex=False, scaley=False, **line_looks(style)[0])
        for places, draw in ((numbers_of(h), panel.axhline), (numbers_of(v), panel.axvline)):
            for place, look in zip(places, line_looks(style, len(places)), strict=True):
                draw(place, **look)


@r_function("text", **_GRAPHICS)
@drawing
def text(x: Any, y: Any = None, labels: Any = None, *, data: Any = None, **style: Any) -> None:
    """Add labels. A tree has its own already."""
    if isinstance(x, Model):
        return
    if labels is None and y is not None and not is_formula(x) and vector(y).mode in ("character", "factor"):
        y, labels = None, y
    for panel in _current():
        across, up = _points_of(x, y, data, style)
        names = words(np.arange(1, len(across) + 1) if labels is None else labels)
        count = min(max(len(across), len(names)), _MOST_TEXTS)
        sides, sizes = each_of(style, "pos", 0, count), each_of(style, "cex", 1, count)
        usual = {0: "left", 1: "right"}.get(each_of(style, "adj", 0.5, 1)[0], "center"), "center", (0, 0)
        for k, colour in enumerate(colours_of(style, "col", "black", count)):
            ha, va, shift = _POSITIONS.get(sides[k], usual)
            look = {"ha": ha, "va": va, "color": colour, "size": 10 * sizes[k], "rotation": style.get("srt", 0)}
            place = across[k % len(across)], up[k % len(up)]
            panel.annotate(names[k % len(names)], place, shift, textcoords="offset points", **look).set_in_layout(False)


@r_function("legend", **_GRAPHICS)
@drawing
def legend(x: Any, y: Any = None, legend: Any = None, fill: Any = None, **style: Any) -> Unoffered:
    """Add a legend, at a corner or at a point."""
    from matplotlib.legend import Legend

    y, names = (None, words(y)) if legend is None else (y, words(legend))
    for panel in _current():
        if isinstance(x, str):
            place: dict[str, Any] = {"loc": _CORNERS.get(x, "best")}
        elif y is None:
            place = {"loc": "best"}
        else:
            corner = numbers_of(x).min(), numbers_of(y).max()
            place = {"loc": "upper left", "bbox_to_anchor": corner, "bbox_transform": panel.transData}
        made = Legend(
            panel,
            _keys(len(names), style | {"fill": fill}),
            names,
            title="\n".join(words(style.get("title"))) or None,
            ncols=len(names) if is_on(style, "horiz") else count_of(style.get("ncol", 1), "ncol"),
            frameon=style.get("bty") != "n",
            fontsize=10 * numbers_of(style.get("cex", 1))[0],
            labelcolor=list(colours_of(style, "text_col", "black", len(names))),
            **place,
        )
        panel.add_artist(made)
        if (own := panel.get_legend()) is not None and len(own.texts) == len(names):
            own.remove()  # A model's own, which this one repeats.
    return Unoffered("legend")


def _keys(count: int, style: Look) -> list[Any]:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    if style["fill"] is not None:
        return [Patch(facecolor=colour, edgecolor="black") for colour in colours_of(style, "fill", 0, count)]
    looks = line_looks(style if style.keys() & {"lty", "lwd"} else {**style, "lty": 0}, count)
    keys = []
    for look, pch, inside in zip(
        looks, each_of(style, "pch", -1, count), colours_of(style, "pt_bg", 0, count), strict=True
    ):
        shape, fill, _ = marks.symbol_of(pch)
        keys.append(
            Line2D(
                [],
                [],
                marker=shape,
                markeredgecolor=look["color"],
                markerfacecolor=look["color"] if fill == "solid" else inside,
                **look,
            )
        )
    return keys


@r_function("title", **_GRAPHICS)
@drawing
def title(main: Any = None, sub: Any = None, xlab: Any = None, ylab: Any = None, **style: Any) -> None:
    """Add titles."""
    given = {"main": main, "sub": sub, "xlab": xlab, "ylab": ylab}
    for panel in _current():
        if is_on(style, "outer"):
            panel.figure.suptitle("\n".join(words(main)), fontweight="bold")
        else:
            marks.label(panel, {name: item for name, item in given.items() if item is not None})


@r_function("mtext", **_GRAPHICS)
@drawing
def mtext(text: Any, side: Any = 3, **style: Any) -> None:
    """Add text in a margin."""
    place = count_of(side, "side")
    for panel in _current():
        if place == 3 and not is_on(style, "outer"):
            panel.set_title("\n".join([panel.get_title(), *words(text)]).strip())
        elif place == 4:
            panel.text(1.1, 0.5, "\n".join(words(text)), transform=panel.transAxes, rotation=90, va="center")
        else:
            title(**{("xlab", "ylab", "main")[place - 1]: text}, outer=place == 3)


@r_function("axis", **_GRAPHICS)
@drawing
def axis(side: Any, at: Any = None, labels: Any = True, **style: Any) -> Any:
    """Set the ticks of one side."""
    from matplotlib.ticker import AutoLocator, ScalarFormatter

    place = count_of(side, "side")
    name = "x" if place % 2 else "y"
    for panel in _current():
        target = panel if place < 3 else panel.secondary_xaxis("top") if place == 3 else panel.secondary_yaxis("right")
        if at is None:
            getattr(target, f"{name}axis").set(major_locator=AutoLocator(), major_formatter=ScalarFormatter())
        else:
            limits, places = (panel.get_xlim(), panel.get_ylim()), numbers_of(at)
            names = words(labels) if not isinstance(labels, bool) else words(places) if labels else [""] * len(places)
            marks.name_ticks(target, name, places, names, style)  # type: ignore[arg-type]
            panel.set(xlim=limits[0], ylim=limits[1])
    return Unoffered("axis") if at is None else np.sort(numbers_of(at))


@r_function("grid", **_GRAPHICS)
@drawing
def grid(nx: Any = None, ny: Any = None, **style: Any) -> Unoffered:
    """Add a grid at the ticks."""
    for panel in _current():
        panel.grid(**line_looks({"col": "lightgray", "lty": "dotted", **style})[0])
    return Unoffered("grid")


@r_function("box", **_GRAPHICS)
def box(which: Any = None, **style: Any) -> None:
    """Nothing: a plot has its frame already."""


@r_function("rug", **_GRAPHICS)
@drawing
def rug(x: Any, **style: Any) -> Unoffered:
    """Add a tick for each value."""
    for panel in _current():
        is_upright = style.get("side", 1) in (1, 3)
        draw, scale = (
            (panel.vlines, panel.get_xaxis_transform()) if is_upright else (panel.hlines, panel.get_yaxis_transform())
        )
        ends = (0, 0.03) if style.get("side", 1) in (1, 2) else (0.97, 1)
        draw(np.unique(numbers_of(x)), *ends, transform=scale, **line_looks({"lwd": 0.5, **style})[0])
    return Unoffered("rug")


def _ends(*coordinates: Any) -> Any:
    columns = list(map(numbers_of, coordinates))
    return np.column_stack([np.resize(column, max(map(len, columns))) for column in columns])


@r_function("segments", **_GRAPHICS)
@drawing
def segments(x0: Any, y0: Any, x1: Any = None, y1: Any = None, **style: Any) -> None:
    """Add a line between each pair of points."""
    from matplotlib.collections import LineCollection

    for panel in _current():
        ends, look = _ends(x0, y0, x0 if x1 is None else x1, y0 if y1 is None else y1), line_looks(style)[0]
        look["color"] = colours_of(style, "col", "black", len(ends))
        panel.add_collection(LineCollection(ends.reshape(-1, 2, 2), **look), autolim=False)


@r_function("arrows", **_GRAPHICS)
def arrows(x0: Any, y0: Any, x1: Any = None, y1: Any = None, length: Any = None, **style: Any) -> None:
    """Add the shafts of arrows."""
    segments(x0, y0, x1, y1, **style)


@r_function("polygon", **_GRAPHICS)
@drawing
def polygon(x: Any, y: Any = None, **style: Any) -> None:
    """Add a polygon."""
    for panel in _current():
        inside, edge = colours_of(style, "col", 0, 1)[0], colours_of(style, "border", "black", 1)[0]
        panel.fill(*coordinates(x, y), facecolor=inside, edgecolor=edge)


@r_function("rect", **_GRAPHICS)
@drawing
def rect(xleft: Any, ybottom: Any, xright: Any, ytop: Any, **style: Any) -> None:
    """Add rectangles."""
    ends = _ends(xleft, ybottom, xright, ytop)
    for corners, colour in zip(ends, each_of(style, "col", 0, len(ends)), strict=True):
        polygon(corners[[0, 2, 2, 0]], corners[[1, 1, 3, 3]], **style | {"col": colour})
