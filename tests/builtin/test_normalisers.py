import os
import time
import unicodedata
import zipfile
from pathlib import Path

import pytest

import rteframe
from rteframe.testing import make_pairs
from rteframe_builtin import nltk_data
from rteframe_builtin.normalisers import crf
from rteframe_builtin.wordnet import building, lexicon
from scripts import train_taggers
from tests.support import DEMO, write

SENTENCE = "The old bridges weren't closed by floods in 1970."


def terms(text, normaliser, language="english"):
    return " ".join(make_pairs([(text, "")], normaliser, language).texts[0].terms)


@pytest.mark.parametrize(
    ("normaliser", "text", "expected"),
    [
        ("lower", "Well-known CATS, (really)_yes!", "well known cats really yes"),
        ("lower", unicodedata.normalize("NFD", "Café “Zoë”"), "café zoë"),
        ("lower:accents=false", "Café", "cafe"),
        ("lower", "soft\u00adware ﬁne\u00a0print", "software fine print"),
        ("lower", "हिन्दी भाषा।", "हिन्दी भाषा"),
        ("lower", "猫が寝る。TV猫", "猫が が寝 寝る 猫 寝 tv 猫"),
        ("lower", "แมวนอน", "แม มว วน นอ อน"),
        ("stem", "Glaciers are melting", "glacier are melt"),
        (
            "words",
            "Mr. O'Neill didn't pay $3.50 for the U.S. firm's \"R&D\".",
            "Mr. O'Neill did n't pay $ 3.50 for the U.S. firm 's \" R&D \" .",
        ),
        ("porter", SENTENCE, "the old bridg were n't close by flood in 1970 ."),
        ("pos", SENTENCE, "DT JJ NNS VBD RB VBN IN NNS IN CD ."),
        ("chunks", SENTENCE, "B-NP I-NP I-NP B-VP I-VP I-VP B-PP B-NP B-PP B-NP O"),
        ("nouns", SENTENCE, "bridges floods"),
        ("noun-stems", SENTENCE, "bridg flood"),
        ("verbs", SENTENCE, "were closed"),
        ("verb-stems", SENTENCE, "were close"),
        ("soundex", "Robert met Rupert in 1970.", "R163 M300 R163 I500"),
    ],
)
def test_terms(normaliser, text, expected):
    assert terms(text, normaliser) == expected


def test_the_language_chooses_the_stemmer_and_the_casing():
    assert terms("Häuser Katzen", "stem", "german") == "haus katz"
    assert terms("IRMAK İzmir", "lower", "turkish") == "ırmak izmir"


@pytest.mark.parametrize("option", ["--normaliser=pos", "--normaliser=lemma", "--scorer=negation", "--preset=aueb"])
def test_english_parts_say_so_for_another_language(cli, option):
    assert "English only" in cli("run", option, "--language", "german", status=2).err


def test_nltks_stop_list(stopwords):
    assert terms("Die Katze und der Hund", "stem:stop=true", "german") == "katz hund"


def test_a_stop_file_and_its_content_in_the_signature(cli):
    ids = set()
    for words, left in (("The\r\nof", "end it"), ("it", "the end of")):
        write("stop.txt", words)
        assert terms("The end of it", "lower:stop_file=stop.txt") == left
        ids.add(cli.json("run", "--normaliser", "lower:stop_file=stop.txt")["id"])
    assert len(ids) == 2


def test_the_models_are_small_and_accurate(conll):
    assert sum(crf.model_path(model).stat().st_size for model in ("pos", "chunks")) < 3_000_000
    tagger, chunker, _ = train_taggers.accuracies().values()
    assert tagger > 0.975
    assert chunker > 0.96


def test_lemmas_try_the_verb_first_and_fall_back_on_the_stem(wordnet):
    assert terms("Geese was better blorfings", "lemma") == "goose be better blorf"


def test_expanders_and_the_wordnet_scorer(wordnet, cli):
    assert "thaw" in lexicon.related("melt", "synonyms")
    assert "miner" in lexicon.related("mine", "derived")
    assert "dog" in lexicon.related("poodle", "hypernyms")
    spelt_out = cli.json("run", "--scorer", "cosine", "--expander", "wordnet-syn")
    assert "[lemma:" in spelt_out["signature"]
    assert cli.json("run", "--scorer", "wordnet")["metrics"] == spelt_out["metrics"]


