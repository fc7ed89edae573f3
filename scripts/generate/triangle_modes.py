"""Writes src/isobit/reactor/nodal/triangle_modes.hpp. Any change to it changes results."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

Array = NDArray[Any]
DEGREE = 5
TARGET = Path(__file__).resolve().parents[2] / "src/isobit/reactor/nodal/triangle_modes.hpp"
HEADER = """#pragma once

#include <array>

// Written by scripts/generate/triangle_modes.py.
namespace isobit::reactor {{

/// An eigenvalue of -div grad on polynomials of degree {degree} in a triangle of inradius 1, with no flow
/// through its sides. The rest are products of two averages of its modes, whose mean square is 1, summed over
/// those modes: a[s] along side s, b[s] the same weighted from -1 to 1 anticlockwise, and c[s] over the
/// triangle weighted with the distance towards side s.
struct TriangleMode {{
  double eigenvalue;
  double a0_a0, a0_a1, a0_b1, a0_c0;
  double b0_b0, b0_b1, b0_a1, b0_c1;
}};

inline constexpr std::array<TriangleMode, {count}> kTriangleModes{{{{{rows}}}}};

}}  // namespace isobit::reactor
"""


def monomials(points: Array, dx: int = 0, dy: int = 0) -> Array:
    """Each monomial, or its first derivative, at each point."""
    x, y = points.T
    powers = [(i, j) for i in range(DEGREE + 1) for j in range(DEGREE + 1 - i)]
    return np.array([i**dx * j**dy * x ** max(i - dx, 0) * y ** max(j - dy, 0) for i, j in powers])


def main() -> None:
    along, weights = np.polynomial.legendre.leggauss(DEGREE + 2)
    weights /= 2
    normals = [np.array([np.cos(angle), np.sin(angle)]) for angle in 2 * np.pi / 3 * np.arange(3)]
    sides = [normal + np.sqrt(3) * np.outer(along, [-normal[1], normal[0]]) for normal in normals]
    # The triangle is three fans from its centre to its sides.
    reach = (along + 1) / 2
    points = np.concatenate([share * side for side in sides for share in reach])
    areas = np.tile(np.outer(2 * reach * weights, weights).ravel(), 3) / 3
    stiffness = sum((slope * areas) @ slope.T for slope in (monomials(points, dx=1), monomials(points, dy=1)))
    eigenvalues, modes = linalg.eigh(stiffness, (monomials(points) * areas) @ monomials(points).T)
    a = [modes.T @ monomials(side) @ weights for side in sides]
    b = [modes.T @ monomials(side) @ (weights * along) for side in sides]
    c = [modes.T @ monomials(points) @ (areas * (points @ normal)) for normal in normals]
    products = np.concatenate([a[0] * [a[0], a[1], b[1], c[0]], b[0] * [b[0], b[1], a[1], c[1]]])
    starts = 1 + np.flatnonzero(np.diff(eigenvalues) > 1e-6)
    table = np.column_stack([eigenvalues[starts], np.add.reduceat(products, starts, axis=1).T])
    rows = ",\n".join(
        "{" + ", ".join(f"{round(value, 11) + 0.0:.11g}" for value in row) + "}" for row in table
    )
    TARGET.write_text(HEADER.format(degree=DEGREE, count=len(table), rows=rows))
    subprocess.run(["clang-format-22", "-i", TARGET], check=True)


if __name__ == "__main__":
    main()
