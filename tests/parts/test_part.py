import json
from pathlib import Path

import pandas as pd
import pytest

import rteframe
from tests.support import plugin, stored_runs, write

PAIR = ["--text", "Cats sleep", "--hypothesis", "A cat sleeps often"]
MINE = ["--plugin", "plugin.py", "--scorer", "mine"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def part(t, h): raise KeyError('oops')", "on pair '1': KeyError: 'oops'"),
        ("def part(t, h): return float('nan')", "NaN (or None) for pair '1'"),
        ("def part(t, h): return None", "NaN (or None)"),
        ("def part(t, h): return '0.5'", "must return numbers"),
        ("class part:\n    def score(self, pairs): return [1.0]", "wrong length"),
        ("class part: pass", "no score() method"),
    ],
)
def test_a_scorers_fault_names_its_plugin_and_stores_nothing(cli, source, message):
    error = cli("run", "--plugin", plugin(source), "--scorer", "mine", status=1).err
    assert "scorer 'mine' of plugin plugin" in error
    assert message in error
    assert not stored_runs()


def test_debug_adds_the_traceback(cli):
    options = ["--plugin", plugin("def part(t, h): return 1 / 0"), "--scorer", "mine"]
    assert "return 1 / 0" in cli("run", *options, "--debug", status=1).err


def test_what_a_plugin_prints_stays_out_of_the_result(cli):
    chatty = plugin("def part(t, h):\n    print('hello')\n    return 1.0")
    assert cli.json("score", "--plugin", chatty, "--scorer", "mine", *PAIR)[0]["scores"] == {"mine": 1.0}


def test_a_dataframes_columns_keep_their_names():
    class Framed:
        def score(self, pairs):
            return pd.DataFrame({"a": [1.0], "b": [2.0]})

    assert rteframe.score([("t", "h")], Framed).columns == ("Framed/a", "Framed/b")


@pytest.mark.parametrize("scorer", [lambda t, h: len(t.split()), lambda t, h: h in t, lambda t, h: len(t)])
def test_a_scorer_written_for_strings_is_told_where_the_string_is(scorer):
    with pytest.raises(rteframe.PluginError, match=r"string is `\.raw`"):
        rteframe.run(scorer)


@pytest.mark.parametrize(
    ("parameters", "received"),
    [
        ("epochs=3", {"epochs": 3}),
        ("rng=None", {"rng": None}),
        ("y", {"y": [True, False]}),
        ("answers", {"answers": [True, False]}),
        ("labels=None", {"labels": [True, False]}),
        ("gold=None, epochs=3", {"gold": [True, False], "epochs": 3}),
        ("epochs=3, labels=None", {"epochs": 3, "labels": [True, False]}),
    ],
)
def test_fit_gets_the_labels_only_where_it_asks_for_them(cli, parameters, received):
    plugin(f"""
        import json
        class part:
            def fit(self, pairs, {parameters}):
                given = {{name: value for name, value in locals().items() if name not in ("self", "pairs")}}
                Path("given").write_text(json.dumps(given, default=np.ndarray.tolist))
            def score(self, pairs): return [0.5] * len(pairs)
    """)
    cli(
        "score",
        *MINE,
        "--text=a",
        "--hypothesis=b",
        "--train",
        write("two.csv", "text,hypothesis,label\na,b,yes\nc,d,no"),
    )
    assert json.loads(Path("given").read_text()) == received
