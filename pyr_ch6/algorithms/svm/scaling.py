"""Standardise columns as R's ``scale`` does."""

from typing import NamedTuple

import numpy as np

from pyr_ch6.rmath.sums import r_scaling
from pyr_ch6.runtime.arrays import Bools, Floats, Ints


class Scaling(NamedTuple):
    """A column that is left alone has the centre 0 and the spread 1."""

    scaled: Bools
    centers: Floats
    spreads: Floats

    def applied(self, columns: Floats) -> Floats:
        """Scale, in place, an array that has one row per column."""
        with np.errstate(over="ignore"):
            columns -= self.centers[:, np.newaxis]
            columns /= self.spreads[:, np.newaxis]
        return columns

    def take(self, columns: Ints) -> "Scaling":
        return Scaling(self.scaled[columns], self.centers[columns], self.spreads[columns])

    def undone(self, values: Floats, column: int = 0) -> Floats:
        restored: Floats = values * self.spreads[column] + self.centers[column]
        return restored


def learn_scaling(columns: Floats, scaled: Bools) -> Scaling:
    centers, spreads = np.zeros(len(columns)), np.ones(len(columns))
    centers[scaled], spreads[scaled] = r_scaling(columns if scaled.all() else columns[scaled])
    return Scaling(scaled, centers, spreads)
