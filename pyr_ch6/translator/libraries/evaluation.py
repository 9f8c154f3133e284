"""caret's, caTools', pROC's and ROCR's ways of splitting and measuring."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pyr_ch6.rbase.evaluation.curves import LACKS
from pyr_ch6.rsyntax.nodes import Argument, Call, Constant, Name, Node, function_name
from pyr_ch6.rsyntax.printer import deparse
from pyr_ch6.translator import analysis, calls
from pyr_ch6.translator.arguments import Bound, match, required
from pyr_ch6.translator.code import Code, invoke, literal, shifted
from pyr_ch6.translator.kinds import Rows, Type
from pyr_ch6.translator.libraries.models.uses import parent_of, uses_of
from pyr_ch6.translator.libraries.plots import options
from pyr_ch6.translator.rules import UntranslatableError, field_rule, idiom, rule
from pyr_ch6.translator.translator import Translator

_CONFUSION = Type("object", tag="confusion matrix")
_CURVE = Type("object", tag="roc")
_CURVE_OPTIONS = ("levels", "percent", "direction", "ci", "conf.level")
_PLOT_OPTION = re.compile(r"add|col|lty|lwd|main|[xy]l(ab|im)|legacy.axes|print.(auc|thres).*")
# Other packages' functions of the same names, which mean something else.
_RIVALS = {
    "auc": ("Metrics", "ModelMetrics", "AUC", "MESS", "flux"),
    "roc": ("AUC", "spatstat", "PRROC"),
    "ci": ("gmodels",),
    "confusionMatrix": ("InformationValue", "ModelMetrics", "crossval"),
    "prediction": ("neuralnet", "prediction"),
    "performance": ("mlr", "performance"),
}


def _refuse_rival(t: Translator, call: Call, package: str) -> None:
    name = analysis.called_name(call) or ""
    written = analysis.text_of(call.function.operands[0]) if isinstance(call.function, Call) else None
    rivals = [one for one in t.packages if one in (package, *_RIVALS.get(name, ()))]
    source = written or (rivals[-1] if rivals else package)
    if source not in (package, "base"):
        raise UntranslatableError(f"This {name}() is that of {source}, and only that of {package} is offered.")


def _as_written(t: Translator, call: Call) -> Node:
    """The script's own node for a call, which a pipe builds anew."""
    stage = parent_of(t, call.operands[-1])
    pipe = None if stage is None or stage.function is not call.function else parent_of(t, stage)
    return pipe if pipe and function_name(pipe) in ("%>%", "|>") and pipe.operands[1] is stage else call


def _only_picks_rows(t: Translator, call: Call) -> bool:
    """Whether a one-column matrix is used only where a vector does the same."""
    for use in uses_of(t, _as_written(t, call)):
        parent = parent_of(t, use)
        if parent is not None and function_name(parent) == "-" and len(parent.operands) == 1:
            use, parent = parent, parent_of(t, parent)
        name = None if parent is None else calls.builtin_name(t, parent)
        if name != "length" and not (parent and name == "[" and use in parent.operands[1:]):
            return False
    return True


def _is_column(code: Code | None) -> bool:
    return code is not None and code.type.kind == "vector" and code.as_list is None


@idiom("createDataPartition")
def _partition(t: Translator, bound: Bound) -> Code | None:
    y, p, times, as_list = (bound.named.get(name) for name in ("y", "p", "times", "list"))
    is_one = times is None or (times.is_literal and times.type.constant == 1)
    is_matrix = as_list is not None and as_list.is_literal and not as_list.type.constant
    if not (is_one and is_matrix and _is_column(y) and (p is None or p.type.is_number)) or "groups" in bound.named:
        return None
    assert y is not None
    if not _only_picks_rows(t, bound.call):
        return None
    known = Type("vector", "integer", True, "array", Rows(), positive=True, tag="positions", detail=y.type.rows)
    return shifted(invoke("pr.create_data_partition", y, **{"p": p} if p else {}), 1).typed(known)


@idiom("sample.split")
def _split(t: Translator, bound: Bound) -> Code | None:
    y, ratio = bound.named.get("Y"), bound.named.get("SplitRatio")
    if y is not None and y.type.kind == "frame":
        t.note(
            bound.call,
            "Given a data frame, sample.split() splits its columns, and R repeats that pattern down the rows, as "
            "this does. To split the rows at random, pass the response column.",
        )
    if y is None or not _is_column(y) or "group" in bound.named or not (ratio is None or ratio.type.is_number):
        return None
    known = Type("vector", "logical", True, "array", y.type.rows or Rows(), y.type.length)
    return invoke("pr.sample_split", y, *[ratio] if ratio else []).typed(known)


