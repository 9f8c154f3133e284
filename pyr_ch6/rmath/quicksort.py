"""R's ``sort.int(method="quick")``: Singleton's quicksort (CACM Algorithm 347) with Peto's moving pivot.

Where it leaves equal values decides the order of sums, hence their last bits, hence some splits.
"""

import numpy as np

from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel

STACK_SIZE = 128
_SHORTEST_PARTITIONED = 12


def order_as_r(values: Floats) -> Codes:
    """The order of a vector, or of each row of a matrix."""
    items = np.empty(values.shape, dtype=np.int32)
    if values.size:
        rows = np.array(values, dtype=np.float64, order="C", ndmin=2)
        _sort(rows, items.reshape(rows.shape), np.empty(STACK_SIZE, dtype=np.int64))
    return items


@kernel
def _sort(values: Floats, items: Codes, stack: Ints) -> None:
    for row in range(len(values)):
        quicksort(values[row], items[row], values.shape[1], stack)


@inner_kernel
def _swap(values: Floats, items: Codes, first: int, second: int) -> None:
    values[first], values[second] = values[second], values[first]
    items[first], items[second] = items[second], items[first]


@inner_kernel
def quicksort(values: Floats, items: Codes, count: int, stack: Ints) -> None:
    """Sort ``values`` in place, and write where each came from into ``items``."""
    for i in range(count):
        items[i] = i
    low, high, top, fraction = 0, count - 1, 0, 0.375
    while True:
        size = high - low + 1
        if size < _SHORTEST_PARTITIONED and (low or size < 2):
            for end in range(low + 1, high + 1):
                place = end
                while place > low and values[place - 1] > values[place]:
                    _swap(values, items, place - 1, place)
                    place -= 1
            if not top:
                return
            top -= 2
            low, high = stack[top], stack[top + 1]
            continue
        if size < _SHORTEST_PARTITIONED or size == count:
            fraction += 0.0390625 if fraction < 0.5898437 else -0.21875
        middle = low + int((high - low) * fraction)
        if values[low] > values[middle]:
            _swap(values, items, low, middle)
        if values[middle] > values[high]:
            _swap(values, items, middle, high)
            if values[low] > values[middle]:
                _swap(values, items, low, middle)
        pivot, up, down = values[middle], low, high
        while up <= down:
            up, down = up + 1, down - 1
            while values[down] > pivot:
                down -= 1
            while values[up] < pivot:
                up += 1
            if up <= down:
                _swap(values, items, up, down)
        if down - low > high - up:
            stack[top], stack[top + 1], low = low, down, up
        else:
            stack[top], stack[top + 1], high = up, high, down
        top += 2
