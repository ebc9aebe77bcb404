"""What a report is made of, whatever form it is shown in. A plain string is a paragraph."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Literal, TypeAlias

from attrs import field, frozen

Role: TypeAlias = Literal["plain", "matched", "expanded"]
BRACKETS: dict[Role, tuple[str, str]] = {"plain": ("", ""), "matched": ("[", "]"), "expanded": ("{", "}")}


@frozen
class Marked:
    """A sentence in pieces, each with its role."""

    pieces: Sequence[tuple[str, Role]]

    def __str__(self) -> str:
        return "".join(text.join(BRACKETS[role]) for text, role in self.pieces)

    def words(self, role: Role) -> list[str]:
        return [text for text, each in self.pieces if each == role]


Cell: TypeAlias = str | Marked


@frozen
class Sheet:
    """A table of text. Columns hold numbers, unless they are listed in `prose`."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    prose: Collection[int] = (0,)
    # The row above which a line is drawn, such as a total's.
    rule_above: int | None = None
    notes: Sequence[str] = field(factory=list)


Block: TypeAlias = Sheet | Marked | str


def fraction(value: float | None) -> str:
    # On 800 pairs many figures end in an exact half, which float noise would round either way.
    return "-" if value is None else f"{value + 1e-12:.3f}"


def interval(bounds: Sequence[float] | None) -> str:
    return "-" if bounds is None else "–".join(fraction(bound).removeprefix("0") for bound in bounds)


def number(value: object) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "-"}[value]
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1e4 else f"{value:,.0f}"
    if isinstance(value, list):
        return ", ".join(map(number, value))
    return f"{value:,}" if isinstance(value, int) else str(value)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds:.1f}s" if seconds < 10 else f"{seconds:.0f}s" if seconds < 1000 else f"{seconds / 60:.0f}m"
