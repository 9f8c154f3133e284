"""The C library's exp, to the last bit, eight values at a time.

glibc's exp is within 0.511 units in the last place, so it rounds correctly unless the true value is nearly halfway
between two doubles. Lanes compute to about 0.003 units, and leave those few values to the library.
"""

import math

import numpy as np

from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.simd import LOG2_HIGH, LOG2_LOW, WIDTH, bits_of, fma, load, power_of_two, store, where
from pyr_ch6.runtime.simd_order import bit_count

_TO_WHOLE = 1.5 * 2.0**52
_TO_TEN_BITS = 1.5 * 2.0**42
_SHORT_SIXTH = round(2**20 / 6) / 2**20
_REST_OF_SIXTH = (1 - 6 * _SHORT_SIXTH) / 6
_SERIES = tuple(1 / math.factorial(degree) for degree in range(4, 16))
_DOUBT, _DOUBT_BELOW_ONE = 0.018 * 2.0**-52, 0.012 * 2.0**-52
_REACH = 700.0


@inner_kernel
def fill_exp(rows: Floats) -> None:
    """Fill the second row with exp of the first; the third is scratch. Their length is a multiple of ``WIDTH``."""
    doubts = rows[2].view(np.uint8)
    for i in range(0, rows.shape[1], WIDTH):
        given = load(rows, (0, i))
        whole = fma(given, 1 / math.log(2), _TO_WHOLE) - _TO_WHOLE
        reduced = fma(whole, -LOG2_HIGH, given)
        # With so few bits, the first four terms of the series add up exactly.
        short = (reduced + _TO_TEN_BITS) - _TO_TEN_BITS
        tiny, square = fma(whole, -LOG2_LOW, reduced - short), short * short
        cube = square * short
        head = fma(_SHORT_SIXTH, cube, fma(0.5, square, 1.0 + short))
        # Estrin's scheme, for a short chain of instructions.
        c, fourth = _SERIES, square * square
        first = fma(fma(short, c[3], c[2]), square, fma(short, c[1], c[0]))
        second = fma(fma(short, c[7], c[6]), square, fma(short, c[5], c[4]))
        third = fma(fma(short, c[11], c[10]), square, fma(short, c[9], c[8]))
        series = fma(fma(third, fourth, second), fourth, first)
        tail = cube * fma(series, short, _REST_OF_SIXTH)
        growth = fma(fma(fma(fma(tiny, 1 / 120, 1 / 24), tiny, 1 / 6), tiny, 0.5), tiny * tiny, tiny)
        tail = fma(head + tail, growth, tail)
        doubt = where(head < 0.999, _DOUBT_BELOW_ONE, _DOUBT)
        low = head + (tail - doubt)
        sure = (low == head + (tail + doubt)) & (given * given < _REACH * _REACH)
        store(rows, (1, i), low * power_of_two(whole))
        doubts[np.uint64(i // WIDTH)] = ~bits_of(sure)
    # One bit for each value, so that finding the few takes few branches.
    words = rows[2].view(np.int64)
    for start in range(0, rows.shape[1], 64):
        word, n_left = words[np.uint64(start >> 6)], rows.shape[1] - start
        word &= -1 if n_left >= 64 else (1 << n_left) - 1
        while word:
            place = np.uint64(start + bit_count(~word & (word - 1)))
            rows[1, place] = math.exp(rows[0, place])
            word &= word - 1
