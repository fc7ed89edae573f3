"""Runs the examples of each page in order, in a folder that starts with a copy of examples/.

docs/cases.md says how they are marked.
"""

import io
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout
from pathlib import Path

import matplotlib
import pytest
from docs.accepted_keys import complaint, merged
from docs.pages import PAGES, nodes
from harness import BUILD, EXAMPLES, ROOT

import isobit

NEEDS = re.compile(r"(#|//) needs \S")
# Building, installing and timing have checks of their own.
SET_UP = re.compile(r"(\S*/)?(scripts/|bench/|(python3? (-m |bench/))|(cmake|ctest|pip|pytest|sudo|git) )")
SHOWN_ONLY = ("text", "cmake", "json")


def commands_in(block):
    for line in block.replace("\\\n", " ").splitlines():
        if NEEDS.match(line.strip()):
            return
        if not NEEDS.search(line) and not SET_UP.match(line.strip()):
            expected = re.search(r"# exits with (\d+)", line)
            yield f"status=0; {{ {line}\n}} || status=$?; test $status = {expected[1]}" if expected else line


def assert_shows(printed, shown):
    """Spacing does not count, lines may be left out, and ... stands for anything."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    for wanted in shown.splitlines():
        pattern = ".*".join(map(re.escape, " ".join(wanted.split()).split("...")))
        if wanted.strip() not in ("", "..."):
            assert any(re.fullmatch(pattern, line) for line in lines), f"{wanted!r} is not in:\n{printed}"


class Reader:
    """One who tries a page's examples. Each method takes a block of its language."""

    def __init__(self):
        self.printed = ""
        self.names = {}

    def sh(self, block):
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", "\n".join(commands_in(block))],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout
        self.printed = done.stdout

    def python(self, block):
        code = compile(block, "example", "exec")
        if not NEEDS.match(block):
            with redirect_stdout(io.StringIO()) as printed:
                exec(code, self.names)
            self.printed = printed.getvalue()

    def toml(self, block):
        case = tomllib.loads(block)
        if base := re.match(r"# added to (\S+)", block):
            case = merged(isobit.read(base[1]), case)
        self.save(block)
        assert NEEDS.match(block) or not complaint(case), complaint(case)

    def cpp(self, block):
        assert self.save(block) or NEEDS.match(block), "name its file in the first line, and use that"

    matlab = cpp

    def output(self, block):
        assert_shows(self.printed, block)

    def save(self, block):
        named = re.match(r"(?:#|//|%) (\w+\.\w+)\n", block)
        return named and Path(named[1]).write_text(block)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for name, target in ("build", BUILD), ("src", ROOT / "src"), ("bench", ROOT / "bench"):
        (tmp_path / name).symlink_to(target)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BUILD}:{Path(sys.executable).parent}", prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(Path(isobit.__file__).parent.parent))
    monkeypatch.setenv("MPLBACKEND", "agg")
    matplotlib.use("agg")
    yield Reader()
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if nodes(page, "fence", "code_block")], ids=lambda page: page.name
)
def test_examples_run(page, reader):
    for block in nodes(page, "fence", "code_block"):
        language = block.info or "sh"
        try:
            if language not in SHOWN_ONLY:
                getattr(reader, language)(block.content)
        except Exception as error:
            error.add_note(f"in the example at {page}:{block.map[0] + 1}")
            raise


@pytest.mark.parametrize(
    ("language", "block"),
    [
        ("sh", "isobit run examples/surface/zgb.toml --set run.tmie=1\ntrue"),
        ("sh", "true    # exits with 1"),
        ("toml", "# added to examples/surface/zgb.toml\nrun.tmie = 1"),
        ("output", "k_eff 1.03"),
    ],
)
def test_a_wrong_example_is_caught(reader, language, block):
    reader.sh("echo k_eff 1.02")
    with pytest.raises(AssertionError):
        getattr(reader, language)(block)
