"""Mechanisms of real catalysis against theory, and what `isobit check` says of faulty ones."""

import itertools
import math

import numpy as np
import pytest
from cli.surface_support import BOLTZMANN, assert_estimates, assert_share, check, refusal
from harness import run
from scipy import constants, integrate

KT = BOLTZMANN * 500
SQUARE = "lattice = { kind = 'square', size = [8, 8] }\nconditions.temperature = 500\n"
# Ten thousand pairs of sites that do not touch, with B on the second of each.
PAIRS = """
species = ["B*"]
conditions.temperature = 500
start.coverage = { a = { A = 1 }, b = { B = 1 } }
lattice.kind = "cell"
lattice.size = 10000
lattice.vectors = [[1]]
lattice.sites = [{ type = "a", position = [0] }, { type = "b", position = [0.3] }]
"""


@pytest.fixture
def case(tmp_path):
    def write(head, *reactions):
        path = tmp_path / "case.toml"
        steps = ", ".join(f"{{ {reaction} }}" for reaction in reactions)
        path.write_text(f"solver = 'surface'\nrun.time = 1\nreaction = [{steps}]\n{head}")
        return path

    return write


@pytest.mark.parametrize("symmetric", [True, False])
def test_a_graph_with_clusters_and_dimers_reaches_the_boltzmann_distribution(case, symmetric):
    positions = [[0, 0], [1, 0], [0.5, 0.9], [1.5, 0.9], [2.5, 0.9], [2, 0]]
    bonds = [[0, 1], [0, 2], [1, 2], [2, 3], [1, 3], [3, 4], [4, 5]]
    sites = ", ".join(f"{{ position = {position} }}" for position in positions)
    head = f"""
        species = [{{ name = "D**", symmetric = {str(symmetric).lower()} }}]
        lattice = {{ kind = "graph", sites = [{sites}], bonds = {bonds} }}
        conditions.kT = 1
        gas = {{ A = {{ pressure = 2, energy = 0.3 }}, D = {{ pressure = 0.5 }} }}
        cluster = [
          {{ pattern = "A*", energy = 0.2 }},
          {{ pattern = "D**", energy = -0.4 }},
          {{ pattern = "A* + A*", energy = 0.7 }},
          {{ pattern = "3 A*", bonds = "1-2 2-3 1-3", energy = -2.5 }},
        ]"""
    path = case(
        head,
        "equation = 'A(g) + * <-> A*', prefactor = 1, reverse_prefactor = 1, barrier = 0.1, proximity = 0.3",
        "equation = 'D(g) + 2 * <-> D**', prefactor = 1, prefactor_ratio = 0.5",
        "equation = 'A* + * -> * + A*', prefactor = 1, barrier = 0.5",
    )
    total = np.zeros(3)
    for dimers in itertools.chain(*(itertools.combinations(bonds, count) for count in range(4))):
        free = set(range(6)).difference(*dimers)
        if len(free) != 6 - 2 * len(dimers):
            continue
        for atoms in map(set, itertools.chain(*(itertools.combinations(free, count) for count in range(7)))):
            energy = (0.2 - 0.3) * len(atoms) - 0.4 * len(dimers)
            energy += 0.7 * sum(set(bond) <= atoms for bond in bonds)
            energy -= 2.5 * sum(triangle <= atoms for triangle in ({0, 1, 2}, {1, 2, 3}))
            weight = 2 ** len(atoms) * (0.25 if symmetric else 0.5) ** len(dimers) * math.exp(-energy)
            total += weight * np.array([1, len(atoms) / 6, len(dimers) / 3])
    means = run(path, "run.time=1e5")["mean_coverage"]
    assert_estimates(means["A"], total[1] / total[0])
    assert_estimates(means["D"], total[2] / total[0])


