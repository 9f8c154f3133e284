"""The bounded cache of kernel rows. What it holds changes the speed, and never the result.

It keeps whole rows until it is full. From then on, shrinking cuts them down to the active variables, so that more fit.
"""

import math

import numpy as np

from pyr_ch6.algorithms.svm.rows import compute_rows
from pyr_ch6.algorithms.svm.similarity import BLOCK, GROUP
from pyr_ch6.algorithms.svm.state import (
    ACTIVE,
    BATCH,
    CLOCK,
    HAND,
    LOW,
    N_SLOTS,
    N_SWAPS,
    N_TAKEN,
    OWNER,
    PLACE,
    RECENT,
    SCORE,
    SLOT,
    STRIDE,
    SWAPPED,
    SWEEP,
    UNCACHED,
    UP,
    USED,
    WANTED,
    WAS_FULL,
    State,
)
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH

# With more cells than this, the tiles outgrow the processor's cache, and reading them is what a row costs.
_CELLS_WORTH_GUESSING = 60_000
# Fresh memory is slow, so past this many values the cache first reuses the rows of settled variables: those on a
# bound, whose score is this far on the side that keeps them there.
_VALUES_BEFORE_REUSE = 4_000_000
_SETTLED_MARGIN = 0.2

# A group, and the score halfway between its extremes. The further past it a variable is, the sooner it will move.
Outlook = tuple[int, float]
NO_OUTLOOK = (0, math.nan)


@inner_kernel
def row_for_step(state: State, t: int, side: int, outlook: Outlook) -> int:
    """Where variable ``t``'s row starts. A missing one is computed, along with those that later steps may need.

    ``side`` is UP if ``t`` was chosen for its high score, and LOW if for its low one.
    """
    if state.links[SLOT, t] < 0:
        _fetch_row(state, t, side, outlook)
    return use_row(state, t)


@inner_kernel
def use_row(state: State, t: int) -> int:
    """Where a cached row starts. It is safe from eviction for a while."""
    slot = state.links[SLOT, t]
    if state.slots[SWAPPED, slot] < state.counts[N_SWAPS]:
        _catch_up(state, slot)
    state.counts[CLOCK] += 1
    state.slots[USED, slot] = state.counts[CLOCK]
    return int(slot * state.counts[STRIDE])


@inner_kernel
def _catch_up(state: State, slot: int) -> None:
    """A row follows shrinking only when it is needed. Most never are."""
    rows, start = state.rows, slot * state.counts[STRIDE]
    for swap in range(state.slots[SWAPPED, slot], state.counts[N_SWAPS]):
        early, late = np.uint64(start + state.swaps[swap, 0]), np.uint64(start + state.swaps[swap, 1])
        rows[early], rows[late] = rows[late], rows[early]
    state.slots[SWAPPED, slot] = state.counts[N_SWAPS]


@inner_kernel
def _fetch_row(state: State, t: int, side: int, outlook: Outlook) -> None:
    batch, stride = state.batch, state.counts[STRIDE]
    batch[WANTED, 0] = t
    state.flags[t] &= ~UNCACHED
    count = _guess_rows(state, side, outlook) if stride * state.x.shape[1] > _CELLS_WORTH_GUESSING else 1
    for k in range(count):
        batch[PLACE, k] = claim_row(state, batch[WANTED, k], outlook)
    compute_rows(state, count, 0, stride)


@inner_kernel
def _guess_rows(state: State, side: int, outlook: Outlook) -> int:
    """Add to WANTED the most extreme uncached variable of each lane, and return how many it then holds."""
    (group, middle), direction = outlook, 1.0 if side == UP else -1.0
    best, where, positions = simd.splat(direction * middle), simd.splat(-1.0), simd.counting(0.0)
    for start in range(0, state.counts[ACTIVE], WIDTH):
        is_open = simd.flagged(state.flags, start, side << group) & simd.flagged(state.flags, start, UNCACHED)
        score = simd.where(is_open, direction * simd.load(state.numbers, (SCORE, start)), -math.inf)
        where = simd.where(score > best, positions, where)
        best = simd.maximum(score, best)
        positions += WIDTH
    # In a full cache, each guess drives out a row that may well be needed again.
    most = GROUP if state.counts[WAS_FULL] else BATCH
    for count in range(1, most):
        t = simd.largest(simd.where(best == simd.largest(best), where, -1.0))
        if t < 0:
            return count
        state.batch[WANTED, count] = int(t)
        best = simd.where(where == t, -math.inf, best)
    return most


