"""NumPy arrays as starting states, velocities and maps."""

import gc

import numpy as np
import pytest
from harness import EXAMPLES

import isobit

NX, NY = 24, 16
BOX = {
    "solver": "advection",
    "grid": {"x": (0, 1), "y": np.array([0, 1]), "size": (np.int64(NX), NY)},
    "boundary": {"default": "periodic", "solid": None},
    "run": {"time": 1, "steps": 4},
}
START = np.random.default_rng(1).random((NY, NX))


def shifting_case():
    """Six cells along x and four back along y."""
    velocity = {"u": np.full((NY, NX + 1), 0.25), "v": np.full((NY + 1, NX), -0.25, np.float32)}
    return BOX | {
        "density": {"initial": np.asfortranarray(START)},
        "velocity": velocity,
        "run": {"time": 1, "steps": 1},
    }


def test_a_start_and_a_velocity_may_be_arrays():
    assert isobit.run(shifting_case())["density"] == pytest.approx(np.roll(START, (-4, 6), (0, 1)), rel=1e-14)


def test_settings_may_hold_arrays():
    result = isobit.run(
        shifting_case(), {"density.initial": START[::-1], "velocity.v": np.zeros((NY + 1, NX))}
    )
    assert result["density"] == pytest.approx(np.roll(START[::-1], 6, 1), rel=1e-14)


def test_masked_values_are_gaps():
    with pytest.raises(isobit.InputError, match="gaps"):
        isobit.run(shifting_case(), {"density.initial": np.ma.masked_greater(START, 0.9)})


@pytest.mark.parametrize("saved_later", [False, True])
def test_a_folder_keeps_the_arrays_that_its_case_needs(saved_later, tmp_path):
    if saved_later:
        isobit.run(shifting_case()).save(tmp_path)
    else:
        isobit.run(shifting_case(), output=tmp_path)
    gc.collect()
    stored = isobit.load(tmp_path)
    assert isobit.run(stored.case).fingerprint == stored.fingerprint


def test_a_map_may_be_an_array_of_names():
    case = isobit.read(EXAMPLES / "reactor/iaea_3d.toml")
    geometry = case["geometry"] | {"mesh": 20}
    expected = isobit.run(case | {"geometry": geometry}).fingerprint
    maps = {
        name: np.array([row.split() for row in text.strip().splitlines()])
        for name, text in geometry["maps"].items()
    }
    assert isobit.run(case | {"geometry": geometry | {"maps": maps}}).fingerprint == expected
    core = np.array([maps[name] for name in geometry["layers"]])
    assert (
        isobit.run(case | {"geometry": geometry | {"maps": None, "layers": None, "map": core}}).fingerprint
        == expected
    )


def test_integers_in_a_map_are_names():
    fuel = {"diffusion": [1.0], "absorption": [0.01], "nu_fission": np.array([0.012])}
    case = {
        "solver": "reactor",
        "geometry": {"kind": "xy", "x": [10, 10], "y": [10], "map": np.array([[1, 7]])},
        "boundary": {"default": "reflective"},
        "material": {1: fuel, 7: fuel},
    }
    assert isobit.run(case).summary["k_eff"] == pytest.approx(1.2)
    with pytest.raises(isobit.InputError, match="rows of names"):
        isobit.run(case, {"geometry.map": np.ones((1, 2))})
