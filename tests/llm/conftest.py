import re

import pytest

import rteframe
from benchmarks.loopback import completion, serving


class Judge:
    """A server whose probability of yes is the number that a text starts with. `fault` may answer in its place."""

    def __init__(self):
        self.requests, self.url = [], ""
        self.fault = lambda request: None

    def __call__(self, request):
        self.requests.append(request)
        response = self.fault(request)
        if response:
            return response
        yes = self.number(request) or 0.9
        return completion("Yes" if yes > 0.5 else "No", {"Yes": yes / 2, "No": (1 - yes) / 2})

    @staticmethod
    def number(request):
        """None for the probe."""
        found = re.search(r"0\.\d+", request.prompt)
        return float(found[0]) if found else None

    def spec(self, **options):
        return rteframe.spec("llm", **{"model": "tiny", "base_url": self.url, "retries": 0, **options})

    def system(self, **options):
        return rteframe.System(self.spec(**options), "threshold:value=0.5")

    def scores(self, pairs, skip_failed=False, **options):
        return rteframe.score(pairs, self.spec(**options), skip_failed=skip_failed).values[:, 0].tolist()


@pytest.fixture
def judge(monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    judge = Judge()
    with serving(judge) as judge.url:
        yield judge
