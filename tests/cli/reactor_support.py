"""Writes reactor cases from dictionaries and runs them."""

import copy
import json

import h5py
from harness import call, run

FUEL = {
    "diffusion": [1.5, 0.4],
    "absorption": [0.01, 0.085],
    "nu_fission": [0.002, 0.135],
    "chi": [1, 0],
    "scatter": [[0, 0.02], [0, 0]],
}
WATER = {"diffusion": [2.0, 0.3], "absorption": [0, 0.01], "scatter": [[0, 0.04], [0, 0]]}
ONE_GROUP = {"diffusion": [1.2], "absorption": [0.02], "nu_fission": [0.025]}
METHODS = ["finite-difference", "nodal"]


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {inline(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)


def case(geometry, boundary=None, materials=None, **tables):
    materials = materials or {"F": FUEL, "W": WATER}
    return copy.deepcopy({"geometry": geometry, "boundary": boundary or {}, "material": materials, **tables})


def write(folder, tables):
    path = folder / "case.toml"
    path.write_text(
        'solver = "reactor"\n' + "".join(f"{key} = {inline(value)}\n" for key, value in tables.items())
    )
    return path


def solve(folder, tables, *settings):
    return run(write(folder, tables), *settings)


def solve_with_arrays(folder, tables, *settings):
    output = folder / f"results{len(list(folder.iterdir()))}"
    summary = run(write(folder, tables), *settings, output=output)
    with h5py.File(output / "result.h5") as file:
        return summary, {name: array[()] for name, array in file.items() if isinstance(array, h5py.Dataset)}


def refusal(path, *settings, status=2):
    """The message of a run that must fail and leave no results."""
    output = path.parent / "refused"
    done = call(
        "run",
        path,
        "--threads",
        1,
        "-o",
        output,
        *(word for setting in settings for word in ("--set", setting)),
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert not (output / "summary.json").exists()
    return done.stderr
