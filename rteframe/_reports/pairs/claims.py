"""Each claim with its verdict, and under it the sentences behind it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any

from attrs import frozen

from rteframe._base.messages import counted, shorten
from rteframe._data.decisions import Decisions
from rteframe._reports.blocks import Block, Cell, Sheet, fraction
from rteframe._reports.pairs.marking import Marker

if TYPE_CHECKING:
    from rteframe._reports.pairs.predictions import Predictions

_SCREEN_PAIRS, _SCREEN_SENTENCES = 10, 2
_PAGE_PAIRS = 2_000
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
        for each in (shown := claim["evidence"][:sentences]):
            words = marker.mark(each["sentence"], claim["claim"]) if marker else each["sentence"]
            rows.append(["", f"doc {each['document']}", words])
        kinds += [claim["verdict"], *["evidence"] * len(shown)]
    if not rows:
        rows, kinds = [["", "", "There is no claim."]], ["evidence"]
    return ClaimSheet(title, ["verdict", "support", "claim and evidence"], rows, prose=(0, 2), kinds=kinds)


def tally(decisions: Decisions) -> str:
    verdicts = Counter(each.verdict for findings in (decisions.findings or {}).values() for each in findings)
    shares = ", ".join(f"{times:,} {verdict}" for verdict, times in verdicts.most_common())
    passed = f"Yes for {int(decisions.predicted.sum()):,} of {counted(len(decisions.side), 'pair')}."
    return passed + f" Of {counted(verdicts.total(), 'claim')}: {shares}." * bool(verdicts)


def _failures_first(rows: Predictions, questions: Sequence[str], most: int) -> list[dict[str, Any]]:
    def answered(yes: bool) -> Iterator[dict[str, Any]]:
        asked = zip(rows, questions or repeat(""), strict=False)
        return (row | {"question": question} for row, question in asked if row["predicted"] == yes)

    return list(islice(chain(answered(False), answered(True)), most))


def _sheet(row: Mapping[str, Any], sentences: int | None = None) -> Block:
    if row["confidence"] is None:
        return f"Pair {row['id']} was not scored, so it counts as a no."
    answer = row.get("predicted_class") or ("yes" if row["predicted"] else "no")
    question = (
        f". {shorten(row['question'], 200)}" if row["question"] not in ("", row["text"], row["hypothesis"]) else ""
    )
    return claim_sheet(f"Pair {row['id']}: {answer}{question}", row["claims"], sentences=sentences)


def claims_on_screen(rows: Predictions, questions: Sequence[str]) -> list[Block]:
    first = _failures_first(rows, questions, _SCREEN_PAIRS)
    cut = [f"{_SCREEN_PAIRS} pairs, failures first"] * (len(rows) > _SCREEN_PAIRS)
    if any(len(claim["evidence"]) > _SCREEN_SENTENCES for row in first for claim in row["claims"]):
        cut.append(f"each claim's best {_SCREEN_SENTENCES} sentences")
    note = f"These are {', and '.join(cut)}. For more, use --output FILE.html or FILE.json."
    return [*(_sheet(row, _SCREEN_SENTENCES) for row in first), *[note] * bool(cut)]


def claims_on_page(rows: Predictions, questions: Sequence[str]) -> list[Block]:
    note = f"These are {_PAGE_PAIRS:,} of {len(rows):,} pairs. For all, use --output FILE.json."
    return [_KEY, *map(_sheet, _failures_first(rows, questions, _PAGE_PAIRS)), *[note] * (len(rows) > _PAGE_PAIRS)]
