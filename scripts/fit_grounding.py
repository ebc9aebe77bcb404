"""Fit the weights that `grounding` ships with, and print how they do on their own training data.

Run it from the project's root, with the `neural` extra and RTEFRAME_SAMPLES: python -m scripts.fit_grounding
The model's scores are cached, so only the first run is slow.
"""

import json
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import rteframe
from benchmarks import answer_data
from benchmarks.answer_data import Answer
from rteframe import testing
from rteframe_builtin.claims.calibration import SHIPPED, Calibration, Sample, fit_calibration
from rteframe_builtin.claims.cases import DEFAULT_PICKS, Cases
from rteframe_builtin.claims.features import WORD_FEATURES, claim_features

SHORT_ANSWERS = "short answers"
PENALTY = 0.001


def short_answers() -> list[Answer]:
    answers = []
    for row in answer_data.json_lines(Path(__file__).with_name("data") / "short_answers.jsonl"):
        for each in row["answers"]:
            answer = each["answer"]
            places = [(answer.index(words), answer.index(words) + len(words)) for words in each["unsupported"]]
            answers.append(Answer(row["contexts"], answer, not places, each["question"], places))
    return answers


def training_sets() -> dict[str, tuple[list[Answer], float]]:
    """Each set with its weight. RAGTruth is thinned, to spare the model's time."""
    return {
        "RAGTruth QA and summaries": (answer_data.ragtruth("dev", "qa", "summary")[::2], 9),
        "RAGTruth data-to-text": (answer_data.ragtruth("dev", "data2txt")[::7], 0.5),
        "WiCE": (answer_data.wice("dev"), 1),
        "SummEdits samsum": (answer_data.summedits("samsum", "evaluation"), 1),
        "SummEdits scitldr": (answer_data.summedits("scitldr", "evaluation"), 1),
        "BEGIN": (answer_data.begin("dev"), 0.5),
        SHORT_ANSWERS: (short_answers(), 2),
    }


def sample_of(answers: list[Answer], weight: float) -> Sample:
    cases = Cases.of_answers(testing.make_pairs([answer.pair for answer in answers]), DEFAULT_PICKS, "english")
    asked = [(case.passage, case.statement.checked_as) for case in cases.cases]
    entailment, _, contradiction = rteframe.score(asked, "nli", rteframe.Data(classes=3)).values.T
    features = claim_features(cases, "english", {"entailment": entailment, "contradiction": contradiction})
    is_faithful = np.array([answer.is_faithful for answer in answers])[cases.rows]
    if answers[0].unsupported is None:
        return Sample(features, cases.rows, is_faithful, weight=weight)
    is_marked = []
    for case in cases.cases:
        claim = case.statement.span
        is_marked.append(
            any(claim.start < end and start < claim.end for start, end in answers[case.row].unsupported or ())
        )
    return Sample(features, cases.rows, is_faithful, np.array(is_marked), weight)


def words_only(sample: Sample) -> Sample:
    return sample._replace(features={name: sample.features[name] for name in WORD_FEATURES})


def report(name: str, sample: Sample, calibration: Calibration) -> None:
    answers, is_faithful = sample._replace(is_marked=None).groups()
    support = np.ones(len(is_faithful))
    np.minimum.at(support, answers, calibration.support(sample.features, sample.answers))
    flagged = support < 0.5
    print(
        f"{name:28} false alarms {flagged[is_faithful].mean():.2f}  caught {flagged[~is_faithful].mean():.2f}"
        f"  AUC {roc_auc_score(is_faithful, support):.3f}"
    )


def main() -> None:
    samples = {name: sample_of(answers, weight) for name, (answers, weight) in training_sets().items()}
    # The short answers' errors were written to use the documents' own words, and would mislead word evidence alone.
    of_words = {name: words_only(sample) for name, sample in samples.items() if name != SHORT_ANSWERS}
    calibrations = {}
    for kind, own in (("model", samples), ("words", of_words)):
        calibration = fit_calibration(list(own.values()), {}, PENALTY)
        calibrations[kind] = calibration._asdict()
        print(f"\n{kind}")
        for name, sample in own.items():
            report(name, sample, calibration)
    SHIPPED.write_text(json.dumps(calibrations, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
