import json

import pytest

import rteframe
from rteframe import Data, Pair, System
from tests.builtin.scorers.learned.made import RETURN, SECRET, THINGS, answers, contracts, share_right, swapped
from tests.support import write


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
