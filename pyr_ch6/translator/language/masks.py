"""Functions within which a name means a column."""

from pyr_ch6.rsyntax.nodes import Call, Name, Node, function_name
from pyr_ch6.translator import analysis, variables
from pyr_ch6.translator.arguments import match, note_ignored, required
from pyr_ch6.translator.code import NOTHING, Code, invoke, literal, subscript
from pyr_ch6.translator.kinds import UNKNOWN, Type
from pyr_ch6.translator.language.indexing import select_columns
from pyr_ch6.translator.language.replacing import with_column
from pyr_ch6.translator.rules import DROP, Sink, UntranslatableError, rule, statement
from pyr_ch6.translator.translator import Translator


def _frame(t: Translator, node: Node) -> Code:
    return t.variable(t.expression(node), "frame")


@statement("attach")
def _attach(t: Translator, call: Call, sink: Sink) -> None:
    """Nothing: each use of an attached column names its frame."""
    if t.scope is not t.script or t.loop_depth:
        raise UntranslatableError("attach() is offered at the top level of a script. Use with() here.")
    node = required(call, match(call, "what", "pos", "name", "warn.conflicts")[0], "what")
    frame, label = t.expression(node), t.source.of(node)
    if not frame.is_variable or t.script.assigned[label] > (label in t.script.types):
        # R attaches the frame as it is now.
        name = t.names.fresh(f"attached_{label}" if isinstance(node, Name) else "attached")
        t.emit(f"{name} = {frame}")
        frame = Code(name, frame.type)
    t.attached = ((label, frame), *t.attached)
    t.deliver(NOTHING, sink)


@statement("detach")
def _detach(t: Translator, call: Call, sink: Sink) -> None:
    """Nothing."""
    matched, _ = match(call, "name", "pos", "unload", "character.only", "force")
    label = (analysis.text_of(matched["name"]) or t.source.of(matched["name"])) if "name" in matched else None
    found = next((k for k, (other, _) in enumerate(t.attached) if label in (None, other)), None)
    if found is not None:
        t.attached = t.attached[:found] + t.attached[found + 1 :]
    elif label is not None and (package := label.removeprefix("package:")) in t.packages:
        t.packages.remove(package)
    t.deliver(NOTHING, sink)


@statement("with")
def _with(t: Translator, call: Call, sink: Sink) -> None:
    """The expression, with each column's frame named."""
    if sink.use == "assign":  # The variable is not the frame's.
        return t.deliver(_with_inside(t, call), sink)
    matched, _ = match(call, "data", "expr", "...")
    with t.columns_of(_frame(t, required(call, matched, "data"))):
        return t.statement(required(call, matched, "expr"), sink)


@rule("with")
def _with_inside(t: Translator, call: Call) -> Code:
    matched, _ = match(call, "data", "expr", "...")
    with t.columns_of(_frame(t, required(call, matched, "data"))):
        return t.expression(required(call, matched, "expr"))


@statement("within")
def _within(t: Translator, call: Call, sink: Sink) -> None:
    """The statements, then ``assign`` for each column that they set."""
    matched, _ = match(call, "data", "expr", "...")
    frame = _frame(t, required(call, matched, "data"))
    with t.columns_of(frame):
        t.statement(required(call, matched, "expr"), DROP)
        made = {name: Code(t.scope.renamed[name], type) for name, type in t.scope.types.items()}
    # R appends new columns in the reverse of the order in which they were made.
    for name in reversed(made):
        frame = with_column(t, frame, name, made[name])
    t.deliver(frame, sink)


@rule("transform")
def _transform(t: Translator, call: Call) -> Code:
    """``assign``."""
    matched, columns = match(call, "_data", "...")
    result = frame = _frame(t, required(call, matched, "_data"))
    with t.columns_of(frame):
        for name, node in columns:
            if name is None:
                raise UntranslatableError("Each new column needs a name.", node)
            result = with_column(t, result, name, t.expression(node))
    return result


@rule("subset")
def _subset(t: Translator, call: Call) -> Code:
    """``frame[condition]``, or ``r.subset`` where the condition may be NA."""
    matched, others = match(call, "x", "subset", "select", "drop", "...")
    for argument in others:
        note_ignored(t, call, argument, ("subset", "select", "drop"))
    frame = t.expression(required(call, matched, "x"))
    known, options = frame.type, {}
    is_flat = known.kind in ("scalar", "vector", "atomic", "matrix")
    if "subset" in matched:
        frame = t.variable(frame, "frame")
        if is_flat:
            options["rows"] = t.expression(matched["subset"])
        else:
            with t.columns_of(frame):
                options["rows"] = t.expression(matched["subset"])
    if "select" in matched:
        frame = frame if known.columns is not None else t.variable(frame, "frame")
        options["select"] = _selection(t, frame, matched["select"])
    if "drop" in matched:
        return invoke("r.subset", frame, **options, drop=t.expression(matched["drop"]))
    if known.kind != "frame":
        return invoke("r.subset", frame, **options)
    if "rows" in options:
        mask, taken = options["rows"].type, known.with_other_rows()
        if mask.kind == "vector" and mask.mode == "logical" and mask.complete and mask.shares_rows(known):
            frame = subscript(frame, options["rows"].text, taken)
        else:
            frame = invoke("r.subset", frame, options["rows"]).typed(taken)
    return select_columns(frame, options["select"]) if "select" in options else frame


def _selection(t: Translator, frame: Code, node: Node) -> Code:
    """In ``select=`` a column's name stands for its position."""
    items = node.operands if isinstance(node, Call) and function_name(node) == "c" else [node]
    names = [item.name for item in items if isinstance(item, Name) and not variables.own_variable(t, item.name)]
    if len(names) == len(items):
        return literal(names)
    positions = list(frame.type.columns or ())
    for name in analysis.variables_in(node):
        own = variables.own_variable(t, name.name)
        if name.name in positions:
            t.stand_for(name, literal(positions.index(name.name) + 1))
        elif frame.type.columns is None:
            code = invoke("r.column_position", frame, literal(name.name), **({"otherwise": own} if own else {}))
            t.stand_for(name, code.typed(UNKNOWN if own else Type("scalar", "integer", True, positive=True)))
    return t.expression(node)
