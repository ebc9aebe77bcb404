"""What a part learned: whatever `get_state()` gives, or else the attributes that its `fit` changed."""

from __future__ import annotations

import hashlib
import json
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from rteframe._base.errors import InputError
from rteframe._base.messages import redact
from rteframe._data.pairs import Features
from rteframe._data.selection import Selection
from rteframe._parts.part import Part
from rteframe._systems.inner_scorers import InnerScorerProxy
from rteframe._systems.scoring import FittedScorer
from rteframe._systems.state_codec import NotPlainError, State, decode, encode

# A state maps attributes to their values. No attribute can have this name, under which `get_state()`'s result goes.
_OWN_STATE = "get_state()"
_TRIAL_PAIRS = 60


def capture(part: Part, instance: Any, fit: Callable[[], object]) -> State:
    """Call `fit` and take the state at once, before scoring can add the training sentences to a memo."""
    tags = part.tags_of(instance)
    if tags.get_state and tags.set_state:
        fit()
        with part.guard("in get_state"):
            own_state = tags.get_state()
        return _encode_state(part, {_OWN_STATE: own_state}, advice="")
    if not part.has_fit:
        fit()
        return State({}, {})
    before = {name: _fingerprint(value) for name, value in _attributes(instance).items()}
    fit()
    changed = {name: value for name, value in _attributes(instance).items() if before.get(name) != _fingerprint(value)}
    return _encode_state(part, changed, advice=" Give it get_state() and set_state(state).")


def restore(part: Part, instance: Any, state: State) -> None:
    for name, encoded in state.value.items():
        value = decode(encoded, state.arrays)
        with part.guard("in set_state"):
            if name == _OWN_STATE:
                instance.set_state(value)
            else:
                object.__setattr__(instance, name, value)


def _attributes(instance: Any) -> dict[str, Any]:
    """Those in its `__dict__` and its slots, less the inner scorers, which are saved by themselves."""
    state: Any = object.__getstate__(instance)
    in_dict, in_slots = state if isinstance(state, tuple) else (state, None)
    attributes = {**(in_dict or {}), **(in_slots or {})}
    return {name: value for name, value in attributes.items() if not isinstance(value, InnerScorerProxy)}


def _fingerprint(value: Any) -> object:
    """Something that differs once the value has been replaced, or changed in place."""
    try:
        return hashlib.sha256(pickle.dumps(value)).digest()
    except Exception:
        import cloudpickle

        with suppress(Exception):
            return hashlib.sha256(cloudpickle.dumps(value)).digest()
    return id(value)


def _encode_state(part: Part, learned: Mapping[str, Any], advice: str) -> State:
    state = State({}, {})
    secrets = _secrets_in_json(part)
    for name, value in learned.items():
        try:
            encoded = encode(value, state.arrays)
        except (NotPlainError, RecursionError) as error:
            culprit = f"a {error}" if isinstance(error, NotPlainError) else "itself"
            problem = f"its {name} holds {culprit}, and only JSON values, sets and NumPy arrays are saved."
            return State(None, {}, problem + advice)
        if any(secret in json.dumps(encoded) for secret in secrets):
            return State(None, {}, f"its {name} holds the value of an untracked option, which is never saved.{advice}")
        state.value[name] = encoded
    return state


def _secrets_in_json(part: Part) -> list[str]:
    """The secret values of a part's untracked options, as they would be spelt inside a JSON string."""
    values = [part.values.get(name) for name in part.untracked]
    return [json.dumps(value)[1:-1] for value in values if isinstance(value, str) and redact(value) != value]


def saveable(part: Part, state: State | None) -> State:
    """The state to save. It raises if the part cannot be saved."""
    if part.entry.plugin is None:
        raise InputError(
            f"{part} cannot be saved: it was passed in from Python, and a saved system names its parts and holds no "
            "code. Offer it from a plugin file, and name it by its spec."
        )
    if state and state.problem:
        raise InputError(f"{part} cannot be saved: {state.problem}")
    return state or State({}, {})


def every_scorer(scorers: Iterable[FittedScorer]) -> Iterator[FittedScorer]:
    """Each scorer followed by its inner scorers, which is the order of a saved system's states."""
    for scorer in scorers:
        yield scorer
        yield from every_scorer(scorer.inner_scorers.values())


def check_saveable(scorers: Iterable[FittedScorer], decider: Part, training: Selection | None) -> None:
    """Raise now, before anything has been scored, if the system will not be able to be saved."""
    for scorer in every_scorer(scorers):
        saveable(scorer.part, scorer.state)
    if training is not None and not decider.entry.built_in:
        saveable(decider, _trial_state(decider, training))


def _trial_state(decider: Part, training: Selection) -> State | None:
    """What a decider learns from made-up scores, as the real ones are what costs. None if it cannot use them."""
    rows = np.unique(np.linspace(0, len(training) - 1, _TRIAL_PAIRS).astype(int))
    features = Features(np.linspace(0, 1, len(rows))[:, None], ["score"])
    labels = training.labels(decider.classes)[rows]
    pairs = training.pairs(decider.view).take(rows)
    try:
        instance = decider.create()
        return capture(decider, instance, lambda: instance.fit(features, labels, pairs))
    except Exception:
        return None
