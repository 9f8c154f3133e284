"""R's vectors, as far as formulas need them: numbers (logicals and dates too) and factors (text too)."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from pyr_ch6.frames.contrasts import Contrast
from pyr_ch6.rmath import collation
from pyr_ch6.rmath.numbers import format_number
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats
from pyr_ch6.runtime.errors import InputError, listing, warn

NumberKind: TypeAlias = Literal["double", "integer", "logical", "date", "datetime"]
Rows: TypeAlias = Array | slice

MISSING_CODE = -1
_SHORT = 5_000  # Below this, starting a NumPy reduction takes longer than the work.
LARGEST_INTEGER = 2**31 - 1
FEW_STRINGS = 500  # ``text_from`` codes these in less time than a frame library needs to start.


@dataclass(frozen=True, slots=True, eq=False)
class Numbers:
    """A vector or a matrix, with NaN for a missing value.

    Logicals are 0 and 1. As in R, dates count days from 1970, and datetimes seconds.
    """

    values: Floats
    kind: NumberKind = "double"
    column_names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Rows) -> "Numbers":
        return Numbers(self.values[rows], self.kind, self.column_names)

    def missing(self) -> Bools:
        """Which rows hold a missing value."""
        missing: Bools = np.isnan(self.values)
        return missing if missing.ndim == 1 else np.asarray(missing.any(axis=1))

    def any_missing(self) -> bool:
        if self.values.size < _SHORT:
            return bool(np.count_nonzero(np.isnan(self.values)))
        return bool(np.isnan(self.values.min()))

    def is_two_valued(self) -> bool:
        """Whether these are booleans, or one column of numbers that look like two classes."""
        if self.values.ndim > 1:
            return False
        low, high = self.values.min(), self.values.max()
        return self.kind == "logical" or bool(low < high and ((self.values == low) | (self.values == high)).all())


@dataclass(frozen=True, slots=True, eq=False)
class SparseRows(Numbers):
    """A SciPy CSR matrix. ``values`` has its rows but no columns, so that nothing makes it dense."""

    matrix: Any = None

    def take(self, rows: Rows) -> Numbers:
        values = self.values[rows]
        return SparseRows(values, matrix=self.matrix[rows]) if len(values) else Numbers(values)


@dataclass(frozen=True, slots=True, eq=False)
class Factor:
    """Codes from 0 into ``levels``, with ``MISSING_CODE`` for a missing value.

    Parameters
    ----------
    is_text
        R would hold plain strings. The levels are sorted, and only those in use count.
    labels
        The Python value of each level, where that is not its text: predictions come back in these.
    is_categorical
        The user's column was itself categorical.
    """

    codes: Codes
    levels: tuple[str, ...]
    ordered: bool = False
    is_text: bool = False
    labels: tuple[Any, ...] | None = None
    is_categorical: bool = False
    contrast: Contrast | None = None

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Rows) -> "Factor":
        return self.with_codes(self.codes[rows])

    def with_codes(self, codes: Codes) -> "Factor":
        """Several times faster than ``dataclasses.replace``."""
        return Factor(codes, self.levels, self.ordered, self.is_text, self.labels, self.is_categorical, self.contrast)

    def missing(self) -> Bools:
        return self.codes < 0

    def any_missing(self) -> bool:
        return bool(self.codes.size and self.codes.min() == MISSING_CODE)

    def per_row(self, per_level: Array | Sequence[Any], missing: Any) -> Array:
        """Look up one value per level for every row."""
        looked_up: Array = np.append(per_level, missing).take(self.codes)
        return looked_up

    def float_codes(self) -> Floats:
        return (
            self.per_row(np.arange(len(self.levels)), np.nan) if self.any_missing() else self.codes.astype(np.float64)
        )

    def strings(self) -> list[str | None]:
        texts = [*self.levels, None]
        return [texts[code] for code in self.codes.tolist()]

    def used(self) -> Bools:
        """Which levels occur."""
        for codes in (self.codes[:_SHORT], self.codes)[len(self) <= _SHORT :]:  # The first rows mostly show them all.
            used = np.zeros(len(self.levels) + 1, dtype=np.bool_)
            used[codes] = True
            if used[:-1].all():
                break
        return used[:-1]

    def keep_levels(self, kept: Sequence[int] | Array) -> "Factor":
        """Keep the levels at these positions, in this order. Rows of other levels become missing."""
        new_codes = np.full(len(self.levels) + 1, MISSING_CODE, dtype=np.int32)
        new_codes[np.asarray(kept, dtype=np.intp)] = np.arange(len(kept))
        labels = None if self.labels is None else tuple(self.labels[level] for level in kept)
        levels = tuple(self.levels[level] for level in kept)
        return replace(self, codes=new_codes[self.codes], levels=levels, labels=labels, contrast=None)

    def drop_unused(self) -> "Factor":
        used = self.used()
        return self if used.all() else self.keep_levels(np.flatnonzero(used))

    def codes_among(self, levels: Sequence[str]) -> Codes:
        """Each row's position among other levels, matched by text."""
        position = {level: code for code, level in enumerate(levels)}
        codes = [position.get(level, MISSING_CODE) for level in self.levels]
        return np.array([*codes, MISSING_CODE], dtype=np.int32).take(self.codes)


