"""Grow trees one after another from one random stream, in R's order of draws."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.forest.class_grower import ClassGrower, new_class_grower
from pyr_ch6.algorithms.forest.classes import grow_class_tree
from pyr_ch6.algorithms.forest.grower import Grower
from pyr_ch6.algorithms.forest.numbers import grow_number_tree, new_number_grower
from pyr_ch6.algorithms.forest.out_of_bag import OutOfBag
from pyr_ch6.algorithms.forest.permutation import add_losses, new_permuter
from pyr_ch6.algorithms.forest.problem import Problem
from pyr_ch6.algorithms.forest.routing import keys_of, lay_out, new_router, open_router, route
from pyr_ch6.algorithms.forest.sampling import draw_sample, new_sampler
from pyr_ch6.algorithms.forest.trees import Trees
from pyr_ch6.rmath.twister import State, fill_uniforms
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import run_tasks
from pyr_ch6.tree.tree import starts

_MOST_SAMPLES_OF_ONE_CLASS = 31
_MOST_UNSPLIT_ROOTS = 20_000
_STEPS_PER_BATCH = 100_000_000
# Shown each new tree at the point where R scores its test rows, which draws from the stream.
TESTER: ContextVar[Callable[[Trees, State], None] | None] = ContextVar("tester", default=None)


class Sums(NamedTuple):
    """Over trees: each column's gains, and the fields of ``Permuter``, which are empty without importance."""

    gains: Floats
    losses: Floats
    squares: Floats
    local: Floats


class Grown(NamedTuple):
    """``inbag`` counts the draws by tree and row, if they were asked for."""

    trees: Trees
    sums: Sums
    inbag: Codes


