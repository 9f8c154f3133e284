"""Operators: Python's own where the types prove that they do what R's do, and otherwise a helper."""

from dataclasses import replace

from pyr_ch6.rsyntax.nodes import Call, function_name, unchain
from pyr_ch6.translator.calls import OPERATOR_HELPERS
from pyr_ch6.translator.code import Code, Power, infix, invoke, literal, shifted
from pyr_ch6.translator.kinds import TRUTH, UNKNOWN, Rows, Type
from pyr_ch6.translator.language.undrawn import is_layer, undrawn_layers
from pyr_ch6.translator.rules import UntranslatableError, rule
from pyr_ch6.translator.translator import Translator

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_ARITHMETIC = {"+": Power.SUM, "-": Power.SUM, "*": Power.PRODUCT, "/": Power.PRODUCT, "^": Power.EXPONENT}
_BINARY = frozenset([*_ARITHMETIC, *COMPARISONS, "%%", "%/%", "%*%", "%in%", "&", "|", ":"])
_LONGEST_CHAIN = 150  # Python's parser stops at 200 nested calls.


@rule(*_BINARY, "!")
def _operator(t: Translator, call: Call) -> Code:
    symbol = function_name(call) or ""
    if len(call.arguments) == 1 and symbol in ("!", "-", "+"):
        return _unary(symbol, t.expression(call.operands[0]))
    first, links = unchain(call, _BINARY)
    if not links:
        raise UntranslatableError("This operator has the wrong number of operands.")
    if len(links) > _LONGEST_CHAIN:
        raise UntranslatableError(f"This joins more than {_LONGEST_CHAIN} terms. Compute it in parts.")
    layers = [link.operands[1] for link in links]
    if any(is_layer(t, layer) for layer in layers):
        return undrawn_layers(t, [first, *layers])
    code = t.expression(first)
    if code.type.tag == "plot":
        return undrawn_layers(t, [t.hold(code, first), *layers])
    for link in links:
        code = _binary(function_name(link) or "", code, t.expression(link.operands[1]), bool(t.loop_depth))
    return code


def _binary(symbol: str, left: Code, right: Code, is_repeated: bool) -> Code:
    if symbol in _ARITHMETIC:
        return _arithmetic(symbol, left, right, is_repeated)
    if symbol in COMPARISONS:
        return compare(symbol, left, right)
    if symbol in ("&", "|"):
        return _logic(symbol, left, right)
    if symbol == ":":
        return colon(left, right)
    if symbol == "%in%":
        return _membership(left, right)
    return _helper(symbol, UNKNOWN if symbol == "%*%" else _shape(left.type, right.type), left, right)


def _helper(symbol: str, type: Type, *operands: Code) -> Code:
    return invoke(f"r.{OPERATOR_HELPERS[symbol]}", *operands).typed(type.by_helper())


def _shape(left: Type, right: Type) -> Type:
    """The shape of an elementwise result."""
    if "scalar" in (left.kind, right.kind):
        other = right if left.kind == "scalar" else left
        held = other.held if other.kind != "scalar" or left.held == right.held else None
        return other.holding(None).but(held=held)
    if left.kind == right.kind == "vector":
        if left.shares_rows(right):
            held = "series" if "series" in (left.held, right.held) else left.held if left.held == right.held else None
            return left.holding(None).but(held=held)
        return Type("vector")
    return Type("atomic") if {left.kind, right.kind} <= {"vector", "atomic"} else UNKNOWN


def _fit_together(left: Type, right: Type) -> bool:
    """Whether Python pairs the elements as R does: with no recycling, and no aligning by index."""
    if "scalar" in (left.kind, right.kind):
        return True
    same_length = left.length is not None and left.length == right.length and "array" in (left.held, right.held)
    return left.kind == right.kind == "vector" and (left.shares_rows(right) or same_length)


def _with(shape: Type, **changes: object) -> Type:
    return shape if shape.kind == "unknown" else shape.but(**changes)


