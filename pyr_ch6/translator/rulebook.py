"""Load every rule: each module under ``language/`` and ``libraries/`` declares its own."""

import functools
import importlib
import pkgutil

from pyr_ch6.models import MODELS
from pyr_ch6.rbase.core.registry import HELPERS
from pyr_ch6.translator import language, libraries
from pyr_ch6.translator.rules import RULES, STATEMENTS

# Whose functions a module's rules are for, where no helper or twin says.
_PACKAGES = {
    "dplyr": "dplyr",
    "tidyr": "tidyr",
    "purrr": "purrr",
    "plyr": "plyr",
    "pipes": "magrittr",
    "tuning": "e1071",
}


@functools.cache
def load() -> None:
    for package in (language, libraries):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)


def package_of(function: str) -> str | None:
    """The R package of a function that has a translation, where that is known."""
    load()
    twins = {twin.function.partition("::")[2]: twin.package for model in MODELS.values() if (twin := model.twin)}
    if function in twins or function in HELPERS:
        return twins.get(function) or HELPERS[function].package
    rule = RULES.get(function) or STATEMENTS.get(function)
    return None if rule is None or function == "|>" else _PACKAGES.get(rule.__module__.rpartition(".")[2])
