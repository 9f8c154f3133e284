"""Compute within groups of rows, and with formulas."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames import labelled
from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import Coding
from pyr_ch6.frames.evaluate import evaluate
from pyr_ch6.frames.model_frame import build_model_frame
from pyr_ch6.frames.tables import as_table
from pyr_ch6.frames.terms import expand_formula
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.rbase.core.arguments import function_of
from pyr_ch6.rbase.core.coercion import as_formula_factor, items_of, joined, numeric, recycled, sort_keys
from pyr_ch6.rbase.core.frame_parts import (
    as_column,
    column_named,
    column_names,
    columns_of,
    frame_of,
    group_numbers,
    row_labels,
    rows_by_group,
)
from pyr_ch6.rbase.core.items import Item
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Matrix
from pyr_ch6.rbase.core.values import NA, is_atomic, is_frame, is_list, list_value, value, vector
from pyr_ch6.rbase.frames.binding import cbind
from pyr_ch6.rbase.frames.data_frames import MOST_COMBINATIONS, as_data_frame, list_items
from pyr_ch6.rbase.frames.missing import complete_cases
from pyr_ch6.rbase.frames.tables import table
from pyr_ch6.rbase.models.shapes import by_training_row, term_names
from pyr_ch6.rbase.output.printing import Printout, Style, frame_lines, lines_of
from pyr_ch6.rbase.vectors.indexing import frame_rows, take
from pyr_ch6.rmath.sums import r_sum
from pyr_ch6.rsyntax.nodes import Argument, Call, Name, Node, function_name, names_in, unchain
from pyr_ch6.rsyntax.parser import parse_expression
from pyr_ch6.rsyntax.printer import label
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.errors import InputError, warn

__all__ = ["aggregate", "by", "model_matrix", "na_pass", "split", "xtabs"]


def formula_sides(formula: str, data: Any) -> tuple[list[Item], list[Item]]:
    """The variables on each side of ``cbind(a, b) ~ c + d``. A dot stands for the other columns."""
    tree = parse_expression(formula)
    if not isinstance(tree, Call) or function_name(tree) != "~" or data is None:
        raise InputError(f"This needs a formula and the data frame that holds its variables; got {formula!r}.")
    computed_by_script = data if isinstance(data, dict) else {}
    frame, mentioned = as_data_frame(data), {name.name for name in names_in(tree)}

    def variables(name: str | None, node: Node) -> list[Item]:
        if (text := node.name if isinstance(node, Name) else label(node)) in computed_by_script:
            given = computed_by_script[text]
            if np.ndim(given) == 2:  # A matrix stands for its columns.
                return list_items(as_data_frame(given))
            return [Item(name or text, as_column(given))]
        if isinstance(node, Name):
            names = [each for each in column_names(frame) if each not in mentioned] if node.name == "." else [node.name]
            return [Item(name or each, column_named(frame, each)) for each in names]
        computed = evaluate(node, as_table(frame), formula)
        return [Item(name or label(node), as_column(labelled.frame_of({"x": computed})["x"]))]

    def terms(node: Node) -> list[Argument]:
        first, links = unchain(node, frozenset("+*:"))
        return [Argument(None, term) for term in (first, *(link.operands[1] for link in links))]

    *left, right = tree.operands
    responses = [Argument(None, node) for node in left]
    if left and isinstance(left[0], Call) and function_name(left[0]) == "cbind":
        responses = [
            Argument(name or (None if isinstance(node, Name) else f"V{k}"), node)
            for k, (name, node) in enumerate(left[0].arguments, 1)
        ]
    return [item for each in responses for item in variables(*each)], [
        i for each in terms(right) for i in variables(*each)
    ]


def _combined(groups: Any, n_rows: int, sep: str = ".") -> tuple[Ints, list[str]]:
    """R's ``interaction``: each row's combination of levels, or -1, and the name of every combination."""
    factors = [
        as_formula_factor(vector(each))
        for each in (items_of(groups)[0] if is_list(groups) or is_frame(groups) else [groups])
    ]
    if math.prod(len(factor.levels) for factor in factors) > MOST_COMBINATIONS // 10:
        raise InputError("These factors have too many combinations of levels. Paste them into one first.")
    codes, names = np.zeros(n_rows, dtype=np.int64), [""]
    for k, factor in enumerate(factors):
        if len(factor) and n_rows % len(factor):
            warn("The data's length is not a multiple of the length of the factor that splits it.")
        own = recycled(factor.codes, n_rows)
        codes = np.where((own < 0) | (codes < 0), -1, codes + own * np.int64(len(names)))
        names = [name + sep * bool(k) + level for level in factor.levels for name in names]
    return codes, names


@r_function("split", gives="list", lacks=("lex.order",))
def split(x: Any, f: Any, drop: bool = False, *, sep: str = ".") -> Any:
    """A list with the elements, or a frame's rows, of each level."""
    if isinstance(f, str) and f.startswith("~"):
        f = tuple(item.value for item in formula_sides(f, x)[1])
    codes, names = _combined(f, len(x) if is_frame(x) or is_list(x) else len(vector(x)), sep)
    groups = [
        pair
        for pair in zip(names, rows_by_group(codes + 1, len(names) + 1)[1:], strict=True)
        if len(pair[1]) or not drop
    ]
    parts = [frame_rows(x, rows) if is_frame(x) else take(x, rows + 1) for _, rows in groups]
    return list_value(parts, [name for name, _ in groups])


