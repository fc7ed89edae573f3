"""Turns a case with NumPy arrays and paths in it into the plain tree that a case file would give."""

import hashlib
import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Case = str | os.PathLike[str] | Mapping[str, Any]
Settings = Mapping[str, Any]


class InputFolder:
    """Holds a case's arrays as .npy files: in a result folder, or else for as long as this object lives."""

    def __init__(self, results: Path | None = None) -> None:
        self.path = None if results is None else results.absolute() / "inputs"
        self._is_temporary = results is None
        self._count = 0

    def add(self, array: NDArray[Any]) -> str:
        if self.path is None:
            self.path = Path(tempfile.mkdtemp(prefix="isobit-"))
            weakref.finalize(self, _remove_if_owner, self.path, os.getpid())
        self.path.mkdir(parents=True, exist_ok=True)
        self._count += 1
        # A resumed run must find the same names, and no run may spoil another's inputs.
        path = self.path / f"{self._count if self._is_temporary else _digest(array)}.npy"
        if not path.exists():
            draft = path.with_suffix(f".{os.getpid()}.npy")
            np.save(draft, array)
            draft.replace(path)
        return str(path)

    def moved_into(self, results: Path, tree: Any) -> Any:
        """A case that names copies of these files in a result folder."""
        if isinstance(tree, dict):
            return {key: self.moved_into(results, value) for key, value in tree.items()}
        if isinstance(tree, list):
            return [self.moved_into(results, item) for item in tree]
        if isinstance(tree, str) and self.path is not None and tree.startswith(f"{self.path}/"):
            return InputFolder(results).add(np.load(tree, mmap_mode="r"))
        return tree


def _remove_if_owner(path: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)


def _digest(array: NDArray[Any]) -> str:
    digest = hashlib.sha256(f"{array.dtype}{array.shape}".encode())
    digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]


def is_masked(value: Any) -> bool:
    """Leaves numpy.ma alone for plain arrays, as importing it takes 30 ms."""
    return hasattr(value, "mask") and bool(np.ma.is_masked(value))


def as_array(value: Any) -> NDArray[Any]:
    """Masked values, as netCDF4 gives for gaps, become NaN."""
    return np.ma.filled(value.astype(float), np.nan) if is_masked(value) else np.asarray(value)


def _is_array(value: Any) -> bool:
    return hasattr(value, "__array__") and np.ndim(value) > 0


def _map_text(key: str, rows: Any) -> str:
    names = np.atleast_2d(rows)
    if is_masked(names) and names.dtype.kind in "UiuO":
        names = np.ma.filled(names.astype(object), ".")
    if names.ndim != 2 or names.dtype.kind not in "UiuO":
        raise _core.InputError(f"{key}: a map must be rows of names, or of integers that are names")
    if any(len(name.split()) != 1 for name in set(map(str, names.flat))):
        raise _core.InputError(f'{key}: each name in a map must be one word; "." stands for nothing')
    return "\n".join(" ".join(map(str, row)) for row in names)


class _Flattener:
    def __init__(self, inputs: InputFolder) -> None:
        self._inputs = inputs

    def table(self, table: Mapping[Any, Any], parent: str = "", *, dotted: bool = False) -> dict[str, Any]:
        """None leaves a key out. With `dotted`, keys are paths, as in settings."""
        plain: dict[str, Any] = {}
        for given, value in table.items():
            if value is None:
                if dotted:
                    raise _core.InputError(f"{given}: a setting needs a value, not None")
                continue
            key = str(given)
            stem, _, name = key.rpartition(".") if dotted else ("", "", key)
            prefix = key.removesuffix(name)
            owner = stem.rpartition(".")[2] or parent
            if name == "map" and owner == "geometry" and np.ndim(value) == 3:
                layers = [f"layer_{index}" for index in range(len(value))]
                plain[prefix + "maps"] = {
                    one: _map_text(key, rows) for one, rows in zip(layers, value, strict=True)
                }
                plain[prefix + "layers"] = layers
            elif (name, owner) == ("lattice", "start") and np.ndim(value) > 0:
                plain |= self._lattice(as_array(value), prefix, has_species=prefix + "species" in table)
            else:
                plain[key] = self._entry(name, owner, value, has_units=prefix + "units" in table)
        return plain

    def _lattice(self, sites: NDArray[Any], prefix: str, *, has_species: bool) -> dict[str, Any]:
        if sites.dtype.kind not in "USO":
            return {prefix + "lattice": {"file": self._inputs.add(sites)}}
        if has_species:
            raise _core.InputError("start.species: start.lattice holds names already; leave this out")
        names, numbers = np.unique(sites.astype(str), return_inverse=True)
        file = self._inputs.add(numbers.reshape(sites.shape))
        return {prefix + "lattice": {"file": file}, prefix + "species": names.tolist()}

    def _entry(self, name: str, owner: str, value: Any, *, has_units: bool) -> Any:
        if (name == "map" or owner == "maps") and (_is_array(value) or isinstance(value, list | tuple)):
            return _map_text(name, value)
        if not _is_array(value):
            return self._value(value, name)
        if name == "file":
            return self._inputs.add(as_array(value))
        if name == "initial":
            return {"file": self._inputs.add(as_array(value))}
        if name in ("u", "v", "w") and owner in ("velocity", "flow"):
            return {"file": self._inputs.add(as_array(value))} | ({} if has_units else {"units": "1"})
        return self._value(value, name)

    def _value(self, value: Any, name: str) -> Any:
        if isinstance(value, Mapping):
            return self.table(value, name)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if hasattr(value, "__array__"):
            return as_array(value).tolist()
        if isinstance(value, list | tuple | range):
            return [self._value(item, name) for item in value]
        return value


def plain_settings(settings: Settings | None, inputs: InputFolder) -> dict[str, Any]:
    return _Flattener(inputs).table(settings or {}, dotted=True)


def load_case(case: Case, settings: Settings | None, inputs: InputFolder) -> _core.Case:
    source = _Flattener(inputs).table(case) if isinstance(case, Mapping) else Path(case)
    return _core.load(source, plain_settings(settings, inputs))
