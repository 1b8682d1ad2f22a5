"""The code reads an attribute of Keras 2 that Keras 3 lacks, and that is private or is set at run time."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules.keras.lost_attributes import Owners, owners_by_name
from tfcompat._rules.platforms import KERAS_3
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.attributes import is_the_users, rules_by_member
from tfcompat.upgrade._checks.keras.surroundings import around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.values import Instance, only

_INTERNAL = "__internal__"


@functools.lru_cache(maxsize=None)
def _owners() -> dict[str, Owners]:
    """Without the names that have a rule of their own."""
    return {name: owners for name, owners in owners_by_name().items() if name not in rules_by_member()}


def _keras_class(thing: object, name: str) -> Ref | None:
    if type(thing) is Instance:
        return objects.extends(thing.of, name)
    if type(thing) is Ref and (thing.of_class or thing.kind("class")) and thing.inherits(name):
        return thing
    return None


def _has_other_finding(owner: Ref, name: str) -> bool:
    member = (owner if owner.of_class else owner.instance()).attr(name)
    return bool(member.absent & owner.mask(KERAS_3))


def _is_read(node: ast.Attribute, sight: uses.Sight) -> bool:
    return type(node.ctx) is ast.Load or type(around(sight.source).parents[node]) is ast.AugAssign


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    sight = use.sight
    if type(node) is not ast.Attribute:
        return
    held = sight.value(node.value)
    if node.attr == _INTERNAL:
        if getattr(only(held), "canonical", "") == "tf.keras":
            yield found("keras-internal", node, only(held))
        return
    lost, kept = _owners()[node.attr]
    things = (thing for _, thing in held or () if not any(_keras_class(thing, name) for name in kept))
    classes = (_keras_class(thing, name) for thing in things for name in lost)
    owner = next(filter(None, classes), None)
    if owner and _is_read(node, sight) and not _has_other_finding(owner, node.attr):
        problem = found(
            "keras-private-attribute" if node.attr.startswith("_") else "keras-lost-attribute",
            node,
            owner,
            what=f"`{owner.shown}` has no `{node.attr}`",
            certain=False,  # A subclass may set it.
            holds=lambda: not is_the_users(node, sight),
        )
        problem.cause = node.attr
        yield problem


CHECK = behaviour_check(
    "keras-private-attribute keras-lost-attribute keras-internal",
    {uses.Watched: _judge},
    watched=lambda: [*_owners(), _INTERNAL],
)
