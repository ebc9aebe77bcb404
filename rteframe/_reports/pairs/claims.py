"""Each claim with its verdict, and under it the sentences behind it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from rteframe._base.messages import counted, shorten
from rteframe._data.decisions import Decisions
from rteframe._reports.blocks import Block, Cell, Sheet, fraction, number
from rteframe._reports.pairs.marking import Marker

PAIRS_ON_SCREEN = 10
PAIRS_ON_PAGE = 2_000
_SENTENCES_ON_SCREEN = 2
_QUESTION_CHARACTERS = 200
_KEY = (
    "Pairs that fail come first. Support is the confidence that the documents support a claim, and an unverified "
    "claim is neither supported nor contradicted. Under each is its evidence, best first."
)


@frozen
class ClaimSheet(Sheet):
    # What each row is, for a page to style it by: a verdict, or "evidence".
    kinds: Sequence[str] = ()


def claim_sheet(
    title: str, claims: Sequence[Mapping[str, Any]], marker: Marker | None = None, sentences: int | None = None
) -> ClaimSheet:
    """`claims` are as JSON has them. Only so many `sentences` of each one's evidence are shown, if given."""
    rows: list[list[Cell]] = []
    kinds = []
    for claim in claims:
        rows.append([claim["verdict"], fraction(claim["confidence"]), claim["claim"]])
        kinds.append(claim["verdict"])
        for each in claim["evidence"][:sentences]:
            words = marker.mark(each["sentence"], claim["claim"]) if marker else each["sentence"]
            rows.append(["", f"doc {each['document']}", words])
            kinds.append("evidence")
    if not rows:
        rows.append(["", "", "There is no claim."])
        kinds.append("evidence")
    return ClaimSheet(title, ["verdict", "support", "claim and evidence"], rows, prose=(0, 2), kinds=kinds)


def tally(decisions: Decisions) -> str:
    """How many pairs pass, and how many claims have each verdict."""
    passed = f"Yes for {int(decisions.says_yes.sum()):,} of {counted(len(decisions.side), 'pair')}."
    verdicts = Counter(each.verdict for findings in (decisions.findings or {}).values() for each in findings)
    if not verdicts:
        return passed
    shares = ", ".join(f"{times:,} {verdict}" for verdict, times in verdicts.most_common())
    return f"{passed} Of {counted(verdicts.total(), 'claim')}: {shares}."


def claims_on_screen(rows: Sequence[Mapping[str, Any]], total: int) -> list[Block]:
    """`rows` are the predictions to show, of `total` in all. Each also has its `question`."""
    blocks = [_pair_block(row, _SENTENCES_ON_SCREEN) for row in rows]
    limits = []
    if total > len(rows):
        limits.append(f"{len(rows)} pairs, failures first")
    if any(len(claim["evidence"]) > _SENTENCES_ON_SCREEN for row in rows for claim in row["claims"]):
        limits.append(f"each claim's best {_SENTENCES_ON_SCREEN} sentences")
    if limits:
        blocks.append(f"These are {', and '.join(limits)}. For more, use --output FILE.html or FILE.json.")
    return blocks


def claims_on_page(rows: Sequence[Mapping[str, Any]], total: int) -> list[Block]:
    """As `claims_on_screen`, with all of each claim's evidence."""
    blocks = [_KEY, *map(_pair_block, rows)]
    if total > len(rows):
        blocks.append(f"These are {len(rows):,} of {total:,} pairs. For all, use --output FILE.json.")
    return blocks


def _pair_block(row: Mapping[str, Any], sentences: int | None = None) -> Block:
    if row["confidence"] is None:
        return f"Pair {row['id']} was not scored, so it counts as a no."
    answer = row.get("predicted_class") or number(row["predicted"])
    title = f"Pair {row['id']}: {answer}"
    if row["question"] not in ("", row["text"], row["hypothesis"]):
        title += f". {shorten(row['question'], _QUESTION_CHARACTERS)}"
    return claim_sheet(title, row["claims"], sentences=sentences)
