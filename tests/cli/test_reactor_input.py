"""What the reactor solver refuses, and how it says so."""

import pytest
from cli.reactor_support import FUEL, ONE_GROUP, WATER, case, refusal, write
from harness import EXAMPLES

IAEA = (EXAMPLES / "reactor/iaea_3d.toml").read_text()


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("absorption = [0.01, 0.085]", "absorbtion = [0.01, 0.085]", 'did you mean "absorption"'),
        ('kind = "xyz"', 'knid = "xyz"', 'did you mean "kind"'),
        ("2 2 3 2 2 2 1 1 4", "2 2 3 2 2 2 1 1", "this row has 8 entries"),
        ("2 2 3 2 2 2 1 1 4", "2 2 7 2 2 2 1 1 4", 'no material "7"'),
        ("diffusion = [2.0, 0.3]", "diffusion = [2.0, -0.3]", "greater than 0"),
        ("absorption = [0, 0.055]", "absorption = [0, -0.055]", "negative"),
        ("absorption = [0, 0.055]", "absorption = [0, 0.055, 1]", "has 3 values"),
        ("scatter = [[0, 0.04], [0, 0]]", "scatter = [[0, -0.04], [0, 0]]", "negative"),
        ("chi = [1, 0]", "chi = [0.5, 0]", "add up to 1"),
        ('x_min = "reflective"', 'x_min = "reflectiv"', 'did you mean "reflective"'),
        ('x_min = "reflective"', 'x_min = "periodic"', "x_max must be too"),
        ('x_min = "reflective"', 'x_min = "rotational"', "read the same from both ends"),
        ('"lower", "upper"', '"lower", "uper"', 'did you mean "upper"'),
        ("# mesh = 2.5 ", "mesh = 0.001 ", "memory"),
        ("# mesh = 2.5 ", "mesh = 1e-300 ", "geometry.mesh"),
        ("# mesh = 2.5 ", "mesh = 5e-324 ", "over 1e30 cells"),
    ],
)
def test_bad_input_is_refused_at_once_with_its_line(tmp_path, right, wrong, words):
    path = tmp_path / "core.toml"
    path.write_text(IAEA.replace(right, wrong, 1))
    line = IAEA[: IAEA.index(right)].count("\n") + 1
    message = refusal(path)
    assert f"core.toml:{line}: " in message
    assert words in message


SLAB = {"kind": "slab", "x": [200], "map": "F"}
RODS = {"map": "A", "bank": {"A": {"insertion": 1}}}


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        (case(SLAB | {"map": "W"}), "no fuel"),
        (case(SLAB, materials={"F": FUEL | {"source": [1, 0]}}), "supercritical (k_eff = 1.1"),
        (case(SLAB | {"map": "."}), "every region is outside"),
        (case(SLAB, materials={"F": {"like": "W"}, "W": {"like": "F"}}), "circle"),
        (case(SLAB, materials={"F": FUEL | {"change": {"boron": {}}}}), "add [feedback.boron]"),
        (case(SLAB, materials={"F": WATER | {"nu_fission": [0, 1]}}), "needs chi"),
        (case(SLAB, rods=RODS), "changes nothing"),
        (case(SLAB, search={"parameter": "boron", "range": [0, 1]}), 'no "boron"'),
        (case({"kind": "sphere", "r": [9], "map": "F"}, {"r_min": "vacuum"}), "is the centre"),
        (case({"kind": "sphere", "r": [9], "map": "F"}, run={"method": "nodal"}), "nodal method needs"),
        (case(SLAB, materials={"F": {"diffusion": [1] * 501}}), "from 1 to 500 groups"),
    ],
)
def test_a_problem_with_no_answer_says_why(tmp_path, tables, words):
    assert words in refusal(write(tmp_path, tables))


@pytest.mark.parametrize("iteration", ["multigrid", "sor"])
def test_a_solve_that_does_not_converge_exits_1(tmp_path, iteration):
    path = tmp_path / "core.toml"
    path.write_text(IAEA)
    assert "did not converge" in refusal(path, "run.max_iterations=3", f"run.iteration={iteration}", status=1)


def test_a_tolerance_below_the_rounding_is_not_tried_on_finer_meshes(tmp_path):
    path = tmp_path / "core.toml"
    path.write_text(IAEA)
    assert "rounding keeps its error" in refusal(path, "geometry.mesh=20", "run.tolerance=1e-17", status=1)


def test_a_flux_that_is_not_finite_exits_1(tmp_path):
    lossless = case(SLAB, {"default": "reflective"}, {"F": ONE_GROUP | {"absorption": [0]}})
    assert "not finite" in refusal(write(tmp_path, lossless), status=1)
