"""Assignment. R copies on change, so the Python never changes a value in place: it assigns a changed copy."""

from pyr_ch6.rsyntax.nodes import Argument, Call, Name, Node, function_name
from pyr_ch6.translator import calls, variables
from pyr_ch6.translator.analysis import (
    OUTER_ARROWS,
    called_name,
    target_and_value,
    text_of,
    variable_of,
    without_parentheses,
)
from pyr_ch6.translator.code import Code
from pyr_ch6.translator.kinds import UNKNOWN
from pyr_ch6.translator.language import functions, replacing
from pyr_ch6.translator.rules import Sink, UntranslatableError, rule, statement
from pyr_ch6.translator.translator import Translator

_ARROWS = ("<-", "=", "->", "<<-", "->>")


@statement(*_ARROWS)
def _assignment(t: Translator, call: Call, sink: Sink) -> None:
    target, value, name = _parts(call)
    if function_name(call) in OUTER_ARROWS:
        python = _declared_outer(t, name)
        t.emit(f"{python} = {_new_value(t, target, value)}")
        return t.deliver(Code(python).hidden(), sink)
    if isinstance(target, Call):
        t.deliver(_new_value(t, target, value), Sink("assign", name))
        result = t.expression(target) if sink.wants_value else None
    else:
        if function_name(literal := without_parentheses(value)) == "function":
            functions.define(t, literal, name)
        else:
            t.statement(value, Sink("assign", name))
        result = variables.own_variable(t, name)
    if result is not None and sink.wants_value:
        t.deliver(result.hidden(), sink)


@rule(*_ARROWS)
def _assignment_inside(t: Translator, call: Call) -> Code:
    target, value, name = _parts(call)
    if isinstance(target, Call) or function_name(call) in OUTER_ARROWS or function_name(value) == "function":
        return t.hoist(call)
    code = t.expression(value)
    # Under && it may not happen at all.
    python = variables.write(t, name, code.type if t.may_hoist else UNKNOWN)
    return Code(f"({python} := {code})", code.type, invisible=True)


def _parts(call: Call) -> tuple[Node, Node, str]:
    if len(call.arguments) == 2:
        target, value = target_and_value(call)
        if (name := variable_of(target)) is not None:
            return target, value, name
    raise UntranslatableError("Only a variable, or a part of one, can be assigned to.")


def _new_value(t: Translator, target: Node, value: Node) -> Code:
    """``f(x, i) <- v`` is ``x <- `f<-`(x, i, value = v)``, and so on outwards."""
    code = t.expression(value)
    while isinstance(target, Call):
        if t.may_draw.within(target):  # R computes the value before the index.
            code = t.variable(code, "value")
        if (part := replacing.put_into_column(t, target, code)) is not None:
            code, target = part
            continue
        setter = f"{called_name(target)}<-"
        if not t.knows(setter) and setter not in t.script.functions:
            raise UntranslatableError(f"Assigning to {called_name(target)}() is not offered.", target)
        inner, *others = target.arguments
        first = inner.value if isinstance(inner.value, Call) else Name(text_of(inner.value) or "", target.start)
        t.assigned_into.add(first)
        arguments = (Argument(None, first), *others, Argument("value", t.hold(code, value)))
        code = calls.translate(t, Call(Name(setter), arguments, target.start, target.end))
        target = inner.value
    return code


def _declared_outer(t: Translator, name: str) -> str:
    inner, *outer = [scope for scope in t.scope.outwards() if scope.frame is None]
    if not outer:
        return t.names.of(name)
    owner = next((scope for scope in outer if name in scope.assigned or name in scope.types), t.script)
    python = variables.python_name(t, owner, name)
    if name in inner.assigned and name not in inner.renamed:
        raise UntranslatableError(f"{name!r} is both this function's own variable and an outer one. Rename one.")
    inner.declarations[python] = "global" if owner is t.script else "nonlocal"
    return python
