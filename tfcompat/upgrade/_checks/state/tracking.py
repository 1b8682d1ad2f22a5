"""A layer or module keeps state that Keras 3 does not track, or assigns what it does not allow."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    api_class,
    argument,
    around,
    class_made,
    enclosing_class,
    inside,
    is_self,
    named,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found, members
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe, attribute_name
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Instance, Items, only

_MODULE = "tf.Module"
_RESERVED = {
    usage.LAYER: ("path", "input_dtype", "quantization_mode", "metrics_variables"),
    usage.MODEL: ("compiled_metrics",),
    **{
        f"tf.keras.layers.{name}": ("kernel",)
        for name in ("Dense", "EinsumDense", "Conv1D", "Conv2D", "Conv3D")
    },
    "tf.keras.layers.Embedding": ("embeddings",),
    "tf.keras.layers.MultiHeadAttention": ("num_heads", "key_dim", "value_dim", "dropout", "use_bias"),
    usage.OPTIMIZER: ("iterations",),
    usage.LOSS: ("dtype",),
    "tf.keras.utils.Sequence": ("num_batches",),
}
_BACKEND_VARIABLES = ("variable", "zeros", "ones", "eye", "random_normal_variable", "random_uniform_variable")
_SHARED_KEYWORDS = ("initial_value", "trainable", "name", "dtype")


def _judge_assignment(use: uses.OwnAssignment) -> Iterator[Problem]:
    target, cls, held = use.target, use.cls, only(use.value)
    is_list = type(held) is Items
    held = only(held.each) if is_list else held
    for name, attributes in _RESERVED.items():
        base = objects.extends(cls, name) if target.attr in attributes else None
        if base and not any(target.attr in each.members for each in cls.ancestry()):
            yield _reserved(target, base, name)
    layer = objects.extends(cls, usage.LAYER)
    is_sublayer = type(held) in (Ref, Instance) and objects.layer_base(held)
    if layer is None:
        passed = (thing for _, thing in use.value or () if type(thing) in (Ref, Instance))
        is_sublayer = is_sublayer or next(filter(None, map(objects.layer_base, passed)), None)
        module = objects.extends(cls, _MODULE) if is_sublayer else None
        if module:
            yield found("layer-in-module", target, is_sublayer, age=EITHER)  # type: ignore[arg-type]
        return
    if type(held) is Ref and held.of_class and held.path == "tensorflow.Variable":
        method, written = use.function.node.name if use.function else "", use.written
        made = getattr(written, "elts", None) or [getattr(written, "elt", written)]

        def track(editor: Editor) -> None:
            for each in made:
                _track(editor, each, layer, method)

        yield found("untracked-variable", target, layer, rewrite=track)
    elif type(held) is Instance and not is_sublayer and objects.extends(held.of, _MODULE):
        yield found("untracked-module", target, layer, age=EITHER)


def _is_put_in_container(node: ast.AST, code: Surroundings) -> bool:
    """Whether a value goes into a list or dict of ``self`` in a way that the walk does not follow."""
    parent, is_hidden = code.parents[node], False
    while type(parent) in (ast.List, ast.ListComp, ast.Tuple, ast.Dict, ast.DictComp):
        is_hidden |= type(parent) in (ast.Dict, ast.DictComp)
        parent = code.parents[parent]
    if type(parent) is ast.Call and last_name(parent.func) in ("append", "extend", "insert", "update"):
        place = parent.func
    elif type(parent) is ast.Call and last_name(parent.func) == "setattr":
        place = parent.args[0]
    elif type(parent) is ast.AugAssign:
        place = parent.target
    elif type(parent) is ast.Assign and (is_hidden or type(parent.targets[0]) is ast.Subscript):
        place = parent.targets[0]
    else:
        return False
    while type(place) in (ast.Attribute, ast.Subscript):
        place = place.value  # type: ignore[attr-defined]
    return is_self(place)


def _judge_containers(use: uses.Method) -> Iterator[Problem]:
    method, sight = use.function.node, use.sight
    if method.name not in ("__init__", "build"):
        return
    layer = objects.extends(use.cls, usage.LAYER)
    if not sight.source.has(b"Variable(") if layer else not objects.extends(use.cls, _MODULE):
        return
    for node in inside(method):
        if layer:
            made = named(sight, node.func) if type(node) is ast.Call else None
            package = layer if getattr(made, "path", "") == "tensorflow.Variable" else None
        else:
            package = class_made(sight, node)
        if package is None:
            continue
        code = around(sight.source)
        target = code.target(node)
        if any(
            _is_put_in_container(each, code)
            for each in (code.reads(target) if type(target) is ast.Name else [node])
        ):
            if layer:
                rewrite = functools.partial(_track, call=node, layer=layer, method=method.name)
                yield found("untracked-variable", node, layer, rewrite=rewrite)
            else:
                yield found("layer-in-module", node, package, age=EITHER)


def _reserved(target: ast.Attribute, owner: Ref, base: str) -> Problem:
    what = f"the `{target.attr}` of `{owner.shown}` cannot be assigned"
    problem = found("reserved-attribute", target, owner, what=what)
    problem.narrow(owner.inherits(base))  # A metric was a layer too.
    problem.errors = frozenset({"AttributeError"})
    return problem


def _judge_api_assignment(use: uses.ApiAssignment) -> Iterator[Problem]:
    owner = use.owner.of_class
    for name, attributes in _RESERVED.items():
        if use.target.attr in attributes and owner and owner.catalog.is_tensorflow and owner.inherits(name):
            yield _reserved(use.target, owner, name)
    held = only(use.value)
    if owner and owner.catalog.is_tensorflow and type(held) in (Ref, Instance):
        layer = objects.layer_base(held)
        if layer and owner.canonical == _MODULE:
            yield found("layer-in-module", use.target, layer, age=EITHER)
        elif (
            getattr(held, "path", "") == "tensorflow.Variable"
            and held.of_class
            and owner.inherits(usage.LAYER)
        ):
            if not owner.is_guessed:
                yield found("untracked-variable", use.target, owner)


def _judge_wrapper(use: uses.Watched) -> Iterator[Problem]:
    """Wrappers that normalize a kernel put another in its place."""
    node: Any = use.node
    if (
        getattr(node, "attr", "") == "kernel"
        and type(node.ctx) is ast.Store
        and last_name(node.value) == "layer"
    ):
        wrapper = enclosing_class(use.sight.function)
        if wrapper and not use.sight.value(node.value):
            what = "the `kernel` of a dense or convolutional layer cannot be assigned"
            yield found("reserved-attribute", node, wrapper, what=what, certain=False)


def _item_needs_variable(call: ast.Call, editor: Editor) -> bool:
    """Whether it goes into a container, of whose items the class asks what only a `tf.Variable` has."""
    code = around(editor.source)
    return type(code.target(call)) is not ast.Attribute and any(
        type(each) is ast.Attribute
        and each.attr in members("weight-attribute")
        and type(each.value) is ast.Subscript
        for each in ast.walk(code.enclosing(call, ast.ClassDef) or call)
    )


def _track(editor: Editor, call: Any, layer: Ref, method: str) -> None:
    if last_name(getattr(call, "func", None)) != "Variable" or len(call.args) > 1:
        raise Unsafe
    start, name = argument(call, "initial_value", 0), argument(call, "name")
    if method not in ("__init__", "build") or start is None or type(start) is ast.Lambda:
        raise Unsafe
    if any(word.arg not in _SHARED_KEYWORDS for word in call.keywords) or _item_needs_variable(call, editor):
        raise Unsafe
    # `build` may run while Keras traces, where `keras.Variable` cannot start from a tensor.
    is_plain = method == "__init__" and (
        name is None or type(literal(name)) is str and "/" not in literal(name)
    )
    editor.replace(
        call.func, editor.name(layer.respell("tf.keras.Variable") if is_plain else SHIMS + "variable")
    )
    for word in call.keywords:
        if word.value is start:
            at = editor.source.span(word)[0]
            editor.replace_between(at, at + len(word.arg), "initializer" if is_plain else "start")
    if not is_plain:
        editor.surround(start, "lambda: ", "")


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, sight = use.call.ref, use.call.node, use.sight
    layer, receiver = enclosing_class(use.function), getattr(node.func, "value", None)
    if ref.name == "build":
        held = only(sight.value(receiver)) if receiver else None
        if type(held) is Instance and not (held.skip or is_self(receiver)) and held.of.method("call"):
            model = objects.extends(held.of, usage.MODEL)
            if model and not model.inherits(usage.SEQUENTIAL):
                yield found("model-build", node, model, age=COMMON)
    elif layer is None or use.function is None:
        return
    elif ref.canonical.startswith("tf.keras.backend.") and use.function.node.name in ("__init__", "build"):
        target = around(sight.source).target(node)
        if type(target) is ast.Attribute:
            yield found("untracked-variable", target, layer)


def _judge_name(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    if (
        type(node) is ast.Attribute
        and node.attr == "_name"
        and type(node.ctx) is ast.Store
        and not is_self(node.value)
    ):
        layer = api_class(use.sight, node.value)
        if layer:
            span = attribute_name(use.sight.source, node)
            yield found(
                "layer-private-name",
                node,
                layer,
                rewrite=lambda editor: editor.replace_between(*span, "name"),
            )


CHECK = behaviour_check(
    "untracked-variable untracked-module layer-in-module reserved-attribute model-build layer-private-name",
    {
        uses.OwnAssignment: _judge_assignment,
        uses.ApiAssignment: _judge_api_assignment,
        uses.ApiCall: _judge_call,
        uses.Method: _judge_containers,
        uses.Watched: lambda use: (*_judge_name(use), *_judge_wrapper(use)),
    },
    watched=["_name", "kernel"],
    calls=["build", *_BACKEND_VARIABLES],
)
