"""Memos that a big run may fill, and that a long-lived checker keeps small."""

import itertools
import weakref
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_CHECKS_REMEMBERED = 1_000
_checks = itertools.count(1)
_memos: weakref.WeakValueDictionary[int, dict[Any, Any]] = weakref.WeakValueDictionary()


class _Memo(dict[Key, Value]):
    """A function as a dict, since a lookup costs a fraction of a call."""

    def __init__(self, function: Callable[[Key], Value], most: int) -> None:
        self._function, self._most = function, most
        _memos[id(self)] = self

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._most:
            self.clear()
        self[key] = result = self._function(key)
        return result


def memoised(most: int) -> Callable[[Callable[[Key], Value]], Callable[[Key], Value]]:
    """A decorator that keeps up to `most` results of a function of one word or sentence.

    Unlike those of `functools.cache`, they are dropped after every 1,000 calls of `Fitted.check`.
    """
    return lambda function: _Memo(function, most).__getitem__


def count_check() -> None:
    if next(_checks) % _CHECKS_REMEMBERED == 0:
        for reference in _memos.valuerefs():
            memo = reference()
            if memo:
                memo.clear()
