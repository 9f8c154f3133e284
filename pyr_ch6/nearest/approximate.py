"""Approximate search through Faiss, with as much effort as a wanted recall takes on these very rows."""

import contextlib
import copy
import math
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from pyr_ch6.nearest.found import Queries
from pyr_ch6.nearest.metrics import PRODUCT, SQUARES, Metric
from pyr_ch6.nearest.screens import centre_and_scale
from pyr_ch6.nearest.searcher import Searcher
from pyr_ch6.runtime.arrays import Array, Floats, Ints
from pyr_ch6.runtime.errors import MissingExtraError, SettingError, suggestion, warn
from pyr_ch6.runtime.threads import Progress, row_blocks, thread_count

Method: TypeAlias = Literal["exact", "ivf", "hnsw", "pq"]

FEWEST_ROWS = 2000  # Fewer are searched exactly, which is then faster too.
_FEWEST_COLUMNS_FOR_BYTES = 128
_MOST_COLUMNS_FOR_AXES, _ROWS_FOR_AXES, _VARIANCE_KEPT = 2048, 5000, 0.95
_MOST_HELD_OUT = 1000
_EFFORTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512)
_MOST_EFFORT_IN_CONFIRMING = 24
_STANDARD_ERRORS = 1.5
_ROWS_PER_LIST_IN_TRAINING = 40
_ROWS_PER_ADDITION = 4096
_LARGEST_COORDINATE = 1e6


class Trial(NamedTuple):
    effort: int
    recall: float


def check_method(method: Method, metric: Metric) -> None:
    if not isinstance(method, str) or method not in get_args(Method):
        raise SettingError(f"There is no search {method!r}. {suggestion(str(method), get_args(Method), 'searches')}")
    if method != "exact":
        if metric.form not in (SQUARES, PRODUCT):
            raise SettingError(
                f"Approximate search takes the distances euclidean, cosine, dot and kl, not {metric.name}. "
                "Choose one of them, or the exact search."
            )
        _faiss()


def _faiss() -> Any:
    try:
        import faiss
    except ImportError as error:
        raise MissingExtraError(
            "Approximate search needs Faiss, which the extra 'search' brings. "
            "Run `pip install faiss-cpu`, or use the exact search."
        ) from error
    return faiss


@contextlib.contextmanager
def _on_threads(count: int) -> Iterator[None]:
    before = _faiss().omp_get_max_threads()
    _faiss().omp_set_num_threads(count)
    try:
        yield
    finally:
        _faiss().omp_set_num_threads(before)


