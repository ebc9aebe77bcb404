"""Pieces of the patterns for English clauses. All are verbose regular expressions, in which `\\ ` is a space."""

from collections.abc import Iterable

# Where a clause that could assert something begins.
JOINT = r"""(?: [;:—–] | \s-\s | \(
    | ,\s*(?: and\s+(?:it|they|we|you|the|there|this) | so | as | which | who | yet | only | just | it | they )\b
    | \b(?: but | however | though | although | because | since | except | other\ than | apart\ from | beyond )\b )"""
# The rest of a clause, which names a topic.
TOPIC = rf"(?:(?!{JOINT}).)*?"
# A word that takes a fact for granted, as in "Enjoy your free breakfast".
PRESUMES = r"\b(?: (?<!feel\ )free | complimentary | included | guaranteed | the\ only | caused\ by | due\ to )\b"
PLAIN_TOPIC = rf"(?:(?!{JOINT}|{PRESUMES}|\band\b)[^\d,])*?"
NOT = r"(?:\ ?n[o'’]t)"
# What an answer calls its documents, as in "the given passages" or "document 2".
SOURCE = r"""(?: (?:the|these|this|your|my|our|any\ of\ the|all|both)\ )?
    (?: (?:given|provided|available|retrieved|supplied|above|attached|structured|three|first|second|third|news)\ )*
    (?: passages? | documents? | documentation | docs | contexts? | sources? | text | article | information | data
      | excerpts? | search\ results | knowledge\ base | materials? | leaflet | manual | guide )
    (?:\ \#?\d+ (?:(?:,\ |,?\ and\ |\ &\ )(?:passage\ |document\ )?\d+)* )?
    (?:\ (?:provided|given|above|available|you\ (?:provided|shared|gave)|I\ have|I\ was\ given) )?
    (?:\ in\ the\ (?:given\ |provided\ )?(?:passages?|documents?|context) )?"""


def any_of(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"
