"""Make and reshape matrices."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyr_ch6.rbase.core.arguments import choice_of, count_of, flag_of, function_of
from pyr_ch6.rbase.core.coercion import (
    as_columns,
    as_mode,
    cells_of,
    grid_of,
    items_of,
    numeric,
    recycled,
    shaped,
    sides_of,
    unfactored,
)
from pyr_ch6.rbase.core.positions import ALL
from pyr_ch6.rbase.core.registry import declared, r_function
from pyr_ch6.rbase.core.values import NA, Vector, blanks, is_frame, labels, value, vector
from pyr_ch6.rbase.vectors.assignment import put
from pyr_ch6.rbase.vectors.attributes import set_dimnames, shape_of
from pyr_ch6.rbase.vectors.indexing import take
from pyr_ch6.rmath import max_col as ties
from pyr_ch6.rmath.layout import matrix_lines
from pyr_ch6.rmath.numbers import format_numbers
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "aperm", "array", "array_ind", "as_dist", "as_matrix", "col", "col_means", "col_sums", "data_matrix", "diag",
    "dist", "drop", "lower_tri", "matrix", "max_col", "outer", "row", "row_means", "row_sums", "set_diag", "sweep", "t",
    "upper_tri",
]  # fmt: skip


def _filling(data: Any, count: int) -> Vector:
    read = unfactored(vector(data)).bare()
    count = count_of(count, "The number of cells")
    return replace(read, data=recycled(read.data, count).copy() if len(read) else blanks(count, read.mode))


@r_function("matrix", gives="matrix")
def matrix(data: Any = NA, nrow: Any = None, ncol: Any = None, byrow: Any = False, dimnames: Any = None) -> Any:
    """A matrix, filled column by column unless ``byrow``."""
    length = len(vector(data))
    height, width = (None if n is None else count_of(n, what) for n, what in ((nrow, "nrow"), (ncol, "ncol")))
    if height is None:
        width = 1 if width is None else width
        height = math.ceil(length / max(width, 1))
    elif width is None:
        width = math.ceil(length / max(height, 1))
    if length > 1 and (height * width % length or not height * width):
        warn(f"data length [{length}] does not fit a matrix of {height} by {width} evenly")
    read = _filling(data, height * width)
    cells = read.data.reshape((height, width), order="C" if flag_of(byrow, "byrow") else "F")
    return set_dimnames(shaped(cells, read.mode), dimnames)


@r_function("array")
def array(data: Any = NA, dim: Any = None, dimnames: Any = None) -> Any:
    """An array of any dimensions, filled with its first index changing fastest."""
    shape = (len(vector(data)),) if dim is None else tuple(count_of(n, "dim") for n in numeric(dim, "dim").data)
    return set_dimnames(replace(_filling(data, math.prod(shape)), dim=shape), dimnames)


@dataclass(frozen=True)
class Distances:
    """What ``dist`` gives. ``as_matrix`` opens it."""

    square: Vector
    has_labels: bool = True
    method: str | None = None

    def __str__(self) -> str:
        (side, _), cells = sides_of(self.square), grid_of(self.square)[1:, :-1]
        below, texts = np.tri(len(cells), dtype=bool), np.full(cells.shape, "", dtype=object)
        texts[below] = format_numbers(cells[below], digits_less())
        names = [] if side is None else side.tolist()
        return "\n".join(matrix_lines(names[1:], list(zip(names, texts.T.tolist(), strict=False))))


def two_way(x: Any) -> Vector:
    """Read a matrix or a frame. A vector is one column."""
    read = x.square if isinstance(x, Distances) else cells_of(x)
    if read.is_matrix:
        return read
    names = read.flat().index if read.names else None
    return shaped(unfactored(read).data[:, None], unfactored(read).mode, names, None)


@r_function("as.matrix")
def as_matrix(x: Any) -> Any:
    """A matrix. A frame with any text or factor gives a matrix of strings."""
    return value(two_way(x))


@r_function("data.matrix")
def data_matrix(frame: Any) -> Any:
    """A matrix of numbers, in which factors and text give their codes."""
    if not is_frame(frame):
        return as_matrix(frame)
    parts = [vector(item) for item in items_of(frame)[0]]
    parts = [as_mode(part, "factor") if part.mode == "character" else part for part in parts]
    return value(as_columns([part if part.mode == "double" else as_mode(part, "integer") for part in parts], frame))


@r_function("dist", package="stats")
def dist(x: Any, method: Any = "euclidean", diag: Any = False, upper: Any = False, p: Any = 2) -> Any:
    """The distances between rows, for ``as.matrix``."""
    from scipy.spatial.distance import pdist, squareform

    read = numeric(two_way(x))
    powers = {"euclidean": 2, "manhattan": 1, "maximum": math.inf, "minkowski": p}
    if read.missing().any():
        raise InputError("dist cannot take missing values. Drop or fill them first.")
    cells = squareform(pdist(grid_of(read), "minkowski", p=powers[method := choice_of(method, "method", list(powers))]))
    side = sides_of(read)[0]
    side = labels([str(k + 1) for k in range(len(cells))]) if side is None else side
    return Distances(shaped(cells, "double", side, side), sides_of(read)[0] is not None, method)


@r_function("as.dist", package="stats")
def as_dist(m: Any) -> Any:
    """The distances below a square matrix's diagonal."""
    read = numeric(two_way(m), "m")
    below = np.tril(grid_of(read), -1)
    if below.shape[0] != below.shape[1]:
        raise InputError("as.dist needs a square matrix.")
    numbered = labels([str(k + 1) for k in range(len(below))])
    side = next((side for side in sides_of(read) if side is not None), numbered)
    return Distances(shaped(below + below.T, "double", side, side))


