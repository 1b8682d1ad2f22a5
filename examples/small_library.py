"""A small model library, written once with tfcompat. It prints the same losses on 1.15, 2.15 and 2.22.

Run it with ``python examples/small_library.py``.
"""

from __future__ import annotations

import functools
from typing import Any, Callable, Iterator

import numpy as np
import tensorflow as tf

import tfcompat
from tfcompat import shims

# The library


class Stack:
    """Applies layers and plain callables in turn, and gives each only the options that it accepts."""

    def __init__(self, *steps: Callable[..., Any]) -> None:
        self.steps = steps

    def __call__(self, x: Any, **options: Any) -> Any:
        for step in self.steps:
            accepted = {name: value for name, value in options.items() if tfcompat.has_arg(step, name)}
            x = step(x, **accepted)
            if len(x.shape) < 3:
                options.pop("mask", None)  # It marks time steps, and there are none left.
        return x

    @property
    def variables(self) -> list[Any]:
        return [variable for step in self.steps for variable in getattr(step, "trainable_weights", [])]


Chain = tfcompat.deprecated_alias("Chain", "Stack", Stack)


def scoped(function: Callable[..., Any]) -> Callable[..., Any]:
    """A decorator as TensorFlow writes them: its wrapper takes anything, yet the signature stays known."""

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        with tf.name_scope(function.__name__):
            return function(*args, **kwargs)

    return tfcompat.make_decorator(function, wrapper)


@scoped
def mean_over_time(x: Any, mask: Any = None) -> Any:
    total = shims.portable(tf.reduce_sum)
    weights = tf.ones_like(x) if mask is None else tf.cast(mask, x.dtype)[..., None]
    return total(x * weights, reduction_indices=1) / total(weights, axis=1)


def train(model: Stack, x: Any, y: Any, mask: Any, steps: int) -> Iterator[float]:
    """Takes steps of gradient descent and yields the loss before each."""
    optimizer = shims.portable(tf.keras.optimizers.SGD)(lr=0.5, momentum=0.5)
    for _ in range(steps):
        with tf.GradientTape() as tape:
            logits = model(x, training=True, mask=mask)
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=y, logits=logits))
            loss += shims.regularize_cost("kernel$", shims.l2_regularizer(0.01), variables=model.variables)
        optimizer.apply_gradients(zip(tape.gradient(loss, model.variables), model.variables))
        yield float(loss)


# A program that uses it


def make_data(random: np.random.RandomState) -> tuple[Any, Any, Any]:
    """Sequences padded with junk. The label says whether the first feature is positive on average."""
    x = random.normal(size=(256, 6, 4)).astype("float32")
    mask = np.arange(6) < random.randint(2, 7, size=(256, 1))
    y = ((x[..., 0] * mask).sum(axis=1) > 0).astype("int64")
    x[~mask] = 9
    return tf.constant(x), tf.constant(y), tf.constant(mask)


def dense(random: np.random.RandomState, inputs: int, units: int, **options: Any) -> Any:
    # Keras's random initializers draw other numbers on each release; NumPy's do not.
    layer = tf.keras.layers.Dense(units, **options)
    layer(tf.zeros((1, inputs)))
    layer.set_weights([random.normal(scale=0.5, size=(inputs, units)), np.zeros(units)])
    return layer


def main() -> None:
    tf.compat.v1.enable_eager_execution()
    tf.compat.v1.set_random_seed(1)
    random = np.random.RandomState(0)
    x, y, mask = make_data(random)
    model = Chain(  # The old name still works, and warns once.
        dense(random, 4, 8, activation="tanh"),
        mean_over_time,
        tf.keras.layers.BatchNormalization(momentum=0.5),
        functools.partial(shims.dropout, keep_prob=0.9, seed=2),
        dense(random, 8, 2),
    )
    for step, loss in enumerate(train(model, x, y, mask, steps=10), 1):
        print(f"step {step:2}  loss {loss:.4f}")
    predicted = tf.argmax(model(x, training=False, mask=mask), axis=1)
    print(f"accuracy {np.mean(predicted.numpy() == y.numpy()):.2f}")


if __name__ == "__main__":
    main()
