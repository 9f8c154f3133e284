"""Choose a node's predictor by F, chi-squared and Levene tests."""

import math

from pyr_ch6.algorithms.quest.moments import (
    BETWEEN,
    LEVENE_BETWEEN,
    LEVENE_WITHIN,
    N_CLASSES,
    N_PRESENT,
    RANGE,
    WITHIN,
    analyse_variance,
    describe_classes,
)
from pyr_ch6.algorithms.quest.state import LEAF, Grower
from pyr_ch6.algorithms.split_tests import ANOVA, CHI_SQUARED, LEVENE
from pyr_ch6.algorithms.tails import is_below, log_chisq_tail, log_f_tail
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards
from pyr_ch6.runtime.simd import WIDTH

_ROUNDING = 1e-12
_NEARLY = 1 - 1e-6  # Statistics that differ by more do not tie.
_LOG_P_UP_TO_MEAN = math.log(0.3)  # An F up to 1, or a chi-squared up to its degrees of freedom, has a larger one.


@inner_kernel
def choose_predictor(g: Grower, node: int, log_alpha: float, numbers: Floats, moments: Floats, sums: Floats) -> None:
    """Set the node's predictor and test. It stays a leaf if no predictor varies over two classes."""
    n_predictors = g.n_numbers + g.n_factors
    for first in range(0, g.n_numbers, WIDTH):
        describe_classes(g, numbers, g.n_numbers, first, moments)
        analyse_variance(g.n_runs, moments, sums, first)
    g.log_p[node] = 1.0
    _test_numbers(g, node, sums, ANOVA, 1.0)
    _test_factors(g, node)
    if g.predictor[node] != LEAF and g.log_p[node] >= log_alpha - math.log(n_predictors):
        _test_numbers(g, node, sums, LEVENE, log_alpha - math.log(n_predictors + g.n_numbers))


@inner_kernel
def _test_numbers(g: Grower, node: int, sums: Floats, test: int, best: float) -> None:
    """Choose the first number whose log p-value is least, if that is below ``best``."""
    largest, its_df1, its_df2 = 1.0, -1, -1
    for j in range(g.n_numbers):
        statistic, df1, df2 = _f_statistic(sums, test, j)
        if statistic > largest:
            largest, its_df1, its_df2 = statistic, df1, df2
    for j in range(g.n_numbers):
        statistic, df1, df2 = _f_statistic(sums, test, j)
        # P-values are slow, and a smaller statistic on the same degrees of freedom cannot win.
        is_beaten = statistic < _NEARLY * largest and df1 == its_df1 and df2 == its_df2
        if df1 > 0 and not is_beaten and (statistic > 1 or best > _LOG_P_UP_TO_MEAN):
            log_p = log_f_tail(statistic, df1, df2)
            if is_below(log_p, best):
                g.predictor[node], g.test[node], g.statistic[node] = j, test, statistic
                g.log_p[node] = best = log_p


@inner_kernel
def _f_statistic(sums: Floats, test: int, j: int) -> tuple[float, int, int]:
    """With its degrees of freedom, which are 0 if the number cannot be tested."""
    df1, df2 = int(sums[N_CLASSES, j]) - 1, int(sums[N_PRESENT, j] - sums[N_CLASSES, j])
    between, within = sums[BETWEEN, j], sums[WITHIN, j]
    # Levene's test says nothing when, as with two rows a class, the distances cannot vary.
    if df1 < 1 or sums[RANGE, j] == 0 or (test == LEVENE and sums[LEVENE_WITHIN, j] <= _ROUNDING * within):
        return 0.0, 0, 0
    if test == LEVENE:
        between, within = sums[LEVENE_BETWEEN, j], sums[LEVENE_WITHIN, j]
    return between * df2 / (within * df1) if df2 > 0 else 0.0, df1, df2


@inner_kernel
def _test_factors(g: Grower, node: int) -> None:
    start, n_rows, n_runs, n_factors = g.start[node], g.end[node] - g.start[node], g.n_runs, g.n_factors
    cells, rows = g.cells, g.rows
    for run in range(n_runs):
        for position in range(g.run_start[run], g.run_start[run + 1]):
            slots = onwards(g.slots, rows[position] * n_factors)
            for factor in range(n_factors):
                cells[slots[factor] * n_runs + run] += 1
    for factor in range(n_factors):
        first, missing = g.slot_start[factor], g.slot_start[factor + 1] - 1
        for run in range(n_runs):
            g.run_totals[run] = g.run_scores[run] = 0.0
            cells[missing * n_runs + run] = 0
        n_levels = 0
        # A small node must not pay for all the levels of a large factor.
        for step in range(min(missing - first, n_rows)):
            slot = first + step if missing - first <= n_rows else g.slots[rows[start + step] * n_factors + factor]
            counts, total = onwards(cells, slot * n_runs), 0
            for run in range(n_runs):
                total += counts[run]
            n_levels += total > 0
            share = 1 / max(total, 1)
            for run in range(n_runs):
                g.run_totals[run] += counts[run]
                g.run_scores[run] += counts[run] * share * counts[run]
                counts[run] = 0
        n, inertia, n_classes = 0.0, -1.0, 0
        for run in range(n_runs):
            if g.run_totals[run] > 0:
                n += g.run_totals[run]
                inertia += g.run_scores[run] / g.run_totals[run]
                n_classes += 1
        if n_levels < 2 or n_classes < 2:
            continue
        statistic, df = (n * inertia if inertia > _ROUNDING else 0.0), (n_levels - 1) * (n_classes - 1)
        if statistic > df or g.log_p[node] > _LOG_P_UP_TO_MEAN:
            log_p = log_chisq_tail(statistic, df)
            if is_below(log_p, g.log_p[node]):
                g.predictor[node], g.test[node] = g.n_numbers + factor, CHI_SQUARED
                g.statistic[node], g.log_p[node] = statistic, log_p
