"""Exact posteriors in a discrete network: variable elimination, in logs, on many rows at once.

A variable that any row of a batch lacks is summed out in all of them, with the rows that have it held to their level.
A batch is split where that would make a table too large.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.bayes.discrete import MOST_CELLS, Discrete
from pyr_ch6.algorithms.bayes.network import Network
from pyr_ch6.rmath import libm
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.runtime.kernel import kernel
from pyr_ch6.runtime.threads import row_blocks, run_tasks

# Stands for the log of 0. It rules a level out as surely, yet leaves an answer for a row that rules out every level:
# the limit of ever less smoothing.
LOG_ZERO = -10_000.0

_SMALL_TABLE = 512
_WORTH_SPLITTING = 2**20  # Cells times rows.
_CELLS_AT_ONCE = 2**19
_ROWS_PER_PASS = 512


class _Plan(NamedTuple):
    """Whose tables count, and the variables to sum out, each with the others that its table then spans."""

    nodes: list[int]
    steps: list[tuple[int, set[int]]]


class _Potential(NamedTuple):
    """Logs, with one axis per variable in ascending order, and a last axis for the rows."""

    variables: list[int]
    logs: Floats


def log_tables(network: Network) -> list[Floats]:
    """Under parents' levels that were never seen together, all levels are equally likely."""
    logs = [libm.apply("log", table) for table in network.tables]
    for table in logs:
        np.copyto(table, math.log(1 / len(table)), where=np.isnan(table))
    return [np.maximum(table, LOG_ZERO, out=table) for table in logs]


def log_posteriors(network: Network, logs: Sequence[Floats], data: Discrete, target: int) -> Floats:
    """Up to a constant per case, with one row per level of ``target``. Its own codes are ignored."""
    scores = np.empty((data.sizes[target], data.codes.shape[1]))
    work, steps = [], 0
    for rows, plan in _batches(network, data, target):
        cells = len(scores) + sum(data.cells([variable, *others]) for variable, others in plan.steps)
        work += [(rows[start:end], plan) for start, end in row_blocks(len(rows), _rows_at_once(cells))]
        steps += len(rows) * (cells + len(plan.nodes))

    def solve(item: tuple[Ints, _Plan], stop: Bools) -> None:
        rows, plan = item
        is_run = rows[-1] - rows[0] == len(rows) - 1
        places = slice(rows[0], rows[-1] + 1) if is_run else rows
        scores[:, places] = _eliminate(network, logs, data, rows, target, plan)

    run_tasks(solve, work, label="Predicting", steps=steps / 5)
    # A level without rows must not win by having fewer zeros than the others.
    own = network.tables[target].reshape(len(scores), -1)
    scores[~(own > 0).any(axis=1) & (own == 0).any(axis=1)] = -np.inf
    return scores


