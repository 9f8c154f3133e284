"""``UseMethod``."""

from pyr_ch6.rsyntax.nodes import Call
from pyr_ch6.translator import analysis
from pyr_ch6.translator.arguments import match, required
from pyr_ch6.translator.code import Code, literal
from pyr_ch6.translator.rules import UntranslatableError, rule
from pyr_ch6.translator.translator import Translator


@rule("UseMethod")
def _use_method(t: Translator, call: Call) -> Code:
    """``r.use_method``, in a function that does nothing else."""
    node = required(call, match(call, "generic", "object")[0], "generic")
    generic, function = analysis.text_of(node), t.own_classes.generic_around(call)
    if generic is None or function is None:
        raise UntranslatableError("UseMethod() is offered as the whole body of a function without default values.")
    first, *others = (name for name, _ in function.arguments[:-1] if name)
    passed = ["*args, **kwargs" if name == "..." else t.names.of(name) for name in others]
    t.effects += 1
    return Code(f"r.use_method({', '.join([literal(generic).text, 'None', t.names.of(first), *passed])})")
