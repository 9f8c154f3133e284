"""NumPy for base R's functions of vectors, and the types of the vectors that helpers return."""

from dataclasses import replace

from pyr_ch6.rbase.core.coercion import MODES
from pyr_ch6.rbase.core.registry import Mode
from pyr_ch6.translator.arguments import Bound
from pyr_ch6.translator.code import NONE, Code, Power, infix, invoke, literal
from pyr_ch6.translator.kinds import TRUTH, UNKNOWN, Rows, Type
from pyr_ch6.translator.language.operators import colon
from pyr_ch6.translator.rules import idiom
from pyr_ch6.translator.translator import Translator


def _common(types: list[Type]) -> Type:
    """The mode and completeness of these values when they are combined."""
    if not types or any(known.mode not in MODES for known in types):
        return UNKNOWN
    mode = max((known.mode for known in types), key=MODES.index)
    return Type(mode=mode, complete=all(known.complete for known in types))


@idiom("c")
def _c(t: Translator, bound: Bound) -> Code | None:
    codes = [dot.code for dot in bound.dots]
    if not codes:
        return NONE
    if bound.named or any(not code.type.is_flat for code in codes):
        return None
    if len(codes) == 1 and bound.dots[0].name is None:
        return codes[0]
    known = _common([code.type for code in codes])
    lengths = [1 if code.type.kind == "scalar" else code.type.length for code in codes]
    if None in lengths or len(codes) == 1:
        return bound.code(known.but(kind="atomic"))
    known = known.but(kind="vector", length=sum(length or 0 for length in lengths), rows=Rows())
    is_spelt_out = all(code.is_literal or code.as_list or code.text.startswith("np.arange(") for code in codes)
    constants = [code.type.constant for code in codes]
    is_alike = len({code.type.is_numeric or code.type.mode for code in codes}) == 1
    if not (is_spelt_out and is_alike) or None in constants or any(dot.name for dot in bound.dots):
        return bound.code(known)
    items = [item for constant in constants for item in (constant if isinstance(constant, list) else [constant])]
    code = bound.code(known.but(constant=items))
    is_short = len(items) == len(codes) and known.mode != "integer"
    return replace(code, as_list=literal(items).text) if is_short else code


@idiom("mean", "sum")
def _total(t: Translator, bound: Bound) -> Code | None:
    """Only counts are plain pandas: R adds other numbers more precisely."""
    x, name = bound.only, bound.helper.function.__name__.rstrip("_")
    if x is not None and x.type.is_mask:
        is_sum = name == "sum"
        known = Type("scalar", "integer" if is_sum else "double", is_sum or bool(x.type.length), is_double=not is_sum)
        return Code(f"{x.atom}.{name}()", known)
    is_complete = x is not None and x.type.complete and x.type.mode in MODES[:3]
    is_complete = is_complete and x is not None and (name == "sum" or bool(x.type.length))
    return bound.code(Type("scalar", "double", is_complete, is_double=name == "mean"))


@idiom("min", "max")
def _extreme(t: Translator, bound: Bound) -> Code | None:
    known = _common([dot.code.type for dot in bound.dots])
    if known.mode in MODES[:3]:
        return bound.code(Type("scalar", "double", known.complete))
    return bound.code(Type("atomic", tag="extreme"))


@idiom("sqrt", "exp", "log", "log2", "log10", "abs", "round", "signif", "floor", "ceiling", "trunc")
def _mathematical(t: Translator, bound: Bound) -> Code | None:
    x, name = bound.named["x"].type, bound.helper.function.__name__.rstrip("_")
    if len(bound.named) > 1 and any(code.type.kind != "scalar" for code in list(bound.named.values())[1:]):
        return bound.code(UNKNOWN)
    is_total = name in ("exp", "abs", "round", "signif", "floor", "ceiling", "trunc")
    known = x.holding("double", x.complete and is_total).by_helper()
    return bound.code(known.but(is_double=known.is_flat and name != "abs"))


