"""R's ``summary``."""

import functools
import math
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.counts import Counts, CrossCounts
from pyr_ch6.rbase.core.cells import justified, shown_cells, words_of
from pyr_ch6.rbase.core.coercion import as_mode, has_times, integers, items_of
from pyr_ch6.rbase.core.frame_parts import column_names, columns_of, matrix_title
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import NAN, Vector, is_atomic, is_frame, is_list, labels, vector
from pyr_ch6.rbase.frames.data_frames import as_data_frame_matrix
from pyr_ch6.rbase.vectors.dates import dates_of
from pyr_ch6.rmath.layout import display_width, matrix_lines, named_vector_lines
from pyr_ch6.rmath.numbers import signif
from pyr_ch6.rmath.options import OPTIONS
from pyr_ch6.rmath.sums import r_mean, r_quantiles
from pyr_ch6.rmath.tables import zap_small
from pyr_ch6.runtime.errors import InputError

__all__ = ["summary"]

_STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]


class Summary(pd.Series):
    """What ``summary`` gives for a vector."""

    def cells(self, digits: Any = None) -> list[str]:
        if self.dtype.kind != "f":
            return list(map(str, self))
        digits = max(3, OPTIONS["digits"] - 3) if digits is None else int(digits)
        numbers = Vector(zap_small(self.to_numpy(), digits + 4)[:6], "double")
        return shown_cells(numbers, digits) + [str(int(count)) for count in self.iloc[6:]]

    def text(self, digits: Any = None) -> str:
        return "\n".join(named_vector_lines(list(self.index), self.cells(digits)))

    def __repr__(self) -> str:
        return self.text()


class TextTable(CrossCounts):
    """A table of strings, such as ``summary`` gives for a frame."""

    def __repr__(self) -> str:
        padded = [justified([str(name), *column.fillna("")], "left") for name, column in self.items()]
        return "\n".join(matrix_lines(list(self.index), [(name, cells) for name, *cells in padded]))


@r_function("summary", "summary.glm", "summary.lm", "summary.data.frame", r_names={"x": "object"})
@functools.singledispatch
def summary(x: Any, *, digits: Any = None, maxsum: Any = None) -> Any:
    """Quartiles and the mean of numbers, the counts of a factor, or these for each column."""
    if is_list(x):
        return _of_list(x)
    if not is_atomic(x) and not is_frame(x):
        if callable(getattr(x, "summary", None)):
            return x.summary()
        raise InputError(f"There is no summary of a {type(x).__name__}. Print it instead.")
    if isinstance(x, Counts | CrossCounts):
        from pyr_ch6.rbase.statistics.hypotheses import table_summary

        return table_summary(x)
    if getattr(x, "ndim", 1) == 2:
        return _of_frame(x if is_frame(x) else as_data_frame_matrix(x), digits, int(maxsum or 7))
    return _of_vector(vector(x), digits, int(maxsum or 100)) if x is not None else _described(0, "NULL")


def _described(length: int, mode: str) -> Summary:
    return Summary([str(length), mode, mode], labels(["Length", "Class", "Mode"]), dtype=object)


def _of_vector(x: Vector, digits: Any, maxsum: int) -> Any:
    if x.is_dated and not has_times(x):
        days = _of_vector(as_mode(x, "double"), None, maxsum)
        texts = words_of(dates_of(vector(days.to_numpy()[:6]))) + [str(int(count)) for count in days.iloc[6:]]
        return Summary(texts, days.index, dtype=object)
    if x.mode == "character":
        return _described(len(x), "character")
    missing = x.missing()
    present, gaps = x.data[~missing], {"NA's": int(missing.sum())} if missing.any() else {}
    if x.mode == "logical":
        counts = {"FALSE": int((present == 0).sum()), "TRUE": int(present.sum())} | gaps
        cells = {"Mode": "logical"} | {name: str(count) for name, count in counts.items() if count}
        return Summary(list(cells.values()), labels(list(cells)), dtype=object)
    if x.mode == "factor":
        pairs = list(zip(x.levels, np.bincount(present, minlength=len(x.levels)).tolist(), strict=True))
        if len(pairs) > (most := maxsum - len(gaps)):
            pairs.sort(key=lambda pair: -pair[1])
            pairs[most - 1 :] = [("(Other)", sum(count for _, count in pairs[most - 1 :]))]
        pairs += gaps.items()
        return integers([count for _, count in pairs], labels([name for name, _ in pairs]))
    numbers = list(r_quantiles(present, np.arange(5) / 4)) if len(present) else [math.nan] * 5
    numbers.insert(3, r_mean(present) if len(present) else NAN)
    numbers = numbers if digits is None else [signif(number, int(digits)) for number in numbers]
    return Summary([*numbers, *gaps.values()], labels([*_STATISTICS, *gaps]), dtype=float)


def _of_frame(x: pd.DataFrame, digits: Any, maxsum: int) -> TextTable:
    titles, columns = [], []
    for name, column in zip(column_names(x), columns_of(x), strict=True):
        found = _of_vector(vector(column), 12, maxsum)
        inner = matrix_title(x, name) if found.dtype.kind == "f" else None
        cells = found.cells(12 if inner else digits) if isinstance(found, Summary) else list(map(str, found))
        if found.dtype.kind == "f":
            cells[:6] = justified(cells[:6])
        else:
            cells = justified(cells, "right" if found.dtype.kind == "i" else "left")
        names = justified(list(found.index), "left")
        columns.append([f"{label}:{cell}  " for label, cell in zip(names, cells, strict=True)])
        if inner:
            columns[-1] = justified(columns[-1], "left")
            titles.append(justified([f"{name}.{inner}"], "centre", len(columns[-1][0]))[0])
            continue
        titles.append(" " * math.floor(display_width("".join(names[:1])) - display_width(name) / 2) + name)
    return text_table(columns, [""] * max(map(len, columns), default=0), titles)


def text_table(columns: list[list[Any]], rows: list[str], titles: list[str]) -> TextTable:
    cells = np.array([column + [None] * (len(rows) - len(column)) for column in columns], dtype=object)
    return TextTable(cells.reshape(len(titles), len(rows)).T, labels(rows), labels(titles), dtype=object)


def _of_list(x: Any) -> TextTable:
    items, names = items_of(x)
    described = []
    for item in items:
        read = vector(item) if is_atomic(item) else None
        kind = "data.frame" if is_frame(item) else "factor" if read and read.mode == "factor" else "-none-"
        mode = "list" if read is None else read.mode if read.mode in ("character", "logical") else "numeric"
        described.append((str(len(items_of(item)[0]) if read is None else len(read)), kind, mode))
    lengths, kinds, modes = map(list, zip(*described, strict=True)) if items else ([], [], [])
    rows = names or [f"[{k + 1},]" for k in range(len(items))]
    return text_table([justified(lengths), kinds, modes], rows, ["Length", "Class", "Mode"])
