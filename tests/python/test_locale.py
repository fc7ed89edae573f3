"""A host program may set a locale, which the command line never does."""

import os
import shutil
import subprocess
import sys

import pytest
from harness import EXAMPLES

import isobit

SCRIPT = """
import locale, sys, isobit
locale.setlocale(locale.LC_ALL, "")
assert locale.localeconv()["decimal_point"] == ","
for number, case in enumerate(sys.argv[1:]):
    settings = {"lattice.size": [6, 6], "run.events": 500} if "kmcos" in case else {}
    print(isobit.run(case, settings, output=str(number), threads=1).fingerprint)
"""


def test_a_decimal_comma_changes_nothing(tmp_path):
    command = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "comma"]
    if not shutil.which("localedef") or subprocess.run(command, capture_output=True, check=False).returncode:
        pytest.skip("needs the sources of locales")
    names = [
        "surface/zacros",
        "surface/kmcos.xml",
        "surface/kmcos.ini",
        "reactor/komodo.inp",
        "reactor/citation.txt",
        "advection/compression.toml",
    ]
    cases = [EXAMPLES / name for name in names]
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "comma", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", SCRIPT, *cases], cwd=tmp_path, env=os.environ | german, text=True
    )
    for number, (case, fingerprint) in enumerate(zip(cases, printed.split(), strict=True)):
        settings = {"lattice.size": [6, 6], "run.events": 500} if "kmcos" in case.name else {}
        result = isobit.run(case, settings, threads=1)
        assert result.fingerprint == fingerprint
        assert isobit.compare(result, tmp_path / str(number)).equal


def test_a_path_in_another_encoding_reaches_the_message(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    case = shutil.copy(EXAMPLES / "advection/compression.toml", folder)
    assert isobit.run(case, output=folder / "results").summary["steps"] > 0
    with pytest.raises(isobit.InputError, match="cannot be read"):
        isobit.run(folder / "absent.toml")
