"""What each step makes of old data. `tests/released` checks that the releases' own stores open whole."""

import json
import shutil
from pathlib import Path

import pytest

import rteframe
from rteframe import Data, Pair, _migrations
from rteframe._store import run_files
from rteframe._store.store import Store
from tests.store.old_runs import FIXTURES, as_released
from tests.support import DEMO, number_in_text, plugin, scored_data, write

RELEASES = ["0.1.0", "0.2.0"]
STORE = Store(Path(".rteframe"))


@pytest.fixture(autouse=True)
def _no_table_is_known(monkeypatch):
    monkeypatch.setattr(_migrations, "_LEAKS_BY_TABLE", {})


def released_record(release, name):
    return Store(FIXTURES / f"released-{release}/store").find(name).record


def record_of(run):
    return STORE.find(run.id).record


def test_the_seed_folds_limit_and_majority_of_a_first_release_run_are_fields():
    record = released_record("0.1.0", "folds")
    assert (record.seed, record.cv, record.limit, record.majority, record.release) == (1, 3, 16, 0, "0.1.0")


def test_an_old_import_is_known_as_one():
    record = released_record("0.2.0", "imported")
    assert (record.imported, record.ranked, record.name_is_given) == (True, True, True)
    assert record.source_note.startswith("Imported from theirs.csv")


def test_an_old_imports_warning_moves_out_of_its_notes():
    warning = "Every decision is right. If that label column is the gold, add --label-column none."
    run = rteframe.import_run([{"id": "p", "predicted": False}], "old", Data(test=[Pair("a", "b", True, id="p")]))
    as_released(run.id, "0.2.0", notes=["Imported from old.csv.", warning, "Another note."])
    record = record_of(run)
    assert (record.warnings, record.notes) == ([warning], ["Imported from old.csv.", "Another note."])


@pytest.mark.parametrize(("changes", "untimed"), [({}, 0), ({"cache_is_timed": False}, 7)])
def test_cached_scores_are_untimed_unless_the_run_says_otherwise(changes, untimed):
    run = rteframe.run()
    as_released(run.id, "0.2.0", from_cache=7, **changes)
    assert record_of(run).untimed_scores == untimed


def with_zeros(figures):
    return {key: value or 0.0 for key, value in figures.items()}


@pytest.mark.parametrize("classes", [2, 3])
def test_only_the_zeros_that_stood_for_undefined_become_null(classes):
    gold_and_answers = {
        "never yes": [("entailment", "neutral"), ("neutral", "contradiction")],
        "wrongly yes": [("entailment", "neutral"), ("neutral", "entailment")],
        "no positive": [("neutral", "entailment"), ("contradiction", "neutral")],
        "neither": [("neutral", "neutral"), ("contradiction", "neutral")],
    }
    test = [
        {"id": f"{group}{n}", "text": f"{group} {n}", "hypothesis": "h", "label": gold, "group": group, "said": said}
        for group, pairs in gold_and_answers.items()
        for n, (gold, said) in enumerate(pairs)
    ]
    said = [{"id": row["id"], "predicted": row["said"], "score": int(row["said"] == "entailment")} for row in test]
    run = rteframe.import_run(said, "old", Data(test=test, classes=classes), score_column="score")
    new = record_of(run)
    groups = {group: with_zeros(figures) for group, figures in new.groups.items()}
    as_released(run.id, "0.2.0", metrics=with_zeros(new.metrics), groups=groups)
    upgraded = record_of(run)
    undefined = {group: [key for key in each if each[key] is None] for group, each in upgraded.groups.items()}
    assert undefined == {
        "never yes": ["precision"],
        "wrongly yes": [],
        "no positive": ["recall", "average_precision"],
        "neither": ["precision", "recall", "f1", "average_precision"],
    }
    assert (upgraded.metrics, upgraded.groups, upgraded.ranked) == (new.metrics, new.groups, True)


def test_a_search_that_never_said_yes_has_no_mean_precision():
    run = rteframe.run(rteframe.System(decider="threshold:value=9"), "demo-search")
    as_released(run.id, "0.2.0", metrics=with_zeros(record_of(run).metrics))
    undefined = [key for key, value in record_of(run).metrics.items() if value is None]
    assert sorted(undefined) == ["macro_hypothesis_precision", "macro_topic_precision", "precision"]


def first_words(count):
    def overlap(text, hypothesis):
        return len(set(text.raw.split()[:count]) & set(hypothesis.raw.split()))

    return overlap


def test_the_users_code_is_recognised_across_releases():
    source = "def part(text, hypothesis, *, words: Path):\n    return len(text.raw)"
    workspace = rteframe.Workspace(plugins=[plugin(source)])
    write("words.txt", "a")
    system = rteframe.System(["mine:words=words.txt", first_words(2), "cosine"], "logistic")
    run = rteframe.run(system, workspace=workspace)
    new = record_of(run)
    as_released(run.id, "0.2.0")
    assert len(new.own_code) == 3
    assert record_of(run).own_code == new.own_code


def test_old_closures_of_one_name_are_all_shown_until_they_are_run_again():
    def names():
        return sorted(row["name"] for row in rteframe.leaderboard().to_json())

    for count in (1, 2):
        run_id = rteframe.run(first_words(count)).id
        folder = as_released(run_id, "0.2.0", id=f"old{run_id}")
        folder.rename(folder.with_name(f"old{run_id}"))
    assert [name[:10] for name in names()] == ["overlap (#"] * 2
    for count in (1, 2):
        rteframe.run(first_words(count))
    assert names() == ["overlap (count=1)", "overlap (count=2)"]


