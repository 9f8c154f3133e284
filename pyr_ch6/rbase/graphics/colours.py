"""R's colours: names, numbers and palettes."""

import colorsys
import functools
import json
import re
from collections.abc import Callable
from importlib import resources
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import count_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import numeric, strings
from pyr_ch6.rbase.core.registry import declared, r_function
from pyr_ch6.rbase.core.values import vector
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, suggestion

__all__ = [
    *("adjustcolor", "brewer_pal", "cm_colors", "color_ramp_palette", "colors", "gray", "gray_colors", "heat_colors"),
    *("palette", "rainbow", "rgb", "terrain_colors", "topo_colors"),
]

_USUAL = ["black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "gray62"]
_OLD = ["black", "red", "green3", "blue", "cyan", "magenta", "yellow", "gray"]
_palette = list(_USUAL)
_PALETTE: dict[str, Any] = {"package": "grDevices", "mode": "character"}


@functools.cache
def _recorded() -> Any:
    return json.loads(resources.files(__package__).joinpath("colours.json").read_text())


def _channels(colour: str) -> list[int]:
    """Red, green, blue and alpha, from 0 to 255."""
    if colour in ("transparent", "NA", "0"):
        return [255, 255, 255, 0]
    if colour.isdecimal():
        return _channels(_palette[(int(colour) - 1) % len(_palette)])
    names = _recorded()["names"]
    code = names.get(colour.lower().replace(" ", ""), colour)
    if not re.fullmatch("#([0-9A-Fa-f]{2}){3,4}", code):
        raise InputError(f"There is no colour {colour!r}. {suggestion(colour, names, 'colours')}")
    return [*bytes.fromhex(code[1:]), 255][:4]


def rgba(colours: Any) -> Floats:
    """A row for each colour, from 0 to 1. A number, or a factor's code, is a place in the palette."""
    read = vector(colours)
    if read.mode == "character":
        keys = np.where(read.missing(), "NA", read.data).astype(str)
    else:
        keys = np.where(read.missing(), 0, read.data + (read.mode == "factor")).astype(np.int64)
    distinct, places = np.unique(keys, return_inverse=True)
    return np.array([_channels(str(key)) for key in distinct.tolist()]).reshape(-1, 4)[places] / 255


def _codes(*channels: Any) -> Any:
    """``#RRGGBB`` or ``#RRGGBBAA``, from channels between 0 and 1. None is no alpha."""
    given = [np.ravel(channel) for channel in channels if channel is not None]
    length = max(map(len, given)) * all(map(len, given))
    table = np.column_stack([np.resize(channel, length) for channel in given])
    if not ((table >= 0) & (table <= 1)).all():
        raise InputError("A colour's intensities must be from 0 to 1, or to maxColorValue.")
    texts = ["#" + bytes(row).hex().upper() for row in np.floor(255 * table + 0.5).astype(np.uint8)]
    return texts[0] if length == 1 else np.array(texts, dtype=object)


def _alpha(alpha: Any) -> Floats | None:
    return None if alpha is None else numeric(alpha, "alpha").data


def _from_hsv(parts: list[tuple[Any, Any, Any]], alpha: Any, rev: Any) -> Any:
    rows = [colorsys.hsv_to_rgb(*row) for part in parts for row in zip(*np.broadcast_arrays(*part), strict=True)]
    return _codes(*np.reshape(rows[:: -1 if flag_of(rev, "rev") else 1], (-1, 3)).T, _alpha(alpha))


@r_function("rgb", r_names={"most": "maxColorValue"}, **_PALETTE)
def rgb(red: Any, green: Any, blue: Any, alpha: Any = None, *, most: Any = 1) -> Any:
    """The codes of colours."""
    top = number_of(most, "maxColorValue")
    channels = [numeric(one, "An intensity").data for one in (red, green, blue, alpha) if one is not None]
    return _codes(*((np.trunc(one) if top == 255 else one) / top for one in channels))


@r_function("gray", "grey", **_PALETTE)
def gray(level: Any, alpha: Any = None) -> Any:
    """The codes of greys."""
    return _codes(*[numeric(level, "level").data] * 3, _alpha(alpha))


@r_function("gray.colors", "grey.colors", **_PALETTE)
def gray_colors(n: Any, start: Any = 0.3, end: Any = 0.9, gamma: Any = 2.2, alpha: Any = None) -> Any:
    """A palette of greys."""
    return gray(np.linspace(start**gamma, end**gamma, count_of(n, "n")) ** (1 / gamma), alpha)


@r_function("rainbow", **_PALETTE)
def rainbow(
    n: Any, s: Any = 1, v: Any = 1, start: Any = 0, end: Any = None, alpha: Any = None, rev: Any = False
) -> Any:
    """A palette of hues."""
    count = count_of(n, "n")
    end = max(1, count - 1) / max(count, 1) if end is None else end
    return _from_hsv([(np.linspace(start, (start > end) + end, count) % 1, s, v)], alpha, rev)


def _heat(n: int) -> list[tuple[Any, Any, Any]]:
    pale = n // 4
    edge = 1 / (2 * max(pale, 1))
    return [(np.linspace(0, 1 / 6, n - pale), 1, 1), (1 / 6, np.linspace(1 - edge, edge, pale), 1)]


def _terrain(n: int) -> list[Any]:
    low = (np.linspace(a, b, n // 2) for a, b in ((4 / 12, 2 / 12), (1, 1), (0.65, 0.9)))
    high = (np.linspace(a, b, n - n // 2 + 1)[1:] for a, b in ((2 / 12, 0), (1, 0), (0.9, 0.95)))
    return [tuple(low), tuple(high)]


def _topo(n: int) -> list[tuple[Any, Any, Any]]:
    third = n // 3
    sea, land = np.linspace(43 / 60, 31 / 60, n - 2 * third), np.linspace(23 / 60, 11 / 60, third)
    return [(sea, 1, 1), (land, 1, 1), (np.linspace(10 / 60, 6 / 60, third), np.linspace(1, 0.3, third), 1)]


def _cyan_magenta(n: int) -> list[tuple[Any, Any, Any]]:
    half, is_even = n // 2, n % 2 == 0
    cyan = np.linspace(0.5, 0.5 / max(half, 1) * is_even, half + 1 - is_even)
    return [(6 / 12, cyan, 1), (10 / 12, np.linspace(0, 0.5, half + 1)[1:], 1)]


def _palette_function(name: str, parts: Callable[[int], list[tuple[Any, Any, Any]]]) -> Callable[..., Any]:
    def colours(n: Any, alpha: Any = None, rev: Any = False) -> Any:
        return _from_hsv(parts(count_of(n, "n")), alpha, rev)

    return declared(colours, f"{name}.colors", "A palette.", **_PALETTE)


heat_colors, terrain_colors = _palette_function("heat", _heat), _palette_function("terrain", _terrain)
topo_colors, cm_colors = _palette_function("topo", _topo), _palette_function("cm", _cyan_magenta)


@r_function("colorRampPalette", package="grDevices")
def color_ramp_palette(colors: Any) -> Callable[[Any], Any]:
    """A function that gives any number of colours between these."""
    stops = rgba(colors)[:, :3]

    def ramp(n: Any) -> Any:
        places, knots = np.linspace(0, 1, count_of(n, "n")), np.linspace(0, 1, len(stops))
        if len(stops) == 1:
            return _codes(*np.repeat(stops, len(places), axis=0).T)
        # In R's order of operations, since the result is cut off and not rounded.
        left = (np.searchsorted(knots, places, side="right") - 1).clip(max=len(stops) - 2)
        share = (places - knots[left]) / (knots[left + 1] - knots[left])
        between = stops[left] + (stops[left + 1] - stops[left]) * share[:, None]
        between[share == 1] = stops[-1]
        return rgb(*(between.clip(0, 1) * 255).T, most=255)

    return ramp


@r_function("adjustcolor", **_PALETTE)
def adjustcolor(col: Any, alpha_f: Any = 1) -> Any:
    """Colours made more transparent."""
    return _codes(*(rgba(col) * [1, 1, 1, number_of(alpha_f, "alpha.f")]).clip(0, 1).T)


@r_function("colors", "colours", **_PALETTE)
def colors() -> Any:
    """The names of R's colours."""
    return strings(list(_recorded()["names"]))


@r_function("brewer.pal", package="RColorBrewer", mode="character")
def brewer_pal(n: Any, name: Any) -> Any:
    """One of Cynthia Brewer's ColorBrewer palettes."""
    palettes, title = _recorded()["brewer"], texts_of(name)[0]
    if title not in palettes:
        raise InputError(f"There is no palette {title!r}. {suggestion(title, palettes, 'palettes')}")
    return strings(palettes[title][: max(count_of(n, "n"), 3) - 2][-1].split())


@r_function("palette", **_PALETTE)
def palette(value: Any = None) -> Any:
    """The colours that numbers stand for. Given others, it sets them and returns the former."""
    before = strings(_palette)
    if value is not None:
        texts = texts_of(value)
        _palette[:] = {"default": _USUAL, "R4": _USUAL, "R3": _OLD}.get(texts[0]) or [_name(text) for text in texts]
    return before


def _name(colour: str) -> str:
    """R keeps a palette's colour under the first name that has its value."""
    code = "#" + bytes(_channels(colour)).hex().upper()
    code = code.removesuffix("FF")
    return next((name for name, other in _recorded()["names"].items() if other == code), code)
