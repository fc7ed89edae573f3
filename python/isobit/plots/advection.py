"""Plots of a density, its tracers and their budgets."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._result import Result
from .cuts import Cut, read_cut, take_cut
from .fields import Series, draw_field
from .moments import find_snapshots, time_text
from .style import Names, Offers, chosen, labelled, legend, line_style, plain

_SOLID = 1


def offers(result: Result) -> Offers:
    has_budget = "budget" in result.tables
    return [(tracer, "mixing_ratio" in result), (density, "density" in result), (budget, has_budget)]


def density(result: Result, ax: Axes, *, time: Any = None, snapshot: Any = None, **options: Any) -> None:
    cut = take_cut(result, "density", options)
    series = [
        Series(array, at, "density", result.units("density"), {"time": when})
        for array, at, when in _moments(result, "density", time, snapshot)
    ]
    _draw(result, ax, cut, series, options)


def tracer(
    result: Result, ax: Axes, *, name: Names = None, time: Any = None, snapshot: Any = None, **options: Any
) -> None:
    cut = take_cut(result, "mixing_ratio", options)
    known = result["tracer"].tolist()
    names = chosen(known[0] if name is None and not cut.is_line else name, known, "tracer")
    units = {one: str(result["tracer_units"][known.index(one)]) for one in names}
    are_alike = len(set(units.values())) == 1
    series = [
        Series(
            array,
            at | {"tracer": known.index(one)},
            "mixing ratio",
            units[one] if are_alike else "",
            {"name": labelled(plain(one), "" if are_alike else units[one]), "time": when},
        )
        for one in names
        for array, at, when in _moments(result, "mixing_ratio", time, snapshot)
    ]
    _draw(result, ax, cut, series, options)


def budget(result: Result, ax: Axes, *, name: str | None = None, **style: Any) -> None:
    table = result.table("budget")
    known = list(dict.fromkeys(table["quantity"]))
    name = chosen(known[min(1, len(known) - 1)] if name is None else name, known, "quantity")[0]
    rows = table["quantity"] == name
    for number, term in enumerate(("mass", "inflow", "outflow", "source", "decay")):
        if term == "mass" or table[term][rows].any():
            label = "held" if term == "mass" else f"{term} so far"
            look = line_style(number, style, label=label, marker="o", markersize=3)
            ax.plot(table["time"][rows], table[term][rows], **look)
    ax.update_datalim([(0, 0)])
    ax.autoscale_view()
    ax.set(xlabel=labelled("time", _time_units(result)), ylabel="mass", title=plain(name))
    legend(ax)


def _time_units(result: Result) -> str:
    return "s" if "lon" in result or result.units("x") == "m" else ""


def _moments(result: Result, array: str, time: Any, snapshot: Any) -> list[tuple[str, dict[str, int], str]]:
    """For each moment that is asked for: its array, its place in that, and its time in words."""
    units = (result.units("time") if "time" in result else "") or _time_units(result)

    def text(moment: float) -> str:
        return time_text(moment, units, in_days=bool(units))

    if time is None and snapshot is None:
        now = result.summary["time"] if "time" in result.summary else result.table("budget")["time"][-1]
        return [(array, {}, text(now))]
    array += "_snapshots"
    numbers = find_snapshots(result, array, "output.every or output.times", time, snapshot)
    return [(array, {"time": number}, text(result["time"][number])) for number in numbers]


def _draw(result: Result, ax: Axes, cut: Cut, series: list[Series], options: dict[str, Any]) -> None:
    kinds = read_cut(result, "cell_kind", cut.at) if "cell_kind" in result else np.zeros((), np.uint8)
    draw_field(result, ax, cut, series, kinds != 0, kinds == _SOLID, **options)
