"""Each program of examples/porting has a planted cause, which `isobit explain` must find."""

import json
import os
import platform
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import EXAMPLES, PROGRAM, call

HAS_X86_FMA = platform.machine() == "x86_64" and " fma " in Path("/proc/cpuinfo").read_text()
on_x86 = pytest.mark.skipif(not HAS_X86_FMA, reason="plants its cause with an x86 processor's FMA")
OTHER_LIBM = "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4"


def build(compiler, program, flags="", arguments="", environment=""):
    # The user's flags come last, where they would overrule ours.
    compiling = f"{compiler} {{flags}} {flags} '{EXAMPLES}/porting/{program}.cpp' -o {{out}}.run"
    return f"{compiling} && {environment} {{out}}.run {arguments} > {{out}}"


def cpu(*words, **options):
    return build("g++ -O2", *words, **options)


def gpu(*words, **options):
    return build("nvcc -arch=native -x cu", *words, **options)


def explain(left, right, *options):
    done = call("explain", "--left", left, "--right", right, "--json", *options)
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["verdict"] in ("agree", "cured", "order") else 1)
    return report


def diagnosis(left, right, *options):
    report = explain(left, right, *options)
    return [report["verdict"], *report["causes"]]


SERIAL = cpu("harmonic", arguments="serial")
LAUNCH = " {blocks=4} {threads=8}"
ON_CPU = {
    "contraction": (cpu("cooling"), cpu("cooling", "-mfma -ffp-contract=fast"), ["cured", "contraction"]),
    "x87": (cpu("cooling"), cpu("cooling", "-mfpmath=387 -fno-tree-vectorize"), ["cured", "x87"]),
    "fast_math": (cpu("dilution"), cpu("dilution", "-Ofast"), ["cured", "fast_math"]),
    "flushing": (cpu("decay"), cpu("decay", "-DFLUSH"), ["cured", "flushing"]),
    "functions": (cpu("waves"), cpu("waves", environment=OTHER_LIBM), ["cured", "functions"]),
    "threads": (SERIAL, cpu("harmonic", "-fopenmp", "shares" + LAUNCH), ["cured", "threads"]),
    "tree": (SERIAL, cpu("harmonic", arguments="tree"), ["order"]),
    "bug": (SERIAL, cpu("harmonic", arguments="short"), ["bug"]),
    "parallel_bug": (SERIAL, cpu("harmonic", arguments="uneven" + LAUNCH), ["parallel_bug", "threads"]),
}
ON_GPU = {
    "contraction": (cpu("cooling"), gpu("cooling"), ["cured", "contraction"]),
    "x87": (
        cpu("cooling", "-mfpmath=387 -fno-tree-vectorize"),
        gpu("cooling", "--fmad=false"),
        ["cured", "x87"],
    ),
    "fast_math": (cpu("dilution"), gpu("dilution", "--use_fast_math"), ["cured", "fast_math"]),
    "flushing": (cpu("decay"), gpu("decay", "--ftz=true"), ["cured", "flushing"]),
    "functions": (cpu("waves"), gpu("waves"), ["cured", "functions"]),
    "two_causes": (cpu("ignition"), gpu("ignition"), ["cured", "contraction", "functions"]),
    "atomics": (SERIAL, gpu("harmonic", arguments="shares {blocks} {threads}"), ["cured", "threads"]),
    "tree": (SERIAL, gpu("harmonic", arguments="tree"), ["order"]),
    "bug": (SERIAL, gpu("harmonic", arguments="short"), ["bug"]),
    "parallel_bug": (SERIAL, gpu("harmonic", arguments="uneven" + LAUNCH), ["parallel_bug", "threads"]),
}


@on_x86
@pytest.mark.parametrize("name", ON_CPU)
def test_finds_the_planted_cause(name):
    left, right, expected = ON_CPU[name]
    assert diagnosis(left, right) == expected


@pytest.mark.gpu
@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_finds_the_planted_causes_between_cpu_and_gpu():
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = dict(zip(ON_GPU, pool.map(lambda case: diagnosis(*case[:2]), ON_GPU.values()), strict=True))
    assert found == {name: case[2] for name, case in ON_GPU.items()}


