import sys

import pytest

import rteframe


def test_every_result_gives_its_records_as_a_data_frame():
    run = rteframe.run("dice")
    for result in (run, run.predictions(), rteframe.leaderboard(), rteframe.compare(run, run), rteframe.explain(run)):
        frame, records = result.to_pandas(), result.records()
        assert frame.shape == (len(records), len({key for record in records for key in record}))
    assert run.to_pandas()["accuracy"].tolist()[-1] == run.metrics["accuracy"]


def test_without_pandas_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(rteframe.ResourceError, match="pip install pandas"):
        rteframe.run("dice").to_pandas()
