"""Follows a call into one of the user's functions, with the objects that it is passed."""

from __future__ import annotations

import ast

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._resolve import data, objects, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import (
    KEEP_RESULT,
    Function,
    Items,
    Keywords,
    Lambda,
    Value,
    only,
    perhaps,
    unshared,
)
from tfcompat.upgrade._resolve.walk.definitions import walk_function, walk_lambda
from tfcompat.upgrade._resolve.walk.flow import CALL_ERRORS
from tfcompat.upgrade._resolve.walk.state import Walk

_CALLABLES = (Function, Lambda)
_MOST_WALKS = 4  # of one function


def call(walk: Walk, function: Function, node: ast.Call, arguments: list[Value]) -> Value:
    is_wrapped = not (function.receiver or function.is_decorated_only_with(KEEP_RESULT))
    is_opaque = is_wrapped or type(function.node) is not ast.FunctionDef
    if function.home is not None and is_opaque and not objects.possible_symbolic(arguments):
        return None
    passed = _passed(walk, function, node, arguments) if any(arguments) else {}
    if function.home is not None:
        function = _call_imported(walk, function, function.node.name, node, passed)
        walk.probes += function.reads_version
        return None if is_opaque else walk.received(unshared(function.returns)) or None

    kinds = objects.keras_kinds(passed)
    before = function.always_passed
    function.always_passed = set(passed) if before is None else before.intersection(passed)
    if not function.walked or _is_news(function, kinds):
        walk_function(walk, function, passed, walk.flow.is_certain())
    walk.probes += function.reads_version
    borrowed, returns = function.results.get(kinds, (set(), None))
    return returns or None if borrowed <= passed.keys() and not is_opaque else None


def _call_imported(
    walk: Walk, function: Function, name: str, node: ast.Call, passed: dict[str, Value]
) -> Function:
    assert function.home is not None
    walked = function.home.call(function, passed)
    for op in walked.ops_on_arguments:
        walk.report(uses.PassedToOp(node, name, op), CALL_ERRORS)
    return walked


def call_lambda(walk: Walk, function: Lambda, node: ast.Call, arguments: list[Value]) -> Value:
    is_here = function.home is None and walk.home is None and any(arguments)
    passed = _objects_among(_by_name(walk, function.node.args, 0, node, arguments)) if is_here else {}
    kinds = objects.keras_kinds(passed)
    if kinds not in function.results and len(function.results) < _MOST_WALKS:
        function.results[kinds] = None  # It may call itself.
        function.results[kinds] = walk_lambda(walk, function, passed)
    return function.results.get(kinds)


def construct(walk: Walk, constructor: Function, node: ast.Call, arguments: list[Value]) -> None:
    """The attributes that it sets stand for those of all instances, which may be made with anything."""
    if constructor.home is not None and objects.possible_symbolic(arguments):
        passed = _passed(walk, constructor, node, arguments)
        _call_imported(walk, constructor, last_name(node.func), node, passed)
    elif constructor.home is None and walk.home is None and any(arguments):
        passed = _passed(walk, constructor, node, arguments)
        kinds = objects.keras_kinds(passed)
        if _is_news(constructor, kinds):
            walk_function(walk, constructor, {name: perhaps(value) for name, value in passed.items()})
            constructor.results[kinds] = set(), None


def _is_news(function: Function, kinds: frozenset[object]) -> bool:
    is_new = bool(kinds) and kinds not in function.results
    return is_new and len(function.results) < _MOST_WALKS and not function.is_being_walked


def _passed(walk: Walk, function: Function, node: ast.Call, arguments: list[Value]) -> dict[str, Value]:
    """The arguments that are worth following into a function, by the names of its parameters."""
    passed = _by_name(walk, function.node.args, bool(function.receiver), node, arguments)
    for name, value in passed.items() if function.home is None and not function.walked else ():
        thing = only(value)
        if type(thing) is Ref and not thing.on_instance:
            function.declared[name] = perhaps(((walk.flow.live, thing),))  # Others may pass another.
    return _objects_among(passed)


def _by_name(
    walk: Walk, parameters: ast.arguments, skip: int, node: ast.Call, arguments: list[Value]
) -> dict[str, Value]:
    names = [parameter.arg for parameter in (*parameters.posonlyargs, *parameters.args)][skip:]
    positionals: list[Value] = []
    for argument, value in zip(node.args, arguments):
        if type(argument) is not ast.Starred:
            positionals.append(value)
            continue
        items = only(walk.facts.values.get(argument.value))
        if type(items) is Items and items.in_order is not None:
            positionals += items.in_order
        elif len(positionals) >= len(names):
            positionals.append(value)
        else:
            break  # Where the rest lands is not known.
    passed = dict(zip(names, positionals))
    by_keyword: dict[str, Value] = {}
    for word, value in zip(node.keywords, arguments[len(node.args) :]):
        if word.arg is not None:
            by_keyword[word.arg] = value
        elif type(only(value)) is Keywords:
            by_keyword.update(only(value).values)
    passed.update(by_keyword)
    if parameters.kwarg:
        named = {parameter.arg for parameter in (*parameters.args, *parameters.kwonlyargs)}
        options = Keywords(set(), complete=False)
        options.values = {name: value for name, value in by_keyword.items() if value and name not in named}
        passed[parameters.kwarg.arg] = ((walk.flow.live, options),)
    rest = positionals[len(names) :]
    if parameters.vararg and any(rest):
        passed[parameters.vararg.arg] = ((walk.flow.live, Items(data.any_of(rest))),)
    return passed


def _objects_among(passed: dict[str, Value]) -> dict[str, Value]:
    """Beside a tensor of a functional model, the user's functions count too: they may be applied to it."""
    followed: dict[str, Value] = {}
    has_tensor = False
    for name, value in passed.items():
        is_tensor = bool(value and objects.possible_symbolic([value]))
        if is_tensor or value and objects.is_object(value):
            followed[name], has_tensor = value, has_tensor or is_tensor
    if has_tensor:
        followed.update((name, value) for name, value in passed.items() if type(only(value)) in _CALLABLES)
    return followed
