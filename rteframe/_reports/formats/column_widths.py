"""Sharing a screen's width among a table's columns, so that no figure is cut."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len

from rteframe._reports.formats.wrapping import widest_figure

# The width of each column that one table shows, by the column's place in the sheet.
Widths: TypeAlias = dict[int, int]

_GAP = 2
# Words are folded to about this many lines, but not to a column narrower than the first or wider than the second.
_LINES, _NARROW, _READABLE = 4, 8, 16


class Need(NamedTuple):
    """The widths that a column could do with."""

    whole: int
    with_header_whole: int
    least: int

    @classmethod
    def of(cls, header: str, cells: Sequence[str], prose: bool) -> Need:
        body = max(map(cell_len, cells), default=0)
        whole = max(body, cell_len(header))
        if prose:
            words = (word for cell in cells for word in cell.split())
            readable = min(max(body // _LINES, _NARROW, *map(cell_len, words)), _READABLE, body)
            body = max([readable, *map(widest_figure, cells)])
        longest_word = min(max(map(cell_len, header.split()), default=0), _READABLE)
        return cls(whole, max(body, cell_len(header)), max(body, longest_word, widest_figure(header)))

    def with_room(self, width: int) -> Need:
        return Need(*(max(each, width) for each in self))


def arrange(needs: Sequence[Need], naming: int, screen: int, joined: Collection[int] = ()) -> list[Widths] | None:
    """One table if it fits, or else several that each repeat the first `naming` columns. None if that fails too."""
    every = dict(enumerate(needs))
    if widths := _fit(every, screen):
        return [widths]
    # Once there are several tables anyway, the names need not be squeezed.
    names = {place: max(need.least, min(need.whole, screen // 3)) for place, need in enumerate(needs[:naming])}
    tables: list[Widths] = []
    for place in range(naming, len(needs)):
        together = {each: needs[each].least for each in (place, place + 1) if each == place or each in joined}
        if (
            not tables
            or _total(tables[-1] | (together if place not in joined else {place: needs[place].least})) > screen
        ):
            tables.append(dict(names))
        tables[-1][place] = needs[place].least
    fitted = [_fit({place: every[place] for place in table}, screen, table) for table in tables]
    return [widths for widths in fitted if widths] if fitted and all(fitted) else None


def _total(widths: Widths) -> int:
    return sum(widths.values()) + _GAP * (len(widths) - 1)


def _fit(needs: Mapping[int, Need], screen: int, planned: Widths | None = None) -> Widths | None:
    """Headers are wrapped only where wrapping the prose is not enough."""
    least = {place: need.least for place, need in needs.items()}
    whole_headers = {place: max(need.with_header_whole, (planned or least)[place]) for place, need in needs.items()}
    floor = next((each for each in (whole_headers, planned or least, least) if _total(each) <= screen), None)
    if floor is None:
        return None
    widths = dict(floor)
    for _ in range(screen - _total(floor)):
        if short := [place for place, need in needs.items() if widths[place] < need.whole]:
            widths[min(short, key=widths.__getitem__)] += 1
    return widths
