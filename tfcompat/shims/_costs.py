"""Regularization costs over variables chosen by name, and over a graph's collection."""

from __future__ import annotations

import collections
import functools
import re
from typing import Any, Callable, Iterable, Pattern

from tfcompat._autograph import run_unconverted
from tfcompat._tf.replicas import on_replica_thread
from tfcompat.shims._runtime import eager_outside_functions, is_tensor, tensorflow, tensorflow_v1
from tfcompat.shims._training import choose, resolve

_REPLICA = re.compile(r"(?:^|(?<=/))replica_(\d+)(?:_\d+)?(?:/|$)")


@run_unconverted
def regularize_cost(
    regex: str | Pattern[str],
    func: Callable[[Any], Any],
    *,
    training: Any = None,
    variables: Iterable[Any] | None = None,
    scope: Any = None,
    name: str = "regularize_cost",
) -> Any:
    """The float32 sum of ``func(variable)`` over the trainable variables whose name ``regex`` is found in.

    ``variables`` defaults to the graph's, and is required in eager mode. ``scope`` keeps those under one
    name scope. The cost is zero when not ``training``, which defaults to ``training_mode``'s, or else True.
    """
    pattern = re.compile(regex)
    if not callable(func):
        raise TypeError(f"func must be callable, such as l2_regularizer(1e-4), not {type(func).__name__}")
    if variables is None:
        _require_graph("variables=model.trainable_variables")
        variables = tensorflow_v1().trainable_variables()
    distinct = {id(variable): variable for variable in _listed("variables", variables)}.values()
    if not all(hasattr(variable, "trainable") and is_tensor(variable) for variable in distinct):
        raise TypeError("variables must hold only variables, as model.trainable_variables does")
    matches = [
        variable
        for variable in _under(scope, distinct)
        if variable.trainable and pattern.search(_name(variable))
    ]
    training = resolve(training, True)
    if training is not False:
        _log_once(f"the pattern {pattern.pattern!r}", tuple(map(_name, matches)))
    return _total((func(_widened(variable)) for variable in matches), training, name)


@run_unconverted
def regularize_cost_from_collection(
    *,
    training: Any = None,
    losses: Iterable[Any] | None = None,
    scope: Any = None,
    name: str = "regularize_cost",
) -> Any:
    """The float32 sum of the graph's regularization losses, or of ``losses``, which eager mode requires.

    ``training`` and ``scope`` are as for ``regularize_cost``.
    """
    training = resolve(training, True)
    if losses is not None:
        if scope is not None and eager_outside_functions():
            raise ValueError("losses have no scope in eager mode; pass only those of the tower")
        return _total(_under(scope, _listed("losses", losses)), training, name)
    _require_graph("losses=model.losses")
    v1 = tensorflow_v1()
    # From TensorFlow 2 a variable's loss is a stand-in without a name, until it is converted.
    collected = [v1.convert_to_tensor(loss) for loss in v1.get_collection(v1.GraphKeys.REGULARIZATION_LOSSES)]
    matches = _under(scope, _of_this_replica(collected) if on_replica_thread() else collected)
    if training is not False:
        _log_once("the collection of regularization losses", tuple(map(_name, matches)))
    return _total(matches, training, name)


def _require_graph(argument: str) -> None:
    if eager_outside_functions():
        raise ValueError(f"eager mode and tf.function keep no collections; pass {argument}")


def _listed(parameter: str, items: Any) -> list[Any]:
    if is_tensor(items) or not isinstance(items, Iterable):
        raise TypeError(f"{parameter} must be a list, not {type(items).__name__}")
    return list(items)


def _name(item: Any) -> str:
    # Keras 3 calls every kernel "kernel", and keeps what used to be its name in `path`.
    return re.sub(r":\d+$", "", getattr(item, "path", None) or item.name)


def _under(scope: Any, items: Iterable[Any]) -> list[Any]:
    prefix = "" if scope is None else getattr(scope, "name", scope).rstrip("/")
    return [item for item in items if not prefix or f"{_name(item)}/".startswith(prefix + "/")]


def _of_this_replica(losses: list[Any]) -> list[Any]:
    """Without the other replicas' copies of a loss, which all land in the one collection.

    The first replica has no scope of its own, and alone adds the losses of shared variables. So of the
    losses without a scope, those go that this replica has made again.
    """

    def replica(name: str) -> str | None:
        match = _REPLICA.search(name)
        return match[1] if match else None

    def stem(loss: Any) -> str:
        return re.sub(r"_\d+(?=/|$)", "", _REPLICA.sub("", _name(loss)))

    here = replica(tensorflow_v1().get_default_graph().get_name_scope() or "")
    kept = [loss for loss in losses if here and replica(_name(loss)) == here]
    made_again = collections.Counter(map(stem, kept))
    for loss in reversed([loss for loss in losses if replica(_name(loss)) is None]):
        made_again[stem(loss)] -= 1
        if made_again[stem(loss)] < 0:
            kept.insert(0, loss)
    return kept


def _widened(variable: Any) -> Any:
    """A sum of squares soon overflows half precision."""
    tf = tensorflow()
    return tf.cast(variable, tf.float32) if tf.as_dtype(variable.dtype).size < 4 else variable


def _total(costs: Iterable[Any], training: Any, name: str) -> Any:
    tf = tensorflow()
    terms = []
    if training is not False:
        with tf.name_scope(f"{name}_terms"):
            # contrib's regularizers give None for a scale of zero.
            terms = [tf.reduce_sum(tf.cast(cost, tf.float32)) for cost in costs if cost is not None]
    if not terms:
        return tf.zeros((), tf.float32, name=name)
    return tf.identity(choose(training, lambda: tf.add_n(terms), lambda: tf.zeros(())), name=name)


@functools.lru_cache(maxsize=1024)
def _log_once(source: str, names: tuple[str, ...]) -> None:
    from absl import logging

    if names:
        logging.info("Regularizing by %s: %s", source, ", ".join(names))
    else:
        logging.warning("Nothing to regularize by %s", source)
