"""How often a system is right about real answers: python -m benchmarks.grounded SCORER SET...

A SET is one of the names below, or a file of answers with `question`, `contexts`, `answer` and `label`. `NAME:N` takes
every Nth answer. Unfaithful answers are the class to find, and the system gets no labels.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

import rteframe
from benchmarks import answer_data
from benchmarks.answer_data import Answer

SETS: dict[str, Callable[[], list[Answer]]] = {
    "ragtruth": lambda: answer_data.ragtruth("test", "qa", "summary"),
    "ragtruth-data": lambda: answer_data.ragtruth("test", "data2txt"),
    "wice": lambda: answer_data.wice("test"),
    "samsum": lambda: answer_data.summedits("samsum", "test"),
    "scitldr": lambda: answer_data.summedits("scitldr", "test"),
    "memerag-de": lambda: answer_data.memerag("de"),
    "memerag-es": lambda: answer_data.memerag("es"),
}
CLAIM_COUNTS = {"1-3": range(1, 4), "4-8": range(4, 9), "9+": range(9, 10_000)}


def report(name: str, answers: list[Answer], rows: list[dict[str, Any]]) -> None:
    faithful = np.array([answer.is_faithful for answer in answers])
    flagged = np.array([not row["predicted"] for row in rows])
    false_alarms, caught = flagged[faithful].mean(), flagged[~faithful].mean()
    print(
        f"{name}: {len(answers)} answers, false alarms {false_alarms:.3f} ({flagged[faithful].sum()}/{faithful.sum()}),"
        f" caught {caught:.3f} ({flagged[~faithful].sum()}/{(~faithful).sum()}),"
        f" balanced accuracy {(1 - false_alarms + caught) / 2:.3f},"
        f" AUC {roc_auc_score(faithful, [row['confidence'] for row in rows]):.3f},"
        f" F1 {f1_score(~faithful, flagged):.3f}"
    )
    for title, counts in CLAIM_COUNTS.items():
        among = faithful & np.array([len(row["claims"]) in counts for row in rows])
        if among.any():
            print(f"    false alarms with {title} claims: {flagged[among].mean():.3f} of {among.sum()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", help="`grounded` has grounding:scorer=nli-by-language")
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--language", default="english")
    options = parser.parse_args()
    system = rteframe.System(options.scorer, "threshold:value=0.5")
    checker = rteframe.fit(system, rteframe.Data(language=options.language))
    unfaithful, flagged, weights = [], [], []
    for given in options.sets:
        name, _, every = given.partition(":")
        step = int(every or 1)
        answers = (SETS[name]() if name in SETS else answer_data.chat_answers(Path(name)))[::step]
        rows = list(checker.predict([answer.pair for answer in answers]))
        report(name, answers, rows)
        unfaithful += [not answer.is_faithful for answer in answers]
        flagged += [not row["predicted"] for row in rows]
        # An answer of a thinned set stands for those that were left out.
        weights += [step] * len(answers)
    print(f"F1 over all: {f1_score(unfaithful, flagged, sample_weight=weights):.3f}")


if __name__ == "__main__":
    main()
