import pytest

from rteframe_builtin.claims.numbers import numbers, roundings, with_named_months


@pytest.mark.parametrize(
    ("first", "second"),
    [("1,250,000", "1.25 million"), ("3.50", "3.5"), ("twenty-one", "21"), ("16:00", "4 pm"), ("$5k", "5,000")],
)
def test_one_number_has_one_form(first, second):
    assert numbers(first, is_english=True) == numbers(second, is_english=True) != set()


def test_other_languages_group_with_a_dot_and_have_no_english_number_words():
    assert numbers("1.250,50 and 19,90 in ten", is_english=False) == {"1250.5", "19.9"}


def test_a_names_digits_are_no_number():
    assert numbers("The A3 is the one", is_english=True) == set()


def test_fractions_and_large_numbers_may_be_rounded_and_years_may_not():
    assert "12" in roundings("12.4")
    assert "3400" in roundings("3418")
    assert roundings("1987") == set()


def test_a_date_is_spelt_as_an_answer_would():
    assert with_named_months("due 2025-03-04.") == "due 4 March 2025."
