"""``Reduced``: any model on fewer predictors, which are learnt from the same rows as the model."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np

from pyr_ch6.algorithms.components import Rotation, learn_rotation
from pyr_ch6.core.model import Model, PredictionTypes
from pyr_ch6.core.settings import AtLeast
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Enclosing, Inputs, Request, Training
from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.tables import Output, Table
from pyr_ch6.frames.values import MISSING_CODE, Factor, Numbers, Value
from pyr_ch6.models.naive_bayes.columns import levels_by_column, variable_behind
from pyr_ch6.models.naive_bayes.spec import NaiveBayes
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.printer import quote_name
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.checks import require, require_positions, require_shape
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.errors import FormulaError, InputError, SettingError, listing
from pyr_ch6.workflow.features.components import component_names, importance_lines
from pyr_ch6.workflow.features.selection import DEFAULT_COUNT, Breaks, select
from pyr_ch6.workflow.fitting import as_spec, plan, train, with_rows_in_use

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _Features(Table):
    """The predictors that the inner model sees: any components, then the design's ``kept`` columns."""

    def __init__(self, x: Design, blueprint: Blueprint, kept: Ints, rotation: Rotation | None, output: Output) -> None:
        self._n_rows, self._output, self._values = x.values.n_rows, output, list[Value]()
        names, behind = [], variable_behind(blueprint)
        if rotation is not None:
            names = component_names(rotation)
            self._values += map(Numbers, rotation.scores(_other_columns(x, kept)).T)
        for j in kept.tolist():
            trained = behind[j][0]
            if isinstance(trained, Factor):
                codes = np.nan_to_num(x.values[j], nan=MISSING_CODE).astype(np.int32)
                self._values.append(replace(trained, codes=codes))
            else:
                self._values.append(Numbers(x.values[j], trained.kind))
        super().__init__([*names, *(x.columns[j].name for j in kept)])

    @property
    def n_rows(self) -> int:
        return self._n_rows

    @property
    def output(self) -> Output:
        return self._output

    def read(self, position: int, description: str) -> Value:
        return self._values[position]


def _features(blueprint: Blueprint, kept: Ints, rotation: Rotation | None, table: Table) -> Table:
    return _Features(blueprint.encode(table), blueprint, kept, rotation, table.output)


def _other_columns(x: Design, kept: Ints) -> Columns:
    return Columns([x.values[j] for j in np.setdiff1d(np.arange(len(x.columns)), kept).tolist()], x.values.n_rows)


@dataclass(frozen=True, eq=False, repr=False)
class ReducedModel(Model["Spec[Any]"]):
    """A model that takes the original columns, and predicts from fewer.

    Parameters
    ----------
    base
        The model itself, fitted to ``features``.
    kept, rotation
        The columns that reach it as they are, and any principal components of all the others.
    """

    base: Model[Any]
    kept: Ints
    rotation: Rotation | None

    @property
    def features(self) -> list[str]:
        components = [] if self.rotation is None else component_names(self.rotation)
        return components + [self.blueprint.names[j] for j in self.kept]

    @property
    def classes(self) -> Factor | None:
        return self.base.classes

    @property
    def prediction_types(self) -> PredictionTypes:
        return self.base.prediction_types

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        return self.base.plot(ax)

    def validate(self) -> None:
        require_shape(self.kept, (None,), "the kept columns")
        require_positions(self.kept, len(self.blueprint.columns), "the kept columns")
        require(self.base.origin.n_rows == self.origin.n_rows, "the reduced model's rows")
        if self.rotation is not None:
            n_rotated = len(self.blueprint.columns) - len(np.unique(self.kept))
            require(self.rotation.center.shape == self.rotation.scale.shape == (n_rotated,), "the components' scales")
            require_shape(self.rotation.loadings, (n_rotated, None), "the loadings")
            sdev, n_kept = self.rotation.sdev, self.rotation.loadings.shape[1]
            require(sdev.ndim == 1 and len(sdev) >= n_kept, "the components' spreads")

    def _predict(self, x: Design | None, type: str, rng: RRandom, **options: Any) -> Value:
        if x is None:
            return self.base.predicted_value(None, type, rng, **options)
        table = _Features(x, self.blueprint, self.kept, self.rotation, self.origin.output)
        return self.base.predicted_value(self.base.blueprint.read(table), type, rng, **options)

    def _text(self, function: str, **options: Any) -> list[str]:
        how = "chosen by mRMR" if self.rotation is None else "made"
        lines = [
            f"{self.base.spec.name} on {listing(self.features)}, {how} from {len(self.blueprint.names)} predictors"
        ]
        if function == "summary" and self.rotation is not None:
            lines += ["", *importance_lines(self.rotation)]
        return [*lines, "", *str(self.base if function == "print" else self.base.summary()).split("\n")]

    def _tidy(self) -> Mapping[str, Any]:
        return self.base._tidy()

    def _glance(self) -> Mapping[str, Any]:
        return self.base._glance()


