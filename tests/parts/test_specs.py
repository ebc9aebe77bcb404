from pathlib import Path
from typing import Literal

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rteframe
from rteframe._parts.options import options_of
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


def test_options_are_converted_by_their_types():
    @attrs.define
    class Part:
        flag: bool = False
        size: int | Literal["all"] = 1
        rates: tuple[float, ...] = ()
        file: Path | None = None
        rate: "float | None" = 0.5

    written = parse_spec("a:flag=Yes,size=all,rates=1+2.5,file=x.txt,rate=none").options
    converted = {name: options_of(Part)[name].convert(value) for name, value in written.items()}
    assert converted == {"flag": True, "size": "all", "rates": (1.0, 2.5), "file": Path("x.txt"), "rate": None}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scorer", "subcos"], "Did you mean subvcos"),
        (["--scorer", "subvcos:discont=1"], "Did you mean discount"),
        (["--scorer", "subvcos:discount=much"], "takes a number"),
        (["--scorer", "subvcos:discount=nan"], "takes a number"),
        (["--scorer", "subvcos:discount=2"], "'discount' must be <= 1"),
        (["--scorer", "threshold"], "among the deciders"),
        (["--scorer", "cosine", "--scorer", "cosine"], "repeats cosine"),
        (["--data", "rte33"], "Did you mean rte3"),
        (["--language", "klingon"], "no stemmer for 'klingon'"),
        (["--cv", "1"], "from 2 up"),
        (["--format", "jsno"], "Did you mean json"),
    ],
)
def test_a_wrong_option_gets_the_way_out(cli, arguments, message):
    assert message in cli("run", *arguments, status=2).err
