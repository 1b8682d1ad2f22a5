"""A layer of the user's own is given a new part after it was built, when Keras 3 has locked it."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import (
    around,
    class_made,
    enclosing_class,
    inside,
    is_self,
    start_of,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found
from tfcompat.upgrade._resolve import data, objects, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Class, Function, Instance, Items, only

_BUILDS = ("build", "fit", "evaluate", "predict", "train_on_batch")
_MAKE_PARTS = ("__init__", "build")
_TRACKED = (usage.LAYER, data.METRIC)


def _is_new_part(node: Any, sight: uses.Sight) -> bool:
    if type(node) in (ast.List, ast.ListComp):
        return any(
            _is_new_part(each, sight) for each in getattr(node, "elts", None) or [getattr(node, "elt", None)]
        )
    return any(class_made(sight, node, name) for name in _TRACKED)


def _adds_part(attribute: ast.Attribute, sight: uses.Sight) -> bool:
    """Whether this attribute of a layer is assigned a part, is appended one, or is the method for weights."""
    code = around(sight.source)
    if type(attribute.ctx) is ast.Store:
        return _is_new_part(code.assigned(attribute), sight)
    reader = code.parents[attribute]
    call = code.call_of(reader) if last_name(reader) in ("append", "extend", "insert") else None
    if call and call.args:
        return _is_new_part(call.args[-1], sight)
    return attribute.attr == usage.MAKES_WEIGHT


def _calls_adder(attribute: ast.Attribute, cls: Class, sight: uses.Sight) -> bool:
    method = cls.method(attribute.attr) if attribute.attr not in ("build", "call") else None
    if method is None or method.home is not None:
        return False
    of_self = (each for each in inside(method.node) if type(each) is ast.Attribute and is_self(each.value))
    return any(_adds_part(each, sight) for each in of_self)


def _judge_later_uses(built: Any, layer: object, sight: uses.Sight) -> Iterator[Problem]:
    """``built`` is the variable, in the place where its layer is built."""
    if type(layer) is not Instance or not layer.of.method("call") or is_self(built):
        return
    base, code = objects.extends(layer.of, usage.LAYER), around(sight.source)
    writes = code.writes(built)
    if base is None or base.inherits(usage.SEQUENTIAL) or len(writes) != 1 or writes[0] in sight.facts.judged:
        return
    sight.facts.judged.add(writes[0])
    for read in code.reads(built):
        attribute = code.parents[read]
        is_later = start_of(read) > start_of(built)
        if is_later and type(attribute) is ast.Attribute and code.scope(read) is code.scope(built):
            if _adds_part(attribute, sight) or _calls_adder(attribute, layer.of, sight):
                yield found("state-after-build", attribute, base, certain=False)


@functools.lru_cache(maxsize=4)
def reached_from(cls: Class, *names: str) -> frozenset[Function]:
    """These methods, and those of this file that they call on ``self``."""
    reached: set[Function] = set()
    pending = list(names)
    while pending:
        method = cls.method(pending.pop())
        if method is not None and method.home is None and method not in reached:
            reached.add(method)
            callees = (getattr(each, "func", None) for each in inside(method.node))
            pending += (each.attr for each in callees if type(each) is ast.Attribute and is_self(each.value))
    return frozenset(reached)


def _runs_only_in_call(method: Function | None) -> bool:
    """A helper that the constructor or ``build`` has run may find nothing left to do."""
    if method is None or method.owner is None or method.node.name in _MAKE_PARTS:
        return False
    if method.node.name == "call":
        return True
    cls = method.owner
    return method in reached_from(cls, "call") and method not in reached_from(cls, *_MAKE_PARTS, "__call__")


def _judge_assignment(use: uses.OwnAssignment) -> Iterator[Problem]:
    layer, held = objects.extends(use.cls, usage.LAYER), only(use.value)
    held = only(held.each) if type(held) is Items else held
    if layer and type(held) in (Ref, Instance) and objects.layer_base(held) and type(use.written) is ast.Call:
        if _runs_only_in_call(use.function):
            yield _in_call(use.target, layer, use.function)


def _in_call(node: ast.expr, layer: Ref, method: Function | None) -> Problem:
    problem = found("state-in-call", node, layer, certain=False)
    problem.cause = method if method and method.node.name != "call" else None  # A helper is moved whole.
    return problem


def _judge_method_call(use: uses.ApiCall) -> Iterator[Problem]:
    receiver = getattr(use.call.node.func, "value", None)
    if use.call.ref.name == usage.MAKES_WEIGHT:
        layer = enclosing_class(use.function)
        if layer and is_self(receiver) and _runs_only_in_call(use.function):
            yield _in_call(use.call.node, layer, use.function)
    elif receiver:
        yield from _judge_later_uses(receiver, only(use.sight.value(receiver)), use.sight)


CHECK = behaviour_check(
    "state-after-build state-in-call",
    {
        uses.OwnAssignment: _judge_assignment,
        uses.LayerCall: lambda use: _judge_later_uses(use.node.func, use.layer, use.sight),
        uses.ApiCall: _judge_method_call,
    },
    calls=[*_BUILDS, usage.MAKES_WEIGHT],
)
