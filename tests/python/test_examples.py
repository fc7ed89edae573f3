import pytest
from harness import EXAMPLES, call

import isobit


def test_an_example_is_written_and_can_be_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert isobit.example("zgb").read_bytes() == (EXAMPLES / "surface/zgb.toml").read_bytes()
    assert isobit.example("zacros", "decks").resolve() == tmp_path / "decks/zacros"
    assert isobit.read(isobit.example("zacros", "decks"))["solver"] == "surface"


def test_the_list_and_the_messages_are_those_of_the_command_line():
    lines = [line.split(maxsplit=1) for line in call("example").stdout.splitlines() if line.startswith(" ")]
    assert isobit.examples() == dict(lines)
    with pytest.raises(isobit.InputError) as error:
        isobit.example("zbg")
    assert f"isobit: {error.value}\n" == call("example", "zbg").stderr
