"""Systems on NLI models."""

from rteframe import System

PRESETS = {
    "neural": System("nli", "threshold", description="DeBERTa-v3-base's probability of entailment, with a threshold."),
    "neural-large": System(
        "nli:model=MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "threshold",
        description="The same with DeBERTa-v3-large.",
    ),
    "grounded": System(
        "grounding:scorer=nli-by-language",
        "threshold:value=0.5",
        description="Each claim of an answer against its evidence, by NLI and by words. It needs no training data.",
    ),
    # Chosen by cross-validation on ContractNLI's training side: see benchmarks/experiments/choose-cascade.toml.
    "cascade": System(
        ["nli", "subvcos:hypothesis_counts=true", "cosine", "coverage"],
        "logistic",
        retriever="bm25:k=10",
        description="For search: BM25's best ten texts, judged by NLI and lexical features.",
    ),
}
