"""Choose among the best classes as bnlearn's classifiers do."""

import numpy as np

from pyr_ch6.algorithms.bayes.inference import LOG_ZERO
from pyr_ch6.algorithms.bayes.posterior import leaders
from pyr_ch6.algorithms.bayes.structure import MARGIN
from pyr_ch6.rmath.quicksort import order_as_r
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Bools, Codes, Floats


def winners(scores: Floats, is_bnlearns: Bools, rng: RRandom) -> Codes:
    """A tie takes a draw in the cases that bnlearn can answer, if they are possible. Else the first class wins it."""
    first, is_tied = leaders(scores, MARGIN)
    cases = np.flatnonzero(is_tied)
    tied = scores[:, cases]
    is_best = tied >= tied.max(axis=0) - MARGIN
    first[cases] = is_best.argmax(axis=0)

    draws = is_bnlearns[cases] & (tied.max(axis=0) > LOG_ZERO)
    if draws.any():
        drawn = np.where(tied[:, draws] > LOG_ZERO, tied[:, draws], -np.inf).T
        distinct, pattern = np.unique(drawn, axis=0, return_inverse=True)
        orders, n_best = order_as_r(distinct), is_best[:, draws].sum(axis=0)
        places = len(scores) - n_best + (n_best * rng.uniforms(len(n_best))).astype(np.int64)
        first[cases[draws]] = orders[pattern.ravel(), places]
    return first
