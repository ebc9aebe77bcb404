"""An earlier release as a peer, taken from this repository's history."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

# Each release's commit, and its plugins.
_RELEASES = {
    "0.1.0": ("81cee27", ["builtin", "neural"]),
    "0.2.0": ("822b81e", ["builtin", "llm", "neural"]),
}
_ROOT = Path(__file__).parents[1]


def command(folder: Path, module: str, *arguments: str, release: str = "0.1.0") -> list[str] | None:
    """Runs a module with the release in place of today's code, on the same libraries. None outside a git checkout."""
    commit, plugins = _RELEASES[release]
    source = folder / f"released-{release}"
    if not source.exists():
        try:
            archive = subprocess.check_output(
                ["git", "archive", "--format=zip", commit, "rteframe", "plugins"], cwd=_ROOT
            )
        except (OSError, subprocess.CalledProcessError):
            return None
        zipfile.ZipFile(io.BytesIO(archive)).extractall(source)
        # Being first on the path, this hides the entry points of later plugins.
        about = source / f"rteframe-{release}.dist-info"
        about.mkdir()
        (about / "METADATA").write_text(f"Name: rteframe\nVersion: {release}\n")
        entry_points = "".join(f"{name} = rteframe_{name}\n" for name in plugins)
        (about / "entry_points.txt").write_text(f"[rteframe]\n{entry_points}")
        subprocess.run([sys.executable, "-m", "compileall", "-q", source], check=True)
    path = os.pathsep.join(map(str, [source, source / "plugins", _ROOT]))
    return ["env", f"PYTHONPATH={path}", sys.executable, "-P", "-m", module, *arguments]
