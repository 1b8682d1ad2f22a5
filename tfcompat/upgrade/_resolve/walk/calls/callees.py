"""Walks a call: finds what is called, reports it, and works out what it returns."""

from __future__ import annotations

import ast
from typing import Any, Sequence

from tfcompat._rules import usage
from tfcompat._rules.tensorflow import graph_mode
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._api.releases import ReleaseSet
from tfcompat.upgrade._resolve import data, guards, objects, uses
from tfcompat.upgrade._resolve.arguments import Call, held_by_node
from tfcompat.upgrade._resolve.effects import Effect
from tfcompat.upgrade._resolve.facts import ANY_MEMBER, MethodCall
from tfcompat.upgrade._resolve.places import Chain
from tfcompat.upgrade._resolve.relaying import relayed
from tfcompat.upgrade._resolve.values import (
    NONE,
    Class,
    Data,
    Foreign,
    Function,
    Instance,
    Keywords,
    Lambda,
    Prepared,
    Value,
    merge,
    only,
    perhaps,
    restrict,
)
from tfcompat.upgrade._resolve.walk import guesses
from tfcompat.upgrade._resolve.walk.calls import idioms, own_functions
from tfcompat.upgrade._resolve.walk.flow import (
    ANY_ERROR,
    CALL_ERRORS,
    NEVER_CAUGHT,
)
from tfcompat.upgrade._resolve.walk.names import dotted, refer
from tfcompat.upgrade._resolve.walk.state import Alternatives, Walk

_EAGER_SWITCHES = graph_mode.TURNS_EAGER_OFF + graph_mode.TURNS_EAGER_ON
_UPDATES_MODULE = ".__dict__.update"
_WRAPS_OP = "tfcompat.shims.keras_2.op"
_MAKES_WEIGHT = "tfcompat.shims.keras_2.variable"
_WRAPPED_OP = Foreign(f"{_WRAPS_OP}()")


def visit_call(walk: Walk, node: ast.Call) -> Value:
    func, flow, kept = node.func, walk.flow, walk.facts.effects
    count = len(kept)
    callee, chains = dotted(walk, func) if type(func) is ast.Attribute else (walk.expression(func), None)
    named, words = len(kept), node.keywords
    arguments = walk.expressions([*node.args, *[word.value for word in words]] if words else node.args)
    has_values = any(arguments)
    if has_values:
        _note_passed_functions(walk, node, callee, arguments)
    if not callee:
        return _call_unknown(walk, node, arguments)

    results = []
    found: Alternatives = []
    for releases, thing in callee:
        if thing is NONE or releases is not flow.live and not releases & flow.live:
            continue
        if type(thing) is Ref:
            is_simple = not (flow.catchers or has_values and _has_keras_data(arguments))
            form = _form(node) if is_simple and (thing.is_plain or not thing.is_of_keras()) else None
            is_harmless = form in thing.harmless_calls
            if thing.is_plain and len(callee) == 1:
                if is_harmless or form and walk.home and not objects.makes_symbolic(thing):
                    return objects.result_of(thing, releases)
            call = _api_call(walk, node, thing, _chain_to(func, thing, chains))
            for effect in kept[count:named]:
                if effect.node is func and effect.name is not None:
                    effect.call = call
            if has_values:
                call.held = held_by_node(node, arguments)
            effects = () if is_harmless else _judged(walk, thing, call, arguments)
            if form and not (effects or is_harmless or walk.home):
                if call.ref is thing and _depends_on_form_alone(walk, call):
                    thing.harmless_calls.add(form)
            result, effects = _call_api(walk, call, effects, arguments, releases)
        else:
            result, effects = _call_other(walk, thing, node, arguments, releases)
        if len(callee) == 1 and not effects:
            return result and (restrict(result, releases) or None)
        found.append((releases, effects))
        results.append(restrict(result, releases))
    walk.keep_alternatives(found, CALL_ERRORS)
    return merge(*results)


def _note_passed_functions(walk: Walk, node: ast.Call, callee: Value, arguments: list[Value]) -> None:
    for index, value in enumerate(arguments):
        ref = value[0][1] if value and len(value) == 1 else None
        if type(ref) is Ref and not ref.on_instance and ref.kind("function"):
            # A partial that has more than its first argument is judged as a call.
            if only(callee) != Foreign("functools.partial") or len(arguments) <= 2 and not node.keywords:
                chain = _chain_to([*node.args, *(word.value for word in node.keywords)][index], ref, None)
                if chain is not None:
                    walk.report(uses.PassedFunction(chain), NEVER_CAUGHT)


def _has_keras_data(arguments: list[Value]) -> bool:
    for value in arguments:
        for each in data.inside(value) if value else ():
            if type(each) is not Data or each.kind != data.TENSOR:
                return True
    return False


