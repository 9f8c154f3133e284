"""Linear discriminant analysis."""

from dataclasses import dataclass

import numpy as np

from pyr_ch6.algorithms.centred import Projection, in_blocks, scores_of
from pyr_ch6.algorithms.coded_columns import CodedColumns
from pyr_ch6.algorithms.discriminant.groups import Groups, posteriors, residuals
from pyr_ch6.runtime.arrays import Floats

# A row holds up a direction alone if leaving it out keeps less than this share of the spread there.
_ALONE = 1e-9


@dataclass(frozen=True, eq=False)
class Discriminants:
    """The linear discriminants.

    Parameters
    ----------
    scaling : shape (n_columns, n_discriminants)
        Scores have unit variance within groups.
    svd
        For each, the ratio of the standard deviations between and within groups.
    scores : shape (n_discriminants, n_rows)
        Of the training rows.
    """

    scaling: Floats
    svd: Floats
    scores: Floats


def discriminants(x: CodedColumns, groups: Groups, whiten: Floats, divisor: int, tol: float) -> Discriminants:
    """``divisor`` is that of the covariance between groups."""
    centre = groups.prior @ groups.means
    # The weights come last: with a prior of 0, the signs of the zeros decide those of the discriminants.
    between = np.sqrt(x.n_rows * groups.prior / divisor)[:, np.newaxis] * ((groups.means - centre) @ whiten)
    _, sizes, directions = np.linalg.svd(between, full_matrices=False)
    kept = sizes > tol * sizes[0]
    scaling = whiten @ directions[kept].T
    return Discriminants(scaling, sizes[kept], scores_of(x, centre, scaling))


def linear_posteriors(scores: Floats, mean_scores: Floats, prior: Floats) -> Floats:
    """Shaped (n_groups, n_rows). ``mean_scores`` has a row per group."""
    result, halves = np.empty((len(prior), scores.shape[1])), (mean_scores**2).sum(axis=1, keepdims=True) / 2

    def fill(start: int, end: int) -> None:
        with np.errstate(invalid="ignore", over="ignore"):
            result[:, start:end] = posteriors(np.dot(mean_scores, scores[:, start:end]) - halves, prior)

    in_blocks(fill, scores.shape[1], len(prior), 40)
    return result


def linear_leave_one_out(x: CodedColumns, groups: Groups, whiten: Floats, divisor: int) -> Floats:
    """Each row's log densities, up to a constant, from a fit without it; NaN if that fit does not exist.

    Leaving a row out is a rank-one update of the covariance.
    """
    centres, counts = (groups.means - groups.prior @ groups.means) @ whiten, groups.counts
    apart = np.array([np.vecdot(gaps := centres - centre, gaps) for centre in centres])
    result = np.empty((len(counts), x.n_rows))
    by_codes = Projection(x, groups.prior @ groups.means, whiten) if x.factors else None

    def fill(start: int, end: int) -> None:
        codes, places = groups.codes[start:end], np.arange(end - start)
        if by_codes is None:
            errors = whiten.T @ residuals(x, groups, places + start)
        else:
            errors = by_codes.block(start, end) - centres.T.take(codes, axis=1)
        square, along = np.einsum("ji,ji->i", errors, errors), centres @ errors
        # For the difference from each group's mean: its product with the row's residual, and its square.
        product = square + (along[codes, places] - along)
        distance = 2 * product - square + apart[:, codes]
        with np.errstate(divide="ignore", invalid="ignore"):
            stretch = counts[codes] / (counts[codes] - 1)
            product[codes, places], distance[codes, places] = stretch * square, stretch**2 * square
            left = divisor - stretch * square
            distance += stretch * product**2 / np.where(left > _ALONE * divisor, left, np.nan)
        result[:, start:end] = distance * (-0.5 * (divisor - 1) / divisor)

    in_blocks(fill, x.n_rows, len(x) + len(counts), len(x) + 100)
    return result
