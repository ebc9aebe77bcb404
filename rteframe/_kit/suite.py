"""What the checks of every kind share."""

from __future__ import annotations

import json
import pickle
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from rteframe._base.errors import PluginError, ResourceError, RteframeError
from rteframe._base.messages import describe_exception
from rteframe._parts.part import Part
from rteframe._runtime.tasks import pack
from rteframe._systems.state import capture, restore


class CheckResult(NamedTuple):
    name: str
    status: Literal["passed", "failed", "warning", "skipped"]
    message: str = ""


class CheckFailedError(Exception):
    """The part breaks its contract."""


class CheckWarningError(Exception):
    """The part keeps its contract, but probably not its author's intent."""


class CheckSkippedError(Exception):
    """The check cannot or need not be made."""


class Suite:
    """Its `check_` methods are the checks, run in the order that they are written."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self._failed: set[str] = set()

    def run(self) -> Iterator[CheckResult]:
        methods = [name for name in vars(type(self)) if name.startswith("check_")]
        for method in methods:
            name = method.removeprefix("check_").replace("_", "-")
            result = self._result(name, getattr(self, method))
            if result.status == "failed":
                self._failed.add(result.name)
            yield result

    @staticmethod
    def _result(name: str, check: Callable[[], None]) -> CheckResult:
        try:
            check()
        except CheckSkippedError as reason:
            return CheckResult(name, "skipped", str(reason))
        except CheckWarningError as reason:
            return CheckResult(name, "warning", str(reason))
        except ResourceError:
            raise
        except (CheckFailedError, RteframeError) as reason:
            return CheckResult(name, "failed", str(reason))
        return CheckResult(name, "passed")

    def needs(self, *earlier: str) -> None:
        """One fault should fail one check, so this skips where an earlier one has failed."""
        failed = self._failed.intersection(earlier)
        if failed:
            raise CheckSkippedError(f"{min(failed)} must pass first")

    def needs_repeatability(self) -> None:
        self.needs("shape", "repeatable")
        if not self.part.tags.deterministic:
            raise CheckSkippedError("it declares deterministic = False")

    def sent_to_worker(self, instance: Any) -> Any:
        try:
            return pickle.loads(pack(instance))
        except Exception as error:
            cause = error.__cause__ if isinstance(error, PluginError) and error.__cause__ else error
            raise CheckFailedError(
                f"it cannot be pickled ({describe_exception(cause)}). Keep stemmers, connections and open files "
                "out of its state: open them in a module-level function under functools.cache."
            ) from error

    def saved_and_loaded(self, create: Callable[[], Any], fit: Callable[[Any], Any]) -> Any:
        """A new instance with the state of a fitted one. Saving is optional, so failing to save is only a warning."""
        fitted = create()
        state = capture(self.part, fitted, lambda: fit(fitted))
        if state.problem:
            raise CheckWarningError(f"it cannot be saved: {state.problem}")
        as_read_from_disk = state._replace(value=json.loads(json.dumps(state.value)))
        loaded = create()
        restore(self.part, loaded, as_read_from_disk)
        return loaded


def expect_same(inputs: Sequence[Any], first: Sequence[Any], second: Sequence[Any], when: str) -> None:
    for given, before, after in zip(inputs, first, second, strict=True):
        if before != after:
            raise CheckFailedError(f"{given!r} gave {before}, but {after} {when}.")