def test_rate_constants_follow_their_formulas(case):
    fit = [0.5, 100, -20, 1e-3, 1e-6, 1e-9, 1e-12]
    head = "gas = { CO2 = { pressure = 0.1, energy = -0.5 }, X = { pressure = 3, mass = 10 } }\n"
    head += "cluster = [{ pattern = 'CO2*', energy = -1.25 }]\n"
    head += "chemical_potential.mu = { gas = 'CO', pressure = 2 }\n"
    path = case(
        SQUARE + head,
        "name = 'on', equation = 'CO2(g) + * <-> CO2*', sticking = 0.5, area = 7, reverse_prefactor = 1e13",
        "name = 'light', equation = 'X(g) + * -> X*', sticking = 1, area = 7, barrier = 0.1",
        "name = 'eyring', equation = 'X* <-> Y*', barrier = 0.8, reverse_barrier = 0.6",
        "name = 'power', equation = 'Y* -> Z*', prefactor = 3, temperature_exponent = 1.5, barrier = 0.2",
        f"name = 'fit', equation = 'Z* -> *', prefactor = {fit}",
        "name = 'squared', equation = '2 X(g) + 2 * -> 2 X*', rate = 5",
        "name = 'table', equation = 'Y* -> *', rate = '-mu'",
    )

    def collisions(mass):
        return constants.bar * 7e-20 / math.sqrt(2 * math.pi * mass * constants.u * constants.k * 500)

    eyring = constants.k * 500 / constants.h
    assert check(path)["rate_constant"] == pytest.approx(
        {
            "on": 0.5 * 0.1 * collisions(44.009),
            "on (reverse)": 1e13 * math.exp(-0.75 / KT),
            "light": 3 * collisions(10) * math.exp(-0.1 / KT),
            "eyring": eyring * math.exp(-0.8 / KT),
            "eyring (reverse)": eyring * math.exp(-0.6 / KT),
            "power": 3 * 500**1.5 * math.exp(-0.2 / KT),
            "fit": math.exp(-np.dot(fit, [math.log(500), 1 / 500, *(500.0**n for n in range(5))])),
            "squared": 45,
            "table": 0.95157 - KT * math.log(2),
        },
        rel=1e-5,
    )


@pytest.mark.parametrize(
    ("arrow", "interaction", "barrier"),
    [("->", 0.1, 0.02), ("->", 0.3, -0.04), ("<->", 0.3, 0), ("<->", -0.06, 0.068), ("<->", -0.1, 0.1)],
)
def test_a_barrier_follows_the_reaction_energy_within_its_bounds(case, arrow, interaction, barrier):
    step = (
        f"equation = 'A* {arrow} C*', prefactor = {math.exp(barrier / KT)}, barrier = 0.05, proximity = 0.3"
    )
    step += ", reverse_prefactor = 0" if arrow == "<->" else ""
    path = case(PAIRS + f"cluster = [{{ pattern = 'A* + B*', energy = {interaction} }}]", step)
    assert_share(2 * run(path)["coverage"]["A"], math.exp(-1), 10000)


def test_a_rate_counts_its_bystanders(case):
    step = "equation = 'A* -> *', rate = '0.1 + n + 5 * m', count = { n.species = 'B', m.species = 'A' }"
    assert_share(2 * run(case(PAIRS, step))["coverage"]["A"], math.exp(-1.1), 10000)


@pytest.mark.parametrize("ramp", [20, -20])
def test_a_ramp_is_integrated(case, ramp):
    path = case(PAIRS, "equation = 'A* -> A(g) + *', barrier = 1.38")

    def rate(time):
        kelvin = 500 + ramp * time
        return constants.k * kelvin / constants.h * math.exp(-1.38 / BOLTZMANN / kelvin)

    left = 2 * run(path, f"conditions.ramp={ramp}", "run.time=2")["coverage"]["A"]
    assert_share(left, math.exp(-integrate.quad(rate, 0, 2)[0]), 10000)


@pytest.mark.parametrize(
    ("shape", "count"),
    [
        ("", 30),
        (", angles = { 1-2-3 = 120 }", 12),
        (", angles = { 1-2-3 = 120 }, symmetry = 'rotations'", 6),
        (", angles = { 1-2-3 = 180 }", 6),
        (", angles = { 1-2-3 = 60 }, directions = { 1-2 = 0 }", 2),
    ],
)
def test_bonds_and_angles_select_placements(case, shape, count):
    path = case(SQUARE, f"name = 'on', equation = '3 * -> A* + B**', rate = 1, bonds = '1-2 2-3'{shape}")
    assert check(path, "lattice.kind=triangular")["placements_per_cell"] == {"on": count}


