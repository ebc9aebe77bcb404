import json

import pytest

from rteframe._base.hashing import digest


@pytest.mark.parametrize("value", [list("abcdéf"), [list("abcdefg"), [], [list("wxyz")]], [[1, 2, 3, 4], {"a": 1}]])
def test_a_long_list_has_the_digest_of_its_whole_json(monkeypatch, value):
    monkeypatch.setattr("rteframe._base.hashing._ITEMS_AT_ONCE", 3)
    assert digest(value, 1) == digest(json.dumps(value).encode(), 1)
