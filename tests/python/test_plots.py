"""Plots hold the data of their results, at the right places and under the right names."""

import io
import json
import subprocess
import sys
from functools import cache

import harness
import matplotlib
import numpy as np
import pytest
from harness import EXAMPLES
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LogNorm, SymLogNorm
from matplotlib.figure import Figure

import isobit

pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning", "error::RuntimeWarning", "ignore::isobit.RunWarning"
)

ZGB = "surface/zgb.toml", {"lattice.size": [26, 13], "run.time": 20, "run.average_from": 10}
BOX = {
    "solver": "advection",
    "grid": {"x": [0, 3], "y": [-1, 1], "z": [2, 3], "size": [12, 10, 8]},
    "boundary": {"default": "periodic"},
    "velocity": {"u": 1, "v": 0.5, "w": 0},
    "density": {"initial": "x + 10*y + 100*z", "units": "kg m-3"},
    "tracer": {"one": {"initial": 1}, "two": {"initial": "y"}},
    "run": {"time": 1},
    "output": {"every": 0.5},
}
PLANE = {key: BOX[key] for key in ("solver", "boundary", "run")} | {"velocity": {"u": 0, "v": 0}}
# A turns into B at the rate k, and back at the rate q. The sites are independent.
SWAP = {
    "solver": "surface",
    "parameters": {"k": 1, "q": 1},
    "lattice": {"kind": "square", "size": [6, 6]},
    "reaction": [
        {"equation": "A(g) + * <-> X*", "rate": "k", "reverse_rate": "k"},
        {"equation": "X* <-> B(g) + *", "rate": "k", "reverse_rate": "q"},
    ],
    "run": {"events": 4000},
}
DECADES = {"from": 0.01, "to": 100, "count": 5, "spacing": "log"}
CASES = {
    "zgb": (ZGB[0], ZGB[1] | {"output.snapshot_interval": 5, "output.pair_shells": 2}),
    "spectrum": ("surface/desorption.toml", {"lattice.size": [40, 40]}),
    "control": ("surface/rate_control.toml", {"run.until.error": 0.05}),
    "core": ("reactor/iaea_3d.toml", {"geometry.mesh": 40}),
    "hexagons": ("reactor/hexagonal.toml", {"geometry.cuts": 1}),
    "design": ("reactor/design.toml", {"geometry.mesh": 40, "rods.worths": 3}),
    "sphere": ("reactor/critical_sphere.toml", {}),
    "burst": (
        "reactor/lra_2d.toml",
        {"geometry.mesh": 15, "transient.snapshots": 1, "transient.tolerance": 1e-3},
    ),
    "box": (BOX, {}),
    "scan": (SWAP, {"scan.k": DECADES, "scan.q": [0, 2, 1, 3], "scan.replicas": 2}),
}


def source(case):
    return EXAMPLES / case if isinstance(case, str) else case


def run(case, settings=None, **options):
    return isobit.run(source(case), settings, threads=1, **options)


@cache
def result_of(name):
    return run(*CASES[name])


def plot(subject, kind=None, **options):
    return subject.plot(kind, ax=Figure().subplots(), **options)


def lines(ax):
    return {line.get_label(): line.get_xydata() for line in ax.lines}


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def cells(ax):
    """The middles and the values of a map's cells."""
    mesh = ax.collections[0]
    corners = mesh.get_coordinates()
    return (corners[1:, 1:] + corners[:-1, :-1]) / 2, mesh.get_array().filled(np.nan)


def shapes(collection):
    """The middles of polygons, and their numbers of corners."""
    outlines = [path.vertices[:-1] for path in collection.get_paths()]
    return np.array([outline.mean(axis=0) for outline in outlines]), {len(outline) for outline in outlines}


def drawn(ax):
    """All numbers and words in the axes."""
    arrays = [line.get_xydata() for line in ax.lines] + [bar.get_bbox().get_points() for bar in ax.patches]
    arrays += [np.ma.filled(one.get_array(), 0) for one in ax.collections if one.get_array() is not None]
    words = [ax.get_xlabel(), ax.get_ylabel(), ax.get_title(), *(text.get_text() for text in ax.texts)]
    return [np.asarray(array, float) for array in arrays], words, ax.get_legend() and legend(ax)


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


def test_coverage_has_the_mean_and_its_error():
    result = result_of("zgb")
    ax = plot(result, species="O")
    assert np.array_equal(lines(ax)["O"], np.column_stack([result["time"], result.table("coverage")["O"]]))
    mean = result.summary["mean_coverage"]["O"]
    band = ax.collections[0].get_paths()[0].get_extents().get_points()
    assert band == pytest.approx(
        np.array([(10, mean["value"] - 2 * mean["error"]), (20, mean["value"] + 2 * mean["error"])])
    )


