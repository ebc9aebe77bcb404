import pytest
from hypothesis import given
from hypothesis import strategies as st

import rteframe
from rteframe._parts.spec import parse_spec


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a", {}),
        ("a:x=1,y=two", {"x": ("1",), "y": ("two",)}),
        ("a:x=\"1,2+3\",y='it''s'", {"x": ("1,2+3",), "y": ("it's",)}),
        ('a: long-name = p + "q,r"', {"long_name": ("p", "q,r")}),
        ("a:normaliser=stem:stop=true", {"normaliser": ("stem:stop=true",)}),
    ],
)
def test_a_spec_is_a_name_and_options(text, options):
    assert parse_spec(text) == ("a", options)


@given(st.lists(st.text(max_size=8), min_size=1, max_size=3))
def test_any_values_survive_being_written_as_a_spec(values):
    assert parse_spec(rteframe.spec("a", x=values, y=1)).options == {"x": tuple(values), "y": ("1",)}


@pytest.mark.parametrize("text", ["a:x", 'a:x="open', "a:x=1,x=2", "a:x=1,hunter22"])
def test_a_malformed_spec_is_refused_without_showing_values(text):
    with pytest.raises(rteframe.InputError) as caught:
        parse_spec(text)
    assert "hunter22" not in str(caught.value)
