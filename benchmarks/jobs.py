"""Jobs that time only their own work, leaving out imports and set-up: `JOB ours|peer ARGUMENTS`."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import rteframe
from benchmarks import generated
from benchmarks.peers import aueb
from benchmarks.peers.data import read
from rteframe.testing import make_pairs

Work = Callable[[], Any]
NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall"


def features(ours: bool, *paths: str) -> Work:
    rows = [row for path in paths for row in read(path)]
    if not ours:
        return lambda: round(sum(value for row in rows for part in aueb.feature_rows(row) for value in part), 4)
    pairs = [rteframe.Pair(*row[:2], meta={"length": row.length}) for row in rows]
    score, system = rteframe.score, rteframe.System(preset="aueb")
    return lambda: round(float(score(pairs, system).values.sum()), 4)


def grid(ours: bool, path: str, *subtasks: str) -> Work:
    from sklearn.model_selection import StratifiedKFold
    from sklearn.preprocessing import minmax_scale

    from rteframe_builtin.deciders.grid_search import C_GRID, GAMMA_GRID, grid_search

    rows = read(path)
    values = minmax_scale(
        rteframe.score(path, ["strings:normaliser=words", "strings:normaliser=porter"]).values, (-1, 1)
    )
    labels, tasks = np.array([row.label for row in rows]), np.array([row.task for row in rows])

    def choose(own: Any) -> list[float]:
        if not ours:
            return list(aueb.tuned(values[own], labels[own]).best_params_.values())
        splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(values[own], labels[own]))
        choice = grid_search(values[own], labels[own], splits, C_GRID, GAMMA_GRID)
        return [choice.c, choice.gamma]

    return lambda: [choose(tasks == task) for task in subtasks]


def long_text(ours: bool, tokens: str) -> Work:
    texts, hypotheses = (generated.sentences(20, 1, int(tokens), int(tokens)), generated.sentences(20, 2, 20, 20))
    pairs = list(zip(texts, hypotheses, strict=True))
    rteframe.score([("warm", "up")], "partial")
    return lambda: len(rteframe.score(pairs, "partial:normaliser=lower").ids)


def index(ours: bool, texts_path: str, queries_path: str) -> Work:
    texts, queries = (Path(path).read_text().splitlines() for path in (texts_path, queries_path))

    def with_ours() -> int:
        sentences = make_pairs(zip(texts, queries * (len(texts) // len(queries)), strict=True))
        return sum(map(len, Bm25Retriever(k=100).retrieve(sentences.texts, sentences.hypotheses[: len(queries)])))

    def with_bm25s() -> int:
        settings = {"stopwords": None, "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
        model = bm25s.BM25(k1=1.2, b=0.75)
        model.index(bm25s.tokenize(texts, **settings), show_progress=False)
        return int(model.retrieve(bm25s.tokenize(queries, **settings), k=100, show_progress=False)[0].size)

    if ours:
        from rteframe_builtin.retrievers.bm25 import Bm25Retriever

        return with_ours
    import bm25s
    import Stemmer

    return with_bm25s


def table(ours: bool, path: str) -> Work:
    read_dataset = rteframe.read
    return lambda: len(read_dataset(path))


def nli(ours: bool, path: str, count: str, precision: str) -> Work:
    """Gives each pair's decision at 0.5. The model is loaded, and has scored a pair, before the clock starts."""
    pairs = [row[:2] for row in read(path)]
    pairs = pairs[:: max(len(pairs) // int(count), 1)]
    if ours:
        scorer, workspace = (
            rteframe.spec("nli", model=NLI_MODEL, precision=precision),
            rteframe.Workspace(cache=False),
        )
        rteframe.score(pairs[:1], scorer, workspace=workspace)
        return lambda: (rteframe.score(pairs, scorer, workspace=workspace).values[:, 0] > 0.5).tolist()
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(NLI_MODEL, model_kwargs={"dtype": precision})
    model.predict(pairs[:1])
    column = model.config.label2id["entailment"]
    return lambda: (model.predict(pairs, apply_softmax=True)[:, column] > 0.5).tolist()


def main(job: str, who: str, *arguments: str) -> None:
    work = globals()[job](who == "ours", *arguments)
    started = time.perf_counter()
    result = work()
    print(json.dumps({"seconds": time.perf_counter() - started, "result": result}))


if __name__ == "__main__":
    main(*sys.argv[1:])
