"""Send a node's rows to its children."""

import math
from typing import Any

import numpy as np

from pyr_ch6.algorithms.rpart.problem import LEFT, NO_SIDE, RIGHT, Predictors, Response, Rows, Search, Sides
from pyr_ch6.algorithms.rpart.search import end_of_present
from pyr_ch6.runtime.arrays import Codes, Ints
from pyr_ch6.runtime.columns import column_at
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH, keep_chosen
from pyr_ch6.runtime.simd_order import bit_count


@inner_kernel
def _side_by_rule(rule: Any, sides: Sides, value: float) -> int:
    if not math.isfinite(value):
        return NO_SIDE
    if rule.below == NO_SIDE:
        return np.int64(sides[rule.sides_start + int(value)])  # type: ignore[return-value]
    side: int = rule.below ^ (value >= rule.cut)
    return side


@inner_kernel
def follow_primary(
    node: Any,
    primary: Any,
    sides: Sides,
    predictors: Predictors,
    rows: Rows,
    held: Rows,
    response: Response,
    side: Sides,
) -> tuple[float, float, int]:
    """Set each row's side. Return the training weight on the left and right, and how many rows have no side."""
    values, start, end = column_at(predictors.x, primary.column), node.start, node.end
    # In a sorted list, a row's place tells its side. That spares fetching its value.
    is_cut = primary.below != NO_SIDE
    present_end = end_of_present(rows, values, start, end, is_cut and predictors.has_gaps[primary.column])
    first_above, high = start + 0, present_end
    while is_cut and first_above < high:
        middle = (first_above + high) // 2
        first_above, high = (middle + 1, high) if values[rows[middle]] < primary.cut else (first_above, middle)
    left, right, n_unplaced, below = 0.0, 0.0, 0, primary.below
    for i in range(start, end):
        row = rows[np.uint64(i)]
        if is_cut:
            goes = below ^ (i >= first_above) if i < present_end else NO_SIDE
        else:
            goes = _side_by_rule(primary, sides, values[row])
        side[row], weight = goes, 1.0 if response.unit_weights else response.weights[row]
        left += weight * (goes == LEFT)
        right += weight * (goes == RIGHT)
        n_unplaced += goes == NO_SIDE
    for i in range(node.held_start, node.held_end):
        goes = side[held[i]] = _side_by_rule(primary, sides, values[held[i]])
        n_unplaced += goes == NO_SIDE
    return left, right, n_unplaced


@inner_kernel
def place_rest(
    node: Any,
    primary: int,
    n_surrogates: int,
    majority: int,
    usesurrogate: int,
    search: Search,
    x: Ints,
    rows: Rows,
    held: Rows,
    side: Sides,
) -> None:
    """Place the rows that the primary could not, by surrogates and then by the majority."""
    n_training = node.end - node.start
    for step in range(n_training + node.held_end - node.held_start):
        is_held = step >= n_training
        row = held[node.held_start + step - n_training] if is_held else rows[node.start + step]
        # A training row's side tells nothing: it may be a copy of a row just placed, or have a level without weight,
        # and then it stays.
        if side[row] != NO_SIDE if is_held else math.isfinite(column_at(x, primary)[row]):
            continue
        for place in range(n_surrogates):
            rule = search.found[search.ranked[place]]
            side[row] = _side_by_rule(rule, search.sides, column_at(x, rule.column)[row])
            if side[row] != NO_SIDE:
                rule.count += 1
                break
        if side[row] == NO_SIDE and usesurrogate == 2:
            side[row] = RIGHT if is_held and majority == NO_SIDE else majority


@inner_kernel
def mark_rows(node: Any, index: int, rows: Rows, held: Rows, where: Codes) -> None:
    """Note that a node's rows have come this far."""
    for i in range(node.start, node.end):
        where[rows[np.uint64(i)]] = index
    for i in range(node.held_start, node.held_end):
        where[held[np.uint64(i)]] = index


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
