"""Pieces of Python. A script's text enters them only through ``literal`` and ``names.py``, so it stays text."""

import ast
import math
import re
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Any

from pyr_ch6.translator.kinds import NULL, UNKNOWN, Type


class Power(IntEnum):
    """How tightly Python's operators bind."""

    LAMBDA = auto()
    CHOICE = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARE = auto()
    BIT_OR = auto()
    BIT_AND = auto()
    SUM = auto()
    PRODUCT = auto()
    UNARY = auto()
    EXPONENT = auto()
    ATOM = auto()


@dataclass(frozen=True)
class Code:
    """A Python expression.

    Parameters
    ----------
    invisible
        R does not print it at the top level.
    is_literal
        The text spells out ``type.constant``.
    as_list
        The same vector as a Python list, which reads better where a helper or a model takes it.
    """

    text: str
    type: Type = UNKNOWN
    power: Power = Power.ATOM
    invisible: bool = False
    is_literal: bool = False
    as_list: str | None = None

    def __format__(self, spec: str) -> str:
        return self.text

    def at(self, power: int) -> str:
        """The text, in parentheses unless it binds this tightly."""
        return self.text if self.power >= power else f"({self.text})"

    @property
    def atom(self) -> str:
        return self.at(Power.ATOM)

    @property
    def is_variable(self) -> bool:
        return self.text.isidentifier() and not self.is_literal

    def typed(self, type: Type) -> "Code":
        return replace(self, type=type)

    def stored(self) -> "Code":
        """For an argument that is kept as it comes, and so must be a real vector."""
        return replace(self, as_list=None)

    def hidden(self, invisible: bool = True) -> "Code":
        return replace(self, invisible=invisible)


NONE = Code("None", NULL, is_literal=True)
NOTHING = NONE.hidden()
ALL = Code("r.ALL")


def literal(value: bool | float | str | list[Any] | None) -> Code:
    """A constant. A list, all of one mode, stands only as an argument."""
    if value is None:
        return NONE
    if isinstance(value, list):
        text = f"[{', '.join(literal(item).text for item in value)}]"
        mode = literal(value[0]).type.mode if value else None
        return Code(text, Type("vector", mode, True, length=len(value), constant=value), is_literal=True, as_list=text)
    known = Type("scalar", "double", complete=True, held="python", length=1, constant=value)
    if isinstance(value, str):
        return Code(_quoted(value), known.but(mode="character"), is_literal=True)
    if isinstance(value, bool):
        return Code(str(value), known.but(mode="logical"), is_literal=True)
    if math.isnan(value):
        return Code("np.nan", Type("scalar", "double"))
    known = known.but(is_double=True)
    if float(value).is_integer() and abs(value) < 2**31:
        value = int(value)
        known = known.but(constant=value, positive=value > 0)
    text = repr(value).replace("inf", "np.inf")
    return Code(text, known, Power.UNARY if value < 0 else Power.ATOM, is_literal=True)


def _quoted(text: str) -> str:
    written = repr(text)
    return written if '"' in text else f'"{written[1:-1]}"'


def invoke(function: str, /, *positional: Code, **named: Code) -> Code:
    """A call of a helper or of one of the package's functions."""
    arguments = [code.as_list or _as_argument(code.text) for code in positional]
    arguments += [f"{name}={code.as_list or code.text}" for name, code in named.items()]
    return Code(f"{function}({', '.join(arguments)})")


def _as_argument(text: str) -> str:
    """An assignment needs no parentheses of its own there."""
    is_assignment = re.match(r"\(\w+ := ", text) and isinstance(ast.parse(text, mode="eval").body, ast.NamedExpr)
    return text[1:-1] if is_assignment else text


def infix(left: Code, symbol: str, right: Code, power: Power, type: Type = UNKNOWN) -> Code:
    chains = power not in (Power.COMPARE, Power.EXPONENT)
    return Code(f"{left.at(power + (not chains))} {symbol} {right.at(power + 1)}", type, power)


def subscript(container: Code, index: str, type: Type = UNKNOWN, accessor: str = "") -> Code:
    return Code(f"{container.atom}{accessor}[{index}]", type)


def shifted(code: Code, by: int) -> Code:
    """``code + by``, as between R's positions and Python's."""
    if code.is_literal and code.type.kind == "scalar":
        return literal(code.type.constant + by)
    undone = f" {'-' if by > 0 else '+'} {abs(by)}"
    if code.power == Power.SUM and code.text.endswith(undone):
        return Code(code.text.removesuffix(undone), power=Power.SUM)
    return infix(code, "+" if by > 0 else "-", literal(abs(by)), Power.SUM)
