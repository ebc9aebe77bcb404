"""What a report is made of, whatever form it is shown in. A plain string is a paragraph."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, TypeAlias

from attrs import evolve, field, frozen

from rteframe._base.messages import printable

Role: TypeAlias = Literal["plain", "matched", "expanded", "name"]
BRACKETS: dict[Role, tuple[str, str]] = {
    "plain": ("", ""),
    "matched": ("[", "]"),
    "expanded": ("{", "}"),
    "name": ("", ""),
}


@frozen
class Marked:
    """A sentence in pieces, each with its role."""

    pieces: Sequence[tuple[str, Role]]

    def __str__(self) -> str:
        return "".join(text.join(BRACKETS[role]) for text, role in self.pieces)

    def words(self, role: Role) -> list[str]:
        return [text for text, each in self.pieces if each == role]


@frozen
class NumberCell:
    """A result, with the room that it needs to stay in line with those around it."""

    value: str
    best: bool = False
    # An asterisk, a space in the place of one, or nothing.
    mark: str = ""
    spread: str = ""
    spread_is_blank: bool = False

    def __str__(self) -> str:
        if not self.spread:
            return self.value + self.mark
        spread = f"± {self.spread}"
        if self.spread_is_blank:
            spread = " " * len(spread)
        return self.value + (self.mark or " ") + spread


@frozen
class Bar:
    """An interval in words. A page draws it too: `places` has its figure and its two ends, from 0 to 1."""

    text: str
    places: Sequence[float]

    def __str__(self) -> str:
        return self.text


class Aside(str):
    """A note or a paragraph for whoever runs the command. A paper's reader has no use for it, so LaTeX hides it."""

    __slots__ = ()


Cell: TypeAlias = str | Marked | NumberCell | Bar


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
    # Columns that stay beside the one before, where a table is split.
    joined: Collection[int] = ()
    # By id, the names of the runs whose figures it shows.
    runs: Mapping[str, str] = field(factory=dict)
    # A paper leaves out these columns, or the whole of a table that is an aside.
    aside_columns: Collection[int] = ()
    is_aside: bool = False

    @property
    def name_columns(self) -> int:
        """How many columns name a row: the first, with any words that follow a rank or a name."""
        if 1 not in self.prose:
            return 1
        is_ranking = any(isinstance(cell, NumberCell) for row in self.rows[:1] for cell in row)
        if is_ranking:
            return next(place for place in range(1, len(self.header)) if place not in self.prose)
        return 1 if 0 in self.prose else 2

    @property
    def order_is_free(self) -> bool:
        """Whether sorting helps. A row without a first cell continues the one above; three may be a matrix."""
        return len(self.rows) > 3 and any(self.header) and all(row[0] for row in self.rows[: self.rule_above])


Block: TypeAlias = Sheet | Marked | str


def on_one_line(cell: Cell) -> str:
    """A cell's text, with each run of white space as one space, and no control character."""
    return " ".join(printable(str(cell)).split())


def fraction(value: float | None) -> str:
    # On 800 pairs many figures end in an exact half, which float noise would round either way.
    return "-" if value is None else f"{value + 1e-12:.3f}"


def figure_column(
    means: Sequence[tuple[float | None, float | None]],
    sign: int,
    others: Sequence[float | None] = (),
    marks: Sequence[bool] | None = None,
    align: bool = True,
) -> list[NumberCell]:
    """Rival figures, each with its deviation over seeds, and then `others` that do not compete.

    The highest, times `sign`, is the best. `marks` has those that get an asterisk.
    """
    known = [value for value, _ in means if value is not None]
    best = fraction(max(known, key=lambda value: value * sign)) if len(known) > 1 and sign else None
    spreads = ["" if deviation is None else fraction(deviation).removeprefix("0") for _, deviation in means]
    # A figure without a spread or a mark leaves room for one, so that the digits stay in line.
    blank_spread = max(spreads, default="") if align else ""
    blank = NumberCell("", mark="" if marks is None else " ", spread=blank_spread, spread_is_blank=bool(blank_spread))
    marked = {place for place, is_marked in enumerate(marks or ()) if is_marked}
    figures = []
    for place, (value, _) in enumerate(means):
        figure = evolve(blank, value=fraction(value), best=fraction(value) == best)
        if place in marked and value is not None:
            figure = evolve(figure, mark="*")
        if spreads[place]:
            figure = evolve(figure, spread=spreads[place], spread_is_blank=False)
        figures.append(figure)
    return figures + [evolve(blank, value=fraction(value)) for value in others]


def interval(bounds: Sequence[float] | None) -> str:
    """Its ends without their leading zeros, as in `.541–1.000`."""
    if bounds is None:
        return "-"
    return "–".join(re.sub(r"^(-?)0", r"\1", fraction(bound)) for bound in bounds)


def signed(value: float | None) -> str:
    """A difference. An exact half is rounded away from zero, as `fraction` rounds it."""
    if value is None:
        return "-"
    return f"{value + math.copysign(1e-12, value):+.3f}"


def signed_interval(bounds: Sequence[float] | None) -> str:
    return " to ".join(map(signed, bounds)) if bounds else "-"


def number(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1e4 else f"{value:,.0f}"
    if isinstance(value, list):
        return ", ".join(map(number, value))
    return f"{value:,}" if isinstance(value, int) else str(value)


def money(amount: float | None) -> str:
    """In whichever currency the prices were. A small amount keeps two digits."""
    if not amount or amount < 0:
        return number(amount)
    decimals = max(2, 1 - math.floor(math.log10(amount)))
    return f"{amount:,.{decimals}f}"


def with_failures(name: str, failed: int) -> str:
    return f"{name} ({failed:,} failed)" if failed else name


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds < 10:
        return f"{seconds:.1f}s"
    if seconds < 1000:
        return f"{seconds:.0f}s"
    return f"{seconds / 60:.0f}m"
