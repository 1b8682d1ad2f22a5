"""A user's own layers and models. Run as a script by an old release, it saves them into a folder."""

import sys

import numpy as np
import tensorflow as tf

keras = tf.keras
X = np.random.RandomState(0).normal(size=(3, 4)).astype("float32")


def cubed(x):
    return x**3


def root_error(y_true, y_pred):
    return tf.sqrt(tf.reduce_mean((y_true - y_pred) ** 2, -1))


class Attention(keras.layers.Layer):
    """Named as a built-in layer is. It fills two lists in turn, and Keras 2 saved one after the other."""

    def __init__(self, activation="hard_sigmoid", start="ones", **kwargs):
        super().__init__(**kwargs)
        self.activation, self.start = keras.activations.get(activation), keras.initializers.get(start)
        self.first, self.second = [], []
        for _ in range(2):
            self.first.append(keras.layers.Dense(4))
            self.second.append(keras.layers.Dense(4))
        self.norm = keras.layers.BatchNormalization()

    def build(self, shape):
        self.w = self.add_weight(name="gain", shape=(shape[-1],), initializer=self.start)

    def call(self, x):
        for first, second in zip(self.first, self.second):
            x = second(self.activation(first(x)))
        return self.norm(x) * self.w

    def get_config(self):
        own = {"activation": keras.activations.serialize(self.activation), "start": keras.initializers.serialize(self.start)}
        return {**super().get_config(), **own}


class Swapped(keras.layers.Layer):
    """It lists its weights in an order of its own, and neither shapes nor names tell them apart."""

    def build(self, shape):
        self.gain = self.add_weight(name="a", shape=(shape[-1],))
        self.first, self.second = keras.layers.Dense(4, name="part"), keras.layers.Dense(4, name="part_")
        for name, part in [("x", self.first), ("y", self.second)]:
            with keras.backend.name_scope(name):
                part.build(shape)

    @property
    def trainable_weights(self):
        return [*self.second.trainable_weights, *self.first.trainable_weights, self.gain]

    def call(self, x):
        return self.second(tf.tanh(self.first(x))) * self.gain


def swapped():
    x = keras.Input((4,))
    inner = keras.Sequential([keras.Input((4,)), keras.layers.BatchNormalization(), Swapped()])
    return keras.Model(x, inner(Swapped()(x)))


class Tower(keras.Model):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.top, self.bottom = keras.layers.Dense(4), keras.layers.Dense(4, activation="tanh")

    def call(self, x):
        return self.top(self.bottom(x))

    def get_config(self):
        return {}


def plain():
    x = keras.Input((4,))
    return keras.Model(x, keras.layers.Dense(4)(keras.layers.BatchNormalization()(keras.layers.Dense(4)(x))))


def with_custom_objects():
    x = keras.Input((4,))
    y = keras.layers.Lambda(lambda x, by: x * by, arguments={"by": 2.0}, name="double")(Attention()(x))
    model = keras.Model(x, keras.layers.Dense(2, activation=cubed)(y))
    model.compile("adam", root_error)
    return model


custom_objects = {"Attention": Attention, "cubed": cubed, "root_error": root_error, "Tower": Tower, "Swapped": Swapped}

if __name__ == "__main__":
    folder = sys.argv[1]
    for name, model in [("plain", plain()), ("custom", with_custom_objects()), ("tower", Tower()), ("swapped", swapped())]:
        model(X)
        model.set_weights([np.random.uniform(0.1, 0.6, each.shape) for each in model.get_weights()])
        np.save(f"{folder}/{name}.npy", model.predict(X))
        model.save(f"{folder}/{name}")
        model.save_weights(f"{folder}/{name}_weights.h5")
        model.save_weights(f"{folder}/{name}_checkpoint/weights")
        tf.train.Checkpoint(net=model, step=tf.Variable(3)).save(f"{folder}/{name}_managed/ckpt")
        if name != "tower":
            model.save(f"{folder}/{name}.h5")
            model.save(f"{folder}/{name}.keras")
    with open(f"{folder}/words.txt", "w") as file:
        file.write("fig\npear\n")
    x = keras.Input((1,), dtype="string")
    keras.Model(x, keras.layers.StringLookup(vocabulary=f"{folder}/words.txt")(x)).save(f"{folder}/lookup")
