"""Resolves bare and dotted names."""

from __future__ import annotations

import ast
import builtins
from typing import Any

from tfcompat.upgrade._api.catalog import VERSION_ATTRIBUTES, Ref, is_under
from tfcompat.upgrade._api.releases import NO_RELEASE, ReleaseSet
from tfcompat.upgrade._resolve import data, guards, objects, uses
from tfcompat.upgrade._resolve.places import Chain
from tfcompat.upgrade._resolve.values import (
    NONE,
    Class,
    Data,
    Deferred,
    Fact,
    Foreign,
    Function,
    Instance,
    Items,
    Keywords,
    Module,
    Scope,
    Starred,
    Symbolic,
    Value,
    merge,
    only,
    perhaps,
    restrict,
    settled,
    unshared,
)
from tfcompat.upgrade._resolve.walk import guesses
from tfcompat.upgrade._resolve.walk.definitions import walk_function
from tfcompat.upgrade._resolve.walk.flow import (
    ATTRIBUTE_ERROR,
    NEVER_CAUGHT,
)
from tfcompat.upgrade._resolve.walk.state import Alternatives, Walk

_DICT_READERS = frozenset({"get", "items", "keys", "values", "copy"})
_PROPERTIES = frozenset({"property", "cached_property"})
# Reading one of these has an effect, or may have.
_ACTIVE = frozenset({Deferred, Fact, Foreign, Function, Ref, Starred})


def visit_name(walk: Walk, node: ast.Name) -> Value:
    scope: Scope | None = walk.flow.scope
    name = node.id
    while scope is not None:
        if name in scope.names:
            value = scope.names[name]
            if not value:
                return None
            kind = type(value[0][1])
            if kind is Deferred:
                value = scope.names[name] = settled(value)
            elif len(value) == 1 and (kind not in _ACTIVE or kind is Ref and value[0][1].is_plain):
                return value
            return _load(walk, node, value)
        scope = scope.parent
    return None


def _load(walk: Walk, node: ast.expr, value: Value) -> Value:
    for releases, thing in value or ():
        kind = type(thing)
        if kind is Function:
            refer(walk, thing)
        elif kind is Deferred:
            return _load(walk, node, settled(value))
        elif kind is Fact or (kind is Foreign and guards.reads_version(thing.path)):
            walk.probes += 1
        elif kind is Starred:
            return _load_starred(walk, node, thing, releases)
        elif kind is Ref and thing.name in VERSION_ATTRIBUTES:
            walk.probes += 1
    return value


def refer(walk: Walk, function: Function) -> None:
    flow = walk.flow
    if function.home is not None:
        return
    # A handler around the whole program reports a failure; it does not expect one.
    expected = flow.catchers and function.node.name != "main" and any(each.expects for each in flow.catchers)
    sure = NO_RELEASE if expected else flow.sure
    function.references.append((flow.function, flow.live, sure))


def _load_starred(walk: Walk, node: ast.expr, starred: Starred, releases: ReleaseSet) -> Value:
    found: list[tuple[ReleaseSet, Any]] = []
    ref = starred.module.import_from(starred.name)
    below: Value = ((releases, starred),)
    rest = releases
    while below and type(below[0][1]) is Starred:
        layer = below[0][1]
        member = layer.module.import_from(layer.name)
        exported = layer.exported | layer.module.absent | ~(member.present | member.absent)
        found.append((rest & exported, member))
        rest -= exported
        below = layer.shadowed
    if below == () and rest and type(node) is ast.Name and not hasattr(builtins, node.id):
        walk.report(
            uses.UnboundName(node, ref, rest, walk.imports.has_foreign_star), frozenset({"NameError"})
        )
    return merge(tuple(each for each in found if each[0]), restrict(settled(below), rest))


def visit_attribute(walk: Walk, node: ast.Attribute) -> Value:
    value, chains = dotted(walk, node)
    for releases, chain in chains or ():
        walk.facts.mentioned.update(chain.refs[-2:])
        walk.report(uses.Mention(chain, releases, walk.sight()), NEVER_CAUGHT)
    return value


def dotted(walk: Walk, node: ast.Attribute) -> tuple[Value, list[tuple[ReleaseSet, Chain]] | None]:
    """The value of ``a.b.c``, and the API names that it spells, unless they are all plain."""
    base: Any = node.value
    steps, watched = [node], walk.judge.watched
    is_watched = node.attr in watched
    while type(base) is ast.Attribute:
        steps.append(base)
        is_watched = is_watched or base.attr in watched
        base = base.value
    steps.reverse()
    if is_watched or walk.guesses:
        return _watched_or_guessed(walk, base, steps)
    value = walk.expression(base)
    return _through(walk, value, base, steps) if value else (None, None)


