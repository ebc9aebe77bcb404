"""Checking an answer against its sources, a claim at a time.

`answers` turns an answer into claims, and `sources` turns documents into pieces of evidence. `cases` gives each claim
its evidence. The scorers `claims` and `grounding` then judge the cases.
"""
