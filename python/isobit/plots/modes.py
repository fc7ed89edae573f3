"""Plots of how far each update mode of a surface is from the exact one."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._modes import Modes
from .style import GREY, PALE, chosen, legend, line_style, name_rows, plain, zero_line


def bias(modes: Modes, ax: Axes, **style: Any) -> None:
    entries = modes.summary["modes"]
    rows = np.arange(len(entries))

    def column(key: str) -> Any:
        return np.array([entry.get(key) for entry in entries.values()], float)

    marks = {"linestyle": "", "zorder": 3}
    ax.plot(column("bias"), rows, **line_style(0, style, marker="o", label="bias of the mean", **marks))
    ax.plot(
        column("one_run"), rows, **line_style(1, style, marker="D", markersize=5, label="one run", **marks)
    )
    ax.barh(rows, column("bias_noise"), height=0.5, color=PALE, label="noise of the bias")
    ax.axvline(column("one_run")[0], color=GREY, linewidth=0.8, linestyle="--", label="one exact run")
    name_rows(ax, [name + ("" if entry["converged"] else " (unsettled)") for name, entry in entries.items()])
    ax.set_xlabel("deviation $g$ of the pair statistic from the exact mode")
    ax.set_xlim(left=0)
    speeds = ax.secondary_yaxis("right")
    speeds.set_yticks(rows, [f"{speed:.2g}\N{MULTIPLICATION SIGN}" for speed in column("speed")])
    speeds.tick_params(length=0)
    speeds.set_ylabel("speed against the exact mode")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize="small")


def coverage(
    modes: Modes, ax: Axes, *, species: str | None = None, difference: bool = True, **style: Any
) -> None:
    entries = modes.summary["modes"]
    exact = next(iter(entries.values()))["coverage"]
    fullest = max(list(exact)[1:] or exact, key=lambda name: exact[name]["value"][-1])
    name = chosen(fullest if species is None else species, exact, "species")[0]
    times, base = modes.summary["times"], np.array(exact[name]["value"]) * difference
    for number, (mode, entry) in enumerate(entries.items()):
        values, errors = np.array(entry["coverage"][name]["value"]) - base, entry["coverage"][name]["error"]
        if number == 0 and difference:
            ax.fill_between(times, values - errors, values + errors, color=PALE, label=f"{mode} (exact)")
            zero_line(ax)
        else:
            look = line_style(number - difference, style, label=mode, marker="o", markersize=3, capsize=2)
            ax.errorbar(times, values, errors, **look)
    ax.set(xscale="log", xlabel="time", ylabel=f"coverage of {plain(name)}" + " less the exact" * difference)
    legend(ax)


KINDS = {"bias": bias, "coverage": coverage}
