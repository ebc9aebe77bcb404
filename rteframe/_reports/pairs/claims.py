"""Claims as tables: each with its verdict, what it was checked as and its evidence, among the skipped parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from rteframe._base.messages import counted, shorten
from rteframe._data.decisions import Decisions
from rteframe._reports.blocks import Block, Cell, Sheet, fraction, number
from rteframe._reports.pairs.marking import Marker

PAIRS_ON_SCREEN = 10
_SENTENCES_ON_SCREEN = 2
_QUESTION_CHARACTERS = 200
_SKIPPED_CHARACTERS = 200


def claim_sheet(
    title: str, row: Mapping[str, Any], marker: Marker | None = None, sentences: int | None = None
) -> Sheet:
    """`row` is a prediction as JSON has it. Only so many `sentences` of each claim's evidence are shown, if given."""
    lines: list[list[Cell]] = []
    waiting = sorted(row["skipped"], key=lambda part: part["start"])
    for claim in row["claims"]:
        while waiting and claim["start"] is not None and waiting[0]["start"] < claim["start"]:
            lines.append(_skipped_line(waiting.pop(0), row["hypothesis"]))
        lines += _claim_lines(claim, marker, sentences)
    lines += [_skipped_line(part, row["hypothesis"]) for part in waiting]
    if not row["claims"]:
        lines.append(["", "", "There is no claim."])
    return Sheet(title, ["verdict", "support", "claim and evidence"], lines, prose=(0, 2))


def _claim_lines(claim: Mapping[str, Any], marker: Marker | None, sentences: int | None) -> list[list[Cell]]:
    lines: list[list[Cell]] = [[claim["verdict"], fraction(claim["confidence"]), claim["claim"]]]
    if claim["checked_as"].split() != claim["claim"].split():
        lines.append(["", "", f"Checked as: {claim['checked_as']}"])
    for each in claim["evidence"][:sentences]:
        words = marker.mark(each["sentence"], claim["checked_as"]) if marker else each["sentence"]
        lines.append(["", f"doc {each['document'] + 1}", words])
    return lines


def _skipped_line(part: Mapping[str, Any], answer: str) -> list[Cell]:
    words = " ".join(answer[part["start"] : part["end"]].split())
    return ["skipped", "", f"{shorten(words, _SKIPPED_CHARACTERS)} ({part['reason']})"]


def tally(decisions: Decisions) -> str:
    """How many pairs pass, and what became of their parts."""
    passed = f"Yes for {int(decisions.says_yes.sum()):,} of {counted(len(decisions.side), 'pair')}."
    return " ".join([passed, *claim_counts(decisions)])


def claim_counts(decisions: Decisions) -> list[str]:
    """Sentences on how many claims have each verdict, and how many parts were skipped."""
    sentences = []
    verdicts = Counter(each.verdict for findings in (decisions.findings or {}).values() for each in findings)
    if verdicts:
        shares = ", ".join(f"{times:,} {verdict}" for verdict, times in verdicts.most_common())
        sentences.append(f"Of {counted(verdicts.total(), 'claim')}: {shares}.")
    skipped = sum(map(len, decisions.skipped.values()))
    if skipped:
        sentences.append(f"Skipped as asserting nothing: {counted(skipped, 'part')}.")
    return sentences


def claims_on_screen(rows: Sequence[Mapping[str, Any]], total: int) -> list[Block]:
    """`rows` are the predictions to show, of `total` in all."""
    blocks = [_pair_block(row) for row in rows]
    limits = []
    if total > len(rows):
        limits.append(f"{len(rows)} pairs, failures first")
    if any(len(claim["evidence"]) > _SENTENCES_ON_SCREEN for row in rows for claim in row["claims"]):
        limits.append(f"each claim's best {_SENTENCES_ON_SCREEN} sentences")
    if limits:
        blocks.append(f"These are {', and '.join(limits)}. For more, use --output FILE.html or FILE.json.")
    return blocks


def _pair_block(row: Mapping[str, Any]) -> Block:
    if row["confidence"] is None:
        return f"Pair {row['id']} was not scored, so it counts as a no."
    answer = row.get("predicted_class") or number(row["predicted"])
    title = f"Pair {row['id']}: {answer}"
    if row.get("question"):
        title += f". {shorten(row['question'], _QUESTION_CHARACTERS)}"
    return claim_sheet(title, row, sentences=_SENTENCES_ON_SCREEN)
