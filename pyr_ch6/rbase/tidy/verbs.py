"""dplyr's verbs that make columns and groups."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import choice_of
from pyr_ch6.rbase.core.frame_parts import column_named, column_names, frame_of, position_of
from pyr_ch6.rbase.core.items import Item, dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Tibble
from pyr_ch6.rbase.core.values import EACH_ROW, column, like
from pyr_ch6.rbase.tidy.groups import (
    Group,
    combined,
    each_group,
    flat,
    grouped_by,
    is_rowwise,
    members,
    numbered,
    per_row,
    results,
    rows_of,
    to_size,
)
from pyr_ch6.rbase.tidy.rows import arrange, descending
from pyr_ch6.rbase.tidy.selecting import chosen_names, groups_of, relocate
from pyr_ch6.rbase.vectors.operators import and_, or_
from pyr_ch6.rbase.vectors.reductions import sum_
from pyr_ch6.runtime.errors import InputError

__all__ = [
    "across",
    "add_count",
    "count",
    "distinct",
    "group_by",
    "grouping_by",
    "if_all",
    "if_any",
    "mutate",
    "pull",
    "rowwise",
    "summarise",
    "tally",
    "transmute",
    "ungroup",
]  # fmt: skip


def across(columns: Any, functions: Any, names: str | None = None, scoped: bool = False) -> Callable[[Group], Any]:
    """Apply a function, or each in a dict, to the chosen columns. ``scoped`` names and orders as ``mutate_at`` does."""
    by_name = functions if isinstance(functions, dict) else {"1": functions}
    known: dict[int, list[str]] = {}

    def apply(group: Group) -> dict[str, Any]:
        if id(group.frame) not in known:
            known.clear()
            known[id(group.frame)] = chosen_names(group.frame.drop(columns=list(groups_of(group.frame))), [columns])
        chosen = known[id(group.frame)]
        pairs = [(name, key) for name in chosen for key in by_name]
        layout = names or ("{.col}_{.fn}" if isinstance(functions, dict) else "{.col}")
        if scoped and isinstance(functions, dict):
            pairs = [(name, key) for key in by_name for name in chosen]
            layout = "{.fn}" if len(chosen) == 1 else layout
        layout = layout.replace("{.", "{")
        if "{" in layout.replace("{col}", "").replace("{fn}", ""):
            raise InputError(f"In the names {names!r}, only {{.col}} and {{.fn}} are filled in.")
        return {layout.format(col=name, fn=key): by_name[key](group[name]) for name, key in pairs}

    return apply


def _joined_tests(join: Callable[[Any, Any], Any], start: bool, columns: Any, test: Any) -> Callable[[Group], Any]:
    def apply(group: Group) -> Any:
        truth = start
        for each in across(columns, test)(group).values():
            truth = join(truth, each)
        return truth

    return apply


def if_any(columns: Any, test: Any) -> Callable[[Group], Any]:
    """Whether any of the chosen columns passes a test, row by row."""
    return _joined_tests(or_, False, columns, test)


def if_all(columns: Any, test: Any) -> Callable[[Group], Any]:
    """Whether all of the chosen columns pass a test, row by row."""
    return _joined_tests(and_, True, columns, test)


def _mutated(frame: pd.DataFrame, items: Sequence[Item]) -> tuple[pd.DataFrame, list[str]]:
    rows, made = members(frame), []
    for name, given, label in items:
        groups, frame = each_group(frame, rows), frame.copy(deep=False)
        for title, values in results(name, label, given, groups):
            if values[0] is None:
                frame = frame.drop(columns=title, errors="ignore")
            else:
                frame[title] = per_row(values, rows, title)
                made.append(title)
    return frame, [name for name in dict.fromkeys(made) if name in frame.columns]


def mutate(frame: pd.DataFrame, /, *items: Any, before: Any = None, after: Any = None, **named: Any) -> pd.DataFrame:
    """Add or replace columns, one after another and within the groups. None removes one."""
    changed, names = _mutated(frame, dots(items, named))
    if before is None and after is None:
        return changed
    return relocate(changed, [name for name in names if name not in frame.columns], before=before, after=after)


def grouping_by(frame: pd.DataFrame, by: Any, verb: Callable[..., pd.DataFrame], /, *items: Any, **named: Any) -> Any:
    """A verb with dplyr's ``.by``: grouped for this step alone, the groups in order of appearance."""
    if groups_of(frame):
        raise InputError(".by needs a frame without groups.")
    keys, place = chosen_names(frame, [by]), "<place>"
    marked = frame.assign(**{place: pd.factorize(numbered(frame, keys))[0]})
    result = pd.DataFrame(verb(grouped_by(marked, [place, *keys]), *items, **named)).drop(columns=place)
    if frame.index.dtype.kind not in "iu" and verb is not summarise:
        if len(result) != len(frame):
            raise InputError(".by is offered here for frames without row names. Use group_by.")
        result.index = frame.index
    return like(frame, result)