def test_molecules_start_where_they_are_put(case):
    head = (
        "start.molecules = [{ species = 'D**', at = [[7, 0, 0], [0, 0, 0]] }, { species = 'D**', count = 9 }]"
    )
    path = case(SQUARE + head, "name = 'off', equation = 'D** -> D(g) + 2 *', rate = 100")
    assert check(path)["instances_at_start"] == 10
    summary = run(path)
    assert (summary["events"], summary["state"]) == (10, "empty")


ON_A = "name = 'on A', equation = 'G(g) + * <-> A*', rate = 2, reverse_rate = 1"
ON_B = "name = 'on B', equation = 'G(g) + * <-> B*', rate = 6, reverse_rate = 1"
PAIR = "cluster = [{ name = 'pair', pattern = 'A* + A*', energy = 0.1, multiplicity = 2 }]"
ON, OFF = "equation = '* -> A*', rate = 1", "equation = 'A* -> *', rate = 1"


@pytest.mark.parametrize(
    ("head", "reactions", "warning"),
    [
        (PAIR, [ON_A, ON_B, "equation = 'A* <-> B*', rate = 3, reverse_rate = 1"], None),
        ("", [ON_A, ON_B, "equation = 'A* <-> B*', rate = 12, reverse_rate = 1"], "runs 4 times as fast"),
        ("", [ON_A, ON_B, "equation = 'A* <-> B* + P(g)', rate = 12, reverse_rate = 1"], None),
        (PAIR, [ON, OFF], None),
        (PAIR, [ON, OFF + ", rate_law = 'metropolis'"], "follow interactions in ways that do not match"),
        ("", [ON, ON + ", name = 'again'"], 'double counting: "again" makes the same change as "* -> A*"'),
        (PAIR.replace("= 2", "= 1"), [ON], 'cluster "pair" counts 2 times'),
        (PAIR + "\ninteraction = [{ species = ['A', 'A'], energy = 1 }]", [ON], "their energies add up"),
        ("", [ON, "equation = 'A* + B* -> 2 *', rate = 1"], "can never happen: nothing makes B*"),
        ("start.coverage.B = 0.1", [ON, "equation = 'A* + B* -> 2 *', rate = 1"], None),
    ],
)
def test_check_points_out_faults_and_nothing_else(case, head, reactions, warning):
    warnings = check(case(SQUARE + head, *reactions))["warnings"]
    assert [warning in text for text in warnings] == ([] if warning is None else [True])


@pytest.mark.parametrize(
    ("head", "reaction", "message"),
    [
        ("", "equation = 'A** + * -> A* + 2 *', bonds = '1-2 2-3', rate = 1", "a star for each site"),
        ("", "equation = '3 * -> 3 A*', bonds = '1-2', rate = 1", "must join all 3 sites"),
        ("", "equation = '3 * -> 3 A*', bonds = '1-2 2-3 1-3', rate = 1", "fits nowhere"),
        ("", ON + ", barrier = 1", "cannot stand beside `rate`"),
        ("", "equation = '* -> A*', barrier = -100", "its rate is too large"),
        ("gas.CO.pressure = 1", "equation = 'C0(g) + * -> A*', rate = 1", 'did you mean "CO"?'),
        ("gas.CO.energy = 1", "equation = 'CO(g) + * -> A*', rate = 1", "give its `pressure` in bar"),
        ("gas.X.pressure = 1", "equation = 'X(g) + * -> A*', sticking = 1, area = 1", "give its `mass`"),
        ("conditions.ramp = -600", ON, "reaches 0 K at time 0.833333"),
        ("start.molecules = [{ species = 'A', count = 65 }]", ON, "only 64 sites"),
        (f"species = {[f'S{n}*' for n in range(255)]}", ON, "254 species at most"),
        ("", "equation = '33 * -> 33 A*', rate = 1", "from 1 to 32"),
    ],
)
def test_bad_mechanisms_are_refused_with_the_cause(case, head, reaction, message):
    assert message in refusal(case(SQUARE + head, reaction))


def test_a_formula_of_the_starting_temperature_is_refused_under_a_ramp(case):
    path = case(SQUARE + "parameters = { T = 500, k = 'exp(-1 / T)' }", "equation = '* -> A*', rate = 'k'")
    assert "would not follow the ramp" in refusal(path, "conditions={ temperature = 'T', ramp = 1 }")
