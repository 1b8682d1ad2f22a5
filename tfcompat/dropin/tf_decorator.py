"""Stands in for ``tensorflow.python.util.tf_decorator``."""

from tfcompat.decorators import TFDecorator, make_decorator, rewrap, unwrap
from tfcompat.decorators import _signature_of as fullargspec_to_signature

__all__ = ["TFDecorator", "fullargspec_to_signature", "make_decorator", "rewrap", "unwrap"]
