import threading

import numpy as np
import pytest

import rteframe
from rteframe import Data, System
from tests.support import number_in_text, scored_data

TEST = scored_data([0.1, 0.9] * 3, [0, 1] * 3)


class Product:
    """The product of the two sentences' numbers, and how many distinct sentences the pair's batch has."""

    columns = ("product", "distinct")

    def score(self, pairs):
        sentences, texts, hypotheses = pairs.distinct()
        numbers = np.array(sentences.raw, dtype=float)
        return np.column_stack([numbers[texts] * numbers[hypotheses], np.full(len(pairs), len(sentences))])


def test_a_large_topic_is_scored_in_batches_of_few_sentences_and_comes_back_in_order():
    texts, hypotheses = np.arange(100, 10_100), np.arange(1, 31)
    topic = rteframe.Topic("all", *({str(number): str(number) for number in side} for side in (texts, hypotheses)))
    products, distinct = rteframe.score(rteframe.Dataset.from_topics([topic]), Product()).values.T
    assert products.tolist() == np.outer(hypotheses, texts).ravel().tolist()
    assert distinct.max() < len(texts) / 2


def test_a_plain_function_is_called_from_as_many_threads_as_it_asks_for():
    together = threading.Barrier(3, timeout=30)

    def waits(text, hypothesis):
        together.wait()
        rteframe.report_usage(calls=1)
        return number_in_text(text, hypothesis)

    waits.concurrent_calls = 3
    run = rteframe.run(System(waits, "threshold:value=0.5"), Data(test=TEST))
    assert run.to_json()["usage"] == {"calls": 6}


@pytest.mark.parametrize("name", ["concurrent_calls", "pairs_per_call"])
def test_a_count_that_is_no_number_is_refused_by_name(name):
    with pytest.raises(rteframe.PluginError, match=f"{name}.*whole number"):
        rteframe.score(TEST, type("Odd", (Product,), {name: "many"}))