class FaissIndex:
    """Holds the rows that ``add`` gives it, in ``order``, perhaps on ``axes``. ``effort`` trades time for recall."""

    def __init__(
        self, rows: Floats, order: Ints, metric: Metric, method: Method, storage: str, axes: Array | None
    ) -> None:
        faiss, n_rows, n_columns = _faiss(), len(rows), (rows if axes is None else axes).shape[1]
        self.method, self.effort, self._order, self._is_product = method, 1, order, metric.form == PRODUCT
        (self._centre, self._scale), self._axes = centre_and_scale(rows), axes
        self.n_lists = min(round(2 * math.sqrt(n_rows)), n_rows // (2 * _ROWS_PER_LIST_IN_TRAINING))
        columns_per_code = 1 if n_columns <= 32 or axes is not None else 2 if n_columns <= 128 else 4
        self._width = n_columns + (-n_columns % (2 * columns_per_code) if method == "pq" else 0)
        # Coding the gap from a list's centre is finer, but needs a table per list.
        residuals = "r" if axes is None else ""
        layout = {
            "hnsw": f"HNSW16,{storage}",
            "ivf": f"IVF{self.n_lists},{storage}",
            "pq": f"IVF{self.n_lists},PQ{self._width // columns_per_code}x4fs{residuals}",
        }[method]
        kind = faiss.METRIC_INNER_PRODUCT if self._is_product else faiss.METRIC_L2
        self._index = faiss.index_factory(self._width, layout, kind)
        if method == "hnsw":
            self._index.hnsw.efConstruction = 64
        with _on_threads(thread_count()):
            self._index.train(self._single(rows[order[: self.n_lists * _ROWS_PER_LIST_IN_TRAINING]], self._centre))

    def _single(self, values: Floats, centre: Floats | float) -> Array:
        """Centred and scaled, so that single precision is spent on what tells rows apart."""
        with np.errstate(over="ignore"):
            scaled = values - centre
            scaled *= self._scale
            single = np.clip(scaled, -_LARGEST_COORDINATE, _LARGEST_COORDINATE, out=scaled).astype(np.float32)
        single = single if self._axes is None else single @ self._axes
        return np.pad(single, ((0, 0), (0, self._width - single.shape[1]))) if self.method == "pq" else single

    def add(self, rows: Floats, end: int) -> None:
        """Add the next rows, up to place ``end`` of the order."""
        chosen = self._order[self._index.ntotal : end]
        # On several threads, the graph would differ from run to run.
        with _on_threads(1 if self.method == "hnsw" else thread_count()), Progress("Indexing", len(chosen)) as progress:
            for start, stop in row_blocks(len(chosen), _ROWS_PER_ADDITION):
                self._index.add(self._single(rows[chosen[start:stop]], self._centre))
                progress.show(stop)

    def propose(self, queries: Floats, count: int) -> Ints:
        faiss = _faiss()
        if self.method == "pq" or self._axes is not None:  # Its distances are rough, so more are confirmed.
            # Axes that need more than a few times as many are slower than none, and so had better fail.
            extra = self.effort if self._axes is None else min(self.effort, _MOST_EFFORT_IN_CONFIRMING)
            count = min(count * (2 + extra // 8) + extra * (self.method == "pq"), self._index.ntotal)
        if self.method == "hnsw":
            settings = faiss.SearchParametersHNSW(efSearch=count + 2 * self.effort)
        else:
            settings = faiss.SearchParametersIVF(nprobe=self.effort)
        if self._is_product:  # Only a query's direction matters.
            queries = queries / np.maximum(np.abs(queries).max(axis=1, keepdims=True), 1e-100) / self._scale
        single = self._single(queries, 0 if self._is_product else self._centre)
        with _on_threads(1):
            places = self._index.search(single, count, params=settings)[1]
        return np.where(places < 0, -1, self._order[places])

    def at_effort(self, effort: int) -> "FaissIndex":
        other = copy.copy(self)
        other.effort = effort
        return other

    def efforts(self) -> list[int]:
        return [effort for effort in _EFFORTS if self.method == "hnsw" or effort <= self.n_lists]


def _leading_axes(rows: Floats, order: Ints) -> Array | None:
    """Axes that span nearly all of the rows' variance, if half the columns or fewer do."""
    if not _FEWEST_COLUMNS_FOR_BYTES <= rows.shape[1] <= _MOST_COLUMNS_FOR_AXES:
        return None
    sample = rows[order[:_ROWS_FOR_AXES]]
    sample -= sample.mean(axis=0)
    sample /= np.abs(sample).max() or 1
    variances, axes = np.linalg.eigh(sample.T @ sample)
    count = int((variances[::-1].cumsum() < _VARIANCE_KEPT * variances.sum()).sum()) // 32 * 32 + 32
    if 2 * count > rows.shape[1]:
        return None
    # Turned at random, they share the variance evenly, which suits short codes.
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(count, count)))[0]
    return np.asarray(axes[:, -count:] @ turn, dtype=np.float32)


def _layouts(searcher: Searcher, order: Ints, method: Method) -> Iterator[tuple[str, Array | None]]:
    """Each storage and its axes, the fastest first. Outliers can make one byte per value, or few axes, too coarse."""
    if searcher.metric.form == SQUARES and (axes := _leading_axes(searcher.rows, order)) is not None:
        yield "SQ8", axes
    if method != "pq" and searcher.rows.shape[1] >= _FEWEST_COLUMNS_FOR_BYTES:
        yield "SQ8", None
    yield "SQfp16", None


def recalls(keys: Floats, true_keys: Floats) -> Floats:
    """For each query, the share of the rows found that are as near as its true k-th nearest."""
    return np.asarray((keys <= true_keys[:, -1:]).mean(axis=1))


def make_approximate(searcher: Searcher, method: Method, k: int, recall: float) -> Trial | None:
    """Give the searcher an index that reaches ``recall`` for ``k`` neighbours. Return None if it stays exact.

    The effort is chosen on rows that are not yet in the index, since a graph finds its own rows more easily.
    """
    n_rows = len(searcher.rows)
    if method == "exact" or n_rows < max(FEWEST_ROWS, 32 * (k + 2)):
        return None
    order = np.random.default_rng(0).permutation(n_rows)
    n_kept = n_rows - min(_MOST_HELD_OUT, n_rows // 10)
    held_out = searcher.queries(searcher.values[order[n_kept:]])
    true_keys = _true_keys(searcher, held_out, k, order[n_kept:])
    for storage, axes in _layouts(searcher, order[:n_kept], method):
        searcher.proposer = index = FaissIndex(searcher.rows, order, searcher.metric, method, storage, axes)
        index.add(searcher.rows, n_kept)
        for effort in index.efforts():
            index.effort = effort
            shares = recalls(searcher.nearest(held_out, k)[0], true_keys)
            if shares.mean() - _STANDARD_ERRORS * shares.std() / math.sqrt(len(shares)) >= recall:
                index.add(searcher.rows, n_rows)
                return Trial(effort, float(shares.mean()))
    searcher.proposer = None
    warn(f"On this data the search {method!r} reaches a recall of only {shares.mean():.3f}, so the exact one is used.")
    return None


def _true_keys(searcher: Searcher, queries: Queries, k: int, absent: Ints) -> Floats:
    """The keys of the k nearest rows other than the ``absent`` ones."""
    count = 2 * k + 16
    while True:
        keys, rows = searcher.nearest(queries, count)
        keys = np.sort(np.where(np.isin(rows, absent), np.inf, keys), axis=1)[:, :k]
        if np.isfinite(keys).all():
            return keys
        count = min(2 * count, k + len(absent))
