"""Lists with a class of the script's own, and the script's methods for them."""

from collections.abc import Callable, Sequence
from typing import Any

from pyr_ch6.rbase.core.objects import classes_of

METHODS: dict[str, Callable[..., Any]] = {}  # By R's names, such as "print.tree".


class Classed(dict[Any, Any]):
    """A list that ``class<-`` has marked."""

    classes: tuple[str, ...] = ()


classes_of.register(Classed, lambda x: x.classes)


def with_classes(x: Any, classes: Sequence[str]) -> Any:
    """A list under these classes, or a plain one without any."""
    if not classes or tuple(classes) == ("list",):
        return dict(x) if isinstance(x, Classed) else x
    made = Classed(x if isinstance(x, dict) else enumerate(x, 1))
    made.classes = tuple(classes)
    return made


def method_for(generic: str, classes: Sequence[str]) -> Callable[..., Any] | None:
    return next((METHODS[name] for one in classes if (name := f"{generic}.{one}") in METHODS), None)
