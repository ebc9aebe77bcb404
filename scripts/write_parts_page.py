"""Write docs/parts.md from the registry. Run it from the project's root: python -m scripts.write_parts_page"""

from pathlib import Path

import rteframe

_HEAD = """# Parts

Every part that comes with rteframe. `rteframe plugins show NAME` explains a part's options and gives their types and
defaults. Scorers and retrievers that read terms also take `normaliser=`.

<!-- Written by scripts/write_parts_page.py. -->"""
# These come from the run, or apply to nearly every part.
_UNLISTED = {"seed", "language", "side", "needs_labels", "normaliser"}


def page() -> str:
    workspace = rteframe.Workspace(autoload=False)
    by_kind: dict[str, list[str]] = {}
    for part in rteframe.list_parts(workspace=workspace).to_json():
        options = rteframe.describe_part(f"{part['kind']}/{part['name']}", workspace=workspace).to_json()["options"]
        names = ", ".join(f"`{option['name']}`" for option in options if option["name"] not in _UNLISTED)
        description = part["description"].replace("*", r"\*").replace("|", r"\|")
        by_kind.setdefault(part["kind"], []).append(f"| `{part['name']}` | {description} | {names} |")
    sections = [
        "\n".join([f"## {kind.capitalize()}s", "", "| name | description | options |", "| --- | --- | --- |", *rows])
        for kind, rows in by_kind.items()
    ]
    return "\n\n".join([_HEAD, *sections]) + "\n"


if __name__ == "__main__":
    Path("docs/parts.md").write_text(page(), encoding="utf-8")
