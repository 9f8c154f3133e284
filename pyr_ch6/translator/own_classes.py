"""Which of a script's functions are S3 methods, and which calls may go to them."""

from collections.abc import Sequence

from pyr_ch6.rsyntax.nodes import Call, Name, Node, function_name
from pyr_ch6.translator.analysis import (
    LOCAL_ARROWS,
    called_name,
    function_literals,
    operands_of,
    target_and_value,
    text_of,
    walk,
)

# R's generics for which a script's method is found. ``r.show`` itself finds those of print.
_DISPATCHED = ("predict", "summary", "plot", "format", "toString", "coef", "fitted", "residuals", "length", "mean")


class OwnClasses:
    def __init__(self, program: Sequence[Node]) -> None:
        self._generic_of: dict[Node, Call] = {}
        classes: set[str | None] = set()
        own_generics: set[str | None] = set()
        for node in walk(program):
            if isinstance(node, Call):
                classes.update(map(text_of, walk(_classes_set_by(node))))
                if (dispatch := _dispatch_in(node)) is not None:
                    self._generic_of[dispatch] = node
                    own_generics.update(map(text_of, dispatch.operands[:1]))
        functions = function_literals(program) if classes or own_generics else set()
        generics = (*_DISPATCHED, "print", *own_generics)
        # By the method's name, the generic's.
        self.methods = {
            name: name.removesuffix(f".{one}") for name in functions for one in classes if name.endswith(f".{one}")
        }
        self.methods |= {name: one for name in functions for one in generics if one and name.startswith(f"{one}.")}
        self._generics = generics

    def generic_around(self, dispatch: Call) -> Call | None:
        return self._generic_of.get(dispatch)

    def is_dispatched(self, function: str) -> bool:
        return function in _DISPATCHED and function in self.methods.values()

    def would_be_missed(self, method: str) -> bool:
        return self.methods[method] not in self._generics


def _classes_set_by(node: Call) -> list[Node]:
    if called_name(node) == "structure":
        return [value for name, value in node.arguments if name == "class"]
    if function_name(node) not in LOCAL_ARROWS or len(node.arguments) != 2:
        return []
    target, value = target_and_value(node)
    attribute = operands_of(target, "attr", 2)
    return [value] if function_name(target) == "class" or (attribute and text_of(attribute[1]) == "class") else []


def _dispatch_in(function: Call) -> Call | None:
    """The call of ``UseMethod`` that is the whole of a function."""
    if function_name(function) != "function" or len(function.arguments) < 2 or function.arguments[0].name == "...":
        return None
    *defaults, body = function.operands
    (body,) = operands_of(body, "{", 1) or [body]
    has_defaults = not all(isinstance(default, Name) and not default.name for default in defaults)
    return body if isinstance(body, Call) and function_name(body) == "UseMethod" and not has_defaults else None
