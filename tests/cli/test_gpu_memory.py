"""What happens to a case when another program holds the GPU's memory."""

import ctypes

import pytest
from harness import EXAMPLES, call, run

pytestmark = pytest.mark.gpu
SWIRL = EXAMPLES / "advection/swirl.toml"
# About 2 GB, and slow enough on two threads for the GPU to be chosen.
LARGE = ["grid.size=[8000, 8000]", "run={time=0.001, steps=1}", "output={}", "checkpoint.at_end=false"]


@pytest.fixture
def fill_gpu():
    cuda = ctypes.CDLL("libcuda.so.1")
    context, memory = ctypes.c_void_p(), ctypes.c_uint64()

    def fill(bytes_left):
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
        assert (
            cuda.cuCtxSetCurrent(context)
            == cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
            == 0
        )
        assert cuda.cuMemAlloc_v2(ctypes.byref(memory), ctypes.c_size_t(free.value - bytes_left)) == 0

    yield fill
    cuda.cuMemFree_v2(memory)
    cuda.cuDevicePrimaryCtxRelease_v2(0)


def test_a_case_too_large_for_the_gpu_runs_on_the_cpu_and_says_so(fill_gpu, tmp_path):
    with_room = run(SWIRL, *LARGE, device="auto", threads=2)
    fill_gpu(bytes_left=5 << 28)
    without = run(SWIRL, *LARGE, device="auto", threads=2)
    assert (with_room["device"], without["device"]) == ("gpu", "cpu")
    assert without["fingerprint"] == with_room["fingerprint"]
    assert any("of GPU memory" in text and "runs on the CPU" in text for text in without["warnings"])

    refused = call("run", SWIRL, *(f"--set={one}" for one in LARGE), "--device", "gpu", "-o", tmp_path)
    assert refused.returncode == 2
    assert "of GPU memory" in refused.stderr
