"""How one answer's sentences are worded for checking. English has rules of its own, which touch no other language."""

import re
from collections.abc import Sequence
from functools import cached_property

from rteframe_builtin.claims.blocks import without_marks
from rteframe_builtin.claims.english import attribution, chatter, grammar, lead_ins, questions
from rteframe_builtin.claims.english.vocabulary import AUXILIARIES
from rteframe_builtin.claims.sentences import has_word, word_count
from rteframe_builtin.languages import is_english

# Brackets within code, as an index ("rows[0] is empty") or as a value ("the range is [1, 10]") cite nothing.
_CITATION = r"""(?ix) (?P<kept> `[^`]+` | (?: \b(?:is|are|returns) | = )\ \[[\d,\ ]+\] )
  | (?:\s|(?<!\w)) \[(?:\^|(?:doc|document|passage|source)\ ?)?\d{1,3}(?:[,–-]\ ?\d+)*\] (?:\(http[^()\s]*\))?
  | (?:\[\d{1,3}\])+(?=\W*\Z) | \s?【\d[^】]{0,200}】
  | \s?[\[(] (?:source:\ )? [\w./-]+\.(?:pdf|md|docx?|txt) (?:,\ (?:p\.|page)\ ?\d+)? [\])](?!\()"""
_QUESTION_MARK = r"[?？؟][*_\"”)]*\Z"
_LONGEST_TITLE = 6
# Without a grammar of the language, only so short a phrase is surely no sentence.
_LONGEST_PHRASE = 2
# In words. A longer question takes facts for granted, unless it is put to the reader.
_LONGEST_QUESTION = 10
# In characters.
_LONGEST_REFERENCE = 500
_LONGEST_CONTEXT = 300

_ASKS = rf"(?i)[*_]*(?:{'|'.join(AUXILIARIES)}|how|what|why|when|where|who|which|any\w*|need|want)\b"
_WILLING = "sure|of course|absolutely|certainly"
_YES = f"yes|yep|yeah|correct|that['’]s (?:right|correct)|definitely|{_WILLING}"
# After "Sure!", these show that it agreed to help, and was no answer.
_OFFER = r"(?i)\W*(?:let me (?!know)|let['’]s|I can help|I['’](?:d|m) (?:be )?(?:happy|glad)|happy to|here)"
_NO = "no|nope|unfortunately,? no|unfortunately not|afraid not"
_ECHO = rf"(?:it|they|you|we|he|she|there|that) ?(?:{'|'.join(AUXILIARIES)}|['’]s|['’]re|ca|wo)(?: ?n[o'’]t)?"
_REPLY = rf"(?i)[*_]*(?:(?P<yes>{_YES})|{_NO})[*_]*(?:(?:[,:—–]| -) ?{_ECHO})?(?:\W*\Z|[*_]*(?:\s*[,:;—–]| -)[*_]*\s*)"
# What limits a yes or a no, which is then not asserted alone, as in "Yes, if it is unused".
_CONDITION = r"(?:(?:but |and )?only|if|unless|except|provided|as long as)\b"
# What adds to a yes or a no, as in "Yes, for up to 20 days".
_QUALIFIER = r"(?:for|up to|within|in|on|at|with|from|until|as \w+ as)\b"
_SIGN_OFF = r"(?i)(?:(?:best|kind|warm) )?(?:regards|wishes|sincerely|cheers|best),"
_SOURCES_TITLE = r"(?i)[*_]*(?:sources?|references?|citations?)[*_]*(?:\Z|:[*_]*\s*)"
_ADDRESS = r"(?i)https?://\S+|\S+\.(?:pdf|md|html?|docx?|txt|csv|json|xlsx|com|org)\b"
_SOURCE_NUMBER = r"(?i)\[\^?\d+\]:?|\b(?:passage|document|doc|source|section|page|pp?\.)s? ?\d[\d.]*"
_OTHER_SCRIPT = r"[^\W\x00-\u024f]"
_YEAR = r"\b(?:19|20)\d\d\b"


def _may_be_a_question(sentence: str) -> bool:
    """A figure or an aside asserts something, even in a question."""
    return bool(re.search(_QUESTION_MARK, sentence)) and not re.search(r"[\d(;:]", sentence)


