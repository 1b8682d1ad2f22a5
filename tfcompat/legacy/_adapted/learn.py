"""The one part of ``tf.contrib.learn`` that programs use without its estimators."""

from __future__ import annotations


class ModeKeys:
    TRAIN = "train"
    EVAL = "eval"
    INFER = "infer"

    @classmethod
    def validate(cls, key: str) -> None:
        if key not in (cls.TRAIN, cls.EVAL, cls.INFER):
            raise ValueError(f"the mode must be train, eval or infer, not {key!r}")
