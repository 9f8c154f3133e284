"""The apply family, and other functions that take a function."""

import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.frames.values import Factor
from pyr_ch6.rbase.core.arguments import count_of, flag_of, function_of, texts_of
from pyr_ch6.rbase.core.coercion import (
    MODES,
    as_mode,
    atomic,
    cells_of,
    grid_of,
    items_of,
    joined,
    named_by,
    numeric,
    shaped,
    sides_of,
    stored_as,
    unfactored,
)
from pyr_ch6.rbase.core.items import Item, dots
from pyr_ch6.rbase.core.registry import HELPERS, r_function
from pyr_ch6.rbase.core.values import (
    NA,
    Vector,
    is_atomic,
    is_frame,
    is_list,
    labels,
    list_names,
    list_value,
    value,
    vector,
)
from pyr_ch6.rbase.vectors.assignment import put
from pyr_ch6.rbase.vectors.attributes import length, names, shape_of
from pyr_ch6.rbase.vectors.combining import spliced
from pyr_ch6.rbase.vectors.factors import grouping
from pyr_ch6.rbase.vectors.indexing import take
from pyr_ch6.rbase.vectors.operators import not_
from pyr_ch6.rsyntax.matching import DOTS
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "apply", "ave", "combn", "do_call", "identity", "keep_where", "lapply", "mapply", "negated", "reduce", "replicate",
    "sapply", "tapply", "vapply", "vectorize",
]  # fmt: skip

_MOST_CHOICES = 10_000_000
# Our names keep clear of those that a script passes on to its function, such as x.
_NAMES = {"over": "X", "function": "FUN", "use_names": "USE.NAMES"}


def _caller(what: Any) -> Callable[[Sequence[Item]], Any]:
    """Call a function with arguments that may bear R's names."""
    function = function_of(what)
    known = next((helper.parameters for helper in HELPERS.values() if helper.function is function), {})
    has_dots = DOTS in known and known[DOTS].kind is inspect.Parameter.VAR_POSITIONAL
    collects = has_dots and next(iter(known)) == DOTS

    def call(arguments: Sequence[Item]) -> Any:
        positional, named = [], {}
        for item in arguments:
            own = [p.name for key, p in known.items() if key != DOTS and item.name in (key, p.name)]
            if not item.name:
                positional.append(item.value)
            elif collects and not own:
                positional.append(item)
            else:
                named[own[0] if own else item.name.replace(".", "_")] = item.value
        return _by_r_rules(function, positional, named)

    return call


def _by_r_rules(function: Callable[..., Any], positional: list[Any], named: dict[str, Any]) -> Any:
    """R matches names first, and gives the unnamed arguments to the parameters that are left."""
    code = getattr(function, "__code__", None)
    if not (named and code):
        return function(*positional, **named)
    leading = []
    for name in code.co_varnames[: code.co_argcount]:
        if positional:
            leading.append(named.pop(name) if name in named else positional.pop(0))
    return function(*leading, *positional, **named)


def _results(items: Iterable[Any], function: Any, others: Sequence[Any], named: dict[str, Any]) -> list[Any]:
    call, extra = _caller(function), dots(others, named)
    return [call([Item(None, item), *extra]) for item in items]


def _result_names(over: Any, own: list[Any] | None, use_names: Any) -> list[Any] | None:
    is_text = own is None and is_atomic(over) and vector(over).mode == "character"
    return texts_of(over) if is_text and flag_of(use_names) else own


def _as_columns(results: Sequence[Any]) -> Vector:
    if not all(map(is_atomic, results)):
        raise InputError("The results are lists, which R would put in a matrix. Use lapply(), or return vectors.")
    return unfactored(joined([vector(result) for result in results]))


def _simplified(results: list[Any], result_names: list[Any] | None) -> Any:
    sizes = {int(length(result)) for result in results}
    if sizes == {1} and all(is_atomic(result) or is_list(result) or is_frame(result) for result in results):
        return spliced(results, result_names, recursive=False, use_names=True)
    if len(sizes) != 1 or sizes <= {0, 1}:
        return list_value(results, result_names)
    every = _as_columns(results)
    cells = every.data.reshape((-1, len(results)), order="F")
    return value(shaped(cells, every.mode, named_by(names(results[0])), named_by(result_names)))


