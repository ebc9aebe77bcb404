"""What an English answer says beside its claims: courtesies, refusals, and where it found its facts.

Each pattern covers a whole clause and no more, so that a claim in the same sentence is still checked.
"""

import re

from rteframe_builtin.claims.grammar import second_clause
from rteframe_builtin.claims.vocabulary import DISCOURSE_WORDS, FUNCTION_WORDS
from rteframe_builtin.normalisers.splitting import split_terms

# Where a clause that could assert something begins.
_JOINT = r"""(?: [;:—–] | \s-\s | \(
    | ,\s*(?: and\s+(?:it|they|we|you|the|there|this) | so | as | which | who | yet | only | just | it | they )\b
    | \b(?: but | however | though | although | because | since | except | other\ than | apart\ from | beyond )\b )"""
# The rest of a clause, which names a topic.
_TOPIC = rf"(?:(?!{_JOINT}).)*?"
# A word that takes a fact for granted, as in "Enjoy your free breakfast".
_PRESUMES = r"\b(?: (?<!feel\ )free | complimentary | included | guaranteed | the\ only | caused\ by | due\ to )\b"
_PLAIN_TOPIC = rf"(?:(?!{_JOINT}|{_PRESUMES}|\band\b)[^\d,])*?"
_NAME = r"(?-i:[A-Z][a-z]+\.?(?:\ [A-Z][a-z]+)?)"
_NOT = r"(?:\ ?n[o'’]t)"
_SOURCE = r"""(?: (?:the|these|this|your|my|our|any\ of\ the|all|both)\ )?
    (?: (?:given|provided|available|retrieved|supplied|above|attached|structured|three|first|second|third|news)\ )*
    (?: passages? | documents? | documentation | docs | contexts? | sources? | text | article | information | data
      | excerpts? | search\ results | knowledge\ base | materials? | leaflet | manual | guide )
    (?:\ \#?\d+ (?:(?:,\ |,?\ and\ |\ &\ )(?:passage\ |document\ )?\d+)* )?
    (?:\ (?:provided|given|above|available|you\ (?:provided|shared|gave)|I\ have) )?
    (?:\ in\ the\ (?:given\ |provided\ )?(?:passages?|documents?|context) )?"""
_TOLD = r"(?:mention|provid|specif|stat|includ|contain|cover|address|discuss|describ|list|indicat|explain|offer)\w*"

