"""A square core with two eddies, for the tests of flowing fuel."""

import numpy as np
from cli.reactor_support import case, solve
from numpy import cos, pi, sin

FAMILIES = {"beta": [0.002, 0.004], "decay": [0.05, 0.4]}
GIVEN_MESH = {"estimate_error": False, "tolerance": 1e-9}
EDDIES = "300 * sin(2*pi*x/100) * sin(pi*y/100)"
K = pi / 100


def velocity_of_eddies(x, y):
    return 300 * K * np.array([sin(2 * K * x) * cos(K * y), -2 * cos(2 * K * x) * sin(K * y)])


def cavity(velocity, mesh=4, **flow):
    geometry = {"kind": "xy", "x": [100], "y": [100], "map": "F", "mesh": mesh}
    return case(geometry, kinetics=FAMILIES, flow={"velocity": velocity, **flow}, run=GIVEN_MESH)


def drift(folder, tables, *settings):
    return solve(folder, tables, *settings)["drift_reactivity_pcm"]
