"""Train the tagger and the chunker on CoNLL-2000, and print their accuracy on its test part.

With --measure, only print the accuracy of the models that are there.
"""

import argparse
import gzip
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pycrfsuite

from rteframe_builtin.nltk_data import NltkCorpus
from rteframe_builtin.normalisers import crf

CONLL = NltkCorpus("conll2000", "The CoNLL-2000 chunking data.")
# The L1 penalty keeps the models small.
PARAMETERS = {"c1": 0.1, "c2": 0.05, "max_iterations": 100}


class Annotated(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str]
    chunks: Sequence[str]


def read(part: str) -> list[Annotated]:
    sentences = []
    for block in CONLL.file(f"{part}.txt").read_text(encoding="utf-8").strip().split("\n\n"):
        words, tags, chunks = zip(*map(str.split, block.splitlines()), strict=True)
        sentences.append(Annotated(words, tags, [each if each[2:] in ("NP", "VP", "PP") else "O" for each in chunks]))
    return sentences


def train(model: crf.Model, examples: Iterable[tuple[list[list[bytes]], Sequence[str]]]) -> None:
    trainer = pycrfsuite.Trainer(params=PARAMETERS, verbose=False)
    for features, labels in examples:
        trainer.append(features, labels)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        crf.model_path(model).write_bytes(gzip.compress(Path(folder, "model").read_bytes(), mtime=0))


def accuracies() -> dict[str, float]:
    right = {"tagger": 0, "chunker, given the corpus's tags": 0, "chunker, given the tagger's": 0}
    sentences = read("test")
    for words, tags, chunks in sentences:
        own = crf.tag(words)
        answers = [(own, tags), (crf.chunk(words, tags), chunks), (crf.chunk(words, own), chunks)]
        for name, (guessed, gold) in zip(right, answers, strict=True):
            right[name] += sum(map(str.__eq__, guessed, gold))
    return {name: count / sum(len(each.words) for each in sentences) for name, count in right.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", action="store_true")
    if not parser.parse_args().measure:
        sentences = read("train")
        train("pos", ((crf.tagger_features(each.words), each.tags) for each in sentences))
        train("chunks", ((crf.chunker_features(each.words, each.tags), each.chunks) for each in sentences))
    for name, accuracy in accuracies().items():
        print(f"{name}: {accuracy:.1%} of tokens")


if __name__ == "__main__":
    main()
