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
    links, batch, widths = state.links, state.batch, state.similarity.widths
    for k in range(count, BATCH):
        batch[WANTED, k] = batch[WANTED, 0]
    for start in range(first // BLOCK * BLOCK, end, BLOCK):
        for k in range(0, count, GROUP):
            a, b = links[SAMPLE, batch[WANTED, k]], links[SAMPLE, batch[WANTED, k + 1]]
            c, d = links[SAMPLE, batch[WANTED, k + 2]], links[SAMPLE, batch[WANTED, k + 3]]
            if k + 1 == count:
                row_products(widths, state.tiles, start // WIDTH, state.x, a, state.scratch)
            else:
                group_measures(PRODUCTS, widths, state.tiles, start // WIDTH, state.x, (a, b, c, d), state.scratch)
            for member in range(k, min(k + GROUP, count)):
                _finish_block(state, batch[WANTED, member], member - k, start, batch[PLACE, member] + start)


@inner_kernel
def _finish_block(state: State, t: int, member: int, start: int, place: int) -> None:
    """Turn one row of dot products in ``scratch`` into kernel values."""
    similarity, scratch, own_norm = state.similarity, state.scratch, state.numbers[NORM, t]
    for offset in range(0, BLOCK, WIDTH):
        measures = simd.load(scratch, (member, offset))
        if similarity.kind == RADIAL:
            measures = own_norm + simd.load(state.numbers, (NORM, start + offset)) - (measures + measures)
        values = kernel_values(similarity, measures)
        simd.store(state.rows, place + offset, values)
        # Our exp differs from R's in the last bit. Once in millions of values, that would survive the rounding.
        if simd.any_of(simd.near_float32_tie(values)):
            simd.store(scratch, (member, offset), measures)
            for lane in range(offset, offset + WIDTH):
                state.rows[place + lane] = exact_kernel_value(similarity, scratch[member, lane])
