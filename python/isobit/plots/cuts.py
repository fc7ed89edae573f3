"""Chooses the line or the plane of a mesh that a plot shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core import InputError
from .._result import Result
from .style import Array

_AXES = ("x", "lon", "r", "y", "lat", "z")


@dataclass
class Cut:
    """The cell on each axis that is cut, and the axes that are left, the one across first."""

    at: dict[str, int]
    left: list[str]
    notes: list[str]

    @property
    def is_line(self) -> bool:
        return len(self.left) == 1 and self.left != ["triangle"]


def edges_of(result: Result, axis: str) -> Array:
    if f"{axis}_edge" in result:
        return result[f"{axis}_edge"]
    centres = result[axis]
    half = (centres[-1] - centres[0]) / (2 * len(centres) - 2) if len(centres) > 1 else 0.5
    return np.linspace(centres[0] - half, centres[-1] + half, len(centres) + 1)


def take_cut(result: Result, array: str, options: dict[str, Any]) -> Cut:
    """Takes the places of cuts out of `options`. A box with none is cut at half its height."""
    dimensions = result.dimensions(array)
    axes = [axis for axis in _AXES if axis in dimensions]
    places = {axis: place for axis in _AXES if (place := options.pop(axis, None)) is not None}
    for axis in places.keys() - axes:
        raise InputError(f"this field cannot be cut at {axis}; it can be at {', '.join(axes) or 'no axis'}")
    has_triangles = "triangle" in dimensions
    at = {axis: _cell_at(edges_of(result, axis), axis, place) for axis, place in places.items()}
    for axis in axes:
        if len(result[axis]) == 1 and len(axes) - len(at) > 1:
            at.setdefault(axis, 0)
    if len(axes) - len(at) + 2 * has_triangles > 2:
        at["z"] = _cell_at(edges_of(result, "z"), "z", edges_of(result, "z")[[0, -1]].mean())
    left = ["triangle"] if has_triangles else [axis for axis in axes if axis not in at]
    if not left:
        raise InputError("those cuts leave a single cell; leave one of them out")
    return Cut(at, left, [_place_text(result, axis, cell) for axis, cell in at.items()])


def _cell_at(edges: Array, axis: str, place: float) -> int:
    if axis == "lon" and not edges[0] <= place <= edges[-1]:
        place = (place - edges[0]) % 360 + edges[0]
    slack = 1e-9 * (edges[-1] - edges[0])
    if not edges[0] - slack <= place <= edges[-1] + slack:
        raise InputError(f"{axis} = {place:g} is outside the mesh, {edges[0]:.6g} to {edges[-1]:.6g}")
    return int(np.clip(np.searchsorted(edges, place, "right") - 1, 0, len(edges) - 2))


def degrees_text(value: float, axis: str) -> str:
    value = (value + 180) % 360 - 180 if axis == "lon" else value
    sides = "WE" if axis == "lon" else "SN"
    return f"{abs(value):.6g}°" + ("" if abs(round(value, 9)) in (0, 180) else sides[int(value > 0)])


def _place_text(result: Result, axis: str, cell: int) -> str:
    centre = result[axis][cell]
    if axis in ("lon", "lat"):
        return degrees_text(centre, axis)
    return f"${axis}$ = {centre:.4g} {result.units(axis)}".rstrip()


def read_cut(result: Result, array: str, at: Mapping[str, int]) -> Array:
    return result.part(array, tuple(at.get(name, slice(None)) for name in result.dimensions(array)))
