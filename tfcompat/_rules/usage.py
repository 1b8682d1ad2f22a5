"""What reading code needs beyond names and signatures: which objects calls take and return."""

from __future__ import annotations

import re

from .tables import expand

MODEL = "tf.keras.Model"
SEQUENTIAL = "tf.keras.Sequential"
LAYER = "tf.keras.layers.Layer"
OPTIMIZER = "tf.keras.optimizers.Optimizer"
LOSS = "tf.keras.losses.Loss"
RNN = "tf.keras.layers.RNN"
RECURRENT = (RNN, "tf.keras.layers.Bidirectional")
WEIGHT = "tf.keras.Variable"
DATASET = "tf.data.Dataset"

# Given inputs and outputs, these turn into a class that has the further attributes of Sequential.
BECOMES_FUNCTIONAL = frozenset(expand("{,compat.v1.}keras.{,models.}Model"))
# How the names of other libraries' layers start, where those extend tf-keras whatever `tf.keras` is.
KERAS_2_LAYERS = ("tensorflow_hub.KerasLayer", "tensorflow_probability.layers.")
# Their `__new__` returns an object of another class, which has more members than the history shows.
MAKE_ANOTHER_CLASS = ("ExportArchive",)
KERAS_2_VARIABLE = "TF_USE_LEGACY_KERAS"
MAKES_WEIGHT = "add_weight"
MAKES_SYMBOLIC = frozenset(expand("keras.{,layers.}Input"))
OPS_WITHOUT_NAME = frozenset(
    expand("{,compat.v1.}{einsum,linalg.einsum,meshgrid,nn.swish,nn.silu,broadcast_dynamic_shape}")
)
# `tf.keras.backend` is made of TensorFlow ops, but for these.
READS_SYMBOLIC = frozenset(expand("keras.backend.{int_shape,ndim,dtype,is_keras_tensor,is_sparse,backend}"))

# A loaded model may be of any class; Sequential has every method that the others have.
_RETURNS = {
    **dict.fromkeys(
        expand("keras.{models,saving}.load_model keras.models.{clone_model,model_from_json}"), SEQUENTIAL
    ),
    "tf.keras.optimizers.get": OPTIMIZER,
    MODEL + ".get_layer": LAYER,
}
_APPLICATION = re.compile(r"tf\.keras\.applications\.(\w+\.)?[A-Z]\w*$")
DATASET_METHODS = frozenset(
    """from_tensor_slices from_tensors from_generator range zip list_files map flat_map interleave
    filter batch padded_batch shuffle repeat take skip cache prefetch shard concatenate unbatch""".split()
)
# Attribute -> the class that has it, and the class of what it holds.
HELD = {"optimizer": (MODEL, OPTIMIZER), "model": ("tf.keras.callbacks.Callback", MODEL)}


def returned_by(name: str) -> str | None:
    """A class that the result of this function is an instance of."""
    return MODEL if _APPLICATION.match(name) else _RETURNS.get(name)
