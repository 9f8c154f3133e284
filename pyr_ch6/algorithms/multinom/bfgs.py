"""Nash's variable metric method (Compact Numerical Methods, algorithm 21), with the stopping rules of R's optim.

Threads share what has no order: the rows' probabilities, and the strips of the inverse Hessian. The leader alone adds
up the loss and the gradient, a block behind them.
"""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.multinom.floor import least_loss, pool_findings, survey
from pyr_ch6.algorithms.multinom.inverse_hessian import InverseHessian, multiply, update
from pyr_ch6.algorithms.multinom.objective import Gradient, Problem, add_to_gradient, fill_losses
from pyr_ch6.algorithms.multinom.team import DISMISSED, NO_BLOCK, claim, hand_in, post, withdraw
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel, kernel

TRACE_EVERY = 10
_SHRINK = 0.2
_ARMIJO = 1e-4
_UNCHANGED_BESIDE = 10.0
# A step is refused unseen only if its floor clears the limit by far more than rounding could.
_ROUNDING = 1e-10

_EVALUATE, _SURVEY, _MULTIPLY, _MULTIPLY_NEW, _UPDATE = range(5)


class Control(NamedTuple):
    maxit: int
    abstol: float
    reltol: float
    decay: float


class Jobs(NamedTuple):
    """What the threads share. A job's blocks lie between neighbours in ``tile_cuts`` or ``strip_cuts``.

    Parameters
    ----------
    limit
        The loss at which an evaluation may give up.
    findings
        Of each block's survey.
    """

    board: Ints
    tile_cuts: Ints
    strip_cuts: Ints
    limit: Floats
    findings: Floats
    matrix: InverseHessian
    gradient: Floats
    direction: Floats


class Search(NamedTuple):
    """The leader's own. ``point`` starts at zero and ends at the result.

    ``trace`` starts as NaN. It has a row for every tenth iteration: its objective, and again if it starts afresh.
    """

    point: Floats
    start: Floats
    new_gradient: Floats
    trace: Floats
    places: Ints
    placed_gradient: Gradient
    total_weight: float


