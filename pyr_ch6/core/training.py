"""From what a user passes to what a model trains on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import Coding, Design
from pyr_ch6.frames.model_frame import ModelFrame, NaAction, build_model_frame, na_action_named, per_row_value
from pyr_ch6.frames.tables import Output, Table, as_table, as_value
from pyr_ch6.frames.terms import expand_formula
from pyr_ch6.frames.values import NO_ROWS, Factor, Numbers, Value, as_factor
from pyr_ch6.frames.variables import outside
from pyr_ch6.rsyntax.nodes import Node
from pyr_ch6.rsyntax.printer import quote_name
from pyr_ch6.runtime.arrays import Array, Bools, Floats
from pyr_ch6.runtime.errors import FormulaError, InputError, SettingError


@dataclass(frozen=True, kw_only=True)
class Inputs(Coding):
    """How a model takes its data, beyond the ``Coding`` of its predictors.

    Parameters
    ----------
    na_action
        R's default for this model.
    keep_unused_levels
        Whether levels without rows stay, as in rpart and svm, or go, as in glm.
    keep_blank_rows
        Whether ``na_action="rpart"`` keeps a row that lacks every predictor, since the model learns from that.
    weights, offset
        Whether the model uses them. If not, they are refused: R would ignore them silently.
    """

    na_action: NaAction = "omit"
    keep_unused_levels: bool = False
    keep_blank_rows: bool = False
    response: Literal["required", "optional"] = "required"
    weights: bool = False
    offset: bool = False


@dataclass(frozen=True, kw_only=True)
class Request:
    """The data of one fit, as the user gave it."""

    formula: Any = None
    data: Any = None
    x: Any = None
    y: Any = None
    subset: Any = None
    weights: Any = None
    na_action: str | None = None


@dataclass(frozen=True, eq=False)
class FittedInR:
    """What only a model from ``read_rds`` has.

    Parameters
    ----------
    call
        R's own call, as text. It may be a stranger's, so it is shown and never run.
    results
        If R's object lacks its training rows: whichever of their predictions it has, by type. The model's own
        arrays of rows are then empty, or placeholders.
    """

    call: str
    results: Mapping[str, Value] | None = None


@dataclass(frozen=True, eq=False)
class Origin:
    """What a fitted model remembers of its data.

    Parameters
    ----------
    classes
        The response's levels and labels, if it is classified.
    output
        Builds results for the training rows.
    padding
        With ``na_action="exclude"``: which of ``output``'s rows were used.
    given
        ``subset`` and ``weights``, as checked expressions or arrays.
    data_columns, text_columns
        All the data's column names, and those in the formula that held text rather than factors.
    """

    blueprint: Blueprint
    classes: Factor | None
    output: Output
    n_rows: int
    n_omitted: int
    padding: Bools | None
    na_action: NaAction
    given: Mapping[str, Node | Array]
    data_columns: tuple[str, ...]
    text_columns: tuple[str, ...]
    fitted_in_r: FittedInR | None = None

    @property
    def has_rows(self) -> bool:
        return self.fitted_in_r is None or self.fitted_in_r.results is None

    @property
    def n_kept_rows(self) -> int:
        return self.n_rows if self.has_rows else 0

    @property
    def r_has_terms(self) -> bool:
        """Whether R's object has a formula. We give R one even for a fit from ``x=``."""
        return self.fitted_in_r is None or self.blueprint.x_names is None

    def require_rows(self, purpose: str) -> None:
        if not self.has_rows:
            raise InputError(f"R's object does not keep the training rows, which are needed for {purpose}.")

    @property
    def response_name(self) -> str:
        terms = self.blueprint.terms
        return terms.variables[0].name if terms.has_response else "prediction"


class Enclosing(NamedTuple):
    """A fit that this one is part of: as a fold, or as the model on its reduced predictors.

    ``pass_on`` turns a table that ``blueprint`` has read into one with the columns of the inner fit.
    """

    blueprint: Blueprint
    pass_on: Callable[[Table], Table]
    holds_rows_out: bool


