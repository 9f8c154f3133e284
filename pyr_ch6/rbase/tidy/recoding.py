"""The tidyverse's functions of vectors."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import count_of, flag_of, number_of
from pyr_ch6.rbase.core.cells import text_array
from pyr_ch6.rbase.core.coercion import items_of, named_by, unfactored
from pyr_ch6.rbase.core.frame_parts import column_named, group_numbers
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import NA, Vector, is_frame, value, vector
from pyr_ch6.rbase.frames.data_frames import list_items
from pyr_ch6.rbase.tidy.groups import combined, flat, ranks, to_size
from pyr_ch6.rbase.vectors.assignment import put_field
from pyr_ch6.rbase.vectors.indexing import take
from pyr_ch6.rbase.vectors.operators import and_, equal, greater_equal, less_equal
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "between",
    "case_when",
    "coalesce",
    "dense_rank",
    "desc",
    "first",
    "if_else",
    "keep",
    "lag",
    "last",
    "lead",
    "min_rank",
    "n_distinct",
    "na_if",
    "nth",
    "ntile",
    "recode",
    "recode_factor",
    "replace_na",
    "row_number",
    "singles",
]  # fmt: skip


def _picked(options: list[Any], choice: Any, name: str, like: Any = None) -> Any:
    """For each row, its element of the option that ``choice`` numbers."""
    parts = [flat(NA if each is None else each, name) for each in options]
    for part in parts:
        to_size(part, len(choice), name)
    starts = np.cumsum([0, *map(len, parts)])
    steps = np.array([len(part) != 1 for part in parts])
    picked = combined(parts, name).at(starts[choice] + steps[choice] * np.arange(len(choice)))
    read = vector(like)
    return value(replace(picked, index=read.index, is_scalar=read.is_scalar) if len(read) == len(picked) else picked)


def _truth(condition: Any, name: str) -> Vector:
    read = vector(condition)
    if read.mode != "logical":
        raise InputError(f"{name} needs conditions, but got a {read.mode} vector.")
    return read


@r_function("if_else", package="dplyr", gives="atomic")
def if_else(condition: Any, true: Any, false: Any, missing: Any = None) -> Any:
    """As ``ifelse``, but factors stay factors, and text and numbers do not mix."""
    truth = _truth(condition, "if_else").data
    return _picked([true, false, missing], np.where(np.isnan(truth), 2, truth == 0), "if_else", condition)


def case_when(*cases: tuple[Any, Any], default: Any = None) -> Any:
    """For each row, the value of the first pair whose condition is TRUE."""
    lengths = {len(vector(each)) for case in cases for each in case} - {1}
    choice = np.full(max(lengths, default=1), len(cases))
    for k, (condition, _) in reversed(list(enumerate(cases))):
        choice[to_size(_truth(condition, "case_when"), len(choice), "A condition").data == 1] = k
    return _picked([*(each for _, each in cases), default], choice, "case_when")


@r_function("coalesce", package="dplyr", gives="atomic")
def coalesce(*items: Any) -> Any:
    """For each row, the first value that is not NA."""
    return case_when(*((~vector(item).missing(), item) for item in items))


@r_function("na_if", package="dplyr", gives="same")
def na_if(x: Any, y: Any) -> Any:
    """NA wherever ``x`` equals ``y``."""
    combined([vector(x), vector(y)], "na_if")
    return _picked([x, NA], (vector(equal(x, y)).data == 1).astype(int), "na_if", x)


@r_function("replace_na", package="tidyr", gives="same")
def replace_na(data: Any, replace: Any) -> Any:
    """Fill NA with a value or, in a frame, with a list's value for each column."""
    if is_frame(data):
        for name, filling, _ in list_items(replace):
            if name in data.columns:
                data = put_field(data, str(name), replace_na(column_named(data, name), filling))
        return data
    read, filling = vector(data), vector(replace)
    if not read.missing().any():
        return data
    if read.mode == "factor":
        if (level := text_array(filling)[0]) not in read.levels:
            raise InputError(f"The factor has no level {level!r}. Add it first, or use as.character.")
        filling = Vector(np.array([read.levels.index(level)]), "factor", read.levels, read.ordered)
    elif read.mode == "integer" and filling.mode == "double" and not filling.data[0] % 1:
        filling = filling.holding(filling.data, "integer")
    return _picked([read, filling], read.missing().astype(int), "replace_na", data)


def _recoded(x: Vector, pairs: list[Any], default: Any, missing: Any) -> Any:
    is_number = x.mode in ("integer", "double")
    keys = [float(name or k) if is_number else name for k, (name, _, _) in enumerate(pairs, 1)]
    if None in keys:
        raise InputError("recode needs a name on each new value, as in old = 'new'.")
    choice = np.where(x.missing(), len(keys) + 1, len(keys))
    for k, key in reversed(list(enumerate(keys))):
        choice[x.data == key] = k
    if default is None and pairs and (vector(pairs[0].value).mode == "character") != is_number:
        default = x
    elif default is None and (choice == len(keys)).any():
        warn("Values that recode does not replace become NA. Give them all, or .default.")
    return _picked([*(pair.value for pair in pairs), default, missing], choice, "recode", x)


_DOTTED = {"x": ".x", "default": ".default", "missing": ".missing", "ordered": ".ordered"}


@r_function("recode", package="dplyr", gives="atomic", r_names=_DOTTED)
def recode(x: Any, /, *items: Any, default: Any = None, missing: Any = None, **named: Any) -> Any:
    """Replace values, or a factor's levels, by name: ``old="new"``."""
    read, pairs = vector(x), dots(items, named)
    if read.mode == "logical":
        raise InputError("recode does not take logicals. Use if_else.")
    if read.mode != "factor":
        return _recoded(read, pairs, default, missing)
    levels = vector(_recoded(Vector(np.array(read.levels, dtype=object), "character"), pairs, default, None))
    if levels.mode != "character":
        return value(replace(levels.at(read.data), index=read.index))
    codes, merged = pd.factorize(levels.data)
    return value(replace(read, data=np.append(codes, -1)[read.data], levels=tuple(merged)))


