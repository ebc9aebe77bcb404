"""The hooks. Each takes no arguments and returns `{name: part}`; behaviour lives in the parts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from rteframe import _contracts as contracts

hookspec = pluggy.HookspecMarker("rteframe")
hookimpl = pluggy.HookimplMarker("rteframe")

# mypy: disable-error-code="empty-body"


@hookspec
def rteframe_readers() -> Mapping[str, contracts.ReaderPart]:
    """Readers turn a file or folder into a dataset."""


@hookspec
def rteframe_normalisers() -> Mapping[str, contracts.NormaliserPart]:
    """Normalisers turn a string into terms."""


@hookspec
def rteframe_expanders() -> Mapping[str, contracts.ExpanderPart]:
    """Expanders map a lemma to related terms."""


@hookspec
def rteframe_scorers() -> Mapping[str, contracts.ScorerPart]:
    """Scorers give each pair one number or several."""


@hookspec
def rteframe_deciders() -> Mapping[str, contracts.DeciderPart]:
    """Deciders turn scores into confidences and decisions."""


@hookspec
def rteframe_retrievers() -> Mapping[str, contracts.RetrieverPart]:
    """Retrievers pick the texts worth scoring for each hypothesis."""


@hookspec
def rteframe_metrics() -> Mapping[str, contracts.MetricPart]:
    """Metrics turn a run's answers and the gold into one figure."""


@hookspec
def rteframe_datasets() -> Mapping[str, Any]:
    """Datasets are what `--data` names. Each is a `Benchmark`: a training side and a test side."""


@hookspec
def rteframe_presets() -> Mapping[str, Any]:
    """Presets are named systems. Each is a `System`."""
