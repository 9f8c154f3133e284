"""Histograms, boxes, bars, pies and scatterplot matrices."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import flag_of
from pyr_ch6.rbase.core.coercion import cells_of, grid_of, items_of, numeric, shaped, sides_of, strings
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, is_frame, is_list, labels, value, vector
from pyr_ch6.rbase.graphics import marks
from pyr_ch6.rbase.graphics.colours import gray_colors
from pyr_ch6.rbase.graphics.formulas import columns_in, is_formula
from pyr_ch6.rbase.graphics.marks import Look, colours_of, finish, is_on, numbers_of, start, words
from pyr_ch6.rbase.graphics.numbers import Histogram, boxplot_stats, histogram, own_vector
from pyr_ch6.rbase.graphics.pages import device, guarded, plotting, split_panel
from pyr_ch6.rbase.vectors.factors import as_factor
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.figures import plain

__all__ = ["barplot", "boxplot", "hist", "matplot", "pairs", "pie"]

_GRAPHICS: dict[str, Any] = {"package": "graphics", "invisible": True}
_PIE_COLOURS = ["white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk"]
_MOST_PAIRED, _MOST_PAIRED_POINTS, _MOST_BARS = 16, 200_000, 2000


@r_function("hist", **_GRAPHICS)
@plotting
def hist(
    x: Any,
    breaks: Any = "Sturges",
    freq: Any = None,
    probability: Any = None,
    include_lowest: Any = True,
    right: Any = True,
    *,
    plot: Any = True,
    nclass: Any = None,
    titles: Any = ("X[[i]]",),
    **style: Any,
) -> Histogram:
    """A histogram, with R's breaks. It returns R's list."""
    sides = flag_of(include_lowest, "include.lowest"), flag_of(right, "right")
    made = histogram(x, breaks if nclass is None else nclass, *sides, titles[0])
    if flag_of(plot, "plot"):
        with guarded("hist()"):
            draw_histogram(made, style | {"freq": freq if probability is None else not probability})
    return made


def draw_histogram(made: Histogram, style: Look) -> None:
    items, panel = made.items, start(style)
    edges, are_counts = items["breaks"], is_on(style, "freq", items["equidist"])
    heights = items["counts" if are_counts else "density"]
    _bars(panel, items["mids"], heights, np.diff(edges), 0, colours_of(style, "col", "lightgray", len(heights)), style)
    if style.get("labels") is True:
        for middle, height in zip(items["mids"], heights, strict=True):
            panel.text(middle, height, f"{height:.4g}" if not are_counts else str(height), ha="center", va="bottom")
    finish(panel, style, f"Histogram of {items['xname']}", items["xname"], "Frequency" if are_counts else "Density")


def _bars(panel: Any, middles: Any, heights: Any, widths: Any, bases: Any, colours: Floats, style: Look) -> None:
    if len(heights) > _MOST_BARS:  # Each is thinner than a line.
        (panel.hlines if is_on(style, "horiz") else panel.vlines)(middles, bases, bases + heights, colours)
    else:
        look = {"color": colours, "edgecolor": colours_of(style, "border", "black", 1)[0], "linewidth": 0.7}
        (panel.barh if is_on(style, "horiz") else panel.bar)(middles, heights, widths, bases, **look)


def grouped(response: Any, factors: list[Any]) -> dict[str, Vector]:
    """The response in each combination of levels, the first factor's changing fastest."""
    values, names = vector(response), [""]
    known, codes = ~values.missing(), np.zeros(len(values), dtype=np.int64)
    for k, read in enumerate(vector(as_factor(one)) for one in factors):
        codes, known = codes + len(names) * read.data.astype(np.int64), known & ~read.missing()
        names = [f"{name}.{level}" if k else level for level in read.levels for name in names]
    if len(names) > _MOST_BARS:
        raise InputError(f"There would be {len(names):,} boxes. Group by a variable with fewer values.")
    return {name: values.bare().at(np.flatnonzero(known & (codes == k))) for k, name in enumerate(names)}


