"""Placement on devices, from ``tf.contrib.distribute`` and ``tf.contrib.training``."""

from __future__ import annotations

from typing import Any, Callable

import tensorflow.compat.v1 as tf


class MirroredStrategy(tf.distribute.MirroredStrategy):
    """Takes a count of GPUs where its successor takes only their names."""

    def __init__(
        self,
        devices: Any = None,
        num_gpus: int | None = None,
        num_gpus_per_worker: int | None = None,
        cross_device_ops: Any = None,
        auto_shard_dataset: bool = False,
        cross_tower_ops: Any = None,
    ) -> None:
        if sum(given is not None for given in (devices, num_gpus, num_gpus_per_worker)) > 1:
            raise ValueError("give only one of devices, num_gpus and num_gpus_per_worker")
        if auto_shard_dataset:
            raise NotImplementedError("auto_shard_dataset is not provided by tfcompat.legacy")
        count = num_gpus_per_worker if num_gpus is None else num_gpus
        if count is not None:
            devices = [f"/device:GPU:{index}" for index in range(count)] or ["/device:CPU:0"]
        super().__init__(devices, cross_device_ops or cross_tower_ops)


class GreedyLoadBalancingStrategy:
    """For ``replica_device_setter``: puts each op on the parameter server with the least load so far."""

    def __init__(self, num_tasks: int, load_fn: Callable[[Any], float]) -> None:
        self._loads = [0.0] * num_tasks
        self._load_fn = load_fn

    def __call__(self, op: Any) -> int:
        task = self._loads.index(min(self._loads))
        self._loads[task] += self._load_fn(op)
        return task


def byte_size_load_fn(op: Any) -> int:
    if len(op.outputs) != 1:
        raise ValueError(f"{op.name} must have exactly one output")
    (output,) = op.outputs
    shape = output.shape if output.shape.is_fully_defined() else tf.TensorShape(op.get_attr("shape"))
    shape.assert_is_fully_defined()
    return shape.num_elements() * output.dtype.size
