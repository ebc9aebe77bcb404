"""`nli` on inputs of mixed length, as claims are: `COUNT`. It prints its seconds, and each decision at 0.5."""

import json
import sys
import time

import rteframe
from benchmarks.answer_data import sample_rows

_SCORER = "nli:model=cross-encoder/nli-deberta-v3-xsmall"
_SENTENCES = 6


def _passage(sentences: list[str], claim: str) -> str:
    """The sentences that share most words with the claim, in their order."""
    words = set(claim.lower().split())
    best = sorted(sentences, key=lambda sentence: -len(words.intersection(sentence.lower().split())))[:_SENTENCES]
    return " ".join(sorted(best, key=sentences.index))


def claims_with_passages(count: int) -> list[tuple[str, str]]:
    """WiCE's claims. Past the last, they come again with a number, so that no pair repeats."""
    records = sample_rows("wice/test.jsonl")
    pairs = []
    for number in range(count):
        repeat, place = divmod(number, len(records))
        record = records[place]
        claim = f"{record['claim']} {repeat}" if repeat else record["claim"]
        pairs.append((_passage(record["evidence"], claim), claim))
    return pairs


def main(count: str) -> None:
    pairs = claims_with_passages(int(count))
    workspace = rteframe.Workspace(cache=False)
    rteframe.score(pairs[:1], _SCORER, workspace=workspace)  # This loads the model.
    started = time.perf_counter()
    scores = rteframe.score(pairs, _SCORER, workspace=workspace).values[:, 0]
    print(json.dumps({"seconds": time.perf_counter() - started, "result": (scores > 0.5).tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