class Phrasing:
    """The rules that hold in any language. It remembers the last claim, on which the next may lean."""

    def __init__(self, language: str, question: str) -> None:
        self.language = language
        self._conversation = question
        self._previous = ""

    @cached_property
    def _question(self) -> str:
        return questions.last_question(self._conversation, self.language)

    def plain(self, words: str) -> str:
        """The words without Markdown's marks or citations."""
        return without_marks(re.sub(_CITATION, lambda found: found["kept"] or "", words))

    def standing_alone(self, words: str, is_item: bool = False) -> str:
        """The sentence to check for these words. It is empty where they only cite a source.

        An item of a list gets its context from its lead-in, and needs none from here.
        """
        sentence = self.plain(words)
        if not has_word(sentence):
            return ""
        if not is_item:
            sentence = self._with_context(sentence)
        self._previous = sentence
        return sentence

    def _with_context(self, sentence: str) -> str:
        if word_count(sentence) <= _LONGEST_PHRASE and not self._previous and self._question:
            return f"{self._question} {sentence}"
        return sentence

    def row(self, cells: Sequence[tuple[str, str]]) -> str:
        """A table's row as a sentence. Its first cell says what it is about."""
        (_, subject), *others = [(self.plain(name), self.plain(value)) for name, value in cells]
        fields = [self._field(name, value) for name, value in others if value]
        return ": ".join(filter(None, [subject, ", ".join(fields)]))

    def _field(self, name: str, value: str) -> str:
        return f"{name} {value}".strip()

    def is_title(self, words: str) -> bool:
        """Whether a heading or a lead-in only names a topic."""
        return word_count(words) <= _LONGEST_PHRASE and len(words) <= 30 and not re.search(r"\d", words)

    def has_new_number(self, words: str) -> bool:
        return any(number not in self._conversation for number in re.findall(r"\d+", words))

    def pointed_topic(self, lead_in: str) -> str | None:
        """The topic of a lead-in such as "Here is how to do it", or "" if it names none. None for any other."""
        return None

    def is_source(self, line: str, continuing: bool) -> bool:
        """Whether a line belongs to a list of sources. `continuing` says that the line before did."""
        return False

    def is_signature(self, line: str, line_before: str) -> bool:
        return False

    def is_negative(self, lead_in: str) -> bool:
        """Whether a lead-in reverses the sense of its items, as "Do not:" does."""
        return False

    def is_yes_or_no(self, sentence: str) -> bool:
        return False

    def yes_or_no(self, sentence: str, following: str) -> tuple[int, str] | None:
        """The length of an opening yes or no, and what it asserts. `following` is what comes after the sentence."""
        return None

    def opening(self, sentence: str) -> tuple[int, str] | None:
        """The length of a first clause that asserts nothing, and the reason."""
        is_short = word_count(sentence) <= _LONGEST_QUESTION and not re.search("[,，،]", sentence)
        if _may_be_a_question(sentence) and is_short:
            return len(sentence), "question"
        return None

    def ending(self, sentence: str) -> tuple[int, int, str] | None:
        """Where the claim ends and a last clause that asserts nothing starts, and the reason."""
        return None


