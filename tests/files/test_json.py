import json
from pathlib import Path

import pytest

from rteframe import InputError, files

RECORDS = [{"text": f"Café {number}", "hypothesis": "a\u2028b"} for number in range(5)]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


@pytest.fixture(autouse=True)
def tiny_pieces(monkeypatch):
    monkeypatch.setattr("rteframe._files.text._PIECE_BYTES", 10)


def read(text, encoding="utf-8"):
    Path("log.json").write_bytes(text.encode(encoding))
    return files.read_table(Path("log.json"), ["text", "hypothesis"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", ["\n".join(LINES), "\r\n\r\n".join(["", *LINES, ""]), "[\n" + ",\n".join(LINES) + "\n]"]
)
def test_a_file_that_is_read_in_pieces_has_every_record(text, encoding):
    assert read(text, encoding).rows == [tuple(record.values()) for record in RECORDS]


def test_lines_are_counted_across_pieces():
    with pytest.raises(InputError, match="line 11: not valid JSON"):
        read("\n\n".join([*LINES, '{"text": oops}']))
