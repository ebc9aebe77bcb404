import re

import pytest

from rteframe.cli.help import _LAYOUTS


def groups(help_text):
    """The flags under each title, in order."""
    panels = re.findall(r"╭─ (.+?) ─+╮\n(.*?)╰", help_text, re.DOTALL)
    return {title: re.findall(r"^│ (--[\w-]+)", body, re.MULTILINE) for title, body in panels if title != "Arguments"}


@pytest.mark.parametrize("command", _LAYOUTS)
def test_the_main_options_come_first_and_the_rest_in_named_groups(cli, command):
    help_text = cli(*command.split(), "--help").out
    shown = groups(help_text)
    assert next(iter(shown.items())) == ("Main options", _LAYOUTS[command].main.split())
    assert "Options" not in shown
    assert "<bool>" not in help_text


@pytest.mark.parametrize("command", ["", "plugins", "cache clear"])
def test_a_flag_is_not_shown_as_taking_a_value(cli, command):
    assert re.search(r"--debug +Show the traceback", cli(*command.split(), "--help").out)
