"""A surface's plots hold its data, at the right places."""

import json

import harness
import numpy as np
import pytest
from harness import EXAMPLES
from python.plot_support import BOX, STRICT, ZGB, legend, lines, plot, result_of, run, shapes

import isobit

pytestmark = STRICT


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
