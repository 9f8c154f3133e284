"""Write text to the console or a file."""

import contextlib
import io
import sys
from collections.abc import Callable, Sequence
from typing import Any

from pyr_ch6.rbase.core.arguments import choice_of, flag_of, number_of
from pyr_ch6.rbase.core.cells import shown_cells, single, words_of
from pyr_ch6.rbase.core.coercion import strings
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import Vector, is_frame, is_list, vector
from pyr_ch6.rbase.frames.data_frames import list_items
from pyr_ch6.rbase.texts.strings import paste0
from pyr_ch6.rmath.layout import CONSOLE_WIDTH
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.files import as_path, write_atomically

__all__ = [
    "capture_output",
    "cat",
    "close",
    "flush_console",
    "message",
    "progress_bar",
    "readline",
    "set_progress",
    "sink",
    "write",
    "write_lines",
]

# As R does, write an escape for a letter that the console's encoding lacks, rather than stop the script.
if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.encoding.lower().startswith("utf"):
    sys.stdout.reconfigure(errors="backslashreplace")


def emit(text: str, file: Any, append: bool = False) -> None:
    """An empty ``file`` is the console."""
    path = single(file, "file") if not hasattr(file, "write") else file
    if hasattr(path, "write") or path == "":
        (path or sys.stdout).write(text)
    elif append:
        with as_path(path).open("ab") as opened:
            opened.write(text.encode())
    else:
        write_atomically(path, text.encode())


def _words(x: Any) -> list[str]:
    if is_list(x) or is_frame(x):
        words = [_words(item.value) for item in list_items(x)]
        if any(len(each) != 1 for each in words):
            raise InputError("cat cannot write a list whose items are not single values. Use print or unlist.")
        return [each[0] for each in words]
    read = vector(x)
    if read.mode == "factor":
        return ["NA" if code < 0 else str(code + 1) for code in read.data.tolist()]
    if read.mode != "double":
        return words_of(read)
    return [shown_cells(Vector(read.data[k : k + 1], "double"))[0] for k in range(len(read))]


@r_function("cat", gives="nothing", lacks=("labels",))
def cat(*items: Any, file: Any = "", sep: Any = " ", fill: Any = False, append: bool = False, **named: Any) -> None:
    """Write values without quotes, numbers with 7 digits."""
    separators = words_of(sep)
    width = (CONSOLE_WIDTH if isinstance(fill, bool) else int(single(fill, "fill"))) if fill else sys.maxsize
    parts: list[str] = []
    n_written = column = 0
    for position, words in enumerate(
        item.value if item.value is None else _words(item.value) for item in dots(items, named)
    ):
        for k, word in enumerate(() if words is None else words or [""]):
            between = _turn(separators, n_written - 1) if position or k else ""
            if column and column + len(word) + len(between) > width:
                between, column = between * bool(k) + "\n", 0
            parts += [between, word]
            column += len(word) + len(_turn(separators, n_written))
            n_written += bool(words)
    ends_line = bool(fill and column) or any("\n" in separator for separator in separators)
    emit("".join(parts) + "\n" * ends_line, file, append)


def _turn(separators: Sequence[str], position: int) -> str:
    return separators[max(position, 0) % len(separators)]


@r_function("message", gives="nothing", r_names={"append_lf": "appendLF"}, lacks=("domain",))
def message(*items: Any, append_lf: bool = True) -> None:
    """Write values to the error stream, with nothing between them."""
    sys.stdout.flush()
    sys.stderr.write("".join(paste0(item, collapse="") for item in items) + "\n" * bool(append_lf))


@r_function("writeLines", gives="nothing")
def write_lines(text: Any, con: Any = "", sep: str = "\n") -> None:
    """Write each string on a line of its own."""
    emit("".join(line + sep for line in words_of(text)), con)


@r_function("flush.console", package="utils", gives="nothing")
def flush_console() -> None:
    """Show what has been written so far."""
    sys.stdout.flush()


@r_function("write", gives="nothing")
def write(x: Any, file: Any = "data", ncolumns: Any = None, append: bool = False, sep: str = " ") -> None:
    """Write values as ``cat`` does, so many to a line."""
    words = _words(x)
    width = int(ncolumns or (1 if not is_list(x) and vector(x).mode == "character" else 5))
    emit("".join(sep.join(words[k : k + width]) + "\n" for k in range(0, len(words) or 1, width)), file, append)


def capture_output(*printers: Callable[[], Any], file: Any = None, append: bool = False) -> Any:
    """The lines that these functions print. With ``file``, they are written there."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for printer in printers:
            printer()
    return strings(printed.getvalue().splitlines()) if file is None else emit(printed.getvalue(), file, append)


class _Diverted(io.TextIOBase):
    def __init__(self, file: Any, before: Any, is_split: bool) -> None:
        self.file, self.before, self.is_split = as_path(file).absolute(), before, is_split

    def write(self, text: str) -> int:
        emit(text, str(self.file), append=True)
        return self.before.write(text) if self.is_split else len(text)


@r_function("sink", gives="nothing")
def sink(file: Any = None, append: Any = False, type: Any = "output", split: Any = False) -> None:
    """Send what is printed to a file or, without one, stop doing so."""
    choice_of(type, "type", ["output"])
    if file is not None:
        emit("", file, flag_of(append, "append"))
        sys.stdout = _Diverted(single(file, "file"), sys.stdout, flag_of(split, "split"))
    elif isinstance(sys.stdout, _Diverted):
        sys.stdout = sys.stdout.before


@r_function("readline", gives="scalar", mode="character", complete=True)
def readline(prompt: str = "") -> str:
    """A line from the keyboard. As in R, it is empty where nobody can type."""
    if sys.stdin.isatty() and sys.stdout.isatty():
        return input(prompt).strip()
    print(prompt)
    return ""


class ProgressBar:
    def __init__(self, low: float, high: float, width: int, char: str) -> None:
        self.low, self.high, self.width, self.char = low, high, width, char
        self.shown = ""

    def show(self, value: float) -> None:
        share = (value - self.low) / (self.high - self.low)
        text = f"\r  |{self.char * round(self.width * share):{self.width}}| {round(100 * share):3}%"
        if 0 <= share <= 1 and text != self.shown:
            print(f"\r  |{'':{self.width + 6}}{text}", end="", flush=True)
            self.shown = text


@r_function("txtProgressBar", package="utils")
def progress_bar(
    min: Any = 0, max: Any = 1, initial: Any = 0, char: str = "=", width: Any = CONSOLE_WIDTH - 10, *, style: Any = 1
) -> ProgressBar:
    """A bar of style 3, which shows a percentage."""
    low, high = number_of(min, "min"), number_of(max, "max")
    if style != 3 or len(char) != 1 or high <= low:
        raise InputError("txtProgressBar() is offered with style = 3, a char of one letter, and max above min.")
    bar = ProgressBar(low, high, int(width), char)
    bar.show(number_of(initial, "initial"))
    return bar


@r_function("setTxtProgressBar", package="utils", gives="nothing")
def set_progress(pb: ProgressBar, value: Any) -> None:
    """Move a progress bar."""
    pb.show(number_of(value, "value"))


@r_function("close", gives="nothing")
def close(con: Any) -> None:
    """End a progress bar's line. Files are never left open."""
    if isinstance(con, ProgressBar):
        print()
