"""What a run gives: a summary, arrays with their coordinates, and tables."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._cases import InputFolder
from ._plotting import Plotting

if TYPE_CHECKING:
    import pandas
    import xarray

Table = dict[str, NDArray[Any]]


@dataclass
class Variable:
    """`values` may be a function that reads them or an index of them, until they are asked for."""

    values: NDArray[Any] | Callable[..., NDArray[Any]]
    dimensions: tuple[str, ...]
    units: str = ""
    description: str = ""


class Result(Plotting):
    """The results of a run. `result["density"]` is an array of result.h5, as a read-only NumPy array.

    `summary` is the dict of summary.json, and `case` the case as it was run. `folder` is None for a result
    in memory.
    """

    def __init__(
        self,
        summary: dict[str, Any],
        case: dict[str, Any],
        variables: Mapping[str, Variable],
        tables: Mapping[str, Table | Callable[[], Table]],
        folder: Path | None = None,
    ) -> None:
        self.summary = summary
        self.case = case
        self.folder = folder
        self._variables = dict(variables)
        self._tables = dict(tables)
        self._source: tuple[_core.Outcome, InputFolder] | None = None

    @classmethod
    def from_memory(cls, outcome: _core.Outcome, inputs: InputFolder) -> Result:
        variables = {}
        for name, (values, shape, dimensions, units, description) in outcome.arrays().items():
            variables[name] = Variable(
                _array_of(values).reshape(shape), tuple(dimensions), units, description
            )
        for variable in list(variables.values()):
            for name, size in zip(variable.dimensions, np.shape(variable.values), strict=True):  # type: ignore[arg-type]
                if name not in variables:
                    variables[name] = Variable(np.arange(size), (name,))
        tables = {
            name: {heading: _array_of(values) for heading, values in columns.items()}
            for name, columns in outcome.tables().items()
        }
        result = cls(outcome.summary(), outcome.case(), variables, tables)
        result._source = outcome, inputs
        return result

    @property
    def fingerprint(self) -> str:
        fingerprint: str = self.summary["fingerprint"]
        return fingerprint

    @property
    def tables(self) -> list[str]:
        """The names of the tables, as those of the CSV files."""
        return sorted(self._tables)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._variables))

    def __contains__(self, name: object) -> bool:
        return name in self._variables

    def __getitem__(self, name: str) -> NDArray[Any]:
        variable = self._variable(name)
        if callable(variable.values):
            variable.values = variable.values()
        variable.values.flags.writeable = False
        return variable.values

    def part(self, name: str, index: tuple[int | slice, ...]) -> NDArray[Any]:
        """`result[name][index]`, without reading the rest of a large array from its file."""
        values = self._variable(name).values
        return values(index) if callable(values) else self[name][index]

    def dimensions(self, name: str) -> tuple[str, ...]:
        """The names of an array's axes, each of which is an array of its coordinates."""
        return self._variable(name).dimensions

    def units(self, name: str) -> str:
        return self._variable(name).units

    def description(self, name: str) -> str:
        return self._variable(name).description

    def table(self, name: str | None = None) -> Table:
        """A table's columns. The name may be left out if there is one table, or for the rows of a scan."""
        if name is None and (len(self._tables) == 1 or "scan" in self._tables):
            name = "scan" if "scan" in self._tables else self.tables[0]
        if name not in self._tables:
            raise KeyError(f"name one of the tables {self.tables}")
        table = self._tables[name]
        self._tables[name] = columns = table() if callable(table) else table
        return dict(columns)

    def to_pandas(self, name: str | None = None) -> pandas.DataFrame:
        """A table as a DataFrame of its own. See `table` for the name."""
        import pandas

        return pandas.DataFrame(self.table(name))

    def to_xarray(self) -> xarray.Dataset:
        """All arrays with their coordinates and units, without copies."""
        import xarray

        variables = {}
        for name, variable in self._variables.items():
            attributes = {"units": variable.units, "long_name": variable.description}
            variables[name] = (
                variable.dimensions,
                self[name],
                {key: text for key, text in attributes.items() if text},
            )
        known = {key: self.summary[key] for key in ("fingerprint", "isobit_version") if key in self.summary}
        return xarray.decode_cf(
            xarray.Dataset(variables, attrs=known), mask_and_scale=False, decode_timedelta=False
        ).load()

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Writes a result in memory as a result folder, without pictures or a checkpoint."""
        if self._source is None:
            where = (
                f"is in {self.folder} already"
                if self.folder
                else "has been pickled; save it where it is made"
            )
            raise _core.InputError(f"this result {where}")
        outcome, inputs = self._source
        outcome.save(Path(folder), overwrite, inputs.moved_into(Path(folder), self.case))

    def __reduce__(self) -> tuple[Any, ...]:
        variables = {name: replace(variable, values=self[name]) for name, variable in self._variables.items()}
        tables = {name: self.table(name) for name in self._tables}
        return type(self), (self.summary, self.case, variables, tables, self.folder)

    def __repr__(self) -> str:
        state = self.summary.get("fingerprint") or f"at the time {self.summary['time']}"
        return f"<isobit {self.summary['solver']} result {state}; arrays {list(self)}; tables {self.tables}>"

    def _variable(self, name: str) -> Variable:
        if name not in self._variables:
            raise KeyError(f"there is no array {name!r}; there are {list(self)}, and figures are in .summary")
        return self._variables[name]


def _array_of(values: NDArray[Any] | list[str]) -> NDArray[Any]:
    return np.array(values, dtype=str) if isinstance(values, list) else values