@dataclass(frozen=True, eq=False)
class Training:
    """The encoded rows of one fit. ``frame`` has the variables before coding. ``enclosing`` is outermost first."""

    origin: Origin
    x: Design
    y: Value | None
    weights: Floats | None
    frame: ModelFrame
    enclosing: tuple[Enclosing, ...] = ()

    def encode_other(self, table: Table) -> Design:
        """Encode rows that have the columns which the user gave, as this fit's own were."""
        for outer in self.enclosing:
            table = outer.pass_on(outer.blueprint.read(table))
        return self.origin.blueprint.encode(self.origin.blueprint.read(table))

    def numeric_response(self) -> Floats:
        """The response as one column of finite numbers."""
        name = self.origin.response_name
        if not isinstance(self.y, Numbers) or self.y.values.ndim > 1:
            raise InputError(f"The response {name} must be one column of numbers for regression.")
        self.refuse_rows(~np.isfinite(self.y.values), f"The response {name} is missing or infinite")
        return self.y.values

    def class_response(self) -> Factor:
        """The response as classes, none missing."""
        assert isinstance(self.y, Factor)
        self.refuse_rows(self.y.missing(), f"The response {self.origin.response_name} is missing")
        return self.y

    def require_finite_predictors(self) -> None:
        for j in np.flatnonzero(~np.isfinite(self.x.values.bounds).all(axis=0)).tolist():
            problem = f"The predictor {self.x.columns[j].name} is missing or infinite"
            self.refuse_rows(~np.isfinite(self.x.values[j]), problem)

    def refuse_rows(self, wrong: Bools, problem: str, advice: str = "Fix or drop them.") -> None:
        if wrong.any():
            count, first = np.count_nonzero(wrong), self.frame.rows[wrong.argmax()]
            raise InputError(f"{problem} in {count} of the rows, first in row {first} (from 0). {advice}")


def build_frame(request: Request, inputs: Inputs, model: str) -> tuple[ModelFrame, tuple[str, ...] | None]:
    """Return the model frame and, for a fit from ``x=``, the names of its columns."""
    formula, table, x_names = _formula_and_table(request, inputs)
    terms = expand_formula(formula, table.names)
    if not terms.has_response and inputs.response == "required":
        raise FormulaError(f"{model} needs a response: write it on the left of '~', or pass y=.")
    if terms.offsets and not inputs.offset:
        raise FormulaError(f"{model} takes no offset(). Remove it from the formula.")
    if request.weights is not None and not inputs.weights:
        raise SettingError(f"{model} takes no weights.")
    frame = build_model_frame(
        terms,
        table,
        subset=request.subset,
        weights=request.weights,
        na_action=inputs.na_action if request.na_action is None else na_action_named(request.na_action),
        keep_unused_levels=inputs.keep_unused_levels,
        keep_blank_rows=inputs.keep_blank_rows,
    )
    return frame, x_names


def _formula_and_table(request: Request, inputs: Inputs) -> tuple[str, Table, tuple[str, ...] | None]:
    if request.x is None and request.y is None:
        if not isinstance(request.formula, str) or request.data is None:
            raise InputError("Pass a formula and a frame, as in ('y ~ .', df), or name two arrays: x=..., y=....")
        return request.formula, as_table(request.data), None
    if request.formula is not None or request.data is not None or request.x is None:
        raise InputError("Pass either a formula and a frame, or x= and y=.")
    table = as_table(request.x, inputs.grids)
    x_names, response = table.names, getattr(request.y, "name", None)
    if not x_names:
        raise InputError("x has no columns.")
    if request.y is None:
        return "~ .", table, x_names
    response = response if isinstance(response, str) and response else "y"
    while response in table:
        response += "_"
    table[response] = per_row_value(request.y, table, "y")
    return f"{quote_name(response)} ~ .", table, x_names


def prepare(
    frame: ModelFrame, inputs: Inputs, classifies: Callable[[Value], bool], x_names: tuple[str, ...] | None
) -> Training:
    """Learn the blueprint and encode the rows."""
    blueprint, design = Blueprint.learn(frame, inputs, x_names)
    y = frame.values[0] if frame.terms.has_response else None
    classes = None
    if y is not None and classifies(y):
        y = as_factor(y)
        classes = y.take(NO_ROWS)
    if frame.weights is not None and not frame.weights.max() > 0:
        raise InputError("weights must not be missing, and some must be above 0. Fill them in, or drop those rows.")
    padding = frame.complete if frame.na_action == "exclude" else None
    output, table = frame.table.output, frame.table
    if frame.complete is not None or "subset" in frame.given:
        output = output.take(frame.rows if padding is None else frame.candidates)
    block = frame.values.block
    columns = outside(frame.terms.columns, block.columns.names if block else ())
    origin = Origin(
        blueprint=blueprint,
        classes=classes,
        output=output,
        n_rows=len(frame.rows),
        n_omitted=frame.n_omitted,
        padding=padding,
        na_action=frame.na_action,
        given=frame.given,
        data_columns=table.names,
        text_columns=tuple(name for name in columns if getattr(table[name], "is_text", False)),
    )
    return Training(origin, design, y, frame.weights, frame)


def on_rows_in_use(given: Any, frame: ModelFrame, name: str) -> Value:
    """Convert a ``PerRow`` setting. It may cover all the data's rows, or just those in use."""
    if len(given) == len(frame.rows) != frame.table.n_rows:
        return given if isinstance(given, Numbers | Factor) else as_value(given, name)
    return per_row_value(given, frame.table, name).take(frame.rows)
