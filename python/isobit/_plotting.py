"""Gives a class its plots, and imports matplotlib only when one is asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Plotting:
    @property
    def plots(self) -> list[str]:
        """The kinds that `plot` can draw. The first is its default."""
        from .plots import available

        return list(available(self))

    def plot(self, kind: str | None = None, *, ax: Axes | None = None, **options: Any) -> Axes:
        """Draws one of `plots` into `ax`, or into a new figure, and returns the axes.

        docs/plots.md has the options of each kind. Others, such as `color` or `cmap`, go on to matplotlib.
        """
        from .plots import plot

        return plot(self, kind, ax, options)
