from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--reference", type=Path, help="the folder of reference data")
    parser.addoption("--full", action="store_true", help="also run the checks that take minutes")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with --full")
    config.addinivalue_line("markers", "gpu: needs a GPU")
    config.addinivalue_line("markers", "mpi: needs mpirun and a build with MPI")


def pytest_runtest_setup(item):
    from harness import has_gpu, has_mpi

    if item.get_closest_marker("slow") and not item.config.getoption("--full"):
        pytest.skip("runs with --full")
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("no GPU can be used")
    if item.get_closest_marker("mpi") and not has_mpi():
        pytest.skip("no mpirun, or a build without MPI")


@pytest.fixture(scope="session")
def reference(request):
    """The folder that holds surface/, reactor/ and advection/."""
    folder = request.config.getoption("--reference")
    if folder is None:
        pytest.fail("give the reference folder: scripts/validate FOLDER")
    return folder.resolve()
