"""Packages, data sets, and the calls that only manage an R session."""

import re
from typing import Any

from pyr_ch6.rsyntax.nodes import Call, Name, Node
from pyr_ch6.translator import analysis
from pyr_ch6.translator.arguments import match, required
from pyr_ch6.translator.calls import as_value
from pyr_ch6.translator.code import NONE, NOTHING, Code, invoke, literal
from pyr_ch6.translator.language.by_name import asked_if_existing
from pyr_ch6.translator.rules import DROP, Sink, UntranslatableError, rule, statement
from pyr_ch6.translator.translator import Translator

_LOADERS = ("library", "require")
_INSTALLERS = ("install.packages", "installed.packages", "update.packages", "install_github")
_SESSION_ONLY = (
    *("?", "help", "help.search", "example", "vignette", "demo", "args", "citation", "sessionInfo", "packageVersion"),
    *("View", "view", "gc", "ls", "objects", "search", "warnings", "flush.console", "memory.limit", "Sys.sleep"),
    *("methods", "getAnywhere", "apropos", "RSiteSearch", "ls.str", "object.size", "memory.size", "traceback"),
    *("history", "savehistory", "Sys.info", "Sys.getlocale", "R.Version", "spec", ".libPaths", "rfNews"),
    *("registerDoParallel", "registerDoMC", "registerDoSNOW", "registerDoSEQ", "stopCluster", "stopImplicitCluster"),
)
_ABOUT_R = ("version", "R.version", "R.version.string")
_WITHIN_SET_UP = (
    *(*_LOADERS, "requireNamespace", "c", "length", "any", "all", "setdiff", "rownames", "lapply", "sapply", "paste"),
    *("if", "for", "function", "invisible", "suppressMessages", "suppressWarnings", "suppressPackageStartupMessages"),
)


def _texts(t: Translator, node: Node, as_written: bool) -> list[str] | None:
    """The names that an argument gives, bare, quoted or in a variable."""
    if as_written and (text := analysis.text_of(node)):
        return [text]
    code = t.attempt(node)
    constant = None if code is None else code.type.constant
    items: list[Any] = constant if isinstance(constant, list) else [constant]
    return items if all(isinstance(item, str) for item in items) else None


def _load(t: Translator, packages: list[str]) -> None:
    t.packages += [package for package in packages if package not in t.packages]


@rule(*_LOADERS, "requireNamespace", "p_load")
def _library(t: Translator, call: Call) -> Code:
    """Nothing. It decides only where a data set comes from."""
    matched, others = match(call, "package", "...", "character.only")
    nodes = [matched["package"]] if "package" in matched else []
    if analysis.called_name(call) == "p_load":
        nodes += [node for name, node in others if name is None]
    if analysis.called_name(call) != "requireNamespace":
        for node in nodes:
            _load(t, _texts(t, node, as_written="character.only" not in matched) or [])
    return literal(True).hidden()


@rule("makeCluster", "makePSOCKcluster")
def _cluster(t: Translator, call: Call) -> Code:
    """``None``. caret's results are the same without a cluster."""
    return NONE


@rule("detectCores")
def _cores(t: Translator, call: Call) -> Code:
    """``os.cpu_count``."""
    return Code("os.cpu_count()")


@rule("interactive")
def _interactive(t: Translator, call: Call) -> Code:
    """``False``, as under Rscript."""
    return literal(False)


@rule(*_SESSION_ONLY, *_INSTALLERS)
def _left_out(t: Translator, call: Call) -> Code:
    """A comment."""
    if call is not t.current:
        raise UntranslatableError(f"{analysis.called_name(call)}() asks about R's session, which Python has not.")
    t.quote(call, "Only for R")
    return NOTHING


@rule("system")
def _system(t: Translator, call: Call) -> Code:
    """A comment, if it only lists a folder. Any other command is refused."""
    command = analysis.text_of(required(call, match(call, "command", "intern")[0], "command")) or ""
    if not re.fullmatch(r"(ls|dir)( [\w./ *-]*)?", command):
        raise UntranslatableError("A shell command has no translation. Use subprocess.run.")
    return _left_out(t, call)


@rule("source")
def _source(t: Translator, call: Call) -> Code:
    """The file's statements, translated in its place."""
    if all(call.start != inclusion.end for inclusion in t.source.inclusions):
        raise UntranslatableError(
            "source() is offered at the top level, with only a file's name in quotes, for a file that is there now. "
            "Put the file beside the script, or paste it in."
        )
    t.quote(call, "The lines above are from")
    return NOTHING


@rule("fix", "edit", "save.image")
def _lost(t: Translator, call: Call) -> Code:
    """A comment, and a note."""
    is_editor = analysis.called_name(call) != "save.image"
    code = _left_out(t, call)
    t.note(call, "R opens an editor here. The value stays as it is." if is_editor else "The workspace is not saved.")
    return code


