"""Mask Python 2's syntax with Python 3's, at equal length, so that every node's place and extent hold."""

from __future__ import annotations

import ast
import re

from tfcompat.upgrade._source._lexer import CLOSING, Token, line_starts, logical_lines

_OLD_INTEGER = re.compile(rb"(0[0-7]+|0[xXoObB][0-9a-fA-F]+(?=[lL])|[0-9]+(?=[lL]))[lL]?")
_ESCAPE = re.compile(
    rb"\\(?:(u(?![0-9a-fA-F]{4})|U(?!00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|N(?!\{))|.)", re.DOTALL
)
_NOT_AN_OPERAND = (b"(", b"=", b".", b",", b";", b">>")
# Control characters that stand in a masked string for nothing, and for a backslash.
_PADDING, _BACKSLASH = b"\x1f", b"\x1e"


class Python2Mask:
    def __init__(self, code: bytes) -> None:
        self._masked = bytearray(code)
        self._integers: dict[int, int] = {}
        self._handler_names: dict[int, str] = {}
        for line in logical_lines(code):
            self._mask_line(line)
        self.code = bytes(self._masked)

    def restore(self, tree: ast.AST) -> None:
        """Put back the values and names that masking hid."""
        starts = line_starts(self.code)
        for node in ast.walk(tree):
            if isinstance(node, ast.ExceptHandler):
                node.name = self._handler_names.get(starts[node.lineno - 1] + node.col_offset, node.name)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = node.value.replace(_PADDING.decode(), "").replace(_BACKSLASH.decode(), "\\")
            elif isinstance(node, ast.Constant) and type(node.value) is int:
                node.value = self._integers.get(starts[node.lineno - 1] + node.col_offset, node.value)

    def _put(self, token: Token, text: bytes) -> None:
        self._masked[token.start : token.end] = text.ljust(token.end - token.start)

    def _mask_line(self, line: list[Token]) -> None:
        for index, token in enumerate(line):
            before = line[index - 1].text if index else b";"
            after = line[index + 1] if index + 1 < len(line) else token._replace(kind="operator", text=b";")
            text = token.text
            if token.kind == "number":
                self._mask_number(token)
            elif token.kind == "string":
                self._mask_string(
                    token, b"b" in _prefix(token) and "string" in (after.kind, line[index - 1].kind)
                )
            elif text == b"<>":
                self._put(token, b"!=")
            elif text in (b"print", b"exec") and not token.depth and before in (b";", b":"):
                if after.text not in _NOT_AN_OPERAND:
                    self._put(token, b"0,")  # What follows becomes the rest of a tuple.
            elif text == b"except":
                self._mask_handler(line, index)
            elif text == b"raise":
                self._join_commas(line, index, b";")
            elif text == b"in" and token.depth:
                self._mask_bare_tuple_in_comprehension(line, index)
            elif text == b"lambda":
                self._flatten_parameters(line, index)
            elif before == b"def" and after.text == b"(":
                self._flatten_parameters(line, index + 1)
            if _is_keyword_used_as_name(text, before, after):
                self._put(token, text[:-1] + b"_")
        self._mask_backticks(line)

    def _mask_number(self, token: Token) -> None:
        match = _OLD_INTEGER.fullmatch(token.text)
        if match and len(token.text) < 600 and token.text.strip(b"0"):
            digits = match.group(1)
            try:
                self._integers[token.start] = int(digits, 8 if digits.isdigit() and digits[:1] == b"0" else 0)
            except ValueError:
                return  # No Python reads it, and the parser will say so.
            self._put(token, b"1" * len(token.text))

    def _mask_string(self, token: Token, concatenated_bytes: bool) -> None:
        prefix = _prefix(token)
        body = token.text[len(prefix) :]
        if b"b" in prefix and (concatenated_bytes or not body.isascii()):
            prefix = prefix.replace(b"b", b"u")
        if prefix == b"ur":
            quote = 3 if body[:3] in (b'"""', b"'''") else 1
            self._put(token, b"r" + body[:quote] + _PADDING + body[quote:])
        elif prefix in (b"", b"u"):  # "C:\Users" had no escape in it.
            self._put(token, prefix + _ESCAPE.sub(lambda m: _BACKSLASH + m[1] if m[1] else m[0], body))

    def _mask_backticks(self, line: list[Token]) -> None:
        open_at: list[int] = []
        for token in line:
            if token.text == b"`":
                closes = open_at[-1:] == [token.depth]
                self._put(token, b")" if closes else b"(")
                open_at = open_at[:-1] if closes else [*open_at, token.depth]

    def _mask_handler(self, line: list[Token], index: int) -> None:
        clause = _until(line, index, b":")
        comma = next((i for i, token in enumerate(clause) if token.text == b"," and not token.depth), None)
        if comma is not None and all(token.text != b"as" for token in clause):
            target = clause[comma + 1 :]
            if len(target) == 1:
                self._handler_names[line[index].start] = target[0].text.decode("utf-8", "replace")
            for token in clause[comma:]:
                self._put(token, b"")

    def _join_commas(self, line: list[Token], index: int, *ends: bytes) -> None:
        for token in _until(line, index, *ends):
            if token.text == b"," and token.depth == line[index].depth:
                self._put(token, b"|")

    def _mask_bare_tuple_in_comprehension(self, line: list[Token], index: int) -> None:
        """``[x for x in 1, 2]``"""
        depth = line[index].depth
        for position in range(index - 1, max(index - 32, 0), -1):  # A loop's target is short.
            token = line[position]
            if token.depth < depth or (token.depth == depth and token.text in (b"in", b"if")):
                return
            if token.depth == depth and token.text == b"for":
                self._join_commas(line, index, b"for", b"if", b"lambda")
                return

    def _flatten_parameters(self, line: list[Token], index: int) -> None:
        """``def f(a, (b, c))`` and ``lambda (a, b): ...`` bind the same names without the inner brackets."""
        is_lambda = line[index].text == b"lambda"
        depth = line[index].depth + (not is_lambda)
        in_value = False
        parameters = _until(line, index, b":" if is_lambda else b")")
        for position, token in enumerate(parameters):
            following = parameters[position + 1].text if position + 1 < len(parameters) else None
            if token.depth == depth and token.text in (b",", b"=", b":"):
                in_value = token.text != b","
            elif not in_value and (token.text in (b"(", b")") or (token.text == b"," and following == b")")):
                self._put(token, b"")


def _prefix(token: Token) -> bytes:
    return token.text[: len(token.text) - len(token.text.lstrip(b"uUbBrRfF"))].lower()


def _until(line: list[Token], index: int, *ends: bytes) -> list[Token]:
    """The tokens after ``index``, up to one of ``ends`` at its depth or the bracket that closes around it."""
    depth = line[index].depth
    for end in range(index + 1, len(line)):
        token = line[end]
        if (token.depth == depth and token.text in ends) or (token.depth < depth and token.text in CLOSING):
            return line[index + 1 : end]
    return line[index + 1 :]


def _is_keyword_used_as_name(text: bytes, before: bytes, after: Token) -> bool:
    """``async`` and ``await`` were names until Python 3.7, and ``nonlocal`` until 3.0."""
    if text == b"async":
        return after.text not in (b"def", b"for", b"with") or before == b"."
    if text in (b"await", b"nonlocal"):
        return before in (b".", b"def") or (after.kind == "operator" and after.text not in (b"(", b"["))
    return False
