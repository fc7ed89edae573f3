import json
import math
import platform

import pytest
from harness import call


def audit(device):
    done = call("audit", "--device", device, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_each_cause_shows_on_the_cpu_and_isobit_has_one_answer():
    report = audit("cpu")
    sums = report["order_of_operations"]
    assert len({value for key, value in sums.items() if key.startswith("CPU")}) > 1
    assert len({value for key, value in sums.items() if key.startswith("isobit")}) == 1
    assert math.isclose(sums["CPU, forwards"], sums["isobit, forwards"], rel_tol=1e-10)
    assert 0.1 < report["fused_multiply_add"]["as written"]["CPU, fused against unfused"] < 0.5
    extended = report["extended_precision"]
    assert (extended["sum, in doubles"], extended["sum, isobit"]) == (2, 2.9999)
    assert extended["cos, isobit on the CPU"].hex() == "0x1.649454bade22ap-22"
    if platform.machine() == "x86_64":
        assert extended["cos, the x87 instruction"] != extended["cos, isobit on the CPU"]
    assert "GPU: skipped" in call("audit", "--device", "cpu").stdout


@pytest.mark.gpu
def test_each_cause_shows_on_the_gpu_and_isobit_has_one_answer():
    report = audit("gpu")
    assert report["isobit_agrees"]
    assert report["elementary_functions"]["pow"]["C library against CUDA"] > 0.01
    assert report["elementary_functions"]["pow"]["isobit, CPU against GPU"] == 0
    assert report["fused_multiply_add"]["as written"]["unfused against nvcc's default"] > 0.1