def _may_overflow(symbol: str, a: Type, b: Type, is_repeated: bool) -> bool:
    """R's integers turn NA past 2^31. What is known to be complete counts things, and one sum of such is far below."""
    if symbol in "/^" or a.is_double or b.is_double or "logical" in (a.mode, b.mode):
        return False
    return symbol == "*" or is_repeated or not (a.complete and b.complete)


def _as_r_holds(code: Code) -> Code:
    """To the helpers, Python's own int is a double."""
    is_count = code.type.held == "python" and code.type.mode == "integer"
    return invoke("np.int64", code) if is_count else code


def _as_double(code: Code, other: Code) -> Code:
    """NumPy's integers stay integers beside Python's int, where R's become doubles."""
    known = code.type
    if known.held != "python" or not known.is_double or other.type.held == "python" or other.type.is_double:
        return code
    if code.is_literal:
        return replace(code, text=f"{code}.0") if type(known.constant) is int else code
    return code if type(known.constant) is float else invoke("float", code)


def _arithmetic(symbol: str, left: Code, right: Code, is_repeated: bool) -> Code:
    # R can only be doing arithmetic on a minimum or maximum if that is a number.
    a, b = (Type("scalar", "double") if one.type.tag == "extreme" else one.type for one in (left, right))
    divides_safely = b.is_number and bool(b.constant) and right.is_literal
    numeric = a.is_numeric and b.is_numeric
    shape = _with(
        _shape(a, b),
        mode="double" if numeric or a.is_number or b.is_number else None,
        complete=a.complete and b.complete and numeric and (symbol in "+-*" or (symbol == "/" and divides_safely)),
        positive=a.positive and b.positive and symbol in "+*",
        is_double=symbol in "/^" or a.is_double or b.is_double,
    )
    if _may_overflow(symbol, a, b, is_repeated):
        return _helper(symbol, _with(shape, complete=False, positive=False), _as_r_holds(left), _as_r_holds(right))
    is_plain = _fit_together(a, b) and (numeric or a.is_number or b.is_number) and "factor" not in (a.mode, b.mode)
    is_plain = is_plain and all(one.complete for one in (a, b) if one.mode == "logical")
    if symbol == "/":
        is_plain = is_plain and (divides_safely or a.held != "python" or b.held != "python")
    if symbol == "^":
        # Other powers round differently, overflow integers or turn complex.
        is_plain = right.is_literal and b.constant == 2 and b.is_number
        shape = _with(shape, complete=is_plain and a.complete)
    if not is_plain:
        return _helper(symbol, shape.but(positive=False), left, right)
    if symbol != "/" and (doubles := (_as_double(left, right), _as_double(right, left))) != (left, right):
        (left, right), shape = doubles, shape.but(positive=False)
    return infix(left, "**" if symbol == "^" else symbol, right, _ARITHMETIC[symbol], shape)


def compare(symbol: str, left: Code, right: Code, may_lose_na: bool = False) -> Code:
    a, b = left.type, right.type
    is_complete = a.complete and b.complete
    texts = {a.mode, b.mode} <= {"character", "factor"} and "scalar" in (a.kind, b.kind) and symbol in ("==", "!=")
    # pandas compares two categoricals only if they have the same levels and order.
    alike = (a.is_numeric and b.is_numeric) or texts or (a.mode == b.mode == "character" and symbol in ("==", "!="))
    is_meaningful = symbol in ("==", "!=") or (a.is_numeric and b.is_numeric)
    shape = _with(_shape(a, b), mode="logical", complete=is_complete and is_meaningful)
    if may_lose_na and a.kind == b.kind == "scalar" and a.is_numeric and b.is_numeric:
        return infix(left, symbol, right, Power.COMPARE, TRUTH)
    if alike and is_complete and _fit_together(a, b) and shape.kind in ("scalar", "vector"):
        return infix(left, symbol, right, Power.COMPARE, shape)
    return _helper(symbol, shape, left, right)


