"""Where the released data lies, and how the present is held against it."""

import tomllib

import pytest

from tests.support import ROOT

RELEASED = ROOT / "tests/fixtures/released-0.1.0"


def lines(name):
    return [line for line in (RELEASED / name).read_text().splitlines() if line and not line.startswith("#")]


def toml(name):
    return tomllib.loads((RELEASED / name).read_text())


def assert_holds(now, then, where="", tolerance=1e-6):
    """`now` has all of `then`. A mapping may have gained keys, and a float may differ in its last digits."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert key in now, f"{where}/{key} is gone"
            assert_holds(now[key], value, f"{where}/{key}", tolerance)
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for place, (item, value) in enumerate(zip(now, then, strict=True)):
            assert_holds(item, value, f"{where}/{place}", tolerance)
    else:
        assert now == (pytest.approx(then, abs=tolerance) if isinstance(then, float) else then), where
