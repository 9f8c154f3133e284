"""A model's results in R's shapes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyr_ch6.core.model import Model
from pyr_ch6.frames.files.names import make_unique
from pyr_ch6.frames.values import level_text
from pyr_ch6.rbase.core.arguments import count_of
from pyr_ch6.rbase.core.coercion import codes_among, shaped
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.subclasses import Matrix
from pyr_ch6.rbase.core.values import Vector, labels, value, vector
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rmath.options import given_digits
from pyr_ch6.runtime.errors import InputError

Fields: TypeAlias = Mapping[str, Callable[[], Any] | None]


class Attributed(pd.Series):
    """A vector with attributes, such as the probabilities that R's svm hangs on its labels."""

    _metadata = ["attributes"]  # noqa: RUF012
    attributes: Mapping[str, Any] = {}

    def __repr__(self) -> str:
        lines = lines_of(pd.Series(self.array, self.index), Style())
        levels = [lines.pop()] if isinstance(self.dtype, pd.CategoricalDtype) else []
        for name, item in self.attributes.items():
            lines += [f'attr(,"{name}")', *lines_of(item, Style())]
        return "\n".join(lines + levels)


def with_attributes(x: Any, attributes: Mapping[str, Any]) -> Any:
    if not attributes:
        return x
    made = Attributed(x)
    made.attributes = attributes
    return made


def row_names(index: "pd.Index[Any]") -> "pd.Index[Any]":
    """R names a result after its rows, even where they are only numbered."""
    texts = list(map(str, (index + 1).tolist())) if index.dtype.kind in "iu" else index.tolist()
    return labels(make_unique(texts) if index.has_duplicates else texts)


def training_names(model: Model[Any]) -> "pd.Index[Any]":
    """The names of the rows that the fit used."""
    index, padding = getattr(model.origin.output, "index", None), model.origin.padding
    if index is None:
        return row_names(pd.RangeIndex(model.origin.n_rows))
    return row_names(index if padding is None else index[padding])


def by_training_row(model: Model[Any], values: Any, columns: Any = None) -> Any:
    """Numbers or a matrix as a field holds them, without any gaps that ``na.exclude`` has left."""
    cells, padding = np.asarray(values), model.origin.padding
    cells = cells[padding] if padding is not None and len(cells) == len(padding) else cells
    return numbers(cells, training_names(model)) if cells.ndim == 1 else matrix(cells, training_names(model), columns)


def result_names(result: Any) -> "pd.Index[Any]":
    return row_names(result.index if isinstance(result, pd.Series | pd.DataFrame) else pd.RangeIndex(len(result)))


def numbers(values: Any, names: Any = None) -> Any:
    array = np.array(values)
    return array if names is None else pd.Series(array, labels(names))


def factor(result: Any, levels: Sequence[str], names: Any = None) -> Any:
    """A model returns labels as the user gave them, and R always as a factor."""
    return value(Vector(codes_among(vector(result), levels), "factor", tuple(levels), index=names))


def matrix(values: Any, rows: Any = None, columns: Any = None) -> Any:
    cells = np.array(values, dtype=np.float64)
    if rows is None and columns is None:
        return cells
    return Matrix(cells, None if rows is None else labels(rows), None if columns is None else labels(columns))


def array(cells: Any, *sides: Any) -> Any:
    return value(shaped(cells, "double", *map(labels, sides)))


def term_names(names: Iterable[Any]) -> list[str]:
    """A variable such as ``d$x`` has to be fitted as a column of that name, which then gets backticks."""
    texts = map(level_text, names)
    return [text.replace("`", "") if "$" in text or "[" in text else text for text in texts]


def labelled(part: Any) -> Any:
    """A model's series or frame as R's named vector or matrix."""
    if isinstance(part, pd.Series):
        return numbers(part, term_names(part.index))
    return matrix(part, None if isinstance(part.index, pd.RangeIndex) else term_names(part.index), term_names(part))


def model_of(x: Any, kinds: Any, function: str) -> Any:
    if not isinstance(x, kinds):
        what = f"a model from {x.spec.name}" if isinstance(x, Model) else f"a {type(x).__name__}"
        raise InputError(f"{function}() is not offered for {what}.")
    return x


def in_r_order(names: str, offered: Fields) -> Fields:
    """All the fields of R's object, of which we may offer only some. One marked ``?`` exists only if offered."""
    listed = [name.rstrip("?") for name in names.split() if name[-1] != "?" or name[:-1] in offered]
    return {name: offered.get(name) for name in listed}


def constant(item: Any) -> Callable[[], Any]:
    return lambda: item


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """One of R's lists that has a way of printing, such as a model's summary."""

    text: Callable[[], str]
    classes: tuple[str, ...]
    fields: Fields

    def __repr__(self) -> str:
        return str(self.text())


def with_digits(text: Callable[[], str], digits: Any) -> Callable[[], str]:
    """For the few summaries that take ``digits`` themselves."""

    def shown() -> str:
        with given_digits(count_of(digits, "digits")):
            return text()

    return text if digits is None else shown


@dataclass(frozen=True, eq=False, repr=False)
class Summarised(Report):
    """One that has a ``summary`` too."""

    summary: Callable[[], Any]


fields_of.register(Report, lambda report: report.fields)
classes_of.register(Report, lambda report: report.classes)


def partial_list(names: str, items: Mapping[str, Any]) -> Report:
    """One of R's plain lists, of which we hold only some items."""
    fields = in_r_order(names, {name: constant(item) for name, item in items.items()})
    return Report(lambda: "\n".join(lines_of(dict(items), Style())), ("list",), fields)
