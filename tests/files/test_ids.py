"""Rows that share an id."""

from hypothesis import given
from hypothesis import strategies as st

import rteframe
from rteframe._files.ids import distinct_ids
from tests.files.samples import tsv
from tests.support import pair_xml, rte_xml, write


def test_repeated_ids_are_numbered_in_order():
    for path in (tsv("id text hypothesis", "7 a h", "8 b h", "7 c h"), write("a.xml", rte_xml(*map(pair_xml, "787")))):
        dataset = rteframe.read(path)
        assert [pair.id for pair in dataset] == ["7", "8", "7#2"]
        assert dataset.notes == ["1 repeated id was numbered in the order of the file, as in '7#2'."]


@given(st.lists(st.sampled_from(["a", "a#2", "a#3", "a#2#2", "b"])))
def test_any_ids_become_distinct_and_each_first_use_keeps_its_own(ids):
    distinct = distinct_ids(ids)[0]
    assert len(set(distinct)) == len(ids)
    assert all(distinct[ids.index(each)] == each for each in ids)
