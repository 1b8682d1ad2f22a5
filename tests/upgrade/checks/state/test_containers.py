"""Each way to fill a container is run on real releases in ``tests/across/test_containers_by_running.py``."""

from tests.upgrade.marked import assert_marked


def test_a_list_that_is_made_anew_is_another_list():
    assert_marked(
        """
        class Net(tf.keras.Model):
            def __init__(self):
                sizes = []
                sizes.append(1)
                self.first = sizes
                sizes = []
                sizes.append(2)
                self.second = sizes
                sizes.append(3)  # warning container-copied
                self.counts = [0]
                self.counts[0] = 3
        """,
        from_="2.15",
    )
