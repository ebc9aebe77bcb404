import os
from pathlib import Path

import pytest

from rteframe_builtin.wordnet import building
from tests.support import write


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_wordnet_opens_where_its_files_are_links_as_conda_installs_them(link):
    parts = ("noun", "verb", "adj", "adv")
    contents = dict.fromkeys([f"{kind}.{part}" for kind in ("index", "data") for part in parts], "")
    contents |= {f"{part}.exc": "" for part in parts}
    contents |= {"lexnames": "00 noun.animal 1\n", "index.noun": "goose n 1 0 1 0 0\n", "noun.exc": "geese goose\n"}
    place = Path("corpora/wordnet").absolute()
    place.mkdir(parents=True)
    for name, content in contents.items():
        link(write(f"packages/{name}", content).absolute(), place / name)
    with building.open_wordnet(place) as reader:
        assert reader.morphy("geese", "n") == "goose"
