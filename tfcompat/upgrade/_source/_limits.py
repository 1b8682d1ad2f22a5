"""What is too large or too deep to read."""

from __future__ import annotations

import contextlib
import sys
from typing import Iterator

MAX_CODE_BYTES = 16 * 2**20
MAX_NOTEBOOK_BYTES = 512 * 2**20  # Nearly all of a large notebook is outputs.
MAX_DEPTH = 2_500  # Every supported Python parses this deep, and compiles little deeper.


class Unreadable(Exception):
    """The message is the cause."""


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"too large: {size / 2**20:.1f} MiB, and the limit is {limit // 2**20} MiB")


def too_deep() -> Unreadable:
    return Unreadable(f"nested too deeply: the limit is {MAX_DEPTH:,} chained operators, calls or branches")


@contextlib.contextmanager
def deep_recursion() -> Iterator[None]:
    """Give a recursive visitor room for ``MAX_DEPTH`` levels; past that the file is Unreadable."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(
        max(limit, 5 * MAX_DEPTH)
    )  # Much more would overflow the C stack before Python 3.11.
    try:
        yield
    except RecursionError:
        raise too_deep() from None
    finally:
        sys.setrecursionlimit(limit)
