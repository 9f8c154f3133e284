"""Make and recode factors. The rules are those that formulas use."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.frames.contrasts import Contrast
from pyr_ch6.frames.functions.factors import crossed, cut_at, even_breaks, relabelled, with_first_level
from pyr_ch6.frames.values import Factor, Numbers, text_from
from pyr_ch6.rbase.core import values
from pyr_ch6.rbase.core.arguments import count_of, flag_of, function_of, texts_of
from pyr_ch6.rbase.core.coercion import (
    MODES,
    as_formula_factor,
    atomic,
    codes_among,
    frame_like,
    items_of,
    numeric,
    shaped,
    strings,
)
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import NA, Vector, is_atomic, is_frame, is_list, vector
from pyr_ch6.rbase.vectors.operators import matches
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "as_factor", "as_ordered", "contrasts", "cut", "droplevels", "factor", "gl", "interaction", "levels", "nlevels",
    "ordered", "relevel", "reorder", "set_levels",
]  # fmt: skip


def _value(made: Factor, like: Vector | None = None) -> Any:
    """``like`` gives its names, or the rows that it came from."""
    return values.value(
        Vector(made.codes, "factor", made.levels, made.ordered, None if like is None else like.flat().index)
    )


def _rows_of(x: Vector) -> Vector | None:
    return x if x.names is None else None


def _read(x: Any, function: str) -> Factor:
    if not is_atomic(x) or vector(x).mode != "factor":
        raise InputError(f"{function} needs a factor. Convert it with factor().")
    return as_formula_factor(vector(x))


@r_function("factor", gives="vector", mode="factor")
def factor(x: Any = None, levels: Any = None, labels: Any = None, exclude: Any = NA, ordered: Any = None) -> Any:
    """A factor. Its levels are by default the distinct values, in R's order."""
    read = atomic(x)
    if levels is not None and read.mode in MODES[:2] and atomic(levels).mode in MODES[:3]:
        # These match as numbers, so that TRUE is the level 1. Doubles match by their text.
        given = atomic(levels).bare()
        read = replace(given.at(matches(read, given)), index=read.flat().index)
    texts = list(as_formula_factor(read).drop_unused().levels) if levels is None else texts_of(levels)
    excluded = set(texts_of(exclude))
    if None not in excluded and (None in texts if levels is not None else read.missing().any()):
        raise InputError("A factor cannot have NA as a level. Replace the missing values with a label first.")
    kept = [text for text in texts if text not in excluded]
    if len(set(kept)) < len(kept):
        raise InputError("levels must not repeat.")
    made = Factor(codes_among(read, kept), tuple(kept), read.ordered if ordered is None else flag_of(ordered))
    return _value(made if labels is None else relabelled(made, texts_of(labels)), read)


@r_function("as.factor", gives="vector", mode="factor")
def as_factor(x: Any) -> Any:
    """A factor as it is, with any unused levels; anything else as ``factor`` makes it."""
    read = atomic(x)
    return _value(as_formula_factor(read), read)


@r_function("ordered", gives="vector", mode="factor")
def ordered(x: Any = None, levels: Any = None, labels: Any = None, exclude: Any = NA) -> Any:
    """An ordered factor."""
    return factor(x, levels, labels, exclude, ordered=True)


@r_function("as.ordered", gives="vector", mode="factor")
def as_ordered(x: Any) -> Any:
    """An ordered factor as it is; anything else as ``ordered`` makes it."""
    return as_factor(x) if atomic(x).ordered else ordered(x)


@r_function("levels")
def levels(x: Any) -> Any:
    """A factor's levels, or NULL."""
    return strings(read.levels) if is_atomic(x) and (read := vector(x)).mode == "factor" else None


@r_function("nlevels", gives="scalar", mode="integer", complete=True)
def nlevels(x: Any) -> Any:
    """The number of levels."""
    return np.int64(len(vector(levels(x))))


@r_function("levels<-")
def set_levels(x: Any, value: Any) -> Any:
    """Rename the levels in order, merging those named alike. A list names the old levels of each new one."""
    if is_frame(x) or (x is not None and is_atomic(x) and vector(x).mode != "factor"):
        warn("This is no factor, so setting its levels changes no value, as in R. Convert it with factor() first.")
        return x
    old = _read(x, "levels<-")
    if isinstance(value, dict):
        new_of = {level: str(new) for new, group in value.items() for level in texts_of(group)}
        renamed, new_levels = [new_of.get(level) for level in old.levels], list(map(str, value))
    else:
        renamed = new_levels = texts_of(value)
    if len(renamed) < len(old.levels):
        raise InputError(f"There are {len(renamed)} names for {len(old.levels)} levels. Give one per level.")
    merged = tuple(level for level in dict.fromkeys(new_levels) if level is not None)
    return _value(Factor(Factor(old.codes, tuple(renamed)).codes_among(merged), merged, old.ordered), vector(x))  # type: ignore[arg-type]


