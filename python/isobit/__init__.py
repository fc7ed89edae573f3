"""Simulation on lattices and grids, with the same bits on every machine."""

import os

from . import _native  # noqa: F401 (first, to explain why _core cannot be loaded)

# isort: split
from . import _core
from ._arithmetic import (
    acos,
    asin,
    atan,
    atan2,
    cbrt,
    cos,
    cosh,
    dot,
    erf,
    exp,
    exp2,
    expm1,
    hypot,
    log,
    log1p,
    log2,
    log10,
    pow,
    sin,
    sinh,
    sum,
    tan,
    tanh,
)
from ._comparing import Comparison, compare
from ._core import InputError, RunError
from ._examples import example, examples
from ._loading import load
from ._modes import Modes, modes
from ._result import Result
from ._running import RunWarning, Simulation, check, read, run

__version__ = _core.version
__all__ = [
    "Comparison",
    "InputError",
    "Modes",
    "Result",
    "RunError",
    "RunWarning",
    "Simulation",
    "acos",
    "asin",
    "atan",
    "atan2",
    "cbrt",
    "check",
    "compare",
    "cos",
    "cosh",
    "dot",
    "erf",
    "example",
    "examples",
    "exp",
    "exp2",
    "expm1",
    "hypot",
    "load",
    "log",
    "log1p",
    "log2",
    "log10",
    "modes",
    "pow",
    "read",
    "run",
    "sin",
    "sinh",
    "sum",
    "tan",
    "tanh",
]

# A forked process, as in `multiprocessing`, would wait for ever for the threads that its parent had.
os.register_at_fork(before=_core.release_threads)
