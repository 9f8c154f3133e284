"""Formulas that a script builds or changes."""

from dataclasses import replace
from typing import Any

from pyr_ch6.core.model import Model
from pyr_ch6.frames.terms import expand_formula
from pyr_ch6.models.glm.formulas import right_side, with_dot, without_dot
from pyr_ch6.rbase.core.arguments import flag_of, texts_of
from pyr_ch6.rbase.core.coercion import strings
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.models.shapes import Report, constant, term_names
from pyr_ch6.rsyntax.nodes import Argument, Call, Name, Node, function_name, names_in
from pyr_ch6.rsyntax.parser import parse_expression
from pyr_ch6.rsyntax.printer import label, quote_name
from pyr_ch6.runtime.errors import InputError

__all__ = ["all_vars", "as_formula", "reformulate", "terms", "update_formula"]


def as_formula(x: Any) -> str:
    """A formula's text; of a model, its formula with the columns in place of ``.``."""
    if isinstance(x, Model):
        formula = x.blueprint.terms.formula
        assert isinstance(formula, Call)
        return label(without_dot(formula, x.origin.data_columns) if len(formula.arguments) == 2 else formula)
    texts = texts_of(x)
    if len(texts) != 1:
        raise InputError("A formula must be one string. Join its parts with paste(collapse=).")
    return str(texts[0])


class TermsText(str):
    """R's terms: a formula, with attributes."""

    attributes: dict[str, Any] = {}  # noqa: RUF012


@r_function("terms", package="stats")
def terms(x: Any) -> TermsText:
    """The formula of a model, with the attribute "term.labels"."""
    made = TermsText(as_formula(x))
    expanded = x.blueprint.terms if isinstance(x, Model) else expand_formula(str(made), ())
    made.attributes = {"term.labels": strings(term_names(map(expanded.term_label, expanded.terms)))}
    return made


def call_of_fit(model: Model[Any]) -> Report:
    """The field ``call``, as the model's printed text echoes it."""
    fields = {"formula": constant(model.blueprint.terms.source), "data": None, "family": None}
    return Report(lambda: model.echoed_call, ("call",), fields)


def _sides(formula: Any) -> tuple[Node | None, Node]:
    node = parse_expression(as_formula(formula))
    if not isinstance(node, Call) or function_name(node) != "~":
        raise InputError(f"A formula needs a '~'; got {formula!r:.80}.")
    return node.operands[0] if len(node.operands) == 2 else None, node.operands[-1]


def _substituted(node: Node, meaning: Node) -> Node:
    if isinstance(node, Call):
        return replace(
            node, arguments=tuple(Argument(name, _substituted(one, meaning)) for name, one in node.arguments)
        )
    return meaning if isinstance(node, Name) and node.name == "." else node


@r_function("update.formula", package="stats", gives="scalar", mode="character", complete=True)
def update_formula(old: Any, new: Any) -> str:
    """The new formula, with the old one's sides in place of ``.``, and its terms written out."""
    (old_left, old_right), (left, right) = _sides(old), _sides(new)
    left = old_left if left is None else left if old_left is None else _substituted(left, old_left)
    start = "~" if left is None else f"{label(left)} ~ "
    return start + right_side(expand_formula(start + label(with_dot(right, old_right)), ()))


@r_function("reformulate", package="stats", gives="scalar", mode="character", complete=True)
def reformulate(termlabels: Any, response: Any = None, intercept: Any = True) -> str:
    """The text of a formula with these terms."""
    left = "" if response is None else texts_of(response)[0]
    try:
        left = left and label(parse_expression(left))
    except InputError:
        left = quote_name(left)
    right = " + ".join(texts_of(termlabels)) + ("" if flag_of(intercept, "intercept") else " - 1")
    return f"{left} ~ {right}" if left else f"~{right}"


@r_function("all.vars", gives="vector", mode="character", complete=True)
def all_vars(expr: Any) -> Any:
    """The names of a formula's variables."""
    return strings(dict.fromkeys(name.name for name in names_in(parse_expression(as_formula(expr)))))
