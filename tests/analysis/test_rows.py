"""The rows that every view of a board is laid out from."""

import pytest

import rteframe
from rteframe._analysis.breakdowns import rows_by_group
from rteframe._analysis.options import BoardOptions
from rteframe._analysis.ranking import rank
from rteframe._analysis.rows import Mean, mean_interval
from rteframe._analysis.standings import competition_ranks
from rteframe._reports.runs.run import result_of
from tests.reports.made import imported, rows


def ranking_of(errors, **options):
    """`errors` has, for each system, how many of the first pairs each of its seeds gets wrong."""
    test = rows(100, group=lambda n: "early" if n < 50 else "late")
    runs = []
    for name, counts in errors.items():
        runs += [result_of(imported(name, test, range(count), seed=seed)) for seed, count in enumerate(counts)]
    return rank(runs, None, [rteframe.Published("theirs", "a paper", {"accuracy": 0.6})], BoardOptions(**options))


def test_equals_share_a_rank_and_the_next_is_skipped():
    assert competition_ranks([0.5, 0.9, 0.5, float("-inf"), 0.1]) == [2, 1, 2, 5, 4]


def test_a_mean_is_missing_if_any_seeds_figure_is():
    assert Mean.of([0.25]) == (0.25, None)
    assert Mean.of([1.0, 2.0, 3.0]) == (2, 1)
    assert Mean.of([1.0, None]) == (None, None)
    assert mean_interval([(0, 2), (1, 4)]) == (0.5, 3)
    assert mean_interval([(0, 2), None]) is None


def test_a_row_has_its_seeds_mean_and_is_marked_only_if_every_seed_differs():
    ranking = ranking_of({"best": [4, 6], "erratic": [5, 45], "poor": [40, 44]})
    assert [(row.rank, row.name, row.marked) for row in ranking.rows] == [
        (1, "best", False),
        (2, "erratic", False),
        (3, "poor", True),
    ]
    assert [row.mean(ranking.tested).value for row in ranking.rows] == pytest.approx([0.95, 0.75, 0.58])
    assert ranking.rows[1].p_value == max(standing.p_value for standing in ranking.rows[1].standings)


def test_without_merging_each_run_has_a_row():
    ranking = ranking_of({"best": [4, 6], "erratic": [5, 45]}, merge_seeds=False)
    assert [(row.rank, row.name) for row in ranking.rows] == [(1, "best"), (2, "erratic"), (3, "best"), (4, "erratic")]


def test_the_majority_and_a_published_result_are_rows_without_runs():
    ranking = ranking_of({"mine": [10]})
    below = [*ranking.majorities, *ranking.published]
    assert [(row.name, row.mean(ranking.tested).value, row.rank, len(row.standings)) for row in below] == [
        ("majority (yes)", 0.5, None, 0),
        ("theirs", 0.6, None, 0),
    ]


def test_a_groups_rows_have_its_figures_and_no_mark():
    ranking = ranking_of({"best": [0], "poor": [30, 40]})
    early = rows_by_group(ranking)["early"]
    assert [row.mean(ranking.tested).value for row in early] == [1, pytest.approx(0.3), None]
    assert ranking.rows[1].marked
    assert not early[1].marked
