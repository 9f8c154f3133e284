"""Cheap scores for tiles of queries and rows. A score above its bound proves that the row is beyond the limit."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np

from pyr_ch6.nearest.metrics import ABSOLUTES, LARGEST, POWERS, PRODUCT, Metric
from pyr_ch6.nearest.scan import GROUP
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.threads import row_blocks

_DOUBLE = np.finfo(np.float64)
_MOST_COLUMNS_IN_SINGLE = 50_000  # The error bound is of first order in the number of columns.
_FARTHEST_QUERY = 1e12  # In units of the rows' spread. Beyond it, products might overflow.
_HIGHEST_P_BY_SQUARES = 4.5
_CELLS_PER_BLOCK = 65_536
# A column in which fewer rows than this share are off the centre, as with indicators, is cheaper as a list of those.
_SPARSE_SHARE, _FEWEST_SPARSE_COLUMNS, _FEWEST_ROWS_FOR_SPARSE = 0.14, 8, 1000


class Screen(Protocol):
    """The bound is as ``sift`` describes it."""

    dtype: type[np.floating]
    squared: bool
    factor: float

    def prepare(self, queries: Floats) -> tuple[Any, Floats]:
        """The queries as ``score`` takes them, and their offsets."""

    def score(self, prepared: Any, first_row: int, scores: Array) -> None: ...


def screen_for(rows: Floats, metric: Metric, in_double: bool) -> Screen:
    if metric.form in (ABSOLUTES, LARGEST) or (metric.form == POWERS and not 2 < metric.p <= _HIGHEST_P_BY_SQUARES):
        return _ByGaps(rows, metric.p)
    return _ByProducts(rows, metric, np.float64 if in_double or rows.shape[1] > _MOST_COLUMNS_IN_SINGLE else np.float32)


def padded(n_rows: int) -> int:
    return -(-n_rows // GROUP) * GROUP


def _sample_of(rows: Floats) -> Floats:
    """Enough for a rough median, at a small share of the cost of reading all."""
    return rows[:: max(len(rows) // 128, 16)]


def centre_and_scale(rows: Floats) -> tuple[Floats, float]:
    """A point among the rows, and a power of two that brings their gaps from it to at most about 1."""
    sample = np.sort(_sample_of(rows), axis=0)
    centre = sample[len(sample) // 2]
    # NumPy is slow along short rows, so several are taken as one.
    n_joined = min(max(256 // rows.shape[1], 1), len(rows))
    n_whole = len(rows) // n_joined * n_joined
    joined = rows[:n_whole].reshape(-1, n_joined * rows.shape[1])
    extremes = np.vstack(
        [joined.min(axis=0).reshape(n_joined, -1), joined.max(axis=0).reshape(n_joined, -1), rows[n_whole:]]
    )
    return centre, 2.0 ** -max(math.frexp(np.abs(extremes - centre).max())[1], -200)


class _Cells(NamedTuple):
    """The cells of some columns that are not 0."""

    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, values: Floats, is_listed: Bools, first_row: int = 0) -> "_Cells":
        places = np.flatnonzero((values != 0) & is_listed)
        rows, columns = np.divmod(places, values.shape[1])
        return cls(rows + first_row, columns, values.ravel()[places])


def _norm_ratio(n_columns: int, order: float, p: float) -> float:
    """How many times its p-norm another norm of a vector can be, by Hölder's inequality, with room for rounding."""
    return float(n_columns ** max(1 / order - 1 / p, 0)) * (1 + 1e-9)


