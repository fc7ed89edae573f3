"""Shows values as colours."""

from collections.abc import Mapping
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize, SymLogNorm

from .._core import InputError
from .style import Array, least_decade


def colouring(
    values: Array, style: Mapping[str, Any], *, log: bool, is_field: bool = False
) -> dict[str, Any]:
    """The user's `style`, with a `cmap` and a `norm` that suit the values unless it has its own.

    Values of both signs get colours that diverge from 0. In a field, the ripples beside a jump do not count
    as such, and a logarithmic scale ends six decades down, above the tails that go on to underflow.
    """
    rest = dict(style)
    lowest, highest = rest.pop("vmin", None), rest.pop("vmax", None)
    finite = values[np.isfinite(values)]
    least, most = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    size = max(-least, most)
    diverges = lowest is None and min(-least, most) > (0.2 if is_field else 0) * size
    if lowest is not None and highest is not None and not lowest < highest:
        raise InputError("vmin must be less than vmax")
    norm: Normalize
    if diverges:
        top = size if highest is None else highest
        threshold = least_decade(np.maximum(np.abs(finite[finite != 0]), top * 1e-5))
        norm = SymLogNorm(threshold, vmin=-top, vmax=top) if log else Normalize(-top, top)
    elif log:
        if most <= 0 or (lowest is not None and lowest <= 0):
            raise InputError("a logarithmic scale needs values above 0; give log=False")
        top = most if highest is None else highest
        bottom = max(finite[finite > 0].min(), 1e-6 * top * is_field) if lowest is None else lowest
        norm = _LogNormFromZero(min(bottom, top / 1.01), top)
    else:
        bottom, top = least if lowest is None else lowest, most if highest is None else highest
        norm = Normalize(min(bottom, top), top)
    return {"cmap": matplotlib.colormaps["RdBu_r" if diverges else "viridis"], "norm": norm} | rest


class _LogNormFromZero(LogNorm):
    """Takes 0 to be below the scale. LogNorm takes it to be missing, which would leave holes."""

    def __call__(self, value: Any, clip: bool | None = None) -> Any:
        return super().__call__(np.maximum(value, (self.vmin or 0) / 2), clip)


def add_colour_bar(ax: Axes, artist: ScalarMappable, label: str) -> None:
    """A pointed end shows that values lie beyond."""
    values: Any = artist.get_array()
    norm: Any = artist.norm
    below, above = (bool(np.ma.any(beyond)) for beyond in (values < norm.vmin, values > norm.vmax))
    kinds: tuple[Literal["neither", "min", "max", "both"], ...] = ("neither", "min", "max", "both")
    extend = kinds[below + 2 * above]
    bar = ax.figure.colorbar(artist, ax=ax, label=label, extend=extend, pad=0.03)
    if type(norm) is Normalize:
        bar.formatter.set_useMathText(True)  # type: ignore[attr-defined]
        bar.formatter.set_powerlimits((-3, 4))  # type: ignore[attr-defined]
        bar.ax.yaxis.set_offset_position("left")
