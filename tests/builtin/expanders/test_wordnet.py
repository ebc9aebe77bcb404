from rteframe_builtin.wordnet import lexicon


def test_expanders_and_the_wordnet_scorer(wordnet, cli):
    assert "thaw" in lexicon.related("melt", "synonyms")
    assert "miner" in lexicon.related("mine", "derived")
    assert "dog" in lexicon.related("poodle", "hypernyms")
    spelt_out = cli.json("run", "--scorer", "cosine", "--expander", "wordnet-syn")
    assert "[lemma:" in spelt_out["signature"]
    assert cli.json("run", "--scorer", "wordnet")["metrics"] == spelt_out["metrics"]
