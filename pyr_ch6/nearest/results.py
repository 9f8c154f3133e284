"""Searches as users ask for them, in distances rather than keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from pyr_ch6.nearest.found import Found, Goal
from pyr_ch6.nearest.searcher import Searcher
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.errors import InputError, SettingError

MOST_PAIRS = 250_000_000  # A result takes 16 bytes for each.


class Neighbors(NamedTuple):
    """Distances, and positions counted from 0: nearest first, and of equals the earlier row."""

    distances: Floats
    indices: Ints


@dataclass(frozen=True, eq=False)
class Matches:
    """The rows within a radius. ``matches[i]`` is query i's ``Neighbors``, which begin at ``starts[i]``."""

    starts: Ints
    distances: Floats
    indices: Ints

    @property
    def counts(self) -> Ints:
        return np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, query: int) -> Neighbors:
        query = range(len(self))[query]
        own = slice(self.starts[query], self.starts[query + 1])
        return Neighbors(self.distances[own], self.indices[own])

    def __iter__(self) -> Iterator[Neighbors]:
        return (self[query] for query in range(len(self)))


def checked_k(k: Any, n_rows: int, name: str = "k") -> int:
    if isinstance(k, bool) or not isinstance(k, Integral) or int(k) < 1:
        raise SettingError(f"{name} must be a whole number from 1; got {k!r:.80}.")
    if int(k) > n_rows:
        raise SettingError(f"{name} = {k} exceeds the {n_rows} rows that can be neighbours. Lower {name}.")
    return int(k)


def neighbors_of(searcher: Searcher, values: Floats | None, k: Any, only_last: bool = False) -> Neighbors:
    """Without ``values``, each row's neighbours among the others."""
    k, queries = checked_k(k, len(searcher.rows) - (values is None)), searcher.queries(values)
    shape = len(queries.values), 1 if only_last else k
    if shape[0] * shape[1] > MOST_PAIRS:
        raise InputError(f"The result would hold over {MOST_PAIRS:,} pairs. Lower k, or pass fewer queries at a time.")
    result = Neighbors(np.empty(shape), np.empty(shape, np.int64))

    def keep(block: slice, found: Found) -> None:
        entropies = searcher.metric.entropies(queries.values[block])[:, np.newaxis]
        result.distances[block] = searcher.metric.distances(found.best_keys[:, -shape[1] :], entropies)
        result.indices[block] = found.best_rows[:, -shape[1] :]

    searcher.search(queries, Goal(k), keep)
    return Neighbors(result.distances[:, 0], result.indices[:, 0]) if only_last else result


def matches_of(searcher: Searcher, values: Floats | None, radius: Any) -> Matches:
    metric, queries = searcher.metric, searcher.queries(values)
    is_number = isinstance(radius, Real) and not isinstance(radius, bool) and abs(float(radius)) < 1e300
    if not is_number or (radius < 0 and metric.name != "dot"):
        raise SettingError(f"radius must be a finite number, and a distance is not negative; got {radius!r:.80}.")
    entropies = metric.entropies(queries.values)
    limits = np.minimum(metric.key_at(float(radius)) + entropies, np.finfo(np.float64).max / 2)
    # The keys are searched a little beyond, so that the distances as they are reported decide.
    queries = queries._replace(limits=limits + 1e-14 * np.abs(limits))
    counts, distances, indices = np.zeros(len(limits) + 1, np.int64), [np.empty(0)], [np.empty(0, np.int64)]

    def keep(block: slice, found: Found) -> None:
        owners, places = found.pairs()
        rows, keys = found.rows[places], found.keys[places]
        reported = metric.distances(keys, entropies[block][owners])
        kept = np.flatnonzero(reported >= radius if metric.name == "dot" else reported <= radius)
        kept = kept[np.lexsort((rows[kept], keys[kept], owners[kept].astype(np.uint16)))]
        ends = counts[block.start] + np.bincount(owners[kept], minlength=len(found.best_keys)).cumsum()
        if ends[-1] > MOST_PAIRS:
            raise InputError(f"Over {MOST_PAIRS:,} pairs are within this radius. Lower it, or pass fewer queries.")
        counts[block.start + 1 : block.stop + 1] = ends
        distances.append(reported[kept])
        indices.append(rows[kept])

    searcher.search(queries, Goal(0, slack=0.0), keep)
    return Matches(counts, np.concatenate(distances), np.concatenate(indices))