def only_sets_up(t: Translator, node: Node) -> bool:
    """Take a top-level statement that installs or loads packages in a roundabout way, or sets knitr's options."""
    if isinstance(node, Name) and node.name in _ABOUT_R and node.name not in t.script.assigned and not t.attached:
        t.quote(node, "Only for R")
        return True
    nodes = list(analysis.walk([node]))
    names = {one.name for one in nodes if isinstance(one, Name)}
    is_loader_passed = any(
        isinstance(operand, Name) and operand.name in _LOADERS
        for one in nodes
        if isinstance(one, Call)
        for operand in one.operands
    )
    set_up = t.memory.get("set-up", frozenset())
    if not (is_loader_passed or names & {*_INSTALLERS, "opts_chunk", "opts_knit", *set_up}):
        return False
    functions = {name for name in map(analysis.called_name, nodes) if name and name[0].isalpha() and t.knows(name)}
    if not functions <= {*_WITHIN_SET_UP, *_INSTALLERS}:
        return False
    for one in nodes:
        if analysis.called_name(one) in _LOADERS and isinstance(one, Call):
            _library(t, one)
        elif is_loader_passed or names & set_up:
            is_plain = analysis.called_name(one) == "c" or (isinstance(one, Name) and one.name in t.script.types)
            _load(t, (_texts(t, one, as_written=False) if is_plain else None) or [])
    if variable := analysis.assigned_by(node):
        t.memory = t.memory | {"set-up": set_up | {variable}}
    t.quote(node, "Only for R")
    return True


@statement("data")
def _data(t: Translator, call: Call, sink: Sink) -> None:
    """``pr.data`` for a bundled set. Any other is exported beside the script, and read from there."""
    matched, listed = match(call, "...", "list", "package", "lib.loc", "verbose", "envir", "overwrite")
    wanted = [_texts(t, node, as_written=True) for _, node in listed]
    wanted += [_texts(t, matched["list"], as_written=False)] if "list" in matched else []
    packages = _texts(t, matched["package"], as_written=False) if "package" in matched else t.packages
    if packages is None or None in wanted:
        raise UntranslatableError("Write out the names of the data set and its package.")
    if not wanted:
        t.quote(call, "Only for R")
    for name in [name for names in wanted for name in names or ()]:
        objects = t.datasets.all_of(name, packages)
        if not objects:
            if name in t.script.assigned:
                t.note(call, f"There is no data set {name!r}. R warns, and goes on.")
                continue
            error = UntranslatableError(f"There is no data set {name!r}. {t.datasets.advice(name, packages)}")
            objects = {name: t.refused(call, error)}
        for variable, code in objects.items():
            t.deliver(code, Sink("assign", variable))
    t.deliver(NOTHING, sink)


@rule("::", ":::")
def _in_package(t: Translator, call: Call) -> Code:
    matched, _ = match(call, "pkg", "name")
    package, name = (analysis.text_of(required(call, matched, part)) or "" for part in ("pkg", "name"))
    code = None if t.knows(name) else t.datasets.find(name, [package])
    if code is None and not t.knows(name):
        raise UntranslatableError(f"{package}::{name} has no translation. {t.datasets.advice(name, [package])}")
    return code or as_value(t, Name(name, call.start, call.end)) or NOTHING


@statement("rm", "remove")
def _remove(t: Translator, call: Call, sink: Sink) -> None:
    """Nothing: the variables are only forgotten."""
    matched, listed = match(call, "...", "list", "pos", "envir", "inherits")
    names = [analysis.text_of(node) for _, node in listed]
    if "list" in matched:
        names += list(t.scope.types) if analysis.called_name(matched["list"]) == "ls" else []
    given = _texts(t, matched["list"], as_written=False) if "list" in matched else None
    names += given or []
    for name in filter(None, names):
        if t.scope.frame is not None:  # Within a frame, this removes a column.
            t.deliver(NONE, Sink("assign", name))
            continue
        if t.scope is t.script and name in asked_if_existing(t):
            t.emit(f"globals().pop({literal(t.names.of(name))}, None)")
        if not t.loop_depth and call is t.current:
            t.scope.types.pop(name, None)
    t.deliver(NOTHING, sink)


@rule("setwd")
def _setwd(t: Translator, call: Call) -> Code:
    """``os.chdir``."""
    folder = required(call, match(call, "dir")[0], "dir")
    functions = set(map(analysis.called_name, analysis.walk([folder])))
    if "dirname" in functions and functions & {"getActiveDocumentContext", "getSourceEditorContext"}:
        return invoke("os.chdir", Code("HERE")).typed(NOTHING.type).hidden()
    code = t.expression(folder)
    if not code.is_literal or str(code.type.constant).startswith("~"):
        code = invoke("os.path.expanduser", code)
    return invoke("os.chdir", code).typed(NOTHING.type).hidden()


_WRAPPERS = ("suppressWarnings", "suppressMessages", "suppressPackageStartupMessages", "invisible")


@statement(*_WRAPPERS)
def _wrapped(t: Translator, call: Call, sink: Sink) -> None:
    """Its argument."""
    matched, _ = match(call, "x" if analysis.called_name(call) == "invisible" else "expr", "classes")
    if analysis.called_name(call) != "invisible" or (matched and sink.use != "return"):
        is_hidden = analysis.called_name(call) == "invisible" and sink.use == "show"
        return t.statement(required(call, matched, next(iter(matched), "expr")), DROP if is_hidden else sink)
    return t.deliver(_wrapped_inside(t, call), sink)


@rule(*_WRAPPERS)
def _wrapped_inside(t: Translator, call: Call) -> Code:
    code = t.expression(call.operands[0]) if call.arguments else NOTHING
    return code.hidden(code.invisible or analysis.called_name(call) == "invisible")


@statement("system.time")
def _system_time(t: Translator, call: Call, sink: Sink) -> None:
    """The statements, between two readings of the clock."""
    body = required(call, match(call, "expr", "gcFirst")[0], "expr")
    started = t.variable(invoke("r.proc_time"), "started")
    t.statement(body, DROP)
    t.deliver(invoke("r.subtract", invoke("r.proc_time"), started), sink)
