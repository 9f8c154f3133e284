"""Run both sides statement by statement, and compare what each statement did."""

import contextlib
import datetime
import hashlib
import platform
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np

from pyr_ch6.bridge.session import how_to_install
from pyr_ch6.core.twin import EXACT, Close
from pyr_ch6.rbase.output.structure import OWN_OUTLINE
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.nodes import Constant, Node
from pyr_ch6.rsyntax.parser import parse_program
from pyr_ch6.runtime.errors import SettingError
from pyr_ch6.runtime.threads import Progress
from pyr_ch6.runtime.version import __version__
from pyr_ch6.translator import analysis, rulebook
from pyr_ch6.translator.translation import Step, Translation
from pyr_ch6.translator.verification import printed
from pyr_ch6.translator.verification.comparing import Comparer
from pyr_ch6.translator.verification.python_side import Outcome
from pyr_ch6.translator.verification.report import Check, Statement, Verification
from pyr_ch6.translator.verification.scratch import Scratch
from pyr_ch6.translator.verification.sides import Side, StoppedError
from pyr_ch6.translator.verification.snapshots import Items, Object, Opaque, Snapshot, plan_for
from pyr_ch6.translator.verification.timings import Timings
from pyr_ch6.workflow.crosscheck.compare import Comparison, compare_streams
from pyr_ch6.workflow.crosscheck.report import judged
from pyr_ch6.workflow.crosscheck.run import ROUNDING

_NOT_TEXT = {".png", ".jpg", ".jpeg", ".pdf", ".svg", ".ps", ".eps", ".tif", ".tiff", ".bmp", ".rds", ".rdata", ".rda"}
_ALWAYS_THERE = ("base", "stats", "utils", "graphics", "grDevices", "methods")
_LACKS_FUNCTION = re.compile(r"could not find function|there is no package called|of mode 'function' was not found")


class Verifier:
    """Verifies translations. With ``is_reused``, libraries load once, not for each. ``seconds`` limits each run."""

    def __init__(self, is_reused: bool = False, seconds: float = float("inf")) -> None:
        self.r, self.python, self.seconds = Side("R", is_reused), Side("Python", is_reused), seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.r.close()
        self.python.close()

    def verify(self, translation: Translation, seed: int = 1) -> Verification:
        if seed is None:
            raise SettingError("Verifying needs a seed, so that both sides draw the same numbers. The default is 1.")
        RRandom.seeded(seed)
        sides = self.r, self.python
        with contextlib.ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pyr_ch6-"))).resolve()
            progress = stack.enter_context(Progress("Verifying statements", len(translation.steps)))
            run = _Run(translation, self.r, self.python, scratch)
            for side in sides:
                side.start()
                side.deadline, side.while_waiting = float("inf"), lambda: progress.show(len(run.statements))
            for side in sides:
                stack.enter_context(side.for_one_script())
            versions = run.begin(int(seed))
            self.r.deadline = self.python.deadline = time.monotonic() + self.seconds
            for step in translation.steps:
                progress.show(len(run.statements))
                if not run.goes_on_after(step):
                    break
            self.r.deadline = self.python.deadline = float("inf")
        code = "\n".join(step.r_code for step in translation.steps).encode(errors="replace")
        setting = {
            "Script": f"{translation.path.name if translation.path else 'R code'}; SHA-256 of its statements "
            + hashlib.sha256(code).hexdigest()[:16],
            "Run": f"{len(run.statements)} of {len(translation.steps)} statements",
            "Seed": f"{seed} (Mersenne-Twister, Inversion, Rejection), until the script sets its own",
            "Tolerance": str(run.tolerance),
            "R": f"{versions['version'][0]} on {versions['platform'][0]}",
            "Python": f"{platform.python_version()} on {platform.machine()}, pyr_ch6 {__version__}",
            "Date": datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%d %H:%M UTC"),
        }
        notes = tuple(map("".join, run.notes.items()))
        return Verification(tuple(run.checks), setting, notes, tuple(run.statements), tuple(run.left_out))


