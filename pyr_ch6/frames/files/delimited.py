"""Cut delimited text into cells, a block at a time."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

import numpy as np
import polars as pl

from pyr_ch6.frames.files.cells import HEAD_ROWS, LINE, Cells, Row, block_of, find_header, with_nulls
from pyr_ch6.frames.files.options import Reading
from pyr_ch6.runtime.errors import InputError

BLOCK_CHARACTERS = 2**23
MAX_LINE_CHARACTERS = 2**26

_WIDE = 400
_LONG_LINE, _FEWEST_LONG_LINES = 5_000, 12
_SEPARATORS = "\t;|,"  # On a tie the comma loses, as it may be the decimal mark.
_EXCEL_HINT = re.compile(r'"?sep=([^\w"\n])"?\1*\n')


def delimited_cells(text: TextIO, reading: Reading) -> Cells:
    lines = _lines(text)
    n_above = sum(1 for _ in itertools.islice(lines, reading.skip or 0))
    first = _first_lines(lines)
    if any("\0" in line for line in first[:1]):
        raise InputError("It is not plain text. If it is in UTF-16, give that as the option encoding.")
    separator = reading.sep
    if first and (hint := _EXCEL_HINT.fullmatch(first[0])):
        separator, n_above, first = separator or hint[1], n_above + 1, first[1:]
    is_guessed, separator = separator is None, separator or likeliest_separator(first)
    reading = replace(reading, sep=separator)
    following, run_on = itertools.tee(lines)
    head = list(_rows(first, following, reading, n_above))
    header = find_header(head, reading)
    if is_guessed and len(header.names) == 2 and header.has_row_names:
        _refuse_split_decimals(head[header.position + 1 :])
    first += itertools.islice(run_on, head[-1].last_line - n_above - len(first))
    n_names = 0 if header.position < 0 else head[header.position].last_line - n_above
    blocks = _blocks("".join(first[n_names:]), text, reading, len(header.names), n_above + n_names)
    return Cells(header, blocks, separator)


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(MAX_LINE_CHARACTERS):
        if len(line) == MAX_LINE_CHARACTERS:
            raise InputError(f"It has a line of more than {MAX_LINE_CHARACTERS:,} characters, which is the limit.")
        yield line


def _first_lines(lines: Iterator[str]) -> list[str]:
    """Enough to find the separator and the header: of a wide table, just so many that they outnumber any titles."""
    first, n_long = [], 0
    for line in itertools.islice(lines, HEAD_ROWS):
        first.append(line)
        n_long += len(line) > _LONG_LINE
        if n_long >= 2 * (len(first) - n_long) + _FEWEST_LONG_LINES:
            break
    return first


def likeliest_separator(lines: list[str]) -> str:
    def fit(separator: str) -> tuple[int, int]:
        widths = Counter(counts[separator])
        agreeing = max((count for width, count in widths.items() if width), default=0)
        n_split = len(unquoted) - widths[0]
        return (n_split, agreeing) if 2 * n_split > len(unquoted) or separator == "," else (-1, 0)

    text = "".join(lines)
    if not any(sep in text for sep in _SEPARATORS if sep != ","):
        return ","
    unquoted = [line for line in re.sub(r'(?<![^\n\t;|, ])(?:"[^"]*")+', "x", text).split("\n") if line.strip()]
    counts = {sep: [line.count(sep) for line in unquoted] for sep in _SEPARATORS}
    # Titles and notes stand at the top, so the widths of the lower rows count first.
    regular = [sep for sep in _SEPARATORS if len(set(counts[sep][len(unquoted) // 2 :])) == 1]
    return max([sep for sep in regular if fit(sep)[0] > 0 and sep in unquoted[-1]] or _SEPARATORS, key=fit)


def _refuse_split_decimals(rows: list[Row]) -> None:
    if all(re.fullmatch(r"-?\d+(,\d+)?|NA|", ",".join(row.cells)) for row in rows):
        raise InputError(
            f"Line {rows[0].line} ({','.join(rows[0].cells)}) may be one number with a decimal comma, or a row name "
            "and a number. Give the option sep: ';' for the first, ',' for the second."
        )


def _rows(lines: list[str], following: Iterable[str], reading: Reading, n_above: int) -> Iterator[Row]:
    """The rows that start in ``lines``. A quoted field may run on into ``following``."""
    separator, trims = reading.sep or ",", reading.strip_white or reading.sep == " "
    reader = csv.reader(itertools.chain(lines, following), delimiter=separator, strict=True, skipinitialspace=trims)
    while reader.line_num < len(lines):
        line = n_above + reader.line_num + 1
        try:
            yield Row(line, next(reader))
        except csv.Error as error:
            raise InputError(
                f"The row in line {line:,} has a double quote that is not closed at the end of its field, or an "
                f'overlong field ({error}). Inside quotes, write a quote twice: "5"" pipe".'
            ) from None


def _blocks(start: str, text: TextIO, reading: Reading, width: int, n_above: int) -> Iterator[pl.DataFrame]:
    """``start`` is the whole lines that were read already."""
    piece = start + text.read(BLOCK_CHARACTERS)
    if not piece:
        yield block_of([], width)
    while piece:
        if not piece.endswith("\n"):
            piece += next(_lines(text), "")
        block = regular_block(piece, reading.sep or ",", width, n_above)
        if block is None:
            rows = list(_rows(io.StringIO(piece).readlines(), _lines(text), reading, n_above))
            block, n_above = block_of(rows, width), rows[-1].last_line
        else:
            n_above += block.height
        yield block
        piece = text.read(BLOCK_CHARACTERS)


def regular_block(piece: str, separator: str, width: int, n_above: int) -> pl.DataFrame | None:
    """Polars is many times faster than ``csv``, but can be trusted only if each line is one whole, well-quoted row."""
    if width == 1 or separator == " ":
        return None
    piece = piece if piece.endswith("\n") else f"{piece}\n"
    sign = f"\\x{ord(separator):02x}"
    if '"' in piece and not _holds(piece, f'^(?:(?:[^"{sign}\n]*|(?:"[^"\n]*")+)[{sign}\n])*$'):
        return None
    is_wide = width >= _WIDE and not _quotes_a_separator(piece, separator)
    block = (_split_wide if is_wide else _split)(piece, separator, width)
    if block is None:
        return None
    return block.hstack([pl.int_range(n_above + 1, n_above + 1 + block.height, eager=True).alias(LINE)])


def _holds(piece: str, pattern: str) -> bool:
    return bool(pl.Series([piece]).str.contains(pattern)[0])


def _quotes_a_separator(piece: str, separator: str) -> bool:
    sign = f"\\x{ord(separator):02x}"
    return '"' in piece and _holds(piece, f'^[^"]*(?:"[^"]*"[^"]*)*"[^"{sign}]*{sign}')


def _split(piece: str, separator: str, width: int) -> pl.DataFrame | None:
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    # The empty header line keeps polars from taking the first bytes for the mark of a compressed file.
    content = f"{separator * (width - 1)}\n{piece}".encode()
    try:
        block = pl.read_csv(content, schema=schema, separator=separator, null_values="")
    except pl.exceptions.PolarsError:
        return None
    if block.height + 1 != np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")):
        return None
    if not block.to_series(width - 1).has_nulls():
        return block
    # Polars refuses a long row, and pads a short one. With the right total, none was short.
    bare = pl.Series([piece]).str.replace_all('"[^"]*"', "")[0] if _quotes_a_separator(piece, separator) else piece
    return block if bare.count(separator) == (width - 1) * block.height else None


def _split_wide(piece: str, separator: str, width: int) -> pl.DataFrame | None:
    """As one long column. Polars' reader sets memory aside dozens of times for each column, and takes seconds."""
    lines = piece.split("\n")[:-1]
    if any(line.count(separator) != width - 1 for line in lines):
        return None
    cells, height = pl.Series(separator.join(lines).split(separator), dtype=pl.String), len(lines)
    if '"' in piece:
        cells = cells.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)
    cells = with_nulls(cells, [""]).gather(np.arange(len(cells)).reshape(height, width).T.ravel())
    return pl.DataFrame([cells.slice(k * height, height).alias(str(k)) for k in range(width)])
