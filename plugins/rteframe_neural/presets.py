"""Systems on NLI models. benchmarks/experiments/ holds the training-side comparisons that chose their parts."""

from rteframe import System

PRESETS = {
    "neural": System("nli", "threshold", description="DeBERTa-v3-base's probability of entailment, with a threshold."),
    "neural-large": System(
        "nli:model=MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "threshold",
        description="The same with DeBERTa-v3-large.",
    ),
}
