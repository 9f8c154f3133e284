"""Turn variables into the columns that a model trains on."""

import bisect
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from pyr_ch6.frames.contrasts import Contrast
from pyr_ch6.frames.terms import Terms
from pyr_ch6.frames.values import MISSING_CODE, Factor, Numbers, SparseRows, Value
from pyr_ch6.frames.variables import Block, outside
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.columns import Columns, Indicator, written_out
from pyr_ch6.runtime.errors import FormulaError, InputError

MAX_COLUMNS = 100_000
MAX_CELLS = 2_000_000_000  # Of columns that are built, at 8 bytes each. The data's own columns are not copied.

INTERCEPT = -1

_Column: TypeAlias = Floats | Indicator
_SomeTerms: TypeAlias = Mapping[int, tuple[int, ...]]  # By position.


@dataclass(frozen=True, kw_only=True)
class Coding:
    """How a model wants its predictors.

    Parameters
    ----------
    factors
        ``"contrasts"`` is R's model matrix. ``"codes"`` is one column per variable, factors as level codes from 0.
    intercept
        For contrasts. ``"formula"`` follows the formula; ``"dropped"`` then removes that column, as lda
        does; ``"never"`` codes as though the formula said ``- 1``, as svm does.
    unseen_levels
        What becomes of a level in new data that training never saw: an error, or a missing value and a warning.
    sparse
        Whether ``x=`` may be a SciPy sparse matrix. It arrives as ``Design.sparse``, and there are no columns.
    grids
        Whether ``x=`` may be an array of sequences or images. Each is laid out in one row.
    """

    factors: Literal["contrasts", "codes"] = "contrasts"
    intercept: Literal["formula", "dropped", "never"] = "formula"
    unseen_levels: Literal["refuse", "missing"] = "refuse"
    sparse: bool = False
    grids: bool = False


class DesignColumn(NamedTuple):
    """``term`` is a position in the terms, or ``INTERCEPT``. Only a column of codes has ``levels``."""

    name: str
    term: int
    levels: tuple[str, ...] | None = None
    ordered: bool = False


class Design(NamedTuple):
    """Predictors as numbers, NaN where missing. Plain numeric columns share the frame's memory."""

    values: Columns
    columns: tuple[DesignColumn, ...]
    offset: Floats | None
    sparse: Any = None

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def build_design(
    terms: Terms, values: Mapping[int, Value], n_rows: int, coding: Coding, block: Block | None = None
) -> Design:
    """``values`` holds the predictors and offsets that are not in ``block``, by their position among the variables."""
    for value in values.values():
        if isinstance(value, SparseRows):
            if not coding.sparse:
                raise InputError("This model takes no sparse matrix. Pass x.toarray(), or use naive_bayes.")
            return Design(Columns([], n_rows), (), None, value.matrix)
    positions = outside(range(len(terms.terms)), block.columns.terms.tolist() if block else ())
    single = {position: terms.terms[position] for position in positions}
    if coding.factors == "codes":
        built = _codes(terms, single, values)
    else:
        built = _model_matrix(terms, single, values, n_rows, coding)
    columns, parts = [column for column, _ in built], [part for _, part in built]
    if block is not None:
        columns, parts = _with_block(columns, parts, block, _block_columns(terms, coding.factors))
    offsets = [value.values for k in terms.offsets if isinstance(value := values[k], Numbers)]
    return Design(Columns(parts, n_rows), tuple(columns), sum(offsets[1:], offsets[0]) if offsets else None)


@functools.lru_cache(maxsize=4)
def _block_columns(terms: Terms, factors: str) -> list[DesignColumn]:
    """Each term's column, if it is a block's."""
    names = terms.variable_names if factors == "codes" else [variable.label for variable in terms.variables]
    return [DesignColumn(names[term[0]], position) for position, term in enumerate(terms.terms)]


def _with_block(
    columns: list[DesignColumn], parts: list[_Column], block: Block, by_term: list[DesignColumn]
) -> tuple[list[DesignColumn], list[_Column]]:
    """Put each run of the block's terms in its place among the others."""
    terms, all_columns, all_parts = block.columns.terms, list[DesignColumn](), list[_Column]()
    others, n_done = [column.term for column in columns], 0
    starts = [0, *(np.flatnonzero(np.diff(terms) > 1) + 1).tolist(), len(terms)]
    for start, end in itertools.pairwise(starts):
        first = int(terms[start])
        n_before = bisect.bisect(others, first)
        all_columns += columns[n_done:n_before] + by_term[first : first + end - start]
        all_parts += [*parts[n_done:n_before], block.values[start:end]]
        n_done = n_before
    return all_columns + columns[n_done:], all_parts + parts[n_done:]


def _numeric_columns(name: str, value: Numbers) -> list[tuple[str, _Column]]:
    if value.values.ndim == 1:
        return [(name, value.values)]
    suffixes = value.column_names or [str(k + 1) for k in range(value.values.shape[1])]
    return [(name + suffix, column) for suffix, column in zip(suffixes, value.values.T, strict=True)]


