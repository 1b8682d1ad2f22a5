"""``tf.contrib.opt``."""
