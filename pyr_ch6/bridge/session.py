"""Talk to the worker process. A crash or Ctrl-C ends the worker, and the next call starts another."""

import atexit
import contextlib
import os
import pickle
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from pyr_ch6.bridge.locate import find_installation
from pyr_ch6.bridge.wire import Wire, from_wire, to_wire
from pyr_ch6.runtime.errors import RError, RUnavailableError, RWarning, warn
from pyr_ch6.runtime.files import r_half
from pyr_ch6.runtime.threads import Progress

_ONLY_FOR_OLD_R_ON_CONDA = ("adabag",)  # Installing it from there would downgrade R.


class Worker:
    """One process that answers requests, as ``worker.serve`` does."""

    def __init__(self, command: Sequence[str | Path], environment: dict[str, str]) -> None:
        # R's temporary files go here too, so that they are removed even if it is killed.
        self._folder = Path(tempfile.mkdtemp(prefix="pyr_ch6-"))
        with (self._folder / "log").open("wb") as log:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=environment | {"TMPDIR": str(self._folder)},
                start_new_session=True,  # Ctrl-C is for Python to handle.
            )
        self._is_ready = False

    @classmethod
    def of_r(cls, script: str) -> "Worker":
        """R, answering with the function that a file in R/bridge gives."""
        installation = find_installation()
        command: list[str | Path] = [
            installation.python,
            "-P",
            Path(__file__).with_name("worker.py"),
            r_half() / script,
        ]
        return cls(command, installation.environment())

    @property
    def last_words(self) -> str:
        return "\n".join((self._folder / "log").read_text(errors="replace").strip().splitlines()[-8:])

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def exchange(self, request: Any) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        try:
            if not self._is_ready:
                pickle.load(replies)
                self._is_ready = True
            pickle.dump(request, requests, protocol=5)
            requests.flush()
            reply = pickle.load(replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(1)  # For its own exit status.
            self.kill()
            said = self.last_words
            if not self._is_ready:
                raise RUnavailableError(f"R could not start. Run 'pyr-ch6 doctor'. It said:\n{said}") from None
            raise RError(
                f"R stopped (exit status {self._process.returncode}); the next call restarts it.\n{said}".strip()
            ) from None
        return reply

    def kill(self) -> None:
        if self.is_alive and hasattr(os, "killpg"):
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)  # With any copy of itself.
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                pipe.close() if pipe else None
        shutil.rmtree(self._folder, ignore_errors=True)


class Session:
    """Lets one thread at a time use the worker, which keeps nothing between requests, so losing it loses nothing."""

    def __init__(self) -> None:
        self.forget_worker()

    def forget_worker(self) -> None:
        self._lock = threading.Lock()
        self._worker: Worker | None = None

    def exchange(self, request: Wire) -> Wire:
        with self._lock, ThreadPoolExecutor(1) as pool, Progress("R is working", None) as progress:
            if self._worker is None or not self._worker.is_alive:
                self.close()
                self._worker = Worker.of_r("bridge.R")
            try:
                reply, started = pool.submit(self._worker.exchange, request), time.monotonic()
                while wait([reply], timeout=0.2).not_done:
                    progress.show(int(time.monotonic() - started))
                answer: Wire = reply.result()
                return answer
            except BaseException:
                self._worker.kill()
                raise

    def close(self) -> None:
        if self._worker is not None:
            self._worker.close()
            self._worker = None


SESSION = Session()
atexit.register(SESSION.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=SESSION.forget_worker)


def call_r(entry: str, /, **arguments: Any) -> Any:
    """Call one of the entry points in R/bridge/bridge.R. R's warnings become Python's."""
    reply = from_wire(SESSION.exchange(to_wire({"entry": entry, "arguments": arguments})))
    for message in dict.fromkeys(reply["warnings"]):
        warn(message, RWarning)
    if reply["missing_package"]:
        package = reply["missing_package"][0]
        raise RUnavailableError(f"The R package {package} is not installed. {how_to_install([package])}")
    if reply["error"]:
        raise RError(f"R: {reply['error'][0]}")
    return reply["value"]


def how_to_install(packages: list[str]) -> str:
    in_r = ", ".join(f'"{name}"' for name in packages)
    in_conda = " ".join(f"r-{name.lower()}" for name in packages if name not in _ONLY_FOR_OLD_R_ON_CONDA)
    with_conda = f"; with conda, run: conda install -c conda-forge {in_conda}" if in_conda else ""
    return f"In R, run install.packages(c({in_r})){with_conda}"
