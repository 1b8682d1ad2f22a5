"""Damaged input is either refused as Unreadable or read with exact positions. FUZZ_RUNS sets the length."""

import ast
import os
import random

import pytest

from tests.source.test_notebooks import CELLS, LAYOUTS, notebook
from tests.source.test_scripts import PYTHON_2, tf_attributes
from tfcompat.upgrade._source import Edit, Unreadable, parse_source
from tfcompat.upgrade._source._magics import mask_magics
from tfcompat.upgrade._source._python2 import Python2Mask

RUNS = int(os.environ.get("FUZZ_RUNS", 3000))
SEEDS = [*PYTHON_2, *CELLS, "f'''\n{tf.log(x)!r:{tf.log(y)}} {{'''", "# coding: latin-1\ntf.log('é')"]
PIECES = [
    *"'\"\\\n\r\t\f ()[]{},;:#`%!?=0Lé\0",
    "'''",
    "\r\n",
    "print ",
    "ur",
    "f'",
    "lambda ",
    "\ufeff",
    "tf.log",
]


def damaged(rng):
    text = "\n".join(rng.sample(SEEDS, rng.randint(1, 2)))
    for _ in range(rng.randint(0, 3)):
        at = rng.randint(0, len(text))
        text = text[:at] + rng.choice([*PIECES, ""]) + text[at + rng.choice([0, 0, 1, 4]) :]
    return text


def line_ends(code):
    return [(index, byte) for index, byte in enumerate(code) if byte in b"\r\n"]


def test_masks_keep_the_length_and_the_line_ends():
    rng = random.Random(0)
    for _ in range(RUNS):
        code = damaged(rng).encode()
        for masked in (Python2Mask(code).code, mask_magics(code)):
            assert (len(masked), line_ends(masked)) == (len(code), line_ends(code)), code


@pytest.mark.parametrize("is_notebook", [False, True])
def test_what_is_read_has_exact_positions(is_notebook):
    rng, edited = random.Random(1), 0
    for _ in range(RUNS):
        text = notebook(damaged(rng), damaged(rng), **rng.choice(LAYOUTS)) if is_notebook else damaged(rng)
        data = bytearray(text.encode())
        if data and rng.random() < 0.1:
            data[rng.randrange(len(data))] = rng.randrange(256)
        try:
            source = parse_source(bytes(data), notebook=is_notebook)
        except Unreadable:
            continue
        assert source.apply([]) == data
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Name) and node.id in ("tf", "x"):
                assert source.text(node) == node.id, data
        names = [node.value for node in tf_attributes(source)]
        result = source.apply(Edit(*source.span(name), "QQQ") for name in names)
        assert result.count(b"QQQ") == len(names), data
        assert result.replace(b"QQQ", b"tf") == data
        edited += bool(names)
    assert edited > RUNS / 10