@r_function("t")
def t(x: Any) -> Any:
    """The transpose. A vector becomes one row."""
    read, source = two_way(x), cells_of(x)
    if len(source.dim or ()) > 2:
        raise InputError("t needs a matrix or a vector.")
    sides = (*sides_of(source), None) if len(source.dim or ()) == 1 else sides_of(read)
    return value(replace(shaped(grid_of(read).T, read.mode, *sides[::-1]), is_table=source.is_table))


@r_function("drop")
def drop(x: Any) -> Any:
    """Without the dimensions of length 1."""
    shape = None if is_frame(x) else shape_of(x)
    return take(x, *(1 if n == 1 else ALL for n in shape)) if shape and len(shape) > 1 else x


def _diagonal(shape: tuple[int, ...]) -> Array:
    return np.arange(min(shape)) * (shape[0] + 1)


@r_function("diag")
def diag(x: Any = None, nrow: Any = None, ncol: Any = None, names: Any = True) -> Any:
    """A matrix's diagonal; or a diagonal matrix, from its diagonal or the size of an identity."""
    read = vector(1 if x is None else x)
    if read.dim is not None and len(read.dim) == 2:
        found = read.bare().at(_diagonal(read.dim))
        rows, columns = (None if side is None else side[: len(found)].tolist() for side in sides_of(read))
        return value(replace(found, index=labels(rows) if rows and rows == columns and flag_of(names) else None))
    if x is not None and len(read) == 1 and nrow is None and ncol is None:
        read, nrow = vector(1), x
    height = len(read) if nrow is None else count_of(nrow, "nrow")
    shape = height, height if ncol is None else count_of(ncol, "ncol")
    cells = np.zeros(math.prod(shape))
    cells[_diagonal(shape)] = recycled(numeric(read).data, min(shape))
    return value(shaped(cells.reshape(shape, order="F"), read.mode))


@r_function("diag<-")
def set_diag(x: Any, value: Any) -> Any:
    """Replace the diagonal."""
    steps = np.arange(min(_matrix_shape(x))) + 1
    if len(vector(value)) not in (1, len(steps)):
        raise InputError(f"The diagonal has {len(steps)} cells, but there are {len(vector(value))} values.")
    return put(x, np.column_stack([steps, steps]), value=value)


def _matrix_shape(x: Any) -> tuple[int, ...]:
    shape = shape_of(x)
    if shape is None or len(shape) != 2:
        raise InputError("This needs a matrix or a data frame. After x[, j], keep one with drop = FALSE.")
    return shape


@r_function("row", gives="matrix", mode="integer", complete=True)
def row(x: Any) -> Any:
    """Each cell's row number."""
    return np.indices(_matrix_shape(x))[0] + 1


@r_function("col", gives="matrix", mode="integer", complete=True)
def col(x: Any) -> Any:
    """Each cell's column number."""
    return np.indices(_matrix_shape(x))[1] + 1


@r_function("upper.tri", gives="matrix", mode="logical", complete=True)
def upper_tri(x: Any, diag: Any = False) -> Any:
    """Which cells lie above the diagonal."""
    return row(x) < col(x) + flag_of(diag)


@r_function("lower.tri", gives="matrix", mode="logical", complete=True)
def lower_tri(x: Any, diag: Any = False) -> Any:
    """Which cells lie below the diagonal."""
    return row(x) + flag_of(diag) > col(x)


