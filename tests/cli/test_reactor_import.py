"""Other programs' files, each against the case file that says the same."""

import h5py
import numpy as np
import pytest
from cli.reactor_support import FUEL, WATER, case, refusal, solve, write
from harness import EXAMPLES, call, run

KOMODO = (EXAMPLES / "reactor/komodo.inp").read_text()
CITATION = (EXAMPLES / "reactor/citation.txt").read_text()
EJECTION = KOMODO.replace("FORWARD", "RODEJECT") + (
    "%EJCT\n150.0 0.1 50.0\n1.0 0.05 0.5 0.1\n6*0.001\n0.01 0.03 0.1 0.3 1.4 3.9\n1.0E7 2.0E5\n%THET\n0.5\n"
)


def saved(folder, text, name="deck.inp"):
    (folder / name).write_bytes(text.encode())
    return folder / name


def test_a_komodo_deck_is_its_case(tmp_path):
    fuel = {key: FUEL[key] for key in ("absorption", "nu_fission", "chi", "scatter")} | {
        "transport": [0.22, 0.83]
    }
    fuel |= {"rodded": {"absorption": [0.001, 0.02]}, "change": {"boron": {"absorption": [1e-7, 7e-6]}}}
    fuel["discontinuity"] = {"x_max": [1.02, 1.1], "y_max": [0.98, 1.2]}
    turned = {"like": "F", "discontinuity": {"y_max": [1.02, 1.1], "x_min": [0.98, 1.2]}}
    water = {"transport": [0.17, 1.1], "absorption": [0, 0.01], "scatter": WATER["scatter"]}
    geometry = {
        "kind": "xyz",
        "x": [10, 20, 20],
        "y": [20, 20, 15],
        "z": [20, 100],
        "layers": ["low", "high"],
    }
    geometry["maps"] = {"low": "W W .\nW W W\nW W W", "high": "W W .\nF F W\nF T W"}
    geometry["cells"] = {"x": [1, 2, 2], "y": [2, 2, 1], "z": [2, 5]}
    boundary = {"x_max": 0.5, "x_min": 0, "y_max": "zero-flux", "y_min": 0, "z_max": 0, "outside": "as-faced"}
    tables = case(geometry, boundary, {"F": fuel, "T": turned, "W": water})
    tables["rods"] = {"map": ". . .\n. . .\nA . .", "bank": {"A": {"tip": 20 + 0.5 * 130}}}
    tables["feedback"] = {"boron": {"value": 400, "reference": 500}}
    expected, summary = solve(tmp_path, tables), run(saved(tmp_path, KOMODO))
    assert summary["k_eff"] == pytest.approx(expected["k_eff"], abs=1e-9)
    assert summary["region_power"] == pytest.approx(np.array(expected["region_power"]), abs=1e-8)


def test_a_rod_ejection_deck_is_its_steady_deck_with_a_transient(tmp_path):
    expected = run(
        saved(tmp_path, KOMODO),
        "kinetics={beta=[1e-3, 1e-3, 1e-3, 1e-3, 1e-3, 1e-3], decay=[0.01, 0.03, 0.1, 0.3, 1.4, 3.9]}",
        "kinetics.velocity=[1e7, 2e5]",
        "transient={end=1, sample=0.05, rods.1={time=[0.1, 0.5], tip=[85, 95]}}",
    )
    summary = run(saved(tmp_path, EJECTION))
    assert summary["transient"]["relative_power"] > 1.05
    assert summary["fingerprint"] == expected["fingerprint"]


def test_a_citation_deck_is_its_case(tmp_path):
    geometry = {"kind": "xy", "x": [10, 30, 20], "y": [20, 20, 10], "mesh": 5, "buckling": 1e-4}
    geometry["map"] = "W F W\nF F W\nW W ."
    boundary = {"x_min": 0, "y_max": 0, "x_max": [0.3, 0.4], "y_min": [0.2, 0.1], "outside": 0.4692}
    expected, summary = (
        solve(tmp_path, case(geometry, boundary), "run.method=finite-difference"),
        run(saved(tmp_path, CITATION)),
    )
    assert summary["k_eff"] == pytest.approx(expected["k_eff"], abs=1e-9)
    assert summary["region_power"] == pytest.approx(np.array(expected["region_power"]), abs=1e-8)
    assert summary["power_watts"] == pytest.approx(5e6)


