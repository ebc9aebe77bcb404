"""Finding the verdict in a model's answer: its first word, or a field of a JSON object."""

import json
import re
from typing import NamedTuple

OPPOSITES = {"yes": "no", "no": "yes", "true": "false", "false": "true"}
# The word must stand alone: "No, it is not" is a verdict, and "No idea" and "yes/no" are none.
_FIRST_WORD = re.compile(
    r"""[\W_]*(?:answer[\W_]+)?(yes|no)[*_"'`”’)\]]*[ \t]*(?:$|[\r\n.,;:!(–—]|- )""", re.IGNORECASE
)
_JSON_START = re.compile(r"(?:```(?:json)?\s*)?(?=\{)", re.IGNORECASE)
# Only fields whose yes means support. That of a field such as "hallucinated" would mean the opposite.
VERDICT_FIELDS = ("verdict", "answer", "label", "result", "score", "binary_score", "supported", "entailed", "grounded")


class Verdict(NamedTuple):
    word: str
    # Where its word starts in the answer, if that is known.
    offset: int | None

    @property
    def is_yes(self) -> bool:
        return self.word in ("yes", "true")


def _offset_of_value(answer: str, name: str) -> int | None:
    """None where an inner object has a field of the same name."""
    places = [found.end() for found in re.finditer(rf'"{name}"\s*:\s*"?', answer)]
    return places[0] if len(places) == 1 else None


def _in_json(answer: str, start: int) -> Verdict | None:
    try:
        fields, _ = json.JSONDecoder().raw_decode(answer, start)
    except ValueError:
        return None
    verdicts = [
        Verdict(str(value).lower(), _offset_of_value(answer, name))
        for name, value in fields.items()
        if name.lower() in VERDICT_FIELDS and str(value).lower() in OPPOSITES
    ]
    agree = len({verdict.is_yes for verdict in verdicts}) == 1
    return verdicts[0] if agree else None


def find_verdict(answer: str) -> Verdict | None:
    opening = _JSON_START.match(answer)
    if opening:
        return _in_json(answer, opening.end())
    word = _FIRST_WORD.match(answer)
    if word is None:
        return None
    return Verdict(word[1].lower(), word.start(1))
