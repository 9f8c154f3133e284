"""Expand a formula into its variables and terms, as R's ``terms`` does."""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyr_ch6.rsyntax.nodes import Call, Constant, Name, Node, function_name, names_in, unchain
from pyr_ch6.rsyntax.parser import parse_expression
from pyr_ch6.rsyntax.printer import label
from pyr_ch6.rsyntax.tokens import error_at
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.errors import FormulaError

MAX_TERMS = 100_000
_MAX_WORK = 20_000_000  # Variables joined into terms, duplicates included.

FORMULA_OPERATORS = frozenset(["+", "-", "*", "/", ":", "%in%", "^"])

_Term = frozenset[int]
_Terms = dict[_Term, None]  # An ordered set.


class Variable(NamedTuple):
    """One expression that is computed from the data, such as ``log(x)``."""

    label: str
    expression: Node

    @property
    def name(self) -> str:
        """The name of its column in R's model frame: a bare name has no backticks there."""
        return self.expression.name if isinstance(self.expression, Name) else self.label


class LoneColumns(NamedTuple):
    """Columns that each are a term, and occur nowhere else. With their positions among the variables and terms."""

    names: tuple[str, ...]
    variables: Ints
    terms: Ints

    def take(self, places: Ints) -> "LoneColumns":
        if len(places) == len(self.names):
            return self
        names = tuple(map(self.names.__getitem__, places.tolist()))
        return LoneColumns(names, self.variables[places], self.terms[places])


@dataclass(frozen=True, eq=False)
class Terms:
    """An expanded formula.

    Parameters
    ----------
    variables
        In order of first appearance, the response first. Variables that were subtracted stay.
    terms, offsets
        Positions in ``variables``.
    columns
        The data's columns that the variables mention.
    """

    source: str
    formula: Node
    variables: tuple[Variable, ...]
    has_response: bool
    terms: tuple[tuple[int, ...], ...]
    offsets: tuple[int, ...]
    intercept: bool
    columns: tuple[str, ...]
    response_was_a_term: bool

    def term_label(self, term: tuple[int, ...]) -> str:
        return ":".join(self.variables[variable].label for variable in term)

    @functools.cached_property
    def predictors(self) -> tuple[int, ...]:
        """The variables that some term uses, in the order of the terms."""
        return tuple(dict.fromkeys(variable for term in self.terms for variable in term))

    @functools.cached_property
    def predictor_columns(self) -> tuple[str, ...]:
        """The data's columns that the predictors and offsets mention."""
        mentioned = set(_mentions(self.variables[k] for k in (*self.predictors, *self.offsets)))
        return tuple(name for name in self.columns if name in mentioned)

    @functools.cached_property
    def variable_names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @functools.cached_property
    def lone_columns(self) -> LoneColumns:
        times, crossed = Counter(_mentions(self.variables)), {k for term in self.terms if len(term) > 1 for k in term}
        names, variables, terms = [], [], []
        for position, (k, *others) in enumerate(self.terms):
            node = self.variables[k].expression
            if not others and k not in crossed and isinstance(node, Name) and times[node.name] == 1:
                names.append(node.name)
                variables.append(k)
                terms.append(position)
        return LoneColumns(tuple(names), np.array(variables, dtype=np.int64), np.array(terms, dtype=np.int64))


def _mentions(variables: Iterable[Variable]) -> Iterator[str]:
    for _, expression in variables:
        if isinstance(expression, Name):  # A wide frame has thousands, and walking a tree takes ten times as long.
            yield expression.name
        else:
            yield from (name.name for name in names_in(expression))


@functools.lru_cache(maxsize=32)
def expand_formula(source: str, columns: tuple[str, ...]) -> Terms:
    """Parse a formula and expand it. ``.`` stands for the columns that the response does not mention."""
    formula = parse_expression(source)
    if not isinstance(formula, Call) or function_name(formula) != "~" or len(formula.arguments) not in (1, 2):
        problem = "A formula needs a '~' between the response and the predictors, as in 'y ~ x1 + x2' or 'y ~ .'."
        raise error_at(source, 0, len(source), problem)
    *left, right = formula.operands
    in_response = {name.name for side in left for name in names_in(side)}
    expander = _Expander(source, [column for column in columns if column not in in_response])
    for response in left:
        expander.variable(response)
    expanded = expander.expand(right, adding=True)

    variables = tuple(expander.variables)
    offsets = [k for k, variable in enumerate(variables) if function_name(variable.expression) == "offset"]
    response_was_a_term = bool(left) and frozenset([0]) in expanded
    if response_was_a_term:
        del expanded[frozenset([0])]
    terms = sorted((tuple(sorted(term)) for term in expanded if term.isdisjoint(offsets)), key=len)
    mentioned = set(_mentions(variables))
    return Terms(
        source=source,
        formula=formula,
        variables=variables,
        has_response=bool(left),
        terms=tuple(terms),
        offsets=tuple(offsets),
        intercept=expander.intercept,
        columns=tuple(column for column in columns if column in mentioned),
        response_was_a_term=response_was_a_term,
    )