class _ByProducts:
    """One matrix product gives ``|x|² - 2 q·x``, or ``-q·x``, less all that rounding may have added.

    Rounding the inputs, the product in any order, and the exact key together err by less than ``error`` times
    ``|q|² + |x|²``, or ``|q| |x|``. Centring keeps those norms small, whatever the data's offset.
    Sparse columns stay out of the matrix, and add their terms afterwards.
    """

    def __init__(self, rows: Floats, metric: Metric, dtype: type[np.floating]) -> None:
        n_rows, n_columns = rows.shape
        self.dtype, self.squared, self._is_product = dtype, metric.form == POWERS, metric.form == PRODUCT
        self._centre, self._scale = centre_and_scale(rows)
        self._double_error = (2 * n_columns + 8) * float(_DOUBLE.eps)
        self._error = (n_columns + 8) * float(np.finfo(dtype).eps) + self._double_error
        self._underflow = 16 * n_columns * (float(np.finfo(dtype).tiny) + float(_DOUBLE.tiny) * self._scale**2)
        ratio = _norm_ratio(n_columns, 2, metric.p) if self.squared else 1.0
        self.factor = (self._scale * ratio) ** 2
        self._is_sparse = (_sample_of(rows) != self._centre).mean(axis=0) < _SPARSE_SHARE
        self._has_sparse = n_rows >= _FEWEST_ROWS_FOR_SPARSE and self._is_sparse.sum() >= _FEWEST_SPARSE_COLUMNS
        self._dense = np.flatnonzero(~self._is_sparse) if self._has_sparse else slice(None)
        self._rows, cells = np.empty((padded(n_rows), len(self._centre[self._dense]) + 1), dtype), []
        self._rows[n_rows:] = 0
        for start, end in row_blocks(n_rows, _CELLS_PER_BLOCK // n_columns + 1):
            centred = rows[start:end] - self._centre
            centred *= self._scale
            squares = np.einsum("ij,ij->i", centred, centred)
            self._rows[start:end, :-1] = centred[:, self._dense]
            self._rows[start:end, -1] = np.sqrt(squares) if self._is_product else squares * (1 - self._error)
            cells += [_Cells.of(centred, self._is_sparse, start)] if self._has_sparse else []
        if self._has_sparse:
            owners, columns, values = map(np.concatenate, zip(*cells, strict=True))
            order = np.argsort(columns, kind="stable")
            self._cells = _Cells(owners[order], columns[order], values[order])

    def prepare(self, queries: Floats) -> tuple[Any, Floats]:
        with np.errstate(over="ignore", invalid="ignore"):
            if self._is_product:
                scaled, centre = queries * self._scale, self._centre * self._scale
                sizes = np.sqrt(np.einsum("ij,ij->i", scaled, scaled))
                weight, last = -1, -self._error * sizes
                offsets = scaled @ centre + 2 * self._double_error * (np.abs(scaled) @ np.abs(centre))
            else:
                scaled = queries - self._centre
                scaled *= self._scale
                squares = np.einsum("ij,ij->i", scaled, scaled)
                sizes, weight, last, offsets = np.sqrt(squares), -2, np.ones(len(queries)), (self._error - 1) * squares
        unscreened = ~((sizes < _FARTHEST_QUERY) & np.isfinite(offsets))
        scaled[unscreened], last[unscreened], offsets[unscreened] = 0, 0, np.inf
        scaled *= weight
        dense = np.empty((len(queries), self._rows.shape[1]), self.dtype)
        dense[:, :-1], dense[:, -1] = scaled[:, self._dense], last
        sparse = None
        if self._has_sparse:
            cells = _Cells.of(scaled, self._is_sparse)
            sparse = cells, *(self._cells.columns.searchsorted(cells.columns + step) for step in (0, 1))
        return (dense, sparse), offsets + self._underflow * (1 + np.where(unscreened, 0, sizes))

    def score(self, prepared: Any, first_row: int, scores: Array) -> None:
        dense, sparse = prepared
        np.matmul(dense, self._rows[first_row : first_row + scores.shape[1]].T, out=scores)
        if sparse is not None:
            asked, starts, ends = sparse
            _add_sparse_terms(asked, starts, ends, self._cells, first_row, scores)


@kernel
def _add_sparse_terms(asked: _Cells, starts: Ints, ends: Ints, cells: _Cells, first_row: int, scores: Array) -> None:
    """``starts`` and ``ends`` bound what is left of each ``asked`` cell's column in ``cells``. Tiles come in order."""
    for k in range(len(starts)):
        query, value, cell, end = np.uint64(asked.rows[k]), asked.values[k], np.uint64(starts[k]), np.uint64(ends[k])
        while cell < end and cells.rows[cell] < first_row + scores.shape[1]:
            if cells.rows[cell] >= first_row:
                scores[query, np.uint64(cells.rows[cell] - first_row)] += value * cells.values[cell]
            cell += np.uint64(1)
        starts[k] = cell


class _ByGaps:
    """The sum of the absolute gaps or, for a high p, the largest gap."""

    dtype: type[np.floating] = np.float64
    squared = False

    def __init__(self, rows: Floats, p: float) -> None:
        n_rows, n_columns = rows.shape
        self._largest = p > 2
        self.factor = _norm_ratio(n_columns, math.inf if self._largest else 1, p)
        self._panels = simd.aligned((padded(n_rows) // GROUP, n_columns, GROUP))
        n_full, rest = divmod(n_rows, GROUP)
        self._panels[:n_full] = rows[: n_full * GROUP].reshape(n_full, GROUP, n_columns).transpose(0, 2, 1)
        self._panels[n_full:] = np.inf
        self._panels[n_full:, :, :rest] = rows[n_full * GROUP :].T

    def prepare(self, queries: Floats) -> tuple[Array, Floats]:
        return queries, np.zeros(len(queries))

    def score(self, prepared: Array, first_row: int, scores: Array) -> None:
        _score_gaps(prepared, self._panels[first_row // GROUP :], self._largest, scores)


@inner_kernel
def _with_gap(total: simd.Lanes, values: simd.Lanes, value: float, largest: bool) -> simd.Lanes:
    gap = simd.maximum(values, value) - simd.minimum(values, value)
    return simd.maximum(total, gap) if largest else total + gap


@kernel
def _score_gaps(queries: Floats, panels: Floats, largest: bool, scores: Floats) -> None:
    for panel in range(scores.shape[1] // GROUP):
        for query in range(queries.shape[0]):
            first = second = third = fourth = simd.splat(0.0)
            for j in range(queries.shape[1]):
                value = queries[query, j]
                first = _with_gap(first, simd.load(panels, (panel, j, 0)), value, largest)
                second = _with_gap(second, simd.load(panels, (panel, j, simd.WIDTH)), value, largest)
                third = _with_gap(third, simd.load(panels, (panel, j, 2 * simd.WIDTH)), value, largest)
                fourth = _with_gap(fourth, simd.load(panels, (panel, j, 3 * simd.WIDTH)), value, largest)
            simd.store(scores, (query, panel * GROUP), first)
            simd.store(scores, (query, panel * GROUP + simd.WIDTH), second)
            simd.store(scores, (query, panel * GROUP + 2 * simd.WIDTH), third)
            simd.store(scores, (query, panel * GROUP + 3 * simd.WIDTH), fourth)
