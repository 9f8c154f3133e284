"""From a script's file or text to the R that is translated: a document's chunks, and the files that it sources."""

import os
import re
from pathlib import Path

from pyr_ch6.rsyntax.nodes import Call, Constant, Node
from pyr_ch6.rsyntax.parser import MAX_CHARACTERS, parse_program
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.translator import analysis, documents
from pyr_ch6.translator.source import Inclusion, Source

_MOST_SOURCED = 100


def read_script(script: str | os.PathLike[str], encoding: str) -> tuple[Path | None, Source, list[Node]]:
    path = Path(script) if _is_path(script) else None
    text = _with_plain_ends(str(script) if path is None else _read(path, encoding))
    if documents.is_document(text) if path is None else path.suffix.lower() in documents.SUFFIXES:
        text = documents.script_of(text)
    program = parse_program(text)
    text, inclusions = _Includer(Path() if path is None else path.parent, encoding).expanded(text, program)
    return path, Source(text, inclusions), parse_program(text) if inclusions else program


def _with_plain_ends(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _is_path(script: str | os.PathLike[str]) -> bool:
    if not isinstance(script, str | os.PathLike):
        raise InputError(f"script must be a file's path, or R code as text; got {type(script).__name__}.")
    return not isinstance(script, str) or re.fullmatch(r"(?i)[^\n<=]*\.(r|rmd|qmd|rmarkdown)", script) is not None


def _read(path: Path, encoding: str) -> str:
    if path.stat().st_size > 4 * MAX_CHARACTERS:
        raise InputError(f"{path} is too large for a script: the limit is {MAX_CHARACTERS:,} characters.")
    try:
        return path.read_text(encoding=encoding)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path} is not {encoding} text (line {line}). Name its encoding: RStudio on Windows often saves "
            "as cp1252, so try --encoding cp1252 (in Python, encoding='cp1252')."
        ) from None


def _literal_path(node: Node, function: str) -> Path | None:
    if analysis.called_name(node) != function or not isinstance(node, Call):
        return None
    given = [value for name, value in node.arguments if name != "encoding"]
    text = analysis.text_of(given[0]) if len(given) == 1 and isinstance(given[0], Constant) else None
    return Path(text.replace("~", str(Path.home()), text.startswith("~"))) if text else None


class _Includer:
    """Puts a sourced file's text before its call of ``source``."""

    def __init__(self, folder: Path, encoding: str) -> None:
        self.folder, self.encoding, self.n_files = folder, encoding, 0

    def expanded(self, text: str, program: list[Node]) -> tuple[str, list[Inclusion]]:
        inclusions, added = [], 0
        for node in program:
            if (folder := _literal_path(node, "setwd")) and (self.folder / folder).is_dir():
                self.folder /= folder
            if (file := _literal_path(node, "source")) and (self.folder / file).is_file():
                start, inner = node.start + added, self._text_of(self.folder / file) + "\n"
                text, added = text[:start] + inner + text[start:], added + len(inner)
                inclusions.append(Inclusion(start, start + len(inner), file.name))
        return text, inclusions

    def _text_of(self, file: Path) -> str:
        self.n_files += 1
        if self.n_files > _MOST_SOURCED:
            raise InputError(f"The script sources over {_MOST_SOURCED} files. Does {file} source itself?")
        text = _with_plain_ends(_read(file, self.encoding)).rstrip("\n")
        try:
            program = parse_program(text)
        except InputError as error:
            raise InputError(f"In {file}, which the script sources: {error}") from None
        # A call whose file has been put in is left out, so that any other is refused.
        text, inclusions = self.expanded(text, program)
        for _, end, _ in reversed(inclusions):
            call = next(node for node in parse_program(text) if node.start == end)
            text = f"{text[:end]}NULL{text[call.end :]}"
        return text
