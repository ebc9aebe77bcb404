import os
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import strategies as st

import rteframe

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "plugins/rteframe_builtin/data"
RTEFRAME = [sys.executable, "-m", "rteframe"]

WORDS = st.sampled_from(["a", "b", "ab", "the", "cat", "cats", "catalogue", "NN", "é", "猫", "паром", ".", "7"])
TOKENS = st.lists(WORDS, max_size=9)
SENTENCES = TOKENS.map(" ".join)

ROWS = [
    ("The café in Köln, by the river, shut.", "The café shut.", True),
    ('He said "no"; she left.', "None", False),
    ("Agent 007 costs €5 – or more.", "007", True),
    ("Rain fell.\nThen snow fell.", "NA", False),
]


def missing(reason):
    """Skip, unless the real data is known to be here."""
    (pytest.fail if os.environ.get("RTEFRAME_REQUIRE_DATA") else pytest.skip)(reason)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def plugin(source, kind="scorer", name="mine", file="plugin.py"):
    """Write a plugin that offers whatever `source` calls `part`."""
    head = "import numpy as np\nimport rteframe\nfrom pathlib import Path\n"
    hook = f"\n@rteframe.hookimpl\ndef rteframe_{kind}s():\n    return {{{name!r}: part}}\n"
    return write(file, head + dedent(source) + hook)


def rte_xml(*pairs, head=""):
    body = "\n".join(pairs)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{head}<entailment-corpus>\n{body}\n</entailment-corpus>\n'


def pair_xml(pair_id, label='entailment="YES"', text="A cat sat.", hypothesis="A cat."):
    return f'<pair id="{pair_id}" {label}><t>{text}</t><h>{hypothesis}</h></pair>'


def triples(source, reader=None):
    return [pair[:3] for pair in rteframe.read(source, reader)]


def scores(pairs, scorer, train=None, **system):
    data = rteframe.Data(train=[(text, "") for text in train]) if train else None
    return rteframe.score(list(pairs), rteframe.System(scorer, **system), data).values


def number_in_text(text, hypothesis):
    """A scorer for tests that set each pair's score by hand."""
    return float(text.raw.split()[0])


def scored_data(values, labels, groups=None, prefix=""):
    rows = zip(values, labels, groups or [None] * len(values), strict=True)
    return [rteframe.Pair(f"{v} {prefix}{n}", "h", bool(label), group=g) for n, (v, label, g) in enumerate(rows)]


def stored_runs(store=".rteframe"):
    return sorted(path.parent.name for path in Path(store).glob("runs/[!.]*/run.json"))


def start(*arguments, **options):
    return subprocess.Popen(
        [*RTEFRAME, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
