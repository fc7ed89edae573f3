"""Runs transients, and follows the same equations with SciPy."""

import copy
import tempfile
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from cli.reactor_support import FUEL, WATER, case, write
from harness import run
from scipy.integrate import solve_ivp
from scipy.linalg import eig

KINETICS = {
    "velocity": [1e7, 2e5],
    "beta": [0.002, 0.0045],
    "decay": [0.05, 0.9],
    "chi_delayed": [[0.6, 0.4], [0.9, 0.1]],
}
QUANTITY = {"value": 0, "reference": 0}


@dataclass
class Result:
    summary: dict
    history: np.ndarray
    steps: np.ndarray
    arrays: dict

    def power_at(self, times):
        return np.interp(times, self.history["time_s"], self.history["relative_power"])


def follow_file(path, *settings):
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch)
        summary = run(path, *settings, output=output)
        tables = [
            np.genfromtxt(output / f"{name}.csv", delimiter=",", names=True) for name in ("history", "steps")
        ]
        with h5py.File(output / "result.h5") as file:
            arrays = {name: array[()] for name, array in file.items() if isinstance(array, h5py.Dataset)}
    return Result(summary, *tables, arrays)


def follow(folder, tables, *settings):
    return follow_file(write(folder, tables), *settings)


def tilted_slab(end=1.0):
    """A reflected slab, in one half of which the thermal absorption falls over 0.4 s."""
    return case(
        {"kind": "slab", "x": [20, 60, 60, 20], "map": "W F G W", "mesh": 10},
        {"default": "zero-flux"},
        {"F": FUEL, "G": FUEL | {"change": {"x": {"absorption": [0, -0.0004]}}}, "W": WATER},
        kinetics=KINETICS,
        feedback={"x": QUANTITY},
        transient={"end": end, "feedback": {"x": {"time": [0, 0.4], "value": [0, 1]}}},
        run={"method": "finite-difference"},
    )


class SlabOracle:
    """Dense finite differences of `tilted_slab`. Unknowns are by cell, and then by group or family."""

    WIDTH = 10

    def __init__(self, tables):
        names = np.repeat(tables["geometry"]["map"].split(), np.array(tables["geometry"]["x"]) // self.WIDTH)
        self.cells = [copy.deepcopy(tables["material"][name]) for name in names]
        self.beta, self.decay, self.spectra = (
            np.array(KINETICS[k]) for k in ("beta", "decay", "chi_delayed")
        )
        self.each = np.eye(len(names))
        self.slowness = np.tile(1 / np.array(KINETICS["velocity"]), len(names))
        yields = np.array([cell.get("nu_fission", [0, 0]) for cell in self.cells])
        self.births = np.kron(self.each, [1, 1]) * yields.ravel()
        self.prompt = np.kron(self.each, [[1 - self.beta.sum()], [0]])
        whole = (self.prompt + np.kron(self.each, (self.beta @ self.spectra)[:, None])) @ self.births
        self.losses = self.build_losses()
        values, left, right = eig(whole, self.losses, left=True)
        first = np.argmax(values.real)
        self.flux, self.adjoint = np.abs(right[:, first]), np.abs(left[:, first])
        self.k_eff = values[first].real
        self.births /= self.k_eff
        self.fission = self.adjoint @ whole @ self.flux / self.k_eff
        changes = [cell.get("change", {}).get("x", {}).get("absorption", [0, 0]) for cell in self.cells]
        self.change = np.diag(np.ravel(changes))

    def build_losses(self):
        count = len(self.cells)
        losses = np.zeros((count, 2, count, 2))
        for i, cell in enumerate(self.cells):
            scatter = np.array(cell["scatter"])
            losses[i, :, i, :] = np.diag(cell["absorption"] + scatter.sum(axis=1)) - scatter.T
            for j in (i - 1, i + 1):
                inside = 0 <= j < count
                beyond = 1 / np.array(self.cells[j]["diffusion"]) if inside else 0
                coupling = np.diag(2 / self.WIDTH**2 / (1 / np.array(cell["diffusion"]) + beyond))
                losses[i, :, i, :] += coupling
                if inside:
                    losses[i, :, j, :] -= coupling
        return losses.reshape(2 * count, 2 * count)

    def beta_eff(self):
        worths = self.adjoint.reshape(-1, 2) @ self.spectra.T
        return self.beta * (self.births @ self.flux @ worths) / self.fission

    def generation_time(self):
        return self.adjoint @ (self.slowness * self.flux) / self.fission

    def matrix(self, time):
        flux = self.prompt @ self.births - self.losses - min(time / 0.4, 1) * self.change
        emitted = np.kron(self.each, self.spectra.T * self.decay)
        born = np.kron(self.each, self.beta[:, None]) @ self.births
        top = np.hstack([flux, emitted]) / self.slowness[:, None]
        return np.vstack([top, np.hstack([born, np.kron(self.each, -np.diag(self.decay))])])

    def states(self, times):
        """The flux and the precursors, by time."""
        start = np.concatenate([self.flux, np.kron(self.births @ self.flux, self.beta / self.decay)])
        solved = solve_ivp(
            lambda time, state: self.matrix(time) @ state,
            (0, times[-1]),
            start,
            "Radau",
            times,
            jac=lambda time, _: self.matrix(time),
            rtol=1e-9,
            atol=1e-14,
        )
        return np.hsplit(solved.y.T, 2)

    def powers(self, times):
        return (self.states(times)[0] @ self.births.T).sum(axis=1) / (self.births @ self.flux).sum()


# One group in an infinite medium. The quantity x is the reactivity.
YIELD = 0.02
SPEED = 5e5
GENERATION = 1 / (SPEED * YIELD)


def medium(transient, **changes):
    fuel = {"diffusion": [1], "absorption": [YIELD], "nu_fission": [YIELD]}
    return case(
        {"kind": "slab", "x": [30], "map": "F", "mesh": 10},
        {"default": "reflective"},
        {"F": fuel | {"change": {"x": {"absorption": [-YIELD]}, **changes}}},
        kinetics={"velocity": [SPEED], "beta": KINETICS["beta"], "decay": KINETICS["decay"]},
        feedback={"x": QUANTITY},
        transient=transient,
    )


def point_kinetics(reactivity, times):
    """The relative power and its integral, for a reactivity that follows the time and that integral."""
    beta, decay = np.array(KINETICS["beta"]), np.array(KINETICS["decay"])

    def rates(time, state):
        power, energy, precursors = state[0], state[1], state[2:]
        prompt = (reactivity(time, energy) - beta.sum()) * power / GENERATION
        return [prompt + decay @ precursors, power, *(beta * power / GENERATION - decay * precursors)]

    start = [1, 0, *(beta / decay / GENERATION)]
    return solve_ivp(rates, (0, times[-1]), start, "LSODA", times, rtol=1e-10, atol=1e-13).y[:2]
