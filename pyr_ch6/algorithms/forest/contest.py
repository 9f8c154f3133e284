"""How R picks the highest of several scores.

Every score that reaches the best so far costs a draw. Only a tie looks at its value, so the others are just counted.
"""

import numpy as np

from pyr_ch6.rmath.twister import State, next_uniform, skip_draws
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards
from pyr_ch6.runtime.simd import any_of, load
from pyr_ch6.runtime.simd_order import SCORES_PER_VECTOR, bit_count, bit_length, running_best

NOBODY, TOO_CLOSE = -1, -2
# Arrays of scores need this much room past their end.
PADDING = SCORES_PER_VECTOR


@inner_kernel
def wins_tie(state: State, n_tied: int, single: bool) -> bool:
    """R computes the chance in single precision when it splits or labels classes."""
    return bool(next_uniform(state) < (np.float32(1.0) / np.float32(n_tied) if single else 1.0 / n_tied))


@inner_kernel
def contest(state: State, scores: Floats, count: int, best: float, margin: float, single: bool) -> tuple[int, float]:
    """Return the position of the last holder, or ``NOBODY``, and the best score.

    A ``margin`` above 0 says that the scores may be that far from R's. If that could matter, nothing is drawn, and the
    holder is ``TOO_CLOSE``.
    """
    holder, n_tied, unused_draws = NOBODY, 1, 0
    for start in range(0, count, SCORES_PER_VECTOR):
        if not any_of(load(scores, start) >= best - 2 * margin):
            continue
        best, above, near = running_best(onwards(scores, start), count - start, best, margin)
        if near and margin:
            return TOO_CLOSE, best
        while True:
            # The rises before the next tie, or all of them.
            tie = near & -near
            rises = above & (tie - 1)
            unused_draws += bit_count(rises)
            holder = start + bit_length(rises) - 1 if rises else holder
            n_tied = 2 if rises else n_tied
            if not tie:
                break
            skip_draws(state, unused_draws)
            above, near, n_tied, unused_draws = above ^ rises, near ^ tie, n_tied + 1, 0
            if wins_tie(state, n_tied, single):
                holder = start + bit_length(tie) - 1
    skip_draws(state, unused_draws)
    return holder, best
