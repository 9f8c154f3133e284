"""Cut delimited text into fields and give them types, by R's rules and no kinder ones."""

import io
import re
import urllib.request
from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from pyr_ch6.frames.files.delimited import regular_block
from pyr_ch6.frames.files.formats import COMPRESSIONS, suffix_of
from pyr_ch6.frames.values import LARGEST_INTEGER
from pyr_ch6.rbase.core.frame_parts import as_column
from pyr_ch6.rbase.core.values import Vector, with_nan
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.files import as_path

_URL_SECONDS = 60
_ENCODINGS = {"": "utf-8-sig", "utf-8": "utf-8-sig", "utf8": "utf-8-sig", "utf-8-bom": "utf-8-sig"}
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}
LOOSE_TRUTH = _TRUTH | {"true": True, "True": True, "false": False, "False": False}


class Dialect(NamedTuple):
    """An empty ``sep`` is any white space."""

    sep: str
    quote: str = '"'
    comment: str = ""
    strip: bool = False
    quotes_at_start: bool = False  # Base R opens a quote anywhere in a field.


def file_bytes(file: str) -> bytes:
    if not file.startswith(("http://", "https://", "ftp://")):
        return as_path(file).read_bytes()
    with urllib.request.urlopen(file, timeout=_URL_SECONDS) as reply:
        return bytes(reply.read())


def file_text(file: str, encoding: str = "") -> str:
    """The text of a file or a URL, perhaps compressed."""
    content = file_bytes(file)
    if suffix_of(file) in COMPRESSIONS:
        content = COMPRESSIONS[suffix_of(file)](io.BytesIO(content)).read()
    try:
        return io.TextIOWrapper(io.BytesIO(content), _ENCODINGS.get(encoding.lower(), encoding)).read()
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try UTF-8, latin1 or UTF-16.") from None


def split_rows(text: str, dialect: Dialect, most: int | None = None, start: int = 0) -> tuple[list[list[str]], int]:
    """The rows that are not blank from ``start`` on, and where the last one ends."""
    sep, quotes, comment, strip, at_start = dialect
    stops = re.escape(sep or " \t") + re.escape(comment) + "\n"
    if sep:
        quoted = "|".join(f"{mark}(?:[^{mark}]|{mark}{mark})*+{mark}" for mark in map(re.escape, quotes)) or "(?!)"
        field = f"((?:[^{stops}{re.escape(quotes)}]++|{quoted})*+)"
        field = f"([ \t]*+(?:{quoted})[^{stops}]*+|[^{stops}]*+)" if at_start else field
    else:
        quoted = "|".join(rf"{mark}(?:[^{mark}\\]|\\.)*+{mark}" for mark in map(re.escape, quotes)) or "(?!)"
        field = f"[ \t]*+({quoted}|[^{stops}]*+)[ \t]*+"
    line_end = f"(?:{re.escape(comment)}[^\n]*)?" * bool(comment) + r"(?:\n|\Z)"
    next_field, in_quotes = (
        re.compile(f"{field}(?:({line_end})|{re.escape(sep)})", re.DOTALL),
        re.compile(quoted, re.DOTALL),
    )
    special = re.compile(f"[{re.escape(quotes + comment)}]" if quotes or comment else "(?!)")

    def unquoted(found: re.Match[str]) -> str:
        mark, inside = found[0][0], found[0][1:-1]
        return inside.replace(mark * 2, mark) if sep else inside.replace("\\" + mark, mark)

    rows: list[list[str]] = []
    while start < len(text) and len(rows) != most:
        end = text.find("\n", start) % (len(text) + 1)
        if is_plain := not special.search(text, start, end):
            row, start = text[start:end].split(sep or None), end + 1
        else:
            row = []
            while found := next_field.match(text, start):
                row, start = [*row, found[1]], found.end()
                if found[2] is not None:
                    break
            else:
                line = text.count("\n", 0, start) + 1
                raise InputError(f"A quote in line {line:,} is never closed. If it is part of the text, give quote=''.")
        row = [cell.strip(" \t") for cell in row] if strip else row
        if row and row != [""]:
            rows.append(
                row
                if is_plain
                else [in_quotes.sub(unquoted, c) if (sep and not at_start) or in_quotes.match(c) else c for c in row]
            )
    return rows, start


def split_columns(text: str, dialect: Dialect, width: int, fill: bool, most: int | None = None) -> list[pl.Series]:
    sep, quotes, comment, strip, _ = dialect
    has_other_marks = any(mark in text for mark in (quotes + comment).replace('"', ""))
    is_simple = (
        sep
        and not has_other_marks
        and not ('"' in text and ('"' not in quotes or (strip and (' "' in text or '" ' in text))))
    )
    if is_simple and text and (block := regular_block(text, sep, width, 0)) is not None:
        columns = block.head(most or len(block)).fill_null("").get_columns()[:width]
        return [column.str.strip_chars(" \t") for column in columns] if strip else columns
    rows, _ = split_rows(text, dialect, most)
    for number, row in enumerate(rows, 1):
        if len(row) == width + 1 and not row[-1]:
            row.pop()
        if len(row) > width or (len(row) < width and not fill):
            raise InputError(
                f"Row {number:,} has {len(row)} fields, not {width}. Check sep and quote, or mend the row."
            )
        row += [""] * (width - len(row))
    return [pl.Series(cells, dtype=pl.String) for cells in (zip(*rows, strict=True) if rows else [()] * width)]


def without(cells: pl.Series, missing: Sequence[str]) -> pl.Series:
    return cells.set(cells.is_in(list(missing)).fill_null(False), None)


def numbers_in(cells: pl.Series, dec: str = ".") -> pl.Series | None:
    """None unless every cell that is not blank is a number."""
    present = without(cells.str.strip_chars(), [""])
    if dec != ".":
        present = present.str.replace_many([".", dec], ["?", "."])
    numbers = present.cast(pl.Float64, strict=False)
    unread = numbers.is_null() & present.is_not_null()
    if not unread.any():
        return numbers
    if not present.filter(unread).str.contains(r"^[-+]?0[xX][0-9a-fA-F]+$").all():
        return None
    return numbers.scatter(unread.arg_true(), [float.fromhex(cell) for cell in present.filter(unread)])


def truths_in(cells: pl.Series, words: dict[str, bool]) -> pl.Series | None:
    if not (cells.is_in(list(words)) | (cells.str.strip_chars() == "")).all():
        return None
    return cells.replace_strict(words, default=None, return_dtype=pl.Boolean)


def guessed(cells: pl.Series, dec: str = ".") -> pl.Series:
    """As ``type.convert``: the first of logical, integer, double and text that fits every cell."""
    head = cells.head(50)
    if truths_in(head, _TRUTH) is not None and (truths := truths_in(cells, _TRUTH)) is not None:
        return truths
    if numbers_in(head, dec) is None or (numbers := numbers_in(cells, dec)) is None:
        return cells
    whole = cells.str.strip_chars_start().cast(pl.Int32, strict=False)
    return whole if whole.count() == numbers.count() and not (whole < -LARGEST_INTEGER).any() else numbers


def pandas_column(column: pl.Series) -> Any:
    if column.dtype == pl.String:
        return column.to_pandas().array
    mode: Any = "logical" if column.dtype == pl.Boolean else "integer" if column.dtype.is_integer() else "double"
    numbers = column.cast(pl.Float64)
    return as_column(Vector(with_nan(numbers.to_numpy(writable=True), numbers.is_not_null().to_numpy()), mode))
