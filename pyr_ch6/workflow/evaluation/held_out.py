"""Fit a model on one fold's training rows and predict the rest, which the fit never sees."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from pyr_ch6.core.model import Model
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Enclosing, Training, prepare
from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.evaluate import Memory, evaluate
from pyr_ch6.frames.model_frame import NaAction, build_model_frame
from pyr_ch6.frames.tables import Output, Table
from pyr_ch6.frames.tables.base import SomeRows, ValuesTable
from pyr_ch6.frames.tables.of_arrays import ArrayOutput
from pyr_ch6.frames.terms import Terms, Variable
from pyr_ch6.frames.values import Factor, Numbers, Value, as_factor
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.nodes import Name, names_in
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.errors import FormulaError
from pyr_ch6.workflow.fitting import as_spec, per_row_settings


class _Rows(SomeRows):
    """Some rows of columns that are already converted."""

    def __init__(self, columns: dict[str, Value], rows: Ints) -> None:
        super().__init__(ValuesTable(columns), rows)

    @property
    def output(self) -> Output:
        return ArrayOutput()


class Predictions(NamedTuple):
    """``scores`` has a column per level of ``values``, larger for likelier classes, and is None if not asked for."""

    values: Value
    scores: Floats | None = None
    are_probabilities: bool = False


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that ``subset`` chose, as plain arrays that any worker can take.

    Whatever a variable learns from numbers, as ``poly``, ``scale`` and ``median`` do, each fold learns afresh from
    its training rows. All else is computed once: so every fold has the same response and the same level names.

    Parameters
    ----------
    place_in_use
        Each complete row's position among the complete rows, which per-row settings cover.
    """

    terms: Terms
    columns: dict[str, Value]
    weights: Floats | None
    na_action: NaAction
    place_in_use: Ints
    enclosing: tuple[Enclosing, ...]

    @classmethod
    def of(cls, data: Training, keep_r_defects: bool = False) -> "Problem":
        frame, terms = data.frame, data.frame.terms
        if not terms.has_response or (isinstance(data.y, Numbers) and data.y.values.ndim > 1):
            raise FormulaError("To judge predictions, the formula needs a response with one value per row.")
        relearnt = {k for k, memory in frame.memories.items() if k and _has_numbers(memory) and not keep_r_defects}
        inputs = [name.name for k in sorted(relearnt) for name in names_in(terms.variables[k].expression)]
        columns = {name: frame.table[name] for name in inputs if name in frame.table}
        variables = list(terms.variables)
        for k, variable in enumerate(variables):
            if k not in relearnt and (not k or variable.name not in columns):
                value = evaluate(variable.expression, frame.table, terms.source)
                columns[variable.name] = _as_fitted(value, frame.values[k]) if k else _as_response(value, data)
                variables[k] = Variable(variable.label, Name(variable.name))
        if "subset" in frame.given:
            columns = {name: value.take(frame.candidates) for name, value in columns.items()}
        complete = np.ones(len(frame.rows), dtype=np.bool_) if frame.complete is None else frame.complete
        weights = None
        if frame.weights is not None:
            weights = np.full(len(complete), np.nan)
            weights[complete] = frame.weights
        terms = replace(terms, variables=tuple(variables), columns=tuple(columns), response_was_a_term=False)
        blueprint = data.origin.blueprint
        whole = Enclosing(blueprint, functools.partial(_with_variables, blueprint, terms), holds_rows_out=True)
        return cls(terms, columns, weights, frame.na_action, complete.cumsum() - 1, (*data.enclosing, whole))

    @property
    def response(self) -> Value:
        return self.columns[self.terms.variables[0].name]

    @property
    def n_rows(self) -> int:
        return len(self.place_in_use)

    def __sizeof__(self) -> int:
        # Dask sends a large argument to each worker once, rather than with every task.
        return 8 * self.n_rows * len(self.columns)

    def fit(self, spec: Spec[Any], rows: Ints, rng: RRandom) -> Model[Any]:
        frame = build_model_frame(
            self.terms,
            _Rows(self.columns, rows),
            weights=None if self.weights is None else Numbers(self.weights[rows]),
            na_action=self.na_action,
            keep_unused_levels=spec.inputs.keep_unused_levels,
            keep_blank_rows=spec.inputs.keep_blank_rows,
        )
        spec = spec.for_prediction()
        per_row = per_row_settings(spec).items()
        spec = as_spec(spec, {name: value.take(self.place_in_use[rows[frame.rows]]) for name, value in per_row})
        data = replace(prepare(frame, spec.inputs, spec.classifies, None), enclosing=self.enclosing)
        spec.check(data)
        model: Model[Any] = spec.train(data, rng)
        return model

    def encode(self, model: Model[Any], rows: Ints) -> Design:
        table = _Rows(self.columns, rows)
        for k, trained in model.blueprint.variables.items():
            name = self.terms.variables[k].name
            if isinstance(trained, Factor) and name in table and isinstance(value := table[name], Factor):
                # A level that this fold's training rows lack counts as missing.
                table[name] = replace(trained, codes=value.codes_among(trained.levels))
        return model.blueprint.encode(model.blueprint.read(table))

    def predict(self, model: Model[Any], rows: Ints, rng: RRandom, scores: bool) -> Predictions:
        new = self.encode(model, rows)
        values = model._predict(new, model.prediction_types.response, rng)
        if not scores or model.classes is None:
            return Predictions(values)
        return Predictions(values, class_scores(model, new), model.prediction_types.probabilities is not None)