def test_replicas_give_a_band_in_time():
    one, other = (run(ZGB[0], ZGB[1] | {"run.seed": seed}) for seed in (1, 2))
    ax = plot(one, "coverage", species="O", replicas=[one, other])
    a, b = (result.table("coverage")["O"] for result in (one, other))
    assert lines(ax)["O"][:, 1] == pytest.approx((a + b) / 2)
    outline = ax.collections[0].get_paths()[0].vertices
    assert np.ptp(outline[outline[:, 0] == 10, 1]) == pytest.approx(2 * abs(a - b)[50])
    with pytest.raises(isobit.InputError, match="same species and sample times"):
        plot(one, "coverage", replicas=[run(ZGB[0], ZGB[1] | {"output.interval": 1})])


@pytest.mark.parametrize("options", [{}, {"bins": 7}, {"logx": True}])
def test_joined_intervals_keep_all_that_was_made(options):
    result = result_of("control")
    edges, rates = lines(plot(result, "tof", **options))["B"].T
    assert np.diff(edges) @ rates[:-1] * 100 == pytest.approx(result.summary["reactions"]["to B"]["events"])
    assert len(edges) <= options.get("bins", 100) + 1


def test_spectra_bars_and_pairs():
    result = result_of("spectrum")
    smooth, counted = (line.get_xydata() for line in plot(result).lines)
    assert np.array_equal(counted.T, [result["spectrum_temperature"], result["spectrum"][0]])
    assert np.array_equal(smooth[:, 1], result["smooth_spectrum"][0])

    def bars(ax):
        return {
            name.get_text(): bar.get_width()
            for name, bar in zip(ax.get_yticklabels(), ax.patches, strict=True)
        }

    summary = result_of("control").summary
    assert bars(plot(result_of("control"))) == {
        name: one["value"] for name, one in summary["rate_control"]["steps"].items()
    }
    fastest = {name: summary["reactions"][name]["rate"]["value"] for name in ("adsorption", "to B")}
    assert bars(plot(result_of("control"), "reactions", most=2)) == fastest
    pairs = result_of("zgb").to_pandas("pairs").query("species == 'O' and other_species == 'O'")
    assert np.array_equal(
        lines(plot(result_of("zgb"), "pairs"))["O\N{EN DASH}O"], pairs[["distance", "correlation"]]
    )


def test_few_sites_are_shapes_at_their_places():
    result = run("surface/langmuir.toml", {"lattice": {"kind": "honeycomb", "size": [5, 4]}})
    ax = plot(result, "lattice", x=(1, 4))
    middles, _ = shapes(ax.collections[0])
    cells = [(i + j / 2, j * 3**0.5 / 2) for j in range(4) for i in range(1, 4)]
    expected = 3**0.5 * np.array(cells)[:, None] + [(0, 0), (3**0.5 / 2, 0.5)]
    assert middles == pytest.approx(expected.reshape(-1, 2))
    assert np.array_equal(ax.collections[0].get_array(), result["lattice"][:, 1:4].ravel())
    assert legend(ax) == ["empty", "A"]


@pytest.mark.parametrize(
    ("kind", "size"), [("honeycomb", [60, 40]), ("triangular", [90, 50]), ("chain", [99])]
)
def test_many_sites_are_an_image_that_shows_each_at_its_place(kind, size):
    result = run("surface/langmuir.toml", {"lattice": {"kind": kind, "size": size}, "run": {"time": 1}})
    ax = plot(result, "lattice", x=(7, 99))
    image = ax.images[0]
    cells = np.array([cell[::-1] for cell in np.ndindex(*size[::-1]) if cell[-1] >= 7])
    places = ((cells @ result["cell_vectors"])[:, None] + result["site_position"]).reshape(-1, 3)[:, :2]
    shares = (image.get_transform() - ax.transData).inverted().transform(places) / image.get_extent()[1::2]
    columns, rows = (shares * image.get_array().shape[::-1]).astype(int).T
    states = result["lattice"].reshape(-1, size[0], len(result["site_type"]))[:, 7:]
    assert np.array_equal(image.get_array()[rows, columns], states.ravel())


def test_scan_maps_sort_their_values_and_choose_their_scales():
    result = result_of("scan")
    means = result.to_pandas("means").pivot(index="q", columns="k", values="tof.B.value").to_numpy()
    ax = plot(result, quantity="tof.B")
    assert np.array_equal(cells(ax)[1], means)
    assert (ax.get_xlabel(), ax.get_xscale(), ax.get_ylabel(), ax.get_yscale()) == ("k", "log", "q", "linear")
    assert np.log10(ax.get_xlim()) == pytest.approx([-2.5, 2.5])
    assert isinstance(ax.collections[0].norm, SymLogNorm)
    assert np.array_equal(cells(plot(result, quantity="tof.B", x="q", y="k"))[1], means.T)


