from pathlib import Path
from typing import Literal

import attrs

from rteframe._parts.options import options_of
from rteframe._parts.spec import parse_spec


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


def test_show_gives_options_types_and_defaults(cli):
    options = {option["name"]: option for option in cli.json("plugins", "show", "retriever/bm25")["options"]}
    assert options["k"] == {"name": "k", "type": "a whole number", "default": "100", "affects_results": True}
    shown = cli("plugins", "show", "bm25")
    assert shown.out.startswith("scorer/bm25")
    assert "also retriever/bm25" in shown.err
