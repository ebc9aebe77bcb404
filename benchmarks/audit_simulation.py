"""Seeded simulations of `audit`'s statistics: `python -m benchmarks.audit_simulation [--trials N]`.

Each trial makes up a log's truth, verdicts and labels. These then take the path of a user's own labels, so the tests
for labels that are not random apply too. An interval covers where it holds the rate that the log was made with.
"""

import argparse
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri

from rteframe._analysis.audit.difference import RateName, match
from rteframe._analysis.audit.labelling import Labelling
from rteframe._analysis.audit.rates import Observations, flagged_rate, unsupported_rate
from rteframe._base.arrays import Bools, Floats, Ints


class Scenario(NamedTuple):
    unsupported: float = 0.3
    caught: float = 0.7
    false_alarms: float = 0.2
    answers: int = 2000
    labels: int = 100
    per_question: int = 1
    # How the labelled answers are picked. The first two take half of them from the flagged answers.
    picking: Literal["by verdict", "worst first", "any answers", "whole questions"] = "by verdict"

    @property
    def flagged(self) -> float:
        return self.unsupported * self.caught + (1 - self.unsupported) * self.false_alarms


RATES = {
    "30% unsupported; catches 70%, 20% false alarms": Scenario(),
    "30% unsupported; catches 90%, 5% false alarms": Scenario(caught=0.9, false_alarms=0.05),
    "5% unsupported; catches 70%, 20% false alarms": Scenario(unsupported=0.05),
    "The first, with 5 answers to each question": Scenario(per_question=5),
    "The same, and 20 whole questions are labelled": Scenario(per_question=5, picking="whole questions"),
    "The first, with 20 labels": Scenario(labels=20),
    "5% unsupported; catches 70%, 2% false alarms; any 100 labelled": Scenario(0.05, 0.7, 0.02, picking="any answers"),
    "The first, labelled worst first": Scenario(picking="worst first"),
}
# Each with whether the two logs answer the same questions.
COMPARISONS = {
    "Other questions": (Scenario(), False),
    "The same questions": (Scenario(), True),
    "Other questions, 5 answers to each": (Scenario(per_question=5), False),
    "The same questions, 5 answers to each": (Scenario(per_question=5), True),
    "The same 100 questions, all labelled": (Scenario(answers=100), True),
}
# The share of the variance, in both the truth and the checker's errors, that is the question's and not the answer's.
_QUESTION_SHARE = 0.7


def _questions(scenario: Scenario, random: np.random.Generator) -> Floats:
    """How hard each question is for the product, and for the checker."""
    return random.normal(size=(2, scenario.answers // scenario.per_question))


def _log(scenario: Scenario, questions: Floats, random: np.random.Generator, first_unit: int = 0) -> Observations:
    units = np.repeat(np.arange(questions.shape[1]), scenario.per_question)
    noise = random.normal(size=(2, len(units)))
    quality, score = _QUESTION_SHARE**0.5 * questions[:, units] + (1 - _QUESTION_SHARE) ** 0.5 * noise
    unsupported = quality < ndtri(scenario.unsupported)
    score -= np.where(unsupported, ndtri(scenario.caught), ndtri(scenario.false_alarms))
    flagged = score < 0
    none = np.zeros(len(units), dtype=bool)
    labelling = Labelling(
        flagged=flagged,
        scores=score,
        units=units,
        has_label=_pick(scenario, score, units, random),
        skipped=none,
        from_page=none,
        tuned_on=none,
        sample=random.permutation(len(units)),
        slices={},
    )
    return Observations(flagged, labelling.use().usable, unsupported, none, units + first_unit, np.ones(len(units)))


def _pick(scenario: Scenario, scores: Floats, units: Ints, random: np.random.Generator) -> Bools:
    if scenario.picking == "whole questions":
        return np.isin(units, random.permutation(units.max() + 1)[: scenario.labels // scenario.per_question])
    order = np.argsort(scores) if scenario.picking == "worst first" else random.permutation(len(scores))
    picked = order[: scenario.labels]
    if scenario.picking != "any answers" and scenario.labels < scenario.answers:
        half = scenario.labels // 2
        picked = np.concatenate([order[scores[order] < 0][:half], order[scores[order] >= 0][:half]])
    return np.isin(np.arange(len(scores)), picked)


class Coverage(NamedTuple):
    flagged: float
    # The share of trials in which the flagged rate's interval holds the true flagged rate.
    flagged_covers: float
    # The share of trials that give no corrected rate. The last two figures are over the other trials.
    refused: float
    covers: float
    width: float


def coverage(scenario: Scenario, trials: int, seed: int = 0) -> Coverage:
    random = np.random.default_rng(seed)
    flagged = []
    corrected = []
    for _ in range(trials):
        log = _log(scenario, _questions(scenario, random), random)
        flagged.append(flagged_rate(log))
        corrected.append(unsupported_rate(log))
    given = [rate.interval for rate in corrected if rate]
    return Coverage(
        flagged=_mean(rate.value for rate in flagged if rate),
        flagged_covers=_mean(rate.interval[0] <= scenario.flagged <= rate.interval[1] for rate in flagged if rate),
        refused=1 - len(given) / trials,
        covers=_mean(low <= scenario.unsupported <= high for low, high in given),
        width=_mean(high - low for low, high in given),
    )


def called_different(
    scenario: Scenario, same_questions: bool, trials: int, rise: float = 0, seed: int = 0
) -> dict[RateName, float]:
    """How often each rate differs significantly, where the second log's unsupported rate is higher by `rise`."""
    random = np.random.default_rng(seed)
    worse = scenario._replace(unsupported=scenario.unsupported + rise)
    significant: dict[RateName, list[bool]] = {"flagged_rate": [], "unsupported_rate": []}
    for _ in range(trials):
        questions = _questions(scenario, random)
        first = _log(scenario, questions, random)
        if same_questions:
            second = _log(worse, questions, random)
        else:
            second = _log(worse, _questions(scenario, random), random, first_unit=scenario.answers)
        matched = match(first, second, first.units, second.units)
        for name, outcomes in significant.items():
            difference = matched.difference(name)
            if difference:
                outcomes.append(difference.is_significant)
    return {name: _mean(outcomes) for name, outcomes in significant.items()}


def _mean(values: Iterable[float]) -> float:
    """NaN where there are none."""
    every = list(values)
    return sum(every) / len(every) if every else float("nan")


def _print_row(*cells: str) -> None:
    shown = ("-" if cell.startswith("nan") else cell for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.audit_simulation", description=__doc__)
    parser.add_argument("--trials", type=int, default=2000, help="for each figure")
    trials = parser.parse_args().trials

    _print_row("log", "flagged", "its interval covers", "no corrected rate", "corrected interval covers", "width")
    _print_row("---", *["--:"] * 5)
    for name, scenario in RATES.items():
        *shares, width = coverage(scenario, trials)
        _print_row(name, *(f"{share:.1%}" for share in shares), f"{100 * width:.1f}")

    print()
    _print_row("called different", "equal: flagged", "corrected", "10 points worse: flagged", "corrected")
    _print_row("---", *["--:"] * 4)
    for name, (scenario, same_questions) in COMPARISONS.items():
        results = [called_different(scenario, same_questions, trials, rise) for rise in (0, 0.1)]
        _print_row(name, *(f"{share:.1%}" for result in results for share in result.values()))


if __name__ == "__main__":
    main()
