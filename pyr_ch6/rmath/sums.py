"""Sums in R's order and precision. NumPy adds pairwise in 64 bits; R adds left to right in 80."""

import numpy as np

from pyr_ch6.runtime.arrays import Array, Floats, Ints

_CHUNK = 65_536


def _extended_sum(values: Array, minus: np.longdouble | None = None) -> np.longdouble:
    total = np.longdouble(0)
    for start in range(0, len(values), _CHUNK):
        chunk = values[start : start + _CHUNK].astype(np.longdouble)
        if minus is not None:
            chunk -= minus
        chunk[0] += total
        total = chunk.cumsum(out=chunk)[-1]
    return total


def r_sum(values: Array) -> float:
    """R's ``sum``."""
    return float(_extended_sum(values))


def _extended_row_sums(matrix: Floats) -> Array:
    # NumPy would add in pairs, but it subtracts in order.
    return np.asarray(0 - np.subtract.reduce(matrix, axis=1, dtype=np.longdouble, initial=0))


def r_row_sums(matrix: Floats) -> Floats:
    """R's ``rowSums``."""
    return _extended_row_sums(matrix).astype(np.float64)


def r_run_sums(values: Floats, starts: Ints) -> Floats:
    """R's ``sum`` of each run, from one of ``starts`` to the next. Every run must begin with a 0."""
    return np.asarray(0 - np.subtract.reduceat(values, starts, dtype=np.longdouble), dtype=np.float64)


def r_scaling(columns: Floats) -> tuple[Floats, Floats]:
    """The centres and spreads of R's ``scale``, for an array that has one row per column."""
    centres, squares, n_rows = np.empty(len(columns)), np.empty(len(columns)), columns.shape[1]
    step = _CHUNK // n_rows + 1
    with np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, len(columns), step):
            some = slice(start, start + step)
            values = np.ascontiguousarray(columns[some])
            centres[some] = _extended_row_sums(values) / n_rows
            squares[some] = r_row_sums(np.square(values - centres[some, np.newaxis]))
        return centres, np.sqrt(squares / (n_rows - 1))


def r_column_mean(values: Floats) -> float:
    """One element of R's ``colMeans``, which ``scale`` uses. Unlike ``mean``, it makes one pass."""
    return float(_extended_sum(values) / len(values)) if len(values) else np.nan


def r_mean(values: Floats) -> float:
    """R's ``mean``: a first estimate, corrected by the mean of the residuals from it."""
    if not len(values):
        return np.nan
    estimate = _extended_sum(values) / len(values)
    if np.isfinite(estimate):
        estimate += _extended_sum(values, minus=estimate) / len(values)
    return float(estimate)


def r_variance(values: Floats) -> float:
    """R's ``var``."""
    if len(values) < 2:
        return np.nan
    residuals = values.astype(np.longdouble) - r_mean(values)
    return float(_extended_sum(residuals * residuals) / (len(values) - 1))


def plain_sum(values: Floats) -> float:
    """A left-to-right sum in 64 bits, as a loop in an R package's C code makes."""
    return float(values.cumsum()[-1]) if len(values) else 0.0


def r_quantiles(values: Floats, shares: Floats, is_sorted: bool = False) -> Floats:
    """R's default ``quantile``, type 7. NumPy interpolates by another formula, which moves the last bit."""
    ordered = values if is_sorted else np.sort(values)
    place = 1 + (len(ordered) - 1) * shares
    lower, upper = ordered[np.floor(place).astype(int) - 1], ordered[np.ceil(place).astype(int) - 1]
    fraction = place - np.floor(place)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.where(lower == upper, lower, (1 - fraction) * lower + fraction * upper))
