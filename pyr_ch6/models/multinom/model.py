"""A fitted multinomial logit."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.coded_columns import CodedColumns, taken
from pyr_ch6.algorithms.multinom.covariance import covariance, r_covariance
from pyr_ch6.algorithms.multinom.fit import MultinomFit
from pyr_ch6.algorithms.multinom.tiles import probabilities
from pyr_ch6.core.model import Model, PredictionTypes
from pyr_ch6.core.r_script import shown_call
from pyr_ch6.core.text import Text
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.labelled import DataFrame, Series, named_rows, named_vector
from pyr_ch6.frames.values import MISSING_CODE, Numbers, Value
from pyr_ch6.models.class_inputs import (
    refuse_infinite,
    refuse_overflow,
    require_room_for_probabilities,
    winners_in_blocks,
)
from pyr_ch6.models.multinom import text
from pyr_ch6.models.multinom.plots import plot_coefficients
from pyr_ch6.rmath.max_col import max_col
from pyr_ch6.rmath.numbers import format_number
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.printer import dput
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.checks import require, require_shape
from pyr_ch6.runtime.errors import InputError, SettingError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.multinom.spec import Multinom  # noqa: F401 (named in the base class below)


@dataclass(frozen=True, eq=False, repr=False)
class MultinomModel(Model["Multinom"]):
    """A fitted multinomial logit. Coefficients are log odds against the first class."""

    fitted: MultinomFit
    covariance_from_r: Floats | None = None

    @property
    def coef(self) -> "DataFrame | Series":
        """One row per class but the first; or, as in R, a vector if the response has two classes."""
        return self._by_class(self.fitted.coefficients, "coef")

    @property
    def standard_errors(self) -> "DataFrame | Series":
        """Shaped as ``coef``."""
        return self._by_class(self._errors, "standard_errors")

    @property
    def vcov(self) -> DataFrame:
        return named_rows(dict(zip(self._labels, self._covariance, strict=True)), self._labels)

    @property
    def deviance(self) -> float:
        """As in R, it includes twice the penalty of ``decay``."""
        return self.fitted.deviance

    @property
    def edf(self) -> int:
        """The number of coefficients that are not aliased."""
        return self.fitted.rank * len(self.fitted.coefficients)

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.edf

    @property
    def converged(self) -> bool:
        return self.fitted.converged

    def confint(self, *, level: float = 0.95) -> DataFrame:
        """Wald's intervals, as R gives for this model, with the rows of ``vcov``."""
        if not isinstance(level, Real) or not 0 < level < 1:
            raise SettingError(f"level must be between 0 and 1, such as 0.95; got {level!r:.80}.")
        tails = ((1 - level) / 2, (1 + level) / 2)
        limits = [(self.fitted.coefficients + NormalDist().inv_cdf(tail) * self._errors).ravel() for tail in tails]
        titles = [f"{format_number(100 * tail, 6)} %" for tail in tails]
        return named_rows(dict(zip(titles, limits, strict=True)), self._labels)

    def summary(self, Wald_ratios: bool = False) -> Text:  # noqa: N803 (R's name)
        """The text of R's ``summary``, if asked with each coefficient's ratio to its standard error."""
        return self.text("summary", ratios=True) if Wald_ratios else self.text("summary")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each class's coefficients with their 95% intervals."""
        return plot_coefficients(self.fitted.coefficients, self._errors, self.levels, self._names, ax)

    @property
    def prediction_types(self) -> PredictionTypes:
        return PredictionTypes(("class", "probs", "prob"), "class", "prob")

    def facts(self) -> Mapping[str, Any]:
        parts = {"classes": self.levels, "standard errors": self._errors}
        return parts | vars(self.fitted)

    def validate(self) -> None:
        n_classes, n_columns = len(self.levels), len(self._names)
        require(n_columns and (n_classes == 2 or (n_classes > 2 and self.fitted.softmax)), "the classes")
        require(0 <= self.fitted.rank <= n_columns, "the rank")
        require_shape(self.fitted.coefficients, (n_classes - 1, n_columns), "the coefficients")
        for matrix in (self.fitted.information, self.covariance_from_r):
            if matrix is not None:
                require_shape(matrix, (self.fitted.coefficients.size,) * 2, "the information matrix or its inverse")
        information = self.fitted.information
        require(np.isfinite(information).all() and (information.diagonal() >= 0).all(), "the information matrix")
        require_shape(self.fitted.probabilities, (self.origin.n_rows, n_classes), "the fitted probabilities")

    @property
    def _names(self) -> list[str]:
        return self.origin.blueprint.names

    @property
    def _labels(self) -> list[str]:
        if not self.fitted.softmax:
            return self._names
        return [f"{level}:{name}" for level in self.levels[1:] for name in self._names]

    @functools.cached_property
    def _covariance(self) -> Floats:
        if self.origin.fitted_in_r is not None and not self.fitted.information.any():
            raise InputError("R's object has no Hessian, so there are no standard errors. Refit it with Hess = TRUE.")
        if self.covariance_from_r is not None:
            return self.covariance_from_r
        if self.spec.keep_r_defects:
            return r_covariance(self.fitted.information)
        return covariance(self.fitted.information, len(self._names), self.fitted.rank)

    @property
    def _errors(self) -> Floats:
        return np.sqrt(np.abs(self._covariance.diagonal())).reshape(self.fitted.coefficients.shape)

    @property
    def _ratios(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.fitted.coefficients / self._errors

    def _by_class(self, values: Floats, title: str) -> "DataFrame | Series":
        if not self.fitted.softmax:
            return named_vector(values[0], self._names, title)
        return named_rows(dict(zip(self._names, values.T, strict=True)), self.levels[1:])

    def _predict(self, x: Design | None, type: str, rng: RRandom) -> Value:
        n_rows = len(self.fitted.probabilities) if x is None else x.values.n_rows
        if type == "class":
            assert self.classes is not None
            choose = functools.partial(max_col, rng=rng) if self.fitted.softmax else _likelier_of_two
            codes = winners_in_blocks(functools.partial(self._shares, x), n_rows, len(self.levels), choose)
            return replace(self.classes, codes=codes)
        require_room_for_probabilities(n_rows, len(self.levels))
        shares = self.fitted.probabilities.copy() if x is None else self._shares(x, slice(None))
        if type == "probs" and not self.fitted.softmax:
            return Numbers(shares[:, 1])
        return Numbers(shares, column_names=self.levels)

    def _shares(self, x: Design | None, rows: slice) -> Floats:
        if x is None:
            return self.fitted.probabilities[rows]
        columns = CodedColumns(taken(x.values, rows))
        shares, all_finite = probabilities(columns, self.fitted.coefficients, self.fitted.softmax)
        if not all_finite:
            refuse_infinite(x)
            unanswered = np.zeros(x.values.n_rows, dtype=np.bool_)
            unanswered[rows] = np.isnan(shares).any(axis=1)
            refuse_overflow(x, unanswered)
        return shares

    def _text(self, function: str, **options: Any) -> list[str]:
        if function == "print":
            body = text.coefficient_lines(self.fitted, self.levels, self._names)
        else:
            ratios = self._ratios if options.get("ratios") else None
            body = text.summary_lines(self.fitted, self.levels, self._names, self._errors, ratios)
        return text.framed(dput(shown_call(self.spec, self.origin)), body, self.deviance, self.aic)

    def _tidy(self) -> Mapping[str, Any]:
        ratios = self._ratios.ravel()
        return {
            "y_level": [level for level in self.levels[1:] for _ in self._names],
            "term": self._names * (len(self.levels) - 1),
            "estimate": self.fitted.coefficients.flatten(),
            "std_error": self._errors.ravel(),
            "statistic": ratios,
            "p_value": [math.erfc(abs(ratio) / math.sqrt(2)) for ratio in ratios],
        }

    def _glance(self) -> Mapping[str, Any]:
        return {
            "nobs": self.origin.n_rows,
            "edf": self.edf,
            "deviance": self.deviance,
            "aic": self.aic,
            "converged": self.converged,
        }


def _likelier_of_two(shares: Floats) -> Codes:
    codes = (shares[:, 1] > 0.5).astype(np.int32)
    codes[np.isnan(shares[:, 1])] = MISSING_CODE
    return codes
