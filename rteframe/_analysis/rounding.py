"""Figures as a public board gives them. A long fraction could encode many labels."""

from collections.abc import Mapping
from typing import Any

_SIGNIFICANT_DIGITS = 4


def rounded(value: Any) -> Any:
    """The value with each float rounded, however deep in mappings and lists it lies."""
    if isinstance(value, Mapping):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(each) for each in value]
    if isinstance(value, float):
        return float(f"{value:.{_SIGNIFICANT_DIGITS}g}")
    return value