@r_function("lapply", gives="list", r_names=_NAMES)
def lapply(over: Any, function: Any, *others: Any, **named: Any) -> Any:
    """A list of the function's result for each element, item or column."""
    items, item_names = items_of(over)
    return list_value(_results(items, function, others, named), item_names)


@r_function("sapply", r_names=_NAMES)
def sapply(over: Any, function: Any, *others: Any, simplify: Any = True, use_names: Any = True, **named: Any) -> Any:
    """Like ``lapply``, but results of one length make a vector or a matrix."""
    items, item_names = items_of(over)
    finish = _simplified if flag_of(simplify, "simplify") else list_value
    return finish(_results(items, function, others, named), _result_names(over, item_names, use_names))


@r_function("vapply", r_names=_NAMES | {"template": "FUN.VALUE"})
def vapply(over: Any, function: Any, template: Any, *others: Any, use_names: Any = True, **named: Any) -> Any:
    """Like ``sapply``, but each result must have the template's length and mode."""
    (items, item_names), wanted = items_of(over), vector(template)
    results = [vector(result) for result in _results(items, function, others, named)]
    allowed = ["character"] if wanted.mode == "character" else MODES[: MODES.index(wanted.mode) + 1]
    if wanted.dim or any(
        len(result) != len(wanted) or result.mode.replace("factor", "integer") not in allowed for result in results
    ):
        raise InputError(f"Each result must be a vector of {len(wanted)} {wanted.mode} value(s).")
    data = np.concatenate([wanted.data[:0], *(stored_as(result, wanted.mode) for result in results)])
    columns = named_by(_result_names(over, item_names, True)) if flag_of(use_names) else None
    if len(wanted) == 1:
        return value(Vector(data, wanted.mode, index=columns))
    rows = named_by(wanted.names or (results[0].names if results else None)) if flag_of(use_names) else None
    return value(shaped(data.reshape((len(wanted), len(results)), order="F"), wanted.mode, rows, columns))


@r_function("mapply", r_names=_NAMES | {"more_args": "MoreArgs", "simplify": "SIMPLIFY"})
def mapply(
    function: Any, *items: Any, more_args: Any = None, simplify: Any = True, use_names: Any = True, **named: Any
) -> Any:
    """Call a function on the first elements of each argument, then on the second ones, and so on."""
    given, call = dots(items, named), _caller(function)
    opened = [items_of(item.value) for item in given]
    sizes = [len(elements) for elements, _ in opened]
    count = max(sizes) if sizes and all(sizes) else 0
    if count and any(count % size for size in sizes):
        warn("longer argument not a multiple of length of shorter")
    results = [
        call(
            [
                *(Item(item.name, own[k % len(own)]) for item, (own, _) in zip(given, opened, strict=True)),
                *_arguments(more_args),
            ]
        )
        for k in range(count)
    ]
    found = _result_names(given[0].value, opened[0][1], True) if count and flag_of(use_names) else None
    return (_simplified if flag_of(simplify) else list_value)(results, found and found + [None] * (count - len(found)))


@r_function("Map", gives="list", r_names={"function": "f"})
def map_(function: Any, *items: Any, **named: Any) -> Any:
    """``mapply`` that always gives a list."""
    return mapply(function, *items, simplify=False, **named)


@r_function("replicate", r_names={"function": "expr"})
def replicate(n: Any, function: Callable[[], Any], simplify: Any = True) -> Any:
    """Call a function of no arguments ``n`` times, and simplify as ``sapply`` does."""
    results = [function() for _ in range(count_of(n, "n"))]
    shapes = {shape_of(result) for result in results}
    if simplify is True and len(shapes) == 1 and len(shape := shapes.pop() or ()) > 1:
        every = _as_columns(results)
        return value(
            shaped(every.data.reshape((*shape, -1), order="F"), every.mode, *sides_of(vector(results[0])), None)
        )
    return _simplified(results, None) if flag_of(simplify) else tuple(results)


