"""Read the target domain: its rows, and whichever labels it has."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyr_ch6.core.training import Inputs, Request, Training, build_frame
from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.evaluate import evaluate
from pyr_ch6.frames.model_frame import per_row_value
from pyr_ch6.frames.tables import Table, as_table
from pyr_ch6.frames.values import MISSING_CODE, Factor, Value, as_factor, named_as
from pyr_ch6.models.class_inputs import refuse_infinite
from pyr_ch6.models.deep.model import require_room_for_inputs
from pyr_ch6.rsyntax.nodes import names_in
from pyr_ch6.rsyntax.printer import quote_name
from pyr_ch6.runtime.arrays import Bools, Codes, Floats
from pyr_ch6.runtime.errors import FormulaError, InputError, listing, warn

INPUTS = Inputs(intercept="never", grids=True)


class Target(NamedTuple):
    """Its complete rows. ``blueprint`` is its own, if it has other columns than the source."""

    rows: Floats
    labels: Codes
    blueprint: Blueprint | None
    n_omitted: int


def read_target(data: Training, given: Any, given_labels: Any, formula: str | None, are_images: bool) -> Target:
    source = data.enclosing[0].blueprint if data.enclosing else data.origin.blueprint
    with _naming_the_target():
        table = as_table(given, grids=True)
        if not table.names or not table.n_rows:
            raise InputError("It is empty. Pass some rows, or adapt=False to train on the source alone.")
        labels = _labels(table, given_labels, source, data.class_response())
        if formula is None and source.can_read(table):
            blueprint, x = None, data.encode_other(table)
        else:
            if are_images:
                raise InputError(
                    f"Its images must have the source's {len(source.inputs):,} columns, such as "
                    f"{listing(source.inputs, 2)}. Resize them, or rename the columns."
                )
            if not (labels >= 0).any():
                raise InputError(_why_labels_are_needed(table, source, formula))
            if not all(outer.holds_rows_out for outer in data.enclosing):
                raise InputError("It has other columns than the source, so the two cannot be reduced alike.")
            blueprint, x = _own_columns(table, source, formula)
        require_room_for_inputs(x)
        refuse_infinite(x)
        rows = x.values.by_rows()
        complete = _complete(rows, x, may_omit=data.origin.na_action in ("omit", "exclude"))
        if blueprint is not None and not (labels[complete] >= 0).any():
            raise InputError("Every labelled row has a missing value. Fill those in.")
    return Target(rows[complete], labels[complete], blueprint, int(np.count_nonzero(~complete)))


@contextlib.contextmanager
def _naming_the_target() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problem = str(error).replace("the new data", "the target").replace("The new data", "The target")
        raise type(error)(f"Cannot use the target. {problem}") from None


def _response_columns(source: Blueprint) -> set[str]:
    return {name.name for name in names_in(source.terms.variables[0].expression)} & set(source.terms.columns)


def _labels(table: Table, given: Any, source: Blueprint, classes: Factor) -> Codes:
    columns = _response_columns(source)
    value: Value
    if given is not None:
        value = per_row_value(given, table, "target_y")
    elif table.has_own_names and all(name in table for name in columns):
        value = evaluate(source.terms.variables[0].expression, table, source.terms.source)
    else:
        return np.full(table.n_rows, MISSING_CODE, dtype=np.int32)
    factor = named_as(as_factor(value), classes).drop_unused()
    # An empty cell of a text column is read as "", as in R.
    if unknown := [level for level in factor.levels if level not in (*classes.levels, "")]:
        raise InputError(
            f"It has the label {listing(unknown)}, but the source's classes are {listing(classes.levels)}. "
            "Recode those rows, or set their label to missing (None or NaN) if it is not known."
        )
    return factor.codes_among(classes.levels)


def _why_labels_are_needed(table: Table, source: Blueprint, formula: str | None) -> str:
    if formula is not None:
        cause = "target_formula gives it columns of its own."
    elif table.has_own_names:
        cause = f"It lacks the source's {listing(name for name in source.inputs if name not in table)}."
    elif source.x_names is None:
        cause = "It is an array, without the names of the source's columns."
    else:
        cause = f"It has {len(table.names)} columns, and x has {len(source.x_names)}."
    return (
        f"{cause} Give it the source's columns, or label some of its rows: "
        "only labels can tie other columns to the classes."
    )


def _own_columns(table: Table, source: Blueprint, formula: str | None) -> tuple[Blueprint, Design]:
    responses = sorted(_response_columns(source) & set(table.names)) if table.has_own_names else []
    if formula is None and table.has_own_names:
        absent = [name for name in source.inputs if name not in table]
        if len(absent) < len(source.inputs):  # It may be a slip.
            warn(
                f"The target lacks the source's {listing(absent)}, so each domain gets its own input layer, and the "
                "target's takes all its columns. If that is meant, name them, as in target_formula='~ .'."
            )
    if formula is not None and not formula.lstrip().startswith("~"):
        raise FormulaError(f"target_formula must list the predictors, as in '~ a + b'; got {formula!r:.80}.")
    written = (formula or "~ .") + "".join(f" - {quote_name(name)}" for name in responses)
    inputs = replace(INPUTS, response="optional")
    frame, _ = build_frame(Request(formula=written, data=table, na_action="pass"), inputs, "target_formula")
    blueprint, x = Blueprint.learn(frame, inputs, None if table.has_own_names else table.names)
    if not x.columns:
        raise InputError("It has labels but no predictors.")
    return blueprint, x


def _complete(rows: Floats, x: Design, may_omit: bool) -> Bools:
    gaps = np.isnan(rows)
    complete = ~gaps.any(axis=1)
    if not complete.any() or not (may_omit or complete.all()):
        columns = listing(name for name, has_gaps in zip(x.names, gaps.any(axis=0), strict=True) if has_gaps)
        advice = ", or drop those rows with na_action='omit'" if complete.any() else ": no row is complete"
        raise InputError(f"It has missing values in {columns}. Fill them in{advice}.")
    return complete
