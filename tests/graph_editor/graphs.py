"""Building and running a graph in each of the ways that the editor supports."""

import contextlib

from tests.support import import_tensorflow

tf = import_tensorflow()
v1 = tf.compat.v1

import numpy as np  # noqa: E402

MODES = ["v1", "v2", "function"]
_ONE_THREAD = v1.ConfigProto(inter_op_parallelism_threads=1, intra_op_parallelism_threads=1)
_ONE_THREAD.graph_options.rewrite_options.disable_meta_optimizer = True  # half the time of a test


@contextlib.contextmanager
def new_graph(mode="v2"):
    """A default tf.Graph that builds control flow v1 or v2."""
    switch = {False: v1.disable_control_flow_v2, True: v1.enable_control_flow_v2}
    before = v1.control_flow_v2_enabled()
    switch[mode == "v2"]()
    try:
        with tf.Graph().as_default() as graph:
            yield graph
    finally:
        switch[before]()


def session():
    return v1.Session(config=_ONE_THREAD)


def run(fetches, feeds=None):
    with session() as opened:
        opened.run([variable.initializer for variable in v1.global_variables()])
        return opened.run(fetches, feeds)


def evaluate(mode, build, variables=()):
    """The values of what ``build`` returns, given resource variables with these initial values."""
    if mode == "function":
        made = [tf.Variable(value) for value in variables]
        results = tf.function(lambda: build(*made), autograph=False)()
        return tf.nest.map_structure(lambda t: t.numpy(), results)
    with new_graph(mode):
        return run(build(*[v1.Variable(value, use_resource=True) for value in variables]))


def opaque(value):
    """A tensor whose value TensorFlow does not see while it builds the graph."""
    return v1.placeholder_with_default(value, np.shape(value))


def assert_close(actual, expected):
    actual, expected = tf.nest.flatten(actual), tf.nest.flatten(expected)
    assert len(actual) == len(expected)
    for one, other in zip(actual, expected):
        assert np.shape(one) == np.shape(other)
        np.testing.assert_allclose(one, other, rtol=1e-5, atol=1e-6)


def names(items):
    return [item.name for item in items]


def wiring(graph):
    return {op.name: (names(op.inputs), sorted(names(op.control_inputs))) for op in graph.get_operations()}
