"""What the solver works on. Shrinking reorders the variables, so all of it is held by position."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.svm.similarity import BLOCK, GROUP, Similarity, in_whole_blocks
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Array, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel

# Rows of ``numbers``. A score is minus the sign times the gradient: it is BASE when every alpha is 0, and CAPPED
# is the part of it that comes from the variables at their upper bound.
ALPHA, SIGN, BOUND, BASE, SCORE, CAPPED, NORM, DIAGONAL = range(8)
N_NUMBERS = 8
# Rows of ``links``: the row of x, the position before any reordering, and the slot in the cache or -1.
SAMPLE, ORIGIN, SLOT = range(3)
N_LINKS = 3
# Rows of ``slots``: whose kernel row it holds, how many of ``swaps`` it has had, and its last use.
OWNER, SWAPPED, USED = range(3)
# Items of ``counts``. A cached row has STRIDE values. HAND points at the slot last evicted, and SWEEP at the one
# last inspected.
ACTIVE, STRIDE, WAS_FULL, N_SLOTS, N_TAKEN, N_SWAPS, CLOCK, HAND, SWEEP, N_QUEUED = range(10)
N_COUNTS = 10
# Rows of ``batch``: the variables whose rows are to be computed, where those go, and the variables in the queue.
WANTED, PLACE, QUEUED = range(3)
# Bits of ``flags``: whether an active variable's signed alpha can rise, or fall. The two nu types treat the
# negative variables as a second group, whose bits are these shifted by SECOND_GROUP.
UP, LOW, UNCACHED = 1, 2, 16
SECOND_GROUP = 2
ANY_UP, ANY_LOW = UP | UP << SECOND_GROUP, LOW | LOW << SECOND_GROUP

BATCH = 2 * GROUP
# The cache spares this many of its latest rows. One step may compute three batches.
RECENT = 4 * BATCH
_SWAPS_PER_VARIABLE = 4


class State(NamedTuple):
    """``size`` variables, padded to whole blocks.

    Parameters
    ----------
    rows
        The cache of kernel rows, which R too keeps as float32, and then room for a batch that is not kept.
    weights
        For each variable in the queue, what multiplies its row in SCORE and in CAPPED.
    """

    x: Floats
    similarity: Similarity
    size: int
    two_groups: bool
    tiles: Floats
    numbers: Floats
    links: Ints
    flags: Array
    rows: Array
    slots: Ints
    swaps: Ints
    counts: Ints
    batch: Ints
    weights: Floats
    scratch: Floats


def new_state(x: Floats, similarity: Similarity, samples: Ints, two_groups: bool, cache_bytes: float) -> State:
    """One variable for each of these rows of ``x``. The caller fills in ALPHA, SIGN, BOUND and BASE."""
    size = len(samples)
    padded = in_whole_blocks(size)
    n_slots = max(int(min(cache_bytes / (4 * padded), size)), 2 * RECENT)
    numbers = simd.aligned((N_NUMBERS, padded))
    numbers.fill(0)
    links = np.empty((N_LINKS, size), dtype=np.int64)
    links[SAMPLE] = samples
    counts = np.zeros(N_COUNTS, dtype=np.int64)
    counts[STRIDE], counts[N_SLOTS] = padded, n_slots
    return State(
        x,
        similarity,
        size,
        two_groups,
        tiles=simd.aligned((padded // simd.WIDTH, x.shape[1], simd.WIDTH)),
        numbers=numbers,
        links=links,
        flags=np.zeros(padded, dtype=np.uint8),
        rows=simd.aligned(((n_slots + BATCH) * padded,), np.float32),
        slots=np.empty((3, max(size, n_slots)), dtype=np.int64),
        swaps=np.empty((_SWAPS_PER_VARIABLE * size, 2), dtype=np.int64),
        counts=counts,
        batch=np.empty((3, BATCH), dtype=np.int64),
        weights=np.empty((BATCH, 2)),
        scratch=simd.aligned((BATCH, 8 * BLOCK)),
    )


@inner_kernel
def update_flags(numbers: Floats, flags: Array, two_groups: bool, t: int) -> None:
    """Note which ways variable ``t`` can move."""
    has_room, is_above_zero = numbers[ALPHA, t] < numbers[BOUND, t], numbers[ALPHA, t] > 0
    if numbers[SIGN, t] > 0:
        moves = UP * has_room + LOW * is_above_zero
    else:
        moves = (UP * is_above_zero + LOW * has_room) << (SECOND_GROUP * two_groups)
    flags[t] = flags[t] & UNCACHED | moves


@inner_kernel
def is_free(numbers: Floats, t: int) -> bool:
    return bool((numbers[ALPHA, t] > 0) & (numbers[ALPHA, t] < numbers[BOUND, t]))
