"""Mutual information. The terms and their order are bnlearn's, since its rounding decides between equally good arcs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.bayes.discrete import Discrete, joint_codes
from pyr_ch6.rmath.sums import r_run_sums
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.simd_order import bit_count
from pyr_ch6.runtime.threads import row_blocks, run_tasks

_CELLS_AT_ONCE, _ROWS_AT_ONCE = 2**20, 2**23
# A table of up to this many cells is counted quicker from sets of rows, 64 to a word, than row by row.
_MOST_CELLS_BY_BITS, _MOST_LEVELS_IN_BITS = 128, 16


class Indexed(NamedTuple):
    """``bits`` has the set of rows at each level of the variables that have few, from their ``firsts`` on.

    For the others that is -1.
    """

    data: Discrete
    bits: Ints
    firsts: Ints


class _Work(NamedTuple):
    """One variable's levels within those of the given ones, as codes and perhaps as bits; and room for a table."""

    joint: Codes
    n_given: int
    size: int
    bits: Ints
    counts: Ints
    by_other: Ints


def indexed(data: Discrete) -> Indexed:
    widths = np.where(data.sizes <= _MOST_LEVELS_IN_BITS, data.sizes, 0)
    bits = np.empty((widths.sum(), -(-data.codes.shape[1] // 64)), dtype=np.int64)
    index = Indexed(data, bits, np.where(widths > 0, widths.cumsum() - widths, -1))
    _index(index)
    return index


@kernel
def _index(index: Indexed) -> None:
    for variable, first in enumerate(index.firsts):
        for level in range(index.data.sizes[variable] if first >= 0 else 0):
            _set_bits(index.data.codes[variable], level, index.bits[first + level])


@inner_kernel
def _set_bits(codes: Codes, level: int, bits: Ints) -> None:
    for word in range(len(bits)):
        members = np.int64(0)
        for bit in range(min(64, len(codes) - 64 * word)):
            members |= np.int64(codes[np.uint64(64 * word + bit)] == level) << bit
        bits[word] = members


def information(index: Indexed, variable: int, others: Ints, given: Sequence[int] = ()) -> Floats:
    """That of one variable with each of some others, times the number of rows that have both."""
    if not len(others):
        return np.empty(0)
    data = index.data
    joint, n_given, size = joint_codes(data, [*given, variable]), data.cells(given), data.sizes.item(variable)
    n_joint, most = n_given * size, int(data.sizes[others].max())

    def measure(block: tuple[int, int], stop: Bools) -> Floats:
        some = others[slice(*block)]
        n_sets = n_joint if n_joint <= min(_MOST_CELLS_BY_BITS // 2, 4 * len(some)) else 0
        bits, counts = np.empty((n_sets, index.bits.shape[1]), np.int64), np.empty((n_joint + 1) * (most + 1), np.int64)
        terms, starts = np.empty(len(some) * (min(n_joint * most, len(joint)) + 1)), np.empty(len(some), np.int64)
        work = _Work(joint, n_given, size, bits, counts, np.empty(most, np.int64))
        return r_run_sums(terms[: _fill_terms(index, some, work, terms, starts)], starts)

    at_once = min(_CELLS_AT_ONCE // (n_joint * most + 1), _ROWS_AT_ONCE // (len(joint) + 1)) + 1
    if len(others) <= at_once:
        return measure((0, len(others)), np.zeros(1, np.bool_))
    steps = len(others) * (len(joint) + n_joint * most) / 20
    return np.concatenate(run_tasks(measure, row_blocks(len(others), at_once), label="Counting", steps=steps))


@kernel
def _fill_terms(index: Indexed, others: Ints, work: _Work, terms: Floats, starts: Ints) -> int:
    """List each other variable's terms behind a 0, and return how many there are in all."""
    for level in range(len(work.bits)):
        _set_bits(work.joint, level, work.bits[level])
    counts, by_other, n_terms = work.counts, work.by_other, 0
    for k, other in enumerate(others):
        size = index.data.sizes[other]
        _count(index, other, work)
        starts[k], terms[n_terms], n_terms = n_terms, 0.0, n_terms + 1
        for given in range(work.n_given):
            first, by_given = (given * work.size + 1) * (size + 1) + 1, 0
            end = first + work.size * (size + 1)
            for level in range(size):
                by_other[level] = 0
            for row in range(first, end, size + 1):
                for level in range(size):
                    by_other[level] += counts[row + level]
                    by_given += counts[row + level]
            for row in range(first, end, size + 1):
                by_own = 0
                for level in range(size):
                    by_own += counts[row + level]
                for level in range(size):
                    count = counts[row + level]
                    if count:
                        terms[n_terms] = count * math.log(count * by_given / (by_own * by_other[level]))
                        n_terms += 1
    return n_terms


@inner_kernel
def _count(index: Indexed, other: int, work: _Work) -> None:
    """By joint code and level. A first row and column for missing values save a test per cell."""
    counts, n_joint, first, size = work.counts, work.n_given * work.size, index.firsts[other], index.data.sizes[other]
    if len(work.bits) and first >= 0 and n_joint * size <= _MOST_CELLS_BY_BITS:
        for code in range(n_joint):
            for level in range(size):
                own, others, count = work.bits[code], index.bits[first + level], 0
                for word in range(len(own)):
                    count += bit_count(own[word] & others[word])
                counts[(code + 1) * (size + 1) + level + 1] = count
        return
    joint, codes = work.joint, index.data.codes[other]
    for cell in range((n_joint + 1) * (size + 1)):
        counts[cell] = 0
    for i in range(len(joint)):
        counts[np.uint64((joint[i] + 1) * (size + 1) + codes[i] + 1)] += 1
