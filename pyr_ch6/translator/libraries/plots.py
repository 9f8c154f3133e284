"""The plots that are drawn. An option without a translation is dropped; without its data, a plot is a comment."""

from dataclasses import replace

from pyr_ch6.rbase import graphics
from pyr_ch6.rbase.core.registry import HELPERS
from pyr_ch6.rbase.graphics.formulas import variables_of
from pyr_ch6.rsyntax.matching import DOTS
from pyr_ch6.rsyntax.nodes import Argument, Call, Name, Node, function_name
from pyr_ch6.rsyntax.printer import deparse
from pyr_ch6.translator import analysis, calls, variables
from pyr_ch6.translator.arguments import Bound, helper_name, is_dots, match
from pyr_ch6.translator.code import Code, invoke, literal
from pyr_ch6.translator.language.undrawn import dropped, undrawn
from pyr_ch6.translator.libraries.models.uses import parent_of
from pyr_ch6.translator.names import is_keyword_name, spelt_for_python
from pyr_ch6.translator.rules import UntranslatableError, idiom, rule
from pyr_ch6.translator.translator import Translator

_MODULES = tuple(f"{graphics.__name__}.{name}" for name in ("additions", "charts", "generic", "model_plots"))
DRAWN = (*(name for name, helper in HELPERS.items() if helper.function.__module__ in _MODULES), "par")
_ADDING = tuple(name for name in DRAWN if name == "par" or HELPERS[name].function.__module__ == _MODULES[0])
_WITH_VALUES = ("hist", "boxplot", "barplot", "varImpPlot", "partialPlot")
# Without these a plot would show, or return, something else.
_ESSENTIAL = ("subset", "formula", "plot", "add")
_BRACES = ("{", "if", "for", "while", "repeat", "function", "with", "invisible", "%>%", "|>")


@rule(*DRAWN)
def _drawn(t: Translator, call: Call) -> Code:
    """The helper of the same name, which draws with Matplotlib."""
    name, parent = analysis.called_name(call) or "", parent_of(t, call)
    if name in _WITH_VALUES and parent is not None and analysis.called_name(parent) not in _BRACES:
        return _helper_call(t, call, name)
    code = t.attempting(lambda: _helper_call(t, call, name))
    return code or undrawn(t, call, adds=name in _ADDING)


@idiom("density")
def _density(t: Translator, bound: Bound) -> None:
    """Refuse another bandwidth rule now, so that a plot of it becomes a comment and does not stop the script."""
    rule_name = bound.named["bw"].type.constant if "bw" in bound.named else None
    if isinstance(rule_name, str) and rule_name.lower() != "nrd0":
        raise UntranslatableError('density() is offered with bw = "nrd0" or a number.', bound.nodes["bw"])


