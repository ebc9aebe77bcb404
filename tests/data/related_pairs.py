"""Pairs that are related by a text or a hypothesis."""

import random
import unicodedata

from rteframe import Pair

SPELLINGS = {
    "case": str.upper,
    "spacing": lambda text: f" {text.replace(' ', '  ')}\n",
    "unicode form": lambda text: unicodedata.normalize("NFD", text).replace(" ", "\u00a0"),
}


def twins(respell, groups=(None, None)):
    """Each text twice, with one random label."""
    chance, pairs = random.Random(0), []
    for number in range(150):
        text, label = f"café number {number}", chance.random() < 0.5
        pairs += [
            Pair(each, "h", label, group=group) for each, group in zip((text, respell(text)), groups, strict=True)
        ]
    return pairs


def reworded_copies(respell=str):
    """Each hypothesis under three texts, with one random label."""
    chance, pairs = random.Random(0), []
    for number in range(60):
        hypothesis, label = f"café claim {number}", chance.random() < 0.5
        pairs.append(Pair(f"text {number}", hypothesis, label))
        pairs += [Pair(f"{lead} text {number}", respell(hypothesis), label) for lead in ("Reportedly,", "They say")]
    return pairs
