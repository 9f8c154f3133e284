"""A fitted forest, and how to get one."""

import zlib
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.forest.blocks import draw_seeds, grow_in_blocks
from pyr_ch6.algorithms.forest.grow import Sums, grow_in_one_stream
from pyr_ch6.algorithms.forest.predict import Routes, proximity
from pyr_ch6.algorithms.forest.problem import Settings, pose
from pyr_ch6.algorithms.forest.trees import Trees
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Array, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns

_ROWS_IN_CHECKSUM = 1_000


class LeftOut(NamedTuple):
    """By training row: the response, and what the trees that did not see the row say about it.

    Parameters
    ----------
    y, predicted
        Class codes, with -1 for no prediction; or numbers, with NaN.
    votes
        Counts by class; no columns for regression.
    """

    y: Codes | Floats
    times: Codes
    votes: Codes
    predicted: Codes | Floats


class Forest(NamedTuple):
    """None marks a part that was not asked for, or that combining forests loses.

    Parameters
    ----------
    errors
        By tree: the out-of-bag error rate so far, overall and by class; or the mean squared error.
    impurity
        By column: the mean gain per tree.
    losses, loss_errors
        Permutation importance and its standard error, by column and class, with the overall figure last.
    local
        Permutation importance by row and column.
    inbag
        Draws by row and tree.
    block_seeds
        Of a parallel forest.
    checksum
        Of some of the training rows, to tell whether two forests had the same. None if R fitted it.
    """

    n_trees: int
    mtry: int
    trees: Trees | None
    left_out: LeftOut | None
    errors: Floats | None
    impurity: Floats
    losses: Floats | None = None
    loss_errors: Floats | None = None
    local: Floats | None = None
    proximity: Floats | None = None
    inbag: Codes | None = None
    block_seeds: Ints | None = None
    checksum: int | None = None


class Extras(NamedTuple):
    """What to keep or work out besides. None of it changes a tree."""

    trees: bool
    inbag: bool
    proximity: bool
    proximity_out_of_bag: bool
    negative_variance: float  # What one that rounding has taken below 0 becomes.


def fit_forest(
    x: Columns, n_levels: Ints, y: Array, n_trees: int, settings: Settings, extras: Extras, rng: RRandom, parallel: bool
) -> Forest:
    needs_inbag = extras.inbag or (extras.proximity and extras.proximity_out_of_bag)
    problem = pose(x, n_levels, y, settings._replace(keeps_inbag=needs_inbag))
    with rng.state() as state:
        if parallel:
            seeds = draw_seeds(n_trees, rng)
            grown, scores = grow_in_blocks(problem, n_trees, seeds, state)
        else:
            seeds, (grown, scores) = None, grow_in_one_stream(problem, n_trees, state)
    real = slice(x.n_rows)  # An unsupervised forest's synthetic rows follow.
    if scores.ballots:
        left_out = LeftOut(y[real].copy(), scores.times[real], scores.ballots.votes[real], scores.predicted[real])
    else:
        means = np.where(scores.times > 0, scores.predicted + problem.centre, np.nan)
        left_out = LeftOut(y.copy(), scores.times, np.empty((len(y), 0), np.int32), means)
    inbag = grown.inbag[:, real].T
    forest = Forest(
        n_trees=n_trees,
        mtry=settings.mtry,
        trees=grown.trees if extras.trees else None,
        left_out=left_out,
        errors=None if settings.unsupervised else scores.errors,
        impurity=grown.sums.gains / n_trees,
        inbag=np.ascontiguousarray(inbag) if extras.inbag else None,
        block_seeds=seeds,
        checksum=zlib.crc32(x.take(slice(None, None, 1 + x.n_rows // _ROWS_IN_CHECKSUM)).matrix().T.data),
    )
    if extras.proximity:
        leaves = Routes.of(grown.trees, n_levels).leaves(x)
        forest = forest._replace(proximity=proximity(leaves, inbag == 0 if extras.proximity_out_of_bag else None))
    return _with_losses(forest, grown.sums, left_out.times, extras) if settings.n_shuffles else forest


def _with_losses(forest: Forest, sums: Sums, times: Codes, extras: Extras) -> Forest:
    losses = sums.losses / forest.n_trees
    variances = sums.squares / forest.n_trees - losses * losses
    variances[variances < 0] = extras.negative_variance
    local = sums.local / np.where(times, times, np.nan)[:, np.newaxis] if sums.local.size else None
    return forest._replace(losses=losses, loss_errors=np.sqrt(variances / forest.n_trees), local=local)
