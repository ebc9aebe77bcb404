"""An option that takes one value keeps the last, and says what it dropped."""

import pytest

from tests.support import DEMO

TRAIN, TEST = DEMO / "demo_train.xml", DEMO / "demo_test.xml"


def test_the_last_value_is_kept(cli):
    twice = cli("run", "--seed", "1", "--seed=3", "--seed", "2", "--format", "json")
    assert twice.err == "warning: --seed takes one value, so the last is used. Dropped: '1', '3'.\n"
    assert "|seed=2|" in twice.out


@pytest.mark.parametrize(
    ("arguments", "dropped"),
    [
        (["run", "--train", TRAIN, "--test", "gone.xml", "--test", TEST], "'gone.xml'"),
        (["cache", "-o", "a.json", "--output", "b.json"], "'a.json'"),
        (["cache", "clear", "--store", "a", "--store", "b"], "'a'"),
        (["data", "show", "demo", "--side", "train", "--side", "test"], "'train'"),
        (["score", "--text", "--hypothesis", "--text", "b", "--hypothesis", "c"], "'--hypothesis'"),
    ],
)
def test_every_command_warns(cli, arguments, dropped):
    assert cli(*arguments).err.count(f"Dropped: {dropped}.") == 1


def test_nothing_is_said_where_nothing_is_dropped(cli):
    arguments = "--seed 1 --seed 1 --scorer dice --scorer cosine --no-cache --no-cache"
    assert not cli("score", TEST, *arguments.split()).err


@pytest.mark.parametrize("spec", ["mine:key=sk-12345", "mine:sk-12345", "mine,key=sk-12345", "mine sk-12345"])
def test_a_dropped_spec_shows_only_its_name(cli, spec):
    error = cli("run", "--decider", spec, "--decider", "threshold").err
    assert "Dropped: 'mine…'" in error
    assert "12345" not in error


def test_a_spec_under_the_wrong_option_is_hidden_too(cli):
    assert "Dropped: 'mine…'" in cli("run", "--preset", "mine:key=sk-12345", "--preset", "lexical").err
