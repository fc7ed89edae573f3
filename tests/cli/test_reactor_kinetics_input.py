"""What a transient refuses, and how it stops."""

import json

import h5py
import numpy as np
import pytest
from cli.kinetics_support import follow, medium, tilted_slab
from cli.reactor_support import refusal, write
from harness import EXAMPLES, call, run


@pytest.mark.parametrize(
    ("example", "setting", "words"),
    [
        ("twigl", "transient.ned=1", 'did you mean "end"'),
        ("twigl", "transient.end=0", "greater than 0"),
        ("twigl", "transient.sample=1e-9", "the limit is 1000000"),
        ("twigl", "transient.snapshots=1e-9", "the limit is 10000"),
        ("twigl", "transient.snapshots=[0.2, 0.1]", "in order"),
        ("twigl", "transient.tolerance=0.1", "from 1e-10 to 1e-3"),
        ("twigl", "transient={end=1, step=0.1, longest_step=0.1}", "not both"),
        ("twigl", "transient.feedback.withdrawal.time=[0.2, 0.1]", "in order"),
        ("twigl", "transient.feedback.withdrawal.value=[1]", "1 values for 2 times"),
        ("twigl", "transient.feedback.withdrawal.value=[0, 100]", "at 0.2 s of the transient"),
        ("twigl", "transient.feedback.boron={time=0, value=1}", "add [feedback.boron]"),
        ("twigl", "transient.rods.A={time=0, insertion=1}", "has no rods"),
        ("twigl", "transient.heating={feedback='withdrawal', heat_capacity=1}", "also given in time"),
        ("twigl", "kinetics={beta=0.007, decay=0.08}", "has no velocity"),
        ("twigl", "kinetics={beta=0.007, velocity=[1e7, 2e5]}", "has no decay"),
        ("twigl", "kinetics.beta=700", "not pcm"),
        ("twigl", "run.iteration=sor", 'needs "multigrid"'),
        ("lmw", "transient.rods.C={time=0, tip=1}", "C"),
        ("lra_2d", "power={}", "needs the initial power"),
        ("lra_2d", "material.1.change.temperature.diffusion=[0.01, 0]", "cannot change diffusion"),
        ("pump_trip", "flow.speed=1 - t", "must be 0 or more"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, example, setting, words):
    path = tmp_path / "case.toml"
    path.write_text((EXAMPLES / f"reactor/{example}.toml").read_text())
    assert words in refusal(path, setting)


@pytest.mark.parametrize(("step", "words"), [({}, "the power has grown"), ({"step": 1}, "transient.step")])
def test_a_runaway_fails_and_says_why(tmp_path, step, words):
    tables = medium({"end": 10, "feedback": {"x": {"time": 0, "value": 0.02}}} | step)
    assert words in refusal(write(tmp_path, tables), status=1)


def test_the_velocity_of_a_file_follows_its_times_and_ends_with_them(tmp_path):
    with h5py.File(tmp_path / "flow.h5", "w") as file:
        for name, values in {"time": [0.0, 3.0, 8.0], "x": [0.0, 30.0]}.items():
            file[name] = values
            file[name].make_scale(name)
        file["u"] = np.outer([10.0, 2.0, 2.0], [1, 1])
        for axis, name in enumerate(["time", "x"]):
            file["u"].dims[axis].attach_scale(file[name])
    tables = medium({"end": 8})
    tables["geometry"]["mesh"] = 1
    tables["flow"] = {"channels": {"F": 10}, "loop_time": 5, "speed": "max(0.2, 1 - 0.8 * t / 3)"}
    expected = follow(tmp_path, tables).history["relative_power"]
    tables["flow"] = {
        "velocity": {"u": {"file": "flow.h5", "units": "cm/s"}, "time_units": "s"},
        "loop_time": 5,
    }
    assert expected[-1] > 1.2
    np.testing.assert_allclose(follow(tmp_path, tables).history["relative_power"], expected, rtol=1e-3)
    assert "the last time in the file" in refusal(write(tmp_path, tables), "transient.end=9")


def test_an_extended_run_keeps_what_the_first_one_decided(tmp_path):
    path, output = write(tmp_path, tilted_slab(0.3)), tmp_path / "out"
    run(path, "transient.snapshots=0.2", output=output)
    settings = ["--set", "transient.snapshots=0.2", "--set", "transient.end=1"]
    extended = call("run", path, "--json", "--threads", 1, "--resume", "-o", output, *settings)
    unbroken = run(path, *settings[1::2], "transient.sample=0.002", "transient.longest_step=0.03")
    assert json.loads(extended.stdout)["fingerprint"] == unbroken["fingerprint"]
