"""What all plots share: labels, defaults, mistakes and users' names."""

import io
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from python.plot_support import (
    CASES,
    PLANE,
    STRICT,
    drawn,
    plot,
    result_of,
    run,
    source,
)

import isobit

pytestmark = STRICT


@pytest.mark.parametrize("name", CASES)
def test_every_plot_is_labelled_and_the_same_from_a_folder(name, tmp_path):
    result = result_of(name)
    result.save(tmp_path)
    loaded = isobit.load(tmp_path)
    assert loaded.plots == result.plots
    for kind in result.plots:
        ax = plot(result, kind)
        assert ax.get_xlabel()
        assert drawn(ax)[0]
        np.testing.assert_equal(drawn(plot(loaded, kind)), drawn(ax))


def test_the_default_is_what_the_run_was_for():
    assert [result_of(name).plots[0] for name in CASES] == [
        *("coverage", "spectrum", "rate_control", "power_map", "power_map", "power_map", "flux", "history"),
        *("tracer", "map"),
    ]


@pytest.mark.parametrize(
    ("name", "time", "kind"), [("zgb", 5, "lattice"), ("burst", 1, "flux"), ("box", 0.5, "tracer")]
)
def test_a_simulation_shows_what_the_snapshot_will(name, time, kind):
    case, settings = CASES[name]
    simulation = isobit.Simulation(source(case), settings, threads=1)
    for until in 0, time:
        simulation.advance(until)
        present = simulation.inspect()
        assert all(drawn(plot(present, one))[0] for one in present.plots)
    assert name != "burst" or plot(present, "power_map").get_title().startswith("$t$ = 1 s, peaking")
    now, later = drawn(plot(present, kind)), drawn(plot(result_of(name), kind, time=time))
    assert now[1:] == later[1:]
    assert now[0][0] == pytest.approx(later[0][0])


@pytest.mark.parametrize(
    ("name", "kind", "options", "message"),
    [
        ("zgb", "flux", {}, "no plot 'flux'; it has coverage, tof, lattice, reactions, pairs"),
        ("zgb", "coverage", {"species": "N"}, "no species 'N'; there are empty, CO, O"),
        ("zgb", "lattice", {"time": 21}, "no snapshot at 21; they go from 0 to 20"),
        ("zgb", "lattice", {"x": (30, 40)}, r"within \(0, 26\)"),
        ("zgb", "lattice", {"z": 0}, "no axis z"),
        ("core", "flux", {"group": 0}, "no group '0'; there are 1, 2"),
        ("core", "flux", {"z": 400}, "outside the mesh, 0 to 380"),
        ("core", "flux", {"time": 1}, "no snapshots.*transient.snapshots"),
        ("hexagons", "flux", {"x": 3}, "cannot be cut at x"),
        ("box", "density", {"time": "all"}, "one field at one time"),
        ("box", "density", {"snapshot": 3}, "count from 0 to 2"),
        ("scan", "map", {"quantity": "tof"}, "choose among tof.A, tof.B"),
        ("scan", "curves", {"at": {"q": 1.5}}, "its values are 0, 1, 2, 3"),
    ],
)
def test_mistakes_are_named_and_leave_no_figure(name, kind, options, message):
    with pytest.raises(isobit.InputError, match=message):
        result_of(name).plot(kind, **options)
    assert not pyplot.get_fignums()


@pytest.mark.parametrize(
    ("name", "kind"), [("zgb", "tof"), ("core", "flux"), ("core", "power_map"), ("scan", "curves")]
)
def test_an_unknown_option_is_refused(name, kind):
    with pytest.raises(TypeError, match="has no option 'gass'"):
        plot(result_of(name), kind, gass="CO")


def test_matplotlib_is_loaded_late_and_left_alone():
    subprocess.run(
        [
            sys.executable,
            "-c",
            f"import sys; sys.path = {sys.path}; import isobit; assert 'matplotlib' not in sys.modules",
        ],
        check=True,
    )
    pyplot.close(pyplot.figure())
    before = dict(matplotlib.rcParams)
    plot(result_of("scan"))
    assert not pyplot.get_fignums()
    ax = result_of("zgb").plot(c="red", ls=":")
    pyplot.close(ax.figure)
    assert {(line.get_color(), line.get_linestyle()) for line in ax.lines} == {("red", ":")}
    assert dict(matplotlib.rcParams) == before
    assert matplotlib.colormaps["viridis"].get_under().tolist() == list(matplotlib.colormaps["viridis"](0))


def test_names_stay_text():
    names = ["_under", r"$\nosuch$", "a$b", r"back\$lash"]
    line = {"grid": {"x": [0, 1], "size": [8]}, "velocity": {"u": 1}}
    result = run(PLANE | line | {"tracer": {name: {"initial": 1, "units": "$ m-2"} for name in names}})
    for name in names:  # beside the mathematics of the time
        plot(result, name=name).figure.draw_without_rendering()
    ax = plot(result)
    ax.legend()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture := io.StringIO(), format="svg")
    for name in [*names, "mixing ratio ($ m-2)"]:
        assert f"{name}</text>" in picture.getvalue()
