"""Call the methods that a script has written for classes of its own."""

from collections.abc import Callable
from typing import Any

from pyr_ch6.rbase.core.arguments import texts_of
from pyr_ch6.rbase.core.classes import METHODS, Classed, method_for
from pyr_ch6.rbase.vectors.kinds import class_of
from pyr_ch6.runtime.errors import InputError

__all__ = ["set_method", "use_method"]


def set_method(name: str, function: Callable[..., Any]) -> None:
    """Make the script's function a method, by its name in R."""
    METHODS[name] = function


def use_method(generic: str, otherwise: Callable[..., Any] | None, x: Any, /, *others: Any, **named: Any) -> Any:
    """Call the script's method for the class of ``x``, or else R's own function."""
    classes = texts_of(class_of(x)) if otherwise is None or isinstance(x, Classed) else []
    implicit = ["double"] * (classes == ["numeric"]) + classes + ["numeric"] * (classes == ["integer"])
    method = method_for(generic, [*implicit, *["default"] * (otherwise is None)]) or otherwise
    if method is None:
        raise InputError(f"{generic}() has no method for the class {classes[0]!r}.")
    return method(x, *others, **named)
