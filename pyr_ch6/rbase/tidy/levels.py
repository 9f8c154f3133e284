"""forcats' functions, which reorder, rename and merge a factor's levels."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import count_of, texts_of
from pyr_ch6.rbase.core.coercion import strings
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import declared
from pyr_ch6.rbase.core.values import Vector, vector
from pyr_ch6.rbase.vectors.factors import as_factor, factor, set_levels
from pyr_ch6.runtime.errors import InputError, warn

__all__ = ["fct_collapse", "fct_drop", "fct_infreq", "fct_inorder", "fct_lump", "fct_recode", "fct_relevel", "fct_rev"]


def _forcats(function: Any) -> Any:
    facts = {"package": "forcats", "gives": "vector", "mode": "factor", "r_names": {"old": ".f"}}
    return declared(function, function.__name__, function.__doc__, "", **facts)


def _read(old: Any) -> Vector:
    if vector(old).mode not in ("factor", "character"):
        raise InputError("forcats needs a factor or text. Convert it with factor().")
    return vector(as_factor(old))


def _counts(read: Vector) -> Any:
    return np.bincount(read.data[read.data >= 0], minlength=len(read.levels))


def _known(read: Vector, given: Any) -> list[str]:
    if unknown := [text for text in texts_of(given) if text not in read.levels]:
        warn(f"Unknown levels: {', '.join(map(str, unknown))}")
    return [text for text in texts_of(given) if text in read.levels]


@_forcats
def fct_rev(old: Any) -> Any:
    """The levels in reverse."""
    return factor(old, strings(_read(old).levels[::-1]))


@_forcats
def fct_drop(old: Any) -> Any:
    """Without unused levels."""
    return factor(_read(old))


@_forcats
def fct_infreq(old: Any) -> Any:
    """The commonest levels first."""
    read = _read(old)
    return factor(old, strings(read.levels)[np.argsort(-_counts(read), kind="stable")])


@_forcats
def fct_inorder(old: Any) -> Any:
    """The levels in the order in which they first occur."""
    read = _read(old)
    return factor(old, strings(read.levels)[pd.unique(np.append(read.data[read.data >= 0], range(len(read.levels))))])


@_forcats
def fct_relevel(old: Any, *levels: Any, after: Any = 0) -> Any:
    """Move some levels to the front, or behind ``after`` others."""
    read = _read(old)
    moved = [text for given in levels for text in _known(read, given)]
    others = [text for text in read.levels if text not in moved]
    place = count_of(min(after, len(others)), "after")
    return factor(old, strings([*others[:place], *moved, *others[place:]]))


@_forcats
def fct_recode(old: Any, /, *items: Any, **named: Any) -> Any:
    """Rename levels by ``new="old"``."""
    read, pairs = _read(old), dots(items, named)
    if any(pair.name in (None, "other_level", "group_other") for pair in pairs):
        raise InputError("This is offered with pairs of the form new = old alone.")
    new_of = {text: None if new == "NULL" else new for new, given, _ in pairs for text in _known(read, given)}
    return set_levels(read, strings(new_of.get(level, level) for level in read.levels))


@_forcats
def fct_collapse(old: Any, /, *items: Any, **named: Any) -> Any:
    """Merge levels by ``new=["old", "older"]``."""
    return fct_recode(old, *items, **named)


@_forcats
def fct_lump(old: Any, n: Any) -> Any:
    """Keep the ``n`` commonest levels and any that tie with them, and merge the rest as "Other"."""
    read = _read(old)
    counts = _counts(read)
    is_kept = (counts > counts[:, None]).sum(axis=1) < count_of(n, "n")
    if is_kept.all():
        return as_factor(old)
    kept = [level for level, keeps in zip(read.levels, is_kept, strict=True) if keeps and level != "Other"]
    return factor(set_levels(read, np.where(is_kept, strings(read.levels), "Other")), strings([*kept, "Other"]))
