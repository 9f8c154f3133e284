"""Many trees: the memory that they take, and predicting from all at once."""

import functools
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from pyr_ch6.algorithms.rpart.fitted import RpartTree, router_of
from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.memory import require_memory
from pyr_ch6.runtime.threads import row_blocks, run_tasks
from pyr_ch6.tree.routing import NOT_SENT, Router
from pyr_ch6.tree.tree import starts

_NODES_PER_GROUP, _MOST_TREES_PER_GROUP = 8_192, 128
_ROWS_PER_TASK = 4_096


def require_room(tree: RpartTree, n_trees: int, setting: str) -> None:
    """Refuse to go on if that many trees like this one would not fit in memory."""
    size = sum(part.nbytes for part in (*tree.nodes, *tree.splits, tree.csplit, tree.where))
    advice = f"Lower {setting}, or raise cp or minsplit."
    require_memory(n_trees * size, f"{n_trees:,} trees of {len(tree.nodes.number):,} nodes", advice)


class Ensemble:
    """Trees in groups that are routed together. ``n_classes`` is 0 for a numeric response."""

    def __init__(self, trees: Sequence[RpartTree], n_classes: int) -> None:
        self.trees, self.n_classes = trees, n_classes
        self._roots = starts(np.array([len(tree.nodes.value) for tree in trees]))
        group = self._roots[:-1] // _NODES_PER_GROUP + np.arange(len(trees)) // _MOST_TREES_PER_GROUP
        firsts = np.unique(group, return_index=True)[1].tolist()
        self._groups = [slice(*bounds) for bounds in itertools.pairwise([*firsts, len(trees)])]

    @functools.cached_property
    def _values(self) -> Floats:
        return np.concatenate([tree.nodes.value for tree in self.trees])

    @functools.cached_property
    def _routers(self) -> list[Router]:
        steps = 10 * self._roots[-1]
        return run_tasks(lambda group, _: router_of(self.trees[group]), self._groups, label="Predicting", steps=steps)

    def left_out_ends(self, x: Columns, samples: Codes) -> Codes:
        """By tree and training row: the node where the row ends, or ``NOT_SENT`` if the tree drew it."""
        ends = np.zeros((len(self.trees), x.n_rows), dtype=np.int32)

        def send(group: slice, stop: Bools) -> None:
            np.put_along_axis(ends[group], samples[group], NOT_SENT, axis=1)
            router_of(self.trees[group]).send(x, 0, ends[group])  # Not kept: the model may never predict.

        run_tasks(send, self._groups, label="Out-of-bag rows", steps=5 * ends.size)
        return ends

    def ends(self, x: Columns) -> Iterator[Codes]:
        """For each tree in turn, the node where each row ends."""
        for router in self._routers:
            for root in router.roots:
                yield router._replace(roots=np.array([root])).ends(x)

    def votes(self, x: Columns | Codes, weights: Floats | None = None, rows: tuple[int, int] | None = None) -> Floats:
        """By row: the weight of the trees that predict each class, or the sum of their numbers, in tree order.

        ``x`` is the predictors, or else the rows' ends by tree. Only the first trees vote if there are fewer weights.
        """
        first, end = rows or (0, x.n_rows if isinstance(x, Columns) else x.shape[1])
        totals, values = np.zeros((end - first, max(self.n_classes, 1))), self._values
        weights = np.ones(len(self.trees)) if weights is None else np.array(weights)
        routers = self._routers if isinstance(x, Columns) else []

        def count(block: tuple[int, int], stop: Bools) -> None:
            for place, group in enumerate(self._groups):
                if not len(voting := weights[group]) or stop[0]:
                    break
                if isinstance(x, Columns):
                    ends = np.zeros((len(voting), block[1] - block[0]), np.int32)
                    routers[place].send(x, first + block[0], ends)
                else:
                    ends = x[group, first + block[0] : first + block[1]].copy()
                _add_votes(ends, self._roots[group], values, voting, self.n_classes > 0, totals[slice(*block)])

        steps = 5 * len(totals) * len(weights)
        run_tasks(count, row_blocks(len(totals), _ROWS_PER_TASK), label="Predicting", steps=steps)
        return totals


@kernel
def _add_votes(ends: Codes, roots: Ints, values: Floats, weights: Floats, has_classes: bool, totals: Floats) -> None:
    for tree in range(len(ends)):
        for row in range(len(totals)):
            if ends[tree, row] != NOT_SENT:
                value = values[np.uint64(roots[tree] + ends[tree, row])]
                totals[row, np.uint32(value if has_classes else 0.0)] += weights[tree] if has_classes else value
