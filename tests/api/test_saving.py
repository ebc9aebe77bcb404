import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rteframe
from rteframe import Data, System
from tests.support import DEMO, ROOT, plugin, stored_runs, write

TEST = DEMO / "demo_test.xml"
MINE = ["--plugin", "plugin.py", "--scorer", "mine"]
PRESETS = [p["name"] for p in rteframe.list_parts().to_json() if (p["kind"], p["plugin"]) == ("preset", "builtin")]
SAVED = ROOT / "tests/fixtures/saved-format-1"
LEARNS = """
    import collections, re
    class part:
        def __init__(self, key: rteframe.Untracked[str] = "sk-hunter22"):
            self.header, self.word, self.counts, self.memo = f"Bearer {key}", re.compile("[a-z]+"), {}, {}
        def fit(self, pairs, labels):
            for (_, hypothesis), label in zip(pairs, labels):
                for word in self.word.findall(hypothesis.raw):
                    self.counts[word, label] = self.counts.get((word, label), 0) + 1
            self.more = {1: {"a"}, "n": np.float32(0.1), "x": [np.eye(2), np.inf], "c": collections.Counter("aab")}
        def score(self, pairs):
            with Path("calls").open("a") as calls:
                calls.write("." * len(pairs))
            self.memo.update(dict.fromkeys(pairs.texts.raw))
            extra = self.more["n"] + self.more["x"][0].sum() + self.more["c"]["z"] + len(self.more[1] | {"b"})
            return [extra + sum(self.counts.get((w, True), 0) for w in self.word.findall(h.raw)) for _, h in pairs]
"""
IN_PLACE = """
    from sklearn.linear_model import LogisticRegression
    class part:
        def __init__(self):
            self.model = LogisticRegression()
        def fit(self, pairs, labels):
            self.model.fit([[len(h.raw)] for _, h in pairs], labels)
        def score(self, pairs):
            Path("calls").touch()
            return [self.model.coef_[0, 0] * len(h.raw) for _, h in pairs]
"""
OWN_STATE = """
        def get_state(self): return self.model.coef_
        def set_state(self, state): self.model.coef_ = state
"""


def answers(rows):
    return [[row["predicted"], row["confidence"]] for row in rows]


def folder_text(folder):
    return "".join(file.read_bytes().decode("latin-1") for file in Path(folder).iterdir())