@inner_kernel
def claim_row(state: State, t: int, outlook: Outlook) -> int:
    """Give ``t`` a slot, and return where it starts. Once all are taken, a row not used of late gives way."""
    slots, counts, n_slots = state.slots, state.counts, state.counts[N_SLOTS]
    slot = _settled_slot(state, outlook) if counts[N_TAKEN] * counts[STRIDE] > _VALUES_BEFORE_REUSE else -1
    is_fresh = slot < 0 and counts[N_TAKEN] < n_slots
    if is_fresh:
        slot = counts[N_TAKEN]
        counts[N_TAKEN] += 1
    while slot < 0:
        counts[HAND], counts[WAS_FULL] = (counts[HAND] + 1) % n_slots, 1
        if counts[CLOCK] - slots[USED, counts[HAND]] > n_slots // 2:
            slot = counts[HAND]
    if not is_fresh:
        _evict(state, slot)
    slots[OWNER, slot], slots[SWAPPED, slot], state.links[SLOT, t] = t, counts[N_SWAPS], slot
    state.flags[t] &= ~UNCACHED
    return use_row(state, t)


@inner_kernel
def _evict(state: State, slot: int) -> None:
    owner = state.slots[OWNER, slot]
    state.links[SLOT, owner] = -1
    state.flags[owner] |= UNCACHED


@inner_kernel
def _settled_slot(state: State, outlook: Outlook) -> int:
    """Inspect a few slots, and return one whose variable is settled or set aside, or else -1."""
    counts, (group, middle) = state.counts, outlook
    for _ in range(BATCH):
        slot: int = counts[SWEEP] + 1 if counts[SWEEP] + 1 < counts[N_TAKEN] else 0
        counts[SWEEP] = slot
        owner = state.slots[OWNER, slot]
        moves, lead = state.flags[owner], state.numbers[SCORE, owner] - middle
        is_settled = (moves == (LOW if lead > 0 else UP) << group) & (abs(lead) > _SETTLED_MARGIN)
        if (is_settled | (moves == 0)) & (counts[CLOCK] - state.slots[USED, slot] > RECENT):
            return slot
    return -1


@inner_kernel
def note_swap(state: State, early: int, late: int) -> None:
    """Tell the cache that two variables have traded places."""
    counts = state.counts
    for t in (early, late):
        if state.links[SLOT, t] >= 0:
            state.slots[OWNER, state.links[SLOT, t]] = t
    state.swaps[counts[N_SWAPS], 0], state.swaps[counts[N_SWAPS], 1] = early, late
    counts[N_SWAPS] += 1


@inner_kernel
def follow_active(state: State) -> None:
    """Call it when the number of active variables has changed. It suits the rows to that, and makes room for swaps."""
    counts, slots, rows, stride = state.counts, state.slots, state.rows, state.counts[STRIDE]
    needed = max(-(-counts[ACTIVE] // BLOCK), 1) * BLOCK
    new_stride = needed if needed > stride or (counts[WAS_FULL] and 4 * needed <= 3 * stride) else stride
    if new_stride == stride and counts[N_SWAPS] + state.size // 2 <= len(state.swaps):
        return
    n_kept = 0
    for slot in range(counts[N_TAKEN]):
        owner = slots[OWNER, slot]
        if new_stride > stride or owner >= counts[ACTIVE]:
            _evict(state, slot)
            continue
        _catch_up(state, slot)
        for offset in range(0, new_stride, WIDTH):
            simd.store(rows, n_kept * new_stride + offset, simd.load(rows, slot * stride + offset))
        slots[OWNER, n_kept], slots[SWAPPED, n_kept], slots[USED, n_kept] = owner, 0, slots[USED, slot]
        state.links[SLOT, owner] = n_kept
        n_kept += 1
    counts[STRIDE], counts[N_TAKEN], counts[N_SWAPS] = new_stride, n_kept, 0
    counts[N_SLOTS] = min(spare_row(state, 0) // new_stride, slots.shape[1])


@inner_kernel
def spare_row(state: State, k: int) -> int:
    """Where one of a batch of whole rows starts that are outside the cache."""
    return len(state.rows) - (BATCH - k) * len(state.flags)
