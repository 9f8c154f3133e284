"""Search in blocks of queries, so that memory never grows as queries times rows."""

import copy
import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Protocol

import numpy as np

from pyr_ch6.nearest.found import Found, Goal, Queries, merged
from pyr_ch6.nearest.metrics import POWERS, PRODUCT, Metric
from pyr_ch6.nearest.scan import GROUP, N_FALSE_ALARMS, N_MET, Scan, fill_keys, sift, sort_best
from pyr_ch6.nearest.screens import Screen, padded, screen_for
from pyr_ch6.nearest.tree import Tree, descend, grow_tree
from pyr_ch6.runtime import simd
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.blas import FEWEST_PRODUCTS_THREADED
from pyr_ch6.runtime.threads import STEPS_WORTH_THREADS, row_blocks, run_tasks, thread_count

PAIRS_PER_BLOCK = 2_000_000
_QUERIES_PER_SCAN, _QUERIES_PER_BLOCK = 256, 1024
_BYTES_PER_TILE = 2**20
_MOST_PROPOSALS = 2048
_FIRST_ROOM = 2**17  # For pairs.
# Scanning this many rows takes as long as one pair that a tree finds.
_ROWS_PER_PAIR = 500
_PAIRS_PER_FALSE_ALARM = 50
# A tree pays once this many queries have come, and rows outnumber its corners by so much.
_QUERIES_WORTH_A_TREE, _ROWS_PER_CORNER, _FEWEST_ROWS_FOR_A_TREE = 64, 30, 1000

_building = threading.Lock()


class Proposer(Protocol):
    def propose(self, queries: Floats, count: int) -> Ints:
        """At least ``count`` columns of rows that are thought nearest to each query, filled up with -1."""


