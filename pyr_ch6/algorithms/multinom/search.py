"""Lay out the room and the threads for a search, and run it."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.coded_columns import rounded_up
from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.algorithms.multinom.bfgs import TRACE_EVERY, Control, Jobs, Search, minimise
from pyr_ch6.algorithms.multinom.floor import N_FINDINGS
from pyr_ch6.algorithms.multinom.inverse_hessian import InverseHessian
from pyr_ch6.algorithms.multinom.objective import Gradient, Problem
from pyr_ch6.algorithms.multinom.team import new_board, with_helpers
from pyr_ch6.algorithms.multinom.tiles import TILE, Tiled, scratch
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
from pyr_ch6.runtime.simd import WIDTH, aligned
from pyr_ch6.runtime.threads import run_tasks, thread_count

# A step is about a processor's cycle. The leader's own part leaves nothing for more threads than these to gain.
_STEPS_PER_THREAD, _MOST_THREADS = 40_000, 6
# Handing a block to another core takes a microsecond, and a larger one than this would not stay in the cache.
_FEWEST_BLOCK_STEPS, _MOST_BLOCK_STEPS, _USUAL_BLOCKS = 16_000, 80_000, 12
_LONGEST_TRACE = 100_000


class Outcome(NamedTuple):
    """``objectives`` are the rows of ``Search.trace`` that were reached."""

    coefficients: Floats
    gradient: Floats
    objective: float
    iterations: int
    objectives: Floats


def run_search(
    x: Predictors, classes: Array, weights: Floats, n_classes: int, softmax: bool, pools: bool, control: Control
) -> Outcome:
    """``pools`` is whether one log may serve a tile of rows, as ``Problem`` describes."""
    tiled, n_free, size = Tiled(x), n_classes - 1, (n_classes - 1) * len(x)
    by_tile = tiled.by_tile(classes, np.float32), tiled.by_tile(weights, np.float64)
    n_tiles, n_strips = len(by_tile[0]), rounded_up(size) // WIDTH
    results = aligned((n_tiles * n_classes, TILE)), np.empty((n_tiles, 1 if pools else TILE)), x.placed(0, n_free)

    per_tile, per_strip = n_classes * (100 + 4 * len(x.dense) + 40 * len(x.slots)), 6 * size
    tile_cuts, strip_cuts = _cuts(n_tiles, per_tile), _cuts(n_strips, per_strip)
    board, findings = new_board(max(len(tile_cuts), len(strip_cuts))), np.empty((len(tile_cuts) - 1, N_FINDINGS))
    move, change, product, terms, gradient, direction = np.zeros((6, n_strips * WIDTH))
    matrix = InverseHessian(aligned((n_strips, size, WIDTH)), move, change, product, terms)
    jobs = Jobs(board, tile_cuts, strip_cuts, np.empty(1), findings, matrix, gradient, direction)

    point, start, new_gradient = np.zeros((3, size))
    trace = np.full((min(control.maxit // TRACE_EVERY + 1, _LONGEST_TRACE), 3), np.nan)
    placed_gradient = Gradient(aligned((n_free, x.n_places)), aligned((2 * WIDTH, TILE)), aligned((TILE, 2 * WIDTH)))
    for room in placed_gradient:
        room[:] = 0
    search = Search(point, start, new_gradient, trace, x.places, placed_gradient, float(weights.sum()))

    steps = n_tiles * per_tile + n_strips * per_strip
    n_helpers = min(thread_count(), steps // _STEPS_PER_THREAD, _MOST_THREADS) - 1

    def lead(_: None, stop: Bools) -> tuple[float, int]:
        def work(leads: bool) -> tuple[float, int]:
            problem = Problem(tiled.rows, *by_tile, *results, *scratch(n_classes), softmax)
            return minimise(problem, jobs, search, control, leads, stop)

        return with_helpers(work, board, n_helpers)

    [(objective, iterations)] = run_tasks(lead, [None], label="multinom", steps=control.maxit * steps / 500)
    if iterations % TRACE_EVERY == 0 and iterations < TRACE_EVERY * len(trace):
        trace[iterations // TRACE_EVERY, -1] = objective  # R reports the last iteration once more.
    objectives = trace[: iterations // TRACE_EVERY + 1]
    return Outcome(point.reshape(n_free, -1).copy(), gradient[:size], objective, iterations, objectives)


def _cuts(count: int, steps_each: int) -> Ints:
    steps = min(max(count * steps_each // _USUAL_BLOCKS, _FEWEST_BLOCK_STEPS), _MOST_BLOCK_STEPS)
    return np.append(np.arange(0, count, max(steps // steps_each, 1)), count)