def _margin(name: str, python_name: str, axis: int, averages: bool) -> Callable[..., Any]:
    def compute(x: Any, na_rm: Any = False) -> Any:
        _matrix_shape(x)
        read = numeric(cells_of(x), "Every column")
        cells = np.moveaxis(grid_of(read), axis, 0)
        counted = ~(np.isnan(cells) & flag_of(na_rm, "na.rm"))
        with np.errstate(all="ignore"):
            totals = np.zeros(len(cells), dtype=np.longdouble)
            if cells.size:
                totals = np.where(counted, cells, 0).cumsum(axis=1, dtype=np.longdouble)[:, -1]
            totals = totals / counted.sum(axis=1) if averages else totals
        side = sides_of(read)[axis]
        return value(Vector(totals.astype(np.float64), "double", index=None if side is None else side.rename(None)))

    summary = f"The {'mean' if averages else 'total'} of each {'column' if axis else 'row'}."
    return declared(compute, name, summary, python_name, gives="vector", mode="double")


row_sums = _margin("rowSums", "row_sums", 0, averages=False)
row_means = _margin("rowMeans", "row_means", 0, averages=True)
col_sums = _margin("colSums", "col_sums", 1, averages=False)
col_means = _margin("colMeans", "col_means", 1, averages=True)


@r_function("outer", "%o%", r_names={"first": "X", "second": "Y", "function": "FUN"})
def outer(first: Any, second: Any, function: Any = "*", *others: Any, **named: Any) -> Any:
    """A vectorised function of every pair of elements."""
    pair = [vector(first), vector(second)]
    along = np.indices([len(side) for side in pair]).reshape(2, -1, order="F")
    grids = [value(side.bare().at(found)) for side, found in zip(pair, along, strict=True)]
    result = vector(function_of(function)(*grids, *others, **named))
    if len(result) != along.shape[1]:
        raise InputError("outer needs a function that gives one value for each pair. Wrap it in Vectorize().")
    shape = tuple(n for side in pair for n in side.dim or (len(side),))
    sides = [s for side in pair for s in (sides_of(side) if side.dim else [side.index if side.names else None])]
    mode = "double" if isinstance(function, str) and function == "*" else unfactored(result).mode
    return value(shaped(unfactored(result).data.reshape(shape, order="F"), mode, *sides))


@r_function("sweep", r_names={"margin": "MARGIN", "stats": "STATS", "function": "FUN"})
def sweep(
    x: Any, margin: Any, stats: Any, function: Any = "-", check_margin: Any = True, *others: Any, **named: Any
) -> Any:
    """Combine each row (margin 1) or column (margin 2) with its own value."""
    shape, axis = _matrix_shape(x), count_of(margin, "MARGIN") - 1
    if axis not in (0, 1):
        raise InputError("MARGIN must be 1 or 2.")
    read = _filling(stats, math.prod(shape))
    cells = read.data.reshape(shape, order="C" if axis else "F")
    return function_of(function)(x, value(shaped(cells, read.mode)), *others, **named)


@r_function("max.col", gives="vector", draws=True)
def max_col(m: Any, ties_method: Any = "random") -> Any:
    """The column of each row's greatest value. By default near ties are broken at random."""
    cells = grid_of(numeric(two_way(m), "m"))
    method = choice_of(ties_method, "ties.method", ("random", "first", "last"))
    complete, found = ~np.isnan(cells).any(axis=1), blanks(len(cells), "integer")
    if method == "random":
        found[complete] = ties.max_col(cells[complete], shared_stream()) + 1
    else:
        found[complete] = (
            cells.argmax(axis=1) + 1 if method == "first" else cells.shape[1] - cells[:, ::-1].argmax(axis=1)
        )[complete]
    return value(Vector(found, "integer"))


@r_function("aperm")
def aperm(a: Any, perm: Any = None) -> Any:
    """An array with its dimensions in another order, by default reversed."""
    read = vector(a)
    axes = list(range(len(read.dim or ())))
    order = axes[::-1] if perm is None else [int(axis) - 1 for axis in numeric(perm, "perm").data]
    if not axes or sorted(order) != axes:
        raise InputError("aperm needs an array, and each of its dimensions once in perm.")
    turned = shaped(grid_of(read).transpose(order), read.mode, *(sides_of(read)[axis] for axis in order))
    return value(replace(turned, is_table=read.is_table))


@r_function("arrayInd", gives="matrix", mode="integer", complete=True, r_names={"dim": ".dim"})
def array_ind(ind: Any, dim: Any) -> Any:
    """The row and column of each position in a matrix."""
    found, shape = (numeric(each).data.astype(np.intp) for each in (ind, dim))
    if not np.all((found >= 1) & (found <= shape.prod())):
        raise InputError("arrayInd needs positions within the array.")
    return np.column_stack(np.unravel_index(found - 1, shape.tolist(), order="F")) + 1
