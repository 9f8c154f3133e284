"""pandas for base R's questions about a data frame, and the types of the frames that helpers return."""

from collections.abc import Sequence

from pyr_ch6.rsyntax.nodes import Name
from pyr_ch6.translator.arguments import Bound
from pyr_ch6.translator.code import Code, invoke, literal, subscript
from pyr_ch6.translator.kinds import UNKNOWN, Rows, Type
from pyr_ch6.translator.libraries.labelled import label
from pyr_ch6.translator.names import is_keyword_name
from pyr_ch6.translator.rules import idiom
from pyr_ch6.translator.translator import Translator

COUNT = Type("scalar", "integer", complete=True, held="python")


def size_of(code: Code) -> Code:
    """``len``. Its type remembers whose rows it counts."""
    known = COUNT.but(positive=bool(code.type.length), tag="count", detail=code.type.rows)
    return invoke("len", code.stored()).typed(known)


@idiom("nrow", "NROW")
def _nrow(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"]
    # R gives NULL for a vector, and any sum with that is an error in Python too.
    return size_of(x) if x.type.kind in ("frame", "matrix") else bound.code(Type("scalar", "integer"))


@idiom("ncol", "NCOL")
def _ncol(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"]
    if x.type.kind not in ("frame", "matrix"):
        return bound.code(Type("scalar", "integer"))
    return subscript(x, "1", COUNT.but(positive=bool(x.type.columns)), ".shape")


@idiom("length")
def _length(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"]
    return size_of(x) if x.type.kind == "vector" else _ncol(t, bound) if x.type.kind == "frame" else None


@idiom("dim")
def _dim(t: Translator, bound: Bound) -> Code | None:
    has_sides = bound.named["x"].type.kind in ("frame", "matrix")
    return bound.code(Type("vector", "integer", complete=True)) if has_sides else None


@idiom("names", "colnames")
def _names(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"].type
    return bound.code(Type("vector", "character", complete=True)) if x.kind == "frame" else None


@idiom("head", "tail")
def _head(t: Translator, bound: Bound) -> Code | None:
    x, n = bound.named["x"], bound.named.get("n", literal(6))
    if x.type.kind != "frame":
        return None
    known = x.type.with_other_rows()
    if not (n.type.kind == "scalar" and n.type.positive):
        return bound.code(known)
    return invoke(f"{x.atom}.{bound.helper.function.__name__}", n).typed(known)


@idiom("na.omit")
def _na_omit(t: Translator, bound: Bound) -> Code | None:
    x = bound.only
    if x is None or x.type.kind != "frame":
        return None
    columns = x.type.columns and {name: one.but(complete=True) for name, one in x.type.columns.items()}
    return Code(f"{x.atom}.dropna()", x.type.with_other_rows().but(columns=columns))


@idiom("unique")
def _unique(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"].type
    if x.kind == "frame":
        return bound.code(x.with_other_rows())
    return bound.code(Type("atomic", x.mode, x.complete)) if x.is_flat else None


@idiom("names<-", "colnames<-", "setNames")
def _renamed(t: Translator, bound: Bound) -> Code | None:
    if len(bound.named) < 2:
        return None
    x, names = (code.type for code in bound.named.values())
    if x.kind != "frame":
        return bound.code(Type(x.kind, x.mode, x.complete)) if x.kind in ("matrix", "vector", "list") else None
    given = names.constant if list(bound.named.values())[1].as_list and names.mode == "character" else None
    if given is None or len(set(given)) < len(given) or (x.columns is not None and len(given) != len(x.columns)):
        return bound.code(x.but(columns=None))
    types = [UNKNOWN] * len(given) if x.columns is None else x.columns.values()
    return bound.code(x.but(columns=dict(zip(given, types, strict=True))))


@idiom("rownames<-", "row.names<-")
def _relabelled(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"].type
    return bound.code(x.but(rows=Rows(), has_row_names=x.kind == "frame")) if x.kind in ("frame", "matrix") else None


@idiom("data.frame")
def _data_frame(t: Translator, bound: Bound) -> Code | None:
    return bound.code(_made_of([dot.code for dot in bound.dots], bound).but(columns=_bound_columns(bound)))


def _made_of(parts: Sequence[Code], bound: Bound) -> Type:
    """A plain frame. It takes row names from a frame, a matrix or a vector that has them."""
    has_names = "row.names" in bound.named or any(
        known.has_row_names if known.kind == "frame" else known.held is None and known.constant is None
        for known in (part.type for part in parts)
    )
    return Type("frame", rows=Rows(), plain=True, has_row_names=has_names)


def _bound_columns(bound: Bound) -> dict[str, Type] | None:
    """The columns that frames and named vectors make side by side, if R would keep their names."""
    pairs: list[tuple[str, Type]] = []
    for dot in bound.dots:
        known, name = dot.code.type, dot.name or getattr(dot.node, "name", "")
        if known.kind == "frame" and known.columns is not None and dot.name is None:
            pairs += known.columns.items()
        elif known.is_flat and name:
            pairs.append((name, Type(mode=known.mode, complete=known.complete)))
        else:
            return None
    columns = dict(pairs)
    are_plain = all(name[0].isalpha() and name.replace(".", "_").isidentifier() for name in columns)
    return columns if are_plain and len(columns) == len(pairs) and not bound.named else None


@idiom("as.data.frame")
def _as_data_frame(t: Translator, bound: Bound) -> Code | None:
    x = bound.only
    if x is not None and x.type.kind == "frame":
        return x if x.type.plain else bound.code(Type("frame", rows=Rows(), columns=x.type.columns, plain=True))
    if (known := bound.named["x"].type).is_flat or known.kind == "unknown":
        label(bound, "x")
    return bound.code(_made_of([] if known.kind == "table" else [bound.named["x"]], bound))


@idiom("read.csv", "read.csv2", "read.table", "read.delim", "merge", "expand.grid")
def _plain_frame(t: Translator, bound: Bound) -> Code | None:
    file = bound.named.get("file")
    if file is not None and t.folder is not None and isinstance(file.type.constant, str):
        t.column_hints.add_header_of(t.folder / file.type.constant)
    return bound.code(_made_of([], bound))


@idiom("cbind", "rbind")
def _bind(t: Translator, bound: Bound) -> Code | None:
    types = [dot.code.type for dot in bound.dots]
    frames = [known for known in types if known.kind == "frame"]
    if frames:
        columns = _bound_columns(bound) if bound.helper.function.__name__ == "cbind" else None
        known = Type("frame", rows=Rows(), columns=columns, plain=all(one.plain for one in types))
        return bound.code(known.but(has_row_names=any(one.has_row_names for one in frames)))
    return bound.code(Type("matrix")) if types and all(one.is_flat or one.kind == "matrix" for one in types) else None


@idiom("table")
def _table(t: Translator, bound: Bound) -> Code | None:
    known, codes = Type("table", "integer", complete=True), [dot.code for dot in bound.dots]
    are_columns = all(code.type.kind == "vector" and not code.as_list for code in codes)
    if bound.named or not (are_columns or len(codes) > 1):
        return bound.code(known)
    # pr.table pairs two series by their index.
    is_paired = len(codes) == 1 or (len(codes) == 2 and codes[0].type.shares_rows(codes[1].type))
    function = "pr.table" if are_columns and is_paired else "r.table"
    titles = [dot.name or (dot.node.name if isinstance(dot.node, Name) else "") for dot in bound.dots]
    if all(map(is_keyword_name, titles)) and len({*titles, "dnn", "exclude", "use_na"}) == len(titles) + 3:
        return invoke(function, **dict(zip(titles, codes, strict=True))).typed(known)
    return invoke(function, *codes, **{"dnn": literal(titles)} if any(titles) else {}).typed(known)
