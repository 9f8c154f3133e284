"""The machines of one fit, laid out as R has them."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyr_ch6.algorithms.svm.decide import Decider, new_decider
from pyr_ch6.algorithms.svm.machine import Machine, Problem
from pyr_ch6.algorithms.svm.similarity import Similarity
from pyr_ch6.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Machines:
    """One machine per pair of classes, or just one if there are no classes.

    Parameters
    ----------
    labels
        The codes of the classes, in order of first appearance. Empty without classes.
    counts
        The number of support vectors of each class; or of all, as one item.
    index
        The support vectors' rows, class by class.
    coefs : shape (n_support_vectors, max(n_classes - 1, 1))
        A vector has a column for each other class, in order.
    """

    labels: Ints
    counts: Ints
    index: Ints
    coefs: Floats
    rho: Floats

    def decider(self, similarity: Similarity, support: Floats) -> Decider:
        """``support`` holds the rows at ``index``, packed as ``similarity`` says."""
        k = len(self.labels)
        vectors, columns = np.nonzero(self.coefs)
        machines = np.zeros_like(vectors)
        if k > 2:
            own = np.repeat(np.arange(k), self.counts)[vectors]
            other = columns + (columns >= own)
            earlier, later = np.minimum(own, other), np.maximum(own, other)
            machines = earlier * (2 * k - earlier - 3) // 2 + later - 1
        return new_decider(similarity, support, (vectors, machines, self.coefs[vectors, columns]), self.rho, k)


@functools.lru_cache(maxsize=4)
def class_pairs(n_classes: int) -> list[tuple[int, int]]:
    """The classes of each machine."""
    return list(itertools.combinations(range(n_classes), 2))


def gather(problem: Problem, groups: Sequence[Ints], machines: Sequence[Machine]) -> Machines:
    """``groups`` holds the rows of each class, or all rows as one item."""
    is_support = np.zeros(len(problem.x), dtype=np.bool_)
    for machine in machines:
        is_support[machine.rows] = True
    supports = [rows[is_support[rows]] for rows in groups]
    index, counts = np.concatenate(supports), np.array([len(rows) for rows in supports], dtype=np.int64)
    place = np.empty(len(problem.x), dtype=np.int64)
    place[index] = np.arange(len(index))
    coefs, ends = np.zeros((len(index), max(len(groups) - 1, 1))), counts.cumsum()
    for (earlier, later), machine in zip(class_pairs(max(len(groups), 2)), machines, strict=False):
        places = place[machine.rows]
        coefs[places, np.where(places < ends[earlier], later - 1, earlier)] = machine.coefficients
    labels = np.array([problem.y[rows[0]] for rows in groups if problem.has_classes], dtype=np.int64)
    return Machines(labels, counts, index, coefs, np.array([machine.rho for machine in machines], dtype=np.float64))
