"""Layers start with other values or another type than the code expects."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import argument, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import only
from tfcompat.upgrade._source import Source

_RANDOM_INITIALIZERS = """RandomNormal RandomUniform TruncatedNormal VarianceScaling Orthogonal GlorotNormal
    GlorotUniform HeNormal HeUniform LecunNormal LecunUniform random_normal random_uniform truncated_normal
    glorot_normal glorot_uniform he_normal he_uniform lecun_normal lecun_uniform orthogonal""".split()
_SEEDS_KERAS = rb"set_random_seed|(?<!\.)\brandom\.seed\("
_NARROWED = ("random_normal_initializer", "random_uniform_initializer")
_DOUBLES = ("float64", "double")


def _has_doubles(source: Source) -> bool:
    return source.has(*map(str.encode, _DOUBLES)) and not source.has(b"set_floatx")


def _mentions_double(nodes: list[Any]) -> bool:
    parts = (part for node in nodes for part in ast.walk(node))
    return any(last_name(part) in _DOUBLES or getattr(part, "value", None) in _DOUBLES for part in parts)


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, source = use.call.ref, use.call.node, use.sight.source
    if ref.canonical == "tf.random.set_seed":
        if source.has(b"keras") and not source.matches(_SEEDS_KERAS):
            yield found("seed-misses-keras", node, ref, age=COMMON)
    elif ref.name == "Input":
        if _mentions_double([word.value for word in node.keywords]) and _has_doubles(source):
            yield found("layer-autocast", node, ref, age=COMMON)
    elif ".initializers." in ref.canonical and not argument(node, "seed"):
        code = around(source)
        target = code.target(node)
        reads = code.reads(target) if target else []
        if len([each for each in reads if code.call_of(each) or _is_initializer(code.parents[each])]) > 1:
            yield found("initializer-reused", node, ref, age=COMMON)


def _is_initializer(parent: ast.AST) -> bool:
    return type(parent) is ast.keyword and (parent.arg or "").endswith("initializer")


def _judge_layer(use: uses.LayerCall) -> Iterator[Problem]:
    source = use.sight.source
    if use.node.args and not use.symbolic and _has_doubles(source):
        if use.function and not any(each in source.text(use.function.node) for each in _DOUBLES):
            return
        code = around(source)
        given, made = code.latest(use.node.args[0]), code.definition(use.node.func)
        if type(given) is ast.Call and _mentions_double([given]) and not _mentions_double([made]):
            # Only TensorFlow 1 needs that switch.
            age = EITHER if use.sight.facts.switches.enables_eager else COMMON
            yield found("layer-autocast", use.node, use.base, age=age)
        others = [*use.node.args[1:], *(word.value for word in use.node.keywords)]
        for other in others if not _mentions_double([made]) else ():
            value = code.latest(other)
            if type(value) is ast.Call and _mentions_double([value]):
                yield found("autocast-all-arguments", other, use.base, age=COMMON)


def _judge_class(use: uses.Watched) -> Iterator[Problem]:
    """Whoever takes the class makes an instance with the defaults. Once that is written out, rules see it."""
    node: Any = use.node
    source = use.sight.source
    if getattr(node, "attr", "") not in _NARROWED or source.code.startswith(b"(", source.span(node)[1]):
        return
    ref = only(use.sight.value(node))
    if type(ref) is Ref and ".compat." not in ref.path and _is_initializer(around(source).parents[node]):
        yield found(
            "initializer-class", node, ref, age=EITHER, rewrite=lambda editor: editor.surround(node, "", "()")
        )


CHECK = behaviour_check(
    "seed-misses-keras initializer-reused layer-autocast initializer-class autocast-all-arguments",
    {uses.ApiCall: _judge_call, uses.LayerCall: _judge_layer, uses.Watched: _judge_class},
    watched=_NARROWED,
    calls=["set_seed", "Input", *_RANDOM_INITIALIZERS],
)
