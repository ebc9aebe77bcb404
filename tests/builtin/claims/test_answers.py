import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rteframe_builtin.claims.answers import Statement, read_answer

LONG_ITEM = "Any injury that you suffer while skiing off piste without a qualified guide present"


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
        ("I wasn't able to find the fare.", "refusal"),
        ("Would you like the timetable too?", "question"),
        ("Hello Maria!", "courtesy"),
        ("I understand your frustration.", "courtesy"),
        ("Let's go through it step by step.", "courtesy"),
        ("Here's a quick overview.", "lead-in"),
        ("As an AI assistant, I cannot give legal advice.", "refusal"),
        ("The answer is not in the provided documents.", "refusal"),
        ("This question cannot be answered from the given context.", "refusal"),
        ("Unknown.", "refusal"),
        ("There is no information explaining the delay.", "refusal"),
        ("Fares and times are not specified.", "refusal"),
        ("I have no details on fares, times or stops, such as where it calls.", "refusal"),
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
        ("I cannot confirm the date, the event was cancelled.", "the event was cancelled."),
        ("I can't help with refunds as refunds are not offered.", "refunds are not offered."),
        ("| Red | $2 |\n|-|-|\n\nThanks!", "| Red | $2 |"),
        ("## 门票对所有人免费\n\nThanks!", "门票对所有人免费"),
        ("Sources:\n- Tidal power", "Tidal power"),
    ],
)
def test_skipping_hides_no_claim(answer, claim):
    assert checked(answer) == [claim]


@pytest.mark.parametrize(
    "answer",
    [
        "There is no information desk at the station.",
        "No personal information is stored.",
        "The document does not have to be signed.",
        "The shop sells tea, with hours that are not specified.",
        "I hope you enjoy the free breakfast.",
        "Sorry for the delay caused by the strike.",
        "Would you like the complimentary shuttle?",
        "Are you aware that dogs must stay outside?",
        "What a view, dogs are welcome, right?",
        "The valid range is [1, 10].",
        "It was decided in [2019] by the court.",
        "Submit document 1099 by June.",
        "*.tmp files are removed.",
        "门票【免费】。",
    ],
)
def test_what_only_resembles_chatter_or_a_citation_is_checked_whole(answer):
    assert checked(answer) == [answer]


@pytest.mark.parametrize("code", ["rm *", "rows[0]", "f(x) [1]", "a.*"])
def test_inline_code_is_kept_as_written(code):
    assert checked(f"Type `{code}`") == [f"Type {code}"]


@pytest.mark.parametrize(
    "answer",
    [
        "dogs travel free [Source: pets.pdf].",
        "dogs travel free [Document 2] [3](https://example.org).",
        "dogs travel free (pets.pdf, p. 3).",
        "dogs travel free.\n\nSources:\n- Passenger Handbook\n- Fares Policy 2024, p. 3\n- [FAQ](https://example.org)",
        "dogs travel free.\n\n### References\n[1] Moss, A. (2020). Pets at sea. Journal of Boats.",
        "Hi John, dogs travel free.\n\nKind regards,\nThe Harbour Team",
        "Here are 3 tips:\n- dogs travel free.",
        "According to passage 2, dogs travel free.",
        "From what I can tell in the text I was given, dogs travel free.",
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
        ("Isn't the lift working?", "No.", "the lift is not working."),
        ("Can't I bring a dog?", "Yes, you can.", "you can bring a dog."),
        ("The lift works, doesn't it?", "Yes.", "The lift works."),
        ("Must I pay?", "No.", "you need not pay."),
        ("Was I charged?", "No.", "you were not charged."),
        ("Did World War I end in 1918?", "Yes.", "World War I did end in 1918."),
        ("Is C++ supported in v2.1?", "Yes.", "C++ is supported in v2.1."),
        ("Can I return the kettle?", "Yes, if it is unused.", "you can return the kettle, if it is unused."),
        ("Is the lift working?", "No, only at night.", "the lift is not working, only at night."),
        ("Is the lift working?", "Based on the context, no.", "the lift is not working."),
        ("Is the lift working?", "**Answer:** Yes", "the lift is working."),
        ("Is the lift working?", "The answer is no.", "the lift is not working."),
        ("Can you help me? Is the lift working?", "No.", "the lift is not working."),
        ("Is the lift working?", "Sure! Let me check. The lift is shut.", "The lift is shut."),
        ("Who wrote the report?", "It was Ada Moss.", "Ada Moss wrote the report."),
        ("What is the fare?", "The answer is 12 euros.", "the fare is 12 euros."),
    ],
)
def test_a_short_answer_takes_its_question(question, answer, claim):
    assert checked(answer, question) == [claim]


@pytest.mark.parametrize(
    "question",
    [
        "Is the pool not heated?",
        "The pool is heated, isn't it?",
        "Is the pool heated and is it free?",
        "Is the pool heated? Is parking free?",
        "Does anyone know if the pool is heated?",
    ],
)
def test_a_question_that_gives_no_one_statement_is_kept_as_asked(question):
    assert checked("No.", question) == [f"{question} No."]


def test_a_yes_or_no_after_a_preamble_is_checked():
    assert checked("According to the documents, yes, it opens late.", "Is the pool heated?")[0] == "the pool is heated."
    assert checked("It is cold. So, no.", "Is the pool heated?")[-1] == "the pool is not heated."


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
        ("The tower is old. It may be worth booking.", "It may be worth booking."),
        ("The town is cold. It snows in May.", "It snows in May."),
        ("The tower is old. IT support is slow.", "IT support is slow."),
        ("The tower is old. It's been shut.", "The tower has been shut."),
        ("No plan includes parking. It costs more.", "No plan includes parking. It costs more."),
        ("The firm launched a kettle. It weighs 2 kg.", "The firm launched a kettle. It weighs 2 kg."),
        ("Ada Moss married John Doe. He died.", "Ada Moss married John Doe. He died."),
        ("Guests get two tickets. They expire.", "Guests get two tickets. They expire."),
        ("Do not:\n- Drive.", "Do not: Drive."),
        (f"## Not covered\n- {LONG_ITEM}", f"Not covered: {LONG_ITEM}"),
        ("| Line | Bikes | Dogs |\n|-|-|-|\n| Red | ✅ | ❌ |", "Red: Bikes is yes, Dogs is no"),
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


def test_a_script_without_spaces_is_not_taken_for_one_word():
    question = "你知道门票对所有六十岁以上的老人都是免费的吗？"
    assert checked(f"## 门票对所有人免费\n\n{question}", language="chinese") == ["门票对所有人免费", question]
    assert checked("## 价格\n1、成人十元\n2、儿童五元", language="chinese") == ["价格: 成人十元", "价格: 儿童五元"]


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
