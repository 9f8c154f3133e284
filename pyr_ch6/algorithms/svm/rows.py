"""Compute a batch of kernel rows."""

from pyr_ch6.algorithms.svm.similarity import (
    BLOCK,
    GROUP,
    PRODUCTS,
    RADIAL,
    exact_kernel_value,
    group_measures,
    kernel_values,
    row_products,
)
from pyr_ch6.algorithms.svm.state import BATCH, NORM, PLACE, SAMPLE, WANTED, State
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import WIDTH


@inner_kernel
def compute_rows(state: State, count: int, first: int, end: int) -> None:
    """Compute ``count`` WANTED rows from position ``first`` to ``end``. Each one's position 0 is at its PLACE."""
    links, batch, scratch, widths = state.links, state.batch, state.scratch, state.similarity.widths
    for k in range(count, BATCH):
        batch[WANTED, k] = batch[WANTED, 0]
    for start in range(first // BLOCK * BLOCK, end, scratch.shape[1]):
        length = min(scratch.shape[1], end - start)
        for offset in range(0, length, BLOCK):
            tile = (start + offset) // WIDTH
            for k in range(0, count, GROUP):
                a, b = links[SAMPLE, batch[WANTED, k]], links[SAMPLE, batch[WANTED, k + 1]]
                c, d = links[SAMPLE, batch[WANTED, k + 2]], links[SAMPLE, batch[WANTED, k + 3]]
                if k + 1 == count:
                    row_products(widths, state.tiles, tile, state.x, a, scratch, (k, offset))
                else:
                    group_measures(PRODUCTS, widths, state.tiles, tile, state.x, (a, b, c, d), scratch, (k, offset))
        for k in range(count):
            _finish(state, k, start, length)


@inner_kernel
def _finish(state: State, k: int, start: int, length: int) -> None:
    """Turn one row of dot products in ``scratch`` into kernel values."""
    similarity, scratch, numbers = state.similarity, state.scratch, state.numbers
    own_norm, place = numbers[NORM, state.batch[WANTED, k]], state.batch[PLACE, k] + start
    is_near_tie = simd.splat(0.0) > 0.0
    for offset in range(0, length, WIDTH):
        measures = simd.load(scratch, (k, offset))
        if similarity.kind == RADIAL:
            measures = own_norm + simd.load(numbers, (NORM, start + offset)) - (measures + measures)
            simd.store(scratch, (k, offset), measures)
        values = kernel_values(similarity, measures)
        simd.store(state.rows, place + offset, values)
        is_near_tie = is_near_tie | simd.near_float32_tie(values)
    # Our exp differs from R's in the last bit. Once in millions of values, that would survive the rounding.
    for offset in range(length if simd.any_of(is_near_tie) else 0):
        state.rows[place + offset] = exact_kernel_value(similarity, scratch[k, offset])