def _watched_or_guessed(
    walk: Walk, base: ast.expr, steps: list[ast.Attribute]
) -> tuple[Value, list[tuple[ReleaseSet, Chain]] | None]:
    watched, count = walk.judge.watched, len(walk.facts.effects)
    value = walk.expression(base)
    if (not value or type(value[0][1]) is Data) and (walk.imports.has_api or walk.guesses):
        if steps[0].attr in watched or steps[-1].attr in watched:
            walk.report(uses.UnknownAttribute(steps[::-1], walk.catalog), ATTRIBUTE_ERROR)
    found = _through(walk, value, base, steps) if value else (None, None)
    if walk.guesses and not any(found) and len(walk.facts.effects) == count:
        found = _guessed(walk, steps)
    for step in steps:
        if step.attr in watched:
            walk.watch(step)
    return found


def _guessed(walk: Walk, steps: list[ast.Attribute]) -> tuple[Value, list[tuple[ReleaseSet, Chain]] | None]:
    guess = guesses.receiver_in(walk, steps)
    if guess is None:
        return None, None
    index, receiver = guess
    chains: list[tuple[ReleaseSet, Chain]] = []
    found: Alternatives = []
    value = perhaps(((walk.flow.live, receiver),))
    result = _follow(walk, value, [steps[index].value, *steps[index:]], chains, found)
    walk.keep_alternatives(found, ATTRIBUTE_ERROR)
    if result:
        walk.facts.values[steps[-1]] = result
    return result, chains


def _through(
    walk: Walk, value: Value, base: ast.expr, steps: list[ast.Attribute]
) -> tuple[Value, list[tuple[ReleaseSet, Chain]] | None]:
    """As ``dotted``, given the value of the name's first part."""
    assert value
    facts = walk.facts
    releases, thing = value[0]
    if type(thing) is Ref and len(value) == 1 and not walk.flow.catchers:
        for step in steps:
            thing = thing.attr(step.attr)
        if thing.is_plain and not (facts.patched and is_under(thing.path, *facts.patched)):
            value = facts.values[steps[-1]] = ((releases, thing),)
            return value, None
    chains: list[tuple[ReleaseSet, Chain]] = []
    found: Alternatives = []
    value = _follow(walk, value, [base, *steps], chains, found)
    for _, effects in found:
        if effects:
            walk.keep_alternatives(found, ATTRIBUTE_ERROR)
            break
    if value:
        facts.values[steps[-1]] = value
    return value, chains


def _follow(
    walk: Walk,
    value: Value,
    nodes: list[Any],
    chains: list[tuple[ReleaseSet, Chain]],
    found: Alternatives,
) -> Value:
    """Take each alternative of the value of ``nodes[0]`` through the attributes after it."""
    results = []
    thing: Any
    if value:
        walk.facts.values[nodes[0]] = value
    for releases, thing in value or ((walk.flow.live, None),):
        kind = type(thing)
        result: Value = None
        if thing is NONE or releases is not walk.flow.live and not releases & walk.flow.live:
            continue
        if kind is Ref:
            result = _follow_api(walk, thing, releases, nodes, chains, found)
        elif kind is Instance or kind is Class:
            member, is_api = _member(walk, thing, nodes[1].attr)
            member = restrict(member, releases)
            if is_api or len(nodes) > 2:
                result = _follow(walk, member, nodes if is_api else nodes[1:], chains, found)
                walk.facts.values[nodes[0]] = value
            else:
                result = _load(walk, nodes[1], member)
                found.append((releases, []))
        elif isinstance(thing, Module):
            member = restrict(walk.received(thing.member(nodes[1].attr)), releases)
            result = _load(walk, nodes[1], member)
            if len(nodes) > 2:
                result = _follow(walk, result, nodes[1:], chains, found)
            else:
                found.append((releases, []))
        elif kind is Data or kind is Symbolic:
            if only(value) is thing:
                walk.facts.data[nodes[0]] = thing
            found.append((releases, walk.judge.effects_of(uses.DataAttribute(nodes[1], thing, walk.sight()))))
            result = _go_on(walk, data.attribute_of(thing, nodes[1].attr), releases, nodes[1:], chains)
        else:
            found.append((releases, []))
            if kind is Items and nodes[1].attr not in ("index", "count", "copy", "append", "extend", "pop"):
                thing.each, thing.in_order = data.any_of([thing.each, None]), None
            elif kind is Foreign:
                path = ".".join([thing.path, *[node.attr for node in nodes[1:]]])
                walk.probes += guards.reads_version(path)
                result = ((releases, Foreign(path)),)
                if only(value) is thing:
                    walk.report_foreign(
                        uses.ForeignName(nodes, thing.path, path, walk.sight()), ATTRIBUTE_ERROR
                    )
            elif kind is Keywords and nodes[1].attr not in _DICT_READERS:
                thing.complete, thing.values, thing.others = False, {}, None
                if nodes[1].attr in ("pop", "clear"):
                    thing.names = set()
        if result is None and value is not None and len(value) == 1:
            return None
        results.append(restrict(result, releases))
    if len(results) == 1 and len(results[0]) == 1:
        return results[0] if results[0][0][1] is not None else None
    return merge(*results)


