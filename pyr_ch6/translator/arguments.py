"""Match a call's arguments to a helper's parameters, and write the call."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pyr_ch6 import rbase
from pyr_ch6.rbase.core.registry import Helper
from pyr_ch6.rsyntax.matching import DOTS, match_arguments
from pyr_ch6.rsyntax.nodes import Argument, Call, Name, Node
from pyr_ch6.rsyntax.printer import deparse
from pyr_ch6.runtime.errors import InputError, suggestion
from pyr_ch6.translator.analysis import called_name
from pyr_ch6.translator.code import Code, invoke, literal
from pyr_ch6.translator.kinds import UNKNOWN, Rows, Type
from pyr_ch6.translator.names import is_keyword_name, spelt_for_python
from pyr_ch6.translator.rules import UntranslatableError

if TYPE_CHECKING:
    from pyr_ch6.translator.translator import Translator

T = TypeVar("T")
PASSED_ON = Code("*args")
# R's methods heed these, which change no value.
_LAYOUT = {
    "print": "max width zero.print print.gap signif.stars signif.legend correlation cp spaces mode printStats showSD "
    "details top call max.levels justify",
    "str": "max.level vec.len digits.d give.attr give.head give.length strict.width width nchar.max",
}


class Dot(NamedTuple):
    """One argument of ``...``."""

    name: str | None
    code: Code
    node: Node


def is_empty(node: Node) -> bool:
    return isinstance(node, Name) and not node.name


def is_dots(node: Node) -> bool:
    return isinstance(node, Name) and node.name == DOTS


def match(call: Call, *parameters: str) -> tuple[dict[str, Node], list[Argument]]:
    """Match by R's rules. An empty argument counts as not given. Return the matches, and what ``...`` takes."""
    if any(is_dots(node) for node in call.operands):
        raise UntranslatableError(f"Passing ... on to {called_name(call)}() is not offered. Write the arguments out.")
    try:
        matched, dots = match_arguments(call.arguments, parameters)
    except InputError as error:
        raise UntranslatableError(f"In {called_name(call)}(), as far as it is offered: {error}") from None
    given = {name: node for name, node in matched.items() if not is_empty(node)}
    return given, [argument for argument in dots if not is_empty(argument.value)]


def required(call: Call, matched: Mapping[str, T], name: str) -> T:
    if name not in matched:
        raise UntranslatableError(f"{called_name(call)}() needs the argument {name!r}.")
    return matched[name]


def note_ignored(t: "Translator", call: Call, argument: Argument, known: Sequence[str]) -> None:
    """R passes over an argument that it does not know, without evaluating it."""
    if argument.name in _LAYOUT.get(called_name(call) or "", "").split():
        return t.note(argument.value, f"{argument.name!r} is not offered, so this prints in the usual way.")
    if argument.name is None:
        return t.note(argument.value, f"R's {called_name(call)}() ignores the argument {deparse(argument.value):.60}.")
    advice = suggestion(argument.name, known, "arguments")
    return t.note(
        argument.value,
        f"R's {called_name(call)}() ignores the argument {argument.name!r}, and so does this."
        + (f" {advice}" if advice.startswith("Did") else ""),
    )


