"""Terms that WordNet relates to a lemma, in any of its senses."""

from typing import ClassVar

from rteframe_builtin.english import EnglishOnly
from rteframe_builtin.nltk_data import WORDNET
from rteframe_builtin.wordnet import lexicon


class _Relation(EnglishOnly):
    resources = (WORDNET,)
    relation: ClassVar[lexicon.Relation]

    def expand(self, lemma: str) -> tuple[str, ...]:
        return lexicon.related(lemma, self.relation)

    def identity(self) -> str:
        return lexicon.version()


class Synonyms(_Relation):
    """The lemmas of all of a word's synsets: melt gives thaw."""

    relation = "synonyms"


class DerivedForms(_Relation):
    """A word's derivationally related forms: mine gives miner."""

    relation = "derived"


class Hypernyms(_Relation):
    """The lemmas one step above a word's synsets: poodle gives dog."""

    relation = "hypernyms"
