"""Scans of rejection-free runs that share a GPU."""

import csv
import json

import pytest
from harness import EXAMPLES, ROOT, call, run

RUO2 = ROOT / "bench/catalysis/ruo2.ini"
SIZE = "lattice.size=[20,20]"

pytestmark = pytest.mark.gpu


def test_runs_of_very_different_lengths_have_the_bits_of_the_cpu():
    settings = (
        SIZE,
        "run.time=2e-5",
        "scan.p_COgas={from=0.1, to=20, count=50, spacing='log'}",
        "scan.replicas=4",
    )
    on_cpu, on_gpu = (run(RUO2, *settings, device=device, threads=4) for device in ("cpu", "gpu"))
    assert on_gpu["fingerprint"] == on_cpu["fingerprint"]


def test_a_run_that_fails_leaves_the_others_their_results(tmp_path):
    def rows(device):
        scan = ("--set", "scan.fast=[1e3, 1e290, 1e9]", "--set", "run.time=20")
        call("run", EXAMPLES / "surface/stiff.toml", *scan, "--device", device, "-o", tmp_path / device)
        with (tmp_path / device / "scan.csv").open() as table:
            return list(csv.DictReader(table))

    on_gpu = rows("gpu")
    assert [row["status"] for row in on_gpu] == ["done", "failed", "done"]
    assert on_gpu == rows("cpu")


@pytest.mark.parametrize(
    ("replicas", "events", "device"), [(8, 1e9, "cpu"), (8000, 1e6, "gpu"), (2000, 100, "cpu")]
)
def test_auto_takes_the_gpu_for_many_long_runs(replicas, events, device):
    settings = ("--set", SIZE, "--set", f"scan.replicas={replicas}", "--set", f"run.events={events:.0f}")
    assert json.loads(call("check", RUO2, *settings, "--threads", 4, "--json").stdout)["device"] == device