_COURTESY = rf"""(?:
    (?: hi | hello | hey | greetings | dear | good\ (?:morning|afternoon|evening) )
      (?:\ (?:there|again|all|customer) | \ {_NAME} )?
  | I\ (?:\w+ly\ )? (?:understand|appreciate)\ (?: your\ \w+ | how\ \w+ing\ (?:this|that)\ (?:is|\w+\ be) )
  | (?:good|great)\ news | (?:I|we)\ look\ forward\ to\ {_PLAIN_TOPIC}
  | sure (?:\ thing)? | certainly | of\ course | absolutely | ok(?:ay)? | alright | got\ it | well | unfortunately
  | no\ (?:problem|worries) | you(?:'re|’re|\ are)\ (?:very\ )?welcome | my\ pleasure
  | (?: (?:that|this)(?:'s|’s|\ is)\ an?\ | what\ an?\ )? (?:very\ )? (?:great|good|excellent|interesting)\ question
  | (?: many\ )? (?: thanks | thank\ you ) (?:\ (?:so|very)\ much | \ again )? (?:\ for\ {_PLAIN_TOPIC} )?
  | (?: I(?:'m|’m|\ am|'d\ be|’d\ be|\ would\ be|'ll\ be)\ )? (?:always\ |more\ than\ )? (?:happy|glad|here)
      \ (?: to\ (?:help|assist|explain|clarify|answer) | I\ could\ help | you\ asked ) {_PLAIN_TOPIC}
  | I\ can\ (?:certainly\ |definitely\ )?help (?:\ you)? (?:\ with\ (?:that|this))?
  | (?: I(?:'m|’m|\ am)\ )? (?:so\ |very\ |really\ )? sorry
      (?:\ (?:for|about|to\ hear|you(?:\Wre|\ are)\ having)\ {_PLAIN_TOPIC} )?
  | (?: I\ apologi[sz]e | (?:my\ )?apologies ) (?:\ for\ {_PLAIN_TOPIC} )? | I(?:'m|’m|\ am)\ afraid
  | (?:I\ )? hope\ (?: th(?:is|at) | it | you ) \ {_PLAIN_TOPIC}
  | (?: if\ {_PLAIN_TOPIC},?\ )? (?:please\ |just\ )?
      (?: let\ (?:me|us)\ know | (?: feel\ free | do{_NOT}\ hesitate )\ to\ (?:ask|reach\ out|let\ me\ know|contact\ us)
        | ask\ away | reach\ out | ask(?=\W*$) )
      (?:\ (?:if|whether|with|any|anytime|should|how|what|again)\b {_PLAIN_TOPIC} )?
  | let(?:\ me|'s|’s)\ (?: check | explain | help | see | clarify | begin | get\ started | take\ a\ look
      | break\ (?:it|this|that)\ down | (?:go|walk\ you)\ through\ (?:it|this) )
      (?:\ (?:that|you|for\ you|step\ by\ step))*
  | have\ an?\ (?: great | good | nice | wonderful | lovely | safe | pleasant ) \ \w+
  | enjoy (?:\ (?:your|the)\ (?!{_PRESUMES})\w+ (?:\ \w+)? )?
  | happy\ \w+ing | safe\ travels | take\ care | cheers | goodbye
  | (?: good | best\ of )\ luck (?:\ with\ {_PLAIN_TOPIC} )? | (?: best | kind | warm )\ (?:regards|wishes)
  | that(?:'s|’s|\ is)\ (?:it|all)
)"""
_REFUSAL = rf"""(?:
    (?: I (?: \ (?:do|did|could|ca|can){_NOT} | (?:'m|’m|\ am|\ was)\ (?:unable|not\ able)\ to ) | unable\ to
        | it\ is\ (?:not\ possible|impossible)\ to(?=\ (?:answer|determine|say|provide)) )
      \ (?:\w+ly\ )?
      (?: have(?!\ to) | find | know | see | answer | provide | say | tell | determine | confirm | help | assist
        | give | locate | share | verify )\b {_TOPIC}
  | an?\ (?:\w+\ )?answer\ cannot\ be\ (?:provided|given) {_TOPIC}
  | (?:this|that|the|your)\ question\ can{_NOT}\ be\ answered {_TOPIC}
  | (?:the\ answer|(?:this|that)\ information)\ is{_NOT}\ in\ {_SOURCE}
  | (?: unknown | n/a | not\ (?:specified|mentioned|stated) ) (?=\W*$)
  | I(?:'m|’m|\ am)\ not\ (?:sure|certain) {_TOPIC}
  | I\ (?:have|found)\ no\ (?:information|details|data) {_TOPIC}
  | {_SOURCE}\ (?: do(?:es)?{_NOT} | did{_NOT} )\ (?:\w+ly\ )? (?: {_TOLD} | say | give | have(?!\ to) ) \b {_TOPIC}
  | (?: none | neither )\ of\ {_SOURCE}\ {_TOLD} {_TOPIC}
  | (?: there(?:'s|’s|\ is|\ are)\ )? (?: no | not\ enough | insufficient )\ (?:\w+\ )?
      (?: information | mention | details ) (?:\ (?:is|are|was|were))?
      (?:\ (?: about | on | regarding | of | in | as\ to | to | for | that | here | explaining | indicating
        | given | provided | available | found )\b {_TOPIC} )?
  | (?:(?!{_JOINT}|\b(?:is|are|was|were|has|have|that|which)\b)\D){{1,100}}?\ (?:is|are){_NOT}\ (?:\w+ly\ )?
      (?: (?:{_TOLD}|given|available)\ (?:in|by)\ {_SOURCE} | mentioned | specified )
)"""
_CLAUSE_END = r"(?:\W*$|\s*[,!;:—–]+\s*(?:but\b,?\s*)?|\s+-\s+|\s+but\s+)"
_LINK = r"(?:(?:but|however|though|although|yet|so|and|because|since|as)\b,?\s*)?"
_OPENINGS = {
    "refusal": rf"(?ix){_REFUSAL}(?:\W*$|(?=,?\s*{_JOINT})[\s,;:—–-]*{_LINK})",
    "courtesy": rf"(?ix){_COURTESY}{_CLAUSE_END}",
}
_ENDINGS = {
    "refusal": rf"(?ix)(?:;\s*|,\s*(?=but|though|although|and|so|however)){_LINK}(?P<clause>{_REFUSAL}\W*)$",
    "courtesy": rf"(?ix)(?:[,;—–]|\s-)\s*{_LINK}(?P<clause>{_COURTESY}\W*)$",
}

_CONNECTIVE = r"""(?: however | therefore | thus | also | additionally | in\ addition | furthermore | moreover | overall
    | finally | lastly | first(?:ly)? | second(?:ly)? | next | then | so | alternatively | meanwhile | note
    | in\ (?:summary|short|conclusion) | to\ summari[sz]e | answer | summary | yes | no | step\ \d+ )"""
