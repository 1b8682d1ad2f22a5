"""Deprecation notices in docstrings, in the wording that TensorFlow's documentation tools look for."""

from __future__ import annotations

import inspect
from typing import NamedTuple

from tfcompat.deprecation._notices import Terms


class Heading(NamedTuple):
    """The three texts of a notice."""

    alone: str  # The summary, where there was no docstring.
    suffix: str  # Follows the summary otherwise.
    sentence: str


def whole(kind: str, terms: Terms) -> Heading:
    return Heading(
        f"DEPRECATED {kind}", "(deprecated)", f"THIS {kind} IS DEPRECATED. It will be removed {terms.when}."
    )


def in_part(kind: str, items: list[str], terms: Terms) -> Heading:
    return Heading(
        f"DEPRECATED FUNCTION {kind}",
        f"(deprecated {kind.lower()})",
        f"SOME {kind} ARE DEPRECATED: `({', '.join(sorted(items))})`. They will be removed {terms.when}.",
    )


def with_notice(doc: object, heading: Heading, terms: Terms) -> str:
    summary, _, body = inspect.cleandoc(doc if isinstance(doc, str) else "").strip().partition("\n")
    paragraphs = [
        f"{summary.rstrip()} {heading.suffix}" if summary else heading.alone,
        f"Deprecated: {heading.sentence}\nInstructions for updating:\n{terms.instructions}",
        body.strip("\n"),
    ]
    return "\n\n".join(filter(None, paragraphs))