@r_function("boxplot", **_GRAPHICS)
@plotting
def boxplot(
    x: Any, *others: Any, data: Any = None, range: Any = 1.5, names: Any = None, titles: Any = (), **style: Any
) -> dict[str, Any]:
    """Boxes of vectors, of a frame's or matrix's columns, or by a formula. It returns R's list."""
    axis_titles: list[str] = []
    if is_formula(x):
        (title, response), *by = columns_in(x, others[0] if data is None else data, style).items()
        groups, own_names = items_of(grouped(response, [column for _, column in by]))
        axis_titles = [" : ".join(name for name, _ in by), title]
    elif is_frame(x) or is_list(x):
        groups, own_names = items_of(x)
    elif (read := vector(x)).dim and len(read.dim) == 2 and not others:
        columns = sides_of(read)[1]
        groups, own_names = list(grid_of(read).T), None if columns is None else list(columns)
    else:
        groups, own_names = [x, *others], None
    if style.keys() & {"drop", "sep", "lex_order", "use_cols"}:
        raise InputError("drop, sep, lex.order and use.cols are not offered.")
    reads = list(map(own_vector, groups))
    boxes = [boxplot_stats(one.holding(numbers_of(one), "double") if one.levels else one, range) for one in reads]
    outs = [vector(box["out"]) for box in boxes]
    out_names = [name for out in outs for name in out.names or [""] * len(out)]
    usual = [str(k + 1) for k, _ in enumerate(boxes)]
    result = {
        "stats": np.column_stack([box["stats"] for box in boxes]),
        "n": np.array([box["n"] for box in boxes], dtype=np.float64),
        "conf": np.column_stack([box["conf"] for box in boxes]),
        "out": value(
            Vector(
                np.concatenate([out.data for out in outs]),
                "double",
                index=labels(out_names) if any(out_names) else None,
            )
        ),
        "group": np.repeat(np.arange(1.0, len(outs) + 1), list(map(len, outs))),
        "names": strings(own_names or usual) if names is None else value(vector(names)),
    }
    if is_on(style, "plot", True):
        with guarded("boxplot()"):
            _draw_boxes(result, axis_titles, len(boxes) > 1 or names is not None, style)
    return result


def _draw_boxes(boxes: dict[str, Any], titles: list[str], shows_names: bool, style: Look) -> None:
    panel, count, out = start(style), len(boxes["n"]), vector(boxes["out"]).data
    places = numbers_of(style["at"]) if "at" in style else np.arange(1.0, count + 1)
    is_flat, edges = is_on(style, "horizontal"), colours_of(style, "border", "black", count)
    stats = [
        dict(zip(("whislo", "q1", "med", "q3", "whishi", "cilo", "cihi"), numbers, strict=True))
        | {"fliers": out[boxes["group"] == k + 1]}
        for k, numbers in enumerate(np.vstack([boxes["stats"], boxes["conf"]]).T)
    ]
    import matplotlib

    direction: dict[str, Any] = {"orientation": "horizontal" if is_flat else "vertical"}
    drawn = panel.bxp(
        stats,
        places,
        widths=0.7,
        patch_artist=True,
        shownotches=is_on(style, "notch"),
        showfliers=is_on(style, "outline", True),
        medianprops={"color": "black", "linewidth": 2},
        whiskerprops={"linestyle": "--"},
        **direction if matplotlib.__version_info__ >= (3, 10) else {"vert": not is_flat},
    )
    for box, colour, edge in zip(drawn["boxes"], colours_of(style, "col", "lightgray", count), edges, strict=True):
        box.set(facecolor=colour, edgecolor=edge)
    shown = slice(None if shows_names else 0)
    marks.name_ticks(panel, "y" if is_flat else "x", places[shown], words(boxes["names"])[shown], style)
    if is_flat:  # R's ylim is that of the values, whichever way they run.
        style, titles = {**style, "xlim": style.get("ylim"), "ylim": style.get("xlim")}, titles[::-1]
    finish(panel, style, None, *titles)


