"""The parts that a forest may lack, and the frames that show them."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from pyr_ch6.frames.labelled import DataFrame, named_rows
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError

Part = TypeVar("Part")


class MissingPartError(InputError, AttributeError):
    """A forest lacks a part. Being an AttributeError, it lets ``hasattr`` and editors look at any forest."""


def kept_part(part: Part | None, name: str, setting: str) -> Part:
    if part is None:
        raise MissingPartError(f"This forest has no {name}. Fit it with {setting}.")
    return part


def frame_of(names: Sequence[str], columns: Iterable[Array], row_names: Sequence[str] | None = None) -> DataFrame:
    """A class may share its name with another column."""
    return named_rows({str(k): column for k, column in enumerate(columns)}, row_names).set_axis(list(names), axis=1)
