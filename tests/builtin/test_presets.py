import pytest

import rteframe


@pytest.mark.parametrize(("preset", "columns"), [("aueb", 128), ("aueb-selected", 128), ("aueb-improved", 137)])
def test_the_presets_have_the_papers_number_of_features(preset, columns):
    assert len(rteframe.score([("A cat sat.", "Cats sit.")], rteframe.System(preset=preset)).columns) == columns
