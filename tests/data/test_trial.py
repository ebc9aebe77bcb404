import rteframe
from rteframe import Data
from tests.data.related_pairs import reworded_copies, twins


def test_only_folds_that_changed_get_another_table():
    # The tables that release 0.1.0 gave these two.
    released = {"same": "336fa6ebd609", "twins": "a186399a986d"}
    assert rteframe.run("dice", Data(train=twins(str), cv=5)).table == released["same"]
    assert rteframe.run("dice", Data(train=twins(str.upper), cv=5)).table != released["twins"]


def test_folds_that_keep_hypotheses_together_get_another_table_than_release_0_2_0_gave():
    assert rteframe.run("dice", Data(train=reworded_copies(), cv=5)).table != "487d9d75b8c8"
    assert rteframe.run("dice", Data(train=reworded_copies()[::3], cv=5)).table == "675dc8c3b4d9"
