"""The cut of a numeric column that leaves the least information."""

from typing import Any

import numpy as np

from pyr_ch6.algorithms.quinlan.entropy import combined_information, information, rough_term
from pyr_ch6.algorithms.quinlan.work import MISSING, Work
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards

# A key is a rank, above a place among the node's rows.
_RANK_SHIFT, _PLACE = 32, 2**32 - 1
_SORTED_BY_INSERTION = 24
MOST_DIGIT_BITS = 11


@inner_kernel
def sort_known(work: Work, node: int, column: int) -> int:
    """Put the rows that have a value in ``keys``, in order, and return their number. Fill ``known`` and ``unknown``."""
    codes, rows = onwards(work.codes, column * work.n_rows), onwards(work.rows, work.first[node])
    keys, n_rows = work.keys, work.end[node] - work.first[node]
    n, lowest, highest = 0, work.n_rows, 0
    for place in range(n_rows):
        rank: Any = np.int64(codes[rows[place]])
        keys[n], work.spare_keys[place - n] = rank << _RANK_SHIFT | place, place
        n += rank != MISSING
        lowest, highest = min(lowest, rank & _PLACE), max(highest, rank)
    for k in range(work.n_present):
        work.known[k] = work.totals[k]
    work.unknown = 0.0
    for missing in range(n_rows - n):
        place = work.spare_keys[missing]
        work.known[work.node_y[place]] -= work.node_weights[place]
        work.unknown += work.node_weights[place]
    if highest > lowest:
        _sort(work, n, lowest, highest - lowest)
    return n


@inner_kernel
def _sort(work: Work, n: int, lowest: int, spread: int) -> None:
    """Radix sort on the high bits, as many as leave few keys alike; insertion then does the rest."""
    n_bits = size_bits = 0
    while spread >> n_bits:
        n_bits += 1
    while n >> size_bits:
        size_bits += 1
    if n > _SORTED_BY_INSERTION:
        unsorted_bits = max(n_bits - size_bits - 1, 0)
        if not _radix_sort(work, n, lowest, unsorted_bits, n_bits) or _insertion_sort(work, n, 8 * n):
            return
        _radix_sort(work, n, lowest, 0, n_bits)
    else:
        _insertion_sort(work, n, n * n)


@inner_kernel
def _radix_sort(work: Work, n: int, lowest: int, first_bit: int, end_bit: int) -> int:
    """Sort by these bits of the rank above ``lowest``. Return ``first_bit``."""
    n_passes = (end_bit - first_bit + MOST_DIGIT_BITS - 1) // MOST_DIGIT_BITS
    digit_bits = (end_bit - first_bit + n_passes - 1) // n_passes
    buckets, base, mask = work.buckets, lowest << _RANK_SHIFT, (1 << digit_bits) - 1
    for digit in range(n_passes):
        keys, target, shift = work.keys, work.spare_keys, _RANK_SHIFT + first_bit + digit * digit_bits
        for bucket in range(mask + 1):
            buckets[bucket] = 0
        for i in range(n):
            buckets[(keys[i] - base) >> shift & mask] += 1
        start = 0
        for bucket in range(mask + 1):
            buckets[bucket], start = start, start + buckets[bucket]
        for i in range(n):
            key = keys[i]
            bucket = (key - base) >> shift & mask
            start = buckets[bucket]
            target[start], buckets[bucket] = key, start + 1
        work.keys, work.spare_keys = target, keys
    return first_bit


@inner_kernel
def _insertion_sort(work: Work, n: int, most_moves: int) -> bool:
    """Return whether it finished within so many moves."""
    keys = work.keys
    for i in range(1, n):
        key = keys[i]
        if keys[i - 1] > key:
            while i > 0 and keys[i - 1] > key:
                keys[i] = keys[i - 1]
                i -= 1
                most_moves -= 1
            keys[i] = key
            if most_moves < 0:
                return False
    return True


@inner_kernel
def sorted_value(work: Work, column: int, place: int) -> float:
    return work.values[work.value_start[column] + (work.keys[place] >> _RANK_SHIFT)]  # type: ignore[no-any-return]


@inner_kernel
def least_side(work: Work, known_weight: float) -> float:
    """The weight that C4.5 and C5.0 want on each side of a cut."""
    return max(work.min_cases, min(25.0, 0.1 * known_weight / work.n_classes))


@inner_kernel
def find_cut(work: Work, column: int, n: int, least_low: float, least_high: float, tolerance: float) -> None:
    """Set ``n_cuts`` and, if there are any, the rest about the best. A later cut must win by over ``tolerance``.

    A score costs two logarithms for each class. But a row changes one class only, so a rough score is kept up to date
    at little cost, and only the cuts whose rough score is near the best are scored in full.
    """
    keys, y, weights, scores, low, known = work.keys, work.node_y, work.node_weights, work.bounds, work.low, work.known
    n_classes, gap, values = work.n_present, work.least_gap[column], onwards(work.values, work.value_start[column])
    class_terms, total, terms = work.class_terms, 0.0, 0.0
    is_whole, table = work.has_whole_weights, work.integer_terms if work.has_whole_weights else work.log_lines
    for k in range(n_classes):
        low[k], class_terms[k] = 0.0, rough_term(known[k], is_whole, table)
        total, terms = total + known[k], terms + class_terms[k]
    n_cuts, low_weight, lowest = 0, 0.0, np.inf
    for i in range(n - 1):
        place, rank, next_rank = keys[i] & _PLACE, keys[i] >> _RANK_SHIFT, keys[i + 1] >> _RANK_SHIFT
        k, weight = y[place], weights[place]
        own = low[k] = low[k] + weight
        own_terms = rough_term(own, is_whole, table) + rough_term(known[k] - own, is_whole, table)
        terms, class_terms[k] = terms + (own_terms - class_terms[k]), own_terms
        low_weight += weight
        score = np.inf
        apart = rank != next_rank and (gap == 0 or values[rank] + gap < values[next_rank])
        if apart and low_weight >= least_low and total - low_weight >= least_high:
            n_cuts += 1
            score = rough_term(low_weight, is_whole, table) + rough_term(total - low_weight, is_whole, table) - terms
            lowest = min(lowest, score)
        scores[i] = score
    work.n_cuts = n_cuts
    if not n_cuts:
        return

    bar, last = lowest + 1e-5 * total, n - 2  # A margin for the roughness, for single precision and for near ties.
    while scores[last] > bar:
        last -= 1
    for k in range(n_classes):
        low[k] = 0.0
    low_weight, work.cut_terms = 0.0, np.inf
    for i in range(last + 1):
        place = keys[i] & _PLACE
        low[y[place]] += weights[place]
        low_weight += weights[place]
        if scores[i] <= bar:
            terms = information(work, low, n_classes) + combined_information(work, known, low, -1.0)
            if terms < work.cut_terms - tolerance:
                work.cut_terms, work.cut_place, work.low_weight = terms, i, low_weight


@inner_kernel
def rank_of_cut(work: Work, column: int, cut: float) -> int:
    """The highest rank in all the data whose value is at most ``cut``, among those that part the best cut's rows."""
    low, high = work.keys[work.cut_place] >> _RANK_SHIFT, work.keys[work.cut_place + 1] >> _RANK_SHIFT
    values = onwards(work.values, work.value_start[column])
    if not cut < values[high]:
        return low  # type: ignore[no-any-return]
    while high - low > 1:
        middle = (low + high) >> 1
        if values[middle] <= cut:
            low = middle
        else:
            high = middle
    return low  # type: ignore[no-any-return]
