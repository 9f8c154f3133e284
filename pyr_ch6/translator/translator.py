"""The state of one translation, and what every rule may ask of it."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyr_ch6.rsyntax.nodes import Call, Constant, Name, Node
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.translator import analysis, calls, variables
from pyr_ch6.translator.code import Code, Power, invoke, literal
from pyr_ch6.translator.column_hints import ColumnHints
from pyr_ch6.translator.datasets import Datasets
from pyr_ch6.translator.draws import Draws
from pyr_ch6.translator.frame_uses import FrameUses
from pyr_ch6.translator.kinds import UNKNOWN, Type, join
from pyr_ch6.translator.layout import Line, remark_lines
from pyr_ch6.translator.names import Names
from pyr_ch6.translator.own_classes import OwnClasses
from pyr_ch6.translator.rules import RULES, STATEMENTS, Sink, UntranslatableError
from pyr_ch6.translator.scopes import Scope
from pyr_ch6.translator.source import Source
from pyr_ch6.translator.translation import Remark

_MISSING_VALUES = {
    "logical": Code("r.NA", Type("scalar", "logical")),
    "character": Code("r.NA"),
    "null": literal(None),
}
_LONGEST_QUOTE = 5000
# What a rehearsal must put back.
_REHEARSED = ("problems", "notes", "next_comment", "attached", "seeded", "effects", "memory")


class Translator:
    def __init__(self, source: Source, program: Sequence[Node], folder: Path | None) -> None:
        self.source, self.program, self.folder = source, program, folder
        self.names = Names(node.name for node in analysis.walk(program) if isinstance(node, Name))
        self.script = self.scope = Scope(None, analysis.assignments(program), analysis.function_literals(program))
        # Any call may change these, so nothing is ever known of them.
        self.volatile = set(analysis.assignments(program, analysis.OUTER_ARROWS, into_functions=True))
        self.script.assigned.update(dict.fromkeys(self.volatile, 2))
        self.column_hints = ColumnHints()
        self.frame_uses = FrameUses(program)
        self.own_classes = OwnClasses(program)
        self.assigned_into: set[Node] = set()  # Such as d$x in d$x[1] <- 0.
        self.may_draw = Draws(program)
        self.datasets = Datasets(lambda message: self.note(self.current or program[0], message))
        self.packages: list[str] = []
        self.attached: tuple[tuple[str, Code], ...] = ()
        self.problems: tuple[Remark, ...] = ()
        self.notes: tuple[Remark, ...] = ()
        self.memory: dict[str, Any] = {}  # For rules that must remember something. Replace it, never change it.
        self.lines: list[Line] = []
        self.preamble: list[Line] = []  # Goes before the current top-level statement.
        self.next_comment = 0
        self.seeded = False
        self.effects = 0  # How many draws, or calls that may draw, the current statement has made so far.
        self.loop_depth = self.rehearsal_depth = 0
        self.exits: list[dict[str, Type]] = []  # The variables at each early end of the current loop's turn.
        self.may_hoist = True
        self.current: Node | None = None  # The innermost statement that stands in the script's text.
        self._held: dict[Node, Code] = {}
        self._kept: dict[str, Type] = {}

    # Expressions

    def expression(self, node: Node) -> Code:
        """Translate a node. What cannot be translated is listed, and becomes code that raises."""
        if node in self._held:
            return self._held[node]
        try:
            if isinstance(node, Constant):
                return _constant(node)
            return variables.read(self, node) if isinstance(node, Name) else calls.translate(self, node)
        except (UntranslatableError, InputError) as error:
            return self.refused(node, error)

    def attempt(self, node: Node) -> Code | None:
        """Translate a node if all of it can be. If not, leave no trace."""
        return self.attempting(lambda: self.expression(node))

    def attempting(self, translate: Callable[[], Code]) -> Code | None:
        problems, notes, memory, n_lines = self.problems, self.notes, self.memory, len(self.lines)
        with contextlib.suppress(UntranslatableError, InputError):
            code = translate()
            if self.problems is problems:
                return code
        self.problems, self.notes, self.memory = problems, notes, memory
        del self.lines[n_lines:]
        return None

    def hold(self, code: Code, like: Node) -> Node:
        """A node that stands for code already translated, to put in a call built for another rule."""
        node = Name(like.name if isinstance(like, Name) else ".", like.start, like.end)
        self.stand_for(node, code)
        return node

    def stand_for(self, node: Node, code: Code) -> None:
        self._held[node] = code

    def is_held(self, node: Node) -> bool:
        return node in self._held

    def variable(self, code: Code, wish: str) -> Code:
        """The same value as something cheap to repeat, computed on a line of its own if need be."""
        if code.is_variable or code.is_literal:
            return code
        self._before_hoisting()
        name = self.names.fresh(wish)
        self.emit(f"{name} = {code}")
        return Code(name, code.type)

    def hoist(self, node: Node) -> Code:
        """The value of something that is a statement in Python."""
        if self.effects:
            raise UntranslatableError("Moving this to a line of its own could reorder draws. Assign it first.")
        self._before_hoisting()
        name = self.names.fresh("value")
        self.statement(node, Sink("keep", name))
        return Code(name, self._kept.pop(name, UNKNOWN))

    def _before_hoisting(self) -> None:
        if not self.may_hoist:
            raise UntranslatableError("This needs lines of its own in Python. Assign it to a variable first.")

    @contextlib.contextmanager
    def setting(self, **values: Any) -> Iterator[None]:
        """Change attributes for a while, as in ``with t.setting(may_hoist=False)``."""
        before = {name: getattr(self, name) for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(before)

    def columns_of(self, frame: Code) -> contextlib.AbstractContextManager[None]:
        """While this lasts, a name means first a column of ``frame``, which must be cheap to repeat."""
        return self.setting(scope=Scope(self.scope, frame=frame))

    def draws(self, node: Node) -> None:
        """Say that this call draws from the random stream."""
        self.effects += 1
        if not self.seeded and not any(scope.is_function for scope in self.scope.outwards()):
            self.note(node, "No seed is set before this draw, so each run differs, as in R. Set one first.")
            self.seeded = True

    # Statements

    def statement(self, node: Node, sink: Sink) -> None:
        with self.setting(effects=0, may_hoist=True, current=node if node.start >= 0 else self.current):
            name = None if node in self._held else calls.builtin_name(self, node)
            if name not in STATEMENTS:
                return self.deliver(self.expression(node), sink)
            assert isinstance(node, Call)
            try:
                STATEMENTS[name](self, node, sink)
            except (UntranslatableError, InputError) as error:
                if variable := analysis.assigned_by(node):
                    sink = Sink("assign", variable)
                self.deliver(self.refused(node, error), sink)

    def deliver(self, code: Code, sink: Sink) -> None:
        if sink.use == "assign":
            self.emit(f"{variables.write(self, sink.variable, code.type)} = {code}")
        elif sink.use == "keep":
            self._kept[sink.variable] = join(self._kept.get(sink.variable, code.type), code.type)
            self.emit(f"{sink.variable} = {code}")
        elif sink.use == "return":
            next(scope for scope in self.scope.outwards() if scope.is_function).returned.append(code)
            if code.invisible and code.type.kind == "null":
                self._evaluate(code)
            else:
                self.emit(f"return {code}")
        elif sink.use == "show" and not code.invisible and (code.type.tag, code.type.detail) != ("plot", "quiet"):
            has_own_text = code.type.kind in ("object", "formula") or code.text.startswith("pr.table(")
            has_own_text = has_own_text and code.type.tag != "plot"
            self.emit(f"{'print' if has_own_text else 'r.show'}({code})")
        else:
            self._evaluate(code)

    def _evaluate(self, code: Code) -> None:
        if "(" in code.text and not code.is_literal:
            self.emit(code.text if code.text.endswith(")") and code.power == Power.ATOM else f"_ = {code}")

    def block(self, statements: Sequence[Node], sink: Sink) -> None:
        """Translate statements with their comments. Only the last has a value."""
        for node in statements:
            self.commented(node, sink if node is statements[-1] else Sink("drop"))

    def commented(self, node: Node, sink: Sink) -> None:
        self.comments_before(node.start)
        if self.source.follows_blank_line(node.start):
            self.lines.append(Line())
        lines: list[Line] = []
        with self.setting(lines=lines):
            self.statement(node, sink)
        self.comments_before(node.end)
        if self.next_comment < len(self.source.comments):
            position, text = self.source.comments[self.next_comment]
            if self.source.ends_line(node.end, position):
                self.next_comment += 1
                if lines and lines[-1].code and not lines[-1].comment and not lines[-1].depth:
                    lines[-1] = lines[-1]._replace(comment=text)
                else:
                    lines.append(Line(comment=text))
        self.lines += lines

    def comments_before(self, end: int) -> None:
        comments = self.source.comments
        while self.next_comment < len(comments) and comments[self.next_comment][0] < end:
            position, text = comments[self.next_comment]
            self.lines += [Line()] * self.source.follows_blank_line(position) + [Line(comment=text)]
            self.next_comment += 1

    def emit(self, code: str) -> None:
        self.lines.append(Line(code))

    @contextlib.contextmanager
    def under(self, header: str) -> Iterator[None]:
        """Indent what is emitted under a line such as ``else:``."""
        lines: list[Line] = []
        with self.setting(lines=lines):
            yield
        self.indented(header, lines)

    def indented(self, header: str, lines: list[Line]) -> None:
        self.emit(header)
        body = lines if any(line.code for line in lines) else [*lines, Line("pass")]
        self.lines += [line._replace(depth=line.depth + 1) for line in body]

    @contextlib.contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Translate only to learn the variables' types."""
        state = {name: getattr(self, name) for name in _REHEARSED}
        with self.setting(**state, lines=[], rehearsal_depth=self.rehearsal_depth + 1), self.names.rehearsal():
            yield

    # Remarks

    def note(self, node: Node, message: str) -> None:
        """Tell the user something, here and in a comment."""
        remark = self._remark(node, message)
        if remark not in self.notes[-20:]:
            self.notes += (remark,)
            self.lines += remark_lines(f"NOTE: {message}")

    def quote(self, node: Node, why: str) -> None:
        """Keep R code that has no Python as a comment."""
        first, *others = self.source.of(node)[:_LONGEST_QUOTE].split("\n")
        self.lines += [Line(comment=f"# {text}") for text in (f"{why}: {first}", *others)]
        comments = self.source.comments
        while self.next_comment < len(comments) and node.start <= comments[self.next_comment][0] < node.end:
            self.next_comment += 1

    def skip_plot(self, node: Node) -> None:
        """Mark the statement that holds this plot, once."""
        if self.current is not None and self.memory.get("skipped plot") is not self.current:
            self.memory = self.memory | {"skipped plot": self.current}
            self.notes += (self._remark(node, "This plot is not drawn."),)
            self.quote(self.current, "NOT DRAWN")

    def refused(self, node: Node, error: Exception) -> Code:
        remark = self._remark(getattr(error, "node", None) or node, str(error))
        self.problems += (remark,)
        self.quote(node, "NOT TRANSLATED")
        calls.list_unknown_functions(self, node)
        return invoke("r.untranslated", literal(str(remark))).hidden()

    def _remark(self, node: Node, message: str) -> Remark:
        return self.source.remark((node if node.start >= 0 else self.current or node).start, message)

    def knows(self, function: str) -> bool:
        return function in RULES or function in STATEMENTS or function in calls.HELPERS


def _constant(node: Constant) -> Code:
    if node.kind == "complex":
        raise UntranslatableError("Complex numbers are not offered.")
    if node.value is None:
        return _MISSING_VALUES.get(node.kind, literal(float("nan")))
    if node.value != node.value:
        return Code("r.NAN", Type("scalar", "double"))
    code = literal(node.value)
    if node.kind != "integer":
        return code
    # To the helpers, Python's own int is a double, as 1 is in R.
    return replace(code, text=f"np.int64({code})", type=code.type.but(mode="integer", held=None, is_double=False))
