"""Files that could give wrong pairs, wrong labels or fewer rows are read rightly, or refused."""

import pytest

import rteframe
from rteframe import InputError
from tests.support import triples, write

BY_NUMBER = "table:text=1,hypothesis=2,label=3"


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('text,hypothesis\n"Yes,He spoke\nRain,Snow\n5 inches",Small\n', 3),
        ('text,hypothesis,label\n"Yes,He spoke,no\n5 inches",Small,yes\n', 2),
    ],
)
def test_stray_quotes_that_would_swallow_rows_are_refused(content, rows):
    path = write("a.csv", content)
    with pytest.raises(InputError, match=rf"line 2: a quoted cell spans {rows} lines.*quoting=plain.*quoting=csv"):
        rteframe.read(path)
    assert len(rteframe.read(path, "table:quoting=plain")) == rows
    assert len(rteframe.read(path, "table:quoting=csv")) == 1


def test_stray_quotes_are_refused_beside_real_quoting_too():
    path = write("a.csv", 'text,hypothesis,label\n"Rain, then snow",Wet,yes\n"Yes,He spoke,no\n5 inches",Small,yes\n')
    with pytest.raises(InputError, match="line 3: a quoted cell spans 2 lines"):
        rteframe.read(path)


def test_a_document_whose_lines_happen_to_have_a_rows_commas_is_read():
    path = write("a.csv", 'text,hypothesis,label\n"Rain, then snow",Wet,yes\n"Red, white, blue\nA flag",Colours,yes\n')
    assert triples(path)[1] == ("Red, white, blue\nA flag", "Colours", True)


def test_a_first_row_labelled_entailment_is_not_taken_for_a_header():
    path = write("a.tsv", "a\tb\tentailment\nc\td\tneutral\n")
    assert triples(path, BY_NUMBER) == [("a", "b", True), ("c", "d", False)]


@pytest.mark.parametrize("title", ["Same", "entailment"])
def test_a_first_row_that_may_be_a_header_must_be_settled(title):
    path, reader = write("a.csv", f"First,Second,{title}\na,b,1\nc,d,0\n"), f"{BY_NUMBER},positive=1"
    with pytest.raises(InputError, match=r"header=true.*header=false"):
        rteframe.read(path, reader)
    assert triples(path, f"{reader},header=true") == [("a", "b", True), ("c", "d", False)]
    assert len(rteframe.read(path, f"{reader},header=false")) == 3


def test_a_topic_column_with_nothing_to_rank_only_groups_the_pairs(caplog):
    path = write("a.csv", "topic,text,hypothesis\nsport,t,h\nsport,u,i\nnews,v,j\n")
    dataset = rteframe.read(path)
    assert (dataset.task, [pair.group for pair in dataset]) == ("pairs", ["sport", "sport", "news"])
    assert rteframe.read(path, "table:topic=topic").task == "search"
    assert "3 of its 3 hypotheses have one text" in caplog.text


def labelled(words):
    return write("a.csv", "text,hypothesis,label\n" + "".join(f"t{n},h,{word}\n" for n, word in enumerate(words)))


@pytest.mark.parametrize(
    ("words", "positive"),
    [
        (["entailment", "neutral"], "1"),
        (["yes"], "1"),
        (["0", "1"], "yes"),
        (["Entailment", "Paraphrase", "None"], "Entailment+Paraphrse"),
    ],
)
def test_a_positive_label_that_would_turn_positives_negative_is_refused(words, positive):
    with pytest.raises(InputError, match=r"positive=\w+ matches no row"):
        rteframe.read(labelled(words), f"table:positive={positive}")


@pytest.mark.parametrize(("words", "positive"), [(["0", "0"], "1"), (["neutral", "contradiction"], "entailment")])
def test_a_side_may_have_no_positive_pair(words, positive):
    assert [pair.label for pair in rteframe.read(labelled(words), f"table:positive={positive}")] == [False, False]
