"""Plugin files that were written for 0.1.0 give the figures that they gave then."""

import json
from pathlib import Path

import pytest

import rteframe
from rteframe import testing
from tests.released.pinned import RELEASED, assert_holds, toml
from tests.support import DEMO, write

PLUGINS = RELEASED / "plugins"
FILES = sorted(path for path in PLUGINS.glob("*.py") if path.stem != "stranger_words")
LOAD = [f"--plugin={path}" for path in FILES]
FIGURES = toml("plugin-figures.toml")
SAMPLES = {"bars": "test.bars", "elements": DEMO / "demo_test.xml", "sheet": "sheet.csv", "topics": "topics.json"}


def make_samples():
    """The demonstration in the readers' formats. No text is repeated, as that would bear on folds."""
    texts = {}
    for side in ("train", "test"):
        pairs = {pair.text: pair for pair in rteframe.read("demo", side=side)}.values()
        rows = [[p.id, p.group, p.text, p.hypothesis, "yes" if p.label else "no"] for p in pairs]
        texts[f"{side}.bars"] = "\n".join(["#bars", *map(" | ".join, rows)])
    texts["sheet.csv"] = "\n".join(["source|claim|verdict", *("|".join(row[2:]) for row in rows)])
    topics = {}
    for pair in rteframe.read("demo-search"):
        name, hypothesis, text = pair.id.split("/", 2)
        topic = topics.setdefault(name, {"id": name, "texts": {}, "hypotheses": {}, "gold": []})
        topic["texts"][text], topic["hypotheses"][hypothesis] = pair.text, pair.hypothesis
        topic["gold"] += [[hypothesis, text]] * pair.label
    return texts | {"topics.json": json.dumps(list(topics.values())), "stop.txt": "the a of in"}


@pytest.fixture(scope="module")
def sample_texts():
    return make_samples()


@pytest.fixture(autouse=True)
def _samples(_own_folder, sample_texts):
    for name, text in sample_texts.items():
        write(name, text)


@pytest.mark.parametrize("options", FIGURES)
def test_a_run_gives_its_released_figures(cli, options):
    arguments = [word.replace("DEMO", str(DEMO)) for word in options.split()]
    assert_holds(cli.json("run", *LOAD, *arguments), FIGURES[options])


@pytest.mark.parametrize(
    "part",
    [
        *SAMPLES,
        *("long-words", "prefixes", "thesaurus", "endings", "midpoint", "fullest", "half"),
        *("overlap", "two-ways", "rare", "learner", "lengths", "service"),
        pytest.param("related", marks=pytest.mark.real_data),
    ],
)
def test_a_part_passes_its_checks(cli, request, part):
    if part == "related":  # A scorer with an expander works on WordNet's lemmas by default.
        request.getfixturevalue("wordnet")
    sample = ["--sample", SAMPLES[part]] if part in SAMPLES else []
    report = cli.json("plugins", "check", part, *LOAD, *sample)
    assert report["passed"]
    assert any(check["status"] == "passed" for check in report["checks"])


def test_a_part_can_be_checked_from_pytest():
    testing.assert_conforms("overlap", workspace=rteframe.Workspace(plugins=FILES))
    with pytest.raises(AssertionError):
        testing.assert_conforms(lambda text, hypothesis: float("nan"), "scorer")


def test_workers_give_the_same_figures(cli):
    options = "--scorer lengths --scorer overlap --decider logistic --normaliser lower"
    assert_holds(cli.json("run", *LOAD, *options.split(), "--jobs", 2), FIGURES[options])


def test_parallel_map_keeps_the_order_of_its_items(cli):
    (pair,) = cli.json("score", *LOAD, "--scorer", "lengths", "--text", "A cat sat.", "--hypothesis", "Cats.")
    assert pair["scores"] == {"lengths/text": 3, "lengths/hypothesis": 1}


def test_a_docstring_describes_a_part_and_a_constructor_refuses_a_value(cli):
    assert cli.json("plugins", "show", "prefixes", *LOAD)["description"] == "The start of each word."
    assert "length must be positive" in cli("run", *LOAD, "--normaliser", "prefixes:length=0", status=2).err


def test_a_reader_is_detected_and_its_notes_details_and_rows_are_passed_on(cli):
    shown = cli.json("data", "show", "test.bars", "--side", "train", *LOAD)
    assert_holds(shown, {"reader": "bars", "details": {"side": "train"}})
    assert "Read from bars." in shown["notes"]
    labelled = cli("predict", "test.bars", "--data", "demo", "--format", "csv", *LOAD).out
    assert labelled.startswith("key,kind,t,h,word,predicted,confidence")


def test_a_scorer_explains_with_a_string_or_with_links(cli):
    cli("run", *LOAD, "--scorer=rare", "--scorer=related", "--decider=logistic", "--normaliser=lower", "--name=mine")
    explained = cli.json("explain", "mine", "103", *LOAD)
    assert_holds(explained["explanations"], {"rare": "lacks bought", "related": "by related terms"})
    assert (explained["expanded"], explained["features"]["related"]) == (["bought"], 1)


def test_a_costly_scorer_is_batched_cached_tallied_identified_and_heard(cli):
    finished = cli("run", *LOAD, "--scorer", "service", "--seed", 3, "--language", "german", "--format", "json")
    run = json.loads(finished.out)
    assert "service in german with seed 3" in finished.err
    assert "revision-7" in run["signature"]
    assert any("had a wordy text" in note for note in run["notes"])
    assert Path("batches.log").read_text().split() == ["50"] * 4
    cli("run", *LOAD, "--scorer", "service:timeout=5", "--seed", 3, "--language", "german")
    assert Path("batches.log").read_text().split() == ["50"] * 4


def test_an_untracked_option_stays_out_of_the_signature_and_the_store(cli):
    specs = ["overlap", "overlap:power=2", "overlap:key=sesame"]
    plain, tracked, untracked = (cli.json("run", *LOAD, "--scorer", spec)["signature"] for spec in specs)
    assert tracked != plain == untracked
    assert not any("sesame" in path.read_text() for path in Path(".rteframe").rglob("*.json"))


def test_a_dataset_brings_its_note_its_resources_and_its_published_figures(cli):
    cli("data", "fetch", "questions", *LOAD)
    assert Path("licence.txt").exists()
    assert "Questions only." in cli.json("run", "--data", "questions", *LOAD)["notes"]
    (published,) = (row for row in cli.json("leaderboard", "--published", *LOAD) if row["published"])
    assert_holds(published, {"name": "theirs", "source": "A paper", "metrics": {"accuracy": 0.75}})
