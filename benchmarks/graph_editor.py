"""Time graph_replace beside building the same ops, and beside contrib's where TensorFlow has it.

python benchmarks/graph_editor.py [--sizes 1000 10000 100000] [--repeats 3] [--contrib-up-to 10000]
"""

from __future__ import annotations

import argparse
import gc
import time
from typing import Any

import tensorflow as tf

from tfcompat import graph_editor


def measure(editor: Any, size: int) -> Any:
    """CPU seconds to build a chain of ops that all use one input, and to replace that input."""
    gc.collect()
    with tf.Graph().as_default() as graph:
        old, new = (tf.compat.v1.placeholder(tf.float32, [4]) for _ in range(2))
        start = time.process_time()
        y = old
        for _ in range(size // 2):
            y = tf.tanh(tf.add(y, old))
        built = time.process_time()
        before = graph.version
        editor.graph_replace(y, {old: new})
        replaced = time.process_time()
        assert graph.version - before == size // 2 * 2
    return built - start, replaced - built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10000, 100000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--contrib-up-to", type=int, default=10000, help="contrib's time is quadratic")
    options = parser.parse_args()
    contrib = tf.contrib.graph_editor if hasattr(tf, "contrib") else None

    measure(graph_editor, 100)
    print(f"TensorFlow {tf.__version__}, CPU seconds, best of {options.repeats}")
    print(f"{'ops':>8} {'build':>8} {'replace':>8} {'/ build':>8} {'contrib':>8}")
    for size in options.sizes:
        ours, theirs = [], []
        for _ in range(options.repeats):
            ours.append(measure(graph_editor, size))
            if contrib and size <= options.contrib_up_to:
                theirs.append(measure(contrib, size)[1])
        build, replace = map(min, zip(*ours))
        peer = f"{min(theirs):8.2f}" if theirs else f"{'-':>8}"
        print(f"{size:8} {build:8.2f} {replace:8.2f} {replace / build:8.2f} {peer}", flush=True)


if __name__ == "__main__":
    main()
