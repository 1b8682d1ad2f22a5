"""A string names an activation or a loss, and Keras 3 finds another function for it, or none."""

from __future__ import annotations

import ast
import functools
import re
from typing import Any, Iterator

from tfcompat.upgrade._checks.keras.origins import default_of
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found, move_to
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name

_SCOPES = ("custom_object_scope", "CustomObjectScope")
_LOOK_UP = ("activations", "losses", "metrics")
_TAKE_FUNCTIONS = ("activation", "loss", "metrics")  # how the names of such parameters end
_REGISTERED_NAME = r"\w+>\w+"
_QUOTED_REGISTERED_NAME = rb""">\w+['"]"""


def _takes_activation(name: ast.AST, code: Surroundings) -> bool:
    taker = code.call_taking(name)
    if taker and last_name(taker.func) == "get":
        return last_name(getattr(taker.func, "value", None)) == "activations"
    is_keyword = (getattr(code.parents[name], "arg", None) or "").endswith("activation")
    return bool(taker) and (is_keyword or last_name(getattr(taker, "func", None)) == "Activation")


def _pass_old_sigmoid(editor: Editor, name: ast.Constant, reads: list[Any]) -> None:
    code = around(editor.source)
    if not all(_takes_activation(each, code) for each in reads):
        raise Unsafe
    move_to(editor, name)
    editor.replace(name, editor.name(SHIMS + "old_hard_sigmoid"))


def _is_among_choices(parent: ast.AST, code: Surroundings) -> bool:
    """A list that a loop goes over or a variable holds, or the default of an option."""
    is_list = type(parent) in (ast.List, ast.Tuple)
    is_used = is_list and type(code.parents[parent]) in (ast.For, ast.comprehension, ast.Assign)
    return is_used or getattr(parent, "arg", "") == "default"


def _judge_names(use: uses.WholeFile) -> Iterator[Problem]:
    """A name that is not written in the call that takes it, where other rules see it."""
    text = use.source.code
    if not (use.catalog.is_tensorflow and b"hard_sigmoid" in text and b"keras" in text):
        return
    code, package = (
        around(use.source),
        use.catalog.module("tf_keras" if b"tf_keras" in text else "tensorflow"),
    )
    for node, parent in code.parents.items():
        if type(node) is ast.Constant and node.value == "hard_sigmoid":
            if type(parent) is ast.arguments:
                takers = (
                    each for each in (*parent.args, *parent.kwonlyargs) if default_of(each, parent) is node
                )
                reads = [read for each in takers for read in code.reads(each)]
            elif _is_among_choices(parent, code):
                reads = [node]
            else:
                continue
            rewrite = functools.partial(_pass_old_sigmoid, name=node, reads=reads)
            age = EITHER if b"tensorflow" in text else COMMON
            yield found("hard-sigmoid-name", node, package, age=age, rewrite=rewrite)


def _parameter_of(name: ast.AST, code: Surroundings) -> str:
    """The parameter that it is passed to by keyword, or whose default it is."""
    parent = code.parents[name]
    if type(parent) in (ast.List, ast.Tuple):
        name, parent = parent, code.parents[parent]
    if type(parent) is ast.arguments:
        parameters = (*parent.args, *parent.kwonlyargs)
        return next((each.arg for each in parameters if default_of(each, parent) is name), "")
    return getattr(parent, "arg", None) or ""


def _judge_registered_names(use: uses.WholeFile) -> Iterator[Problem]:
    """As ``"package>name"``. Only a config may still hold one."""
    source = use.source
    if not (use.catalog.is_tensorflow and source.has(b"keras") and source.matches(_QUOTED_REGISTERED_NAME)):
        return
    code, reported = around(source), {each.node for each in use.facts.effects}
    package = use.catalog.module("tf_keras" if source.has(b"tf_keras") else "tensorflow")
    for node in code.parents:
        if type(node) is ast.Constant and re.fullmatch(_REGISTERED_NAME, str(node.value)):
            is_function = _parameter_of(node, code).endswith(_TAKE_FUNCTIONS) or _takes_activation(node, code)
            if is_function and code.call_taking(node) not in reported:
                yield found("custom-object-name", node, package, age=EITHER, certain=False)


def _judge_scope(use: uses.ApiCall) -> Iterator[Problem]:
    """The objects of a scope still serve for loading a model."""
    code = around(use.sight.source)
    block = code.enclosing(use.call.node, ast.stmt)
    given = code.definition(use.call.node.args[0]) if use.call.node.args else None
    keys = [literal(key) for key in getattr(given, "keys", ()) if key]
    for node in (each for line in block.body for each in ast.walk(line)) if type(block) is ast.With else ():
        callee = getattr(node, "func", None)
        is_lookup = last_name(callee) == "get" and last_name(getattr(callee, "value", None)) in _LOOK_UP
        is_key = type(node) is ast.Constant and node.value in keys
        if is_lookup or is_key and _parameter_of(node, code).endswith(_TAKE_FUNCTIONS):
            yield found("custom-object-name", node, use.call.ref, age=EITHER)


def _judge_registry(use: uses.ApiCall) -> Iterator[Problem]:
    ref, code = use.call.ref, around(use.sight.source)
    reader = code.parents[use.call.node]
    update = code.call_of(reader) if getattr(reader, "attr", "") == "update" else None
    keys = getattr(update.args[0], "keys", []) if update and update.args else [getattr(reader, "slice", None)]
    activations = ref.catalog.attribute(ref.respell("tf.keras.activations"))
    for key in filter(None, keys):
        name = literal(key)
        if type(name) is str and name.isidentifier() and (update or type(reader.ctx) is ast.Store):
            if activations.attr(name).present or _is_looked_up(name, code):
                yield found("custom-object-name", key, ref, age=EITHER)


def _is_looked_up(name: str, code: Surroundings) -> bool:
    """Where a layer is given a name that Keras does not know, another rule reports that."""
    parts = (part for call in code.calls["compile"] for part in ast.walk(call))
    return any(type(part) is ast.Constant and part.value == name for part in parts)


CHECK = behaviour_check(
    "hard-sigmoid-name custom-object-name",
    {
        uses.WholeFile: lambda use: (*_judge_names(use), *_judge_registered_names(use)),
        uses.ApiCall: lambda use: (_judge_scope if use.call.ref.name in _SCOPES else _judge_registry)(use),
    },
    calls=["get_custom_objects", *_SCOPES],
)
