"""``[<-``, ``[[<-`` and ``$<-``."""

from collections.abc import Sequence

from pyr_ch6.rsyntax.nodes import Call, Name, Node
from pyr_ch6.translator.analysis import operands_of
from pyr_ch6.translator.arguments import is_empty
from pyr_ch6.translator.code import ALL, Code, invoke, literal
from pyr_ch6.translator.kinds import UNKNOWN, Rows, Type
from pyr_ch6.translator.language.indexing import field_name, index_parts
from pyr_ch6.translator.names import is_keyword_name
from pyr_ch6.translator.rules import rule
from pyr_ch6.translator.translator import Translator


@rule("$<-")
def _put_field(t: Translator, call: Call) -> Code:
    node, name = field_name(call)
    t.column_hints.add([name])
    return with_column(t, t.expression(node), name, t.expression(call.operands[-1]))


def with_column(t: Translator, owner: Code, name: str, new: Code) -> Code:
    """``owner$name <- new``."""
    known, given = owner.type, new.type
    helper = invoke("r.put_field", owner, literal(name), new if known.kind == "frame" else new.stored())
    if known.kind != "frame":
        return helper.typed(Type("list") if known.kind == "list" else UNKNOWN)
    if given.kind == "null":
        columns = known.columns and {other: column for other, column in known.columns.items() if other != name}
        if known.columns is not None and name in known.columns:
            helper = invoke(f"{owner.atom}.drop", columns=literal(name))
        return helper.typed(known.but(columns=columns))
    if not given.is_flat or known.columns is None:
        result = known.but(columns=None)
    else:
        result = known.but(columns={**known.columns, name: Type(mode=given.mode, complete=given.complete)})
    is_text_or_truth = new.is_literal and given.mode in ("character", "logical")
    if (
        is_keyword_name(name)
        and name != "self"
        and not (
            known.columns is None and t.frame_uses.has_scale
        )  # The helper knows which columns R holds as matrices.
        and (is_text_or_truth or (given.kind == "vector" and given.shares_rows(known)))
    ):
        return invoke(f"{owner.atom}.assign", **{name: new}).typed(result)
    return helper.typed(result)


def put_into_column(t: Translator, target: Call, new: Code) -> tuple[Code, Node] | None:
    """``d$x[rows] <- new`` as one call. Also return ``d``."""
    parts = operands_of(target, "[", 2)
    if parts is None or operands_of(parts[0], "$", 2) is None or is_empty(parts[1]) or target.arguments[1].name:
        return None
    assert isinstance(parts[0], Call)
    node, name = field_name(parts[0])
    if not isinstance(node, Name):
        return None
    owner, index = t.expression(node), t.expression(parts[1])
    known = owner.type
    t.column_hints.add([name])
    if known.kind == "frame":
        is_there = known.columns is not None and name in known.columns
        changed = _after_put(known.column(name), [index], new.type) if is_there else UNKNOWN
        column = Type(mode=changed.mode, complete=changed.complete)
        known = known.but(columns={**(known.columns or {}), name: column} if is_there else None)
    code = invoke("r.put_in_field", owner, literal(name), index, new)
    return code.typed(known if known.kind == "frame" else UNKNOWN), node


@rule("[[<-")
def _put_element(t: Translator, call: Call) -> Code:
    owner, indices, options = index_parts(t, call, "value")
    value = options["value"]
    if (
        owner.type.kind == "frame"
        and len(indices) == 1
        and indices[0].is_literal
        and indices[0].type.mode == "character"
    ):
        return with_column(t, owner, indices[0].type.constant, value)
    known = owner.type.but(columns=None) if owner.type.kind == "frame" and len(indices) == 1 else UNKNOWN
    return invoke("r.put_element", owner, *indices, value=value.stored()).typed(known)


@rule("[<-")
def _put(t: Translator, call: Call) -> Code:
    owner, indices, options = index_parts(t, call, "value")
    return invoke("r.put", owner, *indices, **options).typed(_after_put(owner.type, indices, options["value"].type))


def _after_put(known: Type, indices: Sequence[Code], given: Type) -> Type:
    first = indices[0].type if indices else UNKNOWN
    keeps_rows = (
        not indices
        or indices[0] is ALL
        or first.tag == "negated"
        or (first.mode == "logical" and first.shares_rows(known))
    )
    rows, length = (known.rows, known.length) if keeps_rows else (Rows(), None)
    if known.kind == "frame":
        rows, length = (known.rows, known.length) if len(indices) == 1 else (rows, length)
        return Type("frame", rows=rows, length=length, plain=known.plain, has_row_names=known.has_row_names)
    if known.kind != "vector" or len(indices) > 1 or not given.is_flat:
        return UNKNOWN
    shape = known.holding(None).by_helper() if keeps_rows else Type("vector")
    if known.mode == "factor" or given.mode in (None, "factor") or known.mode is None:
        return shape.but(mode="factor" if known.mode == "factor" else None)
    order = ("logical", "integer", "double", "character")
    mode = max(known.mode, given.mode, key=order.index)
    return shape.but(mode=mode, complete=keeps_rows and known.complete and given.complete)
