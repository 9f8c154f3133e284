"""The vector operations against NumPy."""

import numpy as np

from pyr_ch6.runtime import simd
from pyr_ch6.runtime.kernel import kernel


@kernel
def _functions(x, out):
    for start in range(0, len(x), simd.WIDTH):
        simd.store(out, (0, start), simd.exp(simd.load(x, start)))
        simd.store(out, (1, start), simd.tanh(simd.load(x, start)))
        simd.store(out, (2, start), simd.where(simd.near_float32_tie(simd.load(x, start)), 1, 0))


@kernel
def _operations(x, narrow, flags, out):
    a, b = simd.load(x, 0), simd.load(narrow, 0)
    mixed = (2 - a) * b / 3.0
    mixed += simd.counting(5)
    simd.store(out, (0, 0), mixed)
    simd.store(out, (1, 0), simd.where((a > b) & simd.flagged(flags, 0, 2) | (a <= -1), a, simd.splat(9)))
    simd.store(out, (2, 0), simd.fma(simd.maximum(a, b), 2, simd.minimum(a, b)))
    simd.store(narrow, 0, a)
    return simd.largest(a), simd.total(simd.counting(1)), simd.any_of(a > 0), simd.any_of(a == 99)


def functions(x):
    out = np.empty((3, len(x)))
    _functions(np.array(x), out)
    return out


def test_exp_and_tanh_are_accurate_over_their_range():
    rng = np.random.default_rng(0)
    x = np.concatenate([rng.uniform(-708, 709, 40_000), rng.normal(size=40_000) * 10.0 ** rng.integers(-20, 2, 40_000)])
    exp, tanh, _ = functions(x)
    np.testing.assert_array_max_ulp(exp, np.exp(x), 2)
    np.testing.assert_array_max_ulp(tanh, np.tanh(x), 8)


def test_exp_and_tanh_at_the_extremes():
    exp, tanh, _ = functions([0.0, -np.inf, np.inf, np.nan, -750, 750, -1e300, 1e300])
    np.testing.assert_array_equal(exp, [1, 0, np.inf, np.nan, 0, np.inf, 0, np.inf])
    np.testing.assert_array_equal(tanh, [0, -1, 1, np.nan, -1, 1, -1, 1])


def test_values_near_a_float32_tie_are_found():
    tie, unit = 1 + 2.0**-24, 2.0**-52
    x = [tie, tie + 20 * unit, tie - 20 * unit, -tie / 1024, 1, tie + 200 * unit, tie - 200 * unit, 0]
    assert functions(x)[2].tolist() == [1, 1, 1, 1, 0, 0, 0, 0]


def test_operators_round_as_numpy_does():
    rng = np.random.default_rng(1)
    a, narrow, flags = rng.normal(size=8), rng.normal(size=8).astype(np.float32), np.arange(8, dtype=np.uint8)
    b, out = narrow.astype(np.float64), simd.aligned((3, 8))
    assert out.ctypes.data % 64 == 0
    assert _operations(a, narrow, flags, out) == (a.max(), 36, True, False)
    np.testing.assert_array_equal(out[0], (2 - a) * b / 3 + np.arange(5, 13))
    np.testing.assert_array_equal(out[1], np.where((a > b) & (flags & 2 > 0) | (a <= -1), a, 9))
    np.testing.assert_array_equal(out[2], np.maximum(a, b) * 2 + np.minimum(a, b))
    np.testing.assert_array_equal(narrow, a.astype(np.float32))


@kernel
def _by_position(codes, positions, counters, chosen, out, kept):
    sums = simd.running_sums(simd.pick(codes, positions, 1))
    high, low = simd.count_on(codes, positions, 1, counters, 2**32 - 1)
    simd.store(out, (0, 0), sums)
    simd.store(out, (1, 0), simd.last_lane(sums))
    simd.store(out, (2, 0), high)
    simd.store(out, (3, 0), low)
    simd.keep_chosen(positions, 1, chosen, kept, 0)


def test_operations_on_listed_positions():
    codes, positions = np.array([2, 0, 1], np.uint16), np.array([0, 2, 0, 0, 1, 2, 2, 0, 1], np.uint32)
    out, kept, listed = np.empty((4, 8)), np.empty(8, np.uint32), codes[positions[1:]]
    earlier = np.array([np.count_nonzero(listed[:k] == code) for k, code in enumerate(listed)])
    for chosen in range(256):
        _by_position(codes, positions, np.full(3, 9), chosen, out, kept)
        np.testing.assert_array_equal(out, [listed.cumsum(), [listed.sum()] * 8, earlier, 9 - earlier])
        np.testing.assert_array_equal(kept[: chosen.bit_count()], positions[1:][chosen >> np.arange(8) & 1 > 0])


@kernel
def _transposed(source, target):
    simd.transpose(source, (1, 2, 3), target, (1, 4))


def test_transpose_moves_one_square():
    source, target = np.arange(400.0).reshape(2, 10, 20), np.zeros((9, 13))
    _transposed(source, target)
    np.testing.assert_array_equal(target, np.pad(source[1, 2:10, 3:11].T, [(1, 0), (4, 1)]))
