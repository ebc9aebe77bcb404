"""A decider's run on scores that are given."""

import rteframe
from rteframe import Data, System
from tests.support import number_in_text, scored_data


def fitted(decider, values, labels, groups=None):
    data = Data(train=scored_data(values, labels, groups), test=scored_data(values, labels, groups, "test"))
    return rteframe.run(System(number_in_text, decider), data)
