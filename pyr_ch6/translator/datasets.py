"""Packaged data, exported once so that the translated script runs without R."""

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyr_ch6.bridge.session import call_r, how_to_install
from pyr_ch6.rbase.core.registry import HELPERS
from pyr_ch6.rbase.core.values import is_frame, vector
from pyr_ch6.rbase.files.described import Description, exported
from pyr_ch6.runtime.errors import InputError, RError, RUnavailableError, listing, suggestion
from pyr_ch6.translator.code import Code, invoke, literal
from pyr_ch6.translator.kinds import UNKNOWN, Rows, Type
from pyr_ch6.workflow.datasets import BUNDLED, data

_PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.]{0,100}")
# These attach others in code of their own, which R's list of dependencies does not show.
_ALSO_ATTACHED = {
    "tidyverse": ("ggplot2", "tibble", "tidyr", "readr", "dplyr", "stringr", "forcats"),
    "tidymodels": ("ggplot2", "dplyr", "tidyr", "modeldata"),
}
# The names that well-known packages share, for different data.
_RIVALS = {
    **dict.fromkeys(("Auto", "Carseats", "College", "Credit", "Default", "Hitters", "Wage"), ("ISLR", "ISLR2")),
    "Boston": ("MASS", "ISLR2"),
    "kyphosis": ("rpart", "gam"),
}


class _Catalogue(NamedTuple):
    """A package's data: the file that holds each object. ``is_lazy`` data needs no ``data()``."""

    package: str
    is_installed: bool
    is_lazy: bool
    files: dict[str, str]


