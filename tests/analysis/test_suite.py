"""Systems by datasets, and what is said of their means."""

import re

import rteframe
from tests.reports.made import imported, line, rows


def suite_sentence():
    page = rteframe.leaderboard(by="data").render("html")
    return re.sub("<.*?>", "", re.search('<p class="verdict">(.*?)</p>', page)[1])


def test_the_mean_over_datasets_is_only_for_a_system_that_has_them_all():
    imported("both", rows(10), [0])
    imported("both", rows(20), range(10))
    imported("one", rows(10))
    board = rteframe.leaderboard(by="data")
    assert [line(board, name).split()[-1] for name in ("both", "one")] == ["0.700", "-"]
    assert {(run["name"], run["mean"]) for run in board.to_json()} == {("both", 0.7), ("one", None)}


def test_the_only_system_with_every_dataset_is_not_called_the_best():
    imported("both", rows(40), range(20))
    imported("both", rows(30))
    imported("one", rows(40))
    assert suite_sentence().startswith("both is the only system that has all 2 datasets, so the means rank nothing")
    assert "both is significantly behind the best on 1 dataset." in suite_sentence()


def test_the_highest_mean_is_said_to_be_untested_and_among_the_systems_that_have_one():
    for count in (30, 40):
        imported("first", rows(count), [0])
        imported("second", rows(count), [0, 1])
    imported("one", rows(40))
    assert suite_sentence().startswith("first has the highest mean, 0.971, of the 2 systems that have all 2 datasets")
    assert "not tested" in suite_sentence()
