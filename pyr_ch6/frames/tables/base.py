"""What the rest of the package asks of a frame library."""

import itertools
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from pyr_ch6.frames.values import LARGEST_INTEGER, Factor, Numbers, Rows, Value
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
from pyr_ch6.runtime.errors import InputError, listing, suggestion

# In a table this wide and this short, Python spends longer on the columns one by one than copying them all takes.
FEWEST_COLUMNS_AT_ONCE, MOST_ROWS_AT_ONCE = 40, 4_000
NUMBER_KINDS = {"f": "f", "i": "i", "u": "i"}  # By the kind of a NumPy dtype.


class PlainNumbers(NamedTuple):
    """``values`` has one row per column, and ``places`` are their positions among the names that were asked for."""

    places: Ints
    values: Floats
    is_integer: Bools


class Output(ABC):
    """Builds results with one row per row of some input, in that input's library."""

    library: ClassVar[str]

    def take(self, rows: Rows) -> "Output":
        """The same, for some of the rows."""
        return self

    @abstractmethod
    def vector(self, values: Array, name: str) -> Any: ...

    @abstractmethod
    def labels(self, factor: Factor, name: str) -> Any:
        """Classes as the user gave them: numbers and booleans plain, text as a categorical."""

    @abstractmethod
    def matrix(self, values: Floats, names: Sequence[str]) -> Any: ...

    @abstractmethod
    def table(self, columns: Mapping[str, Any]) -> Any:
        """A frame whose rows are not the input's, such as ``tidy()``."""


class Table(ABC):
    """Named columns, each converted when it is first asked for."""

    has_own_names = True
    grid: tuple[int, ...] | None = None  # The shape of each row, if they came as an array with more than two axes.

    def __init__(self, names: Iterable[str]) -> None:
        self._converted: dict[str, Value] = {}
        self._replaced: set[str] = set()
        self._names_in_numbers: set[str] = set()
        self.rename(names)

    def rename(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self._position = dict(zip(self.names, itertools.count()))
        self._numbers: dict[tuple[str, ...], PlainNumbers | None] = {}
        if len(self._position) < len(self.names):
            repeated = repeated_names(self.names)
            raise InputError(f"The data has more than one column named {listing(repeated)}. Rename or drop one.")

    def __contains__(self, name: str) -> bool:
        return name in self._position

    def __getitem__(self, name: str) -> Value:
        if name not in self._converted:
            if name not in self._position:
                raise InputError(f"The data has no column {name!r}. {suggestion(name, self.names, 'columns')}")
            self._converted[name] = self.read(self._position[name], f"Column {name!r}")
        return self._converted[name]

    def __setitem__(self, name: str, value: Value) -> None:
        """Add or replace a column in this view. The user's frame is not touched."""
        if name not in self._position:
            self.rename([*self.names, name])
        if self._converted.get(name) is not value:
            self._converted[name] = value
            self._replaced.add(name)
            if name in self._names_in_numbers:
                self._numbers.clear()

    def absent(self, names: Iterable[str]) -> list[str]:
        return list(itertools.filterfalse(self._position.__contains__, names))

    def is_read_at_once(self, n_columns: int) -> bool:
        return n_columns >= FEWEST_COLUMNS_AT_ONCE and self.n_rows <= MOST_ROWS_AT_ONCE

    def numbers(self, names: tuple[str, ...]) -> PlainNumbers | None:
        """Those of the columns that hold plain numbers, all at once. None where that would not be quicker."""
        if not self.is_read_at_once(len(names)):
            return None
        if names not in self._numbers:
            self._numbers[names] = self._read_numbers(names)
            self._names_in_numbers.update(names)
        return self._numbers[names]

    def _read_numbers(self, names: tuple[str, ...]) -> PlainNumbers | None:
        positions = np.fromiter(map(self._position.get, names, itertools.repeat(-1)), np.int64, len(names))
        kinds = np.frombuffer(self.number_kinds().ljust(len(self.names) + 1).encode(), "S1").copy()
        kinds[[self._position[name] for name in self._replaced if name in self._position]] = b" "
        is_integer = kinds[positions] == b"i"
        places = np.flatnonzero(is_integer | (kinds[positions] == b"f"))
        if len(places) < FEWEST_COLUMNS_AT_ONCE:
            return None
        values, is_integer = np.ascontiguousarray(self.read_block(positions[places])).view(), is_integer[places]
        values.flags.writeable = False
        if is_integer.any() and values.size:
            is_integer &= ~(np.fmax.reduce(np.abs(values), axis=1) > LARGEST_INTEGER)
        return PlainNumbers(places, values, is_integer)

    def number_kinds(self) -> str:
        """A letter for each column that ``read_block`` can give, "f" or "i" for whole numbers, and else a space."""
        return ""

    def read_block(self, positions: Ints) -> Floats:
        """One row per column."""
        raise NotImplementedError

    def load(self, names: Iterable[str]) -> None:
        """Say which columns will be read, so that a lazy frame is collected once."""
        return

    def positions_of(self, labels: Any) -> Array | None:
        """If ``labels`` is a pandas Index, the rows that carry those labels."""
        return None

    def aligned(self, vector: Any, name: str) -> Any:
        """Put a vector that has row labels into this table's row order."""
        return vector

    @property
    @abstractmethod
    def n_rows(self) -> int: ...

    @property
    @abstractmethod
    def output(self) -> Output: ...

    @abstractmethod
    def read(self, position: int, description: str) -> Value: ...


class SomeRows(Table):
    """A view of some rows of another table."""

    def __init__(self, table: Table, rows: Array) -> None:
        self._table, self._rows, self._keys = table, rows, table.names
        super().__init__(table.names)

    @property
    def n_rows(self) -> int:
        return len(self._rows)

    @property
    def output(self) -> Output:
        return self._table.output.take(self._rows)

    def read(self, position: int, description: str) -> Value:
        return self._table[self._keys[position]].take(self._rows)

    def number_kinds(self) -> str:
        return "" if self._table._replaced or self._table.n_rows > MOST_ROWS_AT_ONCE else self._table.number_kinds()

    def read_block(self, positions: Ints) -> Floats:
        return self._table.read_block(positions).take(self._rows, axis=1)


class ValuesTable(Table):
    """Columns that are already converted, for computing a formula's variables."""

    def __init__(self, columns: Mapping[str, Value]) -> None:
        super().__init__(columns)
        self._values = list(columns.values())

    @property
    def n_rows(self) -> int:
        return len(self._values[0]) if self._values else 1

    @property
    def output(self) -> Output:
        raise TypeError("These columns belong to no frame library.")

    def read(self, position: int, description: str) -> Value:
        return self._values[position]

    def number_kinds(self) -> str:
        letters = {"double": "f", "integer": "i"}
        return "".join(
            letters.get(value.kind, " ") if type(value) is Numbers and value.values.ndim == 1 else " "
            for value in self._values
        )

    def read_block(self, positions: Ints) -> Floats:
        values: list[Any] = self._values
        return np.array([values[position].values for position in positions.tolist()])


def repeated_names(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def unusable_column(description: str, found: object) -> InputError:
    return InputError(
        f"{description} holds {found}. A column must be all numbers, all text, all booleans, "
        "all dates or categorical: convert it, or drop it from the data."
    )


def has_plain_labels(factor: Factor) -> bool:
    """Whether the classes were plain numbers or booleans."""
    return not factor.is_categorical and bool(factor.labels) and not isinstance((factor.labels or [""])[0], str)
