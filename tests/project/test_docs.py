import re
import shlex

import pytest

import rteframe
from rteframe import files, hookspecs, testing
from rteframe._base import limits
from scripts import write_parts_page
from tests.project.pages import blocks, follow
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These two install things, so test_install.py follows them in a fresh environment.
REFERENCE = [page for page in PAGES if page.name not in ("README.md", "tutorial.md")]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", REFERENCE, ids=lambda page: page.name)
def test_a_pages_commands_and_code_run(cli, page):
    names = {}

    def shell(line):
        program, *arguments = shlex.split(line, comments=True)
        assert program == "rteframe"
        cli(*arguments)

    follow(blocks(page), shell, lambda code: exec(code, names))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, heading in re.findall(r"\]\((?!http)([^)#]*)(#([^)]+))?\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if heading:
            titles = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in titles]


def test_the_list_of_parts_is_current():
    assert text_of("docs/parts.md") == write_parts_page.page(), "run: python -m scripts.write_parts_page"


def test_the_reference_has_every_public_name_and_hook():
    reference = text_of("docs/python.md") + text_of("docs/plugins.md")
    hooks = [name for name in vars(hookspecs) if name.startswith("rteframe_")]
    names = [*rteframe.__all__, *files.__all__, *testing.__all__, *hooks]
    assert [name for name in names if not re.search(rf"`(\w+\.|@)?{name}\b", reference)] == []


def test_the_stated_limits_are_the_real_ones():
    stated = text_of("docs/formats.md")
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in stated] == []


def test_the_architecture_page_has_every_layer():
    layers = [path.name for path in (ROOT / "rteframe").glob("*/") if (path / "__init__.py").exists()]
    assert sorted(layers) == sorted(re.findall(r"^\| `(\w+)/`", text_of("docs/architecture.md"), re.MULTILINE))


def test_the_tutorial_ends_at_the_example_plugin():
    last = [block for block in blocks(ROOT / "docs/tutorial.md") if "class Specifics" in block.text][-1]
    assert last.text == text_of("plugins/example/rteframe_example.py")
