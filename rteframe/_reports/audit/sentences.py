"""An audit's findings in words. Without labels, no sentence says that an answer is wrong: only that it is flagged."""

from collections.abc import Iterator

import numpy as np

from rteframe._analysis.audit.difference import Difference, RateName
from rteframe._analysis.audit.gates import LimitGate, Status, WorseGate
from rteframe._analysis.audit.log import AuditedLog
from rteframe._analysis.audit.outcome import Outcome
from rteframe._analysis.audit.rates import Checker, Rate
from rteframe._base.messages import counted, listing

_RATE_NAMES: dict[RateName, str] = {"flagged_rate": "flagged rate", "unsupported_rate": "corrected rate"}
_HOW_TO_LABEL = "Write the page with --output FILE.html, label its random sample, and give the download to --labels."
_HOW_TO_LABEL_ON_PAGE = "Choose “Label a random sample” below."


def percent(share: float) -> str:
    return f"{share:.1%}"


def percent_range(rate: Rate) -> str:
    low, high = rate.interval
    return f"{100 * low:.1f}–{percent(high)}"


def _with_interval(rate: Rate) -> str:
    return f"{percent(rate.value)} (95% interval {percent_range(rate)})"


def findings(log: AuditedLog) -> str:
    """The rates of one log."""
    figures = log.figures
    assert figures.flagged_rate is not None
    scored = counted(figures.answers - figures.failed, "scored answer" if figures.failed else "answer")
    flagged = (
        f"{log.name}: the checker flags {figures.flagged:,} of {scored}, or {_with_interval(figures.flagged_rate)}."
    )
    if figures.unsupported_rate is None:
        return flagged
    corrected = _with_interval(figures.unsupported_rate)
    return f"{flagged} Corrected by {counted(figures.labels, 'label')}, the rate of unsupported answers is {corrected}."


def checker_findings(checker: Checker | None) -> Iterator[str]:
    if checker is None:
        return
    shares = [(checker.caught, "unsupported"), (checker.false_alarms, "supported")]
    told = [f"{share:.0%} of the {kind} answers" for share, kind in shares if share is not None]
    yield f"By the labels, the checker flags about {' and '.join(told)}."


def counts_apart(log: AuditedLog) -> Iterator[str]:
    figures = log.figures
    if figures.no_claim:
        answers = counted(figures.no_claim, "answer makes", "answers make")
        yield f"In {log.name}, {answers} no claim. Such answers, like refusals, count as passed."
    if figures.failed:
        answers = counted(figures.failed, "answer")
        ids = listing(log.decisions.side.layout.pair_ids(log.unscored), 3)
        yield f"In {log.name}, {answers} could not be scored ({ids}). The rates leave those out."


def related_answers(outcome: Outcome) -> Iterator[str]:
    for log in outcome.logs:
        clusters = len(np.unique(log.observations.units))
        if clusters < len(log.observations):
            yield f"The intervals count {log.name} as {counted(clusters, 'cluster')} of related answers."
    for shared in outcome.passed_over:
        yield (
            f"Many answers have the same {shared}. That is taken as the product's set-up, and does not make them "
            "related. If those answers do rise and fall together, name their column with --unit."
        )


def label_advice(log: AuditedLog, on_page: bool = False) -> Iterator[str]:
    """Which labels were not used and why, and what to label next."""
    for stratum, objection in log.label_use.objections.items():
        yield f"The labels on the {stratum} answers of {log.name} {objection}, so they are no random sample."
    if log.label_use.unused:
        labels = counted(log.label_use.unused, "label")
        yield f"The corrected rate of {log.name} cannot use {labels} from outside the random sample."
    skipped = int(log.labels.skipped.sum())
    if skipped:
        answers = counted(skipped, "answer")
        yield f"“Cannot tell” was chosen for {answers} of {log.name}. The rate takes those to be like the rest."
    tuned_on = int(log.observations.tuned_on.sum())
    if tuned_on:
        yield (
            f"The checker may have been tuned on {counted(tuned_on, 'labelled answer')} of {log.name}. Those count "
            "only for themselves. To use them as a sample, name the checker by --train or --run, not --fitted."
        )
    if log.figures.unsupported_rate is None and log.has_labels:
        yield _what_to_label(log, on_page)


def _what_to_label(log: AuditedLog, on_page: bool) -> str:
    wanted = log.next_to_label()
    reason = f"{log.name} has too few random labels on {' and '.join(wanted)} answers for a corrected rate."
    # In the log's order, so that the list does not give the verdicts away.
    ids = log.decisions.side.layout.pair_ids(np.sort(np.concatenate(list(wanted.values()))))
    if not ids:
        return reason
    if on_page:
        return f"{reason} {_HOW_TO_LABEL_ON_PAGE}"
    return f"{reason} {_HOW_TO_LABEL} Or label at least the answers with these ids: {', '.join(ids)}."