class EnglishPhrasing(Phrasing):
    # What a yes or a no has just asserted.
    _reply = ""
    # What the last claim's opening pronoun stood for.
    _antecedent: grammar.NounPhrase | None = None

    def plain(self, words: str) -> str:
        return attribution.without_attribution(super().plain(words))

    def _with_context(self, sentence: str) -> str:
        value = questions.without_frame(self._question, sentence)
        if not self._previous and not grammar.opening_pronoun(value) and questions.is_bare_value(self._question, value):
            return questions.with_value(self._question, value.rstrip(".")) or f"{self._question} {sentence}"
        follows_the_question = self._previous == self._reply
        pronoun = grammar.opening_pronoun(sentence)
        if pronoun:
            return self._with_antecedent(sentence, pronoun, follows_the_question)
        if follows_the_question and self._reply and re.match(_QUALIFIER, sentence):
            return f"{self._reply.removesuffix('.')} {sentence}"
        return sentence

    def _with_antecedent(self, sentence: str, pronoun: str, follows_the_question: bool) -> str:
        """The last subject takes the pronoun's place. Where the two do not agree, the last claim goes before it."""
        if follows_the_question:
            self._antecedent = questions.topic(self._question)
        elif grammar.may_mean_the_object(pronoun, self._previous):
            self._antecedent = None
        elif self._antecedent is None or not self._previous.startswith(self._antecedent.text):
            self._antecedent = grammar.subject(self._previous)
        resolved = grammar.with_subject(sentence, pronoun, self._antecedent)
        if resolved:
            return resolved
        return f"{self._previous} {sentence}" if 0 < len(self._previous) <= _LONGEST_CONTEXT else sentence

    def _field(self, name: str, value: str) -> str:
        return value if lead_ins.names_no_topic(name) else f"{name} is {value}"

    def is_title(self, words: str) -> bool:
        # The tagger would find no verb in another script.
        if re.search(_OTHER_SCRIPT, words):
            return super().is_title(words)
        words = re.sub(r"(?i)^(?:step|option|part|method) \d+\W*", "", words)
        if re.search(r"\d", words) or len(words.split()) > _LONGEST_TITLE:
            return False
        if re.match(r"(?i)(?:how|what|why|when|where|who)\b", words):
            return True
        return not grammar.has_finite_verb(words.capitalize())

    def pointed_topic(self, lead_in: str) -> str | None:
        return lead_ins.pointed_topic(lead_in)

    def is_source(self, line: str, continuing: bool) -> bool:
        title = re.match(_SOURCES_TITLE, line)
        if not (title or continuing) or len(line) > _LONGEST_REFERENCE:
            return False
        reference = line[title.end() :] if title else line
        name = re.sub(_SOURCE_NUMBER, "", re.sub(_ADDRESS, "", reference))
        if not has_word(name):
            return True
        name = without_marks(re.sub(_YEAR, "", name))
        # "Tidal power" may be a source of energy, but "Staff Handbook" is a document.
        looks_cited = name != without_marks(reference) or (word_count(name) > 1 and name.istitle())
        return looks_cited and all(self.is_title(part) for part in name.split(". "))

    def is_signature(self, line: str, line_before: str) -> bool:
        return bool(re.fullmatch(_SIGN_OFF, line_before)) and self.is_title(line)

    def is_negative(self, lead_in: str) -> bool:
        return lead_ins.is_negative(lead_in)

    def is_yes_or_no(self, sentence: str) -> bool:
        return bool(re.fullmatch(_REPLY, sentence))

    def yes_or_no(self, sentence: str, following: str) -> tuple[int, str] | None:
        reply = re.search(_REPLY, sentence)
        if reply is None or self._reply:
            return None
        before, rest = without_marks(sentence[: reply.start()]), sentence[reply.end() :]
        if before and not attribution.is_preamble(before):
            return None
        # Later in an answer, only a conclusion such as "So, no." replies to the question.
        is_placed = not self._previous or (before and not rest)
        is_offer = re.fullmatch(f"(?i){_WILLING}", reply["yes"] or "") and re.match(_OFFER, rest + following)
        if not is_placed or is_offer:
            return None
        statement = questions.yes_or_no(self._question, yes=bool(reply["yes"]))
        if statement is None:
            return None
        self._previous = self._reply = statement
        if re.match(_CONDITION, rest):
            return len(sentence), f"{statement.removesuffix('.')}, {self.plain(rest)}"
        return reply.end(), statement

    def opening(self, sentence: str) -> tuple[int, str] | None:
        is_plain = len(sentence.split()) <= _LONGEST_QUESTION or re.search(r"(?i)\b(?:you|I)\b", sentence)
        if _may_be_a_question(sentence) and re.match(_ASKS, sentence) and is_plain:
            return None if chatter.tells_something(sentence) else (len(sentence), "question")
        return chatter.opening(sentence)

    def ending(self, sentence: str) -> tuple[int, int, str] | None:
        return chatter.ending(sentence)


def phrasing_for(language: str, question: str) -> Phrasing:
    kind = EnglishPhrasing if is_english(language) else Phrasing
    return kind(language, question)
