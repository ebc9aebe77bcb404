"""Tables as corpora, Hugging Face and spreadsheets publish them."""

import gzip
import json
import tracemalloc
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import rteframe
from rteframe._files import text as text_files
from rteframe._files.ids import distinct_ids
from tests.support import DEMO, pair_xml, rte_xml, triples, write

PLAIN = "text,hypothesis,label\nA cat sat.,A cat.,yes\nRain fell.,Snow.,no\n"
VOTES = "sentence1 sentence2 label1 label2 label3 gold_label"


def tsv(*rows, name="a.tsv"):
    return write(name, "".join(row.replace(" ", "\t") + "\n" for row in rows))


def test_in_glues_layout_the_gold_label_is_a_rows_last_cell():
    dataset = rteframe.read(tsv(VOTES, "t h c c c e", "t h c e", "t h e e e e c", "t h e -"))
    assert [pair.label for pair in dataset] == [True, True, False, None]
    assert any("In 3 rows" in note for note in dataset.notes)


def test_a_stray_tab_in_glues_layout_is_not_taken_for_a_vote():
    with pytest.raises(rteframe.InputError, match="line 2: has 7 cells"):
        triples(tsv(VOTES, "t more h e e e e"))


def test_elsewhere_a_row_that_ends_before_its_label_is_unlabelled_and_reported():
    dataset = rteframe.read(tsv("text hypothesis first second gold", "t h e e e", "t h e c"))
    assert [pair.label for pair in dataset] == [True, None]
    assert dataset.notes == ["Rows that have no gold cell at all are unlabelled. The first is on line 3."]


@pytest.mark.parametrize(
    ("content", "reader"),
    [
        ('text,hypothesis,label\n"One line,\nand another",h,yes\n', "table"),
        ("1,a,b\n0,c,d\n", "table:text=2,hypothesis=3,label=1,positive=1"),
        ("topic,text,hypothesis\na,t,h\na,u,h\n", "table"),
    ],
)
def test_a_sound_file_gets_no_warning(cli, content, reader):
    assert cli("data", "show", write("a.csv", content), "--reader", reader).err == ""


@pytest.mark.parametrize(
    ("names", "shown"), [(["IE", "ie"], "'IE' and 'ie'"), (["é", "e\u0301"], r"'\xe9' and 'e\u0301'")]
)
def test_groups_that_differ_only_in_writing_get_a_warning(cli, names, shown):
    assert shown in cli("data", "show", tsv("text hypothesis group", *(f"t h {name}" for name in names))).err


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


def test_excels_escapes_are_line_breaks():
    book = openpyxl.Workbook()
    book.active.append(["text", "hypothesis"])
    book.active.append(["One._x000D_\nTwo.", "file_x0041_"])
    book.save("a.xlsx")
    exported = write("a.csv", 'text,hypothesis\n"One._x000D_\nTwo.",file_x0041_\n')
    assert triples("a.xlsx") == triples(exported) == [("One.\r\nTwo.", "file_x0041_", None)]


@pytest.mark.parametrize("source", [PLAIN.encode(), (DEMO / "demo_test.xml").read_bytes()], ids=["csv", "xml"])
def test_a_gzipped_file_reads_as_it_is(source):
    assert triples(write("a.gz", gzip.compress(source))) == triples(write("a", source))
    with pytest.raises(rteframe.InputError, match="damaged gzip"):
        triples(write("cut.gz", gzip.compress(source)[:-9]))


@pytest.mark.parametrize("name", ["a.csv.gz", "a.parquet"])
def test_a_file_that_unpacks_past_the_limit_is_refused_without_being_held(monkeypatch, name):
    monkeypatch.setattr(text_files, "FILE_BYTES", limit := 20_000_000)
    if name.endswith(".gz"):
        write(name, gzip.compress(b"x" * 1_000_000) * 30)
    else:
        parquet.write_table(pa.table({"text": ["x" * 1_000] * 30_000}), name)
    rteframe.read(write("warm.csv", PLAIN))
    tracemalloc.start()
    try:
        with pytest.raises(rteframe.InputError, match="unpacks to too much"):
            rteframe.read(name)
        assert tracemalloc.get_traced_memory()[1] < limit / 2
    finally:
        tracemalloc.stop()


