"""The nine test problems, and real winds. With -s they print the figures of docs/validation.md."""

import netCDF4
import numpy as np
import pytest
import xarray
from advection_swirl import PERIOD, l1_error
from harness import EXAMPLES, call, run


def solve(name, *settings, **options):
    summary = run(EXAMPLES / f"advection/{name}.toml", *settings, **options)
    for quantity in (summary, *summary.get("tracers", {}).values()):
        assert quantity["mass_error"] < 1e-14
    assert summary["min"] >= 0 or not summary["non_negative"]
    return summary


def size(count, dimensions=2):
    return f"grid.size={[count] * dimensions}"


def last_order(name, errors):
    orders = np.log2(np.divide(errors[:-1], errors[1:]))
    print(
        f"\n{name}:", *(f"{error:.2e}" for error in errors), "orders", *(f"{order:.2f}" for order in orders)
    )
    return orders[-1]


def only_tracer(summary):
    (tracer,) = summary["tracers"].values()
    return tracer


@pytest.mark.parametrize(("b", "sizes", "target"), [(10, (40, 80, 160), 3.7e-6), (100, (20, 40, 80), 1.2e-4)])
def test_manufactured_problem(b, sizes, target):
    errors = [
        solve("manufactured", f"parameters.b={b}", f"parameters.n={n}")["error"]["integral"] for n in sizes
    ]
    assert errors[-1] <= target
    assert last_order(f"manufactured, b = {b}", errors) > 1.9


@pytest.mark.parametrize(
    ("name", "sizes", "steps", "mass", "target"),
    [
        ("slotted_disc", (40, 80, 160), 160, 582.2070305889, 0.08),
        ("rotating_bodies", (64, 128, 256), 128, 0.092292134198121, 0.03),
        ("swirl_bodies", (128, 256, 512), 96, 0.092292134198121, 0.02),
    ],
)
def test_bodies_with_sharp_edges(name, sizes, steps, mass, target):
    tracers = [only_tracer(solve(name, size(n), f"run.steps={steps * n // sizes[-1]}")) for n in sizes]
    assert tracers[-1]["budget"]["initial"] == pytest.approx(mass, rel=1e-3)
    assert all(tracer["min"] >= 0 and tracer["max"] <= 1 for tracer in tracers)
    assert tracers[-1]["error"]["l1"] <= target
    assert last_order(name, [tracer["error"]["l1"] for tracer in tracers]) > 0.7


def test_swirl_at_the_end_and_halfway(tmp_path):
    ends, halves = [], []
    for n in (128, 256, 512):
        output = tmp_path / str(n)
        summary = solve("swirl", size(n), f"run.steps={3 * n // 16}", "output.times=['T/2']", output=output)
        ends.append(summary["error"]["l1"])
        halves.append(
            l1_error(xarray.load_dataset(output / "result.h5")["density_snapshots"].values[0], PERIOD / 2)
        )
    assert last_order("swirl at T", ends) > 3
    assert last_order("swirl at T/2", halves) > 1.95


def test_deformation_in_three_dimensions():
    ball = solve("deformation_3d", size(48, 3))
    assert ball["budget"]["initial"] == pytest.approx(0.014137166941154, rel=2e-3)
    smooth = "'exp(-((x - 0.35)^2 + (y - 0.35)^2 + (z - 0.35)^2) / 0.02)'"
    settings = [f"density={{initial={smooth}, exact={smooth}}}", "parameters.T=0.5", "run.transverse=true"]
    errors = [
        solve("deformation_3d", size(n, 3), *settings, f"run.steps={n // 3}")["error"]["l1"]
        for n in (24, 48, 96)
    ]
    assert last_order("deformation, smooth", errors) > 2.9


@pytest.mark.parametrize(
    ("name", "steps", "order"), [("spiral", 8, 1.95), ("compression", 8, 2.9), ("vortex", 16, 1.95)]
)
def test_smooth_problems_at_a_fixed_courant_number(name, steps, order):
    runs = [solve(name, size(64 * n), f"run.steps={steps * n}") for n in (1, 2, 4)]
    assert last_order(name, [summary["error"]["l1"] for summary in runs]) > order


@pytest.mark.parametrize(("name", "order"), [("spiral", 3.9), ("compression", 4.7), ("vortex", 3.7)])
def test_smooth_problems_at_short_steps(name, order):
    runs = [solve(name, size(n), f"run.steps={n * n // 40}") for n in (40, 80, 160)]
    assert last_order(f"{name}, short steps", [summary["error"]["l1"] for summary in runs]) > order


def test_the_peak_grows_in_a_sink():
    assert solve("spiral", size(256))["max"] == pytest.approx(np.exp(0.8), rel=3e-3)


