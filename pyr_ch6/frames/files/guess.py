"""Give a column the type that R would, and doubt it where a slip in the file has made text of numbers."""

import re
import unicodedata

import polars as pl

from pyr_ch6.frames.files.convert import Column
from pyr_ch6.frames.files.options import ColumnClass, Doubt, Reading
from pyr_ch6.rmath.collation import sorted_as_r
from pyr_ch6.runtime.errors import InputError

_MOST_LEVELS_OF_DIGITS = 10  # Such as 0, 1, 2 and 3+.
_FEW = 5
_MOST_LEVELS_COMPARED = 10_000
_LOGICALS = ["T", "F", "TRUE", "FALSE"]
_MEANS_MISSING = r"^(?i:[?.*–—-]+|n[/.]?a\.?|null|none|nil|missing|<na>|#[a-z/0]+[!?]?)$"
_DECORATED_NUMBER = r"^[^\w.,]{0,3}\d[\d.,\s'’]*(\W{0,2}|[\p{L}°/%]{1,5}[23]?)$"
_AMOUNT = r"\d[.,]\d|[\p{Sc}%]"
_PLAIN_WORD = re.compile(r"(?!(?i:inf|nan))[^\W\d](.*\S)?")
_GROUPED = re.compile(r"[-+]?\d[\d.,]*")
_DATE = r"^\d{1,4}\.\d{1,2}\.\d{2,4}$"


def guessed(column: Column) -> tuple[pl.Series, Doubt | None]:
    if (plain := column.plain_numbers()) is not None and plain.count():
        return plain, None
    # Most columns of words can be settled on their few distinct values.
    distinct = column._replace(cells=column.cells.unique()) if column.cells.head(1000).n_unique() < 100 else column
    if distinct is not column and _are_plain_words(words := distinct.cells.to_list(), column.reading):
        return column.cells, _doubtful_levels(column, column.cells, words)
    present = distinct.present()
    if present.is_in(_LOGICALS).all():
        return column.booleans(), None
    has_digits = present.str.contains(r"(?i)\d|inf|nan").any()
    if has_digits and not distinct.unread(numbers := distinct.numbers()).any():
        return numbers if distinct is column else column.numbers(), None
    levels = distinct.text()
    text = levels if distinct is column else column.cells if levels.equals(distinct.cells) else column.text()
    may_be_numbers = has_digits and present.str.contains(r"^\W*\d").any()
    return text, (_spoilt_numbers(column) if may_be_numbers else None) or _doubtful_levels(column, text, _few(levels))


def _are_plain_words(cells: list[str | None], reading: Reading) -> bool:
    """Whether they are text as they stand: none is missing, padded, a truth value or anything like a number."""
    special = {*_LOGICALS, *(text.strip() for text in reading.missing_texts)}
    return bool(cells) and all(cell and cell not in special and _PLAIN_WORD.fullmatch(cell) for cell in cells)


def _few(levels: pl.Series) -> list[str]:
    levels = levels.drop_nulls().unique()
    return levels.to_list() if len(levels) <= _MOST_LEVELS_COMPARED else [""] * ("" in levels)


def _spoilt_numbers(column: Column) -> Doubt | None:
    numbers, present = column.numbers(), column.present()
    is_word = numbers.is_null() & present.is_not_null()
    words = present.filter(is_word)
    is_decorated = words.str.contains(_DECORATED_NUMBER) & ~words.str.contains(_DATE)
    decorated, others = words.filter(is_decorated), words.filter(~is_decorated)
    n_numbers = numbers.count() + len(decorated)
    n_distinct = numbers.drop_nulls().n_unique() + decorated.n_unique()
    n_kinds = others.n_unique() + decorated.str.replace_all(r"[\d.,\s]", "").n_unique()
    only_marks = len(decorated) and decorated.str.contains(r"^[-+]?(\d+\.\d+|\d{1,3}([.,]\d{3})*,\d{3}(\.\d+)?)$").all()
    if not (
        (numbers.count() and words.str.contains(_MEANS_MISSING).all())
        or (len(words) == 1 and numbers.count() >= _FEW)
        or (only_marks and not len(others))
        or (n_distinct > _MOST_LEVELS_OF_DIGITS and (n_kinds <= _FEW or 20 * len(words) <= len(present)) and n_numbers)
    ):
        # So few values may well be levels, but amounts are more often meant as numbers.
        is_amount = is_word & present.str.contains(_AMOUNT).fill_null(False)
        if len(others) or not is_amount.any():
            return None
        return Doubt(
            column.name,
            f"Column {column.name!r} has {column.first_of(is_amount)}, so as in R it is text. For numbers, write them "
            "without units and with one decimal mark throughout the file. For text, say so in col_classes.",
        )
    more = f" (and {len(words) - 1:,} more)" if len(words) > 1 else ""
    problem = f"Column {column.name!r} holds numbers, but also {column.first_of(is_word)}{more}."
    return Doubt(column.name, f"{problem} {_remedy(words[0])} If it is text, say so in col_classes.", is_error=True)


def _remedy(word: str) -> str:
    if _GROUPED.fullmatch(word):
        return "Give the option dec, to say whether '.' or ',' is the decimal mark."
    return "Correct that in the file or, if it means a missing value, name it in the option na_strings."


def _doubtful_levels(column: Column, text: pl.Series, levels: list[str]) -> Doubt | None:
    spelling: dict[str, str] = {}
    for level in sorted(levels):
        other = spelling.setdefault(unicodedata.normalize("NFKC", level).casefold().strip().removesuffix("."), level)
        if other != level and len(level) > 2:
            places = " and ".join(column.first_of(text == each) for each in (other, level))
            return Doubt(column.name, f"Column {column.name!r} has {places}. As in R, these are two levels.")
    if "" in levels:
        return Doubt(
            column.name,
            f"Column {column.name!r} has {column.first_of(text == '')}. As in R, an empty field among text is a level. "
            "To make it missing, add the empty text to the option na_strings.",
        )
    return None


def declared(column: Column, kind: ColumnClass, because: str) -> pl.Series:
    """Read a column as one type. ``because`` says who wants that."""
    if kind in ("character", "factor"):
        text = column.text()
        return text if kind == "character" else as_factor(text)
    values = column.booleans() if kind == "logical" else column.dates() if kind == "Date" else column.numbers()
    if kind != "integer" and not values.has_nulls():
        return values.cast(pl.Float64) if kind == "numeric" else values
    wrong = column.unread(values)
    if kind == "integer":
        whole = values.fill_nan(None).cast(pl.Int64, strict=False) if values.dtype.is_float() else values
        wrong, values = wrong | whole.ne_missing(values.cast(pl.Float64).fill_nan(None)), whole
    if wrong.any():
        wanted = {"logical": "TRUE or FALSE", "Date": "dates as year-month-day", "integer": "whole numbers"}
        word = column.cells.filter(wrong)[0].strip()
        raise InputError(
            f"Column {column.name!r} has {column.first_of(wrong)}, but {because} {wanted.get(kind, 'numbers')}. "
            f"{_remedy(word if kind == 'numeric' else '')}"
        )
    return values.cast(pl.Float64) if kind == "numeric" else values


def as_factor(text: pl.Series) -> pl.Series:
    return text.cast(pl.Enum(sorted_as_r(text.drop_nulls().unique().to_list())))


def with_factors(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame([as_factor(column) if column.dtype == pl.String else column for column in frame])