def _call_layer(
    walk: Walk, layer: Ref | Instance, node: ast.Call, arguments: list[Value]
) -> Sequence[Effect]:
    base = objects.layer_base(layer)
    if base is None:
        return ()
    symbolic = only(objects.first_symbolic(arguments))
    held = held_by_node(node, arguments)
    return walk.judge.effects_of(
        uses.LayerCall(node, layer, base, held, symbolic, walk.flow.function, walk.sight())
    )


def _is_in_keras_class(function: Function | None) -> bool:
    return function is not None and function.owner is not None and function.owner.extends_keras


def _call_unknown(walk: Walk, node: ast.Call, arguments: list[Value]) -> Value:
    func, scope, function = node.func, walk.flow.scope, walk.flow.function
    if type(func) is ast.Name and scope.holder(func.id) is None:
        if func.id in walk.judge.watched:
            walk.watch(node)
        return idioms.call_builtin(walk, func.id, node, arguments) if func.id in idioms.BUILTINS else None
    if _is_in_keras_class(function):
        walk.watch(node)
    if type(func) is not ast.Attribute:
        return guesses.unknown_layer_output(walk, node, arguments)
    if func.attr in ("append", "extend", "pop"):
        return idioms.change_list(func.attr, walk.facts.values.get(func.value), arguments)
    if func.attr in ("get", "values", "items") and type(only(walk.facts.values.get(func.value))) is Keywords:
        return idioms.read_dict(walk, func, node, arguments)
    if func.value in walk.facts.data:
        walk.report(uses.DataCall(node, func, walk.facts.data[func.value], walk.sight()), ANY_ERROR)
    if func.attr in walk.judge.watched and walk.imports.has_api:
        walk.report(uses.UnknownCall(node, func, scope, walk.catalog), ANY_ERROR)
    return None


def _judged(walk: Walk, callee: Ref, call: Call, arguments: list[Value]) -> Sequence[Effect]:
    flow = walk.flow
    is_alias = callee in walk.facts.mentioned and (call.chain is None or len(call.chain.refs) == 1)
    symbolic = objects.first_symbolic(arguments)
    possible = None if symbolic else only(objects.possible_symbolic(arguments))
    alias_of, in_function = callee if is_alias else None, flow.function is not None
    return walk.judge.effects_of(
        uses.ApiCall(call, alias_of, only(symbolic), in_function, flow.in_graph, walk.sight(), possible)
    )


def _call_api(
    walk: Walk, call: Call, effects: Sequence[Effect], arguments: list[Value], releases: ReleaseSet
) -> tuple[Value, Sequence[Effect]]:
    """What a call that has been judged returns, and all its effects."""
    ref, node, facts, function = call.ref, call.node, walk.facts, walk.flow.function
    if ref.of_class:
        effects = [*effects, *_call_layer(walk, ref, node, arguments)]
    elif ref.on_instance and type(node.func) is ast.Attribute:
        facts.method_calls.append(MethodCall(node, node.func.value, ref, function))
        if not ref.present and _is_in_keras_class(function):
            walk.watch(node)
    if call.forwards:
        return None, effects
    if ref.path.endswith(_UPDATES_MODULE) and not ref.on_instance:
        facts.patched.add(ref.path[: -len(_UPDATES_MODULE)] + ANY_MEMBER)
    if ref.name in _EAGER_SWITCHES and walk.catalog.is_tensorflow:
        facts.switches.disables_eager |= ref.name in graph_mode.TURNS_EAGER_OFF
        facts.switches.enables_eager |= ref.name in graph_mode.TURNS_EAGER_ON
    if objects.makes_symbolic(ref):
        return ((releases, data.symbolic(ref)),), effects
    if call.held and not ref.kind("class"):
        symbolic = objects.first_symbolic(arguments)
        tensor = symbolic or perhaps(objects.possible_symbolic(arguments))
        if tensor and objects.keeps_symbolic(ref):
            return tensor, effects
        if symbolic:
            return None, effects
    for effect in effects:
        if effect.leaves_no_result:
            releases -= effect.fails
    return objects.result_of(ref, releases), effects


