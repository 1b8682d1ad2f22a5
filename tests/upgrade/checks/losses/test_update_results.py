from tests.upgrade.marked import assert_marked


def test_results_that_are_waited_for():
    assert_marked(
        """
        class Both(tf.keras.metrics.Metric):
            def update(self, values):
                ops = []
                for metric in self.parts:
                    ops.append(metric.update_state(values))  # warning update-state-result
                return tf.group(ops)
            def add(self, values):
                op = self.mean.update_state(values)  # warning update-state-result
                with tf.control_dependencies([op]):
                    return values
            def update_state(self, values):
                self.mean.update_state(values)
                unused = [each.update_state(values) for each in self.parts]
                return self.sum.update_state(values)
        """
    )
