"""The page of `audit` and `predict`: a log's answers, to browse and to label."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import zip_longest

import numpy as np
from attrs import frozen

from rteframe._analysis.audit.sample import draw_sample, fingerprints
from rteframe._base.arrays import Ints
from rteframe._base.messages import counted
from rteframe._data.columns import Columns, columns_of
from rteframe._data.decisions import Decisions
from rteframe._data.label_files import LogLabels
from rteframe._reports.blocks import Block
from rteframe._reports.pairs.claims import claim_counts
from rteframe._reports.pairs.page import packing
from rteframe._reports.pairs.page.browser import browser_page
from rteframe._reports.pairs.page.columns import LogVerdicts, PageColumns, breakdowns, filters_of, page_columns
from rteframe._reports.pairs.page.packing import Packed, PagePairs

# A page that cannot hold a whole log keeps up to this much of its sample.
_SAMPLE_KEPT = 1_000
_LOG_COLUMN = "which log"
_LOG_LETTERS = "AB"


@frozen(eq=False, slots=False)
class ShownLog:
    name: str
    decisions: Decisions
    # An audit's labels. The page's download repeats those that `--labels` gave.
    labels: LogLabels | None = None
    # The columns of `--by`.
    by: Sequence[str] = ()
    # A stored run's columns, which its side no longer has.
    stored: Columns | None = None

    @cached_property
    def is_search(self) -> bool:
        return self.decisions.side.task == "search"

    @cached_property
    def positions(self) -> Ints:
        """Those of the pairs that could be shown. In search, most pairs may never have been scored."""
        return self.decisions.asked if self.is_search else np.arange(len(self.decisions.side))

    @cached_property
    def columns(self) -> PageColumns:
        side = self.decisions.side
        return page_columns(side, self.positions, self.stored or columns_of(side), self.by)

    @cached_property
    def sample(self) -> list[int]:
        return [] if self.is_search else draw_sample(self.decisions).tolist()

    def verdicts(self, prefix: str) -> LogVerdicts:
        scored = self.decisions.positions
        flagged = scored[~self.decisions.says_yes]
        return LogVerdicts(self.columns, np.isin(self.positions, scored), np.isin(self.positions, flagged), prefix)

    def in_order_of_keeping(self, most: int) -> Ints:
        """The worst answers and the sample's take turns, so that a full page has both. A search keeps its best."""
        decisions = self.decisions
        worst_first = decisions.positions[np.lexsort((decisions.confidences, decisions.says_yes))]
        ranked = worst_first[::-1] if self.is_search else worst_first
        unscored = np.setdiff1d(self.positions, decisions.positions)
        order = _in_turns(self.sample[:_SAMPLE_KEPT], ranked[:most].tolist(), unscored[:most].tolist())
        return np.array(list(dict.fromkeys(order))[:most], dtype=np.int64)


def audit_page(
    title: str, logs: Sequence[ShownLog], lead: Sequence[str], notes: Sequence[str], tables: Sequence[Block]
) -> str:
    """The page of one log or two. `lead` and its `notes` stand at the top, and `tables` in a fold below them."""
    return _page(title, logs, packing.ANSWER_WORDS, lead, notes, tables)


def predictions_page(title: str, decisions: Decisions, stored: Columns | None) -> str:
    words = packing.words_for(decisions)
    logs = [ShownLog(decisions.side.name, decisions, stored=stored)]
    return _page(title, logs, words, [_headline(decisions, words)], claim_counts(decisions), [])


def _headline(decisions: Decisions, words: Mapping[str, str]) -> str:
    """How many pairs failed; or in search, where nearly all do, how many passed."""
    scored = len(decisions.positions)
    count = int(decisions.says_yes.sum())
    verdict = words["passes"]
    if decisions.side.task != "search":
        count = scored - count
        verdict = words["fails"]
    headline = f"{count:,} of {counted(scored, words['pair'])} {'is' if 1 in (count, scored) else 'are'} {verdict}."
    if scored < len(decisions.side):
        headline += f" Another {len(decisions.side) - scored:,} went unscored."
    return headline


