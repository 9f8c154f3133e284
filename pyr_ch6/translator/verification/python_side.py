"""The process that runs a translation, one statement at a time, without R and inside its scratch folder."""

import ast
import builtins
import contextlib
import importlib
import io
import os
import pickle
import sys
import tempfile
import time
import warnings
import weakref
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from pyr_ch6 import rbase
from pyr_ch6.bridge.session import SESSION
from pyr_ch6.bridge.worker import serve
from pyr_ch6.core.model import Model
from pyr_ch6.core.training import Training
from pyr_ch6.core.twin import Close, Defect
from pyr_ch6.rbase.core.values import is_atomic, is_frame, is_list
from pyr_ch6.rbase.graphics import pages
from pyr_ch6.rbase.language import NotTranslatedError
from pyr_ch6.rmath.draws import set_seed
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.runtime import files
from pyr_ch6.runtime.arrays import Codes
from pyr_ch6.runtime.cache import cache_root
from pyr_ch6.runtime.errors import RUnavailableError
from pyr_ch6.translator.verification.printed import CLOSING, MOST_SHOWN, OPENING
from pyr_ch6.translator.verification.scratch import Scratch
from pyr_ch6.translator.verification.snapshots import Opaque, Snapshot, snapshot
from pyr_ch6.workflow import fitting

_QUICK_SECONDS = 0.002
_MOST_MODELS = 20  # A loop may fit thousands, and each holds its data.
_WRITING = os.O_WRONLY | os.O_RDWR


class Outcome(NamedTuple):
    """What one statement did. ``tolerances`` are those of the models that it fitted, with reasons."""

    error: str | None
    is_untranslated: bool
    has_quit: bool
    printed: str
    defined: set[str]
    changed: set[str]
    stream: Codes | None
    has_drawn: bool
    tolerances: dict[str, Close]


class _Seen(NamedTuple):
    value: Any
    digest: int | None
    is_quick: bool


class Run:
    def __init__(
        self, root: Path, folder: Path, here: Path, inputs: Mapping[str, bytes], names: set[str], seed: int
    ) -> None:
        self.scratch, self.names = Scratch(root), names
        for name, content in inputs.items():
            self.scratch.provide(here / name, content)
        self.variables: dict[str, Any] = {
            "__name__": "__main__",
            "__file__": str(self.scratch.placed(here) / "translation.py"),
        }
        self.seen: dict[str, _Seen] = {}
        self.shown: list[Any] = []
        self.canvas: list[Any] = []  # How much has been drawn on each device.
        self.console, self.is_printing = io.StringIO(), False
        self.stdout: Any = self.console  # Until the script calls sink().
        self.trainings: weakref.WeakKeyDictionary[Model[Any], Training] = weakref.WeakKeyDictionary()
        # The models that the current statement names, fits or asks: the cross-check's steps, and any new rows.
        self.used: dict[Model[Any], tuple[set[str], Any]] = {}
        os.chdir(self.scratch.placed(folder))
        _confine(self.scratch)
        self._watch()
        set_seed(seed, "Rejection")

    def _watch(self) -> None:
        train, predicted_value = fitting.train, Model.predicted_value

        def training(spec: Any, data: Training, *others: Any, **options: Any) -> Any:
            model = train(spec, data, *others, **options)
            self.trainings[model] = data
            self._use(model, "fit", "random stream after fit")
            return model

        def predicting(model: Model[Any], table: Any, type: str, *others: Any, **options: Any) -> Any:
            self._use(model, f"predict {type}", "random stream after predict", rows=table)
            return predicted_value(model, table, type, *others, **options)

        fitting.train, Model.predicted_value = training, predicting  # type: ignore[assignment, method-assign]
        rbase.show = self._marking(rbase.show)
        self.variables["print"] = self._marking(builtins.print)

    def _use(self, model: Model[Any], *steps: str, rows: Any = None) -> None:
        known, earlier_rows = self.used.get(model, (set(), None))
        self.used[model] = known.union(steps), earlier_rows if rows is None else rows
        if len(self.used) > _MOST_MODELS:
            del self.used[next(iter(self.used))]

    def _marking(self, printer: Callable[..., Any]) -> Callable[..., Any]:
        def marked(*values: Any, **options: Any) -> Any:
            if not values or self.is_printing or sys.stdout is not self.console or len(self.shown) >= MOST_SHOWN:
                return printer(*values, **options)
            self.shown.append(values[0])
            self.is_printing = True
            self.console.write(OPENING)
            try:
                return printer(*values, **options)
            finally:
                self.is_printing = False
                self.console.write(CLOSING)

        return marked

    def step(self, code: str, is_last: bool) -> Outcome:
        self.shown, self.used = [], {}
        self.console.seek(0)
        self.console.truncate()
        failure: BaseException | None = None
        may_mutate = is_last
        try:
            with contextlib.redirect_stdout(self.stdout), warnings.catch_warnings(action="ignore"):
                tree = ast.parse(code)
                may_mutate = may_mutate or any(map(self._may_mutate, ast.walk(tree)))
                for node in ast.walk(tree):
                    if isinstance(node, ast.Name) and isinstance(model := self.variables.get(node.id), Model):
                        self._use(model)
                exec(compile(tree, "<translation>", "exec"), self.variables)
                self.stdout = sys.stdout
        except (Exception, SystemExit) as error:
            failure = error
        canvas, self.canvas = self.canvas, [device.n_calls for device in pages.DEVICES]
        return Outcome(
            error=f"{type(failure).__name__}: {failure}" if isinstance(failure, Exception) else None,
            is_untranslated=isinstance(failure, NotTranslatedError),
            has_quit=isinstance(failure, SystemExit),
            printed=self.console.getvalue(),
            defined=self.names & self.variables.keys(),
            changed=set(self._changed(may_mutate)),
            stream=None if shared_stream().lost_because else shared_stream().random_seed,
            has_drawn=canvas != self.canvas,
            tolerances=dict(self._tolerances()),
        )

    def _may_mutate(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Name):
            return getattr(self.variables.get(node.id), "__globals__", None) is self.variables
        is_part = isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load)
        return is_part or isinstance(node, ast.AugAssign)

    def _changed(self, may_mutate: bool) -> Iterator[str]:
        """A large value is read again only after code that could have changed it in place."""
        for name in self.names & self.variables.keys():
            value, before = self.variables[name], self.seen.get(name)
            if before is None or before.value is not value or before.is_quick or may_mutate:
                started = time.process_time()
                digest = _digest(value)
                self.seen[name] = _Seen(value, digest, time.process_time() - started < _QUICK_SECONDS)
                if before is None or before.value is not value or before.digest != digest:
                    yield name

    def _tolerances(self) -> Iterator[tuple[str, Close]]:
        for model in self.used:
            if imprecision := model.imprecision():
                yield imprecision
            if model.spec.twin is not None:
                yield f"The predictions of {model.spec.name} match R's only to rounding", model.spec.twin.predictions

    def describe(self, name: str | int) -> Snapshot:
        """A variable, or by its position a value that the statement printed."""
        value = self.variables[name] if isinstance(name, str) else self.shown[name]
        stream = shared_stream().random_seed
        try:
            with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
                return snapshot(value)
        except Exception as error:
            return Opaque(f"{type(value).__name__} that cannot be read ({error})", None)
        finally:
            if (shared_stream().random_seed != stream).any():  # Restoring forgets the draws that R has not saved.
                shared_stream().restore(stream)

    def defects(self, fact: str, is_printed: bool) -> list[Defect]:
        """The known defects of R's that would explain a difference in the last statement, or in a model's fact."""
        explaining = []
        for model, (done, rows) in self.used.items():
            steps = {fact} if fact else done | ({"print text", "summary text"} if is_printed else set())
            with contextlib.suppress(Exception):
                met = model.spec.r_defects(self.trainings[model]) if model in self.trainings else []
                met += [] if rows is None else model.r_defects_on(model.blueprint.encode(rows))
                explaining += [defect for defect in met if any(step.startswith(defect.steps) for step in steps)]
        return explaining


