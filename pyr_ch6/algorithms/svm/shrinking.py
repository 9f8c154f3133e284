"""Set aside the variables that are unlikely to move again, and bring them back."""

from pyr_ch6.algorithms.svm.cache import NO_OUTLOOK, claim_row, follow_active, note_swap, spare_row, use_row
from pyr_ch6.algorithms.svm.rows import compute_rows
from pyr_ch6.algorithms.svm.state import (
    ACTIVE,
    ALPHA,
    ANY_LOW,
    ANY_UP,
    BASE,
    BATCH,
    BOUND,
    CAPPED,
    LOW,
    N_LINKS,
    N_NUMBERS,
    N_QUEUED,
    PLACE,
    QUEUED,
    SCORE,
    SIGN,
    SLOT,
    STRIDE,
    UNCACHED,
    UP,
    WANTED,
    State,
    is_free,
    update_flags,
)
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Bools
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH

# The highest score that can rise and the lowest that can fall, in the first group and in the second.
Extremes = tuple[float, float, float, float]


@inner_kernel
def shrink(state: State, extremes: Extremes) -> None:
    """Move the variables that leave behind those that stay, in R's order, which decides later ties."""
    _add_queued_rows(state)
    active, t = state.counts[ACTIVE], 0
    while t < active:
        if _leaves(state, t, extremes):
            active -= 1
            while active > t and _leaves(state, active, extremes):
                active -= 1
            if active > t:
                _swap(state, t, active)
        t += 1
    for t in range(active, state.counts[ACTIVE]):
        state.flags[t] &= UNCACHED
    state.counts[ACTIVE] = active
    follow_active(state)


@inner_kernel
def _leaves(state: State, t: int, extremes: Extremes) -> bool:
    flags, score = state.flags[t], state.numbers[SCORE, t]
    group = 0 if flags & (UP | LOW) else 2
    if not flags & ANY_UP:
        return bool(score > extremes[group])
    return not flags & ANY_LOW and score < extremes[group + 1]


@inner_kernel
def _swap(state: State, a: int, b: int) -> None:
    numbers, links, flags, tiles = state.numbers, state.links, state.flags, state.tiles
    flags[a], flags[b] = flags[b], flags[a]
    for k in range(N_NUMBERS):
        numbers[k, a], numbers[k, b] = numbers[k, b], numbers[k, a]
    for k in range(N_LINKS):
        links[k, a], links[k, b] = links[k, b], links[k, a]
    for k in range(tiles.shape[1]):
        of_a, of_b = (a // WIDTH, k, a % WIDTH), (b // WIDTH, k, b % WIDTH)
        tiles[of_a], tiles[of_b] = tiles[of_b], tiles[of_a]
    note_swap(state, a, b)


@inner_kernel
def activate_all(state: State, at_start: bool, stop: Bools) -> None:
    """Make every variable active, and compute the scores of those that were not."""
    numbers, size, first = state.numbers, state.size, state.counts[ACTIVE]
    _add_queued_rows(state)
    for t in range(first, size):
        numbers[SCORE, t] = numbers[CAPPED, t] + numbers[BASE, t]
        update_flags(numbers, state.flags, state.two_groups, t)
    for t in range(size if first < size else 0):
        # After the start, CAPPED already holds the variables at their upper bound.
        if (numbers[ALPHA, t] > 0 if at_start else is_free(numbers, t)) and not stop[0]:
            weight = -numbers[SIGN, t] * numbers[ALPHA, t]
            _queue_row(state, t, weight, weight if numbers[ALPHA, t] >= numbers[BOUND, t] else 0.0)
    _add_queued_rows(state)
    state.counts[ACTIVE] = size
    follow_active(state)


@inner_kernel
def add_to_capped(state: State, t: int, weight: float) -> None:
    """Add a multiple of the row of a variable that has just moved, and so is cached."""
    row, is_whole = use_row(state, t), state.counts[STRIDE] >= state.size
    _add_row(state, CAPPED, 0, state.size if is_whole else state.counts[ACTIVE], row, weight)
    if not is_whole:
        _queue_row(state, t, 0.0, weight)


@inner_kernel
def _queue_row(state: State, t: int, to_score: float, to_capped: float) -> None:
    """With the next batch, add multiples of ``t``'s row to SCORE and CAPPED of the variables set aside."""
    k = state.counts[N_QUEUED]
    state.batch[QUEUED, k], state.weights[k, 0], state.weights[k, 1] = t, to_score, to_capped
    state.counts[N_QUEUED] = k + 1
    if k + 1 == BATCH:
        _add_queued_rows(state)


@inner_kernel
def _add_queued_rows(state: State) -> None:
    batch, n_queued, first, count = state.batch, state.counts[N_QUEUED], state.counts[ACTIVE], 0
    is_whole = state.counts[STRIDE] >= state.size
    for k in range(n_queued if is_whole else 0):
        if state.links[SLOT, batch[QUEUED, k]] >= 0:
            use_row(state, batch[QUEUED, k])
    for k in range(n_queued):
        t = batch[QUEUED, k]
        if not is_whole or state.links[SLOT, t] < 0:
            batch[WANTED, count] = t
            batch[PLACE, count] = claim_row(state, t, NO_OUTLOOK) if is_whole else spare_row(state, k)
            count += 1
    if count:
        compute_rows(state, count, 0 if is_whole else first, state.size)
    for k in range(n_queued):
        row = use_row(state, batch[QUEUED, k]) if is_whole else spare_row(state, k)
        _add_row(state, SCORE, first, state.size, row, state.weights[k, 0])
        _add_row(state, CAPPED, first, state.size, row, state.weights[k, 1])
    state.counts[N_QUEUED] = 0


@inner_kernel
def _add_row(state: State, target: int, first: int, end: int, row: int, weight: float) -> None:
    """Add a multiple of a kernel row to one row of ``numbers``, from position ``first`` to ``end``."""
    numbers, rows, positions = state.numbers, state.rows, simd.counting(first // WIDTH * WIDTH)
    for start in range(first // WIDTH * WIDTH, end if weight else 0, WIDTH):
        old, is_within = simd.load(numbers, (target, start)), (positions >= first) & (positions < end)
        simd.store(numbers, (target, start), simd.where(is_within, old + weight * simd.load(rows, row + start), old))
        positions += WIDTH
