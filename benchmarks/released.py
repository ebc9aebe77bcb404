"""Release 0.1.0 as a peer, taken from this repository's history."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

_COMMIT = "81cee27"
_ROOT = Path(__file__).parents[1]


def command(folder: Path, module: str, *arguments: str) -> list[str] | None:
    """Runs a module with the release in place of today's code, on the same libraries. None outside a git checkout."""
    if not (source := folder / "released").exists():
        try:
            archive = subprocess.check_output(
                ["git", "archive", "--format=zip", _COMMIT, "rteframe", "plugins"], cwd=_ROOT
            )
        except (OSError, subprocess.CalledProcessError):
            return None
        zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
        # Being first on the path, this hides the entry points of later plugins.
        (about := source / "rteframe-0.1.0.dist-info").mkdir()
        (about / "METADATA").write_text("Name: rteframe\nVersion: 0.1.0\n")
        (about / "entry_points.txt").write_text("[rteframe]\nbuiltin = rteframe_builtin\nneural = rteframe_neural\n")
        subprocess.run([sys.executable, "-m", "compileall", "-q", source], check=True)
    path = os.pathsep.join(map(str, [source, source / "plugins", _ROOT]))
    return ["env", f"PYTHONPATH={path}", sys.executable, "-P", "-m", module, *arguments]
