"""The bundled examples."""

import os
from pathlib import Path

from . import _core


def examples() -> dict[str, str]:
    """The name of each bundled example, with a line about it."""
    return _core.examples()


def example(name: str, folder: str | os.PathLike[str] = ".") -> Path:
    """Writes a bundled example into `folder`, and returns its path, which `run` takes.

    An unchanged copy is left as it is. Anything else of that name raises InputError, and is never replaced.
    """
    return _core.write_example(name, Path(folder))