def shard(name, texts, labels=(0, 1)):
    described = {"info": {"features": {"label": {"names": ["entailment", "not_entailment"]}}}}
    rows = pa.table({"premise": list(texts), "hypothesis": ["h"] * len(texts), "label": labels})
    rows = rows.replace_schema_metadata({"huggingface": json.dumps(described)})
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        parquet.write_table(rows, path)
    else:
        with pa.ipc.new_stream(str(path), rows.schema) as stream:
            stream.write_table(rows)
    return path


@pytest.mark.parametrize(
    "layout",
    [
        "{split}-0000{n}-of-0000{total}.parquet",
        "data/{split}-0000{n}-of-0000{total}-{n}af3.parquet",
        "default/{split}/000{n}.parquet",
        "{split}/data-0000{n}-of-0000{total}.arrow",
    ],
)
def test_a_hugging_face_folders_shards_are_one_split(layout):
    def name(split, n=0, total=1):
        return "hub/" + layout.format(split=split, n=n, total=total)

    first = shard(name("train", 0, 2), "ab")
    shard(name("train", 1, 2), "cd")
    shard(name("validation"), "ef")
    shard(name("test"), "gh", [-1, -1])
    shard(first.with_name("cache-0a1b.arrow"), "xy")
    for other in ("state.json", "dataset_info.json", "README.md"):
        write(first.with_name(other), "{}")
    train = rteframe.read("hub", side="train")
    assert [(p.id, p.text, p.label) for p in train] == list(zip("1234", "abcd", [True, False] * 2, strict=True))
    assert [pair.text for pair in rteframe.read("hub")] == ["e", "f"]


def test_one_saved_split_serves_either_side_but_a_named_one_only_its_own():
    shard("saved/data-00000-of-00001.arrow", "ab")
    assert len(rteframe.read("saved", side="train")) == len(rteframe.read("saved")) == 2
    shard("named/train-00000-of-00001.parquet", "ab")
    with pytest.raises(rteframe.InputError, match="no test file"):
        rteframe.read("named")


def test_a_missing_shard_is_refused_and_one_that_is_named_alone_gets_a_warning(cli):
    path = shard("hub/test-00000-of-00004.parquet", "ab")
    assert "has 4 shards, and the folder holds 1" in " ".join(cli("data", "show", "hub", status=2).err.split())
    assert "one of 4 shards" in cli("data", "show", path).err


def test_the_nearest_unpacked_file_is_a_folders_split():
    write("d/train.csv", PLAIN)
    write("d/train.csv.gz", gzip.compress(b"other"))
    write("d/old/train.csv", "other")
    write("d/test.csv.gz", gzip.compress(PLAIN.encode()))
    assert list(rteframe.read("d", side="train")) == list(rteframe.read("d"))


def test_where_all_test_files_are_blind_the_dev_files_are_offered():
    for kind in ("matched", "mismatched"):
        tsv("text hypothesis", "t h", name=f"MNLI/test_{kind}.tsv")
        tsv("text hypothesis label", "t h e", name=f"MNLI/dev_{kind}.tsv")
    with pytest.raises(rteframe.InputError, match=r"Name one: dev_matched\.tsv, dev_mismatched\.tsv\.$"):
        rteframe.read("MNLI")
    tsv("text hypothesis label", "t h e", name="MNLI/test_matched.tsv")
    with pytest.raises(rteframe.InputError, match="several test files"):
        rteframe.read("MNLI")


def test_search_data_with_one_text_a_hypothesis_has_no_map(cli):
    path = tsv("topic text hypothesis label", "a cats cats yes", "a rain snow no", "b dogs dogs yes", "b sun moon no")
    assert (
        cli.json("run", "--train", path, "--cv", 2, "--reader=table:topic=topic")["metrics"]["average_precision"]
        is None
    )
    assert "nothing to rank" in cli("leaderboard", "--metric", "average_precision", status=2).err
    assert [row["confidence"] for row in cli.json("export", "subvcos")] == [1, 0, 1, 0]
    assert "1.000" in cli("leaderboard").out
    cli("leaderboard", "--output", "board.html")


def test_a_list_in_a_csv_cell_is_sliced_by_its_items(cli):
    path = write("a.csv", "text,hypothesis,label,tags\na,a,yes,\"['x', 'y']\"\nb,c,no,['x']\n")
    cli("run", "--data", "demo", "--test", path)
    slices = cli.json("leaderboard", "--by", "tags")[0]["slices"]["tags"]
    assert {tag: each["pairs"] for tag, each in slices.items()} == {"x": 2, "y": 1}
