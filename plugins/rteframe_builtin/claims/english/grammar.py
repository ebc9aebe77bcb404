"""The little English grammar that makes a claim stand alone. It rests on the part-of-speech tagger."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rteframe_builtin.claims.english.vocabulary import AUXILIARIES, USUAL_VERBS
from rteframe_builtin.normalisers.crf import chunk, tag, treebank_spelling
from rteframe_builtin.normalisers.splitting import split_words

_FINITE = ("VBZ", "VBP", "VBD", "MD")
_LONGEST_SUBJECT = 8
_PRONOUN = r"(?!IT\b)(?i:it|he|she|they|its|his|her|their|(?:this|that) one)\b(?!-)"
_POSSESSIVES = ("its", "his", "her", "their")
# "It is best to wait" has a subject that stands for nothing.
_EMPTY_IT = r"""(?ix)it(?:'s|’s|\ is|\ was|\ (?:may|might|can|would|will|should)\ be)\ (?:not\ |also\ |\w+ly\ )*
    (?:a\ good\ )?\w+\ (?:to|that|whether|if|how|why|what|when|for\ \w+\ to)\b
    | it(?:'s|’s|\ is|\ was|\ \w+\ be)?\ (?:also\ |often\ )?(?:worth\ \w+ing|(?:rain|snow)(?:s|ed|ing))\b
    | it\ (?:also\ )?(?:seems|appears|depends|looks\ like|turns\ out|(?:\w+\ )?takes?)\b"""
_CLAUSE_BORDER = r",\s(?!such\b)(?:and\s)?|\sand\s|(?<!such)\sas\s"


class Word(NamedTuple):
    text: str
    tag: str
    # Its place in a phrase: "B-NP" begins a noun phrase, and "I-NP" continues it.
    chunk: str
    # Whether it was written with a space before it.
    is_spaced: bool


class NounPhrase(NamedTuple):
    text: str
    # The tag of its head: NN, NNS, NNP or NNPS.
    tag: str


def _find_the_verb(words: Sequence[str], tags: list[str]) -> None:
    """Mend the tags of a sentence such as "The plan costs $12", whose verb was taken for a plural noun."""
    for place in range(1, len(words) - 1):
        if tags[place] == "NNS" and tags[place - 1] in ("NN", "NNP", "CD") and words[place][:-1] in USUAL_VERBS:
            tags[place] = "VBZ"
            return


def parse(sentence: str) -> list[Word]:
    words: list[str] = []
    spaces: list[bool] = []
    for unspaced in sentence.encode(errors="replace").decode().split():
        for place, word in enumerate(split_words(unspaced)):
            words.append(word)
            spaces.append(place == 0)
    spelt = treebank_spelling(words)
    tags = tag(spelt)
    if not any(each in _FINITE for each in tags):
        _find_the_verb(words, tags)
    return [Word(*each) for each in zip(words, tags, chunk(spelt, tags), spaces, strict=True)]


def written(words: list[Word]) -> str:
    """The words as a string again."""
    return "".join(f" {word.text}" if word.is_spaced else word.text for word in words).strip()


def has_finite_verb(sentence: str) -> bool:
    return any(word.tag in _FINITE or word.text.lower() in AUXILIARIES for word in parse(sentence))


def second_clause(sentence: str) -> int | None:
    """Where a clause with its own subject and verb follows another, after no more than a comma, "and" or "as"."""
    for border in re.finditer(_CLAUSE_BORDER, sentence):
        rest = re.split(_CLAUSE_BORDER, sentence[border.end() :], maxsplit=1)[0]
        words = parse(rest.partition(",")[0])
        has_subject = bool(words) and words[0].tag.startswith(("NN", "DT", "PRP", "JJ", "EX"))
        # What seems a verb after "or", or at the very end, is more often a list's last noun.
        has_verb = any(word.tag in _FINITE and before.tag != "CC" for before, word in pairwise(words[:-1]))
        if has_subject and has_verb and has_finite_verb(sentence[: border.start()]):
            return border.end()
    return None


def phrase_length(words: list[Word]) -> int:
    """How many words the first noun phrase has, with any possessive or "of" that continues it."""
    length = 1
    while length < len(words):
        word, previous = words[length], words[length - 1]
        continues = word.chunk == "I-NP" or word.tag == "POS" or "of" in (word.text, previous.text)
        if not continues or word.text.lower() in AUXILIARIES:
            break
        length += 1
    return length


def noun_phrase(words: list[Word]) -> NounPhrase | None:
    """The noun phrase with which the words begin, unless it is a pronoun."""
    if words and words[0].tag == "IN":
        words = words[1:]
    if not words or not words[0].chunk.endswith("NP"):
        return None
    phrase = words[: phrase_length(words)]
    texts = [word.text for word in phrase]
    before_of = phrase[: texts.index("of")] if "of" in texts else phrase
    nouns = [word for word in before_of if word.tag.startswith("NN")]
    if not nouns or len(phrase) > _LONGEST_SUBJECT:
        return None
    return NounPhrase(written(phrase), "NNS" if "and" in texts else nouns[-1].tag)


def subject(sentence: str) -> NounPhrase | None:
    """The noun phrase that opens a sentence, or that follows an opening phrase such as "In 2009,"."""
    words = parse(sentence)
    texts = [word.text for word in words]
    if words and not words[0].chunk.endswith("NP") and "," in texts:
        words = words[texts.index(",") + 1 :]
    # Where no verb follows the phrase, the tagger has taken the verb for one of its nouns.
    after = words[phrase_length(words) :][:_LONGEST_SUBJECT]
    return noun_phrase(words) if any(word.tag in _FINITE for word in after) else None


def opening_pronoun(sentence: str) -> str | None:
    """The pronoun with which a sentence begins, if it stands for something that was said before."""
    found = re.match(_PRONOUN, sentence)
    return found[0] if found and not re.match(_EMPTY_IT, sentence) else None


def _agrees(pronoun: str, phrase: NounPhrase) -> bool:
    is_plural = phrase.tag.endswith("S")
    if re.match(r"(?i)(?:no|none|neither)\b", phrase.text):
        return False
    if pronoun in ("they", "their"):
        return is_plural and not re.match(r"(?i)(?:an?|another|one|each|this)\b", phrase.text)
    if pronoun in ("he", "she", "his", "her"):
        # The tagger takes many a sentence's first word for a name, so one word is not enough.
        return phrase.tag == "NNP" and " " in phrase.text and not phrase.text.lower().startswith("the ")
    # A name can be singular and end in s.
    return phrase.tag != "NNS"


def may_mean_the_object(pronoun: str, previous: str) -> bool:
    """Whether the pronoun also fits the object of the last sentence, as after "The firm launched a kettle".

    A description in the present, such as "The hotel offers a spa", keeps to its subject, unless both are plural.
    """
    words = parse(previous)
    for place, word in enumerate(words):
        if word.tag in _FINITE:
            after = words[place + 1 :]
            if word.text.lower() in AUXILIARIES or not after or after[0].chunk != "B-NP":
                return False
            phrase = noun_phrase(after)
            return phrase is not None and _agrees(pronoun.lower(), phrase) and word.tag in ("VBD", "VBP")
    return False


def with_subject(sentence: str, pronoun: str, phrase: NounPhrase | None) -> str | None:
    """The sentence with the phrase in place of its opening pronoun, where the two agree."""
    if phrase is None or not _agrees(pronoun.lower(), phrase):
        return None
    rest = sentence[len(pronoun) :]
    if pronoun.lower() in _POSSESSIVES:
        return phrase.text + ("'" if phrase.tag == "NNS" else "'s") + rest
    rest = re.sub(r"^['’]s(?= (?:been|got|had)\b)", " has", rest)
    rest = re.sub(r"^['’]s\b", " is", rest)
    rest = re.sub(r"^['’]re\b", " are", rest)
    return phrase.text + rest