def test_a_gas_that_is_used_up_and_a_zero_stay_on_a_logarithmic_map():
    result = run(
        SWAP, {"parameters.q": 0, "scan.k": DECADES, "scan.gas.A.pressure": [0, 1], "gas.B.pressure": 1}
    )
    ax = plot(result, "map", quantity="tof.A")
    values, mesh = cells(ax)[1], ax.collections[0]
    assert np.array_equal(values.T.ravel(), -result.table()["tof.A.value"])
    assert isinstance(mesh.norm, LogNorm)
    assert mesh.colorbar.ax.get_ylabel().startswith("\N{MINUS SIGN}TOF of A")
    assert (mesh.to_rgba(values[0]) == ax.get_legend().legend_handles[0].get_facecolor()).all()


def test_scan_curves_have_error_bars_and_say_what_is_held():
    rows = result_of("scan").to_pandas("means").query("k == 10").sort_values("q")
    ax = plot(result_of("scan"), "curves", quantity="mean_coverage.X", at={"k": 10})
    line, _, (bars,) = ax.containers[0]
    assert np.array_equal(line.get_xydata(), rows[["q", "mean_coverage.X.value"]])
    assert np.ptp(bars.get_segments(), axis=1)[:, 1] == pytest.approx(2 * rows["mean_coverage.X.error"])
    assert ax.get_title() == "k = 10"
    assert legend(plot(result_of("scan"), "curves")) == ["0", "1", "2", "3"]


def test_failed_runs_are_marked():
    settings = {"geometry.cuts": 1, "scan.run.max_iterations": [1, 99], "scan.geometry.pitch": [18, 20]}
    ax = plot(run("reactor/hexagonal.toml", settings), "map")
    assert lines(ax)["failed"].tolist() == [[1, 18], [1, 20]]
    assert np.isnan(cells(ax)[1]).tolist() == [[True, False]] * 2


def test_modes_are_those_of_the_command_line():
    settings = {"lattice.size": [13, 13], "run.time": 2, "run.average_from": 1}
    modes = isobit.modes(EXAMPLES / ZGB[0], settings, tolerance=0.05, threads=1)
    sets = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    printed = json.loads(
        harness.call("modes", EXAMPLES / ZGB[0], *sets, "--tolerance", "0.05", "--json").stdout
    )
    entries = modes.summary["modes"]
    assert {name: one["coverage"] for name, one in entries.items()} == {
        name: one["coverage"] for name, one in printed["modes"].items()
    }
    assert lines(plot(modes))["bias of the mean"][1:, 0].tolist() == [
        one["bias"] for one in list(entries.values())[1:]
    ]
    exact, block = (entries[name]["coverage"]["CO"]["value"] for name in ("asynchronous", "block 13"))
    assert np.array_equal(
        plot(modes, "coverage", species="CO").containers[0][0].get_ydata(), np.subtract(block, exact)
    )
    with pytest.warns(isobit.RunWarning, match="did not reach the tolerance"):
        isobit.modes(EXAMPLES / ZGB[0], settings, most_runs=2)
    with pytest.raises(isobit.InputError, match="only a surface"):
        isobit.modes(BOX)


@pytest.mark.parametrize("name", ["core", "hexagons"])
def test_power_maps_have_each_number_in_its_region(name):
    result = result_of(name)
    powers = np.array(result.summary["region_power"])[::-1]
    j, i = np.nonzero(powers)
    if name == "core":
        expected = np.column_stack([np.where(i > 0, 20 * i, 5), np.where(j > 0, 20 * j, 5)])
    else:
        expected = 20 * np.column_stack([i + j / 2, j * 3**0.5 / 2])
    ax = plot(result)
    middles, corners = shapes(ax.collections[-1])
    assert corners == {4 if name == "core" else 6}
    assert middles == pytest.approx(expected)
    assert np.array([text.get_position() for text in ax.texts]) == pytest.approx(expected)
    assert [text.get_text() for text in ax.texts] == [f"{power:.3f}" for power in powers[j, i]]
    own = plot(result, values=2 * powers[::-1])
    assert np.array_equal(own.collections[-1].get_array(), 2 * powers[j, i])


