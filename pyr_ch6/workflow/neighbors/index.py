"""An index of rows, and searches in one call."""

import time
from numbers import Real
from typing import Any, TypedDict, Unpack

import numpy as np

from pyr_ch6.frames.labelled import DataFrame, named_rows
from pyr_ch6.frames.tables import as_table
from pyr_ch6.nearest.approximate import FaissIndex, Method, check_method, make_approximate, recalls
from pyr_ch6.nearest.found import Queries
from pyr_ch6.nearest.metrics import Distance, Metric
from pyr_ch6.nearest.mutual import mutual_pairs
from pyr_ch6.nearest.results import Matches, Neighbors, checked_k, matches_of, neighbors_of
from pyr_ch6.nearest.searcher import Searcher
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, SettingError, suggestion
from pyr_ch6.workflow.neighbors.points import read_points

_USUAL_K = 10
_MOST_QUERIES_MEASURED = 1000


class Index:
    """Rows to search again and again. In every search, leaving out the queries asks for each row's other rows.

    Parameters
    ----------
    data
        A frame or array of numbers.
    distance
        "euclidean", "manhattan", "minkowski", "chebyshev", "cosine" (1 minus the cosine), "dot" (the largest product
        is nearest) or "kl" (the Kullback-Leibler divergence of a query's shares from a row's).
    p
        The order of the norm, for "minkowski".
    method
        "exact", or one of Faiss's approximate searches: "ivf", "hnsw" or "pq". Distances are exact in either case.
    recall, k
        An approximate search gets the effort that it takes to find this share of the ``k`` nearest, for rows of the
        data that were held out. ``measured_recall`` is the share that it then found.
    copy
        With False, the index may share the array's memory, which then must not change.
    """

    def __init__(
        self,
        data: Any,
        distance: Distance = "euclidean",
        *,
        p: float | None = None,
        method: Method = "exact",
        recall: float = 0.95,
        k: int = _USUAL_K,
        copy: bool = True,
    ) -> None:
        metric = Metric.named(distance, p)
        check_method(method, metric)
        _check_recall(recall)
        points = read_points(data, "The data", metric)
        is_shared = isinstance(data, np.ndarray) and np.may_share_memory(data, points.values)
        self._points = points._replace(values=points.values.copy()) if copy and is_shared else points
        self._searcher, self._k = Searcher(self._points.values, metric), checked_k(k, 2**31)
        trial = make_approximate(self._searcher, method, self._k, recall)
        self.method: Method = "exact" if trial is None else method
        self.measured_recall = 1.0 if trial is None else trial.recall

    def __len__(self) -> int:
        return len(self._points.values)

    def __repr__(self) -> str:
        recall = "" if self.method == "exact" else f", recall {self.measured_recall:.3f} for k = {self._k}"
        n_columns, distance = self._points.values.shape[1], self._searcher.metric.name
        return f"Index of {len(self):,} rows and {n_columns:,} columns: {distance} distance, {self.method}{recall}"

    def _read(self, queries: Any) -> Floats | None:
        if queries is None:
            return None
        return read_points(queries, "The set of queries", self._searcher.metric, self._points).values

    def nearest(self, queries: Any = None, k: int = 1) -> Neighbors:
        """The ``k`` nearest rows: ``distances`` and ``indices``, each with one row per query and ``k`` columns."""
        return neighbors_of(self._searcher, self._read(queries), k)

    def kth_nearest(self, queries: Any = None, k: int = 1) -> Neighbors:
        """Only the ``k``-th nearest row, where 1 is the nearest: one distance and one position per query."""
        return neighbors_of(self._searcher, self._read(queries), k, only_last=True)

    def within(self, queries: Any = None, radius: float | None = None) -> Matches:
        """All rows at a distance of at most ``radius`` or, for "dot", with a product of at least that."""
        return matches_of(self._searcher, self._read(queries), radius)

    def _sample(self, queries: Any, k: int | None) -> tuple[Queries, int]:
        everything = self._searcher.queries(self._read(queries))
        if not len(everything.values):
            raise InputError("There are no queries to measure with.")
        chosen = np.random.default_rng(0).permutation(len(everything.values))[:_MOST_QUERIES_MEASURED]
        most = len(self) - (queries is None)
        return everything.take(chosen), checked_k(max(min(self._k, most), 1) if k is None else k, most)

    def recall(self, queries: Any = None, k: int | None = None) -> float:
        """The share of the true ``k`` nearest that this index finds, for up to 1,000 of the queries."""
        sample, k = self._sample(queries, k)
        true_keys = self._searcher.nearest(sample, k, exactly=True)[0]
        return float(recalls(self._searcher.nearest(sample, k)[0], true_keys).mean())

    def tradeoff(self, queries: Any = None, k: int | None = None) -> DataFrame:
        """Accuracy against speed: the ``recall`` and ``queries_per_second`` of the exact search and of each effort."""
        (sample, k), index = self._sample(queries, k), self._searcher.proposer
        lines: list[tuple[str, float, float, float, bool]] = []

        def timed(searcher: Searcher, exactly: bool) -> tuple[Floats, float]:
            searcher.nearest(sample.take(slice(1)), k, exactly=exactly)
            start = time.perf_counter()
            keys = searcher.nearest(sample, k, exactly=exactly)[0]
            return keys, len(keys) / (time.perf_counter() - start)

        true_keys, speed = timed(self._searcher, True)
        lines.append(("exact", np.nan, 1.0, speed, index is None))
        if isinstance(index, FaissIndex):
            for effort in index.efforts():
                keys, speed = timed(self._searcher.with_proposer(index.at_effort(effort)), False)
                recall = float(recalls(keys, true_keys).mean())
                lines.append((self.method, effort, recall, speed, effort == index.effort))
                if effort >= index.effort and (recall > 0.999 or speed < lines[0][3]):
                    break
        names = ("method", "effort", "recall", "queries_per_second", "in_use")
        return named_rows(dict(zip(names, zip(*lines, strict=True), strict=True)))


