"""A call of any model that declares a twin in R."""

from typing import Any

from pyr_ch6.core.spec import Spec
from pyr_ch6.rbase.models.forests import EXTRAS
from pyr_ch6.rbase.models.settings import TWINS, call_of
from pyr_ch6.rsyntax.nodes import Argument, Call, Name, Node, function_name, unchain
from pyr_ch6.rsyntax.nodes import call as built
from pyr_ch6.rsyntax.printer import label
from pyr_ch6.translator import analysis, calls
from pyr_ch6.translator.arguments import is_dots, is_empty, match, note_ignored, required
from pyr_ch6.translator.code import NONE, Code, invoke, literal
from pyr_ch6.translator.kinds import Type
from pyr_ch6.translator.libraries.models import data as model_data
from pyr_ch6.translator.libraries.models.data import Data
from pyr_ch6.translator.libraries.models.known import Fitted, fitted_of
from pyr_ch6.translator.libraries.models.settings import Settings
from pyr_ch6.translator.rules import UntranslatableError, rule
from pyr_ch6.translator.translator import Translator

# Other packages with a function of the same name, which is another model.
_NAMESAKES = {"bagging": ("adabag",), "svm": ("gkmSVM",)}


def twin_named(t: Translator, node: Node) -> type[Spec[Any]] | None:
    """The model that a function's name, such as ``svm`` or ``e1071::svm``, stands for."""
    is_qualified = isinstance(node, Call) and function_name(node) == "::"
    *package, name = [analysis.text_of(part) for part in (node.operands if is_qualified else [node])]  # type: ignore[union-attr]
    own = [function.partition("::")[0] for function in TWINS if function.partition("::")[2] == name]
    loaded = [one for one in t.packages if one in (*own, *_NAMESAKES.get(name or "", ()))]
    return TWINS.get(f"{[*own[:1], *loaded, *package][-1]}::{name}") if own else None


def matched_arguments(t: Translator, call: Call, declaration: type[Spec[Any]], is_xy: bool) -> dict[str, Node]:
    """By R's names. The method for a formula passes what it does not know on to that for ``x`` and ``y``."""
    twin = call_of(declaration)
    first, further = twin.parameters.split(), twin.xy_parameters.split()
    matched, others = match(call, *(further if is_xy else first))
    if further and not is_xy:
        passed_on, others = match(
            Call(call.function, tuple(others)), *(one for one in further[2:] if one not in matched)
        )
        matched |= passed_on
    for argument in others:
        if not twin.ignores_others:
            raise UntranslatableError(
                f"R's {analysis.called_name(call)}() has no argument {argument.name!r}.", argument.value
            )
        note_ignored(t, call, argument, [name for name in (*first, *further) if name != "..."])
    return {name: node for node in call.operands for name in matched if matched[name] is node}


def with_first_translated(t: Translator, call: Call, declaration: type[Spec[Any]]) -> tuple[Call, bool]:
    """R chooses a method by the first argument. Return the call with that held, and whether it is ``x``."""
    twin = call_of(declaration)
    arguments = [argument for argument in call.arguments if not is_empty(argument.value)]
    names = [argument.name for argument in arguments]
    if not twin.xy_parameters.startswith("x") or any(name and "formula".startswith(name) for name in names):
        return call, False
    if not arguments:
        raise UntranslatableError(f"{analysis.called_name(call)}() needs a formula and data.")
    first = arguments[names.index("x") if "x" in names else names.index(None) if None in names else 0]
    code = t.expression(first.value)
    is_formula = code.type.kind == "formula" or (code.type.kind == "scalar" and code.type.mode == "character")
    # Where it cannot be told, the method for a formula matches the arguments, and r.fit looks at the value.
    has_y = twin.xy_parameters.split()[1] in names or ("data" in names and names.count(None) > 1)
    is_xy = not is_formula and (code.type.kind != "unknown" or has_y or (first.name == "x" and "data" not in names))
    held = Argument(first.name if is_xy else "formula", t.hold(code, first.value))
    return Call(
        call.function, tuple(held if one is first else one for one in call.arguments), call.start, call.end
    ), is_xy