class Searcher:
    """Checked rows, ready to be searched. It is exact unless it is given a ``proposer`` that is not."""

    def __init__(self, values: Floats, metric: Metric) -> None:
        self.values, self.metric, self.rows = values, metric, metric.as_rows(values)
        self.proposer: Proposer | None = None
        self._tree: Tree | None = None
        self._screens: dict[bool, Screen] = {}
        self._n_asked, self._room, self._is_much_tied = 0, _FIRST_ROOM, False
        self._heads: dict[int, Searcher] = {}

    def with_proposer(self, proposer: Proposer) -> "Searcher":
        other = copy.copy(self)
        other.proposer = proposer
        return other

    def queries(self, values: Floats | None, limit: float = np.inf) -> Queries:
        """Without values, each row is a query that may not find itself."""
        prepared = self.metric.as_queries(self.values if values is None else values)
        own_rows = np.arange(len(prepared)) if values is None else np.full(len(prepared), -1)
        return Queries(prepared, own_rows, np.full(len(prepared), limit))

    def nearest(self, queries: Queries, k: int, *, exactly: bool = False) -> tuple[Floats, Ints]:
        keys, rows = np.empty((len(queries.values), k)), np.empty((len(queries.values), k), np.int64)

        def keep(block: slice, found: Found) -> None:
            keys[block], rows[block] = found.best_keys, found.best_rows

        self.search(queries, Goal(k), keep, exactly=exactly)
        return keys, rows

    def search(
        self, queries: Queries, goal: Goal, consume: Callable[[slice, Found], None], *, exactly: bool = False
    ) -> None:
        """Search on threads, and hand each block's result to ``consume``, one at a time and in the queries' order."""
        n_queries = len(queries.values)
        proposer = None if exactly else self.proposer
        self._grow_tree_if_it_pays(n_queries)
        size = _QUERIES_PER_SCAN if proposer is None and self._tree is None else _QUERIES_PER_BLOCK
        size = min(size, PAIRS_PER_BLOCK // (8 * goal.k + 1) + 1)
        steps = n_queries * (self.rows.size / 100 + 50 * goal.k)
        n_threads = thread_count() if steps >= STEPS_WORTH_THREADS else 1
        # Whole rounds of equal blocks keep all threads busy to the end.
        n_blocks = -(-n_queries // (size * n_threads)) * n_threads
        blocks = row_blocks(n_queries, max(-(-n_queries // max(n_blocks, 1)), min(size, 32)))
        turns = [threading.Event() for _ in blocks]

        def work(number: int, stop: Bools) -> None:
            try:
                for block, found in self._in_parts(queries, *blocks[number], goal, proposer, stop):
                    if number:
                        turns[number - 1].wait()
                    consume(block, found)
            finally:
                turns[number].set()

        limits_blas = n_queries * self.rows.size > FEWEST_PRODUCTS_THREADED
        run_tasks(work, range(len(blocks)), label="Searching", steps=steps, limits_blas=limits_blas)

    def _grow_tree_if_it_pays(self, n_queries: int) -> None:
        n_rows, n_columns = self.rows.shape
        self._n_asked += n_queries
        suits = self.metric.form != PRODUCT and n_rows >= max(_ROWS_PER_CORNER << n_columns, _FEWEST_ROWS_FOR_A_TREE)
        if self._tree is None and suits and self._n_asked >= _QUERIES_WORTH_A_TREE:
            self._tree = grow_tree(self.rows)

    def _in_parts(
        self, queries: Queries, start: int, end: int, goal: Goal, proposer: Proposer | None, stop: Bools
    ) -> Iterator[tuple[slice, Found]]:
        size = end - start
        while start < end:
            block = slice(start, min(start + size, end))
            room = self._room
            found = self._find(queries.take(block), goal, proposer, stop)
            if found is None and room < PAIRS_PER_BLOCK:
                self._room = max(4 * room, self._room)
            elif found is None:
                size = max(size // 4, 1)
            else:
                yield block, found
                start = block.stop

    def _find(self, queries: Queries, goal: Goal, proposer: Proposer | None, stop: Bools) -> Found | None:
        """None if the pairs are too many for one block."""
        if proposer is not None:
            return self._found_by(proposer, queries, goal, stop)
        if self._tree is None and self._is_much_tied:
            return self._scanned(queries, goal, stop, in_order=True)
        found = self._scanned(queries, goal, stop) if self._tree is None else self._descended(queries, goal)
        if found is None or goal.needs_order is None or not (unordered := goal.needs_order(found)).any():
            return found
        self._is_much_tied = bool(unordered.mean() > 1 / 4)
        waiting = np.flatnonzero(unordered)
        parts = [(np.flatnonzero(~unordered), found.of(~unordered))]
        if self._tree is not None and (ordered := self._in_order_by_tree(queries.take(waiting), goal, stop)):
            ordered = ordered._replace(best_keys=found.best_keys[waiting], best_rows=found.best_rows[waiting])
            return merged([*parts, (waiting, ordered)])
        return self._with_scanned(parts, waiting, queries, goal, stop)

    def _found_by(self, proposer: Proposer, queries: Queries, goal: Goal, stop: Bools) -> Found | None:
        waiting, parts = np.arange(len(queries.values)), []
        first = count = goal.k + 1 + bool(queries.own_rows[0] >= 0) if goal.k else 16
        while len(waiting) and count <= min(max(_MOST_PROPOSALS, first), len(self.rows) // 16):
            if len(waiting) * count > PAIRS_PER_BLOCK and len(queries.values) > 1:
                return None
            settled, proposed = self._proposed(queries.take(waiting), goal, proposer, count)
            parts.append((waiting[settled], proposed.of(settled)))
            waiting, count = waiting[~settled], 4 * count
        return self._with_scanned(parts, waiting, queries, goal, stop)

    def _with_scanned(
        self, parts: list[tuple[Ints, Found]], waiting: Ints, queries: Queries, goal: Goal, stop: Bools
    ) -> Found | None:
        """Complete the results for some queries, by a scan in order for those still ``waiting``."""
        for start, end in row_blocks(len(waiting), _QUERIES_PER_SCAN):
            found = self._scanned(queries.take(waiting[start:end]), goal, stop, in_order=True)
            if found is None:
                return None
            parts.append((waiting[start:end], found))
            if sum(len(part.rows) for _, part in parts) > PAIRS_PER_BLOCK and len(queries.values) > 1:
                return None
        return merged(parts)

    def _descended(self, queries: Queries, goal: Goal) -> Found | None:
        assert self._tree is not None
        descend(self._tree, scan := self._new_scan(queries, goal))
        return _result_of(scan, is_by_query=True)

    def _in_order_by_tree(self, queries: Queries, goal: Goal, stop: Bools) -> Found | None:
        """Only its pairs count: those that a scan would meet, and more. The first rows set a limit for the rest."""
        n_rows = len(self.rows)
        n_first = min(math.isqrt(_ROWS_PER_PAIR * goal.k * n_rows), n_rows)
        head = self._heads.get(n_first) or self._heads.setdefault(n_first, Searcher(self.values[:n_first], self.metric))
        head._room = self._room
        if (early := head._scanned(queries, goal, stop, in_order=True)) is None:
            return None
        limits = early.best_keys[:, -1] * (1 + (goal.slack or 0))
        if (late := self._descended(queries._replace(limits=limits), Goal(0, slack=0.0))) is None:
            return None
        is_late = late.rows >= n_first
        owners = np.concatenate([early.pairs()[0], late.pairs()[0][is_late]])
        rows, keys = np.concatenate([early.rows, late.rows[is_late]]), np.concatenate([early.keys, late.keys[is_late]])
        order = np.argsort(owners * n_rows + rows)
        return Found.from_pairs(early.best_keys, early.best_rows, owners[order], rows[order], keys[order])

    def _proposed(self, queries: Queries, goal: Goal, proposer: Proposer, count: int) -> tuple[Bools, Found]:
        """Which queries the proposals settle, and the result."""
        rows = np.sort(proposer.propose(queries.values, count), axis=1)
        rows[rows == queries.own_rows[:, np.newaxis]] = -1
        keys = np.empty(rows.shape)
        fill_keys(self.metric.form, self.metric.p, queries.values, self.rows, rows, keys)
        order = np.argsort(keys, axis=1, kind="stable")[:, : goal.k]
        best_keys, best_rows = np.take_along_axis(keys, order, axis=1), np.take_along_axis(rows, order, axis=1)
        if goal.slack is None:
            no_pairs = np.arange(0)
            return np.isfinite(best_keys[:, -1]), Found.from_pairs(
                best_keys, best_rows, no_pairs, no_pairs, np.empty(0)
            )
        limits = best_keys[:, -1] + goal.slack * np.abs(best_keys[:, -1]) if goal.k else queries.limits
        # A proposal beyond the limit suggests that none within it was left out.
        settled = keys.max(axis=1, where=rows >= 0, initial=-np.inf) > limits
        wanted = np.nonzero(keys <= limits[:, np.newaxis])
        return settled, Found.from_pairs(best_keys, best_rows, wanted[0], rows[wanted], keys[wanted])

    def _screen(self, in_double: bool = False) -> Screen:
        with _building:
            if in_double not in self._screens and True not in self._screens:
                self._screens = {in_double: screen_for(self.rows, self.metric, in_double)}
            return next(iter(self._screens.values()))

    def _new_scan(self, queries: Queries, goal: Goal) -> Scan:
        n_queries, n_rows = len(queries.values), len(self.rows)
        room = 0 if goal.slack is None else min(n_queries * n_rows, max(min(self._room, PAIRS_PER_BLOCK), n_rows))
        return Scan(
            self.metric.form,
            self.metric.p,
            goal.slack or 0.0,
            self.rows,
            queries.values,
            queries.own_rows,
            queries.limits.copy(),
            np.full((n_queries, goal.k), np.inf),
            np.zeros((n_queries, goal.k), np.int64),
            np.empty(room, np.int64),
            np.empty(room, np.int64),
            np.empty(room),
            np.zeros(2, np.int64),
        )

    def _scanned(self, queries: Queries, goal: Goal, stop: Bools, in_order: bool = False) -> Found | None:
        scan, n_queries, n_rows = self._new_scan(queries, goal), len(queries.values), len(self.rows)
        first_row, screen = 0, None
        while first_row < n_rows:
            # Where single precision cannot tell the rows apart, as with far-flung clusters, double does.
            too_coarse = scan.counts[N_FALSE_ALARMS] > n_queries * (first_row / _PAIRS_PER_FALSE_ALARM + 32)
            if screen is None or (too_coarse and screen.dtype == np.float32 and self.metric.form != POWERS):
                screen = self._screen(in_double=screen is not None)
                prepared, offsets = screen.prepare(queries.values)
                width = min(
                    padded(_BYTES_PER_TILE // (n_queries * np.dtype(screen.dtype).itemsize) + 1),
                    padded(n_rows),
                    256 * GROUP,
                )
                tile = simd.aligned((n_queries * width,), screen.dtype)
            scores = tile[: n_queries * min(width, padded(n_rows) - first_row)].reshape(n_queries, -1)
            screen.score(prepared, first_row, scores)
            sift(scan, scores, first_row, screen.squared, screen.factor, offsets, in_order)
            first_row += width
            if stop[0]:
                raise CancelledError
            if 0 < len(scan.met_rows) < scan.counts[N_MET]:
                break
        return _result_of(scan, is_by_query=False)


def _result_of(scan: Scan, is_by_query: bool) -> Found | None:
    n_met = scan.counts[N_MET]
    if 0 < len(scan.met_rows) < n_met:
        return None
    sort_best(scan)
    # For short integers it is a radix sort.
    met = slice(n_met) if is_by_query else np.argsort(scan.met_queries[:n_met].astype(np.uint16), kind="stable")
    return Found.from_pairs(
        scan.best_keys, scan.best_rows, scan.met_queries[met], scan.met_rows[met], scan.met_keys[met]
    )
