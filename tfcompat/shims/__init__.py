"""Calls that mean the same on every TensorFlow release. TensorFlow loads when one is first used."""

from tfcompat.shims._costs import regularize_cost, regularize_cost_from_collection
from tfcompat.shims._dropout import dropout
from tfcompat.shims._lookup import lookup
from tfcompat.shims._portable import portable
from tfcompat.shims._regularizers import l1_l2_regularizer, l1_regularizer, l2_regularizer
from tfcompat.shims._training import training_mode

__all__ = [
    "dropout",
    "l1_l2_regularizer",
    "l1_regularizer",
    "l2_regularizer",
    "lookup",
    "portable",
    "regularize_cost",
    "regularize_cost_from_collection",
    "training_mode",
]
