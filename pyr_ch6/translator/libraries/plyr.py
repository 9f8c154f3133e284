"""plyr's ``ldply`` and ``ddply``."""

from pyr_ch6.rsyntax.nodes import Argument, Call, Name, Node, function_name
from pyr_ch6.rsyntax.nodes import call as built
from pyr_ch6.translator import analysis, calls
from pyr_ch6.translator.arguments import match, required
from pyr_ch6.translator.code import Code, invoke, literal
from pyr_ch6.translator.kinds import Rows, Type
from pyr_ch6.translator.language.functions import closure
from pyr_ch6.translator.rules import UntranslatableError, rule
from pyr_ch6.translator.translator import Translator

_VERBS = ("summarise", "summarize", "mutate")


@rule("ldply", "ddply")
def _ply(t: Translator, call: Call) -> Code:
    """``r.ldply`` and ``r.ddply``."""
    name = analysis.called_name(call)
    matched, others = match(call, ".data", *[".variables"] * (name == "ddply"), ".fun", "...")
    if option := next((key for key, _ in others if key and key.startswith(".")), None):
        raise UntranslatableError(f"The argument {option!r} of {name}() is not offered.")
    codes = [t.expression(required(call, matched, ".data")).stored()]
    codes += [_columns(t, required(call, matched, ".variables"))] if name == "ddply" else []
    if (function := matched.get(".fun")) is not None:
        # On one piece of a frame, plyr's verbs do what dplyr's do.
        verb = analysis.text_of(function.operands[-1] if function_name(function) == "::" else function)  # type: ignore[union-attr]
        callee = built("::", Name("dplyr"), Name(verb)) if verb in _VERBS else function
        body = Call(callee, (Argument(None, Name(".piece")), *others), call.start, call.end)
        codes.append(closure(t, body, ".piece") if others else calls.function(t, function))
    t.effects += 1
    return invoke(f"r.{name}", *codes).typed(Type("frame", rows=Rows(), plain=True))


def _columns(t: Translator, node: Node) -> Code:
    if function_name(node) not in (".", "~") or not isinstance(node, Call):
        return t.expression(node)
    if any(function_name(part) not in (None, ".", "~", "+") for part in analysis.walk([node])) or any(
        name for name, _ in node.arguments
    ):
        raise UntranslatableError("ddply() is offered for groups by plain columns. Make this a column first.", node)
    return literal([name.name for name in analysis.variables_in(node)])
