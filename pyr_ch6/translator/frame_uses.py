"""What a script's own text shows of frames whose columns are not known."""

from collections import defaultdict
from collections.abc import Sequence

from pyr_ch6.rsyntax.nodes import Call, Name, Node, function_name
from pyr_ch6.translator.analysis import LOCAL_ARROWS, target_and_value, text_of, walk


class FrameUses:
    def __init__(self, program: Sequence[Node]) -> None:
        self.has_scale = False
        self._as_frames: set[Node | str] = set()  # Used in a way that would fail in R for a vector.
        self._as_wide: set[Node | str] = set()
        self._stored_in: dict[Node, Node | str] = {}
        fields: dict[Node | str, set[str | None]] = defaultdict(set)
        for node in walk(program):
            self.has_scale = self.has_scale or (isinstance(node, Name) and node.name == "scale")
            if not isinstance(node, Call) or len(operands := node.operands) < 2:
                continue
            function, first = function_name(node), _key(operands[0])
            if function in LOCAL_ARROWS and len(operands) == 2:
                target, value = target_and_value(node)
                self._stored_in[value] = _key(target)
            elif function == "$":
                fields[first].add(text_of(operands[1]))
            elif function == "[" and len(operands) > 2:
                self._as_frames.add(first)
            self._as_wide.update(_key(value) for name, value in node.arguments if name == "data")
            self._as_frames.update(_key(value) for name, value in node.arguments if name == "newdata")
        self._as_wide.update(key for key, names in fields.items() if len(names) > 1)
        self._as_frames.update(fields, self._as_wide)

    def show_a_frame(self, rows: Call) -> bool:
        """Whether ``d[i, ]`` is one: it is used as one, or ``d`` is used as having several columns."""
        return bool({rows, self._stored_in.get(rows)} & self._as_frames) or _key(rows.operands[0]) in self._as_wide


def _key(node: Node) -> Node | str:
    return node.name if isinstance(node, Name) else node
