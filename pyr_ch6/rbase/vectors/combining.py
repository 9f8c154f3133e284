"""Make vectors and lists out of others."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import count_of, flag_of
from pyr_ch6.rbase.core.coercion import as_mode, items_of, joined, named_by
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import NULL, Vector, is_atomic, is_frame, is_list, list_value, value, vector
from pyr_ch6.rbase.vectors.indexing import take

__all__ = ["append", "c", "unlist"]


def _under(prefix: str | None, names: list[Any] | None, count: int, is_list: bool = False) -> list[Any] | None:
    """The names of an item's elements once it is spliced in: a, or a1 and a2, or a.x and a.y."""
    if not prefix:
        return names
    own = names or [""] * count
    is_alone = (own.count("") if is_list else count) == 1
    return [f"{prefix}.{name}" if name else prefix if is_alone else f"{prefix}{k}" for k, name in enumerate(own, 1)]


def _end_to_end(names: Sequence[list[Any] | None], counts: Sequence[int]) -> list[Any] | None:
    if not any(names):
        return None
    return [name for own, count in zip(names, counts, strict=True) for name in own or [""] * count]


def _leaves(items: Sequence[Any], names: Sequence[Any] | None, named: bool) -> tuple[list[Vector], list[Any] | None]:
    """Every vector inside these items, and the names of all their elements."""
    leaves, all_names, counts = [], [], []
    for item, prefix in zip(items, names or [None] * len(items), strict=True):
        if is_list(item) or is_frame(item):
            inner, inner_names = _leaves(*items_of(item), named)
        else:
            inner = [vector(item)]
            inner_names = inner[0].names if named else None
        leaves += inner
        counts.append(sum(map(len, inner)))
        all_names.append(_under(prefix, inner_names, counts[-1], is_list(item)) if named else None)
    return leaves, _end_to_end(all_names, counts)


def _is_factor(x: Any) -> bool:
    return isinstance(getattr(x, "dtype", None), pd.CategoricalDtype) or getattr(x, "mode", None) == "factor"


def spliced(items: Sequence[Any], names: Sequence[Any] | None, recursive: bool, use_names: bool) -> Any:
    if recursive or all(map(is_atomic, items)):
        leaves, all_names = _leaves(items, names, use_names)
        return (
            None if all(leaf is NULL for leaf in leaves) else value(replace(joined(leaves), index=named_by(all_names)))
        )
    items = [as_mode(vector(item), "integer") if _is_factor(item) else item for item in items]
    opened = [
        items_of(item) if is_atomic(item) or is_list(item) or is_frame(item) else ([item], None) for item in items
    ]
    prefixes = names or [None] * len(items)
    inner_names = [_under(prefix, own, len(inner)) for prefix, (inner, own) in zip(prefixes, opened, strict=True)]
    all_names = _end_to_end(inner_names, [len(inner) for inner, _ in opened]) if use_names else None
    return list_value([item for inner, _ in opened for item in inner], all_names)


@r_function("c")
def c(*items: Any, recursive: Any = False, use_names: Any = True, **named: Any) -> Any:
    """Join values into one vector of the widest mode, or into a list if any is a list."""
    given = dots(items, named)
    is_factors = bool(given) and _is_factor(given[0].value)
    if is_factors:  # R chooses the method by the first argument.
        given = [item for item in given if item.value is not None]
    return spliced(
        [item.value for item in given],
        [item.name for item in given],
        is_factors or flag_of(recursive),
        flag_of(use_names),
    )


@r_function("unlist")
def unlist(x: Any, recursive: Any = True, use_names: Any = True) -> Any:
    """Flatten a list or a data frame into one vector."""
    return x if is_atomic(x) else spliced(*items_of(x), flag_of(recursive), flag_of(use_names))


@r_function("list", gives="list")
def list_(*items: Any, **named: Any) -> Any:
    """A tuple or, with names, a dict."""
    given = dots(items, named)
    return list_value([item.value for item in given], [item.name for item in given])


@r_function("append")
def append(x: Any, values: Any, after: Any = None) -> Any:
    """Add values at the end, or after a position."""
    length = len(vector(x)) if is_atomic(x) else len(items_of(x)[0])
    cut = length if after is None else count_of(after, "after")
    if cut >= length:
        return c(x, values)
    return c(take(x, np.arange(cut) + 1), values, take(x, np.arange(cut, length) + 1)) if cut else c(values, x)