@r_function("barplot", **_GRAPHICS)
@plotting
def barplot(
    height: Any,
    width: Any = 1,
    space: Any = None,
    names_arg: Any = None,
    legend_text: Any = None,
    beside: Any = False,
    *,
    data: Any = None,
    **style: Any,
) -> Any:
    """Bars of a vector, table or matrix, stacked or side by side. It returns their midpoints."""
    if is_formula(height):
        raise InputError("barplot() is offered without a formula. Give it a table.")
    read = numeric(height, "height")
    is_matrix, are_apart = read.is_matrix, flag_of(beside, "beside")
    heights = grid_of(read) if is_matrix else read.data[:, None]
    parts, groups = sides_of(read) if is_matrix else (read.names, read.names)
    gaps = numbers_of(space if space is not None else [0, 1] if is_matrix and are_apart else 0.2)
    are_apart, widths = are_apart or not is_matrix, numbers_of(width)
    count = heights.size if are_apart else heights.shape[1]
    if are_apart and len(gaps) == 2:
        gaps = np.r_[gaps[1], np.full(len(heights) - 1, gaps[0])]
    sizes = np.resize(np.resize(widths, len(heights)) if are_apart else widths, count)
    middles = np.cumsum(np.resize(gaps, count) * widths.mean() + sizes) - sizes / 2
    if is_on(style, "plot", True):
        with guarded("barplot()"):
            panel = start(style)
            usual = gray_colors(len(heights)) if is_matrix else "grey"
            colours = colours_of(style, "col", usual, heights.size if are_apart else len(heights))
            if are_apart:
                _bars(panel, middles, heights.ravel("F"), sizes, 0, colours, style)
            for row, top, colour in zip(heights, heights.cumsum(axis=0), colours, strict=True) if not are_apart else ():
                _bars(panel, middles, row, sizes, top - row, colour[None], style)
            names = words(names_arg if names_arg is not None or groups is None else list(groups))
            places = middles if len(names) in (0, count) else middles.reshape(len(names), -1).mean(axis=1)
            marks.name_ticks(panel, "y" if is_on(style, "horiz") else "x", places[: len(names)], names, style)
            if isinstance(legend_text, bool):
                legend_text = list(parts) if legend_text and parts is not None else None
            if keys := words(legend_text):
                swatches = [
                    panel.fill([], [], fc=colour, ec="black")[0] for colour in np.resize(colours, (len(keys), 4))
                ]
                panel.legend(swatches, keys)
            finish(panel, style)
    # R gives a matrix also for a one-way table.
    is_shaped = are_apart and (read.dim is not None or flag_of(beside))
    return value(shaped(middles.reshape(heights.shape, order="F"), "double", None, None)) if is_shaped else middles


@r_function("pie", **_GRAPHICS)
@plotting
def pie(x: Any, labels: Any = None, **style: Any) -> None:
    """A pie chart."""
    read, panel = numeric(x), start(style)
    names = words(labels if labels is not None else read.names or np.arange(1, len(read) + 1))
    is_clockwise = is_on(style, "clockwise")
    panel.pie(
        read.data,
        labels=[*names, *[""] * len(read)][: len(read)],
        colors=list(colours_of(style, "col", _PIE_COLOURS, len(read))),
        wedgeprops={"edgecolor": "black", "linewidth": 0.7},
        counterclock=not is_clockwise,
        startangle=90 * is_clockwise,
    )
    marks.label(panel, style)


