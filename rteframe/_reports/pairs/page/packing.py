"""Pairs as the page's script reads them.

A pair has its `id`, `question` and `hypothesis`, and a *reading* for each system: what the system `said`, its
`confidence`, the `documents` that it read, and any `claims` and `skipped` parts. Each document is held once, and a
reading has its number. A piece of evidence is `[document, start, end]`. Places count code points.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from rteframe._analysis.pair_rows import pair_rows
from rteframe._base.arrays import Ints, find_sorted
from rteframe._data.decisions import Decisions, Finding
from rteframe._data.sentences import Documents

Packed: TypeAlias = dict[str, Any]

MOST_PAIRS = 10_000
MOST_CHARACTERS = 40_000_000
LIMITS = f"A page holds at most {MOST_PAIRS:,}, and about {MOST_CHARACTERS // 10**6} million characters."
# About how many characters each takes in the page, apart from its strings.
_PAIR_SIZE = 300
_CLAIM_SIZE = 90
_QUOTE_SIZE = 15

# What the page calls things. `fails` and `passes` are the two verdicts.
ANSWER_WORDS = {
    "pair": "answer",
    "hypothesis": "answer",
    "Hypothesis": "Answer",
    "Text": "Documents",
    "confidence": "support",
    "fails": "flagged",
    "Fails": "Flagged",
    "passes": "passed",
}
PAIR_WORDS = {
    "pair": "pair",
    "hypothesis": "hypothesis",
    "Hypothesis": "Hypothesis",
    "Text": "Text",
    "confidence": "confidence",
    "fails": "not entailed",
    "Fails": "Not entailed",
    "passes": "entailed",
}


def words_for(*runs: Decisions) -> dict[str, str]:
    """Pairs are a log's answers where they have claims or questions."""
    is_log = any(run.findings is not None or run.side.layout.questions is not None for run in runs)
    return ANSWER_WORDS if is_log else PAIR_WORDS


def documents_of(text: str) -> Sequence[str]:
    return text.items if isinstance(text, Documents) else [text]


def read_pairs(decisions: Decisions, positions: Ints) -> list[Packed]:
    """The pairs at some positions, in that order, each with one reading. Their documents are still strings."""
    in_order = np.unique(positions)
    was_scored = find_sorted(decisions.positions, in_order)[1].tolist()
    pairs = {}
    for position, row, scored in zip(in_order.tolist(), pair_rows(decisions, in_order), was_scored, strict=True):
        pairs[position] = {
            "id": row["id"],
            "position": position,
            "question": row.get("question", ""),
            "hypothesis": row["hypothesis"],
            "gold": row.get("gold_class") or _yes_or_no(row["gold"]),
            "passes": row["predicted"] if scored else None,
            "readings": [_reading(decisions, position, row, scored)],
        }
    return [dict(pairs[position]) for position in positions.tolist()]


def _yes_or_no(value: bool | None) -> str | None:
    if value is None:
        return None
    return "yes" if value else "no"


def _reading(decisions: Decisions, position: int, row: dict[str, Any], was_scored: bool) -> Packed:
    documents = documents_of(row["text"])
    said = row.get("predicted_class") or _yes_or_no(row["predicted"])
    reading = {
        "said": said if was_scored else "nothing",
        "confidence": _rounded(row["confidence"]),
        "documents": documents,
    }
    if decisions.findings is not None and was_scored:
        findings = decisions.findings.get(position, ())
        reading["claims"] = [_claim(finding, row["hypothesis"], documents) for finding in findings]
        reading["skipped"] = decisions.skipped_at(position)
    return reading


def _claim(finding: Finding, answer: str, documents: Sequence[str]) -> Packed:
    start, end = _place(finding.claim, finding.start, answer) or (None, None)
    evidence = []
    for quote in finding.evidence:
        place = _place(quote.sentence, quote.start, documents[quote.document])
        if place:
            evidence.append([quote.document, *place])
    claim: Packed = {
        "start": start,
        "end": end,
        "verdict": finding.verdict,
        "confidence": _rounded(finding.confidence),
        "evidence": evidence,
    }
    if start is None:
        claim["claim"] = finding.claim
    if finding.checked_as not in (None, finding.claim):
        claim["checked_as"] = finding.checked_as
    return claim


def _place(words: str, start: int | None, text: str) -> tuple[int, int] | None:
    """Where no place was stored, the first one that has these words."""
    if start is None:
        start = text.find(words)
    return None if start < 0 else (start, start + len(words))


def _rounded(confidence: float | None) -> float | None:
    return None if confidence is None else float(f"{confidence:.4g}")


class PagePairs:
    """The pairs that a page holds, and their documents."""

    def __init__(self) -> None:
        self.pairs: list[Packed] = []
        self._number_of_document: dict[str, int] = {}

    def add(self, pairs: Iterable[Packed], share: float = 1) -> list[Packed]:
        """Add pairs until their `share` of the page is full, and give those. The first is added whatever its size."""
        room = MOST_CHARACTERS * share
        added: list[Packed] = []
        for pair in pairs:
            room -= self._size(pair)
            if added and room < 0:
                break
            readings = [reading | {"documents": self._numbers(reading["documents"])} for reading in pair["readings"]]
            added.append(pair | {"readings": readings})
        self.pairs += added
        return added

    def to_json(self) -> Packed:
        return {"pairs": self.pairs, "documents": list(self._number_of_document)}

    def _numbers(self, documents: Sequence[str]) -> list[int]:
        return [self._number_of_document.setdefault(each, len(self._number_of_document)) for each in documents]

    def _size(self, pair: Packed) -> int:
        documents = {each for reading in pair["readings"] for each in reading["documents"]}
        size = _PAIR_SIZE + len(pair["question"]) + len(pair["hypothesis"])
        size += sum(len(each) for each in documents if each not in self._number_of_document)
        for reading in pair["readings"]:
            for claim in reading.get("claims", ()):
                size += _CLAIM_SIZE + _QUOTE_SIZE * len(claim["evidence"]) + len(claim.get("checked_as", ""))
        return size
