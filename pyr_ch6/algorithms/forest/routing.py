"""Send rows down a tree.

What that costs is fetching values and nodes from memory. So each value is first reduced to a key of 16 bits, which
keeps the order, and each node to one word. Only where a row's key equals the cut's are the numbers themselves read.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyr_ch6.algorithms.forest.trees import LEAF, Trees
from pyr_ch6.runtime.arrays import Array, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.records import Record, floats_at, onwards, opener
from pyr_ch6.runtime.simd import aligned

Keys = NDArray[np.uint16]

# A node's word, from the lowest bits: the cut's key or a mask of levels, two flags, the column, and how many nodes
# further on its left child is.
_KEY, _SMALL_FACTOR, _LARGE_FACTOR, _COLUMN_SHIFT, _CHILD_SHIFT = 2**16 - 1, 2**16, 2**17, 18, 38
MOST_COLUMNS, MOST_LEAVES = 2**20, 2**26
_MOST_SMALL_LEVELS = 16
_LOW_WORD = 2**32 - 1
_ROWS_TOGETHER = 1_024
_SAMPLE = 8_000


class Scale(NamedTuple):
    """By column: a value's key is (value - low) * steps, held within range. A level is its own key."""

    n_levels: Ints
    low: Floats
    steps: Floats

    @classmethod
    def spanning(cls, values: Floats, counts: Ints, n_levels: Ints) -> "Scale":
        """From each column's sorted sample in turn. Any scale gives the same answers; a poor one is only slower."""
        ascending = np.append(values, 0.0)
        ends, outliers = counts.cumsum(), counts // 100
        low, high = ascending[ends - counts + outliers], ascending[ends - 1 - outliers]
        with np.errstate(all="ignore"):
            steps = 0.25 * _KEY / np.where(high > low, high - low, 2.0)
            low = low - 1.5 * (0.25 * _KEY / steps)
        is_plain = (n_levels > 0) | ~(np.isfinite(low) & np.isfinite(steps) & (steps > 0))
        return cls(n_levels, np.where(is_plain, 0.0, low), np.where(is_plain, 1.0, steps))

    @classmethod
    def of_rows(cls, x: Columns, n_levels: Ints) -> "Scale":
        sample = x.take(slice(None, None, 1 + x.n_rows // min(200, 20 + _SAMPLE // len(x)))).matrix().T
        sample.sort()
        return cls.spanning(sample.ravel(), np.full(len(x), sample.shape[1]), n_levels)

    @classmethod
    def of_cuts(cls, trees: Trees, n_levels: Ints) -> "Scale":
        step = 1 + len(trees.column) // max(_SAMPLE, 20 * len(n_levels))
        column, cut = trees.column[::step], trees.cut[::step]
        column, cut = column[column != LEAF], cut[column != LEAF]
        return cls.spanning(cut[np.lexsort((cut, column))], np.bincount(column, None, len(n_levels)), n_levels)


class Router(Record):
    addresses: Ints  # Of the columns.
    n_columns: int
    n_levels: Ints
    has_factors: bool
    low: Floats
    steps: Floats
    keys: Keys  # By row and column.
    words: Ints
    cut: Floats
    rows: Codes  # Those to send.
    leaves: Codes  # By row: where it ends.
    lists: Ints


open_router = opener(Router)


def new_router(addresses: Ints, scale: Scale, n_rows: int, **fields: Array) -> Router:
    return Router(
        addresses=addresses.copy(),
        n_columns=len(scale.low),
        has_factors=scale.n_levels.any(),
        rows=np.arange(n_rows + 1, dtype=np.int32),
        leaves=np.empty(n_rows, np.int32),
        lists=np.empty(2 * _ROWS_TOGETHER, np.int64),
        **scale._asdict(),
        **fields,
    )


def keys_of(addresses: Ints, scale: Scale, n_rows: int) -> Keys:
    keys = aligned((n_rows, len(addresses)), np.uint16)
    router = new_router(addresses, scale, 0, keys=keys)
    _fill_keys(router.address, n_rows)
    return keys


def words_of(trees: Trees, scale: Scale) -> Ints:
    router = new_router(np.empty(0, np.int64), scale, 0, words=np.empty(len(trees.cut), np.int64), cut=trees.cut)
    _lay_out_all(router.address, trees.start, trees.column)
    return router.words


@inner_kernel
def key_of(r: Router, column: int, value: float) -> int:
    place = (value - r.low[column]) * r.steps[column]
    return int(min(place, _KEY - 1.0) if place > 0 else 0.0)


@kernel
def _fill_keys(router: int, n_rows: int) -> None:
    r = open_router(router)
    for first in range(0, n_rows, 256):
        for column in range(r.n_columns):
            values, keys, width = floats_at(r.addresses[column]), onwards(r.keys, column), r.n_columns
            for row in range(first, min(first + 256, n_rows)):
                keys[row * width] = key_of(r, column, values[row])


@kernel
def _lay_out_all(router: int, start: Ints, column: Codes) -> None:
    for tree in range(start.size - 1):
        lay_out(open_router(router), column, start[tree], start[tree + 1])


@inner_kernel
def lay_out(r: Router, columns: Codes, start: int, end: int) -> None:
    """Write one tree's words. A leaf sends every row to itself, so that a step needs no test."""
    left = start + 1
    for node in range(start, end):
        is_split = columns[node] != LEAF
        column = columns[node] * is_split + 0
        rule = key_of(r, column, r.cut[node])
        if r.has_factors and is_split and r.n_levels[column]:
            rule = _LARGE_FACTOR if r.n_levels[column] > _MOST_SMALL_LEVELS else _SMALL_FACTOR | int(r.cut[node]) & _KEY
        r.words[node] = (left - node) << _CHILD_SHIFT | column << _COLUMN_SHIFT | rule if is_split else _KEY
        left += 2 * is_split


@inner_kernel
def _step(r: Router, words: Ints, keys: Keys, root: int, node: int, row: int, has_factors: bool) -> int:
    word = words[node]
    column = (word >> _COLUMN_SHIFT) & (MOST_COLUMNS - 1)
    key = keys[column] + 0
    goes_right, is_unsure = int(key > word & _KEY), key == word & _KEY
    if has_factors:
        is_small = (word >> 16) & 1
        goes_right = (goes_right & ~is_small) | (~(word >> (key & 15)) & is_small)
        is_unsure = (key == word & (_KEY | _SMALL_FACTOR)) | (word & _LARGE_FACTOR != 0)
    if is_unsure:
        cut = r.cut[root + node]
        values = floats_at(r.addresses[column])
        goes_right = ~(int(cut) >> key) & 1 if word & _LARGE_FACTOR else int(values[row] > cut)
    return int(node + ((word >> _CHILD_SHIFT) & (MOST_LEAVES - 1)) + goes_right)


@inner_kernel
def route(r: Router, root: int, count: int) -> None:
    """Send the first ``count`` of ``r.rows`` down the tree that starts at node ``root``.

    Many go together, two levels at a time, so that the processor can overlap their steps.
    """
    words, leaves, all_keys, width = onwards(r.words, root), r.leaves, r.keys, r.n_columns
    source, target, has_factors = r.lists, onwards(r.lists, _ROWS_TOGETHER), r.has_factors != 0
    for first in range(0, count, _ROWS_TOGETHER):
        n_moving = min(_ROWS_TOGETHER, count - first)
        for i in range(n_moving):
            source[i] = r.rows[first + i]
        while n_moving:
            n_before, n_moving = n_moving, 0
            for i in range(n_before):
                row = source[i] & _LOW_WORD
                keys = onwards(all_keys, row * width)
                child = _step(r, words, keys, root, source[i] >> 32, row, has_factors)
                grandchild = _step(r, words, keys, root, child, row, has_factors)
                target[n_moving], leaves[row] = grandchild << 32 | row, grandchild
                n_moving += grandchild != child
            source, target = target, source
