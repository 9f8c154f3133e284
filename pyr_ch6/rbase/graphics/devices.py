"""R's functions that open and close files of plots, and arrange their pages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import number_of, texts_of
from pyr_ch6.rbase.core.coercion import grid_of, numeric
from pyr_ch6.rbase.core.registry import declared, r_function
from pyr_ch6.rbase.graphics.pages import DEVICES, Device, Document, Pictures, device, drawing, open_device
from pyr_ch6.rbase.undrawn import Unoffered, show_plots
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.files import as_path

__all__ = [
    *(
        "dev_copy",
        "dev_cur",
        "dev_list",
        "dev_new",
        "dev_off",
        "graphics_off",
        "jpeg",
        "layout",
        "par",
        "pdf",
        "png",
        "skip_plot",
    ),
    *("svg", "tiff"),
]

_PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
_MOST_PANELS, _MOST_PIXELS = 1000, 2 * 10**8
_INHERITED = ("col", "pch", "lty", "lwd", "las")


@dataclass(frozen=True)
class _Settings(Unoffered):
    """What ``par`` returns, which serves only to set it back."""

    cells: Any = None
    style: Any = None


def _path(name: Any) -> Any:
    path = as_path(texts_of(name)[0]).absolute()
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {texts_of(name)[0]!r}: its folder does not exist.")
    return path


def _picture_device(format: str) -> Callable[..., None]:
    def open_file(
        filename: Any = f"Rplot%03d.{format}",
        width: Any = 480,
        height: Any = 480,
        units: Any = "px",
        *,
        res: Any = None,
        **style: Any,
    ) -> None:
        dpi = 72.0 if res is None else number_of(res, "res")
        size = np.array([number_of(width, "width"), number_of(height, "height")]) / _PER_INCH.get(units, dpi)
        if not 0 < size.prod() * dpi**2 <= _MOST_PIXELS:
            raise InputError(f"A picture may have up to {_MOST_PIXELS:,} pixels. Lower its width, height or res.")
        open_device(Pictures((size[0], size[1]), dpi, path=_path(filename), format=format))

    return declared(
        open_file, format, "Send plots to this file until ``dev_off``.", package="grDevices", gives="nothing"
    )


png, jpeg, tiff = map(_picture_device, ("png", "jpeg", "tiff"))


@r_function("pdf", "cairo_pdf", package="grDevices", gives="nothing")
def pdf(file: Any = "Rplots.pdf", width: Any = 7, height: Any = 7, **style: Any) -> None:
    """Send plots to this file until ``dev_off``, a page each."""
    size, file = (number_of(width, "width"), number_of(height, "height")), style.get("filename", file)
    open_device(Device(size, is_file=True) if file is None else Document(size, is_file=True, path=_path(file)))


@r_function("svg", package="grDevices", gives="nothing")
def svg(filename: Any = "Rplot%03d.svg", width: Any = 7, height: Any = 7, **style: Any) -> None:
    """Send plots to this file until ``dev_off``."""
    open_device(Pictures((number_of(width, "width"), number_of(height, "height")), path=_path(filename), format="svg"))


@r_function("dev.off", package="grDevices", invisible=True)
def dev_off(which: Any = None) -> Unoffered:
    """Finish the file of plots. R's number of the next device is not printed."""
    if DEVICES and DEVICES[-1].is_file:
        DEVICES.pop().close()
    elif DEVICES:  # The plots that follow go on in the same file.
        dev_new()
    return Unoffered("dev.off")


@r_function("dev.cur", package="grDevices")
def dev_cur() -> int:
    """1 plus the number of open files of plots."""
    return 1 + sum(one.is_file for one in DEVICES)


@r_function("dev.list", package="grDevices")
def dev_list() -> Any:
    """A number from 2 for each open file of plots, or NULL."""
    return np.arange(2, dev_cur() + 1) if dev_cur() > 1 else None


@r_function("graphics.off", package="grDevices", gives="nothing")
def graphics_off() -> None:
    """Finish every file of plots."""
    while DEVICES and DEVICES[-1].is_file:
        dev_off()
    dev_off()


@r_function("dev.new", "x11", "X11", "windows", "quartz", "win.graph", package="grDevices", gives="nothing")
def dev_new(*size: Any, **style: Any) -> None:
    """Start a page, with the usual settings."""
    device().arrange(np.ones((1, 1), dtype=np.int64))
    device().style = {}


@r_function("dev.copy", package="grDevices", invisible=True, r_names={"opener": "device"})
def dev_copy(opener: Any, *arguments: Any, **named: Any) -> Unoffered:
    """Write the current page to a file as well."""
    page = device().page
    opener(*arguments, **{"filename" if name == "file" else name: item for name, item in named.items()})
    copy = DEVICES.pop()
    copy.page = page
    copy.close()
    open_device(Device(is_file=True))  # For the dev.off() that follows.
    return Unoffered("dev.copy")


@r_function("par", package="graphics", invisible=True)
@drawing
def par(*given: Any, **settings: Any) -> Any:
    """Set ``mfrow``, ``mfcol``, ``new``, ``col``, ``pch``, ``lty``, ``lwd`` and ``las``; read ``"usr"``."""
    current = device()
    before = _Settings("par", current.cells, current.style)
    for item in given:
        if isinstance(item, _Settings):
            current.arrange(item.cells)
            current.style = item.style
        elif isinstance(item, str) and item == "usr" and current.panel is not None:
            return np.array([*current.panel.get_xlim(), *current.panel.get_ylim()])
    for name, order in (("mfrow", "C"), ("mfcol", "F")):
        if name in settings:
            shape = numeric(settings[name], name).data.astype(int)
            if len(shape) != 2 or shape.min() < 1 or shape.prod() > _MOST_PANELS:
                raise InputError(f"{name} must be the numbers of rows and columns, for up to {_MOST_PANELS} panels.")
            current.arrange(np.arange(1, shape.prod() + 1).reshape(shape, order=order))  # type: ignore[call-overload]
    current.overlays = bool(settings.get("new", current.overlays))
    current.style = current.style | {name: settings[name] for name in _INHERITED if name in settings}
    return before


@r_function("layout", package="graphics", invisible=True)
@drawing
def layout(mat: Any, widths: Any = None, heights: Any = None, **style: Any) -> Any:
    """Arrange the panels of a page, in cells of equal size."""
    read = numeric(mat, "mat")
    cells = (grid_of(read) if read.dim else read.data[:, None]).astype(np.int64)
    device().arrange(cells)
    return cells.max()


def skip_plot(*arguments: Any, **draws: int) -> Unoffered:
    """Stands for a base plot that is not drawn. What R would add to it goes nowhere."""
    show_plots(*arguments, **draws)
    if DEVICES:
        device().panel = None
    return Unoffered("plot")
