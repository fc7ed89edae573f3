"""Mesh-centred finite differences with SciPy: a peer for the benchmark, and the tests' independent oracle."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import linalg

Array = NDArray[Any]
RATIOS = {"reflective": 0.0, "vacuum": 0.5, "zero-flux": math.inf}


@dataclass
class System:
    """losses @ flux = fission @ flux / k + source, for the groups of each cell [z, y, x] in `inside`."""

    losses: Any
    fission: Any
    source: Array
    inside: Array

    def fundamental_mode(self, tolerance: float = 1e-12) -> tuple[float, Array]:
        factors = linalg.splu(self.losses.tocsc(), permc_spec="MMD_AT_PLUS_A")
        generation = linalg.LinearOperator(
            self.losses.shape, lambda x: factors.solve(self.fission @ x), dtype=float
        )
        values, vectors = linalg.eigs(generation, k=1, tol=tolerance, v0=np.ones(self.losses.shape[0]))
        return float(values[0].real), np.abs(vectors[:, 0])

    def driven_flux(self) -> Array:
        return np.asarray(linalg.spsolve((self.losses - self.fission).tocsc(), self.source))


def cells_of(geometry: dict[str, Any], names: list[str]) -> tuple[list[Array], Array]:
    """The widths along z, y and x, and each cell's material, or -1."""
    regions = [np.array(geometry.get(axis, [1.0]), float) for axis in "zyx"]
    counts = [np.ceil(widths / geometry["mesh"] - 1e-9).astype(int) for widths in regions]
    maps = [geometry["maps"][layer] for layer in geometry["layers"]]
    rows = [[row.split() for row in reversed(text.strip().splitlines())] for text in maps]
    materials = np.vectorize(lambda name: -1 if name == "." else names.index(name))(np.array(rows))
    for axis, count in enumerate(counts):
        materials = np.repeat(materials, count, axis)
    return [
        np.repeat(widths / count, count) for widths, count in zip(regions, counts, strict=True)
    ], materials


def build(case: dict[str, Any]) -> System:
    """For an xyz case with one `mesh` width, a `default` boundary and all keys of each material."""
    tables = list(case["material"].values())
    widths, materials = cells_of(case["geometry"], list(case["material"]))
    inside = materials >= 0
    groups = len(tables[0]["diffusion"])

    def constant(key: str) -> Array:
        return np.array([table.get(key, [0] * groups) for table in tables], float)[materials]

    sizes = np.meshgrid(*widths, indexing="ij")
    volume = sizes[0] * sizes[1] * sizes[2]
    number = (np.cumsum(inside).reshape(inside.shape) - 1)[..., None] * groups + np.arange(groups)
    scatter = constant("scatter") * (1 - np.eye(groups))
    diagonal = (constant("absorption") + scatter.sum(-1)) * volume[..., None]
    entries = []
    for axis, name in enumerate("zyx"):
        resistance = sizes[axis][..., None] / 2 / constant("diffusion")
        for step, end in ((1, "min"), (-1, "max")):
            condition = case["boundary"].get(f"{name}_{end}", case["boundary"]["default"])
            at_edge = np.indices(inside.shape)[axis] == (0 if end == "min" else inside.shape[axis] - 1)
            at_edge &= condition != "periodic"
            joined = inside & np.roll(inside, step, axis) & ~at_edge
            beyond = np.where(
                joined[..., None], np.roll(resistance, step, axis), surface(case["boundary"]["default"])
            )
            beyond = np.where(at_edge[..., None], surface(condition), beyond)
            conductance = (volume / sizes[axis])[..., None] / (resistance + beyond)
            diagonal += conductance
            entries.append((-conductance[joined], number[joined], np.roll(number, step, axis)[joined]))
    entries.append((diagonal[inside], number[inside], number[inside]))
    source, target = np.broadcast_arrays(number[inside][:, :, None], number[inside][:, None, :])
    weight = volume[inside][:, None, None]
    entries.append((-scatter[inside] * weight, target, source))
    births = constant("nu_fission")[inside][:, :, None] * constant("chi")[inside][:, None, :] * weight
    emitted = (constant("source") * volume[..., None])[inside].ravel()
    return System(matrix_of(entries), matrix_of([(births, target, source)]), emitted, inside)


def surface(condition: Any) -> Array:
    """The resistance of a boundary: flux over current."""
    ratio = RATIOS.get(condition, 0.0) if isinstance(condition, str) else condition
    with np.errstate(divide="ignore"):
        return np.asarray(1 / np.asarray(ratio, float))


def matrix_of(entries: list[tuple[Array, Array, Array]]) -> Any:
    values, rows, columns = (
        np.concatenate([part.ravel() for part in parts]) for parts in zip(*entries, strict=True)
    )
    matrix = sparse.csr_matrix((values, (rows, columns)))
    matrix.eliminate_zeros()
    return matrix