class _Expander:
    def __init__(self, source: str, dot_columns: list[str]) -> None:
        self.source, self.dot_columns = source, dot_columns
        self.variables: list[Variable] = []
        self.position: dict[str, int] = {}
        self.intercept = True
        self.work = 0

    def variable(self, expression: Node) -> _Term:
        text = label(expression)
        if text not in self.position:
            self.position[text] = len(self.variables)
            self.variables.append(Variable(text, expression))
        return frozenset([self.position[text]])

    def expand(self, node: Node, adding: bool) -> _Terms:
        """``adding`` is False inside an odd number of subtractions, where 1 and 0 swap their meanings."""
        first, links = unchain(node, FORMULA_OPERATORS)
        terms = self.operand(first, adding)
        for link in links:
            operator, operand = function_name(link), link.operands[1]
            if operator == "^":
                terms = self.power(terms, operand)
                continue
            right = self.expand(operand, adding != (operator == "-"))
            if operator == "-":
                for term in right:
                    terms.pop(term, None)
            elif operator == "+":
                terms.update(right)
            elif operator == ":":
                terms = self.crossed(terms, right)
            elif operator == "%in%":
                terms = self.crossed(terms, [frozenset().union(*right)])
            elif terms and operator == "*":
                terms = terms | right | self.crossed(terms, right)
            elif terms:
                terms |= self.crossed([frozenset().union(*terms)], right)
            self.check_size(terms)
        self.check_size(terms)
        return terms

    def operand(self, node: Node, adding: bool) -> _Terms:
        if isinstance(node, Constant):
            if node.kind != "null":
                if isinstance(node.value, str) or node.value not in (0, 1):
                    problem = (
                        "Only 0 and 1 can stand alone in a formula. "
                        "Put arithmetic inside I(), and an unusual column name in `backticks`."
                    )
                    raise error_at(self.source, node.start, node.end, problem)
                self.intercept = (node.value == 1) == adding
            return {}
        if isinstance(node, Name) and node.name == ".":
            if "" in self.dot_columns:
                raise FormulaError("A column has no name, so '.' cannot stand for it. Name it or drop it.")
            return dict.fromkeys(self.spend(self.variable(Name(column))) for column in self.dot_columns)
        operator = function_name(node)
        if isinstance(node, Call) and len(node.arguments) == 1 and operator in ("(", "+", "-"):
            terms = self.expand(node.operands[0], adding != (operator == "-"))
            return {} if operator == "-" else terms
        return {self.variable(node): None}

    def power(self, base: _Terms, exponent: Node) -> _Terms:
        value = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(value, float) or not 2 <= value < 2**31:
            problem = "In a formula, ^ crosses terms and needs a number from 2. For a power, write I(x^p)."
            raise error_at(self.source, exponent.start, exponent.end, problem)
        terms = base
        for _ in range(int(value) - 1):
            terms, previous = self.crossed(base, terms), terms
            if list(terms) == list(previous):
                break
        return terms

    def crossed(self, left: Iterable[_Term], right: Iterable[_Term]) -> _Terms:
        terms: _Terms = {}
        for one in left:
            terms.update((self.spend(one | other), None) for other in right)
            self.check_size(terms)
        return terms

    def spend(self, term: _Term) -> _Term:
        self.work += len(term) + 10
        if self.work > _MAX_WORK:
            raise FormulaError("The formula crosses too many terms to expand. Lower the power, or cross fewer.")
        return term

    def check_size(self, terms: _Terms) -> None:
        if len(terms) > MAX_TERMS:
            raise FormulaError(
                f"The formula expands to more than {MAX_TERMS:,} terms. Lower the power, or cross fewer variables."
            )