@idiom("ifelse")
def _ifelse(t: Translator, bound: Bound) -> Code | None:
    test, yes, no = (bound.named.get(name, NONE) for name in ("test", "yes", "no"))
    if not test.type.is_flat or not yes.type.is_flat or not no.type.is_flat:
        return None
    are_alike = yes.type.mode == no.type.mode != "factor" or (yes.type.is_numeric and no.type.is_numeric)
    known = _common([yes.type, no.type]) if are_alike else UNKNOWN
    # Where the test is NA throughout, R's result is logical.
    is_decided = test.type.complete and test.type.mode in MODES[:3]
    known = test.type.holding(known.mode if is_decided else None, known.complete and is_decided).by_helper()
    if test.type.is_mask and yes.is_literal and no.is_literal and known.mode in ("character", "logical"):
        return invoke("np.where", test, yes, no).typed(known.but(held="array", rows=test.type.rows))
    return bound.code(known if test.type.kind == "vector" else known.but(kind="atomic"))


@idiom("factor", "as.factor", "ordered", "as.ordered", "relevel", "droplevels", "levels<-", "cut")
def _factor(t: Translator, bound: Bound) -> Code | None:
    x, name = bound.named.get("x", NONE).type, bound.helper.function.__name__
    if x.kind == "frame" and name == "droplevels":
        return bound.code(x)
    if name == "set_levels" and x.mode != "factor":  # Anything else stays as it is.
        return bound.code(x.but(constant=None) if x.kind == "vector" else UNKNOWN)
    if x.kind != "vector" or (name == "cut" and "labels" in bound.named):
        return None
    keeps_all = name not in ("cut", "set_levels") and not bound.named.keys() & {"levels", "exclude"}
    rows = Rows() if name == "cut" else x.by_helper().rows
    return bound.code(Type("vector", "factor", x.complete and keeps_all, "series", rows, x.length))


@idiom("as.numeric", "as.double", "as.integer", "as.character", "as.logical")
def _coerced(t: Translator, bound: Bound) -> Code | None:
    x, name = bound.named["x"].type, bound.helper.function.__name__
    if x.kind not in ("scalar", "vector"):
        return None
    is_safe = x.complete and (name == "as_character" or x.mode in ("logical", "integer", "double", "factor"))
    is_safe = is_safe and (name != "as_logical" or x.mode != "factor")
    mode: Mode = "character" if name == "as_character" else "logical" if name == "as_logical" else "double"
    if mode == "character" and not x.complete and x.kind == "scalar":
        return None
    return bound.code(Type(x.kind, mode, is_safe, length=x.length, is_double=name == "as_numeric"))


@idiom("is.na")
def _is_na(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"]
    known = x.type.holding("logical", complete=True)
    if x.type.held == "series":
        return Code(f"{x.atom}.isna()", known)
    return bound.code(
        known.by_helper() if x.type.is_flat else Type("matrix", "logical", True) if x.type.kind == "frame" else UNKNOWN
    )


@idiom("is.null")
def _is_null(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"]
    return None if x.is_literal else infix(x, "is", NONE, Power.COMPARE, TRUTH)


@idiom("rep", "rep_len", "rev", "sort")
def _rearranged(t: Translator, bound: Bound) -> Code | None:
    x = bound.named["x"].type
    if not x.is_flat or "index.return" in bound.named:
        return None
    sizes = [code.type for name, code in bound.named.items() if name != "x"]
    is_long = bound.helper.function.__name__ == "rep" and len(sizes) == 1
    return bound.code(
        Type("vector" if is_long or x.kind == "vector" else "atomic", x.mode, x.complete and bool(is_long or x.length))
    )


@idiom("seq_len")
def _seq_len(t: Translator, bound: Bound) -> Code | None:
    count = bound.named["length.out"]
    return colon(literal(1), count) if count.type.positive and count.type.kind == "scalar" else None


@idiom("paste", "paste0")
def _paste(t: Translator, bound: Bound) -> Code | None:
    is_one = bound.named.get("collapse", NONE).is_literal and bound.named.get("collapse", NONE) is not NONE
    if is_one or (bound.dots and all(dot.code.type.kind == "scalar" for dot in bound.dots)):
        return bound.code(Type("scalar", "character", complete=True))
    return None
