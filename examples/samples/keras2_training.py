"""Trains a small sequence classifier on data that it makes. Written for Keras 2, as in TensorFlow 2.10."""

import numpy as np
import tensorflow as tf
from keras.layers.core import Dense
from keras.utils import np_utils
from tensorflow.keras.layers.experimental import preprocessing

random = np.random.RandomState(0)
sequences = random.uniform(0, 10, (64, 5, 2)).astype("float32")
labels = np_utils.to_categorical(sequences[:, -1, 0] > 5, 2)


class Scale(tf.keras.layers.Layer):
    def build(self, input_shape):
        self.gain = self.add_weight("gain", (input_shape[-1],), initializer="ones")

    def call(self, inputs):
        return inputs * self.gain


def build_model():
    model = tf.keras.Sequential(
        [
            preprocessing.Rescaling(0.1, batch_input_shape=(None, 5, 2)),
            tf.keras.layers.SimpleRNN(4, time_major=False),
            Scale(),
            Dense(2, activation="softmax"),
        ]
    )
    model.set_weights([random.uniform(-0.5, 0.5, each.shape) for each in model.get_weights()])
    model.compile(tf.keras.optimizers.Adam(lr=0.05), "categorical_crossentropy")
    return model


def batches():
    while True:
        for start in range(0, 64, 16):
            yield sequences[start : start + 16], labels[start : start + 16]


model = build_model()
history = model.fit_generator(batches(), 4, epochs=5, verbose=0, workers=1)
print("losses", *("%.4f" % loss for loss in history.history["loss"]))
print("final %.4f" % model.evaluate_generator(batches(), 4))
