"""A folder with a table, or its shards, for each split."""

import gzip
import json
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

import rteframe
from tests.files.samples import CELLS, HEADER, PLAIN, delimited, tsv
from tests.support import write


def shard(name, texts, labels=(0, 1)):
    described = {"info": {"features": {"label": {"names": ["entailment", "not_entailment"]}}}}
    rows = pa.table({"premise": list(texts), "hypothesis": ["h"] * len(texts), "label": labels})
    rows = rows.replace_schema_metadata({"huggingface": json.dumps(described)})
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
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


def test_a_folder_gives_each_side_its_file_and_a_blind_test_file_is_only_predicted(cli):
    write("glue/train.tsv", delimited(delimiter="\t"))
    write("glue/dev.tsv", delimited([HEADER, *CELLS[:3]], delimiter="\t"))
    write("glue/test.tsv", "premise\thypothesis\na\tb\n")
    run = cli.json("run", "--train", "glue", "--test", "glue")
    assert (run["train"]["pairs"], run["test"]["pairs"]) == (4, 3)
    assert "The test set of glue is dev.tsv." in run["notes"]
    assert len(cli.json("predict", "glue", "--train", "glue")) == 1
    write("glue/train-2.tsv", "")
    assert "several train files" in cli("run", "--train", "glue", "--cv", 2, status=2).err
