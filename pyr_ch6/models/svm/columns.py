"""Which columns e1071 scales, and which can be packed."""

import bisect
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from pyr_ch6.core.training import Training
from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import variable_columns
from pyr_ch6.frames.values import Factor, Value
from pyr_ch6.runtime.arrays import Bools, Ints
from pyr_ch6.runtime.columns import Indicator
from pyr_ch6.runtime.errors import SettingError, listing

if TYPE_CHECKING:
    from pyr_ch6.models.svm.spec import Svm


def scaled_columns(spec: "Svm", data: Training) -> tuple[Bools, list[str]]:
    """Also return the constant columns among those that are due. If there are any, R scales nothing."""
    blueprint = data.origin.blueprint
    due = np.broadcast_to(_asked_for(spec, blueprint), len(blueprint.columns)).copy()
    for own, _ in _factor_columns(blueprint):
        due[own] = False
    least, greatest = data.x.values.bounds
    constant = [blueprint.names[k] for k in np.flatnonzero(due & (least == greatest))]
    return due & (not constant), constant


def packed_widths(blueprint: Blueprint, scaled: Bools) -> Ints:
    """How many columns each packed one stands for: all those of a factor, if they are indicators and not scaled."""
    widths = np.ones(len(scaled), dtype=np.int64)
    for own, value in _factor_columns(blueprint):
        width = own.stop - own.start
        if isinstance(value, Factor) and width > 1 and not scaled[own].any():
            _, first = variable_columns("", value, in_full=width == len(value.levels))[0]
            if isinstance(first, Indicator):
                widths[own], widths[own.start] = 0, width
    return widths[widths > 0]


def r_misreads_scale(spec: "Svm", blueprint: Blueprint) -> bool:
    """Whether ``scale`` has one item per column, and the columns are not simply the terms."""
    return not isinstance(spec.scale, bool) and len(spec.scale) == len(blueprint.columns) > len(blueprint.terms.terms)


def _asked_for(spec: "Svm", blueprint: Blueprint) -> Bools:
    asked, terms = np.array(spec.scale, dtype=np.bool_, ndmin=1), blueprint.terms
    if len(asked) == 1 or (r_misreads_scale(spec, blueprint) and not spec.keep_r_defects):
        return asked
    if len(asked) not in (len(terms.terms), len(blueprint.columns)):
        raise SettingError(
            f"scale must be True, False, or one boolean for each of {listing(map(terms.term_label, terms.terms))}; "
            f"got {len(asked)}."
        )
    return asked[[column.term for column in blueprint.columns]]


def _factor_columns(blueprint: Blueprint) -> Iterator[tuple[slice, Value]]:
    """The columns and the variable of each term that is a single factor or logical variable."""
    terms, term_of, values = blueprint.terms, operator.attrgetter("term"), blueprint.variables
    factors = {value for value in set(values.values()) if isinstance(value, Factor) or value.kind == "logical"}
    for position, (k, *others) in enumerate(terms.terms if factors else ()):
        # R does not recognise a factor whose name needs backticks, and so scales its indicators.
        if not others and values[k] in factors and terms.variables[k].name == terms.variables[k].label:
            ends = (bisect.bisect_left(blueprint.columns, end, key=term_of) for end in (position, position + 1))
            yield slice(*ends), values[k]
