"""The type that a parameter's annotation names, however and whenever Python evaluates it."""

import importlib
import inspect
import sys
import types
from collections.abc import Mapping
from typing import Any, Union, get_args, get_origin, get_type_hints

# Linters move imports that only annotations use under `if TYPE_CHECKING`, where they never run.
# These are the names that an option's type usually needs, so they are understood all the same.
_USUAL_MODULES = ("pathlib", "rteframe", "typing")
_MODULE_OF_USUAL_NAME = {
    "Path": "pathlib",
    **dict.fromkeys(["InnerScorer", "Scorer", "Untracked"], "rteframe"),
    **dict.fromkeys(["Annotated", "Any", "Literal", "Optional", "Union"], "typing"),
    **dict.fromkeys(["Callable", "Iterable", "Mapping", "Sequence"], "collections.abc"),
}


class UnresolvedAnnotationError(Exception):
    """Its message is Python's reason for not evaluating the annotation."""


def parameters_of(target: Any) -> Mapping[str, inspect.Parameter]:
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(target, annotation_format=Format.FORWARDREF).parameters
    return inspect.signature(target).parameters


def resolve(annotation: Any, target: Any) -> Any:
    """The type that an annotation of a function or class names.

    Each is resolved alone, so that a fault in one, such as the return type, does not affect the others.
    """
    namespace = _global_names(target)
    annotated = types.SimpleNamespace(__annotations__={"option": annotation})
    while True:
        try:
            return _without_aliases(get_type_hints(annotated, namespace, include_extras=True)["option"])
        except NameError as error:
            name = str(error.name)
            usual = _usual_meaning(name)
            if usual is None or name in namespace:
                raise UnresolvedAnnotationError(str(error)) from error
            namespace[name] = usual
        except (AttributeError, SyntaxError, TypeError) as error:
            raise UnresolvedAnnotationError(str(error)) from error


def _global_names(target: Any) -> dict[str, Any]:
    """The globals of a function's module, or of the modules of a class and its bases."""
    namespace = dict(getattr(inspect.unwrap(target), "__globals__", {}))
    if inspect.isclass(target):
        for base in reversed(target.__mro__):
            if base.__module__ in sys.modules:
                namespace.update(vars(sys.modules[base.__module__]))
    return namespace


def _usual_meaning(name: str) -> Any:
    if name in _USUAL_MODULES:
        return importlib.import_module(name)
    if name in _MODULE_OF_USUAL_NAME:
        return getattr(importlib.import_module(_MODULE_OF_USUAL_NAME[name]), name)
    return None


def _without_aliases(hint: Any) -> Any:
    """The hint with every alias that a `type` statement made replaced by what it stands for."""
    origin = get_origin(hint) or hint
    arguments = get_args(hint)
    plain_arguments = tuple(map(_without_aliases, arguments))
    if type(origin).__name__ == "TypeAliasType":
        aliased = origin.__value__
        return _without_aliases(aliased[plain_arguments] if arguments else aliased)
    if plain_arguments == arguments:
        return hint
    if origin is types.UnionType:
        origin = Union
    return origin[plain_arguments]
