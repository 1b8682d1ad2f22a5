"""Walks what binds or unbinds a name, an attribute or an item."""

from __future__ import annotations

import ast
from typing import Any

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._api.releases import ANY_RELEASE
from tfcompat.upgrade._resolve import data, objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.facts import ANY_MEMBER
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import (
    Data,
    Fact,
    Foreign,
    Instance,
    Items,
    Keywords,
    Value,
    merge,
    only,
    perhaps,
    restrict,
)
from tfcompat.upgrade._resolve.walk.annotations import annotation
from tfcompat.upgrade._resolve.walk.calls.idioms import GIVE_MODULES, modules_given, set_variable
from tfcompat.upgrade._resolve.walk.conditions import stored
from tfcompat.upgrade._resolve.walk.flow import (
    NEVER_CAUGHT,
)
from tfcompat.upgrade._resolve.walk.state import Walk


def visit_assign(walk: Walk, node: ast.Assign) -> None:
    first: Any = node.targets[0]
    source: Any = node.value
    if type(first) is ast.Tuple is type(source) and len(first.elts) == len(source.elts):
        values = [stored(walk, item, "") for item in source.elts]
        for target, value, item in zip(first.elts, values, source.elts):
            assign(walk, target, value, item)
        for target in node.targets[1:]:
            assign(walk, target, None)
        return
    value = stored(walk, source, first.id if type(first) is ast.Name else getattr(first, "attr", ""))
    if type(source) is ast.Call and last_name(source.func) in GIVE_MODULES:
        value = modules_given(walk, source) or value
    if (
        type(first) is ast.Name
        and walk.flow.scope.names.get(first.id)
        and _stays_logs(walk, first.id, source)
    ):
        return
    for target in node.targets:
        assign(walk, target, value, source)


def _stays_logs(walk: Walk, name: str, source: ast.expr) -> bool:
    """As in ``logs = logs or {}``. Keras always passes a callback its logs."""
    before = walk.flow.scope.names.get(name)
    if not before or type(before[0][1]) is not Data or before[0][1].kind != data.LOGS:
        return False
    names = {last_name(node) for node in ast.walk(source)}
    has_keys = any(type(node) is ast.Constant and node.value is not None for node in ast.walk(source))
    return names <= {"", name, "dict", "copy"} and not has_keys


def visit_annotated_assign(walk: Walk, node: ast.AnnAssign) -> None:
    declared = annotation(
        walk, node.annotation, evaluated=walk.flow.function is None or walk.flow.scope.is_class
    )
    if node.value is not None:
        assign(
            walk,
            node.target,
            stored(walk, node.value, getattr(node.target, "id", "")) or declared,
            node.value,
        )
    elif declared and walk.flow.scope.is_class and type(node.target) is ast.Name:  # A dataclass's field.
        walk.bind(node.target.id, declared)


def visit_augmented_assign(walk: Walk, node: ast.AugAssign) -> None:
    result = data.combined(walk.expression(node.target), node.op, walk.expression(node.value))
    if type(node.target) is ast.Name:
        walk.bind(node.target.id, result)


def visit_named(walk: Walk, node: Any) -> Value:
    value = stored(walk, node.value, node.target.id)
    walk.bind(node.target.id, value)
    return value


def assign(walk: Walk, target: Any, value: Value, written: ast.expr | None = None) -> None:
    """``written`` is the expression that has this value, where the code shows one."""
    kind = type(target)
    if kind is ast.Name:
        if value and type(value[0][1]) is Ref and value[0][1].kind("module"):
            walk.imports.note_module(target.id)
        walk.bind(target.id, value)
    elif kind is ast.Attribute:
        owner = walk.expression(target.value)
        if owner:
            _assign_attribute(walk, target, owner, value, written)
        elif getattr(target.value, "id", "") == "self":
            walk.facts.assigned.add(target.attr)
        if target.attr in walk.judge.watched:
            walk.watch(target)
    elif kind is ast.Subscript:
        _assign_item(walk, target, walk.expression(target.value), value, written)
        walk.expression(target.slice)
    elif kind is ast.Starred:
        assign(walk, target.value, None)
    else:
        fact = only(value)
        is_unpacked = type(fact) is Items and not any(type(item) is ast.Starred for item in target.elts)
        # A layer may have several inputs and outputs.
        is_symbolic = data.may_be_symbolic(value)
        is_unpacked |= is_symbolic or type(fact) is Data and fact.kind == data.SHAPE
        if is_symbolic and written:
            walk.watch(target)
        for index, item in enumerate(target.elts):
            if type(fact) is Fact:
                assign(walk, item, ((walk.flow.live, _item_of(fact, index)),))
            else:
                assign(walk, item, data.item_of(value, index) if is_unpacked else None)


def _assign_attribute(
    walk: Walk, target: ast.Attribute, owners: Value, value: Value, written: ast.expr | None
) -> None:
    name = target.attr
    for releases, owner in owners or ():
        if type(owner) is Instance:
            if owner.of.home is not walk.home or owner.of.is_finished:
                continue
            walk.rebinding.note_binding(None, name, value, walk.flow)
            attributes = owner.of.attributes
            before = restrict(attributes.get(name, ()), ANY_RELEASE)
            attributes[name] = merge(before, restrict(value, walk.flow.live))
            walk.report(
                uses.OwnAssignment(target, owner.of, value, written, walk.flow.function), NEVER_CAUGHT
            )
        elif type(owner) is Foreign or type(owner) is Ref and not owner.on_instance:
            walk.facts.patched.add(f"{owner.path}.{name}")
        elif type(owner) is Ref and walk.report(
            uses.ApiAssignment(target, owner, releases, value, written), NEVER_CAUGHT
        ):
            return
    walk.facts.assigned.add(name)


def _assign_item(
    walk: Walk, target: ast.Subscript, owner: Value, value: Value, written: ast.expr | None
) -> None:
    thing = only(owner)
    if type(thing) is Keywords:
        key = literal(target.slice)
        thing.complete &= type(key) is str
        thing.names |= {key} if type(key) is str else set()
        thing.values = {name: held for name, held in thing.values.items() if type(key) is str and name != key}
        if objects.possible_symbolic([value]) and type(key) is str:
            thing.values[key] = perhaps(value)  # A branch may have stored it.
        elif type(key) is not str:
            thing.others = perhaps(value) if objects.possible_symbolic([value]) else None
    elif type(thing) is Items:
        thing.each, thing.in_order = data.any_of([thing.each, None]), None
    elif thing == Foreign("sys.modules"):
        path = literal(target.slice)
        if type(path) is str and path.partition(".")[0] in walk.catalog.api.roots:
            walk.facts.patched.add(path + ANY_MEMBER)
    elif thing == Foreign("os.environ"):
        set_variable(walk, target.slice, written)


def _item_of(fact: Fact, index: int) -> Fact:
    sequences = fact.by_release.items()
    return Fact(
        {bit: each[index] for bit, each in sequences if isinstance(each, (list, tuple)) and index < len(each)}
    )


def visit_delete(walk: Walk, node: ast.Delete) -> None:
    for target in node.targets:
        if type(target) is ast.Name:
            walk.bind(target.id, None)
        else:
            walk.children(target)


def visit_global(walk: Walk, node: ast.Global | ast.Nonlocal) -> None:
    for name in node.names:
        parent = walk.flow.scope.parent
        outer = parent and (walk.module_scope if type(node) is ast.Global else parent.holder(name))
        if outer is not None:
            walk.flow.scope.outward[name] = outer
