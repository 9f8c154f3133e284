"""What a fit learns about its data, so that new rows get the very same encoding."""

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyr_ch6.frames.design import Coding, Design, DesignColumn, build_design
from pyr_ch6.frames.evaluate import Memory, evaluate
from pyr_ch6.frames.model_frame import ModelFrame
from pyr_ch6.frames.tables import Table, as_table
from pyr_ch6.frames.tables.of_arrays import numbered_names
from pyr_ch6.frames.tables.of_sparse import SparseTable
from pyr_ch6.frames.terms import LoneColumns, Terms
from pyr_ch6.frames.values import NO_ROWS, Factor, Numbers, Value, as_factor, conform, named_as
from pyr_ch6.frames.variables import Block, outside
from pyr_ch6.rsyntax.nodes import function_name
from pyr_ch6.rsyntax.printer import label
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.errors import InputError, listing, suggestion

_SECONDS_PER_DAY = 86_400
_REPLAYED_BY_R = ("poly", "ns", "bs", "scale", "splines::ns", "splines::bs", "stats::poly")
_FAMILY = {"double": "numbers", "integer": "numbers", "logical": "numbers", "date": "dates", "datetime": "dates"}


@dataclass(frozen=True, eq=False)
class Blueprint:
    """Levels, contrasts and learnt parameters. It holds no rows.

    Parameters
    ----------
    inputs
        The columns that prediction needs, emptied of rows and, if they are text, of levels. An ordered factor
        has none if a model from ``read_rds`` did not keep them; new rows then count by their own.
    variables, memories
        Each predictor and offset emptied of rows, and what its functions learnt, by position in ``terms``.
    x_names
        After a fit from ``x=``, its columns in order: an array of new rows is matched to them by position.
    grid
        The shape of each row of ``x=``, if it was an array of sequences or images.
    """

    terms: Terms
    coding: Coding
    inputs: dict[str, Value]
    variables: dict[int, Value]
    memories: dict[int, Memory]
    columns: tuple[DesignColumn, ...]
    x_names: tuple[str, ...] | None = None
    grid: tuple[int, ...] | None = None

    @classmethod
    def learn(
        cls, frame: ModelFrame, coding: Coding, x_names: tuple[str, ...] | None = None
    ) -> tuple["Blueprint", Design]:
        terms, single, block = frame.terms, frame.values.single, frame.values.block
        used = (*terms.predictors, *terms.offsets)
        values = {k: single[k] for k in used if k in single}
        design = build_design(terms, values, len(frame.rows), coding, block)
        inputs, variables = {}, {k: value.take(NO_ROWS) for k, value in values.items()}
        if block is not None:
            emptied = block.emptied()
            inputs = dict(zip(block.columns.names, emptied, strict=True))
            variables |= zip(block.columns.variables.tolist(), emptied, strict=True)
        blueprint = cls(
            terms=terms,
            coding=coding,
            inputs={
                name: inputs[name] if name in inputs else emptied_input(frame.table[name])
                for name in terms.predictor_columns
            },
            variables={k: variables[k] for k in used},
            memories={k: frame.memories[k] for k in values if k in frame.memories},
            columns=design.columns,
            x_names=x_names,
            grid=frame.table.grid,
        )
        return blueprint, design

    @functools.cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @functools.cached_property
    def n_levels(self) -> Ints:
        """For each column; 0 unless it holds level codes."""
        return np.array([len(column.levels or ()) for column in self.columns], dtype=np.int64)

    @functools.cached_property
    def _lone_numbers(self) -> LoneColumns:
        """Those that were plain numbers in training."""
        lone = self.terms.lone_columns
        trained = list(map(self.inputs.get, lone.names))
        plain = {value for value in set(trained) if _is_plain(value)}
        return lone.take(np.flatnonzero(list(map(plain.__contains__, trained))))

    @functools.cached_property
    def _levels(self) -> list[tuple[str, ...] | None]:
        return [column.levels for column in self.columns]

    def _block_in(self, table: Table) -> Block | None:
        return Block.read(table, self._lone_numbers) if table.is_read_at_once(len(self.inputs)) else None

    def read(self, data: Any) -> Table:
        """Check that new data has the columns of training, and give each its type there."""
        if isinstance(data, np.ndarray) and data.ndim == 1 and len(data) == len(self.x_names or ()) > 1:
            data = data[np.newaxis]
        elif getattr(data, "ndim", 0) == 1 and hasattr(data, "keys") and any(name in data for name in self.inputs):
            data = dict(data)  # One row of a pandas frame.
        fitted_on_sparse = self.x_names == SparseTable.NAMES
        is_sparse = fitted_on_sparse and not isinstance(data, Table)
        table = SparseTable(data) if is_sparse else as_table(data, self.coding.grids)
        if table.grid and self.grid and table.grid != self.grid:
            raise InputError(f"Each row of the new data has the shape {table.grid}, but x's had {self.grid}.")
        if isinstance(table, SparseTable) and not fitted_on_sparse:
            raise InputError("The model was not fitted on a sparse matrix. Pass new.toarray(), or refit with one as x.")
        self._name_by_position(table)
        if absent := table.absent(self.inputs):
            others = [name for name in table.names if name not in self.inputs]
            hint = suggestion(absent[0], others or table.names, "other columns" if others else "columns")
            raise InputError(f"The new data lacks {listing(absent)}, which the model needs. {hint}")
        table.load(self.inputs)
        block = self._block_in(table)
        for name in outside(self.inputs, block.columns.names if block else ()):
            table[name] = _as_in_training(name, table[name], self.inputs[name])
        return table

    def can_read(self, table: Table) -> bool:
        """Whether it has the columns of training, by name or by position."""
        if self._matches_by_position(table):
            return len(table.names) == len(self.x_names or ())
        return not table.absent(self.inputs)

    def _matches_by_position(self, table: Table) -> bool:
        if self.x_names is None:
            return False
        return not table.has_own_names or (
            not any(name in table for name in self.x_names) and self.x_names == numbered_names(len(self.x_names))
        )

    def _name_by_position(self, table: Table) -> None:
        if self.x_names is None:
            if not table.has_own_names and table.absent(self.inputs):
                raise InputError(f"An array has no column names. Pass a frame with the columns {listing(self.inputs)}.")
        elif self._matches_by_position(table):
            if len(table.names) != len(self.x_names):
                raise InputError(f"The new data has {len(table.names)} columns, but x had {len(self.x_names)}.")
            table.rename(self.x_names)

    def variables_on(self, table: Table, but_for: Block | None = None) -> dict[int, Value]:
        values: dict[int, Value] = {}
        for k in outside(self.variables, but_for.columns.variables.tolist() if but_for else ()):
            variable, trained = self.terms.variables[k], self.variables[k]
            memory = {place: dict(learnt) for place, learnt in self.memories[k].items()} if k in self.memories else None
            value = evaluate(variable.expression, table, self.terms.source, memory)
            if isinstance(trained, Factor):
                value = conform(
                    value, trained, f"In the new data, {variable.label}", self.coding.unseen_levels == "missing"
                )
            elif isinstance(value, Factor):
                value = Numbers(value.float_codes() + 1) if value.ordered else value
            elif value.kind != trained.kind:
                value = replace(value, kind=trained.kind)
            values[k] = value
        return values

    def encode(self, table: Table) -> Design:
        """Encode every row of a table from ``read``."""
        block = self._block_in(table)
        design = build_design(self.terms, self.variables_on(table, block), table.n_rows, self.coding, block)
        # Kernels rely on this.
        if [column.levels for column in design.columns] != self._levels:
            raise InputError(
                f"The formula turns the new data into the columns {listing(design.names)}, which differ in number or "
                f"type from those of training, {listing(self.names)}. Give each column the type that it had there."
            )
        return design

    def forgetful(self) -> "Blueprint":
        """Remember only what R does: the parameters of a variable's outermost poly, ns, bs or scale."""

        def replayed(k: int) -> bool:
            expression: Any = self.terms.variables[k].expression
            return (function_name(expression) or label(expression.function)) in _REPLAYED_BY_R

        outermost = {k: {0: memory[0]} for k, memory in self.memories.items() if 0 in memory and replayed(k)}
        return replace(self, memories=outermost)


