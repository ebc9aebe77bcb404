"""What is measured. Each case gives the commands for a scale: 1 is the usual size."""

import functools
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks import generated, learning, released


class Commands(NamedTuple):
    size: str
    ours: list[str]
    peer: list[str] | None = None
    # Neural models and a browser use every core, as they would for a user; all else is held to one.
    one_core: bool = True


def _module(name: str, *arguments: str) -> list[str]:
    return [sys.executable, "-m", name, *arguments]


def _job(size: str, name: str, *arguments: str, peer: bool = True) -> Commands:
    ours, theirs = (_module("benchmarks.jobs", name, who, *arguments) for who in ("ours", "peer"))
    return Commands(size, ours, theirs if peer else None, one_core=name != "nli")


def _run_arguments(sides: list[str], *system: str) -> list[str]:
    return ["run", "--train", sides[0], "--test", sides[1], *system, "--format", "json"]


def _run(sides: list[str], *system: str) -> list[str]:
    return _module("rteframe", *_run_arguments(sides, *system))


def _subvcos_beside_first_release(size: str, folder: Path, sides: list[str]) -> Commands:
    arguments = _run_arguments(sides, "--scorer", "subvcos")
    peer = released.command(folder, "rteframe", *arguments, "--store", str(folder / "store-0.1.0"))
    return Commands(size, _module("rteframe", *arguments), peer)


def help_screen(folder: Path, scale: int) -> Commands | None:
    return (
        None
        if scale > 1
        else Commands("", _module("rteframe", "--help"), _module("benchmarks.peers.bare_typer", "--help"))
    )


def _on_rte3(scorer: str) -> Callable[[Path, int], Commands]:
    def case(folder: Path, scale: int) -> Commands:
        sides = generated.rte3(folder, scale)
        peer = _module("benchmarks.peers.tfidf", scorer, *sides)
        return Commands(f"{1600 * scale:,} pairs", _run(sides, "--scorer", scorer), peer)

    return case


def aueb(folder: Path, scale: int) -> Commands:
    # Only the test side grows: tuning an SVM costs at least the square of its rows, which `grid` shows.
    sides = [generated.rte3(folder, 1)[0], generated.rte3(folder, 2 * scale - 1)[1]]
    peer = _module("benchmarks.peers.aueb", *sides)
    return Commands(f"{1600 * scale:,} pairs", _run(sides, "--preset", "aueb"), peer)


def grid(folder: Path, scale: int) -> Commands:
    subtasks = ["IE", "IR", "QA", "SUM"] if scale == 1 else ["QA"]
    return _job(f"{len(subtasks)} x {200 * scale:,} rows", "grid", generated.rte3(folder, scale)[0], *subtasks)


def svm_three(folder: Path, scale: int) -> Commands:
    job = ("benchmarks.svm_classes", str(40 * scale), "3")
    return Commands(f"{40 * scale:,} rows", _module(*job), released.command(folder, *job, release="0.2.0"))


def svm_three_two(folder: Path, scale: int) -> Commands:
    three, two = (_module("benchmarks.svm_classes", str(40 * scale), classes) for classes in "32")
    return Commands(f"{40 * scale:,} rows", three, two)


def contractnli(folder: Path, scale: int) -> Commands:
    sides = generated.contractnli(folder, scale)
    peer = _module("benchmarks.peers.tfidf", "subvcos", *sides)
    return Commands(f"{257_771 * scale:,} pairs", _run(sides, "--scorer", "subvcos"), peer)


def contractnli_released(folder: Path, scale: int) -> Commands:
    return _subvcos_beside_first_release(f"{257_771 * scale:,} pairs", folder, generated.contractnli(folder, scale))


def index(folder: Path, scale: int) -> Commands:
    files = generated.lines(folder, 100_000 * scale, 1), generated.lines(folder, 1_000, 2, 5, 15)
    return _job(f"{100_000 * scale:,} texts", "index", *files)


def many_pairs(folder: Path, scale: int) -> Commands:
    top = generated.beir(folder, 10_000 * scale, 100)
    return _subvcos_beside_first_release(f"2 x {1_000_000 * scale:,} pairs", folder, [top, top])


def self_search(folder: Path, scale: int) -> Commands:
    questions = generated.lines(folder, 20_000 * scale, 4, 5, 15)
    options = ["--self", "--mutual", "--top", "5", "--min-score", "0.5", "--output", str(folder / "found.csv")]
    peer = _module("benchmarks.peers.topn", questions, str(folder / "found-by-peer.csv"))
    return Commands(f"{20_000 * scale:,} questions", _module("rteframe", "search", questions, *options), peer)


@functools.cache
def _saved_lexical(folder: Path) -> str:
    run = _module("rteframe", "run", "--data", "rte3", "--preset", "lexical", "--save-fitted", str(folder / "lexical"))
    subprocess.run(run, check=True, capture_output=True)
    return run[-1]


