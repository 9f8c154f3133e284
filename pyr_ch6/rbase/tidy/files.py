"""The readers of readr and data.table, each with its own idea of types and names."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.cells import single, words_of
from pyr_ch6.rbase.core.frame_parts import frame_of
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import DataTable, Tibble
from pyr_ch6.rbase.core.values import vector
from pyr_ch6.rbase.frames.data_frames import text_as_factor
from pyr_ch6.rbase.tidy.groups import grouped_by
from pyr_ch6.rbase.tidy.tibbles import repaired
from pyr_ch6.rbase.vectors.dates import as_date
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "col_character", "col_double", "col_factor", "col_integer", "col_logical", "col_number", "col_skip", "cols",
    "fread", "readr_read_csv", "readr_read_delim", "readr_read_tsv",
]  # fmt: skip

_SETTINGS = ("col_names", "col_types", "trim_ws", "n_max", "guess_max", "show_col_types", "escape_double")
AS_WRITTEN = {name: name for name in _SETTINGS}
_TYPE_LETTERS = {"character": "c", "double": "d", "integer": "i", "logical": "l", "number": "n", "skip": "_"}
_TRUTH = {
    "T": True,
    "TRUE": True,
    "True": True,
    "true": True,
    "F": False,
    "FALSE": False,
    "False": False,
    "false": False,
}
_TIME = r"^(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d(:?\d\d){0,2}\S*|\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?)$"


def _column_type(kind: str) -> Callable[[], str]:
    def letter() -> str:
        return _TYPE_LETTERS[kind]

    letter.__name__, letter.__doc__ = f"col_{kind}", f"A column's type for ``col_types``: {kind}."
    return r_function(letter.__name__, package="readr")(letter)


col_character, col_double, col_integer, col_logical, col_number, col_skip = map(_column_type, _TYPE_LETTERS)


@r_function("col_factor", package="readr")
def col_factor(levels: Any = None) -> Any:
    """A column's type for ``col_types``: factor, by default with the levels in order of appearance."""
    return "f" if levels is None else tuple(words_of(levels))


@r_function("cols", package="readr")
def cols(*items: Any, **named: Any) -> Any:
    """The columns' types, by name."""
    return {item.name or k: item.value for k, item in enumerate(dots(items, named), 1)}


def column_titles(col_names: Any, header: list[str], prefix: str) -> list[str]:
    read = vector(col_names)
    given = words_of(read) if read.mode == "character" else header if read.data[0] else []
    return repaired(given + [f"{prefix}{k + 1}" for k in range(len(given), len(header))])


def has_header(col_names: Any) -> bool:
    return vector(col_names).mode == "logical" and bool(vector(col_names).data[0])


def _guess(cells: Any) -> str:
    from pyr_ch6.rbase.files.delimited import numbers_in

    present = cells.drop_nulls()
    if not len(cells):
        return "c"
    if present.is_in(list(_TRUTH)).all():
        return "l"
    if not present.str.contains(r"^0\d").any():
        if numbers_in(present.head(50)) is not None and numbers_in(present) is not None:
            return "d"
        if present.str.contains(r"^-?(\d[\d,]*(\.\d*)?|\.\d+)$").all():
            return "n"
    return (
        "D"
        if present.str.contains(r"^\d{4}[-/]\d\d[-/]\d\d$").all()
        else "T"
        if present.str.contains(_TIME).all()
        else "c"
    )


