"""Walks a call: finds what is called, has it judged, and works out what it returns."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from . import _idioms, _keras_usage
from ._arguments import Call
from ._calls import judge_call
from ._catalog import Ref
from ._flow import ANY_ERROR
from ._problems import Chain, Problem
from ._values import NONE, Class, Foreign, Function, Instance, Value, merge, only, restrict

if TYPE_CHECKING:
    from ._expressions import Expressions

_CALL_ERRORS = ANY_ERROR - {"AttributeError", "NameError"}


def visit_call(walk: Expressions, node: ast.Call) -> Value:
    func = node.func
    noted = len(walk.problems)
    chains = None
    if type(func) is ast.Attribute:
        callee, chains = walk.dotted(func, True)
    else:
        callee = walk.expression(func)
    names_noted = len(walk.problems)
    arguments = []
    for argument in node.args:
        arguments.append(None if type(argument) is ast.Constant else walk.expression(argument))
    for word in node.keywords:
        arguments.append(None if type(word.value) is ast.Constant else walk.expression(word.value))
    if not callee:
        if type(func) is ast.Name and func.id in _idioms.BUILTINS and walk.scope.holder(func.id) is None:
            return _idioms.call_builtin(walk, func.id, node, arguments)
        return None

    results, found = [], []
    for releases, thing in callee:
        kind = type(thing)
        problems: list[Problem] = []
        result: Value = None
        if thing is NONE or not releases & walk.live:
            continue
        if kind is Ref:
            chain = next((chain for _, chain in chains or () if chain.refs[-1] is thing), None)
            call = _api_call(
                walk, node, thing, chain or (Chain([func], [thing]) if type(func) is ast.Name else None)
            )
            for problem in walk.problems[noted:names_noted]:
                if problem.node is func and problem.name is not None:
                    problem.call = call
            problems = judge_call(call)
            result = _keras_usage.after_api_call(walk, call, arguments, releases, problems)
        elif kind is Function:
            result = _call_function(walk, thing, node, arguments)
        elif kind is Class:
            base, is_api = _idioms.api_base(thing, "__init__")
            if is_api and type(only(base)) is Ref:
                problems = judge_call(Call(node, only(base), None, walk.scope))
            result = ((releases, thing.instance),)
        elif kind is Instance:
            result = _keras_usage.call_own_layer(thing, arguments)
        elif kind is Foreign:
            result = _idioms.call_foreign(walk, thing.path, node, arguments, problems)
        found.append((releases, problems))
        results.append(restrict(result, releases))
    if any(problems for _, problems in found):
        walk.note_alternatives(found, _CALL_ERRORS)
    if len(results) == 1 and len(results[0]) == 1:
        return results[0] if results[0][0][1] is not None else None
    return merge(*results)


def _api_call(walk: Expressions, node: ast.Call, ref: Ref, chain: Chain | None) -> Call:
    owner = ref.parent
    if owner is not None and ref.name == "__init__":
        call = Call(node, owner.of_class or owner, None, walk.scope, 0 if owner.of_class else 1)
        call.forwards = True
        return call
    if owner is not None and not ref.on_instance and node.args and owner.kind("class") and ref.kind("method"):
        if type(node.args[0]) is not ast.Starred:
            return Call(node, owner.instance().attr(ref.name), None, walk.scope, 1)
    call = Call(node, ref, chain, walk.scope)
    if chain is not None and chain.refs[0].absent & walk.live:
        walk.through.setdefault(chain.refs[0], []).append((ref, call))
    if walk.catchers:
        walk.note_use(ref, walk.live)
    return call


def _call_function(walk: Expressions, function: Function, node: ast.Call, arguments: list[Value]) -> Value:
    if not function.walked or function.borrowed:
        names = [parameter.arg for parameter in function.node.args.args[bool(function.receiver) :]]
        count = next((i for i, each in enumerate(node.args) if type(each) is ast.Starred), len(node.args))
        passed = dict(zip(names, arguments[:count]))
        passed.update(zip((word.arg or "" for word in node.keywords), arguments[len(node.args) :]))
        objects = {name: value for name, value in passed.items() if _idioms.is_object(value)}
        if function.walked:
            function.mixed |= not function.borrowed <= set(objects)
        else:
            walk.walk_function(function, objects)
    walk.probes += function.reads_version
    if function.node.decorator_list and not function.receiver or type(function.node) is not ast.FunctionDef:
        return None
    return None if function.mixed else function.returns or None
