from pathlib import Path

import pytest

from rteframe_builtin import nltk_data


@pytest.fixture
def no_corpora(monkeypatch):
    monkeypatch.setattr(nltk_data, "_search_path", lambda: [Path("nltk_data").absolute()])
    monkeypatch.setenv("RTEFRAME_CACHE", "cache")