def test_every_preset_decides_as_its_run_did_in_another_process_and_folder(wordnet):
    shutil.copytree(DEMO, "data")
    expected, tests = {}, {}
    for preset in PRESETS:
        search = "search" in preset or preset == "melbourne-subvcos-stem"
        train, test = ("search_train", "search_test") if search else ("demo_train.xml", "demo_test.xml")
        system = System(preset=preset, retriever="bm25:k=4" if search else None)
        data = Data(train=Path("data", train), test=DEMO / test, train_limit=20 if "aueb-" in preset else None)
        if "aueb-" in preset:  # A small grid, as selection tunes anew for each of its many groups.
            decider = next(
                spec for kind, spec in rteframe.describe_part(preset).to_json()["parts"] if kind == "decider"
            )
            system = System(preset=preset, decider=f"{decider},c=1,gamma=0.1,folds=2")
        run = rteframe.run(system, data, save_fitted=Path("saved", preset))
        expected[preset], tests[preset] = answers(run.predictions()), str(DEMO / test)
        sentences = {sentence for pair in rteframe.read(DEMO / train) for sentence in pair[:2]}
        assert not any(sentence in folder_text(Path("saved", preset)) for sentence in sentences)
    shutil.rmtree("data")
    Path("saved").rename("moved")
    script = (
        "import json, sys, rteframe\n"
        "tests = json.load(sys.stdin)\n"
        "print(json.dumps({name: list(rteframe.load(name).predict(test)) for name, test in tests.items()}))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], input=json.dumps(tests), cwd="moved", text=True)
    assert {name: answers(rows) for name, rows in json.loads(output).items()} == expected


@pytest.mark.parametrize("folder", sorted(SAVED.glob("*/")), ids=lambda folder: folder.name)
def test_a_system_of_format_1_loads_and_decides_as_it_did(folder):
    expected = json.loads((SAVED / "expected.json").read_text())[folder.name]
    rows = list(rteframe.load(folder).predict(DEMO / expected["test"]))[: len(expected["answers"])]
    assert answers(rows) == [[predicted, pytest.approx(confidence)] for predicted, confidence in expected["answers"]]


def test_the_commands_save_predict_and_test(cli):
    run = cli.json("run", "--preset=lexical", "--save-fitted=saved")
    assert cli.json("predict", TEST, "--fitted=saved") == cli.json("export", run["id"])
    again = cli.json("run", "--fitted=saved", "--test", TEST, "--name=again")
    assert [again[key] for key in ("metrics", "table", "baseline", "train")] == [
        run[key] for key in ("metrics", "table", "baseline", "train")
    ]
    assert cli.json("predict", TEST, "--run=again") == cli.json("export", run["id"])
    assert cli.json("explain", "again", "101")["features"] == cli.json("explain", run["id"], "101")["features"] != {}
    assert "these very pairs" in cli("run", "--fitted=saved", "--test", DEMO / "demo_train.xml").err


def test_with_folds_the_fit_on_all_rows_is_saved(cli):
    cli("run", "--cv=3", "--save-fitted=saved")
    assert cli.json("predict", TEST, "--fitted=saved") == cli.json("predict", TEST, "--data=demo")


def test_a_plugin_that_learns_plain_values_is_saved_with_no_work_and_no_secret(cli):
    plugin(LEARNS)
    run = cli.json("run", *MINE, "--save-fitted=saved")
    assert cli.json("predict", TEST, "--fitted=saved", *MINE[:2]) == cli.json("export", run["id"])
    assert "hunter22" not in folder_text("saved")
    assert next(iter(rteframe.read("demo", side="train"))).text not in folder_text("saved")


def test_a_state_that_holds_a_secret_is_not_saved(cli):
    plugin(LEARNS.replace("self.more =", "self.used = self.header; self.more ="))
    assert "untracked option" in cli("run", *MINE, "--save-fitted=saved", status=2).err


def test_a_scorer_that_cannot_be_saved_says_so_before_it_scores_and_get_state_is_the_way_out(cli):
    plugin(IN_PLACE)
    error = cli("run", *MINE, "--cv=5", "--save-fitted=saved", status=2).err
    assert "model holds a LogisticRegression" in error
    assert "get_state" in error
    assert not Path("calls").exists()
    checks = {check["name"]: check["status"] for check in cli.json("plugins", "check", "mine", *MINE[:2])["checks"]}
    assert checks["save"] == "warning"
    plugin(IN_PLACE + OWN_STATE)
    run = cli.json("run", *MINE, "--save-fitted=saved")
    assert cli.json("predict", TEST, "--fitted=saved", *MINE[:2]) == cli.json("export", run["id"])


def test_the_checks_find_a_state_that_loses_something(cli):
    plugin(IN_PLACE + OWN_STATE.replace("= state", "= state * 2"))
    checks = cli.json("plugins", "check", "mine", *MINE[:2], status=1)["checks"]
    assert [check["name"] for check in checks if check["status"] == "failed"] == ["save"]


def test_a_decider_that_cannot_be_saved_says_so_before_anything_is_scored(cli):
    source = "class part:\n def fit(s, f, l, p): s.cut = object()\n def decide(s, f, p): return f[:, 0], f[:, 0] > 0"
    options = [*MINE, "--plugin", plugin(source, "decider", "odd", "odd.py"), "--decider=odd"]
    plugin(LEARNS)
    assert "cut holds a object" in cli("run", *options, "--save-fitted=saved", status=2).err
    assert not Path("calls").exists()


def test_a_part_that_was_passed_in_checks_pairs_but_is_not_saved():
    fitted = rteframe.fit(lambda text, hypothesis: len(set(text.terms) & set(hypothesis.terms)), "demo")
    assert not fitted.check("Cats sleep.", "Dogs bark.")
    with pytest.raises(rteframe.InputError, match="plugin file"):
        fitted.save("saved")
    assert not Path("saved").exists()


def edit(name, change):
    (file,) = Path("saved").glob(name)
    file.write_bytes(change(file.read_bytes()))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda: edit("system.json", lambda data: data[:-40]), "is damaged"),
        (lambda: edit("system.json", lambda data: data.replace(b'"seed": 0', b'"seed": 1')), "is damaged"),
        (lambda: edit("*.npz", lambda data: data[:-1]), "is damaged"),
        (lambda: next(Path("saved").glob("*.npz")).unlink(), "is damaged"),
        (lambda: shutil.rmtree("saved"), "is no saved system"),
        (lambda: edit("system.json", lambda data: data.replace(b'"format": 2', b'"format": 99')), "Upgrade rteframe"),
        (lambda: plugin("part = len", name="other"), "--plugin"),
        (lambda: plugin(LEARNS + '        version = "2"'), "saved with version 1"),
    ],
)
def test_each_way_of_failing_to_load_has_its_own_error(cli, harm, message):
    plugin(LEARNS + '        version = "1"')
    cli("run", *MINE, "--limit=10", "--save-fitted=saved")
    harm()
    assert message in cli("predict", TEST, "--fitted=saved", *MINE[:2], status=2).err


def test_changed_code_without_a_version_loads_with_a_warning(cli):
    plugin(LEARNS)
    cli("run", *MINE, "--limit=10", "--save-fitted=saved")
    plugin(LEARNS.replace("[extra +", "[1 + extra +"))
    assert "code of scorer 'mine'" in cli("predict", TEST, "--fitted=saved", *MINE[:2]).err


@pytest.mark.parametrize("failing", [1, 2])
def test_a_failed_save_leaves_the_old_folder_whole(monkeypatch, failing):
    rteframe.fit(System("dice", "logistic"), "demo").save("saved")
    before, writes, write_bytes = folder_text("saved"), [], Path.write_bytes

    def full_disk(path, content):
        writes.append(write_bytes(path, content[: 9 if len(writes) + 1 == failing else None]))
        if len(writes) == failing:
            raise OSError(28, "No space left on device")

    fitted = rteframe.fit(System("cosine", "logistic"), "demo")
    with monkeypatch.context() as patch, pytest.raises(rteframe.InputError, match="No space"):  # noqa: PT012
        patch.setattr(Path, "write_bytes", full_disk)
        fitted.save("saved")
    assert folder_text("saved") == before
    fitted.save("saved")
    assert (rteframe.load("saved").name, len(list(Path("saved").iterdir()))) == ("cosine/logistic", 2)


def test_a_folder_of_other_files_is_refused_before_the_work(cli):
    write("mine/system.json", "{}")
    assert "holds other files" in cli("run", "--save-fitted=mine", status=2).err
    assert not stored_runs()


def test_a_users_own_arrays_are_not_taken_for_a_saved_systems(cli):
    cli("run", "--save-fitted", "ours")
    for folder, status in (("ours", 0), ("theirs", 2)):
        own = write(f"{folder}/arrays-train.npz", "mine")
        cli("run", "--save-fitted", folder, status=status)
        assert Path(own).read_text() == "mine"
