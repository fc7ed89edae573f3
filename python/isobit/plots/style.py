"""Colours, labels and legends that all plots share."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

from .._core import InputError

Array = NDArray[Any]
Names = str | Iterable[str] | None
Style = dict[str, Any]
Offers = list[tuple[Callable[..., None], bool]]

# The first seven are Okabe and Ito's, and the rest from Paul Tol's muted set.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#000000"),
    *("#999933", "#882255", "#332288"),
)
GREY = "#6e6e6e"
PALE = "#e4e4e4"
_DASHES = ("-", "--", ":", "-.")
_TEX_WORDS = {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}"}


def plain(text: object) -> str:
    """Text that matplotlib shows as it is, though it reads "$" as mathematics and hides labels with "_"."""
    if matplotlib.rcParams["text.usetex"]:
        return re.sub(r"[\\^~$%&#_{}]", lambda match: _TEX_WORDS.get(match[0], "\\" + match[0]), str(text))
    escaped = str(text).replace("$", r"\$") if matplotlib.rcParams["text.parse_math"] else str(text)
    return " " + escaped if escaped.startswith("_") else escaped


def labelled(name: str, units: str) -> str:
    """Such as "flux (cm⁻² s⁻¹)", from units as result.h5 spells them."""
    if units in ("", "1"):
        return name
    if re.fullmatch(r"[^\W\d_]+(-?\d)?( [^\W\d_]+(-?\d)?)*", units) and not re.search(r"[A-Z]\d", units):
        return name + " (" + re.sub(r"-?\d", r"$^{\g<0>}$", units) + ")"
    return f"{name} ({plain(units)})"


def number_text(value: float) -> str:
    """To four digits, with a power of ten as it is printed."""
    digits, _, power = f"{value:.4g}".partition("e")
    return rf"${digits} \times 10^{{{int(power)}}}$" if power else digits


def chosen(wanted: Names, known: Iterable[str], what: str) -> list[str]:
    """The names that were asked for, or all."""
    names = [str(name) for name in known]
    if wanted is None:
        return names
    asked = [wanted] if isinstance(wanted, str) else [str(name) for name in wanted]
    for name in asked or [""]:
        if name not in names:
            raise InputError(f"there is no {what} {name!r}; there are {', '.join(names)}")
    return asked


def line_style(number: int, style: Mapping[str, Any], **defaults: Any) -> dict[str, Any]:
    """The look of the line with this number, unless the user's `style` says otherwise."""
    turn, colour = divmod(number, len(COLOURS))
    own = {"color": COLOURS[colour], "linestyle": _DASHES[turn % len(_DASHES)]}
    return own | defaults | normalize_kwargs(dict(style), Line2D)


def steps(ax: Axes, edges: Array, values: Array, style: Mapping[str, Any]) -> None:
    """Draws a value for each interval."""
    ax.plot(edges, np.append(values, values[-1:]), **{"drawstyle": "steps-post", **style})


def legend(ax: Axes, more: Sequence[Artist] = (), *, beside: bool = False, title: str | None = None) -> None:
    """Of all that has a label in the axes. A long one stands beside them."""
    handles = [*ax.get_legend_handles_labels()[0], *more]
    if not handles:
        return
    place: Style
    if beside or len(handles) > 5:
        columns = -(-len(handles) // 20)
        place = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "borderaxespad": 0, "ncols": columns}
    else:
        place = {"loc": "best"}
    ax.legend(handles=handles, title=title, frameon=False, fontsize="small", alignment="left", **place)


def entitle(ax: Axes, parts: Iterable[str], **look: Any) -> None:
    """With nothing to say, it leaves the user's title."""
    if title := ", ".join(filter(None, parts)):
        ax.set_title(title, **look)


def zero_line(ax: Axes, *, vertical: bool = False) -> None:
    (ax.axvline if vertical else ax.axhline)(0, color=GREY, linewidth=0.6, zorder=1)


def name_rows(ax: Axes, names: Sequence[str]) -> None:
    """Labels the heights 0, 1, 2, ... from the top down."""
    ax.set_yticks(range(len(names)), [plain(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    if len(names) > 20:
        ax.tick_params(axis="y", labelsize=max(3, 200 / len(names)))


def bars(ax: Axes, names: Sequence[str], values: ArrayLike, errors: Array | None, style: Style) -> None:
    look: Style = {"color": COLOURS[0], "height": 0.6, "error_kw": {"linewidth": 1, "capsize": 2}}
    ax.barh(range(len(names)), values, xerr=errors, **look | style)
    name_rows(ax, names)


def estimates(entries: Iterable[Mapping[str, Any] | None]) -> tuple[Array, Array]:
    """The values and the errors of a summary's entries, with NaN for those that are absent."""
    pairs = np.array([[(entry or {}).get(key) for key in ("value", "error")] for entry in entries], float)
    return pairs[:, 0], pairs[:, 1]


def spans_decades(values: ArrayLike) -> bool:
    sizes = np.abs(np.asarray(values, float))
    sizes = sizes[sizes > 0]
    return bool(sizes.size and sizes.max() > 100 * sizes.min())


def is_geometric(values: Array) -> bool:
    """Whether rising values are spread more evenly on a logarithmic axis than on a linear one."""
    if len(values) < 3 or values[0] <= 0 or values[-1] < 4 * values[0]:
        return False
    gaps, ratios = np.diff(values), np.diff(np.log(values))
    return bool(ratios.std() / ratios.mean() < 0.5 * gaps.std() / gaps.mean())


def log_with_signs(ax: Axes, values: Array) -> None:
    """Makes y logarithmic, but linear near 0 if zeros or negative values would vanish otherwise."""
    if (values <= 0).any():
        ax.set_yscale("symlog", linthresh=least_decade(values))
    else:
        ax.set_yscale("log")


def least_decade(values: Array) -> float:
    """The power of ten below the least size that is not 0."""
    sizes = np.abs(values[np.abs(values) > 0])
    return float(10 ** np.floor(np.log10(sizes.min()))) if sizes.size else 1.0
