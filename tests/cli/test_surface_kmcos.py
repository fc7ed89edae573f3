"""kmcos models in XML and INI: what they mean, and what is refused."""

import math

import pytest
from cli.surface_support import assert_estimates, check, refusal, with_settings
from harness import EXAMPLES, call, run

INI = EXAMPLES / "surface/kmcos.ini"
XML = EXAMPLES / "surface/kmcos.xml"
LACKING = ("lattice.size=[12, 10]", "run.time=0.05")
CHAIN = """[Meta]
model_dimension = 1
[SpeciesList]
default_species = empty
[Species empty]
[Species A]
[Parameter T]
value = 600
[Parameter p_O2gas]
value = 1
[Parameter sum]
value = 1 + 2
[Lattice]
cell_size = 1 1 1
[Layer only]
site a = (0, 0, 0)
[Process off]
rate_constant = 1
otf_rate = base_rate*2**nr_A_nn
conditions = A@a
actions = empty@a
bystanders = ['A']@a.(1, 0, 0)|nn + ['A']@a.(-1, 0, 0)|nn
tof_count = {'atoms': 2}
[Process never]
enabled = False
rate_constant = 1e9
conditions = A@a
actions = empty@a
[Process on]
conditions = empty@a
actions = A@a
rate_constant = """


@pytest.fixture
def chain(tmp_path):
    def write(rate):
        (tmp_path / "chain.ini").write_text(CHAIN + rate)
        return tmp_path / "chain.ini", "lattice.size=200", "run.time=400"

    return write


def test_both_formats_and_their_conversion_run_alike(tmp_path):
    (tmp_path / "case.toml").write_text(with_settings("convert", INI, *LACKING).stdout)
    summaries = [run(INI, *LACKING), run(XML, *LACKING), run(tmp_path / "case.toml")]
    assert summaries[0]["events"] > 1000
    assert len({summary["fingerprint"] for summary in summaries}) == 1


def test_what_a_model_lacks_is_asked_for():
    assert "--set 'lattice.size=[20, 20]'" in refusal(INI)
    assert "--set run.time" in refusal(INI, LACKING[0])
    assert 'did you mean "p_COgas"?' in refusal(INI, *LACKING, "parameters.p_CO_gas=1")


def test_parameters_are_set_and_scanned():
    rates = [check(XML, *LACKING, f"parameters.T={kelvin}")["rate_constant"] for kelvin in (400, 1600)]
    assert rates[0]["adsorb"] == pytest.approx(2 * rates[1]["adsorb"])
    assert run(XML, *LACKING, "scan.T=[500, 550]", "scan.p_COgas=[1e-4, 1e-3, 1e-2]")["runs"] == 6


def test_bystanders_make_the_ising_chain(chain):
    summary = run(*chain("2"), "run.average_from=10")
    # At an activity of 2 and a pair weight of 1/2, the field is zero.
    assert_estimates(summary["mean_coverage"]["A"], 0.5)
    assert_estimates(summary["tof_per_cell"]["atoms"], 2)


@pytest.mark.parametrize(
    ("rate", "value"),
    [
        ("5 + -2**2", 1),
        ("2**3**2", 512),
        ("2**-1 + 1/2", 1),
        ("pow(2, 3)*sqrt(4)*log(exp(1))*cos(0)", 16),
        ("1.D-1 * (sum) + sum", 3.3),
        ("m_CO2 + m_H2O", 44.009 + 18.015),
        ("1/(beta*h)", 1.3806488e-23 * 600 / 6.62606957e-34),
        ("h/hbar/pi*bar*angstrom", 2e-5),
        ("exp(mu_O2gas)", math.exp(-1.22239)),
        ("", 0),
    ],
)
def test_expressions_mean_what_they_do_in_kmcos(chain, rate, value):
    assert check(*chain(rate))["rate_constant"]["on"] == pytest.approx(value, rel=1e-5)


@pytest.mark.parametrize(
    ("rate", "message"),
    [
        ("open('{marker}', 'w')", "chain.ini:32: "),
        ("1\n#@ open('{marker}', 'w')", "chain.ini:33: a line of Python is never run"),
        ("1 if T > 0 else 2", "Python is never run"),
        ("7 // 2", "chain.ini:32: "),
        ("2^3", "is not arithmetic"),
        ("2*sum", 'pastes the value of "sum" in here without brackets'),
        ("2/+sum", 'pastes the value of "sum" in here without brackets'),
        ("mu_N2Ogas", "where kmcos would take 0"),
        ("GibbsAds_CO", '"GibbsAds_CO" is not supported'),
        ("p_o2gas", 'did you mean "p_O2gas"?'),
        ("-1", "must be 0 or more"),
        ("1\nchemical_expression = A@a", '"chemical_expression" is not supported'),
    ],
)
def test_all_but_arithmetic_is_refused(chain, tmp_path, rate, message):
    assert message in refusal(*chain(rate.format(marker=tmp_path / "marker")))
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('<action species="CO"', '<action species="^CO"', "makes or removes a site"),
        ('coord_layer="surface"', 'coord_layer="oxide"', 'only the default_layer "surface" is supported'),
        ("<process name", '<process group="1" name', '"group" is not supported in a process'),
        ("</process_list>", "", "not valid XML"),
    ],
)
def test_faults_in_xml_are_refused_at_their_line(tmp_path, old, new, message):
    assert old in XML.read_text()
    (tmp_path / "model.xml").write_text(XML.read_text().replace(old, new, 1))
    done = call("convert", tmp_path / "model.xml")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert done.stderr.split("model.xml:")[1][0].isdigit()


def test_too_many_processes_are_refused(chain):
    processes = "".join(f"\n[Process p{number}]" for number in range(20000))
    assert "20003 processes and 3 parameters, and may have 16384" in refusal(*chain("1" + processes))