@r_function("recode_factor", package="dplyr", gives="vector", mode="factor", r_names=_DOTTED)
def recode_factor(
    x: Any, /, *items: Any, default: Any = None, missing: Any = None, ordered: bool = False, **named: Any
) -> Any:
    """As ``recode``, but giving a factor with the levels in the order of the new values."""
    read = unfactored(vector(recode(x, *items, default=default, missing=missing, **named)))
    texts = text_array(read)
    given = [
        text for each in (*(pair.value for pair in dots(items, named)), default, missing) for text in text_array(each)
    ]
    rest = vector(x).levels or pd.unique(texts)
    levels = [level for level in dict.fromkeys([*given, *rest]) if level is not None and level in set(pd.unique(texts))]
    return pd.Series(pd.Categorical(texts, pd.Index(levels, dtype=str), ordered), read.index)


def keep(x: Any, test: Any, passing: bool = True) -> Any:
    """purrr's ``keep`` or, without ``passing``, ``discard``."""
    return take(x, np.array([flag_of(test(item), "The test") == passing for item in items_of(x)[0]], dtype=bool))


def singles(x: Any) -> Any:
    """A list of single values as a vector with the list's names, as ``map_dbl`` gives."""
    items, names = items_of(x)
    parts = [to_size(item, 1, "Each result") for item in items] or [vector(np.empty(0))]
    return value(replace(combined(parts, "The results"), index=named_by(names)))


@r_function("between", package="dplyr", gives="atomic", mode="logical")
def between(x: Any, left: Any, right: Any) -> Any:
    """Whether each value is from ``left`` to ``right``."""
    return and_(greater_equal(x, left), less_equal(x, right))


def _shifted(x: Any, by: int, default: Any) -> Any:
    read = vector(x).bare()
    positions = np.arange(len(read)) - by
    return _picked(
        [read.at(positions), default], ((positions < 0) | (positions >= len(read))).astype(int), "default", x
    )


@r_function("lag", package="dplyr", gives="atomic")
def lag(x: Any, n: Any = 1, default: Any = None) -> Any:
    """The value ``n`` rows earlier."""
    return _shifted(x, count_of(n, "n"), default)


@r_function("lead", package="dplyr", gives="atomic")
def lead(x: Any, n: Any = 1, default: Any = None) -> Any:
    """The value ``n`` rows later."""
    return _shifted(x, -count_of(n, "n"), default)


_NA_RM = {"na_rm": "na_rm"}


@r_function("nth", package="dplyr", gives="atomic", r_names=_NA_RM)
def nth(x: Any, n: Any, *, default: Any = None, na_rm: bool = False) -> Any:
    """One element. A negative position counts from the end."""
    read, position = flat(x, "x"), int(number_of(n, "n"))
    read = read.at(np.flatnonzero(~read.missing())) if na_rm else read
    position += len(read) if position < 0 else -1
    is_outside = not 0 <= position < len(read)
    return (
        default if is_outside and default is not None else value(replace(read.at(np.array([position])), is_scalar=True))
    )


@r_function("first", package="dplyr", gives="atomic", r_names=_NA_RM)
def first(x: Any, *, default: Any = None, na_rm: bool = False) -> Any:
    """The first element."""
    return nth(x, 1, default=default, na_rm=na_rm)


@r_function("last", package="dplyr", gives="atomic", r_names=_NA_RM)
def last(x: Any, *, default: Any = None, na_rm: bool = False) -> Any:
    """The last element."""
    return nth(x, -1, default=default, na_rm=na_rm)


@r_function("n_distinct", package="dplyr", gives="scalar", mode="integer", complete=True)
def n_distinct(*items: Any, na_rm: bool = False) -> Any:
    """The number of distinct values, or combinations."""
    keys = [ranks(each) for item in items for each in (items_of(item)[0] if is_frame(item) else [item])]
    numbers = group_numbers(keys, len(keys[0]))
    return np.int64(len(pd.unique(numbers[~np.isnan(keys).any(axis=0)] if na_rm else numbers)))


@r_function("desc", package="dplyr", gives="vector")
def desc(x: Any) -> Any:
    """Numbers that sort in the opposite order."""
    return -ranks(x)


def _ranked(x: Any, method: Any) -> Any:
    return value(Vector(pd.Series(ranks(x)).rank(method=method).to_numpy(), "integer", index=vector(x).index))


@r_function("min_rank", package="dplyr", gives="vector")
def min_rank(x: Any) -> Any:
    """Ranks, the lowest for ties."""
    return _ranked(x, "min")


@r_function("dense_rank", package="dplyr", gives="vector")
def dense_rank(x: Any) -> Any:
    """Ranks without gaps after ties."""
    return _ranked(x, "dense")


@r_function("row_number", package="dplyr", gives="vector")
def row_number(x: Any) -> Any:
    """Ranks, with ties in their old order."""
    return _ranked(x, "first")


@r_function("ntile", package="dplyr", gives="vector")
def ntile(x: Any, n: Any) -> Any:
    """Cut by rank into ``n`` bins whose sizes differ by one at most, the larger first."""
    read, n_bins = vector(row_number(x)), count_of(n, "n")
    size, n_larger = divmod(int((~read.missing()).sum()), n_bins)
    ends = np.cumsum(size + (np.arange(n_bins) < n_larger))
    return value(read.holding(np.where(read.missing(), np.nan, np.searchsorted(ends, read.data) + 1), "integer"))
