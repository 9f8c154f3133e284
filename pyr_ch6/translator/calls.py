"""Send a call to the script's own function, to a rule or to a helper."""

from typing import TYPE_CHECKING, NamedTuple

from pyr_ch6.rbase.core.registry import HELPERS as HELPERS
from pyr_ch6.rbase.core.registry import Helper
from pyr_ch6.rsyntax.matching import DOTS
from pyr_ch6.rsyntax.nodes import Argument, Call, Constant, Name, Node, call, function_name
from pyr_ch6.translator import variables
from pyr_ch6.translator.analysis import called_name, text_of, walk
from pyr_ch6.translator.arguments import (
    PASSED_ON,
    Bound,
    Dot,
    function_parameter,
    helper_name,
    is_dots,
    is_empty,
    match,
    note_ignored,
    required,
)
from pyr_ch6.translator.code import NONE, Code, literal
from pyr_ch6.translator.kinds import Type
from pyr_ch6.translator.names import spelt_for_python
from pyr_ch6.translator.rules import IDIOMS, RULES, STATEMENTS, UntranslatableError

if TYPE_CHECKING:
    from pyr_ch6.translator.translator import Translator

FUNCTION = Type("function")
# These define skewness and kurtosis otherwise than e1071 does.
OTHER_MOMENTS = frozenset(["moments", "timeDate", "fBasics", "PerformanceAnalytics", "propagate", "agricolae"])
_UNLIKE_TEXT = ("as.character", "length", "typeof", "mode", "paste", "paste0", "is.character")
# Operators that are passed as functions, as in sapply(parts, "[", 1).
OPERATOR_HELPERS = {
    **{"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "^": "power", "%%": "modulo"},
    **{"%/%": "floor_divide", "%*%": "matmul", "%in%": "is_in", "&": "and_", "|": "or_", "!": "not_", ":": "colon"},
    **{"==": "equal", "!=": "not_equal", "<": "less", "<=": "less_equal", ">": "greater", ">=": "greater_equal"},
    **{"[": "take", "[[": "element"},
}


class Signature(NamedTuple):
    """One of the script's functions: its parameters, those that need a value, and what a call gives."""

    parameters: tuple[str, ...]
    required: frozenset[str]
    result: Type
    invisible: bool
    unused: frozenset[str]  # R never evaluates their arguments.


def builtin_name(t: "Translator", node: Node) -> str | None:
    """The key among the rules and helpers that a call goes by, unless it calls a function of the script's."""
    name = called_name(node)
    if name is None or not isinstance(node, Call):
        return None
    if isinstance(node.function, Call):
        qualified = f"{text_of(node.function.operands[0])}::{name}"
        return qualified if t.knows(qualified) else name
    return None if _own_function(t, name) else name


def _own_function(t: "Translator", name: str) -> Code | None:
    """In a call, R passes over variables that are not functions: after ``table <- table(x)``, ``table`` still works."""
    code = variables.own_variable(t, name)
    if code is None or code.type.kind == "function":
        return code
    is_ever_function = any(name in scope.functions for scope in t.scope.outwards())
    return code if code.type.kind == "unknown" and (is_ever_function or not t.knows(name)) else None


def translate(t: "Translator", node: Call) -> Code:
    name = builtin_name(t, node)
    if name is None:
        return _own_call(t, node)
    if t.own_classes.is_dispatched(name) and node.arguments and function_name(node.operands[0]) != "~":
        return _dispatched(t, node, name)
    return _builtin_call(t, node, name)


def _builtin_call(t: "Translator", node: Call, name: str) -> Code:
    if name in RULES:
        return RULES[name](t, node)
    if name in HELPERS:
        return helper_call(t, node, name)
    if name in STATEMENTS:
        return t.hoist(node)
    raise UntranslatableError(_not_offered(name))


def _dispatched(t: "Translator", node: Call, generic: str) -> Code:
    """One of R's generics, for which the script has a method."""
    (name, first), *others = node.arguments
    code = t.expression(first)
    if code.type.kind not in ("unknown", "list") or name not in (None, "x", "object"):
        held = Call(node.function, (Argument(name, t.hold(code, first)), *others), node.start, node.end)
        return _builtin_call(t, held, generic)
    t.effects += 1
    usual = helper_name(HELPERS[generic]) if generic in HELPERS else f"r.{generic}"
    arguments = [literal(generic).text, usual, code.text, _as_written(t, others)]
    return Code(f"r.use_method({', '.join(filter(None, arguments))})", invisible=generic == "plot")


def _not_offered(name: str) -> str:
    return f"The function {name!r} has no translation. Write this step in Python."


def list_unknown_functions(t: "Translator", refused: Node) -> None:
    """Go on into the arguments of a refused call, so that the user hears of everything at once."""
    for node in walk(refused.operands if isinstance(refused, Call) else ()):
        name = builtin_name(t, node)
        if name is not None and not t.knows(name) and name not in t.script.functions and node.start >= 0:
            t.problems += (t.source.remark(node.start, _not_offered(name)),)


def helper_call(t: "Translator", node: Call, name: str) -> Code:
    """Call the helper declared for R's function ``name``, or write its idiom."""
    bound = bind(t, node, HELPERS[name])
    if bound.only is not None and bound.only.type.kind == "formula" and name in _UNLIKE_TEXT:
        raise UntranslatableError(f"A formula is a string in Python, so {name}() of it would differ. Leave this out.")
    if bound.helper.draws:
        t.draws(node)
    plain = IDIOMS[name](t, bound) if name in IDIOMS and PASSED_ON not in [dot.code for dot in bound.dots] else None
    return plain or bound.code()


def bind(t: "Translator", node: Call, helper: Helper) -> Bound:
    written = Call(node.function, tuple(one for one in node.arguments if not is_dots(one.value)), node.start, node.end)
    own = list(helper.parameters)
    has_dots = DOTS in own
    matched, dots = match(written, *own, *[DOTS] * (helper.ignores_others and not has_dots), *helper.lacks)
    lacking = [name for name in helper.lacks for given, _ in dots if given and name.startswith(given) and not has_dots]
    for name in [*(name for name in matched if name in helper.lacks), *lacking]:
        raise UntranslatableError(f"The argument {name!r} of {called_name(node)}() is not offered.", matched.get(name))
    for given, value in written.arguments:
        parameter = next((helper.parameters.get(name) for name in matched if matched[name] is value), None)
        if given is None and parameter is not None and parameter.kind == parameter.KEYWORD_ONLY:
            # R has a parameter in this place that the helper lacks.
            raise UntranslatableError(
                f"This argument of {called_name(node)}() is offered by name only. Name it.", value
            )
    if not has_dots:
        for argument in dots:
            if argument.name is None and helper.lacks:
                raise UntranslatableError(f"{called_name(node)}() is offered with {len(own)} arguments at most.")
            note_ignored(t, node, argument, own)
        dots = []
    for name, parameter in helper.parameters.items():
        if name != DOTS and parameter.default is parameter.empty:
            required(node, matched, name)
    takes_function = matched.get(function_parameter(helper) or "")
    in_use = {*matched.values(), *(argument.value for argument in dots)}
    evaluated = [one for one in node.operands if one in in_use]
    codes = {one: function(t, one) if one is takes_function else t.expression(one) for one in evaluated}
    passed = [Dot(name, codes[value], value) for name, value in dots]
    passed += [Dot(None, PASSED_ON, value) for value in node.operands if is_dots(value)]
    if not has_dots and passed:
        raise UntranslatableError(f"Passing ... on to {called_name(node)}() is not offered. Write the arguments out.")
    return Bound(node, helper, {name: codes[matched[name]] for name in own if name in matched}, passed, matched)


def function(t: "Translator", node: Node) -> Code:
    """An argument that must be a function. R takes its name in quotes too."""
    name = None if t.is_held(node) else text_of(node)
    t.effects += 1
    if name is None:
        return t.expression(node)
    as_name = Name(name, node.start, node.end)
    return (
        _own_function(t, name) or as_value(t, as_name) or t.expression(as_name if isinstance(node, Constant) else node)
    )


def as_value(t: "Translator", node: Name) -> Code | None:
    """One of R's functions, not called but passed."""
    if node.name in OPERATOR_HELPERS:
        return Code(f"r.{OPERATOR_HELPERS[node.name]}", FUNCTION)
    is_rivalled = node.name in ("skewness", "kurtosis") and set(t.packages) & OTHER_MOMENTS
    if node.name in HELPERS and not is_rivalled and not t.own_classes.is_dispatched(node.name):
        return Code(helper_name(HELPERS[node.name]), FUNCTION)
    if not t.knows(node.name) or not node.name[0].isalpha():
        return None
    body = Call(node, (Argument(None, Name("x")),), node.start, node.end)
    return t.expression(Call(Name("function"), (Argument("x", Name("")), Argument(None, body))))


def _own_call(t: "Translator", node: Call) -> Code:
    name = function_name(node)
    callee = (_own_function(t, name) if name else None) or t.expression(node.function)
    if callee.type.kind not in ("function", "unknown"):
        raise UntranslatableError("This calls something that is not a function.")
    signature = callee.type.detail
    t.effects += 1
    if sum(map(t.may_draw.within, node.operands)) + t.may_draw.by(name) > 1:
        t.note(node, "R draws for an argument when the function first uses it, and Python at the call. Verify this.")
    if not isinstance(signature, Signature) or any(map(is_dots, node.operands)):
        return Code(f"{callee.atom}({_as_written(t, node.arguments)})")
    matched, dots = match(node, *signature.parameters)
    parameter_of = {value: name for name, value in matched.items()}
    codes = {parameter_of[value]: t.expression(value) for value in node.operands if value in parameter_of}
    for parameter, code in codes.items():
        if code.type.kind == "function" and t.knows(parameter):
            raise UntranslatableError(f"Give the parameter {parameter!r} a name that none of R's functions has.")
    for parameter in codes.keys() & signature.unused:
        codes[parameter] = NONE if t.may_draw.within(matched[parameter]) else codes[parameter]
    named = {value for given, value in node.arguments if given}
    has_positional_dots = any(given is None for given, _ in dots)
    written, by_position = [], True
    for parameter in signature.parameters:
        if parameter == DOTS:
            written += [_as_written(t, dots)] if dots else []
            by_position = False
        elif parameter in codes or parameter in signature.required:
            by_position = by_position and (has_positional_dots or matched.get(parameter) not in named)
            text = codes[parameter].text if parameter in codes else "None"
            written.append(text if by_position else f"{t.names.of(parameter)}={text}")
        else:
            by_position = False
    return Code(f"{callee.atom}({', '.join(written)})", signature.result, invisible=signature.invisible)


def _as_written(t: "Translator", arguments: tuple[Argument, ...] | list[Argument]) -> str:
    """Arguments for a function whose parameters are not known."""
    positional, keywords = [], []
    for name, value in arguments:
        if is_dots(value):
            positional.append("*args")
            keywords.append("**kwargs")
        elif name is not None:
            keywords.append(f"{spelt_for_python(name)}={t.expression(value)}")
        elif not is_empty(value):
            positional.append(t.expression(value).text)
    return ", ".join(positional + keywords)


def called(t: "Translator", name: str, like: Node, *operands: Node, **named: Node) -> Code:
    """Translate a call of R's own function, which the script did not write in these words."""
    built = call(f"base::{name}", *operands, **named)
    return t.expression(Call(built.function, built.arguments, like.start, like.end))