def data_of(t: Translator, given: dict[str, Node], declaration: type[Spec[Any]], is_xy: bool) -> Data:
    """Take the arguments about the data out of ``given``."""
    twin = call_of(declaration)
    names = twin.xy_parameters.split()[:2] if is_xy else ["formula", "data"]
    if names[0] not in given:
        raise UntranslatableError(f"The model needs the argument {names[0]!r}.")
    codes = {name: t.expression(given.pop(name)) for name in list(given) if name in names}
    per_row = {name: given.pop(name) for name in ("subset", "weights") if name in given}
    if not is_xy:
        return model_data.formula_data(t, codes["formula"], codes.get("data"), per_row)
    data = model_data.xy_data(codes[names[0]], codes.get(names[1]))
    data.named = {name: t.expression(node) for name, node in per_row.items()}
    data.is_plain = data.is_plain and not per_row
    return data


def meets_defects(declaration: type[Spec[Any]], data: Data, settings: Settings) -> bool:
    """Whether R's result may be one that the package corrects. A translation keeps R's."""
    met, scale = call_of(declaration).defects_met, settings.codes.get("scale")
    is_unusual = "weights" in data.named or (scale is not None and scale.type.kind != "scalar")
    return met == "often" or (met == "with text" and data.may_have_text) or data.is_forgetful or is_unusual


def _may_keep_removed(t: Translator, call: Call, declaration: type[Spec[Any]], data: Data) -> bool:
    if data.is_xy or not call_of(declaration).keeps_removed:
        return False
    syntax = model_data.syntax_of(data.first)
    subtracts = syntax is not None and any(
        function_name(link) == "-" for link in unchain(syntax.operands[-1], frozenset("+-"))[1]
    )
    if subtracts:
        t.note(
            call, f"R's {analysis.called_name(call)}() uses what the formula subtracts, as this does. Drop that column."
        )
    return subtracts or syntax is None


def _with_offset_term(call: Call) -> Call:
    """``offset =`` becomes a term of the formula, if that is written in the call."""
    offset = next((one for one in call.arguments if one.name == "offset"), None)
    first = next((one for one in call.arguments if analysis.operands_of(one.value, "~", 2)), None)
    if offset is None or first is None or not isinstance(first.value, Call):
        return call
    left, right = first.value.operands
    formula = Argument(first.name, built("~", left, built("+", right, built("offset", offset.value))))
    arguments = tuple(formula if one is first else one for one in call.arguments if one is not offset)
    return Call(call.function, arguments, call.start, call.end)


def _note_lost_predictor(t: Translator, call: Call, data: Data) -> None:
    syntax = model_data.syntax_of(data.first)
    if syntax is None or len(syntax.operands) != 2:
        return
    left, right = ({one.name for one in analysis.variables_in(side)} for side in syntax.operands)
    columns = (data.second or NONE).type.columns or ()
    if "y" in right or ("." in right and "y" in columns and "y" not in left):
        t.note(call, "R's bagging() drops a predictor named y. This keeps it, so the results differ. Rename it in R.")


