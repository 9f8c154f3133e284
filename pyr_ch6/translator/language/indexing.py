"""``[``, ``[[`` and ``$``."""

from collections.abc import Sequence

from pyr_ch6.rsyntax.nodes import Call, Node
from pyr_ch6.translator import variables
from pyr_ch6.translator.analysis import text_of
from pyr_ch6.translator.arguments import is_empty, required
from pyr_ch6.translator.code import ALL, Code, invoke, literal, shifted, subscript
from pyr_ch6.translator.kinds import UNKNOWN, Type
from pyr_ch6.translator.rules import FIELDS, UntranslatableError, rule
from pyr_ch6.translator.translator import Translator


def index_parts(t: Translator, call: Call, *options: str) -> tuple[Code, list[Code], dict[str, Code]]:
    """The object, its indices, and options such as ``drop``."""
    if not call.arguments:
        raise UntranslatableError("There is nothing to index here.")
    indexed, indices, named = t.expression(call.operands[0]), [], {}
    if len(call.arguments) > 2 and all(map(t.may_draw.within, call.operands[1:3])) and indexed.type.kind != "matrix":
        raise UntranslatableError("R draws a frame's columns before its rows. Assign each to a variable first.")
    for name, node in call.arguments[1:]:
        code = ALL if is_empty(node) else t.expression(node)
        if name in options:
            named[name] = code
        else:
            indices.append(code)
    if "value" in options:
        required(call, named, "value")
    return indexed, indices, named


def field_name(call: Call) -> tuple[Node, str]:
    name = text_of(call.operands[1]) if len(call.arguments) > 1 else None
    if name is None:
        raise UntranslatableError("A name must follow $.")
    return call.operands[0], name


@rule("$")
def _field(t: Translator, call: Call) -> Code:
    node, name = field_name(call)
    owner = t.expression(node)
    known = owner.type
    if known.kind == "frame":
        matches = [column for column in known.columns or () if column.startswith(name)]
        if known.columns is None:
            # Indexing raises where R finds no column, or one by its first letters. So it needs a sign of the column.
            is_likely = call not in t.assigned_into and t.column_hints.suggest(name)
            return variables.column(owner, name) if is_likely else invoke("r.field", owner, literal(name))
        if name in known.columns:
            return variables.column(owner, name)
        if len(matches) == 1 and known.plain:
            return variables.column(owner, matches[0])
        if call not in t.assigned_into:
            t.note(call, f"There is no column {name!r}, so this is NULL.")
    special = FIELDS[known.tag](t, owner, name) if known.tag in FIELDS else None
    return special or invoke("r.field", owner, literal(name))


@rule("[[")
def _element(t: Translator, call: Call) -> Code:
    indexed, indices, _ = index_parts(t, call, "exact")
    if indexed.type.kind == "frame" and len(indices) == 1 and indices[0].type.kind == "scalar":
        index = indices[0]
        if index.type.mode == "character" and index.type.complete:
            name = index.type.constant if index.is_literal else None
            if name is None or indexed.type.columns is None or name in indexed.type.columns:
                return variables.column_at(indexed, index, name)
        elif (names := _column_names(indexed.type, index)) and index.type.positive:
            return variables.column(indexed, names[0])
    is_atomic = indexed.type.kind in ("vector", "matrix", "table") and indexed.type.mode not in (None, "factor")
    known = Type("scalar", indexed.type.mode, indexed.type.complete) if is_atomic else UNKNOWN
    return invoke("r.element", indexed, *indices).typed(known)


