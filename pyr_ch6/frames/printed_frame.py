"""A pandas frame that shows as the text R prints for it."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from pyr_ch6.rmath.tables import anova_lines


class PrintedFrame(pd.DataFrame):
    """Whatever is derived from it, such as a selection of rows, is a plain frame."""

    _metadata = ["_lines", "_has_table"]  # noqa: RUF012 (pandas declares it so)
    _lines: list[str]
    _has_table: bool

    def __repr__(self) -> str:
        if self._has_table:
            return "\n".join(self._lines)
        columns = {str(title): column.to_numpy(float) for title, column in self.items()}
        return "\n".join([*self._lines, *anova_lines(list(self.index), columns)])

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def printed_frame(
    columns: Mapping[str, Any], row_names: Sequence[str], lines: list[str], has_table: bool = False
) -> pd.DataFrame:
    """Unless ``has_table``, the lines are the heading of an ``anova`` table, which is laid out whenever it is shown."""
    frame = PrintedFrame(columns, index=list(row_names))
    frame[frame.isna()] = math.nan  # Arithmetic may have set its sign, which a translated script takes for R's NaN.
    frame._lines, frame._has_table = lines, has_table
    return frame