_SAYS = r"""(?: state | say | mention | explain | note | indicate | suggest | report | show | confirm | add | specifie
    | reiterate | highlight | emphasi[sz]e | provide | describe )s?"""
_ATTRIBUTION = rf"{_SOURCE}\ (?:also\ |both\ |\w+ly\ )?(?:{_SAYS}\ that|says?(?!\ [ns]o))\s+"
_PREAMBLE = rf"""(?ix)(?:
    {_CONNECTIVE}\s*[,:]\s+
  | (?: based\ (?:up)?on | according\ to | (?:as\ )?per | from | in | as\ \w+ed\ (?:in|by) )\ {_SOURCE}\s*[,:]\s+
  | {_ATTRIBUTION} | (?: passage | document )\ \d+:\s*
  | (?:the|my)\ (?:\w+\ )?answer\ (?:to\ (?:the|your)\ (?:\w+\ )?question\ (?:"[^"]*"\ )?)?
      (?:is|would\ be)(?::|\ that\b|\ ?$)\s*
  | as\ an\ (?:AI|assistant|language\ model)(?:\ \w+){{0,2}},\s+
  | (?: we\ can\ \w+ | it\ can\ be\ \w+ed )\ that\s+
  | (?: please\ )?note\ that\s+ | it(?:'s|’s|\ is)\ (?:also\ )?(?:important\ to\ note|worth\ noting)\ that\s+
  | keep\ in\ mind\ that\s+
)+"""
_REFERENCE = rf"""(?ix)
    \s*\(\ ?(?: see\ | from\ | sources?:\ )? {_SOURCE} (?:[,;]\ {_SOURCE})* \) | \s*\(sources?:[^()]*\)
  | ,?\ (?: according\ to | as\ (?:\w+ed\ (?:in|by)|per) )\ {_SOURCE} (?: , | (?=\W*$) )
  | ,?\ based\ (?:\w+ly\ )?on\ {_SOURCE} (?:\ in\ \w+\ format)? (?=\W*$) | (?<=[:,;]\ ) {_ATTRIBUTION}"""
_NUMBERED_SOURCE = r"(?i)\b(?:passage|document)s? \d\d?(?:(?:, |,? and )(?:passage |document )?\d+)*\b"

# A lead-in that only points at what follows. The group holds whatever topic it names.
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
_ANNOUNCEMENT = r"(?i)(?:here|below)(?:'s|’s| is| are) (?P<topic>[^:]*)\.\Z"
_NEGATION = r"(?i)\b(?:no|not|never|cannot|avoid|excluded|exclusions|prohibited|forbidden)\b|n['’]t\b"
# A question that tells the reader something.
_TELLS = rf"(?ix){_PRESUMES} | \b(?: did\ you\ know | you\ (?:know\ that|believe|aware) )\b | ,\ right\?"


def opening(sentence: str) -> tuple[int, str] | None:
    """Where a first clause that asserts nothing ends, and what kind of clause it is."""
    start = len(sentence) - len(re.sub(r"^\W+", "", sentence))
    preamble = re.compile(_PREAMBLE).match(sentence, start)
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


def is_preamble(words: str) -> bool:
    """Whether the words only lead up to what is said, as "Based on the context," does."""
    return bool(re.fullmatch(_PREAMBLE, f"{words} "))


def is_negative(words: str) -> bool:
    """Whether their last clause is."""
    return bool(re.search(_NEGATION, words.rpartition(", ")[2]))


def tells_something(question: str) -> bool:
    """Whether a question takes a fact for granted, as "Did you know that it is free?" does."""
    return bool(re.search(_TELLS, question))


def without_attribution(sentence: str) -> str:
    """The sentence without "However," "Passage 2 says that" and the like."""
    sentence = re.sub(_REFERENCE, "", sentence)
    preamble = re.match(_PREAMBLE, sentence)
    # A passage's number would count as a figure that the documents lack.
    return re.sub(_NUMBERED_SOURCE, "the text", sentence[preamble.end() :] if preamble else sentence)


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
        if found and not re.search(f"(?ix){_JOINT}", found["topic"]):
            # Each step of a procedure stands alone.
            if re.search(r"(?i)^to\b|\b(?:how|steps|ways|instructions) to\b", found["topic"]):
                return ""
            words = found["topic"].split()
            while words and names_no_topic(words[0]):
                del words[0]
            return " ".join(words)
    return None
