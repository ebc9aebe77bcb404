"""A small table in several forms, for the tests of files and readers."""

import csv
import io
import json

import rteframe
from tests.support import ROWS, write

HEADER = ["premise", "hypothesis", "label"]
CELLS = [[text, hypothesis, "yes" if label else "no"] for text, hypothesis, label in ROWS]
RECORDS = [dict(zip(HEADER, cells, strict=True)) for cells in CELLS]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
PLAIN = "text,hypothesis,label\nA cat sat.,A cat.,yes\nRain fell.,Snow.,no\n"


def delimited(rows=(HEADER, *CELLS), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return buffer.getvalue()


def tsv(*rows, name="a.tsv"):
    return write(name, "".join(row.replace(" ", "\t") + "\n" for row in rows))


def lines(*records):
    return write("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))


def logged(source, reader=None):
    """Each pair's question, documents and answer."""
    pairs = rteframe.read(source, reader)
    return [(pair.question, list(getattr(pair.text, "items", [pair.text])), pair.hypothesis) for pair in pairs]
