"""R's graphical parameters, such as ``pch`` and ``xlim``, in Matplotlib's terms. Any other is passed over."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import texts_of
from pyr_ch6.rbase.core.coercion import as_mode, field_of, grid_of
from pyr_ch6.rbase.core.objects import fields_of
from pyr_ch6.rbase.core.values import is_frame, vector
from pyr_ch6.rbase.graphics.colours import rgba
from pyr_ch6.rbase.graphics.pages import device
from pyr_ch6.rbase.vectors.factors import as_factor
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.figures import plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Look: TypeAlias = Mapping[str, Any]

_SHAPES: list[Any] = [*"so^+xDvs", (8, 2, 0), *"Do*so^", *"so^Doo", *"osD^v"]
_STROKES = ("+", "x", (8, 2, 0))
_DASHES: dict[str, Any] = {"blank": "none", "solid": "-", "dashed": "--", "dotted": ":", "dotdash": "-."}
_DASHES |= {"longdash": (0, (7, 3)), "twodash": (0, (2, 2, 6, 2))}
_MOST_VECTOR_POINTS, _ROOM_FOR_LABELS = 20_000, 60


def option(style: Look, name: str, default: Any = None) -> Any:
    found = style.get(name)
    found = device().style.get(name) if found is None else found
    return default if found is None else found


def is_on(style: Look, name: str, default: bool = False) -> bool:
    return bool(numbers_of(option(style, name, default))[0] == 1)


def numbers_of(x: Any) -> Floats:
    """Places along an axis. A factor gives its codes from 1, and a date its days."""
    if getattr(getattr(x, "dtype", None), "kind", "") == "M":
        return np.asarray((pd.DatetimeIndex(x).tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1))
    read = vector(x)
    if read.mode == "character":
        parsed = pd.to_numeric(read.data, errors="coerce").astype(np.float64)
        return numbers_of(as_factor(x)) if np.isnan(parsed).all() and not read.missing().all() else parsed
    return np.where(read.missing(), np.nan, as_mode(read, "double").data)


def words(x: Any) -> list[str]:
    return ["" if text is None else plain(text) for text in texts_of(x)]


def coordinates(x: Any, y: Any = None) -> tuple[Floats, Floats]:
    """R's ways of giving points: two vectors, one, two columns, or a list with ``x`` and ``y``."""
    if y is not None:
        across, up = numbers_of(x), numbers_of(y)
        length = max(len(across), len(up))
        return np.resize(across, length), np.resize(up, length)
    if isinstance(x, dict) or fields_of(x) is not None:
        return coordinates(*(x[name] if isinstance(x, dict) else field_of(x, name) for name in "xy"))
    if is_frame(x):
        return coordinates(*(x.iloc[:, k] for k in range(min(x.shape[1], 2))))
    read = vector(x)
    if read.dim and len(read.dim) == 2 and read.dim[1] > 1:
        return coordinates(*grid_of(read).T[:2])
    return np.arange(1.0, len(read) + 1), numbers_of(x)


def colours_of(style: Look, name: str, default: Any, count: int) -> Floats:
    return np.resize(rgba(option(style, name, default)), (count, 4))


def each_of(style: Look, name: str, default: Any, count: int) -> list[Any]:
    given = option(style, name, default)
    read = vector(given)
    return np.resize(read.data if read.mode == "character" else numbers_of(given), count).tolist()


def line_looks(style: Look, count: int = 1) -> list[dict[str, Any]]:
    def dashes(kind: Any) -> Any:
        if isinstance(kind, str):
            return _DASHES.get(kind, "--")
        return list(_DASHES.values())[(int(kind) - 1) % 6 + 1] if kind > 0 else "none"

    parts = colours_of(style, "col", "black", count), each_of(style, "lty", 1, count), each_of(style, "lwd", 1, count)
    return [
        {"color": colour, "linestyle": dashes(kind), "linewidth": np.nan_to_num(width)}
        for colour, kind, width in zip(*parts, strict=True)
    ]


def symbol_of(pch: Any) -> tuple[Any, str, float]:
    """Matplotlib's marker; whether it is "open", "solid" or "filled" with ``bg``; and its relative size."""
    if isinstance(pch, str) or (pch is not None and 32 < pch < 127):
        letter = pch[:1] if isinstance(pch, str) else chr(int(pch))
        if letter.isascii() and letter.isalnum() and letter != "o":
            return rf"$\mathrm{{{letter}}}$", "solid", 1.2
        return {".": ("o", "solid", 0.15), "+": ("+", "solid", 1.0), "*": (_SHAPES[8], "solid", 0.8)}.get(
            letter, ("o", "open", 1.0)
        )
    if pch is None or not 0 <= pch < len(_SHAPES):
        return "none", "solid", 1.0
    shape = _SHAPES[int(pch)]
    fill = "solid" if shape in _STROKES or 15 <= pch <= 20 else "filled" if pch > 20 else "open"
    return shape, fill, 0.65 if pch == 20 else 1.0


