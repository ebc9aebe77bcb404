import rteframe


def test_a_memo_calls_its_function_once_a_key_until_it_is_full():
    calls = []
    remembered = rteframe.memoised(2)(lambda word: calls.append(word) or word.upper())
    assert "".join(map(remembered, "ababca")) == "ABABCA"
    assert calls == list("abca")