def fit_call(t: Translator, call: Call, declaration: type[Spec[Any]]) -> Code:
    call = _with_offset_term(call) if declaration.inputs.offset else call
    held, is_xy = with_first_translated(t, call, declaration)
    given = matched_arguments(t, held, declaration, is_xy)
    repeated = None if is_xy else tuple(Argument(name, node) for name, node in given.items() if name != "formula")
    classes = given.get("y" if is_xy else "data")
    data, settings = data_of(t, given, declaration, is_xy), Settings(declaration)
    may_be_xy = (
        held is not call and data.first.type.kind == "unknown" and all(name != "data" for name, _ in call.arguments)
    )
    title = (
        label(classes) if classes is not None and declaration.name == "naive_bayes" and (is_xy or may_be_xy) else None
    )
    for name in [name for name in EXTRAS if name in given]:
        if label(node := given.pop(name)) not in ("NULL", "FALSE", "F"):
            settings.codes[name.replace(".", "_")], settings.are_plain = t.expression(node), False
    settings.add_all(t, call, given)
    may_be_table = declaration.name == "naive_bayes" and not is_xy and (data.second or NONE).type.kind != "frame"
    data.is_plain = data.is_plain and not may_be_xy and not may_be_table and title is None
    data.is_plain = not _may_keep_removed(t, call, declaration, data) and data.is_plain
    data.named |= {"title": literal(title)} if title else {}
    options = settings.codes | ({"keep_r_defects": literal(True)} if meets_defects(declaration, data, settings) else {})
    if declaration.name == "bagging":
        _note_lost_predictor(t, call, data)
    if declaration.name == "multinom":  # R prints its progress unasked.
        options.setdefault("trace", literal(True))
    if call_of(declaration).draws:
        t.draws(call)
    else:
        t.effects += 1
    function = f"pr.{declaration.name}"
    gives_list = "CV" in options and options["CV"].text != "False"
    if data.is_plain and settings.are_plain and not gives_list:
        positional, named = model_data.plain_arguments(data)
        code = invoke(function, *positional, **named, **options)
    else:
        code = model_data.by_r_rules("r.fit", data, Code(function), **options)
    is_plain = "variables" not in data.named and not is_xy and not may_be_xy
    formula = None if is_plain else model_data.syntax_of(data.first)
    fitted = Fitted(declaration, repeated, is_plain, formula, data.response.mode == "factor")
    return code if gives_list else code.typed(fitted.type)


@rule(*{function.partition("::")[2] for function in TWINS})
def _model(t: Translator, call: Call) -> Code:
    """The package's function for that model; through ``r.fit`` where the call needs R's rules."""
    declaration = twin_named(t, call.function)
    if declaration is None:
        raise UntranslatableError(
            f"That package's {analysis.called_name(call)}() is another model, which is not offered."
        )
    if not any(map(is_dots, call.operands)):
        return fit_call(t, call, declaration)
    if any(name and ("subset".startswith(name) or "weights".startswith(name)) for name, _ in call.arguments):
        raise UntranslatableError("Passing ... on to a model is not offered with subset or weights. Write it all out.")
    t.effects += 1
    return calls.helper_call(t, call, str(analysis.called_name(call))).typed(Fitted(declaration).type)


@rule("update")
def _update(t: Translator, call: Call) -> Code:
    """The model's call again, with the changes; of a formula, ``r.update_formula``."""
    matched, changes = match(call, "object", "formula.", "...")
    old = t.expression(required(call, matched, "object"))
    new = t.expression(matched["formula."]) if "formula." in matched else None
    if old.type.kind == "formula" and new is not None:
        return invoke("r.update_formula", old, new).typed(Type("formula"))
    fitted = fitted_of(old.type)
    if fitted is None or fitted.arguments is None or any(name is None for name, _ in changes):
        raise UntranslatableError("update() is offered where the model's own call is in view. Write the call out.")
    text = Code(f"{old.atom}.blueprint.terms.source") if new is None else invoke("r.update_formula", old, new)
    formula = text.typed(Type("formula", detail=_with_all_variables(fitted.formula, model_data.syntax_of(new or old))))
    assert fitted.declaration.twin is not None
    arguments = {"formula": t.hold(formula, call), **dict(fitted.arguments), **dict(changes)}
    function = Name(fitted.declaration.twin.function.partition("::")[2])
    again = Call(function, tuple(map(Argument._make, arguments.items())), call.start, call.end)
    return fit_call(t, again, fitted.declaration)


def _with_all_variables(*formulas: Call | None) -> Call:
    """A formula that mentions whatever these do, from which to learn what lies outside the data."""
    sides = [formula.operands for formula in formulas if formula is not None]
    return built("~", built("c", *(one[0] for one in sides if len(one) == 2)), built("c", *(one[-1] for one in sides)))
