"""What the two growers share: their memory, drawing candidates, and putting a node's rows in a column's order.

R keeps every column sorted through every split. Sorting only a node's candidates, by rank, is far less work.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyr_ch6.algorithms.forest.contest import PADDING
from pyr_ch6.algorithms.forest.problem import MOST_LEVELS, Problem
from pyr_ch6.algorithms.forest.ranks import CACHE_LINE, CACHED_BYTES
from pyr_ch6.algorithms.forest.trees import LEAF
from pyr_ch6.rmath.quicksort import STACK_SIZE
from pyr_ch6.rmath.twister import State, next_uniform
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import Record, int32_at, onwards, prefetch
from pyr_ch6.runtime.simd_order import (
    KEYS_PER_VECTOR,
    bit_count,
    bit_length,
    exchange_64,
    exchange_mirrored_64,
    finish_64,
    number_keys,
    sort_16,
    sort_32,
    sort_64,
)

_LARGEST_KEY = 2**31 - 1
_MOST_FOR_NETWORK = 1024
_MOST_FETCHED_AHEAD = 128
_DIGIT_BITS = 11


class Grower(Record):
    """One stream's working memory. Nodes are numbered breadth first."""

    state: State
    stop: Bools
    n_rows: int
    n_columns: int
    mtry: int
    nodesize: int
    most_nodes: int
    addresses: Ints  # Of the columns.
    n_levels: Ints
    # The parts of ``Ranks``.
    fields: Codes
    by_row: NDArray[np.uint8]
    row_bytes: int
    offsets: Ints
    masks: Ints
    n_distinct: Ints
    draws: Codes  # The tree's sample.
    n_draws: int
    # A node is a stretch of ``rows``, which has two halves: its children go to the same stretch of the other half.
    rows: Codes
    half: int
    node_start: Ints
    node_size: Codes
    # The tree.
    column: Codes
    cut: Floats
    value: Floats
    gains: Floats  # By column, over all trees.
    # For one candidate at a time.
    pool: Codes
    found: Codes  # From ``find_ranks``.
    keys: Codes
    spare_keys: Codes
    buckets: Codes
    bitmap: Ints
    scores: Floats
    gap_ends: Codes
    level_values: Floats
    level_order: Codes
    stack: Ints


