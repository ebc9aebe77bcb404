from xml.sax.saxutils import escape

import pytest

import rteframe
from tests.support import DEMO, ROWS, pair_xml, rte_xml, stored_runs, triples, write

CLEAN = rte_xml(
    *(pair_xml(n, f'entailment="{"YES" if row[2] else "NO"}"', *map(escape, row[:2])) for n, row in enumerate(ROWS))
)
NO = pair_xml(9, 'entailment="NO"')
BOMB = (
    '<!DOCTYPE c [<!ENTITY a "aaaaaaaaaa">'
    + "".join(f'<!ENTITY {b} "{f"&{a};" * 10}">' for a, b in zip("abcdefgh", "bcdefghi", strict=True))
    + "]>\n"
)


@pytest.mark.parametrize(
    ("attribute", "label"),
    [
        ('value="TRUE"', True),
        ('value="FALSE"', False),
        ('entailment=" yes "', True),
        ('entailment="UNKNOWN"', False),
        ('entailment="ENTAILMENT"', True),
        ('entailment="CONTRADICTION"', False),
        ('entailment="NO ENTAILMENT"', False),
        ('entailment="NONENTAILMENT"', False),
        ("", None),
    ],
)
def test_every_dialects_labels(attribute, label):
    dataset = rteframe.read(write("a.xml", rte_xml(pair_xml(1, attribute))))
    assert next(iter(dataset)).label is label


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("UTF-8", "UTF-16").encode("utf-16"),
        CLEAN.replace("UTF-8", "windows-1252").encode("cp1252"),
        f"\n\n{CLEAN}".encode(),
        CLEAN.replace("<entailment-corpus>", '<!DOCTYPE x SYSTEM "absent.dtd">\n<entailment-corpus>').encode(),
        CLEAN.replace("<entailment-corpus>", "<!DOCTYPE x [<!ELEMENT pair (t,h)>]><entailment-corpus>").encode(),
        CLEAN.replace("pair", "PAIR").replace("café", "<b>café</b>").encode(),
    ],
)
def test_files_as_people_save_them(content):
    assert triples(write("saved.txt", content)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_wrongly_declared_encoding_is_named_and_can_be_overruled(encoding):
    path = write("a.xml", CLEAN.encode(encoding))
    with pytest.raises(rteframe.InputError, match="not in the encoding that it declares"):
        rteframe.read(path)
    assert triples(path, f"rte-xml:encoding={encoding}") == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rte_xml(NO, pair_xml(1, text="More R&D spending")), ["line 4", "R&D spending", "&amp;"]),
        (rte_xml(NO)[:-12], ["not well-formed"]),
        ("", ["empty"]),
        (rte_xml(NO, '<pair id="7" entailment="YES"><t>x</t></pair>'), ["line 4", "pair '7'", "no <h>"]),
        (rte_xml(NO, pair_xml(7, 'entailment="MAYBE"')), ["pair '7'", "'MAYBE'"]),
        (rte_xml(pair_xml(1), pair_xml(2)), ["only positive"]),
        (rte_xml(pair_xml(1, text="&i;"), head=BOMB), ["entity"]),
        (rte_xml(pair_xml(1, text="&x;"), head='<!DOCTYPE c [<!ENTITY x SYSTEM "secret.txt">]>'), ["entity"]),
        (rte_xml(pair_xml(1, text="&eacute;"), head='<!DOCTYPE c SYSTEM "rte.dtd">'), ["&eacute;"]),
        (rte_xml(pair_xml(1, text="<b>" * 200 + "</b>" * 200)), ["nested more than 100"]),
        (rte_xml(pair_xml(1, text="x" * 1_000_001)), ["pair '1'", "limit is 1,000,000"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_bad_input_gets_status_2_a_message_and_no_run(cli, content, message):
    error = cli("run", "--train", write("bad.xml", content), "--test", DEMO / "demo_test.xml", status=2).err
    assert all(words in error for words in ["bad.xml", *message]), error
    assert not stored_runs()


def test_a_test_side_without_labels_names_predict(cli):
    assert (
        "rteframe predict"
        in cli("run", "--data", "demo", "--test", write("a.xml", rte_xml(pair_xml(1, ""))), status=2).err
    )