@rule("[")
def _bracket(t: Translator, call: Call) -> Code:
    indexed, indices, options = index_parts(t, call, "drop")
    if not indices or (indices == [ALL] and not options):
        return indexed
    if indexed.type.kind == "frame" and len(indices) <= 2 and not options and not _may_drop(t, call, indexed, indices):
        if len(indices) == 1:
            selected = _columns(indexed, indices[0], drops=False) if indices[0].type.is_flat else None
        else:
            selected = _cells(indexed, *indices)
        if selected is not None:
            return selected
    known = UNKNOWN if options else _selection_type(indexed.type, indices)
    if (
        len(indices) == 1
        and not options
        and _is_mask_for(indices[0].type, indexed.type)
        and indexed.type.kind == "vector"
    ):
        return subscript(indexed, indices[0].text, known.but(kind="vector", held=indexed.type.held))
    return _by_helper(indexed, indices, options).typed(known)


def _may_drop(t: Translator, call: Call, frame: Code, indices: Sequence[Code]) -> bool:
    """R takes the rows of a frame of one column as a vector."""
    is_of_rows = len(indices) == 2 and indices[1] is ALL
    return is_of_rows and frame.type.columns is None and not t.frame_uses.show_a_frame(call)


def _by_helper(indexed: Code, indices: Sequence[Code], options: dict[str, Code]) -> Code:
    if len(indices) == 2 and (indices[0] is ALL) != (indices[1] is ALL):
        side, index = ("columns", indices[1]) if indices[0] is ALL else ("rows", indices[0])
        return invoke(f"r.{side}", indexed, index, **options)
    return invoke("r.take", indexed, *indices, **options)


def _is_mask_for(index: Type, indexed: Type) -> bool:
    return index.is_mask and index.shares_rows(indexed)


def _stays_inside(index: Code, indexed: Type) -> bool:
    """Whether the index cannot ask for an element that is not there, which R answers with NA."""
    known = index.type
    if index is ALL or known.tag == "negated" or _is_mask_for(known, indexed):
        return True
    if known.tag == "positions":  # Its detail is the rows that it was drawn from, or their number.
        is_few = isinstance(known.detail, int) and known.detail <= (indexed.length or 0)
        return is_few or (indexed.rows is not None and known.detail is indexed.rows)
    constants = known.constant if isinstance(known.constant, list) else [known.constant]
    is_spelt_out = index.is_literal or index.as_list or index.text.startswith(("np.arange(", "-np.arange("))
    return (
        bool(is_spelt_out)
        and known.is_numeric
        and all(item is not None and item <= (indexed.length or 0) for item in constants)
    )


def _selection_type(indexed: Type, indices: Sequence[Code]) -> Type:
    if indexed.mode is None or not all(index is ALL or index.type.is_flat for index in indices):
        return UNKNOWN
    is_one = all(
        index.type.kind == "scalar" and (index.type.positive or index.type.mode == "character") for index in indices
    )
    if indexed.kind in ("matrix", "table") and len(indices) == 2 and is_one and indexed.is_numeric:
        return Type("scalar", indexed.mode, indexed.complete)
    if indexed.kind in ("vector", "atomic", "scalar") and len(indices) == 1:
        complete = indexed.complete and _stays_inside(indices[0], indexed)
        return Type("scalar" if is_one and indexed.is_numeric else "atomic", indexed.mode, complete)
    return UNKNOWN


def _cells(frame: Code, rows: Code, columns: Code) -> Code | None:
    """``frame[rows, columns]``, where enough is known."""
    known = frame.type
    if columns is ALL:
        # R drops a frame of one column to a vector.
        if known.columns is not None and len(known.columns) == 1:
            return None
        return _rows(frame, rows)
    if rows is ALL:
        return _columns(frame, columns, drops=True)
    chosen = _columns(frame, columns, drops=True)
    if chosen is None:
        return None
    if not (taken := _rows(frame, rows)).text.startswith("r.rows("):
        return _columns(taken, columns, drops=True)
    helper = invoke("r.take", frame, rows, columns)
    if chosen.type.kind == "frame":
        return helper.typed(chosen.type.with_other_rows(_stays_inside(rows, known)))
    return helper.typed(_selection_type(chosen.type, [rows]).but(mode=chosen.type.mode))


