"""Finding the clauses of an English sentence that assert nothing.

Each pattern covers a whole clause and no more, so that a claim in the same sentence is still checked.
"""

import re

from rteframe_builtin.claims.english.attribution import PREAMBLE
from rteframe_builtin.claims.english.clause_patterns import JOINT, PRESUMES
from rteframe_builtin.claims.english.courtesies import COURTESY
from rteframe_builtin.claims.english.grammar import second_clause
from rteframe_builtin.claims.english.lead_ins import names_no_topic
from rteframe_builtin.claims.english.refusals import REFUSAL

_CLAUSE_END = r"(?:\W*$|\s*[,!;:—–]+\s*(?:but\b,?\s*)?|\s+-\s+|\s+but\s+)"
_LINK = r"(?:(?:but|however|though|although|yet|so|and|because|since|as)\b,?\s*)?"
_OPENINGS = {
    "refusal": rf"(?ix){REFUSAL}(?:\W*$|(?=,?\s*{JOINT})[\s,;:—–-]*{_LINK})",
    "courtesy": rf"(?ix){COURTESY}{_CLAUSE_END}",
}
_ENDINGS = {
    "refusal": rf"(?ix)(?:;\s*|,\s*(?=but|though|although|and|so|however)){_LINK}(?P<clause>{REFUSAL}\W*)$",
    "courtesy": rf"(?ix)(?:[,;—–]|\s-)\s*{_LINK}(?P<clause>{COURTESY}\W*)$",
}
_ANNOUNCEMENT = r"(?i)(?:here|below)(?:'s|’s| is| are) (?P<topic>[^:]*)\.\Z"
# A question that tells the reader something.
_TELLS = rf"(?ix){PRESUMES} | \b(?: did\ you\ know | you\ (?:know\ that|believe|aware) )\b | ,\ right\?"


def opening(sentence: str) -> tuple[int, str] | None:
    """Where a first clause that asserts nothing ends, and what kind of clause it is."""
    start = len(sentence) - len(re.sub(r"^\W+", "", sentence))
    preamble = re.compile(PREAMBLE).match(sentence, start)
    if preamble:
        start = preamble.end()
    for reason, pattern in _OPENINGS.items():
        found = re.compile(pattern).match(sentence, start)
        if found and reason == "refusal":
            # What is refused may be worded in any way, so only grammar can tell where it ends.
            length = second_clause(found[0].rstrip(", "))
            if length is not None:
                found = re.compile(pattern).match(sentence, start, start + length)
        if found:
            return found.end(), reason
    announcement = re.compile(_ANNOUNCEMENT).match(sentence, start)
    if announcement and names_no_topic(announcement["topic"]):
        return len(sentence), "lead-in"
    return None


def ending(sentence: str) -> tuple[int, int, str] | None:
    """Where the claim ends and a last clause that asserts nothing starts, and what kind of clause it is."""
    for reason, pattern in _ENDINGS.items():
        found = re.search(pattern, sentence)
        if found and (reason == "courtesy" or second_clause(found["clause"]) is None):
            return found.start(), found.start("clause"), reason
    return None


def tells_something(question: str) -> bool:
    """Whether a question takes a fact for granted, as "Did you know that it is free?" does."""
    return bool(re.search(_TELLS, question))
