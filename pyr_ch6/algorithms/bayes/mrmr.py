"""Minimum redundancy, maximum relevance (Peng, Long and Ding, 2005), by the difference of the two."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.bayes.discrete import Discrete
from pyr_ch6.algorithms.bayes.information import indexed, information
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.threads import Progress

_ROUNDING = 1e-12


class Ranking(NamedTuple):
    """The chosen columns, in order; their information on the response; and their mean information on earlier ones."""

    columns: Ints
    relevance: Floats
    redundancy: Floats


def rank(data: Discrete, k: int) -> Ranking:
    """The last variable is the response. Information is in nats per row, and a row with a gap carries none."""
    n_columns, n_rows = len(data.sizes) - 1, data.codes.shape[1]
    left, shared, index = np.arange(n_columns), np.zeros(n_columns), indexed(data)
    relevance = information(index, n_columns, left) / n_rows
    chosen, redundancy = [], []
    with Progress("Choosing", k) as progress:
        for step in range(k):
            overlap = shared[left] / max(step, 1)
            # A constant column repeats nothing, and would otherwise beat useful ones that do.
            merit = np.where(relevance[left] > _ROUNDING, relevance[left] - overlap, -np.inf)
            best = int((merit >= merit.max() - _ROUNDING).argmax())
            chosen.append(int(left[best]))
            redundancy.append(overlap[best])
            left = np.delete(left, best)
            if step < k - 1:
                shared[left] += information(index, chosen[-1], left) / n_rows
            progress.show(step + 1)
    return Ranking(np.array(chosen), relevance[chosen], np.array(redundancy))