class Settings(TypedDict, total=False):
    distance: Distance
    p: float | None
    method: Method
    recall: float


def _index_for_one_call(data: Any, k: int, settings: Settings) -> Index:
    for name in settings.keys() - Settings.__annotations__.keys():
        raise SettingError(
            f"A search has no setting {name!r}. {suggestion(name, Settings.__annotations__, 'settings')}"
        )
    return Index(data, k=k, copy=False, **settings)


def nearest(data: Any, queries: Any = None, k: int = 1, **settings: Unpack[Settings]) -> Neighbors:
    """The ``k`` rows of ``data`` nearest to each query. The settings are those of ``Index``."""
    return _index_for_one_call(data, k, settings).nearest(queries, k)


def kth_nearest(data: Any, queries: Any = None, k: int = 1, **settings: Unpack[Settings]) -> Neighbors:
    """The ``k``-th nearest row of ``data`` to each query. The settings are those of ``Index``."""
    return _index_for_one_call(data, k, settings).kth_nearest(queries, k)


def within(data: Any, queries: Any = None, radius: float | None = None, **settings: Unpack[Settings]) -> Matches:
    """The rows of ``data`` within ``radius`` of each query. The settings are those of ``Index``."""
    return _index_for_one_call(data, _USUAL_K, settings).within(queries, radius)


def max_inner_product(
    data: Any, queries: Any = None, k: int = 1, *, method: Method = "exact", recall: float = 0.95
) -> Neighbors:
    """The ``k`` rows of ``data`` with the largest product with each query. ``distances`` holds the products."""
    return nearest(data, queries, k, distance="dot", method=method, recall=recall)


def mutual_neighbors(
    first: Any,
    second: Any = None,
    k: int = 1,
    *,
    k_first: int | None = None,
    distance: Distance = "euclidean",
    p: float | None = None,
    method: Method = "exact",
    recall: float = 0.95,
) -> Any:
    """The pairs of rows in which each is among the other's ``k`` nearest.

    The result is a frame of positions ``first`` and ``second``, counted from 0, and their ``distance``.

    Parameters
    ----------
    first, second
        Frames or arrays of numbers. Without ``second``, the pairs within ``first``, each once.
    k_first
        How many neighbours to seek in ``first``, if not ``k``.
    distance, p, method, recall
        As for ``pr.search.Index``.
    """
    metric = Metric.named(distance, p)
    check_method(method, metric)
    _check_recall(recall)
    if second is None and k_first is not None:
        raise SettingError("k_first needs a second set. Within one set, k serves both ways.")
    points = read_points(first, "The first set", metric)
    one = Searcher(points.values, metric)
    other = None if second is None else Searcher(read_points(second, "The second set", metric, points).values, metric)
    k = checked_k(k, len(one.rows) - 1 if other is None else len(other.rows))
    k_first = checked_k(k, len(one.rows)) if k_first is None else checked_k(k_first, len(one.rows), "k_first")
    make_approximate(one, method, k_first, recall)
    if other is not None:
        make_approximate(other, method, k, recall)
    pairs = mutual_pairs(one, other, k_first, k)
    return as_table(first).output.table(dict(zip(("first", "second", "distance"), pairs, strict=True)))


def _check_recall(recall: Any) -> None:
    if isinstance(recall, bool) or not isinstance(recall, Real) or not 0 < float(recall) <= 1:
        raise SettingError(f"recall must be a number above 0 to 1; got {recall!r:.80}.")
