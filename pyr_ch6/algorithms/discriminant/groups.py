"""Class means, the spread around them, and posteriors: what lda and qda share."""

import functools
from dataclasses import dataclass

import numpy as np

from pyr_ch6.algorithms.centred import in_blocks
from pyr_ch6.algorithms.coded_columns import CodedColumns, rounded_up, taken
from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.algorithms.triangles import signed_triangle
from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns, Indicator, column_at
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.simd import WIDTH, aligned, load, store, transpose

_RUN = 16 * WIDTH


@dataclass(frozen=True, eq=False)
class Groups:
    """The classes that have rows.

    Parameters
    ----------
    codes
        Each training row's group.
    means : shape (n_groups, n_columns)
    """

    codes: Codes
    prior: Floats
    means: Floats

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.prior))


def summarise_groups(x: CodedColumns, codes: Codes, prior: Floats | None) -> Groups:
    counts = np.bincount(codes)
    totals = aligned((2, len(counts), rounded_up(len(x.dense))))
    totals[:] = 0
    _add_by_group(x.dense.table, codes, np.zeros((WIDTH, _RUN)), aligned((_RUN, WIDTH)), totals)
    sums = np.empty((len(counts), len(x)), dtype=np.longdouble)
    sums[:, x.dense_positions] = totals.sum(axis=0, dtype=np.longdouble)[:, : len(x.dense)]
    for positions, slots in zip(x.factors, x.slots, strict=True):
        # A factor's first place is that of the levels without an indicator.
        cells = (slots - (x.places[positions.start] - 1)).astype(np.int64) * len(counts) + codes
        table = np.bincount(cells, minlength=(len(positions) + 1) * len(counts)).reshape(-1, len(counts))
        sums[:, positions.start : positions.stop] = table[1:].T
    means = (sums / counts[:, np.newaxis]).astype(np.float64)
    return Groups(codes, counts / len(codes) if prior is None else prior, means)


@kernel
def _add_by_group(table: Ints, codes: Codes, by_column: Floats, by_row: Floats, totals: Floats) -> None:
    """Add up sums, and by Knuth's two-sum what their rounding loses, as R's 80-bit sums keep it."""
    for first in range(0, table.size - 1, WIDTH):
        for start in range(0, codes.size, _RUN):
            length = min(_RUN, codes.size - start)
            for j in range(min(WIDTH, table.size - 1 - first)):
                column = column_at(table, first + j)
                for i in range(length):
                    by_column[j, i] = column[np.uint64(start + i)]
            for i in range(0, length, WIDTH):
                transpose(by_column, (0, i), by_row, (i, 0))
            for i in range(length):
                k = codes[start + i]
                before, value = load(totals, (0, k, first)), load(by_row, (i, 0))
                after = before + value
                added = after - before
                lost = (before - (after - added)) + (value - added)
                store(totals, (0, k, first), after)
                store(totals, (1, k, first), load(totals, (1, k, first)) + lost)


def residuals(x: CodedColumns, groups: Groups, rows: Ints) -> Floats:
    """Some rows less their group's means, shaped (n_columns, n_rows)."""
    if x.factors:
        return np.asarray(x.block(rows) - groups.means.T.take(groups.codes[rows], axis=1))
    out = np.empty((len(x), len(rows)))
    _fill_residuals(x.dense.table, rows, groups.codes[rows], groups.means, out)
    return out


@kernel
def _fill_residuals(table: Ints, rows: Ints, codes: Codes, means: Floats, out: Floats) -> None:
    for j in range(out.shape[0]):
        column = column_at(table, j)
        for i in range(rows.size):
            out[j, i] = column[np.uint64(rows[i])] - means[np.uint64(codes[i]), j]


def residual_products(x: CodedColumns, groups: Groups, rows: Ints) -> Floats:
    if x.factors:
        return _products_by_codes(CodedColumns(taken(x.columns, rows)), groups.codes[rows], groups.means)

    def products_of(start: int, end: int) -> Floats:
        block = residuals(x, groups, rows[start:end])
        return block @ block.T

    return in_blocks(products_of, len(rows), len(x), len(x))


def _products_by_codes(x: CodedColumns, codes: Codes, means: Floats) -> Floats:
    """Indicators stay as they are. Products with the groups' own indicators then give what their means account for."""
    sources, counts = list(x.columns.sources), np.bincount(codes)
    for j, column in zip(x.dense_positions.tolist(), x.dense.arrays, strict=True):
        sources[j] = column - means[:, j].take(codes)
    present = np.flatnonzero(counts)
    sources += [Indicator(codes, k, False) for k in present.tolist()]
    products = Predictors(Columns(sources, x.n_rows)).cross_products()
    shares = means[present]
    shares[:, x.dense_positions] = 0
    half = (products[: len(x), len(x) :] - shares.T * (counts[present] / 2)) @ shares
    return np.asarray(products[: len(x), : len(x)] - half - half.T)


def residual_triangle(x: CodedColumns, groups: Groups, rows: Ints) -> Floats:
    products = functools.partial(residual_products, x, groups, rows[len(x) :])
    return signed_triangle(lambda part: residuals(x, groups, rows[part]), len(rows), len(x), products)


def posteriors(log_densities: Floats, prior: Floats) -> Floats:
    """Overwrite log densities, shaped (n_groups, n_rows), with probabilities. One NaN spreads over its data row."""
    with np.errstate(divide="ignore", invalid="ignore"):
        log_densities += np.log(prior)[:, np.newaxis]
        log_densities -= log_densities.max(axis=0)
        np.exp(log_densities, out=log_densities)
        log_densities /= log_densities.sum(axis=0)
    return log_densities
