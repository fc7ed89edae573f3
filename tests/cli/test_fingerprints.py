"""The bits of the examples, as every machine, compiler and device must give them.

A deliberate change of these goes into fingerprints.json and into the changelog.
"""

import json
from pathlib import Path

import pytest
from harness import EXAMPLES, run

PINNED = json.loads(Path(__file__).with_name("fingerprints.json").read_text())


@pytest.mark.parametrize("device", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("command", PINNED)
def test_examples_keep_their_bits(command, device):
    case, *settings = command.split()
    assert run(EXAMPLES / case, *settings, device=device, threads=2)["fingerprint"] == PINNED[command]
