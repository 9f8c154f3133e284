"""Go through all rows, computing the keys of those that a screen cannot rule out."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.nearest.metrics import exact_key
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Array, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.simd_order import bit_length

GROUP = 4 * simd.WIDTH
N_MET, N_FALSE_ALARMS = 0, 1
_MOST_SEEDS = GROUP - 4


class Scan(NamedTuple):
    """The state of a scan for a block of queries.

    Parameters
    ----------
    own_rows
        For each query, the row to pass over, or -1.
    limits
        The largest key that is still of interest: a radius, or the k-th so far, widened by ``slack`` of itself.
    best_keys, best_rows
        For each query, a heap of its k nearest so far, the farthest first.
    met_queries, met_rows, met_keys
        Every pair that was within its limit when it was met. They are only counted once these are full.
    """

    form: int
    p: float
    slack: float
    rows: Floats
    queries: Floats
    own_rows: Ints
    limits: Floats
    best_keys: Floats
    best_rows: Ints
    met_queries: Ints
    met_rows: Ints
    met_keys: Floats
    counts: Ints


@inner_kernel
def _is_farther(key: float, row: int, other_key: float, other_row: int) -> bool:
    return (key > other_key) | ((key == other_key) & (row > other_row))


@inner_kernel
def offer(scan: Scan, query: int, row: int, key: float) -> None:
    """Take in a row that is within the query's limit."""
    place = scan.counts[N_MET]
    scan.counts[N_MET] = place + 1
    if place < scan.met_rows.size:
        scan.met_queries[place], scan.met_rows[place], scan.met_keys[place] = query, row, key
    keys, rows = scan.best_keys, scan.best_rows
    if not keys.shape[1] or _is_farther(key, row, keys[query, 0], rows[query, 0]):
        return
    _replace_farthest(keys, rows, query, keys.shape[1], key, row)
    if keys[query, 0] < np.inf:
        scan.limits[query] = keys[query, 0] + scan.slack * abs(keys[query, 0])


@inner_kernel
def _replace_farthest(keys: Floats, rows: Ints, query: int, size: int, key: float, row: int) -> None:
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        other = min(child + 1, size - 1)
        child += _is_farther(keys[query, other], rows[query, other], keys[query, child], rows[query, child])
        if _is_farther(key, row, keys[query, child], rows[query, child]):
            break
        keys[query, place], rows[query, place] = keys[query, child], rows[query, child]
        place = child
    keys[query, place], rows[query, place] = key, row


@kernel
def sort_best(scan: Scan) -> None:
    """End a scan: turn each heap into a list, the nearest first."""
    keys, rows = scan.best_keys, scan.best_rows
    for query in range(len(keys)):
        for last in range(keys.shape[1] - 1, 0, -1):
            key, row = keys[query, last], rows[query, last]
            keys[query, last], rows[query, last] = keys[query, 0], rows[query, 0]
            _replace_farthest(keys, rows, query, last, key, row)


@kernel
def sift(
    scan: Scan, scores: Array, first_row: int, squared: bool, factor: float, offsets: Floats, in_order: bool
) -> None:
    """Confirm the rows whose score is at most ``factor`` times the limit, or its square, plus the query's offset.

    ``scores`` has one row per query, and a column for each of a multiple of ``GROUP`` rows from ``first_row`` on.
    Unless they must be met ``in_order``, a query without a limit takes the most promising first, which spares most.
    """
    n_columns, n_seeds = min(scores.shape[1], scan.rows.shape[0] - first_row), scan.best_keys.shape[1] + 1
    for query in range(scores.shape[0]):
        limit, low = scan.limits[query], -np.inf
        takes_seeds = not in_order and limit == np.inf and n_seeds <= _MOST_SEEDS
        high = seed_score(scores, query, n_columns, n_seeds) if takes_seeds else np.inf
        while low < np.inf:
            bound = min(factor * limit * (limit if squared else 1.0) + offsets[query], high)
            for start in range(0, n_columns, GROUP):
                passed = members_between(scores, query, start, low, bound)
                while passed:
                    column = start + bit_length(passed & -passed) - 1
                    passed &= passed - 1
                    if column >= n_columns or scores[query, column] > bound:
                        continue
                    key = exact_key(scan.form, scan.p, scan.queries, query, scan.rows, first_row + column)
                    if key > limit:
                        scan.counts[N_FALSE_ALARMS] += 1
                    elif first_row + column != scan.own_rows[query]:
                        offer(scan, query, first_row + column, key)
                        limit = scan.limits[query]
                        bound = min(factor * limit * (limit if squared else 1.0) + offsets[query], high)
            low, high = high, np.inf


@inner_kernel
def members_between(scores: Array, query: int, start: int, low: float, high: float) -> int:
    """A bit for each score of a group that is above ``low`` and at most ``high``."""
    least = simd.load(scores, (query, start))
    for lane in range(simd.WIDTH, GROUP, simd.WIDTH):
        least = simd.minimum(least, simd.load(scores, (query, start + lane)))
    if not simd.any_of(least <= high):
        return 0
    bits = simd.splat(0.0)
    for lane in range(0, GROUP, simd.WIDTH):
        values = simd.load(scores, (query, start + lane))
        bits += simd.where((values > low) & (values <= high), simd.power_of_two(simd.counting(lane)), 0.0)
    return int(simd.total(bits))


@inner_kernel
def seed_score(scores: Array, query: int, n_columns: int, count: int) -> float:
    """A score that at least ``count`` rows reach, and seldom many more: it ranks the least at each place in a group."""
    a = b = c = d = simd.splat(np.inf)
    for start in range(0, n_columns - GROUP + 1, GROUP):
        a = simd.minimum(a, simd.load(scores, (query, start)))
        b = simd.minimum(b, simd.load(scores, (query, start + simd.WIDTH)))
        c = simd.minimum(c, simd.load(scores, (query, start + 2 * simd.WIDTH)))
        d = simd.minimum(d, simd.load(scores, (query, start + 3 * simd.WIDTH)))
    score = np.inf
    for _ in range(count):
        score = -simd.largest(0.0 - simd.minimum(simd.minimum(a, b), simd.minimum(c, d)))
        a, b = simd.where(a > score, a, np.inf), simd.where(b > score, b, np.inf)
        c, d = simd.where(c > score, c, np.inf), simd.where(d > score, d, np.inf)
    return score


@kernel
def fill_keys(form: int, p: float, queries: Floats, rows: Floats, chosen: Ints, keys: Floats) -> None:
    """The keys of each query's ``chosen`` rows, and infinity for a row of -1."""
    for query in range(chosen.shape[0]):
        for place in range(chosen.shape[1]):
            row = chosen[query, place]
            keys[query, place] = np.inf if row < 0 else exact_key(form, p, queries, query, rows, row)
