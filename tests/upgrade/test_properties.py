"""Random programs, laid out at random: the layout must not matter, and must survive."""

import ast
import io
import random
import tokenize

import pytest

from tfcompat.upgrade import check_source, fix_source

CALLS = [
    ("tf . log", ["{}"]),
    ("tf . to_float", ["{}"]),
    ("tf . where", ["{}", "{}", "{}"]),
    ("tf . nn . dropout", ["{}", "{}"]),
    ("tf . nn . dropout", ["{}", "{}", "{}", "{}"]),
    ("tf . nn . dropout", ["keep_prob = {}", "x = {}"]),
    ("tf . nn . dropout", ["{}", "** options"]),
    ("tf . reduce_sum", ["{}", "keep_dims = {}", "reduction_indices = None"]),
    ("tf . reduce_sum", ["keep_dims = None", "reduction_indices = None", "input_tensor = {}"]),
    ("tf . argmax", ["{}", "{}", "{}"]),
    ("tf . nn . conv2d", ["{}", "{}", "{}", "{}", "True"]),
    ("tf . nn . conv2d", ["{}", "{}", "{}", "{}", "True", "{}"]),
    ("tf . contrib . layers . l2_regularizer", ["{}", "'scope'"]),
    ("tf . keras . layers . SimpleRNN", ["{}", "time_major = False", "name = {}"]),
    ("tf . keras . layers . GRU", ["{}", "recurrent_activation = 'tanh'", "time_major = False"]),
    ("tf . keras . optimizers . SGD", ["lr = {}", "decay = 0.0"]),
    ("model . fit_generator", ["{}", "{}", "workers = 2"]),
    ("model . predict_generator", ["{}", "workers = 2", "max_queue_size = 2"]),
    ("other", ["{}", "{}"]),
]
LEAVES = ["x", "0.8", "a - b", "- a", "a ** b", "a if b else c", "'é,(#'", "a [ 0 ]", "lambda : a", "not a"]
STATEMENTS = [
    "y = ( {} )\n",
    "if x : y = ( {} ) ; z = 1\n",
    "def f ( ) :\n\treturn ( {} )\n",
    "from tensorflow import ( exp , ceil , add , random_normal as normal , to_float )\n",
    "from tensorflow . losses import ( huber_loss , hinge_loss , )\n",
]
GAPS = [" "] * 8 + ["  ", "\n", "\r\n    ", " # (é, 'a\n  ", "\\\n", "\t"]


def expression(generator, depth):
    if not depth:
        text = generator.choice(LEAVES)
    else:
        callee, arguments = generator.choice(CALLS)
        filled = [each.format(expression(generator, generator.randrange(depth))) for each in arguments]
        text = f"{callee} ( {' , '.join(filled)}{generator.choice(['', ' ,'])} )"
    return f"( {text} )" if generator.random() < 0.2 else text


def scatter(generator, code):
    """Other white space, and comments, between the tokens inside brackets."""
    parts, depth = [], 0
    for word in code.split(" "):
        depth += (word in "([") * bool(word) - word.startswith((")", "]"))
        parts += [word, generator.choice(GAPS) if depth else " "]
    return "".join(parts[:-1])


def comments(code):
    tokens = tokenize.generate_tokens(io.StringIO(code, newline="").readline)
    return [token.string for token in tokens if token.type == tokenize.COMMENT]


@pytest.mark.parametrize("seed", range(6))
def test_random_programs(seed):
    generator = random.Random(seed)
    same = 0
    for _ in range(25):
        lines = [generator.choice(STATEMENTS).format(expression(generator, 2)) for _ in range(2)]
        head = "import tensorflow as tf\nmodel = tf.keras.Sequential()\n"
        plain, scattered = head + "".join(lines), head + "".join(scatter(generator, line) for line in lines)
        origin = generator.choice(["1.15", "1.15", "2.10", None])
        result = fix_source(scattered, from_=origin)

        assert comments(result.source) == comments(scattered)
        assert fix_source(result.source, from_=origin).source == result.source, scattered
        found = check_source(result.source, from_=origin)
        assert {each[:5] for each in found} <= {each[:5] for each in result.remaining}, scattered
        assert not any(each.fixable for each in found), scattered
        reference = fix_source(plain, from_=origin)
        if len(reference.remaining) == len(result.remaining):  # A comment inside a name stops its rewrite.
            assert ast.dump(ast.parse(result.source)) == ast.dump(ast.parse(reference.source)), scattered
            same += 1
    assert same > 15


def test_deep_and_long_code():
    chain = "import tensorflow as tf\ny = " + " + ".join(["tf.log(x)"] * 2000)
    assert fix_source(chain).source == chain.replace("tf.log", "tf.math.log")
    branches = "import tensorflow as tf\nif x == 0: pass\n" + "elif x == 1: y = tf.log(x)\n" * 2000
    assert len(check_source(branches)) == 2000
    calls = "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(500))
    assert len(check_source(f"import tensorflow as tf\n{calls}def f500(): tf.log(x)\nf0()")) == 1