@idiom("confusionMatrix")
def _confusion_matrix(t: Translator, bound: Bound) -> Code:
    _refuse_rival(t, bound.call, "caret")
    options = dict(bound.named)
    data, reference = options.pop("data", None), options.pop("reference", None)
    is_plain = options.keys() <= {"positive"} and all(one.is_literal for one in options.values())
    are_factors = all(one and _is_column(one) and one.type.mode == "factor" for one in (data, reference))
    if data and reference and is_plain and are_factors and data.type.shares_rows(reference.type):
        return invoke("pr.confusion_matrix", data, reference, **options).typed(_CONFUSION)
    is_of_train = reference is None and data is not None and data.type.kind in ("object", "unknown")
    return bound.code(Type("object") if is_of_train or (data and data.type.tag == "train") else _CONFUSION)


@field_rule("confusion matrix")
def _confusion_field(t: Translator, owner: Code, name: str) -> Code | None:
    if name == "overall":  # The helper has NaN where R has.
        return invoke("r.field", owner, literal(name)).typed(Type("vector", "double", length=7))
    return Code(f"{owner.atom}.table", Type("table", "integer", complete=True)) if name == "table" else None


@idiom("as.table")
def _as_table(t: Translator, bound: Bound) -> Code | None:
    return _confusion_field(t, bound.only, "table") if bound.only and bound.only.type == _CONFUSION else None


@idiom("prediction", "performance")
def _rocr(t: Translator, bound: Bound) -> Code:
    _refuse_rival(t, bound.call, "ROCR")
    return bound.code(Type("object", tag=analysis.called_name(bound.call)))


@idiom("preProcess", "dummyVars")
def _learnt(t: Translator, bound: Bound) -> Code:
    return bound.code(Type("object", tag=analysis.called_name(bound.call)))


@idiom("CrossTable")
def _cross_table(t: Translator, bound: Bound) -> Code | None:
    if "y" in bound.named and "x" in bound.named:
        bound.named.setdefault("dnn", literal([deparse(bound.nodes[side]) for side in "xy"]))
        bound.nodes.setdefault("dnn", bound.call)
    is_statement = bound.call is t.current or analysis.called_name(parent_of(t, bound.call) or bound.call) == "{"
    if not is_statement and ("y" not in bound.named or bound.named.keys() & {"chisq", "expected"}):
        raise UntranslatableError("The result of CrossTable() is offered for two vectors, without a test.")
    return None


@idiom("roc.test")
def _roc_test(t: Translator, bound: Bound) -> Code:
    bound.named["titles"] = literal([deparse(node) for name, node in bound.nodes.items() if name in ("roc1", "roc2")])
    bound.nodes["titles"] = bound.call
    return bound.code(Type("object"))


@idiom("colAUC")
def _column_areas(t: Translator, bound: Bound) -> None:
    if "plotROC" in bound.nodes and deparse(bound.nodes["plotROC"]) not in ("F", "FALSE"):
        t.note(bound.nodes["plotROC"], "These curves are not drawn.")


@rule("@")
def _slot(t: Translator, call: Call) -> Code:
    """``r.slot``."""
    name = analysis.text_of(call.operands[-1])
    if name is None:
        raise UntranslatableError("A name must follow @.")
    return invoke("r.slot", t.expression(call.operands[0]), literal(name))


def _from_formula(t: Translator, formula: Code, data: Node | None) -> tuple[list[Code], Sequence[Node]]:
    syntax = formula.type.detail
    sides = syntax.operands if isinstance(syntax, Call) else []
    if len(sides) != 2 or function_name(sides[1]) in ("+", "*", ":", "-") or analysis.text_of(sides[1]) == ".":
        raise UntranslatableError("A curve is offered for a formula that is written out as response ~ predictor.")
    if data is None:
        return [t.expression(side) for side in sides], sides
    frame = t.variable(t.expression(data), "data")
    with t.columns_of(frame.typed(frame.type.but(has_row_names=False))):  # Here R's columns do take them.
        return [t.expression(side) for side in sides], sides


