"""The figures behind `Result.plot` and `Modes.plot`. Importing this imports matplotlib."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

try:
    from matplotlib.axes import Axes
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("plots need matplotlib: pip install matplotlib", name=error.name) from error

from .._core import InputError
from .._modes import Modes
from . import advection, modes, reactor, scans, surface

_SOLVERS = {"surface": surface, "reactor": reactor, "advection": advection}


def available(subject: Any) -> Mapping[str, Callable[..., None]]:
    """What draws each kind of plot that the subject has the data for, the most useful first.

    A kind has the name of its function.
    """
    if isinstance(subject, Modes):
        return modes.KINDS
    module = scans if "failed_runs" in subject.summary else _SOLVERS[subject.summary["solver"]]
    return {draw.__name__: draw for draw, is_possible in module.offers(subject) if is_possible}


def plot(subject: object, kind: str | None, ax: Axes | None, options: dict[str, Any]) -> Axes:
    kinds = available(subject)
    if not kinds:
        raise InputError("this result holds nothing to plot; its figures are in .summary")
    kind = next(iter(kinds)) if kind is None else kind
    if not isinstance(kind, str) or kind not in kinds:
        raise InputError(f"this result has no plot {kind!r}; it has {', '.join(kinds)}")
    if ax is not None:
        _draw(kind, kinds[kind], subject, ax, options)
        return ax
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(layout="compressed")
    try:
        _draw(kind, kinds[kind], subject, axes, options)
    except BaseException:
        pyplot.close(figure)
        raise
    return axes


def _draw(kind: str, draw: Callable[..., None], subject: object, ax: Axes, options: dict[str, Any]) -> None:
    try:
        draw(subject, ax, **options)
    except AttributeError as error:
        # What no function of ours takes goes on to an artist, whose complaint would hide our own options.
        unknown = [name for name in options if f"unexpected keyword argument {name!r}" in str(error)]
        if not unknown:
            raise
        parameters = inspect.signature(draw).parameters.values()
        own = [one.name for one in parameters if one.kind is one.KEYWORD_ONLY]
        raise TypeError(
            f"the plot {kind!r} has no option {unknown[0]!r}; it takes "
            + "".join(f"{name}, " for name in own)
            + "matplotlib's properties, and any that docs/plots.md lists for all fields or maps"
        ) from None
