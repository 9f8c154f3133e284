"""The optimiser: choose a pair of variables, move both, and repeat."""

import math

from pyr_ch6.algorithms.svm.cache import NO_OUTLOOK, Outlook, row_for_step, use_row
from pyr_ch6.algorithms.svm.shrinking import activate_all, add_to_capped, shrink
from pyr_ch6.algorithms.svm.similarity import RADIAL, exact_kernel_value
from pyr_ch6.algorithms.svm.state import (
    ACTIVE,
    ALPHA,
    BOUND,
    DIAGONAL,
    LOW,
    NORM,
    ORIGIN,
    SAMPLE,
    SCORE,
    SECOND_GROUP,
    SIGN,
    SLOT,
    UNCACHED,
    UP,
    State,
    is_free,
    update_flags,
)
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Bools, Floats
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.simd import WIDTH, Lanes

_LEAST_CURVATURE = 1e-12
_STEPS_BETWEEN_SHRINKS = 1000
_COLUMNS_AT_ONCE = 256

# The position of the highest score that can rise or -1, that score, and the lowest score that can fall.
_Scan = tuple[int, float, float]


@kernel
def solve(
    state: State, tolerance: float, shrinking: bool, most_steps: int, signed_alphas: Floats, stop: Bools
) -> tuple[int, float, float]:
    """Fill ``signed_alphas`` in the original order. Return the steps taken and the intercept of each group."""
    _lay_out(state)
    size = state.size
    interval = min(size, _STEPS_BETWEEN_SHRINKS)
    steps, shrink_at, was_near = 0, interval, False
    first = second = (-1, -math.inf, math.inf)
    while not stop[0]:
        # Every variable is active for one step before shrinking may set any aside.
        activate_all(state, steps == 0, stop)
        first, steps_before = _scan(state, 0), steps
        while steps < most_steps and not stop[0]:
            if state.two_groups:
                second = _scan(state, SECOND_GROUP)
            gap = max(first[1] - first[2], second[1] - second[2])
            if shrinking and steps >= shrink_at:
                if not was_near and gap <= 10 * tolerance:
                    was_near = True
                    activate_all(state, steps == 0, stop)
                shrink(state, (first[1], first[2], second[1], second[2]))
                first, shrink_at = _scan(state, 0), steps + interval
                continue
            if not gap >= tolerance:
                break
            i, j, outlook = _choose_pair(state, first, second)
            if j < 0:
                break
            first = _step(state, i, j, outlook)
            steps += 1
        if steps == steps_before:
            break
        shrink_at = steps + 1
    for t in range(size):
        signed_alphas[state.links[ORIGIN, t]] = state.numbers[SIGN, t] * state.numbers[ALPHA, t]
    return steps, _intercept(state, 0), _intercept(state, SECOND_GROUP)


