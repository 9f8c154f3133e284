"""Split classes on a factor. A split is a mask whose bit j sends level j left; the first best mask wins."""

from pyr_ch6.algorithms.forest.class_grower import LEAST_WEIGHT, LOW_WORD, N_MASKS, NO_SCORE, WEIGHT, ClassGrower
from pyr_ch6.algorithms.forest.grower import find_ranks
from pyr_ch6.rmath.quicksort import quicksort
from pyr_ch6.rmath.twister import FIRST_WORD, N_WORDS, POSITION, regenerate, tempered
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards
from pyr_ch6.runtime.simd_order import bit_count, bit_length

_MOST_LEVELS_IN_FULL = 10
_LEAST_LEFT_WEIGHT = 1e-8


@inner_kernel
def fill_tallies(g: ClassGrower) -> None:
    """Prepare the node at hand for factors of two levels, where one integer sum can then count every class."""
    bits, marks = bit_length(int(g.sums[WEIGHT])), onwards(g.marks, g.start)
    g.tally_bits = bits if g.has_two_levels and g.is_whole and bits * g.n_present < 64 else 0
    if not g.tally_bits:
        return
    tallies, shifts, is_packed = g.tallies, g.class_shifts, g.is_packed
    for i in range(g.n_present):
        shifts[g.present[i]] = i * bits
    for i in range(g.count):
        tallies[i] = (marks[i] >> 32) << shifts[int(marks[i] & LOW_WORD > 0) if is_packed else marks[i] & LOW_WORD]


@inner_kernel
def _score_two_levels(g: ClassGrower, column: int) -> float:
    """The one split there is. Whole numbers add up alike in any order."""
    rows, tallies, tally, bits, row_bytes = onwards(g.rows, g.start), g.tallies, 0, g.tally_bits, g.row_bytes
    if row_bytes:
        levels = onwards(g.by_row, g.offsets[column])
        for i in range(g.count):
            tally += tallies[i] * levels[rows[i] * row_bytes]
    else:
        ranks = onwards(g.fields, column * g.n_rows)
        for i in range(g.count):
            tally += tallies[i] * ranks[rows[i]]
    left = right = left_squares = right_squares = 0.0
    for i in range(g.n_present):
        on_right = float((tally >> i * bits) & ((1 << bits) - 1))
        on_left = g.totals[g.present[i]] - on_right
        left, left_squares = left + on_left, left_squares + on_left * on_left
        right, right_squares = right + on_right, right_squares + on_right * on_right
    return left_squares / left + right_squares / right if left and right else NO_SCORE


@inner_kernel
def best_mask(g: ClassGrower, column: int) -> tuple[float, int]:
    """Return the best score, or ``NO_SCORE``, and its mask."""
    n_levels, table, levels, count, present = g.n_levels[column], g.table, g.found, g.count, 0
    if n_levels == 2 and g.tally_bits:
        return _score_two_levels(g, column), 1
    find_ranks(g, column, onwards(g.rows, g.start), count)
    for i in range(count):
        present |= 1 << levels[i]
    if bit_count(present) < 2:
        return NO_SCORE, 0
    marks, weights, is_packed = onwards(g.marks, g.start), onwards(g.weights, g.start), g.is_packed
    for cell in range(g.n_classes * n_levels):
        table[cell] = 0.0
    for i in range(count):
        if is_packed:
            table[((marks[i] & LOW_WORD) > 0) * n_levels + levels[i]] += marks[i] >> 32
        else:
            table[(marks[i] & LOW_WORD) * n_levels + levels[i]] += weights[i]
    if n_levels > _MOST_LEVELS_IN_FULL and g.n_classes == 2:
        return _best_by_share(g, n_levels, g.totals, g.sums[WEIGHT])
    return _best_subset(g, n_levels, present, g.sums[WEIGHT])


