"""The header-only library under other compilers, flags and processors."""

import platform
import shutil
import subprocess

import pytest
from harness import ROOT

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the flags are those of x86-64")
PROGRAMS = ROOT / "tests/arithmetic/programs"
CLANG = next(filter(shutil.which, ["clang++-22", "clang++"]), "clang++")
FUSING = "-march=x86-64-v3 -ffp-contract=fast"


def need(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


def compile_program(command, name, folder):
    need(command.split()[0])
    words = [*command.split(), "-std=c++17", f"-I{ROOT}/src", f"-I{ROOT}/tests", PROGRAMS / f"{name}.cpp"]
    return subprocess.run([*words, "-o", folder / name], capture_output=True, text=True, check=False)


def output(command, name, folder, emulator=""):
    for program in emulator.split()[:1]:
        need(program)
    built = compile_program(command, name, folder)
    assert (built.returncode, built.stderr) == (0, "")
    return subprocess.check_output([*emulator.split(), folder / name], text=True)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """The digests of an unoptimised build, in which nothing can be fused."""
    return output("g++ -O0 -Wall -Wextra -Wpedantic", "digests", tmp_path_factory.mktemp("plain"))


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("command", "emulator"),
    [
        (f"g++ -O3 {FUSING}", ""),
        (f"{CLANG} -O3 {FUSING} -Wall -Wextra", ""),
        ("aarch64-linux-gnu-g++ -O2 -static", "qemu-aarch64"),
        slow("g++ -O2", "qemu-x86_64 -cpu Nehalem"),
        slow("g++ -O2", ""),
        slow("g++ -O3 -march=native -flto=2", ""),
        slow(f"{CLANG} -O0", ""),
        slow(f"{CLANG} -O2", ""),
        slow(f"{CLANG} --target=aarch64-linux-gnu -O3 -ffp-contract=fast -static", "qemu-aarch64"),
    ],
)
def test_every_build_gives_the_same_bits(plain, tmp_path, command, emulator):
    assert output(command, "digests", tmp_path, emulator) == plain


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-ffast-math", "fast math"),
        ("-Ofast", "fast math"),
        ("-ffinite-math-only", "fast math"),
        ("-funsafe-math-optimizations", "fast math"),
        ("-mfpmath=387", "x87"),
        ("-fsingle-precision-constant", "single-precision-constant"),
    ],
)
def test_modes_that_change_values_do_not_compile(tmp_path, flags, message):
    built = compile_program(f"g++ -fsyntax-only -Wfatal-errors {flags}", "check_self", tmp_path)
    assert built.returncode != 0
    assert message in built.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-fassociative-math -fno-signed-zeros", "reordered"),
        slow("-freciprocal-math", "rewrites divisions"),
        slow("-fno-signed-zeros", "signed zeros"),
        slow("-fno-honor-nans", "NaNs"),
    ],
)
def test_the_self_check_catches_what_no_macro_reveals(tmp_path, flags, message):
    assert message in output(f"{CLANG} -O2 {flags}", "check_self", tmp_path)


def test_the_self_check_catches_a_link_with_fast_math(tmp_path):
    assert compile_program("g++ -c", "check_self", tmp_path).returncode == 0
    for flags, message in (([], "sound"), (["-ffast-math"], "flushed")):
        subprocess.run(["g++", *flags, tmp_path / "check_self", "-o", tmp_path / "linked"], check=True)
        assert message in subprocess.check_output(tmp_path / "linked", text=True)


@pytest.mark.parametrize("compiler", ["g++", slow(CLANG), slow("nvcc -x cu")])
def test_a_program_survives_the_replacement_of_its_functions(tmp_path, compiler):
    replaced = f"{compiler} -include isobit/arithmetic/replace_math.hpp"
    assert output(replaced, "unchanged_program", tmp_path) == output(compiler, "unchanged_program", tmp_path)


def test_the_cmake_target_needs_nothing_else(tmp_path):
    (tmp_path / "main.cpp").write_text("""
        #include "isobit/arithmetic/elementary.hpp"
        int main() { return isobit::cos(5992555) != 0x1.649454bade22ap-22; }""")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(user CXX)
        add_subdirectory("{ROOT}/src/isobit/arithmetic" isobit)
        add_executable(main main.cpp)
        target_link_libraries(main isobit::arithmetic)""")
    subprocess.run("cmake -G Ninja . && ninja && ./main", shell=True, cwd=tmp_path, check=True)
