"""English lead-ins that only point at what follows, such as "Here are the steps:"."""

import re

from rteframe_builtin.claims.english.clause_patterns import JOINT
from rteframe_builtin.claims.english.vocabulary import DISCOURSE_WORDS, FUNCTION_WORDS
from rteframe_builtin.normalisers.splitting import split_terms

# "Here is the menu", "To book, follow these steps" and "The fares are as follows".
# The group holds whatever topic it names.
_POINTING = (
    r"(?ix)(?: here | below | the\ following )(?:'s|’s|\ is|\ are)\ (?P<topic>.*)",
    r"(?ix)(?P<topic>(?:to\ [^,]*)?),?\s*(?:you\ (?:can|should|need\ to)\ |please\ )?(?:also\ )?"
    r"(?:follow|take|use|do|try)\ (?:these|the\ following|the)(?:\ \w+)?\ ?"
    r"(?:steps|instructions|following)(?:\ below)?",
    r"(?ix)(?P<topic>[^,]*)\ (?:is|are|can\ be\ \w+ed)\ (?:as\ follows|the\ following|(?:listed\ )?below)",
)
# How long the answer is, which no document could say.
_LENGTH = r"""(?ix) \(?\b(?:in|within|of|under)\ (?:about\ |exactly\ )?\d+\ words(?:\ or\ (?:less|fewer))?\)?
  | \b\d+-word\b | \b\d\d?\ (?=(?:\w+\ )?(?:steps|tips|points|things|examples|ways)\b)"""
_NEGATION = r"(?i)\b(?:no|not|never|cannot|avoid|excluded|exclusions|prohibited|forbidden)\b|n['’]t\b"


def is_negative(words: str) -> bool:
    """Whether their last clause is."""
    return bool(re.search(_NEGATION, words.rpartition(", ")[2]))


def names_no_topic(words: str) -> bool:
    """Whether the words speak only of the answer itself, as "Key points to keep in mind" does."""
    if is_negative(words):
        return False
    return all(word in FUNCTION_WORDS or word in DISCOURSE_WORDS for word in split_terms(words))


def pointed_topic(lead_in: str) -> str | None:
    """The topic of a lead-in that only points at what follows, or "" where it names none. None for any other."""
    lead_in = re.sub(_LENGTH, "", lead_in).strip()
    if names_no_topic(lead_in):
        return ""
    for pattern in _POINTING:
        found = re.fullmatch(pattern, lead_in)
        if found and not re.search(f"(?ix){JOINT}", found["topic"]):
            # Each step of a procedure stands alone.
            if re.search(r"(?i)^to\b|\b(?:how|steps|ways|instructions) to\b", found["topic"]):
                return ""
            words = found["topic"].split()
            while words and names_no_topic(words[0]):
                del words[0]
            return " ".join(words)
    return None
