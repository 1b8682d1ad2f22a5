"""Mask IPython's magics, shell lines and help requests with Python, at equal length."""

from __future__ import annotations

import re

from tfcompat.upgrade._source._lexer import tokens
from tfcompat.upgrade._source._limits import Unreadable
from tfcompat.upgrade._source._parse import parse

_CELL_MAGIC = re.compile(rb"(?:\s|#[^\r\n]*[\r\n])*(%%(\w+)[^\r\n]*)")
_RUN_THEIR_BODY = (b"time", b"timeit", b"capture", b"prun", b"debug", b"memit")
_TIMED = re.compile(rb"%(?:time|timeit|prun|memit)[ \t]+(?:-[nrp][ \t]*\d+[ \t]+|-[a-z]+[ \t]+)*")
_ESCAPED_LINE = re.compile(
    rb"""[ \t\f]*(?P<assignment>[\w.,()\[\] \t]{1,200}=[ \t]*(?=[!%]))?
    (?P<escaped>
        (?: [%!?]
          | [\w.*]+(?:\(\))?\?\??[ \t]*(?=[\r\n]|\Z)
          | (?:pip|conda|cd|ls|cat|cp|mv|rm|mkdir|run|load_ext|matplotlib|pylab|env)[ \t]+
            (?!(?:if|in|is|or|and|not)\b)(?=[\w"'~$]|\.[./\s]|[-/]\S)
        )(?:\\(?:\r\n?|\n)|[^\r\n])*
    )""",
    re.VERBOSE,
)


def mask_magics(cell: bytes) -> bytes:
    masked = bytearray(cell)
    position = 0
    while True:
        magic = _CELL_MAGIC.match(cell, position)
        if magic is None:
            break
        if magic.group(2) not in _RUN_THEIR_BODY:
            return _blank(cell)
        masked[magic.start(1) : magic.end(1)] = _blank(magic.group(1))
        position = magic.end(1)

    while position < len(cell):
        line = _ESCAPED_LINE.match(cell, position)
        if line:
            start, position = line.span("escaped")
            masked[start:position] = _stand_in(line.group("escaped"), assigned=bool(line.group("assignment")))
        position = next((token.end for token in tokens(cell, position) if token.kind == "newline"), len(cell))
    return bytes(masked)


def _stand_in(escaped: bytes, assigned: bool) -> bytes:
    timed = _TIMED.match(escaped)
    if timed:  # The timed statement is the user's code like any other.
        prefix = b"" if assigned else b"0;"
        masked = prefix.ljust(timed.end()) + escaped[timed.end() :]
        try:
            parse(b"_ =" + masked if assigned else masked)
            return masked
        except Unreadable:
            pass
    return b"_" + _blank(escaped[1:])  # A statement, so that a block of magics is not empty.


def _blank(text: bytes) -> bytes:
    return re.sub(rb"[^\r\n]", b" ", text)
