"""MacKinlay and Baldwin's terms: lower-case words, their stems, or their lemmas."""

import unicodedata
import zlib
from pathlib import Path
from typing import Any, ClassVar

from attrs import define, field

from rteframe import files, memoised
from rteframe_builtin.english import require_english
from rteframe_builtin.languages import language_name
from rteframe_builtin.nltk_data import STOPWORDS, WORDNET
from rteframe_builtin.normalisers.splitting import split_terms
from rteframe_builtin.normalisers.stemming import REMEMBERED_WORDS, stemmer, stemmer_version
from rteframe_builtin.wordnet import lexicon

_TURKISH_CAPITALS = str.maketrans("Iİ", "ıi")
_LATIN_ACCENTS = dict.fromkeys(range(0x300, 0x370))


@define
class Lower:
    """Lower-case words without punctuation.

    `stop` removes NLTK's stop words for the language, and `stop_file` those in a file of yours.
    `accents=false` takes café and cafe for one word.
    """

    resources: ClassVar[tuple[Any, ...]] = (STOPWORDS,)

    language: str = "english"
    stop: bool = False
    stop_file: Path | None = None
    accents: bool = True
    _language: str = field(default="", init=False)
    _stopped: frozenset[str] = field(default=frozenset(), init=False)

    def __attrs_post_init__(self) -> None:
        self._language = language_name(self.language)
        if self.stop and self._language not in STOPWORDS.checksums():
            raise ValueError(f"NLTK has no stop list for {self.language!r}. Give your own with stop_file=PATH.")
        stop_lists = [STOPWORDS.file(self._language)] if self.stop else []
        if self.stop_file:
            stop_lists.append(self.stop_file)
        self._stopped = frozenset(word for path in stop_lists for word in self._split(files.read_text(path)))

    def _split(self, text: str) -> list[str]:
        if self._language == "turkish":
            text = unicodedata.normalize("NFC", text).translate(_TURKISH_CAPITALS)
        if not self.accents:
            text = unicodedata.normalize("NFD", text).translate(_LATIN_ACCENTS)
        return split_terms(text)

    def normalise(self, text: str) -> list[str]:
        words = self._split(text)
        return [word for word in words if word not in self._stopped] if self._stopped else words

    def identity(self) -> str:
        marks = []
        if self.stop:
            checksum = zlib.crc32(repr(sorted(self._stopped)).encode())
            marks.append(f"stop-{checksum:08x}")
        if self._language == "turkish" and self.language != "turkish":
            # Caches may hold scores that were made without Turkish casing under a code such as "tr".
            marks.append("turkish-casing")
        return " ".join(marks)


class Stem(Lower):
    """The Snowball stems of lower-case words.

    The options are those of `lower`.
    """

    def __attrs_post_init__(self) -> None:
        stemmer(language_name(self.language))  # This raises if the language has none.
        super().__attrs_post_init__()

    def normalise(self, text: str) -> list[str]:
        return list(map(stemmer(self._language), super().normalise(text)))

    def identity(self) -> str:
        return " ".join([stemmer_version(), super().identity()]).strip()


@memoised(REMEMBERED_WORDS)
def _lemma(word: str) -> str:
    return lexicon.lemma_of(word) or stemmer("english")(word)


class Lemma(Lower):
    """WordNet's lemma of each word, or else its stem.

    A word is tried as a verb, a noun, an adjective and then an adverb. The options are those of `lower`.
    """

    resources = (WORDNET, STOPWORDS)

    def __attrs_post_init__(self) -> None:
        require_english(self.language)
        super().__attrs_post_init__()

    def normalise(self, text: str) -> list[str]:
        return list(map(_lemma, super().normalise(text)))

    def identity(self) -> str:
        return " ".join([lexicon.version(), stemmer_version(), super().identity()]).strip()
