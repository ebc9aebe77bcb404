import re
import shlex

import pytest

import rteframe
from rteframe import files, hookspecs, testing
from rteframe._base import limits
from scripts import write_parts_page
from tests.project.pages import assert_shows, blocks, follow
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These two install things, so test_install.py follows them in a fresh environment.
INSTALLING = ("README.md", "tutorial.md")
ON_RTE = ("comparing.md", "shared-task.md")


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.fixture
def follow_page(cli, capsys):
    names = {}

    def shell(line):
        program, *arguments = shlex.split(line, comments=True)
        assert program == "rteframe"
        return cli(*arguments).out

    def python(code):
        exec(code, names)
        return capsys.readouterr().out

    return lambda name: follow(blocks(ROOT / "docs" / name), shell, python)


@pytest.mark.parametrize("name", [page.name for page in PAGES if page.name not in INSTALLING + ON_RTE])
def test_a_pages_commands_and_code_run(follow_page, name):
    follow_page(name)


@pytest.mark.parametrize("name", ON_RTE)
def test_a_guide_on_real_data_shows_its_real_output(follow_page, rte, name):
    follow_page(name)


def test_shown_output_may_differ_only_in_times_layout_and_what_is_left_out():
    printed = "system   acc.   time\ndice  0.670  12.5s\ncosine 0.654 0.1s\nDone."
    assert_shows(printed, "...\ndice 0.670 0.1s\n...\nDone.\n")
    for wrong in ("dice 0.671 0.1s\n", "Done.\n...\ndice 0.670\n"):
        with pytest.raises(AssertionError):
            assert_shows(printed, wrong)


def exists(link, page):
    target, _, heading = link.partition("#")
    path = page.parent / target if target else page
    if not heading or not path.exists():
        return path.exists()
    titles = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return heading in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in titles]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)]+)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not exists(link, page)] == []


def test_the_readme_links_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text_of("README.md")] == []


def test_the_list_of_parts_is_current():
    assert text_of("docs/parts.md") == write_parts_page.page(), "run: python -m scripts.write_parts_page"


def test_the_reference_has_every_public_name_and_hook():
    reference = "".join(text_of(f"docs/{name}.md") for name in ("python", "plugins", "plugin-scorers", "plugin-parts"))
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
