import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import rteframe
from rteframe._parts.tags import ClassTags, Tags
from tests.support import plugin

OWNER = "scorer 'mine'"


def tags_with(**attributes):
    return Tags(type("Part", (), attributes)(), OWNER)


def test_a_plain_function_has_every_default():
    tags = Tags(lambda text, hypothesis: 0, OWNER)
    assert (tags.cache, tags.deterministic, tags.needs_training, tags.calls_service) == (False, True, True, False)
    assert (tags.concurrent_calls, tags.pairs_per_call, tags.inner_folds, tags.tolerance) == (1, None, 5, 1e-9)
    assert (tags.columns, tags.class_columns, tags.tallies) == ((), (), {})
    assert (tags.explain, tags.score_claims, tags.means_yes_from, tags.bounds) == (None, None, None, None)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("pairs_per_call", 0, "a whole number from 1 up"),
        ("concurrent_calls", "4", "a whole number from 1 up"),
        ("inner_folds", -1, "a whole number from 0 up"),
        ("tolerance", "small", "a number"),
        ("means_yes_from", "half", "a number"),
        ("bounds", 1, "two numbers"),
        ("class_columns", 3, "a list of names"),
        ("tallies", 3, "a mapping"),
    ],
)
def test_a_wrong_value_names_the_tag_and_the_part(name, value, expected):
    with pytest.raises(rteframe.PluginError, match=f"the {name} of {OWNER} must be {expected}"):
        getattr(tags_with(**{name: value}), name)


def test_a_property_that_fails_is_the_plugins_fault():
    with pytest.raises(rteframe.PluginError, match=f"{OWNER} failed in cache: ZeroDivisionError"):
        assert tags_with(cache=property(lambda self: 1 / 0)).cache


def test_a_tag_is_read_once():
    reads = []
    tags = tags_with(pairs_per_call=property(lambda self: reads.append(1) or 8))
    assert [tags.pairs_per_call, tags.pairs_per_call] == [8, 8]
    assert len(reads) == 1


def test_class_columns_imply_probabilities_unless_the_scorer_says_otherwise():
    assert tags_with(class_columns=("a", "b", "c")).gives_probabilities
    assert not tags_with(class_columns=("a", "b", "c"), gives_probabilities=False).gives_probabilities


def test_a_plugins_own_attribute_with_a_class_tags_name_declares_nothing():
    part = type("Part", (), {"version": 2, "resources": property(), "receives": "classes", "libraries": None})
    tags = ClassTags(part, OWNER)
    assert (tags.version, tags.resources, tags.receives, tags.libraries) == (None, (), (), ())


def test_tags_survive_being_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(Tags(str.split, OWNER))).deterministic


def test_listing_and_showing_parts_makes_no_instance(cli):
    source = """
        class part:
            resources = ()
            def __init__(self, size: int = 1): raise SystemExit("the model was loaded")
            def score(self, pairs): ...
    """
    for command in (["plugins"], ["plugins", "show", "mine"], ["data"]):
        assert "model was loaded" not in cli(*command, "--plugin", plugin(source)).err


def test_a_scorer_may_learn_its_columns_and_tallies_in_fit():
    class Learned:
        words = None

        def fit(self, pairs):
            self.words = ["the", "a"]
            self.tallies = {"a": "have an a"}

        @property
        def columns(self):
            return list(self.words)

        def score(self, pairs):
            return np.array([[word in text.raw.split() for word in self.words] for text, _ in pairs], dtype=float)

    train = [("the cat", "cat", True), ("a dog", "cat", False)]
    scores = rteframe.score([("the cat", "cat")], Learned, rteframe.Data(train=train))
    assert scores.values.tolist() == [[1.0]]


def test_a_deciders_own_attributes_may_have_the_names_of_a_scorers_tags():
    class Cut:
        tolerance = "loose"
        inner_folds = None

        def fit(self, features, labels, pairs):
            pass

        def decide(self, features, pairs):
            return features[:, 0], features[:, 0] > 0.5

    expected = rteframe.run(rteframe.System("coverage", "threshold:value=0.5000001"), save=False).metrics
    assert rteframe.run(rteframe.System("coverage", Cut), save=False).metrics == expected


def test_no_other_module_of_the_core_probes_for_a_member_of_the_contract():
    members = {name for record in (ClassTags, Tags) for name in vars(record) if not name.startswith("_")}
    members |= {"identity", "score"}
    members -= {"columns", "description", "version"}  # Tables, resources and plugins have these too.
    probe = re.compile(r'(?:hasattr|getattr)\([^,]+, "(\w+)"')
    core = Path(rteframe.__file__).parent
    found = {
        (file.name, name)
        for file in core.rglob("*.py")
        for name in probe.findall(file.read_text(encoding="utf-8"))
        if name in members
    }
    assert found == set()
