"""Decision values, votes and class probabilities for new rows."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.svm.packing import squared_norms
from pyr_ch6.algorithms.svm.probability import couple
from pyr_ch6.algorithms.svm.similarity import (
    BLOCK,
    DISTANCES,
    GROUP,
    LINEAR,
    PRODUCTS,
    RADIAL,
    Similarity,
    group_measures,
    kernel_values,
)
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.simd import WIDTH

DECISIONS, VOTES, PROBABILITIES = range(3)

_FEW_VECTORS = 64
_LARGEST_CANCELLING_SUM = 1e7


class Decider(NamedTuple):
    """Machines that share vectors. Vector v has the terms ``starts[v]`` to ``starts[v + 1]``, each a machine's."""

    similarity: Similarity
    vectors: Floats
    starts: Ints
    machines: Ints
    coefficients: Floats
    rho: Floats
    n_classes: int


def new_decider(
    similarity: Similarity, vectors: Floats, terms: tuple[Ints, Ints, Floats], rho: Floats, n_classes: int
) -> Decider:
    """``terms`` are the vector, machine and coefficient of each non-zero coefficient, in the order of the vectors."""
    owners, machines, coefficients = terms
    starts = np.searchsorted(owners, np.arange(len(vectors) + 1))
    # Copies have the one layout that the kernel is compiled for, wherever they come from.
    vectors = np.require(vectors, requirements=["C", "W"])
    return Decider(similarity, vectors, starts, machines.copy(), coefficients.copy(), rho.copy(), n_classes)


def by_slopes(decider: Decider) -> Decider | None:
    """The same machines with one vector of slopes each, for rows that are not packed, if that is right and quicker."""
    similarity, vectors, n_machines = decider.similarity, decider.vectors, len(decider.rho)
    n_columns = int(similarity.widths.sum())
    if similarity.kind != LINEAR or len(vectors) <= _FEW_VECTORS:
        return None
    if n_machines * n_columns > vectors.size + len(decider.machines):
        return None
    # Where huge terms cancel, only R's sum gives R's digits.
    sizes = np.abs(decider.coefficients) * squared_norms(vectors, similarity.widths).repeat(np.diff(decider.starts))
    if np.bincount(decider.machines, sizes, 1).max() > _LARGEST_CANCELLING_SUM:
        return None
    each, plain = np.arange(n_machines + 1), similarity._replace(widths=np.ones(n_columns, dtype=np.int64))
    return Decider(plain, slopes(decider), each, each[:-1], np.ones(n_machines), decider.rho, decider.n_classes)


def slopes(decider: Decider) -> Floats:
    """For a linear kernel, one row per machine: the weighted sum of its vectors, not packed."""
    sums = np.zeros((len(decider.rho), decider.similarity.widths.sum()))
    _add_slopes(decider, sums)
    return sums


@kernel
def _add_slopes(decider: Decider, sums: Floats) -> None:
    for vector in range(len(decider.vectors)):
        for term in range(decider.starts[vector], decider.starts[vector + 1]):
            machine, coefficient, first = decider.machines[term], decider.coefficients[term], 0
            for column, width in enumerate(decider.similarity.widths):
                value = decider.vectors[vector, column]
                if width == 1:
                    sums[machine, first] += coefficient * value
                elif 1 <= value <= width:
                    sums[machine, first + int(value) - 1] += coefficient
                first += width


