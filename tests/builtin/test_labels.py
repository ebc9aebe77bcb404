import numpy as np
import pandas as pd
import pytest

import rteframe
from rteframe import files
from rteframe._data.building import CLASSES
from rteframe._data.dataset import side_of
from tests.support import pair_xml, rte_xml, write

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
    return [CLASSES[at] if at >= 0 else None for at in side.gold.classes_at(np.arange(len(side)))]


@pytest.fixture(params=["table", "rte-xml"])
def reader(request):
    return request.param


@pytest.fixture
def file(reader):
    return table if reader == "table" else xml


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
        ("entailment not_entailment neutral", None, True),
        ("supported partially_supported not_supported", None, False),
    ],
)
def test_a_reader_gives_the_finest_label_that_the_file_has(cli, file, words, expected, folded):
    path = file(words.split())
    assert classes(path) == expected
    assert rteframe.read(path).positive == 1
    assert ("were folded" in cli("data", "show", path).out) == folded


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


def test_hugging_face_class_names_give_the_classes():
    import pyarrow as pa
    from pyarrow import parquet

    described = '{"info": {"features": {"label": {"names": ["entailment", "contradiction", "neutral"]}}}}'
    rows = pa.table({"premise": list("abcd"), "hypothesis": list("hhhh"), "label": [0, 1, 2, -1]})
    parquet.write_table(rows.replace_schema_metadata({"huggingface": described}), "a.parquet")
    assert classes("a.parquet") == classes("a.parquet", "table:positive=0") == [E, C, N, None]


def test_the_class_of_a_word_agrees_with_its_two_way_label():
    words = ["Entails", "n", "REFUTES", "not_entailment", "-"]
    assert list(map(files.parse_class, words)) == [E, N, C, False, None]
    assert list(map(files.parse_label, words)) == [True, False, False, False, None]
    with pytest.raises(KeyError):
        files.parse_class("0")


SPLIT = pd.DataFrame(
    {
        "text": list("abcdef"),
        "hypothesis": list("axcxex"),
        "label": ["yes", "no"] * 3,
        "part": ["train", "dev", " Test", "test.", "", "train"],
        "tags": [["x", "y"], [], ["x"], [], [], []],
    }
)


def test_a_split_column_gives_each_side_its_rows_under_their_numbers_in_the_file(cli):
    SPLIT.to_json("a.jsonl", orient="records", lines=True)
    run = cli.json("run", "--train", "a.jsonl", "--test", "a.jsonl", "--reader", "table:split=part")
    assert (run["train"]["pairs"], run["test"]["pairs"]) == (4, 2)
    test = rteframe.read("a.jsonl", "table:split=part")
    assert [pair.id for pair in test] == ["3", "4"]
    assert [row[-1] for row in test.source_rows[1]] == [["x"], []]
    new = write("new.csv", "text,hypothesis\na,b\n")
    assert len(cli.json("predict", new, "--train", "a.jsonl", "--reader", "table:split=part")) == 1


def test_a_split_column_that_leaves_a_side_empty_lists_its_values():
    with pytest.raises(rteframe.InputError, match=r"no row for the test side.*'yes', 'no'"):
        rteframe.read(SPLIT, "table:split=label")
    with pytest.raises(rteframe.InputError, match="split=prat names no column"):
        rteframe.read(SPLIT, "table:split=prat")
