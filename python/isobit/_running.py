"""Runs a case to its end, or a piece at a time."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._cases import Case, InputFolder, Settings, as_array, load_case, plain_settings
from ._loading import load
from ._progress import Progress, showing
from ._result import Result

Device = Literal["auto", "cpu", "gpu"]


class RunWarning(UserWarning):
    """What the command line would print as a warning. It is also in `summary["warnings"]`."""


def _warn(message: str, level: int) -> None:
    warnings.warn(message, RunWarning, stacklevel=level + 1)


class Simulation:
    """A run in memory, to be advanced a piece at a time, and inspected or changed between pieces.

    Unless it is changed, it ends with the fingerprint of an unbroken run. The arguments are those of `run`.
    """

    def __init__(
        self,
        case: Case,
        settings: Settings | None = None,
        *,
        device: Device = "auto",
        threads: int | None = None,
    ) -> None:
        self._inputs = InputFolder()
        self._busy = threading.Lock()
        self._run = _core.Simulation(
            load_case(case, settings, self._inputs), _core.DeviceRequest(device, threads)
        )
        self._pass_on_warnings()

    @property
    def finished(self) -> bool:
        """Whether only `finish` is left to call."""
        with self._alone():
            return self._run.finished()

    @property
    def progress(self) -> float:
        """The share of the work that is done, from 0 to 1."""
        with self._alone():
            return self._run.progress()

    @property
    def time(self) -> float:
        with self._alone():
            return self._run.time()

    def advance(self, until: float | None = None, *, progress: Progress = None) -> None:
        """Goes on to the time `until`, or the case's end if that is sooner.

        Without a time, it does one piece of the work, which takes about a second at most.
        """
        with self._alone(), showing(progress) as show:
            if until is None:
                self._run.advance()
            else:
                self._run.advance_to(until, show)

    def inspect(self) -> Result:
        """The present fields and figures, and the tables so far."""
        with self._alone():
            return Result.from_memory(self._run.inspect(), self._inputs)

    def change(self, settings: Settings) -> None:
        """Goes on from the present state with other settings, such as {"parameters.T": 600}."""
        with self._alone():
            self._run.change(plain_settings(settings, self._inputs))
            self._pass_on_warnings()

    def replace(self, **fields: ArrayLike) -> None:
        """Replaces fields of the present state, which are named and shaped as `inspect` gives them."""
        with self._alone():
            for name, values in fields.items():
                self._run.replace(name, as_array(values).astype(np.float64, "C", "same_kind", copy=False))

    def finish(self, *, progress: Progress = None) -> Result:
        """Does the rest of the run, and ends the simulation."""
        with self._alone(), showing(progress) as show:
            result = Result.from_memory(self._run.finish(show), self._inputs)
        self._pass_on_warnings()
        return result

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise RuntimeError("the simulation is in the middle of another call")
        try:
            yield
        finally:
            self._busy.release()

    def _pass_on_warnings(self) -> None:
        for message in self._run.take_warnings():
            _warn(message, 3)


def run(
    case: Case,
    settings: Settings | None = None,
    *,
    device: Device = "auto",
    threads: int | None = None,
    output: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    progress: Progress = None,
) -> Result:
    """Runs a case file, another program's deck, or a dict with the keys of a case file.

    `settings` maps dotted keys to values, as `--set` does. Results stay in memory unless `output` names a
    folder, which then also gets checkpoints. `progress` is shown on a terminal and in a notebook; give True,
    False, or a function of the share that is done.
    """
    if output is None:
        if resume or overwrite:
            raise _core.InputError("resume and overwrite need a folder; give output=")
        return Simulation(case, settings, device=device, threads=threads).finish(progress=progress)
    root = load_case(case, settings, InputFolder(Path(output)))
    request = _core.DeviceRequest(device, threads)
    with showing(progress) as show:
        _core.run_into_folder(
            root, request, Path(output), overwrite, resume, show, lambda text: _warn(text, 3)
        )
    return load(output)


def check(
    case: Case, settings: Settings | None = None, *, device: Device = "auto", threads: int | None = None
) -> dict[str, Any]:
    """Validates a case, and says what would run, on which device and with how much memory."""
    inputs = InputFolder()
    return _core.check(load_case(case, settings, inputs), _core.DeviceRequest(device, threads))


def read(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A case file or deck as a dict, to be edited and run. Its paths start from the working folder."""

    def rebased(tree: Any, name: str) -> Any:
        if isinstance(tree, dict):
            return {key: rebased(value, key) for key, value in tree.items()}
        if isinstance(tree, list):
            return [rebased(item, name) for item in tree]
        return str(Path(path).parent / tree) if name in ("file", "result") and isinstance(tree, str) else tree

    case: dict[str, Any] = rebased(_core.load(Path(path), {}).tree(), "")
    return case
