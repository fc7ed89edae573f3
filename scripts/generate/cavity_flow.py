"""Prints the stream function of examples/reactor/cnrs_flow.toml: a lid-driven square at Reynolds number 40.

The steady Navier-Stokes equations are solved for the stream function by finite differences on two grids, and
extrapolated. A formula is fitted to that, with the corners of the lid built in.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import splu

Array = NDArray[np.float64]
REYNOLDS = 40
CELLS = 100
DEGREE = 6
# The share of the lid's pull that is left near a corner follows 1 / (1 + CORNER (depth / distance)^2).
CORNER = 1.3


def solve(cells: int) -> Array:
    """At the inner nodes [y, x] of a unit square whose lid moves in +x with unit speed."""
    n, h = cells - 1, 1 / cells
    eye = sparse.identity(n)
    first = sparse.diags([-1.0, 1.0], [-1, 1], (n, n)) / (2 * h)
    second = sparse.diags([1.0, -2.0, 1.0], [-1, 0, 1], (n, n)) / h**2
    ends = sparse.diags([[1.0] + [0.0] * (n - 2) + [1.0]], [0])
    d_dx, d_dy = sparse.kron(eye, first), sparse.kron(first, eye)
    laplacian = sparse.kron(eye, second) + sparse.kron(second, eye)
    lid = np.zeros((n, n))
    lid[-1] = 2 / h
    # On a wall, the Laplacian is twice the next node's value over h^2, and on the lid 2 / h more.
    wall = 2 / h**2
    diffusion = (laplacian @ laplacian + wall / h**2 * sparse.kronsum(ends, ends)) / REYNOLDS
    signs = sparse.diags([[-1.0] + [0.0] * (n - 2) + [1.0]], [0]) * wall / (2 * h)
    spin_dx = d_dx @ laplacian + sparse.kron(eye, signs)
    spin_dy = d_dy @ laplacian + sparse.kron(signs, eye)
    psi = np.zeros(n * n)
    for _ in range(5):
        u, v = d_dy @ psi, -d_dx @ psi
        along_x, along_y = spin_dx @ psi, spin_dy @ psi + lid.ravel() / (2 * h)
        residual = u * along_x + v * along_y - diffusion @ psi - lid.ravel() / (h**2 * REYNOLDS)
        jacobian = sparse.diags(u) @ spin_dx + sparse.diags(v) @ spin_dy - diffusion
        jacobian += sparse.diags(along_x) @ d_dy - sparse.diags(along_y) @ d_dx
        psi -= splu(jacobian.tocsc()).solve(residual)
    return psi.reshape(n, n)


def horner(terms: list[str], variable: str) -> str:
    return terms[0] if len(terms) == 1 else f"{terms[0]}+{variable}*({horner(terms[1:], variable)})"


def main() -> None:
    psi = (4 * solve(2 * CELLS)[1::2, 1::2] - solve(CELLS)) / 3
    nodes = np.arange(1, CELLS) / CELLS
    x, y = np.meshgrid(nodes, nodes)
    corners = 1 / (1 + CORNER * ((1 - y) / x) ** 2) / (1 + CORNER * ((1 - y) / (1 - x)) ** 2)
    powers = np.polynomial.polynomial.polyvander2d(2 * y - 1, 2 * x - 1, [DEGREE, DEGREE])
    basis = ((y * y * (1 - y) * corners)[..., None] * powers).reshape(psi.size, -1)
    weights = np.linalg.lstsq(basis, psi.ravel(), rcond=None)[0].round(4)
    error = np.abs(basis @ weights - psi.ravel()).max() / np.abs(psi).max()
    print(f"# The least value is {psi.min():.5f}, and the formula is within {error:.2%} of that everywhere.")
    for power, row in enumerate(weights.reshape(DEGREE + 1, -1)):
        print(f"  + (y/100-1)^{power} * ({horner([f'{weight:.4f}' for weight in row], '(x/100-1)')})")


if __name__ == "__main__":
    main()
