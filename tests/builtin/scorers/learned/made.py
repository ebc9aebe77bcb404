"""Made-up data with something to learn in it."""

import random

import numpy as np

from rteframe import Dataset, Pair, Topic

THINGS = ["ferry", "baker", "museum", "bridge", "choir", "harbour", "doctor", "miner", "wolf", "garden"]
# Each word is on both sides in every class, so only a pairing tells the classes apart.
SWAPS = {
    "entailment": [("big", "large"), ("cold", "chilly"), ("old", "aged")],
    "neutral": [("big", "chilly"), ("cold", "aged"), ("old", "large")],
    "contradiction": [("big", "aged"), ("cold", "large"), ("old", "chilly")],
}
RETURN, SECRET = "Copies must be given back.", "The talks are secret."


def swapped(count, seed):
    chance, pairs = random.Random(seed), []
    for number in range(count):
        label = list(SWAPS)[number % 3]
        (old, new), rest = chance.choice(SWAPS[label]), f"{chance.choice(THINGS)} number {seed}{number}"
        pairs.append(Pair(f"The {old} {rest}.", f"The {new} {rest}.", label))
    return pairs


def contracts(count, seed, hypotheses=(RETURN, SECRET)):
    """RETURN's evidence is like every other clause but for its heading. The rest have words of their own."""
    chance, topics = random.Random(seed), []
    for number in range(count):
        sections = [
            ["Surrender of papers", "This holds for all materials."],
            ["Payment of fees", "This holds for all materials."],
            ["Silence", "Nobody discloses the negotiation."],
            ["Law", f"The courts of the {chance.choice(THINGS)} decide disputes."],
        ]
        chance.shuffle(sections)
        texts = [text for section in sections for text in [*section, f"Signed {seed}{number}."]]
        evidence = {RETURN: "Surrender of papers", SECRET: "Silence"}
        positives = [(h, f"d:{texts.index(evidence.get(h, 'Law')) + 1}") for h in hypotheses]
        by_id = {f"d:{place}": text for place, text in enumerate(texts)}
        topics.append(Topic(f"c{seed}-{number}", by_id, {h: h for h in hypotheses}, positives))
    return Dataset.from_topics(topics)


def answers(rows):
    return [(row["predicted"], row["confidence"]) for row in rows]


def share_right(run):
    return np.mean([row["predicted"] == row["gold"] for row in run.predictions()])
