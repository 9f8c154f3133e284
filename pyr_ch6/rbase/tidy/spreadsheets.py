"""readxl's ``read_excel``."""

import datetime
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.cells import single, words_of
from pyr_ch6.rbase.core.frame_parts import frame_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Tibble
from pyr_ch6.rbase.core.values import vector
from pyr_ch6.rbase.tidy.files import AS_WRITTEN, column_titles, has_header
from pyr_ch6.rbase.tidy.groups import grouped_by
from pyr_ch6.runtime.errors import InputError

__all__ = ["read_excel"]


@r_function("read_excel", "read_xlsx", "read_xls", package="readxl", gives="frame", r_names=AS_WRITTEN)
def read_excel(
    path: Any,
    sheet: Any = None,
    *,
    col_names: Any = True,
    na: Any = "",
    trim_ws: bool = True,
    skip: int = 0,
    n_max: Any = None,
) -> Tibble:
    """Read a tibble from a spreadsheet's first sheet, or from one by name or position."""
    from python_calamine import CalamineError, CalamineWorkbook

    from pyr_ch6.frames.files.formats import naming_the_file
    from pyr_ch6.runtime.files import as_path

    with naming_the_file(source := single(path, "path")), as_path(source).open("rb") as file:
        try:
            book = CalamineWorkbook.from_filelike(file)
            page = (
                book.get_sheet_by_name(sheet)
                if isinstance(sheet, str)
                else book.get_sheet_by_index(int(sheet or 1) - 1)
            )
        except (CalamineError, IndexError) as error:
            raise InputError(f"It is no spreadsheet, or lacks that sheet: {error}.") from error
        rows = page.to_python()[max(int(skip) - (page.start or (0, 0))[0], 0) :]
    rows = rows[next((k for k, row in enumerate(rows) if any(cell != "" for cell in row)), len(rows)) :]
    rows = [[cell.strip(" \t") if trim_ws and isinstance(cell, str) else cell for cell in row] for row in rows]
    names = column_titles(col_names, [_cell_text(cell) for cell in rows[0]] if rows else [], "...")
    rows, missing = (
        rows[has_header(col_names) :][: None if n_max is None else int(min(n_max, len(rows)))],
        ["", *words_of(na)],
    )
    columns = [[None if _cell_text(row[k]) in missing else row[k] for row in rows] for k in range(len(names))]
    return grouped_by(frame_of(names, list(map(_sheet_column, columns, names))), ())


def _cell_text(cell: Any) -> str:
    return (
        str(cell).upper()
        if isinstance(cell, bool)
        else repr(cell).removesuffix(".0")
        if isinstance(cell, float)
        else str(cell)
    )


def _sheet_column(cells: list[Any], name: str) -> Any:
    """readxl guesses from the first thousand cells, and makes NA of later ones that do not fit."""
    first = {type(cell) for cell in cells[:1000] if cell is not None}
    if first & {datetime.date, datetime.datetime, datetime.time, datetime.timedelta}:
        if first - {datetime.date, datetime.datetime}:
            raise InputError(f"Column {name!r} holds times, or mixes dates with other values. That is not offered.")
        return pd.to_datetime(cells).array
    if str in first:
        return np.array([None if cell is None else _cell_text(cell) for cell in cells], dtype=object)
    numbers = np.array([_cell_number(cell) for cell in cells], dtype=float)
    return (
        numbers
        if first - {bool}
        else vector(numbers).holding(np.where(np.isnan(numbers), np.nan, numbers != 0), "logical")
    )


def _cell_number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError):
        return np.nan
