"""Pages from the templates beside this file. Everything that goes in is escaped."""

import functools
from typing import Any

from rteframe._base.messages import printable
from rteframe._reports.blocks import Marked, Sheet


@functools.cache
def _environment() -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rteframe._reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["sheet"] = lambda block: isinstance(block, Sheet)
    environment.tests["marked"] = lambda cell: isinstance(cell, Marked)
    return environment


def render_template(name: str, **values: Any) -> str:
    return printable(_environment().get_template(name).render(**values)) + "\n"
