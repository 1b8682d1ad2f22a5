"""Rewrites of the calls that train, feed and load models."""

from __future__ import annotations

import ast
from typing import Any, Callable

from tfcompat._rules import rule_by_id
from tfcompat.upgrade._checks.keras.surroundings import argument, around
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe, argument_spans
from tfcompat.upgrade._resolve.arguments import Call, is_pure, literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._source import pattern

_LOSS_NAMES = {"logcosh": "log_cosh", "huber_loss": "huber", "kullback_leibler_divergence": "kl_divergence"}
_LOADER_OPTIONS = ("custom_objects", "compile")
_DEFINES_MODEL = pattern(rb"\b(class|def) Model\b")
_MAKES_LAMBDA = pattern(rb"\bLambda\(")
_CLONES = pattern(rb"clone_model")
_USES_RATE = pattern(rb"ReduceLROnPlateau|LearningRateScheduler|optimizer\.(lr|learning_rate)\b")


def call_shim(editor: Editor, call: Call, module: str = SHIMS) -> None:
    """``model.method(...)`` becomes the shim of that name, with the model in front."""
    node: Any = call.node
    spans, (_, end) = list(argument_spans(editor.source, node).values()), editor.source.span(node)
    if (
        editor.source.span(node)[0] != editor.source.span(node.func.value)[0]
        or last_name(getattr(node.func.value, "func", None)) == "super"
    ):
        raise Unsafe
    editor.surround(node, editor.name(module + node.func.attr) + "(", "")
    editor.replace_between(
        editor.source.span(node.func.value)[1], spans[0][0] if spans else end - 1, ", " * bool(spans)
    )


def call_shim_of_graph(editor: Editor, call: Call) -> None:
    """For the shims that add to the graph of a functional model."""
    if editor.speller.program_has(_CLONES):
        raise Unsafe("`clone_model` could not copy what a shim adds to the model")
    call_shim(editor, call)


def _add_metric(editor: Editor, call: Call) -> None:
    node: Any = call.node
    made = around(editor.source).latest(node.func.value)
    is_functional = type(made) is ast.Call and last_name(made.func) == "Model"
    if not is_functional or _DEFINES_MODEL.search(editor.source.code):
        raise Unsafe
    # The order of the other parameters changed.
    if call.open_ended or len(node.args) != 1 or set(call.keywords) - {"aggregation"} != {"name"}:
        raise Unsafe
    call_shim_of_graph(editor, call)


def _assign(editor: Editor, call: Call) -> None:
    node = call.node
    is_statement = type(around(editor.source).parents[node]) is ast.Expr
    if not is_statement or len(node.args) != 2 or type(node.args[0]) not in (ast.Name, ast.Attribute):
        raise Unsafe
    start, (variable, value) = editor.source.span(node)[0], argument_spans(editor.source, node).values()
    editor.replace_between(start, variable[0], "")
    editor.replace_between(variable[1], value[0], ".assign(")


def _decay_by_schedule(editor: Editor, call: Call) -> None:
    node, word, rule = call.node, call.keywords.get("decay"), rule_by_id("optimizer-decay")
    rate = argument(node, "learning_rate", 0) or argument(node, "lr")
    if rule is None or editor.origin & call.ref.mask(rule.fails | rule.silent):
        raise Unsafe
    if (
        word is None
        or rate is None
        or not is_pure(word.value)
        or type(rate) is ast.Call
        or call.ref.name == "Nadam"
    ):
        raise Unsafe
    if editor.speller.program_has(_USES_RATE):
        raise Unsafe("a schedule cannot be combined with code that reads or sets the rate")
    schedule = call.ref.respell("tf.keras.optimizers.schedules.InverseTimeDecay")
    editor.wrap(rate, schedule, f", 1, {editor.source.text(word.value)}")
    editor.remove_keyword(node, word)


def _rename_loss(editor: Editor, call: Call) -> None:
    loss = argument(call.node, "loss", 1)
    if loss is not None and literal(loss) in _LOSS_NAMES:
        editor.replace(loss, editor.source.text(loss).replace(literal(loss), _LOSS_NAMES[literal(loss)]))


def _drop_call(editor: Editor, call: Call) -> None:
    editor.replace_between(editor.source.span(call.node.func)[1], editor.source.span(call.node)[1], "")


def _cast_result(editor: Editor, call: Call) -> None:
    word = call.keywords.get("dtype")
    if word is None or not is_pure(word.value):
        raise Unsafe
    editor.remove_keyword(call.node, word)
    editor.surround(call.node, "", f".astype({editor.source.text(word.value)})")


def load_with_tfcompat(editor: Editor, call: Call) -> None:
    node = call.node
    if call.open_ended or not node.args or not set(call.keywords) <= set(_LOADER_OPTIONS):
        raise Unsafe
    if editor.speller.program_has(_MAKES_LAMBDA):
        raise Unsafe("it needs the function of each `Lambda` layer in `custom_objects`, by the layer's name")
    editor.replace(node.func, editor.name(f"tfcompat.models.{call.ref.name}"))
    editor.name_positionals(node, 1, ("path", *_LOADER_OPTIONS))


def _load_checkpoint(editor: Editor, call: Call) -> None:
    """Only where nothing reads the status that Keras 2 returned."""
    is_statement = type(around(editor.source).parents[call.node]) is ast.Expr
    if not is_statement or call.node.keywords or len(call.node.args) != 1:
        raise Unsafe
    call_shim(editor, call, "tfcompat.models.")


REWRITES: dict[str, Callable[[Editor, Call], None]] = {
    "model-reset-states": call_shim,
    "layer-add-metric": _add_metric,
    "load-saved-model": load_with_tfcompat,
    "load-weights-suffix": _load_checkpoint,
    "predict-classes": call_shim,
    "backend-set-value": _assign,
    "optimizer-decay": _decay_by_schedule,
    "compile-loss-name": _rename_loss,
    "optimizer-variables-call": _drop_call,
    "to-categorical-dtype": _cast_result,
}