@on_x86
def test_finds_two_causes_and_the_flags_that_keep_the_cure(tmp_path):
    commands = {"left": cpu("ignition", environment=OTHER_LIBM), "right": cpu("ignition", "-mfma")}
    report = explain(*commands.values())
    assert report["causes"] == ["contraction", "functions"]
    assert "contraction" in report["right"]["changed_by"]
    assert "contraction" not in report["left"]["changed_by"]
    for side, command in commands.items():
        subprocess.run(
            command.format(flags=report[side]["flags"], out=tmp_path / side), shell=True, check=True
        )
    assert (tmp_path / "left").read_text() == (tmp_path / "right").read_text()


def scripted(output):
    """Stands in for a build, and fails as a compiler would on the check of {flags}."""
    return f'case "{{flags}}" in *stop.h*) exit 1;; esac; {output}'


def test_says_so_if_the_two_agree():
    done = call("explain", "--left", scripted("echo 1.5 > {out}"), "--right", scripted("echo 1.50 > {out}"))
    assert done.returncode == 0
    assert "agree as given" in done.stdout


def test_a_time_in_the_output_is_named_and_can_be_ignored():
    timed = scripted('echo "energy 2.5 seconds 0.$(date +%N)" > {out}')
    report = explain(timed, timed)
    assert report["verdict"] == "unrepeatable"
    assert [a["name"] for a in report["remaining"]["arrays"] if not a["equal"]] == ["out: seconds"]
    assert diagnosis(timed, timed, "--ignore", "seconds") == ["agree"]


@pytest.mark.parametrize("on_one_thread", ["false", "sleep 60", "{ echo 7 > {out}; exit; }"])
def test_goes_on_if_one_thread_breaks_the_program(on_one_thread):
    fused = 'case "{flags}" in *contract=off*) echo 1.5;; *) echo 1.5000000000000002;; esac > {out}'
    right = scripted(f"test {{threads}} -gt 1 || {on_one_thread}; {fused}")
    assert diagnosis(scripted("echo 1.5 > {out}"), right, "--timeout", "1") == ["cured", "contraction"]


def test_binary_output_has_a_size_only_with_raw():
    left, right = (scripted(rf"printf '\{low}\0\0\0\0\0\360\77' > {{out}}") for low in "01")
    assert diagnosis(left, right) == ["inconclusive"]
    assert diagnosis(left, right, "--raw", "float64") == ["order"]


def test_noise_as_large_as_the_values_proves_nothing():
    chaotic = scripted('case "{flags}" in *rounding*) echo 0.9;; *) echo 0.2;; esac > {out}')
    report = explain(chaotic, scripted("echo 0.7 > {out}"))
    assert report["verdict"] == "inconclusive"
    assert "shorter run" in " ".join(report["notes"])


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ("g++ a.cpp && ./a.out > {out}", "--right needs a command with {flags}"),
        ("g++ {flags} a.cpp && ./a.out > ${out}", "--right needs a command with {out}"),
        ("g++ {flags} {out} {threads=many}", "needs a whole number"),
        ("g++ {flags} missing.cpp; echo 1 > {out}", "missing.cpp: No such file"),
        ("true {flags} {out}", "wrote nothing to {out}"),
        ("true {flags}; echo 1 > {out}", "ignores {flags}"),
    ],
)
def test_a_bad_command_is_refused(right, message):
    done = call("explain", "--left", scripted("echo 1 > {out}"), "--right", right)
    assert done.returncode == 2
    assert message in done.stderr


def test_an_interrupt_stops_the_command_and_leaves_nothing(tmp_path):
    waiting = scripted(f"cd {tmp_path}; echo {{out}} > out; echo $$ > new; mv new pid; sleep 60")
    with subprocess.Popen([PROGRAM, "explain", "--left", waiting, "--right", waiting]) as process:
        while not (tmp_path / "pid").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 1
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()
    assert not Path((tmp_path / "out").read_text()).parent.parent.exists()
