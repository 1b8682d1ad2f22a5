"""What Keras 3 notices of the parts that a layer holds, and what building a layer does to them."""

from __future__ import annotations

from tfcompat._rules.keras.subclasses import CALL, LAYER, layer, own
from tfcompat._rules.records import Rule
from tfcompat._rules.tables import in_keras_3

tracking = in_keras_3("utils/tracking")
DENSE = "tf.keras.layers.Dense(1, use_bias=False)"
COUNTED = "layer = Own()\nlayer(tf.ones((1, 1)))\nlen(layer.weights)"


def _holding(parts: str, call: str) -> str:
    return own(f"__init__(self):\nsuper().__init__()\n{parts}", f"call(self, x):\n{call}")


# fmt: off
RULES: list[Rule] = [
    tracking.rule("container-copied", LAYER,
            _holding(f"parts = []\nself.parts = parts\nparts.append({DENSE})",
                "for part in self.parts:\n    x = part(x)\nreturn x") + COUNTED, 1, since="1.15", silent=True,
            fine=("  parts.append", "  self.parts.append"))
        .changed_behaviour("a layer keeps a copy of a list or dict, without what is added to the original,",
            "add it through `self`, or assign the container once it is full"),
    tracking.rule("untracked-item", LAYER,
            _holding(f"self.parts = [None]\nself.parts[0] = {DENSE}", "return self.parts[0](x)") + COUNTED, 1,
            since="2.0", silent=True, fine=("[None]", "{}"))
        .changed_behaviour("a layer that is put into a container in this way is neither trained nor saved",
            "fill the container first, and then assign it to `self`"),
    layer.rule("own-list-replaced", LAYER,
            _holding(f"self._layers = []\nself.part = {DENSE}", "return self.part(x)") + COUNTED, 1,
            since="2.10", silent=True, fine=("self._layers", "self._parts"))
        .changed_behaviour("this replaces Keras's own list of the layer's parts, which are then not trained,",
            "give the attribute another name"),
    layer.rule("call-runs-twice", CALL,
            _holding(f"self.part, self.calls = {DENSE}, 0", "self.calls += 1\nreturn self.part(x)")
            + "layer = Own()\nlayer(tf.ones((1, 1)))\nlayer.calls", 1, since="2.0", silent=True,
            fine=("self.calls += 1", "self.calls = 1"))
        .changed_behaviour("`call` changes the layer, and may run once more, without values, to build it,",
            "do this in `build`, or keep the state in a weight"),
    in_keras_3("backend/tensorflow/core").rule("custom-gradient-weight", LAYER + ".add_weight",
            "@tf.custom_gradient\ndef sign(w):\n    return tf.sign(w), lambda upstream: upstream\n"
            + own("build(self, shape):\nself.w = self.add_weight(name='w', shape=(1,), initializer='ones')",
                "call(self, x):\nreturn x * sign(self.w)") + "Own()(tf.ones(1))", [1.0], since="2.0")
        .changed_behaviour("`tf.custom_gradient` does not take a Keras weight for one of its inputs",
            "pass it through `tf.convert_to_tensor`"),
    in_keras_3("models/functional").rule("operators-are-no-layers", "keras.Model.layers",
            "x = tf.keras.Input((1,))\nmodel = tf.keras.Model(x, tf.keras.layers.ReLU(name='top')(x) + 1)\n"
            "model.layers[-2].name == 'top'", True, since="1.15", silent=True,
            fine=("layers[-2]", "get_layer('top')"))
        .changed_behaviour("an operator such as `+` adds nothing to `layers`, so their positions may differ",
            "find the layer by its name"),
    layer.rule("frozen-regularizer", LAYER + ".losses",
            "layer = tf.keras.layers.Dense(1, kernel_regularizer='l2', trainable=False)\n"
            "layer.build((1, 1))\nlen(layer.losses)", 1, since="2.4", silent=True,
            fine=("trainable=False", "trainable=True"))
        .changed_behaviour("the loss leaves out the penalties of weights that are frozen",
            "the gradients are the same, but expect a smaller loss in the logs"),
]
