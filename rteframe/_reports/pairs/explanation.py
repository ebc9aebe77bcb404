"""One pair in detail: its marked words, its decision, its features and what the scorers say of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import field, frozen

from rteframe._analysis.pair_rows import pair_rows
from rteframe._analysis.titles import table_title
from rteframe._base.arrays import Ints, find_sorted
from rteframe._contracts import Explanation
from rteframe._parts.factory import NormaliserView
from rteframe._reports.blocks import Block, Marked, Sheet, number
from rteframe._reports.pairs.claims import claim_sheet
from rteframe._reports.pairs.marking import Marker
from rteframe._reports.report import Report
from rteframe._store.result import Result


@frozen(kw_only=True)
class Workings:
    """What could be found out about a pair beyond what its run stored."""

    threshold: float | None
    features: Mapping[str, float] = field(factory=dict)
    # What each scorer says, by its spec.
    explanations: Mapping[str, Explanation] = field(factory=dict)
    # The normaliser whose terms the scorers read, if they read any.
    view: NormaliserView | None = None
    notes: Sequence[str] = ()


def _legend(view: NormaliserView) -> Marked:
    lead = f"Marks, by the normaliser {view.part.label}: "
    return Marked(
        [(lead, "plain"), ("matched", "matched"), (", ", "plain"), ("expanded", "expanded"), (", unmatched.", "plain")]
    )


class PairExplanation(Report):
    def __init__(self, run: Result, position: Ints, workings: Workings) -> None:
        decisions = run.decisions
        self._record = run.record
        self._workings = workings
        self._row = next(pair_rows(decisions, position))
        self._marker = Marker(workings.view) if workings.view else None
        self._claims = None if decisions.findings is None else decisions.claims_at(int(position[0]))
        self._was_scored = bool(find_sorted(decisions.positions, position)[1][0])
        self._said = {label: each.note for label, each in workings.explanations.items() if each.note}
        self._notes = list(workings.notes)
        if not self._was_scored:
            self._notes.append("This pair was not scored, so it counts as a no.")

    def _marked(self) -> tuple[Marked, Marked]:
        text, hypothesis = self._row["text"], self._row["hypothesis"]
        if self._marker is None:
            return Marked([(text, "plain")]), Marked([(hypothesis, "plain")])
        links = [link for each in self._workings.explanations.values() for link in each.expanded]
        return (
            self._marker.mark(text, hypothesis, {in_text for in_text, _ in links}),
            self._marker.mark(hypothesis, text, {in_hypothesis for _, in_hypothesis in links}),
        )

    def _json(self) -> dict[str, Any]:
        _, hypothesis = self._marked()
        unmarked = hypothesis.words("plain") if self._marker else []
        described = self._row | {
            "threshold": self._workings.threshold,
            "matched": hypothesis.words("matched"),
            "expanded": hypothesis.words("expanded"),
            "unmatched": [word for word in unmarked if any(map(str.isalnum, word))],
            "features": dict(self._workings.features),
            "explanations": self._said,
            "notes": self._notes,
        }
        if self._claims is not None:
            described["claims"] = self._claims
        return described

    def _decision_sheet(self) -> Sheet:
        row = self._row
        text, hypothesis = self._marked()
        lines: list[list[Any]] = [
            ["text", text],
            ["hypothesis", hypothesis],
            ["gold", number(row.get("gold_class", row["gold"]))],
            ["predicted", number(row.get("predicted_class", row["predicted"]))],
        ]
        for name, value in (("confidence", row["confidence"]), ("threshold", self._workings.threshold)):
            if value is not None:
                lines.append([name, number(value)])
        title = f"Pair {row['id']} ({row['group']}) of {table_title(self._record)}, under {self._record.name}"
        return Sheet(title, ["", ""], lines, prose=(0, 1))

    def _blocks(self) -> Sequence[Block]:
        workings = self._workings
        blocks: list[Block] = [self._decision_sheet()]
        if workings.view:
            blocks.append(_legend(workings.view))
        if self._claims is not None and self._was_scored:
            blocks.append(claim_sheet("Claims, each with its evidence, best first", self._claims, self._marker))
        if workings.features:
            values = [[name, f"{value:.4f}"] for name, value in workings.features.items()]
            blocks.append(Sheet("", ["feature", "value"], values))
        blocks += [f"{label}: {note}" for label, note in self._said.items()]
        return [*blocks, *self._notes]
