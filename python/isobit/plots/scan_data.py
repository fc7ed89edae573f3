"""A scan's settings and quantities, as its plots need them."""

import fnmatch
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import InputError
from .._result import Result
from .style import Array, Names, chosen, is_geometric, labelled, plain
from .surface import rate_units

_HEADLINES = ("search", "peak_power.relative", "drift_reactivity_pcm", "k_eff", "*error.l1", "*.max", "max")
_LABELS = {
    "k_eff": r"$k_\mathrm{eff}$",
    "peak_power.relative": "peak relative power",
    "peak_power.watts": "peak power (W)",
    "peak_power.time": "time of the peak (s)",
    "error.l1": "relative $L_1$ error",
    "error.l2": "relative $L_2$ error",
    "error.linf": r"relative $L_\infty$ error",
}
_FAMILIES = {"mean_coverage": "mean coverage", "coverage": "final coverage", "selectivity": "selectivity"}


@dataclass
class Setting:
    name: str
    values: Array
    units: str = ""

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind in "fiu"

    @property
    def order(self) -> Array:
        """The places of its values along an axis: numbers rise, and one that is repeated counts once."""
        return (
            np.unique(self.values, return_index=True)[1] if self.is_numeric else np.arange(len(self.values))
        )

    @property
    def is_logarithmic(self) -> bool:
        return self.is_numeric and is_geometric(self.values[self.order])

    @property
    def label(self) -> str:
        return labelled(plain(self.name), self.units)

    def text(self, place: int) -> str:
        return f"{self.values[place]:.6g}" if self.is_numeric else plain(self.values[place])

    def place_of(self, value: Any) -> int:
        """Numbers need agree to only three digits, since those of a range may have fourteen."""
        if self.is_numeric and isinstance(value, int | float | np.number):
            place = int(np.abs(self.values - value).argmin())
            if np.isclose(self.values[place], value, rtol=1e-3, atol=0):
                return place
        elif (text := str(value).lower() if isinstance(value, bool) else str(value)) in self.values.tolist():
            return int(self.values.tolist().index(text))
        known = ", ".join(self.text(place) for place in self.order)
        raise InputError(f"{self.name} was not scanned at {value!r}; its values are {known}")