@kernel
def minimise(
    problem: Problem, jobs: Jobs, search: Search, control: Control, leads: bool, stop: Bools
) -> tuple[float, int]:
    """Return the objective and the count of iterations, which starts at 1. A helper returns nothing of use."""
    if not leads:
        _work_until(problem, jobs, NO_BLOCK)
        return 0.0, 0
    point, start, new_gradient, trace = search[:4]
    gradient, direction, n, total_weight = jobs.gradient, jobs.direction, point.size, search.total_weight
    trace[0, 0] = objective = loss = _evaluate(problem, jobs, search, control.decay, np.inf, gradient)
    iteration, since_reset, shares_are_current = 1, 0, True
    while control.maxit and not stop[0]:
        if iteration % TRACE_EVERY == 0 and iteration // TRACE_EVERY < trace.shape[0]:
            trace[iteration // TRACE_EVERY, 0 if np.isnan(trace[iteration // TRACE_EVERY, 0]) else 1] = objective
        for i in range(n):
            start[i], direction[i] = point[i], direction[i] if since_reset else -gradient[i]
        slope, step, stalled, has_floor = _dot(direction, gradient, n), 1.0, True, shares_are_current
        _place(direction, search.places, problem.coefficients)
        _do(problem, jobs, _SURVEY, jobs.tile_cuts.size - 1)
        pool_findings(jobs.findings)
        while slope < 0 and not stop[0]:
            moved, penalty = False, 0.0
            for i in range(n):
                point[i] = start[i] + step * direction[i]
                penalty += control.decay * point[i] * point[i]
                moved |= _UNCHANGED_BESIDE + start[i] != _UNCHANGED_BESIDE + point[i]
            if not moved or step == 0:
                break
            limit = objective + slope * step * _ARMIJO
            floor = least_loss(jobs.findings, loss, step, problem.softmax, total_weight) + penalty
            if not (has_floor and floor > limit + _ROUNDING * (objective + 1e-4 * total_weight)):
                new_loss = _evaluate(problem, jobs, search, control.decay, limit, new_gradient)
                shares_are_current = new_loss + penalty <= limit
                if shares_are_current:
                    change = abs(new_loss + penalty - objective)
                    stalled = change <= control.reltol * (objective + control.reltol)
                    loss, objective = new_loss, new_loss + penalty
                    stalled |= objective <= control.abstol
                    break
            step *= _SHRINK
        if stalled:
            # R keeps the new point, but the old gradient.
            if since_reset == 0:
                break
            since_reset = 0
        else:
            iteration += 1
            for i in range(n):
                jobs.matrix.move[i], jobs.matrix.change[i] = direction[i] * step, new_gradient[i] - gradient[i]
                gradient[i] = new_gradient[i]
            since_reset = since_reset + 1 if since_reset < 2 * n and _learn(problem, jobs, since_reset == 0) else 0
        if iteration >= control.maxit:
            break
    return objective, iteration


@inner_kernel
def _evaluate(problem: Problem, jobs: Jobs, search: Search, decay: float, limit: float, gradient: Floats) -> float:
    """Return the unpenalised loss and fill the penalised gradient; or give up once the loss passes ``limit``."""
    sums, places, cuts, loss = search.placed_gradient.sums, search.places, jobs.tile_cuts, 0.0
    _place(search.point, places, problem.coefficients)
    for k in range(sums.shape[0]):
        for j in range(places.size):
            sums[k, places[j]] = 2 * decay * search.point[k * places.size + j]
    jobs.limit[0] = limit
    post(jobs.board, _EVALUATE, cuts.size - 1)
    for block in range(cuts.size - 1):
        _work_until(problem, jobs, block)
        for tile in range(cuts[block], cuts[block + 1]):
            for i in range(problem.losses.shape[1]):
                loss += problem.losses[tile, i]
            if not loss <= limit:
                for claimed in range(withdraw(jobs.board)):
                    _work_until(problem, jobs, claimed)
                return loss
        add_to_gradient(problem, cuts[block], cuts[block + 1], search.placed_gradient)
    for k in range(sums.shape[0]):
        for j in range(places.size):
            gradient[k * places.size + j] = sums[k, places[j]]
    return loss


@inner_kernel
def _learn(problem: Problem, jobs: Jobs, is_new: bool) -> bool:
    """Update the inverse Hessian and the direction. Return False instead if the move and the change do not agree."""
    matrix, n_blocks, n = jobs.matrix, jobs.strip_cuts.size - 1, jobs.matrix.strips.shape[1]
    agreement = _dot(matrix.move, matrix.change, n)
    if not agreement > 0:
        return False
    _do(problem, jobs, _MULTIPLY_NEW if is_new else _MULTIPLY, n_blocks)
    matrix.terms[0], matrix.terms[1] = agreement, 1 + _dot(matrix.product, matrix.change, n) / agreement
    _do(problem, jobs, _UPDATE, n_blocks)
    return True


@inner_kernel
def _do(problem: Problem, jobs: Jobs, job: int, n_blocks: int) -> None:
    post(jobs.board, job, n_blocks)
    for block in range(n_blocks):
        _work_until(problem, jobs, block)


@inner_kernel
def _work_until(problem: Problem, jobs: Jobs, awaited: int) -> None:
    while True:
        job, block = claim(jobs.board, awaited)
        if job == DISMISSED:
            return
        cuts = jobs.tile_cuts if job <= _SURVEY else jobs.strip_cuts
        first, end = cuts[block], cuts[block + 1]
        if job == _EVALUATE:
            fill_losses(problem, first, end, jobs.limit[0])
        elif job == _SURVEY:
            survey(problem, first, end, jobs.findings, block)
        elif job == _UPDATE:
            update(jobs.matrix, first, end, jobs.gradient, jobs.direction)
        else:
            multiply(jobs.matrix, first, end, job == _MULTIPLY_NEW)
        hand_in(jobs.board, block)


@inner_kernel
def _place(flat: Floats, places: Ints, placed: Floats) -> None:
    for k in range(placed.shape[0]):
        for j in range(places.size):
            placed[k, places[j]] = flat[k * places.size + j]


@inner_kernel
def _dot(left: Floats, right: Floats, n: int) -> float:
    result = 0.0
    for i in range(n):
        result += left[i] * right[i]
    return result
