"""The script's own functions."""

import functools
from collections.abc import Sequence

from pyr_ch6.rsyntax.matching import DOTS
from pyr_ch6.rsyntax.nodes import Argument, Call, Name, Node, function_name
from pyr_ch6.translator import analysis, variables
from pyr_ch6.translator.arguments import is_empty, match, required
from pyr_ch6.translator.calls import FUNCTION, Signature, helper_call
from pyr_ch6.translator.code import NONE, Code, Power, invoke
from pyr_ch6.translator.code import literal as constant
from pyr_ch6.translator.kinds import TRUTH, UNKNOWN, Type, join
from pyr_ch6.translator.layout import WIDTH, Line
from pyr_ch6.translator.rules import RETURN, Sink, UntranslatableError, rule, statement
from pyr_ch6.translator.scopes import Scope
from pyr_ch6.translator.translator import Translator


def define(t: Translator, literal: Node, name: str) -> None:
    assert isinstance(literal, Call)
    _check(literal)
    # It may call itself.
    python = variables.write(t, name, Type("function", detail=_signature(literal, ())))
    parameters, body, type = _translated(t, literal)
    variables.write(t, name, type)
    _defined(t, python, parameters, body, type)
    if (generic := t.own_classes.methods.get(name)) is not None:
        if t.knows(generic) and t.own_classes.would_be_missed(name):
            raise UntranslatableError(f"A method of {generic}() is not offered. Rename it, and call it by that name.")
        t.emit(invoke("r.set_method", constant(name), Code(python)).text)


@rule("function")
def anonymous(t: Translator, call: Call) -> Code:
    parameters, body, type = _translated(t, call)
    if len(body) == 1 and body[0].code.startswith("return ") and not body[0].comment and len(body[0].code) < 2 * WIDTH:
        return Code(f"{f'lambda {parameters}'.strip()}: {body[0].code.removeprefix('return ')}", type, Power.LAMBDA)
    return _defined(t, t.names.fresh("compute"), parameters, body, type)


def named(t: Translator, literal: Node, wish: str) -> Code:
    """A function without a name in R, as a ``def``."""
    assert isinstance(literal, Call)
    return _defined(t, t.names.fresh(wish), *_translated(t, literal))


def _defined(t: Translator, name: str, parameters: str, body: list[Line], type: Type) -> Code:
    t.indented(f"def {name}({parameters}):", body)
    return Code(name, type)


def closure(t: Translator, body: Node, *parameters: str) -> Code:
    """An expression that R evaluates later, or again and again, as a function."""
    arguments = (*(Argument(name, Name("")) for name in parameters), Argument(None, body))
    return anonymous(t, Call(Name("function"), arguments, body.start, body.end))


def _check(literal: Call) -> None:
    names = {name for name, _ in literal.arguments[:-1] if name}
    if len(names) != len(literal.arguments) - 1:
        raise UntranslatableError("Each of a function's parameters needs a name of its own.")


def _translated(t: Translator, literal: Call) -> tuple[str, list[Line], Type]:
    """The parameters, the body and the function's type."""
    _check(literal)
    *parameters, (_, body) = literal.arguments
    for name, default in parameters:
        if not is_empty(default) and name in _asked_if_missing(body):
            raise UntranslatableError(f"missing({name}) is offered only for a parameter without a default.")
    scope = Scope(t.scope, analysis.assignments([body]), analysis.function_literals([body]))
    for name, default in parameters:
        if changed := [
            one.name for one in analysis.variables_in(default) if one.name in scope.assigned.keys() - {name}
        ]:
            raise UntranslatableError(
                f"R computes this default when it is first used, and by then {changed[0]!r} may have changed. "
                "Make it NULL, and compute it in the function.",
                default,
            )
    scope.assigned.update(name for name, _ in parameters if name)
    scope.types = {name: UNKNOWN for name, _ in parameters if name}
    lines: list[Line] = []
    with t.setting(lines=lines, loop_depth=0, may_hoist=True, effects=0):
        _copy_outer_variables(t, scope, body)
        with t.setting(scope=scope):
            written = _parameters(t, parameters, _signature(literal, ()).required)
            t.statement(body, RETURN)
    if lines and lines[-1] == Line("return None"):
        lines.pop()
    declarations = [Line(f"{word} {name}") for name, word in scope.declarations.items()]
    return ", ".join(written), declarations + lines, FUNCTION.but(detail=_signature(literal, scope.returned))


def _copy_outer_variables(t: Translator, scope: Scope, body: Node) -> None:
    """In R, ``d$x <- 1`` in a function starts from the outer ``d`` and changes a copy."""
    for name, is_certain in analysis.reads_before_assigning(body).items():
        if name in scope.assigned and name not in scope.types:
            exists_now = any(name in outer.types for outer in t.scope.outwards())
            with t.setting(scope=Scope(t.scope)):
                outer = variables.find(t, name) if is_certain or exists_now else None
            if outer is not None:
                scope.renamed[name], scope.types[name] = t.names.fresh(f"own_{name}"), outer.type
                t.emit(f"{scope.renamed[name]} = {outer}")


