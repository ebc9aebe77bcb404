import json
import shutil
from pathlib import Path

import pytest

import rteframe
from tests.support import DEMO, write

CONTRACTS = {
    "documents": [
        {
            "id": 7,
            "text": "Keep it secret. Return it.",
            "spans": [[0, 15], [16, 26]],
            "annotation_sets": [
                {
                    "annotations": {
                        "a": {"choice": "Entailment", "spans": [0]},
                        "b": {"choice": "Contradiction", "spans": [1]},
                    }
                }
            ],
        }
    ],
    "labels": {"a": {"hypothesis": "It is secret."}, "b": {"hypothesis": "It may be kept."}},
}


@pytest.fixture
def tac():
    return Path(shutil.copytree(DEMO / "search_test", "tac"))


@pytest.fixture
def beir():
    write(
        "beir/corpus.jsonl",
        '{"_id": "d1", "title": "Cats", "text": "They purr."}\n{"_id": "d2", "text": "Dogs bark."}\n',
    )
    write("beir/queries.jsonl", '{"_id": "q1", "text": "cats purr"}\n{"_id": "q2", "text": "dogs"}\n')
    write("beir/qrels/train.tsv", "query-id\tcorpus-id\tscore\nq2\td2\t2\n")
    write("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\nq1\td1\t1\nq1\td2\t0\n")
    return Path("beir")


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new, 1))


def test_tac_files_are_known_by_their_root_elements_and_not_their_names(tac):
    for number, path in enumerate(sorted(tac.rglob("*.xml"))):
        text = path.read_text().replace("HYPOTHESES", "hypotheses").replace("entailment_corpus", "ENTAILMENT_CORPUS")
        write(path.parent / ("Main_Task" if path.stem == "hypotheses" else "") / f"{number:02}.sgm", text)
        path.unlink()
    write(tac / "README.txt", "Notes.")
    assert list(rteframe.read(tac)) == list(rteframe.read("demo-search"))


def test_only_candidates_are_judged_and_novelty_files_stay_apart(tac):
    for topic in tac.glob("Topic_*"):
        name = topic.name.removeprefix("Topic_")
        listed = "".join(f'<CANDIDATE doc_id="{name}-a" s_id="{number}"/>' for number in (1, 5))
        write(topic / "pairs.xml", f'<topic id="{name}"><H h_id="1">{listed}</H></topic>')
        write(topic / "Novelty_Task/h.xml", '<HYPOTHESES><H h_id="9"><text>New.</text></H></HYPOTHESES>')
    write(tac / "novelty_gold.xml", "<entailment_corpus/>")
    main, novelty = rteframe.read(tac), rteframe.read(tac, "tac:task=novelty")
    assert (len(main), main.positive) == (6, 3)
    assert "20 gold pairs outside the candidate lists" in main.notes[0]
    assert (len(novelty), novelty.positive) == (36, 0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('t_id="wreck"', 't_id="gone"', "topic 'gone'"),
        ('h_id="2"', 'h_id="77"', "hypothesis '77', which topic 'volcano' lacks"),
        ('s_id="1"', 's_id="88"', "sentence 'volcano-a:88', which topic 'volcano' lacks"),
    ],
)
def test_gold_that_names_something_missing_says_which(tac, old, new, message):
    edit(tac / "gold.xml", old, new)
    with pytest.raises(rteframe.InputError, match=message):
        rteframe.read(tac)


@pytest.mark.parametrize("name", ["Topic_wreck/Corpus/wreck-b.xml", "Topic_wreck/candidates.xml", "gold.xml"])
@pytest.mark.parametrize("content", ["", "Saved from the archive\n<DOC/>"])
def test_a_damaged_tac_file_is_named_and_not_passed_over(tac, name, content):
    write(tac / name, content)
    with pytest.raises(rteframe.InputError, match=Path(name).name):
        rteframe.read(tac)


def test_a_tac_folder_without_gold_can_be_labelled_and_the_submission_read_as_gold(cli, tac):
    (tac / "gold.xml").unlink()
    assert cli.json("data", "show", tac)["unlabelled"] == 144
    said = cli.json("predict", tac, "--data", "demo-search")
    cli("predict", tac, "--data", "demo-search", "--format", "tac", "--output", tac / "submission.xml")
    assert [pair.label for pair in rteframe.read(tac)] == [row["predicted"] for row in said]


def test_contractnli_counts_only_evidence_for_entailment():
    assert [(p.id, p.text, p.label) for p in rteframe.read(write("c.json", json.dumps(CONTRACTS)))] == [
        ("7/a/7:0", "Keep it secret.", True),
        ("7/a/7:1", "Return it.", False),
        ("7/b/7:0", "Keep it secret.", False),
        ("7/b/7:1", "Return it.", False),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"spans": [0]', '"spans": [5]', "sentence '7:5'"),
        ('"text"', '"body"', "lacks 'text'"),
        ("Entailment", "Entails?", "the choice 'Entails"),
    ],
)
def test_faulty_contractnli_says_what_is_wrong(old, new, message):
    with pytest.raises(rteframe.InputError, match=message):
        rteframe.read(write("c.json", json.dumps(CONTRACTS).replace(old, new)))


def test_beir_takes_each_sides_own_split(cli, beir):
    assert [pair[:3] for pair in rteframe.read(beir)] == [
        ("Cats They purr.", "cats purr", True),
        ("Dogs bark.", "cats purr", False),
    ]
    assert list(rteframe.read(beir / "qrels/train.tsv")) == list(rteframe.read(beir, side="train"))
    finished = cli("run", "--train", beir, "--test", beir, "--format", "json")
    assert (json.loads(finished.out)["metrics"]["f1"], finished.err) == (1, "")


def test_beir_gold_that_names_a_missing_document_says_which(beir):
    edit(beir / "qrels/test.tsv", "d2", "d9")
    with pytest.raises(rteframe.InputError, match="line 3: the gold names document 'd9'"):
        rteframe.read(beir)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("q1\td1\tNaN\n", "line 2: the score 'NaN' is not a number"),
        ("q1\td1\thigh\n", "line 2: the score 'high' is not a number"),
        ("", "has a header and no judgements"),
    ],
)
def test_beir_judgements_that_say_nothing_are_refused(beir, rows, message):
    write(beir / "qrels/test.tsv", f"query-id\tcorpus-id\tscore\n{rows}")
    with pytest.raises(rteframe.InputError, match=message):
        rteframe.read(beir)
