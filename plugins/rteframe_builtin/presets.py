"""The two papers' systems, and those chosen here that need no neural model."""

from rteframe import System, spec

_SUBMITTED_SUBVCOS = "subvcos:hypothesis_counts=true"

# The subtasks' feature sets, by row of the paper's Table 1.
TABLE_1 = {
    "IE": (1, 2, 3, 4, 11, 13, 14, 15, 19),
    "IR": (1, 2, 3, 8),
    "QA": (1, 2, 6, 7, 19),
    "SUM": (1, 2, 4, 5, 6, 7, 8, 10, 17),
}


def _melbourne(row: str, scorer: str, normaliser: str, *expanders: str) -> System:
    description = f"MacKinlay and Baldwin's Table 1: {row}."
    return System(scorer, "threshold", normaliser=normaliser, expanders=expanders, description=description)


def _aueb(description: str, improved: bool = False, **svm: object) -> System:
    def scorer(name: str, normaliser: str) -> str:
        whole_tags = {"unit": "token"} if improved and normaliser in ("pos", "chunks") else {}
        return spec(name, normaliser=normaliser, **whole_tags)

    first_four = ("words", "porter", "pos", "chunks")
    whole = [scorer("strings", normaliser) for normaliser in first_four]
    partial = [scorer("partial", normaliser) for normaliser in first_four]
    rest = ["negation", "length-ratio"]
    rest += [scorer("strings", normaliser) for normaliser in ("nouns", "noun-stems", "verbs", "verb-stems")]
    rest.append("text-length")
    if improved:
        rest.append("strings:normaliser=soundex,without=soundex")
    # Table 1's rows in order. The means come first, so a `partial` row is left with the ten measures.
    rows = [*whole, *(f"{each}/mean" for each in partial), *partial, *rest]
    return System([*whole, *partial, *rest], spec("svm", groups=rows, **svm), description=description)


PRESETS = {
    "melbourne-cosine-stem": _melbourne("cosine on stems (run 2)", "cosine", "stem"),
    "melbourne-cosine-lemma": _melbourne("cosine on lemmas", "cosine", "lemma"),
    "melbourne-subvcos-stem": _melbourne("SubvCos on stems (run 1)", _SUBMITTED_SUBVCOS, "stem"),
    "melbourne-subvcos-lemma": _melbourne("SubvCos on lemmas", _SUBMITTED_SUBVCOS, "lemma"),
    "melbourne-syn": _melbourne("cosine with synonyms (run 3)", "cosine", "lemma", "wordnet-syn"),
    "melbourne-syn-drf": _melbourne("with derived forms too", "cosine", "lemma", "wordnet-syn", "wordnet-drf"),
    # Chosen by cross-validation on RTE-3's training side: see benchmarks/experiments/choose-lexical.toml.
    "lexical": System(
        ["coverage", "unmatched-names", "unmatched-numbers"],
        "logistic",
        description="The best system here on RTE-3 without a neural model.",
    ),
    # Chosen likewise, on SICK and on ContractNLI: see choose-learned.toml and choose-learned-search.toml.
    # They take no stems, as some languages have no stemmer.
    "learned": System(
        ["word-pairs", "coverage", "cosine", "length-ratio"],
        "logistic",
        normaliser="lower",
        description="Learns which words matter from some thousands of labelled pairs.",
    ),
    "learned-search": System(
        ["per-hypothesis", "subvcos", "cosine", "coverage"],
        "fallback",
        normaliser="lower",
        description="Learns each hypothesis, for search in which the same ones come back in every topic.",
    ),
    "grounded-lexical": System(
        "grounding",
        "threshold:value=0.5",
        description="Each claim of an answer against its documents, by words alone. It needs no model or training.",
    ),
    "hypothesis-only": System(
        "word-pairs:text=false",
        "logistic",
        normaliser="lower",
        description="Never reads the text. Where it beats the majority class, the data has artefacts.",
    ),
    "aueb": _aueb(
        "Malakasiotis and Androutsopoulos's SVMs, on their feature sets.",
        sets=[f"{subtask}={' '.join(map(str, rows))}" for subtask, rows in TABLE_1.items()],
    ),
    "aueb-selected": _aueb("Those SVMs, with features selected anew from all 128.", select=True),
    "aueb-improved": _aueb("Those SVMs with the paper's later improvements: 137 features.", improved=True, select=True),
}