def _readr_column(cells: Any, kind: Any, name: str) -> Any:
    import polars as pl

    from pyr_ch6.rbase.files.delimited import pandas_column

    kind = _guess(cells) if kind == "?" else kind
    if kind == "f" or isinstance(kind, tuple):
        levels = cells.drop_nulls().unique(maintain_order=True).to_list() if kind == "f" else list(kind)
        return pd.Categorical.from_codes(pd.Index(levels).get_indexer(cells.to_list()), pd.Index(levels, dtype=str))
    if kind == "D":
        return as_date(np.array(cells.str.replace_all("/", "-").to_list(), dtype=object), "%Y-%m-%d")
    if kind == "T":
        raise InputError(f"Column {name!r} holds times, which are not offered. Read it as text, with col_types.")
    converters = {
        "c": lambda: cells,
        "l": lambda: cells.replace_strict(_TRUTH | {"1": True, "0": False}, default=None, return_dtype=pl.Boolean),
        "i": lambda: cells.cast(pl.Int32, strict=False),
        "d": lambda: cells.cast(pl.Float64, strict=False),
        "n": lambda: cells.str.replace_all(",", "").str.extract(r"(-?(\d+\.?\d*|\.\d+))").cast(pl.Float64),
    }
    if kind not in converters:
        raise InputError(f"col_types cannot be {kind!r} for column {name!r}. Use one of c, d, i, l, n, f, D and _.")
    typed = converters[kind]()
    if typed.null_count() > cells.null_count():
        warn(f"Some values of column {name!r} do not fit its type. As in R, they are NA.")
    return pandas_column(typed)


def _content(file: Any, skip: Any) -> str:
    from pyr_ch6.rbase.files.delimited import file_text

    text = file if "\n" in file else file_text(file)
    return "".join(text.split("\n", int(skip))[int(skip) :])


def _readr(file: Any, delim: str | None, col_names: Any, col_types: Any, **settings: Any) -> Tibble:
    from pyr_ch6.frames.files.formats import naming_the_file
    from pyr_ch6.rbase.files import delimited

    with naming_the_file(source := single(file, "file")):
        text = _content(source, settings["skip"])
        dialect = delimited.Dialect(
            delim or _separator(text), settings["quote"], settings["comment"], settings["trim_ws"], True
        )
        head, end = delimited.split_rows(text, dialect, 1)
        names = column_titles(col_names, head[0] if head else [], "X")
        most = None if settings["n_max"] is None or settings["n_max"] == np.inf else int(settings["n_max"])
        cells = delimited.split_columns(text[end:] if has_header(col_names) else text, dialect, len(names), True, most)
        types = dict(enumerate(col_types, 1)) if isinstance(col_types, str | tuple) else col_types or {}
        columns = {}
        for k, (name, each) in enumerate(zip(names, cells, strict=True), 1):
            kind = types.get(name, types.get(k, types.get(".default", "?")))
            if kind not in ("_", "-"):
                each = each.str.strip_chars(" \t") if settings["trim_ws"] else each
                columns[name] = _readr_column(delimited.without(each, words_of(settings["na"])), kind, name)
    return grouped_by(frame_of(list(columns), list(columns.values())), ())


def _separator(text: str) -> str:
    from pyr_ch6.frames.files.delimited import likeliest_separator

    return likeliest_separator(text[:100_000].splitlines(keepends=True)[:100])


def _readr_reader(name: str, summary: str, separator: str) -> Callable[..., Tibble]:
    def read(
        file: Any,
        col_names: Any = True,
        col_types: Any = None,
        *,
        delim: str | None = separator,
        na: Any = None,
        quote: str = '"',
        comment: str = "",
        trim_ws: bool = True,
        skip: int = 0,
        n_max: Any = None,
        guess_max: Any = None,
        progress: Any = None,
        show_col_types: Any = None,
        escape_double: Any = None,
    ) -> Tibble:
        settings = {"quote": quote, "comment": comment, "trim_ws": trim_ws, "skip": skip, "n_max": n_max}
        return _readr(file, delim, col_names, col_types, na=["", "NA"] if na is None else na, **settings)

    read.__name__, read.__doc__ = f"readr_{name}", summary
    return r_function(name, package="readr", gives="frame", r_names=AS_WRITTEN)(read)


readr_read_csv = _readr_reader("read_csv", "Read a tibble from a file or a URL with commas between fields.", ",")
readr_read_tsv = _readr_reader("read_tsv", "Read a tibble from a file or a URL with tabs between fields.", "\t")


