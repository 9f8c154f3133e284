"""What a search is asked, and what it finds, for a block of queries."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyr_ch6.runtime.arrays import Bools, Floats, Ints


class Goal(NamedTuple):
    """What to find for each query.

    Parameters
    ----------
    k
        How many nearest rows. With 0, all rows within the query's limit.
    slack
        If given, also all rows whose key is within this share of the k-th.
    needs_order
        Says which queries of a result need all the rows that a scan in order would meet.
    """

    k: int
    slack: float | None = None
    needs_order: Callable[["Found"], Bools] | None = None


class Queries(NamedTuple):
    """Prepared queries; for each, the row that it may not find, or -1; and the largest key of interest."""

    values: Floats
    own_rows: Ints
    limits: Floats

    def take(self, chosen: slice | Ints) -> "Queries":
        return Queries(self.values[chosen], self.own_rows[chosen], self.limits[chosen])


class Found(NamedTuple):
    """The result for a block of queries.

    Parameters
    ----------
    best_keys, best_rows
        The k nearest, nearest first, and of equals the earlier row.
    starts, ends
        Where each query's pairs are in ``rows`` and ``keys``.
    rows, keys
        With a slack: pairs that include all wanted ones. A query that needs order has them in the order of the rows.
    """

    best_keys: Floats
    best_rows: Ints
    starts: Ints
    ends: Ints
    rows: Ints
    keys: Floats

    @classmethod
    def from_pairs(cls, best_keys: Floats, best_rows: Ints, queries: Ints, rows: Ints, keys: Floats) -> "Found":
        """The pairs' ``queries`` must be sorted."""
        starts = queries.searchsorted(np.arange(len(best_keys) + 1))
        return cls(best_keys, best_rows, starts[:-1], starts[1:], rows, keys)

    def pairs(self) -> tuple[Ints, Ints]:
        """Query by query: each pair's query, and its place in ``rows`` and ``keys``."""
        counts = self.ends - self.starts
        return np.arange(len(counts)).repeat(counts), np.arange(counts.sum()) + (self.ends - counts.cumsum()).repeat(
            counts
        )

    def of(self, chosen: Bools) -> "Found":
        return Found(self.best_keys[chosen], self.best_rows[chosen], self.starts[chosen], self.ends[chosen], *self[4:])


def merged(parts: list[tuple[Ints, Found]]) -> Found:
    """Join results for some of a block's queries each."""
    shifted, n_pairs = [], 0
    for _, found in parts:
        shifted.append(found._replace(starts=found.starts + n_pairs, ends=found.ends + n_pairs))
        n_pairs += len(found.rows)
    best_keys, best_rows, starts, ends, rows, keys = map(np.concatenate, zip(*shifted, strict=True))
    places = np.argsort(np.concatenate([members for members, _ in parts]), kind="stable")
    return Found(best_keys[places], best_rows[places], starts[places], ends[places], rows, keys)
