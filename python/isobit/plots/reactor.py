"""Plots of a reactor's fields, profiles and histories."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._core import InputError
from .._result import Result
from .cuts import read_cut, take_cut
from .fields import Series, draw_field
from .moments import find_snapshots, reactor_time_text, time_text
from .power_maps import power_map
from .style import (
    GREY,
    Array,
    Names,
    Offers,
    bars,
    chosen,
    legend,
    line_style,
    number_text,
    plain,
    spans_decades,
    zero_line,
)

# Each array's quantity, and the array of its snapshots.
_FIELDS = {
    "flux": ("flux", "flux_snapshots"),
    "power_density": ("power density", "power_snapshots"),
    "adjoint_flux": ("adjoint flux", ""),
    "precursors": ("precursors", "precursor_snapshots"),
    "heating": ("rise in temperature", "heating_snapshots"),
}


def offers(result: Result) -> Offers:
    columns = result.table("history") if "history" in result.tables else {}
    has_power = "power_density" in result and result.summary.get("peaking") != 0
    has_map = has_power and "region_i_edge" in result
    is_plane = (
        has_map and result["region_power"].shape[0] > 1 and int(np.count_nonzero(result["region_power"])) > 1
    )
    return [
        (history, len(columns.get("time_s", ())) > 1),
        (power_map, is_plane and not _has_source(result)),
        (flux, "flux" in result),
        (power, has_power),
        (power_map, has_map),
        (axial, "axial_power" in result.tables),
        (adjoint, "adjoint_flux" in result),
        (precursors, "precursors" in result or "precursor_snapshots" in result),
        (heating, "heating" in result or "heating_snapshots" in result),
        (reactivity, "reactivity_pcm" in columns),
        (temperature, "mean_temperature_k" in columns),
        (rod_worths, "rod_worths" in result.tables),
        (search, "search" in result.tables),
    ]


def _has_source(result: Result) -> bool:
    return bool(result.summary.get("balance", {}).get("source"))


def flux(result: Result, ax: Axes, *, group: Any = None, **options: Any) -> None:
    _field(result, ax, "flux", "group", group, **{"log": _has_source(result)} | options)


def adjoint(result: Result, ax: Axes, *, group: Any = None, **options: Any) -> None:
    _field(result, ax, "adjoint_flux", "group", group, **options)


def precursors(result: Result, ax: Axes, *, family: Any = None, **options: Any) -> None:
    _field(result, ax, "precursors", "family", family, **options)


def power(result: Result, ax: Axes, **options: Any) -> None:
    _field(result, ax, "power_density", None, None, **options)


def heating(result: Result, ax: Axes, **options: Any) -> None:
    _field(result, ax, "heating", None, None, **options)


def _field(
    result: Result,
    ax: Axes,
    array: str,
    part: str | None,
    wanted: Any,
    /,
    *,
    time: Any = None,
    snapshot: Any = None,
    **options: Any,
) -> None:
    """`part` is the dimension of groups or families, and `wanted` has their numbers from 1."""
    quantity, snapshots = _FIELDS[array]
    moments: list[tuple[dict[str, int], str]]
    if time is None and snapshot is None and array in result:
        moments = [({}, reactor_time_text(result))]
    elif not snapshots:
        raise InputError(f"the {quantity} has no snapshots; it is that of the steady state")
    else:
        array = snapshots
        last = -1 if time is None and snapshot is None else snapshot
        numbers = find_snapshots(result, array, "transient.snapshots", time, last)
        moments = [({"time": number}, time_text(result["time"][number], "s")) for number in numbers]
    cut = take_cut(result, array, options)
    parts: list[tuple[dict[str, int], str]] = [({}, "")]
    if part is not None:
        known = [str(number + 1) for number in range(len(result[part]))]
        if wanted is None and not cut.is_line:
            wanted = known[-1 if part == "group" else 0]
        names = chosen(None if wanted is None else np.ravel(wanted), known, part)
        parts = [({part: int(name) - 1}, f"{part} {name}") for name in names]
    series = [
        Series(array, at | when, quantity, result.units(array), {"part": name, "time": text})
        for at, name in parts
        for when, text in moments
    ]
    blank = read_cut(result, "flux", cut.at).max(axis=-1) == 0
    if quantity == "power density" and not cut.is_line:
        no_fuel = read_cut(result, "power_density", cut.at) == 0
        draw_field(result, ax, cut, series, no_fuel, no_fuel & ~blank, **options)
    else:
        draw_field(result, ax, cut, series, blank, **options)


def axial(result: Result, ax: Axes, **style: Any) -> None:
    table = result.table("axial_power")
    heights = np.column_stack([table["bottom_cm"], table["top_cm"]]).ravel()
    ax.plot(np.repeat(table["relative_power"], 2), heights, **line_style(0, style))
    ax.update_datalim([(0, heights[0])])
    ax.margins(y=0)
    ax.set(xlabel="relative power", ylabel="height (cm)")
    ax.set_title(f"axial peaking {table['relative_power'].max():.3f}")
    legend(ax)


def _in_time(result: Result, ax: Axes, column: str, style: dict[str, Any]) -> Array:
    """Draws the samples together with the steps, which follow a peak that falls between samples."""
    tables = [result.table(name) for name in ("history", "steps") if name in result.tables]
    times, firsts = np.unique(np.concatenate([table["time_s"] for table in tables]), return_index=True)
    values: Array = np.concatenate([table[column] for table in tables])[firsts]
    ax.plot(times, values, **style)
    ax.margins(x=0)
    ax.set_xlabel("time (s)")
    return values


def history(result: Result, ax: Axes, *, watts: bool = False, log: bool | None = None, **style: Any) -> None:
    values = _in_time(result, ax, "power_w" if watts else "relative_power", line_style(0, style))
    ax.set_ylabel("power (W)" if watts else "relative power")
    ax.set_yscale("log" if (spans_decades(values) if log is None else log) else "linear")
    peak = result.summary.get("peak_power")
    if peak and 0 < peak["time"] < result.summary["transient"]["time"]:
        size = f"{number_text(peak['watts'])} W" if watts else number_text(peak["relative"])
        ax.set_title(f"peak {size} at {peak['time']:.4g} s")
    legend(ax)


def reactivity(result: Result, ax: Axes, **style: Any) -> None:
    has_flow = "drift_reactivity_pcm" in result.table("history")
    _in_time(result, ax, "reactivity_pcm", line_style(0, style, label="total" if has_flow else None))
    if has_flow:
        _in_time(result, ax, "drift_reactivity_pcm", line_style(1, style, label="from the flow"))
    zero_line(ax)
    ax.set_ylabel("reactivity (pcm)")
    legend(ax)


def temperature(result: Result, ax: Axes, **style: Any) -> None:
    _in_time(result, ax, "mean_temperature_k", line_style(0, style, label="mean over the fuel"))
    _in_time(result, ax, "hottest_temperature_k", line_style(3, style, label="hottest cell"))
    ax.set_ylabel("temperature (K)")
    legend(ax)


def rod_worths(result: Result, ax: Axes, *, bank: Names = None, **style: Any) -> None:
    table = result.table("rod_worths")
    known = list(result.summary["rod_worth_pcm"])
    names = chosen(bank, known, "bank")
    if len(table["insertion"]) == 2 * len(known):
        # A line between the ends of the travel would pass for a curve of worth.
        bars(ax, names, [result.summary["rod_worth_pcm"][name] for name in names], None, style)
        ax.bar_label(ax.containers[-1], fmt="%.0f", padding=3)  # type: ignore[arg-type]
        ax.set(xlabel="worth (pcm)", ylabel="bank", xmargin=0.12)
        return
    # The banks come in turn, each from an insertion of 0.
    numbers = np.cumsum(table["insertion"] == 0) - 1
    for name in names:
        rows = numbers == known.index(name)
        look = line_style(known.index(name), style, label=plain(name), marker="o", markersize=4)
        ax.plot(table["insertion"][rows], table["worth_pcm"][rows], **look)
    ax.set(xlabel="insertion (share of the travel)", ylabel="worth (pcm)")
    legend(ax, title="bank")


def search(result: Result, ax: Axes, **style: Any) -> None:
    table, found = result.table("search"), result.summary["search"]
    order = np.argsort(table["value"])
    ax.plot(table["value"][order], table["k_eff"][order], **line_style(0, style, marker="o", markersize=4))
    ax.axhline(table["k_eff"][-1], color=GREY, linewidth=0.6, zorder=1)
    ax.axvline(found["value"], color=GREY, linewidth=0.6, zorder=1)
    name = plain(found["parameter"])
    ax.set(xlabel=name, ylabel=r"$k_\mathrm{eff}$", title=f"{name} = {found['value']:.6g}")
    ax.ticklabel_format(useOffset=False)
