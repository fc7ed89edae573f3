"""Finds the keys of case files by asking the readers, which answer an unknown key with the known ones."""

import copy
import re
import tomllib
from contextlib import chdir, suppress
from functools import reduce
from operator import getitem

from harness import EXAMPLES, ROOT

import isobit

# Too unlike any key to be taken for its misspelling.
STRANGER = "q" * 40
ANY_NAME = "NAME"
# Some keys exist only in kinds of case that no example is.
VARIATIONS = {
    "advection/global_plume.toml": {"velocity": {"u": 1, "v": 0}, "boundary": {}},
    "reactor/design.toml": {"geometry": {"cells": {"x": [1] * 6, "y": [1] * 6, "z": [1] * 3}}},
    "reactor/cnrs_flow.toml": {
        "geometry": {"kind": "xyz", "z": [200]},
        "flow": {"velocity": {"w": 0}},
    },
    "reactor/twigl.toml": {
        "material": {"blanket": {"rodded": "seed"}},
        "rods": {"map": "A . .\n. . .\n. . .", "bank": {"A": {"insertion": 0}}},
        "transient": {"rods": {"A": {"time": 0.1, "insertion": 1}}},
    },
}


def complaint(case):
    try:
        isobit.check(case, device="cpu", threads=1)
    except isobit.InputError as error:
        return str(error)
    return ""


def merged(case, more):
    """Tables are joined, and so are arrays of tables."""
    if isinstance(case, dict) and isinstance(more, dict):
        return case | {key: merged(case.get(key), value) for key, value in more.items()}
    are_arrays = isinstance(case, list) and isinstance(more, list)
    return case + more if are_arrays and isinstance(case[0], dict) else more


def with_value(case, place, value):
    case = copy.deepcopy(case)
    reduce(getitem, place[:-1], case)[place[-1]] = value
    return case


def tables_in(tree, place=()):
    """Each table after the one that holds it."""
    if isinstance(tree, dict):
        yield place, tree
    if isinstance(tree, dict | list):
        for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from tables_in(value, (*place, key))


def keys_at(case, place):
    """Those of the table there, or None if it takes any name or is not read as a table."""
    dotted = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in (*place, STRANGER))
    message = complaint(with_value(case, (*place, STRANGER), 1))
    _, found, listed = message.partition(f"{dotted[1:]}: unknown key; use one of: ")
    assert not listed.endswith("..."), f"{dotted} has more keys than a message lists"
    return listed.partition(" (")[0].split(", ") if found else None


def seeds():
    for path in [*sorted(EXAMPLES.glob("*/*.toml")), *sorted((ROOT / "tests/fuzz/seeds").glob("*.toml"))]:
        # Some of the fuzzer's have Fortran's numbers, and some cases name files that are not here.
        with suppress(tomllib.TOMLDecodeError), chdir(path.parent):
            if not complaint(case := tomllib.loads(path.read_text())):
                yield case
    for name, more in VARIATIONS.items():
        case = merged(isobit.read(EXAMPLES / name), more)
        assert not (message := complaint(case)), message
        yield case


class Survey:
    """A path starts with the solver, as in ("reactor", "material", "NAME", "chi").

    `keys` are the paths that a reader lists. `names` are the entries of tables that take any name.
    """

    def __init__(self):
        self.keys, self.names, self._of_names, self._entered = set(), set(), set(), set()
        for case in seeds():
            for place, table in tables_in(case):
                if not self._visit(case, place):
                    self._of_names.add(path := self._path(case, place))
                    self.names.update((*path, name) for name in table)

    def _visit(self, case, place):
        keys = keys_at(case, place)
        for key in keys or []:
            path = self._path(case, (*place, key))
            self.keys.add(path)
            if path not in self._entered and self._enter(case, (*place, key)):
                self._entered.add(path)
        return keys is not None

    def _enter(self, case, place):
        """Tries a key as a table, as an array of tables, and as a table of named tables."""
        for value, inside in ({}, ()), ([{}], (0,)), ({ANY_NAME: {}}, (ANY_NAME,)):
            if self._visit(with_value(case, place, value), (*place, *inside)):
                return True
        return False

    def _path(self, case, place):
        path = (case["solver"],)
        for part in place:
            if isinstance(part, str):
                path += (ANY_NAME if path in self._of_names else part,)
        return path


def lists_in_the_code():
    """The keys that each call of allow_only spells out."""
    for source in sorted((ROOT / "src").rglob("*.cpp")):
        for arguments in re.findall(r"(?:\.|->)allow_only\(([^;]*);", source.read_text()):
            yield source.name, set(re.findall(r'(?<!has\()"(\w+)"', arguments))