def draw_points(panel: "Axes", x: Floats, y: Floats, style: Look) -> None:
    edges, insides = colours_of(style, "col", "black", len(x)), colours_of(style, "bg", 0, len(x))
    sizes = 5.5 * np.resize(numbers_of(option(style, "cex", 1)), len(x))
    kinds, symbols = pd.factorize(np.array(each_of(style, "pch", 1, len(x)), dtype=object))
    for k, pch in enumerate(symbols):
        shape, fill, scale = symbol_of(pch)
        rows = kinds == k
        edge = edges[rows] if np.ptp(edges, axis=0).any() else edges[:1]
        size = (scale * (sizes[rows] if np.ptp(sizes) else sizes[0])) ** 2
        inside = edge if fill == "solid" else insides[rows] if fill == "filled" else "none"
        look: dict[str, Any] = {"marker": shape, "facecolors": inside, "edgecolors": edge, "linewidths": 0.8}
        panel.scatter(x[rows], y[rows], size, **look, rasterized=len(x) > _MOST_VECTOR_POINTS, zorder=2)


def draw_series(panel: "Axes", x: Floats, y: Floats, kind: Any, style: Look) -> None:
    """Points, lines or both, by R's ``type``."""
    kind = texts_of(kind)[0][:1]
    if kind in "lbocsS":
        steps = {"s": "steps-post", "S": "steps-pre"}.get(kind, "default")
        panel.plot(x, y, drawstyle=steps, **line_looks(style)[0])
    if kind == "h":
        colours = list(colours_of(style, "col", "black", len(x)))
        panel.vlines(x, 0, y, colours, linewidth=line_looks(style)[0]["linewidth"])
    if kind in "pbo":
        draw_points(panel, x, y, style)
    is_known = np.isfinite(x) & np.isfinite(y)
    panel.update_datalim(np.column_stack([x, y])[is_known])


def start(style: Look) -> "Axes":
    """The panel of a new plot or, with ``add``, of the last."""
    panel = device().panel if is_on(style, "add") else None
    if panel is None:
        panel = device().new_panel()
        panel.margins(0.04)
        for axis in set(texts_of(option(style, "log", ""))[0]) & {"x", "y"}:
            panel.set(**{f"{axis}scale": "log"})
    return panel


def label(
    panel: "Axes", style: Look, main: str | None = None, xlab: str | None = None, ylab: str | None = None
) -> None:
    texts = {name: plain(text) for name, text in {"main": main, "xlab": xlab, "ylab": ylab}.items() if text is not None}
    texts |= {name: "\n".join(words(style[name])) for name in ("main", "xlab", "ylab", "sub") if name in style}
    if "main" in texts:
        panel.set_title(texts["main"], fontweight="bold", wrap=True)
    if "ylab" in texts:
        panel.set_ylabel(texts["ylab"])
    if texts.keys() & {"xlab", "sub"}:
        panel.set_xlabel("\n".join([texts.get("xlab", panel.get_xlabel()), texts.get("sub", "")]).rstrip())


def finish(
    panel: "Axes", style: Look, main: str | None = None, xlab: str | None = None, ylab: str | None = None
) -> None:
    """Give a new plot its titles and limits. As in R, what is added later leaves the limits alone."""
    if is_on(style, "add") and not panel.get_autoscale_on():
        return
    label(panel, style, *(main, xlab, ylab) if is_on(style, "ann", True) else ())
    panel.autoscale_view()
    for name, axis in (("x", panel.xaxis), ("y", panel.yaxis)):
        if (limits := style.get(f"{name}lim")) is not None:
            low, high = numbers_of(limits)
            margin = 0.04 * (high - low) * (axis.get_scale() == "linear")
            panel.set(**{f"{name}lim": (low - margin, high + margin)})
        if style.get(f"{name}axt") == "n" or not is_on(style, "axes", True):
            axis.set_ticks([])
    if style.get("asp") is not None:
        panel.set_aspect(numbers_of(style["asp"])[0])
    panel.set_autoscale_on(False)


def name_ticks(panel: "Axes", axis: str, places: Any, names: Sequence[str], style: Look) -> None:
    """Names along an axis, upright if they would not fit side by side."""
    room = _ROOM_FOR_LABELS / device().cells.shape[1] ** 0.7
    is_crowded = len(names) * max(map(len, names), default=0) > room or option(style, "las") in (2, 3)
    step = -(-len(names) // _ROOM_FOR_LABELS) or 1
    if len(places) != len(names):
        raise InputError(f"There are {len(names)} names for {len(places)} places on the axis.")
    getattr(panel, f"set_{axis}ticks")(places[::step], names[::step], rotation=90 * (is_crowded and axis == "x"))
