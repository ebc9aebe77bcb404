"""Checking an answer against its sources, a claim at a time. docs/grounded.md has the method.

`answers` turns an answer into claims, which `phrasing` words. `sources` cuts documents into pieces, and `evidence`
picks among them. `cases` gives each claim its evidence. `scorer` and `grounding` then judge the cases, the latter by
way of `features` and `calibration`.
"""
