"""The manual's tables of keys against what the readers accept.

Such a table's header is like "key of `[run]` | unit | default | meaning".
A word in capitals stands for any name.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

import pytest
from docs.accepted_keys import Survey, complaint, lists_in_the_code, tables_in, with_value
from docs.pages import code_in, tables, text_in
from harness import EXAMPLES

import isobit

SOLVERS = ("surface", "reactor", "advection")


@dataclass
class Key:
    """`path` starts below the solver."""

    page: str
    path: tuple[str, ...]
    default: str

    def __str__(self):
        return f"{self.page}: {'.'.join(self.path)}"

    def covers(self, path):
        """Whether it is that key, or lies inside that table and names it."""
        depth = len(path) - 1
        return self.is_at(path) or (self.path[depth - 1 : depth] == path[-1:] and self._starts_as(path))

    def is_at(self, path):
        return len(path) == len(self.path) + 1 and self._starts_as(path)

    def _starts_as(self, path):
        solver, *parts = path
        return solver in solvers_of(self.page, self.path[0]) and all(
            ours.isupper() or ours == part for ours, part in zip(self.path, parts, strict=False)
        )


survey = cache(Survey)


@cache
def solvers_of(page, top):
    """A table that several solvers have, such as [run], belongs to the one that the page is named after."""
    having = [solver for solver in SOLVERS if (solver, top) in survey().keys]
    return [solver for solver in having if page.startswith(solver)] or having


def key_tables():
    return [*tables("key of "), *tables("top-level key")]


@cache
def documented():
    return [
        Key(table.page.name, tuple(f"{owner.strip('[]')}.{key}".lstrip(".").split(".")), text_in(row[2]))
        for table in key_tables()
        for owner in code_in(table.header[0]) or [""]
        for row in table.rows
        for key in code_in(row[0])
    ]


def test_the_survey_reaches_every_table_of_the_readers():
    found = {}
    for *table, key in survey().keys:
        found.setdefault(tuple(table), set()).add(key)
    lists = list(lists_in_the_code())
    assert len(lists) > 50
    missed = [(name, keys) for name, keys in lists if not any(keys <= table for table in found.values())]
    assert not missed, "add an example, or one of VARIATIONS, that has these tables"


def test_every_accepted_key_is_documented():
    missing = [path for path in survey().keys if not any(key.covers(path) for key in documented())]
    assert not missing, "\n".join(sorted(map(".".join, missing)))


def test_every_documented_key_is_accepted():
    accepted = survey().keys | survey().names
    unknown = [str(key) for key in documented() if not any(map(key.is_at, accepted))]
    assert not unknown, "\n".join(unknown)


def test_every_key_has_a_unit_a_default_and_a_meaning():
    for table in key_tables():
        assert [text_in(cell) for cell in table.header[1:]] == ["unit", "default", "meaning"], table.page
        for row in table.rows:
            assert code_in(row[0]), f"{table.page}: {text_in(row[0])}"
            assert all(map(text_in, row)), f"{table.page}: {text_in(row[0])}"


@pytest.mark.parametrize(
    ("example", "settings"),
    [
        ("surface/lateral_interactions.toml", {"run.time": 1e-4}),
        ("surface/stiff.toml", {"run": {"events": 250_000}, "stiffness": {}}),
        ("surface/stiff.toml", {"run": {"events": 100_000}, "stiffness": {"check_every": 1000}}),
        ("surface/rate_control.toml", {"run": {"time": 20}}),
        ("reactor/design.toml", {"geometry.mesh": 20}),
        ("reactor/twigl.toml", {}),
        ("reactor/graphite_loop.toml", {}),
        ("advection/cylinder.toml", {"grid.size": [40, 20]}),
        ("advection/swirl.toml", {"grid.size": [32, 32]}),
    ],
)
def test_writing_out_the_defaults_changes_nothing(example, settings):
    case = isobit.read(EXAMPLES / example)
    for dotted, value in settings.items():
        case = with_value(case, dotted.split("."), value)
    spelt, count = case, 0
    for place, table in tables_in(case):
        path = (case["solver"], *(part for part in place if isinstance(part, str)))
        for key in documented():
            name = key.path[-1]
            is_literal = re.fullmatch(r'-?[\d.]+(e-?\d+)?|true|false|"[\w-]+"', key.default)
            # A material that is like another takes that one's values instead.
            if is_literal and not {name, "like"} & table.keys() and key.is_at((*path, name)):
                trial = with_value(spelt, (*place, name), tomllib.loads(f"it = {key.default}")["it"])
                if not complaint(trial):  # Many keys exclude others.
                    spelt, count = trial, count + 1
    assert count > 0
    before, after = (isobit.run(one, device="cpu", threads=1) for one in (case, spelt))
    assert after.fingerprint == before.fingerprint