@r_function("apply", r_names=_NAMES | {"margin": "MARGIN"})
def apply(over: Any, margin: Any, function: Any, *others: Any, simplify: Any = True, **named: Any) -> Any:
    """The function's result for each row (margin 1) or column (margin 2). Longer results become columns."""
    read = cells_of(over)
    axes = [int(axis) - 1 for axis in numeric(margin, "MARGIN").data]
    if read.dim is None or not set(axes) <= set(range(len(read.dim))) or not len(read):
        raise InputError("apply needs a matrix or a data frame that has cells, and a MARGIN among its dimensions.")
    rest, sides = [axis for axis in range(len(read.dim)) if axis not in axes], sides_of(read)
    shape, inner = [read.dim[axis] for axis in axes], [sides[axis] for axis in rest]
    cells = grid_of(read).transpose(axes[::-1] + rest).reshape(-1, *(read.dim[axis] for axis in rest))
    index = inner[0].rename(None) if len(rest) == 1 and inner[0] is not None else None
    slices = (
        shaped(part, read.mode, *inner) if len(rest) > 1 else Vector(part, read.mode, index=index, is_scalar=not rest)
        for part in (cells if rest else cells[:, None])
    )
    results = _results(map(value, slices), function, others, named)
    outer_sides, sizes = [sides[axis] for axis in axes], {int(length(result)) for result in results}
    if len(sizes) > 1 or not all(map(is_atomic, results)) or not flag_of(simplify):
        if len(axes) > 1:
            raise InputError("Over several margins, each result must be a vector of one length.")
        return list_value(results, None if outer_sides[0] is None else outer_sides[0].tolist())
    if sizes == {0}:
        return spliced(results, None, recursive=False, use_names=False)
    every = joined([vector(result) for result in results])
    if sizes == {1} and len(axes) == 1:
        return value(replace(every, index=None if outer_sides[0] is None else outer_sides[0].rename(None)))
    every = unfactored(every)
    if sizes != {1}:
        own = [vector(result).names for result in results]
        title = getattr(inner[0], "name", None) if len(rest) == 1 and len(own[0] or ()) == read.dim[rest[0]] else None
        first = labels(own[0], title) if own[0] and own.count(own[0]) == len(own) else None
        shape, outer_sides = [-1, *shape], [first, *outer_sides]
    return value(shaped(every.data.reshape(shape, order="F"), every.mode, *outer_sides))


def _groups(factors: Sequence[Factor], count: int) -> dict[int, Array]:
    """The positions in each combination of levels that occurs, with the first factor changing fastest."""
    if len(factors[0]) != count:
        raise InputError(f"There are {count:,} values, but {len(factors[0]):,} labels to group them by.")
    known = np.flatnonzero(np.all([factor.codes >= 0 for factor in factors], axis=0))
    if not len(known):
        return {}
    cells = np.ravel_multi_index([f.codes[known] for f in factors], [len(f.levels) for f in factors], order="F")
    order = np.argsort(cells, kind="stable")
    found, starts = np.unique(cells[order], return_index=True)
    return dict(zip(found.tolist(), np.split(known[order], starts[1:]), strict=True))


@r_function("tapply", r_names=_NAMES | {"index": "INDEX"})
def tapply(
    over: Any, index: Any, function: Any, *others: Any, default: Any = NA, simplify: Any = True, **named: Any
) -> Any:
    """The function's result for each group, or for each combination of groups."""
    factors, read = grouping([index]), vector(over).flat()
    groups = _groups(factors, len(read))
    results = _results((value(read.at(found)) for found in groups.values()), function, others, named)
    titles = (None if is_atomic(index) else list_names(index)) or [""] * len(factors)
    sides = [labels(factor.levels, title) for factor, title in zip(factors, titles, strict=True)]
    shape = [len(side) for side in sides]
    if not (flag_of(simplify) and all(is_atomic(result) and length(result) == 1 for result in results)):
        if len(factors) > 1:
            raise InputError("With several groupings, each result must be one value. Try aggregate().")
        result_of = dict(zip(groups, results, strict=True))
        return list_value([result_of.get(k) for k in range(shape[0])], factors[0].levels)
    every = joined([vector(default), *map(vector, results)])
    source = np.zeros(count_of(np.prod(shape, dtype=float), "The number of groups"), dtype=np.intp)
    source[list(groups)] = np.arange(len(groups)) + 1
    return value(shaped(every.data[source].reshape(shape, order="F"), every.mode, *sides))


