import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rteframe

SCORERS = ["jaccard", "coverage", "cosine", "bm25"]


def slow_words(text):
    time.sleep(0.0002)  # Another thread gets its turn.
    return text.lower().split()


def test_threads_that_share_datasets_get_the_figures_of_one_thread():
    def figures(mapped):
        data = rteframe.Data(train=rteframe.read("demo", side="train"), test=rteframe.read("demo"))
        systems = [rteframe.System(scorer, normaliser=slow_words) for scorer in SCORERS]
        return list(mapped(lambda system: rteframe.run(system, data).metrics, systems))

    with ThreadPoolExecutor(4) as pool:
        assert figures(pool.map) == figures(map)


def test_threads_that_write_one_file_leave_it_whole():
    predictions = rteframe.run().predictions()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(predictions.save, ["out.csv"] * 16))
    assert Path("out.csv").read_text(encoding="utf-8") == predictions.render("csv")
