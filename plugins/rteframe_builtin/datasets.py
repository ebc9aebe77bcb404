"""The datasets that `--data` names."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rteframe import Benchmark, Published
from rteframe_builtin.nltk_data import RTE

_DATA = Path(__file__).with_name("data")
_DEMONSTRATION = "A demonstration on small, model-labelled data. For real data: --data rte3"
_AUEB = "Malakasiotis and Androutsopoulos 2007, Table 3"


def _table_3(system: str, accuracy: Sequence[float], average_precision: Sequence[float]) -> Published:
    """Each row has the four subtasks' figures and then the overall one."""
    columns = zip(accuracy, average_precision, strict=True)
    *by_subtask, overall = [{"accuracy": first, "average_precision": second} for first, second in columns]
    return Published(system, _AUEB, overall, dict(zip(("IE", "IR", "QA", "SUM"), by_subtask, strict=True)))


_RTE3_FIGURES = (
    Published("EOP alignment", "the Excitement Open Platform's Javadoc", {"accuracy": 0.6675}),
    Published("EOP edit distance", "results in the Excitement Open Platform's repository", {"accuracy": 0.6238}),
    _table_3("AUEB improved", (0.495, 0.635, 0.76, 0.605, 0.6238), (0.5157, 0.6728, 0.8108, 0.6158, 0.6828)),
    _table_3("AUEB official", (0.52, 0.645, 0.735, 0.57, 0.6175), (0.5816, 0.6361, 0.8103, 0.6088, 0.6808)),
)


def _challenge(number: int, sizes: str, note: str | None = None, published: Sequence[Published] = ()) -> Benchmark:
    return Benchmark(
        description=f"The PASCAL RTE-{number} challenge: {sizes} pairs.",
        train=partial(RTE.file, f"rte{number}_dev.xml"),
        test=partial(RTE.file, f"rte{number}_test.xml"),
        reader="rte-xml",
        note=note,
        published=published,
        resources=(RTE,),
    )


DATASETS = {
    "demo": Benchmark(
        description="A small model-labelled demonstration of the pairs task.",
        train=_DATA / "demo_train.xml",
        test=_DATA / "demo_test.xml",
        reader="rte-xml",
        note=_DEMONSTRATION,
    ),
    "demo-search": Benchmark(
        description="A small model-labelled demonstration of the search task.",
        train=_DATA / "search_train",
        test=_DATA / "search_test",
        reader="tac",
        note=_DEMONSTRATION,
    ),
    "rte1": _challenge(1, "567 + 800"),
    "rte2": _challenge(2, "400 + 800", "NLTK's RTE-2 training file has only 400 of the challenge's 800 pairs."),
    "rte3": _challenge(3, "800 + 800", published=_RTE3_FIGURES),
}
