from rteframe._analysis.trade_off import pareto_front


def test_a_point_is_unbeaten_unless_another_is_as_low_in_both_and_lower_in_one():
    points = [(1, 5), (2, 2), (2, 2), (2, 3), (5, 1), (6, 6), None]
    assert pareto_front(points) == [True, True, True, False, True, False, None]
