from tests.upgrade.marked import assert_fixed, assert_marked


def test_numbers_and_lists_as_labels():
    assert_marked(
        """
        losses, binary = tf.keras.losses, tf.keras.losses.BinaryCrossentropy()
        binary(1, scores)  # warning loss-plain-labels
        losses.binary_crossentropy(0.0, scores)  # warning loss-plain-labels
        losses.sparse_categorical_crossentropy(1, scores)  # error loss-plain-labels
        losses.Huber()([0, 1], scores)  # warning loss-plain-labels
        losses.Huber()([0, 1], [0.5, 0.5]), losses.Huber()(0, scores), binary(labels, scores)
        losses.SparseCategoricalCrossentropy()(1, scores)
        """
    )


def test_they_are_made_tensors():
    assert_fixed(
        "tf.keras.losses.sparse_categorical_crossentropy(1, scores)\n",
        "tf.keras.losses.sparse_categorical_crossentropy(tf.convert_to_tensor(1), scores)\n",
        from_="2.15",
    )