def class_scores(model: Model[Any], new: Design | None) -> Floats | None:
    """One column per class: its probability or else, from pairwise decisions, its margin over its strongest rival."""
    types = model.prediction_types
    kind = types.probabilities or "decision"
    if kind not in types.offered:
        return None
    value = model._predict(new, kind, model.own_stream())
    assert isinstance(value, Numbers)
    if types.probabilities:
        return value.values
    decisions = dict(zip(value.column_names, value.values.T, strict=True))
    margins = np.full((len(model.levels), len(value)), np.inf)
    for (a, first), (b, second) in itertools.permutations(enumerate(model.levels), 2):
        if (decision := decisions.get(f"{first}/{second}")) is not None:
            margins[a], margins[b] = np.minimum(margins[a], decision), np.minimum(margins[b], -decision)
    margins[margins == np.inf] = -np.inf  # A class without training rows is in no pair.
    return margins.T


def scores_among(scores: Floats, levels: Sequence[str], wanted: Sequence[str], are_probabilities: bool) -> Floats:
    """Rearrange the columns for other classes. One that the model never saw gets the lowest score."""
    if levels == wanted:
        return scores
    absent = np.full(len(scores), 0 if are_probabilities else -np.inf)
    by_level = dict(zip(levels, scores.T, strict=True))
    return np.column_stack([by_level.get(level, absent) for level in wanted])


def _with_variables(whole: Blueprint, of_folds: Terms, table: Table) -> Table:
    """Add the variables that the folds take as computed."""
    for k, value in whole.variables_on(table).items():
        if of_folds.variables[k].name in of_folds.columns and of_folds.variables[k].name not in whole.inputs:
            table[of_folds.variables[k].name] = value
    return table


def _has_numbers(memory: Memory) -> bool:
    return any(not isinstance(learnt, Factor) for call in memory.values() for learnt in call.values())


def _as_fitted(value: Value, fitted: Value) -> Value:
    """Text becomes a factor with the levels of the whole fit."""
    if isinstance(value, Factor) and isinstance(fitted, Factor) and value.is_text:
        return replace(fitted, codes=value.codes_among(fitted.levels), is_text=False)
    return value


def _as_response(value: Value, data: Training) -> Value:
    classes = data.origin.classes
    if classes is None:
        return value
    # Unless they were declared, the classes that a fold lacks are dropped from its fit, as those of text are.
    return replace(classes, codes=as_factor(value).codes_among(classes.levels), is_text=not classes.is_categorical)
