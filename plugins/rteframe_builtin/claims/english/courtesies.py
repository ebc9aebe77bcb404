"""English clauses that are only polite."""

from rteframe_builtin.claims.english.clause_patterns import NOT, PLAIN_TOPIC, PRESUMES, any_of

_NAME = r"(?-i:[A-Z][a-z]+\.?(?:\ [A-Z][a-z]+)?)"
_I_AM = r"I(?:'m|’m|\ am)"

# Each pattern stands beside an example of what it matches.
COURTESIES = {
    "Hello there": rf"""(?: hi | hello | hey | greetings | dear | good\ (?:morning|afternoon|evening) )
        (?:\ (?:there|again|all|customer) | \ {_NAME} )?""",
    "I understand your frustration": r"""I\ (?:\w+ly\ )? (?:understand|appreciate)
        \ (?: your\ \w+ | how\ \w+ing\ (?:this|that)\ (?:is|\w+\ be) )""",
    "Good news": r"(?:good|great)\ news",
    "We look forward to your visit": rf"(?:I|we)\ look\ forward\ to\ {PLAIN_TOPIC}",
    "Of course": r"sure (?:\ thing)? | certainly | of\ course | absolutely",
    "Okay": r"ok(?:ay)? | alright | got\ it | well | unfortunately",
    "You're welcome": r"no\ (?:problem|worries) | you(?:'re|’re|\ are)\ (?:very\ )?welcome | my\ pleasure",
    "That's a good question": r"""(?: (?:that|this)(?:'s|’s|\ is)\ an?\ | what\ an?\ )?
        (?:very\ )? (?:great|good|excellent|interesting)\ question""",
    "Thanks for asking": rf"""(?: many\ )? (?: thanks | thank\ you )
        (?:\ (?:so|very)\ much | \ again )? (?:\ for\ {PLAIN_TOPIC} )?""",
    "I'd be happy to help": rf"""(?: I(?:'m|’m|\ am|'d\ be|’d\ be|\ would\ be|'ll\ be)\ )?
        (?:always\ |more\ than\ )? (?:happy|glad|here)
        \ (?: to\ (?:help|assist|explain|clarify|answer) | I\ could\ help | you\ asked ) {PLAIN_TOPIC}""",
    "I can help with that": r"I\ can\ (?:certainly\ |definitely\ )?help (?:\ you)? (?:\ with\ (?:that|this))?",
    "I'm sorry to hear that": rf"""(?: {_I_AM}\ )? (?:so\ |very\ |really\ )? sorry
        (?:\ (?:for|about|to\ hear|you(?:\Wre|\ are)\ having)\ {PLAIN_TOPIC} )?""",
    "Apologies for the wait": rf"(?: I\ apologi[sz]e | (?:my\ )?apologies ) (?:\ for\ {PLAIN_TOPIC} )?",
    "I'm afraid": rf"{_I_AM}\ afraid",
    "Hope this helps": rf"(?:I\ )? hope\ (?: th(?:is|at) | it | you ) \ {PLAIN_TOPIC}",
    "Let me know if you need more": rf"""(?: if\ {PLAIN_TOPIC},?\ )? (?:please\ |just\ )?
        (?: let\ (?:me|us)\ know
          | (?: feel\ free | do{NOT}\ hesitate )\ to\ (?:ask|reach\ out|let\ me\ know|contact\ us)
          | ask\ away | reach\ out | ask(?=\W*$) )
        (?:\ (?:if|whether|with|any|anytime|should|how|what|again)\b {PLAIN_TOPIC} )?""",
    "Let me check that for you": r"""let(?:\ me|'s|’s)
        \ (?: check | explain | help | see | clarify | begin | get\ started | take\ a\ look
          | break\ (?:it|this|that)\ down | (?:go|walk\ you)\ through\ (?:it|this) )
        (?:\ (?:that|you|for\ you|step\ by\ step))*""",
    "Have a nice day": r"have\ an?\ (?: great | good | nice | wonderful | lovely | safe | pleasant ) \ \w+",
    "Enjoy your trip": rf"enjoy (?:\ (?:your|the)\ (?!{PRESUMES})\w+ (?:\ \w+)? )?",
    "Take care": r"happy\ \w+ing | safe\ travels | take\ care | cheers | goodbye",
    "Good luck with the move": rf"(?: good | best\ of )\ luck (?:\ with\ {PLAIN_TOPIC} )?",
    "Kind regards": r"(?: best | kind | warm )\ (?:regards|wishes)",
    "That's all": r"that(?:'s|’s|\ is)\ (?:it|all)",
}
COURTESY = any_of(COURTESIES.values())
