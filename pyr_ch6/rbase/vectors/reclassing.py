"""Set a value's class, length or attributes, as ``dput``'s output does."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core import values
from pyr_ch6.rbase.core.arguments import choice_of, count_of, texts_of
from pyr_ch6.rbase.core.classes import with_classes
from pyr_ch6.rbase.core.coercion import as_mode, items_of, stored
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.registry import Mode, r_function
from pyr_ch6.rbase.core.values import is_atomic, is_list, vector
from pyr_ch6.rbase.vectors.attributes import length, set_dim, set_dimnames, set_names, set_rownames
from pyr_ch6.rbase.vectors.factors import factor, set_levels
from pyr_ch6.rbase.vectors.indexing import take
from pyr_ch6.runtime.errors import InputError

__all__ = ["set_attr", "set_class", "set_length", "set_mode", "with_attributes"]

_MODES: dict[str, Mode] = {
    "numeric": "double",
    "double": "double",
    "integer": "integer",
    "logical": "logical",
    "character": "character",
}
_OLD_NAMES = {
    ".Names": "names",
    ".Dim": "dim",
    ".Dimnames": "dimnames",
    ".Label": "levels",
    "row_names": "row.names",
    "class_": "class",
}


@r_function("mode<-", "storage.mode<-")
def set_mode(x: Any, value: Any) -> Any:
    """Convert to numeric, integer, logical or character, keeping names and shape."""
    read, wanted = vector(x), choice_of(value, "A mode or class", list(_MODES))
    if read.mode == "factor":
        raise InputError("A factor's class or mode cannot be set. Use as.numeric() or as.character().")
    return values.value(as_mode(read, _MODES[wanted]))


@r_function("class<-")
def set_class(x: Any, value: Any) -> Any:
    """A list takes a class of the script's own. For a vector, it is like ``mode<-``."""
    if is_list(x):
        if built_in := {"data.frame", "factor", *_MODES}.intersection(texts_of(value)):
            raise InputError(f"A list cannot be given the class {built_in.pop()!r}. Convert it with an as. function.")
        return with_classes(x, texts_of(value))
    return x if texts_of(value) == ["numeric"] and vector(x).mode == "integer" else set_mode(x, value)


@r_function("length<-")
def set_length(x: Any, value: Any) -> Any:
    """Cut short, or pad with NA."""
    return take(values.value(vector(x).flat()) if is_atomic(x) else x, np.arange(count_of(value, "The length")) + 1)


@r_function("attr<-")
def set_attr(x: Any, which: Any, value: Any) -> Any:
    """Set names, dim, dimnames, row.names, levels or class."""
    setters = {
        "names": set_names,
        "dim": set_dim,
        "dimnames": set_dimnames,
        "row.names": set_rownames,
        "levels": set_levels,
        "class": set_class,
    }
    name = texts_of(which)[0]
    if name not in setters:
        raise InputError(f"The attribute {name!r} cannot be set: values here carry only {', '.join(setters)}.")
    return setters[name](x, value)


@r_function("structure", r_names={"data": ".Data"})
def with_attributes(data: Any, *items: Any, **named: Any) -> Any:
    """A value with attributes: enough for the vectors, factors, matrices and data frames that ``dput`` writes."""
    given = {_OLD_NAMES.get(item.name or "", item.name): item.value for item in dots(items, named)}
    classes = texts_of(given.pop("class", None))
    if "names" in given:
        data = set_names(data, given.pop("names"))
    if classes in (["factor"], ["ordered", "factor"]):
        texts = given.pop("levels")
        data = factor(data, np.arange(length(texts)) + 1, texts, ordered=len(classes) == 2)
    elif classes == ["data.frame"] and is_list(data):
        columns, titles = items_of(data)
        data = pd.DataFrame(dict(zip(titles or (), map(stored, columns), strict=True)))
        if vector(given.get("row.names")).missing().any():  # c(NA, -n) stands for automatic names.
            del given["row.names"]
    elif classes and not is_list(data):
        raise InputError(f"The class {classes[0]!r} cannot be set: only a list takes a class of the script's own.")
    elif classes:
        data = set_class(data, classes)
    for name, value in given.items():
        data = set_attr(data, name, value)
    return data
