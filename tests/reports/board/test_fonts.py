import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import missing

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def test_a_chinese_name_is_drawn_in_a_font_that_has_it(cli):
    if not (shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh-cn"])):
        missing("no Chinese font is installed")
    cli("run", "--name", "词汇重叠")
    assert cli("leaderboard", "--plot", "p.svg").err.count("font") == 0
    glyphs = set(re.findall(r'<path id="([^"]+)"', Path("p.svg").read_text()))
    # Matplotlib names each outline after its font.
    assert len([each for each in glyphs if "-" in each and not each.startswith(("DejaVu", "LastResort"))]) == 4


def test_without_such_a_font_one_line_says_so(cli, monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    cli("run", "--name", "词")
    assert "no installed font has 词" in cli("leaderboard", "--plot", "p.png").err
