"""Dates, and the clocks with which scripts time themselves."""

import calendar
import datetime
import functools
import os
import re
import time
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import choice_of
from pyr_ch6.rbase.core.cells import shown_cells, text_array, words_of
from pyr_ch6.rbase.core.coercion import as_mode, has_times, per_distinct
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import EPOCH, Day, Stamp
from pyr_ch6.rbase.core.values import Vector, labels, value, vector
from pyr_ch6.rbase.vectors.operators import paired
from pyr_ch6.runtime.errors import InputError

__all__ = ["as_date", "difftime", "months", "proc_time", "sys_date", "sys_time", "weekdays"]

_STARTED = time.monotonic()
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
_MONTHS = [name.lower() for name in calendar.month_name[1:]]
_MONTH_NAME = "|".join(_MONTHS + [name[:3] for name in _MONTHS])
_FIELDS = {"Y": r"\d{1,4}+", "b": _MONTH_NAME, "B": _MONTH_NAME} | dict.fromkeys("ymdeHMS", r"\d{1,2}+")


class Elapsed(float):
    """A difference of two times, in ``units``."""

    units: str

    def __str__(self) -> str:
        return f"Time difference of {shown_cells(vector(float(self)))[0]} {self.units}"


def dates_of(days: Vector) -> Any:
    """The dates so many days after the start of 1970."""
    stamps = per_distinct(days.data, lambda count: Stamp.of(EPOCH.date() + datetime.timedelta(count // 1)), None)
    return value(days.holding(stamps, "character"))


def formatted(x: Vector, layout: str) -> Any:
    if not x.is_dated:
        raise InputError(f"The format {layout!r} needs dates. Use as.Date first.")
    texts = per_distinct(x.data, lambda text: text.stamp.strftime(layout) if layout else str(text), None)
    return value(x.holding(texts, "character"))


@functools.cache
def _reader(layout: str) -> re.Pattern[str]:
    def piece(found: re.Match[str]) -> str:
        if found[1] and found[1] not in _FIELDS:
            raise InputError(f"as.Date does not offer %{found[1]}. Use %Y, %y, %m, %b, %B and %d.")
        return (
            f" *(?P<{found[1]}>{_FIELDS[found[1]]})" if found[1] else r"\s*" if found[0] == " " else re.escape(found[0])
        )

    spelt_out = layout.replace("%F", "%Y-%m-%d").replace("%D", "%m/%d/%y").replace("%T", "%H:%M:%S")
    return re.compile(re.sub(r"%(.)|.", piece, spelt_out), re.IGNORECASE)


def _parsed(text: str, layout: str) -> Stamp | None:
    if not (found := _reader(layout).match(text)):
        return None
    parts, today = found.groupdict(), datetime.date.today()
    name = parts.get("b") or parts.get("B")
    month = [each[:3] for each in _MONTHS].index(name[:3].lower()) + 1 if name else int(parts.get("m", today.month))
    year = (int(parts["y"]) - 69) % 100 + 1969 if "y" in parts else int(parts.get("Y", today.year))
    day = parts.get("d") or parts.get("e") or (0 if name or "m" in parts else today.day)
    try:
        return Stamp.of(datetime.date(year, month, int(day)))
    except ValueError:
        return None


@r_function("as.Date", gives="atomic", ignores_others=True, lacks=("tryFormats", "optional"))
def as_date(x: Any, format: str | None = None, *, origin: Any = "1970-01-01") -> Any:
    """Dates from text, or from days since ``origin``."""
    read = vector(x)
    if read.mode not in ("character", "factor"):
        start = as_mode(vector(as_date(format or origin)), "double").data[0]
        return dates_of(replace(read, data=read.data + start))
    texts = text_array(read)
    if format is None or read.is_dated:
        first = next((text for text in texts if text), "1970-01-01")
        format = next((layout for layout in ("%Y-%m-%d", "%Y/%m/%d") if _parsed(first, layout)), None)
        if format is None:
            raise InputError(f"{first!r} is not written as year-month-day. Give as.Date its format.")
    (layout,) = words_of(format)
    return value(read.holding(per_distinct(texts, lambda text: _parsed(text, layout), None), "character"))


@r_function("weekdays", gives="atomic", mode="character")
def weekdays(x: Any, abbreviate: bool = False) -> Any:
    """The name of each date's day of the week."""
    return formatted(vector(x), "%a" if abbreviate else "%A")


@r_function("months", gives="atomic", mode="character")
def months(x: Any, abbreviate: bool = False) -> Any:
    """The name of each date's month."""
    return formatted(vector(x), "%b" if abbreviate else "%B")


@r_function("difftime")
def difftime(time1: Any, time2: Any, *, units: str = "auto") -> Any:
    """The time from the second to the first. Several differences are plain numbers."""
    sides = [read if (read := vector(each)).is_dated else vector(as_date(each)) for each in (time1, time2)]
    left, right = (side.holding(per_distinct(side.data, lambda text: text.seconds, np.nan), "double") for side in sides)
    seconds = paired(left, right, np.subtract, "double")
    least = np.nanmin(np.abs(seconds.data), initial=np.inf)
    if units == "auto":
        units = next((name for name in ("days", "hours", "mins") if _SECONDS[name] <= least < np.inf), "secs")
    units = choice_of(units, "units", list(_SECONDS))
    if len(seconds) != 1:
        return value(replace(seconds, data=seconds.data / _SECONDS[units]))
    elapsed = Elapsed(seconds.data[0] / _SECONDS[units])
    elapsed.units = units
    return elapsed


def shifted_or_apart(x: Vector, y: Vector, sign: int) -> Any:
    """``x + y`` or ``x - y``, where one of them holds dates."""
    are_times = has_times(x) or has_times(y)
    if x.is_dated and y.is_dated and sign < 0:
        return difftime(x, y, units="auto" if are_times else "days")
    if are_times or (y.is_dated and (sign < 0 or x.is_dated)):
        raise InputError("Only days can be added to a date or taken from it.")
    return dates_of(paired(as_mode(x, "double"), as_mode(y, "double"), lambda a, b: a + sign * b, "double"))


@r_function("Sys.time")
def sys_time() -> datetime.datetime:
    """The time now."""
    return datetime.datetime.now()


@r_function("Sys.Date")
def sys_date() -> datetime.date:
    """Today's date."""
    return Day.today()


@r_function("proc.time", gives="vector", mode="double", complete=True)
def proc_time() -> Any:
    """The seconds that this process has computed for, and has run for."""
    used = os.times()
    seconds = [used.user, used.system, time.monotonic() - _STARTED]
    return pd.Series(np.round(seconds, 3), labels(["user.self", "sys.self", "elapsed"]))