def _helper_call(t: Translator, call: Call, name: str) -> Code:
    helper = HELPERS[name]
    own = [parameter for parameter in helper.parameters if parameter != "titles"]
    written = [
        Argument(own[0] if key == "formula" and _is_first(call, node) else key, node) for key, node in call.arguments
    ]
    matched, others = match(replace(call, arguments=tuple(one for one in written if not is_dots(one.value))), *own)
    unnamed = [node for key, node in others if key is None]
    takes_more = any(one.kind == one.VAR_POSITIONAL for one in helper.parameters.values())
    style = {key: node for key, node in others if key}
    titles = _titles(t, name, matched, style)
    if name == "curve" and "expr" in matched and isinstance(matched["expr"], Call):
        matched["expr"] = Call(Name("function"), (Argument("x", Name("")), Argument(None, matched["expr"])))
    if name == "partialPlot" and isinstance(column := matched.get("x.var"), Name):
        matched["x.var"] = t.hold(literal(column.name), column)

    first, frame = matched.get(own[0]) if own else None, None
    codes: dict[str, Code] = {}
    if isinstance(first, Call) and function_name(first) == "~" and "data" in own:
        data = matched.pop("data", None) or matched.pop("y", None) or (unnamed.pop(0) if unnamed else None)
        frame = None if data is None else t.variable(t.expression(data), "frame")
        codes = {own[0]: t.expression(first), "data": _formula_data(t, first, frame)}
        titles = {}
    for key in own:
        if key in matched and key not in codes:
            is_function = key == "expr" and isinstance(matched[key], Name)
            codes[key] = calls.function(t, matched[key]) if is_function else _among(t, frame, matched[key])
    if codes and (leader := next(iter(codes.values())).type).kind in ("object", "frame", "formula"):
        if leader.tag == "plot" and name == "plot":
            return invoke("r.show_plots", *codes.values()).hidden()
        titles = {}
    positional = [codes.pop(key) for key in own[: _leading(own, codes, matched, call)]]
    positional += [t.expression(node) for node in unnamed if takes_more]
    keywords = {helper.parameters[key].name: code for key, code in codes.items()}
    keywords |= options(t, style, frame) | titles
    code = invoke(helper_name(helper), *positional, **keywords)
    if any(map(is_dots, call.operands)):
        code = Code(f"{code.text[:-1]}{', ' * bool(positional or keywords)}**kwargs)")
    is_undrawn = "plot" in keywords and keywords["plot"].is_literal and not keywords["plot"].type.constant
    return code.hidden(not (is_undrawn and name in ("hist", "boxplot", "barplot")))


def _is_first(call: Call, node: Node) -> bool:
    """Whether a named formula is what is plotted, and not an option of a model's plot."""
    return all(key for key, other in call.arguments if other is not node) or call.operands[0] is node


def _leading(own: list[str], codes: dict[str, Code], matched: dict[str, Node], call: Call) -> int:
    """How many arguments go by position."""
    named = {node for key, node in call.arguments if key}
    is_positional = [
        key in codes and key != DOTS and (not k or matched.get(key) not in named) for k, key in enumerate(own)
    ]
    return [*is_positional, False].index(False)


def options(t: Translator, style: dict[str, Node], frame: Code | None = None) -> dict[str, Code]:
    """Graphical parameters, less those that have no translation."""
    found = {}
    for key, node in style.items():
        code = _among(t, frame, node) if key in _ESSENTIAL else t.attempting(lambda node=node: _among(t, frame, node))  # type: ignore[misc]
        if code is None:
            dropped(t, node)
        elif is_keyword_name(spelt := spelt_for_python(key)) and spelt != "titles":
            found[spelt] = code
    return found


def _among(t: Translator, frame: Code | None, node: Node) -> Code:
    """Beside a formula, R looks for names among the data's columns."""
    names = [one.name for one in analysis.variables_in(node)]
    if frame is None or (frame.type.columns is None and all(variables.own_variable(t, name) for name in names)):
        return t.expression(node)
    with t.columns_of(frame):
        return t.expression(node)


def _formula_data(t: Translator, formula: Call, frame: Code | None) -> Code:
    """The frame, if it holds every variable; else a dict of them by their labels."""
    terms = variables_of(formula)
    if frame is not None and all(isinstance(node, Name) for node in terms.values()):
        columns = frame.type.columns
        if all(name == "." or (name in columns if columns else not variables.own_variable(t, name)) for name in terms):
            return frame
    if "." in terms:
        raise UntranslatableError("Beside a dot, a plot's formula may name only columns.", formula)
    with t.columns_of(frame) if frame else t.setting():
        items = ", ".join(f"{literal(name)}: {t.expression(node)}" for name, node in terms.items())
    return Code(f"{{{items}}}")


def _titles(t: Translator, name: str, matched: dict[str, Node], style: dict[str, Node]) -> dict[str, Code]:
    """R labels a plot with the text of its arguments."""
    nodes = [matched[key] for key in ("x", "expr", "y") if key in matched]
    if name not in ("plot", "hist", "matplot", "curve") or (name != "hist" and {"xlab", "ylab"} <= style.keys()):
        return {}
    return {"titles": literal([deparse(node) for node in nodes])} if nodes else {}