def _page(
    title: str,
    logs: Sequence[ShownLog],
    words: Mapping[str, str],
    lead: Sequence[str],
    notes: Sequence[str],
    blocks: Sequence[Block],
) -> str:
    names = [f"{letter}: {log.name}" for letter, log in zip(_LOG_LETTERS, logs, strict=False)] if logs[1:] else [""]
    held = PagePairs()
    samples = []
    for log, name in zip(logs, names, strict=True):
        first = len(held.pairs)
        added = held.add(_answers(log, name, words, packing.MOST_PAIRS // len(logs)), share=1 / len(logs))
        samples.append(_held_sample(log, {pair["position"]: first + at for at, pair in enumerate(added)}))
    for rank, pair in enumerate(sorted(held.pairs, key=_worst_first)):
        pair["rank"] = rank

    asked = logs[0].by
    filters = filters_of([log.columns for log in logs], asked)
    if len(logs) > 1:
        filters.insert(0, {"name": _LOG_COLUMN, "values": names})
    data = held.to_json() | {"words": words, "classes": logs[0].decisions.side.classes, "filters": filters}
    orders = {"worst": "worst first", "best": "best first", "file": "as in the file"}
    if logs[0].is_search:
        orders = {"best": orders["best"]} | orders
        gathered = []
    else:
        label_rows = [row for log in logs if log.labels for row in log.labels.file_rows()]
        data |= {"sample": _in_turns(*samples), "logs": len(logs), "label_rows": label_rows}
        prefixes = [f"{letter} " for letter in _LOG_LETTERS] if len(logs) > 1 else [""]
        gathered = breakdowns([log.verdicts(each) for log, each in zip(logs, prefixes, strict=False)], filters, asked)
    return browser_page(
        title,
        data,
        notice=_notice(words),
        lead=lead,
        notes=notes,
        blocks=blocks,
        orders=orders,
        left_out=_left_out(logs, len(held.pairs), words["pair"]),
        breakdowns=gathered,
    )


def _in_turns(*lists: Sequence[int]) -> list[int]:
    return [item for items in zip_longest(*lists) for item in items if item is not None]


def _answers(log: ShownLog, name: str, words: Mapping[str, str], most: int) -> list[Packed]:
    positions = log.in_order_of_keeping(most)
    pairs = packing.read_pairs(log.decisions, positions)
    prints = [] if log.is_search else fingerprints(log.decisions.side)
    given = log.labels.given if log.labels else {}
    for pair in pairs:
        pair["verdict"] = _verdict(pair, words)
        pair["columns"] = log.columns.at(pair["position"])
        if name:
            pair["columns"].insert(0, {"name": _LOG_COLUMN, "values": [name]})
            pair["log"] = name[0]
        if pair["position"] in given:
            pair["label_row"] = given[pair["position"]].to_json()
        if not log.is_search:
            pair["fingerprint"] = prints[pair["position"]]
            _show_gold_as_label(pair)
    return pairs


def _show_gold_as_label(pair: Packed) -> None:
    """Gold that tells neutral from contradiction says more than a label does, so it stays too."""
    if pair["gold"] is not None:
        pair["label"] = "supported" if pair["gold"] in ("yes", "entailment") else "unsupported"
    if pair["gold"] in ("yes", "no"):
        pair["gold"] = None


def _verdict(pair: Packed, words: Mapping[str, str]) -> str:
    if pair["passes"] is None:
        return "not scored"
    if not pair["passes"]:
        return words["fails"]
    return "no claim" if pair["readings"][0].get("claims") == [] else words["passes"]


def _worst_first(pair: Packed) -> tuple[int, float, int]:
    """Flagged answers, then those that were not scored, then the rest."""
    return (False, None, True).index(pair["passes"]), pair["readings"][0]["confidence"] or 0, pair["position"]


def _held_sample(log: ShownLog, number_at: Mapping[int, int]) -> list[int]:
    """The sample as numbers of the page's pairs. It ends at the first that the page lacks, as a gap would bias it."""
    numbers = []
    for position in log.sample:
        if position not in number_at:
            break
        numbers.append(number_at[position])
    return numbers


def _notice(words: Mapping[str, str]) -> str:
    if words is packing.ANSWER_WORDS:
        return "This page holds the log's questions, answers, documents and columns. Share it as you would the log."
    return "This page holds the data's sentences, labels and columns. Share it as you would the data."


def _left_out(logs: Sequence[ShownLog], held: int, noun: str) -> str:
    total = sum(len(log.positions) for log in logs)
    if held == total:
        return ""
    kept = "the best" if logs[0].is_search else "the worst, and the start of the random sample"
    return (
        f"This page leaves out {total - held:,} of {counted(total, noun)}. {packing.LIMITS} It has {kept}. "
        "The figures above count them all. For every one, use rteframe predict with --output FILE.jsonl."
    )
