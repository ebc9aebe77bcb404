"""Turning an English question and its short answer into a statement.

"Is SSO included?" and "No" give "SSO is not included". "When was it built?" and "1987" give "it was built in 1987".
"""

import re

from rteframe_builtin.claims.english.grammar import (
    NounPhrase,
    Word,
    has_finite_verb,
    noun_phrase,
    parse,
    phrase_length,
    written,
)
from rteframe_builtin.claims.english.vocabulary import AUXILIARIES, FUNCTION_WORDS, USUAL_VERBS
from rteframe_builtin.claims.sentences import Span, sentences
from rteframe_builtin.normalisers.splitting import split_terms

_ASKING_WORDS = ("what", "which", "who", "whom", "whose", "when", "where", "why", "how")
_FORMS_OF_BE = ("am", "is", "are", "was", "were")
_FORMS_OF_DO = ("do", "does", "did")
_FORMS_OF_HAVE = ("has", "have", "had")
_PRONOUNS = ("i", "you", "we", "he", "she", "it", "they", "there")
_OTHER_SPEAKER = {"i": "you", "me": "you", "my": "your", "am": "are", "you": "we", "your": "our"}
_REQUEST = r"""(?ix)(?:can|could|would|will|do|does)\ (?:you|anyone|someone)\ (?:please\ )?
    (?:tell|explain|help|summari|give|show|list|describe|know)"""
_TWO_QUESTIONS = rf"(?i)\?\s+\w|\b(?:and|or) (?:{'|'.join([*_FORMS_OF_BE, 'can', 'do', 'does', *_ASKING_WORDS])})\b"
_TAG_QUESTION = r"([^?]+), (?:right|correct|\w+n['’]t (?:it|he|she|they|there))\?"
_CONTRACTED_AUXILIARIES = {"ca": "can", "wo": "will", "sha": "shall"}
_SPEAKER = r"(?im)^(?:user|human|customer|question|q):"
_LONGEST_QUESTION = 2_000
_LONGEST_VALUE = 7
_LONGEST_NAME = 3
_PREPOSITION = r"(?i)(?:in|on|at|by|from|after|before|within|until|since|every|between|during|near|to|for|under)\b"


def last_question(question: str, language: str) -> str:
    """What the last turn asks, in a question that may be a whole conversation."""
    turn = re.split(_SPEAKER, question[-_LONGEST_QUESTION:])[-1]
    said = [span.of(turn) for span in sentences(turn, Span(0, len(turn)), language)]
    asked = [sentence for sentence in said if sentence.endswith(("?", "？", "؟"))]
    # "Can you help me?" only introduces the question.
    wanted = [sentence for sentence in asked if not re.match(_REQUEST, sentence)] or asked[-1:] or said[-1:]
    return " ".join(" ".join(wanted[-2:]).split())


def _without_contraction(found: re.Match[str]) -> str:
    return found[1] + _CONTRACTED_AUXILIARIES.get(found[2].lower(), found[2])


def _with_speakers_swapped(words: list[Word]) -> list[Word]:
    swapped = []
    for place, word in enumerate(words):
        text = _OTHER_SPEAKER.get(word.text.lower(), word.text)
        if word.text == "I" and place > 1 and words[place - 1].tag == "NNP":
            # As in "World War I".
            text = word.text
        elif word.text.lower() == "was" and written(words[place + 1 : place + 2]) == "I":
            text = "were"
        swapped.append(word._replace(text=text))
    return swapped


def _words(question: str) -> list[Word]:
    """The question's words, as the one who answers would say them. Two questions in one give none."""
    if re.search(_TWO_QUESTIONS, question):
        return []
    question = re.sub(r"(?i)^(what|who|where|when|how)['’]s\b", r"\1 is", question.rstrip("?.! "))
    # "Isn't it open?" takes the same answers as "Is it open?".
    question = re.sub(r"(^|, )(\w+)n['’]t\b", _without_contraction, question)
    words = parse(question)
    opening = [word.text.lower() for word in words[:1]]
    texts = [word.text for word in words]
    # As in "If I cancel, do I get a refund?".
    if opening and opening[0] not in (*AUXILIARIES, *_ASKING_WORDS) and "," in texts:
        comma = texts.index(",")
        condition = words[:comma] if opening[0] in ("if", "after", "for", "as", "in", "on", "with") else []
        words = [*words[comma + 1 :], *condition]
    return _with_speakers_swapped(words)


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
        verb = {"can": "cannot", "must": "need not"}.get(auxiliary, f"{auxiliary} not")
    else:
        verb = "" if auxiliary == "do" else auxiliary
    return " ".join(filter(None, [written(rest[:length]), verb, written(rest[length:])]))


def yes_or_no(question: str, yes: bool) -> str | None:
    """What a yes or a no asserts. None where the question asks for neither, or leaves it unclear."""
    tagged = re.fullmatch(_TAG_QUESTION, question)
    if tagged:
        return written(_with_speakers_swapped(parse(tagged[1]))) + "." if yes else None
    words = _words(question)
    if len(words) < 3 or words[0].text.lower() not in AUXILIARIES or re.match(_REQUEST, question):
        return None
    # To "Is it not open?", people say "no" for either.
    if any(word.text == "not" for word in words):
        return None
    return _uninverted(words, negated=not yes) + "."


def without_frame(question: str, answer: str) -> str:
    """The answer without an opening that only announces a value, as in "It was Ada Moss"."""
    answer = re.sub(r"(?i)^the answer is ", "", answer)
    if re.match(r"(?i)who\b", question):
        return re.sub(r"^It (?:is|was) ", "", answer)
    return answer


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
