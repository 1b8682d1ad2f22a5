"""Finds rules by id and by symbol. The tables load on first use."""

from __future__ import annotations

import functools
import importlib
from typing import Iterable

from .records import Rule

TOPICS = {
    "tensorflow.arrays": "Arrays, maths and control flow",
    "tensorflow.checks": "Assertions and tests",
    "tensorflow.networks": "tf.nn",
    "tensorflow.inputs": "Images, strings, sparse tensors and data",
    "tensorflow.training": "Variables, initializers, losses and summaries",
    "keras.optimizers": "Keras optimizers",
    "keras.layers": "Keras layers",
    "keras.numbers": "Keras layers, losses and metrics that give other numbers",
    "keras.models": "Keras models, saving and callbacks",
    "keras.files": "Saved models and checkpoints",
    "keras.subclasses": "Subclasses of Keras layers, and calls of layers",
    "keras.state": "The parts that a Keras layer holds",
    "keras.tensors": "Keras's tensors, shapes and weights",
    "keras.training": "Training with Keras",
    "keras.callbacks": "Keras's logs and callbacks",
    "keras.feeding": "The data and counts that Keras takes",
    "keras.standalone": "The standalone Keras of TensorFlow 1",
    "keras.names": "Keras names that moved or went",
    "tensorflow.contrib": "tf.contrib and tensorflow.python",
}

_ROOTS = (
    ("tensorflow.", "tf."),
    ("keras.", "tf.keras."),
    ("tf_keras.", "tf.keras."),
    ("tf.compat.v2.keras.", "tf.keras."),
)


def rules_of_topic(topic: str) -> list[Rule]:
    return importlib.import_module(f"{__package__}.{topic}").RULES


@functools.lru_cache(maxsize=None)
def all_rules() -> tuple[Rule, ...]:
    return tuple(rule for topic in TOPICS for rule in rules_of_topic(topic))


@functools.lru_cache(maxsize=None)
def _by_symbol() -> dict[str, tuple[Rule, ...]]:
    index: dict[str, tuple[Rule, ...]] = {}
    for rule in all_rules():
        for symbol in rule.symbols:
            index[symbol] = (*index.get(symbol, ()), rule)
    return index


@functools.lru_cache(maxsize=None)
def _by_id() -> dict[str, Rule]:
    return {rule.id: rule for rule in all_rules()}


def rule_by_id(identifier: str) -> Rule | None:
    return _by_id().get(identifier)


def canonical(name: str) -> str:
    """A dotted name as rules spell it: ``tensorflow.x`` is ``tf.x``, and ``keras.x`` is ``tf.keras.x``."""
    name += "."
    for root, spelling in _ROOTS:
        if name.startswith(root):
            name = spelling + name[len(root) :]
    return name[:-1]


def rules_for(name: str, bases: Iterable[str] = ()) -> tuple[Rule, ...]:
    """The rules on exactly this name, and for a class those that it inherits from its ancestors."""
    index = _by_symbol()
    lineage = [canonical(name), *map(canonical, bases)]
    rules = index.get(lineage[0], ())
    for base in lineage[1:]:
        for rule in index.get(base, ()):
            if rule.inherited and rule not in rules and not any(kind in rule.exempt for kind in lineage):
                rules += (rule,)
    return rules


def name_rule(name: str) -> Rule | None:
    """The rule that says where a name went: its own, or else that of the nearest module or class above it."""
    index = _by_symbol()
    prefix, member = canonical(name), ""
    while prefix:
        for rule in index.get(prefix, ()):
            if rule.covers(member):
                return rule
        prefix, _, member = prefix.rpartition(".")
    return None