def _rows(frame: Code, rows: Code) -> Code:
    known, index = frame.type, rows.type
    if rows is ALL:
        return frame
    is_inside = _stays_inside(rows, known)
    result = known.with_other_rows(is_inside)
    if _is_mask_for(index, known):
        return subscript(frame, rows.text, result)
    if is_inside and index.positive and index.kind == "vector":
        result = result.but(length=index.length)
        if index.tag == "range" and index.constant and index.constant[0] <= index.constant[-1] and not rows.is_variable:
            return subscript(frame, f"{index.constant[0] - 1 or ''}:{index.constant[-1]}", result, ".iloc")
        return subscript(frame, shifted(rows, -1).text, result, ".iloc")
    return invoke("r.rows", frame, rows).typed(result)


def _column_names(frame: Type, index: Code) -> list[str] | None:
    """The columns that an index written out in full selects."""
    constant = index.type.constant
    if constant is None or index.is_variable or index.text.lstrip("-").isidentifier():
        return None
    items = constant if isinstance(constant, list) else [constant]
    if all(isinstance(item, str) for item in items):
        return items if frame.columns is None or set(items) <= frame.columns.keys() else None
    if frame.columns is None or not all(type(item) is int for item in items):
        return None
    names = list(frame.columns)
    if all(0 < item <= len(names) for item in items):
        return [names[item - 1] for item in items]
    return [name for k, name in enumerate(names, 1) if -k not in items] if all(item < 0 for item in items) else None


def select_columns(frame: Code, index: Code) -> Code:
    """``frame[index]``, for an index that is not a matrix."""
    return _columns(frame, index, drops=False) or invoke("r.take", frame, index)


def _columns(frame: Code, index: Code, drops: bool) -> Code | None:
    known = frame.type
    names = _column_names(known, index)
    if not names or len(set(names)) < len(names):
        are_several = (index.type.length or 0) > 1 and (index.type.positive or index.type.mode == "character")
        if (by_position := _columns_by_position(frame, index, drops)) is not None:
            return by_position
        if drops and not are_several:
            return None
        helper = invoke("r.columns" if drops else "r.take", frame, index)
        return helper.typed(known.but(columns=None))
    if len(names) == 1 and drops:
        return variables.column(frame, names[0]) if known.plain else None
    result = known.but(columns={name: (known.columns or {}).get(name, UNKNOWN) for name in names})
    left_out = [name for name in known.columns or () if name not in names]
    if left_out and len(left_out) < len(names) and names == [name for name in known.columns or () if name in names]:
        dropped = literal(left_out[0] if len(left_out) == 1 else left_out)
        return invoke(f"{frame.atom}.drop", columns=dropped).typed(result)
    if index.type.tag == "range" and len(names) > 3 and index.type.constant[0] < index.type.constant[-1]:
        return subscript(frame, f":, {index.type.constant[0] - 1 or ''}:{index.type.constant[-1]}", result, ".iloc")
    return subscript(frame, literal(names).text, result)


def _columns_by_position(frame: Code, index: Code, drops: bool) -> Code | None:
    """Where the columns' names are not known. Like R, it raises if there are too few."""
    known, chosen = frame.type, index.type
    if drops and chosen.kind == "scalar" and chosen.positive and known.plain and not known.has_row_names:
        return subscript(frame, f":, {shifted(index, -1)}", known.column(None), ".iloc")
    if drops and chosen.kind == "scalar" and chosen.mode == "character" and chosen.complete and known.plain:
        return variables.column_at(frame, index)
    is_spelt_out = index.as_list is not None or index.text.startswith("np.arange(")
    items = chosen.constant if is_spelt_out and known.columns is None and (drops or known.plain) else None
    if items and 1 < len(set(items)) == len(items) <= 6 and all(type(item) is int and item > 0 for item in items):
        return subscript(frame, f":, {literal([item - 1 for item in items])}", known, ".iloc")
    return None