def _call_other(
    walk: Walk, callee: object, node: ast.Call, arguments: list[Value], releases: ReleaseSet
) -> tuple[Value, Sequence[Effect]]:
    """A call of something that is not in the API, though its arguments may get there."""
    result: Value = None
    call = None
    if type(callee) is Function:
        result = own_functions.call(walk, callee, node, arguments)
    elif type(callee) is Class:
        base, is_api = objects.api_base(callee, "__init__")
        if type(only(base)) is Function:
            refer(walk, only(base))
            own_functions.construct(walk, only(base), node, arguments)
        if is_api and callee.is_plain and type(only(base)) is Ref:
            call = Call(node, only(base), None, walk.flow.scope)
        result = ((releases, callee.instance),)
        if not is_api and node.keywords and callee.extends_api:
            return result, _relay(walk, callee, node)
    elif type(callee) is Instance:
        if objects.layer_base(callee):
            result = objects.first_symbolic(arguments) or perhaps(objects.possible_symbolic(arguments))
        else:
            method = callee.of.method("__call__")
            result = own_functions.call(walk, method, node, arguments) if method and not callee.skip else None
        effects = walk.judge.effects_of(uses.Watched(node, walk.sight()))
        return result, [*effects, *_call_layer(walk, callee, node, arguments)]
    elif type(callee) is Lambda:
        result = own_functions.call_lambda(walk, callee, node, arguments)
    elif type(callee) is Prepared:
        if not node.args:  # Where positionals land is not known here.
            call = Call(node, callee.ref, None, walk.flow.scope)
            call.partial = True
        result = objects.result_of(callee.ref, releases)
    elif type(callee) is Foreign:
        call = idioms.partial_call(walk, callee.path, node, arguments)
        walk.probes += callee.path in guards.READ_SIGNATURES and any(
            type(only(each)) is Ref for each in arguments
        )
        if callee.path == _WRAPS_OP:
            return ((releases, _WRAPPED_OP),), ()
        if callee.path == _MAKES_WEIGHT:
            return ((releases, data.of_kind(data.WEIGHT, walk.catalog.module("tensorflow"))),), ()
        if callee is _WRAPPED_OP:
            return objects.first_symbolic(arguments) or perhaps(objects.possible_symbolic(arguments)), ()
        result = (
            ((releases, Prepared(call.ref)),)
            if call
            else idioms.call_foreign(walk, callee.path, node, arguments)
        )
        if result is None and callee.path.startswith(usage.KERAS_2_LAYERS):
            symbolic = only(objects.first_symbolic(arguments))
            if symbolic is not None:
                return None, walk.judge.effects_of(uses.ForeignCall(node, callee.path, symbolic))
            result = None if callee.path.endswith("()") else ((releases, Foreign(f"{callee.path}()")),)
    return result, () if call is None else walk.judge.effects_of(uses.IndirectCall(call))


def _relay(walk: Walk, cls: Class, node: ast.Call) -> Sequence[Effect]:
    base, names = relayed(cls, {word.arg for word in node.keywords if word.arg})
    if base is None or not cls.is_plain:
        return ()
    call = Call(node, base, None, walk.flow.scope, skip=len(node.args))
    call.keywords = {name: word for name, word in call.keywords.items() if name in names}
    call.unpacked, call.opaque, call.partial, call.is_relayed = {}, None, True, True
    return walk.judge.effects_of(uses.RelayedCall(call, cls.name))


def _form(node: ast.Call) -> tuple[object, ...] | None:
    for argument in node.args:
        if type(argument) is ast.Starred:
            return None
    return (len(node.args), *[word.arg for word in node.keywords]) if node.keywords else (len(node.args),)


def _depends_on_form_alone(walk: Walk, call: Call) -> bool:
    if call.open_ended or len(call.keywords) < len(call.node.keywords):
        return False
    return not (
        call.ref.name in _EAGER_SWITCHES or objects.makes_symbolic(call.ref) or walk.judge.may_concern(call)
    )


def _chain_to(func: Any, ref: Ref, chains: list[tuple[ReleaseSet, Chain]] | None) -> Chain | None:
    """How the callee is spelled, if by a dotted name."""
    if chains is not None:
        return next((chain for _, chain in chains if chain.refs[-1] is ref), None)
    nodes, refs = [func], [ref]
    while type(nodes[0]) is ast.Attribute and refs[0].parent is not None:
        nodes.insert(0, nodes[0].value)
        refs.insert(0, refs[0].parent)
    return Chain(nodes, refs) if type(nodes[0]) is ast.Name else None


def _api_call(walk: Walk, node: ast.Call, ref: Ref, chain: Chain | None) -> Call:
    flow = walk.flow
    owner = ref.parent
    if owner is not None and ref.name == "__init__":
        call = Call(node, owner.of_class or owner, None, flow.scope, 0 if owner.of_class else 1)
        call.forwards = True
        return call
    if owner is not None and not ref.on_instance and node.args and owner.kind("class") and ref.kind("method"):
        if type(node.args[0]) is not ast.Starred:
            return Call(node, owner.instance().attr(ref.name), None, flow.scope, 1)
    call = Call(node, ref, chain, flow.scope)
    if chain is not None and chain.refs[0].absent & flow.live:
        walk.facts.through.setdefault(chain.refs[0], []).append((ref, call))
    if flow.catchers:
        flow.note_use(ref, flow.live)
    return call
