"""Reads a result folder."""

import csv
import json
import os
import re
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._result import Result, Table, Variable

# Larger arrays wait in the open file until they are asked for.
_MOST_EAGER_BYTES = 1 << 22
_TEXT_COLUMNS = ("fingerprint", "quantity", "warnings")
_NUMBERS = re.compile(r"[-+.\deinf]*")


def load(folder: str | os.PathLike[str]) -> Result:
    """The result in a folder that `isobit run` or `isobit.run` has written."""
    import h5py

    path = Path(folder)
    try:
        summary = json.loads((path / "summary.json").read_bytes())
        if summary["format_version"] > _core.format_version:
            raise _core.InputError(
                f"{path}: has the newer format {summary['format_version']}; upgrade isobit"
            )
        file = h5py.File(path / "result.h5", locking=False)
        case = tomllib.loads(file.attrs["case"])
        texts = {name[:-4]: (path / name).read_bytes() for name in summary["files"] if name.endswith(".csv")}
    except (OSError, KeyError, TypeError, json.JSONDecodeError) as error:
        unfinished = (path / "isobit-unfinished").exists()
        reason = "holds an unfinished run; resume it" if unfinished else f"holds no whole result: {error}"
        raise _core.InputError(f"{path}: {reason}") from None
    variables = {name: _variable(name, dataset) for name, dataset in file.items()}
    return Result(
        summary, case, variables, {name: partial(_table, text) for name, text in texts.items()}, path
    )


def _variable(name: str, dataset: Any) -> Variable:
    def read(index: tuple[int | slice, ...] = ()) -> NDArray[Any]:
        return (
            np.array(dataset.asstr()[index], dtype=str)
            if dataset.dtype.kind == "O"
            else np.asarray(dataset[index])
        )

    dimensions = (name,) if dataset.is_scale else tuple(axis.keys()[0] for axis in dataset.dims)
    values = read if dataset.nbytes > _MOST_EAGER_BYTES else read()
    return Variable(values, dimensions, dataset.attrs.get("units", ""), dataset.attrs.get("long_name", ""))


def _text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith(tuple("'" + start for start in "=+-@\t\r")) else cell


def _column(heading: str, cells: list[str]) -> NDArray[Any]:
    if heading not in _TEXT_COLUMNS and _NUMBERS.fullmatch("".join(cells)):
        try:
            return np.array([cell or "nan" for cell in cells], dtype=np.float64)
        except ValueError:
            pass
    return np.array([_text(cell) for cell in cells], dtype=str)


def _table(text: bytes) -> Table:
    headings, *rows = csv.reader(line.decode() for line in text.splitlines(keepends=True))
    return {
        _text(heading): _column(heading, [row[index] for row in rows])
        for index, heading in enumerate(headings)
    }
