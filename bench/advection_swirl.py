"""The swirl's exact cell averages at any time, from traced trajectories. It shares no code with isobit."""

import numpy as np
from numpy.polynomial import chebyshev, legendre
from numpy.typing import NDArray

Array = NDArray[np.float64]

PERIOD = 1.5
WIDTH = 0.05


def trace(x: Array, y: Array, duration: float, steps: int = 200) -> Array:
    """Where the steady swirl takes points in `duration`, by the classical Runge-Kutta rule."""

    def velocity(point: Array) -> Array:
        x, y = np.pi * point
        return np.array([np.sin(x) ** 2 * np.sin(2 * y), -(np.sin(y) ** 2) * np.sin(2 * x)])

    point, step = np.array([x, y]), duration / steps
    for _ in range(steps):
        first = velocity(point)
        second = velocity(point + step / 2 * first)
        third = velocity(point + step / 2 * second)
        point = point + step / 6 * (first + 2 * second + 2 * third + velocity(point + step * third))
    return point


def steady_duration(time: float) -> float:
    return float(PERIOD / np.pi * np.sin(np.pi * time / PERIOD))


def exact_averages(size: int, time: float) -> Array:
    """The Gaussian on size x size cells, as [y][x]. The map back is smooth, so it is traced at few points."""
    degree = 79
    nodes = chebyshev.chebpts1(degree + 1)
    x, y = np.meshgrid((nodes + 1) / 2, (nodes + 1) / 2)
    starts = trace(x, y, -steady_duration(time))
    offsets, weights = legendre.leggauss(3)
    points = (np.arange(size)[:, None] + (offsets + 1) / 2).ravel() / size
    spread = chebyshev.chebvander(2 * points - 1, degree) @ np.linalg.inv(chebyshev.chebvander(nodes, degree))
    x, y = spread @ starts @ spread.T
    values = np.exp(-((x - 0.5) ** 2 + (y - 0.75) ** 2) / (2 * WIDTH**2)).reshape(size, 3, size, 3)
    averages: Array = np.einsum("jaib,a,b->ji", values, weights / 2, weights / 2)
    return averages


def l1_error(values: Array, time: float) -> float:
    exact = exact_averages(len(values), time)
    return float(np.abs(values - exact).sum() / exact.sum())
