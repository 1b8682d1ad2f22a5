"""What the 1.15 view costs, as ratios to plain TensorFlow with Keras 2.

python benchmarks/legacy.py [ROUNDS]     in an environment that has the `legacy` extra

Each side runs in processes of its own, in turn. The figures are the best CPU times.
"""

from __future__ import annotations

import os
import subprocess
import sys

from tfcompat.versions import tf_version

KERAS = "tf_keras" if tf_version() >= (2, 16) else "keras"
PLAIN = [sys.executable, "-c"]
VIEW = [sys.executable, "-m", "tfcompat", "run", "-c"]
REPORT = "\nimport time; print(time.process_time())"
STEP = """
import time
import numpy as np
import tensorflow.compat.v1 as tf
tf.disable_v2_behavior()
x = tf.placeholder(tf.float32, [None, {width}])
h = x
for _ in range(4):
    h = tf.layers.dense(h, {width}, tf.tanh)
loss, weights = tf.reduce_mean(tf.square(h)), tf.trainable_variables()
optimizer = tf.train.AdamOptimizer()
step = {step}
feed, best = {{x: np.ones([64, {width}], "float32")}}, float("inf")
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for _ in range(30):
        start = time.process_time()
        for _ in range(20):
            session.run(step, feed)
        best = min(best, (time.process_time() - start) / 20)
print(best)
"""
MINIMIZE = STEP.format(width=256, step="optimizer.minimize(loss)")
# The one case in which the view builds another graph: it gates these gradients.
BY_HAND = STEP.format(width=256, step="optimizer.apply_gradients(zip(tf.gradients(loss, weights), weights))")
CASES = [
    (
        "start-up",
        1.2,
        f"import tensorflow, {KERAS}" + REPORT,
        "import tensorflow as tf, keras; tf.Session, tf.layers.dense, keras.layers.Dense, tf.contrib"
        + REPORT,
    ),
    ("step, minimize", 1.05, MINIMIZE, MINIMIZE),
    ("step, tf.gradients", 1.05, BY_HAND, BY_HAND),
]


def seconds(command: list[str], code: str) -> float:
    env = {**os.environ, "TF_USE_LEGACY_KERAS": str(int(KERAS == "tf_keras")), "CUDA_VISIBLE_DEVICES": "-1"}
    result = subprocess.run([*command, code], env=env, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return float(result.stdout.split()[-1])


def main(rounds: int = 3) -> int:
    missed = False
    for name, target, plain_code, view_code in CASES:
        times = [(seconds(PLAIN, plain_code), seconds(VIEW, view_code)) for _ in range(rounds)]
        plain, view = map(min, zip(*times))
        missed |= view / plain > target
        print(
            f"{name:20} plain {plain * 1e3:8.2f} ms   view {view * 1e3:8.2f} ms   {view / plain:.2f} "
            f"(target {target})"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
