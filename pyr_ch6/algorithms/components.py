"""Principal components, as R's ``prcomp`` finds them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.centred import scores_of
from pyr_ch6.algorithms.coded_columns import CodedColumns
from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.algorithms.triangles import signed_triangle
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.columns import Columns, written_out
from pyr_ch6.runtime.errors import InputError, listing

# The mean of a constant is within this share of it.
_ROUNDING = 1e-12
_FEW_CELLS = 10_000
_LARGEST = 1e300


class Rotation(NamedTuple):
    """``sdev`` covers every component, and ``loadings`` has a column for each that is kept."""

    center: Floats
    scale: Floats
    sdev: Floats
    loadings: Floats

    def scores(self, x: Columns) -> Floats:
        """A row with a gap has no scores."""
        return scores_of(CodedColumns(x), self.center, self.loadings / self.scale[:, np.newaxis]).T


def learn_rotation(x: Columns, names: Sequence[str], center: bool, scale: bool, rank: int | None) -> Rotation:
    """From the complete rows of ``x``."""
    if not np.isfinite(sums := _sums(x)).all():
        x = _complete_rows(x, names)
        sums = _sums(x)
    if x.n_rows < 2:
        raise InputError(f"Principal components need two complete rows, and there are {x.n_rows}. Fill in the gaps.")
    means = sums / x.n_rows if center else np.zeros(len(x))
    with np.errstate(invalid="ignore", over="ignore"):
        core = _core(x, means)
    if not (sizes := np.abs(core).max(axis=0)).max() < _LARGEST:
        name = names[int(np.argmin(sizes < _LARGEST))]
        raise InputError(f"{name!r} is too large to compute with. Rescale it.")
    # Squares could overflow or vanish.
    spreads = np.hypot.reduce(core, axis=0) / np.sqrt(x.n_rows - 1) if scale else np.ones(len(x))
    suspects = np.flatnonzero(spreads <= _ROUNDING * np.abs(means)).tolist() if scale else []
    if flat := [names[j] for j in suspects if x[j].min() == x[j].max()]:
        raise InputError(f"{listing(flat)} is constant, so it cannot be scaled. Leave it out, or pass scale=False.")
    _, singular, directions = np.linalg.svd(core / spreads, full_matrices=False)
    return Rotation(means, spreads, singular / np.sqrt(x.n_rows - 1), np.ascontiguousarray(directions[:rank].T))


def _sums(x: Columns) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        return np.hstack([written_out(part).sum(axis=-1) for part in x.parts])


def _complete_rows(x: Columns, names: Sequence[str]) -> Columns:
    matrix = x.matrix()
    if infinite := [name for name, found in zip(names, np.isinf(matrix).any(axis=0), strict=True) if found]:
        raise InputError(f"{listing(infinite)} has infinite values. Fix them, or set them to missing.")
    return x.take(np.flatnonzero(~np.isnan(matrix).any(axis=1)))


def _core(x: Columns, means: Floats) -> Floats:
    """The centred rows; or if they are many, the triangle that LAPACK would start with, which keeps R's signs."""

    def block(rows: slice) -> Floats:
        return np.asarray(x.take(rows).matrix().T - means[:, np.newaxis])

    def products() -> Floats:
        return Predictors(x, centres=means).cross_products((np.arange(x.n_rows) >= len(x)).astype(np.float64))

    if x.n_rows < 2 * len(x):
        return block(slice(None)).T
    return signed_triangle(block, x.n_rows, len(x), products if x.n_rows * len(x) > _FEW_CELLS else None)
