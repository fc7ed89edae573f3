"""Cases and decks as people really save them give the clean file's result, and damaged arrays a message."""

import re
import shutil
from functools import cache

import h5py
import numpy as np
import pytest
from harness import EXAMPLES, ROOT, call, run

SEEDS = ROOT / "tests/fuzz/seeds"
KMCOS = ["lattice.size=[5, 4]", "run.events=500"]
# The case, the files that are saved otherwise, a comment in them, and settings that keep the run short.
READERS = {
    "surface": (EXAMPLES / "surface/lateral_interactions.toml", "lateral*", "# {}", ["run.time=1e-4"]),
    "reactor": (EXAMPLES / "reactor/source.toml", "source.toml", "# {}", []),
    "advection": (EXAMPLES / "advection/swirl.toml", "swirl.toml", "# {}", ["grid.size=[8, 8]"]),
    "zacros": (EXAMPLES / "surface/zacros/simulation_input.dat", "*.dat", "# {}", []),
    "kmcos-ini": (EXAMPLES / "surface/kmcos.ini", "kmcos.ini", "; {}", KMCOS),
    "kmcos-xml": (EXAMPLES / "surface/kmcos.xml", "kmcos.xml", "<!-- {} -->", KMCOS),
    "komodo": (EXAMPLES / "reactor/komodo.inp", "komodo.inp", "! {}", []),
    "citation": (EXAMPLES / "reactor/citation.txt", "citation.txt", "{}", []),
    "serpent": (SEEDS / "serpent.toml", "serpent*", None, []),
}


def with_d_exponents(text):
    text = re.sub(r"(?<=\d)[eE](?=[-+]?\d)", "D", text)
    # CITATION's numbers must keep their columns.
    return (
        text if "CITATION" in text else re.sub(r'(?<=[ "\[])(?<!version=")(\d+\.\d+)(?![\dD])', r"\1d0", text)
    )


def commented(text, comment):
    if comment == "{}":
        return text.replace("made-up", "Ångström's")
    return text + (comment or "").format("2.8 Å, d'après Müller") + "\n"


WAYS = {
    "windows": lambda text, _: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "no last newline": lambda text, _: text.rstrip().encode(),
    "tabs": lambda text, _: (
        text if "CITATION" in text else re.sub(r" (?==)|(?<==) |  +", "\t", text)
    ).encode(),
    "D exponents": lambda text, _: with_d_exponents(text).encode(),
    "accents": lambda text, comment: commented(text, comment).encode(),
    "accents in Latin-1": lambda text, comment: commented(text, comment).encode("latin-1"),
}


@cache
def clean_fingerprint(reader):
    case, _, _, settings = READERS[reader]
    return run(case, *settings)["fingerprint"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("reader", READERS)
def test_the_result_is_the_clean_file_s(tmp_path, monkeypatch, reader, way):
    case, pattern, comment, settings = READERS[reader]
    expected = clean_fingerprint(reader)
    folder = tmp_path / "données été"
    folder.mkdir()
    for path in case.parent.glob(pattern):
        (folder / path.name).write_bytes(WAYS[way](path.read_text(), comment))
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert run(folder / case.name, *settings, output=folder / "résultats")["fingerprint"] == expected


def test_a_deck_that_is_pasted_from_a_manual_keeps_its_meaning(tmp_path):
    deck = shutil.copytree(EXAMPLES / "surface/zacros", tmp_path / "deck")
    for path in deck.iterdir():
        path.write_text(path.read_text().replace(" ", "\N{NO-BREAK SPACE}"))
    assert run(deck)["fingerprint"] == clean_fingerprint("zacros")


@pytest.mark.parametrize("form", ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"])
@pytest.mark.parametrize("record_variables", [0, 1, 2])
def test_a_damaged_netcdf_file_is_refused(tmp_path, form, record_variables):
    netcdf = pytest.importorskip("netCDF4")
    path = tmp_path / "a.nc"
    with netcdf.Dataset(path, "w", format=form) as file:
        file.title = "odd"
        file.createDimension("time", None)
        file.createDimension("x", 3)
        file.createVariable("x", "f4", ("x",))[:] = 1
        for name in "uv"[:record_variables]:
            file.createVariable(name, "i2", ("time", "x"))[:] = np.ones((2, 3))
    whole = path.read_bytes()
    assert call("compare", path, path).returncode == 0
    path.write_bytes(whole[:-3])
    assert "a.nc: is cut short" in call("compare", path, path).stderr
    for at in range(4, len(whole) if record_variables == 2 else 0, 4):
        path.write_bytes(whole[:at] + b"\x7f" + whole[at + 1 :])
        done = call("compare", path, path)
        assert done.returncode == 0 or (done.returncode == 2 and "a.nc: " in done.stderr), at


def test_an_absurd_hdf5_shape_is_refused(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("u", (10**6, 10**6), "f4", chunks=(10, 10))
    done = call("compare", tmp_path / "a.h5", tmp_path / "a.h5")
    assert done.returncode == 2
    assert "u has 1000000000000 values by its shape" in done.stderr
