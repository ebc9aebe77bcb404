"""Near-duplicate questions by SubvCos in both directions, on scikit-learn and sparse_dot_topn: `QUESTIONS OUTPUT`.

Each word is stemmed once, and the product is in float32 with the threshold applied inside it.
"""

import csv
import functools
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import Stemmer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

WORD = re.compile(r"[^\W_]+")
TOP, CANDIDATES, MIN_SCORE = 5, 16, 0.5
stem = functools.cache(Stemmer.Stemmer("english").stemWord)


def main(path: str, output: str) -> None:
    questions = Path(path).read_text().splitlines()
    counts = CountVectorizer(analyzer=lambda s: list(map(stem, WORD.findall(s.lower())))).fit_transform(questions)
    weighted = counts.multiply(np.log(len(questions) / counts.getnnz(axis=0))).power(2).tocsr()
    # The product of these two is the square of the score.
    shares, held = normalize(weighted, "l1").astype(np.float32), counts.sign().astype(np.float32)
    found = sp_matmul_topn(shares, held.T.tocsr(), CANDIDATES, threshold=MIN_SCORE**2).tocoo()
    back = np.asarray(shares[found.col].multiply(held[found.row]).sum(axis=1)).ravel()
    scores = np.sqrt(np.minimum(found.data, back))
    order = np.lexsort((found.col, -scores, found.row))
    order = order[((scores >= MIN_SCORE) & (found.row != found.col))[order]]
    ranks, matches = Counter[int](), dict[frozenset[int], list[object]]()
    for query, text, score in zip(*(each[order].tolist() for each in (found.row, found.col, scores)), strict=True):
        ranks[query] += 1
        if ranks[query] <= TOP:
            matches.setdefault(
                frozenset([query, text]), [query + 1, text + 1, score, questions[query], questions[text]]
            )
    with Path(output).open("w", newline="") as stream:
        csv.writer(stream).writerows([["query_id", "id", "score", "query", "text"], *matches.values()])


if __name__ == "__main__":
    main(*sys.argv[1:])
