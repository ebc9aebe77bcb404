"""What is known of each claim: how its words stand to the documents, and what a model says of it."""

import re
from collections.abc import Mapping

import numpy as np

from rteframe_builtin.arrays import Floats, log_odds
from rteframe_builtin.claims.cases import Case, Cases
from rteframe_builtin.claims.english.vocabulary import FUNCTION_WORDS
from rteframe_builtin.claims.terms import is_number
from rteframe_builtin.languages import is_english
from rteframe_builtin.normalisers.splitting import split_terms

WORD_FEATURES = ("new words", "new share", "new number", "new name", "length", "uncovered share")
_CAPITALISED = r"(?<=[\w,] )[A-Z]\w+"
# A model's probabilities mean little beyond this, and one of exactly 0 has no log-odds.
_LEAST_PROBABILITY = 1e-3
# This brings log-odds to the size of the other features, so that one penalty suits them all.
_LOG_ODDS_SCALE = 4


def _has_new_name(case: Case) -> bool:
    capitalised = re.findall(_CAPITALISED, case.statement.checked_as)
    names = set(split_terms(" ".join(capitalised))) - FUNCTION_WORDS
    # "Kurds" is no new name beside "Kurd".
    return any(case.source.every_word.isdisjoint([name, name.removesuffix("s"), f"{name}s"]) for name in names)


def _word_features(case: Case, english: bool) -> list[float]:
    new = case.new_terms
    new_words = [term for term in new if not is_number(term)]
    length = max(len(case.terms), 1)
    return [
        np.log1p(len(new_words)),
        len(new_words) / length,
        len(new) > len(new_words),
        # Other languages capitalise otherwise, as German does every noun.
        english and _has_new_name(case),
        np.log1p(len(case.terms)),
        len(case.terms - case.covered) / length,
    ]


def claim_features(cases: Cases, language: str, model: Mapping[str, Floats]) -> dict[str, Floats]:
    """Each feature's value for each claim. `model` has the probabilities of entailment and contradiction, or nothing.

    A model is right more often on a short claim. Its "contradiction" means most where the evidence covers the claim,
    and its "entailment" where the evidence does not. So each probability also enters as a product with those two.
    """
    english = is_english(language)
    rows = np.array([_word_features(case, english) for case in cases.cases], dtype=float)
    features = dict(zip(WORD_FEATURES, rows.reshape(-1, len(WORD_FEATURES)).T, strict=True))
    shortness = np.exp(-features["length"] / 2)
    for name, probabilities in model.items():
        scaled = log_odds(probabilities, _LEAST_PROBABILITY) / _LOG_ODDS_SCALE
        features[name] = scaled
        features[f"{name} x shortness"] = scaled * shortness
        features[f"{name} x uncovered share"] = scaled * features["uncovered share"]
    return features
