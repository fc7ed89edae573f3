"""Says how far each approximate update mode of a surface is from the exact one."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

from . import _core
from ._cases import Case, InputFolder, Settings, load_case
from ._plotting import Plotting
from ._progress import Progress, showing
from ._running import Device, RunWarning


@dataclass(repr=False)
class Modes(Plotting):
    """`summary` is what `isobit modes --json` prints."""

    summary: dict[str, Any]

    def __repr__(self) -> str:
        return f"<isobit comparison of the modes {list(self.summary['modes'])}>"


def modes(
    case: Case,
    settings: Settings | None = None,
    *,
    tolerance: float = 0.001,
    confidence: float = 0.99,
    most_runs: int = 4096,
    device: Device = "auto",
    threads: int | None = None,
    progress: Progress = None,
) -> Modes:
    """Runs every mode that applies, until its means are known to `tolerance` at `confidence`.

    It warns of a mode for which `most_runs` are not enough. The other arguments are those of `run`.
    """
    inputs = InputFolder()
    root, request = load_case(case, settings, inputs), _core.DeviceRequest(device, threads)
    with showing(progress) as show:
        summary = _core.modes(root, request, tolerance, confidence, most_runs, show)
    if unsettled := [name for name, mode in summary["modes"].items() if not mode["converged"]]:
        message = f"{', '.join(unsettled)} did not reach the tolerance; raise most_runs or tolerance"
        warnings.warn(message, RunWarning, stacklevel=2)
    return Modes(summary)
