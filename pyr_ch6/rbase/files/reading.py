"""R's ``read.table`` and its kin. Polars is imported only when a file is read."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import pandas as pd

from pyr_ch6.frames.files.names import make_names
from pyr_ch6.rbase.core.cells import single, text_array, words_of
from pyr_ch6.rbase.core.frame_parts import column_names, columns_of, frame_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_frame, vector
from pyr_ch6.rbase.files.writing import TextLines
from pyr_ch6.rbase.frames.data_frames import text_as_factor, with_row_names
from pyr_ch6.runtime.errors import InputError, warn

__all__ = ["read_csv", "read_csv2", "read_delim", "read_table", "type_convert"]

_R_NAMES = {
    "col_classes": "colClasses",
    "strings_as_factors": "stringsAsFactors",
    "file_encoding": "fileEncoding",
}
_FIRST_ROWS = 5  # R counts the columns in these.


@r_function("read.table", package="utils", gives="frame", r_names=_R_NAMES)
def read_table(
    file: Any = None,
    header: bool | None = None,
    sep: str = "",
    quote: Any = "\"'",
    dec: str = ".",
    *,
    row_names: Any = ...,
    col_names: Any = None,
    as_is: bool | None = None,
    na_strings: Any = "NA",
    col_classes: Any = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool = False,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    strings_as_factors: bool = False,
    file_encoding: str = "",
    encoding: str = "unknown",
    text: Any = None,
) -> pd.DataFrame:
    """Read a table from a file or a URL, with fields between white space."""
    from pyr_ch6.frames.files.formats import naming_the_file
    from pyr_ch6.rbase.files import delimited

    if len(sep) > 1 or not blank_lines_skip or not isinstance(as_is, bool | None):
        raise InputError("sep must be one character, as.is must be TRUE or FALSE, and blank.lines.skip must be TRUE.")
    file, text = (None, file.text) if isinstance(file, TextLines) else (file, text)
    source = "the text" if file is None else single(file, "file")
    dialect = delimited.Dialect(sep, "".join(words_of(quote)), comment_char, bool(strip_white))
    with naming_the_file(source):
        codec = file_encoding or ("latin1" if encoding == "latin1" else "")
        content = "\n".join(words_of(text)) if file is None else delimited.file_text(source, codec)
        if "\0" in content:
            line = content.count("\n", 0, content.index("\0")) + 1
            raise InputError(
                f'Line {line:,} holds a NUL. If the file is UTF-16, give fileEncoding = "UTF-16"; else mend it.'
            )
        content = "".join(content.split("\n", int(skip))[int(skip) :])
        head, _ = delimited.split_rows(content, dialect, _FIRST_ROWS)
        if not head:
            raise InputError("It has no lines.")
        given = None if col_names is None else words_of(col_names)
        width = max(map(len, head))
        is_labelled = width == len(head[0]) + 1 and (header is None or bool(header))
        names = [f"V{k + 1}" for k in range(width)]
        if header or is_labelled:
            (names,), end = delimited.split_rows(content, dialect._replace(strip=True), 1)
            content = content[end:]
        names = ["row.names"] * is_labelled + (names if given is None else given)
        if len(names) < width or (len(names) > width and not fill):
            raise InputError(f"It has {width} columns but {len(names)} names. Check sep, or skip the lines above.")
        names = make_names(names) if check_names else names
        cells = delimited.split_columns(content, dialect, len(names), fill, int(nrows) if nrows > 0 else None)
        as_factors = strings_as_factors if as_is is None else not as_is
        kept, columns = [], []
        for k, (name, column, kind) in enumerate(zip(names, cells, _classes(col_classes, names), strict=True)):
            if kind != "NULL":
                kind = "character" if is_labelled and not k else kind
                kept.append(name)
                columns.append(_typed(delimited.without(column, words_of(na_strings)), name, kind, dec, as_factors))
        frame = frame_of(kept, columns)
        if row_names is ...:
            return with_row_names(frame.iloc[:, 1:], columns[0]) if is_labelled else frame
        return with_row_names(frame, row_names)


def _classes(col_classes: Any, names: list[str]) -> list[str | None]:
    kinds, of = list(text_array(col_classes)) or [None], vector(col_classes).names
    if of is None:
        return [kinds[k % len(kinds)] for k in range(len(names))]
    if set(of) - set(names):
        warn("Not all columns named in colClasses exist.")
    return [dict(zip(of, kinds, strict=True)).get(name) for name in names]


def _typed(cells: Any, name: str, kind: str | None, dec: str, as_factors: bool) -> Any:
    from pyr_ch6.rbase.files import delimited

    typed: Any
    if kind is None:
        typed = delimited.guessed(cells, dec)
    elif kind in ("character", "factor"):
        typed = cells
    elif kind == "logical":
        typed = delimited.truths_in(cells.str.strip_chars(), delimited.LOOSE_TRUTH)
    elif kind in ("numeric", "double", "integer"):
        typed = delimited.numbers_in(delimited.without(cells.str.strip_chars(), ["NA"]), dec)
        if kind == "integer" and typed is not None:
            typed = typed.cast(int) if (typed % 1 == 0).all() else None
    else:
        raise InputError(f"colClasses cannot be {kind!r}. Read column {name!r} as character, and convert it then.")
    if typed is None:
        raise InputError(f"Column {name!r} has values that are not {kind}. Change colClasses or na.strings.")
    column = delimited.pandas_column(typed)
    return text_as_factor(column) if kind == "factor" or (kind is None and as_factors) else column


def _reader(name: str, summary: str, **changed: Any) -> Callable[..., pd.DataFrame]:
    """``read_table`` with other defaults."""
    changed |= {"header": True, "quote": '"', "fill": True, "comment_char": ""}
    signature = inspect.signature(read_table)
    signature = signature.replace(
        parameters=[each.replace(default=changed.get(key, each.default)) for key, each in signature.parameters.items()]
    )

    @functools.wraps(read_table)
    def read(*arguments: Any, **settings: Any) -> pd.DataFrame:
        return read_table(**changed | signature.bind(*arguments, **settings).arguments)

    read.__name__, read.__doc__, read.__signature__ = name.replace(".", "_"), summary, signature  # type: ignore[attr-defined]
    return r_function(name, package="utils", gives="frame", r_names=_R_NAMES)(read)


read_csv = _reader("read.csv", "Read a file or a URL with commas between fields.", sep=",")
read_csv2 = _reader("read.csv2", "Read a file or a URL with semicolons and decimal commas.", sep=";", dec=",")
read_delim = _reader("read.delim", "Read a file or a URL with tabs between fields.", sep="\t")


@r_function("type.convert", package="utils")
def type_convert(x: Any, na_strings: Any = "NA", as_is: bool = True, dec: str = ".") -> Any:
    """Give text the type that ``read.table`` would."""
    import polars as pl

    from pyr_ch6.rbase.files.delimited import without

    if is_frame(x):
        return frame_of(
            column_names(x), [type_convert(each, na_strings, as_is, dec) for each in columns_of(x)], x.index
        )
    cells = without(pl.Series(text_array(x).tolist(), dtype=pl.String), words_of(na_strings))
    return pd.Series(_typed(cells, "x", None, dec, not as_is))