def test_numbers_shrink_with_their_figure(monkeypatch):
    ax = result_of("hexagons").plot(ax=Figure((2.5, 2.5)).subplots())
    renderer = FigureCanvasAgg(ax.figure).get_renderer()
    widths = {}
    monkeypatch.setattr(
        renderer,
        "draw_text",
        lambda _, x, y, text, font, *rest, **more: widths.update(
            {text: renderer.get_text_width_height_descent(text, font, False)[0]}
        ),
    )
    ax.figure.draw(renderer)
    pitch = np.ptp(ax.transData.transform([(0, 0), (20, 0)])[:, 0])
    assert 0.6 * pitch < widths[ax.texts[0].get_text()] < pitch


def test_reactor_fields_leave_out_what_is_not_there():
    result = result_of("core")
    layer = np.searchsorted(result["z_edge"], 100, "right") - 1
    ax = plot(result, "flux", group=1, z=100)
    middles, values = cells(ax)
    assert np.array_equal(middles[0, :, 0], result["x"])
    assert np.array_equal(np.nan_to_num(values), result["flux"][layer, :, :, 0])
    assert np.isnan(values[-1, -1])
    assert ax.collections[0].colorbar.ax.get_ylabel() == "flux (cm$^{-2}$ s$^{-1}$)"
    assert np.array_equal(
        lines(plot(result, "flux", x=0, y=0))["group 2"][:-1, 1], result["flux"][:, 0, 0, 1]
    )
    powers, heights = plot(result, "axial").lines[0].get_data()
    assert (powers.max(), heights[0], heights[-1]) == (result.summary["axial_peaking"], 0, 380)


def test_triangles_tile_the_core_whether_few_or_many(monkeypatch):
    result = result_of("hexagons")
    shown = plot(result, "flux").collections[0]
    assert shapes(shown)[0] == pytest.approx(np.column_stack([result["x"], result["y"]]))
    corners = result["triangle_corners"]
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2) == pytest.approx(20 / 3**0.5)
    assert np.array_equal(shown.get_array(), result["flux"][:, 1])
    monkeypatch.setattr("isobit.plots.fields._MOST_SHAPES", 10)
    image = plot(result, "flux").images[0]
    left, right, bottom, top = image.get_extent()
    rows = ((result["y"] - bottom) / (top - bottom) * image.get_array().shape[0]).astype(int)
    columns = ((result["x"] - left) / (right - left) * image.get_array().shape[1]).astype(int)
    assert np.array_equal(image.get_array()[rows, columns], result["flux"][:, 1])


def test_a_history_reaches_its_peak_and_worths_follow_their_banks():
    result = result_of("burst")
    ax = plot(result)
    assert ax.get_yscale() == "log"
    assert ax.lines[0].get_ydata().max() == pytest.approx(result.summary["peak_power"]["relative"], rel=0.02)
    worths = {name: points[-1, 1] for name, points in lines(plot(result_of("design"), "rod_worths")).items()}
    assert worths == result_of("design").summary["rod_worth_pcm"]


def test_cuts_through_a_box_lie_where_they_are_asked_for():
    result = result_of("box")
    ax = plot(result, "density", time=0, y=0.25)
    middles, values = cells(ax)
    assert values == pytest.approx(middles @ (1, 100) + 10 * 0.3)
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == ("$t$ = 0, $y$ = 0.3", "$x$", "$z$")
    curves = lines(plot(result, "tracer", name="two", x=0, z=3, time="all"))
    assert np.array_equal(curves["$t$ = 0.5"][:-1, 1], result["mixing_ratio_snapshots"][1, 1, -1, :, 0])


def test_longitudes_and_latitudes():
    globe = {"grid": {"lon": [0, 360], "lat": [-90, 90], "size": [36, 18]}, "density": {"initial": "lon"}}
    result = run({key: PLANE[key] for key in ("solver", "velocity")} | globe | {"run": {"time": 259200}})
    ax = plot(result)
    assert cells(ax)[1] == pytest.approx(cells(ax)[0][..., 0])
    assert [ax.xaxis.get_major_formatter()(lon) for lon in (0, 60, 180, 300)] == [
        "0°",
        "60°E",
        "180°",
        "60°W",
    ]
    assert plot(result, lon=-72).get_title() == "$t$ = 3 days, 75°W"


def test_wide_grids_show_means_and_solids_are_left_out():
    wide = {"grid": {"x": [0, 5], "y": [0, 1], "size": [5000, 8]}, "density": {"initial": "x"}}
    middles, values = cells(plot(run(PLANE | wide, {"boundary.solid": "x < 0.3"})))
    assert values.shape == (8, 1667)
    assert values == pytest.approx(np.where(middles[..., 0] > 0.3, middles[..., 0], np.nan), nan_ok=True)
