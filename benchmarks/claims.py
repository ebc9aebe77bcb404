"""Picking evidence, on WiCE. A job prints its seconds of CPU and its result: `JOB ARGUMENT...`."""

import json
import sys
import time
from typing import Any

import rteframe
from benchmarks.answer_data import sample_rows

_WARM_UP = [("The ferry left at noon.", "The ferry left.")]


def _wice() -> list[dict[str, Any]]:
    return sample_rows("wice/test.jsonl")


def _timed(system: Any, pairs: list[tuple[Any, str]]) -> tuple[float, list[dict[str, Any]]]:
    """With no cache, and with the model loaded."""
    fitted = rteframe.fit(system, workspace=rteframe.Workspace(cache=False))
    fitted.predict(_WARM_UP)
    started = time.process_time()
    rows = list(fitted.predict(pairs))
    return time.process_time() - started, rows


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
