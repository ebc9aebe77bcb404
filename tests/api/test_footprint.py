"""What a small job imports, and what a long-lived checker keeps."""

import gc
import itertools
import subprocess
import sys

import pytest

import rteframe
from rteframe._base import memos


def test_a_plain_run_imports_no_heavy_library():
    program = "import rteframe, sys; rteframe.run('subvcos', save=False); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "rteframe_builtin.scorers.subvcos" in imported
    assert not {"scipy", "sklearn", "nltk", "matplotlib", "rich", "rteframe._api.saving"} & set(imported)


def test_a_memo_calls_its_function_once_a_key_until_it_is_full():
    calls = []
    remembered = rteframe.memoised(2)(lambda word: calls.append(word) or word.upper())
    assert "".join(map(remembered, "ababca")) == "ABABCA"
    assert calls == list("abca")


@pytest.mark.parametrize(
    "scorers",
    [
        ["coverage", "unmatched-names", "unmatched-numbers"],
        ["dice:normaliser=chunks", "dice:normaliser=noun-stems"],
        pytest.param(["wordnet"], marks=pytest.mark.real_data),
    ],
)
def test_checking_ever_new_words_keeps_nothing(scorers, monkeypatch, request):
    if "wordnet" in scorers:
        request.getfixturevalue("wordnet")
    monkeypatch.setattr(memos, "_CHECKS_REMEMBERED", 10)
    checker, numbers = rteframe.fit(rteframe.System(scorers, "logistic"), "demo"), itertools.count()

    def blocks_after(calls):
        for number in itertools.islice(numbers, calls):
            words = " ".join(f"w{number}{letter}" for letter in "abcdeéøß")
            checker.check(f"The {words}, it left.", f"Only {words}s.")
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks_after(50)
    # Keeping those words would take thousands of blocks.
    assert blocks_after(100) - before < 200