def _is_plain(value: Value | None) -> bool:
    return isinstance(value, Numbers) and value.kind in ("double", "integer") and value.values.ndim == 1


def emptied_input(value: Value) -> Value:
    if isinstance(value, Factor) and value.is_text:
        return Factor(np.empty(0, dtype=np.int32), (), is_text=True)
    return value.take(NO_ROWS)


def _as_in_training(name: str, value: Value, trained: Value) -> Value:
    if isinstance(trained, Factor) and trained.ordered and not trained.levels:
        if not getattr(value, "ordered", False):
            raise InputError(
                f"R's model knows the levels of {name!r} only by their positions. Make it an ordered categorical with "
                "all of training's levels in R's order, or pass the training frame: read_rds(path, data=frame)."
            )
        return value
    if isinstance(trained, Factor):
        return _as_trained_factor(value, trained)
    if isinstance(value, Numbers) and value.kind == trained.kind:
        return value
    if value.missing().all():
        return Numbers(np.full(len(value), np.nan), trained.kind)
    found = "text or categories" if isinstance(value, Factor) else _FAMILY[value.kind]
    if isinstance(value, Factor) or found != _FAMILY[trained.kind]:
        expected = "booleans" if trained.kind == "logical" else _FAMILY[trained.kind]
        raise InputError(f"Column {name!r} held {expected} in training, but holds {found} in the new data. Convert it.")
    if trained.kind == "logical" and not np.isin(value.values[~value.missing()], (0, 1)).all():
        raise InputError(f"Column {name!r} held booleans in training, but holds other numbers in the new data.")
    if found == "dates":
        per_day = _SECONDS_PER_DAY
        return Numbers(value.values / per_day if trained.kind == "date" else value.values * per_day, trained.kind)
    return value if trained.kind == "integer" and value.kind == "double" else Numbers(value.values, trained.kind)


def _as_trained_factor(value: Value, trained: Factor) -> Factor:
    """Training's levels come first, so that order comparisons hold; any others follow, for later checks."""
    factor = as_factor(value)
    if trained.is_text:
        return replace(factor, is_text=True, ordered=False)
    if factor.levels == trained.levels:
        return trained.with_codes(factor.codes)
    factor = named_as(factor, trained)
    levels = tuple(dict.fromkeys([*trained.levels, *factor.drop_unused().levels]))
    labels = trained.labels if levels == trained.levels else None
    return replace(trained, codes=factor.codes_among(levels), levels=levels, labels=labels)
