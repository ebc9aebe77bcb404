import rteframe


def test_a_value_that_a_passed_in_function_uses_is_part_of_its_signature():
    weights = {"length": 1}

    def weighted(text, hypothesis):
        return weights["length"] * len(text.raw)

    before = rteframe.run(weighted).id
    weights["length"] = -1
    assert rteframe.run(weighted).id != before


def test_a_passed_in_objects_state_is_in_its_signature_and_its_secret_is_not():
    class Service:
        def __init__(self, scale, key: rteframe.Untracked[str]):
            self.scale, self.key = scale, key

        def score(self, pairs):
            return [self.scale * len(text.raw) for text, _ in pairs]

    one, other_key, other_scale = (
        rteframe.run(Service(*each)).id for each in [(1, "key-a"), (1, "key-b"), (2, "key-a")]
    )
    assert one == other_key != other_scale
