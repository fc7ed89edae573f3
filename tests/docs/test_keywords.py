"""The manual's keywords of decks and options of commands against what the program accepts."""

import re
import shutil
from fnmatch import fnmatch

import pytest
from docs.accepted_keys import STRANGER, complaint
from docs.pages import code_in, tables
from harness import EXAMPLES, ROOT, call

DEFAULT_LATTICE = EXAMPLES / "surface/zacros_oxidation/lattice_input.dat"


def documented(title):
    return words_of(tables(title))


def words_of(found):
    return {word for table in found for row in table.rows for word in code_in(row[0])}


def words_in(sources, pattern):
    texts = [path.read_text() for path in (ROOT / "src/isobit").glob(sources)]
    return {word for text in texts for word in re.findall(f'"({pattern})"', text)}


def accepted_in(deck, file, candidates, line_of, refusal):
    """Tries the words in each part of the file whose reader refuses a stranger in its own way."""
    lines = file.read_text().splitlines()

    def refused(word, at):
        """What follows the refusal, or nothing."""
        file.write_text("\n".join([*lines[:at], line_of(word), *lines[at:]]) + "\n")
        return complaint(deck).partition(refusal.format(word))[2]

    parts = {refused(STRANGER, at): at for at in range(len(lines) + 1)}
    parts.pop("", None)
    assert parts, f"{file.name} takes any word"
    accepted = {word for at in parts.values() for word in candidates if not refused(word, at)}
    file.write_text("\n".join(lines) + "\n")
    return accepted


def assert_same(accepted, patterns):
    undocumented = {word for word in accepted if not any(fnmatch(word, one) for one in patterns)}
    unknown = {one for one in patterns if not any(fnmatch(word, one) for word in accepted)}
    assert (undocumented, unknown) == (set(), set())


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("simulation", []),
        ("lattice", [ROOT / "tests/fuzz/seeds/explicit.lattice_input.dat", DEFAULT_LATTICE]),
        ("energetics", []),
        ("mechanism", []),
        ("state", []),
    ],
)
def test_zacros_keywords(tmp_path, name, others):
    deck = shutil.copytree(EXAMPLES / "surface/zacros", tmp_path / "deck")
    file = deck / f"{name}_input.dat"
    manual = words_of(table for table in tables("keyword of ") if file.name in code_in(table.header[0]))
    candidates = words_in("surface/import/zacros*.cpp", "[a-z_]+") | {one for one in manual if "*" not in one}
    accepted = set()
    for text in [path.read_text() for path in (file, *others)]:
        file.write_text(text)
        accepted |= accepted_in(deck, file, candidates, "{} 1 2 2".format, '"{}" is not supported here')
    assert_same({word for word in accepted if not word.startswith("end_")}, manual)


def test_kmcos_keys_of_a_process(tmp_path):
    deck = tmp_path / "kmcos.ini"
    shutil.copy(EXAMPLES / "surface/kmcos.ini", deck)
    manual = documented("entry of a process")
    candidates = words_in("surface/import/kmcos*.cpp", "[a-z_]+") | manual
    added = "[Process added]\n{} = 1\n[Species other]".format
    deck.write_text(deck.read_text() + "\n")
    assert_same(accepted_in(deck, deck, candidates, added, "is not supported in a process"), manual)


def test_komodo_cards(tmp_path):
    deck = tmp_path / "komodo.inp"
    shutil.copy(EXAMPLES / "reactor/komodo.inp", deck)
    manual = {card.lstrip("%") for card in documented("card")}
    candidates = words_in("reactor/import/komodo*.cpp", "[A-Z][A-Z0-9]+") | manual
    assert_same(accepted_in(deck, deck, candidates, "%{}".format, "unknown card"), manual)


def test_commands_and_their_options():
    commands = re.findall(r"^  (\w+) ", call("--help").stdout.partition("Subcommands:")[2], re.MULTILINE)
    assert set(commands) == {
        usage.split()[1] for usage in documented("command") if usage.startswith("isobit ")
    }
    manual = {command: set() for command in commands}
    for table in tables("option of "):
        for command in code_in(table.header[0]):
            manual[command] |= {option.split()[0] for row in table.rows for option in code_in(row[0])}
    for command in commands:
        spellings = re.findall(r"^  (-\S+)", call(command, "--help").stdout, re.MULTILINE)
        assert {one.split(",")[0] for one in spellings} - {"-h"} == manual[command], command
