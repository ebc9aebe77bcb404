from collections import Counter
from math import nan

from rteframe._runtime.account import Account


def test_adding_accounts_sums_the_amounts_and_counts_a_failed_pair_once():
    account = Account(1.5, Counter(calls=2), cached_scores=3, untimed_scores=1, failed_pairs={"a", "b"})
    account.add(Account(2.0, Counter(calls=1, tokens=9), cached_scores=4, untimed_scores=2, failed_pairs={"b", "c"}))
    assert account == Account(3.5, Counter(calls=3, tokens=9), 7, 3, {"a", "b", "c"})


def test_totals_are_whole_numbers_where_they_can_be_and_leave_out_what_is_unknown():
    totals = Account(usage=Counter(calls=sum([0.1] * 10), cost=2.0, share=0.25, tokens=nan)).usage_totals()
    assert totals == {"calls": 1, "cost": 2.0, "share": 0.25}
    assert [type(total) for total in totals.values()] == [int, float, float]
