"""Write frames as text, and look at the file system."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.cells import single, text_array, words_of
from pyr_ch6.rbase.core.coercion import per_distinct
from pyr_ch6.rbase.core.frame_parts import column_names, columns_of, row_labels
from pyr_ch6.rbase.core.items import Item
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_frame, is_list, vector
from pyr_ch6.rbase.frames.data_frames import as_data_frame, as_data_frame_matrix, data_frame
from pyr_ch6.rbase.output.console import emit
from pyr_ch6.rbase.texts.patterns import grepl
from pyr_ch6.rbase.texts.strings import as_text, each_text
from pyr_ch6.rmath.collation import sorted_as_r
from pyr_ch6.rsyntax import printer
from pyr_ch6.rsyntax.nodes import Constant, call
from pyr_ch6.runtime.errors import InputError, warn
from pyr_ch6.runtime.files import as_path

__all__ = [
    "dir_create",
    "dir_exists",
    "download_file",
    "dput",
    "file_exists",
    "fwrite",
    "getwd",
    "list_files",
    "read_lines",
    "readr_write_csv",
    "text_connection",
    "url",
    "write_csv",
    "write_csv2",
    "write_table",
]  # fmt: skip


def _as_written(x: Any) -> pd.DataFrame:
    if is_frame(x):
        return x  # type: ignore[no-any-return]
    if getattr(x, "ndim", 1) == 2:
        rows = (vector(x).dimnames or (None,))[0]
        frame = as_data_frame_matrix(x)
        return frame if rows is None else frame.set_axis(rows)
    return data_frame(x if is_list(x) else Item(None, x, "x"))


def _write(header: list[str] | None, columns: list[Any], file: Any, sep: str, eol: str, append: bool) -> None:
    rows = [] if header is None else [sep.join(header)]
    rows += map(sep.join, zip(*columns, strict=True))
    emit(eol.join(rows) + eol * bool(rows), file, append)


@r_function("write.table", package="utils", gives="nothing")
def write_table(
    x: Any,
    file: Any = "",
    append: bool = False,
    quote: bool = True,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: Any = True,
    col_names: Any = True,
    qmethod: str = "escape",
) -> None:
    """Write a frame or a matrix as text, byte for byte as R does."""
    if not isinstance(quote, bool | np.bool_):
        raise InputError("quote must be TRUE or FALSE.")
    frame, inner_quote = _as_written(x), '""' if "double".startswith(qmethod) else '\\"'

    def quoted(text: str) -> str:
        return '"' + text.replace('"', inner_quote) + '"' if quote else text

    columns = []
    for read in map(vector, columns_of(frame)):
        convert = (
            quoted
            if read.mode in ("character", "factor") and not read.is_dated
            else lambda text: text.replace(".", dec)
        )
        columns.append(np.where(read.missing(), na, per_distinct(text_array(read), convert, None)))
    rows, titles = vector(row_names), vector(col_names)
    labelled = rows.mode != "logical" or bool(rows.data[0])
    if labelled:
        columns.insert(0, map(quoted, row_labels(frame) if rows.mode == "logical" else words_of(rows)))  # type: ignore[arg-type]
    header = words_of(titles) if titles.mode != "logical" else column_names(frame) if titles.data[0] else None
    if header is not None:
        header = list(map(quoted, [""] * bool(labelled and titles.missing()[0]) + header))
    _write(header, columns, file, sep, eol, append)


def _csv_writer(name: str, summary: str, sep: str, dec: str) -> Any:
    def write(
        x: Any,
        file: Any = "",
        *,
        quote: bool = True,
        eol: str = "\n",
        na: str = "NA",
        row_names: Any = True,
        **fixed: Any,
    ) -> None:
        for setting in fixed:
            if setting.replace("_", ".") not in ("append", "col.names", "sep", "dec", "qmethod"):
                raise InputError(f"{name} does not offer {setting}.")
            warn(f"As in R, {name} ignores {setting}.")
        write_table(x, file, False, quote, sep, eol, na, dec, row_names, pd.NA, "double")

    write.__name__, write.__doc__ = name.replace(".", "_"), summary
    return r_function(name, package="utils", gives="nothing")(write)


write_csv = _csv_writer("write.csv", "Write a frame with commas between fields.", ",", ".")
write_csv2 = _csv_writer("write.csv2", "Write a frame with semicolons and decimal commas.", ";", ",")


def _shortest(number: float) -> str:
    """readr's text of a number: the fewest digits that read back as it."""
    if not np.isfinite(number):
        return "Inf" if number > 0 else "-Inf"
    mantissa, _, exponent = np.format_float_scientific(number, trim="-").partition("e")
    power, n_zeros = int(exponent), int(exponent) - len(mantissa.partition(".")[2])
    if power >= 15 and n_zeros > 2:
        return f"{mantissa.replace('.', '')}e{n_zeros}"
    return f"{mantissa}e{power}" if power <= -4 else np.format_float_positional(number, trim="-")


