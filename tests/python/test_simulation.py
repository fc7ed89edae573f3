"""A simulation that is advanced a piece at a time. The solvers' own cases are in test_steering_*.py."""

import numpy as np
import pytest
from harness import EXAMPLES

import isobit

SWIRL = (EXAMPLES / "advection/swirl.toml", {"grid.size": [37, 29]})


@pytest.mark.parametrize(
    "case",
    [
        SWIRL,
        (EXAMPLES / "reactor/iaea_3d.toml", {"geometry.mesh": 20}),
        (EXAMPLES / "surface/zgb.toml", {"lattice.size": [13, 13], "scan.y": [0.4, 0.5]}),
    ],
)
def test_pieces_give_the_unbroken_fingerprint(case):
    simulation = isobit.Simulation(*case)
    shares = [simulation.progress]
    while not simulation.finished:
        simulation.advance()
        shares.append(simulation.progress)
    assert (shares[0], shares[-1]) == (0, 1)
    assert simulation.finish().fingerprint == isobit.run(*case).fingerprint
    with pytest.raises(isobit.InputError, match="has been finished"):
        simulation.advance()


def test_a_steady_case_has_no_time():
    with pytest.raises(isobit.InputError, match="does not move through time"):
        isobit.Simulation(EXAMPLES / "reactor/iaea_3d.toml").advance(1)


def test_an_exception_between_pieces_leaves_the_simulation_whole():
    def stop(_):
        raise KeyboardInterrupt

    simulation = isobit.Simulation(SWIRL[0], {"grid.size": [37, 29], "run": {"time": 1e9, "step": 0.01}})
    with pytest.raises(KeyboardInterrupt):
        simulation.finish(progress=stop)
    present = simulation.inspect()
    assert present.summary["time"] == simulation.time > 0
    assert np.isfinite(present["density"]).all()


def test_a_simulation_cannot_be_entered_twice():
    simulation = isobit.Simulation(SWIRL[0], {"grid.size": [37, 29], "run": {"time": 1e9, "step": 0.01}})
    with pytest.raises(RuntimeError, match="another call"):
        simulation.finish(progress=lambda _: simulation.inspect())
