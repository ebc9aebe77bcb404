"""Finding a column by its name."""

import pytest

import rteframe
from rteframe import InputError, files
from rteframe._files.columns import find_column, find_named_column
from tests.files.samples import lines


def test_the_first_name_that_a_column_has_wins_in_any_spelling():
    assert find_column(["index", " Pair ID"], "id", "pair_id", "index") == 1
    assert find_column(["index"], "id") is None


def test_only_a_name_that_the_user_typed_tells_two_spellings_apart():
    assert find_named_column(["Topic", "topic"], "topic") == 1
    with pytest.raises(InputError, match="several columns are named 'TOPIC'"):
        find_named_column(["Topic", "topic"], "TOPIC")
    with pytest.raises(InputError, match="several columns are named 'topic'"):
        find_column(["Topic", "topic"], "topic")


def test_a_tables_column_is_given_by_name_nested_field_or_number():
    table = files.records_table([{"Claim": "h", "meta": {"id": "k7"}}])
    assert [table.find_named(name) for name in ("claim", "2", "3", "meta.url")] == [0, 1, None, None]
    assert table.column(table.find_named("meta.id")) == ["k7"]


def test_in_a_header_of_numbers_the_caller_says_whether_a_number_is_a_name():
    table = files.records_table([{0: "a", 1: "b"}])
    assert (table.find_named("1"), table.find_named("1", number_first=True)) == (1, 0)


@pytest.mark.parametrize("name", ["my key", "MY_KEY", "meta.key", "1"])
def test_the_reader_import_and_search_find_a_column_alike(name):
    path = lines(
        {"My Key": "a", "meta": {"key": "a"}, "text": "cats purr", "claim": "c", "label": "yes", "pred": "yes"},
        {"My Key": "b", "meta": {"key": "b"}, "text": "dogs bark", "claim": "d", "label": "no", "pred": "yes"},
    )
    test = rteframe.read(path, f"table:id={name}")
    assert [pair.id for pair in test] == ["a", "b"]
    assert rteframe.import_run(path, "theirs", rteframe.Data(test=test), id_column=name).metrics["accuracy"] == 0.5
    assert rteframe.search(path, "dogs bark", id_column=name).records()[0]["id"] == "b"
