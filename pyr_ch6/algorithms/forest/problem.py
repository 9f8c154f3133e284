"""What a forest is grown from: its settings as numbers, and the columns ranked once."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.forest.ranks import Ranks, rank_columns
from pyr_ch6.algorithms.forest.routing import Keys, Scale, keys_of
from pyr_ch6.rmath.sums import r_mean
from pyr_ch6.runtime.arrays import Array, Codes, Floats, Ints
from pyr_ch6.runtime.columns import Columns

MOST_LEVELS = 53  # A split is a mask of levels, held in a double.
# Sums of squared counts stay exact in doubles up to this many rows.
_MOST_COUNTED_EXACTLY = 2**26


class Sampling(NamedTuple):
    """Stratum s gives ``sizes[s]`` of the rows ``members[starts[s]:starts[s + 1]]``. ``weights`` follow ``members``."""

    members: Codes
    starts: Ints
    sizes: Ints
    replace: bool
    weights: Floats | None


class Settings(NamedTuple):
    """``n_shuffles`` is 0 without permutation importance. ``cutoff`` and ``priors`` are per class, or empty."""

    mtry: int
    nodesize: int
    most_leaves: int
    sampling: Sampling
    cutoff: Floats
    priors: Floats
    n_shuffles: int = 0
    local_importance: bool = False
    keeps_inbag: bool = False
    unsupervised: bool = False


class Problem(NamedTuple):
    """Everything that a stream of trees needs. It travels whole to a cluster.

    Parameters
    ----------
    y, centre
        Class codes; or numbers less ``centre``, their mean.
    class_weights
        What one draw of a row weighs, by class.
    """

    x: Columns
    scale: Scale
    keys: Keys
    ranks: Ranks
    y: Codes | Floats
    centre: float
    class_weights: Floats
    settings: Settings

    @property
    def n_levels(self) -> Ints:
        """By column; 0 for numbers."""
        return self.scale.n_levels

    @property
    def n_classes(self) -> int:
        return len(self.class_weights)

    @property
    def counts_are_whole(self) -> bool:
        return _are_whole(self.class_weights, len(self.y))

    @property
    def can_split(self) -> bool:
        return self.settings.most_leaves > 1 and not are_constant(self.x)

    @property
    def steps_per_tree(self) -> int:
        """Roughly the nanoseconds that one tree takes."""
        return len(self.y) * (60 * self.settings.mtry + 10 * self.settings.n_shuffles * len(self.x))


def are_constant(x: Columns) -> bool:
    return bool((x.bounds[0] == x.bounds[1]).all())


def _are_whole(class_weights: Floats, n_rows: int) -> bool:
    return bool((class_weights == 1).all()) and n_rows <= _MOST_COUNTED_EXACTLY


def pose(x: Columns, n_levels: Ints, y: Array, settings: Settings) -> Problem:
    """For an unsupervised forest ``y`` is twice as long as ``x``: the synthetic rows follow the real ones."""
    scale = Scale.of_rows(x, n_levels)
    keys = keys_of(x.table[1:], scale, x.n_rows)
    if not len(settings.cutoff):
        numbers = np.asarray(y, dtype=np.float64)
        centre = r_mean(numbers)
        ranks = rank_columns(x, n_levels, False, settings.mtry)
        return Problem(x, scale, keys, ranks, numbers - centre, centre, np.empty(0), settings)
    counts = np.bincount(y)
    # Without priors these should all be 1, but R's rounding can miss it, and that changes its forest.
    weights = (settings.priors if len(settings.priors) else counts / len(y)) * len(y) / counts
    ranks = rank_columns(x, n_levels, not _are_whole(weights, len(y)), settings.mtry)
    return Problem(x, scale, keys, ranks, np.ascontiguousarray(y, dtype=np.int32), 0.0, weights, settings)
