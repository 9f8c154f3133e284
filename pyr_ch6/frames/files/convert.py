"""Turn a column of cells into numbers, booleans, dates or text."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

import polars as pl

from pyr_ch6.frames.files.cells import Cells, with_nulls
from pyr_ch6.frames.files.options import Reading

_SAMPLE_ROWS, _CELLS_AT_A_TIME, _ENOUGH_DECIMALS = 1000, 100, 200
_SPACERS = "\u00a0\u202f\u2009'’"
_ACCENT_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")
_TRUTH = {"t": True, "true": True, "1": True, "1.0": True, "f": False, "false": False, "0": False, "0.0": False}


class Marks(NamedTuple):
    """How a file writes numbers. ``is_sure`` is False if nothing in it showed the decimal mark."""

    decimal: str
    is_sure: bool

    @property
    def thousands(self) -> str:
        return "," if self.decimal == "." else "."


def find_marks(first_block: pl.DataFrame, cells: Cells, reading: Reading) -> Marks:
    if reading.dec is not None or cells.separator is None:
        return Marks(reading.dec or ".", is_sure=reading.dec is not None)
    with_point = with_comma = 0
    sample = first_block.head(_SAMPLE_ROWS)
    n_rows = max(_CELLS_AT_A_TIME // sample.width, 1)
    # Where commas separate the fields, one decimal point settles it.
    enough = 1 if cells.separator == "," else _ENOUGH_DECIMALS
    for start in range(0, sample.height, n_rows):
        text = "\n".join(filter(None, (cell for row in sample.slice(start, n_rows).rows() for cell in row[:-1])))
        with_point += _n_decimals(text, ".", ",")
        with_comma += 0 if cells.separator == "," else _n_decimals(text, ",", ".")
        if with_point + with_comma >= enough:
            break
    if with_point or with_comma:
        return Marks("." if with_point >= with_comma else ",", is_sure=True)
    return Marks("," if cells.separator == ";" else ".", is_sure=False)


def _n_decimals(lines: str, mark: str, other: str) -> int:
    """Count the numbers in which the mark cannot be separating thousands."""
    if mark not in lines:
        return 0
    thousands = rf"[1-9]\d{{0,2}}[{mark}]\d{{3}}[^\S\n]*$"
    decimal = rf"(?:\d*|\d{{1,3}}(?:[{other}{_SPACERS}]\d{{3}})+)[{mark}]\d+(?:[eE][-+]?\d+)?"
    return len(re.findall(rf"(?m)^[^\S\n]*[-+−]?(?!{thousands}){decimal}[^\S\n]*$", lines))


class Column(NamedTuple):
    """One column's cells, with all that is needed to read them and to point at one."""

    name: str
    cells: pl.Series
    lines: pl.Series
    unit: str
    marks: Marks
    reading: Reading

    def present(self) -> pl.Series:
        """The trimmed cells, null where blank or missing."""
        return with_nulls(self.cells.str.strip_chars(), ["", *(text.strip() for text in self.reading.missing_texts)])

    def plain_numbers(self) -> pl.Series | None:
        """The short way, for a column that holds nothing but numbers as Python writes them."""
        if self.marks.decimal != "." or not self.cells.head(5).cast(pl.Float64, strict=False).count():
            return None
        cells = self.cells if self.reading.na_strings == "NA" else with_nulls(self.cells, self.reading.missing_texts)
        numbers = cells.cast(pl.Float64, strict=False)
        n_failed = numbers.null_count() - cells.null_count()
        if n_failed and n_failed != cells.is_in(self.reading.missing_texts).sum():
            return None
        return _whole_if_written_so(numbers, cells)

    def numbers(self) -> pl.Series:
        """Null where a cell is not a number."""
        if (numbers := self.plain_numbers()) is not None:
            return numbers
        cells, (decimal, is_sure) = self.present().str.replace("−", "-", literal=True), self.marks
        group = f"[{_SPACERS}{self.marks.thousands if is_sure else ''}]"
        is_grouped = cells.str.contains(rf"^[-+]?[1-9]\d{{0,2}}({group}\d{{3}})+([{decimal}]\d*)?$").fill_null(False)
        if decimal == ",":
            cells = cells.set(cells.str.contains(".", literal=True).fill_null(False) & ~is_grouped, None)
        if is_grouped.any():
            cells = cells.str.replace_all(group, "").zip_with(is_grouped, cells)
        cells = cells.str.replace(",", ".", literal=True) if decimal == "," else cells
        return _whole_if_written_so(cells.cast(pl.Float64, strict=False), cells)

    def booleans(self) -> pl.Series:
        return self.present().str.to_lowercase().replace_strict(_TRUTH, default=None, return_dtype=pl.Boolean)

    def dates(self) -> pl.Series:
        """From year-month-day, the one spelling that cannot be misread. Dates, unless any has a time."""
        cells = self.present().str.replace_all("/", "-", literal=True).str.replace("T", " ", literal=True)
        cells = cells.set(~cells.str.contains(r"^\d{4}-").fill_null(True), None)
        cells = cells.str.replace("Z$", "+00:00")
        patterns = ["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M:%S%.f%#z"]
        days, *times = (
            cells.str.to_datetime(pattern, strict=False, time_unit="us").dt.replace_time_zone(None)
            for pattern in patterns
        )
        moments: pl.Series = pl.select(pl.coalesce(days, *times)).to_series()
        return moments.dt.date() if moments.count() == days.count() else moments

    def text(self, levels: Sequence[str] = ()) -> pl.Series:
        """As in R, an empty field of a text file is a level. A model's ``levels`` count whatever they look like."""
        cells = (self.cells.str.strip_chars() if self.reading.strip_white else self.cells).fill_null("")
        missing = [*self.reading.missing_texts, *([""] if levels or self.unit == "row" else [])]
        trimmed = {level.strip() if self.reading.strip_white else level: level for level in levels}
        # Some systems write an accent as a character of its own, and the two spellings look the same.
        accented = {normalize(form, text): level for text, level in trimmed.items() for form in _ACCENT_FORMS}
        respelt = {text: level for text, level in (accented | trimmed).items() if text != level}
        cells = with_nulls(cells, [text for text in missing if text not in levels and text not in respelt])
        return cells.replace(respelt) if respelt else cells

    def first_of(self, rows: pl.Series) -> str:
        """Quote the first of some cells, and say where it stands."""
        row: Any = rows.arg_max()
        return f"{(self.cells[row] or '').strip()!r:.50} in {self.unit} {self.lines[row]:,}"

    def unread(self, values: pl.Series) -> pl.Series:
        """Which cells hold something that a conversion could not read."""
        return values.is_null() & self.present().is_not_null() if values.has_nulls() else values.is_null()


def _whole_if_written_so(numbers: pl.Series, cells: pl.Series) -> pl.Series:
    if cells.head(5).cast(pl.Int64, strict=False).count() < numbers.head(5).count():
        return numbers
    whole = cells.cast(pl.Int64, strict=False)
    return whole if whole.null_count() == numbers.null_count() else numbers
