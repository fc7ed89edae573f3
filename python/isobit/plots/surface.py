"""Plots of a surface's coverages, rates and spectra."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from .._core import InputError
from .._result import Result
from .lattices import lattice, time_units
from .style import (
    GREY,
    Array,
    Names,
    Offers,
    Style,
    bars,
    chosen,
    estimates,
    is_geometric,
    labelled,
    legend,
    line_style,
    log_with_signs,
    plain,
    spans_decades,
    steps,
    zero_line,
)

_BAND: Style = {"alpha": 0.25, "linewidth": 0}


def offers(result: Result) -> Offers:
    has_series = "coverage" in result.tables and len(result.table("coverage")["time"]) > 1
    is_running = "fingerprint" not in result.summary
    return [
        (lattice, is_running and "lattice" in result),
        (rate_control, "rate_control" in result.summary),
        (spectrum, "spectrum" in result),
        (coverage, has_series),
        (tof, has_series and "tof" in result.tables),
        (lattice, "lattice" in result or "snapshots" in result),
        (reactions, any("rate" in entry for entry in result.summary.get("reactions", {}).values())),
        (pairs, "pairs" in result.tables),
    ]


def rate_units(result: Result) -> str:
    return "site-1 s-1" if time_units(result) else "per site and time"


def _samples(result: Result, name: str) -> tuple[Array, dict[str, Array]]:
    """A run under way has only the table, in which a species could hide the column of times."""
    if name in result and result.dimensions(name)[0] == "time":
        names = result[result.dimensions(name)[1]].tolist()
        return result["time"], dict(zip(names, result[name].T, strict=True))
    table = result.table(name)
    return table.pop("time"), table


def _runs(result: Result, replicas: Iterable[Result], name: str) -> tuple[Array, dict[str, Array]]:
    """The times, and each column as [run, time]."""
    times, columns = _samples(result, name)
    others = [_samples(other, name) for other in replicas if other is not result]
    if not all(np.array_equal(times, at) and columns.keys() == theirs.keys() for at, theirs in others):
        raise InputError("replicas need the same species and sample times; give run.time and output.interval")
    return times, {
        key: np.array([own, *(theirs[key] for _, theirs in others)]) for key, own in columns.items()
    }


def _add_errors(ax: Axes, result: Result, key: str, name: str, times: Array, runs: Array) -> str | None:
    """Adds a band to the last line, and says what it means."""
    line = ax.lines[-1]
    if len(runs) > 1:
        mean, error = runs.mean(axis=0), runs.std(axis=0, ddof=1) / np.sqrt(len(runs))
        step: Any = "post" if line.get_drawstyle() == "steps-post" else None
        ax.fill_between(times, mean - 2 * error, mean + 2 * error, step=step, color=line.get_color(), **_BAND)
        return f"± 2 standard errors of {len(runs)} runs"
    (mean,), (error,) = estimates([result.summary.get(key, {}).get(name)])
    averaging = result.summary.get("averaging", {})
    # Under a ramp nothing is steady, so a mean says nothing; and one sample has no error.
    is_ramp = result.case.get("conditions", {}).get("ramp")
    if np.isnan(mean + error) or is_ramp or averaging.get("independent_samples") == 1:
        return None
    window = averaging["from"], times[-1]
    ax.fill_between(window, mean - 2 * error, mean + 2 * error, color=line.get_color(), **_BAND)
    ax.hlines(mean, *window, colors=line.get_color(), linewidth=0.8, linestyles="--")
    return "mean ± 2 standard errors" + ("" if averaging["steady"] else ", not steady")


def _frame_series(ax: Axes, result: Result, band: str | None, logx: bool) -> None:
    ax.margins(x=0)
    ax.set_xlabel(labelled("time", time_units(result)))
    if logx:
        ax.set_xscale("log", nonpositive="mask")
    legend(ax, [Patch(color=GREY, label=band, **_BAND)] if band else [])


def coverage(
    result: Result,
    ax: Axes,
    *,
    species: Names = None,
    replicas: Iterable[Result] = (),
    logx: bool | None = None,
    log: bool = False,
    **style: Any,
) -> None:
    times, columns = _runs(result, replicas, "coverage")
    known = list(columns)
    present = [name for name in known[1:] if columns[name].any()] or known
    band = None
    for name in chosen(present if species is None else species, known, "species"):
        number = known.index(name) - 1
        own = {"color": GREY, "linestyle": "-"} if number < 0 else {}
        ax.plot(times, columns[name].mean(axis=0), **line_style(number, style, label=plain(name), **own))
        band = _add_errors(ax, result, "mean_coverage", name, times, columns[name]) or band
    if log:
        ax.set_yscale("log")
    ax.set_ylabel("coverage (share of sites)")
    _frame_series(ax, result, band, is_geometric(times[times > 0]) if logx is None else logx)


def tof(
    result: Result,
    ax: Axes,
    *,
    gas: Names = None,
    replicas: Iterable[Result] = (),
    bins: int = 100,
    logx: bool = False,
    log: bool = False,
    **style: Any,
) -> None:
    if bins < 1:
        raise InputError("bins must be 1 or more")
    times, columns = _runs(result, replicas, "tof")
    known = list(columns)
    # Short intervals hold few events, so they are joined until about `bins` are left.
    first = times[times > 0].min(initial=times[-1]) or 1
    marks = np.geomspace(first, times[-1] or 1, bins) if logx else np.linspace(times[0], times[-1], bins + 1)
    nearest = np.rint(np.interp(marks, times, np.arange(len(times)))).astype(int)
    kept = np.unique([0, *nearest, len(times) - 1])
    edges, lengths = times[kept], np.diff(times[kept])
    active = [name for name in known if np.nan_to_num(columns[name]).any()] or known
    band = None
    for name in chosen(active if gas is None else gas, known, "gas"):
        made = np.add.reduceat(np.nan_to_num(columns[name][:, 1:]) * np.diff(times), kept[:-1], axis=1)
        rates = made / np.where(lengths > 0, lengths, np.nan)
        steps(ax, edges, rates.mean(axis=0), line_style(known.index(name), style, label=plain(name)))
        band = _add_errors(ax, result, "tof", name, edges, np.column_stack([rates, rates[:, -1]])) or band
    if log:
        log_with_signs(ax, np.concatenate([line.get_ydata() for line in ax.lines]))
    else:
        zero_line(ax)
    ax.set_ylabel(labelled("TOF", rate_units(result)))
    _frame_series(ax, result, band, logx)


def spectrum(result: Result, ax: Axes, *, gas: Names = None, **style: Any) -> None:
    known, temperatures = result["gas"].tolist(), result["spectrum_temperature"]
    active = [name for name, rates in zip(known, result["spectrum"], strict=True) if rates.any()] or known
    for name in chosen(active if gas is None else gas, known, "gas"):
        number = known.index(name)
        (peak,), (error,) = estimates([result.summary["desorption"][name].get("peak_temperature")])
        label = plain(name) + ("" if np.isnan(peak) else f", peak at {peak:.1f} ± {error:.1f} K")
        look = line_style(number, style, label=label)
        ax.plot(temperatures, result["smooth_spectrum"][number], **look)
        ax.plot(temperatures, result["spectrum"][number], ".", color=look["color"], alpha=0.3, markersize=3)
    ax.margins(x=0)
    ax.set(xlabel="temperature (K)", ylabel=labelled("desorption rate", rate_units(result)))
    legend(ax)


def rate_control(result: Result, ax: Axes, **style: Any) -> None:
    control = result.summary["rate_control"]
    values, errors = estimates(control["steps"].values())
    bars(ax, list(control["steps"]), values, errors, style)
    for row in np.flatnonzero(np.isnan(values)).tolist():
        ax.text(0, row, " not defined", va="center", color=GREY, fontsize="small")
    zero_line(ax, vertical=True)
    ax.set_xlabel(f"degree of rate control for {plain(control['tof'])}")
    (total,), (error,) = estimates([control.get("sum")])
    if not np.isnan(total):
        ax.set_title(f"sum {total:.3f} ± {error:.3f}")


def reactions(result: Result, ax: Axes, *, most: int = 30, log: bool | None = None, **style: Any) -> None:
    if most < 1:
        raise InputError("most must be 1 or more")
    names = np.array(list(result.summary["reactions"]))
    values, errors = estimates(entry["rate"] for entry in result.summary["reactions"].values())
    if len(names) > most:
        fastest = np.sort(np.argsort(-values, kind="stable")[: np.clip((values > 0).sum(), 1, most)])
        ax.set_title(f"the {len(fastest)} most frequent of {len(names)} steps")
        names, values, errors = names[fastest], values[fastest], errors[fastest]
    # The error of a step that never happened is only a bound, and would look like a bar.
    values[values == 0] = np.nan
    bars(ax, names.tolist(), values, errors, style)
    for row in np.flatnonzero(np.isnan(values)).tolist():
        ax.text(
            0.01, row, "0", va="center", color=GREY, fontsize="x-small", transform=ax.get_yaxis_transform()
        )
    if (spans_decades(values) if log is None else log) and (values > 0).any():
        ax.set(xscale="log", xlim=(np.nanmin(values) / 5, np.nanmax(values) * 3))
    else:
        ax.set_xlim(left=0)
    ax.set_xlabel(labelled("rate", rate_units(result)))


def pairs(result: Result, ax: Axes, *, species: Names = None, **style: Any) -> None:
    table, known = result.table("pairs"), result["species"].tolist()
    names = chosen(known[1:] if species is None else species, known, "species")
    # Each distance has a row for each pair of species, in this order.
    all_pairs = [(one, other) for place, one in enumerate(known) for other in known[place:]]
    shown = [pair for pair in all_pairs if set(pair) <= set(names)]
    for number, pair in enumerate(shown):
        rows = slice(all_pairs.index(pair), None, len(all_pairs))
        look = line_style(number, style, label=plain("\N{EN DASH}".join(pair)), marker="o", markersize=4)
        ax.plot(table["distance"][rows], table["correlation"][rows], **look)
    ax.axhline(1, color=GREY, linewidth=0.6, zorder=1)
    ax.set(xlabel="distance", ylabel="pair correlation")
    legend(ax)
