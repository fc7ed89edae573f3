"""Finds a snapshot, and words its time."""

import re
from typing import Any

import numpy as np

from .._core import InputError
from .._result import Result
from .style import Array, number_text


def _find_snapshot(times: Array, time: float | None, snapshot: int | None) -> int:
    """The number of the snapshot that is nearest to `time`, or `snapshot` counted from either end."""
    if snapshot is not None:
        if time is not None:
            raise InputError("give time or snapshot, not both")
        if not isinstance(snapshot, int) or not -len(times) <= snapshot < len(times):
            raise InputError(f"there is no snapshot {snapshot!r}; they count from 0 to {len(times) - 1}")
        return snapshot % len(times)
    slack = 1e-3 * abs(times[-1])
    if not isinstance(time, int | float) or not times[0] - slack <= time <= times[-1] + slack:
        raise InputError(f"there is no snapshot at {time!r}; they go from {times[0]:g} to {times[-1]:g}")
    return int(np.abs(times - time).argmin())


def time_text(time: float, units: str, *, in_days: bool = False) -> str:
    """With the date, if the units have one. With `in_days`, many seconds become hours or days."""
    if origin := re.fullmatch(r"seconds since (\d{4}-\d\d-\d\d[ T][\d:.]+)", units):
        date = (np.datetime64(origin[1]) + np.timedelta64(round(time), "s")).astype("datetime64[s]")
        return f"{time_text(time, 's', in_days=True)} ({str(date).replace('T', ' ').removesuffix(':00')})"
    for length, name in (86400, "days"), (3600, "h"):
        if in_days and time >= 2 * length:
            return f"$t$ = {time / length:.4g} {name}"
    return f"$t$ = {number_text(time)} {'s' if units else ''}".rstrip()


def reactor_time_text(result: Result) -> str:
    """A finished transient keeps the fields of its start, and a simulation gives the present ones."""
    now = result.summary.get("time", 0 if "transient" in result.summary else None)
    return "" if now is None else time_text(now, "s")


def find_snapshots(result: Result, name: str, key: str, time: Any, snapshot: Any) -> list[int]:
    """The snapshots of an array for one value, a list or "all". `key` is the setting that keeps them."""
    if name not in result:
        raise InputError(f"this result holds no snapshots; a finished run has them if its case gives {key}")
    times = result[result.dimensions(name)[0]]
    if any(isinstance(given, str) and given == "all" for given in (time, snapshot)):
        return list(range(len(times)))
    if np.size(time) == 0 or np.size(snapshot) == 0:
        raise InputError("give at least one time or snapshot")
    if snapshot is None:
        return [_find_snapshot(times, one, None) for one in np.ravel(time).tolist()]
    return [_find_snapshot(times, time, one) for one in np.ravel(snapshot).tolist()]
