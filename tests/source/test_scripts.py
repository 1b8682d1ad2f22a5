import ast
import os
import warnings

import pytest

from tfcompat.upgrade._source import MAX_DEPTH, Edit, Unreadable, deep_recursion, parse_source, read_source


def tf_attributes(source):
    nodes = [
        n
        for n in ast.walk(source.tree)
        if isinstance(n, ast.Attribute) and getattr(n.value, "id", "") == "tf"
    ]
    return sorted(nodes, key=source.span)


def renamed(data, **options):
    source = parse_source(data, **options)
    return source.apply(Edit(*source.span(node), "tf.math.log") for node in tf_attributes(source))


@pytest.mark.parametrize(
    "data",
    [
        b"tf.log(x)",
        b"\xef\xbb\xbftf.log(x)\r\n",
        b"a = 1\rb = tf.log(x)\r\nc = tf.log(\n  y)\r",
        b"if a:\n\ttf.log(x)\n\x0c\n\x0ctf.log(y)  # \x0c \x1c\n",
        "'é𝛼\u2028\x85'; tf.log(x)\n".encode(),
        "#!/usr/bin/python\r# coding: latin-1\r'é'; tf.log(x)\n".encode("latin-1"),
        "# Müller\n# -*- coding: iso-8859-1-unix -*-\n'é'; tf.log(x)\n".encode("latin-1"),
        "# vim: set fileencoding=gbk :\n'中文'; tf.log(x)\n".encode("gbk"),
        b"# coding: cp932\n'\x87\x90 \x81\xe0'; tf.log(x); '\x87\x90'\n",
        b"f'{tf.log(x)} {tf.log(x)!r:>{tf.log(y)}}'",
        'y = f"""é\n  {{a}} {tf.log(x)}\n{g(1,\n  tf.log(x)):{tf.log(w)}}""" f"{tf.log(z)}"\n'.encode(),
        b"y = (f'a\\\n {tf.log(x)}'\n     f'{f\"{tf.log(x)}\"}')\n",
    ],
)
def test_every_byte_outside_an_edit_is_kept(data):
    assert renamed(data) == data.replace(b"tf.log", b"tf.math.log")


def test_text_stays_text():
    assert (
        renamed("\ufeff# coding: gbk\n'é\ud800'; tf.log(x)")
        == "\ufeff# coding: gbk\n'é\ud800'; tf.math.log(x)"
    )


PYTHON_2 = [
    "print tf.log(x)",
    'print"a", tf.log(x),',
    "print [tf.log(x) for x in y]; print -tf.log(x)",
    "if a: print not tf.log(x)\nprint\nprint >>f, tf.log(x)",
    "print 'a' % \\\n  tf.log(x)",
    "exec code in tf.log(x), {}",
    "try: pass\nexcept (A, B), e: tf.log(e)\nexcept C, self.error: pass",
    "raise E, 'a %s' % tf.log(x), trace",
    "y = `tf.log(`x`)` <> 0777 + 10L + 0xFFL + 00",
    "y = ur'\\d', tf.log(x), UR'''a\n''', 'C:\\Users\\N', b'é', b'a' 'b'",
    "def f(a, (b, (c, d,)), e=(1, 2)): return map(lambda (i, j): tf.log(i), a)",
    "y = [tf.log(x) for x in 1, 2 if x in (3, 4) for a, b in z]",
    "y = tf.log(x).cuda(async=True); await = 1",
    "if a:\n        b = 1\n\tc = tf.log(x)\n\tif b:\n\t    tf.log('''\n\t''')",
]


@pytest.mark.parametrize("code", PYTHON_2)
def test_python_2_is_read_and_kept(code):
    assert parse_source(code).python2
    assert renamed(code) == code.replace("tf.log", "tf.math.log")


def test_python_2_literals_keep_their_value_and_extent():
    source = parse_source("0777, 10L, 0xFFl, 07, ur'\\d', 'C:\\Users', 0.5, 010.5")
    items = source.tree.body[0].value.elts
    assert [item.value for item in items] == [511, 10, 255, 7, "\\d", "C:\\Users", 0.5, 10.5]
    assert ", ".join(map(source.text, items)) == source.code.decode()


def test_python_2_handler_keeps_its_type_and_name():
    handler = parse_source("try: pass\nexcept ImportError, tf: pass").tree.body[0].handlers[0]
    assert (handler.type.id, handler.name) == ("ImportError", "tf")


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"a = 1\nb = '\xe9'\n", "line 2: byte 0xe9 is not valid utf-8; declare"),
        (b"a = 1\n# coding: latin-1\nb = '\xe9'\n", "line 3: byte 0xe9"),
        (b"# coding: klingon\n", "unknown encoding 'klingon'"),
        (b"# coding: hex\n", "not a text encoding"),
        (b"\xef\xbb\xbf# coding: latin-1\n", "byte order mark"),
        ("a = 1".encode("utf-16"), "UTF-16"),
        (b"a\n\0", "line 2: a null byte"),
        (b"print 'a'\nb = 1\ndef (:\n", "line 3: syntax error"),
        (b"(" * 500 + b")" * 500, "too many nested"),
        (b"a" + b" + a" * 300_000, "nested too deeply"),
        (b"-" * 100_000 + b"a", "nested too deeply"),
        (b"#" * (17 * 2**20), "the limit is 16 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_code_names_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_source(data)


def test_a_visitor_reaches_the_stated_depth():
    names = []

    class Visitor(ast.NodeVisitor):
        def visit_Name(self, node):
            names.append(node.id)

    tree = parse_source("a" + " + a" * MAX_DEPTH).tree
    with deep_recursion():
        Visitor().visit(tree)
    assert len(names) == MAX_DEPTH + 1


def test_what_is_no_file_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    with pytest.raises(Unreadable, match="not a regular file"):
        read_source(tmp_path / "pipe.py")
    with pytest.raises(Unreadable, match="No such file"):
        read_source(tmp_path / "absent.py")


def test_reading_warns_of_nothing():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        parse_source("'\\d'")
    assert caught == []


def test_columns_count_characters():
    source = parse_source("\n'é𝛼'; tf.log(x)")
    (node,) = tf_attributes(source)
    assert source.locate(node.lineno, node.col_offset) == (None, 2, 7)


def test_comments_are_not_found_in_strings():
    assert parse_source("a = '# no'  # one\r'''\n# no\n'''\n# two").comments() == {1: "# one", 5: "# two"}


@pytest.mark.parametrize(
    "data, text, cause",
    [
        (b"a = 1", "(", "would not parse"),
        (b"a = 1", "print ", "would not parse"),
        (b"a", "print ", "as Python 3"),
        (b"# coding: ascii\n", "# é\n", "cannot be written in ascii"),
    ],
)
def test_a_damaging_edit_is_refused(data, text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_source(data).apply([Edit(0, 0, text)])


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        parse_source("abc").apply([Edit(0, 2, "x"), Edit(1, 3, "y")])
