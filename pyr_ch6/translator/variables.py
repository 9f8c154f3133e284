"""Find what a name means, in R's order: columns and variables outwards, attached frames, then packages."""

from typing import TYPE_CHECKING

from pyr_ch6 import rbase
from pyr_ch6.rsyntax.nodes import Name
from pyr_ch6.runtime.errors import suggestion
from pyr_ch6.translator import calls
from pyr_ch6.translator.code import Code, invoke, literal, subscript
from pyr_ch6.translator.kinds import UNKNOWN, Rows, Type
from pyr_ch6.translator.layout import Line
from pyr_ch6.translator.rules import UntranslatableError
from pyr_ch6.translator.scopes import Scope

if TYPE_CHECKING:
    from pyr_ch6.translator.translator import Translator

_WORDS = Type("vector", "character", complete=True)
_CONSTANTS = {
    "T": literal(True),
    "F": literal(False),
    ".Machine": Code("r.MACHINE", Type("list")),
    "pi": Code("np.pi", Type("scalar", "double", complete=True)),
    **{
        name: Code(f"r.{spelt}", _WORDS)
        for name in ("letters", "LETTERS", "month.name", "month.abb")
        if hasattr(rbase, spelt := name.replace(".", "_"))
    },
}


def read(t: "Translator", node: Name) -> Code:
    if not node.name:
        raise UntranslatableError("An argument is empty here. Remove the spare comma.")
    if found := find(t, node.name) or calls.as_value(t, node):
        return found
    known = [name for scope in t.scope.outwards() for name in scope.types]
    advice = suggestion(node.name, known, "variables") if 0 < len(known) < 2000 else ""
    raise UntranslatableError(
        f"{node.name!r} is not defined by this line. "
        + (advice if advice.startswith("Did") else t.datasets.advice(node.name, t.packages))
    )


def find(t: "Translator", name: str) -> Code | None:
    """The variable, column, constant or data set of this name."""
    maybe_in: list[Code] = []
    found = _in_scopes(t, name, maybe_in) or _in_frames([frame for _, frame in t.attached], name, maybe_in)
    # Looking for a data set takes R, so it is not worth it for what is most likely a column.
    found = found or _CONSTANTS.get(name) or _dataset(t, name, thorough=not maybe_in)
    if found is None and len(maybe_in) == 1:
        return column(maybe_in[0], name)
    if not maybe_in or (found is not None and found.is_literal and name in _CONSTANTS):
        return found
    if (
        len(maybe_in) == 1
        and found is not None
        and maybe_in[0].type.kind == "frame"
        and not maybe_in[0].type.has_row_names
    ):
        return Code(f"{maybe_in[0].atom}.get({literal(name)}, {found})")
    return invoke("r.look_up", literal(name), *maybe_in, **({"otherwise": found} if found else {}))


def own_variable(t: "Translator", name: str) -> Code | None:
    """The script's variable of this name, passing over columns and packages."""
    return _in_scopes(t, name, None)


def column(frame: Code, name: str) -> Code:
    if frame.type.kind != "frame":
        return invoke("r.look_up", literal(name), frame)
    return column_at(frame, literal(name), name)


def column_at(frame: Code, index: Code, name: str | None = None) -> Code:
    """The column that a string names."""
    known = frame.type.column(name)
    if frame.type.has_row_names:
        return invoke("r.column", frame, index).typed(known)
    return subscript(frame, index.text, known)


def write(t: "Translator", name: str, type: Type) -> str:
    """Record an assignment in the current scope, and return the Python name."""
    scope = t.scope
    if scope.frame is not None and name not in scope.renamed:
        scope.renamed[name] = t.names.fresh(name)
    if type.kind in ("frame", "vector") and type.rows is None:
        type = type.but(rows=Rows())
    scope.types[name] = type
    t.column_hints.add(type.columns or ())
    return python_name(t, scope, name)


def python_name(t: "Translator", scope: Scope, name: str) -> str:
    return scope.renamed.get(name) or t.names.of(name)


def _in_scopes(t: "Translator", name: str, maybe_in: list[Code] | None) -> Code | None:
    runs_later = False  # A function sees outer variables as they are when it is called.
    for scope in t.scope.outwards():
        if name in scope.types or (runs_later and name in scope.assigned) or (scope is t.script and name in t.volatile):
            changes = name in t.volatile or (runs_later and scope.assigned[name] > 1)
            changes = changes or (runs_later and name in t.datasets.loaded and name in scope.assigned)
            return Code(python_name(t, scope, name), UNKNOWN if changes else scope.types.get(name, UNKNOWN))
        if scope.frame is not None and maybe_in is not None and (found := _in_frames([scope.frame], name, maybe_in)):
            return found
        runs_later = runs_later or scope.is_function
    return None


def _in_frames(frames: list[Code], name: str, maybe_in: list[Code]) -> Code | None:
    for frame in frames:
        if frame.type.columns is None:
            maybe_in.append(frame)
        elif name in frame.type.columns:
            return column(frame, name)
    return None


def _dataset(t: "Translator", name: str, thorough: bool) -> Code | None:
    """A package's data set is loaded before the top-level statement that first uses it."""
    if name not in t.datasets.loaded:
        code = t.datasets.find(name, t.packages, thorough)
        if code is None:
            return None
        t.datasets.loaded[name] = code.type
        t.preamble.append(Line(f"{t.names.of(name)} = {code}"))
    is_replaced = name in t.script.assigned and any(scope.is_function for scope in t.scope.outwards())
    return Code(t.names.of(name), UNKNOWN if is_replaced else t.datasets.loaded[name])