@pytest.mark.parametrize("text", [KOMODO, EJECTION, CITATION], ids=["komodo", "ejection", "citation"])
def test_decks_as_people_save_them_and_converted_give_the_same_bits(tmp_path, text):
    fingerprint = run(saved(tmp_path, text))["fingerprint"]
    converted = call("convert", tmp_path / "deck.inp").stdout
    assert run(saved(tmp_path, converted, "case.toml"))["fingerprint"] == fingerprint
    for variant in (
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        text.rstrip(),
        text.replace("E-", "D-"),
    ):
        assert run(saved(tmp_path, variant))["fingerprint"] == fingerprint


def test_a_komodo_card_can_come_from_a_file(tmp_path):
    head, rest = KOMODO.split("%XSEC\n")
    body, tail = rest.split("%GEOM")
    saved(tmp_path, body, "cross sections")
    split = run(saved(tmp_path, f"{head}%XSEC\nFILE cross sections\n%GEOM{tail}"))
    assert split["fingerprint"] == run(saved(tmp_path, KOMODO))["fingerprint"]


@pytest.mark.parametrize(
    ("text", "right", "wrong", "words"),
    [
        (KOMODO, "%CROD", "%THER", "%THER: thermal-hydraulic feedback is not supported"),
        (KOMODO, "%CROD", "%XTAB", "%XTAB"),
        (KOMODO, "%CROD", "%CORD", 'did you mean "CROD"'),
        (KOMODO, "FORWARD", "RODEJCT", 'did you mean "RODEJECT"'),
        (EJECTION, "150.0 0.1 50.0", "250.0 0.1 50.0", "from 0 to 200"),
        (EJECTION, "150.0 0.1 50.0", "150.0 0.1 -50.0", "cannot be negative"),
        (EJECTION, "1.0 0.05 0.5 0.1", "-1.0 0.05 0.5 0.1", "greater than 0"),
        (EJECTION, "1.0E7 2.0E5", "1.0E7", "2 values, but has 1"),
        (EJECTION, "6*0.001", "6*100", "less than 1"),
        (KOMODO, "0.83  0.085", "-0.83  0.085", "greater than 0"),
        (KOMODO, "10.0 2*20.0", "10.0 20.0", "3 values, but has 2"),
        (KOMODO, "10.0 2*20.0", "10.0 2*2O.0", '"2*2O.0" is not a number'),
        (KOMODO, "1 1 2", "1 3 2", "from 0 to 2"),
        (CITATION, "024", "026", "section 026, a fixed source"),
        (CITATION, "024", "028", "section 028, a search"),
        (CITATION, "024", "020", "section 020 is not supported"),
        (CITATION, "  0  0  0  0  6", "  0  0  0  0 10", "geometry 10 (triangular)"),
        (CITATION, "  2  1  0", " -2  1  0", "separate file"),
        (CITATION, "     1     2 4.00000E-01", "     1     2-4.00000E-01", "greater than 0"),
        (CITATION, "  8  40.0000  4", " 8 40.0000 4", "fixed columns"),
    ],
    ids=lambda value: value if len(value) < 50 else "",
)
def test_what_a_deck_cannot_have_is_refused_by_name_and_line(tmp_path, text, right, wrong, words):
    message = refusal(saved(tmp_path, text.replace(right, wrong, 1)))
    assert f"deck.inp:{text[: text.index(right)].count(chr(10)) + 1}: " in message
    assert words in message


