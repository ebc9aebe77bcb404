"""Paths into cells and into JSON files."""

import json

import pytest

import rteframe
from rteframe import InputError
from tests.files.samples import lines, logged
from tests.support import triples, write

CHAT = [
    {"role": "user", "content": "Hello."},
    {"role": "assistant", "content": "Hello!"},
    {"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": "When?"}]},
    {"type": "function_call", "name": "timetable"},
    {"role": "tool", "content": "It sails at 9."},
    {"role": "user", "content": [{"type": "tool_result", "content": "x"}]},
    {"role": "tool", "content": "It is prompt."},
    {"role": "assistant", "content": [{"type": "text", "text": "At 9."}, {"type": "text", "text": "Daily."}]},
    {"role": "user", "content": "Thanks."},
]


@pytest.mark.parametrize("path", ["chat.assistant", "chat.assistant.content"])
def test_a_chats_last_answer_is_picked_with_the_question_before_it(path):
    reader = f"table:text=chat.tool,hypothesis={path},question=chat.user"
    assert logged(lines({"chat": CHAT}), reader) == [("When?", ["It sails at 9.", "It is prompt."], "At 9.\nDaily.")]


def test_a_message_may_have_a_type_for_its_role():
    chat = [{"type": "human", "content": "When?"}, {"type": "ai", "content": "At 9."}]
    assert logged(lines({"messages": chat, "context": "T"})) == [("When?", ["T"], "At 9.")]


@pytest.mark.parametrize("path", ["chat", "chat.content"])
def test_a_whole_chat_is_not_an_answer(path):
    with pytest.raises(InputError, match="never joined"):
        rteframe.read(lines({"chat": CHAT[:2], "context": "T"}), f"table:hypothesis={path}")


def test_a_path_passes_through_dotted_keys_and_cells_that_hold_json():
    record = {"run.log": json.dumps({"step.one": {"found": json.dumps([{"a.b": "T"}, {"a.b": "U"}])}}), "answer": "H"}
    assert logged(lines(record), "table:text=run.log.step.one.found.a.b") == [(None, ["T", "U"], "H")]


def test_an_object_that_was_cut_short_is_refused():
    path = lines({"context": "T", "run": '{"said": "H"}'}, {"context": "T", "run": '{"said": "H'})
    with pytest.raises(InputError, match=r"line 2: column 'run' holds objects.*cut short"):
        rteframe.read(path, "table:hypothesis=run.said")


def test_one_of_several_lists_of_pairs_must_be_named():
    sets = {"old": [{"text": "T", "claim": "H", "label": "yes"}], "new": [{"text": "U", "claim": "I"}]}
    path = write("a.json", json.dumps({"sets": sets}))
    with pytest.raises(InputError, match=r"\(sets\.old, sets\.new\).*table:records=PATH"):
        rteframe.read(path)
    assert triples(path, "table:records=sets.new") == [("U", "I", None)]
    with pytest.raises(InputError, match=r"records=sets names no list. The lists are: sets\.old, sets\.new"):
        rteframe.read(path, "table:records=sets")


@pytest.mark.parametrize("start", ["", "run.cases."])
def test_fields_of_nested_records_are_named_from_the_record_or_from_the_top(start):
    cases = [{"a": "T", "b": "H"}, {"a": "U", "b": "I"}]
    path = write("a.json", json.dumps({"run": {"cases": cases, "steps": [{"c": 1}]}}))
    assert triples(path, f"table:text={start}a,hypothesis={start}b") == [("T", "H", None), ("U", "I", None)]