@dataclass(frozen=True, kw_only=True)
class Reduced(Spec[ReducedModel]):
    """Any model on fewer predictors. Pass it wherever a model goes: each fit, and each fold, learns them afresh.

    Parameters
    ----------
    model
        The model's settings, such as Svm(cost=10), or its name.
    by
        "mrmr" chooses among the predictors. "pca" takes principal components of the numeric ones, and keeps the rest.
    k
        How many to choose, or components to keep. By default 10, or all if there are fewer.
    scale
        For "pca": first divide each column by its standard deviation.
    breaks
        For "mrmr": the number of intervals that numbers are cut into, for choosing only.
    """

    model: Spec[Any] = NaiveBayes()  # noqa: RUF009 (it is frozen)
    by: Literal["mrmr", "pca"] = "mrmr"
    k: Annotated[int | None, AtLeast(1)] = None
    scale: bool = True
    breaks: Breaks = 3

    name = "reduced"

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", as_spec(self.model, {}))
        super().__post_init__()

    @property
    def inputs(self) -> Inputs:  # type: ignore[override]
        return replace(self.model.inputs, factors="codes", response="required", offset=False, sparse=False, grids=False)

    def classifies(self, response: Value) -> bool:
        return self.model.classifies(response)

    def as_classifier(self) -> Self:
        return replace(self, model=self.model.as_classifier())

    def check(self, data: Training) -> None:
        if not data.x.columns:
            raise FormulaError("There are no predictors to reduce. Name them on the right of '~', or write '.'.")
        if self.by == "pca":
            n_numeric = levels_by_column(data.origin.blueprint).count(None)
            if not n_numeric:
                raise InputError("Principal components need numeric predictors, and there are none. Use by='mrmr'.")
            if (self.k or 0) > n_numeric:
                raise SettingError(f"k is {self.k}, but there are only {n_numeric} numeric predictors. Lower it.")

    def train(self, data: Training, rng: RRandom) -> ReducedModel:
        origin, (kept, rotation) = data.origin, self._learn(data)
        output = origin.output if origin.padding is None else origin.output.take(np.flatnonzero(origin.padding))
        table, response = _Features(data.x, origin.blueprint, kept, rotation, output), origin.response_name
        if response in table:
            raise InputError(f"The response has the name of a component, {response}. Rename it.")
        table[response] = data.frame.values[0]
        request = Request(
            formula=f"{quote_name(response)} ~ .",
            data=table,
            weights=None if data.weights is None else Numbers(data.weights),
            # The rows are settled, and the model must keep them all.
            na_action="pass" if any(table[name].any_missing() for name in table.names) else None,
        )
        spec, reduced = plan(request, with_rows_in_use(self.model, data.frame), {})
        outer = Enclosing(origin.blueprint, functools.partial(_features, origin.blueprint, kept, rotation), False)
        base = train(spec, replace(reduced, enclosing=(*data.enclosing, outer)), rng)
        return ReducedModel(self.as_kept(), origin, base, kept, rotation)

    def _learn(self, data: Training) -> tuple[Ints, Rotation | None]:
        if self.by == "mrmr":
            return select(data, self.k, self.breaks).columns, None
        is_numeric = np.array([levels is None for levels in levels_by_column(data.origin.blueprint)])
        kept, names = np.flatnonzero(~is_numeric), [data.x.columns[j].name for j in np.flatnonzero(is_numeric)]
        return kept, learn_rotation(_other_columns(data.x, kept), names, True, self.scale, self.k or DEFAULT_COUNT)
