import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rteframe_builtin.claims.answers import Statement, read_answer


def checked(answer, question="", language="english"):
    return [part.checked_as for part in read_answer(answer, question, language) if isinstance(part, Statement)]


def skipped(answer, question="", language="english"):
    parts = read_answer(answer, question, language)
    return [(answer[part.start : part.end], part.reason) for part in parts if not isinstance(part, Statement)]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("Good morning!", "courtesy"),
        ("Thank you for getting in touch.", "courtesy"),
        ("If you need anything else, just let me know.", "courtesy"),
        ("I cannot find the opening hours in these documents.", "refusal"),
        ("The provided passages don't specify a deadline.", "refusal"),
        ("Parking is not mentioned in the context.", "refusal"),
        ("Would you like the timetable too?", "question"),
        ("<think>Perhaps it is 9.\n\n- or 8</think>", "reasoning"),
    ],
)
def test_what_asserts_nothing_is_skipped_with_its_reason(words, reason):
    answer = f"{words}\n\nThe ferry takes an hour."
    assert skipped(answer) == [(words, reason)]
    assert checked(answer) == ["The ferry takes an hour."]


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        ("Sure, tickets cost 15 euros!", "tickets cost 15 euros!"),
        ("Thanks, and dogs travel free.", "and dogs travel free."),
        ("I don't know the fare, but dogs travel free.", "dogs travel free."),
        ("The documents do not give the fare; it is probably low.", "it is probably low."),
        ("I can't help with that because the line has closed.", "the line has closed."),
        ("Dogs travel free, let me know if that helps!", "Dogs travel free"),
        ("Did you know that dogs travel free?", "Did you know that dogs travel free?"),
        ("Dogs travel free, don't they?", "Dogs travel free, don't they?"),
        ("Let me know if you want the 50% discount.", "Let me know if you want the 50% discount."),
        ("Why ride the ferry (the only free line)?", "Why ride the ferry (the only free line)?"),
        ("Well water is safe to drink.", "Well water is safe to drink."),
        ("The plan does not include parking.", "The plan does not include parking."),
        ("<think>Dogs travel free.", "<think>Dogs travel free."),
        ("## Tickets are free\n\nThanks!", "Tickets are free"),
        ("## Save 20% today\n\nThanks!", "Save 20% today"),
        ("Thanks!\n\n## Free parking", "Free parking"),
        ("Sources:\n[1] The ferry is free.", "The ferry is free."),
        ("```this is free\n```", "this is free"),
        ("[fare]: free", "[fare]: free"),
        ("<div>Dogs travel free.</div>", "<div>Dogs travel free.</div>"),
    ],
)
def test_skipping_hides_no_claim(answer, claim):
    assert checked(answer) == [claim]


@pytest.mark.parametrize(
    "answer",
    [
        "According to passage 2, dogs travel free.",
        "However, the document states that dogs travel free [1][2].",
        "**dogs** travel [free](https://example.org) (Passage 3).",
        "dogs travel free. (Passage 1)",
        "dogs travel free.\n\n**Sources:**\n1. fares.pdf\n2. https://example.org/pets",
        "# Pets\n\nHere is a summary in 40 words:\n\n> dogs travel free.",
    ],
)
def test_attributions_citations_and_markup_are_not_checked(answer):
    assert checked(answer) == ["dogs travel free."]


@pytest.mark.parametrize(
    ("question", "answer", "claim"),
    [
        ("Does the day pass cover the tram?", "Yes.", "the day pass does cover the tram."),
        ("Can I bring my bike?", "No, you can't.", "you cannot bring your bike."),
        ("Is the lift working?", "**No**", "the lift is not working."),
        ("Do you deliver on Sundays?", "Of course!", "we deliver on Sundays."),
        ("When was the bridge built?", "1902", "the bridge was built in 1902."),
        ("Who wrote the report?", "The auditor.", "The auditor wrote the report."),
        ("What is the fare?", "12 euros.", "the fare is 12 euros."),
        ("user: Hi.\nassistant: Hello.\nuser: Where is the depot? Thanks.", "In Leith", "the depot is In Leith."),
        ("How heavy is the red kettle?", "It weighs 2 kg.", "the red kettle weighs 2 kg."),
        ("What is the fare?", "The fare costs 12 euros.", "The fare costs 12 euros."),
    ],
)
def test_a_short_answer_takes_its_question(question, answer, claim):
    assert checked(answer, question) == [claim]


def test_a_yes_is_checked_beside_what_follows_it():
    assert checked("Yes, it opens at nine.", "Is the pool heated?") == [
        "the pool is heated.",
        "the pool opens at nine.",
    ]
    assert checked("Sure! The pool is heated.", "Can you tell me about the pool?") == ["The pool is heated."]
    assert checked("Yes, the pool is heated.") == ["the pool is heated."]
    assert checked("Yes.") == ["Yes."]
    assert checked("Yes! The pool is heated.") == ["The pool is heated."]


