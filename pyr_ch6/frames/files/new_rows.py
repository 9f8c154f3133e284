"""Read the rows to predict a block at a time. Types come from the model, so that no block is read differently."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.files import formats
from pyr_ch6.frames.files.cells import LINE, Cells, is_empty
from pyr_ch6.frames.files.convert import Column, find_marks
from pyr_ch6.frames.files.guess import declared
from pyr_ch6.frames.files.names import make_names, repaired_name
from pyr_ch6.frames.files.options import ColumnClass, Reading, raise_doubts
from pyr_ch6.frames.files.whole import first_rows
from pyr_ch6.frames.tables import as_table
from pyr_ch6.frames.tables.of_polars import PolarsOutput
from pyr_ch6.frames.values import Factor, Numbers, Value
from pyr_ch6.rsyntax.nodes import Name
from pyr_ch6.runtime.errors import InputError, listing, suggestion

BLOCK_CELLS = 2**21

_CLASS_OF_KIND: dict[str, ColumnClass] = {"logical": "logical", "date": "Date", "datetime": "Date"}


class NewRows(NamedTuple):
    """``inputs`` has the model's names for its columns. ``kept`` is to be written beside the predictions."""

    inputs: pl.DataFrame
    kept: pl.DataFrame


def new_rows(source: str, reading: Reading, blueprint: Blueprint, keep: Sequence[str]) -> Iterator[NewRows]:
    """One or more blocks, each small enough to encode at once."""
    most_rows = max(BLOCK_CELLS // max(len(blueprint.columns), 1), 1)
    with formats.naming_the_file(source):
        for inputs, kept in _blocks(source, reading, blueprint, keep):
            for start in range(0, max(inputs.height, 1), most_rows):
                yield NewRows(inputs.slice(start, most_rows), kept.slice(start, most_rows))


def rows_of(data: Any, blueprint: Blueprint, keep: Sequence[str]) -> Iterator[NewRows]:
    """The same for a frame."""
    table = as_table(data)
    return _converted({name: table[name] for name in table.names}, blueprint, keep)


def in_one_piece(blocks: Iterable[NewRows]) -> NewRows:
    inputs, kept = zip(*blocks, strict=True)
    return NewRows(pl.concat(inputs, how="vertical_relaxed"), pl.concat(kept))


def _blocks(source: str, reading: Reading, blueprint: Blueprint, keep: Sequence[str]) -> Iterator[NewRows]:
    suffix = formats.suffix_of(source)
    if suffix in formats.R_DATA:
        columns, doubts = formats.r_table(source, reading)
        raise_doubts([doubt for doubt in doubts if doubt.is_error], {*blueprint.inputs, *keep})
        yield from _converted(columns, blueprint, keep)
    elif suffix in formats.COLUMNAR:
        with formats.opened_columnar(source, reading) as file:
            yield from _typed_blocks(
                file.names, lambda names: first_rows(file.blocks(names), reading.nrows), blueprint, keep
            )
    else:
        if any(len(set(map(str.strip, levels))) < len(levels) for levels in _known_levels(blueprint).values()):
            reading = replace(reading, strip_white=False)  # The model tells levels apart by their spaces.
        with formats.opened_cells(source, reading) as cells:
            yield from _text_blocks(cells, reading, blueprint, keep)


def _positions(wanted: Collection[str], header: Sequence[str], who: str) -> dict[str, int]:
    """A column answers to its name in the file, and to R's repair of it: a model may have met either."""
    if not wanted:
        return {}
    position = {name: k for k, name in enumerate(make_names(header))}
    position |= {name: k for k, name in reversed(list(enumerate(header)))}
    found = {name: position.get(name if name in position else repaired_name(name)) for name in wanted}
    # Another letter case will do, if only one column that is still free fits.
    free, used = defaultdict(list), set(found.values())
    for k, name in enumerate(header):
        if k not in used:
            free[repaired_name(name.casefold())].append(k)
    for name in [name for name, k in found.items() if k is None]:
        fitting = free.pop(repaired_name(name.casefold()), [])
        found[name] = fitting[0] if len(fitting) == 1 else None
    if absent := [name for name, k in found.items() if k is None]:
        hint = suggestion(absent[0], [name for name in header if name not in found] or header, "other columns")
        raise InputError(f"The data lacks {listing(absent)}, which {who}. {hint}")
    return {name: k for name, k in found.items() if k is not None}


def _typed_blocks(
    header: list[str], read: Callable[[list[str]], Iterable[pl.DataFrame]], blueprint: Blueprint, keep: Sequence[str]
) -> Iterator[NewRows]:
    inputs, kept = _positions(blueprint.inputs, header, "the model needs"), _positions(keep, header, "is to be kept")
    for block in read([header[k] for k in sorted({*inputs.values(), *kept.values()}) or [0]]):
        columns = [block[header[k]].alias(name) for name, k in inputs.items()] or block.get_columns()
        yield NewRows(pl.DataFrame(columns), pl.DataFrame([block[header[k]] for k in dict.fromkeys(kept.values())]))


def _known_levels(blueprint: Blueprint) -> dict[str, tuple[str, ...]]:
    return {
        expression.name: value.levels
        for k, value in blueprint.variables.items()
        if isinstance(expression := blueprint.terms.variables[k].expression, Name) and isinstance(value, Factor)
    }


def _text_blocks(cells: Cells, reading: Reading, blueprint: Blueprint, keep: Sequence[str]) -> Iterator[NewRows]:
    header = cells.header.names
    inputs, kept = _positions(blueprint.inputs, header, "the model needs"), _positions(keep, header, "is to be kept")
    levels, marks = _known_levels(blueprint), None
    for block in first_rows(_without_trailing_gaps(cells.blocks), reading.nrows):
        marks = marks or find_marks(block, cells, reading)
        columns = [
            _as_trained(
                Column(header[k], block[str(k)], block[LINE], cells.unit, marks, reading),
                blueprint.inputs[name],
                levels.get(name, ()),
            ).alias(name)
            for name, k in inputs.items()
        ]
        copies = [block[str(k)].alias(header[k] or name) for name, k in kept.items()]
        yield NewRows(pl.DataFrame(columns or [block[LINE]]), pl.DataFrame(copies))


def _without_trailing_gaps(blocks: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """A row of empty fields within the table stays, so that the predictions line up with the file."""
    held: list[pl.DataFrame] = []
    for block in blocks:
        end = block.height
        if (empty := is_empty(block)) is not None:
            end = filled[-1] + 1 if len(filled := (~empty).arg_true()) else 0
        yield pl.concat([*held, block.head(end)]) if end else block.clear()
        held = [*([] if end else held), block.slice(end)]


def _as_trained(column: Column, trained: Value, levels: Sequence[str]) -> pl.Series:
    because = "the model was fitted on"
    if isinstance(trained, Numbers):
        return declared(column, _CLASS_OF_KIND.get(trained.kind, "numeric"), because)
    if trained.labels and all(isinstance(label, int | float) for label in trained.labels):
        return declared(column, "logical" if isinstance(trained.labels[0], bool) else "numeric", because)
    return column.text(levels or trained.levels)


def _converted(columns: dict[str, Value], blueprint: Blueprint, keep: Sequence[str]) -> Iterator[NewRows]:
    def read(names: list[str]) -> list[pl.DataFrame]:
        return [pl.DataFrame([_series(name, columns[name]) for name in names])]

    return _typed_blocks(list(columns), read, blueprint, keep)


def _series(name: str, value: Value) -> pl.Series:
    if isinstance(value, Factor):
        labels: pl.Series = PolarsOutput().labels(replace(value, labels=None), name)
        return labels
    numbers = pl.Series(name, value.values, nan_to_null=True)
    if value.kind == "datetime":
        return (numbers * 1e6).round().cast(pl.Int64).cast(pl.Datetime("us"))
    if value.kind == "double":
        return numbers
    whole = numbers.cast(pl.Int32)
    return whole if value.kind == "integer" else whole.cast(pl.Date if value.kind == "date" else pl.Boolean)
