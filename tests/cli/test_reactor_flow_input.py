"""How the fuel's flow is read from formulas and files, mended, or refused."""

import h5py
import numpy as np
import pytest
from cli.flow_support import EDDIES, K, cavity, drift, velocity_of_eddies
from cli.reactor_support import refusal, solve, write
from harness import run
from numpy import pi, sin

U, V = "3*pi * sin(2*pi*x/100) * cos(pi*y/100)", "-6*pi * cos(2*pi*x/100) * sin(pi*y/100)"


def test_formulas_and_files_give_the_flow_of_the_stream_function(tmp_path):
    expected = drift(tmp_path, cavity({"stream_function": EDDIES}))
    assert drift(tmp_path, cavity({"u": U, "v": V})) == pytest.approx(expected, rel=1e-4)
    corners = np.linspace(0, 100, 26)
    stream = 300 * np.outer(sin(K * corners), sin(2 * K * corners))
    np.save(tmp_path / "u.npy", np.diff(stream, axis=0) / 4)
    np.save(tmp_path / "v.npy", -np.diff(stream, axis=1) / 4)
    assert drift(
        tmp_path, cavity({name: {"file": f"{name}.npy", "units": "cm/s"} for name in "uv"})
    ) == pytest.approx(expected, rel=1e-5)
    points = np.linspace(0, 100, 161)
    with h5py.File(tmp_path / "flow.h5", "w") as file:
        for name, values in zip("uv", velocity_of_eddies(*np.meshgrid(points, points)), strict=True):
            file[name] = values / 100
    in_metres = {name: {"file": "flow.h5", "variable": name} for name in "uv"} | {
        "units": "m/s",
        "location": "corners",
    }
    summary = solve(tmp_path, cavity(in_metres))
    assert summary["drift_reactivity_pcm"] == pytest.approx(expected, rel=0.01)
    assert 0 < summary["flow"]["correction"] < 0.01


def test_mending_does_not_depend_on_the_size_of_the_flow(tmp_path):
    summaries = [
        solve(tmp_path, cavity({"u": f"(y - 50) / {size}", "v": 0}, speed=size, max_correction=1))
        for size in (1, 1e18)
    ]
    assert summaries[1]["k_eff"] == pytest.approx(summaries[0]["k_eff"], abs=1e-8)


def test_a_small_leak_is_mended_and_reported(tmp_path):
    # A uniform flow is a gradient, so mending removes all of it and nothing else.
    summary = solve(tmp_path, cavity({"u": U + " + 0.3", "v": V}, mesh=2))
    assert summary["drift_reactivity_pcm"] == pytest.approx(
        drift(tmp_path, cavity({"u": U, "v": V}, mesh=2)), rel=1e-5
    )
    assert "the flow was changed by 2.8 %" in summary["warnings"][0]
    assert summary["flow"]["correction"] == pytest.approx(0.3 / np.sqrt(0.09 + 45 * pi**2 / 4), rel=1e-3)


def test_a_flow_too_fast_for_the_arithmetic_fails_and_loses_no_precursors_silently(tmp_path):
    path = write(tmp_path, cavity({"stream_function": EDDIES}, mesh=25, speed=1e18))
    assert "check the speed of the flow" in refusal(path, status=1)


@pytest.mark.mpi
@pytest.mark.parametrize("device", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_ranks_read_a_file_whose_mask_covers_a_whole_slab(tmp_path, device):
    points = np.linspace(0, 100, 41)
    x, y = np.meshgrid(points, points)
    for name, values in zip("uv", velocity_of_eddies(x, 2 * y) * [[[2]], [[1]]], strict=True):
        np.save(tmp_path / f"{name}.npy", np.where(y > 45, np.nan, values))
    velocity = {name: {"file": f"{name}.npy"} for name in "uv"}
    velocity |= {"units": "cm/s", "location": "corners", "masked": "solid"}
    # The mesh of the error estimate has fewer layers than there are ranks.
    path = write(tmp_path, cavity(velocity, mesh=[5, 25], max_correction=1) | {"run": {}})
    alone, split = run(path), run(path, ranks=3, device=device)
    assert alone["flow"]["volume"] == pytest.approx(5000)
    assert alone["flow"]["correction"] > 0
    assert (split["ranks"], split["fingerprint"]) == (3, alone["fingerprint"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["flow.velocity={u=1, v=0}"], "leaks through a wall, and mending that would change it by 100 %"),
        (["flow.velocity={u='sin(pi*x/100)', v=0}"], "does not keep its volume"),
        (["geometry.x=[70, 30]", "geometry.map=F W"], "add to flow.fluid any of W that is no solid"),
        (["flow.velocity={u='1/x', v=0}"], "not finite"),
        (["flow.loop_time=5"], "no fuel leaves the core"),
        (["flow.channels={F=3}"], "either [flow.velocity] or channels"),
        (["flow={channels={F=3, W=2}, fluid='F'}"], "this material is a solid"),
        (["flow={channels={fuel=3}}"], "fuel"),
        (
            ["flow={channels={F=3, W=2}}", "geometry.y=[50, 50]", 'geometry.map="W\\nF"'],
            "one speed for each channel",
        ),
        (["flow.fluid={F=22.5}"], "1 or less"),
        (["flow.fluid='W'"], "no material of the map flows"),
        (["flow.speed=-1"], "must be 0 or more"),
        (["flow.open=['x_min']", "boundary={x_min='periodic', x_max='periodic'}"], "periodic or rotational"),
        (["kinetics={beta=0.0065}"], "needs delayed neutrons"),
        (["geometry={kind='sphere', r=[50], map='F'}"], "slab, xy, xyz or rz"),
    ],
)
def test_a_bad_flow_is_refused(tmp_path, settings, message):
    assert message in refusal(write(tmp_path, cavity({"stream_function": EDDIES})), *settings)
