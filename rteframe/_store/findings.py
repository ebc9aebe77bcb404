"""A run's claims and their evidence, as bytes. A sentence that many pairs share is held once."""

import gzip
import json
from collections import defaultdict
from itertools import count

from rteframe._data.decisions import Finding, Findings


def pack(findings: Findings) -> bytes:
    number: dict[str, int] = defaultdict(count().__next__)
    pairs = {
        position: [
            [number[each.claim], each.confidence, each.verdict, [(n, number[words]) for n, words in each.evidence]]
            for each in found
        ]
        for position, found in findings.items()
    }
    return gzip.compress(json.dumps({"pairs": pairs, "strings": list(number)}).encode(), 1, mtime=0)


def unpack(packed: bytes) -> Findings:
    stored = json.loads(gzip.decompress(packed))
    strings = stored["strings"]
    return {
        int(position): [
            Finding(strings[claim], confidence, verdict, [(n, strings[words]) for n, words in evidence])
            for claim, confidence, verdict, evidence in found
        ]
        for position, found in stored["pairs"].items()
    }