def shared_fields(problem: Problem, half: int) -> dict[str, Any]:
    """The fields of ``Grower``, for trees with at most ``half`` entries."""
    settings, n_rows, n_columns = problem.settings, len(problem.y), len(problem.n_levels)
    most_nodes = 2 * min(settings.most_leaves, half) - 1
    room = half + 512 + PADDING  # For whole blocks of keys, and for the masks of a factor.
    return {
        "n_rows": n_rows,
        "n_columns": n_columns,
        "mtry": settings.mtry,
        "nodesize": settings.nodesize,
        "most_nodes": most_nodes,
        "addresses": problem.x.table[1:],
        "n_levels": problem.n_levels,
        **problem.ranks._asdict(),
        "row_bytes": problem.ranks.by_row.shape[1],
        "n_draws": int(settings.sampling.sizes.sum()),
        "rows": np.empty(2 * half + 1, np.int32),
        "half": half,
        "node_start": np.empty(most_nodes, np.int64),
        **{name: np.empty(most_nodes, np.int32) for name in ("node_size", "column")},
        **{name: np.empty(most_nodes) for name in ("cut", "value")},
        "gains": np.zeros(n_columns),
        "pool": np.arange(n_columns + settings.mtry, dtype=np.int32),
        **{name: np.zeros(room, np.int32) for name in ("found", "keys", "spare_keys", "gap_ends")},
        "buckets": np.empty(max(2**_DIGIT_BITS, n_rows // 64 + 1), np.int32),
        "bitmap": np.empty(n_rows // 64 + 1, np.int64),
        "scores": np.zeros(room + problem.n_classes),
        "level_values": np.empty(2 * MOST_LEVELS),
        "level_order": np.empty(MOST_LEVELS, np.int32),
        "stack": np.empty(STACK_SIZE, np.int64),
    }


@inner_kernel
def draw_candidate(g: Grower, turn: int) -> int:
    """Draw a node's next column. The slots that it disturbs are noted past the pool's end, and reset after the last."""
    pool, left = g.pool, g.n_columns - turn
    slot = int(left * next_uniform(g.state))
    column = pool[slot]
    pool[slot], pool[g.n_columns + turn] = pool[left - 1], slot
    if turn == g.mtry - 1:
        for earlier in range(g.mtry):
            pool[pool[g.n_columns + earlier]] = pool[g.n_columns + earlier]
    return int(column + 0)


@inner_kernel
def add_children(g: Grower, node: int, left: int, n_left: int) -> int:
    """Make the nodes ``left`` and ``left + 1``, as leaves. Return where their rows belong."""
    start = g.node_start[node]
    start += g.half if start < g.half else -g.half
    g.node_start[left], g.node_start[left + 1] = start, start + n_left
    g.node_size[left], g.node_size[left + 1] = n_left, g.node_size[node] - n_left
    g.column[left], g.column[left + 1], g.cut[left], g.cut[left + 1] = LEAF, LEAF, 0.0, 0.0
    return int(start)


@inner_kernel
def find_ranks(g: Grower, field: int, rows: Codes, count: int) -> None:
    """Put one field of some rows into ``g.found``."""
    found, row_bytes = g.found, g.row_bytes
    if 0 < count * row_bytes <= CACHED_BYTES:
        packed, mask = onwards(g.by_row, g.offsets[field]), g.masks[field]
        for i in range(count):
            found[i] = int32_at(packed, rows[i] * row_bytes) & mask
    else:
        ranks = onwards(g.fields, field * g.n_rows)
        for i in range(count):
            found[i] = ranks[rows[i]]


@inner_kernel
def fetch_ahead(g: Grower, node: int) -> None:
    """Begin to fetch the ranks of a node that is soon to come, if it is too small to keep the memory busy itself."""
    rows, by_row, row_bytes, count = onwards(g.rows, g.node_start[node]), g.by_row, g.row_bytes, g.node_size[node]
    if g.nodesize < count <= _MOST_FETCHED_AHEAD:
        for line in range(0, row_bytes, CACHE_LINE):
            for i in range(count):
                prefetch(by_row, rows[i] * row_bytes + line)


@inner_kernel
def sort_found(g: Grower, n_ranks: int, all_differ: bool, count: int) -> int:
    """Return a mask such that ``g.keys[i] & mask`` is the position in ``g.found`` of the i-th lowest rank."""
    found, keys = g.found, g.keys
    rank_bits, shift = bit_length(n_ranks - 1), bit_length(count - 1)
    if all_differ and count > 64 + n_ranks // 128:
        _sort_by_bitmap(g, n_ranks, count)
        return _LARGEST_KEY
    if count > _MOST_FOR_NETWORK or rank_bits + shift > 31:
        _sort_by_digits(g, max(rank_bits, 1), count)
        return _LARGEST_KEY
    for first in range(0, 16 if count <= 16 else 32 if count <= 32 else (count + 63) & -64, KEYS_PER_VECTOR):
        number_keys(found, keys, first, count, shift)
    if count <= 16:
        sort_16(keys)
    elif count <= 32:
        sort_32(keys)
    else:
        _sort_by_network(keys, (count + 63) >> 6)
    return int((1 << shift) - 1)


@inner_kernel
def _sort_by_network(keys: Codes, n_blocks: int) -> None:
    """A bitonic sort of blocks of 64. Blocks past the end would hold the largest keys, and so are passed over."""
    for block in range(n_blocks):
        sort_64(onwards(keys, 64 * block))
    run = 1
    while run < n_blocks:
        distance = 2 * run - 1
        for block in range(run, n_blocks):
            if block & run:
                exchange_mirrored_64(onwards(keys, 64 * (block ^ distance)), onwards(keys, 64 * block))
        distance = run >> 1
        while distance:
            for block in range(distance, n_blocks):
                if block & distance:
                    exchange_64(onwards(keys, 64 * (block ^ distance)), onwards(keys, 64 * block))
            distance >>= 1
        for block in range(n_blocks):
            finish_64(onwards(keys, 64 * block))
        run *= 2


@inner_kernel
def _sort_by_bitmap(g: Grower, n_ranks: int, count: int) -> None:
    """Mark the ranks, and read each one's place from the number of marks below it."""
    found, keys, bitmap, before = g.found, g.keys, g.bitmap, g.buckets
    n_words, total = (n_ranks + 63) >> 6, 0
    for word in range(n_words):
        bitmap[word] = 0
    for i in range(count):
        bitmap[found[i] >> 6] |= 1 << (found[i] & 63)
    for word in range(n_words):
        before[word] = total
        total += bit_count(bitmap[word])
    for i in range(count):
        word = found[i] >> 6
        keys[before[word] + bit_count(bitmap[word] & ((1 << (found[i] & 63)) - 1))] = i


@inner_kernel
def _sort_by_digits(g: Grower, rank_bits: int, count: int) -> None:
    """A radix sort of ``g.found``, lowest digit first."""
    found, buckets, n_passes = g.found, g.buckets, (rank_bits + _DIGIT_BITS - 1) // _DIGIT_BITS
    digit_bits = (rank_bits + n_passes - 1) // n_passes
    mask = (1 << digit_bits) - 1
    for step in range(n_passes):
        shift, source, target, total = step * digit_bits, g.keys, g.spare_keys, 0
        for digit in range(mask + 1):
            buckets[digit] = 0
        for i in range(count):
            buckets[(found[i] >> shift) & mask] += 1
        for digit in range(mask + 1):
            buckets[digit], total = total, total + buckets[digit]
        for i in range(count):
            entry = source[i] if step else i
            digit = (found[entry] >> shift) & mask
            place = buckets[digit]
            buckets[digit], target[place] = place + 1, entry
        g.keys, g.spare_keys = target, source
