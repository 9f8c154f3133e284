"""A linear model's predictions, with their standard errors."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pyr_ch6.algorithms.centred import Projection, in_blocks, squared_lengths
from pyr_ch6.algorithms.glm.family import IDENTITY
from pyr_ch6.algorithms.glm.predictors import Predictors, per_row
from pyr_ch6.algorithms.glm.sweep import MEAN, SLOPE
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.values import MISSING_CODE, Numbers, Value
from pyr_ch6.models.class_inputs import refuse_overflow
from pyr_ch6.models.glm import tables
from pyr_ch6.models.glm.rows import predictors_of
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import listing, warn

if TYPE_CHECKING:
    from pyr_ch6.models.glm.linear_model import LinearModel

_Model: TypeAlias = "LinearModel[Any]"


def predict(model: _Model, design: Design | None, type: str, se_fit: bool) -> Value:
    if type == "terms":
        return _term_values(model, design)
    family = model.chosen_family._replace(link=IDENTITY) if type == "link" else model.chosen_family
    wanted = (MEAN, SLOPE) if se_fit else (MEAN,)
    if design is None:
        x, values = None, per_row(family, None, model.fit.eta, *wanted)
    else:
        x = predictors_of(design)
        coefficients = model.fit.coefficients[~model.aliased]
        values = _without_aliased(model, x).means(family, coefficients, design.offset, *wanted)
        if len(model.fit.dependencies):
            _warn_if_not_estimable(model, x)
    if type in ("class", "prob"):
        if design is not None:
            refuse_overflow(design, np.isnan(values[0]))
        return classified(model, values[0], type)
    if not se_fit:
        return Numbers(values[0])
    variances = unscaled_variances(model, model.training_predictors() if x is None else x)
    values[1] = np.where(np.isnan(values[0]), np.nan, np.sqrt(variances * model.dispersion) * np.abs(values[1]))
    return Numbers(values.T, column_names=("fit", "se_fit"))


def classified(model: _Model, means: Floats, type: str) -> Value:
    if type == "class":
        assert model.classes is not None
        return replace(model.classes, codes=np.where(np.isnan(means), MISSING_CODE, means > 0.5).astype(np.int32))
    shares = np.clip(means, 0, 1)
    return Numbers(np.stack([1 - shares, shares]).T, column_names=model.levels or ("failure", "success"))


def unscaled_variances(model: _Model, x: Predictors) -> Floats:
    """Of each row's linear predictor, for a dispersion of 1."""
    return squared_lengths(_without_aliased(model, x), model.fit.whitening)


def _without_aliased(model: _Model, x: Predictors) -> Predictors:
    """So that, as in R, a gap in an aliased column does not matter."""
    return x.select(np.flatnonzero(~model.aliased).tolist()) if model.aliased.any() else x


def _warn_if_not_estimable(model: _Model, x: Predictors) -> None:
    dependencies = model.fit.dependencies
    projection, allowed = Projection(x, np.zeros(len(x)), dependencies.T), 1e-6 * np.linalg.norm(dependencies, axis=1)

    def count_broken(start: int, end: int) -> Floats:
        with np.errstate(invalid="ignore", over="ignore"):
            limits = np.outer(allowed, x.lengths(slice(start, end)))
            return np.asarray((np.abs(projection.block(start, end)) > limits).sum(axis=1, dtype=np.float64))

    broken = in_blocks(count_broken, x.n_rows, max(len(x.dense), len(dependencies)), len(dependencies)) > 0
    if broken.any():
        names = np.array(model.blueprint.names)[model.aliased][broken].tolist()
        warn(
            f"prediction from rank-deficient fit: other columns explained {listing(names)} in training, but do not "
            "in some new rows, whose predictions are therefore doubtful."
        )


def _term_values(model: _Model, design: Design | None) -> Numbers:
    """Each term's part of the linear predictor; with an intercept, less its mean in training."""
    terms, trained = model.blueprint.terms, model.training_predictors()
    x = trained if design is None else predictors_of(design)
    values = np.empty((x.n_rows, len(terms.terms)), order="F")
    for position, columns in enumerate(tables.columns_of_terms(model.blueprint)):
        kept = [j for j in columns if not model.aliased[j]]
        centre = trained.select(kept).times(model.effective_coefficients[kept]).mean() if terms.intercept else 0.0
        values[:, position] = x.select(kept).times(model.effective_coefficients[kept]) - centre
    return Numbers(values, column_names=tuple(map(terms.term_label, terms.terms)))