@r_function("pairs", **_GRAPHICS)
@plotting
def pairs(x: Any, labels: Any = None, *, data: Any = None, **style: Any) -> None:
    """A scatterplot of each pair of columns, of the first 16."""
    if is_formula(x):
        x, labels = columns_in(x, labels if data is None else data, style), None if data is None else labels
    columns, names = items_of(x if is_frame(x) or is_list(x) else pd.DataFrame(x))
    values, names = (
        [numbers_of(column) for column in columns[:_MOST_PAIRED]],
        words(names if labels is None else labels),
    )
    count, n_rows, current = len(values), len(values[0]), device()
    # Of very many rows, an even sample shows as much.
    rows = np.arange(0, n_rows, -(-n_rows * count**2 // _MOST_PAIRED_POINTS))
    look = {
        name: vector(one).at(rows % len(vector(one)))
        for name in ("col", "bg", "pch")
        if (one := style.get(name)) is not None
    }
    cells = current.cells
    current.arrange(np.ones((1, 1), dtype=np.int64))
    panels = split_panel(current.new_panel(), count, count, wspace=0.08, hspace=0.08)
    current.arrange(cells)
    page = panels[0, 0].figure
    page.set_layout_engine("none")
    panels[0, 0].get_subplotspec().get_topmost_subplotspec().get_gridspec().update(
        left=0.06, bottom=0.06, right=0.98, top=0.93
    )
    for (row, column), panel in np.ndenumerate(panels):
        if row == column:
            panel.update_datalim(np.column_stack([values[row]] * 2)[np.isfinite(values[row])])
            panel.autoscale_view()
            panel.text(
                0.5, 0.5, names[row], transform=panel.transAxes, ha="center", va="center", size=min(12, 50 / count)
            )
        else:
            marks.draw_points(panel, values[column][rows], values[row][rows], look | {"cex": 1.3 / count**0.5})
        for axis, is_outer in ((panel.xaxis, row == count - 1), (panel.yaxis, column == 0)):
            if is_outer:
                axis.set_tick_params(labelsize=7)
                axis.get_major_locator().set_params(nbins=3)
            else:
                axis.set_ticks([])
    notes = [f"{count} of {len(columns)} columns"] * (count < len(columns))
    notes += [f"{len(rows):,} of {n_rows:,} rows"] * (len(rows) < n_rows)
    page.suptitle("; ".join([*words(style.get("main")), *notes]), fontweight="bold")


@r_function("matplot", **_GRAPHICS)
@plotting
def matplot(x: Any, y: Any = None, type: Any = "p", *, titles: Any = ("", ""), **style: Any) -> None:
    """Each column of ``y`` against ``x``."""
    across, up = ((None if one is None else cells_of(one)) for one in ((None, x) if y is None else (x, y)))
    assert up is not None
    n_rows = up.dim[0] if up.dim else len(up)
    ups = numbers_of(up).reshape(-1, n_rows)
    acrosses = np.arange(1.0, n_rows + 1)[None] if across is None else numbers_of(across).reshape(-1, n_rows)
    count, panel = max(len(ups), len(acrosses)), start(style)
    usual = {"type": type, "col": np.arange(1, 7), "lty": np.arange(1, 6), "lwd": 1, "pch": list("1234567890")}
    each = {name: marks.each_of(style, name, default, count) for name, default in usual.items()}
    for k in range(count):
        look = {name: items[k] for name, items in each.items()}
        marks.draw_series(panel, acrosses[k % len(acrosses)], ups[k % len(ups)], look["type"], look)
    finish(panel, style, None, *["", *titles][-2:])


def draw_shares(counts: Floats, sides: list[Any], titles: list[str], style: Look) -> None:
    """A two-way table as a spine plot: a column for each row, as wide as its share."""
    panel, widths = start(style), counts.sum(axis=1) / counts.sum()
    shares, middles = np.nan_to_num(counts.T / counts.sum(axis=1)), np.cumsum(widths + 0.02) - widths / 2
    colours = colours_of(style, "col", style.get("color", gray_colors(len(shares))), len(shares))
    for row, top, colour in zip(shares, shares.cumsum(axis=0), colours, strict=True):
        _bars(panel, middles, row, widths, top - row, colour[None], {})
    marks.name_ticks(panel, "x", middles, words(list(sides[0])), style)
    names = words(list(sides[1]))
    panel.legend(panel.containers[::-1], names[::-1], title=plain(titles[1]), loc="upper left", bbox_to_anchor=(1, 1))
    finish(panel, style, None, titles[0], "Share")
