"""A table as cells of text, and finding its header among the first rows of a file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from pyr_ch6.frames.files.options import Reading
from pyr_ch6.runtime.errors import InputError, warn

HEAD_ROWS = 200
LINE = "line"

_MOST_TITLE_ROWS = 30
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def last_line(self) -> int:
        return self.line + "".join(self.cells).count("\n")

    @property
    def filled(self) -> list[int]:
        return [position for position, cell in enumerate(self.cells) if cell.strip()]

    @property
    def numbers(self) -> set[int]:
        return {position for position, cell in enumerate(self.cells) if _NUMBER.fullmatch(cell.strip())}


class Header(NamedTuple):
    """``names`` has one per field, "" where there is none. The data starts after the row at ``position``."""

    names: list[str]
    position: int
    has_row_names: bool = False


@dataclass(frozen=True)
class Cells:
    """Each of the one or more blocks has the columns "0", "1", ..., null where empty, and the file's ``LINE``.

    ``separator`` is None for a spreadsheet, and ``dates`` are the positions of its columns of dates.
    """

    header: Header
    blocks: Iterator[pl.DataFrame]
    separator: str | None
    dates: frozenset[int] = frozenset()

    @property
    def unit(self) -> str:
        return "row" if self.separator is None else "line"


def find_header(head: Sequence[Row], reading: Reading) -> Header:
    used = [position for position, row in enumerate(head) if "".join(row.cells).strip()]
    if not used:
        raise InputError("It holds no table.")
    position = used[0] if reading.skip is not None or not reading.header else _below_titles(head, used)
    if position != used[0]:
        first = head[used[0]]
        warn(
            f"The column names are taken from line {head[position].line}, and what stands above "
            f"({first.cells[first.filled[0]]!r:.50}) as a title. To choose for yourself, use the option skip."
        )
    rows = [head[k] for k in used if k > position]
    if not reading.header:
        return Header([f"V{k + 1}" for k in range(max(len(head[k].cells) for k in used))], position - 1)
    names = [cell.strip() for cell in head[position].cells]
    if rows and head[position].numbers >= rows[0].numbers > set():
        warn(f"Line {head[position].line} looks like data, but is taken as the column names. See the option header.")
    is_one_short = bool(rows) and all(len(row.cells) == len(names) + 1 for row in rows[:4])
    if is_one_short and any(row.cells[-1].strip() for row in rows):
        return Header(["", *names], position, has_row_names=True)
    return Header([*names, ""] if is_one_short else names, position)


def _below_titles(head: Sequence[Row], used: list[int]) -> int:
    """The first row that spans the table, if it reads as names. Otherwise the very first, as in R."""
    lower_rows = used[len(used) // 2 :][-_MOST_TITLE_ROWS:]
    columns = {column for position in lower_rows for column in head[position].filled}
    for place, position in enumerate(used[:_MOST_TITLE_ROWS]):
        row, later = head[position], used[place + 1 :]
        # Above row names the header is empty, or one field short.
        names_all = len(row.filled) == len(columns) - 1 and (not row.cells[0].strip() or len(row.cells) < len(columns))
        is_sparse = len(row.filled) <= len(columns) // 2 and not names_all
        if not is_sparse and not (len(row.filled) <= 2 and _names_follow_a_gap(head, position, later)):
            return used[0] if row.numbers or not later else position
    return used[0]


def _names_follow_a_gap(head: Sequence[Row], position: int, later: list[int]) -> bool:
    """In a narrow table, only an empty row and then words above numbers show that this row is not the header."""
    for above, names, data in zip([position, *later], later[:_MOST_TITLE_ROWS], later[1:], strict=False):
        if names > above + 1:
            words = {head[names].cells[k].strip() for k in head[data].numbers if k in head[names].filled}
            return not head[names].numbers and bool(words - {"NA"}) and not head[above + 1].filled
    return False


def block_of(rows: Iterable[Row], width: int) -> pl.DataFrame:
    """Rows of any length as a block. As in R, a short row is padded; a long one, which R wraps, is an error."""
    padded, lines, short = [], [], []
    for line, cells in rows:
        if len(cells) <= 1 and not "".join(cells).strip() and (width > 1 or not cells):
            continue
        if any(cell.strip() for cell in cells[width:]):
            raise InputError(
                f"Line {line:,} has {len(cells):,} fields, but the header has {width:,}. Put text that holds the "
                "separator in double quotes, or use the options sep and skip."
            )
        if len(cells) < width and any(cells):
            short.append(line)
        padded.append(cells[:width] + [""] * (width - len(cells)))
        lines.append(line)
    if short:
        others = f" and {len(short) - 1:,} more have" if len(short) > 1 else " has"
        warn(f"Line {short[0]:,}{others} fewer fields than the header. As in R, the last are taken as empty.")
    columns = zip(*padded, strict=True) if padded else [()] * width
    series = [pl.Series(str(k), [cell or None for cell in column], pl.String) for k, column in enumerate(columns)]
    return pl.DataFrame([*series, pl.Series(LINE, lines, pl.Int64)])


def with_nulls(cells: pl.Series, missing: list[str]) -> pl.Series:
    is_missing = cells.is_in(missing).fill_null(False)
    return cells.clear(1).zip_with(is_missing, cells) if is_missing.any() else cells


def is_empty(block: pl.DataFrame) -> pl.Series | None:
    """Which rows hold nothing but spaces. None if no row does."""
    empty = None
    for position in range(block.width - 1):
        cells = block.to_series(position)
        if not cells.has_nulls() and "!" <= str(cells.min()) <= str(cells.max()) < "\x7f":
            return None  # No cell so much as starts with a space.
        is_blank = cells.str.strip_chars().fill_null("") == ""
        empty = is_blank if empty is None else empty & is_blank
        if not empty.any():
            return None
    return empty
