"""`isobit compare` on CSV files and plain text."""

import json

import numpy as np
import pytest
from harness import call

TABLE = "time,mass,name\n0,1.5,a b\n2,1.05,c\n"


@pytest.fixture
def compare(tmp_path):
    def differing(left, right, suffix=".txt"):
        paths = [tmp_path / f"{side}{suffix}" for side in "ab"]
        for path, text in zip(paths, (left, right), strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        done = call("compare", *paths, "--json")
        if done.returncode == 2:
            return done.stderr
        return {array["name"]: array for array in json.loads(done.stdout)["arrays"] if not array["equal"]}

    return differing


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r").rstrip(),
        TABLE.replace(",", ";").replace(".", ","),
        "sep=|\n" + TABLE.replace(",", "|"),
        TABLE.replace(",", "\t").replace("\n", "\t\n\n"),
        '"time", "mass", "name"\n"0.0", +15E-1 ,"a b"\n,,\n2,1.050D+00,c\n',
        "name,time,mass\na b,0,1.5\nc,2,1.05\n",
    ],
)
def test_a_table_is_the_same_however_it_is_saved(compare, variant):
    assert compare(TABLE, variant, ".csv") == {}


def test_a_table_differs_by_column_and_line(compare):
    changed = "Results\n" + TABLE.replace("1.05", "1.5").replace("a b", '"a,\n""b"""') + "4,1,d\n"
    found = compare(TABLE, changed, ".csv")
    assert [found["mass"]["first"][key] for key in ("line", "column", "left", "right")] == [3, 2, 1.05, 1.5]
    assert found["name"]["first"]["right"] == '"a,\n"b""'
    assert found["layout"]["mismatch"] == "2 rows against 3"
    assert found.keys() == {"mass", "name", "layout", "text"}
    assert compare(TABLE, TABLE.replace("mass", "heat"), ".csv").keys() == {"mass", "heat"}
    assert compare(TABLE, TABLE.replace("name\n", "name\ns,kg,\n"), ".csv").keys() == {"text"}
    assert compare("1,2\n3,4\n", "1,2\n3,4,5\n", ".csv").keys() == {"column 3"}
    assert compare("1,,2\n", "1,2,\n", ".csv").keys() == {"column 2", "column 3"}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("x = 0.1 y=[1, 2]", "x:0x1.999999999999ap-4\ty  1.0 2e0\r\n\r\n"),
        ("1.5D+10 0.25-100.5-3.0", "15000000000 0.25 -100.5 \u22123"),
        ("0.25-100 1.5s nan -inf 5e-324", "2.5e-101 1.50s NaN -Infinity 4.9406564584124654e-324"),
    ],
)
def test_numbers_are_the_same_however_they_are_written(compare, left, right):
    assert compare(left, right) == {}


@pytest.mark.parametrize(
    ("left", "right", "names"),
    [
        ("step 1 total energy 2.5 mass 3", "step 1 total energy 2.6 mass 3", {"total energy"}),
        ("# t rho\n0 1\n1 2\n", "# t rho\n0 1\n1 3\n", {"rho"}),
        ("Some other title\n0 1\n", "Some other title\n0 2\n", {"column 2"}),
        ("solver converged\n1 2\n", "warning here\nsolver failed\n1 2\n", {"text"}),
        ("info 1", "infra 1", {"text"}),
        ("1 2 3\n4 5 6\n", "1 2\n3 4\n5 6\n", {"layout"}),
        ("1 2 3", "1 2", {"layout"}),
        ("0", "-0.0", {"column 1"}),
        ("seed 18446744073709551615", "seed 18446744073709551614", {"seed"}),
        ("0x7FFFFFFFFFFFFFFF", "0x7FFFFFFFFFFFFFFE", {"text"}),
    ],
)
def test_a_difference_in_text_is_named(compare, left, right, names):
    assert compare(left, right).keys() == names


def test_a_long_text_is_read_across_its_pieces(compare):
    values = np.random.default_rng(1).normal(size=30000).tolist()
    left = "\r\n".join(map(repr, values))
    values[-2] = float(np.nextafter(values[-2], 9))
    (found,) = compare(left, "\n".join(f"{value:.17g}" for value in values)).values()
    assert (found["count"], found["histogram"], found["first"]["line"]) == (30000, {"1": 1}, 29999)


def test_what_is_ambiguous_is_refused(compare):
    assert "a.txt:2: " in compare("0\n1,05", "0\n1,5")
    assert "save it as UTF-8" in compare("1", "1".encode("utf-16"))
    assert "binary" in compare("1", b"\0\1")


def test_text_against_an_array_and_too_few_digits(tmp_path):
    values = np.float32([[0.1, 2], [3, 1 / 3]])
    np.save(tmp_path / "a.npy", values)
    np.savetxt(tmp_path / "b.csv", values, "%.9g", ",", header="x,y")
    assert call("compare", tmp_path / "a.npy", tmp_path / "b.csv").returncode == 0
    np.savetxt(tmp_path / "b.csv", values, "%.5g", ",")
    assert "[1, 1]" in call("compare", tmp_path / "b.csv", tmp_path / "a.npy").stdout
    assert "more than 5 digits" in call("compare", tmp_path / "b.csv", tmp_path / "b.csv").stdout
