"""Says whether two results are equal, and if not, where and by how much."""

import math
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._cases import as_array
from ._result import Result

Side = Result | str | os.PathLike[str] | ArrayLike


@dataclass(frozen=True, repr=False)
class Comparison:
    """True if the sides are equal or within the tolerance. It prints as `isobit compare` does."""

    equal: bool
    passes: bool
    text: str
    report: dict[str, Any] = field(hash=False)

    def __bool__(self) -> bool:
        return self.passes

    def __repr__(self) -> str:
        return self.text


def _path_of(side: Side, scratch: Path) -> Path:
    if isinstance(side, str | os.PathLike):
        return Path(side)
    if isinstance(side, Result):
        if side.folder is None:
            side.save(scratch)
        return side.folder or scratch
    np.save(scratch.with_suffix(".npy"), as_array(side))
    return scratch.with_suffix(".npy")


def compare(
    left: Side,
    right: Side,
    *,
    ulps: float | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    scale_tol: float | None = None,
    ignore: Sequence[str] = (),
) -> Comparison:
    """Compares two results, folders, files or arrays. The options are those of `isobit compare`."""
    if not all(bound is None or 0 <= bound < math.inf for bound in (ulps, rtol, atol, scale_tol)):
        raise _core.InputError("a tolerance must be a finite number, zero or more")
    patterns = [ignore] if isinstance(ignore, str) else list(ignore)
    with tempfile.TemporaryDirectory(prefix="isobit-") as scratch:
        paths = _path_of(left, Path(scratch, "left")), _path_of(right, Path(scratch, "right"))
        return Comparison(*_core.compare(*paths, ulps, rtol, atol, scale_tol, patterns))
