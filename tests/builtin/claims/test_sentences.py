import pytest

from rteframe_builtin.claims.sentences import LONGEST, Span, sentences


def split(line, language="english"):
    return [span.of(line) for span in sentences(line, Span(0, len(line)), language)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee paid 3.50 dollars in the U.S. on Jan. 5.", "She left, e.g. by bus.", "J. K. Rowling stayed."],
        ['He said "Go home.', 'Now."', "Did she?", "Yes!"],
        ["It opened in 1990.[1]", "It closed. [2][3]", "It burned."],
        ["**It is free.**", "Children pay."],
        ["-5 degrees is cold.", "Half a \ud800 character is kept."],
        ["Call os.path.Join(a, b) first.", "Then wait."],
    ],
)
def test_prose_is_split_only_between_sentences(expected):
    assert split(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ['A 5" nail is cheap.', "Glue is free.", 'A 7" nail is dear.'],
        ["It dates from the '60s.", "Parking is free.", "It is the nurses' home."],
        ["(It rains.", "Hats are free.", "So they say.)"],
        ["She studies art.", "Lessons are free."],
        ["The answer is no.", "Dogs stay outside."],
        ["Limes have vitamin C.", "They cure colds."],
        ["It ships to the U.S.", "The fee is low."],
        ["We sell pens, ink, etc.", "Paper is free."],
    ],
)
def test_no_sentence_hides_behind_paired_marks_or_a_seeming_abbreviation(expected):
    assert split(" ".join(expected)) == expected


def test_other_scripts_and_languages_have_their_own_stops():
    assert split("今天下雨。我们不去！好吗？", "chinese") == ["今天下雨。", "我们不去！", "好吗？"]
    assert split("Am 3. Mai kam der Zug. Er war voll.", "german") == ["Am 3. Mai kam der Zug.", "Er war voll."]


@pytest.mark.parametrize("line", ["word " * 1000, "字" * 2500])
def test_an_endless_sentence_is_cut_and_nothing_is_lost(line):
    pieces = split(line)
    assert max(map(len, pieces)) <= LONGEST
    assert "".join(pieces).replace(" ", "") == line.replace(" ", "")