@pytest.mark.parametrize(
    ("answer", "last"),
    [
        ("The tower is old. It has 300 steps. Its roof leaks.", "The tower's roof leaks."),
        ("In 1990, Ada Moss joined the firm. She left in 1995.", "Ada Moss left in 1995."),
        ("The red kettle costs 9 euros. It holds a litre.", "The red kettle holds a litre."),
        ("Police stopped a driver. He was fined.", "Police stopped a driver. He was fined."),
        ("The tower is old. It is best to take the lift.", "It is best to take the lift."),
        ("The basic plan has:\n- 5 GB\n- email support", "The basic plan has: email support"),
        ("## Basic plan\n\n* **Storage:** 5 GB", "Basic plan: Storage: 5 GB"),
        ("1. Basic plan:\n   - 5 GB\n2. Gold plan:\n   - 50 GB", "Gold plan: 50 GB"),
        ("The basic plan has:\n- 5 GB\n\nThe shop is shut.", "The shop is shut."),
        ("| Line | Fare | Stops |\n|-|-|-|\n| Red | $2 | 14 |", "Red: Fare is $2, Stops is 14"),
        ("Run this:\n```py\nif a:\n    b = c.d(). e\n```", "if a:\n    b = c.d(). e"),
    ],
)
def test_a_claim_is_made_to_stand_alone(answer, last):
    assert checked(answer)[-1] == last


@pytest.mark.parametrize(
    ("answer", "claims"),
    [
        ("The dose is\n12. That is the limit.", ["The dose is 12.", "That is the limit."]),
        ("The dose is\n1. That is the limit.", ["The dose is 1.", "That is the limit."]),
        ("40. That is the limit.", ["40.", "That is the limit."]),
        ("1. Doors open late. 2. Seats are free.", ["Doors open late.", "Seats are free."]),
        ("7) Doors open late.\r\n8) Seats are free.", ["Doors open late.", "Seats are free."]),
        ("1. Doors open late.\n1. Seats are free.", ["Doors open late.", "Seats are free."]),
        ("•Doors open late\nb) Seats are free", ["Doors open late", "Seats are free"]),
        ("> 50% improved.", ["> 50% improved."]),
    ],
)
def test_a_number_is_dropped_only_where_it_counts_a_list(answer, claims):
    assert checked(answer) == claims


def test_english_rules_leave_other_languages_alone():
    assert checked("Hey, das Bad ist zu. He ist kein Wort.", language="german") == [
        "Hey, das Bad ist zu.",
        "He ist kein Wort.",
    ]
    assert checked("No hay parque.", "¿Hay un parque?", "spanish") == ["No hay parque."]
    assert checked("9. Oktober ist frei.", language="german") == ["9. Oktober ist frei."]
    assert checked("Ja.", "Ist das Bad offen?", "german") == ["Ist das Bad offen? Ja."]
    assert checked("Der Tarif umfasst:\n- 5 GB", language="german") == ["Der Tarif umfasst: 5 GB"]


MARKDOWN = [
    *["Cat", "é", "猫。", "Sure, ", "Yes", "It ", "Here is", "Sources:", ". ", ":", "!", "?", "1. ", "2. ", "12. "],
    *[
        "\n",
        "\r\n",
        "\r",
        "\n\n",
        " ",
        "    ",
        "\t",
        "\0",
        "\u2029",
        "\x0c",
        "😀",
        '"',
        "(",
        "*",
        "**",
        "- ",
        "# ",
        "> ",
    ],
    *["|", "|-|-|\n", "```\n", "`", "---", "===", "[1]", "<b>", "\\"],
]


@given(st.lists(st.sampled_from(MARKDOWN), max_size=25), st.sampled_from(["", "Is it red?", "Who?"]))
def test_every_word_lies_in_one_part(pieces, question):
    answer = "".join(pieces)
    spans = [
        part.span if isinstance(part, Statement) else part[:2] for part in read_answer(answer, question, "english")
    ]
    assert all(start < end for start, end in spans)
    covered = [place for start, end in spans for place in range(start, end)]
    assert covered == sorted(set(covered))
    # The name of a code block's language is no part of the answer.
    answer = re.sub(r"```.*", lambda found: " " * len(found[0]), answer)
    assert {place for place, character in enumerate(answer) if character.isalpha()} <= set(covered)


def test_deep_nesting_loses_nothing():
    assert checked("> " * 200 + "Dogs travel free.") == ["Dogs travel free."]
    assert checked("".join("  " * depth + "- Dogs travel free.\n" for depth in range(80))) == ["Dogs travel free."] * 80
