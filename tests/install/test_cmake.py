"""`cmake --install`, and what configuring says of missing libraries."""

import json
import shutil
from pathlib import Path

import pytest
from harness import BUILD, EXAMPLES, ROOT
from install.support import CASE, FINGERPRINT, attempt, check_program, configured, output, without_avx2

OUTSIDE = Path(__file__).with_name("outside")
HIDDEN = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("fmt", "HDF5", "PNG")]
ADVICE = "sudo apt install libfmt-dev libpng-dev libhdf5-dev\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it is installed, to a name with a space."""
    folder = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "my software")


def configure(prefix, folder, *options):
    source = shutil.copytree(OUTSIDE, folder / "source")
    return attempt("cmake", "-GNinja", "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", *options)


def test_the_program_stands_alone(prefix, tmp_path):
    check_program(prefix, tmp_path)


def test_the_package_names_no_path_of_the_checkout(prefix):
    files = list((prefix / "lib/cmake/isobit").iterdir())
    assert files
    assert [file.name for file in files if str(ROOT) in file.read_text()] == []


def test_arithmetic_needs_no_other_library(prefix, tmp_path):
    done = configure(prefix, tmp_path, *HIDDEN)
    assert done.returncode == 0, done.stderr
    output("cmake", "--build", tmp_path)
    assert output(tmp_path / "total") == "8"


def test_an_outside_project_runs_the_solvers(prefix, tmp_path):
    done = configure(prefix, tmp_path, "-DCOMPONENTS=solvers")
    assert done.returncode == 0, done.stderr
    output("cmake", "--build", tmp_path, "--target", "fingerprint")
    assert output(tmp_path / "fingerprint", EXAMPLES / CASE, tmp_path / "results") == FINGERPRINT
    assert "built for processors with AVX2" in without_avx2(tmp_path / "fingerprint").stderr


@pytest.mark.parametrize(("component", "message"), [("solvers", ADVICE), ("solver", "no component solver;")])
def test_an_outside_project_is_told_what_is_missing(component, message, prefix, tmp_path):
    done = configure(prefix, tmp_path, f"-DCOMPONENTS={component}", *HIDDEN)
    assert done.returncode != 0
    assert message in done.stderr


def test_configuring_names_all_missing_packages(tmp_path):
    done = attempt("cmake", "-GNinja", "-S", ROOT, "-B", tmp_path, "-DISOBIT_CUDA=OFF", *HIDDEN)
    assert done.returncode != 0
    assert ADVICE in done.stderr


def test_an_hdf5_built_by_cmake_is_taken_whole_from_its_root(tmp_path):
    for prefix in ("chosen", "other"):
        (tmp_path / prefix / "lib").mkdir(parents=True)
        for name in ("hdf5", "hdf5_hl"):
            (tmp_path / prefix / f"lib/lib{name}.so").touch()
    (tmp_path / "chosen/hdf5-config.cmake").write_text("""
        set(HDF5_INCLUDE_DIR ${CMAKE_CURRENT_LIST_DIR})
        foreach(name hdf5 hdf5_hl)
          if(NOT TARGET ${name}-shared)
            add_library(${name}-shared SHARED IMPORTED)
            set_target_properties(${name}-shared PROPERTIES IMPORTED_CONFIGURATIONS RELEASE
              IMPORTED_LOCATION_RELEASE ${CMAKE_CURRENT_LIST_DIR}/lib/lib${name}.so)
          endif()
        endforeach()""")
    options = ("-DISOBIT_CUDA=OFF", "-DHDF5_USE_STATIC_LIBRARIES=OFF")
    places = {"HDF5_ROOT": str(tmp_path / "chosen"), "CMAKE_PREFIX_PATH": str(tmp_path / "other")}
    output("cmake", "-GNinja", "-S", ROOT, "-B", tmp_path / "build", *options, **places)
    cache = (tmp_path / "build/CMakeCache.txt").read_text()
    assert f"HDF5_SHARED_LIBRARY:FILEPATH={tmp_path}/chosen/lib/libhdf5.so" in cache
    assert f"HDF5_SHARED_HL_LIBRARY:FILEPATH={tmp_path}/chosen/lib/libhdf5_hl.so" in cache


def test_an_old_processor_gets_a_message(prefix):
    done = without_avx2(prefix / "bin/isobit", "--version")
    assert done.returncode == 1
    assert "-DISOBIT_BASELINE=ON" in done.stderr


def test_netcdf_is_found_by_name_and_is_named_if_missing(prefix, tmp_path):
    if not configured("ISOBIT_NETCDF:BOOL=ON"):
        pytest.skip("built without NetCDF")
    program = Path(shutil.copy(prefix / "bin/isobit", tmp_path))
    code = program.read_bytes()
    assert b"/libnetcdf" not in code
    program.write_bytes(code.replace(b"libnetcdf.so", b"libnetcdf.xx"))
    done = attempt(program, "check", ROOT / "tests/fuzz/seeds/netcdf.toml")
    assert done.returncode == 2
    assert "libnetcdf-dev" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "preset",
    [one["name"] for one in json.loads((ROOT / "CMakePresets.json").read_text())["configurePresets"]],
)
def test_each_preset_configures(preset, tmp_path):
    output("cmake", "--preset", preset, "-B", tmp_path, cwd=ROOT)
    assert (tmp_path / "build.ninja").exists()
