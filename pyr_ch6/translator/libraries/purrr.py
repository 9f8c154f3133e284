"""purrr's commonest functions, and other small companions of the tidyverse."""

from pyr_ch6.rsyntax.nodes import Call
from pyr_ch6.translator import analysis, calls
from pyr_ch6.translator.arguments import match, required, with_names
from pyr_ch6.translator.code import Code, invoke
from pyr_ch6.translator.kinds import Rows, Type
from pyr_ch6.translator.language.functions import closure
from pyr_ch6.translator.libraries.tidy_arguments import functions
from pyr_ch6.translator.rules import UntranslatableError, rule
from pyr_ch6.translator.translator import Translator


@rule("map", "map_dbl", "map_int", "map_lgl", "map_chr", "map_df", "map_dfr", "walk", "keep", "discard")
def _map(t: Translator, call: Call) -> Code:
    """``r.lapply``, then ``r.unlist`` or ``r.bind_rows``; or ``r.walk`` or ``r.keep``."""
    name = analysis.called_name(call) or ""
    function = ".p" if name in ("keep", "discard") else ".f"
    matched, extra = match(call, ".x", function, "...", ".id")
    items, node = t.expression(required(call, matched, ".x")), required(call, matched, function)
    if not isinstance(node, Call) and not hasattr(node, "name"):
        raise UntranslatableError(f"{name}() is offered with a function or a formula.", node)
    applied = functions(t, node, extra)
    t.effects += 1
    if function == ".p":
        return invoke("r.keep", items, applied, **({"passing": Code("False")} if name == "discard" else {}))
    if name == "walk":
        return invoke("r.walk", items.stored(), applied).hidden()
    mapped = invoke("r.lapply", items, applied).typed(Type("list"))
    if name in ("map_df", "map_dfr"):
        labels = {"id_": t.expression(matched[".id"])} if ".id" in matched else {}
        return invoke("r.bind_rows", mapped, **labels).typed(Type("frame", rows=Rows()))
    return mapped if name == "map" else invoke("r.singles", mapped).typed(Type("vector"))


@rule("map2", "map2_dbl", "map2_int", "map2_lgl", "map2_chr")
def _map_pairs(t: Translator, call: Call) -> Code:
    """``r.map_pairs``, then ``r.singles``."""
    matched, _ = match(call, ".x", ".y", ".f")
    first, second, node = (required(call, matched, name) for name in (".x", ".y", ".f"))
    items, body = [t.expression(first).stored(), t.expression(second).stored()], analysis.operands_of(node, "~", 1)
    applied = closure(t, body[0], ".x", ".y") if body else calls.function(t, node)
    t.effects += 1
    mapped = invoke("r.map_pairs", *items, applied).typed(Type("list"))
    return mapped if analysis.called_name(call) == "map2" else invoke("r.singles", mapped).typed(Type("vector"))


@rule("set_names")
def _set_names(t: Translator, call: Call) -> Code:
    """As ``setNames``. Without names, the values name themselves."""
    matched, _ = match(call, "x", "nm")
    node = required(call, matched, "x")
    values = t.hold(t.expression(node) if "nm" in matched else t.variable(t.expression(node), "names"), node)
    return calls.called(t, "setNames", call, values, matched.get("nm", values))


@rule("tribble")
def _tribble(t: Translator, call: Call) -> Code:
    """``r.tibble``, column by column."""
    heads = [analysis.operands_of(node, "~", 1) for node in call.operands]
    names = [analysis.text_of(head[0]) for head in heads if head]
    cells = [argument.value for argument in match(call, "...")[1]][len(names) :]
    if not names or not cells or len(cells) % len(names):
        raise UntranslatableError("tribble() needs column names, then whole rows.")
    columns = [(name, calls.called(t, "c", call, *cells[k :: len(names)])) for k, name in enumerate(names)]
    positional, keywords = with_names(columns, ())
    return invoke("r.tibble", *positional, **keywords).typed(Type("frame", rows=Rows()))


@rule("%$%")
def _exposing(t: Translator, call: Call) -> Code:
    """As ``with``."""
    return calls.called(t, "with", call, *call.operands)


@rule("kable", "pander", "kable_styling")
def _kable(t: Translator, call: Call) -> Code:
    """The value itself, which prints as it does without the markup."""
    value = required(call, match(call, "x", "...")[0], "x")
    t.note(call, "This table is printed plainly, without its markup, rounding or captions.")
    return t.expression(value)