class _Run:
    def __init__(self, translation: Translation, r: Side, python: Side, scratch: Path) -> None:
        self.translation, self.r, self.python = translation, r, python
        self.lines = translation.code.split("\n")
        self.r_files, self.python_files = Scratch(scratch / "r"), Scratch(scratch / "python")
        self.console, self.n_read = scratch / "printed", 0
        self.syntax = {step.r_code: parse_program(step.r_code)[0] for step in translation.steps}
        self.folder = _working_folder(translation, list(self.syntax.values()))
        self.has_sunk = any(analysis.called_name(node) == "sink" for node in analysis.walk([*self.syntax.values()]))
        self.tolerance, self.timings = ROUNDING, Timings()
        self.checks: list[Check] = []
        self.statements: list[Statement] = []
        self.notes: dict[str, str] = {}
        self.left_out: list[tuple[int, str]] = []
        self.missing: list[str] = []
        self.r_stream: Any = None
        self.r_error = ""

    def begin(self, seed: int) -> Any:
        script = self.translation.path.absolute() if self.translation.path else self.folder / "script.R"
        names, inputs = set(self.translation.python_names.values()), dict(self.translation.data_files)
        self.python.ask(
            "begin",
            root=self.python_files.root,
            folder=self.folder,
            here=script.parent,
            inputs=inputs,
            names=names,
            seed=seed,
        )
        self.r_stream = RRandom.seeded(seed).random_seed
        paths = {"root": self.r_files.root, "folder": self.folder, "script": script, "printed": self.console}
        called = tuple({*filter(None, map(analysis.called_name, analysis.walk([*self.syntax.values()])))})
        homes = {
            name: package for name in called if (package := rulebook.package_of(name)) not in (None, *_ALWAYS_THERE)
        }
        texts = {name: str(path) for name, path in paths.items()}
        return self.r.ask("begin", **texts, called=called, homes=homes, seed=seed)

    def goes_on_after(self, step: Step) -> bool:
        """Run and compare one statement. Once the two states differ, all that follows would."""
        span = step.python_lines
        code = "\n".join(self.lines[span.start if self.statements else 0 : span.stop])
        self.statements.append(Statement(step.r_line, step.r_code, "\n".join(self.lines[span]).strip("\n")))
        try:
            ours: Outcome = self.python.ask("step", code=code, is_last=step is self.translation.steps[-1])
            if ours.is_untranslated:
                return self.check("error", Comparison(f"Python failed. {ours.error}"))
            theirs = self.r.ask("step", code=step.r_code)
            return self.compare(self.syntax[step.r_code], ours, theirs) and not (ours.has_quit or theirs["has_quit"][0])
        except StoppedError as error:
            return self.check("error", Comparison(str(error)))

    def compare(self, statement: Node, ours: Outcome, theirs: dict[str, Any]) -> bool:
        for reason, tolerance in ours.tolerances.items():
            if (wider := Close(*map(max, tolerance, self.tolerance))) != self.tolerance:
                self.tolerance = wider
                self.note(f"{reason}. From here on, numbers are compared to {wider}.")
        for package in theirs["forgotten"]:
            self.note(f"R needs library({package}) here, which the script lacks. It was attached for this run.")
        for package in set(theirs["missing"]) - set(self.missing):
            self.missing.append(package)
            self.note(f"The R package {package} is not installed, so R went on without it.")
        python_code = self.statements[-1].python_code
        is_for_r = re.search(r"^\s*# (Only for R|NOT DRAWN):", python_code, re.MULTILINE) is not None
        self.r_error = theirs["error"][0] if theirs["error"] else ""
        text = self.r_printed()
        if self.missing and _LACKS_FUNCTION.search(self.r_error) and (is_for_r or ours.has_drawn) and not ours.error:
            self.note(f"R passed over this plot or set-up call: {self.r_error}")
            self.r_error, is_for_r = "", True
        if ours.error or self.r_error:
            return self.check("error", Comparison(self.failures(ours.error)))
        self.timings.follow(statement)
        agrees = [*self.variables(ours, theirs, is_for_r), self.streams(ours.stream, theirs["stream"])]
        if is_for_r and not ours.printed.strip():
            if text.strip(f"{printed.OPENING}{printed.CLOSING} \n"):
                self.leave_out("printed output", "only R runs this")
        elif OWN_OUTLINE in ours.printed:
            self.leave_out("printed output", "str() shows R's own workings of an object")
        else:
            self.output(ours.printed, text, self.timings.reads_clock(statement))
        self.files()
        return all(agrees)

    def failures(self, ours: str | None) -> str:
        said = [
            f"{side} failed: {error.strip().rstrip('.')}."
            for side, error in (("Python", ours), ("R", self.r_error))
            if error
        ]
        if self.missing and _LACKS_FUNCTION.search(self.r_error):
            said.append(how_to_install(self.missing))
        return " ".join(said + [f"{'R' if ours else 'Python'} did not."] * (not (ours and self.r_error)))

    def r_printed(self) -> str:
        with self.console.open("rb") as console:
            console.seek(self.n_read)
            content = console.read()
        self.n_read += len(content)
        return content.decode(errors="replace")

    def variables(self, ours: Outcome, theirs: dict[str, Any], is_for_r: bool) -> Iterator[bool]:
        changed, functions = set(theirs["changed"]), set(theirs["functions"])
        for name in sorted(set(theirs["defined"]) - functions):
            python_name = self.translation.python_names.get(name)
            if python_name not in ours.defined:
                if name in changed and not is_for_r:
                    self.leave_out(name, "only R defines it")
            elif name in changed or python_name in ours.changed:
                comparer, _ = self.values(python_name, name)
                yield self.record(name, comparer, is_timing=name in self.timings.variables)

    def values(self, python_name: str | int, r_name: str | int) -> tuple[Comparer, Snapshot]:
        ours = self.python.ask("describe", name=python_name)
        return Comparer(ours, self.r.ask("describe", name=r_name, plan=plan_for(ours)), self.tolerance), ours

    def record(self, name: str, comparer: Comparer, is_timing: bool) -> bool:
        for reason in comparer.left_out:
            self.leave_out(name, reason)
        if is_timing and comparer.result.difference:
            self.leave_out(name, "it depends on the clock")
            return True
        return not comparer.has_compared or self.check(name, comparer.result, comparer.fact)

    def streams(self, ours: Any, theirs: Any) -> bool:
        if theirs is None or ours is None:
            if self.r_stream is not None:
                self.leave_out("random state", "R has made draws, for a plot, that Python does not follow")
            self.r_stream = None
            return True
        # The word 0x80000000 is valid, and R shows it as NA.
        before, self.r_stream = self.r_stream, np.nan_to_num(theirs, nan=-(2**31)).astype(np.int32)
        if np.array_equal(before, self.r_stream) and np.array_equal(before, ours):
            return True
        if len(ours) != len(self.r_stream):
            return self.check("random state", Comparison("R uses another generator"))
        return self.check("random state", compare_streams(ours, self.r_stream), tolerance=EXACT)

    def output(self, ours: str, theirs: str, is_timing: bool) -> None:
        left, right = printed.pieces(ours), printed.pieces(theirs)
        if len(left) != len(right):
            left, right = ["".join(left)], ["".join(right)]
        results = []
        for k, texts in enumerate(zip(left, right, strict=True)):
            our_text, their_text = map(printed.without_incidentals, texts)
            result = printed.compare_text(our_text, their_text, self.tolerance)
            results.append(self.printed_value(k // 2, result) if k % 2 else result)
        difference = next((result.difference for result in results if result.difference), None)
        n_values, gap = sum(result.n_values for result in results), max(result.largest_gap for result in results)
        if difference and is_timing:
            self.leave_out("printed output", "it depends on the clock")
        elif difference or n_values:
            self.check("printed output", Comparison(difference, n_values, gap))

    def printed_value(self, position: int, text: Comparison) -> Comparison:
        """Data is judged by its value, since its text is rounded and shows row names. An object, by its text."""
        comparer, ours = self.values(position, position)
        if comparer.left_out or not comparer.has_compared or _holds_object(ours):
            return text
        if text.difference and not comparer.result.difference:
            self.note("The printed value is the same, but its text is not", f": {text.difference}")
        return comparer.result

    def files(self) -> None:
        for path in sorted(self.python_files.newly_written() | self.r_files.newly_written()):
            name = f"file {path.relative_to(self.folder) if path.is_relative_to(self.folder) else path}"
            ours, theirs = self.python_files.content(path), self.r_files.content(path)
            if path.suffix.lower() in _NOT_TEXT:
                self.leave_out(name, "pictures and R's own formats are not read")
            elif ours is None or theirs is None:
                self.check(name, Comparison(f"only {'R' if ours is None else 'Python'} wrote it"))
            else:
                texts = (content.decode(errors="backslashreplace") for content in (ours, theirs))
                left, right = map(printed.without_incidentals, texts) if self.has_sunk else texts
                self.check(name, printed.compare_text(left, right, self.tolerance))

    def check(self, name: str, result: Comparison, fact: str = "", tolerance: Close | None = None) -> bool:
        """Record a comparison. ``fact`` is the part of a model that differs."""
        causes = []
        if result.difference:
            with contextlib.suppress(StoppedError):
                defects = self.python.ask("defects", fact=fact, is_printed=name == "printed output")
                met = (one for one in defects if one.r_error in self.r_error and (name != "error" or one.r_error))
                causes = [defect.description for defect in met]
        verdict, detail = judged(result, list(dict.fromkeys(causes)))
        line = self.statements[-1].line
        shown = "" if name == "error" else str(self.tolerance if tolerance is None else tolerance)
        detail = detail.replace(str(self.python_files.root), "").replace(str(self.r_files.root), "")
        self.checks.append(Check(name, verdict, shown, result.n_values, detail, line, len(self.statements) - 1))
        return not result.difference

    def note(self, message: str, example: str = "") -> None:
        self.notes.setdefault(f"line {self.statements[-1].line}: {message}", example)

    def leave_out(self, name: str, reason: str) -> None:
        self.left_out.append((len(self.statements) - 1, f"{name}: {reason}"))


def _holds_object(x: Snapshot) -> bool:
    return isinstance(x, Object | Opaque) or (isinstance(x, Items) and any(map(_holds_object, x.items)))


def _working_folder(translation: Translation, program: list[Node]) -> Path:
    """The script's folder, unless the files that it names are only in the current one."""
    if translation.path is None:
        return Path.cwd()
    nodes = analysis.walk(program)
    texts = {node.value for node in nodes if isinstance(node, Constant) and isinstance(node.value, str)}
    folders = (translation.path.resolve().parent, Path.cwd())
    return max(folders, key=lambda folder: any(_is_file(folder, text) for text in texts))


def _is_file(folder: Path, name: str) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return not Path(name).is_absolute() and (folder / name).is_file()
    return False
