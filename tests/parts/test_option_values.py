import pytest

from tests.support import plugin

PAIR = ["--text", "Cats sleep", "--hypothesis", "A cat sleeps often"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scorer", "subcos"], "Did you mean subvcos"),
        (["--scorer", "subvcos:discont=1"], "Did you mean discount"),
        (["--scorer", "subvcos:discount=much"], "takes a number"),
        (["--scorer", "subvcos:discount=nan"], "takes a number"),
        (["--scorer", "subvcos:discount=2"], "'discount' must be <= 1"),
        (["--scorer", "threshold"], "among the deciders"),
        (["--scorer", "cosine", "--scorer", "cosine"], "repeats cosine"),
        (["--data", "rte33"], "Did you mean rte3"),
        (["--language", "klingon"], "no stemmer for 'klingon'"),
        (["--cv", "1"], "from 2 up"),
        (["--format", "jsno"], "Did you mean json"),
    ],
)
def test_a_wrong_option_gets_the_way_out(cli, arguments, message):
    assert message in cli("run", *arguments, status=2).err


def test_seed_and_language_reach_the_options_of_those_names(cli):
    source = plugin("def part(t, h, *, seed=0, language='x'): return {'seed': seed, 'letters': len(language)}")
    (row,) = cli.json("score", "--plugin", source, "--scorer", "mine", "--seed", 7, "--language", "German", *PAIR)
    assert row["scores"] == {"mine/seed": 7, "mine/letters": 6}
