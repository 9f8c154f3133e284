"""Translate a whole script, statement by statement, and put the Python file together."""

import os
from pathlib import Path

from pyr_ch6.rsyntax.nodes import Node
from pyr_ch6.translator import analysis, rulebook
from pyr_ch6.translator.code import literal
from pyr_ch6.translator.language.session import only_sets_up
from pyr_ch6.translator.layout import Line, laid_out, spaced
from pyr_ch6.translator.names import IMPORTS
from pyr_ch6.translator.reading import read_script
from pyr_ch6.translator.rules import DROP, SHOW, Sink, UntranslatableError
from pyr_ch6.translator.tidy import tidied
from pyr_ch6.translator.translation import Step, Translation
from pyr_ch6.translator.translator import Translator

_TOO_DEEP = "This nests too deeply for Python. Split it into steps."
_IMPORT_GROUPS = (("os", "Path"), ("np", "pd", "pr", "r"))


def translate_script(script: str | os.PathLike[str], encoding: str) -> Translation:
    rulebook.load()
    path, source, program = read_script(script, encoding)
    t = Translator(source, program, None if path is None else path.absolute().parent)
    blocks = [_top_level(t, node) for node in program]
    t.lines = []
    t.comments_before(len(source.text))
    closing = [text for line in spaced(t.lines) for text in laid_out(line)]
    lines = _heading(path, {name for _, names in blocks for name in names})
    steps, start = [], len(lines)
    for node, (block, _) in zip(program, blocks, strict=True):
        _append(lines, block)
        if not source.inclusion_at(node.start):  # A sourced file is part of the step that sources it.
            steps.append(Step(source.of(node), source.line_of(node.start), slice(start, len(lines))))
            start = len(lines)
    _append(lines, closing)
    code = "\n".join(lines).rstrip("\n") + "\n"
    problems, notes = (tuple(sorted(set(remarks))) for remarks in (t.problems, t.notes))
    return Translation(code, problems, notes, t.datasets.files, tuple(steps), t.names.python, path)


def _top_level(t: Translator, node: Node) -> tuple[list[str], set[str]]:
    """One statement's lines, and the names that they read."""
    t.lines, t.preamble = [], []
    t.comments_before(node.start)
    before = t.lines + [Line()] * t.source.follows_blank_line(node.start)
    t.lines = []
    try:
        if not only_sets_up(t, node):
            t.commented(node, DROP if t.source.inclusion_at(node.start) else SHOW)
        return _checked(before + t.preamble, t.lines)
    except Exception as error:  # Whatever it is, the user should still get the rest of the script.
        is_too_deep = isinstance(error, RecursionError | MemoryError) or "nested" in str(error)
        if os.environ.get("PYR_CH6_DEBUG") and not is_too_deep:
            raise
        fault = f"A fault in pyr_ch6 ({error!r:.100}) keeps this from being translated. Write this step in Python."
        t.lines, t.scope = [], t.script
        code = t.refused(node, UntranslatableError(_TOO_DEEP if is_too_deep else fault))
        variable = analysis.assigned_by(node)
        t.deliver(code, SHOW if variable is None else Sink("assign", variable))
        return _checked(before + t.preamble, t.lines)


def _checked(before: list[Line], lines: list[Line]) -> tuple[list[str], set[str]]:
    while lines and lines[0] == Line():
        lines = lines[1:]
    tidy, names = tidied([*before, *lines])
    return [text for line in spaced(tidy) for text in laid_out(line)], names


def _heading(path: Path | None, used: set[str]) -> list[str]:
    origin = "R" if path is None else literal(path.name).text[1:-1].replace('"', "'")
    lines = [f'"""Translated from {origin} by pyr-ch6."""', ""]
    for group in _IMPORT_GROUPS:
        imports = [IMPORTS[name] for name in group if name in used or (name == "Path" and "HERE" in used)]
        lines += [*imports, ""] if imports else []
    return lines + ["HERE = Path(__file__).resolve().parent", ""] * ("HERE" in used)


def _append(lines: list[str], block: list[str]) -> None:
    """Add a statement, with two blank lines around a function and otherwise at most one."""
    starts_blank = block[:1] == [""]
    block = block[starts_blank:]
    if not block:
        lines += [""] * (starts_blank and bool(lines[-1]))
        return
    wanted = 2 if _defines(block) else int(starts_blank)
    present = len(lines) - next(k for k in range(len(lines), 0, -1) if lines[k - 1])
    lines += [""] * (wanted - present) + block + ["", ""] * (_last_statement(block).startswith("def "))


def _defines(block: list[str]) -> bool:
    return next((line for line in block if line and not line.startswith("#")), "").startswith("def ")


def _last_statement(block: list[str]) -> str:
    return next((line for line in reversed(block) if line[:1].isalpha() or line[:1] == "_"), "")
