"""A fitted support vector machine."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.svm.decide import DECISIONS, PROBABILITIES, VOTES, Decider, by_slopes, decide, slopes
from pyr_ch6.algorithms.svm.fitted import Machines, class_pairs
from pyr_ch6.algorithms.svm.machine import SvmType
from pyr_ch6.algorithms.svm.packing import first_columns, packed, packed_columns, unpacked
from pyr_ch6.algorithms.svm.scaling import Scaling
from pyr_ch6.algorithms.svm.scores import CrossScores
from pyr_ch6.algorithms.svm.similarity import BLOCK, in_whole_blocks
from pyr_ch6.core.model import Model, PredictionTypes, RFit
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.labelled import DataFrame, Series, named_rows, named_vector
from pyr_ch6.frames.tables import Table
from pyr_ch6.frames.values import MISSING_CODE, Factor, Numbers, Value
from pyr_ch6.models.class_inputs import refuse_overflow
from pyr_ch6.models.svm import plots, r_shape, text
from pyr_ch6.models.svm.columns import packed_widths
from pyr_ch6.models.svm.saved import check_saved
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.errors import InputError, SettingError
from pyr_ch6.runtime.threads import row_blocks, run_tasks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.svm.spec import Svm  # noqa: F401 (named in the base class below)

_VERDICTS = Factor(np.empty(0, dtype=np.int32), ("FALSE", "TRUE"), labels=(False, True))
# Prediction is cut into tasks of about this many multiplications, or this many cells if that comes first.
_STEPS_PER_TASK, _CELLS_PER_TASK = 50_000_000, 500_000
_WHAT = {"decision": DECISIONS, "prob": PROBABILITIES, "most_probable": PROBABILITIES}


@dataclass(frozen=True, eq=False, repr=False)
class SvmModel(Model["Svm"]):
    """A fitted svm. Its parts have R's names; positions count from 0.

    Parameters
    ----------
    x, y
        The scaled training rows, and their class codes or scaled responses.
    sigmoids
        ``prob_a`` and ``prob_b`` as rows.
    sigma
        In regression with ``probability``: the scale of a Laplace distribution of the errors, in scaled units.
    """

    x_scale: Scaling
    y_scale: Scaling
    x: Floats
    y: Floats
    machines: Machines
    sigmoids: Floats | None
    sigma: float | None
    cross_scores: CrossScores | None

    @property
    def type(self) -> SvmType:
        return self.spec.type_for(self.origin)

    @property
    def is_regression(self) -> bool:
        return self.type.endswith("regression")

    @property
    def gamma(self) -> float:
        return self.spec.gamma_for(self.origin)

    @property
    def classes(self) -> Factor | None:
        return _VERDICTS if self.type == "one-classification" else self.origin.classes

    @property
    def labels(self) -> tuple[str, ...]:
        """The classes in order of first appearance, which is the order of ``n_sv``, ``coefs`` and the pairs."""
        return tuple(self.levels[code] for code in self.machines.labels)

    @property
    def index(self) -> Ints:
        """The support vectors' positions among the rows used, class by class."""
        return self.machines.index.copy()

    @property
    def sv(self) -> DataFrame:
        """The support vectors, scaled."""
        return named_rows(dict(zip(self.blueprint.names, self.x[self.index].T, strict=True)), self.index, "index")

    @property
    def n_sv(self) -> Ints:
        """The number of support vectors in each of ``labels``."""
        return self.machines.counts.copy()

    @property
    def tot_n_sv(self) -> int:
        return len(self.machines.index)

    @property
    def coefs(self) -> Floats:
        """One row per support vector, with its coefficient against each other class in turn."""
        return self.machines.coefs.copy()

    @property
    def rho(self) -> Floats:
        """Minus the intercept of each machine."""
        return self.machines.rho.copy()

    @property
    def prob_a(self) -> Floats | None:
        """With ``probability``: a pair's first class has the probability 1 / (1 + exp(prob_a f + prob_b))."""
        return None if self.sigmoids is None else self.sigmoids[0].copy()

    @property
    def prob_b(self) -> Floats | None:
        return None if self.sigmoids is None else self.sigmoids[1].copy()

    @property
    def accuracies(self) -> Floats | None:
        """With ``cross``: the percentage correct in each fold."""
        return None if self.cross_scores is None or self.is_regression else self.cross_scores.per_fold.copy()

    @property
    def tot_accuracy(self) -> float | None:
        return None if self.cross_scores is None or self.is_regression else self.cross_scores.total

    @property
    def mse(self) -> Floats | None:
        """In regression with ``cross``: the mean squared error in each fold."""
        return self.cross_scores.per_fold.copy() if self.cross_scores and self.is_regression else None

    @property
    def tot_mse(self) -> float | None:
        return self.cross_scores.total if self.cross_scores and self.is_regression else None

    @property
    def scorrcoeff(self) -> float | None:
        """In regression with ``cross``: the squared correlation of the held-out predictions and the response."""
        return None if self.cross_scores is None else self.cross_scores.squared_correlation

    @property
    def coef(self) -> "Series | DataFrame":
        """A linear kernel's intercept and slopes, on the scaled columns. Several machines give a column each."""
        if self.spec.kernel != "linear":
            raise InputError(f"A {self.spec.kernel} kernel has no slopes. Fit with kernel='linear', or see coefs.")
        names, values = ["(Intercept)", *self.blueprint.names], np.column_stack([-self.rho, slopes(self._decider)])
        if len(values) == 1:
            return named_vector(values[0], names, "coef")
        return named_rows(dict(zip(self._machine_names, values, strict=True)), names)

    @property
    def fitted(self) -> Any:
        """The same as ``predict()``."""
        return self.predict()

    @property
    def residuals(self) -> Any:
        """In regression: the response minus the fitted values."""
        if not self.is_regression:
            raise InputError("Only a regression has residuals. For classes, tabulate predict() against the truth.")
        self.origin.require_rows("residuals")
        errors = (self.y - self.scores(None, DECISIONS)[:, 0]) * self.y_scale.spreads[0]
        if (used := self.origin.padding) is not None:
            errors = np.where(used, errors[used.cumsum() - 1], np.nan)
        return self.origin.output.vector(errors, "residual")

    def decision_values(self, new: Any = None) -> Any:
        """One column per pair of classes, named "first/second". A positive value is a vote for the first."""
        return self.predict_as_r(new, "decision", self.own_stream())

    def plot(
        self, ax: "Axes | None" = None, formula: str | None = None, slice: Mapping[str, float] | None = None
    ) -> "Axes":
        """Draw the decision regions over two predictors or, in regression, the response against its fitted values.

        Parameters
        ----------
        formula
            "vertical ~ horizontal". By default, the two predictors that best separate the classes.
        slice
            Where to hold other predictors. By default, at their medians.
        """
        self.origin.require_rows("this plot")
        return plots.plot_svm(self, ax, formula, slice or {})

    @property
    def prediction_types(self) -> PredictionTypes:
        options = ("probability", "decision_values")
        if self.sigmoids is None:
            return PredictionTypes(("response", "decision"), "response", options=options)
        return PredictionTypes(("response", "decision", "prob", "most_probable"), "response", "prob", options)

    def predict_as_r(self, new: Any, type: str | None, rng: RRandom, **options: Any) -> Any:
        """R's two options stand for types here, as a Python result cannot carry R's attributes."""
        probability, decision_values = options.pop("probability", False), options.pop("decision_values", False)
        if probability and decision_values and type is None:
            raise SettingError("Ask for one thing at a time: type='decision', type='prob' or probability=True.")
        if decision_values and type in (None, "response"):
            type = "decision"
        elif probability and type in (None, "response") and not self.is_regression:
            type = "most_probable"
        if _WHAT.get(type or "") == PROBABILITIES and self.sigmoids is None:
            raise InputError(self._why_no_probabilities())
        return super().predict_as_r(new, type, rng, **options)

    def predicted_value(self, table: Table | None, type: str, rng: RRandom, **options: Any) -> Value:
        if table is None and (type != "response" or not self.spec.fitted):
            return self._predict(None, type, rng)  # R has kept no rows from which to compute these.
        return super().predicted_value(table, type, rng, **options)

    def ask_r(self, r_fit: RFit, table: Table | None, type: str, rng: RRandom, **options: Any) -> Value:
        x = None if table is None else self.blueprint.encode(table)
        if x is not None and np.isnan(x.values.matrix()).any(axis=1).all():
            return self._predict(x, type, rng)  # Every result is missing, and R fails without a complete row.
        return super().ask_r(r_fit, table, type, rng, **options)

    def facts(self) -> Mapping[str, Any]:
        return r_shape.facts_of(self)

    def validate(self) -> None:
        check_saved(self)

    def scores(self, x: Design | None, what: int, packs: bool = True) -> Floats:
        """``decide`` for new rows or the training rows, on threads. Without ``packs``, indicators may be any number."""
        given = self._decider if packs else self._decider_for(np.ones(self.x.shape[1], dtype=np.int64))
        decider, widths = self._by_slopes or given, given.similarity.widths
        n_rows, n_columns = len(self.x) if x is None else x.values.n_rows, decider.vectors.shape[1]
        new, scaling = x and packed_columns(x.values, widths), self.x_scale.take(first_columns(widths))

        def task(block: tuple[int, int], stop: Bools) -> Floats:
            some = slice(*block)
            rows = packed(self.x[some], widths) if new is None else scaling.applied(new.take(some).matrix().T).T
            return decide(decider, (rows if decider is given else unpacked(rows, widths)).T, what, stop, self.sigmoids)

        per_row = (len(decider.vectors) + BLOCK) * (n_columns + BLOCK) + BLOCK * len(decider.rho)
        size = in_whole_blocks(min(_STEPS_PER_TASK // per_row, _CELLS_PER_TASK // n_columns) + 1)
        blocks = row_blocks(n_rows, max(size, 2 * BLOCK)) or [(0, 0)]
        return np.concatenate(run_tasks(task, blocks, label="predict", steps=n_rows * per_row if blocks[1:] else 0))

    def _decider_for(self, widths: Ints) -> Decider:
        index, size = self.machines.index, _CELLS_PER_TASK // self.x.shape[1] + 1
        support = np.concatenate(
            [packed(self.x[index[slice(*block)]], widths) for block in row_blocks(len(index), size)]
        )
        return self.machines.decider(self.spec.similarity_for(self.origin, widths), support)

    @functools.cached_property
    def _decider(self) -> Decider:
        return self._decider_for(packed_widths(self.blueprint, self.x_scale.scaled))

    @functools.cached_property
    def _by_slopes(self) -> Decider | None:
        return by_slopes(self._decider)

    @property
    def _machine_names(self) -> tuple[str, ...]:
        labels = self.labels
        return tuple(f"{labels[a]}/{labels[b]}" for a, b in class_pairs(len(labels))) or ("decision",)

    def _predict(self, x: Design | None, type: str, rng: RRandom) -> Value:
        labels = self.machines.labels
        values = self.scores(x, _WHAT.get(type, VOTES if len(labels) else DECISIONS))
        missing = np.isnan(values[:, 0])
        if x is not None:
            refuse_overflow(x, missing)
        if type == "decision":
            return Numbers(values, column_names=self._machine_names)
        if type == "prob":
            shares = np.zeros((len(values), len(self.levels)))
            shares[:, labels], shares[missing] = values, np.nan
            return Numbers(shares, column_names=self.levels)
        if self.classes is None:
            return Numbers(self.y_scale.undone(values[:, 0]))
        values[missing] = 0
        if type == "most_probable":
            codes = labels[values.argmax(axis=1)]
        else:
            codes = labels[values[:, 0].astype(np.int64)] if len(labels) else (values[:, 0] > 0).astype(np.int64)
        return replace(self.classes, codes=np.where(missing, MISSING_CODE, codes).astype(np.int32))

    def _text(self, function: str, **options: Any) -> list[str]:
        return text.print_lines(self) if function == "print" else text.summary_lines(self)

    def _tidy(self) -> Mapping[str, Any]:
        """One row per support vector. With three or more classes, a coefficient against each class."""
        coefs, labels = self.machines.coefs, self.labels
        columns: dict[str, Any] = {"index": self.index}
        own = np.repeat(np.arange(len(self.n_sv)), self.n_sv)
        if labels:
            columns["class"] = [labels[k] for k in own]
        if len(labels) <= 2:
            return columns | {"coef": coefs[:, 0].copy()}
        against = np.zeros((len(own), len(labels)))
        against[own[:, np.newaxis] != np.arange(len(labels))] = coefs.ravel()
        return columns | {f"coef.{label}": column for label, column in zip(labels, against.T, strict=True)}

    def _glance(self) -> Mapping[str, Any]:
        score = np.nan if self.cross_scores is None else self.cross_scores.total
        return {
            "nobs": self.origin.n_rows,
            "type": self.type,
            "kernel": self.spec.kernel,
            "cost": self.spec.cost,
            "gamma": self.gamma,
            "tot_n_sv": self.tot_n_sv,
            "tot_mse" if self.is_regression else "tot_accuracy": score,
        }

    def _why_no_probabilities(self) -> str:
        if self.is_regression:
            return super()._why_no_probabilities()
        if self.type == "one-classification":
            return "One-classification has no probabilities. For a score, use decision_values()."
        return (
            "This svm was fitted without probabilities. Fit it again with probability=True, or use decision_values()."
        )