@r_function("write_csv", package="readr", gives="same", invisible=True, r_names={"col_names": "col_names"})
def readr_write_csv(
    x: Any, file: Any = None, na: str = "NA", append: bool = False, col_names: bool | None = None, *, path: Any = None
) -> Any:
    """Write a frame without row names, quoting only where needed."""

    def quoted(text: str) -> str:
        return '"' + text.replace('"', '""') + '"' if re.search('[",\r\n]', text) else text

    columns = []
    for read in map(vector, columns_of(x)):
        data, convert = (read.data, _shortest) if read.mode == "double" else (text_array(read), quoted)
        columns.append(np.where(read.missing(), na, per_distinct(data, convert, None)))
    has_header = not append if col_names is None else col_names
    _write(list(map(quoted, column_names(x))) if has_header else None, columns, file or path, ",", "\n", append)
    return x


@r_function("fwrite", package="data.table", gives="nothing")
def fwrite(
    x: Any, file: Any = "", append: bool = False, *, sep: str = ",", na: str = "", row_names: bool = False
) -> None:
    """Write a frame without row names, quoting only where needed."""
    if row_names:
        raise InputError("fwrite is offered without row.names. Use write.csv.")

    def quoted(text: str) -> str:
        is_plain = text and not na and sep not in text and not re.search('["\r\n]', text)
        return text if is_plain else '"' + text.replace('"', '""') + '"'

    columns = []
    for read in map(vector, columns_of(as_data_frame(x))):
        convert = quoted if read.mode in ("character", "factor") and not read.is_dated else str
        columns.append(np.where(read.missing(), na, per_distinct(text_array(read), convert, None)))
    _write(None if append else list(map(quoted, column_names(as_data_frame(x)))), columns, file, sep, "\n", append)


@r_function("url", gives="scalar", mode="character", complete=True)
def url(description: Any) -> Any:
    """The address itself, which every reader takes."""
    return single(description, "description")


@r_function("readLines", gives="vector", mode="character", complete=True)
def read_lines(con: Any, n: int = -1, *, warn: bool = True, encoding: str = "") -> Any:
    """The lines of a file or a URL."""
    from pyr_ch6.frames.files.formats import naming_the_file
    from pyr_ch6.rbase.files.delimited import file_text

    with naming_the_file(path := single(con, "con")):
        text = file_text(path, encoding)
    return np.array(text.removesuffix("\n").split("\n")[: None if n < 0 else int(n)] if text else [], dtype=object)


@r_function("download.file", package="utils", gives="nothing", ignores_others=True)
def download_file(url: Any, destfile: Any) -> None:
    """Fetch a URL into a file."""
    from pyr_ch6.frames.files.formats import naming_the_file
    from pyr_ch6.rbase.files.delimited import file_bytes
    from pyr_ch6.runtime.files import write_atomically

    with naming_the_file(source := single(url, "url")):
        content = file_bytes(source)
    write_atomically(single(destfile, "destfile"), content)


@r_function("file.exists", gives="atomic", mode="logical", complete=True)
def file_exists(file: Any) -> Any:
    """Whether each path exists."""
    return each_text(as_text(file, False), lambda path: bool(path) and as_path(path).exists(), "logical", False)


@r_function("dir.exists", gives="atomic", mode="logical", complete=True)
def dir_exists(paths: Any) -> Any:
    """Whether each path is a folder."""
    return each_text(as_text(paths, False), lambda path: bool(path) and as_path(path).is_dir(), "logical", False)


@r_function("dir.create", gives="nothing", r_names={"show_warnings": "showWarnings"})
def dir_create(path: Any, show_warnings: bool = True, recursive: bool = False) -> None:
    """Make a folder."""
    as_path(single(path, "path")).mkdir(parents=recursive, exist_ok=True)


@r_function("list.files", "dir", gives="vector", mode="character", complete=True)
def list_files(
    path: Any = ".", pattern: Any = None, all_files: bool = False, full_names: bool = False, recursive: bool = False
) -> Any:
    """The names of the files in a folder, sorted."""
    folder = as_path(given := single(path, "path"))
    found = [
        each.relative_to(folder)
        for each in folder.glob("**/*" if recursive else "*")
        if not recursive or each.is_file()
    ]
    names = [each.as_posix() for each in found if all_files or not any(part.startswith(".") for part in each.parts)]
    names += [".", ".."] * bool(all_files and not recursive)
    # R's regular expressions allow the star of "*.csv".
    names = [name for name in names if pattern is None or grepl(pattern.lstrip("*"), name.rpartition("/")[2])]
    return np.array([f"{given}/" * bool(full_names) + name for name in sorted_as_r(names)], dtype=object)


@r_function("getwd", gives="scalar", mode="character", complete=True)
def getwd() -> str:
    """The working folder."""
    return Path.cwd().as_posix()


class TextLines(NamedTuple):
    """What ``textConnection`` gives."""

    text: Any


@r_function("textConnection")
def text_connection(object: Any) -> TextLines:
    """Text for ``read.table`` and its kin to read."""
    return TextLines(object)


@r_function("dput", invisible=True)
def dput(x: Any) -> Any:
    """Print strings as R code."""
    read = vector(x)
    if read.mode != "character" or read.names or read.dim or not len(read) or read.missing().any():
        raise InputError("dput() is offered for plain strings, such as a frame's names.")
    texts = [Constant(str(text), "character") for text in read.data]
    print(printer.dput(texts[0] if len(texts) == 1 else call("c", *texts)))
    return x
