import pytest

import rteframe
from rteframe.testing import make_pairs
from rteframe_builtin.wordnet import building, lexicon


@pytest.fixture
def theirs(wordnet):
    with building.open_wordnet(wordnet.locate()) as reader:
        yield reader


def test_the_wordnet_cache_gives_nltks_answers(theirs, rte):
    words = set(make_pairs([pair[:2] for pair in rteframe.read("rte3")], "lower").distinct()[0].counts().terms)
    for word in sorted(words):
        assert lexicon.lemma_of(word) == next(filter(None, (theirs.morphy(word, part) for part in "vnar")), None)
    for word in sorted(words)[::10]:
        senses = theirs.lemmas(word)
        expected = {
            "synonyms": [lemma for sense in senses for lemma in sense.synset().lemmas()],
            "derived": [lemma for sense in senses for lemma in sense.derivationally_related_forms()],
        }
        for relation, lemmas in expected.items():
            assert set(lexicon.related(word, relation)) == {lemma.name().lower() for lemma in lemmas} - {word}