def write_openmc(path, production, representation="isotropic"):
    """FUEL at 300 K, and at half its density at 900 K."""
    with h5py.File(path, "w") as file:
        file.attrs.update({"filetype": np.bytes_("mgxs"), "energy_groups": 2})
        file.create_group("fuel").attrs.update({"order": 1, "representation": np.bytes_(representation)})
        for folder, density in (("fuel/300K", 1), ("fuel/900K", 0.5)):
            total = np.array([0.5, 1.4])
            slowing = total - 1 / (3 * np.array(FUEL["diffusion"]))
            file[f"{folder}/total"] = density * total
            file[f"{folder}/scatter_data/g_min"], file[f"{folder}/scatter_data/g_max"] = [1, 2], [2, 2]
            moments = [0.47, slowing[0] - 0.01, 0.02, 0.01, 1.315, slowing[1]]
            file[f"{folder}/scatter_data/scatter_matrix"] = density * np.array(moments)
            for key, values in production.items():
                file[f"{folder}/{key}"] = np.array(values) * (density if "nu-fission" in key else 1)


NU_FISSION = np.array(FUEL["nu_fission"])
SLAB = {"kind": "slab", "x": [80], "map": "F", "mesh": 10}


def assert_same_kinetics(folder, library, typed):
    figures = []
    for material in (library, typed | {"velocity": [1e7, 2e5]}):
        tables = case(SLAB, {}, {"F": material | {"change": {"x": {"absorption": [0, -3e-4]}}}})
        tables["feedback"] = {"x": {"value": 0, "reference": 0}}
        summary = solve(folder, tables, "transient={end=2, feedback.x={time=0, value=1}}")
        power = summary["transient"]["relative_power"]
        figures.append([*summary["beta_eff_by_family"], summary["generation_time"], power])
    np.testing.assert_allclose(*figures, rtol=1e-5)


@pytest.mark.parametrize(
    "production",
    [
        {"nu-fission": NU_FISSION, "chi": [0.9, 0.1]},
        {"nu-fission": np.outer(NU_FISSION, [0.9, 0.1])},
        {"nu-fission": NU_FISSION, "chi-prompt": [1, 0], "chi-delayed": [0.5, 0.5], "beta": [0.05, 0.15]},
        {
            "prompt-nu-fission": 0.8 * NU_FISSION,
            "delayed-nu-fission": np.outer([0.1, 0.1], NU_FISSION),
            "chi-prompt": [1, 0],
            "chi-delayed": [[1, 0], [0, 1]],
        },
    ],
)
def test_an_openmc_library_is_its_material(tmp_path, production):
    write_openmc(tmp_path / "mgxs.h5", production)
    library = {"F": {"openmc": {"file": "mgxs.h5", "temperature": 600}}}
    # Three quarters of the density is the same as three quarters of the size.
    smaller = case(SLAB | {"x": [60], "mesh": 7.5}, {}, {"F": FUEL | {"chi": [0.9, 0.1]}})
    assert solve(tmp_path, case(SLAB, {}, library))["k_eff"] == pytest.approx(
        solve(tmp_path, smaller)["k_eff"], abs=1e-7
    )


@pytest.mark.parametrize(
    "production",
    [
        {"nu-fission": NU_FISSION, "beta": [0.002, 0.004]},
        {"nu-fission": NU_FISSION, "beta": [[0.002, 0.002], [0.004, 0.004]]},
        {"prompt-nu-fission": 0.994 * NU_FISSION, "delayed-nu-fission": np.outer([0.002, 0.004], NU_FISSION)},
    ],
)
def test_an_openmc_library_gives_its_families(tmp_path, production):
    kinetics = {"chi-prompt": [1, 0], "chi-delayed": [[0.7, 0.3], [0.2, 0.8]], "decay-rate": [0.05, 0.9]}
    write_openmc(tmp_path / "mgxs.h5", production | kinetics | {"inverse-velocity": [1e-7, 5e-6]})
    typed = {"beta": [0.002, 0.004], "decay": [0.05, 0.9], "chi_delayed": kinetics["chi-delayed"]}
    assert_same_kinetics(tmp_path, {"openmc": {"file": "mgxs.h5", "temperature": 300}}, FUEL | typed)


