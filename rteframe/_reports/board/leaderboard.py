"""A leaderboard as users hold it. It chooses the view for each format.

The page and the plots are imported when first used, so that a plain table starts sooner.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rteframe._analysis.board import Board
from rteframe._analysis.ranking import Ranking
from rteframe._base.errors import InputError, RteframeError
from rteframe._base.inputs import refuse_overwrite
from rteframe._files.writing import check_output
from rteframe._metrics.metrics import Metrics
from rteframe._reports.blocks import Block, Sheet
from rteframe._reports.board.breakdown_tables import groups_sheet, slices_sheet
from rteframe._reports.board.entries import flat_records, json_entries
from rteframe._reports.board.ranking_table import ablation_sheet, ranking_sheet
from rteframe._reports.board.suite_tables import spanning_sheets
from rteframe._reports.experiment_file import file_of_board
from rteframe._reports.formats.writers import Content, formats_with
from rteframe._reports.report import Report
from rteframe._reports.runs.run import Run


class Leaderboard(Report):
    """Iterating gives the runs, best first within each table. After a sweep, `failures` has what failed."""

    _formats = formats_with("experiment")

    def __init__(self, board: Board, metrics: Metrics) -> None:
        self._board = board
        self._metrics = metrics
        self.failures: list[tuple[str, RteframeError]] = []

    def __iter__(self) -> Iterator[Run]:
        return (Run(standing.run.original, self._metrics) for standing in self._board.standings)

    def __len__(self) -> int:
        return len(self._board.standings)

    def plot(self, path: str | Path) -> None:
        """Save each table's learning curves, or else its precision-recall curves, as PNG, SVG or PDF.

        On a board that is set `against` time or cost, the plot is of that.
        """
        from rteframe._reports.board import charts, plots

        if not self._board.rankings:
            raise InputError("there are no runs to plot.")
        check_output(Path(path))
        refuse_overwrite(Path(path), self._inputs)
        plots.save_figure(plots.draw(charts.charts_to_plot(self._board)), Path(path))

    def _content(self) -> Content:
        return super()._content()._replace(experiment=partial(file_of_board, self._board, self._metrics))

    def _blocks(self) -> Sequence[Block]:
        if not self._board.rankings:
            return ["There are no runs to show. `rteframe run` makes one."]
        sheets = [sheet for ranking in self._board.rankings for sheet in _sheets_of(ranking)]
        return sheets + spanning_sheets(self._board)

    def _page(self) -> str:
        from rteframe._reports.board.page.sections import leaderboard_page

        return leaderboard_page(self._board) if self._board.rankings else super()._page()

    def _json(self) -> Iterator[dict[str, Any]]:
        return json_entries(self._board, self._metrics)

    def _records(self) -> list[dict[str, Any]]:
        return flat_records(list(self._json()), self._board.options)


def _sheets_of(ranking: Ranking) -> list[Sheet]:
    """A breakdown or the table by datasets takes the main table's place, unless its time and cost are wanted."""
    options = ranking.options
    breakdown = groups_sheet(ranking) if options.by_group else slices_sheet(ranking)
    sheets = []
    if options.ablation and not ranking.against_best:
        sheets.append(ablation_sheet(ranking))
    elif options.against or not (breakdown or options.by_data):
        sheets.append(ranking_sheet(ranking))
    if breakdown:
        sheets.append(breakdown)
    return sheets
