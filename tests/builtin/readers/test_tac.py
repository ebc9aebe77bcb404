"""TAC search folders."""

import shutil
from pathlib import Path

import pytest

import rteframe
from tests.support import DEMO, write


@pytest.fixture
def tac():
    return Path(shutil.copytree(DEMO / "search_test", "tac"))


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


@pytest.mark.parametrize("word", ["MAYBE", "N/A"])
def test_an_evaluation_that_is_neither_yes_nor_no_is_refused(tac, word):
    gold = next(path for path in tac.rglob("*.xml") if "<entailment_corpus" in path.read_text())
    edit(gold, 'evaluation="YES"', f'evaluation="{word}"')
    with pytest.raises(rteframe.InputError, match=f"unknown evaluation '{word}'"):
        rteframe.read(tac)