def _go_on(
    walk: Walk, thing: object, releases: ReleaseSet, nodes: list[Any], chains: list[tuple[ReleaseSet, Chain]]
) -> Value:
    """The value at the end of a dotted name, given what the part up to ``nodes[0]`` is."""
    value = None if thing is None else ((releases, thing),)
    if value is None or len(nodes) == 1:
        return value
    found: Alternatives = []
    result = _follow(walk, value, nodes, chains, found)
    walk.keep_alternatives(found, ATTRIBUTE_ERROR)
    return result


def _member(walk: Walk, owner: Instance | Class, name: str) -> tuple[Value, bool]:
    cls, skip = owner if isinstance(owner, Instance) else (owner, 0)
    if not skip and owner is not cls:
        for each in cls.ancestry():
            if each.home is not None and each.home.assigns(each, name):
                is_ours = name in walk.facts.assigned and walk.home is None
                return None if is_ours else walk.received(unshared(each.attributes.get(name))), False
            if name in each.attributes:
                return each.attributes[name], False
            if name in each.members:
                break
    member, is_api = objects.api_base(cls, name, skip)
    if not is_api and member and name not in cls.members or cls.home is not None:
        member = walk.received(unshared(member))
    if is_api and owner is not cls:
        return tuple((releases, ref.instance()) for releases, ref in member or ()), True
    if is_api and not any(ref.attr(name).present for _, ref in member or ()):
        return None, False  # Set on the subclass by code that is not in sight.
    function = only(member)
    if type(function) is Function and function.node.decorator_list and function.receiver == "instance":
        refer(walk, function)
        if owner is cls or not function.is_decorated_only_with(_PROPERTIES):
            return None, False  # Perhaps a property of another kind.
        if function.home is not None:
            return walk.received(unshared(function.home.call(function, {}).returns)) or None, False
        if not function.walked:
            walk_function(walk, function, {})
        return function.returns or None, False
    return member, is_api


def _follow_api(
    walk: Walk,
    ref: Ref,
    releases: ReleaseSet,
    nodes: list[Any],
    chains: list[tuple[ReleaseSet, Chain]],
    found: Alternatives,
) -> Value:
    flow = walk.flow
    refs = [ref]
    contents = None
    for index in range(1, len(nodes)):
        ref = ref.attr(nodes[index].attr)
        if walk.facts.patched and ref.path in walk.facts.patched:
            found.append((releases, []))
            return None
        refs.append(ref)
        walk.probes += ref.name in VERSION_ATTRIBUTES
        held = objects.held_by(ref) if ref.on_instance else None
        if held is not None:
            return (
                _follow(walk, ((releases, held),), nodes[index:], chains, found)
                if index + 1 < len(nodes)
                else ((releases, held),)
            )
        contents = data.held_by(ref) if ref.on_instance else None
        if contents is not None:
            break
    chain = Chain(nodes[: len(refs)], refs)
    chains.append((releases, chain))
    if flow.catchers:
        flow.note_use(ref, releases)
    if refs[0].absent and refs[0].absent & flow.live:
        walk.facts.through.setdefault(refs[0], []).append((ref, None))
    if ref.absent or not walk.catalog.is_tensorflow:
        walk.facts.has_guarded_gaps |= bool(ref.absent - flow.live)
        use = uses.DottedName(chain, releases & flow.live, walk.imports.broken)
        found.append((releases, walk.judge.effects_of(use)))
    else:
        found.append((releases, ()))
    if contents is not None:
        return _go_on(walk, contents, releases, nodes[len(refs) - 1 :], chains)
    return ((releases, ref),)
