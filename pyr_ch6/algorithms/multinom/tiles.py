"""Probabilities of the multinomial logit, a tile of rows at a time."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.coded_columns import CodedColumns
from pyr_ch6.rmath.fast_exp import fill_exp
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
from pyr_ch6.runtime.columns import Columns, column_at
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.simd import WIDTH, Lanes, aligned, gather, load, maximum, prefetch, splat, store, total, where
from pyr_ch6.runtime.threads import row_blocks, run_tasks

TILE = 4 * WIDTH
# With two classes, R makes the probability exactly 0 or 1 beyond these log odds.
SATURATION = 15.0


class Rows(NamedTuple):
    """Coded columns. ``dense_before`` counts the dense ones before each factor, and then all of them."""

    table: Ints
    slots: Array
    dense_before: Ints


class Tiled:
    """A design of at least one tile: a shorter one is padded. The last tile ends with the rows, and so may overlap."""

    def __init__(self, x: CodedColumns) -> None:
        self._dense, slots, self.n_rows = x.dense, x.slots, max(x.n_rows, TILE)
        if x.n_rows < TILE:
            padded, slots = np.zeros((len(x.dense), TILE)), np.full((len(slots), TILE), x.n_padded, dtype=slots.dtype)
            padded[:, : x.n_rows], slots[:, : x.n_rows] = x.dense.matrix().T, x.slots
            self._dense = Columns([padded], TILE)
        ends = np.searchsorted(x.dense_positions, [*(positions[0] for positions in x.factors), len(x)])
        self.rows = Rows(self._dense.table, slots, ends)

    def by_tile(self, values: Array, dtype: type[np.generic]) -> Array:
        """One row per tile, with zeros for padding and for the rows that the last tile repeats."""
        n_whole, n_left = divmod(len(values), TILE)
        tiles = aligned((n_whole + bool(n_left), TILE), dtype)
        tiles[:n_whole], tiles[n_whole:] = values[: n_whole * TILE].reshape(-1, TILE), 0
        first = TILE - n_left if n_whole else 0
        tiles[n_whole:, first : first + n_left] = values[n_whole * TILE :]
        return tiles


def probabilities(x: CodedColumns, coefficients: Floats, softmax: bool) -> tuple[Floats, bool]:
    """Return one row per row of ``x`` and one column per class, and whether all the log odds were finite.

    ``coefficients`` has a row for each class but the first.
    """
    n_classes, placed, tiled = len(coefficients) + 1, x.placed(coefficients, len(coefficients)), Tiled(x)
    result = np.empty((n_classes, tiled.n_rows))

    def fill(block: tuple[int, int], stop: Bools) -> bool:
        return _fill_rows(tiled.rows, *block, placed, softmax, *scratch(n_classes), result)

    steps = x.n_rows * n_classes * (len(x.dense) / 8 + len(x.slots) + 4) / 8
    finite = run_tasks(fill, row_blocks(tiled.n_rows, 2048), label="multinom", steps=steps)
    return result[:, : x.n_rows].T, all(finite)


def scratch(n_classes: int) -> tuple[Floats, Floats]:
    """Room for one tile's log odds, and for ``fill_exp``."""
    return aligned((n_classes, TILE)), aligned((3, (n_classes - 1) * TILE))


@kernel
def _fill_rows(
    rows: Rows, first: int, end: int, coefficients: Floats, softmax: bool, odds: Floats, work: Floats, shares: Floats
) -> bool:
    nothing = splat(0.0)
    for row in range(first, end, TILE):
        start = min(row, end - TILE)
        fill_log_odds(rows, start, coefficients, odds)
        for i in range(0, TILE, WIDTH):
            nothing += 0.0 * load(odds, (1, i))
        fill_shares(odds, work, softmax, shares, 0, start)
    return bool(total(nothing) == 0)


@inner_kernel
def start_of(rows: Rows, tile: int) -> int:
    return int(min(tile * TILE, rows.table[0] - TILE))


