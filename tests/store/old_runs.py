"""Runs as earlier releases stored them."""

import json
from pathlib import Path

from rteframe import __version__
from tests.support import ROOT

FIXTURES = ROOT / "tests/fixtures"


def without_zero_figures(run):
    """Those releases wrote 0 for an undefined figure. The tests of the migrations check which zeros become null."""

    def nonzero(figures):
        return {key: value for key, value in figures.items() if value != 0}

    groups = {group: nonzero(figures) for group, figures in run["groups"].items()}
    return run | {"metrics": nonzero(run["metrics"]), "groups": groups}


def as_released(run_id, release, **changes):
    """Rewrite a new run in the default store with only the keys and files that a release stored."""
    folder = Path(".rteframe/runs", run_id)
    stored = json.loads((folder / "run.json").read_text())
    model = json.loads(next((FIXTURES / f"released-{release}/store/runs").glob("*/run.json")).read_text())
    stored |= {"format": 1, "cache_is_timed": True, "scored_without_ranking": False}
    stored["signature"] = stored["signature"].replace(__version__, release)
    for name in ["folds.npy", *(["columns.json.gz"] if release == "0.1.0" else [])]:
        stored["checksums"].pop(name, None)
        (folder / name).unlink(missing_ok=True)
    (folder / "run.json").write_text(json.dumps({key: stored[key] for key in model} | changes))
    return folder
