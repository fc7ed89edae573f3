"""The power of each region of a core, with its number written in it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.text import Text
from numpy.typing import ArrayLike

from .._core import InputError
from .._result import Result
from .colours import add_colour_bar, colouring
from .moments import reactor_time_text
from .style import PALE, Array, Style, entitle

_MOST_NUMBERS = 500
_MOST_SHAPES = 60_000


class _FittedText(Text):
    """Shrinks to fit a box in the units of the data, at whatever size the figure is drawn."""

    def __init__(self, centre: Array, box: Array, text: str, colour: str) -> None:
        super().__init__(
            centre[0], centre[1], text, color=colour, ha="center", va="center_baseline", clip_on=True
        )
        self._box = np.array([centre, centre + box])
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        pixels = np.ptp(self.get_transform().transform(self._box), axis=0)
        width, height = pixels / renderer.points_to_pixels(1)
        wanted, ems = float(self.get_fontsize()), 0.72 * len(self.get_text())
        level, upright = min(wanted, width / ems, height / 1.1), min(wanted, height / ems, width / 1.1)
        self.set(fontsize=max(level, 1), rotation=0)
        if upright > 1.3 * level:
            self.set(fontsize=upright, rotation=90, rotation_mode="anchor")
        super().draw(renderer)
        self.set_fontsize(wanted)


def power_map(
    result: Result,
    ax: Axes,
    *,
    values: ArrayLike | None = None,
    label: str | None = None,
    numbers: bool | None = None,
    digits: int | None = None,
    colorbar: bool = True,
    **style: Any,
) -> None:
    powers = result["region_power"]
    shown = powers if values is None else np.atleast_2d(np.asarray(values, float))[::-1]
    if shown.shape != powers.shape:
        raise InputError(f"values must be laid out like region_power, {powers.shape}, not {shown.shape}")
    shown = np.where(powers > 0, shown, np.nan)
    rows, columns = np.nonzero(np.isfinite(shown))
    is_hexagonal = "triangle" in result
    if len(rows) > _MOST_SHAPES and not is_hexagonal:
        edges = result["region_i_edge"], result["region_j_edge"]
        artist: Any = ax.pcolorfast(*edges, np.ma.masked_invalid(shown), **colouring(shown, style, log=False))
    else:
        borders: Style = {"edgecolor": "white", "linewidth": 0.6 if len(rows) <= 4 * _MOST_NUMBERS else 0}
        ax.add_collection(
            PolyCollection(list(_outlines(result, *_without_fuel(result))), facecolor=PALE, **borders)
        )
        outlines = _outlines(result, rows, columns)
        artist = PolyCollection(list(outlines), array=shown[rows, columns], **borders)
        artist.set(**colouring(shown, style, log=False))
        ax.add_collection(artist)
        if len(rows) <= _MOST_NUMBERS if numbers is None else numbers:
            _write_numbers(ax, artist, outlines, (3 if len(rows) < 100 else 2) if digits is None else digits)
    _frame(result, ax)
    if values is None:
        k_eff = result.summary.get("k_eff")
        multiplication = rf"$k_\mathrm{{eff}}$ = {k_eff:.5f}" if k_eff else ""
        entitle(ax, [reactor_time_text(result), multiplication, f"peaking {powers.max():.3f}"])
    if colorbar:
        add_colour_bar(ax, artist, label or ("relative power" if values is None else ""))


def _without_fuel(result: Result) -> tuple[Array, ...]:
    """The rows and columns of reflectors and the like."""
    is_used = np.zeros(result["region_power"].shape, bool)
    if "regions" in result.tables:
        table = result.table("regions")
        is_used[table["j"].astype(int) - 1, table["i"].astype(int) - 1] = True
    return np.nonzero(is_used & (result["region_power"] == 0))


def _outlines(result: Result, rows: Array, columns: Array) -> Array:
    """[region, corner, xy]"""
    across, up = result["region_i_edge"], result["region_j_edge"]
    if "triangle" not in result:
        sides = across[np.add.outer(columns, (0, 1, 1, 0))], up[np.add.outer(rows, (0, 0, 1, 1))]
        return np.stack(sides, axis=-1)
    corners: Array = np.exp(1j * np.radians(np.arange(30, 360, 60))) / np.sqrt(3)
    points = (across[1] - across[0]) * ((columns + rows * np.exp(1j * np.pi / 3))[:, None] + corners)
    return np.stack([points.real, points.imag], axis=-1)


def _write_numbers(ax: Axes, artist: PolyCollection, outlines: Array, digits: int) -> None:
    values = np.asarray(artist.get_array())
    brightness = np.asarray(artist.to_rgba(values))[:, :3] @ (0.3, 0.59, 0.11)
    for outline, value, light in zip(outlines, values, brightness, strict=True):
        colour = "black" if light > 0.5 else "white"
        text = f"{value:z.{digits}f}".replace("-", "\N{MINUS SIGN}")
        ax.add_artist(_FittedText(outline.mean(axis=0), np.ptp(outline, axis=0), text, colour))


def _frame(result: Result, ax: Axes) -> None:
    ax.margins(0.01 if "triangle" in result else 0)
    across = "r" if "r" in result else "x"
    up = "y" if "y" in result else "z" if "z" in result else None
    ax.set_xlabel(f"${across}$ (cm)")
    if up is None:
        ax.set_yticks([])
        ax.set_box_aspect(0.2)
    else:
        ax.set(ylabel=f"${up}$ (cm)", aspect="equal")
