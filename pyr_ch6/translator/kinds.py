"""What is known of a value before the script runs. Every default means "not known"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from pyr_ch6.rbase.core.registry import Mode

Kind: TypeAlias = Literal[
    "unknown", "null", "scalar", "vector", "atomic", "matrix", "table", "frame", "list", "function", "formula", "object"
]


class Rows:
    """Values that share one of these have the same length and, if they are pandas objects, the same index."""


@dataclass(frozen=True)
class Type:
    """A claim that must hold on every run, since plain Python is written on the strength of it.

    Parameters
    ----------
    kind
        A "vector" is an array or a series, and "atomic" is that or a scalar.
    complete
        It holds no NA.
    is_double
        R holds it as doubles, which cannot overflow. The mode "double" says only that it may.
    held
        "python" is a built-in scalar, which raises on division by zero.
    length
        The number of elements, or of a frame's rows.
    positive
        It holds integers from 1 upwards, which Python can index with.
    columns
        All of a frame's columns, in order. Only their ``mode``, ``complete`` and ``is_double`` count.
    plain
        A frame is R's own data frame, from which ``[`` drops a single column. A tibble is not.
    has_row_names
        A frame seems to have them. Its columns have none in R, so pandas cannot just index them.
    constant
        A scalar, or a list of them. Rules may decide by it, but write the variable, which the user may edit.
    tag, detail
        Which object or function it is, and whatever its rules want to remember.
    """

    kind: Kind = "unknown"
    mode: Mode | None = None
    complete: bool = False
    held: Literal["python", "array", "series"] | None = None
    rows: Rows | None = None
    length: int | None = None
    positive: bool = False
    columns: Mapping[str, "Type"] | None = None
    plain: bool = False
    constant: Any = None
    tag: str | None = None
    detail: Any = None
    is_double: bool = False
    has_row_names: bool = False

    @property
    def is_numeric(self) -> bool:
        return self.mode in ("integer", "double")

    @property
    def is_number(self) -> bool:
        return self.kind == "scalar" and self.is_numeric

    @property
    def is_flat(self) -> bool:
        """A scalar or a vector."""
        return self.kind in ("scalar", "vector", "atomic")

    @property
    def is_mask(self) -> bool:
        """A logical vector without NA, which Python can index with."""
        return self.kind == "vector" and self.mode == "logical" and self.complete

    def but(self, **changes: Any) -> "Type":
        return replace(self, **changes)

    def holding(self, mode: Mode | None, complete: bool = False) -> "Type":
        """Other elements in the same shape."""
        if self.kind not in ("scalar", "vector", "atomic", "matrix", "table"):
            return UNKNOWN
        return Type(self.kind, mode, complete, self.held, self.rows, self.length)

    def by_helper(self) -> "Type":
        """This shape, after an elementwise helper. A series keeps its index or loses it, but an array may gain one."""
        # A logical with NA is always a series, even where R drops the names.
        keeps_index = self.held == "series" and (self.complete or self.mode != "logical")
        return self.but(held=None, rows=self.rows if keeps_index else None)

    def column(self, name: str | None) -> "Type":
        """One column of this frame."""
        known = (self.columns or {}).get(name or "", UNKNOWN)
        rows = None if self.has_row_names else self.rows
        return Type("vector", known.mode, known.complete, "series", rows, self.length, is_double=known.is_double)

    def with_other_rows(self, complete: bool = True) -> "Type":
        """Rows taken from this frame. Unless ``complete``, some may be all NA."""
        columns = self.columns
        if columns is not None and not complete:
            columns = {name: Type(mode=column.mode) for name, column in columns.items()}
        return Type("frame", rows=Rows(), columns=columns, plain=self.plain, has_row_names=self.has_row_names)

    def shares_rows(self, other: "Type") -> bool:
        return self.rows is not None and self.rows is other.rows

    @property
    def is_complete_frame(self) -> bool:
        return self.columns is not None and all(column.complete for column in self.columns.values())


UNKNOWN = Type()
NULL = Type("null")
TRUTH = Type("scalar", "logical", complete=True)


def join(first: Type, second: Type) -> Type:
    """What holds whichever of the two a value turns out to be."""
    if first == second:
        return first
    shared = {name: value for name, value in vars(first).items() if value == vars(second)[name]}
    if first.kind != second.kind:
        if not (first.is_flat and second.is_flat):
            return UNKNOWN
        shared["kind"] = "atomic"
    shared["has_row_names"] = first.has_row_names or second.has_row_names
    if first.is_numeric and second.is_numeric:
        shared.setdefault("mode", "double")
    if first.columns and second.columns and list(first.columns) == list(second.columns):
        shared["columns"] = {name: join(column, second.columns[name]) for name, column in first.columns.items()}
    return Type(**shared)
