"""The scorers that learn words, and their presets."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import rteframe
from rteframe import Data, Dataset, InputError, Pair, System, Topic
from rteframe.testing import make_pairs
from rteframe_builtin.scorers.learned import word_pairs
from rteframe_builtin.scorers.learned.word_pairs import WordPairs
from tests.support import write

THINGS = ["ferry", "baker", "museum", "bridge", "choir", "harbour", "doctor", "miner", "wolf", "garden"]
# Each word is on both sides in every class, so only a pairing tells the classes apart.
SWAPS = {
    "entailment": [("big", "large"), ("cold", "chilly"), ("old", "aged")],
    "neutral": [("big", "chilly"), ("cold", "aged"), ("old", "large")],
    "contradiction": [("big", "aged"), ("cold", "large"), ("old", "chilly")],
}
RETURN, SECRET = "Copies must be given back.", "The talks are secret."


def swapped(count, seed):
    chance, pairs = random.Random(seed), []
    for number in range(count):
        label = list(SWAPS)[number % 3]
        (old, new), rest = chance.choice(SWAPS[label]), f"{chance.choice(THINGS)} number {seed}{number}"
        pairs.append(Pair(f"The {old} {rest}.", f"The {new} {rest}.", label))
    return pairs


def contracts(count, seed, hypotheses=(RETURN, SECRET)):
    """RETURN's evidence is like every other clause but for its heading. The rest have words of their own."""
    chance, topics = random.Random(seed), []
    for number in range(count):
        sections = [
            ["Surrender of papers", "This holds for all materials."],
            ["Payment of fees", "This holds for all materials."],
            ["Silence", "Nobody discloses the negotiation."],
            ["Law", f"The courts of the {chance.choice(THINGS)} decide disputes."],
        ]
        chance.shuffle(sections)
        texts = [text for section in sections for text in [*section, f"Signed {seed}{number}."]]
        evidence = {RETURN: "Surrender of papers", SECRET: "Silence"}
        positives = [(h, f"d:{texts.index(evidence.get(h, 'Law')) + 1}") for h in hypotheses]
        by_id = {f"d:{place}": text for place, text in enumerate(texts)}
        topics.append(Topic(f"c{seed}-{number}", by_id, {h: h for h in hypotheses}, positives))
    return Dataset.from_topics(topics)


def as_table(name, pairs):
    return write(name, "text\thypothesis\tlabel\n" + "".join("\t".join(pair[:3]) + "\n" for pair in pairs))


def answers(rows):
    return [(row["predicted"], row["confidence"]) for row in rows]


def share_right(run):
    return np.mean([row["predicted"] == row["gold"] for row in run.predictions()])


def test_only_pairings_solve_what_single_words_cannot():
    data = Data(train=swapped(180, 1), test=swapped(60, 2))
    assert share_right(rteframe.run(System(preset="learned"), data)) == 1
    assert share_right(rteframe.run(System("word-pairs:pairings=0", "logistic"), data)) < 0.8


@pytest.mark.parametrize(("text", "pairings"), [("a b c x", 9), ("a b c d x", 0)])
def test_the_features_are_the_differences_and_their_pairings_where_those_are_few(text, pairings):
    scorer, pairs = WordPairs(pairings=9), make_pairs([(text, "p q r x")])
    scorer.fit(pairs, np.array([True]))
    differing, in_general = len(text.split()) - 1 + 3, 2
    assert len(scorer.get_state()["vocabulary"]) == differing + in_general + pairings


def test_scores_are_the_same_when_the_pairs_are_taken_in_pieces(monkeypatch):
    def scored():
        return rteframe.score(swapped(30, 2), "word-pairs", Data(train=swapped(90, 1))).values

    whole = scored()
    monkeypatch.setattr(word_pairs, "_CHARACTERS_AT_ONCE", 200)
    assert np.ptp(whole) > 0.1
    assert (scored() == whole).all()


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_three_classes_are_learned_in_any_language(language):
    data = Data(train=swapped(180, 1), classes=3, language=language)
    fitted, test = rteframe.fit(System(preset="learned"), data), swapped(30, 2)
    assert [fitted.check(*pair[:2]).predicted_class for pair in test] == [pair.label for pair in test]