@inner_kernel
def _best_subset(g: ClassGrower, n_levels: int, present: int, weight: float) -> tuple[float, int]:
    """Try all masks, or for many levels 512 random ones. Absent levels and classes only add zeros, and are left out."""
    masks, on_left, scores = g.subsets, g.left_totals, g.scores
    left_weight, left_squares, right_squares = g.left_weight, g.left_squares, g.right_squares
    is_random, n_masks = n_levels > _MOST_LEVELS_IN_FULL, N_MASKS
    if is_random:
        _toss_levels(g, n_levels, present)
    else:
        present &= (1 << (n_levels - 1)) - 1  # The last level stays on the right.
        n_masks = 1 << bit_count(present)
        masks[0] = 0
        for m in range(1, n_masks):
            masks[m] = (masks[m - 1] - present) & present
    for m in range(n_masks):
        left_weight[m], left_squares[m], right_squares[m] = 0.0, 0.0, 0.0
    for i in range(g.n_present):
        total = g.totals[g.present[i]]
        _sum_left(g, onwards(g.table, g.present[i] * n_levels), n_levels, present, is_random)
        for m in range(n_masks):
            left_weight[m] += on_left[m]
            left_squares[m] += on_left[m] * on_left[m]
            right_squares[m] += (total - on_left[m]) * (total - on_left[m])
    for m in range(n_masks):
        score = left_squares[m] / left_weight[m] + right_squares[m] / (weight - left_weight[m])
        is_split = (left_weight[m] > _LEAST_LEFT_WEIGHT) & (weight - left_weight[m] > LEAST_WEIGHT)
        scores[m] = score if is_split else NO_SCORE
    best, holder, mask = NO_SCORE, 0, 0
    for m in range(n_masks):
        if scores[m] > best:
            best, holder = scores[m], m
    if not is_random:
        return best, masks[holder]
    for level in range(n_levels):
        mask |= (g.tosses[holder * n_levels + level] & 1) << level
    return best, mask


@inner_kernel
def _sum_left(g: ClassGrower, by_level: Floats, n_levels: int, present: int, is_random: bool) -> None:
    """One class's total on the left of every mask, summed in level order."""
    on_left, n_done = g.left_totals, 1
    for m in range(N_MASKS if is_random else 1):
        on_left[m] = 0.0
    for level in range(n_levels):
        added = by_level[level]
        if is_random and added:
            members = onwards(g.members, level * N_MASKS)
            for m in range(N_MASKS):
                on_left[m] += added * members[m]
        elif not is_random and (present >> level) & 1:
            for m in range(n_done):
                on_left[n_done + m] = on_left[m] + added
            n_done *= 2


@inner_kernel
def _toss_levels(g: ClassGrower, n_levels: int, present: int) -> None:
    """Draw u > 0.5 for each level of each mask, a block of the stream at a time."""
    state, tosses, done = g.state, g.tosses, 0
    while done < N_MASKS * n_levels:
        position = state[POSITION] + 0
        if position >= N_WORDS:
            regenerate(state)
            position = 0
        count = min(N_WORDS - position, N_MASKS * n_levels - done)
        for i in range(count):
            tosses[done + i] = tempered(state[FIRST_WORD + position + i] + 0) > 2**31
        state[POSITION], done = position + count, done + count
    for level in range(n_levels):
        if (present >> level) & 1:
            members = onwards(g.members, level * N_MASKS)
            for m in range(N_MASKS):
                members[m] = tosses[m * n_levels + level]


@inner_kernel
def _best_by_share(g: ClassGrower, n_levels: int, totals: Floats, weight: float) -> tuple[float, int]:
    """For two classes the best split keeps the levels in order of the first class's share."""
    first, second, order = g.table, onwards(g.table, n_levels), g.level_order
    shares, ascending = g.level_values, onwards(g.level_values, n_levels)
    for level in range(n_levels):
        shares[level] = first[level] / (first[level] + second[level]) if first[level] else 0.0
        ascending[level] = shares[level]
    quicksort(ascending, order, n_levels, g.stack)
    left, left_first, left_second, right_first, right_second = 0.0, 0.0, 0.0, totals[0], totals[1]
    best, threshold, mask = NO_SCORE, 0.0, 0
    for i in range(n_levels - 1):
        of_first, of_second = first[order[i]], second[order[i]]
        left_first, left_second, left = left_first + of_first, left_second + of_second, left + (of_first + of_second)
        right_first, right_second = right_first - of_first, right_second - of_second
        weight -= of_first + of_second
        if ascending[i] < ascending[i + 1] and min(left, weight) > LEAST_WEIGHT:
            score = (left_first * left_first + left_second * left_second) / left + (
                right_first * right_first + right_second * right_second
            ) / weight
            if score > best:
                best, threshold = score, 0.5 * (ascending[i] + ascending[i + 1])
    for level in range(n_levels):
        mask |= (shares[level] < threshold) << level
    return best, mask


@inner_kernel
def order_by_mask(g: ClassGrower, column: int, rows: Codes, count: int, mask: int) -> int:
    """List in ``g.best_keys`` the positions that go left, then the others. Return how many go left."""
    levels, keys, others, n_left = g.found, g.best_keys, g.spare_keys, 0
    find_ranks(g, column, rows, count)
    for i in range(count):
        keys[n_left], others[i - n_left] = i, i
        n_left += (mask >> levels[i]) & 1
    for i in range(count - n_left):
        keys[n_left + i] = others[i]
    return n_left