@pytest.fixture
def theirs(wordnet):
    with building.open_wordnet(wordnet.locate()) as reader:
        yield reader


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_wordnet_opens_where_its_files_are_links_as_conda_installs_them(link):
    parts = ("noun", "verb", "adj", "adv")
    contents = dict.fromkeys([f"{kind}.{part}" for kind in ("index", "data") for part in parts], "")
    contents |= {f"{part}.exc": "" for part in parts}
    contents |= {"lexnames": "00 noun.animal 1\n", "index.noun": "goose n 1 0 1 0 0\n", "noun.exc": "geese goose\n"}
    (place := Path("corpora/wordnet").absolute()).mkdir(parents=True)
    for name, content in contents.items():
        link(write(f"packages/{name}", content).absolute(), place / name)
    with building.open_wordnet(place) as reader:
        assert reader.morphy("geese", "n") == "goose"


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


@pytest.fixture
def no_corpora(monkeypatch):
    monkeypatch.setattr(nltk_data, "_search_path", lambda: [Path("nltk_data").absolute()])
    monkeypatch.setenv("RTEFRAME_CACHE", "cache")


def zip_of_rte3(folder="nltk_data"):
    Path(folder, "corpora").mkdir(parents=True)
    with zipfile.ZipFile(Path(folder, "corpora/rte.zip"), "w") as archive:
        archive.write(DEMO / "demo_train.xml", "rte/rte3_dev.xml")
        archive.write(DEMO / "demo_test.xml", "rte/rte3_test.xml")


def test_a_corpus_is_found_as_a_zip(cli, no_corpora):
    zip_of_rte3()
    assert cli.json("run", "--data", "rte3")["id"] == cli.json("run")["id"]


def test_a_missing_corpus_is_downloaded_once(cli, no_corpora, monkeypatch):
    monkeypatch.setattr("nltk.downloader.Downloader.info", lambda *_: None)
    monkeypatch.setattr("nltk.downloader.Downloader.download", lambda self, *_, **__: zip_of_rte3(self.download_dir))
    assert {"name": "rte3", "available": False}.items() <= next(
        d for d in cli.json("data") if d["name"] == "rte3"
    ).items()
    assert "downloading NLTK's 'rte'" in cli("data", "fetch", "rte3").err
    assert not cli("run", "--data", "rte3").err


def test_a_download_that_is_cut_short_leaves_no_corpus(no_corpora, monkeypatch):
    def download(name, folder):
        write(folder / "corpora/rte.zip", "half")
        raise OSError("the line went dead")

    monkeypatch.setattr(nltk_data, "_download", download)
    with pytest.raises(rteframe.ResourceError, match="the line went dead"):
        nltk_data.RTE.locate()
    assert not nltk_data.RTE.available()


@pytest.mark.parametrize(("fault", "reason"), [("refusal", "proxy refused"), ("silence", "no answer within")])
def test_a_failed_download_gives_its_reason_and_both_ways_out(cli, no_corpora, monkeypatch, fault, reason):
    def info(*_):
        if fault == "refusal":
            raise OSError("proxy refused")
        time.sleep(5)

    monkeypatch.setattr("nltk.downloader.Downloader.info", info)
    monkeypatch.setattr(nltk_data, "_ANSWER_SECONDS", 1)
    error = cli("run", "--data", "rte3", status=1).err
    assert all(words in error for words in (reason, "rteframe data fetch rte", "conda-forge"))


def test_each_sentence_of_a_large_side_is_tagged_once_for_all_normalisers(monkeypatch):
    tagged, tag = [], crf.tag
    monkeypatch.setattr(crf, "tag", lambda words: tagged.append(words) or tag(words))
    pairs = [(f"Text {number}", f"Hypothesis {number}") for number in range(15_000)]
    rteframe.score(pairs, ["dice:normaliser=pos", "dice:normaliser=nouns"])
    assert len(tagged) == 30_000
