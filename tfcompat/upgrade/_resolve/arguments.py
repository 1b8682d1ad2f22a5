"""The arguments of one call, and as much of their values as the source shows."""

from __future__ import annotations

import ast
import re
from typing import Any, Sequence

from tfcompat._binding import by_name
from tfcompat._rules import UNKNOWN
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._resolve.places import Chain, last_name
from tfcompat.upgrade._resolve.values import Constant, Ending, Keywords, Scope, Value, only

_KEEP_THE_END = frozenset(
    "str Path fspath abspath expanduser normpath realpath joinpath with_name with_suffix".split()
)
_BUILDING_CALLS = _KEEP_THE_END | {"dict", "format", "join"}
_SUFFIX = re.compile(r"(\.[A-Za-z]\w{0,8}){1,2}\Z")
_UNKNOWN_TEXT = "\0"


class Call:
    """``skip`` counts leading positionals that are not the callee's: ``self``, or a partial's function."""

    def __init__(self, node: ast.Call, ref: Ref, chain: Chain | None, scope: Scope, skip: int = 0) -> None:
        self.node = node
        self.ref = ref
        self.chain = chain  # None where the callee is not spelled at the call
        self.scope = scope
        self._values: dict[ast.expr, Any] = {}
        self.held: dict[ast.expr, Value] = {}  # what each argument is, if anything is known of any
        self.partial = False  # more arguments may come later
        self.is_relayed = False  # the user's code gets its keywords first, so they must stay as they are
        self.forwards = False  # a constructor's call of its base's
        self.positionals = node.args[skip:]
        self.starred = False
        for index, argument in enumerate(self.positionals):
            if type(argument) is ast.Starred:
                self.starred, self.positionals = True, self.positionals[:index]
                break
        self.keywords: dict[str, ast.keyword] = {}
        self.unpacked: dict[str, ast.keyword] = {}  # keys seen in the dict after `**`
        self.opaque: ast.keyword | None = None  # a `**` that may hold anything
        for word in node.keywords:
            if word.arg is not None:
                self.keywords[word.arg] = word
                continue
            held = only(scope.get(word.value.id)) if type(word.value) is ast.Name else dict_keys(word.value)
            if type(held) is Keywords:
                self.unpacked.update(dict.fromkeys(sorted(held.names), word))
            if type(held) is not Keywords or not held.complete:
                self.opaque = word

    @property
    def open_ended(self) -> bool:
        return self.starred or self.partial or bool(self.opaque or self.unpacked)

    def values(self, parameters: Sequence[str]) -> dict[str, Any]:
        """The arguments by name, each a literal or UNKNOWN."""
        nodes = by_name(
            parameters, self.positionals, {name: word.value for name, word in self.keywords.items()}
        )
        return {**dict.fromkeys(self.unpacked, UNKNOWN), **{name: self.value(nodes[name]) for name in nodes}}

    def value(self, node: ast.expr) -> Any:
        """As much of an argument as the source shows. It is worked out once, while variables are current."""
        if node not in self._values:
            held = only(self.held.get(node))
            self._values[node] = held.text if type(held) is Ending else known_value(node, self.scope)
        return self._values[node]


def may_build(node: ast.expr) -> bool:
    """False where neither ``dict_keys`` nor ``ending_text`` can find anything."""
    if type(node) is ast.Call:
        return last_name(node.func) in _BUILDING_CALLS
    return type(node) in (ast.Dict, ast.JoinedStr, ast.BinOp)


def dict_keys(node: ast.expr) -> Keywords | None:
    if type(node) is ast.Dict:
        keys: list[Any] = [getattr(key, "value", None) for key in node.keys]
    elif type(node) is ast.Call and getattr(node.func, "id", None) == "dict":
        keys = [word.arg for word in node.keywords] + [None] * len(node.args)
    else:
        return None
    return Keywords({key for key in keys if type(key) is str}, all(type(key) is str for key in keys))


def literal(node: ast.expr) -> Any:
    if type(node) is ast.Constant:
        return node.value
    if type(node) in (ast.Tuple, ast.List, ast.UnaryOp, ast.Dict):
        try:
            return ast.literal_eval(node)
        except (ValueError, TypeError):
            pass
    return UNKNOWN


def is_pure(node: ast.expr) -> bool:
    """Whether nothing is lost if it is never evaluated."""
    return not any(
        isinstance(part, (ast.Call, ast.Await, ast.Yield, ast.YieldFrom))
        or type(part).__name__ == "NamedExpr"
        for part in ast.walk(node)
    )


def known_value(node: ast.expr, scope: Scope) -> Any:
    """A literal, or the one that a variable holds; otherwise UNKNOWN."""
    if type(node) is ast.Name:
        return _known(scope.get(node.id))
    if isinstance(node, (ast.List, ast.Tuple)) and not any(type(each) is ast.Starred for each in node.elts):
        items = [known_value(each, scope) for each in node.elts]
        return items if isinstance(node, ast.List) else tuple(items)
    text = ending_text(node, scope)
    return literal(node) if text is None else text


def _known(value: Value) -> Any:
    thing = value[0][1] if value and len(value) == 1 else None
    return thing.value if type(thing) is Constant else thing.text if type(thing) is Ending else UNKNOWN


def ending_text(node: ast.expr, scope: Scope) -> str | None:
    """A built string whose end is known, as that end after a placeholder: rules on paths test the suffix."""
    last: ast.expr | None = None
    if type(node) is ast.JoinedStr and node.values:
        last = node.values[-1]
        if type(last) is ast.FormattedValue and last.conversion < 0 and last.format_spec is None:
            last = last.value
    elif type(node) is ast.BinOp and type(node.op) in (ast.Add, ast.Div):
        last = node.right
    elif type(node) is ast.BinOp and type(node.op) is ast.Mod:
        last = node.left
    elif type(node) is ast.Call:
        name, owner = last_name(node.func), getattr(node.func, "value", None)
        if name == "format":
            last = owner
        elif node.args and (name in _KEEP_THE_END or name == "join" and _joins_paths(owner)):
            last = node.args[-1]
    if last is None:
        return None
    if type(last) is ast.Name:
        text = _known(scope.get(last.id))
    else:
        text = last.value if type(last) is ast.Constant else ending_text(last, scope)
    if type(text) is not str or text.endswith("}") or "%" in text.rpartition(".")[2]:
        return None
    return _UNKNOWN_TEXT + text.lstrip(_UNKNOWN_TEXT)


def _joins_paths(owner: ast.expr | None) -> bool:
    return owner is None or last_name(owner) in ("path", "osp", "gfile")


def file_ending(text: object) -> Ending | None:
    """The suffix of a text, if it is the name of a file."""
    suffix = _SUFFIX.search(text) if type(text) is str else None
    return None if suffix is None else Ending(_UNKNOWN_TEXT + suffix.group())


def held_by_node(node: ast.Call, arguments: list[Value]) -> dict[ast.expr, Value]:
    """``arguments`` has the values of the positionals, and then those of the keywords."""
    return dict(zip([*node.args, *(word.value for word in node.keywords)], arguments))
