"""Each call of a public function is a job, and its result knows the files that it was made from."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from rteframe._base.inputs import collecting_inputs
from rteframe._reports.report import Report, with_inputs

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result", bound=Report)


def job(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Give a function's result the inputs that were noted during the call, so that saving it overwrites none."""

    @functools.wraps(function)
    def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        with collecting_inputs() as inputs:
            result = function(*arguments, **keywords)
        return with_inputs(result, inputs)

    return call
