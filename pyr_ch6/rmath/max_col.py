"""R's ``max.col``, which breaks near ties at random."""

import numpy as np

from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rmath.twister import State, next_uniform, skip_draws
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.simd import WIDTH, load, maximum, splat, store, where

_TIE = 1e-5


def max_col(shares: Floats, rng: RRandom) -> Codes:
    """For each row, the position of its largest; -1 for a row of NaN.

    R also draws for a tie between small values ahead of the winner, which shifts every later random result.
    """
    winners = np.empty(len(shares), dtype=np.int32)
    with rng.state() as state:
        _fill_winners(np.ascontiguousarray(shares.T), state, np.empty((2, WIDTH)), winners)
    return winners


@kernel
def _fill_winners(by_class: Floats, state: State, found: Floats, winners: Codes) -> None:
    """Lanes find each row's winner and count its draws, whose values matter only if the winner itself is tied."""
    whole = winners.size - winners.size % WIDTH
    for start in range(0, whole, WIDTH):
        top = winner = n_draws = splat(0.0)
        for k in range(by_class.shape[0]):
            size = maximum(load(by_class, (k, start)), 0.0 - load(by_class, (k, start)))
            top = maximum(top, where(size < np.inf, size, 0.0))
        margin, lead = _TIE * top, load(by_class, (0, start))
        for k in range(1, by_class.shape[0]):
            value = load(by_class, (k, start))
            ahead, tied = value > lead + margin, (value <= lead + margin) & (value >= lead - margin)
            winner, lead = where(ahead, k, where(tied, -1.0, winner)), where(ahead, value, lead)
            n_draws += where(tied, 1.0, 0.0)
        store(found, (0, 0), where(lead >= -np.inf, winner, -1.0))
        store(found, (1, 0), n_draws)
        for lane in range(WIDTH):
            if found[0, lane] < 0:
                winners[start + lane] = _drawn_winner(by_class, start + lane, state)
            else:
                winners[start + lane] = found[0, lane]
                skip_draws(state, int(found[1, lane]))
    for i in range(whole, winners.size):
        winners[i] = _drawn_winner(by_class, i, state)


@inner_kernel
def _drawn_winner(by_class: Floats, i: int, state: State) -> int:
    top, lead = 0.0, by_class[0, i]
    for k in range(by_class.shape[0]):
        size = abs(by_class[k, i])
        top = max(top, size if size < np.inf else 0.0)
    margin, winner, n_tied = _TIE * top, 0, 1
    for k in range(1, by_class.shape[0]):
        value = by_class[k, i]
        if value > lead + margin:
            winner, n_tied, lead = k, 1, value
        elif value >= lead - margin:
            n_tied += 1
            if n_tied * next_uniform(state) < 1:
                winner = k
    return -1 if np.isnan(lead) else winner