class Scan:
    """With replicas, quantities are means over them. If nothing else varies, they are its one setting."""

    def __init__(self, result: Result) -> None:
        self._result = result
        axes = [axis for axis in result.dimensions("scan")[1:] if axis != "replica"]
        names = [result.description(axis) for axis in axes]
        self.settings = [
            Setting(name, result[axis], self._units(name)) for name, axis in zip(names, axes, strict=True)
        ]
        self._has_means = "replica" in result.dimensions("scan") and bool(self.varying)
        if "replica" in result.dimensions("scan") and not self._has_means:
            self.settings.append(Setting("replica", result["replica"]))
        self._shape = tuple(len(setting.values) for setting in self.settings)
        self._columns = result["quantity"].tolist()
        values = [name for name in self._columns if not name.endswith(".error")]
        self.quantities = [name.removesuffix(".value") for name in values]

    @property
    def varying(self) -> list[Setting]:
        return [setting for setting in self.settings if len(setting.values) > 1]

    def setting(self, name: str) -> Setting:
        names = [setting.name for setting in self.settings]
        return self.settings[names.index(chosen(name, names, "scanned setting")[0])]

    def values(self, quantity: str) -> tuple[Array, Array]:
        """The values and their errors, with an axis for each setting. What is absent is NaN."""
        if self._has_means:
            table = self._result.table("means")
            values, errors = table[f"{quantity}.value"], table[f"{quantity}.error"]
            return values.reshape(self._shape), errors.reshape(self._shape)
        return self._column(f"{quantity}.value", quantity), self._column(f"{quantity}.error")

    def failures(self) -> Array:
        """Where a run failed, at least one of its replicas."""
        failed = self._result.table("scan")["status"] == "failed"
        return np.asarray(failed.reshape(*self._shape, -1).any(axis=-1))

    def named(self, wanted: Names) -> list[str]:
        """The quantities with those names. A family's name, such as "tof", stands for its members."""
        if wanted is None:
            return self._headline()
        found: list[str] = []
        for name in [wanted] if isinstance(wanted, str) else wanted:
            stem = name.removesuffix(".value")
            family = [one for one in self.quantities if one.startswith(stem + ".") and one != f"{stem}.empty"]
            found += family if family and stem not in self.quantities else [stem]
        return chosen(found, self.quantities, "quantity")

    def words(self, quantity: str) -> tuple[str, str, str]:
        """The name of a quantity's family, its own name in that, and its units."""
        family, _, member = quantity.partition(".")
        if family == "tof":
            return "TOF", plain(member), rate_units(self._result)
        if family in _FAMILIES:
            return _FAMILIES[family], plain(member), ""
        if family == "desorption" and member.endswith(".peak_temperature"):
            return "peak temperature", plain(member.removesuffix(".peak_temperature")), "K"
        if family.endswith("_pcm"):
            return family.removesuffix("_pcm").replace("_", " "), plain(member), "pcm"
        if quantity == "search":
            parameter = self._result.case["search"]["parameter"]
            return f"{plain(parameter)} found", "", self._units(parameter)
        return _LABELS.get(quantity, plain(quantity)), "", ""

    def label(self, quantity: str) -> str:
        family, member, units = self.words(quantity)
        return labelled(f"{family} of {member}" if member else family, units)

    def cut(self, shown: list[Setting], at: Mapping[str, Any] | None) -> tuple[tuple[Any, ...], list[str]]:
        """An index that gives the shown settings as axes, and the values at which others are held."""
        places = {name: self.setting(name).place_of(value) for name, value in (at or {}).items()}
        grids = dict(zip((one.name for one in shown), np.ix_(*(one.order for one in shown)), strict=True))
        for name in places.keys() & grids.keys():
            raise InputError(f"{name} is both an axis of the plot and held by at=")
        notes = []
        for one in self.settings:
            if one.name not in grids:
                place = places.setdefault(one.name, int(one.order[(len(one.order) - 1) // 2]))
                notes.append(f"{plain(one.name)} = {one.text(place)} {one.units}".rstrip())
        return tuple((places | grids)[one.name] for one in self.settings), notes

    def _column(self, *names: str) -> Array:
        for name in names:
            if name in self._columns:
                return self._result.part("scan", (self._columns.index(name),))
        return np.full(self._shape, np.nan)

    def _units(self, name: str) -> str:
        conditions = self._result.case.get("conditions", {})
        if name in ("conditions.temperature", conditions.get("temperature")):
            return "K"
        gases = self._result.case.get("gas", {}).items()
        pressures = [(f"gas.{gas}.pressure", table.get("pressure")) for gas, table in gases]
        if "temperature" in conditions and any(name in ways for ways in pressures):
            return "bar"
        return "cm" if name in ("geometry.mesh", "geometry.pitch") or name.endswith(".tip") else ""

    def _headline(self) -> list[str]:
        """The desorption peaks, the main product's TOF, the coverages, or the solver's main figure."""
        if peaks := [name for name in self.quantities if name.endswith(".peak_temperature")]:
            return peaks
        made = {}
        for name in self.quantities:
            if name.startswith("tof."):
                values, errors = self.values(name)
                made[name] = values[values > 5 * np.nan_to_num(errors)].sum()
        if any(made.values()):
            return [max(made, key=made.__getitem__)]
        if "mean_coverage.empty" in self.quantities:
            return self.named("mean_coverage")
        found = (name for pattern in _HEADLINES for name in fnmatch.filter(self.quantities, pattern))
        return [next(found, self.quantities[0])]
