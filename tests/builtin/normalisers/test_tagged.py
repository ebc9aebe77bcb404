import rteframe
from rteframe_builtin.normalisers import crf
from scripts import train_taggers


def test_the_models_are_small_and_accurate(conll):
    assert sum(crf.model_path(model).stat().st_size for model in ("pos", "chunks")) < 3_000_000
    tagger, chunker, _ = train_taggers.accuracies().values()
    assert tagger > 0.975
    assert chunker > 0.96


def test_each_sentence_of_a_large_side_is_tagged_once_for_all_normalisers(monkeypatch):
    tagged, tag = [], crf.tag
    monkeypatch.setattr(crf, "tag", lambda words: tagged.append(words) or tag(words))
    pairs = [(f"Text {number}", f"Hypothesis {number}") for number in range(15_000)]
    rteframe.score(pairs, ["dice:normaliser=pos", "dice:normaliser=nouns"])
    assert len(tagged) == 30_000