def unlabelled_caveat(outcome: Outcome, on_page: bool) -> Iterator[str]:
    if not all(log.has_labels for log in outcome.logs):
        how = _HOW_TO_LABEL_ON_PAGE if on_page else _HOW_TO_LABEL
        yield (
            "The flagged rate counts the checker's false alarms, and not its misses. About 100 labels correct for "
            f"both. {how}"
        )


def _points(difference: Difference) -> str:
    low, high = difference.interval
    p_value = "p < 0.001" if difference.p_value < 0.001 else f"p = {difference.p_value:.3f}"
    return f"{100 * difference.value:+.1f} points (95% interval {100 * low:+.1f} to {100 * high:+.1f}, {p_value})"


def comparison(outcome: Outcome) -> Iterator[str]:
    difference = outcome.difference
    if difference is None:
        return
    first, second = outcome.logs
    verdict = "That could be chance."
    if difference.is_significant:
        verdict = f"That is significantly {'higher' if difference.value > 0 else 'lower'}."
    name = _RATE_NAMES[difference.of]
    yield f"From {first.name} to {second.name}, the {name} changes by {_points(difference)}. {verdict}"


def comparison_notes(outcome: Outcome) -> Iterator[str]:
    matched, flagged = outcome.matched, outcome.flagged_difference
    if matched is None or flagged is None:
        return
    if outcome.difference is not flagged:
        yield f"The flagged rate changes by {_points(flagged)}."
    if not matched.paired:
        yield "The logs share few questions or none, so they are not compared in pairs."
        return
    yield "The logs are compared in pairs, question by question."
    for log, compared in zip(outcome.logs, (matched.first, matched.second), strict=True):
        left_out = len(log.observations) - len(compared)
        if left_out:
            yield f"That leaves out {counted(left_out, 'answer')} of {log.name}, with no scored answer to match."


def limit_verdict(gate: LimitGate) -> str:
    rate = f"the {_RATE_NAMES[gate.of]} of {gate.log.name} is {percent(gate.rate.value)}"
    limit = f"{100 * gate.limit:g}%"
    if gate.status is Status.FAILED:
        return f"--fail-above fails: {rate}, which is above {limit}."
    if gate.status is Status.FAILED_ON_LABELS:
        labelled = f"{gate.log.labelled_unsupported:,} of its {len(gate.log.observations):,} scored answers"
        return f"--fail-above fails: {rate}, but {labelled} are labelled unsupported, which is above {limit}."
    failed = gate.log.figures.failed
    at_worst = f"{percent(gate.at_worst)} with the {counted(failed, 'answer')} that could not be scored"
    if gate.status is Status.FAILED_ON_UNSCORED:
        return f"--fail-above fails: {rate}, but could be {at_worst}, which is above {limit}."
    verdict = f"--fail-above passes: {rate}, which is not above {limit}."
    if failed:
        verdict += f" It is at most {at_worst}."
    if gate.rate.interval[1] > gate.limit:
        verdict += f" Its interval reaches {percent(gate.rate.interval[1])}."
    return verdict


def worse_verdict(gate: WorseGate, outcome: Outcome) -> str:
    rate = f"the {_RATE_NAMES[gate.difference.of]} of {outcome.logs[-1].name}"
    failed = sum(log.figures.failed for log in outcome.logs)
    unscored = f"the {counted(failed, 'answer')} that could not be scored"
    if gate.status is Status.PASSED:
        verdict = f"--fail-if-worse passes: {rate} is not significantly higher"
        if failed:
            verdict += f", even allowing for {unscored}"
        return f"{verdict}. The interval of the change reaches {100 * gate.difference.interval[1]:+.1f} points."
    verdict = f"--fail-if-worse fails: {rate} is significantly higher."
    if gate.status is Status.FAILED_ON_UNSCORED:
        verdict = f"--fail-if-worse fails: {unscored} could hide a significant rise in {rate}."
    if gate.status is Status.FAILED_ON_UNMATCHED:
        return (
            f"--fail-if-worse fails: with the answers that have no match in the other log, {rate} changes by "
            f"{_points(gate.difference)}. To judge only the shared questions, remove the others."
        )
    if outcome.difference and gate.difference.of != outcome.difference.of:
        verdict += " The labels are too few to rule that rise out."
    return verdict
