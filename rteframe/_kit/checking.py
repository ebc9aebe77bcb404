"""Running the checks that fit a part."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rteframe._api.workspace import Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, redact, warn
from rteframe._kit.decider_checks import DeciderChecks
from rteframe._kit.metric_checks import MetricChecks
from rteframe._kit.reader_checks import ReaderChecks
from rteframe._kit.retriever_checks import RetrieverChecks
from rteframe._kit.scorer_checks import ScorerChecks
from rteframe._kit.suite import CheckResult, Suite
from rteframe._kit.term_checks import TermChecks
from rteframe._parts.entry import Kind
from rteframe._parts.factory import Factory
from rteframe._parts.spec import parse_spec
from rteframe._reports.blocks import Block, Sheet
from rteframe._reports.report import Report


class CheckReport(Report):
    """`results` has each check's `name`, `status` (passed, failed, warning or skipped) and `message`."""

    def __init__(self, part: str, results: Sequence[CheckResult]) -> None:
        self._part = part
        self.results = [result._replace(message=redact(result.message)) for result in results]

    @property
    def failed(self) -> list[str]:
        """The names of the checks that failed."""
        return [result.name for result in self.results if result.status == "failed"]

    @property
    def passed(self) -> bool:
        return not self.failed

    def _json(self) -> dict[str, Any]:
        return {"part": self._part, "passed": self.passed, "checks": self._records()}

    def _records(self) -> list[dict[str, Any]]:
        return [result._asdict() for result in self.results]

    def _blocks(self) -> Sequence[Block]:
        verdict = "It keeps the contract." if self.passed else f"{counted(len(self.failed), 'check')} failed."
        return [Sheet(self._part, ["check", "result", ""], self.results, prose=(2,)), verdict]


def _suite(kind: Kind, given: Any, factory: Factory, sample: Path | None) -> Suite:
    if kind in ("dataset", "preset"):
        raise InputError(f"a {kind} has no checks of its own. Try it with `rteframe run`.")
    part = factory.part(kind, given)
    match kind:
        case "scorer":
            return ScorerChecks(part)
        case "retriever":
            return RetrieverChecks(part)
        case "metric":
            return MetricChecks(part)
        case "decider":
            return DeciderChecks(part, factory.view())
        case "reader":
            return ReaderChecks(part, sample)
        case "normaliser" | "expander":
            return TermChecks(part)


def check(
    part: Any, kind: Kind | None = None, *, sample: str | Path | None = None, workspace: Workspace | None = None
) -> CheckReport:
    """Check a part against its contract. It is a spec, or a function, class or object of `kind`.

    Without `kind`, a spec's name tells the kind, and anything else is a scorer.
    `sample` is a file for a reader to read.
    """
    factory = context_of(workspace).factory()
    if kind is None:
        kind = factory.registry.find(parse_spec(part).name).kind if isinstance(part, str) else "scorer"
    suite = _suite(kind, part, factory, Path(sample) if sample else None)
    return CheckReport(f"{kind}/{suite.part.label}", list(suite.run()))


def assert_conforms(
    part: Any, kind: Kind | None = None, *, sample: str | Path | None = None, workspace: Workspace | None = None
) -> None:
    """`check`, for a test: it raises AssertionError with every failure, and logs the warnings."""
    __tracebackhide__ = True
    report = check(part, kind, sample=sample, workspace=workspace)
    for result in report.results:
        if result.status == "warning":
            warn(result.message)
    failures = [f"{result.name}: {result.message}" for result in report.results if result.status == "failed"]
    if failures:
        raise AssertionError("\n".join(failures))
