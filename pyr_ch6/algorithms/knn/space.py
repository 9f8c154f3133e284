"""The space in which distances are taken: standardised or reduced, as learnt from training rows."""

from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rmath.sums import r_scaling
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.threads import Progress

Reduction: TypeAlias = Literal["pca", "nca", "random"]

DEFAULT_COMPONENTS = 50
MOST_ROWS_FOR_NCA = 3000  # It takes time and memory as the square of the rows.
_NCA_ITERATIONS = 50


class Space(NamedTuple):
    """Subtract ``centre``, divide by ``spread``, and multiply by ``axes``, which has one column per component."""

    centre: Floats | None = None
    spread: Floats | None = None
    axes: Floats | None = None

    def place(self, rows: Floats) -> Floats:
        if self.centre is not None:
            rows = rows - self.centre
            if self.spread is not None:
                rows /= self.spread
        return rows if self.axes is None else rows @ self.axes


def learn_space(
    rows: Floats, classes: Codes, scale: bool, reduction: Reduction | None, n_components: int | None, rng: RRandom
) -> Space:
    space = _standardising(rows) if scale else Space()
    if reduction is None:
        return space
    if not scale and reduction != "random":
        space = Space(rows.mean(axis=0))
    rows = space.place(rows)
    n_components = n_components or min(DEFAULT_COMPONENTS, *rows.shape)
    if reduction == "pca":
        from sklearn.decomposition import PCA

        solver = "covariance_eigh" if rows.shape[1] <= min(len(rows), 2000) else "auto"
        with np.errstate(invalid="ignore"):  # Constant data has no shares of variance.
            learner = PCA(n_components, svd_solver=solver, random_state=0).fit(rows)
    elif reduction == "random":
        from sklearn.random_projection import GaussianRandomProjection

        learner = GaussianRandomProjection(n_components, random_state=_seed_from(rng)).fit(rows)
    else:
        learner = _neighbourhood_components(rows, classes, n_components, rng)
    return space._replace(axes=np.ascontiguousarray(learner.components_.T))


def _seed_from(rng: RRandom) -> int:
    return int(rng.uniforms(1)[0] * 2**32)


def _standardising(rows: Floats) -> Space:
    """R's ``scale``, except that a constant column is not divided by its deviation of 0."""
    centre, spread = r_scaling(rows.T)
    return Space(centre, np.where((rows.min(axis=0) < rows.max(axis=0)) & (spread != 0), spread, 1.0))


def _neighbourhood_components(rows: Floats, classes: Codes, n_components: int, rng: RRandom) -> Any:
    from sklearn.neighbors import NeighborhoodComponentsAnalysis

    if len(rows) > MOST_ROWS_FOR_NCA:
        chosen = rng.indices(len(rows), MOST_ROWS_FOR_NCA)
        rows, classes = rows[chosen], classes[chosen]
    # Its softmax of squared distances has no gradient if they are large, as those of raw pixels are.
    unit = np.sqrt(rows.var(axis=0).sum() / min(rows.shape[1], 10)) or 1
    with Progress("Learning components", _NCA_ITERATIONS) as progress:
        learner = NeighborhoodComponentsAnalysis(
            n_components,
            init="pca" if n_components <= len(rows) else "identity",
            max_iter=_NCA_ITERATIONS,
            random_state=0,
            callback=lambda _, iteration: progress.show(iteration),
        ).fit(rows / unit, classes)
    learner.components_ = learner.components_ / unit
    return learner