Value: TypeAlias = Numbers | Factor

NO_ROWS = np.empty(0, dtype=np.intp)


def logicals(truth: Array, missing: Array | None = None) -> Numbers:
    values = np.asarray(truth, dtype=np.float64)
    return Numbers(values if missing is None else np.where(missing, np.nan, values), "logical")


def integers(values: Floats) -> Numbers:
    """Whole numbers. R holds those beyond 32 bits as doubles."""
    fits = not (np.count_nonzero(values > LARGEST_INTEGER) or np.count_nonzero(values < -LARGEST_INTEGER))
    return Numbers(values, "integer" if fits else "double")


def numbers_from(values: Floats, kind: str) -> Numbers:
    """``kind`` is that of the NumPy dtype which the values had."""
    return integers(values) if kind in "iu" else Numbers(values, "logical" if kind == "b" else "double")


def text(codes: Array, distinct: Sequence[str]) -> Factor:
    """Strings, given as codes into distinct strings in any order."""
    unsorted = Factor(np.asarray(codes, dtype=np.int32), tuple(distinct))
    levels = tuple(collation.sorted_as_r(distinct))
    return Factor(unsorted.codes_among(levels), levels, is_text=True)


def text_from(strings: Iterable[Any]) -> Factor:
    """Whatever is not text counts as missing."""
    strings = list(strings)
    code_of = dict.fromkeys(strings, MISSING_CODE)
    levels = tuple(collation.sorted_as_r(str(item) for item in code_of if isinstance(item, str)))
    code_of.update(zip(levels, itertools.count()))
    return Factor(np.fromiter(map(code_of.__getitem__, strings), np.int32, len(strings)), levels, is_text=True)


def level_text(label: object) -> str:
    """The text that R gives a value as a level."""
    if isinstance(label, bool | np.bool_):
        return "TRUE" if label else "FALSE"
    return format_number(float(label), 15) if isinstance(label, float | np.floating) else str(label)


def as_factor(value: Value) -> Factor:
    """R's ``as.factor``. Numbers sort by value, and those that print alike merge."""
    if isinstance(value, Factor):
        return value
    if value.values.ndim > 1:
        raise InputError("A matrix cannot be a factor.")
    distinct = np.unique(value.values[~value.missing()])
    labels: list[Any] = distinct.tolist()
    if value.kind == "logical":
        labels = [bool(label) for label in labels]
    elif value.kind == "integer":
        labels = [int(label) for label in labels]
    elif value.kind in ("date", "datetime"):
        stamps = distinct.astype("datetime64[D]" if value.kind == "date" else "datetime64[s]")
        labels = [str(stamp).removesuffix("T00:00:00").replace("T", " ") for stamp in stamps]
    names = [level_text(label) for label in labels]
    if value.kind == "double" and all(label.is_integer() and abs(label) < 2**53 for label in labels):
        labels = [int(label) for label in labels]
    label_of = dict(zip(names, labels, strict=True))
    # NaN sorts last, just past the distinct values.
    positions = np.searchsorted(distinct, value.values).astype(np.int32)
    codes = Factor(positions, tuple(names)).codes_among(list(label_of))
    return Factor(codes, tuple(label_of), labels=tuple(label_of.values()))


def named_as(factor: Factor, trained: Factor) -> Factor:
    """Name levels as training did: 100000 and 100000.0 are one level, although R writes them differently."""
    if factor.labels is None or trained.labels is None:
        return factor
    level_of = dict(zip(trained.labels, trained.levels, strict=True))
    return replace(factor, levels=tuple(map(level_of.get, factor.labels, factor.levels)))


def conform(value: Value, trained: Factor, name: str, unseen_as_missing: bool = False) -> Factor:
    """Give new values the levels of training. By default a level that training never saw is an error."""
    factor = as_factor(value)
    if factor.levels == trained.levels:
        return trained.with_codes(factor.codes)
    codes = named_as(factor, trained).codes_among(trained.levels)
    unseen = (codes == MISSING_CODE) & ~factor.missing()
    if unseen.any():
        new_levels = factor.take(unseen).drop_unused().levels
        problem = (
            f"{name} has the level {listing(new_levels)} (first in row {int(unseen.argmax())}, counting from 0), "
            f"which the model never saw. It knows {listing(trained.levels)}."
        )
        if not unseen_as_missing:
            raise InputError(f"{problem} Recode or drop those rows, or set the value to missing.")
        warn(f"{problem} As in R, such a value counts as missing.")
    return trained.with_codes(codes)
