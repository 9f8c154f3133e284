"""Python names for R's."""

import contextlib
import keyword
import re
import unicodedata
from collections.abc import Iterable, Iterator

IMPORTS = {
    "os": "import os",
    "Path": "from pathlib import Path",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "pr": "import pyr_ch6 as pr",
    "r": "from pyr_ch6 import rbase as r",
}
_WRITTEN = ("HERE", "args", "kwargs", "print", "len", "range", "int", "float", "str", "globals")
_EASILY_MISREAD = ("l", "I", "O")
_RESERVED = frozenset([*keyword.kwlist, *IMPORTS, *_WRITTEN, *_EASILY_MISREAD])


def is_keyword_name(name: str) -> bool:
    """Whether ``f(name=...)`` passes this very name."""
    plain = name.isidentifier() and unicodedata.is_normalized("NFKC", name)
    return plain and not keyword.iskeyword(name) and not name.startswith("__")


def spelt_for_python(name: str) -> str:
    """The nearest identifier. Different names may share it."""
    letters = [letter if f"a{letter}".isidentifier() else "_" for letter in unicodedata.normalize("NFKC", name)]
    spelt = re.sub("_{2,}", "_", unicodedata.normalize("NFKC", "".join(letters)))
    if not spelt.strip("_"):
        return "dot"
    spelt = spelt if spelt.isidentifier() else f"x{spelt}"
    return f"{spelt}_" if keyword.iskeyword(spelt) else spelt


class Names:
    """One Python name for each of a script's names, the same in every function and never shared."""

    def __init__(self, in_script: Iterable[str]) -> None:
        # A name that Python can write as it is has first claim to it.
        self.python = {name: name for name in in_script if name == spelt_for_python(name) and name not in _RESERVED}
        self.taken = {*self.python, *_RESERVED}
        self._last_number: dict[str, int] = {}

    def of(self, name: str) -> str:
        if name not in self.python:
            self.python[name] = self.fresh(name)
        return self.python[name]

    def fresh(self, wish: str) -> str:
        """A name that nothing else has."""
        stem = spelt_for_python(wish)
        name = f"{stem}_" if stem in _RESERVED else stem
        while name in self.taken:
            self._last_number[stem] = self._last_number.get(stem, 1) + 1
            name = f"{stem}_{self._last_number[stem]}"
        self.taken.add(name)
        return name

    @contextlib.contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Give back afterwards the names of temporaries."""
        taken, numbers = set(self.taken), dict(self._last_number)
        try:
            yield
        finally:
            self.taken, self._last_number = taken | set(self.python.values()), numbers
