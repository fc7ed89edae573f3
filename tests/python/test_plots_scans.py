"""A scan's maps and curves hold its table."""

import numpy as np
import pytest
from matplotlib.colors import LogNorm, SymLogNorm
from python.plot_support import DECADES, STRICT, SWAP, cells, legend, lines, plot, result_of, run

pytestmark = STRICT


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