def _parameters(t: Translator, parameters: Sequence[Argument], needed: frozenset[str]) -> list[str]:
    written: list[str] = []
    computed = []
    for name, default in parameters:
        python = "*args" if name == DOTS else t.names.of(name or "")
        if name == DOTS or name in needed:
            written.append(python)
            continue
        # R computes a default inside the function, where it may use the other parameters.
        is_simple = not isinstance(default, Call) or function_name(default) == "-"
        code = NONE if is_empty(default) else t.attempt(default) if is_simple else None
        if code is None or not code.is_literal:
            code = NONE
            computed.append((python, default))
        written.append(f"{python}={code}")
    for python, default in computed:
        with t.under(f"if {python} is None:"):
            t.statement(default, Sink("keep", python))
    return written + ["**kwargs"] * ("*args" in written)


def _signature(literal: Call, returned: Sequence[Code]) -> Signature:
    *parameters, (_, body) = literal.arguments
    optional = _asked_if_missing(body)
    needed = []
    for name, default in parameters:
        if name == DOTS or name in optional or not is_empty(default):
            break
        needed.append(name or "")
    result = functools.reduce(join, [code.type for code in returned]) if returned else UNKNOWN
    # Each call makes its own rows, and a function that it returns may differ.
    result = result.but(rows=None, constant=None)
    names = tuple(name or "" for name, _ in parameters)
    unused = frozenset(names) - {node.name for node in analysis.walk(literal.operands) if isinstance(node, Name)}
    is_invisible = bool(returned) and all(code.invisible for code in returned)
    return Signature(names, frozenset(needed), result, is_invisible, unused)


def _asked_if_missing(body: Node) -> set[str | None]:
    asked = (analysis.operands_of(node, "missing", 1) for node in analysis.walk([body]))
    return {analysis.text_of(operands[0]) for operands in asked if operands}


@statement("return")
def _return(t: Translator, call: Call, sink: Sink) -> None:
    if not any(scope.is_function for scope in t.scope.outwards()):
        raise UntranslatableError("return() stands outside any function.")
    matched, _ = match(call, "value")
    if matched:
        t.statement(matched["value"], RETURN)
    else:
        t.deliver(NONE, RETURN)
    last = next((line for line in reversed(t.lines) if line.code), Line())
    if sink != RETURN and (last.depth or not last.code.startswith("return")):
        t.emit("return None")


@rule("return")
def _return_inside(t: Translator, call: Call) -> Code:
    raise UntranslatableError("return() stands inside an expression. Write it with if and else.")


@rule("missing")
def _missing(t: Translator, call: Call) -> Code:
    name = analysis.text_of(required(call, match(call, "x")[0], "x")) or ""
    if not t.scope.is_function or name not in t.scope.types:
        raise UntranslatableError("missing() is offered for a function's own parameter.")
    return Code(f"{t.names.of(name)} is None", TRUTH, Power.COMPARE)


@rule("match.arg")
def _match_arg(t: Translator, call: Call) -> Code:
    """``r.match_arg``."""
    matched, _ = match(call, "arg", "choices")
    given = required(call, matched, "arg")
    around = [
        one
        for one in analysis.walk(t.program)
        if function_name(one) == "function" and one.start <= call.start < one.end
    ]
    defaults = dict(around[-1].arguments) if around and isinstance(around[-1], Call) else {}
    choices = matched.get("choices") or defaults.get(analysis.text_of(given) or "")
    if choices is None or is_empty(choices):
        raise UntranslatableError("match.arg() needs choices, or a parameter that has them as its default.")
    return invoke("r.match_arg", t.expression(given), t.expression(choices)).typed(Type("scalar", "character", True))


@rule("replicate")
def _replicate(t: Translator, call: Call) -> Code:
    """``r.replicate``, with the expression as a function."""
    matched, _ = match(call, "n", "expr", "simplify")
    count, body = required(call, matched, "n"), required(call, matched, "expr")
    arguments = [Argument(None, count), Argument(None, t.hold(closure(t, body), body))]
    arguments += [Argument("simplify", matched["simplify"])] if "simplify" in matched else []
    t.effects += 1
    return helper_call(t, Call(call.function, tuple(arguments), call.start, call.end), "replicate")


@rule("ifelse")
def _ifelse(t: Translator, call: Call) -> Code:
    """``np.where`` or ``r.ifelse``. A side that draws becomes a function, since R evaluates only a side in use."""
    matched, _ = match(call, "test", "yes", "no")
    later = {node for name, node in matched.items() if name != "test" and t.may_draw.within(node)}
    t.effects += len(later)
    arguments = (
        Argument(name, t.hold(closure(t, node), node) if node in later else node) for name, node in call.arguments
    )
    return helper_call(t, Call(call.function, tuple(arguments), call.start, call.end), "ifelse")


@rule("capture.output")
def _capture_output(t: Translator, call: Call) -> Code:
    """``r.capture_output``, with each expression as a function that prints it."""
    matched, listed = match(call, "...", "file", "append")
    printers = []
    for _, body in listed:
        if analysis.assignments([body]):
            raise UntranslatableError("An assignment inside capture.output() is not offered. Assign first.", body)
        with t.setting(may_hoist=False):
            code = t.expression(body)
        printers.append(Code(f"lambda: {code if code.invisible else invoke('r.show', code)}", FUNCTION, Power.LAMBDA))
    t.effects += 1
    options = {name: t.expression(node) for name, node in matched.items()}
    return invoke("r.capture_output", *printers, **options).hidden("file" in matched)
