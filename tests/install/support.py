"""What the tests of installed copies share."""

import json
import os
import platform
import shutil
import subprocess

import pytest
from harness import BUILD, ROOT

CASE = "surface/small_system.toml"
FINGERPRINT = json.loads((ROOT / "tests/cli/fingerprints.json").read_text())[CASE]


def attempt(*command, cwd=None, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    words = list(map(str, command))
    return subprocess.run(words, capture_output=True, text=True, cwd=cwd, env=environment, check=False)


def output(*command, **options):
    done = attempt(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def configured(line):
    return line in (BUILD / "CMakeCache.txt").read_text().splitlines()


def without_avx2(*command, **options):
    """Runs a command on an emulated processor of 2011, which has AVX but not AVX2."""
    if not shutil.which("qemu-x86_64") or not configured("ISOBIT_HAS_X86_64_V3:INTERNAL=1"):
        pytest.skip("needs qemu-x86_64 and a build for AVX2")
    return attempt("qemu-x86_64", "-cpu", "SandyBridge", *command, **options)


def check_program(prefix, folder):
    """The program under `prefix` runs an example, and explains with its own copy of the headers."""
    program = prefix / "bin/isobit"
    case = output(program, "example", CASE, cwd=folder)
    assert json.loads(output(program, "run", case, "--json", cwd=folder))["fingerprint"] == FINGERPRINT
    assert str(ROOT) not in output("readelf", "--dynamic", program)

    if platform.machine() == "x86_64":
        output(program, "example", "porting", cwd=folder)
        build = "g++ {flags} porting/decay.cpp -o {out}.run && {out}.run > {out}"
        sides = ["--left", build, "--right", build.replace("g++", "g++ -DFLUSH")]
        report = output(program, "explain", *sides, cwd=folder).replace('"', "")
        assert f"-include {prefix}/include/isobit/" in report