@pytest.mark.parametrize("preset", ["learned", "learned-search", "hypothesis-only"])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_preset_cross_validates_in_another_language(preset, classes):
    train = [Pair(pair.text, pair.hypothesis.split()[1], pair.label) for pair in swapped(60, 1)]
    run = rteframe.run(System(preset=preset), Data(train=train, cv=2, classes=classes, language="swahili"))
    assert len({row["confidence"] for row in run.predictions()}) > 2


def test_hypothesis_only_finds_an_artefact_and_never_reads_the_text():
    train = [Pair(f"Text {n}.", f"{'Some' if n % 2 else 'No'} {THINGS[n % 7]}.", bool(n % 2)) for n in range(80)]
    fitted = rteframe.fit(System(preset="hypothesis-only"), Data(train=train))
    assert [bool(fitted.check("", hypothesis)) for hypothesis in ("Some cats.", "No cats.")] == [True, False]
    assert len({fitted.check(text, "Some cats.").confidence for text in ("Some cats.", "No dogs.", "Text 1.")}) == 1


def test_neighbours_tell_equal_sentences_apart():
    data = Data(train=contracts(8, 1), test=contracts(4, 2))
    assert share_right(rteframe.run(System(preset="learned-search"), data)) == 1
    assert share_right(rteframe.run(System("per-hypothesis:before=0,after=0"), data)) < 1


def test_a_pair_scores_the_same_with_a_retriever_and_among_other_topics():
    fitted = rteframe.fit("per-hypothesis", Data(train=contracts(6, 1)))
    whole = {row["id"]: row["confidence"] for row in fitted.predict(contracts(3, 2))}
    assert all(row["confidence"] == whole[row["id"]] for row in fitted.predict(contracts(1, 2)))

    # A retriever also picks what is trained on, so this one keeps all of the training side.
    def every_third(texts, hypotheses):
        return [range(0, len(texts), 1 if any("Signed 1" in raw for raw in texts.raw) else 3)] * len(hypotheses)

    kept = rteframe.score(contracts(3, 2), System("per-hypothesis", retriever=every_third), Data(train=contracts(6, 1)))
    assert len(kept.ids) == len(whole) // 3
    assert kept.values[:, 0].tolist() == [whole[pair_id] for pair_id in kept.ids]


def test_a_new_hypothesis_is_decided_as_the_other_scorers_alone_would_with_a_note(caplog):
    train = Data(train=contracts(8, 1, (RETURN, SECRET, "The courts decide.")))
    test = contracts(3, 2, ("Courts decide disputes.",))
    others = [spec for kind, spec in rteframe.describe_part("learned-search").to_json()["parts"] if kind == "scorer"][
        1:
    ]
    decided = answers(rteframe.fit(System(preset="learned-search"), train).predict(test))
    assert decided == answers(rteframe.fit(System(others, "logistic", normaliser="lower"), train).predict(test))
    assert sum(predicted for predicted, _ in decided) == test.positive
    assert "36 pairs with a hypothesis that training met once or never" in caplog.text


def test_a_hypothesis_is_known_whatever_its_case_but_not_by_its_terms_alone():
    stop_list = write("stop.txt", "not")
    scorer, text = f"per-hypothesis:normaliser='lower:stop_file={stop_list}'", "Nobody discloses the negotiation."
    asked = [(text, SECRET), (text, " the TALKS  are secret."), (text, "The talks are not secret.")]
    known, respelt, negated = rteframe.score(asked, scorer, Data(train=contracts(4, 1))).values[:, 0]
    assert known == respelt > 0.2
    assert negated == 0


def test_a_hypothesis_that_was_never_entailed_is_unlikely_and_is_not_new():
    train = [Pair(f"{THINGS[n % 5]} {n}", h, h == "yes" and n % 5 == 0) for n in range(20) for h in ("yes", "never")]
    (score,) = rteframe.score([("ferry", "never")], "per-hypothesis", Data(train=train)).values[:, 0]
    assert 0 < score < 0.05


def test_alone_with_three_classes_a_new_hypothesis_is_neutral():
    fitted = rteframe.fit("per-hypothesis", Data(train=swapped(9, 1), classes=3))
    assert fitted.check("a", "b").predicted_class == "neutral"


