"""Claims against documents, on WiCE. A job prints its seconds of CPU and its result: `JOB ARGUMENT...`."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

import rteframe

_WARM_UP = [("The ferry left at noon.", "The ferry left.")]


def _wice() -> list[dict[str, Any]]:
    lines = Path(os.environ["RTEFRAME_SAMPLES"], "wice/test.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))


def _timed(system: Any, pairs: list[tuple[Any, str]]) -> tuple[float, list[dict[str, Any]]]:
    """With no cache, and with the model loaded."""
    fitted = rteframe.fit(system, workspace=rteframe.Workspace(cache=False))
    fitted.predict(_WARM_UP)
    started = time.process_time()
    rows = list(fitted.predict(pairs))
    return time.process_time() - started, rows


def against_windows(who: str, size: str, precision: str) -> dict[str, Any]:
    """`claims` over `nli`, or `nli` in windows, on evenly spaced test pairs. The result is the AUC."""
    from sklearn.metrics import balanced_accuracy_score, roc_auc_score

    records = _wice()
    records = [records[at * len(records) // int(size)] for at in range(int(size))]
    model = rteframe.spec("nli", precision=precision)
    system = rteframe.System(rteframe.spec("claims", scorer=model) if who == "ours" else model, "threshold:value=0.5")
    seconds, rows = _timed(system, [(each["evidence"], each["claim"]) for each in records])
    gold = [each["label"] == "supported" for each in records]
    return {
        "seconds": seconds,
        "result": roc_auc_score(gold, [row["confidence"] for row in rows]),
        "balanced_accuracy": balanced_accuracy_score(gold, [row["predicted"] for row in rows]),
    }


def _picking_only() -> rteframe.System:
    return rteframe.System(rteframe.spec("claims", scorer=lambda text, claim: 0), "threshold:value=0.5")


def picking(scale: str) -> dict[str, Any]:
    """Each of 35 claims against its own document, run together with the next ones up to `scale` times the length."""
    records, pairs = _wice(), []
    for at in range(0, 350, 10):
        wanted = int(scale) * len(" ".join(records[at]["evidence"]))
        following = " ".join(" ".join(each["evidence"]) for each in [*records[at:], *records[:at]])
        pairs.append((following[:wanted], records[at]["claim"]))
    return {"seconds": _timed(_picking_only(), pairs)[0]}


def gold_evidence() -> dict[str, Any]:
    """Of the supported claims: the share whose first pick is gold evidence, and whose picks hold a whole gold set."""
    records = [each for each in _wice() if each["label"] == "supported"]
    first = whole = 0
    rows = _timed(_picking_only(), [(each["evidence"], each["claim"]) for each in records])[1]
    for record, row in zip(records, rows, strict=True):
        picks = [each["document"] for claim in row["claims"] for each in claim["evidence"]]
        sets = [set(each) for each in record["supporting_sentences"] if each]
        first += any(picks[0] in each for each in sets)
        whole += any(each <= set(picks) for each in sets)
    return {"claims": len(records), "first": first / len(records), "whole": whole / len(records)}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
