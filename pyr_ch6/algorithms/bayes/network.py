"""A discrete network's conditional probability tables."""

import math
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.bayes.discrete import Discrete, count_table
from pyr_ch6.algorithms.bayes.structure import Graph
from pyr_ch6.runtime.arrays import Floats


class Network(NamedTuple):
    """A node's table has its own levels on the first axis, then its parents'. NaN marks parents' levels never seen."""

    parents: Graph
    tables: tuple[Floats, ...]

    def family(self, node: int) -> tuple[int, ...]:
        return (node, *self.parents[node])

    @property
    def n_parameters(self) -> int:
        return sum(table.size - table.size // len(table) for table in self.tables)


def estimate(data: Discrete, parents: Graph, iss: float) -> tuple[Network, float]:
    """Also return the log-likelihood at its maximum. ``iss`` imaginary rows are spread evenly over each table."""
    tables, log_likelihood = [], 0.0
    for node, own in enumerate(parents):
        counts = count_table(data, (node, *own))
        table, totals, is_seen = counts + iss / counts.size, counts.sum(axis=0), counts > 0
        with np.errstate(invalid="ignore", divide="ignore"):
            # bnlearn divides in 80 bits, and the last bit decides which of two tied classes a draw picks.
            tables.append(np.divide(table, table.sum(axis=0, dtype=np.longdouble), out=table, casting="same_kind"))
            terms = np.log(counts / totals, out=np.zeros_like(counts), where=is_seen)
        log_likelihood += float(np.multiply(terms, counts, out=terms).sum())
    return Network(parents, tuple(tables)), log_likelihood


def bnlearn_bic(network: Network, log_likelihood: float, n_rows: int) -> float:
    """Higher is better: it is -1/2 of the usual BIC."""
    return log_likelihood - math.log(n_rows) / 2 * network.n_parameters
