"""Hold a factor's indicators as one column of codes. Their zeros add nothing to a sum, so no digit changes.

``widths`` has the number of columns that each packed column stands for. Where it is above 1, the packed column says
which of them, counted from 1, holds a 1; or it is 0 if none does.
"""

import numpy as np

from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.columns import Columns, Indicator


def first_columns(widths: Ints) -> Ints:
    return widths.cumsum() - widths


def packed(rows: Floats, widths: Ints) -> Floats:
    if len(widths) == rows.shape[1]:
        return rows
    firsts = first_columns(widths)
    result = rows.take(firsts, axis=1)
    for k in np.flatnonzero(widths > 1):
        result[:, k] = np.einsum("ij,j->i", rows[:, firsts[k] : firsts[k] + widths[k]], np.arange(1.0, widths[k] + 1))
    return result


def packed_columns(columns: Columns, widths: Ints) -> Columns:
    """The same for a design, whose indicators need not be written out."""
    if len(widths) == len(columns):
        return columns
    parts: list[Floats | Indicator] = []
    for first, width in zip(first_columns(widths).tolist(), widths.tolist(), strict=True):
        run = columns.sources[first : first + width]
        levels = [column.level for column in run if isinstance(column, Indicator)]
        if width == 1:
            parts += run
        elif isinstance(run[0], Indicator):
            # The last two places are for any later levels, and for a missing value.
            codes = np.append(np.zeros(max(levels) + 2), np.nan)
            codes[levels] = np.arange(1, width + 1)
            parts.append(codes[np.minimum(run[0].codes, len(codes) - 2)])
        else:
            parts.append(np.einsum("ji,j->i", np.array(run), np.arange(1.0, width + 1)))
    return Columns(parts, columns.n_rows)


def unpacked(rows: Floats, widths: Ints) -> Floats:
    if len(widths) == widths.sum():
        return rows
    firsts, result = first_columns(widths), np.zeros((len(rows), widths.sum()))
    result[:, firsts] = np.where(widths > 1, 0 * rows, rows)
    places, columns = np.nonzero((rows > 0) & (widths > 1))
    result[places, firsts[columns] + rows[places, columns].astype(np.int64) - 1] = 1
    return result


def squared_norms(rows: Floats, widths: Ints) -> Floats:
    values = np.where(widths > 1, rows > 0, rows) if widths.max() > 1 else rows
    return np.asarray(np.einsum("ij,ij->i", values, values))
