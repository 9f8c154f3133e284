"""Give the growing kernel its rows and its memory, and more when it asks."""

import contextlib
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.rpart.grow import grow
from pyr_ch6.algorithms.rpart.order import SPARE_ENTRIES, SortedRows, list_sample, list_without
from pyr_ch6.algorithms.rpart.problem import (
    DATA_ORDER,
    LEVEL,
    NODE,
    PROGRESS,
    RULE,
    SCREEN,
    Control,
    Growth,
    Response,
    Rows,
    Sample,
    Search,
)
from pyr_ch6.algorithms.rpart.response import Target
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats
from pyr_ch6.runtime.simd import WIDTH

_FIRST_NODES = 64
NO_ROWS = np.empty(0, dtype=np.uint32)


class Grown(NamedTuple):
    """A tree before pruning: nodes whose complexity is at most ``alpha`` still have their subtrees.

    ``where`` is each row's deepest node. The arrays are the grower's own, until its next tree.
    """

    alpha: float
    nodes: Array
    class_weights: Floats
    rules: Array
    sides: Array
    where: Codes
    largest_improve: float
    smallest_improve: float


class Grower:
    """Grows trees of up to ``most_rows`` rows, one after another in the same scratch space."""

    def __init__(self, rows: SortedRows, control: Control, n_classes: int, most_rows: int, keeps_classes: bool) -> None:
        """Unless it ``keeps_classes``, its trees come without their nodes' class weights."""
        self._rows, self._control = rows, control
        n_rows, n_columns, level_start = rows.x.n_rows, len(rows.x), rows.predictors.level_start
        most_levels = int((level_start[1:] - level_start[:-1]).max())
        self._search = Search(
            screens=np.empty(n_columns, SCREEN),
            found=np.zeros(n_columns, RULE),
            sides=np.empty(level_start[-1], np.uint8),
            ranked=np.empty(n_columns, np.int64),
            leaders=np.empty(n_columns),
            levels=np.empty(most_levels, LEVEL),
            level_order=np.empty(most_levels, np.int64),
            level_classes=np.empty((most_levels, n_classes)),
            class_weights=np.empty(n_classes),
            present=np.empty(n_classes + 1, np.uint32),
            moved=np.empty(n_classes),
            rest=np.empty(n_classes),
            rest_scores=np.empty(0),
            counts=np.zeros(n_classes, np.int64),
            eights=np.empty(WIDTH),
        )
        self._sample = Sample(
            lists=np.zeros((len(rows.lists), most_rows + SPARE_ENTRIES), np.uint32),
            spare=np.empty(most_rows + SPARE_ENTRIES, np.uint32),
            side=np.empty(n_rows, np.uint8),
            where=np.empty(n_rows, np.int32),
        )
        self._growth = Growth(
            progress=np.empty(1, PROGRESS),
            nodes=np.empty(_FIRST_NODES, NODE),
            class_weights=np.empty((_FIRST_NODES, n_classes * keeps_classes)),
            rules=np.empty(4 * (n_columns + _FIRST_NODES), RULE),
            sides=np.empty(8 * level_start[-1], np.uint8),
        )

    def root_risk(self, response: Response) -> float:
        """Needed before any tree grows, so that all can grow at once."""
        self._sample.lists[DATA_ORDER, : self._rows.x.n_rows] = self._rows.lists[DATA_ORDER]
        stump = self._grow(response, self._rows.x.n_rows, NO_ROWS, math.nan, math.inf, 0.0, np.zeros(1, np.bool_))
        return float(stump.nodes["risk"][0])

    def without(self, held_out: Rows, response: Response, alpha: float, largest_improve: float, stop: Bools) -> Grown:
        """Grow a tree on all rows but some, which follow as it grows. Only a tree on all rows keeps its rules."""
        list_without(self._rows.lists, held_out, self._sample.side, self._sample.lists)
        n_rows = self._rows.x.n_rows - len(held_out)
        return self._grow(response, n_rows, held_out.copy(), math.nan, alpha, largest_improve, stop)

    def on_sample(self, drawn: Rows, target: Target, cp: float, stop: Bools) -> Grown:
        list_sample(self._rows, drawn, target.order_matters, self._sample.lists, stop)
        grown = self._grow(target.response, len(drawn), NO_ROWS, cp, math.nan, 0.0, stop)
        return grown._replace(where=grown.where.take(drawn))

    def _grow(
        self, response: Response, n_rows: int, held: Rows, cp: float, alpha: float, largest_improve: float, stop: Bools
    ) -> Grown:
        screens_by_class = response.information or (response.n_classes > 2 and response.screen_weights.size)
        if screens_by_class and not self._search.rest_scores.size:
            self._search = self._search._replace(rest_scores=np.empty(len(self._sample.spare)))
        self._growth.progress[0] = (n_rows, 0, 0, 0, -1, cp, alpha, largest_improve, math.inf)
        predictors = self._rows.predictors
        while not grow(response, predictors, self._control, self._search, self._sample, held, self._growth, stop):
            self._growth = _enlarged(self._growth)
        progress, nodes, class_weights, rules, sides = self._growth
        _, n_nodes, n_rules, n_sides, _, _, alpha, largest, smallest = progress.item(0)
        parts = nodes[:n_nodes], class_weights[:n_nodes, : response.n_classes], rules[:n_rules], sides[:n_sides]
        return Grown(alpha, *parts, self._sample.where, largest, smallest)


class Growers:
    """Lends each task a grower that no other is using. There are never more of them than threads at work."""

    def __init__(self, rows: SortedRows, control: Control, n_classes: int, most_rows: int, keeps_classes: bool) -> None:
        self._arguments, self._idle = (rows, control, n_classes, most_rows, keeps_classes), list[Grower]()

    @contextlib.contextmanager
    def lent(self) -> Iterator[Grower]:
        try:
            grower = self._idle.pop()
        except IndexError:
            grower = Grower(*self._arguments)
        yield grower
        self._idle.append(grower)

    def free(self) -> None:
        self._idle.clear()


def _enlarged(growth: Growth) -> Growth:
    """Double whichever arrays are over half full."""
    _, n_nodes, n_rules, n_sides, *_ = growth.progress.item(0)

    def roomy(array: Array, used: int) -> Array:
        if 2 * used <= len(array):
            return array
        larger = np.empty((2 * len(array), *array.shape[1:]), array.dtype)
        larger[:used] = array[:used]
        return larger

    return Growth(
        growth.progress,
        roomy(growth.nodes, n_nodes),
        roomy(growth.class_weights, n_nodes),
        roomy(growth.rules, n_rules),
        roomy(growth.sides, n_sides),
    )
