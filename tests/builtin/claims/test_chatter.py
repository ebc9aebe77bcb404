import re

import pytest

from rteframe_builtin.claims.english.courtesies import COURTESIES
from rteframe_builtin.claims.english.refusals import REFUSALS


@pytest.mark.parametrize("patterns", [COURTESIES, REFUSALS])
def test_each_pattern_matches_its_example(patterns):
    assert [example for example, pattern in patterns.items() if not re.fullmatch(f"(?ix){pattern}", example)] == []
