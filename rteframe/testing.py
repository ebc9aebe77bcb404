"""For plugin authors: each kind of part's contract as checks, and a package to start from."""

from rteframe._kit.checking import CheckReport, assert_conforms, check
from rteframe._kit.samples import make_pairs
from rteframe._kit.scaffold import new_plugin

__all__ = ["CheckReport", "assert_conforms", "check", "make_pairs", "new_plugin"]
