"""From log scores to labels and probabilities. Scores have one row per class, and one column per case."""

import math

import numpy as np

from pyr_ch6.runtime.arrays import Bools, Codes, Floats
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks

_CASES_IN_CACHE = 1024


def leaders(scores: Floats, margin: float) -> tuple[Codes, Bools]:
    """Each case's first best class, and whether another is within ``margin``. A NaN never leads."""
    first, is_tied = np.empty(scores.shape[1], dtype=np.int32), np.empty(scores.shape[1], dtype=np.bool_)

    def find(cases: tuple[int, int], stop: Bools) -> None:
        _find_leaders(scores, margin, cases[0], cases[1], np.empty((2, _CASES_IN_CACHE)), first, is_tied)

    run_tasks(find, row_blocks(len(first)), label="Predicting", steps=scores.size / 5)
    return first, is_tied


@kernel
def _find_leaders(
    scores: Floats, margin: float, begin: int, end: int, scratch: Floats, first: Codes, is_tied: Bools
) -> None:
    best, second = scratch[0], scratch[1]
    for start in range(begin, end, _CASES_IN_CACHE):
        leader, tied = first[start : min(start + _CASES_IN_CACHE, end)], is_tied[start:]
        for i in range(leader.size):
            leader[i], best[i], second[i] = -1, -math.inf, -math.inf
        for k in range(scores.shape[0]):
            of_class = scores[k][start:]
            for i in range(leader.size):
                score, highest, next_highest = of_class[i], best[i], second[i]
                leader[i] = k if score > highest else leader[i]
                second[i] = highest if score > highest else score if score > next_highest else next_highest
                best[i] = score if score > highest else highest
        for i in range(leader.size):
            tied[i] = best[i] - second[i] <= margin


def softmax(scores: Floats) -> Floats:
    """Probabilities, with one row per case. It overwrites ``scores``."""
    with np.errstate(invalid="ignore"):
        scores -= scores.max(axis=0)
        np.exp(scores, out=scores)
        scores /= scores.sum(axis=0)
    return scores.T
