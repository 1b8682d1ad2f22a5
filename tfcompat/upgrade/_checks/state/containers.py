"""A layer fills a list or a dict in a way that Keras 3 does not follow, so parts are lost or not trained."""

from __future__ import annotations

import ast
import collections
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    api_class,
    around,
    class_made,
    inside,
    is_self,
    start_of,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import EITHER, behaviour_check, found
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Class, Instance, Items, Value
from tfcompat.upgrade._source import pattern

_ADD = ("append", "extend", "insert", "update", "setdefault")
_OWN_LISTS = ("_layers", "_trainable_variables", "_non_trainable_variables")
_ITEM_OF_ATTRIBUTE = pattern(r"self\.\w+(?:\[.*\](?: *=[^=]|\.\w+\()|\.setdefault\()")
_SHARED_WITH_VARIABLE = pattern(r"(?m)self\.\w+ *= *(\w+) *(?:[=#;]|\r?$)|(\w+) *= *self\.\w+ *=")


def _is_list(node: Any) -> bool:
    node = node.left if type(node) is ast.BinOp else node
    return type(node) in (ast.List, ast.ListComp) or last_name(getattr(node, "func", None)) == "list"


def _is_container(node: Any) -> bool:
    is_dict = type(node) in (ast.Dict, ast.DictComp) or last_name(getattr(node, "func", None)) == "dict"
    return is_dict or _is_list(node)


def _added_to(container: ast.AST, code: Surroundings) -> Any:
    """What the code puts into the container at this place, if it does."""
    reader = code.parents[container]
    if type(reader) is ast.Subscript and reader.value is container and type(reader.ctx) is ast.Store:
        return code.assigned(reader)
    call = code.call_of(reader) if last_name(reader) in _ADD else None
    return call.args[-1] if call and call.args else None


def _is_layer(node: Any, sight: uses.Sight) -> bool:
    made = around(sight.source).latest(node) if type(node) is ast.Name else node
    return bool(api_class(sight, node) or class_made(sight, made))


def _late_fills(stored: list[ast.Name], code: Surroundings) -> Iterator[ast.expr]:
    """Where a variable's container is filled after it was stored in the layer at one of these places."""
    places, is_container, is_stored = set(stored), False, False
    for each in sorted([*code.writes(stored[0]), *code.reads(stored[0])], key=start_of):
        if type(getattr(each, "ctx", None)) is not ast.Load:
            is_container, is_stored = _is_container(code.assigned(each)), each in places
        elif each in places:
            is_stored = True
        elif is_container and is_stored and _added_to(each, code):
            is_container = False  # One finding is enough for it.
            yield each


def _untracked(reads: list[ast.Attribute], code: Surroundings) -> Iterator[Any]:
    """What these reads of one attribute put into its container, so that Keras 3 would not see a layer."""
    made = [code.assigned(each) for each in code.writes(reads[0])]
    is_list = bool(made) and all(map(_is_list, made))
    # It follows the inner containers only of a value that is assigned whole.
    has_late_container = any(_is_container(_added_to(each, code)) for each in code.reads(reads[0])) or any(
        last_name(getattr(each, "func", None)) == "defaultdict" for each in made
    )
    for read in reads:
        reader = code.parents[read]
        is_item = type(reader) is ast.Subscript and reader.value is read
        if last_name(reader) == "setdefault" or is_item and is_list and type(reader.ctx) is ast.Store:
            yield _added_to(read, code)
        elif is_item and has_late_container:
            yield _added_to(reader, code)


def _judge_containers(method: ast.AST, layer: Ref, sight: uses.Sight) -> Iterator[Problem]:
    code = around(sight.source)
    stored, reads = collections.defaultdict(list), collections.defaultdict(list)
    for node in inside(method):
        if type(node) is ast.Attribute and is_self(node.value):
            statement = code.parents[node]
            if type(node.ctx) is ast.Load:
                reads[node.attr].append(node)
            elif type(statement) is ast.Assign:
                for each in (*statement.targets, statement.value):
                    if type(each) is ast.Name:
                        stored[each.id].append(each)
    for places in stored.values():
        yield from (found("container-copied", each, layer, age=EITHER) for each in _late_fills(places, code))
    for item in (item for each in reads.values() for item in _untracked(each, code) if item):
        yield found(
            "untracked-item", item, layer, age=EITHER, holds=functools.partial(_is_layer, item, sight)
        )


def _may_fill_unseen(text: str) -> bool:
    """The text spares most files a pass over their syntax."""
    variables = {first or second for first, second in _SHARED_WITH_VARIABLE.findall(text)}
    uses_of_items = (name + ending for name in variables for ending in ("[", *(f".{each}(" for each in _ADD)))
    return bool(_ITEM_OF_ATTRIBUTE.search(text)) or any(each in text for each in uses_of_items)


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    method, source = use.function.node, use.sight.source
    layer = objects.extends(use.cls, usage.LAYER) if method.name != "call" else None
    if layer and _may_fill_unseen(source.text(method)):
        yield from _judge_containers(method, layer, use.sight)


def _holds_layer(value: Value) -> bool:
    return any(
        _holds_layer(thing.each) if type(thing) is Items else objects.layer_base(thing)
        for _, thing in value or ()
        if type(thing) in (Items, Ref, Instance)
    )


def _has_other_parts(cls: Class, name: str) -> bool:
    attributes = (pair for each in cls.ancestry() for pair in each.attributes.items())
    return name != "_layers" or any(other != name and _holds_layer(value) for other, value in attributes)


def _judge_own_list(use: uses.OwnAssignment) -> Iterator[Problem]:
    name = use.target.attr
    layer = objects.extends(use.cls, usage.LAYER) if name in _OWN_LISTS else None
    if layer:
        yield found(
            "own-list-replaced", use.target, layer, age=EITHER, holds=lambda: _has_other_parts(use.cls, name)
        )


CHECK = behaviour_check(
    "container-copied untracked-item own-list-replaced",
    {uses.Method: _judge_method, uses.OwnAssignment: _judge_own_list},
)
