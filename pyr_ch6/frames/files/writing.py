"""Write a table a block at a time, in the format that the file's name implies."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

import polars as pl

from pyr_ch6.frames.files.formats import COLUMNAR, COMPRESSIONS, PARQUET, suffix_of
from pyr_ch6.frames.values import FEW_STRINGS
from pyr_ch6.runtime.errors import InputError, listing
from pyr_ch6.runtime.files import as_path

_TEXT = (".csv", ".tsv", ".txt", "")
_FORMULA = r"^\s*[=+\-@].|^[\t\r]"
_HARMLESS = r"^\s*[-+]?[\d.,]+([eE][-+]?\d+)?\s*$"
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 2**20, 2**14, 32_767


def side_by_side(kept: pl.DataFrame, results: Sequence[tuple[str, pl.Series | pl.DataFrame]]) -> pl.DataFrame:
    """Each result comes with a name: a vector's own, or the prefix of a matrix's columns."""
    columns = {column.name: column for column in kept}
    for prefix, result in results:
        for column in [result] if isinstance(result, pl.Series) else result:
            name = prefix if isinstance(result, pl.Series) else f"{prefix}.{column.name}"
            while name in columns:
                name += "_"
            columns[name] = column
    return pl.DataFrame(columns)


def check_format(path: str) -> None:
    if _plain_suffix(path) not in _TEXT and suffix_of(path) not in (*COLUMNAR, ".xlsx"):
        endings = listing([".csv", ".tsv", ".csv.gz", ".parquet", ".arrow", ".xlsx"])
        raise InputError(f"Cannot tell which format {path!r} should have. End its name in one of {endings}.")


def _plain_suffix(path: str) -> str:
    return suffix_of(as_path(path).stem) if suffix_of(path) in COMPRESSIONS else suffix_of(path)


def write_blocks(blocks: Iterator[pl.DataFrame], file: BinaryIO, path: str, verbatim: bool) -> None:
    """``path`` gives the format. Unless ``verbatim``, CSV text that a spreadsheet would run gets an apostrophe."""
    suffix = suffix_of(path)
    try:
        if suffix == ".xlsx":
            _write_workbook(blocks, file)
        elif suffix in COLUMNAR:
            from pyr_ch6.frames.files import columnar

            columnar.write(blocks, file, suffix in PARQUET)
        else:
            with COMPRESSIONS[suffix](file, "wb") if suffix in COMPRESSIONS else contextlib.nullcontext(file) as text:
                _write_text(blocks, text, "\t" if _plain_suffix(path) == ".tsv" else ",", verbatim)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"Cannot write the predictions: {str(error).splitlines()[0]}") from error


def _write_text(blocks: Iterable[pl.DataFrame], file: BinaryIO, separator: str, verbatim: bool) -> None:
    for position, block in enumerate(blocks):
        if not verbatim:
            names = _defused(pl.Series(block.columns))
            block = pl.DataFrame([_defused(column).alias(name) for column, name in zip(block, names, strict=True)])
        # A missing value in a lone column must not become an empty line, which readers skip.
        options: Any = {"separator": separator, "null_value": "NA", "include_header": not position}
        file.write(block.write_csv(**options).encode())


def _defused(column: pl.Series) -> pl.Series:
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return column
    few = column.dtype.categories if isinstance(column.dtype, pl.Enum) else column
    if len(few) <= FEW_STRINGS and all(not text or text[0].isalnum() for text in few.to_list()):
        return column
    text = column.cast(pl.String)
    would_run = (text.str.contains(_FORMULA) & ~text.str.contains(_HARMLESS)).fill_null(False)
    return ("'" + text).zip_with(would_run, text).alias(column.name) if would_run.any() else column


def _write_workbook(blocks: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    with tempfile.TemporaryDirectory() as folder:
        options = {"constant_memory": True, "nan_inf_to_errors": True, "remove_timezone": True, "tmpdir": folder}
        with Workbook(file, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as workbook:
            sheet, n_rows = workbook.add_worksheet("predictions"), 0
            for block in blocks:
                rows = block.rows() if n_rows else [tuple(block.columns), *block.rows()]
                if n_rows + len(rows) > _SHEET_ROWS or block.width > _SHEET_COLUMNS:
                    raise InputError(f"A sheet holds {_SHEET_ROWS:,} rows of {_SHEET_COLUMNS:,}. Write CSV or Parquet.")
                for row in rows:
                    for column, value in enumerate(row):
                        _write_cell(sheet, n_rows, column, value)
                    n_rows += 1


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    if isinstance(value, str | list | dict | bytes):
        if len(text := str(value)) > _CELL_CHARACTERS:
            raise InputError(f"A cell holds {_CELL_CHARACTERS:,} characters, and row {row + 1:,} has more. Write CSV.")
        sheet.write_string(row, column, text)  # Never as a formula or a link.
    else:
        sheet.write(row, column, value)
