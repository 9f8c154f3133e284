"""Grow blocks of trees at once, each from a seed of its own, on threads or on the backend that joblib is set to."""

import threading
from typing import TypeAlias

import numpy as np

from pyr_ch6.algorithms.forest.grow import Grove, Grown, Sums
from pyr_ch6.algorithms.forest.out_of_bag import OutOfBag
from pyr_ch6.algorithms.forest.problem import Problem
from pyr_ch6.algorithms.forest.trees import Trees, joined
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rmath.twister import State
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Ints
from pyr_ch6.runtime.threads import Progress, run_tasks

# Part of what a seed means: changing it changes every parallel forest.
TREES_PER_BLOCK = 5
_STEPS_WORTH_THREADS = 500_000  # Per tree. Smaller trees spend their time in Python, which threads cannot share.

# A block's trees, and each one's out-of-bag rows and predictions.
Block: TypeAlias = tuple[Grown, list[tuple[Codes, Array]]]


def block_sizes(n_trees: int) -> list[int]:
    return [min(TREES_PER_BLOCK, n_trees - first) for first in range(0, n_trees, TREES_PER_BLOCK)]


def draw_seeds(n_trees: int, rng: RRandom) -> Ints:
    """R's ``sample.int(.Machine$integer.max, n_blocks)``."""
    return rng.indices(2**31 - 1, len(block_sizes(n_trees))) + 1


def grow_block(problem: Problem, n_trees: int, seed: int, stop: Bools) -> Block | None:
    """The forest that R grows after ``set.seed(seed)``."""
    with RRandom.seeded(seed).state() as state:
        grove, left_out = Grove(problem, n_trees, state), []
        grove.watch(stop)
        for _ in range(n_trees):
            rows, predictions = grove.add_tree()
            if stop[0]:
                return None
            left_out.append((rows.copy(), predictions))
    return grove.grown(), left_out


class _Harvest:
    """Takes in the blocks in their order, however they finish."""

    def __init__(self, out_of_bag: OutOfBag) -> None:
        self._out_of_bag, self._lock = out_of_bag, threading.Lock()
        self._early: dict[int, Block] = {}
        self._parts: list[tuple[Trees, Codes]] = []
        self._sums: Sums | None = None

    def add(self, place: int, block: Block | None) -> None:
        with self._lock:
            self._early |= {place: block} if block else {}
            while len(self._parts) in self._early:
                grown, left_out = self._early.pop(len(self._parts))
                for rows, predictions in left_out:
                    self._out_of_bag.add(rows, predictions)
                self._sums = grown.sums if self._sums is None else Sums(*map(np.add, self._sums, grown.sums))
                self._parts.append((grown.trees, grown.inbag))

    def grown(self) -> Grown:
        assert self._sums is not None
        trees, inbag = zip(*self._parts, strict=True)
        return Grown(joined(trees), self._sums, np.concatenate(inbag))


def grow_in_blocks(problem: Problem, n_trees: int, seeds: Ints, state: State) -> tuple[Grown, OutOfBag]:
    """``state`` only breaks ties among out-of-bag votes."""
    from joblib.parallel import get_active_backend

    blocks, out_of_bag = list(zip(block_sizes(n_trees), seeds.tolist(), strict=True)), OutOfBag(problem, n_trees, state)
    harvest = _Harvest(out_of_bag)

    def grow(place: int, stop: Bools) -> None:
        harvest.add(place, grow_block(problem, *blocks[place], stop))

    # Asked for threads, joblib reports one job even if the user has chosen no number.
    backend, n_jobs = get_active_backend(prefer="threads")[0], get_active_backend()[1]
    client = getattr(backend, "client", None)
    if client is None and (n_jobs == 1 or (n_jobs is None and getattr(backend, "uses_threads", False))):
        # joblib polls for its threads' results, and for one job uses the main thread, which would not hear Ctrl-C.
        most = 1 if problem.steps_per_tree < _STEPS_WORTH_THREADS else n_jobs
        steps = n_trees * problem.steps_per_tree / 20
        run_tasks(grow, range(len(blocks)), label="Growing blocks of trees", steps=steps, most_threads=most)
    else:
        # On a Dask cluster every worker gets its own copy beforehand, so that losing one of them loses no data.
        sent = problem if client is None else client.scatter([problem], broadcast=True, hash=False)[0]
        _grow_by_joblib(sent, blocks, n_jobs or -1, harvest)
    return harvest.grown(), out_of_bag


def _grow_by_joblib(problem: Problem, blocks: list[tuple[int, int]], n_jobs: int, harvest: _Harvest) -> None:
    from joblib import Parallel, delayed

    stop, parallel = (
        np.zeros(1, dtype=np.bool_),
        Parallel(n_jobs, prefer="threads", return_as="generator", batch_size=1),
    )
    with Progress("Growing blocks of trees", len(blocks)) as progress:
        try:
            for place, grown in enumerate(parallel(delayed(grow_block)(problem, *block, stop) for block in blocks)):
                harvest.add(place, grown)
                progress.show(place + 1)
        finally:
            stop[0] = True
