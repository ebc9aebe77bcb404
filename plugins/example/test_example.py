import pytest
from rteframe_example import Specifics

from rteframe.testing import assert_conforms, make_pairs


def test_keeps_the_contract():
    assert_conforms(Specifics)


def test_each_unsupported_name_or_number_costs_the_penalty():
    pairs = make_pairs([("The ferry left Oslo with 300 people.", "The ferry left Bergen with 400 people.")])
    lenient, strict = Specifics(penalty=0), Specifics(penalty=0.25)
    lenient.fit(pairs)
    strict.fit(pairs)
    assert lenient.score(pairs)[0] - strict.score(pairs)[0] == pytest.approx(0.5)
