"""The names that known corpora and tools give their columns and fields. Supporting another starts here."""

import re
from typing import NamedTuple


class Layout(NamedTuple):
    """Names that mean the text and the hypothesis where a table has one of each."""

    text: tuple[str, ...]
    hypothesis: tuple[str, ...]
    # Names of the label column, beside the usual ones.
    label: tuple[str, ...] = ()
    # Whether a name keeps its meaning when the user chooses a column of any other name for the other role.
    stands_alone: bool = False


_PREMISES = ("premise", "sentence1", "sentence_A", "text1", "text_a")
_HYPOTHESES = ("hypothesis", "sentence2", "sentence_B", "text2", "text_b")
# A row with two of these is surely the header. For the roles after the first two, the earlier name wins.
USUAL_NAMES = {
    "text": (*_PREMISES, "text", "context", "evidence", "t"),
    "hypothesis": (*_HYPOTHESES, "claim", "h"),
    "label": ("gold_label", "gold", "label", "entailment_judgment", "entailment", "labels"),
    "id": ("id", "uid", "pair_id", "idx", "index"),
    "group": ("group", "task", "subtask", "genre"),
    "topic": ("topic", "topic_id"),
}
# A column with one of these names is the text, even if it holds only numbers.
SURE_TEXTS = (*_PREMISES, "text")
ROLES = ("text", "hypothesis", "question", "label", "id", "group", "topic")

# RAGAS and DeepEval define these as what the model saw. A `context` beside one of them is the ideal context.
_RETRIEVED = (
    "retrieved_contexts", "retrieval_context", "turns.assistant.retrieval_context", "turns.assistant.retrievalContext",
)  # fmt: skip
_SOURCES = (
    *_PREMISES, "text", "context", "contexts", "evidence", "doc", "docs", "document", "documents", "passage",
    "passages", "chunks", "article", "knowledge", "retrieved_context", "retrieved_documents", "retrieved_docs",
    "retrieved_chunks", "retrieved_passages", "source_documents", "attributes.retrieval.documents",
)  # fmt: skip
_GENERATED = tuple(
    f"{maker}_{noun}"
    for maker in ("generated", "predicted", "actual", "model", "llm", "rag", "ai", "bot", "assistant", "system")
    for noun in ("answer", "response", "output", "summary")
)
ANSWERS = (
    "response", "answer", "output", "summary", "completion", "generation", "generated_text", *_GENERATED,
    "response.output", "attributes.output.value", "messages.assistant", "turns.assistant",
)  # fmt: skip
# These are too vague to be taken for the answer. But beside one of them, `answer` may well be the expected answer.
POSSIBLE_ANSWERS = ("prediction", "pred", "result", "reply", "generated")
# So may it beside a name such as `final_answer` or `gpt4_response`, unless that name is itself the expected answer's.
OTHER_ANSWER = re.compile(
    r"(?!expected|ref|gold|ground|gt|true|correct|right|ideal|target|human|original|raw|has).+(answer|response)"
)
# The question, where `messages` holds only what was sent to the model.
LAST_MESSAGE = "messages.-1"
QUESTIONS = (
    "question", "user_input", "input", "query", "attributes.input.value", "messages.user", LAST_MESSAGE, "turns.user",
)  # fmt: skip
_SUPPORT_LABELS = ("begin_label", "attribution_label")

# The first that a table fits is used.
LAYOUTS = (
    Layout(_PREMISES, _HYPOTHESES, stands_alone=True),
    Layout(("text",), _HYPOTHESES),
    Layout(("t",), ("h",)),
    Layout((*_RETRIEVED, *_SOURCES), (*_HYPOTHESES, "claim"), _SUPPORT_LABELS, stands_alone=True),
    Layout(_RETRIEVED, ANSWERS, _SUPPORT_LABELS, stands_alone=True),
    Layout(_SOURCES, ANSWERS, _SUPPORT_LABELS, stands_alone=True),
    Layout(USUAL_NAMES["text"], USUAL_NAMES["hypothesis"], stands_alone=True),
    # Each of the rest has a name that often means something else: a source may be a site, a reference an answer.
    Layout(("source",), ("summary",)),
    Layout(("sentence",), ("question",)),  # QNLI
    Layout(("question1",), ("question2",), ("is_duplicate",)),  # QQP
    Layout(("references",), ("claim",), _SUPPORT_LABELS),  # AttributionBench
    Layout(("reference",), ("output",)),  # Phoenix
    Layout(("documents",), ("data",)),  # Haystack
)
SENTENCE_NAMES = {*QUESTIONS, *(name for layout in LAYOUTS for name in (*layout.text, *layout.hypothesis))}
# Some tools keep the user's own columns inside these, as in `inputs.context`.
WRAPPERS = ("vars", "inputs", "outputs")
# These find a header only where no row has two of the usual names.
RARER_NAMES = {
    *SENTENCE_NAMES,
    *WRAPPERS,
    *(f"{wrapper}.{name}" for wrapper in WRAPPERS for name in SENTENCE_NAMES),
    *(name.partition(".")[0] for name in SENTENCE_NAMES),
    *(name for layout in LAYOUTS for name in layout.label),
}
# The names by which `search` finds a corpus's texts, and `import` its gold labels.
SHARED_NAMES = {"text": ("premise", "sentence1"), "label": (*USUAL_NAMES["label"], *_SUPPORT_LABELS)}

# Where a document or a message that is an object has its words. All else in it is metadata.
CONTENT_FIELDS = (
    "page_content", "pageContent", "content", "text", "document.content", "kwargs.page_content", "node.text",
)  # fmt: skip
# The columns that say which step of a trace a row is.
SPAN_KINDS = ("span_kind", "attributes.openinference.span.kind", "run_type")

# These layouts have a habit that no cell shows, so they are known by having all of these columns.
DEEPEVAL_DATASET = ("input", "actual_output", "expected_output", "retrieval_context", "context", "source_file")
LLM_AGGREFACT = ("dataset", "doc", "claim", "label")
