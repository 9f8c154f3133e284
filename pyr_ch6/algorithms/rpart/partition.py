"""Send a node's rows to its children."""

import math
from typing import Any

import numpy as np

from pyr_ch6.algorithms.rpart.problem import LEFT, NO_SIDE, RIGHT, Rows, Sides
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH, keep_chosen
from pyr_ch6.runtime.simd_order import bit_count


@inner_kernel
def side_by_rule(rule: Any, sides: Sides, value: float) -> int:
    if not math.isfinite(value):
        return NO_SIDE
    if rule.below == NO_SIDE:
        return np.int64(sides[rule.sides_start + int(value)])  # type: ignore[return-value]
    side: int = rule.below ^ (value >= rule.cut)
    return side


@inner_kernel
def partition(rows: Rows, start: int, end: int, side: Sides, drops: bool, spare: Rows) -> tuple[int, int]:
    """Stably move the left rows to the front and the right rows next; drop any others. Return both counts."""
    left_end, n_right = np.uint64(start), np.uint64(0)
    in_eights = 0 if drops else (end - start) & -WIDTH
    for i in range(start, start + in_eights, WIDTH):
        right = 0
        for k in range(WIDTH):
            right += int(side[rows[np.uint64(i + k)]]) << k
        keep_chosen(rows, np.uint64(i), right, spare, n_right)
        keep_chosen(rows, np.uint64(i), right ^ (2**WIDTH - 1), rows, left_end)
        n_right += np.uint64(bit_count(right))
        left_end = np.uint64(i + WIDTH) - n_right
    for i in range(start + in_eights, end):
        row = rows[np.uint64(i)]
        goes = side[row]
        # Write to both and advance one: a branch here would be mispredicted half the time.
        rows[left_end] = spare[n_right] = row
        left_end += np.uint64(goes == LEFT)
        n_right += np.uint64(goes == RIGHT)
    for moved in range(n_right):
        rows[left_end + moved] = spare[moved]
    return np.int64(left_end) - start, np.int64(n_right)  # type: ignore[return-value]
