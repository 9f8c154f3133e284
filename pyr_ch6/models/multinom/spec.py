"""The declaration of multinom."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from pyr_ch6.algorithms.multinom.bfgs import Control
from pyr_ch6.algorithms.multinom.covariance import r_drops_real_directions
from pyr_ch6.algorithms.multinom.fit import MultinomFit, Run, fit_multinom
from pyr_ch6.core.settings import AtLeast
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, Close, Defect, RCall, RTwin
from pyr_ch6.frames.values import NO_ROWS, Factor, Numbers, Value
from pyr_ch6.models.class_inputs import (
    class_counts,
    require_room_for_probabilities,
    require_usable_predictors,
    warn_of_empty_classes,
)
from pyr_ch6.models.multinom.model import MultinomModel
from pyr_ch6.models.multinom.r_object import SAVED
from pyr_ch6.models.multinom.text import trace_lines
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.errors import InputError, listing, warn

R_MOST_WEIGHTS = 1_000


@dataclass(frozen=True, kw_only=True)
class Multinom(Spec[MultinomModel]):
    """Multinomial logistic regression, as R's ``nnet::multinom``. The first class is the baseline.

    The response is classes, or ``cbind(...)`` of one column of counts per class.

    Parameters
    ----------
    decay
        A ridge penalty: this times the sum of all squared coefficients, intercepts included.
    maxit
        The most iterations. As in R, the fit then stops wherever it is.
    abstol
        Stop once half the deviance is this small.
    reltol
        Stop once a step improves the deviance by less than this share.
    MaxNWts
        The most weights, counted as R does: classes times (columns + 1). Memory grows with its square.
    Hess
        Accepted for R's sake. The information matrix is always kept.
    trace
        Print R's lines of progress.
    """

    decay: Annotated[float, AtLeast(0)] = 0.0
    maxit: Annotated[int, AtLeast(0)] = 100
    abstol: Annotated[float, AtLeast(0)] = 1e-4
    reltol: Annotated[float, AtLeast(0)] = 1e-8
    MaxNWts: Annotated[int, AtLeast(1)] = 5_000
    Hess: bool = False
    trace: bool = False

    name = "multinom"
    inputs = Inputs(keep_unused_levels=True, weights=True)
    # The iterates are R's to the last bit, unless the design is not or the response is a matrix.
    twin = RTwin(
        "nnet::multinom",
        call=RCall(
            "formula data weights subset na.action contrasts Hess summ censored model ...",
            "x y size Wts mask linout entropy softmax skip rang decay maxit trace MaxNWts abstol reltol ...",
            classes="multinom nnet",
            idle="model",
            ignores_others=True,
            defects_met="often",
        ),
        arguments=("weights", "subset", "na.action", "Hess"),
        facts={
            "classes": EXACT,
            "rank": EXACT,
            "coefficients": Close(of_largest=1e-7),
            "deviance": Close(rtol=1e-9),
            "converged": EXACT,
            "information": Close(of_largest=1e-7),
            "standard errors": Close(rtol=1e-6, of_largest=1e-7),
        },
        predictions=Close(atol=1e-7),
        texts_show_facts=True,
        drops_for_removed=True,
        order_free=("coefficients", "deviance", "information", "standard errors", "predict prob"),
        saved=SAVED,
    )

    def classifies(self, response: Value) -> bool:
        return isinstance(response, Factor) or response.values.ndim == 1

    def check(self, data: Training) -> None:
        if isinstance(data.y, Factor):
            counts = class_counts(data)
            warn_of_empty_classes(data, counts)
        else:
            _check_counts(data)
        if data.weights is not None and np.isnan(data.weights).any():
            raise InputError("weights has missing values. Fill them in, or pass na_action='omit'.")
        require_usable_predictors(data, self.name)
        n_weights = _n_weights(n_classes := len(_classes(data).levels), len(data.x.columns), isinstance(data.y, Factor))
        if n_weights > self.MaxNWts:
            raise InputError(
                f"{n_classes:,} classes of {data.origin.response_name} and {len(data.x.columns):,} columns make "
                f"{n_weights:,} weights, above MaxNWts={self.MaxNWts}. Use fewer columns or levels, or raise MaxNWts; "
                f"the fit then needs about {24 * n_weights**2 / 1e9:,.1f} GB."
            )
        require_room_for_probabilities(data.origin.n_rows, n_classes, "Merge classes, or use lda or fewer rows.")

    def train(self, data: Training, rng: RRandom) -> MultinomModel:
        fit, objectives, is_stuck = self._fit(data)
        if is_stuck:
            warn(
                "As in R, multinom reports convergence, but its search got stuck far from the best fit. "
                "Bring the predictors to similar sizes, as with scale(x) in the formula."
            )
        classes = _classes(data)
        if self.trace:
            n_weights = _n_weights(len(classes.levels), len(data.x.columns), isinstance(data.y, Factor))
            print(*trace_lines(fit, objectives, n_weights, self.maxit), sep="\n")
        return self._model(data.origin, classes, fit)

    def _fit(self, data: Training) -> Run:
        assert data.y is not None
        response = data.y.drop_unused().codes if isinstance(data.y, Factor) else data.y.values
        control = Control(self.maxit, self.abstol, self.reltol, self.decay)
        return fit_multinom(data.x.values, response, data.weights, control)

    def _model(self, origin: Origin, classes: Factor, fit: MultinomFit) -> MultinomModel:
        if not fit.converged:
            warn(
                f"As in R, multinom stopped after maxit={self.maxit} iterations without converging. Raise maxit or "
                "scale the predictors; if the classes are separable, add a penalty such as decay=0.01."
            )
        return MultinomModel(self, replace(origin, classes=classes), fit)

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        arguments = super().r_arguments(origin)
        if origin.classes is not None and "MaxNWts" not in arguments:
            n_weights = _n_weights(len(origin.classes.levels), len(origin.blueprint.columns), True)
            arguments |= {"MaxNWts": self.MaxNWts} if n_weights > R_MOST_WEIGHTS else {}
        return arguments

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> MultinomModel:
        fit = MultinomFit(
            coefficients=parts["coefficients"],
            softmax=bool(parts["softmax"][0]),
            deviance=float(parts["deviance"][0]),
            rank=int(parts["rank"][0]),
            converged=bool(parts["converged"][0]),
            information=parts["information"],
            probabilities=parts["probabilities"],
        )
        if origin.classes is None:
            classes = _named_classes(parts["classes"])
        else:
            classes = origin.classes.keep_levels([origin.classes.levels.index(level) for level in parts["classes"]])
        return replace(self._model(origin, classes, fit), covariance_from_r=parts["covariance"])

    def r_defects(self, data: Training) -> list[Defect]:
        fit = self._fit(data).fit
        if self.keep_r_defects or not r_drops_real_directions(fit.information, fit.rank * len(fit.coefficients)):
            return []
        description = (
            "R's standard errors are too small here: its pseudo-inverse drops real directions when columns "
            "differ much in scale or classes are separated."
        )
        return [Defect(description, ("standard errors", "summary"))]


def _n_weights(n_classes: int, n_columns: int, is_factor: bool) -> int:
    return (1 if is_factor and n_classes == 2 else n_classes) * (n_columns + 1)


def _classes(data: Training) -> Factor:
    if isinstance(data.y, Factor):
        return data.y.drop_unused().take(NO_ROWS)
    assert data.y is not None
    return _named_classes(data.y.column_names or [str(k + 1) for k in range(data.y.values.shape[1])])


def _named_classes(names: tuple[str, ...] | list[str]) -> Factor:
    return Factor(np.empty(0, dtype=np.int32), tuple(names))


def _check_counts(data: Training) -> None:
    assert isinstance(data.y, Numbers)
    counts, names, response = data.y.values, _classes(data).levels, data.origin.response_name
    if len(set(names)) < max(len(names), 2):
        raise InputError(
            f"{response} needs two or more columns with different names, as in cbind(yes = a, no = b - a); "
            f"it has {listing(names)}."
        )
    wrong = ~((np.isfinite(counts) & (counts >= 0)).all(axis=1) & counts.any(axis=1))
    if wrong.any():
        raise InputError(
            f"Each row of {response} must hold finite counts, none negative and not all 0, but row "
            f"{data.frame.rows[wrong.argmax()]} (from 0) does not. Fix or drop such rows."
        )