def _digest(value: Any) -> int | None:
    """A checksum of anything that can change in place."""
    if is_list(value):
        return hash(tuple((key, id(item), _digest(item)) for key, item in _items(value)))
    if not (is_frame(value) or is_atomic(value)) or isinstance(value, str | int | float):
        return None
    try:
        parts: list[Any] = []
        # Without a memo, the bytes do not depend on which strings happen to be shared.
        pickler = pickle.Pickler(stream := io.BytesIO(), protocol=5, buffer_callback=parts.append)
        pickler.fast = True
        pickler.dump(value)
    except Exception:
        return None
    return hash((zlib.crc32(stream.getbuffer()), *(zlib.crc32(part.raw()) for part in parts)))


def _items(value: Any) -> Any:
    return value.items() if isinstance(value, dict) else enumerate(value)


def _without_r(*_: Any) -> NoReturn:
    raise RUnavailableError("A translation must run without R.")


def _confine(scratch: Scratch) -> None:
    """Lead the script's paths into the scratch folder, refuse any other write, and put R out of reach."""
    caches = [cache_root().resolve(), Path(tempfile.gettempdir()).resolve(), Path(os.devnull)]
    change_folder = os.chdir

    def is_allowed(path: Path) -> bool:
        whole = path.resolve()
        is_cache = "matplotlib" in whole.parent.name or ".pyc" in whole.name
        return is_cache or any(whole.is_relative_to(folder) for folder in (scratch.root, *caches))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.remove", "os.rename"):
            for name in arguments[: 1 + (event == "os.rename")]:
                if isinstance(name, int):
                    continue
                path = Path(os.fsdecode(name))
                if scratch.holds(path.absolute()):
                    scratch.placed(path)
                if (event != "open" or arguments[2] & _WRITING) and not is_allowed(path):
                    raise PermissionError(f"While it is verified, a script cannot write {str(path)!r}.")
        elif event in ("os.scandir", "os.listdir") and not isinstance(arguments[0], int):
            if scratch.holds(folder := Path(os.fsdecode(arguments[0] or ".")).absolute()):
                scratch.list_folder(folder)
        elif event == "os.system" or (event == "subprocess.Popen" and Path(arguments[0]).stem in ("R", "Rscript")):
            _without_r()

    files.redirect = scratch.placed
    pages.usual_device = pages.Device
    os.chdir = lambda path: change_folder(scratch.placed(Path(path)))  # type: ignore[arg-type]
    rbase.getwd = lambda: scratch.real(Path.cwd()).as_posix()
    SESSION.exchange = _without_r  # type: ignore[method-assign, assignment]
    sys.modules["rpy2"] = None  # type: ignore[assignment]
    sys.addaudithook(audit)


def _start() -> Callable[[Any], Any]:
    runs: list[Run] = []

    def answer(request: tuple[str, dict[str, Any]]) -> Any:
        entry, arguments = request
        if entry == "begin":
            return runs.append(Run(**arguments))
        if entry == "loaded":
            return list(sys.modules)
        if entry == "load":
            for module in arguments["packages"]:
                with contextlib.suppress(Exception):
                    importlib.import_module(module)
            return None
        return getattr(runs[0], entry)(**arguments)

    return answer


def main() -> None:
    serve(_start)
