"""Whether the parts of a linear model fit together, and how far its digits can be trusted."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.glm.predictors import per_row
from pyr_ch6.algorithms.glm.sweep import ROOT
from pyr_ch6.algorithms.glm.symptoms import has_extreme_means
from pyr_ch6.core.twin import Close
from pyr_ch6.frames.values import Factor
from pyr_ch6.runtime.checks import require, require_positions, require_shape

if TYPE_CHECKING:
    from pyr_ch6.models.glm.linear_model import LinearModel

_ROUGH = Close(rtol=1e-6, atol=1e-9, of_largest=1e-7)
_EXTREME_COLLINEARITY = 1e6


def check_parts(model: "LinearModel[Any]") -> None:
    n_rows, n_columns, response = model.origin.n_rows, len(model.blueprint.columns), model.response
    for values in (response.y, response.weights, response.offset, response.trials, model.fit.eta):
        if values is not None:
            require_shape(values, (n_rows,), "the rows")
    require_shape(model.fit.coefficients, (n_columns,), "the coefficients")
    n_aliased = int(np.count_nonzero(model.aliased))
    require_shape(model.fit.whitening, (n_columns - n_aliased,) * 2, "the covariance")
    require_shape(model.fit.dependencies, (n_aliased, n_columns), "the dependencies")
    require(n_rows > 0 and not model.dispersion < 0, "the fit")
    require(model.origin.classes is None or len(model.origin.classes.levels) > 1, "the classes")
    if model.origin.fitted_in_r is not None and not model.variables:
        return
    require(model.variables.keys() == model.blueprint.variables.keys(), "the training rows")
    for value in model.variables.values():
        rows = value.codes if isinstance(value, Factor) else value.values
        require(rows.shape[:1] == (n_rows,), "the training rows")
        if isinstance(value, Factor):
            require_shape(rows, (n_rows,), "the training rows")
            require_positions(rows, len(value.levels), "the training rows")
    require(model.training_design().columns == model.blueprint.columns, "the training rows")


def imprecision(model: "LinearModel[Any]") -> tuple[str, Close] | None:
    if has_extreme_means(model.chosen_family, model.fit.eta, margin=1e-7) and model.fit.n_iterations >= 10:
        return "The outcomes are separated, or nearly so, which magnifies rounding errors", _ROUGH
    x = model.training_predictors().select(np.flatnonzero(~model.aliased).tolist())
    root = per_row(model.chosen_family, model.response, model.fit.eta, ROOT)[0]
    norms = np.hypot.reduce(x.block(slice(None)).T * root[:, np.newaxis], axis=0)
    if (norms * np.hypot.reduce(model.fit.whitening, axis=1, initial=0.0) > _EXTREME_COLLINEARITY).any():
        return "The columns are extremely collinear, which magnifies rounding errors", _ROUGH
    return None
