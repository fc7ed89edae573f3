"""Runs the swirl with PyMPDATA on one thread, and prints a JSON line for each of the sizes given.

bench/advection.py starts it with the Python of an environment that has PyMPDATA.
"""

import json
import sys
import time

import numpy as np
from advection_swirl import PERIOD, exact_averages, l1_error
from PyMPDATA import Options, ScalarField, Solver, Stepper, VectorField
from PyMPDATA.boundary_conditions import Periodic


def solve(size: int) -> dict[str, object]:
    """At a Courant number of 0.5, with the velocity of the middle of each step."""
    options = Options(n_iters=2, infinite_gauge=True, nonoscillatory=True)
    steps = 3 * size
    edges = np.sin(np.pi * np.linspace(0, 1, size + 1)) ** 2
    stream = np.outer(edges, edges) / np.pi * size**2 * PERIOD / steps
    courant = (np.diff(stream, axis=1), -np.diff(stream, axis=0))
    ends = (Periodic(), Periodic())
    stepper = Stepper(options=options, grid=(size, size), n_threads=1)

    def start() -> Solver:
        field = ScalarField(exact_averages(size, 0).T, options.n_halo, ends)
        return Solver(stepper, field, VectorField(courant, options.n_halo, ends))

    start().advance(1)  # compiles
    solver = start()
    result: dict[str, object] = {"size": size}
    seconds = 0.0
    for half, key in enumerate(("half", "end")):
        began = time.process_time()
        for step in range(half * steps // 2, (half + 1) * steps // 2):
            for axis in range(2):
                factor = np.cos(np.pi * (step + 0.5) / steps)
                np.multiply(courant[axis], factor, out=solver.advector.get_component(axis))
            solver.advance(1)
        seconds += time.process_time() - began
        result[key] = [seconds, l1_error(solver.advectee.get().T, PERIOD * (half + 1) / 2)]
    return result


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(json.dumps(solve(int(argument))), flush=True)
