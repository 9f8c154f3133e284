"""Which parts of a script may draw random numbers. There the order of evaluation shows, and R's is not Python's."""

from collections.abc import Sequence

from pyr_ch6.rbase.core.registry import HELPERS
from pyr_ch6.rbase.models.settings import TWINS, call_of
from pyr_ch6.rsyntax.nodes import Call, Node, function_name
from pyr_ch6.translator.analysis import LOCAL_ARROWS, assigned_by, called_name, target_and_value, walk

_DRAWING_MODELS = [name.partition("::")[2] for name, declaration in TWINS.items() if call_of(declaration).draws]
_RESAMPLING_RULES = ("tune", "train")


class Draws:
    def __init__(self, program: Sequence[Node]) -> None:
        self._functions = {name for name, helper in HELPERS.items() if helper.draws}.union(
            _DRAWING_MODELS, _RESAMPLING_RULES
        )
        callers: dict[str | None, set[str]] = {}
        for node in walk(program):
            name = assigned_by(node) if function_name(node) in LOCAL_ARROWS else None
            if name and isinstance(node, Call) and function_name(body := target_and_value(node)[1]) == "function":
                for called in map(called_name, walk([body])):
                    callers.setdefault(called, set()).add(name)
        waiting = list(self._functions)
        while waiting:
            found = callers.pop(waiting.pop(), set())
            self._functions |= found
            waiting += found

    def by(self, function: str | None) -> bool:
        return function in self._functions

    def within(self, node: Node) -> bool:
        return any(called_name(part) in self._functions for part in walk([node], into_functions=False))
