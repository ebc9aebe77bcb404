"""Pages from the templates in `_reports/templates`. Everything that goes in is escaped."""

import functools
from typing import Any

from rteframe._base.messages import printable
from rteframe._files.writing import json_text
from rteframe._reports.blocks import Bar, Marked, NumberCell, Sheet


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
    # So that a template can ask, as in `cell is figure`.
    for kind in (Bar, NumberCell, Marked, Sheet):
        environment.tests[kind.__name__.lower()] = lambda value, kind=kind: isinstance(value, kind)
    environment.filters["percent"] = "{:.1%}".format
    environment.policies["json.dumps_function"] = json_text
    environment.policies["json.dumps_kwargs"] = {}
    return environment


def render_template(name: str, **values: Any) -> str:
    return printable(_environment().get_template(name).render(**values)) + "\n"
