from pathlib import Path

import pytest

import rteframe
from rteframe import InputError
from rteframe._reports.formats.writers import WRITERS, choose_format


@pytest.mark.parametrize("format", WRITERS)
def test_a_files_name_implies_its_format(format):
    for suffix in [format, *WRITERS[format].suffixes]:
        assert choose_format(None, Path(f"out.{suffix.upper()}"), list(WRITERS)) == format


def test_only_predictions_have_the_formats_of_scoring_scripts():
    run = rteframe.run("dice", "demo")
    assert run.predictions().render("rte").startswith("ranked: yes")
    with pytest.raises(InputError, match="no format 'rte' here"):
        run.render("rte")
    with pytest.raises(InputError, match="does not say which format"):
        run.save("out.xml")
