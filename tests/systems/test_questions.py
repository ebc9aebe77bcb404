"""A pair's question: it reaches scorers and stored runs, and changes nothing for what does not read it."""

import pytest

import rteframe
from rteframe import Claim, Data, Dataset, InputError, Pair, PluginError, System, spec, testing
from tests.support import plugin, write

FIXED = "threshold:value=0.5"
PAIRS = [
    Pair("The ferry left at noon.", "At noon.", True, question="When did it leave?"),
    Pair("The port is old.", "It is new.", False),
    Pair("Rain closed the bridge.", "Rain.", True, question="What closed it?"),
    Pair("Cats sleep.", "Dogs.", False, question="What closed it?"),
]
WITHOUT = [pair._replace(question=None) for pair in PAIRS]


class QuestionLength:
    def score(self, pairs):
        return [len(question) for question in pairs.questions]


REWORDING = """
    class part:
        def __init__(self, scorer: rteframe.InnerScorer):
            self.scorer = scorer

        def score(self, pairs):
            backwards = range(len(pairs))[::-1]
            return self.scorer.score(pairs.take(backwards, ["a"] * len(pairs), ["b"] * len(pairs)))[::-1]
"""


class Cached:
    cache = True
    version = "1"

    def score(self, pairs):
        rteframe.report_usage(calls=len(pairs))
        return [len(text.raw) for text in pairs.texts]


class CachedLearner(Cached):
    def fit(self, pairs):
        pass


class CachedReader(Cached):
    def score(self, pairs):
        rteframe.report_usage(calls=len(pairs))
        return [len(question) for question in pairs.questions]


def cached_rows(cli):
    return cli.json("cache")["scores"]


@pytest.mark.parametrize("scorer", [QuestionLength, spec("mine", scorer=QuestionLength)], ids=["outer", "inner"])
def test_a_scorer_sees_each_question(scorer):
    workspace = rteframe.Workspace(plugins=[plugin(REWORDING)])
    assert rteframe.score(PAIRS, scorer, workspace=workspace).values[:, 0].tolist() == [18, 0, 15, 15]
    assert rteframe.score(WITHOUT, scorer, workspace=workspace).values[:, 0].tolist() == [0, 0, 0, 0]
    checker = rteframe.fit(System(scorer, FIXED), workspace=workspace)
    assert checker.check("A text.", "Yes.", question="Is it?").confidence == 6


def test_a_dataset_gives_its_questions_back():
    assert [pair.question for pair in Dataset.from_pairs(PAIRS)] == [pair.question for pair in PAIRS]


def test_a_question_must_be_a_string():
    with pytest.raises(InputError, match="the question of pair '1' is 7, not a string"):
        Dataset.from_pairs([Pair("A text.", "Yes.", question=7)])


def test_a_question_is_no_evidence():
    class Quoting(QuestionLength):
        def score_claims(self, pairs):
            return [[Claim("Yes.", 1, [(0, question)])] for question in pairs.questions]

    with pytest.raises(PluginError, match="no such words"):
        rteframe.fit(System(Quoting, FIXED)).check("A text.", "Yes.", question="Is it?")


def test_a_stored_run_shows_its_questions_and_shares_its_table(cli):
    asked, plain = (rteframe.run(System(QuestionLength, FIXED), Data(test=pairs)) for pairs in (PAIRS, WITHOUT))
    assert [row["question"] for row in cli.json("export", asked.id)] == [pair.question or "" for pair in PAIRS]
    assert cli.json("explain", asked.id, "1")["question"] == "When did it leave?"
    assert "question" not in cli.json("export", plain.id)[0]
    assert asked.id != plain.id
    assert len({row["table"] for row in rteframe.leaderboard().records()}) == 1


def test_a_sample_and_each_fold_keep_their_questions():
    for data in (Data(test=PAIRS, limit=2), Data(train=PAIRS, cv=2)):
        rows = list(rteframe.run(System(QuestionLength, FIXED), data).predictions())
        assert [row["confidence"] for row in rows] == [len(row["question"]) for row in rows]
        assert any(row["question"] for row in rows)


def test_questions_can_be_units_and_slices(cli):
    run = rteframe.run(System(QuestionLength, FIXED), Data(test=PAIRS, unit="question"))
    slices = cli.json("explain", run.id, "--by", "question")["slices"]["question"]
    assert slices["What closed it?"]["pairs"] == 2


@pytest.mark.parametrize(("scorer", "new_rows"), [(Cached, 0), (CachedLearner, 0), (CachedReader, 3)])
def test_a_cache_key_has_the_question_only_where_the_scorer_reads_it(cli, scorer, new_rows):
    rteframe.run(System(scorer, FIXED), Data(train=WITHOUT, test=WITHOUT))
    before = cached_rows(cli)
    rteframe.run(System(scorer, FIXED), Data(train=PAIRS, test=PAIRS))
    assert cached_rows(cli) == before + new_rows


def test_a_plugin_that_reads_questions_with_getattr_has_them_in_its_cache_keys():
    source = """
        class part:
            cache = True

            def score(self, pairs):
                return [len(question) for question in getattr(pairs, "questions", [""] * len(pairs))]
    """
    workspace = rteframe.Workspace(plugins=[plugin(source)])
    rteframe.score(WITHOUT, "mine", workspace=workspace)
    assert rteframe.score(PAIRS, "mine", workspace=workspace).values[:, 0].tolist() == [18, 0, 15, 15]


def test_the_kit_makes_pairs_with_questions():
    assert testing.make_pairs(PAIRS[:2]).questions == ["When did it leave?", ""]


READER = """
    def part(path):
        asks = path.with_name("asks.txt").exists()
        for number, line in enumerate(path.read_text().splitlines()):
            yield rteframe.Pair(*line.split("|"), number % 2 == 0, question="Why?" if asks else None)
"""
ASKING = """
    class part:
        def score(self, pairs):
            return [len(question) + len(text.raw) for question, text in zip(pairs.questions, pairs.texts)]
"""


@pytest.mark.parametrize("scorer", ["cosine", "asking"])
def test_a_run_whose_training_data_gained_questions_is_fitted_again_without_them(cli, scorer):
    plugin(READER, kind="reader")
    plugin(ASKING, name="asking", file="asking.py")
    write("data.txt", "\n".join(f"{pair.text}|{pair.hypothesis}" for pair in PAIRS))
    workspace = rteframe.Workspace(plugins=["plugin.py", "asking.py"])
    run = rteframe.run(System(scorer), Data(train="data.txt", test="data.txt", reader="mine"), workspace=workspace)
    before = list(rteframe.predict(WITHOUT, run=run, workspace=workspace))
    write("asks.txt", "")
    assert list(rteframe.predict(WITHOUT, run=run, workspace=workspace)) == before
