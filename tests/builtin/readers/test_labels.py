"""What the readers make of a file's labels, and of the options that name them."""

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

import rteframe
from rteframe import InputError
from rteframe._data.classes import CLASSES
from rteframe._data.dataset import side_of
from tests.files.samples import CELLS, HEADER, delimited
from tests.support import pair_xml, rte_xml, triples, write

E, N, C = CLASSES


def table(words):
    return write("a.tsv", "text\thypothesis\tlabel\n" + "".join(f"t{n}\th\t{word}\n" for n, word in enumerate(words)))


def xml(words):
    return write("a.xml", rte_xml(*(pair_xml(n, f'entailment="{word}"') for n, word in enumerate(words))))


def classes(source, reader=None):
    """Each pair's class, or None for data that has only two."""
    side = side_of(rteframe.read(source, reader))
    if side.gold.contradiction is None:
        return None
    return [CLASSES[at] if at >= 0 else None for at in side.gold.class_at(np.arange(len(side)), 3)]


@pytest.fixture(params=["table", "rte-xml"])
def reader(request):
    return request.param


@pytest.fixture
def file(reader):
    return table if reader == "table" else xml


def labels(cells, reader=None):
    return [label for _, _, label in triples(table(cells), reader)]


@pytest.mark.parametrize(
    ("words", "expected", "folded"),
    [
        ("entailment neutral contradictory -", [E, N, C, None], True),
        ("e n c", [E, N, C], True),
        ("YES UNKNOWN NO", [E, N, C], True),
        ("SUPPORT NOT_ENOUGH_INFO CONTRADICT", [E, N, C], True),
        ("SUPPORTS REFUTES", [E, C], False),
        ("YES NO", None, False),
        ("Y N", None, False),
        ("factual hallucinated", None, False),
        ("PASS FAIL", None, False),
        ("attributable not_attributable", None, False),
        ("entailment not_entailment neutral", None, True),
        ("supported partially_supported not_supported", None, False),
    ],
)
def test_a_reader_gives_the_finest_label_that_the_file_has(cli, file, words, expected, folded):
    path = file(words.split())
    assert classes(path) == expected
    assert rteframe.read(path).positive == 1
    assert ("were folded" in cli("data", "show", path).out) == folded


@pytest.mark.parametrize("column", ["is_hallucination", "hasError", "Unsupported", "not_grounded", "flagged"])
@pytest.mark.parametrize(("bad", "good"), [("True", "False"), ("yes", "no")])
def test_a_column_in_which_true_is_bad_needs_positive(column, bad, good):
    path = write("a.csv", f"text,claim,{column}\nt,h,{bad}\nt,i,{good}\n")
    with pytest.raises(InputError, match=f"{column}.*positive={good.lower()}"):
        rteframe.read(path, f"table:label={column}")
    assert [label for *_, label in triples(path, f"table:label={column},positive={good}")] == [False, True]


@pytest.mark.parametrize(("column", "word"), [("is_supported", "true"), ("hallucination", "factual")])
def test_a_column_whose_name_or_words_leave_no_doubt_needs_no_positive(column, word):
    assert rteframe.read(write("a.csv", f"text,claim,{column}\nt,h,{word}\n"), f"table:label={column}").positive == 1


def test_one_is_supported_in_llm_aggrefacts_layout_and_in_no_other():
    rows = "x,t,h,1\nx,t,i,0\n"
    assert [label for *_, label in triples(write("a.csv", "dataset,doc,claim,label\n" + rows))] == [True, False]
    assert [label for *_, label in triples("a.csv", "table:positive=0")] == [False, True]
    with pytest.raises(InputError, match="integers"):
        rteframe.read(write("a.csv", "corpus,doc,claim,label\n" + rows))


def test_own_words_and_integers_are_named(file, reader):
    assert classes(file([0, "1.0", 2, -1]), f"{reader}:positive=0,neutral=1,contradiction=2") == [E, N, C, None]
    assert classes(file([E, "maybe", C, "discard"]), f"{reader}:neutral=maybe,unlabelled=discard") == [E, N, C, None]
    assert classes(file([0, 1, 2]), f"{reader}:positive=0") is None


def test_a_label_is_the_same_however_it_was_typed():
    assert classes(table(["Entailment.", "ｎｅｕｔｒａｌ", "#REF!", "<NA>"])) == [E, N, None, None]
    assert rteframe.read(table(["1E+00", "１", "1,00", "+1", "0", "1.5"]), "table:positive=1").positive == 4


def test_beside_named_classes_a_label_that_is_left_over_is_refused(file, reader):
    with pytest.raises(rteframe.InputError, match=r"'1' \(1\)\. Add each to positive=, neutral="):
        classes(file([0, 1, 2]), f"{reader}:positive=0,contradiction=2")
    with pytest.raises(rteframe.InputError, match="'0' is given two meanings"):
        classes(file([0, 1]), f"{reader}:positive=0,neutral=0+1")


def test_unknown_labels_are_counted_and_the_advised_option_works(file, reader):
    path = file(["Entailment", "None", "Paraphrase", "None"])
    with pytest.raises(rteframe.InputError, match=rf"'None' \(2\), 'Paraphrase' \(1\).*--reader {reader}:positive="):
        rteframe.read(path)
    assert [p.label for p in rteframe.read(path, f"{reader}:positive=Entailment+Paraphrase")] == [True, False] * 2


def test_a_named_label_that_matches_no_row_gets_a_warning(cli, file, reader):
    warned = cli("data", "show", file(["yes", "no"]), "--reader", f"{reader}:positive=yes+entialment").err
    assert "positive=entialment matches no row" in warned
    assert "positive=yes" not in warned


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
        rteframe.read(table(words), f"table:positive={positive}")


@pytest.mark.parametrize(("words", "positive"), [(["0", "0"], "1"), (["neutral", "contradiction"], "entailment")])
def test_a_side_may_have_no_positive_pair(words, positive):
    assert [pair.label for pair in rteframe.read(table(words), f"table:positive={positive}")] == [False, False]


def test_label_words():
    assert labels(["entails", "E", "Supported", "TRUE", "not_entailment", "N", "c", "-", "", "-1"]) == [
        *[True] * 4,
        *[False] * 3,
        *[None] * 3,
    ]


def test_integer_labels_are_never_guessed():
    with pytest.raises(rteframe.InputError, match=r"integers.*positive=0.*positive=1"):
        labels([0, 1])
    assert labels([0, "1.0", 2, -1], "table:positive=0") == [True, False, False, None]
    assert labels([1, -1], "table:positive=1") == [True, False]


def test_a_positive_label_that_no_row_has_is_reported(cli):
    path = write("a.csv", delimited([HEADER, ["a", "b", "non"]]))
    assert "No row has the label oui" in cli("data", "show", path, "--reader", "table:positive=oui").out


def test_what_counts_as_negative_beside_a_named_positive_is_listed():
    path = write("a.csv", delimited([HEADER, *CELLS, HEADER, ["t", "h", "Yess"]]))
    assert rteframe.read(path, "table:positive=yes").notes == [
        "These labels all count as negative: 'label', 'no', 'yess'."
    ]


def test_hugging_face_class_names_give_the_classes():

    described = '{"info": {"features": {"label": {"names": ["entailment", "contradiction", "neutral"]}}}}'
    rows = pa.table({"premise": list("abcd"), "hypothesis": list("hhhh"), "label": [0, 1, 2, -1]})
    parquet.write_table(rows.replace_schema_metadata({"huggingface": described}), "a.parquet")
    assert classes("a.parquet") == classes("a.parquet", "table:positive=0") == [E, C, N, None]
