"""rteframe's built-in parts. They register through an entry point, as any plugin's do."""

from collections.abc import Mapping
from typing import Any

from rteframe import Benchmark, System, hookimpl
from rteframe_builtin.claims.grounding import Grounding, LearnedGrounding, WordEvidence
from rteframe_builtin.claims.scorer import Claims
from rteframe_builtin.datasets import DATASETS
from rteframe_builtin.deciders.fallback import Fallback
from rteframe_builtin.deciders.logistic import Logistic
from rteframe_builtin.deciders.svm import Svm
from rteframe_builtin.deciders.threshold import Threshold
from rteframe_builtin.expanders.wordnet import DerivedForms, Hypernyms, Synonyms
from rteframe_builtin.metrics.auc import RocAuc
from rteframe_builtin.metrics.calibration import Brier, CalibrationError
from rteframe_builtin.metrics.confusion import BalancedAccuracy, MacroF1, Matthews
from rteframe_builtin.metrics.consistency import Consistency
from rteframe_builtin.normalisers import tagged, terms, words
from rteframe_builtin.presets import PRESETS
from rteframe_builtin.readers.beir import Beir
from rteframe_builtin.readers.contractnli import ContractNli
from rteframe_builtin.readers.rte_xml import RteXml
from rteframe_builtin.readers.table import TableReader
from rteframe_builtin.readers.tac import Tac
from rteframe_builtin.retrievers.bm25 import Bm25Retriever
from rteframe_builtin.retrievers.subvcos import SubvCosRetriever
from rteframe_builtin.scorers.bm25 import Bm25
from rteframe_builtin.scorers.cosine import Cosine, WordNetCosine
from rteframe_builtin.scorers.coverage import Coverage
from rteframe_builtin.scorers.escalate import Escalate
from rteframe_builtin.scorers.learned.per_hypothesis import PerHypothesis
from rteframe_builtin.scorers.learned.word_pairs import WordPairs
from rteframe_builtin.scorers.measures import MEASURES
from rteframe_builtin.scorers.strings import Partial, Strings
from rteframe_builtin.scorers.subvcos import SubvCos
from rteframe_builtin.scorers.surface import LengthRatio, Negation, TextLength
from rteframe_builtin.scorers.unmatched import UnmatchedNames, UnmatchedNumbers


@hookimpl
def rteframe_readers() -> Mapping[str, Any]:
    return {"rte-xml": RteXml, "table": TableReader, "tac": Tac, "contractnli": ContractNli, "beir": Beir}


@hookimpl
def rteframe_normalisers() -> Mapping[str, Any]:
    return {
        "lower": terms.Lower,
        "stem": terms.Stem,
        "lemma": terms.Lemma,
        "words": words.words,
        "porter": words.Porter,
        "pos": tagged.PartsOfSpeech,
        "chunks": tagged.Chunks,
        "nouns": tagged.Nouns,
        "noun-stems": tagged.NounStems,
        "verbs": tagged.Verbs,
        "verb-stems": tagged.VerbStems,
        "soundex": words.SoundexCodes,
    }


@hookimpl
def rteframe_expanders() -> Mapping[str, Any]:
    return {"wordnet-syn": Synonyms, "wordnet-drf": DerivedForms, "wordnet-hypernym": Hypernyms}


@hookimpl
def rteframe_scorers() -> Mapping[str, Any]:
    return {
        "cosine": Cosine,
        "subvcos": SubvCos,
        "wordnet": WordNetCosine,
        "bm25": Bm25,
        "coverage": Coverage,
        "unmatched-names": UnmatchedNames,
        "unmatched-numbers": UnmatchedNumbers,
        **MEASURES,
        "strings": Strings,
        "partial": Partial,
        "negation": Negation,
        "length-ratio": LengthRatio,
        "text-length": TextLength,
        "word-evidence": WordEvidence,
        "claims": Claims,
        "grounding": Grounding,
        "learned-grounding": LearnedGrounding,
        "escalate": Escalate,
        "word-pairs": WordPairs,
        "per-hypothesis": PerHypothesis,
    }


@hookimpl
def rteframe_deciders() -> Mapping[str, Any]:
    return {"threshold": Threshold, "svm": Svm, "logistic": Logistic, "fallback": Fallback}


@hookimpl
def rteframe_retrievers() -> Mapping[str, Any]:
    return {"bm25": Bm25Retriever, "subvcos": SubvCosRetriever}


@hookimpl
def rteframe_metrics() -> Mapping[str, Any]:
    return {
        "balanced-accuracy": BalancedAccuracy,
        "macro-f1": MacroF1,
        "mcc": Matthews,
        "roc-auc": RocAuc,
        "brier": Brier,
        "ece": CalibrationError,
        "consistency": Consistency,
    }


@hookimpl
def rteframe_datasets() -> Mapping[str, Benchmark]:
    return DATASETS


@hookimpl
def rteframe_presets() -> Mapping[str, System]:
    return PRESETS
