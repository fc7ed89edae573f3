"""The habits of real wind files give the clean file's result, or a message that names the cause."""

import numpy as np
import pytest
import xarray
from harness import call, run

CASE = """solver = "advection"
grid = { lon = [0, 360], lat = [-90, 90], size = [48, 24] }
velocity = { u.file = "wind.nc", v.file = "wind.nc" }
density.initial = "exp(-((lon - 20)^2 + (lat - 30)^2) / 400)"
run = { time = "18*3600", steps = 12 }
output.times = [3600]
"""


def clean_wind():
    """Its values are whole quarters, which every packing below holds exactly."""
    time, lat, lon = np.arange(0, 30, 6), np.arange(-90, 91, 10.0), np.arange(0, 360, 10.0)
    t, y, x = np.meshgrid(time, np.radians(lat), np.radians(lon), indexing="ij")
    u, v = np.cos(y) * (30 + 9 * np.sin(x) + t), np.cos(y) * 12 * np.cos(2 * x + t / 9)
    dimensions, speed = ("time", "lat", "lon"), {"units": "m s-1"}
    return xarray.Dataset(
        {"u": (dimensions, np.round(4 * u) / 4, speed), "v": (dimensions, np.round(4 * v) / 4, speed)},
        {
            "time": ("time", time, {"units": "hours since 1996-01-05"}),
            "lat": ("lat", lat, {"units": "degrees_north"}),
            "lon": ("lon", lon, {"units": "degrees_east"}),
        },
    )


def write(folder, wind, **options):
    wind.to_netcdf(folder / "wind.nc", **options)
    (folder / "case.toml").write_text(CASE)
    return folder / "case.toml"


def solved(folder, wind, *settings, **options):
    run(write(folder, wind, **options), *settings, output=folder / "out")
    return xarray.load_dataset(folder / "out/result.h5")


def refusal(folder, wind, *settings):
    done = call(
        "run", write(folder, wind), *(word for setting in settings for word in ("--set", setting)), cwd=folder
    )
    assert done.returncode == 2, done.stderr
    assert "case.toml:3:" in done.stderr or "--set" in done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return solved(tmp_path_factory.mktemp("clean"), clean_wind())


def with_coordinate(wind, name, values, **attributes):
    return wind.assign_coords({name: (name, np.asarray(values), attributes or wind[name].attrs)})


def with_attributes(wind, factor=1, **attributes):
    return wind.assign(
        {name: (wind[name] * factor).drop_attrs(deep=False).assign_attrs(attributes) for name in "uv"}
    )


def with_gap(wind, value=np.nan, **place):
    wind["v"][place] = value
    return wind


def from_dateline(wind):
    return with_coordinate(wind, "lon", (wind.lon + 180) % 360 - 180).sortby("lon")


def seam_twice(wind):
    return with_coordinate(wind.isel(lon=[*range(36), 0]), "lon", np.arange(0, 361, 10.0))