def test_an_old_systems_seeds_have_one_key():
    runs = [rteframe.run(rteframe.System(decider="svm"), Data("demo", limit=40), seed=seed) for seed in (1, 2)]
    for run in runs:
        as_released(run.id, "0.2.0")
    assert len({record_of(run).system_key for run in runs}) == 1
    assert [record_of(run).seed for run in runs] == [1, 2]


def test_a_run_of_the_first_release_is_resampled_by_text_too():
    test = [Pair(f"Text {n % 6}.", f"Claim {n}.", n % 2 == 0, id=f"p{n}") for n in range(60)]
    said = [{"id": pair.id, "predicted": pair.label} for pair in test]
    as_released(rteframe.import_run(said, "old", Data(test=test)).id, "0.1.0")
    assert rteframe.leaderboard().to_json()[0]["interval"] == pytest.approx([0.025 ** (1 / 6), 1])


@pytest.mark.parametrize("file", ["corpus/train.xml", "corpus/test.xml"])
def test_the_files_of_a_first_release_run_are_never_overwritten(cli, file):
    Path("corpus").mkdir()
    for side in ("train", "test"):
        shutil.copy(DEMO / f"demo_{side}.xml", f"corpus/{side}.xml")
    run = cli.json("run", "--train", "corpus/train.xml", "--test", "corpus/test.xml")
    as_released(run["id"], "0.1.0")
    assert "never overwritten" in cli("export", run["id"], "--format=csv", "--output", file, status=2).err


TWINS = [
    Pair(f"{'Text' if n % 2 else 'text'} {n // 2}", f"claim {n // 3}", n % 3 == 0, group="ab"[n % 2]) for n in range(16)
]
# The table and the three folds that each release gave those pairs.
RELEASED_FOLDS = {
    "0.1.0": ("f148b2511f7c", [1, 2, 2, 0, 0, 0, 2, 1, 0, 1, 2, 1, 2, 0, 1, 0]),
    "0.2.0": ("1fd43c798a41", [0, 0, 1, 1, 1, 1, 0, 0, 2, 2, 0, 0, 2, 2, 1, 1]),
}


@pytest.mark.parametrize("release", RELEASES)
def test_an_old_run_has_the_folds_that_its_release_made(release):
    table, folds = RELEASED_FOLDS[release]
    run = rteframe.run("cosine", Data(train=TWINS, cv=3))
    as_released(run.id, release, table=table)
    old = STORE.find(run.id)
    assert old.folds().tolist() == folds
    assert old.withheld(0).tolist() == [fold == 0 for fold in folds]


def sharing_hypotheses():
    return [Pair(f"{n % 2} text {n}", f"claim {n // 2}", n % 2 == 1, group="ab"[n > 20]) for n in range(40)]


@pytest.mark.parametrize("cv", [4, "group"])
def test_an_old_run_whose_folds_split_related_pairs_is_shown_with_a_warning(cv):
    as_released(rteframe.run(number_in_text, Data(train=sharing_hypotheses(), cv=cv)).id, "0.2.0")
    assert "split related pairs" in " ".join(str(rteframe.leaderboard()).split())


def test_an_old_run_whose_pairs_are_unrelated_gets_no_warning():
    pairs = [pair._replace(hypothesis=pair.text) for pair in scored_data([0, 1] * 10, [0, 1] * 10)]
    run = rteframe.run(number_in_text, Data(train=pairs, cv=4))
    as_released(run.id, "0.2.0")
    assert (record_of(run).warnings, record_of(run).folds_leak) == ([], False)


def test_old_folds_are_checked_once_for_each_table(monkeypatch):
    for name in "abc":
        as_released(rteframe.run(number_in_text, Data(train=sharing_hypotheses(), cv=4), name=name).id, "0.2.0")
    unpacked, read_side = [], run_files.read_side
    monkeypatch.setattr(run_files, "read_side", lambda *given: unpacked.append(given) or read_side(*given))
    assert [run.record.folds_leak for run in STORE.runs()] == [True] * 3
    assert len(unpacked) == 1


def test_an_old_run_of_a_saved_system_still_finds_that_system(cli):
    shutil.copytree(FIXTURES / "released-0.2.0", ".", dirs_exist_ok=True)
    Path("store").rename(".rteframe")
    run = STORE.find("fitted")
    file = run.folder / "run.json"
    stored = json.loads(file.read_text())
    stored["recipe"]["saved"]["folder"] = str(Path("saved", Path(run.record.recipe.saved.folder).name).absolute())
    file.write_text(json.dumps(stored))
    rows = cli.json("predict", "sentences-test.jsonl", "--run", "fitted")
    assert [row["predicted"] for row in rows] == [row["predicted"] for row in cli.json("export", "fitted")]


def test_an_old_saved_system_is_the_same_system_once_it_is_saved_again():
    old = rteframe.load(FIXTURES / "released-0.2.0/saved/learned")
    old.save("again")
    data = Data(test=FIXTURES / "released-0.2.0/sentences-test.jsonl")
    before, after = (rteframe.run(fitted, data) for fitted in (old, rteframe.load("again")))
    assert before.id == after.id
    assert list(before.predictions()) == list(after.predictions())


def test_a_cache_row_of_the_first_release_has_no_known_cost():
    assert _migrations.upgrade_cache_row({"score": 0.5}) == [{"score": 0.5}, {}]
