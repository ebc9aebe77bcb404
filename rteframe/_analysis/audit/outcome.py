"""All that an audit found: each log's figures, and for two logs their difference."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from attrs import frozen

from rteframe._analysis.audit.difference import Difference, Matched, match
from rteframe._analysis.audit.log import AuditedLog


@frozen(eq=False, slots=False)
class Outcome:
    checker: str
    logs: Sequence[AuditedLog]
    # "questions" or "documents", where some are shared too widely to relate answers.
    passed_over: Sequence[str] = ()
    # The warnings that were given while the logs were read and scored.
    warnings: Sequence[str] = ()

    @cached_property
    def matched(self) -> Matched | None:
        if len(self.logs) < 2:
            return None
        first, second = self.logs
        questions = [log.pairing[log.decisions.positions] for log in self.logs]
        return match(first.observations, second.observations, *questions)

    @cached_property
    def flagged_difference(self) -> Difference | None:
        return self.matched.difference("flagged_rate") if self.matched else None

    @cached_property
    def difference(self) -> Difference | None:
        """That of the corrected rates where both logs have one, and else that of the flagged rates."""
        corrected = self.matched.difference("unsupported_rate") if self.matched else None
        return corrected or self.flagged_difference
