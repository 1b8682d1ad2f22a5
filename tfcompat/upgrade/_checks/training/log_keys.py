"""The code reads a key that ``fit`` no longer logs: from a history, in a callback, or as its ``monitor``."""

from __future__ import annotations

import ast
import functools
import re
from typing import Any, Iterator

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.origins import origins
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, argument, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, OLD, behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Data, only

_ACC, _LR, _CASE = "log-key-acc", "log-key-lr", "log-key-case"
# The old key, its rule, and the name in `compile` that gave it and is now the key.
_RENAMED = {
    "acc": (_ACC, "accuracy"),
    "mean_absolute_error": (_ACC, "mae"),
    "mean_squared_error": (_ACC, "mse"),
    "mean_absolute_percentage_error": (_ACC, "mape"),
    "auc": (_CASE, "AUC"),
    "precision": (_CASE, "Precision"),
    "recall": (_CASE, "Recall"),
    "root_mean_squared_error": (_CASE, "RootMeanSquaredError"),
    "lr": (_LR, "learning_rate"),
}
_KEY = re.compile(rf"(\w+_)??({'|'.join(_RENAMED)})")
_OF_NUMBERED_OUTPUT = r"(val_)?output_\d+_"
_OF_BATCH = ("size", "batch")
_MONITORS = {"EarlyStopping": 0, "ReduceLROnPlateau": 0, "ModelCheckpoint": 1}


def _compiled_names(code: Surroundings) -> set[Any]:
    """The strings among the file's metrics, and the keys that its functions and classes log."""
    given = (
        argument(call, name) for call in code.calls["compile"] for name in ("metrics", "weighted_metrics")
    )
    parts = (part for each in filter(None, given) for part in ast.walk(code.definition(each)))
    return {part.value if type(part) is ast.Constant else _logged_name(part) for part in parts}


def _logged_name(node: ast.AST) -> str:
    name = last_name(node)
    return "" if name.lower() in ("accuracy", "mae", "mse", "mape") else name.lower()


def _is_written(key: str, code: Surroundings) -> bool:
    """Whether the file logs that key itself."""
    for node, parent in code.parents.items():
        if type(node) is ast.Constant and node.value == key:
            if (
                type(parent) is ast.Dict
                or type(getattr(parent, "ctx", None)) is ast.Store
                or getattr(parent, "arg", "") == "name"
            ):
                return True
        elif type(node) is ast.FunctionDef and node.name == key:
            return True
    return False


@functools.lru_cache(maxsize=1)
def _keys_of_outputs(code: Surroundings) -> dict[str, str]:
    """By the name of the layer that makes each, the keys of a model's dict of outputs where they differ."""
    renamed = {}
    for call in code.calls["Model"]:
        given = argument(call, "outputs", 1)
        outputs = code.definition(given) if given else None
        for key, tensor in zip(outputs.keys, outputs.values) if type(outputs) is ast.Dict else ():
            made = code.producer(tensor)
            layer = code.definition(made.func) if type(made) is ast.Call else None
            name = argument(layer, "name") if type(layer) is ast.Call else None
            if key and name and type(literal(name)) is str is type(literal(key)):
                renamed[literal(name)] = literal(key)
    return {old: new for old, new in renamed.items() if old not in renamed.values()}


def _judge_output_key(node: Any, key: str, package: Ref, sight: uses.Sight) -> Iterator[Problem]:
    prefix = "val_" * key.startswith("val_")
    for old, new in _keys_of_outputs(around(sight.source)).items():
        if key.startswith(f"{prefix}{old}_") and not key.startswith(f"{prefix}{new}_"):
            what = f"`fit` logs '{prefix}{new}{key[len(prefix + old) :]}', and not '{key}',"
            yield found("log-key-dict-output", node, package, what=what, certain=False)


def _judge_key(
    node: Any, key: object, package: Ref, sight: uses.Sight, *, raises: bool, is_monitor: bool = False
) -> Iterator[Problem]:
    if key in _OF_BATCH and not is_monitor and not _is_written(str(key), around(sight.source)):
        yield found("log-key-size", node, package, age=COMMON, certain=False)
    if isinstance(key, str) and re.match(_OF_NUMBERED_OUTPUT, key):
        if not sight.source.matches(rb"""['"]output_(\d+['"]|[{%'"])"""):
            yield found("log-key-output", node, package, age=EITHER, certain=False)
    if isinstance(key, str) and "_" in key and sight.source.has(b"Model("):
        yield from _judge_output_key(node, key, package, sight)
    match = _KEY.fullmatch(key) if isinstance(key, str) else None
    if match is None or (match[2] == "lr" and match[1]):
        return
    old, (identifier, new), code = match[2], _RENAMED[match[2]], around(sight.source)
    names = _compiled_names(code)
    is_known = new in names or identifier == _LR
    if old in names or _is_written(old, code) or _is_written(match[0].replace("val_", "", 1), code):
        return
    if not is_known and (names or old != "acc"):
        return

    def rename(editor: Editor) -> None:
        text = editor.source.text(node)
        if not is_known or text.count(match[0]) != 1:
            raise Unsafe
        editor.replace(node, text.replace(match[0], (match[1] or "") + new))

    problem = found(
        "monitor-acc" if is_monitor and identifier == _ACC else identifier,
        node,
        package,
        what=f"`fit` logs '{(match[1] or '') + new}', and not '{match[0]}',",
        age=OLD if is_known else COMMON,
        certain=is_known and raises,
        rewrite=rename if type(node) is ast.Constant else None,
    )
    problem.advice = "use that key"
    yield problem


