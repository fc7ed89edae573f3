"""`isobit example`."""

from pathlib import Path

import pytest
from harness import EXAMPLES, call


def contents(path):
    files = [path] if path.is_file() else path.rglob("*")
    return {file.relative_to(path.parent): file.read_bytes() for file in files if file.is_file()}


def listed():
    """The topic, name and description of each."""
    for block in call("example").stdout.split("\n\n"):
        topic, *lines = block.splitlines()
        yield from ((topic, *line.split(maxsplit=1)) for line in lines)


def test_every_example_is_listed_once_and_written_as_it_stands(tmp_path):
    examples = list(listed())
    assert len({name for _, name, _ in examples}) == len(examples)
    written = set()
    for topic, name, description in examples:
        assert 10 < len(description) <= 100, name
        path = tmp_path / call("example", name, cwd=tmp_path).stdout.strip()
        source = EXAMPLES / topic if name == topic else EXAMPLES / topic / path.name
        assert contents(path) == contents(source)
        written.add(source)
    assert written >= {*EXAMPLES.glob("*/*.toml"), EXAMPLES / "surface/zacros", EXAMPLES / "porting"}


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("zgb.toml", "zgb.toml"),
        ("surface/zgb", "zgb.toml"),
        ("komodo", "komodo.inp"),
        ("citation.txt", "citation.txt"),
        ("zacros", "zacros"),
    ],
)
def test_what_is_written_is_a_valid_case(name, path, tmp_path):
    folder = Path("new/my cases")
    assert call("example", name, "-o", folder, cwd=tmp_path).stdout == f"{folder / path}\n"
    assert call("check", folder / path, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(("name", "file"), [("zgb", "zgb.toml"), ("zacros", "zacros/state_input.dat")])
def test_a_changed_copy_is_never_replaced(name, file, tmp_path):
    for _ in range(2):
        assert call("example", name, cwd=tmp_path).returncode == 0
    assert (tmp_path / file).read_bytes() == (EXAMPLES / "surface" / file).read_bytes()
    (tmp_path / file).write_text("mine")
    done = call("example", name, cwd=tmp_path)
    assert done.returncode == 2
    assert "is there already" in done.stderr
    assert (tmp_path / file).read_text() == "mine"


def test_a_broken_link_is_not_followed(tmp_path):
    (tmp_path / "zgb.toml").symlink_to("elsewhere")
    assert call("example", "zgb", cwd=tmp_path).returncode == 2
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["iaea3d"], 'did you mean "iaea_3d"?'),
        (["reactor/zgb"], "no example is named"),
        (["surface/zbg"], 'did you mean "surface/zgb"?'),
        (["qqqqqqqq"], "isobit example lists them all"),
        (["kmcos"], "give surface/kmcos.ini or surface/kmcos.xml"),
        (["zgb", "-o", "file"], "file: cannot be made a folder"),
    ],
)
def test_mistakes_are_explained(arguments, message, tmp_path):
    (tmp_path / "file").touch()
    done = call("example", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
