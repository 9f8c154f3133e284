"""Functions that print, or name a column after, the text of an argument."""

from pyr_ch6.rsyntax.nodes import Call, function_name, unchain
from pyr_ch6.rsyntax.printer import deparse
from pyr_ch6.rsyntax.printer import label as label_of
from pyr_ch6.translator.analysis import text_of, walk
from pyr_ch6.translator.arguments import Bound
from pyr_ch6.translator.code import Code, invoke, literal
from pyr_ch6.translator.kinds import Type
from pyr_ch6.translator.libraries.models.data import syntax_of
from pyr_ch6.translator.rules import idiom
from pyr_ch6.translator.translator import Translator


def label(bound: Bound, *parameters: str) -> None:
    """Make these arguments arrive with their text."""
    for name in parameters:
        if name in bound.named and bound.named[name].type.kind not in ("formula", "list"):
            bound.named[name] = invoke("r.called", literal(deparse(bound.nodes[name])), bound.named[name])


@idiom(
    "chisq.test",
    "cor.test",
    "t.test",
    "by",
    "shapiro.test",
    "wilcox.test",
    "kruskal.test",
    "mcnemar.test",
    "var.test",
    "prop.test",
    "fisher.test",
    "bartlett.test",
)
def _with_text(t: Translator, bound: Bound) -> Code | None:
    _supply_variables(t, bound)
    label(bound, "x", "y", "g", "n", "INDICES")
    return None


@idiom("xtabs", "aggregate")
def _supply_variables(t: Translator, bound: Bound) -> None:
    """A formula without data, or with terms such as ``d$x``, gets the value of each term."""
    syntax = None if bound.first is None else syntax_of(bound.first)
    given = next((name for name in ("data", "y", "g", "by") if name in bound.named), None)
    if syntax is None or "data" not in bound.helper.parameters:
        return
    if given is not None and not any(function_name(node) in ("$", "[", "[[") for node in walk([syntax])):
        return
    *left, right = syntax.operands
    if left and isinstance(left[0], Call) and function_name(left[0]) == "cbind":
        left = left[0].operands
    first, links = unchain(right, frozenset("+*:"))
    terms = {text_of(node) or label_of(node): node for node in (*left, first, *(link.operands[1] for link in links))}
    if "." in terms:
        return
    with t.columns_of(t.variable(bound.named[given], "frame")) if given else t.setting():
        items = ", ".join(f"{literal(name)}: {t.expression(node).stored()}" for name, node in terms.items())
    bound.named[given or "data"], bound.nodes[given or "data"] = (
        Code(f"{{{items}}}", Type("list")),
        bound.nodes.get(given or "", bound.call),
    )


@idiom("binom.test", "rfImpute")
def _second_with_text(t: Translator, bound: Bound) -> Code | None:
    is_formula = bound.named["x"].type.kind == "formula"
    label(bound, *(("x", "n") if "n" in bound.named else () if is_formula else ("y",)))
    return None
