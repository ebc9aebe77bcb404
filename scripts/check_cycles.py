"""Fail on any cycle of imports, even one inside a function or under `TYPE_CHECKING`, which import-linter allows."""

import sys
from graphlib import CycleError, TopologicalSorter

import grimp

PACKAGES = ("rteframe", "rteframe_builtin", "rteframe_llm", "rteframe_neural")


def main() -> None:
    graph = grimp.build_graph(*(sys.argv[1:] or PACKAGES), cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        sys.exit(f"These modules import each other: {' -> '.join(reversed(error.args[1]))}")
    print(f"No import cycle among {len(imports)} modules.")


if __name__ == "__main__":
    main()
