"""Find strings in the text of a valid JSON document and edit them in place, leaving its layout alone."""

from __future__ import annotations

import json
import re
from bisect import bisect_left, bisect_right
from typing import Iterable, Iterator

from tfcompat.upgrade._source._base import Edit

_GAP = re.compile(r"[ \t\r\n,:]*")
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_read_value = json.JSONDecoder().raw_decode


def _skip_gap(document: str, position: int) -> int:
    match = _GAP.match(document, position)
    return match.end() if match else position


def children(document: str, start: int) -> dict[str | int, int]:
    """Where each value of the object or array at ``start`` begins, by key or index."""
    start = _skip_gap(document, start)
    found: dict[str | int, int] = {}
    position = _skip_gap(document, start + 1)
    while document[position] not in "]}":
        key: str | int = len(found)
        if document[start] == "{":
            key, position = _read_value(document, position)
            position = _skip_gap(document, position)
        found[key] = position
        position = _skip_gap(document, _read_value(document, position)[1])
    return found


def edits_in_text(document: str, start: int, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Turn edits of a text, stored at ``start`` as a string or a list of lines, into the document's."""
    is_list = document[start] == "["
    strings = list(children(document, start).values()) if is_list else [start]
    # For each string: where it starts in the text, and where its characters stand in the document.
    firsts, places, length = [], [], 0
    for opening in strings:
        closing = _read_value(document, opening)[1] - 1
        firsts.append(length)
        places.append(
            [match.start() for match in _CHARACTER.finditer(document, opening + 1, closing)] + [closing]
        )
        length += len(places[-1]) - 1
    if len(strings) > 1:
        separator = document[places[0][-1] : strings[1] + 1]
    else:
        separator = '",' + document[start + 1 : strings[0]] + '"' if is_list and strings else ""

    for edit in edits:
        lines = [_escape(line, document) for line in re.findall(r"[^\n]*\n|[^\n]+", edit.text)]
        if not strings:
            yield Edit(start + 1, start + 1, '"' + "".join(lines) + '"')
            continue
        first = bisect_right(firsts, edit.start) - 1
        last = max(bisect_left(firsts, edit.end) - 1, first)
        begin, end = places[first][edit.start - firsts[first]], places[last][edit.end - firsts[last]]
        goes_on = edit.text.endswith("\n") and end != places[last][-1]
        yield Edit(begin, end, separator.join([*lines, ""] if goes_on else lines))


def _escape(text: str, document: str) -> str:
    return json.dumps(text, ensure_ascii=text.isascii() or document.isascii())[1:-1]
