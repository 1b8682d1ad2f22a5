"""``trainable`` changes between a model's ``compile`` and its training, as it does in most GANs."""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.origins import callers, passed_for
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, api_class, around, is_self
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found, move_to
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe, insert_before
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import is_pure, literal
from tfcompat.upgrade._resolve.places import last_name

_TRAINS = ("fit", "fit_generator", "train_on_batch")


def _model_of(layer: ast.expr, code: Surroundings) -> Any:
    """The model whose layers a loop goes over, or that has this layer; else the expression itself."""
    for write in code.writes(layer):
        loop = code.enclosing(write, ast.stmt)
        if type(loop) is ast.For and loop in code.ancestors(layer):
            layer = loop.iter
    parts = (each for each in ast.walk(layer) if getattr(each, "attr", "") in ("layers", "get_layer"))
    return next((each.value for each in parts), layer)  # type: ignore[attr-defined]


def _changes(target: ast.Attribute, code: Surroundings) -> Iterator[tuple[ast.expr, Any]]:
    """The assignment and its model, and each call of a helper that makes it for a model that is passed."""
    model = _model_of(target.value, code)
    yield target, model
    for parameter in code.writes(model):
        for call in callers(code.scope(target), code) if type(parameter) is ast.arg else ():
            passed = passed_for(parameter, call, code)
            if passed and not any(code.scope(each) is code.scope(target) for each in code.calls["compile"]):
                yield call, passed


def _is_thawed_in_vain(target: ast.Attribute, code: Surroundings) -> bool:
    """Whether it thaws a layer of a model that stays frozen, and that is itself a layer of another."""
    model = _model_of(target.value, code)
    value = code.assigned(target)
    if model is target.value or value is None or literal(value) is False:
        return False
    reads = code.reads(model)
    settings = (code.parents[each] for each in reads if each.lineno < target.lineno)
    flags = [
        code.assigned(each)
        for each in settings
        if last_name(each) == "trainable" and type(each.ctx) is ast.Store
    ]
    is_nested = any(
        code.call_of(each)
        or type(code.parents[each]) is ast.List
        or last_name(getattr(code.call_taking(each), "func", None)) == "add"
        for each in reads
    )
    return is_nested and bool(flags) and literal(flags[-1]) is False


def _is_after_compile(target: ast.expr, model: Any, code: Surroundings) -> bool:
    scope = code.scope(target)

    def calls(*names: str) -> list[ast.Call]:
        return [call for name in names for call in code.calls[name] if _is_on_model(call)]

    def is_its(call: ast.Call) -> bool:
        return last_name(call.func.value) == last_name(model)  # type: ignore[attr-defined]

    compiles, trainings = calls("compile"), calls(*_TRAINS)
    later = sorted(
        (call for call in compiles + trainings if code.scope(call) is scope and call.lineno > target.lineno),
        key=lambda call: call.lineno,
    )
    earlier = [call for call in compiles if code.scope(call) is scope and call.lineno < target.lineno]
    if later and later[0] in trainings and earlier:
        return True
    its_next = next(filter(is_its, later), None)
    if its_next in compiles:
        return False
    if any(map(is_its, earlier)):
        return True
    # A model that trains by itself is frozen in order to compile another around it.
    is_given = ast.arg in map(type, code.writes(model)) and len(compiles) > 1 and len(trainings) != 1
    return bool(later) and (is_given or any(map(is_its, trainings)))


def _is_on_model(call: ast.Call) -> bool:
    return type(call.func) is ast.Attribute and last_name(call.func.value) != "re"


def _keep_trainable(editor: Editor) -> None:
    """After each ``compile`` in the file, if those are all that its models train with."""
    code, text = around(editor.source), editor.source.text
    compiles: list[Any] = [
        call for call in code.calls["compile"] if _is_on_model(call) and not _is_super(call)
    ]
    trainings: list[Any] = [call for name in _TRAINS for call in code.calls[name] if _is_on_model(call)]
    if not trainings or len(compiles) < len({last_name(call.func.value) for call in trainings}):
        raise Unsafe
    for call in compiles:
        statement, model = code.parents[call], call.func.value
        if type(statement) is not ast.Expr or not is_pure(model):
            raise Unsafe
        move_to(editor, statement)
        line = f"{editor.name(SHIMS + 'keep_trainable')}({text(model)})"
        separator = insert_before(editor.source, statement, [""]).text
        end = editor.source.span(statement)[1]
        comment = (
            None if separator == "; " else re.compile(rb"[ \t]*#[^\r\n]*").match(editor.source.code, end)
        )
        end = comment.end() if comment else end
        editor.replace_between(end, end, separator + line)


def _is_super(call: Any) -> bool:
    return last_name(getattr(call.func.value, "func", None)) == "super"


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    sight, has = use.sight, use.sight.source.has
    if type(node) is ast.Attribute and node.attr == "trainable" and type(node.ctx) is ast.Store:
        if not is_self(node.value) and has(b".layers") and _is_thawed_in_vain(node, around(sight.source)):
            yield found("thaw-inside-frozen", node, api_class(sight, node.value) or sight.keras, age=EITHER)
        if has(b"_regularizer=") and literal(around(sight.source).assigned(node) or node) is False:
            problem = found(
                "frozen-regularizer", node, api_class(sight, node.value) or sight.keras, age=COMMON
            )
            problem.cause = sight.source
            yield problem
        if not is_self(node.value) and has(b"compile") and not has(b"keep_trainable("):
            code = around(sight.source)
            if any(_is_after_compile(place, model, code) for place, model in _changes(node, code)):
                yield found(
                    "freeze-after-compile",
                    node,
                    api_class(sight, node.value) or sight.keras,
                    age=EITHER,
                    rewrite=_keep_trainable,
                )


def _judge_layer(use: uses.ApiCall) -> Iterator[Problem]:
    call = use.call
    frozen = call.keywords.get("trainable")
    if (
        frozen
        and call.value(frozen.value) is False
        and call.ref.kind("class")
        and call.ref.inherits(usage.LAYER)
    ):
        of_weights = (word for name, word in call.keywords.items() if name != "activity_regularizer")
        if any(
            (word.arg or "").endswith("_regularizer") and literal(word.value) is not None
            for word in of_weights
        ):
            yield found("frozen-regularizer", frozen.value, call.ref, age=COMMON)


CHECK = behaviour_check(
    "freeze-after-compile thaw-inside-frozen frozen-regularizer",
    {uses.Watched: _judge, uses.ApiCall: _judge_layer},
    watched=["trainable"],
)
