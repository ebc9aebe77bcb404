"""Seeded inputs for the benchmarks, written once into a scratch folder."""

import copy
import csv
import functools
import json
import os
from collections.abc import Iterator
from itertools import cycle, islice, product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from rteframe_builtin.nltk_data import RTE

_VOCABULARY = 200_000


@functools.cache
def _words() -> list[str]:
    syllables = [consonant + vowel for consonant in "bcdfghklmnprstvz" for vowel in "aeiou"]
    stems = ("".join(parts) for size in (1, 2, 3) for parts in product(syllables, repeat=size))
    return [stem + ("", "n", "s", "ting", "red")[n % 5] for n, stem in enumerate(islice(stems, _VOCABULARY))]


def sentences(count: int, seed: int, shortest: int = 8, longest: int = 32) -> Iterator[str]:
    """Sentences whose words follow Zipf's law, in Mandelbrot's form for English."""
    random, words = np.random.default_rng(seed), _words()
    chances = np.cumsum(1 / (np.arange(1, _VOCABULARY + 1) + 2.7) ** 1.07)
    for size in random.integers(shortest, longest + 1, count).tolist():
        ranks = chances.searchsorted(random.random(size) * chances[-1]).tolist()
        yield " ".join(map(words.__getitem__, ranks)).capitalize() + "."


def lines(folder: Path, count: int, seed: int, shortest: int = 8, longest: int = 32) -> str:
    path = folder / f"lines-{count}-{seed}.txt"
    path.write_text("\n".join(sentences(count, seed, shortest, longest)))
    return str(path)


def table(folder: Path, rows: int, groups: int = 0, more_columns: int = 0) -> str:
    header = ["text", "hypothesis", "label", *["group"] * bool(groups), *(f"c{n}" for n in range(more_columns))]
    with (path := folder / f"table-{rows}-{groups}-{more_columns}.csv").open("w", newline="") as stream:
        (writer := csv.writer(stream)).writerow(header)
        for number, pair in enumerate(zip(sentences(rows, 1), sentences(rows, 2, 4, 10), strict=True)):
            group = [f"g{number * groups // rows}"] * bool(groups)
            writer.writerow([*pair, ("yes", "no")[number % 2], *group, *range(more_columns)])
    return str(path)


def answer_log(folder: Path, count: int) -> str:
    """Answers of six sentences, each with three documents of its own. Half have a sentence that those lack."""
    unused = sentences(26 * count, 5)
    path = folder / f"answers-{count}.jsonl"
    with path.open("w") as stream:
        for number in range(count):
            question, invented, *known = islice(unused, 26)
            claims = [*known[:5], invented if number % 2 else known[5]]
            documents = [_paragraph(known[start::3]) for start in range(3)]
            row = {"question": question, "contexts": documents, "answer": _paragraph(claims), "model": f"m{number % 5}"}
            print(json.dumps(row), file=stream)
    return str(path)


def ragtruth_log(folder: Path, count: int) -> str:
    """RAGTruth's test answers. Each copy's answer and documents end in its number, so that no string repeats."""
    lines = Path(os.environ["RTEFRAME_SAMPLES"], "ragtruth/test.jsonl").read_bytes().splitlines()
    path = folder / f"ragtruth-{count}.jsonl"
    with path.open("w", encoding="utf-8") as stream:
        for number, line in zip(range(count), cycle(lines)):
            record = json.loads(line)
            row = {
                "id": number,
                "question": record["question"],
                "contexts": [f"{document} {number}" for document in record["contexts"]],
                "answer": f"{record['answer']} [{number}]",
            }
            print(json.dumps(row, ensure_ascii=False), file=stream)
    return str(path)


def _paragraph(parts: list[str]) -> str:
    return " ".join(f"{part.capitalize().rstrip('.')}." for part in parts)


def _variant(sentence: str, number: int) -> str:
    """The sentence with its words rotated, so that a copy is no repeat and nothing can be reused."""
    words = sentence.split()
    return " ".join([*words[number:], *words[:number], str(number)]) if number else sentence


@functools.cache
def rte3(folder: Path, scale: int) -> list[str]:
    paths = []
    for side in ("dev", "test"):
        root = ElementTree.parse(RTE.file(f"rte3_{side}.xml")).getroot()
        for number, pair in product(range(1, scale), list(root)):
            root.append(twin := copy.deepcopy(pair))
            twin.set("id", f"{pair.get('id')}.{number}")
            for sentence in twin:
                sentence.text = _variant(sentence.text or "", number)
        ElementTree.ElementTree(root).write(path := folder / f"rte3-{side}-{scale}.xml", "utf-8")
        paths.append(str(path))
    return paths


@functools.cache
def contractnli(folder: Path, scale: int) -> list[str]:
    originals = [Path(os.environ["RTEFRAME_SAMPLES"], "contractnli", f"{side}.json") for side in ("dev", "test")]
    if scale == 1:
        return list(map(str, originals))
    for original in originals:
        data = json.loads(original.read_bytes())
        for number, document in product(range(1, scale), list(data["documents"])):
            spans = [_variant(document["text"][start:end], number) for start, end in document["spans"]]
            ends = np.cumsum(list(map(len, spans))).tolist()
            changed = {
                "id": f"{document['id']}.{number}",
                "text": "".join(spans),
                "spans": list(zip([0, *ends], ends, strict=False)),
            }
            data["documents"].append(document | changed)
        (folder / original.name).write_text(json.dumps(data))
    return [str(folder / original.name) for original in originals]


def beir(folder: Path, texts: int, queries: int) -> str:
    """Training and test queries over one corpus. Each query is the start of the text that is its positive."""
    (top := folder / f"beir-{texts}-{queries}").joinpath("qrels").mkdir(parents=True, exist_ok=True)
    corpus = list(sentences(texts, 3))
    asked = [" ".join(text.split()[:8]) for text in corpus[: 2 * queries]]
    for name, strings in (("corpus", corpus), ("queries", asked)):
        (top / f"{name}.jsonl").write_text(
            "\n".join(json.dumps({"_id": str(n), "text": s}) for n, s in enumerate(strings))
        )
    for split, start in (("train", 0), ("test", queries)):
        rows = "".join(f"{n}\t{n}\t1\n" for n in range(start, start + queries))
        (top / "qrels" / f"{split}.tsv").write_text(f"query-id\tcorpus-id\tscore\n{rows}")
    return str(top)


def novel_pairs(count: int) -> Iterator[tuple[str, str]]:
    """Pairs that each have three words which no other has."""
    usual = list(zip(sentences(1_000, 1), sentences(1_000, 2, 4, 10), strict=True))
    for number, (text, hypothesis) in zip(range(count), cycle(usual)):
        yield f"Word{number} café{number}s {text}", f"Word{number} other{number}, {hypothesis}"
