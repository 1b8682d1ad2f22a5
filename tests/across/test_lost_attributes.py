"""The record of the attributes that Keras lost agrees with the releases, and with their live objects."""

import json

from tests.support import python_in, run_code
from tfcompat._rules.keras.lost_attributes import owners_by_name
from tools import keras_lost_attributes

LIVE = """
import json, tensorflow as tf
layers = tf.keras.layers
x = tf.keras.Input((3, 2))
made = {"layers.Dense": layers.Dense(2), "layers.Conv1D": layers.Conv1D(2, 1), "layers.LSTM": layers.LSTM(2)}
made["layers.MultiHeadAttention"] = attention = layers.MultiHeadAttention(1, 2)
y = made["layers.LSTM"](made["layers.Conv1D"](made["layers.Dense"](attention(x, x))))
made["Model"], made["optimizers.Adam"] = tf.keras.Model(x, y), tf.keras.optimizers.Adam()
made["Model"].compile(made["optimizers.Adam"], "mse")
made["Model"].fit(tf.ones((1, 3, 2)), tf.ones((1, 2)), verbose=0)
classes = {name: [cls.__name__ for cls in type(each).__mro__] for name, each in made.items()}
print(json.dumps({name: [classes[name], dir(each)] for name, each in made.items()}))
"""


def test_the_record_is_current():
    recorded = keras_lost_attributes.FILE.read_text(encoding="utf-8")
    assert recorded == keras_lost_attributes.render(python_in("tf215"), python_in("tf222"))


def test_no_trained_object_of_keras_3_has_a_name_that_is_recorded_as_lost():
    live = json.loads(run_code(LIVE, python=python_in("tf222")).stdout)
    for path, (classes, names) in live.items():

        def extends(owners, classes=classes):
            return any(each.rpartition(".")[2] in classes for each in owners)

        lost = {
            name for name, each in owners_by_name().items() if extends(each.lost) and not extends(each.kept)
        }
        assert lost and lost.isdisjoint(names), path
