"""Evaluate and compare textual entailment systems. The public API is listed in __init__.pyi."""

import lazy_loader

from rteframe._version import __version__ as __version__

# Each name is imported on first use, so that `rteframe --help` loads none of them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