@r_function("droplevels", gives="same")
def droplevels(x: Any, exclude: Any = NA) -> Any:
    """Drop the unused levels of a factor, or of every factor in a frame."""
    if is_frame(x):
        return frame_like(x, [item if levels(item) is None else droplevels(item, exclude) for item in items_of(x)[0]])
    _read(x, "droplevels")
    return factor(x, exclude=[None, *texts_of(exclude)])


@r_function("relevel", package="stats", gives="vector", mode="factor")
def relevel(x: Any, ref: Any) -> Any:
    """Make one level, given by name or number, the first."""
    first = vector(ref)
    chosen = text_from(texts_of(first)) if first.mode in ("character", "factor") else Numbers(first.data)
    return _value(with_first_level(_read(x, "relevel"), chosen), vector(x))


@r_function("reorder", package="stats", gives="vector", mode="factor", r_names={"by": "X", "fun": "FUN"})
def reorder(
    x: Any, by: Any, fun: Any = "mean", *others: Any, order: Any = None, decreasing: Any = False, **named: Any
) -> Any:
    """Sort the levels by a summary of another vector."""
    groups, read = as_formula_factor(vector(x)), vector(by)
    if len(read) != len(groups):
        raise InputError(f"reorder has {len(groups):,} labels for {len(read):,} values.")
    summarise: Callable[..., Any] = function_of(fun)
    parts = [np.flatnonzero(groups.codes == k) for k in range(len(groups.levels))]
    scores = numeric(
        atomic(tuple(summarise(values.value(read.at(p)), *others, **named) if len(p) else NA for p in parts))
    ).data
    made = groups.keep_levels(np.argsort(-scores if flag_of(decreasing) else scores, kind="stable"))
    return _value(made if order is None else replace(made, ordered=flag_of(order)), vector(x))


@r_function("cut", gives="vector", r_names={"ordered_result": "ordered_result"})
def cut(
    x: Any,
    breaks: Any,
    labels: Any = None,
    include_lowest: Any = False,
    right: Any = True,
    dig_lab: Any = 3,
    ordered_result: Any = False,
) -> Any:
    """The interval that each number falls in, given the breaks or how many intervals."""
    read, edges = numeric(x), numeric(breaks, "breaks").data
    if len(edges) == 1:
        if count_of(breaks, "The number of intervals") < 2:
            raise InputError("The number of intervals must be at least 2.")
        edges = even_breaks(read.data[~read.missing()], int(edges[0]))
    digits = count_of(dig_lab, "dig.lab")
    made = cut_at(read.data, np.sort(edges[~np.isnan(edges)]), flag_of(right), flag_of(include_lowest), digits)
    if labels is False:
        return values.value(Vector(made.float_codes() + 1, "integer"))
    if labels is not None:
        if len(texts_of(labels)) != len(made.levels):
            raise InputError(f"There are {len(texts_of(labels))} labels for {len(made.levels)} intervals.")
        made = relabelled(made, texts_of(labels))
    return _value(replace(made, ordered=flag_of(ordered_result)), _rows_of(read))


def grouping(items: Sequence[Any]) -> list[Factor]:
    """Factors of one length, from vectors or from one list or frame of them."""
    if len(items) == 1 and (is_list(items[0]) or is_frame(items[0])):
        items = items_of(items[0])[0]
    factors = [as_formula_factor(vector(item)) for item in items]
    if len({len(each) for each in factors}) != 1:
        raise InputError("The vectors to group by must be at least one, and of one length.")
    return factors


@r_function("interaction", gives="vector", mode="factor")
def interaction(*items: Any, drop: Any = False, sep: Any = ".", lex_order: Any = False, **named: Any) -> Any:
    """One factor for every combination of several."""
    made = crossed(grouping([item.value for item in dots(items, named)]), texts_of(sep)[0], flag_of(lex_order))
    return _value(made.drop_unused() if flag_of(drop) else made)


@r_function("gl", gives="vector", mode="factor", complete=True)
def gl(n: Any, k: Any, length: Any = None, labels: Any = None, ordered: Any = False) -> Any:
    """A factor of ``n`` levels, each repeated ``k`` times."""
    count, run = count_of(n, "n"), count_of(k, "k")
    texts = [str(level + 1) for level in range(count)] if labels is None else texts_of(labels)
    if len(set(texts)) < max(count, len(texts)):
        raise InputError(f"gl needs {count} distinct labels.")
    codes = np.arange(count * run if length is None else count_of(length, "length")) // run % count
    return _value(Factor(codes.astype(np.int32), tuple(texts), flag_of(ordered)))


@r_function("contrasts", package="stats", gives="matrix", mode="double", complete=True)
def contrasts(x: Any) -> Any:
    """The columns by which a model codes each level."""
    coded = _read(factor(x, [False, True]) if vector(x).mode == "logical" else x, "contrasts")
    if len(coded.levels) < 2:
        raise InputError("Contrasts need a factor with two or more levels.")
    titles, weights = zip(*Contrast("poly" if coded.ordered else "treatment").columns(coded.levels), strict=True)
    cells = np.column_stack([np.arange(len(coded.levels)) == w if isinstance(w, int) else w for w in weights])
    side = None if coded.ordered else values.labels(coded.levels)
    return values.value(shaped(cells.astype(float), "double", side, values.labels(titles)))