class Datasets:
    """Finds data sets, asking R about each package and each file once. ``note`` tells the user of a doubt."""

    def __init__(self, note: Callable[[str], None]) -> None:
        self.files: dict[str, bytes] = {}
        self.loaded: dict[str, Type] = {}  # Those that the script uses without calling data().
        self._note = note
        self._attached_by: dict[str, list[_Catalogue]] = {}
        self._described: dict[tuple[str, str], dict[str, Description]] = {}
        self._readers: dict[tuple[str, str], Code] = {}
        self._without_r = ""

    def find(self, name: str, packages: Sequence[str], thorough: bool = True) -> Code | None:
        """Code that reads the data set, from the last of the packages that has it or else from R's own.

        Unless ``thorough``, look only where it is likely: the name may well be a column's.
        """
        if bundled := _bundled(name, packages):
            return bundled
        path = self._search_path(packages, may_ask=thorough and name not in HELPERS)
        holders = [one for one in path if name in one.files and (thorough or one.package != "datasets")]
        holder = next((one for one in holders if one.is_lazy), next(iter(holders), None))
        if holder is None:
            return None
        self._check_unmasked(name, holder, path)
        return self._reader(holder.package, holder.files[name], name)

    def all_of(self, name: str, packages: Sequence[str]) -> dict[str, Code]:
        """The objects that ``data(name)`` defines: usually one, of that name."""
        if bundled := _bundled(name, packages):
            return {name: bundled}
        path = self._search_path(packages)
        holder = next((one for one in path if name in one.files.values()), None)
        if holder is None:
            # R only warns of data(state.x77), and then finds the object all the same.
            return {name: code} if (code := self.find(name, packages)) else {}
        self._check_unmasked(name, holder, path)
        return {one: self._reader(holder.package, name, one) for one in self._objects(holder.package, name)}

    def advice(self, name: str, packages: Sequence[str]) -> str:
        """What to do about a name that is neither a variable nor a data set."""
        path = self._search_path(packages)
        if self._without_r:
            return f"If it is a data set, exporting it needs R, this once. {self._without_r}"
        if missing := [one.package for one in reversed(path) if not one.is_installed]:
            return f"If it is a data set of {listing(missing)}, install that first. {how_to_install(missing)}"
        similar = suggestion(name, [known for one in path for known in one.files], "data sets")
        return similar if similar.startswith("Did") else "If it is a data set, load its package first."

    def _search_path(self, packages: Sequence[str], may_ask: bool = True) -> list[_Catalogue]:
        """The packages in the order in which R searches them."""
        wanted = [one for package in ("datasets", *packages) for one in (package, *_ALSO_ATTACHED.get(package, ()))]
        wanted = list(filter(_PACKAGE_NAME.fullmatch, wanted))
        unknown = tuple(dict.fromkeys(package for package in wanted if package not in self._attached_by))
        if unknown and may_ask and not self._without_r:
            try:
                replies = call_r("data_catalogues", packages=unknown)
            except RUnavailableError as error:
                self._without_r = str(error)
            else:
                self._attached_by |= zip(unknown, ([*map(_catalogue, reply)] for reply in replies), strict=True)
        attached = {one.package: one for package in wanted for one in self._attached_by.get(package, ())}
        return list(attached.values())[::-1]

    def _check_unmasked(self, name: str, holder: _Catalogue, path: list[_Catalogue]) -> None:
        missing = [one.package for one in path[: path.index(holder)] if not one.is_installed]
        if rivals := [package for package in missing if package in _RIVALS.get(name, ())]:
            raise InputError(f"R takes {name!r} from {rivals[0]}, which is not installed. {how_to_install(rivals)}")
        if missing:
            self._note(
                f"{name!r} is taken from {holder.package}. R would look first in {listing(missing)}, "
                "which is not installed here."
            )

    def _objects(self, package: str, file: str) -> dict[str, Description]:
        if (package, file) not in self._described:
            try:
                self._described[package, file] = call_r("data_objects", file=file, package=package) or {}
            except RError as error:
                raise InputError(f"The data set {file!r} of {package} could not be exported. {error}") from None
        return self._described[package, file]

    def _reader(self, package: str, file: str, name: str) -> Code:
        if (package, name) in self._readers:
            return self._readers[package, name]
        described = self._objects(package, file).get(name)
        try:
            if described is None:
                raise InputError(f"data({file!r}) does not define it")
            value, suffix, content = exported(described)
        except InputError as error:
            raise InputError(
                f"The data set {name!r} of {package} cannot be exported: {error}. Save what you need as CSV in R."
            ) from None
        file_name = self._file_name(package, name, suffix)
        self.files[file_name] = content
        code = invoke(
            "pd.read_parquet" if suffix == ".parquet" else "r.read_data", Code(f"HERE / {literal(file_name)}")
        )
        if "tbl_df" in (described.get("class") or ()):
            code = invoke("r.as_tibble", code).typed(type_of(value).but(plain=False))
        else:
            code = code.typed(type_of(value))
        self._readers[package, name] = code
        return code

    def _file_name(self, package: str, name: str, suffix: str) -> str:
        """Plain, and distinct even where the file system ignores case."""
        stem = re.sub(r"[^A-Za-z0-9_.-]", "_", name)[:100].lstrip(".-") or "data"
        stems = itertools.chain([stem, f"{package}_{stem}"], (f"{package}_{stem}_{k}" for k in itertools.count(2)))
        taken = {file.lower() for file in self.files}
        return next(one + suffix for one in stems if (one + suffix).lower() not in taken)


def _catalogue(reply: dict[str, Any]) -> _Catalogue:
    files = dict(zip(reply.get("objects", ()), reply.get("files", ()), strict=True))
    return _Catalogue(reply["package"][0], bool(reply["is_installed"][0]), bool(reply.get("is_lazy", [0])[0]), files)


def _bundled(name: str, packages: Sequence[str]) -> Code | None:
    rivals = [package for package in packages if package in _RIVALS.get(name, ())]
    if name not in BUNDLED or (rivals and rivals[-1] != BUNDLED[name]):
        return None
    return invoke("pr.data", literal(name)).typed(type_of(data(name)))


def type_of(value: Any) -> Type:
    if not is_frame(value):
        return UNKNOWN
    columns = {name: _column_type(column) for name, column in value.items()} if value.columns.is_unique else None
    has_row_names = value.index.dtype.kind not in "iu"
    return Type("frame", rows=Rows(), length=len(value), columns=columns, plain=True, has_row_names=has_row_names)


def _column_type(column: Any) -> Type:
    read = vector(column)
    return (
        UNKNOWN
        if read.is_dated
        else Type(mode=read.mode, complete=not read.missing().any(), is_double=read.mode == "double")
    )