@inner_kernel
def _lay_out(state: State) -> None:
    x, tiles, numbers, links = state.x, state.tiles, state.numbers, state.links
    for first in range(0, x.shape[1], _COLUMNS_AT_ONCE):
        for t in range(numbers.shape[1]):
            sample = links[SAMPLE, min(t, state.size - 1)]
            for column in range(first, min(first + _COLUMNS_AT_ONCE, x.shape[1])):
                tiles[t // WIDTH, column, t % WIDTH] = x[sample, column]
    for tile in range(len(tiles)):
        norms = simd.splat(0.0)
        for column in range(x.shape[1]):
            values = simd.load(tiles, (tile, column, 0))
            norms += simd.minimum(values, 1.0) if state.similarity.widths[column] > 1 else values * values
        simd.store(numbers, (NORM, tile * WIDTH), norms)
    for t in range(state.size):
        links[ORIGIN, t], links[SLOT, t], state.flags[t] = t, -1, UNCACHED
        is_radial = state.similarity.kind == RADIAL
        numbers[DIAGONAL, t] = 1.0 if is_radial else exact_kernel_value(state.similarity, numbers[NORM, t])


@inner_kernel
def _scan(state: State, group: int) -> _Scan:
    highest, lowest = simd.splat(-math.inf), simd.splat(math.inf)
    where = positions = simd.counting(0.0)
    for start in range(0, state.counts[ACTIVE], WIDTH):
        scores = simd.load(state.numbers, (SCORE, start))
        highest, where = _keep_best(highest, where, simd.flagged(state.flags, start, UP << group), scores, positions)
        lowest = simd.where(simd.flagged(state.flags, start, LOW << group), simd.minimum(scores, lowest), lowest)
        positions += WIDTH
    return _last_best(highest, where), simd.largest(highest), -simd.largest(-1.0 * lowest)


@inner_kernel
def _keep_best(best: Lanes, where: Lanes, eligible: Lanes, values: Lanes, positions: Lanes) -> tuple[Lanes, Lanes]:
    """Each lane's running maximum and its position. As in R, a tie goes to the later one."""
    values = simd.where(eligible, values, -math.inf)
    return simd.maximum(values, best), simd.where(values >= best, positions, where)


@inner_kernel
def _last_best(best: Lanes, where: Lanes) -> int:
    top = simd.largest(best)
    return int(simd.largest(simd.where(best == top, where, -1.0))) if top > -math.inf else -1


@inner_kernel
def _choose_pair(state: State, first: _Scan, second: _Scan) -> tuple[int, int, Outlook]:
    """Take each group's highest score, and find the partner with which a step gains most."""
    numbers, active = state.numbers, state.counts[ACTIVE]
    best_gain, best = -math.inf, (-1, -1, NO_OUTLOOK)
    for group in range(0, 2 * SECOND_GROUP if state.two_groups else 1, SECOND_GROUP):
        i, highest, lowest = second if group else first
        if not highest > lowest:
            continue
        outlook = (group, (highest + lowest) / 2)
        row, own = row_for_step(state, i, UP, outlook), numbers[DIAGONAL, i]
        gains = simd.splat(-math.inf)
        where = positions = simd.counting(0.0)
        for start in range(0, active, WIDTH):
            gaps, shared = highest - simd.load(numbers, (SCORE, start)), simd.load(state.rows, row + start)
            curvatures = simd.fma(shared, -2.0, own + simd.load(numbers, (DIAGONAL, start)))
            curvatures = simd.where(curvatures > 0.0, curvatures, _LEAST_CURVATURE)
            eligible = simd.flagged(state.flags, start, LOW << group) & (gaps > 0.0)
            gains, where = _keep_best(gains, where, eligible, gaps * gaps / curvatures, positions)
            positions += WIDTH
        gain, j = simd.largest(gains), _last_best(gains, where)
        if gain > best_gain or (gain == best_gain and j > best[1]):
            best_gain, best = gain, (i, j, outlook)
    return best


@inner_kernel
def _step(state: State, i: int, j: int, outlook: Outlook) -> _Scan:
    """Move a pair, update the scores, and return the first group's next ``_scan``, found in the same pass."""
    numbers, rows, flags, active = state.numbers, state.rows, state.flags, state.counts[ACTIVE]
    row_i, row_j = use_row(state, i), row_for_step(state, j, LOW, outlook)
    old_i, old_j = numbers[ALPHA, i], numbers[ALPHA, j]
    _move(numbers, i, j, float(rows[row_i + j]))
    rise_i, rise_j = numbers[SIGN, i] * (numbers[ALPHA, i] - old_i), numbers[SIGN, j] * (numbers[ALPHA, j] - old_j)
    update_flags(numbers, flags, state.two_groups, i)
    update_flags(numbers, flags, state.two_groups, j)

    highest, lowest = simd.splat(-math.inf), simd.splat(math.inf)
    where = positions = simd.counting(0.0)
    for start in range(0, active, WIDTH):
        change = simd.load(rows, row_i + start) * rise_i + simd.load(rows, row_j + start) * rise_j
        scores = simd.load(numbers, (SCORE, start)) - change
        simd.store(numbers, (SCORE, start), scores)
        highest, where = _keep_best(highest, where, simd.flagged(flags, start, UP), scores, positions)
        lowest = simd.where(simd.flagged(flags, start, LOW), simd.minimum(scores, lowest), lowest)
        positions += WIDTH

    for t, old in ((i, old_i), (j, old_j)):
        bound = numbers[BOUND, t]
        if (old >= bound) != (numbers[ALPHA, t] >= bound):
            add_to_capped(state, t, numbers[SIGN, t] * (bound if old >= bound else -bound))
    return _last_best(highest, where), simd.largest(highest), -simd.largest(-1.0 * lowest)


@inner_kernel
def _move(numbers: Floats, i: int, j: int, shared: float) -> None:
    """Take the best step for a pair. One that leaves its box is put on the bound, and its partner follows."""
    curvature = numbers[DIAGONAL, i] + numbers[DIAGONAL, j] - 2 * shared
    length = (numbers[SCORE, i] - numbers[SCORE, j]) / (curvature if curvature > 0 else _LEAST_CURVATURE)
    bound_i, bound_j = numbers[BOUND, i], numbers[BOUND, j]
    old_i, old_j = numbers[ALPHA, i], numbers[ALPHA, j]
    a, b = old_i + numbers[SIGN, i] * length, old_j - numbers[SIGN, j] * length
    if numbers[SIGN, i] == numbers[SIGN, j]:
        total = old_i + old_j
        if numbers[SIGN, i] > 0:
            a, b = _trade(a, b, total, bound_i)
        else:
            b, a = _trade(b, a, total, bound_j)
    else:
        lead = old_i - old_j
        if lead > 0 and b < 0:
            a, b = lead, 0.0
        elif lead <= 0 and a < 0:
            a, b = 0.0, -lead
        elif lead > bound_i - bound_j and a > bound_i:
            a, b = bound_i, bound_i - lead
        elif lead <= bound_i - bound_j and b > bound_j:
            a, b = bound_j + lead, bound_j
    numbers[ALPHA, i], numbers[ALPHA, j] = a, b


@inner_kernel
def _trade(rising: float, falling: float, total: float, bound: float) -> tuple[float, float]:
    if total > bound and rising > bound:
        return bound, total - bound
    if total <= bound and falling < 0:
        return total, 0.0
    return rising, falling


@inner_kernel
def _intercept(state: State, group: int) -> float:
    total, n_free = 0.0, 0
    for t in range(state.size):
        if state.flags[t] & UP << group and is_free(state.numbers, t):
            total, n_free = total + state.numbers[SCORE, t], n_free + 1
    _, highest, lowest = _scan(state, group)
    return -total / n_free if n_free else -(highest + lowest) / 2