@r_function(
    "read_delim",
    package="readr",
    gives="frame",
    r_names=AS_WRITTEN,
    lacks=("locale", "escape_backslash", "col_select"),
)
def readr_read_delim(file: Any, delim: str | None = None, *, trim_ws: bool = False, **settings: Any) -> Tibble:
    """Read a tibble from a file or a URL with any separator. The other settings are those of ``read_csv``."""
    return readr_read_csv(file, delim=delim, trim_ws=trim_ws, **settings)


@r_function(
    "fread",
    package="data.table",
    gives="frame",
    r_names={"strings_as_factors": "stringsAsFactors", "show_progress": "showProgress"},
)
def fread(
    input: Any = None,
    file: Any = None,
    *,
    sep: str = "auto",
    nrows: Any = None,
    header: Any = "auto",
    na_strings: Any = "NA",
    strings_as_factors: bool = False,
    skip: int = 0,
    col_names: Any = None,
    show_progress: Any = None,
    data_table: bool = True,
) -> pd.DataFrame:
    """Read a delimited file or a URL as data.table does."""
    from pyr_ch6.frames.files.formats import naming_the_file
    from pyr_ch6.rbase.files import delimited

    with naming_the_file(source := single(file or input, "input")):
        text = _content(source, skip)
        sep = _separator(text) if sep == "auto" else sep
        is_spaced = sep == " " or (sep not in text.partition("\n")[0] and " " in text.partition("\n")[0].strip())
        dialect = delimited.Dialect("" if is_spaced else sep, strip=True, quotes_at_start=True)
        head, _ = delimited.split_rows(text, dialect, 1)
        width, missing = len(head[0]) if head else 0, words_of(na_strings)
        most = None if nrows is None or not 0 <= nrows < np.inf else int(nrows) + 1
        cells = delimited.split_columns(text, dialect, width, False, most)
        cells = _with_quotes_doubled(cells, text)
        if header == "auto":
            is_text = [not re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?|NA|", each[0]) for each in cells]
            are_numbers = [_fread_column(each[1:], missing).dtype.kind in "biuf" for each in cells]
            header = any(a and b for a, b in zip(is_text, are_numbers, strict=True)) or all(is_text)
        names = [(header and each[0]) or f"V{k}" for k, each in enumerate(cells, 1)]
        columns = [_fread_column(each[1:] if header else each[: most and most - 1], missing) for each in cells]
    columns = list(map(_as_fread_factor, columns)) if strings_as_factors else columns
    frame = frame_of(names if col_names is None else words_of(col_names), columns)
    return DataTable(frame) if data_table else frame


def _as_fread_factor(column: Any) -> Any:
    """data.table sorts levels by their code points, so that capitals come first."""
    made = text_as_factor(column)
    return made.reorder_categories(sorted(made.categories)) if isinstance(made, pd.Categorical) else made


def _with_quotes_doubled(columns: list[Any], text: str) -> list[Any]:
    """data.table leaves ``""`` inside a quoted field as it stands."""
    if not any(cells.str.contains('"', literal=True).any() for cells in columns):
        return columns
    quoted = {field.replace('""', '"'): field for field in re.findall(r'"((?:[^"]++|"")*+)"', text) if '"' in field}
    return [cells.replace(quoted) for cells in columns]


def _fread_column(cells: Any, missing: list[str]) -> Any:
    from pyr_ch6.rbase.files import delimited

    cells = delimited.without(cells, missing)
    words = {word: truth for word, truth in _TRUTH.items() if len(word) > 1}
    if (truths := delimited.truths_in(cells, words)) is not None:
        return delimited.pandas_column(truths)
    present = delimited.without(cells, [""])
    if present.drop_nulls().str.contains(r"^\d{4}-\d\d-\d\d$").all():
        return _readr_column(present, "D", "")
    typed = delimited.guessed(cells)
    return delimited.pandas_column(cells if typed.dtype.to_python() is bool else typed)
