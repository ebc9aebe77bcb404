import numpy as np
import pytest

import rteframe
from tests.released.pinned import toml

PARTS = toml("parts.toml")
DECISIONS = toml("rte3-decisions.toml")


@pytest.fixture(scope="module")
def workspace():
    return rteframe.Workspace(autoload=False)


@pytest.mark.parametrize("name", PARTS["options"])
def test_a_built_in_part_keeps_its_options_and_their_defaults(workspace, name):
    options = rteframe.describe_part(name, workspace=workspace).to_json()["options"]
    now = {option["name"]: option["default"] for option in options}
    for option in PARTS["options"][name]:
        key, equals, default = option.partition("=")
        assert key in now
        assert not equals or now[key] == default, key
    for option in options:
        for choice in PARTS["choices"].get(f"{name}:{option['name']}", ()):
            assert choice in option["type"].replace(",", " ").split(), option["name"]


@pytest.mark.parametrize("name", PARTS["neural-presets"])
def test_a_neural_preset_keeps_its_parts(workspace, name):
    described = rteframe.describe_part(f"preset/{name}", workspace=workspace).to_json()
    assert described["parts"] == PARTS["neural-presets"][name]


@pytest.mark.parametrize("preset", DECISIONS)
def test_a_preset_decides_rte3_as_it_did(rte, wordnet, preset):
    run = rteframe.run(rteframe.System(preset=preset), "rte3", save=False)
    then = np.unpackbits(np.frombuffer(bytes.fromhex(DECISIONS[preset]), dtype=np.uint8))
    assert [pair["id"] for pair, said in zip(run.predictions(), then, strict=True) if pair["predicted"] != said] == []
