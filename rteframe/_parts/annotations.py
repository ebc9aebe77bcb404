"""What a parameter's annotation means, however and whenever Python evaluates it."""

import ast
import inspect
import sys
import types
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Union, get_args, get_origin, get_type_hints


def parameters_of(target: Any) -> Mapping[str, inspect.Parameter]:
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(target, annotation_format=Format.FORWARDREF).parameters
    return inspect.signature(target).parameters


def resolve(annotation: Any, target: Any) -> Any:
    """The type that an annotation of a function or class names, or None where that cannot be found."""
    scopes = [vars(sys.modules[o.__module__]) for o in getattr(target, "__mro__", ()) if o.__module__ in sys.modules]
    scopes.append(getattr(inspect.unwrap(target), "__globals__", {}))
    namespace = {name: value for scope in reversed(scopes) for name, value in scope.items()}
    holder = types.SimpleNamespace(__annotations__={"option": annotation})
    while True:
        try:
            return _spelt_out(get_type_hints(holder, namespace, include_extras=True)["option"])
        except NameError as error:
            if error.name in namespace or not any(_define(str(error.name), scope, namespace) for scope in scopes):
                return None


def _define(name: str, scope: dict[str, Any], namespace: dict[str, Any]) -> bool:
    """Run the statement that gives a name under `if TYPE_CHECKING`, and no other: the rest may be slow to import."""
    with suppress(Exception):
        tree = ast.parse(scope["__loader__"].get_source(scope["__name__"]))
        blocks = [node for node in tree.body if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)]
        statement = next(each for block in blocks for each in block.body if name in map(_bound, ast.walk(each)))
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and not _bound(node) and node.id != name and node.id not in namespace:
                _define(node.id, scope, namespace)
        exec(compile(ast.Module([statement], []), "<annotation>", "exec"), namespace)
    return name in namespace


def _bound(node: ast.AST) -> str | None:
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    return node.id if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) else None


def _spelt_out(hint: Any) -> Any:
    """The hint with every alias that a `type` statement made replaced by what it stands for."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    inner = tuple(map(_spelt_out, arguments))
    if type(origin).__name__ == "TypeAliasType":
        return _spelt_out(origin.__value__[inner] if inner else origin.__value__)
    if inner == arguments:
        return hint
    return (Union if origin is types.UnionType else origin)[inner]