@r_function("ave", package="stats", r_names=_NAMES)
def ave(x: Any, *groups: Any, function: Any = "mean") -> Any:
    """Each element replaced by the function's result for its group."""
    read = vector(x)
    found = list(_groups(grouping(groups), len(read)).values()) if groups else [np.arange(len(read))]
    results = [vector(result) for result in _results((value(read.at(part)) for part in found), function, (), {})]
    if not results:
        return x
    filled = [
        result.bare().at(np.arange(len(part)) % max(len(result), 1))
        for result, part in zip(results, found, strict=True)
    ]
    return put(x, np.concatenate(found) + 1, value=joined(filled))


@r_function("Reduce", r_names={"function": "f"})
def reduce(function: Any, x: Any, init: Any = ..., right: Any = False, accumulate: Any = False) -> Any:
    """Combine the items pairwise, from the left or the right."""
    combine, step = function_of(function), -1 if flag_of(right) else 1
    items = ([] if init is ... else [init]) + items_of(x)[0][::step]
    partial = items[:1]
    for item in items[1:]:
        partial.append(combine(*(partial[-1] if flag_of(accumulate) else partial.pop(), item)[::step]))
    if not (partial and flag_of(accumulate)):
        return partial[0] if partial else None
    return _simplified(partial[::step], None) if all(length(item) == 1 for item in partial) else tuple(partial[::step])


@r_function("Filter", r_names={"function": "f"})
def keep_where(function: Any, x: Any) -> Any:
    """The elements, items or columns for which the function is true."""
    truth = as_mode(atomic(spliced(_results(items_of(x)[0], function, (), {}), None, True, False)), "logical")
    return take(x, np.flatnonzero(truth.data == 1) + 1)


def _arguments(args: Any) -> list[Item]:
    items, item_names = items_of(args)
    return list(map(Item, item_names or [None] * len(items), items))


@r_function("do.call")
def do_call(what: Any, args: Any) -> Any:
    """Call a function with a list of its arguments."""
    if is_atomic(args):
        raise InputError("The arguments of do.call must be a list.")
    return _caller(what)(_arguments(args))


@r_function("Vectorize", r_names=_NAMES)
def vectorize(function: Any, vectorize_args: Any = None) -> Callable[..., Any]:
    """A function that calls this one for each element of its arguments."""
    signature = inspect.signature(function_of(function))
    chosen = [name.replace(".", "_") for name in texts_of(vectorize_args)] or list(signature.parameters)

    def vectorized(*positional: Any, **named: Any) -> Any:
        given = signature.bind(*positional, **named).arguments
        fixed = {name: argument for name, argument in given.items() if name not in chosen}
        return mapply(function, *(Item(name, given[name]) for name in given if name in chosen), more_args=fixed)

    return vectorized


@r_function("identity", "I")
def identity(x: Any) -> Any:
    """The value itself."""
    return x


@r_function("Negate", r_names={"function": "f"})
def negated(function: Any) -> Callable[..., Any]:
    """A function that gives the opposite of this one."""
    return lambda *positional, **named: not_(function_of(function)(*positional, **named))


@r_function("combn", package="utils", r_names=_NAMES)
def combn(x: Any, m: Any, function: Any = None, simplify: Any = True, *others: Any, **named: Any) -> Any:
    """Every choice of ``m`` elements, one in each column, or a function's result for each."""
    read, size = vector(x).bare(), count_of(m, "m")
    if len(read) == 1 and read.mode in ("integer", "double"):
        read = vector(np.arange(count_of(x, "x")) + 1)
    if not 0 < size <= len(read) or math.comb(len(read), size) > _MOST_CHOICES:
        raise InputError(f"m must be from 1 to {len(read)}, and give at most {_MOST_CHOICES:,} choices.")
    choices = (value(read.at(np.array(found))) for found in itertools.combinations(range(len(read)), size))
    results = _results(choices, function or identity, others, named)
    if not flag_of(simplify):
        return tuple(results)
    every = _as_columns(results)
    is_flat = function is not None and len(every) == len(results)
    return value(every if is_flat else shaped(every.data.reshape((-1, len(results)), order="F"), every.mode))
