"""Errors and warnings that a script raises itself."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pyr_ch6.rbase.core.arguments import texts_of
from pyr_ch6.rbase.core.items import dots
from pyr_ch6.rbase.core.objects import classes_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_atomic, vector
from pyr_ch6.runtime.errors import PyrError, warn

__all__ = ["failure", "stop", "stopifnot", "warning"]


def _message(items: Sequence[Any]) -> str:
    return "".join("NA" if text is None else text for item in items for text in texts_of(item))


@r_function("stop", gives="nothing", r_names={"call": "call."})
def stop(*items: Any, call: Any = True) -> None:
    """Raise a ``PyrError`` with the pieces of a message."""
    raise PyrError(_message(items))


@r_function(
    "warning", invisible=True, gives="scalar", mode="character", r_names={"call": "call.", "immediate": "immediate."}
)
def warning(*items: Any, call: Any = True, immediate: Any = False) -> str:
    """Warn with the pieces of a message."""
    warn(_message(items), UserWarning)
    return _message(items)


@r_function("stopifnot", gives="nothing", labels="expressions")
def stopifnot(*items: Any, **named: Any) -> None:
    """Raise a ``PyrError`` unless every condition is all TRUE."""
    for position, item in enumerate(dots(items, named), 1):
        if not (
            is_atomic(item.value) and vector(item.value).mode == "logical" and (vector(item.value).data == 1).all()
        ):
            raise PyrError(item.name or f"{item.label or f'Condition {position}'} is not TRUE")


@dataclass(frozen=True)
class Failure:
    """What ``try`` gives after an error."""

    message: str


classes_of.register(Failure, lambda x: ("try-error",))


def failure(error: PyrError, silent: Any = False) -> Failure:
    """Report an error that ``try`` has caught. Code that has no translation is no error of the script's."""
    if isinstance(error, NotImplementedError):
        raise error
    if not silent:
        print(f"Error : {error}", file=sys.stderr)
    return Failure(str(error))
