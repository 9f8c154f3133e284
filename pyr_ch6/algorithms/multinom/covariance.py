"""The inverse of a multinomial logit's information matrix."""

import numpy as np

from pyr_ch6.runtime.arrays import Floats

_R_CUTOFF = 2.0**-26


def r_covariance(information: Floats) -> Floats:
    """R's pseudo-inverse, which drops every direction that is small beside the largest, aliased or not."""
    return np.linalg.pinv(information, rcond=_R_CUTOFF, hermitian=True)


def r_drops_real_directions(information: Floats, n_estimable: int) -> bool:
    sizes = np.linalg.eigvalsh(information)
    return bool(np.count_nonzero(sizes > _R_CUTOFF * sizes[-1]) < n_estimable)


def covariance(information: Floats, n_columns: int, rank: int) -> Floats:
    """The pseudo-inverse that drops only the design's aliases, whatever the columns' units.

    A direction about which the data say nothing, as under separation, gets an enormous variance.
    """
    n_free = len(information) // n_columns
    pooled, units = _unit_diagonal(np.einsum("kikj->ij", information.reshape(n_free, n_columns, n_free, n_columns)))
    of_design = np.linalg.eigh(pooled)[1][:, : n_columns - rank] / units[:, np.newaxis]
    aliases = np.kron(np.eye(n_free), np.linalg.qr(of_design)[0])

    scaled, units = _unit_diagonal(information)
    # Filling in the aliased directions leaves the others as they are.
    filler = np.linalg.qr(aliases * units[:, np.newaxis])[0]
    sizes, directions = np.linalg.eigh(scaled + filler @ filler.T)
    root = directions / np.sqrt(np.maximum(sizes, np.finfo(np.float64).eps)) / units[:, np.newaxis]
    root -= aliases @ (aliases.T @ root)
    result: Floats = root @ root.T
    return result


def _unit_diagonal(matrix: Floats) -> tuple[Floats, Floats]:
    units = np.sqrt(matrix.diagonal())
    units[units == 0] = 1
    return matrix / units / units[:, np.newaxis], units
