"""Sort each column once. The lists of a fold or a sample then follow from those, mostly without sorting."""

import math
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.rpart.problem import DATA_ORDER, Predictors, Rows, Sides
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.columns import Columns, column_at
from pyr_ch6.runtime.kernel import inner_kernel, kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks
from pyr_ch6.tree.tree import starts

SPARE_ENTRIES = 8  # Kernels read and write this far past the end of a tree's lists.
_SORTED_BY_INSERTION = 11
_COPIED_AT_ONCE = 4
_CELLS_PER_TASK = 32_768


class SortedRows(NamedTuple):
    """The predictors, and their lists of all rows.

    Parameters
    ----------
    x
        Factors as level codes from 0. NaN and ±Inf are missing.
    n_levels, ordered
        Per column: its number of levels, 0 if numeric, and whether they are ordered.
    """

    x: Columns
    n_levels: Ints
    ordered: Bools
    predictors: Predictors
    lists: Rows


def sort_rows(
    x: Columns, n_levels: Ints, ordered: Bools, order_matters: bool | None, cost: Floats | None = None
) -> SortedRows:
    """If ``order_matters``, ties are left as R's sort leaves them. With None, each sample of the rows will say."""
    is_sorted = (n_levels == 0) | ordered
    list_of, columns = is_sorted.cumsum() * is_sorted, is_sorted.nonzero()[0]
    # R sums over a node in the first predictor's order, with its missing values placed as if they were 0.
    own_home = bool(is_sorted[0] and order_matters is not False and not np.isfinite(x[0]).all())
    lists = np.empty((1 + len(columns) + own_home, x.n_rows), dtype=np.uint32)
    lists[DATA_ORDER] = np.arange(x.n_rows)
    has_gaps, has_ties = np.zeros((2, len(x)), dtype=np.bool_)
    predictors = Predictors(
        x=x.table,
        level_start=starts(n_levels * ~ordered),
        has_gaps=has_gaps,
        has_ties=has_ties,
        cost=np.ones(len(x)) if cost is None else np.array(cost, dtype=np.float64),
        list_of=list_of,
        home=len(lists) - 1 if own_home else int(list_of[0]),
        first_list=int(len(columns) == len(x)),
    )
    for column in (~is_sorted).nonzero()[0].tolist():
        has_gaps[column] = np.isnan(x[column].max())
    rows = SortedRows(x, n_levels, ordered, predictors, lists)

    def sort_block(block: tuple[int, int], stop: Bools) -> None:
        chosen = columns[slice(*block)]
        values = np.array([x[column] for column in chosen.tolist()])
        if not (present := np.isfinite(values)).all():
            has_gaps[chosen], values[~present] = ~present.all(axis=1), np.inf
        ascending = np.sort(values)
        has_ties[chosen] = ((ascending[:, 1:] == ascending[:, :-1]) & (ascending[:, 1:] < np.inf)).any(axis=1)
        if not (order_matters and has_ties[chosen].all()):
            lists[1 + block[0] : 1 + block[1]] = values.argsort()
        if own_home and not block[0]:
            lists[-1] = lists[1]
        if order_matters:
            _sort_ties(rows, chosen, lists[DATA_ORDER], lists, stop)

    blocks = row_blocks(len(columns), max(_CELLS_PER_TASK // x.n_rows, 1))
    run_tasks(sort_block, blocks, label="Sorting", steps=10 * lists.size * (len(blocks) > 1))
    return rows


@kernel
def list_without(all_lists: Rows, held_out: Rows, is_kept: Sides, lists: Rows) -> None:
    """Copy every list, leaving out the held-out rows."""
    for row in range(is_kept.size):
        is_kept[row] = 1
    for i in range(held_out.size):
        is_kept[held_out[i]] = 0
    for index in range(all_lists.shape[0]):
        source, target, n_kept = all_lists[index], lists[index], np.uint64(0)
        for i in range(source.size):
            row = source[i]
            target[n_kept] = row
            n_kept += np.uint64(is_kept[row])


def list_sample(rows: SortedRows, drawn: Rows, order_matters: bool, lists: Rows, stop: Bools) -> None:
    """List a row once for each draw. Its copies add the same in any order; other ties may need R's own sort."""
    _list_copies(rows.lists, drawn, np.zeros(rows.x.n_rows, np.uint32), lists)
    if order_matters:
        _sort_ties(rows, np.arange(len(rows.x)), drawn, lists, stop)


@kernel
def _list_copies(all_lists: Rows, drawn: Rows, times: Rows, lists: Rows) -> None:
    """Always write a few copies and then step by the true count: a loop of that length would be mispredicted."""
    for i in range(drawn.size):
        lists[DATA_ORDER, i] = drawn[i]
        times[drawn[i]] += 1
    for index in range(DATA_ORDER + 1, all_lists.shape[0]):
        source, target, n_listed = all_lists[index], lists[index], np.uint64(0)
        for i in range(source.size):
            row = source[i]
            count = np.uint64(times[row])
            for k in range(_COPIED_AT_ONCE):
                target[n_listed + np.uint64(k)] = row
            for k in range(_COPIED_AT_ONCE, np.int64(count)):
                target[n_listed + np.uint64(k)] = row
            n_listed += count


def _sort_ties(rows: SortedRows, columns: Ints, drawn: Rows, lists: Rows, stop: Bools) -> None:
    """Sort the drawn rows as R does, in those of the columns where that makes a difference."""
    predictors, size = rows.predictors, len(drawn)
    is_due = predictors.has_ties[columns]
    is_due[0] |= columns[0] == 0 and predictors.home != predictors.list_of[0]
    if len(due := columns[is_due]):
        scratch = np.empty(size), np.empty((2, size + 1), dtype=np.uint32), np.empty((64, 2), dtype=np.int64)
        _sort_as_r(predictors, rows.ordered, due, drawn, lists, *scratch, stop)


@kernel
def _sort_as_r(
    predictors: Predictors,
    ordered: Bools,
    columns: Ints,
    drawn: Rows,
    lists: Rows,
    values: Floats,
    stops: Rows,
    waiting: Ints,
    stop: Bools,
) -> None:
    for place in range(columns.size):
        if stop[0]:
            return
        column = columns[place]
        x, rows = column_at(predictors.x, column), lists[predictors.list_of[column]]
        zero = -1.0 if ordered[column] else 0.0  # R's level codes start at 1.
        for i in range(drawn.size):
            value = x[drawn[i]]
            rows[i], values[i] = drawn[i], value if math.isfinite(value) else zero
        _quicksort(values, rows, stops, waiting)
        for i in range(0 if column else drawn.size):
            lists[predictors.home, i] = rows[i]
        n_present = n_missing = 0
        for i in range(drawn.size if predictors.has_gaps[column] else 0):
            row = rows[i]
            rows[n_present] = stops[0, n_missing] = row
            n_present += math.isfinite(x[row])
            n_missing = i + 1 - n_present
        for i in range(n_missing):
            rows[n_present + i] = stops[0, i]


@inner_kernel
def _quicksort(values: Floats, rows: Rows, stops: Rows, waiting: Ints) -> None:
    """Median-of-three Hoare quicksort. Both scans are listed first, so that no branch depends on the data."""
    waiting[0, 0], waiting[0, 1], n_waiting = 0, values.size - 1, 1
    while n_waiting:
        n_waiting -= 1
        low, high = waiting[n_waiting, 0], waiting[n_waiting, 1]
        while high - low >= _SORTED_BY_INSERTION:
            first, middle, last = values[low], values[(low + high) // 2], values[high]
            pivot = max(min(first, middle), min(max(first, middle), last))
            n_large = n_small = np.uint64(0)
            for step in range(high - low + 1):
                from_left, from_right = np.uint64(low + step), np.uint64(high - step)
                stops[0, n_large], stops[1, n_small] = from_left, from_right
                n_large += np.uint64(values[from_left] >= pivot)
                n_small += np.uint64(values[from_right] <= pivot)
            first_above, last_below = low, high
            for pair in range(np.int64(min(n_large, n_small))):
                left, right = stops[0, pair], stops[1, pair]
                if left >= right:
                    break
                first_above, last_below = np.int64(left), np.int64(right)
                # Equal values stay where they are.
                value, other, row, other_row = values[left], values[right], rows[left], rows[right]
                change = np.uint32((row ^ other_row) * (value != other))
                values[left], values[right], rows[left], rows[right] = other, value, row ^ change, other_row ^ change
            while last_below >= low and values[last_below] >= pivot:
                last_below -= 1
            while first_above <= high and values[first_above] <= pivot:
                first_above += 1
            # The longer part waits, which bounds the stack.
            if last_below - low > high - first_above:
                waiting[n_waiting, 0], waiting[n_waiting, 1], low = low, last_below, first_above
            else:
                waiting[n_waiting, 0], waiting[n_waiting, 1], high = first_above, high, last_below
            n_waiting += 1
        for end in range(low + 1, high + 1):
            value, row, place = values[end], rows[end], end
            while place > low and values[place - 1] > value:
                values[place], rows[place] = values[place - 1], rows[place - 1]
                place -= 1
            values[place], rows[place] = value, row
