"""Which Python value stands for which of R's, and the one form in which the helpers compute.

NULL                None
one value           A scalar. With a name, a ``NamedFloat``, ``NamedInt`` or ``NamedText``
vector              A flat array or a series; as an argument, also a Python list. A text index holds the names
NA                  NaN among numbers, None or NaN among strings, ``pd.NA`` among logicals (dtype "boolean")
NaN                 A NaN whose sign is set, as x86-64 makes of 0 / 0. NumPy's and pandas' own have none, and so are NA
date, time          ``datetime.date`` or ``datetime.datetime``, alone or as the objects of a vector
factor              A categorical series whose categories are strings, whatever its length
matrix              A 2-D array or, with row or column names, a ``Matrix``
table               ``Counts`` or ``CrossCounts``, as ``pr.table`` returns
data frame          A pandas frame. An integer index holds R's row names less 1
tibble              A ``Tibble``
list                A tuple or, with names, a dict. In a partly named one, a position from 1 is the key

A Python ``int`` is a double, as ``1`` is in R. NumPy's and pandas' integers are R's integers.
"""

import datetime
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.counts import Counts, CrossCounts
from pyr_ch6.frames.files.names import make_unique
from pyr_ch6.frames.values import MISSING_CODE, level_text
from pyr_ch6.rbase.core.registry import Mode
from pyr_ch6.rbase.core.subclasses import (
    Matrix,
    NamedFloat,
    NamedInt,
    NamedScalar,
    NamedText,
    Stamp,
    Tibble,
)
from pyr_ch6.runtime.arrays import Array, Bools
from pyr_ch6.runtime.errors import InputError

NA: Any = pd.NA
NAN = math.copysign(math.nan, -1)
EACH_ROW = "<each row>"  # In the groups of a tibble from ``rowwise``.


def is_frame(x: Any) -> bool:
    return isinstance(x, pd.DataFrame) and not isinstance(x, Matrix | CrossCounts)


def is_list(x: Any) -> bool:
    return isinstance(x, tuple | dict)


def is_atomic(x: Any) -> bool:
    """Whether ``vector`` reads it."""
    return x is None or x is NA or (isinstance(x, _ATOMIC) and not is_frame(x))


def list_value(items: Sequence[Any], names: Sequence[Any] | None = None) -> tuple[Any, ...] | dict[Any, Any]:
    """The Python value that stands for a list. An empty name is none."""
    if names is None or not any(names):
        return tuple(items)
    made = {str(name) if name else k: item for k, (name, item) in enumerate(zip(names, items, strict=True), 1)}
    if len(made) < len(items):
        twice = next(name for name, count in Counter(names).items() if name and count > 1)
        raise InputError(f"Two items of a list are named {twice!r}. Give them distinct names, or none.")
    return made


def list_names(x: Any) -> list[str] | None:
    """The names of a list's items or a frame's columns."""
    if isinstance(x, tuple):
        return None
    return [key if isinstance(key, str) else "" for key in x] if isinstance(x, dict) else list(map(str, x.columns))


def column(frame: pd.DataFrame, position: int) -> "pd.Series[Any]":
    """A frame's column, counted from 0. In R it does not take the rows' names."""
    found = frame.iloc[:, position]
    return found if found.index.dtype.kind in "iu" else found.reset_index(drop=True)


def explicit_row_names(frame: pd.DataFrame) -> "pd.Index[Any] | None":
    """A frame's row names, or None if R would call them automatic."""
    side = None if isinstance(frame, Tibble) and frame.index.dtype.kind in "iu" else _side(frame.index)
    return side if side is None or frame.index.is_unique else labels(make_unique(side.tolist()))


