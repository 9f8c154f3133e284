"""The R text: positions in it, and its comments."""

import bisect
import re
from collections.abc import Sequence
from typing import NamedTuple

from pyr_ch6.rsyntax.nodes import Node
from pyr_ch6.rsyntax.printer import deparse
from pyr_ch6.rsyntax.tokens import comments
from pyr_ch6.translator.translation import Remark


class Inclusion(NamedTuple):
    """Where the text of a sourced file has been put. The call of ``source`` stands at ``end``."""

    start: int
    end: int
    name: str


class Source:
    def __init__(self, text: str, inclusions: Sequence[Inclusion] = ()) -> None:
        self.text, self.inclusions = text, inclusions
        self.comments = list(comments(text))
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def inclusion_at(self, position: int) -> Inclusion | None:
        return next((one for one in self.inclusions if one.start <= position < one.end), None)

    def line_of(self, position: int) -> int:
        """In the script as the user wrote it."""
        added = (
            self._row(min(end, position)) - self._row(start) for start, end, _ in self.inclusions if start < position
        )
        return self._row(position) - sum(added)

    def _row(self, position: int) -> int:
        return bisect.bisect_right(self._line_starts, max(position, 0))

    def remark(self, position: int, message: str) -> Remark:
        if within := self.inclusion_at(position):
            return self.remark(within.end, f"In {within.name}: {message}")
        column = max(position, 0) - self._line_starts[self._row(position) - 1] + 1
        return Remark(self.line_of(position), column, message)

    def of(self, node: Node) -> str:
        return self.text[node.start : node.end] if node.start >= 0 else deparse(node)

    def follows_blank_line(self, position: int) -> bool:
        line = self._row(position)
        return line > 1 and not self.text[self._line_starts[line - 2] : position].strip()

    def ends_line(self, end: int, comment: int) -> bool:
        """Whether only a comment stands after ``end`` on its line."""
        return 0 <= comment - end < 200 and not self.text[end:comment].strip(" \t;")
