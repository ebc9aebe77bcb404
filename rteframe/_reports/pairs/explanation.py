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
from rteframe._reports.blocks import Block, Cell, Marked, Sheet, number
from rteframe._reports.pairs.claims import claim_sheet
from rteframe._reports.pairs.marking import Marker
from rteframe._reports.pairs.page.packing import documents_of
from rteframe._reports.pairs.page.single import pair_page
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
        self._decisions = decisions
        self._position = position
        # The pair's `claims` and `skipped`, where the run has such.
        self._parts = {}
        if decisions.findings is not None:
            at = int(position[0])
            self._parts = {"claims": decisions.claims_at(at), "skipped": decisions.skipped_at(at)}
        self._was_scored = bool(find_sorted(decisions.positions, position)[1][0])
        self._said = {label: each.note for label, each in workings.explanations.items() if each.note}
        self._notes = list(workings.notes)
        if not self._was_scored:
            self._notes.append("This pair was not scored, so it counts as a no.")

    def _marked_hypothesis(self) -> Marked:
        expanded = {in_hypothesis for _, in_hypothesis in self._expansions()}
        return self._marked(self._row["hypothesis"], self._row["text"], expanded)

    def _marked_text(self, text: str) -> Marked:
        """The pair's text, or one of its documents."""
        return self._marked(text, self._row["hypothesis"], {in_text for in_text, _ in self._expansions()})

    def _marked(self, sentence: str, other: str, expanded: set[str]) -> Marked:
        return self._marker.mark(sentence, other, expanded) if self._marker else Marked([(sentence, "plain")])

    def _expansions(self) -> list[tuple[str, str]]:
        return [link for each in self._workings.explanations.values() for link in each.expanded]

    def _json(self) -> dict[str, Any]:
        hypothesis = self._marked_hypothesis()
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
        return described | self._parts

    @property
    def _title(self) -> str:
        row = self._row
        return f"Pair {row['id']} ({row['group']}) of {table_title(self._record)}, under {self._record.name}"

    def _decision(self) -> dict[str, str]:
        row = self._row
        decision = {
            "gold": number(row.get("gold_class", row["gold"])),
            "predicted": number(row.get("predicted_class", row["predicted"])),
        }
        for name, value in (("confidence", row["confidence"]), ("threshold", self._workings.threshold)):
            if value is not None:
                decision[name] = number(value)
        return decision

    def _decision_sheet(self) -> Sheet:
        lines: list[list[Cell]] = []
        if self._row.get("question"):
            lines.append(["question", self._row["question"]])
        lines += [["text", self._marked_text(self._row["text"])], ["hypothesis", self._marked_hypothesis()]]
        lines += [[name, value] for name, value in self._decision().items()]
        return Sheet(self._title, ["", ""], lines, prose=(0, 1))

    def _workings_blocks(self) -> list[Block]:
        blocks: list[Block] = []
        if self._workings.features:
            values = [[name, f"{value:.4f}"] for name, value in self._workings.features.items()]
            blocks.append(Sheet("", ["feature", "value"], values))
        blocks += [f"{label}: {note}" for label, note in self._said.items()]
        return [*blocks, *self._notes]

    def _blocks(self) -> Sequence[Block]:
        blocks: list[Block] = [self._decision_sheet()]
        if self._workings.view:
            blocks.append(_legend(self._workings.view))
        if self._parts and self._was_scored:
            title = "Claims, each with its evidence, best first"
            blocks.append(claim_sheet(title, self._row | self._parts, self._marker))
        return blocks + self._workings_blocks()

    def _page(self) -> str:
        blocks = self._workings_blocks()
        marked = []
        # Where there are claims, the page marks those and their evidence instead of single words.
        if self._workings.view and not self._parts:
            marked = [self._marked_hypothesis(), *map(self._marked_text, documents_of(self._row["text"]))]
            blocks.insert(0, _legend(self._workings.view))
        return pair_page(self._title, self._decisions, self._position, marked, self._outcome(), blocks)

    def _outcome(self) -> str:
        decision = self._decision()
        sentence = f"{self._record.name} said {decision['predicted']}"
        if "confidence" in decision:
            sentence += f", with a confidence of {decision['confidence']}"
        if "threshold" in decision:
            sentence += f". Its threshold is {decision['threshold']}"
        if decision["gold"] != number(None):
            sentence += f". The gold is {decision['gold']}"
        return f"{sentence}."
