import subprocess
import sys

import rteframe
from rteframe import Workspace
from tests.support import plugin, write


def test_a_plain_run_imports_no_heavy_library():
    program = "import rteframe, sys; rteframe.run('subvcos', save=False); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "rteframe_builtin.scorers.subvcos" in imported
    assert not {"scipy", "sklearn", "nltk", "matplotlib", "rich", "rteframe._api.saving"} & set(imported)


def test_a_run_whose_default_name_changes_says_so(cli):
    cli("run", "--scorer", "dice", "--normaliser", "stem")
    assert "was named dice/stem, and is now dice" in cli("sweep", "--scorer", "dice").err
    assert "was named" not in cli("run", "--scorer", "dice").err


def test_a_run_with_failures_never_replaces_a_complete_one(caplog):
    source = """
        def part(t, h):
            return None if Path("down").exists() and len(t.raw) % 4 == 0 else len(set(t.terms) & set(h.terms))
    """
    workspace = Workspace(plugins=[plugin(source)])
    complete = rteframe.run("mine", "demo", workspace=workspace)
    write("down", "")
    assert rteframe.run("mine", "demo", skip_failed=True, workspace=workspace).to_json()["failed"]
    assert rteframe.leaderboard().to_json()[0]["metrics"] == complete.to_json()["metrics"]
    assert "is not stored" in caplog.text
