"""What a part learned: whatever `get_state()` gives, or else the attributes that its `fit` changed."""

from __future__ import annotations

import hashlib
import json
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rteframe._base.errors import InputError
from rteframe._base.messages import redact
from rteframe._data.pairs import Features
from rteframe._data.selection import Selection
from rteframe._parts.part import Part
from rteframe._systems.holding import Held
from rteframe._systems.state_codec import Arrays, NotPlainError, decode, encode

if TYPE_CHECKING:
    from rteframe._systems.scoring import FittedScorer

_TRIAL_PAIRS = 60


class State(NamedTuple):
    """JSON and the arrays that it names; or, in `problem`, why the part cannot be saved."""

    value: Any
    arrays: Arrays
    problem: str = ""


def _attributes(instance: Any) -> dict[str, Any]:
    state: Any = object.__getstate__(instance)
    named = {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else dict(state or {})
    return {name: value for name, value in named.items() if not isinstance(value, Held)}


def _mark(value: Any) -> object:
    """Something that differs once the value has been replaced, or changed in place."""
    try:
        return hashlib.sha256(pickle.dumps(value)).digest()
    except Exception:
        import cloudpickle

        with suppress(Exception):
            return hashlib.sha256(cloudpickle.dumps(value)).digest()
    return id(value)


def capture(part: Part, instance: Any, fit: Callable[[], None]) -> State:
    """Call `fit` and take the state at once, before scoring can add the training sentences to a memo."""
    own_way = hasattr(instance, "get_state") and hasattr(instance, "set_state")
    before = {} if own_way or not part.has_fit else {name: _mark(v) for name, v in _attributes(instance).items()}
    fit()
    if own_way:
        with part.guard("in get_state"):
            learned = {"get_state()": instance.get_state()}
    else:
        after = _attributes(instance) if part.has_fit else {}
        learned = {name: value for name, value in after.items() if before.get(name) != _mark(value)}
    state = State({}, {})
    secrets = [
        value for name in part.untracked if isinstance(value := part.values.get(name), str) and redact(value) != value
    ]
    way_out = "" if own_way else " Give it get_state() and set_state(state)."
    for name, value in learned.items():
        try:
            state.value[name] = encode(value, state.arrays)
        except (NotPlainError, RecursionError) as error:
            held = f"a {error}" if isinstance(error, NotPlainError) else "itself"
            problem = f"its {name} holds {held}, and only JSON values, sets and NumPy arrays are saved."
            return State(None, {}, problem + way_out)
        if any(json.dumps(secret)[1:-1] in json.dumps(state.value[name]) for secret in secrets):
            return State(None, {}, f"its {name} holds the value of an untracked option, which is never saved.{way_out}")
    return state


def restore(part: Part, instance: Any, state: State) -> None:
    for name, encoded in state.value.items():
        value = decode(encoded, state.arrays)
        with part.guard("in set_state"):
            if name == "get_state()":
                instance.set_state(value)
            else:
                object.__setattr__(instance, name, value)


def saveable(part: Part, state: State | None) -> State:
    if part.entry.plugin is None:
        raise InputError(
            f"{part} cannot be saved: it was passed in from Python, and a saved system names its parts and holds no "
            "code. Offer it from a plugin file, and name it by its spec."
        )
    if state and state.problem:
        raise InputError(f"{part} cannot be saved: {state.problem}")
    return state or State({}, {})


def every_scorer(scorers: Iterable[FittedScorer]) -> Iterator[FittedScorer]:
    for scorer in scorers:
        yield from [scorer, *every_scorer(scorer.held.values())]


def check_saveable(scorers: Iterable[FittedScorer], decider: Part, training: Selection | None) -> None:
    """Before anything is scored. A stranger's decider is tried on made-up scores, as its real ones are the cost."""
    for scorer in every_scorer(scorers):
        saveable(scorer.part, scorer.state)
    if training is None or decider.entry.built_in:
        return
    rows = np.unique(np.linspace(0, len(training) - 1, _TRIAL_PAIRS).astype(int))
    labels, pairs, trial = training.labels(decider.classes)[rows], training.pairs(decider.view).take(rows), None
    with suppress(Exception):  # It may well need the real columns.
        instance, features = decider.create(), Features(np.linspace(0, 1, len(rows))[:, None], ["score"])
        trial = capture(decider, instance, lambda: instance.fit(features, labels, pairs))
    saveable(decider, trial)
