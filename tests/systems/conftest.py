import pytest

from tests.systems.spy import Spy


@pytest.fixture(autouse=True)
def _reset_spy():
    Spy.fits.clear()
    Spy.scored.clear()