@pytest.mark.parametrize(
    ("representation", "choice", "words"),
    [
        ("isotropic", {}, "300, 900 K; choose with temperature"),
        ("isotropic", {"temperature": 1000}, "do not cover"),
        ("isotropic", {"name": "fule"}, 'did you mean "fuel"'),
        ("angle", {}, '"angle"'),
    ],
)
def test_an_openmc_library_is_never_guessed_at(tmp_path, representation, choice, words):
    write_openmc(tmp_path / "mgxs.h5", {"nu-fission": NU_FISSION, "chi": [1, 0]}, representation)
    assert words in refusal(write(tmp_path, case(SLAB, {}, {"F": {"openmc": {"file": "mgxs.h5", **choice}}})))


@pytest.mark.parametrize(
    ("key", "shape"),
    [("beta", (1, 3)), ("beta", (2, 6)), ("chi-delayed", (2, 6)), ("delayed-nu-fission", (2, 6, 2))],
)
def test_openmc_data_by_family_must_fit_the_groups(tmp_path, key, shape):
    write_openmc(tmp_path / "mgxs.h5", {"nu-fission": NU_FISSION, "chi": [1, 0], key: np.full(shape, 1e-3)})
    library = {"F": {"openmc": {"file": "mgxs.h5", "temperature": 300}}}
    message = refusal(write(tmp_path, case(SLAB, {}, library)))
    assert f"has the shape {shape} in fuel/300K/{key}, which does not fit 2 groups" in message


def serpent_block(universe, thermal_absorption, **more):
    tallies = {
        "DIFFCOEF": FUEL["diffusion"],
        "RABSXS": [0.01, thermal_absorption],
        "SP0": [0.4, 0.02, 0, 1.1],
    }
    tallies |= {"NSF": FUEL["nu_fission"], "CHIT": [1, 0], "FISS": [0.001, 0.05], "KAPPA": [202, 202]}
    lines = ["if (exist('idx', 'var'));", "  idx = idx + 1;", "end;", "% Group constants:"]
    lines += [f"GC_UNIVERSE_NAME (idx, [1: 1]) = '{universe}' ;", "MACRO_NG (idx, 1) = 2 ;"]
    for key, means in ({f"INF_{key}": means for key, means in tallies.items()} | more).items():
        lines.append(
            f"{key} (idx, [1: {2 * len(means)}]) = [ {' '.join(f'{mean:.5E} 0.001' for mean in means)} ];"
        )
    return "\n".join(lines) + "\n"


def test_serpent_results_are_their_material_once_a_block_is_chosen(tmp_path):
    blocks = [serpent_block(*block) for block in (("a", 0.1), ("b", 0.2), ("a", 0.085))]
    saved(tmp_path, "".join(blocks), "run_res.m")

    def tables(**choice):
        return case(SLAB, {}, {"F": {"serpent": {"file": "run_res.m", **choice}}})

    assert "universes a, b" in refusal(write(tmp_path, tables()))
    assert "state = 1 to 2" in refusal(write(tmp_path, tables(universe="a")))
    assert solve(tmp_path, tables(universe="a", state=2))["k_eff"] == solve(tmp_path, case(SLAB))["k_eff"]


@pytest.mark.parametrize(
    ("spectrum", "choice", "typed"),
    [
        ([1, 0], {}, {"beta": [0.0022, 0.0044]}),
        ([0.5, 0.5], {}, {"beta": [0.002, 0.004], "chi_delayed": [0.5, 0.5]}),
        ([1, 0], {"beta": "physical"}, {"beta": [0.002, 0.004]}),
    ],
)
def test_serpent_results_count_the_worth_of_delayed_neutrons_once(tmp_path, spectrum, choice, typed):
    block = serpent_block(
        "a",
        0.085,
        INF_INVV=[1e-7, 5e-6],
        INF_CHID=spectrum,
        INF_CHIT=0.994 * np.array([1, 0]) + 0.006 * np.array(spectrum),
        FWD_ANA_BETA_ZERO=[0.006, 0.002, 0.004, 0],
        BETA_EFF=[0.0066, 0.0022, 0.0044, 0],
        LAMBDA=[0.6, 0.05, 0.9, 0],
    )
    saved(tmp_path, block, "run_res.m")
    library = {"serpent": {"file": "run_res.m", **choice}}
    assert_same_kinetics(tmp_path, library, FUEL | typed | {"decay": [0.05, 0.9], "fission": [0.001, 0.05]})