def check(folder: Path, scale: int) -> Commands | None:
    ours = _module("benchmarks.checking", "check", _saved_lexical(folder), "50")
    return (
        None
        if scale > 1
        else Commands("50 calls", ours, released.command(folder, "benchmarks.checking", "refit", "50"))
    )


def check_memory(folder: Path, scale: int) -> Commands:
    ours = _module("benchmarks.checking", "novel", _saved_lexical(folder), str(10_000 * scale))
    return Commands(f"{10_000 * scale:,} calls", ours)


def log_memory(folder: Path, scale: int) -> Commands:
    """The peer cuts answers into other claims, so only the cost is compared."""
    checker = ["--scorer", "claims", "--decider", "threshold:value=0.5", "--train", generated.table(folder, 200)]
    arguments = ["predict", generated.ragtruth_log(folder, 10_000 * scale), *checker]
    ours = _module("rteframe", *arguments, "--output", str(folder / "checked.jsonl"))
    peer = released.command(folder, "rteframe", *arguments, "--output", str(folder / "by-peer.jsonl"), release="0.2.0")
    return Commands(f"{10_000 * scale:,} answers", ours, peer)


def many_columns(folder: Path, scale: int) -> Commands:
    table = generated.table(folder, 20, more_columns=5_000 * scale)
    options = ["--fitted", _saved_lexical(folder), "--output", str(folder / "labelled.csv")]
    return Commands(f"{5_000 * scale:,} columns", _module("rteframe", "predict", table, *options))


def many_groups(folder: Path, scale: int) -> Commands:
    # Only the groups grow: each fold learns again from nearly all rows, so the job is groups times rows.
    table = generated.table(folder, 2_000, groups=50 * scale)
    options = ["--cv", "group", "--scorer", "subvcos"]
    return Commands(f"{50 * scale} groups", _module("rteframe", "run", "--train", table, *options))


def leaderboard(folder: Path, scale: int) -> Commands:
    """The peer cannot open today's runs, so each ranks a store that it filled itself."""
    train, test = generated.contractnli(folder, 1)
    sweep = ["sweep", "--train", train, "--test", test]
    sweep += [f"--scorer=bm25:k1={number / (10 * scale)}" for number in range(20 * scale)]
    ours, theirs = (["--store", str(folder / f"board-{scale}-{whose}")] for whose in ("ours", "peer"))
    for command in (_module("rteframe", *sweep, *ours), released.command(folder, "rteframe", *sweep, *theirs)):
        if command:
            subprocess.run(command, check=True, capture_output=True)
    peer = released.command(folder, "rteframe", "leaderboard", *theirs)
    return Commands(f"{20 * scale} runs", _module("rteframe", "leaderboard", *ours), peer)


def import_folder(folder: Path, scale: int) -> Commands:
    pairs = 1000 * scale
    entries = folder / f"entries-{scale}"
    entries.mkdir(exist_ok=True)
    for entry in range(30):
        rows = [f"{number + 1},{'yes' if number % (entry + 3) else 'no'}" for number in range(pairs)]
        (entries / f"team-{entry}.csv").write_text("\n".join(["id,predicted", *rows]))
    store = ["--store", str(folder / f"imported-{scale}")]
    command = _module("rteframe", "import", str(entries), "--test", generated.table(folder, pairs), *store)
    return Commands(f"30 files of {pairs:,} pairs", command)


def copies(folder: Path, scale: int) -> Commands:
    """A leaderboard of two runs, of which one was tested on the same rows in reverse."""
    pairs = 20_000 * scale
    table = Path(generated.table(folder, pairs))
    header, *rows = table.read_text().splitlines()
    backwards = folder / f"backwards-{scale}.csv"
    backwards.write_text("\n".join([header, *reversed(rows)]))
    store = ["--store", str(folder / f"copies-{scale}")]
    for test in (table, backwards):
        system = ["--scorer", "dice", "--decider", "threshold:value=0.1", "--name", test.stem]
        run = _module("rteframe", "run", "--test", str(test), *system, *store)
        subprocess.run(run, check=True, capture_output=True)
    return Commands(f"2 x {pairs:,} pairs", _module("rteframe", "leaderboard", *store))


@functools.cache
def _page(folder: Path, scale: int) -> tuple[str, list[str]]:
    """The size of a page of 10 runs, or of 300 at ten times the scale; and the command that writes it."""
    runs, page = 10 if scale == 1 else 30 * scale, folder / f"page-{scale}.html"
    store = ["--store", str(folder / f"page-{scale}")]
    scorers = [f"--scorer=bm25:k1={3 * number / runs}" for number in range(runs)]
    build = _module("rteframe", "leaderboard", *store, "--output", str(page))
    for command in (_module("rteframe", "sweep", "--data", "rte3", *scorers, *store), build):
        subprocess.run(command, check=True, capture_output=True)
    return f"{runs} runs, {page.stat().st_size / 1e6:.2f} MB", build