@dataclass
class Bound:
    """A helper's call, with its arguments translated. ``named`` goes by R's names."""

    call: Call
    helper: Helper
    named: dict[str, Code]
    dots: list[Dot]
    nodes: dict[str, Node]

    @property
    def first(self) -> Code | None:
        name = next(iter(self.helper.parameters), DOTS)
        return self.named.get(name) if name != DOTS else self.dots[0].code if self.dots else None

    @property
    def only(self) -> Code | None:
        """The first argument, if there is no other."""
        return self.first if len(self.named) + len(self.dots) == 1 else None

    @property
    def type(self) -> Type:
        helper, first = self.helper, UNKNOWN if self.first is None else self.first.type
        if helper.gives == "elementwise":
            return first.holding(helper.mode, helper.complete).by_helper()
        if helper.gives == "same":
            if first.kind == "frame":
                return first.with_other_rows(complete=False).but(columns=None)
            return Type("atomic", first.mode) if first.kind in ("vector", "scalar", "atomic") else UNKNOWN
        if helper.gives == "nothing":
            return Type("null")
        rows = Rows() if helper.gives == "frame" else None
        return Type(helper.gives, helper.mode, helper.complete, rows=rows, is_double=helper.mode == "double")

    def code(self, type: Type | None = None) -> Code:
        """The helper's call."""
        positional: list[Code] = []
        keywords: dict[str, Code] = {}
        by_position = True
        written_names = {argument.value for argument in self.call.arguments if argument.name}
        dots, named_dots = self._dots()
        for name, parameter in self.helper.parameters.items():
            if name == DOTS:
                if dots and not by_position:
                    raise UntranslatableError(f"This form of {called_name(self.call)}() is not offered.")
                positional += dots
                keywords |= named_dots
                by_position = False
            elif name not in self.named:
                by_position = False
            else:
                is_named = self.nodes[name] in written_names and not dots and bool(positional) and name != "value"
                by_position = by_position and not is_named and parameter.kind != parameter.KEYWORD_ONLY
                if by_position or parameter.kind == parameter.POSITIONAL_ONLY:
                    positional.append(self.named[name])
                else:
                    keywords[parameter.name] = self.named[name]
        code = invoke(helper_name(self.helper), *positional, **keywords)
        if any(dot.code is PASSED_ON for dot in self.dots):
            code = Code(f"{code.text[:-1]}, **kwargs)")
        return code.typed(type or self.type).hidden(self.helper.invisible)

    def _dots(self) -> tuple[list[Code], dict[str, Code]]:
        if function_parameter(self.helper):
            keywords = {spelt_for_python(dot.name): dot.code.stored() for dot in self.dots if dot.name}
            return [dot.code.stored() for dot in self.dots if not dot.name], keywords
        items = [self._item(dot) for dot in self.dots]
        own = {parameter.name for name, parameter in self.helper.parameters.items() if name != DOTS}
        return with_names(items, own) if self.helper.takes_keywords else (_positional(items), {})

    def _item(self, dot: Dot) -> tuple[str | None, Code]:
        # A list's items are stored as they come, so they must be vectors already.
        code = dot.code.stored() if self.helper.gives == "list" else dot.code
        is_labelled = self.helper.labels == "expressions" or (
            self.helper.labels == "names" and isinstance(dot.node, Name)
        )
        if dot.name or not is_labelled or dot.code is PASSED_ON or code.type.kind == "frame":
            return dot.name, code
        label = dot.node.name if isinstance(dot.node, Name) else deparse(dot.node)
        if code.type.is_flat and is_keyword_name(label):
            return label, code
        return None, invoke("r.called", literal(label), code)


def helper_name(helper: Helper) -> str:
    name = helper.function.__name__
    short = name.rstrip("_")
    return f"r.{short if is_keyword_name(short) and hasattr(rbase, short) else name}"


def function_parameter(helper: Helper) -> str | None:
    """The parameter that takes a function, as in ``sapply``."""
    if next(iter(helper.parameters), None) == "what":  # As in do.call, and not in inherits.
        return "what"
    return next((name for name in ("FUN", "f") if name in helper.parameters), None)


def with_names(items: Sequence[tuple[str | None, Code]], taken: Collection[str]) -> tuple[list[Code], dict[str, Code]]:
    """Keywords for as many of the last arguments as Python can write so."""
    rest = list(items)
    keywords: dict[str, Code] = {}
    while rest and (name := rest[-1][0]) and is_keyword_name(name) and name not in taken and name not in keywords:
        keywords = {name: rest.pop()[1]} | keywords
    return _positional(rest), keywords


def _positional(items: Sequence[tuple[str | None, Code]]) -> list[Code]:
    return [invoke("r.named", literal(name), code) if name else code for name, code in items]