def _rows_at_once(cells: int) -> int:
    return min(max(_CELLS_AT_ONCE // cells, 1), 16_384)


def _batches(network: Network, data: Discrete, target: int) -> Iterator[tuple[Ints, _Plan]]:
    n_nodes, n_rows = data.codes.shape
    all_known = _plan(network, data.sizes, target, np.zeros(n_nodes, dtype=np.bool_), np.zeros(n_nodes, dtype=np.bool_))
    has_gap = np.zeros(n_rows, dtype=np.bool_)
    for variable in {member for node in all_known.nodes for member in network.family(node)} - {target}:
        has_gap |= data.codes[variable] < 0
    yield np.flatnonzero(~has_gap), all_known

    waiting = [np.flatnonzero(has_gap)] if has_gap.any() else []
    while waiting:
        rows = waiting.pop()
        lacks = data.take(rows).codes < 0
        n_lacking = lacks.sum(axis=1)
        plan = _plan(network, data.sizes, target, n_lacking > 0, n_lacking == len(rows))
        widest = max(([variable, *others] for variable, others in plan.steps), key=data.cells, default=[])
        cells = data.cells(widest)
        varies = (n_lacking > 0) & (n_lacking < len(rows)) & (np.arange(n_nodes) != target)
        if varies.any() and cells > _SMALL_TABLE and cells * len(rows) > _WORTH_SPLITTING:
            candidates = [variable for variable in widest if varies[variable]] or np.flatnonzero(varies).tolist()
            side = lacks[min(candidates, key=n_lacking.__getitem__)]
            waiting += [rows[side], rows[~side]]
        elif cells > MOST_CELLS:
            raise InputError(
                f"Row {rows[0]} (from 0) lacks so many connected values that an exact answer needs a table of "
                f"{cells:,} cells; the limit is {MOST_CELLS:,}. Fill in some values, or use a graph with fewer arcs."
            )
        else:
            yield rows, plan


def _plan(network: Network, sizes: Ints, target: int, is_hidden: Bools, is_never_seen: Bools) -> _Plan:
    # A node that is never seen, nor any descendant of it, sums to 1.
    ancestors = list({target, *np.flatnonzero(~is_never_seen).tolist()})
    counted = set(ancestors)
    for node in ancestors:
        further = set(network.parents[node]) - counted
        counted |= further
        ancestors += further
    free = {node: {v for v in network.family(node) if v == target or is_hidden[v]} for node in sorted(counted)}
    linked: dict[int, set[int]] = {}
    for variables in free.values():
        for variable in variables:
            linked.setdefault(variable, set()).update(variables - {variable})
    # Only what hidden variables connect with the target can tell its levels apart.
    reached, connected = [target], {target}
    for variable in reached:
        reached += linked[variable] - connected
        connected |= linked[variable]

    size_of = sizes.tolist()

    def cells(variable: int) -> int:
        return math.prod(size_of[other] for other in (variable, *linked[variable]))

    costs, steps = {variable: cells(variable) for variable in sorted(connected - {target})}, []
    while costs:
        variable = min(costs, key=costs.__getitem__)
        del costs[variable]
        steps.append((variable, linked[variable]))
        for other in linked[variable]:
            linked[other] = (linked[other] | linked[variable]) - {variable, other}
        costs |= {other: cells(other) for other in linked[variable] - {target}}
    return _Plan([node for node, variables in free.items() if variables & connected], steps)


def _eliminate(
    network: Network, logs: Sequence[Floats], data: Discrete, rows: Ints, target: int, plan: _Plan
) -> Floats:
    turn = {variable: k for k, (variable, _) in enumerate(plan.steps)} | {target: len(plan.steps)}
    tables: list[list[int]] = [[] for _ in turn]
    messages: list[list[_Potential]] = [[] for _ in turn]
    for node in plan.nodes:
        tables[min(turn[member] for member in network.family(node) if member in turn)].append(node)
    offsets = np.empty(len(rows), np.int64)

    def gathered(k: int, variables: list[int]) -> Floats:
        total, axes = np.zeros((*data.sizes[variables], len(rows))), np.array([variables] * 3)
        for node in tables[k]:
            family = np.array(network.family(node))
            _add_table(logs[node].reshape(-1), family, data, rows, axes, offsets, total.reshape(-1, len(rows)))
        for potential in messages[k]:
            total += potential.logs[tuple(slice(None) if v in potential.variables else None for v in variables)]
        messages[k].clear()
        return total

    for k, (variable, others) in enumerate(plan.steps):
        variables = sorted([variable, *others])
        total = np.moveaxis(gathered(k, variables), variables.index(variable), 0)
        codes = data.codes[variable, rows]
        ruled_out = (codes >= 0) & (codes != np.arange(len(total))[:, np.newaxis])
        total += np.where(ruled_out, -np.inf, 0.0).reshape(len(total), *[1] * len(others), -1)
        largest = total.max(axis=0)
        total -= largest
        summed = np.log(np.exp(total, out=total).sum(axis=0)) + largest
        messages[min(turn[other] for other in others)].append(_Potential(sorted(others), summed))
    return gathered(len(plan.steps), [target])


@kernel
def _add_table(
    table: Floats, family: Ints, data: Discrete, rows: Ints, axes: Ints, offsets: Ints, total: Floats
) -> None:
    """Add a node's flattened table to ``total``, whose cells run over the variables in the first row of ``axes``.

    The other members of the family are held at each row's levels. The rest of ``axes``, and ``offsets``, are room.
    """
    variables, strides, levels, stride = axes[0], axes[1], axes[2], 1
    for axis in range(len(variables)):
        strides[axis] = levels[axis] = 0
    for i in range(len(rows)):
        offsets[i] = 0
    for place in range(len(family) - 1, -1, -1):
        codes, is_held = data.codes[family[place]], True
        for axis in range(len(variables)):
            if variables[axis] == family[place]:
                strides[axis], is_held = stride, False
        for i in range(len(rows) if is_held else 0):
            offsets[i] += stride * max(codes[np.uint64(rows[i])], 0)
        stride *= data.sizes[family[place]]
    for start in range(0, len(rows), _ROWS_PER_PASS):
        offset = 0
        for cell in range(len(total)):
            for i in range(start, min(start + _ROWS_PER_PASS, len(rows))):
                total[cell, np.uint64(i)] += table[np.uint64(offset + offsets[np.uint64(i)])]
            for axis in range(len(variables) - 1, -1, -1):
                levels[axis], offset = levels[axis] + 1, offset + strides[axis]
                if levels[axis] < data.sizes[variables[axis]]:
                    break
                levels[axis], offset = 0, offset - strides[axis] * levels[axis]
