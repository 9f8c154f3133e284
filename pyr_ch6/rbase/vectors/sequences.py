"""Sequences, repeats, and the ends of a value."""

import calendar
import math
import string
from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.frames.values import LARGEST_INTEGER
from pyr_ch6.rbase.core.arguments import count_of, number_of
from pyr_ch6.rbase.core.coercion import as_mode, numeric, recycled, sides_of, strings
from pyr_ch6.rbase.core.positions import ALL
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_atomic, is_frame, labels, value, vector
from pyr_ch6.rbase.vectors.attributes import length as length_of
from pyr_ch6.rbase.vectors.attributes import shape_of
from pyr_ch6.rbase.vectors.indexing import take
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError, warn

__all__ = [
    "LETTERS", "colon", "head", "letters", "month_abb", "month_name", "rep", "rep_len", "rev", "seq", "seq_along",
    "seq_len", "tail",
]  # fmt: skip

letters = strings(string.ascii_lowercase)
LETTERS = strings(string.ascii_uppercase)
month_name = strings(calendar.month_name[1:])
month_abb = strings(name[:3] for name in month_name)


def _end(x: Any) -> float:
    read = as_mode(vector(x), "double")
    if len(read) > 1:
        warn(f"numerical expression has {len(read)} elements: only the first used")
    return number_of(read.data[:1], "An end of a sequence")


def _steps(span: float) -> Array:
    return np.arange(count_of(span + 1, "The length of a sequence"))


def _whole_if_possible(numbers: Array) -> Array:
    fits = np.all((numbers % 1 == 0) & (np.abs(numbers) <= LARGEST_INTEGER))
    return numbers.astype(np.int64) if fits else numbers


@r_function(":", gives="vector", complete=True)
def colon(start: Any, end: Any) -> Any:
    """``start:end``, which counts down if the end is lower."""
    first, last = _end(start), _end(end)
    steps = _steps(abs(last - first) + 2**-23)
    return _whole_if_possible(first + steps if first <= last else first - steps)


@r_function("seq_len", gives="vector", mode="integer", complete=True)
def seq_len(length_out: Any) -> Any:
    """1, 2 and so on, up to a length that may be 0."""
    return np.arange(1, count_of(length_out, "length.out") + 1)


@r_function("seq_along", gives="vector", mode="integer", complete=True)
def seq_along(along_with: Any) -> Any:
    """The positions of a value's elements."""
    return seq_len(length_of(along_with))


@r_function("seq", "seq.int", gives="vector", complete=True, r_names={"start": "from"})
def seq(start: Any = None, to: Any = None, by: Any = None, length_out: Any = None, along_with: Any = None) -> Any:
    """A sequence from any of its start, end, step and length."""
    if along_with is not None:
        length_out = length_of(along_with)
    if to is None and by is None and length_out is None:
        is_number = is_atomic(start) and length_of(start) == 1 and vector(start).mode in ("integer", "double")
        return colon(1, start) if is_number else seq_along(start)
    first = 1.0 if start is None else number_of(start, "from")
    last = 1.0 if to is None else number_of(to, "to")
    if length_out is None:
        return colon(first, last) if by is None else _by_steps(first, last, by, all(map(_is_integer, (start, to))))
    steps = np.arange(count_of(math.ceil(number_of(length_out, "length.out")), "length.out"))
    if start is None or to is None:
        step = 1.0 if by is None else number_of(by, "by")
        numbers = first + steps * step if to is None else last - steps[::-1] * step
        return _whole_if_possible(numbers) if by is None or _is_integer(by) else numbers
    if by is not None:
        raise InputError("seq takes at most three of from, to, by and length.out.")
    numbers = np.linspace(first, last, len(steps))
    return _whole_if_possible(numbers) if _is_integer(start) and _is_integer(to) else numbers


def _is_integer(x: Any) -> bool:
    return vector(x).mode == "integer"


def _by_steps(first: float, last: float, by: Any, starts_whole: bool) -> Array:
    step = number_of(by, "by")
    if first != last and (last - first) * step <= 0:
        raise InputError(f"Steps of {step:g} do not lead from {first:g} to {last:g}.")
    numbers = first + _steps((last - first) / step + 1e-10 if first != last else 0) * step
    numbers = np.clip(numbers, min(first, last), max(first, last))
    return _whole_if_possible(numbers) if starts_whole and (_is_integer(by) or first == last) else numbers


def picked(x: Any, found: Array) -> Any:
    """The elements or items at positions from 0, as a vector even if ``x`` is a matrix."""
    if is_frame(x):
        x = dict(x.items())
    return take(value(vector(x).flat()) if is_atomic(x) and shape_of(x) else x, found + 1)


@r_function("rep", "rep.int")
def rep(x: Any, times: Any = 1, length_out: Any = None, each: Any = 1) -> Any:
    """Repeat the whole so many times or up to a length, or each element in turn."""
    found = np.repeat(np.arange(length_of(x)), count_of(each, "each"))
    counts = numeric(times, "times").data if len(found) else np.ones(1)
    if length_out is not None and not vector(length_out).missing().all():
        found = recycled(found if len(found) else np.zeros(1, dtype=int), count_of(length_out, "length.out"))
    elif len(counts) == 1:
        found = recycled(found, count_of(len(found) * count_of(counts, "times"), "The length"))
    elif len(counts) == len(found) and (counts >= 0).all() and counts.sum() <= LARGEST_INTEGER:
        found = np.repeat(found, counts.astype(np.intp))
    else:
        raise InputError(f"times must be one count, or one for each of the {len(found):,} elements.")
    made = picked(x, found)
    if is_atomic(made) and made is not None and vector(made).names is None:
        return value(vector(made).bare())
    return made


@r_function("rep_len")
def rep_len(x: Any, length_out: Any) -> Any:
    """Repeat up to a length."""
    return rep(value(vector(x).bare()) if is_atomic(x) else x, length_out=length_out)


@r_function("rev")
def rev(x: Any) -> Any:
    """The elements, items or columns in reverse."""
    return take(x, seq_along(x)[::-1])


def _ends(x: Any, n: Any, from_end: bool) -> Any:
    shape = shape_of(x) or (int(length_of(x)),)
    counts = numeric(n, "n").data
    if not 0 < len(counts) <= len(shape):
        raise InputError(f"n must have from 1 to {len(shape)} values.")
    indices: list[Any] = [ALL] * len(shape)
    for axis, (count, extent) in enumerate(zip(counts, shape, strict=False)):
        if not math.isnan(count):
            kept = int(min(count, extent) if count >= 0 else max(extent + count, 0))
            indices[axis] = np.arange(kept) + 1 + (extent - kept) * from_end
    taken = take(x, *indices, drop=False)
    if from_end and len(shape) == 2 and is_atomic(x) and indices[0] is not ALL and len(indices[0]):
        read = vector(taken)
        if read.dimnames is None or read.dimnames[0] is None:  # R shows where the rows came from.
            side = labels([f"[{row},]".rjust(len(f"[{shape[0]},]")) for row in indices[0]])
            return value(replace(read, dimnames=(side, sides_of(read)[1])))
    return taken


@r_function("head", package="utils", ignores_others=True)
def head(x: Any, n: Any = 6) -> Any:
    """The first elements or rows; with a negative ``n``, all but the last."""
    return _ends(x, n, from_end=False)


@r_function("tail", package="utils", ignores_others=True, lacks=("keepnums", "addrownums"))
def tail(x: Any, n: Any = 6) -> Any:
    """The last elements or rows; with a negative ``n``, all but the first."""
    return _ends(x, n, from_end=True)