def test_rotating_cone_beats_the_best_published_mpdata(tmp_path):
    errors = []
    for n in (51, 101):
        cone = only_tracer(solve("rotating_cone", size(n), f"run.steps={12 * n}", output=tmp_path / str(n)))
        errors.append(cone["error"]["l1"])
    result = xarray.load_dataset(tmp_path / "101/result.h5")
    distance = np.hypot(result.x - 50 - 25 * np.sin(37.68), result.y - 50 - 25 * np.cos(37.68))
    rms = (
        float(np.sqrt(((result["mixing_ratio"] - 1 - 4 * np.maximum(0, 1 - distance / 15)) ** 2).mean()))
        / 376.8
    )
    print(f"\ncone: min {cone['min']}, max {cone['max']:.4f}, rms {rms:.3e}")
    assert cone["min"] == 1
    assert 4.2552 < cone["max"] <= 5
    assert rms < 1.0491e-4
    assert last_order("cone", errors) > 1.4


def winds(reference, u, v):
    return [
        f"velocity.{name}.file={reference / 'advection/data' / file}" for name, file in (("u", u), ("v", v))
    ]


def centre_of(field, area):
    mass = field * area
    return [float((mass * mass[name]).sum() / mass.sum()) for name in ("lon", "lat")]


@pytest.mark.parametrize(
    ("u", "v", "names", "index", "eastward"),
    [
        ("U500storm.cdf", "V500storm.cdf", ("u", "v", "timestep", "lat", "lon"), (16, 18), 22.629822),
        ("uv300.nc", "uv300.nc", ("U", "V", "time", "lat", "lon"), (32, 64), None),
        ("uv300.nc", "uv300.nc", ("U", "V", "time", "lat", "lon"), (32, 0), 10.87622),
        ("uwnd_mean.nc", "vwnd_mean.nc", ("uwnd", "vwnd", "time", "latitude", "longitude"), (24, 56), 71.468),
    ],
)
def test_a_puff_moves_with_the_wind_of_its_file(reference, tmp_path, u, v, names, index, eastward):
    with (
        netCDF4.Dataset(reference / "advection/data" / u) as east,
        netCDF4.Dataset(reference / "advection/data" / v) as north,
    ):
        lat, lon = float(east[names[3]][index[0]]), float(east[names[4]][index[1]])
        wind = [eastward or float(east[names[0]][0, *index]), float(north[names[1]][0, *index])]
    grid = f"grid={{lon=[{lon - 0.02}, {lon + 0.02}], lat=[{lat - 0.02}, {lat + 0.02}], size=[80, 80]}}"
    puff = f"density={{initial='exp(-((lon - ({lon}))^2 + (lat - {lat})^2) / 4e-6)'}}"
    level = f"velocity={{units='m/s', index={{{names[2]}=0}}}}"
    solve(
        "storm_plume", grid, puff, level, *winds(reference, u, v), "run.time=10", "output={}", output=tmp_path
    )
    result = xarray.load_dataset(tmp_path / "result.h5")
    moved = np.radians(np.subtract(centre_of(result["density"], result["cell_area"]), (lon, lat)))
    assert moved * [np.cos(np.radians(lat)), 1] * 6371e3 / 10 == pytest.approx(wind, abs=0.02)


def test_a_plume_in_the_storm(reference, tmp_path):
    files = winds(reference, "U500storm.cdf", "V500storm.cdf")
    budget = solve("storm_plume", *files, output=tmp_path)["budget"]
    assert budget["source"] == pytest.approx(86400, rel=1e-3)
    assert min(budget["outflow"], budget["decay"]) > 0
    result = xarray.load_dataset(tmp_path / "result.h5")
    assert result["time"].values[-1] == np.datetime64("1996-01-09")
    assert float((result["density"] * result["cell_area"]).sum()) == pytest.approx(budget["mass"], rel=1e-12)
    assert result["density"].where(result["cell_kind"] != 0).max() == 0


def test_the_storm_s_missing_level_is_bridged_only_on_request(reference):
    settings = [
        *winds(reference, "U500storm.cdf", "V500storm.cdf"),
        "velocity.start=1996-01-13",
        "grid.size=[70, 32]",
    ]
    solve("storm_plume", *settings)
    words = [word for setting in [*settings, "velocity.gaps=refuse"] for word in ("--set", setting)]
    done = call("check", EXAMPLES / "advection/storm_plume.toml", *words)
    assert done.returncode == 2
    assert "velocity.v: level 36" in done.stderr


@pytest.mark.parametrize(
    ("u", "v", "settings"),
    [("uwnd_mean.nc", "vwnd_mean.nc", []), ("uv300.nc", "uv300.nc", ["velocity.times=[0, '181*day']"])],
)
def test_a_cloud_in_global_winds(reference, u, v, settings):
    summary = solve("global_plume", *winds(reference, u, v), *settings, "tracer.even.initial=0.7")
    assert summary["budget"]["mass"] == pytest.approx(4 * np.pi * 6371e3**2, rel=1e-14)
    assert summary["tracers"]["even"]["min"] == summary["tracers"]["even"]["max"] == 0.7
    assert 0 <= summary["tracers"]["cloud"]["min"] < summary["tracers"]["cloud"]["max"] < 1