def page_build(folder: Path, scale: int) -> Commands:
    return Commands(*_page(folder, scale))


def page_open(folder: Path, scale: int) -> Commands:
    size, build = _page(folder, scale)
    return Commands(size, _module("benchmarks.page", "errors", build[-1]))


@functools.cache
def _audit_page(folder: Path, scale: int) -> tuple[str, str]:
    """The size of an audit's page, and its file. At ten times the scale, the log is past the page's limit."""
    page = folder / f"audit-{scale}.html"
    checker = ["--preset", "grounded-lexical"]
    log = generated.answer_log(folder, 5_000 * scale)
    subprocess.run(_module("rteframe", "audit", log, *checker, "--output", str(page)), check=True, capture_output=True)
    return f"{5_000 * scale:,} answers, {page.stat().st_size / 1e6:.0f} MB", str(page)


def _on_audit_page(job: str) -> Callable[[Path, int], Commands]:
    def case(folder: Path, scale: int) -> Commands:
        size, page = _audit_page(folder, scale)
        return Commands(size, _module("benchmarks.page", job, page), one_core=False)

    return case


def _nli(precision: str) -> Callable[[Path, int], Commands]:
    return lambda folder, scale: _job(
        f"{400 * scale:,} pairs", "nli", generated.rte3(folder, scale)[0], str(400 * scale), precision
    )


def nli_mixed(folder: Path, scale: int) -> Commands:
    job = ("benchmarks.mixed_lengths", str(128 * scale))
    peer = released.command(folder, *job, release="0.2.0")
    return Commands(f"{128 * scale:,} pairs", _module(*job), peer, one_core=False)


def _grounded(kind: str, count: int) -> Callable[[Path, int], Commands]:
    def case(folder: Path, scale: int) -> Commands:
        job = ("benchmarks.grounded_speed", "log", kind, str(count * scale))
        peer = released.command(folder, *job, release="0.2.0")
        return Commands(f"{count * scale} answers", _module(*job), peer, one_core=False)

    return case


def judge(folder: Path, scale: int) -> Commands | None:
    """The peer is the same run with one request at a time, which mostly waits, so there is no larger size."""
    many, one = (_module("benchmarks.judge", width, generated.rte3(folder, 1)[1]) for width in ("16", "1"))
    return None if scale > 1 else Commands("800 pairs", many, one, one_core=False)


# At ten times the size, each of these takes minutes.
LONG = {
    "answers-open",
    "answers-search",
    "learned-search",
    "aueb",
    "features",
    "grid",
    "check-memory",
    "log-memory",
    "nli",
    "nli-bfloat16",
    "nli-mixed",
    "grounded",
    "grounded-data",
}
CASES: dict[str, Callable[[Path, int], Commands | None]] = {
    "help": help_screen,
    "subvcos": _on_rte3("subvcos"),
    "wordnet": _on_rte3("wordnet"),
    "aueb": aueb,
    "features": lambda folder, scale: _job(f"{1600 * scale:,} pairs", "features", *generated.rte3(folder, scale)),
    "grid": grid,
    "svm-three": svm_three,
    "svm-three-two": svm_three_two,
    "long-text": lambda folder, scale: _job(
        f"20 x {2000 * scale:,} tokens", "long_text", str(2000 * scale), peer=False
    ),
    "contractnli": contractnli,
    "contractnli-0.1.0": contractnli_released,
    "learned": lambda folder, scale: Commands(
        f"{9_427 * scale:,} pairs", _run(learning.sick(folder, scale), "--preset", "learned", "--classes", "3")
    ),
    "learned-search": lambda folder, scale: Commands(
        f"{257_771 * scale:,} pairs", _run(generated.contractnli(folder, scale), "--preset", "learned-search")
    ),
    "index": index,
    "many-pairs": many_pairs,
    "self-search": self_search,
    "table": lambda folder, scale: _job(
        f"{50_000 * scale:,} rows", "table", generated.table(folder, 50_000 * scale), peer=False
    ),
    "many-columns": many_columns,
    "many-groups": many_groups,
    "check": check,
    "check-memory": check_memory,
    "log-memory": log_memory,
    "leaderboard": leaderboard,
    "import-folder": import_folder,
    "copies": copies,
    "page-build": page_build,
    "page-open": page_open,
    "answers-open": _on_audit_page("answers"),
    "answers-search": _on_audit_page("search"),
    "judge": judge,
    "nli": _nli("float32"),
    "nli-bfloat16": _nli("bfloat16"),
    "nli-mixed": nli_mixed,
    "grounded": _grounded("text", 24),
    "grounded-data": _grounded("data", 3),
    "evidence": lambda folder, scale: Commands(
        f"35 texts x {scale}", _module("benchmarks.claims", "picking", str(scale))
    ),
}
