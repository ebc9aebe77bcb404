"""SubvCos, or cosine with WordNet, and a threshold, on NLTK and scikit-learn: `METHOD TRAIN TEST`.

Each distinct sentence is vectorised once, each word is stemmed once, and all pairs are scored as arrays.
"""

import functools
import json
import re
import sys
from typing import Any

import numpy as np
from nltk.corpus import wordnet
from nltk.stem.snowball import SnowballStemmer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import accuracy_score, average_precision_score, f1_score, roc_curve
from sklearn.preprocessing import normalize

from benchmarks.peers.data import Row, read

WORD = re.compile(r"[^\W_]+")
stem = functools.cache(SnowballStemmer("english").stem)


@functools.cache
def lemma(word: str) -> str:
    return str(next(filter(None, (wordnet.morphy(word, part) for part in "vnar")), None) or stem(word))


def with_synonyms(counts: Any, vocabulary: dict[str, int], known: Any) -> Any:
    from scipy.sparse import csr_matrix

    links = {
        (column, vocabulary[name])
        for term, column in vocabulary.items()
        for sense in wordnet.lemmas(term)
        for name in map(str.lower, sense.synset().lemma_names())
        if name != term and name in vocabulary and known[vocabulary[name]]
    }
    related = csr_matrix((np.full(len(links), 0.9), tuple(zip(*links, strict=True))), shape=(len(vocabulary),) * 2)
    return counts + counts @ related


def main(method: str, train_path: str, test_path: str) -> None:
    train, test = read(train_path), read(test_path)
    row_of = {sentence: n for n, sentence in enumerate(dict.fromkeys(s for row in train + test for s in row[:2]))}
    term = lemma if method == "wordnet" else stem
    vectorizer = TfidfVectorizer(analyzer=lambda s: list(map(term, WORD.findall(s.lower()))), use_idf=False, norm=None)
    counts = vectorizer.fit_transform(row_of)
    documents = list({row_of[row.text] for row in train})
    frequencies = counts[documents].getnnz(axis=0)
    if method == "wordnet":
        counts = with_synonyms(counts, vectorizer.vocabulary_, frequencies > 0)
    vectors = counts.multiply(np.log(len(documents) / np.maximum(frequencies, 1))).tocsr()

    def score(rows: list[Row]) -> Any:
        texts, hypotheses = (vectors[[row_of[r.text] for r in rows]], vectors[[row_of[r.hypothesis] for r in rows]])
        if method == "subvcos":
            texts = texts.multiply(hypotheses > 0)
        return np.asarray(normalize(texts).multiply(normalize(hypotheses)).sum(axis=1)).ravel()

    labels, gold, search = (np.array([r.label for r in train]), [r.label for r in test], test_path.endswith(".json"))
    false_rate, true_rate, cuts = roc_curve(labels, score(train))
    hits, false_alarms = true_rate * labels.sum(), false_rate * (~labels).sum()
    threshold = cuts[np.argmax(hits / (hits + false_alarms + labels.sum()) if search else hits - false_alarms)]
    scores = score(test)
    figure = (f1_score if search else accuracy_score)(gold, scores >= threshold)
    print(json.dumps({"result": figure, "average_precision": average_precision_score(gold, scores)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
