"""Give all the cells of a file their names and types."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import polars as pl

from pyr_ch6.frames.files import guess
from pyr_ch6.frames.files.cells import Cells, is_empty
from pyr_ch6.frames.files.convert import Column, find_marks
from pyr_ch6.frames.files.names import make_names
from pyr_ch6.frames.files.options import Doubt, Reading
from pyr_ch6.frames.labelled import DataFrame, named_rows
from pyr_ch6.runtime.arrays import Bools
from pyr_ch6.runtime.errors import InputError, listing, suggestion
from pyr_ch6.runtime.threads import Progress, run_tasks

_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)


class Typed(NamedTuple):
    frame: pl.DataFrame
    row_names: pl.Series | None
    doubts: list[Doubt]


def first_rows(blocks: Iterable[pl.DataFrame], most: int | None) -> Iterator[pl.DataFrame]:
    for block in blocks:
        yield block if most is None else block.head(most)
        if most is not None and (most := most - block.height) <= 0:
            return


def _without_empty_rows(block: pl.DataFrame) -> pl.DataFrame:
    return block if (empty := is_empty(block)) is None else block.filter(~empty)


def typed(cells: Cells, reading: Reading) -> Typed:
    blocks: list[pl.DataFrame] = []
    with Progress("Reading", None) as progress:
        for block in first_rows(map(_without_empty_rows, cells.blocks), reading.nrows):
            blocks.append(block)
            progress.show_time()
    table, marks = pl.concat(blocks), find_marks(blocks[0], cells, reading)
    header = cells.header.names
    # A separator at the end of each line, or an empty column beside the table, is no column.
    positions = [k for k, name in enumerate(header) if name or table[str(k)].str.contains(r"\S").any()]
    titles = [header[k] for k in positions[cells.header.has_row_names :]]
    names = [""] * cells.header.has_row_names + (make_names(titles) if reading.check_names else titles)
    if len(set(names)) < len(names):
        repeated = listing(name for name, count in Counter(names).items() if count > 1)
        raise InputError(f"More than one column is named {repeated}. Rename one, or leave check_names on.")
    *fields, lines = table.get_columns()
    columns = {
        name: Column(name, fields[k], lines, cells.unit, marks, reading)
        for k, name in zip(positions, names, strict=True)
    }
    name_of = {header[k]: name for k, name in zip(positions, names, strict=True)} | {name: name for name in names}
    classes = {_known(name, name_of, "col_classes"): kind for name, kind in (reading.col_classes or {}).items()}
    dated = {name for k, name in zip(positions, names, strict=True) if k in cells.dates}

    def convert(column: Column, stop: Bools) -> tuple[pl.Series, Doubt | None]:
        if column.name in classes:
            return guess.declared(column, classes[column.name], "col_classes asks for"), None
        if column.name in dated:
            try:
                return guess.declared(column, "Date", "its other cells hold"), None
            except InputError as error:
                return column.text(), Doubt(column.name, str(error), is_error=True)
        return guess.guessed(column)

    labelling = _labelling_column(0 if cells.header.has_row_names else None, reading, names, name_of)
    wanted = [column for name, column in columns.items() if name != labelling and classes.get(name) != "NULL"]
    results = run_tasks(convert, wanted, label="Reading", steps=table.height * len(wanted) if table.height > 1e4 else 0)
    frame = pl.DataFrame([values.alias(column.name) for column, (values, _) in zip(wanted, results, strict=True)])
    doubts = [doubt for _, doubt in results if doubt]
    _refuse_totals(list(columns.values()), frame)
    if names[0] in frame.columns and not header[positions[0]] and frame[names[0]].is_unique().all():
        message = f"The first column has no name. As in R it becomes {names[0]!r}, which '.' in a formula includes."
        doubts.append(Doubt(names[0], f"{message} If it only labels the rows, set the option row_names to 0."))
    return Typed(frame, None if labelling is None else _row_names(columns[labelling]), doubts)


def _known(name: str, name_of: dict[str, str], option: str) -> str:
    if name not in name_of:
        raise InputError(f"{option} names {name!r}, which is not a column. {suggestion(name, name_of, 'columns')}")
    return name_of[name]


def _labelling_column(default: int | None, reading: Reading, names: list[str], name_of: dict[str, str]) -> str | None:
    chosen = default if reading.row_names is None else reading.row_names
    if isinstance(chosen, int) and chosen >= len(names):
        raise InputError(f"row_names is {chosen}, but the columns count from 0 to {len(names) - 1}.")
    return names[chosen] if isinstance(chosen, int) else chosen and _known(chosen, name_of, "row_names")


def _row_names(column: Column) -> pl.Series:
    labels = column.cells.str.strip_chars().fill_null("")
    if not labels.is_unique().all():
        why = "row_names makes" if column.name else "The header is one field short, which as in R makes"
        raise InputError(
            f"{why} a column the row names, but {column.first_of(~labels.is_first_distinct())} is repeated. "
            "Name every column in the header, and choose one whose values differ."
        )
    whole = labels.cast(pl.Int64, strict=False)
    return (whole if whole.cast(pl.String).equals(labels) else labels).alias(column.name)


def _refuse_totals(columns: list[Column], frame: pl.DataFrame) -> None:
    """A last row of sums would pass for an outlier."""
    for column in columns if frame.height > 2 else ():
        last = column.cells[-1] or ""
        if _TOTAL.fullmatch(last.strip()) and column.cells.eq(last).sum() == 1:
            raise InputError(
                f"The last row, with {last!r} in {column.unit} {column.lines[-1]:,}, looks like totals. "
                f"Delete it, or set the option nrows to {frame.height - 1}."
            )


def in_pandas(frame: pl.DataFrame, row_names: pl.Series | None) -> DataFrame:
    """Polars' own conversion turns whole numbers with gaps into floats."""
    import pandas as pd

    text = pd.Series([""]).dtype  # It depends on pandas' version and options.
    columns = {column.name: _pandas_column(column, text) for column in frame}
    if row_names is None:
        return named_rows(columns)
    return named_rows(columns, row_names.to_numpy(), row_names.name or None)


def _pandas_column(column: pl.Series, text: Any) -> Any:
    import pandas as pd

    if isinstance(column.dtype, pl.Enum):
        codes = column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        return pd.Categorical.from_codes(codes, pd.Index(column.dtype.categories.to_list()))
    if column.has_nulls() and column.dtype in (pl.Int64, pl.Boolean):
        masked: Any = pd.arrays.IntegerArray if column.dtype == pl.Int64 else pd.arrays.BooleanArray
        return masked(column.fill_null(strategy="zero").to_numpy(), column.is_null().to_numpy())
    if column.dtype == pl.String and isinstance(text, pd.StringDtype):
        return text.__from_arrow__(column.to_arrow())  # type: ignore[attr-defined]
    return column.to_list() if column.dtype == pl.Date else column.to_numpy()
