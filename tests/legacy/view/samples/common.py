import os
import numpy as np
import tensorflow as tf


def data(*shape):
    return np.random.RandomState(sum(shape)).randn(*shape).astype("float32")


def run(fetches, feed=None):
    with tf.Session() as session:
        session.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
        return session.run(fetches, feed)


def names():
    return [variable.op.name for variable in tf.global_variables()]


def elements(dataset):
    element, found = tf.data.make_one_shot_iterator(dataset).get_next(), []
    with tf.Session() as session:
        try:
            while True:
                found.append(session.run(element))
        except tf.errors.OutOfRangeError:
            return found


def first_to_run(name):
    """True on 1.15, which leaves files for the later run to read."""
    first = not os.path.exists(name)
    os.makedirs(name, exist_ok=True)
    return first