@pytest.mark.parametrize("topics", [1, 2])
def test_too_few_topics_are_named_and_the_other_scorers_decide(caplog, topics):
    hypotheses = ("The courts decide.", "Courts decide disputes.")
    data = Data(train=contracts(topics, 1, hypotheses), test=contracts(2, 2, hypotheses))
    assert share_right(rteframe.run(System(preset="learned-search"), data)) == 1
    assert "three or more topics" in caplog.text


def test_too_few_labels_are_named(caplog):
    rteframe.fit(System(preset="learned"), Data(train=swapped(90, 1)))
    assert "too few" not in caplog.text
    rteframe.fit(System(preset="learned"), Data(train=swapped(2, 1)))
    assert "too few to learn words" in caplog.text


@pytest.mark.parametrize("preset", ["learned", "learned-search", "hypothesis-only"])
def test_one_class_is_refused(preset):
    with pytest.raises(InputError, match="only positive pairs"):
        rteframe.fit(System(preset=preset), Data(train=swapped(30, 1)[::3]))


def test_explain_names_the_words_that_weighed_most(cli):
    train, test = (
        as_table("train.tsv", swapped(180, 1)),
        as_table("test.tsv", [("Cold day.", "Chilly day.", "neutral")]),
    )
    for classes, title in (("2", "for"), ("3", "for entailment")):
        cli(
            "run", "--train", train, "--test", test, "--preset", "learned", "--classes", classes, "--name", classes * 20
        )
        said = cli.json("explain", classes * 20, "1")["explanations"]["word-pairs"]
        assert said.startswith(f"{title}: 'cold' to 'chilly' ")


def test_explain_finds_the_neighbours_in_a_stored_run(cli):
    def write_contracts(name, dataset):
        documents = {}
        for pair in dataset:
            document = documents.setdefault(pair.group, {"id": pair.group, "text": "", "spans": []})
            number = int(pair.id.rpartition(":")[2])
            if pair.hypothesis == RETURN:
                document["spans"].append([len(document["text"]), len(document["text"] + pair.text)])
                document["text"] += pair.text
                if pair.label:
                    document["annotation_sets"] = [{"annotations": {"r": {"choice": "Entailment", "spans": [number]}}}]
        return write(name, json.dumps({"documents": list(documents.values()), "labels": {"r": {"hypothesis": RETURN}}}))

    train, test = write_contracts("train.json", contracts(8, 1)), write_contracts("test.json", contracts(1, 2))
    cli("run", "--train", train, "--test", test, "--preset", "learned-search")
    (positive,) = (pair.id for pair in rteframe.read(test) if pair.label)
    test.unlink()
    said = cli.json("explain", "learned-search", positive)["explanations"]["per-hypothesis"]
    assert "'surrender' before" in said.partition("against")[0]


@pytest.mark.parametrize("preset", ["learned", "learned-search", "hypothesis-only"])
def test_a_saved_system_holds_no_short_sentence_and_decides_as_it_did_from_threads(preset):
    train = [Pair(f"wolves {THINGS[n % 10]}", f"zebras {THINGS[n % 3]}", n % 10 < 4) for n in range(90)]
    run = rteframe.run(System(preset=preset), Data(train=train, test=train[:30]), save_fitted="saved")
    (arrays,) = Path("saved").glob("*.npz")
    assert {array.dtype.kind for array in np.load(arrays).values()} <= set("iuf")
    written = Path("saved/system.json").read_text()
    assert not re.search(r"(wolv|zebra)\w*[^\w,]+(ferr|baker|museum)", written)
    loaded = rteframe.load("saved")
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda pair: loaded.check(*pair[:2]), train[:30]))
    assert [(verdict.predicted, verdict.confidence) for verdict in verdicts] == answers(run.predictions())


def test_workers_change_nothing():
    def decided(jobs):
        system, data = System("word-pairs", preset="learned-search"), Data(train=contracts(8, 1), cv=2)
        return answers(rteframe.run(system, data, workspace=rteframe.Workspace(jobs=jobs)).predictions())

    assert decided(2) == decided(1)
