"""English clauses that only say that there is no answer."""

from rteframe_builtin.claims.english.clause_patterns import JOINT, NOT, SOURCE, TOPIC, any_of

_TOLD = r"(?:mention|provid|specif|stat|includ|contain|cover|address|discuss|describ|list|indicat|explain|offer)\w*"
# A subject of up to 100 characters, with no verb or figure in it.
_SUBJECT = rf"(?:(?!{JOINT}|\b(?:is|are|was|were|has|have|that|which)\b)\D){{1,100}}?"

# Each pattern stands beside an example of what it matches.
REFUSALS = {
    "I cannot find the fare": rf"""
        (?: I (?: \ (?:do|did|could|ca|can){NOT} | (?:'m|’m|\ am|\ was)\ (?:unable|not\ able)\ to
              | \ was{NOT}\ able\ to )
          | unable\ to
          | it\ is\ (?:not\ possible|impossible)\ to(?=\ (?:answer|determine|say|provide)) )
        \ (?:\w+ly\ )?
        (?: have(?!\ to) | find | know | see | answer | provide | say | tell | determine | confirm | help | assist
          | give | locate | share | verify )\b {TOPIC}""",
    "An exact answer cannot be given": rf"an?\ (?:\w+\ )?answer\ cannot\ be\ (?:provided|given) {TOPIC}",
    "Your question can't be answered": rf"(?:this|that|the|your)\ question\ can?{NOT}\ be\ answered {TOPIC}",
    "The answer is not in the text": rf"(?:the\ answer|(?:this|that)\ information)\ is{NOT}\ in\ {SOURCE}",
    "Not specified": r"(?: unknown | n/a | not\ (?:specified|mentioned|stated) ) (?=\W*$)",
    "I'm not sure about the fare": rf"I(?:'m|’m|\ am)\ not\ (?:sure|certain) {TOPIC}",
    "I have no details on fares": rf"I\ (?:have|found)\ no\ (?:information|details|data) {TOPIC}",
    "The passages do not mention fares": rf"""{SOURCE}\ (?: do(?:es)?{NOT} | did{NOT} )\ (?:\w+ly\ )?
        (?: {_TOLD} | say | give | have(?!\ to) ) \b {TOPIC}""",
    "None of the documents covers fares": rf"(?: none | neither )\ of\ {SOURCE}\ {_TOLD} {TOPIC}",
    "There is no information about fares": rf"""(?: there(?:'s|’s|\ is|\ are)\ )?
        (?: no | not\ enough | insufficient )\ (?:\w+\ )? (?: information | mention | details )
        (?:\ (?:is|are|was|were))?
        (?:\ (?: about | on | regarding | of | in | as\ to | to | for | that | here | explaining | indicating
          | given | provided | available | found )\b {TOPIC} )?""",
    "The fare is not stated in the context": rf"""{_SUBJECT}\ (?:is|are){NOT}\ (?:\w+ly\ )?
        (?: (?:{_TOLD}|given|available)\ (?:in|by)\ {SOURCE} | mentioned | specified )""",
}
REFUSAL = any_of(REFUSALS.values())