def decide(decider: Decider, columns: Floats, what: int, stop: Bools, sigmoids: Floats | None = None) -> Floats:
    """For each item of the ``columns``, a row: a column per machine, the winning class, or a column per class.

    A row with a missing or infinite value gives NaN. ``sigmoids`` has each machine's A and B as rows.
    """
    k, n_machines, x = decider.n_classes, len(decider.rho), np.ascontiguousarray(columns)
    out = np.empty((x.shape[1], (n_machines, 1, k)[what]))
    work = _Work(
        tiles=simd.aligned((BLOCK // WIDTH, len(x), WIDTH)),
        scratch=simd.aligned((max(GROUP, k), BLOCK)),
        sums=simd.aligned((n_machines, BLOCK)),
        system=simd.aligned((k + 1, k * (what == PROBABILITIES), WIDTH)),
    )
    _decide(decider, x, what, np.empty((2, 0)) if sigmoids is None else np.array(sigmoids, order="C"), work, out, stop)
    out[~np.isfinite(x).all(axis=0)] = np.nan
    return out


class _Work(NamedTuple):
    tiles: Floats
    scratch: Floats
    sums: Floats
    system: Floats


@kernel
def _decide(decider: Decider, x: Floats, what: int, sigmoids: Floats, work: _Work, out: Floats, stop: Bools) -> None:
    for start in range(0, len(out), BLOCK):
        if stop[0]:
            return
        _sum_block(decider, x, start, work.tiles, work.scratch, work.sums)
        for offset in range(0, BLOCK, WIDTH):
            if what == VOTES:
                _vote(decider.n_classes, work.sums, offset, work.scratch)
            elif what == PROBABILITIES:
                couple(work.sums, offset, sigmoids, work.system, work.scratch)
        block = work.sums if what == DECISIONS else work.scratch
        for lane in range(min(BLOCK, len(out) - start)):
            for column in range(out.shape[1]):
                out[start + lane, column] = block[column, lane]


@inner_kernel
def _sum_block(decider: Decider, x: Floats, start: int, tiles: Floats, scratch: Floats, sums: Floats) -> None:
    """Fill ``sums`` with every machine's decision values for the block of rows from ``start``."""
    for column in range(len(x)):
        for lane in range(BLOCK):
            tiles[lane // WIDTH, column, lane % WIDTH] = x[column, min(start + lane, x.shape[1] - 1)]
    for machine in range(len(sums)):
        for offset in range(0, BLOCK, WIDTH):
            simd.store(sums, (machine, offset), simd.splat(0.0))
    similarity, last = decider.similarity, len(decider.vectors) - 1
    for first in range(0, last + 1, GROUP):
        group = (first, min(first + 1, last), min(first + 2, last), min(first + 3, last))
        if similarity.kind == RADIAL:
            group_measures(DISTANCES, similarity.widths, tiles, 0, decider.vectors, group, scratch, (0, 0))
        else:
            group_measures(PRODUCTS, similarity.widths, tiles, 0, decider.vectors, group, scratch, (0, 0))
        for member in range(GROUP):
            for offset in range(0, BLOCK, WIDTH):
                simd.store(scratch, (member, offset), kernel_values(similarity, simd.load(scratch, (member, offset))))
        for vector in range(first, group[3] + 1):
            for term in range(decider.starts[vector], decider.starts[vector + 1]):
                machine, coefficient = decider.machines[term], decider.coefficients[term]
                for offset in range(0, BLOCK, WIDTH):
                    share = coefficient * simd.load(scratch, (vector - first, offset))
                    simd.store(sums, (machine, offset), simd.load(sums, (machine, offset)) + share)
    for machine in range(len(sums)):
        for offset in range(0, BLOCK, WIDTH):
            simd.store(sums, (machine, offset), simd.load(sums, (machine, offset)) - decider.rho[machine])


@inner_kernel
def _vote(n_classes: int, sums: Floats, offset: int, votes: Floats) -> None:
    """Leave eight rows' winners in the first row of ``votes``. As in R, a tie goes to the earliest class."""
    most = winner = simd.splat(0.0)
    for a in range(n_classes):
        simd.store(votes, (a, offset), most)
    machine = 0
    for a in range(n_classes):
        own = simd.load(votes, (a, offset))
        for b in range(a + 1, n_classes):
            wins = simd.where(simd.load(sums, (machine, offset)) > 0.0, 1.0, 0.0)
            own, machine = own + wins, machine + 1
            simd.store(votes, (b, offset), simd.load(votes, (b, offset)) + (1.0 - wins))
        winner, most = simd.where(own > most, a, winner), simd.maximum(own, most)
    simd.store(votes, (0, offset), winner)
