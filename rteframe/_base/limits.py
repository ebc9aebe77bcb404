"""The largest input that rteframe takes. docs/formats.md states the same figures."""

TEXT_CHARACTERS = 1_000_000
FILE_BYTES = 2_000_000_000
NESTING = 100
PAIRS_WITHOUT_RETRIEVER = 30_000_000