def like(model: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """``frame`` as a tibble with the groups of ``model``, if that is one."""
    if not isinstance(model, Tibble):
        return frame
    made = type(model)(frame.reset_index(drop=True))
    made.groups = tuple(name for name in model.groups if name in frame.columns or name == EACH_ROW)
    return made


def labels(texts: Any, title: Any = None) -> "pd.Index[Any]":
    """Names, or the labels of one side of a matrix."""
    made: pd.Index[Any] = pd.Index(texts, dtype=object, name=title or None)
    return made


@dataclass(frozen=True, slots=True, eq=False)
class Vector:
    """Any atomic value: a scalar, vector, factor, matrix or table.

    Parameters
    ----------
    data
        Flat, and for a matrix column by column. Floats with NaN for logicals, integers and doubles; objects with
        None for strings; codes from 0, with ``MISSING_CODE``, for a factor.
    index
        A vector's names or, if it holds integers, the rows that it came from.
    dim, dimnames
        Set for a matrix or a table. A side's labels are strings, and the side's title is their ``name``.
    is_scalar
        Whether one element goes back to the script as a scalar.
    """

    data: Array
    mode: Mode
    levels: tuple[str, ...] = ()
    ordered: bool = False
    index: "pd.Index[Any] | None" = None
    dim: tuple[int, ...] | None = None
    dimnames: "tuple[pd.Index[Any] | None, ...] | None" = None
    is_table: bool = False
    is_scalar: bool = False

    def __len__(self) -> int:
        return len(self.data)

    @property
    def names(self) -> list[Any] | None:
        index = self.dimnames[0] if self.dimnames and len(self.dimnames) == 1 else self.index
        if index is None or index.dtype.kind in "iu":
            return None
        return [None if name is NA or name != name else name for name in index.tolist()]

    @property
    def is_matrix(self) -> bool:
        """Whether it has two sides, as a two-way table has too."""
        return len(self.dim or ()) == 2

    @property
    def is_dated(self) -> bool:
        return self.mode == "character" and isinstance(
            next((text for text in self.data if text is not None), None), Stamp
        )

    def missing(self) -> Bools:
        return self.data == MISSING_CODE if self.mode == "factor" else np.asarray(pd.isna(self.data))

    def not_numbers(self) -> Bools:
        """Which of the missing elements are R's NaN."""
        return np.isnan(self.data) & np.signbit(self.data) if self.mode == "double" else np.zeros(len(self), bool)

    def holding(self, data: Array, mode: Mode) -> "Vector":
        """Other elements, in this shape and with these names."""
        return replace(self, data=data, mode=mode, levels=(), ordered=False)

    def bare(self) -> "Vector":
        """The elements alone, without names or shape."""
        return Vector(self.data, self.mode, self.levels, self.ordered, is_scalar=self.is_scalar)

    def flat(self) -> "Vector":
        """Without a shape. A one-way table keeps its labels as names."""
        if self.dim is None:
            return self
        side = self.dimnames[0] if self.dimnames and len(self.dim) == 1 else None
        return replace(self.bare(), index=None if side is None else side.rename(None))

    def at(self, positions: Array) -> "Vector":
        """The elements at positions from 0, with their names. A position outside the vector gives NA."""
        data, index = self.data, self.flat().index
        outside = (positions < 0) | (positions >= len(data))
        if outside.any():
            positions = np.where(outside, len(data), positions)
            data = np.concatenate([data, blanks(1, self.mode)])
            index = None if self.names is None else labels([*self.names, None])
        return Vector(
            data[positions], self.mode, self.levels, self.ordered, None if index is None else index[positions]
        )


NULL = Vector(np.empty(0), "logical")
_ATOMIC = (
    *(str, int, float, datetime.date, np.generic, np.ndarray, list, range, Vector),
    *(pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray),
)


def blanks(count: int, mode: Mode) -> Array:
    """The data of ``count`` NAs."""
    if mode == "factor":
        return np.full(count, MISSING_CODE, dtype=np.int32)
    return np.full(count, None if mode == "character" else math.nan)


def with_nan(data: Array, where: Any) -> Array:
    """The missing numbers as NaN in these places, and as NA in all others."""
    missing = np.isnan(data)
    return np.where(missing, np.where(where, NAN, math.nan), data) if missing.any() else data


def vector(x: Any) -> Vector:
    """Read an atomic value. NULL has no elements."""
    if isinstance(x, Vector):
        return x
    if isinstance(x, str | int | float | np.generic) or x is NA:
        index = pd.Index([x.name]) if isinstance(x, NamedScalar) else None
        return Vector(*_scalar(x), index=index, is_scalar=True)
    if x is None:
        return NULL
    if isinstance(x, datetime.date):
        return replace(_flat(np.array([x], dtype=object)), is_scalar=True)
    if isinstance(x, Counts):
        if isinstance(x.index, pd.MultiIndex):
            sides = tuple(_labels(x.index.unique(level)) for level in range(x.index.nlevels))
            return _grid(x.to_numpy().reshape([len(side) for side in sides]), sides, is_table=True)
        return _grid(x.to_numpy(), (_table_side(x.index),), is_table=True)
    if isinstance(x, CrossCounts):
        return _grid(x.to_numpy(), (_table_side(x.index), _table_side(x.columns)), is_table=True)
    if isinstance(x, Matrix):
        return _grid(x.to_numpy(), (_side(x.index), _side(x.columns)))
    if isinstance(x, pd.Series):
        return replace(_flat(x.array), index=x.index)
    if isinstance(x, np.ndarray):
        return _grid(x, None) if x.ndim > 1 else _flat(x.ravel())
    if isinstance(x, list | range):
        read = _flat(np.array(x, dtype=object))
        return replace(read, mode="double") if read.mode == "integer" and isinstance(x, list) else read
    if isinstance(x, pd.Index | pd.api.extensions.ExtensionArray):
        return _flat(pd.Series(x).array)
    what = "a data frame" if is_frame(x) else "a list" if is_list(x) else f"a {type(x).__name__}"
    raise InputError(f"This needs a vector or a matrix, but got {what}.")


def value(x: Vector) -> Any:
    """The Python value that stands for ``x``."""
    if x.dim is not None:
        return _shaped(x)
    if x.mode == "factor":
        categories = pd.Index(x.levels, dtype=str)
        return pd.Series(pd.Categorical.from_codes(x.data, categories, ordered=x.ordered), index=x.index)
    if x.is_dated:
        x = replace(
            x,
            data=np.array(
                [getattr(text, "stamp", math.nan if text is None else text) for text in x.data], dtype=object
            ),
        )
    names = x.names
    if x.is_scalar and len(x) == 1:
        element = _element(x.data[0], x.mode)
        kind = {"double": NamedFloat, "integer": NamedInt, "character": NamedText}.get(x.mode)
        kind = NamedFloat if isinstance(element, float) else None if isinstance(element, datetime.date) else kind
        return kind.of(element, names[0]) if names and kind and element is not NA else element  # type: ignore[attr-defined]
    elements = _elements(x)
    return elements if x.index is None and isinstance(elements, np.ndarray) else pd.Series(elements, index=x.index)


def _scalar(x: Any) -> tuple[Array, Mode]:
    if isinstance(x, str):
        return np.array([str(x)], dtype=object), "character"
    if x is NA:
        return np.array([math.nan]), "logical"
    mode: Mode = "integer" if isinstance(x, np.integer | NamedInt) else "double"
    return np.array([x], dtype=np.float64), "logical" if isinstance(x, bool | np.bool_) else mode


def _flat(array: Any) -> Vector:
    if isinstance(array, pd.Categorical):
        levels = tuple(map(level_text, array.categories.tolist()))
        return Vector(array.codes.astype(np.int32), "factor", levels, bool(array.ordered))
    modes: dict[str, Mode] = {"b": "logical", "i": "integer", "u": "integer", "f": "double"}
    if array.dtype.kind in modes:
        is_plain = isinstance(array, np.ndarray | pd.arrays.NumpyExtensionArray)
        floats = np.asarray(array) if is_plain else array.to_numpy(np.float64, na_value=math.nan)
        return Vector(floats.astype(np.float64, copy=False), modes[array.dtype.kind])
    objects = np.array(array, dtype=object)
    missing = pd.isna(objects)
    if objects.size and array.dtype == object and objects[0] is NA and missing.all():
        return Vector(blanks(len(objects), "logical"), "logical")
    objects[missing] = None
    inferred = pd.api.types.infer_dtype(objects, skipna=True)
    modes = {"boolean": "logical", "integer": "integer", "floating": "double", "mixed-integer-float": "double"}
    if inferred in modes:
        return Vector(np.where(missing, math.nan, objects).astype(np.float64), modes[inferred])
    if inferred in ("date", "datetime"):
        codes, stamps = pd.factorize(objects)
        return Vector(np.array([*map(Stamp.of, stamps), None], dtype=object)[codes], "character")
    if inferred not in ("string", "empty"):
        objects[~missing] = [level_text(item) for item in objects[~missing]]
    return Vector(objects, "character")


def _labels(index: "pd.Index[Any]") -> "pd.Index[Any]":
    if index.inferred_type == "string" and not index.hasnans:
        return index
    texts = [None if pd.isna(label) else level_text(label) for label in index.tolist()]
    return pd.Index(texts, name=index.name, dtype=object)


def _table_side(index: "pd.Index[Any]") -> "pd.Index[Any] | None":
    return None if isinstance(index, pd.RangeIndex) and not index.name else _labels(index)


def _side(index: "pd.Index[Any]") -> "pd.Index[Any] | None":
    if isinstance(index, pd.RangeIndex) and index.start == 0 and index.step == 1:
        return None
    return _labels(index + 1 if index.dtype.kind in "iu" else index)


def _grid(cells: Array, dimnames: "tuple[pd.Index[Any] | None, ...] | None", is_table: bool = False) -> Vector:
    return replace(_flat(cells.ravel(order="F")), dim=cells.shape, dimnames=dimnames, is_table=is_table)


def _element(element: Any, mode: Mode) -> Any:
    if mode == "character":
        return NA if element is None else element
    if math.isnan(element):
        return NA if mode == "logical" else np.float64(element if mode == "double" else math.nan)
    return bool(element) if mode == "logical" else np.int64(element) if mode == "integer" else np.float64(element)


def _elements(x: Vector) -> Any:
    if x.mode in ("double", "character"):
        return x.data
    if not x.missing().any():
        return x.data.astype(bool if x.mode == "logical" else np.int64)
    return pd.arrays.BooleanArray(x.data == 1, x.missing()) if x.mode == "logical" else with_nan(x.data, False)


def _shaped(x: Vector) -> Any:
    assert x.dim is not None
    if len(x.dim) == 1 and not x.is_table:
        return value(replace(x.bare(), index=x.dimnames and x.dimnames[0], is_scalar=False))  # type: ignore[arg-type]
    cells = np.asarray(_elements(x)).reshape(x.dim, order="F")
    sides = x.dimnames or (None,) * len(x.dim)
    if len(x.dim) == 1 or (len(x.dim) > 2 and all(side is not None for side in sides)):
        index = sides[0] if len(x.dim) == 1 else pd.MultiIndex.from_product(sides)  # type: ignore[arg-type]
        return Counts(cells.ravel(), index, name="count")

    if all(side is None for side in sides) and not x.is_table:
        return cells
    if len(x.dim) > 2:
        return x  # Named on some sides only, which pandas cannot hold.
    return (CrossCounts if x.is_table else Matrix)(cells, sides[0], sides[1])
