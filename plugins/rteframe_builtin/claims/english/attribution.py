"""The words with which an English answer leads up to a claim, or says where it found it."""

import re

from rteframe_builtin.claims.english.clause_patterns import SOURCE

_CONNECTIVE = r"""(?: however | therefore | thus | also | additionally | in\ addition | furthermore | moreover | overall
    | finally | lastly | first(?:ly)? | second(?:ly)? | next | then | so | alternatively | meanwhile | note
    | in\ (?:summary|short|conclusion) | to\ summari[sz]e | answer | summary | yes | no | step\ \d+ )"""
_SAYS = r"""(?: state | say | mention | explain | note | indicate | suggest | report | show | confirm | add | specifie
    | reiterate | highlight | emphasi[sz]e | provide | describe )s?"""
# "Passage 2 also says that"
_ATTRIBUTION = rf"{SOURCE}\ (?:also\ |both\ |\w+ly\ )?(?:{_SAYS}\ that|says?(?!\ [ns]o))\s+"
# What leads up to a claim: "However,", "According to the text," or "It is worth noting that".
PREAMBLE = rf"""(?ix)(?:
    {_CONNECTIVE}\s*[,:]\s+
  | (?: based\ (?:up)?on | according\ to | (?:as\ )?per | from | in | as\ \w+ed\ (?:in|by) )\ {SOURCE}\s*[,:]\s+
  | from\ what\ I\ can\ (?:see|tell|find) (?:\ in\ {SOURCE})? ,\s+
  | {_ATTRIBUTION} | (?: passage | document )\ \d+:\s*
  | (?:the|my)\ (?:\w+\ )?answer\ (?:to\ (?:the|your)\ (?:\w+\ )?question\ (?:"[^"]*"\ )?)?
      (?:is|would\ be)(?::|\ that\b|\ ?$)\s*
  | as\ an\ (?:AI|assistant|language\ model)(?:\ \w+){{0,2}},\s+
  | (?: we\ can\ \w+ | it\ can\ be\ \w+ed )\ that\s+
  | (?: please\ )?note\ that\s+ | it(?:'s|’s|\ is)\ (?:also\ )?(?:important\ to\ note|worth\ noting)\ that\s+
  | keep\ in\ mind\ that\s+
)+"""
# What points to a source within a claim or after it: "(see passage 2)" or ", as stated in the text".
_REFERENCE = rf"""(?ix)
    \s*\(\ ?(?: see\ | from\ | sources?:\ )? {SOURCE} (?:[,;]\ {SOURCE})* \) | \s*\(sources?:[^()]*\)
  | ,?\ (?: according\ to | as\ (?:\w+ed\ (?:in|by)|per) )\ {SOURCE} (?: , | (?=\W*$) )
  | ,?\ based\ (?:\w+ly\ )?on\ {SOURCE} (?:\ in\ \w+\ format)? (?=\W*$) | (?<=[:,;]\ ) {_ATTRIBUTION}"""
_NUMBERED_SOURCE = r"(?i)\b(?:passage|document)s? \d\d?(?:(?:, |,? and )(?:passage |document )?\d+)*\b"


def is_preamble(words: str) -> bool:
    """Whether the words only lead up to what is said, as "Based on the context," does."""
    return bool(re.fullmatch(PREAMBLE, f"{words} "))


def without_attribution(sentence: str) -> str:
    """The sentence without "However," "Passage 2 says that" and the like."""
    sentence = re.sub(_REFERENCE, "", sentence)
    preamble = re.match(PREAMBLE, sentence)
    # A passage's number would count as a figure that the documents lack.
    return re.sub(_NUMBERED_SOURCE, "the text", sentence[preamble.end() :] if preamble else sentence)