def opposite(test: Code) -> Code | None:
    """``x is not None`` for ``x is None``."""
    if test.power == Power.COMPARE and test.text.endswith(" is None"):
        return Code(f"{test.text.removesuffix('None')}not None", TRUTH, Power.COMPARE)
    return None


def _logic(symbol: str, left: Code, right: Code) -> Code:
    a, b = left.type, right.type
    is_complete = a.complete and b.complete
    shape = _with(_shape(a, b), mode="logical", complete=is_complete)
    if is_complete and a.mode == b.mode == "logical" and _fit_together(a, b) and shape.kind in ("scalar", "vector"):
        return infix(left, symbol, right, Power.BIT_AND if symbol == "&" else Power.BIT_OR, shape)
    return _helper(symbol, shape, left, right)


def _unary(symbol: str, operand: Code) -> Code:
    known = operand.type
    if symbol == "!":
        result = known.holding("logical", known.complete and known.mode in ("logical", "integer", "double"))
        if known.kind == "scalar" and known.mode == "logical" and known.complete:
            if operand.is_literal:
                return literal(not known.constant)
            return opposite(operand) or Code(f"not {operand.at(Power.NOT)}", TRUTH, Power.NOT)
        if known.is_mask:
            return Code(f"~{operand.at(Power.UNARY)}", result, Power.UNARY)
        return _helper("!", result, operand)
    if symbol == "+":
        return operand if known.is_numeric else _helper("+", UNKNOWN, operand, literal(0))
    if operand.is_literal and known.is_number and known.mode == "double":
        return literal(-known.constant)
    if not (known.is_numeric and known.complete):  # Python's minus would turn NA into NaN.
        return invoke("r.negate", operand).typed(known.holding(known.mode if known.is_numeric else None).by_helper())
    constant = [-item for item in known.constant] if isinstance(known.constant, list) else None
    result = known.holding(known.mode, known.complete)
    result = _with(result, constant=constant, tag="negated" if known.positive else None, is_double=known.is_double)
    as_list = literal(constant).text if constant and operand.as_list else None
    return Code(f"-{operand.at(Power.EXPONENT)}", result, Power.UNARY, as_list=as_list)


def _membership(left: Code, right: Code) -> Code:
    a, b = left.type, right.type
    result = a.holding("logical", complete=True) if a.is_flat else UNKNOWN
    alike = (a.is_numeric and b.is_numeric) or (a.mode in ("character", "factor") and b.mode == "character")
    if alike and a.held == "series" and right.as_list and b.constant is not None:
        return invoke(f"{left.atom}.isin", right).typed(result)
    return _helper("%in%", result, left, right)


def colon(left: Code, right: Code) -> Code:
    """``a:b``, which counts down if b is the smaller."""
    first, last = left.type.constant, right.type.constant
    if left.is_literal and right.is_literal and type(first) is int and type(last) is int:
        values = range(first, last + 1) if first <= last else range(first, last - 1, -1)
        constant = list(values) if len(values) <= 1000 else None
        known = Type("vector", "integer", True, "array", Rows(), len(values), min(first, last) > 0, constant=constant)
        return Code(
            f"np.arange({first}, {values.stop}{', -1' * (first > last)})",
            known.but(tag="range", detail=right if first == 1 <= last else None),
        )
    if left.is_literal and first == 1 and right.type.positive and right.type.kind == "scalar":
        known = Type("vector", "integer", True, "array", Rows(), positive=True, tag="range", detail=right)
        return Code(f"np.arange(1, {shifted(right, 1)})", known)
    if left.is_literal and first == 1 and right.type.tag == "count":
        return _helper(":", Type("vector", "integer", True, tag="1:count", detail=right), left, right)
    is_whole = left.type.positive or left.type.mode == "integer" or type(first) is int
    known = Type("vector", "integer" if is_whole else "double", complete=True)
    return _helper(":", known.but(positive=left.type.positive and right.type.positive), left, right)
