import pytest

from tests.support import scores


@pytest.mark.parametrize(
    ("text", "hypothesis", "names", "numbers"),
    [
        ("The U.S. sent 1,200 men to Oslo.", "The US sent 1200 men to Bergen and Paris.", -2, 0),
        ("Three Kurds paid 3.50.", "A Kurd paid 3.5 for 3, or 4.", 0, -1),
        ("A firm in Leeds.", "It is a Leeds-based firm.", 0, 0),
    ],
)
def test_each_name_and_number_that_the_text_lacks_costs_one(text, hypothesis, names, numbers):
    assert scores([(text, hypothesis)], ["unmatched-names", "unmatched-numbers"]).tolist() == [[names, numbers]]