def _curve(t: Translator, call: Call, helper: str = "r.roc", may_print: bool = False) -> Code:
    """The curve that a call's arguments give: two vectors, a formula, a frame and two columns, or a curve."""
    # The other arguments are those of pROC's plot, or change nothing.
    given, others = match(
        call, "response", "predictor", "...", "formula", "data", "roc", "na.rm", *_CURVE_OPTIONS, *LACKS
    )
    for name in given.keys() & {*LACKS, *(("levels", "direction", "ci") if helper != "r.roc" else ())}:
        node = given.pop(name)
        is_default = analysis.text_of(node) in ("F", "delong", "auc") or (isinstance(node, Constant) and not node.value)
        if not is_default:
            raise UntranslatableError(f"The argument {name!r} of {analysis.called_name(call)}() is not offered.", node)
    nodes = [given[name] for name in ("roc", "formula", "response", "predictor") if name in given]
    first = t.expression(nodes[0] if nodes else required(call, given, "response"))
    unnamed = [node for name, node in others if name is None]
    if first.type.kind == "formula":
        codes, sides = _from_formula(t, first, given.get("data") or next(iter(nodes[1:]), None))
    elif "data" in given or (len(nodes) == 2 and len(unnamed) == 1):
        frame = t.variable(t.expression(given["data"]) if "data" in given else first, "data")
        sides = [Name(analysis.text_of(node) or "", node.start, node.end) for node in [*nodes, *unnamed][-2:]]
        with t.columns_of(frame):
            codes = [t.expression(side) for side in sides]
    elif len(nodes) == 1:
        if given.keys() & set(_CURVE_OPTIONS):
            raise UntranslatableError("With a curve, no option of roc() is offered here. Give it to roc().")
        return first
    elif unnamed:
        raise UntranslatableError("Name each argument after the response and the predictor.", unnamed[0])
    else:
        codes, sides = [first, t.expression(nodes[1])], nodes
    options = {name.replace(".", "_"): t.expression(given[name]) for name in _CURVE_OPTIONS if name in given}
    if (
        first.type.kind == "formula"
        and helper == "r.roc"
        and "roc.test" in map(analysis.called_name, analysis.walk(t.program))
    ):
        options["from_formula"] = literal(True)
    if may_print:
        options["titles"] = literal([deparse(side) for side in sides])
    return invoke(helper, *codes, **options).typed(_CURVE if helper == "r.roc" else Type("object"))


def _may_print(t: Translator, call: Call) -> bool:
    parents = (parent_of(t, use) for use in uses_of(t, call))
    silent = ("auc", "ci.auc", "ci", "coords", "$", "plot", "plot.roc", "lines", "lines.roc", "ggroc")
    return any(parent is None or analysis.called_name(parent) not in silent for parent in parents)


@rule("roc", "multiclass.roc")
def _roc(t: Translator, call: Call) -> Code:
    """``r.roc`` or ``r.multiclass_roc``, from two vectors or a formula."""
    _refuse_rival(t, call, "pROC")
    helper = "r.roc" if analysis.called_name(call) == "roc" else "r.multiclass_roc"
    code = _curve(t, call, helper, _may_print(t, call))
    drawn = next((node for name, node in call.arguments if name == "plot"), None)
    if drawn is not None and deparse(drawn) not in ("F", "FALSE"):
        return _plotted(t, call, code) if helper == "r.roc" else code
    return code


@rule("plot.roc")
def _plot_roc(t: Translator, call: Call) -> Code:
    """``r.plot_roc``, of a curve or of the arguments of ``roc``."""
    arguments = tuple(Argument("response" if name == "x" else name, node) for name, node in call.arguments)
    return _plotted(t, call, _curve(t, replace(call, arguments=arguments), may_print=_may_print(t, call))).hidden()


def _plotted(t: Translator, call: Call, curve: Code) -> Code:
    style = {name: node for name, node in call.arguments if name and _PLOT_OPTION.fullmatch(name)}
    return invoke("r.plot_roc", curve, **options(t, style)).typed(curve.type)


@rule("auc", "ci.auc", "ci")
def _area(t: Translator, call: Call) -> Code:
    """``r.auc`` or ``r.ci_auc``, of a curve or of the arguments of ``roc``."""
    _refuse_rival(t, call, "pROC")
    if analysis.called_name(call) == "auc":
        return invoke("r.auc", _curve(t, call)).typed(Type("scalar", "double", complete=True))
    levels = [node for name, node in call.arguments if name and "conf.level".startswith(name)]
    rest = tuple(one for one in call.arguments if one.value not in levels)
    curve = _curve(t, replace(call, arguments=rest))
    return invoke("r.ci_auc", curve, **{"conf_level": t.expression(levels[0])} if levels else {})