@inner_kernel
def fill_log_odds(rows: Rows, start: int, coefficients: Floats, odds: Floats) -> None:
    """Fill rows 1 onwards of ``odds``, shaped (classes, TILE), from placed coefficients. Two classes go together."""
    table, slots, dense_before = rows
    # Otherwise memory would stand idle while this tile is worked on.
    for j in range(table.size - 1):
        for i in range(0, TILE, WIDTH):
            prefetch(column_at(table, j), start + 2 * TILE + i)
    for k in range(0, coefficients.shape[0], 2):
        zero, partner, first = splat(0.0), min(k + 1, coefficients.shape[0] - 1), 0
        sums = partners = (zero, zero, zero, zero)
        for factor in range(dense_before.size):
            for j in range(first, dense_before[factor]):
                values = _load_tile(column_at(table, j), start)
                sums = _plus(sums, values, coefficients[np.uint64(k), np.uint64(j)])
                partners = _plus(partners, values, coefficients[np.uint64(partner), np.uint64(j)])
            first = dense_before[factor]
            if factor < slots.shape[0]:
                sums = _plus(sums, _gather_tile(coefficients, k, slots, factor, start), 1.0)
                if partner > k:
                    partners = _plus(partners, _gather_tile(coefficients, partner, slots, factor, start), 1.0)
        _store_tile(odds, partner + 1, partners)
        _store_tile(odds, k + 1, sums)


@inner_kernel
def _load_tile(column: Floats, i: int) -> Lanes:
    return load(column, i), load(column, i + WIDTH), load(column, i + 2 * WIDTH), load(column, i + 3 * WIDTH)


@inner_kernel
def _gather_tile(coefficients: Floats, k: int, slots: Array, factor: int, i: int) -> Lanes:
    return (
        gather(coefficients, (k, 0), slots, (factor, i)),
        gather(coefficients, (k, 0), slots, (factor, i + WIDTH)),
        gather(coefficients, (k, 0), slots, (factor, i + 2 * WIDTH)),
        gather(coefficients, (k, 0), slots, (factor, i + 3 * WIDTH)),
    )


@inner_kernel
def _plus(sums: Lanes, x: Lanes, times: float) -> Lanes:
    return sums[0] + x[0] * times, sums[1] + x[1] * times, sums[2] + x[2] * times, sums[3] + x[3] * times


@inner_kernel
def _store_tile(odds: Floats, k: int, values: Lanes) -> None:
    store(odds, (k, 0), values[0])
    store(odds, (k, WIDTH), values[1])
    store(odds, (k, 2 * WIDTH), values[2])
    store(odds, (k, 3 * WIDTH), values[3])


@inner_kernel
def fill_shares(odds: Floats, work: Floats, softmax: bool, shares: Floats, row: int, column: int) -> None:
    """Turn one tile's log odds, which are overwritten, into probabilities from ``shares[row, column]`` on."""
    n_classes = odds.shape[0]
    for i in range(0, TILE, WIDTH):
        top = splat(0.0)
        for k in range(1, n_classes):
            top = maximum(top, load(odds, (k, i)))
        for k in range(1, n_classes):
            # The likeliest class needs no exp, so the first class borrows its place.
            own = load(odds, (k, i))
            gap = own - top if softmax else 0.0 - own
            store(odds, (k, i), gap)
            store(work, (0, (k - 1) * TILE + i), where(gap == 0.0, 0.0 - top, gap))
    fill_exp(work)
    for i in range(0, TILE, WIDTH):
        if not softmax:
            gap, share = load(odds, (1, i)), 1.0 / (1.0 + load(work, (1, i)))
            share = where(gap > SATURATION, 0.0, where(gap < -SATURATION, 1.0, share))
            store(shares, (row, column + i), 1.0 - share)
            store(shares, (row + 1, column + i), share)
            continue
        powers = splat(1.0)
        for k in range(1, n_classes):
            is_top, power = load(odds, (k, i)) == 0.0, load(work, (1, (k - 1) * TILE + i))
            powers = where(is_top, power, powers)
            store(odds, (k, i), where(is_top, 1.0, power))
        store(odds, (0, i), powers)
        for k in range(1, n_classes):
            powers += load(odds, (k, i))
        for k in range(n_classes):
            store(shares, (row + k, column + i), load(odds, (k, i)) / powers)
