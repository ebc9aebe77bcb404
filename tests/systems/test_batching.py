import numpy as np

import rteframe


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