def _is_log(thing: object) -> bool:
    return type(thing) is Data and thing.kind in (data.LOGS, data.HISTORY)


def _judge_item(use: uses.DataItem) -> Iterator[Problem]:
    if _is_log(use.owner):
        # A model with its own step may log anything, and another file may add to a callback's logs.
        raises = use.owner.kind == data.HISTORY and use.key != "lr"  # type: ignore[union-attr]
        yield from _judge_key(use.node.slice, use.key, use.owner.made_by, use.sight, raises=raises)
        yield from _judge_variable_key(use.node.slice, use.owner.made_by, use.sight)


def _judge_variable_key(key: ast.expr, package: Ref, sight: uses.Sight) -> Iterator[Problem]:
    """The strings may be labels or other keys too, so they are not rewritten."""
    for each in origins(key, around(sight.source)) if type(key) in (ast.Name, ast.Attribute) else ():
        if type(each) is ast.Constant:
            yield from _judge_key(key, each.value, package, sight, raises=False)


def _is_taken_by_position(items: ast.AST, code: Surroundings) -> bool:
    taker = code.call_taking(items)
    items = taker if taker and last_name(taker.func) in ("list", "tuple") else items
    for read in code.uses(items):
        parent = code.parents[read]
        if type(parent) is ast.Assign and type(parent.targets[0]) is ast.Tuple:
            return True
        if type(parent) is ast.Subscript and type(literal(parent.slice)) is int:
            return True
    return False


def _judge_method(use: uses.DataCall) -> Iterator[Problem]:
    if _is_log(use.owner) and use.method.attr in ("keys", "values", "items"):
        if _is_taken_by_position(use.node, around(use.sight.source)):
            yield found("log-key-order", use.node, use.owner.made_by, age=EITHER)
    if _is_log(use.owner) and use.method.attr in ("get", "pop") and use.node.args:
        key = use.node.args[0]
        yield from _judge_key(key, literal(key), use.owner.made_by, use.sight, raises=False)


def _judge_membership(use: uses.DataComparison) -> Iterator[Problem]:
    key = use.node.left
    if _is_log(use.owner) and isinstance(use.node.ops[0], (ast.In, ast.NotIn)) and literal(key) == "lr":
        yield from _judge_key(key, "lr", use.owner.made_by, use.sight, raises=False)


def _judge_unknown(use: uses.Watched) -> Iterator[Problem]:
    """``anything.history["acc"]``, a table that is made of it, and the logs of a `LambdaCallback`."""
    node: Any = use.node
    sight = use.sight
    if type(node) is ast.Attribute and node.attr == "history" and not _is_log(only(sight.value(node))):
        reader = around(sight.source).parents[node]
        if type(reader) is ast.Subscript and reader.value is node:
            yield from _judge_variable_key(reader.slice, sight.keras, sight)
    elif (
        type(node) is ast.Subscript
        and type(node.ctx) is ast.Load
        and _KEY.fullmatch(str(literal(node.slice)))
    ):
        if not _is_log(only(sight.value(node.value))) and _may_be_log(node.value, sight):
            yield from _judge_key(node.slice, literal(node.slice), sight.keras, sight, raises=False)


def _may_be_log(node: ast.expr, sight: uses.Sight) -> bool:
    if not sight.source.has(b".history", b"LambdaCallback"):
        return False
    code = around(sight.source)
    for each in origins(node, code):
        is_table = last_name(getattr(each, "func", None)) in ("DataFrame", "dict") and each.args
        each = each.args[0] if is_table else each
        if type(each) is ast.Attribute and each.attr == "history":
            return True
        if type(each) is ast.arg and each.arg == "logs" and code.calls["LambdaCallback"]:
            return True
    return False


def _judge_callback(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, sight = use.call.ref, use.call.node, use.sight
    monitor = argument(node, "monitor", _MONITORS[ref.name])
    if monitor is not None:
        yield from _judge_key(monitor, use.call.value(monitor), ref, sight, raises=False, is_monitor=True)
    path = argument(node, "filepath", 0) if ref.name == "ModelCheckpoint" else None
    for part in ast.walk(around(sight.source).definition(path)) if path else ():
        if type(part) is ast.Constant and type(part.value) is str:
            for key in re.findall(r"\{(\w+)[:}]", part.value):
                yield from _judge_key(part, key, ref, sight, raises=False)


CHECK = behaviour_check(
    f"{_ACC} {_LR} {_CASE} monitor-acc log-key-size log-key-output log-key-dict-output log-key-order",
    {
        uses.DataItem: _judge_item,
        uses.DataCall: _judge_method,
        uses.DataComparison: _judge_membership,
        uses.Watched: _judge_unknown,
        uses.ApiCall: _judge_callback,
    },
    watched=["history", *(prefix + key for key in _RENAMED for prefix in ("", "val_"))],
    calls=_MONITORS,
)
