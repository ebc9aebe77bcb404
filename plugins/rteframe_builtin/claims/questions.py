"""Turning an English question and its short answer into a statement.

"Is SSO included?" and "No" give "SSO is not included". "When was it built?" and "1987" give "it was built in 1987".
"""

import re

from rteframe_builtin.claims.grammar import (
    NounPhrase,
    Word,
    has_finite_verb,
    noun_phrase,
    parse,
    phrase_length,
    written,
)
from rteframe_builtin.claims.sentences import Span, sentences
from rteframe_builtin.claims.vocabulary import AUXILIARIES, FUNCTION_WORDS, USUAL_VERBS
from rteframe_builtin.normalisers.splitting import split_terms

_ASKING_WORDS = ("what", "which", "who", "whom", "whose", "when", "where", "why", "how")
_FORMS_OF_BE = ("am", "is", "are", "was", "were")
_FORMS_OF_DO = ("do", "does", "did")
_FORMS_OF_HAVE = ("has", "have", "had")
_PRONOUNS = ("i", "you", "we", "he", "she", "it", "they", "there")
_OTHER_SPEAKER = {"i": "you", "me": "you", "my": "your", "am": "are", "you": "we", "your": "our"}
_REQUEST = r"(?i)(?:can|could|would|will|do) you (?:please )?(?:tell|explain|help|summari|give|show|list|describe|know)"
_SPEAKER = r"(?im)^(?:user|human|customer|question|q):"
_LONGEST_QUESTION = 2_000
_LONGEST_VALUE = 7
_LONGEST_NAME = 3
_PREPOSITION = r"(?i)(?:in|on|at|by|from|after|before|within|until|since|every|between|during|near|to|for|under)\b"


def last_question(question: str, language: str) -> str:
    """The last sentence that asks something, in a question that may be a whole conversation."""
    turn = re.split(_SPEAKER, question[-_LONGEST_QUESTION:])[-1]
    said = [span.of(turn) for span in sentences(turn, Span(0, len(turn)), language)]
    asked = [sentence for sentence in said if sentence.endswith(("?", "？"))] or said
    return " ".join(asked[-1].split()) if asked else ""


def _words(question: str) -> list[Word]:
    """The question's words, as the one who answers would say them."""
    question = re.sub(r"(?i)^(what|who|where|when|how)['’]s\b", r"\1 is", question.rstrip("?.! "))
    words = parse(question)
    opening = [word.text.lower() for word in words[:1]]
    texts = [word.text for word in words]
    # As in "If I cancel, do I get a refund?".
    if opening and opening[0] not in (*AUXILIARIES, *_ASKING_WORDS) and "," in texts:
        comma = texts.index(",")
        condition = words[:comma] if opening[0] in ("if", "after", "for", "as", "in", "on", "with") else []
        words = [*words[comma + 1 :], *condition]
    return [word._replace(text=_OTHER_SPEAKER.get(word.text.lower(), word.text)) for word in words]


def _subject_length(auxiliary: str, words: list[Word]) -> int:
    """How many of the words after the auxiliary are the subject."""
    if words[0].text.lower() in _PRONOUNS:
        return 1
    if auxiliary in (*_FORMS_OF_BE, *_FORMS_OF_HAVE):
        return phrase_length(words)
    # The main verb follows the subject. The tagger learned from statements, and often takes it for a noun.
    places = [place for place in range(1, len(words)) if words[place - 1].tag not in ("DT", "PRP$", "POS", "IN")]
    usual = [place for place in places if words[place].text in USUAL_VERBS]
    tagged = [place for place in places if words[place].tag in ("VB", "VBP")]
    # Of two in a row the first is a noun, as in "does phone support cost more".
    verbs = [place for place in usual if place + 1 not in usual or words[place].tag == "VB"] or tagged
    return verbs[0] if verbs else max(phrase_length(words) - 1, 1)


def _uninverted(words: list[Word], negated: bool = False) -> str:
    """From "is SSO included", "SSO is included"."""
    auxiliary, rest = words[0].text.lower(), words[1:]
    # A yes or a no says something of the subject, so at least one word must be left.
    length = min(_subject_length(auxiliary, rest), len(rest) - negated)
    if negated:
        verb = "cannot" if auxiliary == "can" else f"{auxiliary} not"
    else:
        verb = "" if auxiliary == "do" else auxiliary
    return " ".join(filter(None, [written(rest[:length]), verb, written(rest[length:])]))


def yes_or_no(question: str, yes: bool) -> str | None:
    """What a yes or a no asserts. None where the question asks for neither."""
    words = _words(question)
    if len(words) < 3 or words[0].text.lower() not in AUXILIARIES or re.match(_REQUEST, question):
        return None
    return _uninverted(words, negated=not yes) + "."


def is_bare_value(question: str, answer: str) -> bool:
    """Whether an answer such as "1987" or "Within a week." means nothing without its question."""
    starts_as_a_value = re.match(rf"{_PREPOSITION}|\W?\d", answer)
    if not question or len(answer.split()) > (_LONGEST_VALUE if starts_as_a_value else _LONGEST_NAME):
        return False
    terms = set(split_terms(answer)) - FUNCTION_WORDS
    # A sentence repeats some of its question. So does a choice among those that the question names.
    is_sentence = not starts_as_a_value and terms & set(split_terms(question)) and " or " not in question
    return not is_sentence and not has_finite_verb(answer)


def with_value(question: str, value: str) -> str | None:
    """What a value asserts as the answer to "what", "when" and the like. None for any other question."""
    words = _words(question)
    if len(words) < 2 or words[0].text.lower() not in _ASKING_WORDS:
        return None
    texts = [word.text.lower() for word in words]
    auxiliary = next((place for place, text in enumerate(texts[:-1]) if text in AUXILIARIES), None)
    if auxiliary is None:
        # The value is the subject, as in "Who founded it?".
        verb = next((place for place, word in enumerate(words) if word.tag.startswith("VB")), 1)
        return f"{_counted(value, words[:verb])} {written(words[verb:])}."

    value = _counted(value, words[:auxiliary])
    following = words[auxiliary + 1]
    is_main_verb = texts[auxiliary] in _FORMS_OF_HAVE and all(word.tag != "VBN" for word in words)
    if is_main_verb or (texts[auxiliary] not in _FORMS_OF_DO and not following.chunk.endswith("NP")):
        # What follows a comma lists the choices, as in "Which is older, Rome or Paris?".
        return f"{value} {written(words[auxiliary:]).partition(',')[0]}."
    if texts[0] in ("when", "where") and not re.match(_PREPOSITION, value):
        value = f"in {value}"
    return f"{_uninverted(words[auxiliary:])} {value}."


def _counted(value: str, asking: list[Word]) -> str:
    """A bare number takes what "how many" counts."""
    if [word.text.lower() for word in asking[:2]] == ["how", "many"] and len(value.split()) == 1:
        return f"{value} {written(asking[2:])}".strip()
    return value


def topic(question: str) -> NounPhrase | None:
    """What a pronoun that opens the answer stands for: the question's subject, or else its last noun phrase."""
    words = _words(question)
    for place, word in enumerate(words[:-1]):
        auxiliary = word.text.lower()
        if auxiliary in AUXILIARIES:
            rest = words[place + 1 :]
            phrase = noun_phrase(rest[: _subject_length(auxiliary, rest)])
            if phrase:
                return phrase
    phrases = [noun_phrase(words[place:]) for place, word in enumerate(words) if word.chunk == "B-NP"]
    return next(filter(None, reversed(phrases)), None)