@r_function("aggregate", package="stats", r_names={"fun": "FUN"}, lacks=("subset", "simplify", "drop", "formula"))
def aggregate(
    x: Any, by: Any = None, fun: Any = None, *extra: Any, data: Any = None, na_action: Any = None, **settings: Any
) -> Any:
    """Apply a function to each column within each group. The groups are a list, or the right of a formula."""
    if isinstance(by, str) and "~" in by:
        x, by = by, x
    if isinstance(x, str):
        if data is not None and by is not None:  # With data named, the function came second.
            fun, extra = by, extra if fun is None else (fun, *extra)
        items, groups = formula_sides(x, by if data is None else data)
        if len(items) > 1:
            items = [
                Item(i.name, each) for i, each in zip(items, columns_of(as_data_frame(cbind(*items))), strict=True)
            ]
        keeps_missing = getattr(na_action, "__name__", na_action) in ("na.pass", "na_pass", "pass")
        needed = groups if keeps_missing else groups + items
    else:
        if not (is_list(by) or is_frame(by)):
            raise InputError("aggregate needs its groups in a list, such as by = list(g).")
        items = list_items(as_data_frame(x))
        needed = groups = [
            Item(item.name or f"Group.{k}", as_column(item.value)) for k, item in enumerate(list_items(by), 1)
        ]
    if any(len(item.value) != len(items[0].value) for item in groups):
        raise InputError("aggregate needs a group for each row.")
    kept = np.flatnonzero(complete_cases(*(item.value for item in needed)))
    if not len(kept):
        raise InputError("There are no complete rows to aggregate.")
    numbers = group_numbers([sort_keys(vector(item.value))[kept] for item in groups[::-1]], len(kept))
    members, function = [kept[rows] for rows in rows_by_group(numbers)], function_of(fun)
    columns = [Item(item.name, item.value.take([rows[0] for rows in members])) for item in groups]
    for item in items:
        results = [vector(function(_held(item.value.take(rows)), *extra, **settings)) for rows in members]
        if len({len(result) for result in results}) > 1:
            raise InputError(f"The function gives different numbers of values for the groups of {item.name!r}.")
        whole, width = joined(results), len(results[0])
        parts = results[0].names or range(1, width + 1)
        names = [item.name] if width == 1 else [f"{item.name}.{part}" for part in parts]
        columns += [Item(name, replace(whole, data=whole.data[k::width])) for k, name in enumerate(names)]
    frame = frame_of([str(item.name) for item in columns], [item.value for item in columns])
    # R would hold several values in one matrix column, which pandas cannot.
    return frame if len(columns) == len(groups) + len(items) else Printout(lambda: frame_lines(frame, Style()))


def _held(column: Any) -> Any:
    return column if isinstance(column, np.ndarray) else pd.Series(column)


@r_function("na.pass", package="stats", gives="same")
def na_pass(object: Any) -> Any:
    """As an ``na.action``, keep incomplete rows."""
    return object


@r_function("by", labels="expressions", r_names={"indices": "INDICES", "fun": "FUN"}, lacks=("simplify",))
def by(data: Any, indices: Any, fun: Any, *extra: Any, **settings: Any) -> Printout:
    """Print what a function gives for each group of rows."""
    data = data.value if isinstance(data, Item) else data
    title, indices = (indices.label, indices.value) if isinstance(indices, Item) else ("INDICES", indices)
    groups = list_items(indices) if is_list(indices) or is_frame(indices) else [Item(title, indices)]
    parts = split(data, tuple(item.value for item in groups), sep="\0")
    found = {name: function_of(fun)(part, *extra, **settings) for name, part in parts.items() if len(part)}
    blank = NA if all(is_atomic(each) and len(vector(each)) == 1 for each in found.values()) else None

    def text() -> list[str]:
        lines: list[str] = []
        for name in parts:
            lines += ["-" * 60 + " "] * bool(lines)
            lines += [f"{item.name or ''}: {level}" for item, level in zip(groups, name.split("\0"), strict=True)]
            lines += lines_of(found.get(name, blank), Style())
        return lines

    return Printout(text)


@r_function("xtabs", package="stats", gives="table")
def xtabs(formula: str = "~ .", data: Any = None) -> Any:
    """Count the combinations on the right of a formula or, with a left side, sum that."""
    weights, groups = formula_sides(formula, data)
    counts = table(*groups)
    if not weights:
        return counts
    if len(weights) > 1:
        raise InputError("xtabs takes one variable on the left of '~'.")
    read, amounts = vector(counts), numeric(weights[0].value, str(weights[0].name))
    codes, names = _combined(tuple(item.value for item in groups), len(amounts))
    members = rows_by_group(np.where(amounts.missing(), 0, codes + 1), len(names) + 1)[1:]
    sums = np.array([r_sum(amounts.data[rows]) for rows in members])
    return value(read.holding(sums, "double" if amounts.mode == "double" else "integer"))


@r_function("model.matrix", package="stats", gives="matrix", mode="double", r_names={"formula": "object"})
def model_matrix(formula: Any, data: Any = None) -> Matrix:
    """The predictors of a formula or a glm as numbers. Incomplete rows are left out, and unused levels stay."""
    if isinstance(formula, LinearModel) and data is None:
        x = formula.training_predictors()
        return Matrix(by_training_row(formula, x.block(slice(None)).T, term_names(formula.blueprint.names)))
    if not isinstance(formula, str) or data is None:
        raise InputError("model.matrix() needs a formula and its data, or a model from glm() or lm() alone.")
    frame = as_data_frame(data)
    source = as_table(frame)
    model_frame = build_model_frame(expand_formula(formula, source.names), source, keep_unused_levels=True)
    _, design = Blueprint.learn(model_frame, Coding())
    index = pd.Index(np.array(row_labels(frame), dtype=object)[model_frame.rows], dtype=object)
    return Matrix(design.values.matrix(), index, pd.Index(design.names, dtype=object))
