"""Evaluate and compare textual entailment systems. This module is the public API."""

import importlib
from typing import TYPE_CHECKING

from rteframe._version import __version__ as __version__

if TYPE_CHECKING:
    from rteframe._base.errors import InputError as InputError
    from rteframe._base.errors import PluginError as PluginError
    from rteframe._base.errors import ResourceError as ResourceError
    from rteframe._base.errors import RteframeError as RteframeError
    from rteframe._base.messages import warn as warn
    from rteframe._contracts import Decider as Decider
    from rteframe._contracts import Expander as Expander
    from rteframe._contracts import Explanation as Explanation
    from rteframe._contracts import Normaliser as Normaliser
    from rteframe._contracts import PairScorer as PairScorer
    from rteframe._contracts import Reader as Reader
    from rteframe._contracts import Resource as Resource
    from rteframe._contracts import Retriever as Retriever
    from rteframe._contracts import Scorer as Scorer
    from rteframe._data.building import Pair as Pair
    from rteframe._data.building import Topic as Topic
    from rteframe._data.dataset import Dataset as Dataset
    from rteframe._data.pairs import Features as Features
    from rteframe._data.pairs import Pairs as Pairs
    from rteframe._data.sentences import Sentence as Sentence
    from rteframe._data.sentences import Sentences as Sentences
    from rteframe._engine.sources import Benchmark as Benchmark
    from rteframe._engine.sources import Data as Data
    from rteframe._engine.sources import Published as Published
    from rteframe._engine.system import System as System
    from rteframe._engine.workers import parallel_map as parallel_map
    from rteframe._parts.options import Untracked as Untracked
    from rteframe._parts.spec import spec as spec
    from rteframe._reports.report import Report as Report
    from rteframe._results.comparison import Comparison as Comparison
    from rteframe._results.leaderboard import Leaderboard as Leaderboard
    from rteframe._results.predictions import Predictions as Predictions
    from rteframe._results.run import Run as Run
    from rteframe._tasks.catalogue import describe_part as describe_part
    from rteframe._tasks.catalogue import list_parts as list_parts
    from rteframe._tasks.comparing import compare as compare
    from rteframe._tasks.comparing import leaderboard as leaderboard
    from rteframe._tasks.datasets import describe_data as describe_data
    from rteframe._tasks.datasets import fetch as fetch
    from rteframe._tasks.datasets import list_data as list_data
    from rteframe._tasks.datasets import read as read
    from rteframe._tasks.experiment import grid as grid
    from rteframe._tasks.explaining import explain as explain
    from rteframe._tasks.importing import import_run as import_run
    from rteframe._tasks.matches import Matches as Matches
    from rteframe._tasks.predicting import predict as predict
    from rteframe._tasks.running import run as run
    from rteframe._tasks.scoring import Scores as Scores
    from rteframe._tasks.scoring import score as score
    from rteframe._tasks.searching import search as search
    from rteframe._tasks.sweeping import sweep as sweep
    from rteframe._tasks.workspace import Workspace as Workspace
    from rteframe.hookspecs import hookimpl as hookimpl

# Each name is imported on first use, so that `rteframe --help` loads none of this.
_EXPORTS = {
    "_base.errors": "InputError PluginError ResourceError RteframeError",
    "_base.messages": "warn",
    "_contracts": "Decider Expander Explanation Normaliser PairScorer Reader Resource Retriever Scorer",
    "_data.building": "Pair Topic",
    "_data.dataset": "Dataset",
    "_data.pairs": "Features Pairs",
    "_data.sentences": "Sentence Sentences",
    "_engine.sources": "Benchmark Data Published",
    "_engine.system": "System",
    "_engine.workers": "parallel_map",
    "_parts.options": "Untracked",
    "_parts.spec": "spec",
    "_reports.report": "Report",
    "_results.comparison": "Comparison",
    "_results.leaderboard": "Leaderboard",
    "_results.predictions": "Predictions",
    "_results.run": "Run",
    "_tasks.catalogue": "describe_part list_parts",
    "_tasks.comparing": "compare leaderboard",
    "_tasks.datasets": "describe_data fetch list_data read",
    "_tasks.experiment": "grid",
    "_tasks.explaining": "explain",
    "_tasks.importing": "import_run",
    "_tasks.matches": "Matches",
    "_tasks.predicting": "predict",
    "_tasks.running": "run",
    "_tasks.scoring": "Scores score",
    "_tasks.searching": "search",
    "_tasks.sweeping": "sweep",
    "_tasks.workspace": "Workspace",
    "hookspecs": "hookimpl",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'rteframe' has no attribute {name!r}")
        globals()[name] = value = getattr(importlib.import_module(f"rteframe.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