def _with_columns(frame: pd.DataFrame, items: Sequence[Item]) -> tuple[pd.DataFrame, list[str]]:
    """An unnamed string is a column that is there already."""
    names = []
    for item in items:
        if item.name is None and item.label is None and isinstance(item.value, str):
            names.append(column_names(frame)[position_of(frame, item.value)])
        else:
            frame, made = _mutated(frame, [item])
            names += made
    return frame, list(dict.fromkeys(names))


def transmute(frame: pd.DataFrame, /, *items: Any, **named: Any) -> pd.DataFrame:
    """As ``mutate``, but keep only these columns and the groups."""
    changed, names = _with_columns(frame, dots(items, named))
    return changed[[name for name in groups_of(frame) if name not in names] + names]


def group_by(frame: pd.DataFrame, /, *items: Any, add: bool = False, **named: Any) -> Tibble:
    """Make later verbs work within each combination of these columns."""
    before = groups_of(frame) if add else ()
    changed, names = _with_columns(ungroup(frame), dots(items, named))
    return grouped_by(changed, [*before, *names])


@r_function("ungroup", package="dplyr", gives="same")
def ungroup(x: pd.DataFrame) -> pd.DataFrame:
    """Without groups."""
    return grouped_by(x, ()) if groups_of(x) or is_rowwise(x) else x


@r_function("rowwise", package="dplyr", gives="frame")
def rowwise(data: pd.DataFrame) -> Tibble:
    """Make later verbs work on each row by itself."""
    return grouped_by(data, [*groups_of(data), EACH_ROW])


def summarise(frame: pd.DataFrame, /, *items: Any, groups: str = "drop_last", **named: Any) -> pd.DataFrame:
    """One row for each group. The last of the grouping columns then stops grouping."""
    keys, rows = groups_of(frame), members(frame)
    parts = each_group(frame, rows)
    columns = {key: column_named(frame, key).take(np.array([own[0] for own in rows if len(own)], int)) for key in keys}
    n_rows = len(rows) if len(frame) or not keys else 0
    for name, given, label in dots(items, named):
        for title, values in list(results(name, label, given, parts)):
            for part, each in zip(parts, values, strict=True):
                part.made[title] = to_size(each, 1, title)
            columns[title] = combined([flat(each, title) for each in values], title).at(np.arange(n_rows))
    result = frame_of(list(columns), list(columns.values()), pd.RangeIndex(n_rows))
    kept = {"drop_last": keys if is_rowwise(frame) else keys[:-1], "drop": (), "keep": keys}
    return grouped_by(result, kept[choice_of(groups, ".groups", list(kept))]) if isinstance(frame, Tibble) else result


def tally(frame: pd.DataFrame, wt: Any = None, sort: bool = False, name: str | None = None) -> pd.DataFrame:
    """The number of rows, or the sum of ``wt``, in each group."""
    if name is None:
        name = next("n" * k for k in range(1, frame.shape[1] + 2) if "n" * k not in groups_of(frame))

    def total(group: Group) -> Any:
        return np.int64(len(group)) if wt is None else sum_(group[wt] if isinstance(wt, str) else wt(group), na_rm=True)

    result = summarise(frame, Item(name, total))
    return arrange(result, descending(name)) if sort else result


def count(
    frame: pd.DataFrame, /, *items: Any, wt: Any = None, sort: bool = False, name: str | None = None, **named: Any
) -> pd.DataFrame:
    """The number of rows with each combination of these columns."""
    return like(frame, pd.DataFrame(tally(group_by(frame, *dots(items, named), add=True), wt, sort, name)))


def add_count(frame: pd.DataFrame, /, *items: Any, name: str = "n", **named: Any) -> pd.DataFrame:
    """Add a column with the number of rows that share these columns."""
    while name in frame.columns and set(name) == {"n"}:
        name += "n"
    counted = pd.DataFrame(mutate(group_by(frame, *dots(items, named), add=True), Item(name, len)))
    return like(frame, counted if frame.index.dtype.kind in "iu" else counted.set_axis(frame.index))


def distinct(frame: pd.DataFrame, /, *items: Any, keep_all: bool = False, **named: Any) -> pd.DataFrame:
    """The first row with each combination of these columns, or of all."""
    changed, names = _with_columns(ungroup(frame), dots(items, named))
    names = [name for name in groups_of(frame) if name not in names] + names if names else column_names(frame)
    firsts = np.sort(np.unique(numbered(changed, names), return_index=True)[1])
    return like(frame, rows_of(changed if keep_all or not (items or named) else changed[names], firsts))


def pull(frame: pd.DataFrame, var: Any = -1) -> Any:
    """One column as a vector. A negative position counts from the right."""
    if isinstance(var, int | float) and var < 0:
        var += frame.shape[1] + 1
    names = chosen_names(frame, [var])
    if len(names) != 1:
        raise InputError(f"pull takes one column, not {len(names)}.")
    return column(frame, position_of(frame, names[0]))
