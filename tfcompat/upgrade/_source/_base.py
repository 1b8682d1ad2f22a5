"""What scripts and notebooks share: a tree, the code that it indexes, and edits to that code."""

from __future__ import annotations

import abc
import ast
import re
from bisect import bisect_right
from typing import Any, Iterable

from tfcompat._records import NamedTuple
from tfcompat.upgrade._source._lexer import line_starts, tokens

_LINE_END = re.compile(rb"\r\n?|\n")
_ENOUGH_OF_A_LINE = 400


class Edit(NamedTuple):
    """Replace ``code[start:end]``."""

    start: int
    end: int
    text: str


def to_utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def from_utf8(code: bytes) -> str:
    return code.decode("utf-8", "surrogatepass")


def splice(whole: Any, edits: Iterable[tuple[int, int, Any]]) -> Any:
    """``whole``, text or bytes, with ordered replacements made."""
    parts, done = [], 0
    for start, end, replacement in edits:
        parts += [whole[done:start], replacement]
        done = end
    return whole[:0].join([*parts, whole[done:]])


def in_characters(code: bytes, edits: Iterable[Edit]) -> list[Edit]:
    """Ordered edits, with offsets into the decoded text."""
    result, done, count = [], 0, 0
    for edit in edits:
        start = count + len(from_utf8(code[done : edit.start]))
        count, done = start + len(from_utf8(code[edit.start : edit.end])), edit.end
        result.append(Edit(start, count, edit.text))
    return result


class Source(abc.ABC):
    """Offsets index ``code``: the text as UTF-8, with its own line ends. Lines count as in ``tree``."""

    notebook = False
    path = ""  # Empty for code that is in no file.

    def __init__(self, code: bytes, tree: ast.Module, python2: int) -> None:
        self.code = code
        self.tree = tree
        self.python2 = python2  # The first line that only Python 2 accepts, or 0.
        self.skipped: list[str] = []  # Why some cells are missing from the tree.
        self.passed_over: list[str] = []  # Likewise, where that is no fault of the file.
        self._starts: list[int] = []
        self._words: dict[bytes, bool] = {}
        self._patterns: dict[bytes, bool] = {}

    def has(self, *words: bytes) -> bool:
        """Whether one of them stands anywhere in the code. Each is searched for once, as many lines ask."""
        for word in words:
            if word not in self._words:
                self._words[word] = word in self.code
            if self._words[word]:
                return True
        return False

    def matches(self, pattern: bytes) -> bool:
        """As ``has``, for a regular expression."""
        if pattern not in self._patterns:
            self._patterns[pattern] = bool(re.search(pattern, self.code))
        return self._patterns[pattern]

    def _line_starts(self) -> list[int]:
        if not self._starts:
            self._starts = line_starts(self.code)
        return self._starts

    def offset(self, lineno: int, col_offset: int) -> int:
        return self._line_starts()[lineno - 1] + col_offset

    def span(self, node: Any) -> tuple[int, int]:
        starts = self._line_starts()
        return starts[node.lineno - 1] + node.col_offset, starts[node.end_lineno - 1] + node.end_col_offset

    def text(self, node: Any) -> str:
        start, end = self.span(node)
        return from_utf8(self.code[start:end])

    def line(self, lineno: int) -> str:
        """The start of a line, which is enough to know it by."""
        start = self.offset(lineno, 0)
        end = min(self.offset(lineno + 1, 0), start + _ENOUGH_OF_A_LINE)
        return self.code[start:end].decode("utf-8", "replace")

    def locate(self, lineno: int, col_offset: int) -> tuple[int | None, int, int]:
        """The cell, line and column that an editor shows, each from 1."""
        start = self.offset(lineno, 0)
        return None, lineno, len(self.code[start : start + col_offset].decode("utf-8", "replace")) + 1

    def comments(self) -> dict[int, str]:
        return self._comments_in(self.code)

    def _comments_in(self, code: bytes, offset: int = 0) -> dict[int, str]:
        starts = self._line_starts()
        return {
            bisect_right(starts, offset + token.start): from_utf8(token.text)
            for token in tokens(code)
            if token.kind == "comment"
        }

    def newline_at(self, offset: int) -> str:
        match = _LINE_END.search(self.code, offset) or _LINE_END.search(self.code)
        return match.group().decode() if match else "\n"

    def apply(self, edits: Iterable[Edit]) -> Any:
        """The whole file, of the type that was read. Unreadable if the result would not parse."""
        return self.edited(edits).original()

    def edited(self, edits: Iterable[Edit]) -> Source:
        ordered = sorted(edits, key=lambda edit: (edit.start, edit.end))
        done = 0
        for edit in ordered:
            if not done <= edit.start <= edit.end <= len(self.code):
                raise ValueError(f"{edit} overlaps another edit or lies outside the code")
            done = edit.end
        new = self._apply(ordered)
        new.path = self.path
        return new

    @abc.abstractmethod
    def original(self) -> Any:
        """The whole file as it was read."""

    @abc.abstractmethod
    def _apply(self, edits: list[Edit]) -> Source: ...
