"""Plots of a scan: a map over two settings, or curves along one."""

from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from .._core import InputError
from .._result import Result
from .colours import add_colour_bar, colouring
from .scan_data import Scan, Setting
from .style import (
    COLOURS,
    GREY,
    PALE,
    Array,
    Names,
    Offers,
    Style,
    entitle,
    labelled,
    legend,
    line_style,
    log_with_signs,
    spans_decades,
)

_FAILED: Style = {"marker": "x", "linestyle": "", "color": COLOURS[3]}


def offers(result: Result) -> Offers:
    if "scan" not in result:
        return []
    scan = Scan(result)
    ranges = [setting for setting in scan.varying if setting.is_numeric and len(setting.values) > 3]
    return [(map, len(ranges) > 1), (curves, bool(scan.settings)), (map, len(scan.varying) > 1)]


def _shown(
    scan: Scan, names: list[str | None], at: Mapping[str, Any] | None, *, longest: bool
) -> list[Setting]:
    """The named settings, and for each None one that varies and is not held, while there are any."""
    if names[0] is not None and names[0] == names[1]:
        raise InputError(f"{names[0]} cannot be shown in two ways at once")
    free = [one for one in scan.varying or scan.settings[:1] if one.name not in (*names, *(at or {}))]
    free.sort(key=lambda one: (not one.is_numeric, -len(one.values) if longest else len(one.values) <= 3))
    shown = [free.pop(0) if name is None and free else name and scan.setting(name) for name in names]
    if not shown[0]:
        raise InputError("at= holds every setting that varies; leave one out")
    return [one for one in shown if one]


def _is_logarithmic(quantity: str, values: Array) -> bool:
    is_rate = quantity.startswith(("tof", "reactions.", "peak_power.", "transient.relative_power"))
    return (is_rate and spans_decades(values)) or (quantity.startswith("error.") and bool((values > 0).any()))


def _places(ax: Axes, axis: str, setting: Setting, log: bool | None) -> tuple[Array, Array]:
    """Labels an axis, and returns the places of the setting's values and of the edges between them."""
    ruler = ax.xaxis if axis == "x" else ax.yaxis
    ruler.set_label_text(setting.label)
    centres = setting.values[setting.order] if setting.is_numeric else np.arange(len(setting.values))
    log = setting.is_numeric and (setting.is_logarithmic if log is None else log)
    if log:
        if centres[0] <= 0:
            raise InputError(f"{setting.name} goes down to {centres[0]:g}, so its axis cannot be logarithmic")
        ax.set(**{f"{axis}scale": "log"})
    elif not setting.is_numeric:
        ruler.set_ticks(centres, [setting.text(place) for place in range(len(centres))])
    elif (centres % 1 == 0).all():
        ruler.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    even = np.log(centres) if log else centres.astype(float)
    padded = np.pad(even, 1, "reflect", reflect_type="odd") if len(even) > 1 else even + np.arange(-1, 2)
    edges = (padded[1:] + padded[:-1]) / 2
    return centres, np.exp(edges) if log else edges


def map(
    result: Result,
    ax: Axes,
    *,
    quantity: str | None = None,
    x: str | None = None,
    y: str | None = None,
    at: Mapping[str, Any] | None = None,
    log: bool | None = None,
    logx: bool | None = None,
    logy: bool | None = None,
    colorbar: bool = True,
    **style: Any,
) -> None:
    scan = Scan(result)
    name, *others = scan.named(quantity)
    if others and quantity is not None:
        raise InputError(f"a map shows one quantity; choose among {', '.join([name, *others])}")
    shown = _shown(scan, [x, y], at, longest=False)
    if len(shown) < 2:
        raise InputError('a map needs two settings that at= does not hold; for one, plot "curves"')
    index, notes = scan.cut(shown, at)
    values = scan.values(name)[0][index].T
    label = scan.label(name)
    log = _is_logarithmic(name, values) if log is None else log
    if log and (values < 0).any() and not (values > 0).any():
        values, label = -values, f"\N{MINUS SIGN}{label}"
    across, across_edges = _places(ax, "x", shown[0], logx)
    up, up_edges = _places(ax, "y", shown[1], logy)
    look = colouring(values, style, log=log)
    marks: list[Any] = []
    if isinstance(look["norm"], LogNorm) and (values == 0).any() and "vmin" not in style:
        look["cmap"] = matplotlib.colormaps.get_cmap(look["cmap"]).with_extremes(under=PALE)
        marks.append(Patch(facecolor=PALE, edgecolor=GREY, linewidth=0.5, label="0"))
    mesh = ax.pcolormesh(across_edges, up_edges, values, **{"rasterized": True, **look})
    columns, rows = np.nonzero(scan.failures()[index])
    if len(rows):
        marks += ax.plot(across[columns], up[rows], label="failed", **_FAILED)
    if marks:
        place: Style = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0, "ncols": 2}
        ax.legend(handles=marks, frameon=False, fontsize="small", handlelength=1, columnspacing=1, **place)
    entitle(ax, notes, loc="left" if marks else None)
    if colorbar:
        add_colour_bar(ax, mesh, label)


def curves(
    result: Result,
    ax: Axes,
    *,
    quantity: Names = None,
    x: str | None = None,
    by: str | None = None,
    at: Mapping[str, Any] | None = None,
    log: bool | None = None,
    logx: bool | None = None,
    **style: Any,
) -> None:
    scan = Scan(result)
    names = scan.named(quantity)
    along, *second = _shown(scan, [x, by], at, longest=True)
    index, notes = scan.cut([along, *second], at)
    places, _ = _places(ax, "x", along, logx)
    families, members, units = zip(*(scan.words(name) for name in names), strict=True)
    are_alike = len(set(families)) == 1
    is_joined = along.is_numeric and along.name != "replica"
    drawn = []
    for number, name in enumerate(names):
        values, errors = (array[index].reshape(len(places), -1).T for array in scan.values(name))
        own = "" if len(names) == 1 else members[number] if are_alike else scan.label(name)
        for curve in range(len(values)):
            words = [own, *(one.text(one.order[curve]) for one in second)]
            look: Style = {
                "label": ", ".join(filter(None, words)) or None,
                "marker": "osD^v"[number % 5],
                "markersize": 4,
            }
            if second and second[0].is_numeric and len(values) > 3:
                look |= {
                    "color": matplotlib.colormaps["viridis"](0.9 * curve / (len(values) - 1)),
                    "linestyle": "-",
                }
            look |= {} if is_joined else {"linestyle": ""}
            bars = None if np.isnan(errors[curve]).all() else errors[curve]
            ax.errorbar(
                places,
                values[curve],
                bars,
                **line_style(curve if second else number, style, capsize=2, **look),
            )
        drawn.append(values)
    failed = scan.failures()[index].reshape(len(places), -1).any(axis=1)
    marks = []
    if failed.any():
        heights = np.full(failed.sum(), 0.03)
        ax.plot(places[failed], heights, transform=ax.get_xaxis_transform(), **_FAILED)
        marks.append(Line2D([], [], label="a run failed", **_FAILED))
    all_values = np.concatenate(drawn)
    if _is_logarithmic(names[0], all_values) if log is None else log:
        log_with_signs(ax, all_values)
    if not along.is_numeric:
        ax.set_xlim(-0.5, len(places) - 0.5)
    if are_alike:
        ax.set_ylabel(scan.label(names[0]) if len(names) == 1 else labelled(families[0], units[0]))
    entitle(ax, notes)
    legend(ax, marks, title=second[0].label if second else None)