def _codes(terms: Terms, single: _SomeTerms, values: Mapping[int, Value]) -> list[tuple[DesignColumn, _Column]]:
    built: list[tuple[DesignColumn, _Column]] = []
    for position, term in single.items():
        if len(term) > 1:
            raise FormulaError(
                f"This model takes no interaction terms, such as {terms.term_label(term)}. "
                "Join the variables with +, or make one variable with interaction(a, b) or I(a * b)."
            )
        name, value = terms.variables[term[0]].name, values[term[0]]
        if isinstance(value, Factor):
            built.append((DesignColumn(name, position, value.levels, value.ordered), value.float_codes()))
        else:
            built += [(DesignColumn(text, position), column) for text, column in _numeric_columns(name, value)]
    return built


def _model_matrix(
    terms: Terms, single: _SomeTerms, values: Mapping[int, Value], n_rows: int, coding: Coding
) -> list[tuple[DesignColumn, _Column]]:
    values = {k: logical_as_factor(values[k]) for term in single.values() for k in term}
    has_intercept = terms.intercept and coding.intercept != "never"
    in_full = _fully_coded(single, {k for k, value in values.items() if isinstance(value, Factor)}, has_intercept)
    _check_size(terms, single, values, in_full, n_rows)

    built: list[tuple[DesignColumn, _Column]] = []
    if has_intercept and coding.intercept == "formula":
        built.append((DesignColumn("(Intercept)", INTERCEPT), np.ones(n_rows)))
    coded: dict[tuple[int, bool], list[tuple[str, _Column]]] = {}
    for position, term in single.items():
        product: list[tuple[str, _Column]] = []
        for k in term:
            key = (k, (position, k) in in_full)
            if key not in coded:
                coded[key] = variable_columns(terms.variables[k].label, values[k], in_full=key[1])
            if len(term) > 1:
                coded[key] = [(name, written_out(column)) for name, column in coded[key]]
            product = (product and _crossed(product, coded[key])) or coded[key]
        built += [(DesignColumn(name, position), column) for name, column in product]
    return built


def logical_as_factor(value: Value) -> Value:
    if isinstance(value, Factor) or value.kind != "logical" or value.values.ndim > 1:
        return value
    return Factor(np.fmax(value.values, MISSING_CODE).astype(np.int32), ("FALSE", "TRUE"))


def _crossed(left: list[tuple[str, _Column]], right: list[tuple[str, _Column]]) -> list[tuple[str, _Column]]:
    with np.errstate(invalid="ignore", over="ignore"):
        return [
            (f"{left_name}:{name}", written_out(left_column) * written_out(column))
            for name, column in right
            for left_name, left_column in left
        ]


def _fully_coded(terms: _SomeTerms, factors: set[int], has_intercept: bool) -> set[tuple[int, int]]:
    """The (term, factor) pairs that get one indicator per level, because no earlier term covers the margin."""
    in_full = set()
    earlier: set[frozenset[int]] = {frozenset()}
    earlier_with: defaultdict[int, list[frozenset[int]]] = defaultdict(list)
    needs_baseline = not has_intercept
    for position, term in terms.items() if factors else ():
        members = frozenset(term)
        for k in (k for k in term if k in factors):
            rest = members - {k}
            covered = rest in earlier or any(rest <= other for other in min((earlier_with[j] for j in rest), key=len))
            if needs_baseline or not covered:
                in_full.add((position, k))
            needs_baseline = False
        earlier.add(members)
        for k in term:
            earlier_with[k].append(members)
    return in_full


def _check_size(
    terms: Terms, single: _SomeTerms, values: Mapping[int, Value], in_full: set[tuple[int, int]], n_rows: int
) -> None:
    def width(position: int, k: int) -> int:
        value = values[k]
        if isinstance(value, Factor):
            return len(value.levels) - ((position, k) not in in_full)
        return math.prod(value.values.shape[1:])

    widths = {
        term: math.prod(width(position, k) for k in term)
        for position, term in single.items()
        if len(term) > 1 or isinstance(values[term[0]], Factor)
    }
    total = sum(widths.values())
    if total > MAX_COLUMNS or total * n_rows > MAX_CELLS:
        widest = max(widths, key=widths.__getitem__)
        raise FormulaError(
            f"The formula expands to {total:,} columns of {n_rows:,} rows; the limits are {MAX_COLUMNS:,} columns "
            f"and {MAX_CELLS:,} cells. The widest term is {terms.term_label(widest)}, with {widths[widest]:,}. "
            "Leave it out, or merge its levels."
        )


def variable_columns(label: str, value: Value, in_full: bool) -> list[tuple[str, _Column]]:
    if isinstance(value, Numbers):
        return _numeric_columns(label, value)
    if len(value.levels) < 2:
        raise InputError(f"{label} has fewer than two levels in the rows used, so it cannot be coded. Leave it out.")
    contrast = value.contrast or Contrast("poly" if value.ordered else "treatment")
    try:
        columns = [(level, k) for k, level in enumerate(value.levels)] if in_full else contrast.columns(value.levels)
    except InputError as error:
        raise InputError(f"{label} cannot be coded: {error}") from None
    any_missing = value.any_missing()

    def column(rule: int | Floats) -> _Column:
        return Indicator(value.codes, rule, any_missing) if isinstance(rule, int) else value.per_row(rule, np.nan)

    return [(label + suffix, column(rule)) for suffix, rule in columns]
