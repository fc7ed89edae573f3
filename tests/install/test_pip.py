"""`pip install`. Only the slow test compiles; the others fill a wheel from the sdist and from build/."""

import importlib.metadata
import os
import re
import shutil
import sys
import sysconfig
import tarfile
from pathlib import Path

import pytest
from harness import BUILD, ROOT
from install.support import CASE, FINGERPRINT, attempt, check_program, output, without_avx2

PIP = [sys.executable, "-m", "pip"]


def site_packages(environment):
    return next(environment.glob("lib/python*/site-packages"))


def new_environment(folder):
    output(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder


def install(environment, *arguments, **variables):
    output(*PIP, "--python", environment / "bin/python", "install", "--no-compile", *arguments, **variables)


def check_module(environment, folder):
    script = f"""
import isobit, xarray
from importlib.metadata import version
result = isobit.run(isobit.example("{CASE}"), output="from_python")
result.to_xarray(), xarray.open_dataset("from_python/result.h5")
print(isobit.__file__, result.summary["fingerprint"], isobit.__version__, version("isobit"))
"""
    file, fingerprint, *versions = output(environment / "bin/python", "-c", script, cwd=folder).split()
    assert Path(file).is_relative_to(environment)
    assert fingerprint == FINGERPRINT
    assert {f"isobit {version}" for version in versions} == {output(environment / "bin/isobit", "--version")}


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    """Unpacked."""
    folder = tmp_path_factory.mktemp("sdist")
    script = "import sys, scikit_build_core.build as build; build.build_sdist(sys.argv[1])"
    output(sys.executable, "-c", script, folder, cwd=ROOT)
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        archive.extractall(folder / "unpacked", filter="data")
    return next((folder / "unpacked").iterdir())


@pytest.fixture(scope="module")
def environment(sdist, tmp_path_factory):
    """Holds the wheel. It borrows the dependencies from the tests' own environment."""
    folder = tmp_path_factory.mktemp("wheel")
    settings = ["-Ccmake.source-dir=tests/install/prebuilt", f"-Ccmake.define.BUILD={BUILD}"]
    output(*PIP, "wheel", "--no-build-isolation", "--no-deps", "--no-index", "-w", folder, *settings, sdist)
    environment = new_environment(folder / "environment")
    install(environment, "--no-deps", "--no-index", next(folder.glob("*.whl")))
    (site_packages(environment) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return environment


def test_the_sdist_holds_all_sources_and_no_build(sdist):
    for pattern in ("cmake/*", "app/*", "src/**/*", "python/core/*", "examples/*/*.toml"):
        assert {file.relative_to(sdist) for file in sdist.glob(pattern)} == {
            file.relative_to(ROOT) for file in ROOT.glob(pattern)
        }
    assert not any((sdist / name).exists() for name in ("build", ".venv", ".git"))


def test_the_wheel_gives_the_program_and_the_module(environment, tmp_path):
    check_program(environment, tmp_path)
    check_module(environment, tmp_path)


def test_the_wheel_has_its_types_and_requires_what_it_imports(environment):
    package = site_packages(environment) / "isobit"
    assert (package / "py.typed").exists()
    assert (package / "_core.pyi").exists()
    sources = "".join(file.read_text() for file in package.rglob("*.py"))
    imported = set(
        re.findall(r"^ *(?:import|from) (\w+)(?=[\w.]*(?: import | as |$))", sources, re.MULTILINE)
    )
    (distribution,) = importlib.metadata.distributions(name="isobit", path=[str(package.parent)])
    required = {re.match(r"\w+", line)[0] for line in distribution.requires}
    assert "numpy" in imported
    assert imported - sys.stdlib_module_names <= required | {"isobit"}


def test_importing_on_an_old_processor_gets_a_message(environment):
    done = without_avx2(environment / "bin/python", "-c", "import isobit", cwd=environment)
    assert "ImportError: isobit: this copy was built for processors with AVX2" in done.stderr


def test_importing_names_all_missing_packages(environment, tmp_path):
    package = shutil.copytree(site_packages(environment) / "isobit", tmp_path / "isobit")
    module = next(package.glob("_core.*.so"))
    module.write_bytes(re.sub(rb"(libmuparser|libpng16)\.so", rb"\1.xx", module.read_bytes()))
    message = attempt(environment / "bin/python", "-c", "import isobit", cwd=tmp_path).stderr
    assert re.search(r"system libraries: libmuparser\.xx.*, libpng16\.xx", message)
    assert "sudo apt install libmuparser-dev libpng-dev\n" in message


@pytest.mark.slow
def test_a_git_url_installs_from_scratch(tmp_path):
    """Builds the last commit, with nvcc off the path, and takes the dependencies from the index."""
    clone = tmp_path / "clone"
    output("git", "clone", "--quiet", ROOT, clone)
    environment = new_environment(tmp_path / "environment")
    path = os.pathsep.join(one for one in os.get_exec_path() if not Path(one, "nvcc").exists())
    install(environment, f"git+file://{clone}", PATH=path, CUDA_HOME="", CUDA_PATH="")
    shutil.rmtree(clone)
    check_program(environment, tmp_path)
    check_module(environment, tmp_path)
    has_cuda = "built without CUDA" not in output(environment / "bin/isobit", "audit")
    assert has_cuda or not Path("/usr/local/cuda/bin/nvcc").exists()