class Grove:
    """The trees of one stream so far."""

    def __init__(self, problem: Problem, n_trees: int, state: State) -> None:
        settings, n_rows = problem.settings, len(problem.y)
        self._problem, self._state, self._tester = problem, state, TESTER.get()
        self._sampler = new_sampler(problem)
        self._grower: Grower = new_class_grower(problem) if problem.n_classes else new_number_grower(problem)
        self._grower.state = self._sampler.state = state
        self._grower.draws = self._sampler.draws
        if isinstance(self._grower, ClassGrower):
            self._grower.times = self._sampler.times
        if settings.unsupervised:
            self._make_room_for_synthetic_rows()
        g = self._grower
        # The keys are shared among threads, and shuffling changes them for a while.
        keys, words = problem.keys.copy() if settings.n_shuffles else problem.keys, np.empty(g.most_nodes, np.int64)
        self._router = new_router(g.addresses, problem.scale, n_rows, keys=keys, words=words, cut=g.cut)
        self._permuter = new_permuter(problem) if settings.n_shuffles else None
        if self._permuter:
            self._permuter.state, self._permuter.column, self._permuter.value = state, g.column, g.value
        # The kernels take None for what they need not compile.
        self._factors = bool(problem.n_levels.any()) or None
        self._weighted = settings.sampling.weights is not None or None
        self._can_split = problem.can_split
        self._nodes: list[tuple[Codes, Floats, Array]] = []
        self._inbag = np.empty((n_trees * settings.keeps_inbag, n_rows), np.int32)
        self.out_of_bag = OutOfBag(problem, n_trees, state)

    def watch(self, stop: Bools) -> None:
        """Once ``stop`` turns True, work ends early, and the results mean nothing."""
        for record in (self._sampler, self._grower, self._permuter):
            if record:
                record.stop = stop

    def add_tree(self) -> tuple[Codes, Array]:
        """Return its out-of-bag rows, which the next tree overwrites, and its predictions for them."""
        problem, g, router = self._problem, self._grower, self._router
        if problem.settings.unsupervised:
            self._draw_synthetic_rows()
        size = self._grow()
        if g.stop[0]:
            return router.rows[:0], np.empty(0)
        value = g.value[:size].astype(problem.y.dtype)
        count = _route_left_out(router.address, self._sampler.times, g.column, size)
        rows = router.rows[:count]
        predictions = value.take(router.leaves.take(rows))
        if self._tester:
            shown: Array = value if problem.n_classes else g.value[:size] + problem.centre
            self._tester(
                Trees(starts(np.array([size])), g.column[:size].copy(), g.cut[:size].copy(), shown), self._state
            )
        self.out_of_bag.add(rows, predictions)
        if self._permuter:
            add_losses(self._permuter.address, router.address, size, count)
        if problem.settings.keeps_inbag:
            self._inbag[len(self._nodes)] = self._sampler.times
        self._nodes.append((g.column[:size].copy(), g.cut[:size].copy(), value))
        return rows, predictions

    def grown(self) -> Grown:
        start = starts(np.array([len(column) for column, _, _ in self._nodes]))
        column, cut, value = map(np.concatenate, zip(*self._nodes, strict=True))
        if not self._problem.n_classes:
            value += self._problem.centre
        p, nothing = self._permuter, np.empty((0, 0))
        sums = Sums(self._grower.gains, *((p.sums, p.squares, p.local) if p else (nothing, nothing, nothing)))
        return Grown(Trees(start, column, cut, value), sums, self._inbag)

    def _grow(self) -> int:
        if not self._problem.n_classes:
            draw_sample(self._sampler.address, self._weighted)
            return grow_number_tree(self._grower.address)
        # R throws away a tree whose root it cannot split, and so never returns if no root can be.
        for _ in range(_MOST_UNSPLIT_ROOTS):
            self._draw_classes()
            size = grow_class_tree(self._grower.address, self._factors)
            if size > 1 or not self._can_split or self._grower.stop[0]:
                return size
        raise InputError(
            f"None of {_MOST_UNSPLIT_ROOTS:,} samples in a row could be split: the predictors hardly vary. "
            "Drop the constant ones, or raise mtry or sampsize."
        )

    def _draw_classes(self) -> None:
        sampler, y = self._sampler, self._problem.y
        for _ in range(_MOST_SAMPLES_OF_ONE_CLASS):
            draw_sample(sampler.address, self._weighted)
            if sampler.n_strata > 1 or _has_two_classes(y, sampler.draws) or sampler.stop[0]:
                return
        raise InputError(
            f"{_MOST_SAMPLES_OF_ONE_CLASS} samples in a row held only one class. "
            "Raise sampsize, or give one size per class, as in sampsize=[20, 20]."
        )

    def _make_room_for_synthetic_rows(self) -> None:
        x, g = self._problem.x, self._grower
        self._x = np.tile(x.matrix().T, 2)
        g.addresses = self._x.ctypes.data + self._x.strides[0] * np.arange(len(x))
        g.fields, g.row_bytes = np.tile(self._problem.ranks.fields, 2), 0

    def _draw_synthetic_rows(self) -> None:
        """Each synthetic cell copies a real one of its column, rank and all, so nothing needs sorting again."""
        n_real, n_columns = self._problem.x.n_rows, len(self._problem.x)
        uniforms = np.empty(n_real * n_columns)
        fill_uniforms(self._state, uniforms)
        sources = (n_real * uniforms).astype(np.int64).reshape(n_real, n_columns).T
        for table in (self._x, self._grower.fields):
            table[:, n_real:] = np.take_along_axis(table, sources, axis=1)
        self._router.keys = keys_of(self._grower.addresses, self._problem.scale, 2 * n_real)


def grow_in_one_stream(problem: Problem, n_trees: int, state: State) -> tuple[Grown, OutOfBag]:
    """R's very forest. ``state`` is left where R leaves it."""
    grove = Grove(problem, n_trees, state)
    batch = max(_STEPS_PER_BATCH // problem.steps_per_tree, 1)

    def grow_batch(first: int, stop: Bools) -> None:
        grove.watch(stop)
        for _ in range(min(batch, n_trees - first)):
            if not stop[0]:
                grove.add_tree()

    steps = n_trees * problem.steps_per_tree / 200
    run_tasks(grow_batch, range(0, n_trees, batch), label="Growing trees", steps=steps, most_threads=1)
    return grove.grown(), grove.out_of_bag


@kernel
def _has_two_classes(y: Array, draws: Codes) -> bool:
    for row in draws:  # noqa: SIM110 (kernels have no generators)
        if y[row] != y[draws[0]]:
            return True
    return False


@kernel
def _route_left_out(router: int, times: Codes, column: Codes, n_nodes: int) -> int:
    r = open_router(router)
    rows, count = r.rows, 0
    for row in range(times.size):
        rows[count] = row
        count += times[row] == 0
    lay_out(r, column, 0, n_nodes)
    route(r, 0, count)
    return count
