"""Claims and their evidence, held as places in their pair's strings.

Several claims quote much of each text. As strings, the quotes of a log would take more memory than the log does.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from attrs import frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._data.decisions import Finding, Quote
from rteframe._data.sentences import documents_of

# What each class means for a claim, by index.
_VERDICTS: tuple[Literal["supported", "unverified", "contradicted"], ...] = ("supported", "unverified", "contradicted")


class PackedClaim(NamedTuple):
    # Its start and end in the hypothesis; or its words, where the hypothesis lacks them.
    place: tuple[int, int] | str
    # For each quote in turn: its document, start and end.
    evidence: array[int]
    checked_as: str | None

    @property
    def start(self) -> int | None:
        return None if isinstance(self.place, str) else self.place[0]

    def words(self, hypothesis: str) -> str:
        return self.place if isinstance(self.place, str) else hypothesis[slice(*self.place)]

    def quotes(self, text: str) -> tuple[Quote, ...]:
        documents = documents_of(text)
        places = zip(self.evidence[0::3], self.evidence[1::3], self.evidence[2::3], strict=True)
        return tuple(Quote(document, documents[document][start:end], start) for document, start, end in places)


@frozen(eq=False)
class PackedFindings(Sequence[Finding]):
    """One pair's findings, each of which is made when it is read."""

    _text: str
    _hypothesis: str
    _claims: Sequence[PackedClaim]
    _confidences: Floats
    _classes: Ints

    def __len__(self) -> int:
        return len(self._claims)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        claim = self._claims[index]
        return Finding(
            claim=claim.words(self._hypothesis),
            confidence=float(self._confidences[index]),
            verdict=_VERDICTS[self._classes[index]],
            evidence=claim.quotes(self._text),
            start=claim.start,
            checked_as=claim.checked_as,
        )