HABITS = {
    "latitude falls": lambda wind: wind.isel(lat=slice(None, None, -1)),
    "longitude from -180": from_dateline,
    "longitude from 20": lambda wind: with_coordinate(wind.roll(lon=-2), "lon", wind.lon + 20),
    "longitude starts again": lambda wind: wind.roll(lon=7, roll_coords=True),
    "seam twice": seam_twice,
    "other order": lambda wind: wind.transpose("lon", "time", "lat"),
    "one level": lambda wind: wind.expand_dims(level=[500], axis=1),
    "other names": lambda wind: wind.rename(u="UWND", v="vwnd", time="valid_time", lat="a", lon="b"),
    "standard names": lambda wind: wind.assign(u=wind.u.assign_attrs(standard_name="eastward_wind")).rename(
        u="q"
    ),
    "centimetres": lambda wind: with_attributes(wind, 100, units="centimeter/s"),
    "days": lambda wind: with_coordinate(
        wind, "time", wind.time / 24 + 9500, units="days since 1970-1-1 0:0:0.0"
    ),
    "360 days": lambda wind: with_coordinate(
        wind, "time", wind.time, units="hour since 0000-02-30 00:00:00", calendar="360_day"
    ),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_gives_the_clean_result(tmp_path, clean, habit):
    np.testing.assert_allclose(
        solved(tmp_path, HABITS[habit](clean_wind()))["density"], clean["density"], atol=1e-13
    )


def test_packed_values_in_a_classic_file_give_the_clean_bits(tmp_path, clean):
    packing = {"dtype": "int16", "scale_factor": -0.25, "add_offset": 8.0, "_FillValue": -32767}
    result = solved(tmp_path, clean_wind(), format="NETCDF3_CLASSIC", encoding={"u": packing, "v": packing})
    assert result.attrs["fingerprint"] == clean.attrs["fingerprint"]


def test_a_result_has_dates_degrees_and_true_areas(clean):
    assert clean["time"].values[0] == np.datetime64("1996-01-05T01:00")
    assert clean["lat"].attrs["units"] == "degrees_north"
    assert 48 * clean["cell_area"].sum() == pytest.approx(4 * np.pi * 6371e3**2, rel=1e-14)


def test_a_start_a_level_and_separate_epochs_are_followed(tmp_path):
    wind = clean_wind()
    (tmp_path / "a").mkdir()
    expected = solved(tmp_path / "a", wind.isel(time=slice(1, None)))
    levels = xarray.concat(
        [with_attributes(wind, 0, units="m/s"), wind], xarray.Variable("level", [850, 500])
    )
    with_coordinate(levels, "time", wind.time + 24, units="hours since 1996-01-04").to_netcdf(
        tmp_path / "v.nc"
    )
    settings = [
        "velocity.select={level=500}",
        "velocity.start='1996-01-05 06:00'",
        f"velocity.v.file={tmp_path}/v.nc",
    ]
    assert solved(tmp_path, levels, *settings).attrs["fingerprint"] == expected.attrs["fingerprint"]


def test_a_missing_level_is_bridged_only_on_request(tmp_path):
    empty, absent = with_gap(clean_wind(), time=2), clean_wind()
    assert "level 2 (time 43200) has no data" in refusal(tmp_path, empty)
    assert "gaps that other levels do not have" in refusal(tmp_path, with_gap(clean_wind(), time=2, lat=9))
    assert "levels are missing between the times 21600 and 64800" in refusal(
        tmp_path, absent.drop_isel(time=2)
    )
    absent["v"][2] = (absent["v"][1] + absent["v"][3]) / 2
    (tmp_path / "a").mkdir()
    bridged = solved(tmp_path, empty, "velocity.gaps=interpolate")
    np.testing.assert_allclose(bridged["density"], solved(tmp_path / "a", absent)["density"], atol=1e-13)


FAULTS = {
    "has no units": lambda wind: with_attributes(wind),
    'unknown units "furlongs"': lambda wind: with_attributes(wind, units="furlongs"),
    "no fixed duration": lambda wind: with_coordinate(wind, "time", wind.time, units="month"),
    "velocity.time_units": lambda wind: with_coordinate(wind, "time", wind.time, long_name="time"),
    "velocity.masked": lambda wind: with_gap(wind, lat=5, lon=5),
    "velocity.missing": lambda wind: with_gap(wind, -999, lat=5, lon=5),
    "select = { level = 850 }": lambda wind: wind.expand_dims(level=[850, 500]),
    "covers lat from -60 to 60": lambda wind: wind.sel(lat=slice(-60, 60)),
    "covers lon from 0 to 180": lambda wind: wind.sel(lon=slice(0, 180)),
    "the run needs 0 to 64800": lambda wind: wind.isel(time=[0, 1]),
    "must only rise or only fall": lambda wind: wind.isel(lat=[1, 0, *range(2, 19)]),
    "is not in degrees": lambda wind: with_coordinate(wind, "lon", wind.lon, units="km"),
    "rotated pole": lambda wind: with_coordinate(wind, "lat", wind.lat, standard_name="grid_latitude"),
    'variable = "NAME"': lambda wind: wind.rename(u="first"),
    "is curved": lambda wind: wind.assign_coords(xlat=wind.lat + 0 * wind.lon).drop_vars(["lat", "lon"]),
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_doubtful_file_is_refused_with_the_cause(tmp_path, words):
    assert words in refusal(tmp_path, FAULTS[words](clean_wind()))


def box_case(folder, z, z_attributes, w, w_units, z_range):
    """A layer in a box whose file covers more than its periodic grid. u is 0 only over that grid."""
    x = np.arange(0.0, 9)
    coordinates = {
        "z": ("z", z, z_attributes),
        "y": ("y", [0.0, 1], {"units": "km"}),
        "x": ("x", x, {"units": "km"}),
    }
    level = np.ones((len(z), 2, len(x)))
    arrays = {"u": (level * (abs(x - 5) > 1), "m/s"), "w": (level * w, w_units)}
    wind = {name: (tuple(coordinates), values, {"units": units}) for name, (values, units) in arrays.items()}
    xarray.Dataset(wind, coordinates).to_netcdf(folder / "wind.nc")
    (folder / "case.toml").write_text(f"""solver = "advection"
grid = {{ x = [4000, 6000], y = [0, 1000], z = {z_range}, size = [4, 1, 10] }}
velocity = {{ u.file = "wind.nc", v = 0, w.file = "wind.nc" }}
boundary = {{ default = "periodic", z_min = "open", z_max = "open" }}
density.initial = "(x < 5000) * (z < {z_range[0]} + 300)"
density.exact = "(x < 5000) * (abs(z - {z_range[0]} - 350) < 150)"
run.time = 100
""")
    return folder / "case.toml"


def test_depths_and_pressures_move_the_right_way(tmp_path):
    depth = box_case(tmp_path, [0.0, 1], {"units": "km", "positive": "down"}, 200, "cm/s", [-1000, 0])
    assert run(depth)["error"]["linf"] < 1e-12
    pressure = box_case(
        tmp_path, [510.0, 500], {"units": "hPa", "positive": "down"}, 2, "Pa s-1", [50000, 51000]
    )
    assert run(pressure)["error"]["linf"] < 1e-12
    mixed = call("check", box_case(tmp_path, [510.0, 500], {"units": "hPa"}, 2, "m/s", [50000, 51000]))
    assert mixed.returncode == 2
    assert 'its levels are in "hpa"' in mixed.stderr
