"""Score rows by the tables of naive Bayes: the log of a class's size, plus the log of one term per column."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.bayes.posterior import leaders
from pyr_ch6.rmath import libm
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns, column_at
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks

THRESHOLD = 0.001

_SKIPPED, _LEVELS, _NORMAL, _GUARDED_NORMAL = range(4)
_MEAN, _PRECISION, _LOG_PEAK, _IS_CONSTANT = range(4)
_ROWS_IN_CACHE, _TERMS_PER_TASK = 1024, 1_500_000
_FURTHEST = 38.56804  # Beyond this many standard deviations R's density is 0.
_LARGEST_SQUARE = 1e300
_ROUNDING = 1e-11


class Scorer(NamedTuple):
    """Column j's parameters are ``terms[:, starts[j] : starts[j + 1]]``, by class.

    For a factor they are the log of each level's probability, and then 0 for a missing value.
    """

    log_sizes: Floats
    kinds: Ints
    starts: Ints
    terms: Floats
    threshold: float
    eps: float
    underflows: bool


def scorer_for(
    class_sizes: Floats,
    tables: Sequence[Floats | None],
    n_levels: Ints,
    threshold: float = THRESHOLD,
    eps: float = 0.0,
    underflows: bool = False,
) -> Scorer:
    """A table of None is skipped. With ``underflows``, a density too small for a double is ``threshold``, as in R."""
    is_used, n_classes = np.array([table is not None for table in tables]), len(class_sizes)
    kinds = np.where(is_used, np.where(n_levels, _LEVELS, _NORMAL), _SKIPPED)
    widths = is_used * np.where(n_levels, n_levels + 1, _IS_CONSTANT + 1)
    starts, is_normal = np.append(0, widths.cumsum()), kinds == _NORMAL
    terms = np.zeros((n_classes, starts[-1]))
    moments = np.concatenate([np.empty((n_classes, 0)), *itertools.compress(tables, is_normal.tolist())], axis=1)
    mean, spread = moments[:, ::2], moments[:, 1::2]
    is_constant = spread <= eps
    spread = np.where(is_constant, threshold, spread)
    normals = np.stack([mean, 1 / spread, -np.log(spread * math.sqrt(2 * math.pi)), is_constant], axis=-1)
    terms[:, np.repeat(is_normal, widths)] = normals.reshape(n_classes, -1)
    kinds[is_normal] = np.where(is_constant.any(axis=0) | (eps > 0) | underflows, _GUARDED_NORMAL, _NORMAL)
    if (is_factor := kinds == _LEVELS).any():
        shares = np.concatenate(list(itertools.compress(tables, is_factor.tolist())), axis=1)
        places = np.repeat(is_factor, widths)
        places[starts[1:][is_factor] - 1] = False
        terms[:, places] = libm.apply("log", np.where(shares <= eps, threshold, shares))
    log_sizes = np.array([math.log(size) if size else -math.inf for size in class_sizes])
    return Scorer(log_sizes, kinds, starts, terms, float(threshold), float(eps), underflows)


def scores_of(scorer: Scorer, x: Columns, columns: tuple[int, int] | None = None) -> Floats:
    """One row per class. Given a span of ``columns``, the sum of their terms alone."""
    n_classes = len(scorer.log_sizes)
    scores = np.empty((n_classes, x.n_rows))

    def score(rows: tuple[int, int], stop: Bools) -> None:
        scores[:, rows[0] : rows[1]] = 0 if columns else scorer.log_sizes[:, np.newaxis]
        scratch = np.empty((n_classes + 1, min(_ROWS_IN_CACHE, x.n_rows)))
        slots = np.empty(scratch.shape[1], dtype=np.uint32)
        _add_terms(scorer, x.table, columns or (0, len(x)), rows, scratch, slots, scores, stop)

    size = max(_TERMS_PER_TASK // (len(x) * n_classes * _ROWS_IN_CACHE), 1) * _ROWS_IN_CACHE
    run_tasks(score, row_blocks(x.n_rows, size), label="Predicting", steps=x.n_rows * len(x) * n_classes / 20)
    return scores


def winners(scorer: Scorer, x: Columns, scores: Floats) -> Codes:
    """The first best class. Where rounding decides that, the terms are added again as R adds them, in 80 bits."""
    first, is_tied = leaders(scores, _ROUNDING)
    if is_tied.any():
        rows = np.flatnonzero(is_tied)
        tied, total = x.take(rows), np.zeros((len(scores), len(rows)), dtype=np.longdouble)
        for j in range(len(x)):
            total += scores_of(scorer, tied, (j, j + 1))
        first[rows] = leaders(scorer.log_sizes[:, np.newaxis] + total.astype(np.float64), 0.0)[0]
    return first


@kernel
def _add_terms(
    scorer: Scorer,
    table: Ints,
    columns: tuple[int, int],
    rows: tuple[int, int],
    scratch: Floats,
    slots: Array,
    scores: Floats,
    stop: Bools,
) -> None:
    for start in range(rows[0], rows[1], _ROWS_IN_CACHE):
        end = min(start + _ROWS_IN_CACHE, rows[1])
        if stop[0]:
            return
        for j in range(columns[0], columns[1]):
            values, at, kind = column_at(table, j)[start:end], scorer.starts[j], scorer.kinds[j]
            if kind == _LEVELS:
                for_missing = scorer.starts[j + 1] - at - 1.0
                for i in range(values.size):
                    slots[i] = np.int32(values[i] if (values[i] >= 0) & (values[i] < for_missing) else for_missing)
                for k in range(scores.shape[0]):
                    sums, logs = scores[k][start:end], scorer.terms[k][at:]
                    for i in range(values.size):
                        sums[i] += logs[slots[i]]
            elif kind == _NORMAL:
                for k in range(scores.shape[0]):
                    _add_log_densities(values, scorer.terms[k][at:], scores[k][start:end])
            elif kind == _GUARDED_NORMAL:
                _add_guarded(scorer, at, values, scratch, scores, start)


@inner_kernel
def _add_log_densities(values: Floats, normal: Floats, sums: Floats) -> None:
    mean, precision, log_peak = normal[_MEAN], normal[_PRECISION], normal[_LOG_PEAK]
    for i in range(values.size):
        z = (values[i] - mean) * precision
        square = _LARGEST_SQUARE if z * z > _LARGEST_SQUARE else z * z
        # An infinite value fits no class better than another, so it counts as missing.
        sums[i] += log_peak - 0.5 * square if abs(values[i]) < math.inf else 0.0


@inner_kernel
def _add_guarded(scorer: Scorer, at: int, values: Floats, scratch: Floats, scores: Floats, start: int) -> None:
    """Add a numeric column's terms, of which ``threshold`` may replace some."""
    log_threshold, log_eps, best = math.log(scorer.threshold), math.log(scorer.eps), scratch[scores.shape[0]]
    for i in range(values.size):
        best[i] = -math.inf
    for k in range(scores.shape[0]):
        logs, normal = scratch[k], scorer.terms[k][at:]
        for i in range(values.size):
            logs[i] = 0.0
        _add_log_densities(values, normal, logs)
        if scorer.underflows:
            for i in range(values.size):
                fall = logs[i] - normal[_LOG_PEAK]
                density = 0.0 if fall < -0.5 * _FURTHEST**2 else math.exp(normal[_LOG_PEAK]) * math.exp(fall)
                logs[i] = log_threshold if density <= scorer.eps else math.log(density)
        for i in range(values.size):
            logs[i] = log_threshold if logs[i] <= log_eps else logs[i]
            best[i] = logs[i] if logs[i] > best[i] else best[i]
    for k in range(scores.shape[0]):
        logs, normal, sums = scratch[k], scorer.terms[k][at:], scores[k][start:]
        # To a constant class another value is like an unseen level, provided that it does not then win the row.
        floor = normal[_LOG_PEAK] - 0.5 * _FURTHEST**2 if normal[_IS_CONSTANT] else -math.inf
        for i in range(values.size):
            term = log_threshold if (logs[i] < floor) & (best[i] > log_threshold) else logs[i]
            # The terms can be huge. Counting from the best keeps the other columns' digits.
            sums[i] += term - best[i] if abs(values[i]) < math.inf else 0.0
