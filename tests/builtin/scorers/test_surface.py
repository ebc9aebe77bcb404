import rteframe
from tests.support import scores


def test_negation_length_ratio_and_text_length_follow_their_definitions():
    pairs = [
        rteframe.Pair("It won't rain.", "It rains."),
        rteframe.Pair("A knot.", "Nobody came, ever.", meta={"length": "long"}),
        rteframe.Pair("x" * 271, "It can’t."),
        rteframe.Pair("x" * 271, "", meta={"length": "short"}),
    ]
    assert scores(pairs, ["negation", "length-ratio", "text-length"]).tolist() == [
        [1, 0, 3 / 5, 0],
        [0, 1, 3 / 5, 1],
        [0, 1, 1 / 4, 1],
        [0, 0, 0, 0],
    ]
