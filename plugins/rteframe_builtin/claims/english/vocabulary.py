"""Lists of English words."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


AUXILIARIES = _words(
    """am is are was were do does did has have had can cannot could may might must shall should will would"""
)
FUNCTION_WORDS = AUXILIARIES | _words(
    """a an the this that these those some any each every such both either other another own same
    i me my we us our you your he him his she her it its they them their itself themselves there here
    who whom whose which what when where why how whether
    be been being having doing s t d ll m re ve don doesn didn isn aren wasn weren hasn haven won couldn shouldn wouldn
    and or but so if then than as because while although though however therefore thus also too very just not no yes
    of in on at by for from to with into onto about up out over through via per within during"""
)
# Words with which an answer speaks of itself, as in "Here is a short summary of the main points".
DISCOURSE_WORDS = _words(
    """answer answers question response summary overview breakdown comparison explanation description conclusion
    introduction information info detail details point points thing things step steps way ways option options
    example examples list note notes tip tips instructions item items value values feature features fact facts
    key main important brief briefly short quick concise simple general additional following follows follow below
    few several two three four five more know need keep mind matter matters found get take takeaways words
    passage passages document documents context article news text data given provided based"""
)
# The tagger learned from business news, and takes many of these for nouns.
USUAL_VERBS = _words(
    """accept affect allow apply arrive be begin carry change charge close come contain cost count cover
    deliver end expire get give go happen have hold include keep last leave make mean need offer open pay provide
    receive require return run say sell send ship start stay support take use weigh work"""
)
# Where one of these has a capital, it starts a sentence.
SENTENCE_OPENERS = _words(
    """The A An It Its They Their He She His Her We Our You Your This That These Those There However But If In On At For
    When Also Each All Some Most Please"""
)
# Abbreviations after which a sentence never ends.
TITLES = _words("mr mrs ms dr prof st mt vs v cf viz gen sen rep gov lt col sgt capt rev ft e.g i.e")
WORDS_THAT_ALSO_ABBREVIATE = _words("art no etc min max sec fig pop mar sat sun wed man bus cat lot net pay set all")
