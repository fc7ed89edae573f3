"""What the tests of mechanisms and of decks share."""

import json

import pytest
from harness import call

BOLTZMANN = 8.617333262e-5


def with_settings(command, case, *settings):
    return call(command, case, *(f"--set={setting}" for setting in settings))


def check(case, *settings):
    done = call("check", case, "--json", "--device=cpu", *(f"--set={setting}" for setting in settings))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(case, *settings):
    done = with_settings("check", case, *settings)
    assert done.returncode == 2, done.stdout
    return done.stderr


def assert_estimates(entry, exact):
    """Within four standard errors, which must be small enough to tell."""
    assert entry["error"] < 0.03 * exact
    assert entry["value"] == pytest.approx(exact, abs=4 * entry["error"])


def assert_share(share, exact, sites):
    """For sites that are independent."""
    assert share == pytest.approx(exact, abs=4 * (exact * (1 - exact) / sites) ** 0.5)
