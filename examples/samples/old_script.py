"""Softmax regression on random data, written for TensorFlow 1."""

import numpy as np
import tensorflow as tf

tf.enable_eager_execution()

random = np.random.RandomState(0)
features = tf.constant(random.randn(64, 4), tf.float32)
labels = tf.one_hot(tf.argmax(features[:, :3], dimension=1), 3)
weights = tf.Variable(tf.zeros((4, 3)))
penalty = tf.contrib.layers.l2_regularizer(0.01)

for step in range(50):
    with tf.GradientTape() as tape:
        probabilities = tf.nn.softmax(tf.matmul(features, weights))
        loss = -tf.reduce_mean(labels * tf.log(probabilities)) + penalty(weights)
    weights.assign_sub(tape.gradient(loss, weights))

kept = tf.nn.dropout(tf.ones(1000), 0.8)
print("loss %.4f, dropout scale %.2f" % (loss, tf.reduce_max(kept)))
