"""The rows of the WordNet index: NLTK's answer to everything that the normaliser and the expanders can ask."""

import shutil
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

# Noun first would turn "was" into "wa".
_PARTS_OF_SPEECH = ("v", "n", "a", "r")
_EXCEPTION_FILES = ("verb.exc", "noun.exc", "adj.exc", "adv.exc")


def _copy(place: Path, folder: Path) -> None:
    """Put a corpus's files, from its folder or zip, into another folder."""
    if place.is_dir():
        (folder / place.name).mkdir()
        for file in filter(Path.is_file, place.iterdir()):
            shutil.copyfile(file, folder / place.name / file.name)
    else:
        shutil.unpack_archive(place, folder)


@contextmanager
def open_wordnet(place: Path) -> Iterator[Any]:
    """NLTK's reader, on a copy of the corpus: it refuses files that are links, and conda installs them so."""
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class EnglishOnly(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """The map to other versions serves other languages, and takes seconds to build."""

    # catch_warnings would swap every thread's filters.
    warnings.filterwarnings("ignore", "The multilingual functions are not available")
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        _copy(place, folder)
        # NLTK reads only below the folders on its path.
        nltk.data.path.append(str(folder))
        try:
            yield EnglishOnly(str(folder / place.stem), None)
        finally:
            nltk.data.path.remove(str(folder))


def lemma_rows(wordnet: Any) -> Iterator[tuple[str, str]]:
    """Every form that has a lemma, with that lemma. NLTK applies one suffix rule, so the forms can be listed."""
    forms = set()
    for name in _EXCEPTION_FILES:
        with wordnet.open(name) as lines:
            forms |= {line.split()[0] for line in lines if line.strip()}
    for part in _PARTS_OF_SPEECH:
        rules = [("", ""), *wordnet.MORPHOLOGICAL_SUBSTITUTIONS[part]]
        for lemma in filter(str.isalnum, wordnet.all_lemma_names(part)):
            forms |= {lemma.removesuffix(base) + suffix for suffix, base in rules if lemma.endswith(base)}
    for form in sorted(forms):
        for part in _PARTS_OF_SPEECH:
            lemma = wordnet.morphy(form, part)
            if lemma:
                yield form, lemma
                break


def _names(lemmas: Iterable[Any]) -> set[str]:
    return {lemma.name().lower() for lemma in lemmas}


def relation_rows(wordnet: Any) -> Iterator[tuple[str, ...]]:
    """Every lemma, with its synonyms, derived forms and hypernyms, each joined by spaces."""
    synonyms: dict[str, set[str]] = defaultdict(set)
    derived: dict[str, set[str]] = defaultdict(set)
    hypernyms: dict[str, set[str]] = defaultdict(set)
    for synset in wordnet.all_synsets():
        own_names = _names(synset.lemmas())
        parents = synset.hypernyms() + synset.instance_hypernyms()
        parent_names = _names(lemma for parent in parents for lemma in parent.lemmas())
        for lemma in synset.lemmas():
            name = lemma.name().lower()
            synonyms[name] |= own_names
            derived[name] |= _names(lemma.derivationally_related_forms())
            hypernyms[name] |= parent_names
    for name in sorted(synonyms):
        related = [" ".join(sorted(relation[name] - {name})) for relation in (synonyms, derived, hypernyms)]
        yield name, *related
