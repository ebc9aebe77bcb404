import json

import pytest

import rteframe
from rteframe import System, spec

FILLER = " ".join(f"Nothing of note happened in the long and quiet week {week} of that year." for week in "ABCDEFGH")


def evidence(documents, claim, k=6):
    """What the inner scorer reads for a claim, and the claim as reported."""
    passages = []

    def watching(text, hypothesis):
        passages.append(text.raw)
        return 1

    checker = rteframe.fit(System(spec("claims", scorer=watching, k=k), "threshold:value=0.5"))
    (reported,) = checker.check(documents, claim).claims
    (passage,) = passages
    for each in reported["evidence"]:
        assert documents[each["document"]][each["start"] : each["end"]] == each["sentence"]
    return passage, reported


def test_a_later_pick_covers_the_rest_of_the_claim_and_picks_are_read_in_order():
    text = "All were full. The big red ferry left. The big red ferry left again. Nothing else."
    passage, claim = evidence([text], "A big red ferry left full.", k=2)
    assert [each["sentence"] for each in claim["evidence"]] == ["The big red ferry left.", "All were full."]
    assert passage == "All were full. The big red ferry left."


def test_picking_stops_once_the_claim_is_covered():
    passage, _ = evidence([f"{FILLER} The ferry left at noon. {FILLER}"], "The ferry left.")
    assert "The ferry left at noon." in passage
    assert len(passage) < 320


def test_a_pronoun_brings_the_sentence_that_names_its_subject():
    text = f"The tram is slow. {FILLER} The ferry is new. It is blue. It carries bikes."
    assert evidence([text], "The tram carries bikes.", k=1)[0] == "The ferry is new. It carries bikes."


@pytest.mark.parametrize(
    "documents",
    [
        ["line,night service\nRed,none\nBlue,hourly trams"],
        ["| line | night service |\n|---|---|\n| Red | none |\n| Blue | hourly trams |"],
        [json.dumps([{"line": "Red", "night_service": "none"}, {"line": "Blue", "night_service": "hourly trams"}])],
        [json.dumps({"Red": {"night_service": "none"}, "Blue": {"night_service": "hourly trams"}})],
        ["line\tnight service\tnote\nRed\tnone\t\nBlue\thourly trams\t"],
        ['line,night service\nRed,"none\nat all"\nBlue,hourly trams'],
    ],
)
def test_one_record_does_not_take_anothers_facts(documents):
    passage, _ = evidence(documents, "The Red line has hourly trams as its night service.")
    assert "Blue" in passage
    assert "service: hourly trams" in passage
    assert "Red" not in passage


@pytest.mark.parametrize(
    "documents",
    [
        ["Red line\nNight service: none", "Blue line\nNight service: hourly trams"],
        ["# Red line\n\nNight service: none\n\n# Blue line\n\nNight service: hourly trams"],
        ["The Red line is shut at night.", "The Blue line is open at night. It has hourly trams."],
    ],
)
def test_a_section_about_a_rival_of_the_subject_gives_no_evidence(documents):
    passage, _ = evidence(documents, "The Red line has hourly trams as its night service.")
    assert "Red line" in passage
    assert "hourly" not in passage
    assert "hourly" in evidence(documents, "The Red line lacks the hourly trams of the Blue line.")[0]


def test_a_claim_that_spans_two_documents_gets_both():
    passage, _ = evidence(
        ["The ferry is new.", "Dogs bark.", "Tickets cost little."], "The new ferry's tickets cost little."
    )
    assert passage == "The ferry is new. Tickets cost little."


def test_a_document_that_opens_with_a_pronoun_borrows_no_subject():
    passage, _ = evidence(["The night tram is slow.", "It carries bikes."], "The night tram carries bikes.")
    assert passage == "It carries bikes. The night tram is slow."


def test_a_long_record_is_read_a_field_at_a_time_after_its_first():
    record = {"name": 'Café "Sol"', "about": FILLER, "extras": {"OutdoorSeating": False, "dogs": True}}
    passage, claim = evidence([json.dumps(record)], "It has outdoor seating.", k=1)
    assert passage == 'name: Café "Sol". extras Outdoor Seating: no.'
    assert claim["evidence"][0]["sentence"] == '"OutdoorSeating": false'


def test_an_item_brings_its_lead_in():
    text = "You may bring:\n- bikes\n\nYou may not bring:\n- dogs\n- fuel"
    assert evidence([text], "Fuel is allowed.", k=1)[0] == "You may not bring: fuel."


@pytest.mark.parametrize("document", ['{"a": 1', "[1] A note, with a comma.\nAnd one more, too.", "[" * 5000])
def test_what_only_looks_like_data_is_prose(document):
    assert "ferry" in evidence([document + "\nThe ferry left."], "The ferry left.")[0]


def test_a_repeated_document_is_picked_once():
    _, claim = evidence(["the ferry left", "", "the ferry left"], "The ferry left.")
    assert claim["evidence"] == [{"document": 0, "sentence": "the ferry left", "start": 0, "end": 14}]


@pytest.mark.parametrize("rows", [[["Red", "none"], ["Blue", "trams"]], ["Red has none.", "Blue has trams."]])
def test_each_row_or_text_in_a_json_list_is_read_apart(rows):
    assert "Red" not in evidence([json.dumps(rows)], "Blue has trams.")[0]


def test_a_long_json_value_is_read_without_its_escapes():
    document = json.dumps({"text": f"{FILLER} 😀. The café opens at nine. {FILLER}"})
    passage, claim = evidence([document], "The café opens at nine.", k=1)
    assert passage == "The café opens at nine."
    assert claim["evidence"][0]["sentence"] == r"The caf\u00e9 opens at nine."


def test_a_table_of_one_row_is_evidence():
    assert "Red" in evidence(["Fares are low.\n\n| Red line | $2 |\n|-|-|"], "The Red line costs $2.")[0]
