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
    topics = "".join(f'<TOPIC t_id="{name}"/>' for name in ("trams", "volcano", "wreck"))
    write(tac / "novelty_gold.xml", f"<entailment_corpus>{topics}</entailment_corpus>")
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


def test_a_topic_that_the_gold_leaves_out_is_not_taken_as_all_negative(tac):
    shutil.copytree(tac / "Topic_wreck", tac / "Topic_extra")
    with pytest.raises(rteframe.InputError, match="says nothing of these topics: 'extra'"):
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
        ("[0, 15]", "[0, null]", "'None' where a whole number belongs"),
        ("Entailment", "Entails?", "the choice 'Entails"),
    ],
)
def test_faulty_contractnli_says_what_is_wrong(old, new, message):
    with pytest.raises(rteframe.InputError, match=message):
        rteframe.read(write("c.json", json.dumps(CONTRACTS).replace(old, new)))


def test_contractnlis_numbers_may_have_been_saved_as_floats_or_text():
    resaved = json.dumps(CONTRACTS).replace("[0, 15]", '[0.0, "15"]').replace("[0]", "[0.0]")
    assert list(rteframe.read(write("a.json", resaved))) == list(rteframe.read(write("b.json", json.dumps(CONTRACTS))))


@pytest.mark.parametrize(
    ("line", "field"), [('{"_id": "d3", "body": "Birds."}', "text"), ('{"text": "Birds."}', "_id")]
)
def test_a_beir_document_without_its_text_or_id_is_refused(beir, line, field):
    add(beir / "corpus.jsonl", line)
    with pytest.raises(rteframe.InputError, match=f"line 3: has no '{field}' field"):
        rteframe.read(beir)


def test_beirs_test_split_trains_only_where_it_is_named(beir):
    (beir / "qrels/train.tsv").unlink()
    with pytest.raises(rteframe.InputError, match="say which split"):
        rteframe.read(beir, side="train")
    assert list(rteframe.read(beir, "beir:split=test", side="train")) == list(rteframe.read(beir))


def test_beir_takes_each_sides_own_split(cli, beir):
    assert [pair[:3] for pair in rteframe.read(beir)] == [
        ("Cats They purr.", "cats purr", True),
        ("Dogs bark.", "cats purr", False),
    ]
    assert list(rteframe.read(beir / "qrels/train.tsv")) == list(rteframe.read(beir, side="train"))
    finished = cli("run", "--train", beir, "--test", beir, "--format", "json")
    assert (json.loads(finished.out)["metrics"]["f1"], finished.err) == (1, "")


def add(path, *lines):
    write(path, path.read_text() + "".join(f"{line}\n" for line in lines))


@pytest.mark.parametrize(("line", "lacked"), [("q1\td9\t1", "document 'd9'"), ("q9\td1\t1", "query 'q9'")])
def test_beir_gold_that_names_what_is_missing_gets_a_warning_unless_most_does(beir, caplog, line, lacked):
    whole = list(rteframe.read(beir))
    add(beir / "qrels/test.tsv", line)
    assert list(rteframe.read(beir)) == whole
    assert f"line 4: the gold names {lacked}, which the folder lacks. Such lines are left out: 1 of 3" in caplog.text
    add(beir / "qrels/test.tsv", line, line)
    with pytest.raises(rteframe.InputError, match="most lines: 3 of 5"):
        rteframe.read(beir)


@pytest.mark.parametrize(
    "qrels", ["q1\td1\t1\n", "qid\tcid\tscore\nq1\td1\t1\n", "q\td\trel\nq1\td1\t1\n", "q1\t0\td1\t1\n"]
)
def test_beir_judgements_need_no_particular_header(beir, qrels):
    whole = list(rteframe.read(beir))
    write(beir / "qrels/test.tsv", qrels)
    assert list(rteframe.read(beir)) == whole


def test_a_beir_pair_that_is_judged_both_ways_is_refused(beir, caplog):
    add(beir / "qrels/test.tsv", "q1\td1\t2")
    assert (rteframe.read(beir).positive, caplog.text) == (1, "")
    add(beir / "qrels/test.tsv", "q1\td1\t0")
    with pytest.raises(rteframe.InputError, match="query 'q1' with document 'd1'"):
        rteframe.read(beir)


@pytest.mark.parametrize(
    ("document", "judgements", "texts", "note"),
    [
        ({"_id": "q1", "title": "Pets", "text": "cats  purr"}, [], 2, "were left out of the corpus: 1"),
        ({"_id": "q1", "text": "Another text."}, [], 3, ""),
        ({"_id": "d3", "text": "cats purr"}, [], 3, ""),
        ({"_id": "q1", "text": "cats purr"}, ["q1\tq1\t1"], 3, ""),
    ],
)
def test_a_beir_querys_own_copy_is_left_out_unless_it_is_relevant(beir, document, judgements, texts, note):
    add(beir / "corpus.jsonl", json.dumps(document))
    add(beir / "qrels/test.tsv", *judgements)
    dataset = rteframe.read(beir)
    assert len({pair.text for pair in dataset}) == texts
    assert [note in each for each in dataset.notes] == [True] * bool(note)


def test_a_copy_that_another_beir_query_needs_is_hidden_from_its_own_query_alone(beir, monkeypatch):
    add(beir / "corpus.jsonl", '{"_id": "q1", "text": "cats purr"}')
    add(beir / "qrels/test.tsv", "q2\tq1\t1")
    assert [pair.id[7:] for pair in rteframe.read(beir)] == ["q1/d1", "q1/d2", "q2/d1", "q2/d2", "q2/q1"]
    monkeypatch.setattr("rteframe_builtin.readers.beir._MOST_LISTED_PAIRS", 5)
    assert "lowers the figures" in rteframe.read(beir).notes[0]


def test_too_few_hypotheses_for_the_folds_are_blamed_on_the_limit(cli, beir):
    add(beir / "qrels/train.tsv", "q1\td1\t1")
    assert "--limit" in cli("run", "--train", beir, "--cv", 2, "--limit", 2, status=2).err
    assert "--limit" not in cli("run", "--train", beir, "--cv", 3, status=2).err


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
