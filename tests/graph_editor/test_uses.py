"""What people do with the editor, from start to end."""

import pytest

from tests.graph_editor.graphs import (
    MODES,
    assert_close,
    evaluate,
    names,
    new_graph,
    opaque,
    run,
    session,
    tf,
    v1,
)
from tfcompat import graph_editor as ge

VARIABLE_TYPES = {"VariableV2", "VarHandleOp", "ReadVariableOp"}


@pytest.mark.parametrize("use_resource", [False, True])
def test_clone_a_model_with_perturbed_weights(use_resource):
    with new_graph() as graph:
        x = v1.placeholder(tf.float32, [None, 2])
        weights = tf.convert_to_tensor(v1.Variable([[1.0], [2.0]], use_resource=use_resource))
        with tf.name_scope("model"):
            y = tf.tanh(tf.matmul(x, weights) * 0.1)
            tf.constant(7.0, name="unused")
        ops = ge.filter_ops(graph, lambda op: op.type not in {"Placeholder", *VARIABLE_TYPES})
        view = ge.make_view(ge.get_name_scope_ops(ops, "model")).remap_outputs([y]).remove_unused_ops()
        noisy = weights + 0.5
        clone, info = ge.copy_with_input_replacements(view, [(weights, noisy)], dst_scope="perturbed")
        perturbed = clone.outputs[view.output_index(y)]
        assert perturbed is info.transformed(y)
        assert perturbed.name == "perturbed/model/Tanh:0"
        assert "perturbed/model/unused" not in names(clone.ops)
        assert_close(*run([perturbed, tf.tanh(tf.matmul(x, noisy) * 0.1)], {x.name: [[1.0, 3.0]]}))


def test_copy_with_shared_variables_and_tables():
    with new_graph():
        table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [1.0, 2.0]), 0.0)
        scale = v1.Variable(10.0, use_resource=True)
        key = v1.placeholder(tf.string, [])
        outputs = {"scaled": table.lookup(key) * scale, "pair": [table.lookup(key) + 1.0]}
        mapping = {key: tf.constant("b")}
        ops = ge.get_backward_walk_ops(tf.nest.flatten(outputs), stop_at_ts=mapping.keys())
        ops = [op for op in ops if op.type not in ("VarHandleOp", "HashTableV2")]
        _, info = ge.copy_with_input_replacements(ops, mapping)
        with session() as opened:
            opened.run([v1.tables_initializer(), scale.assign(7.0)])
            assert opened.run(info.transformed(outputs)) == {"scaled": 14.0, "pair": [3.0]}


@pytest.mark.parametrize("mode", MODES)
def test_copy_a_view_that_holds_an_assert(mode):
    def build(limit):
        a, b = opaque(1), opaque(limit)
        small = a < 3
        check = tf.Assert(small, ["too large"])
        view = ge.make_view(ge.get_backward_walk_ops([check], stop_at_ts=[a]), check)
        _, info = ge.copy_with_input_replacements(view, [(a, b)])
        copied = info.transformed(check)
        assert copied.type == "Assert" and info.original(copied).name == check.name
        with tf.control_dependencies([copied]):
            return tf.identity(b)

    assert evaluate(mode, lambda: build(2)) == 2
    with pytest.raises(tf.errors.InvalidArgumentError, match="too large"):
        evaluate(mode, lambda: build(4))


@pytest.mark.parametrize("mode", MODES)
def test_recompute_activations_from_checkpoints(mode):
    def build(*weights):
        weights = [tf.convert_to_tensor(w) for w in weights]
        checkpoints = [opaque([[1.0, -2.0]])]
        for w in weights:
            checkpoints.append(tf.sin(tf.tanh(tf.matmul(checkpoints[-1], w))))
        loss = tf.reduce_sum(tf.square(checkpoints[-1]))
        (upstream,) = tf.gradients(loss, checkpoints[-1])
        gradients = []
        for start, end, w in reversed(list(zip(checkpoints, checkpoints[1:], weights))):
            segment = ge.get_walks_intersection_ops([start], [end])
            _, info = ge.copy_with_input_replacements(ge.sgv(segment), {})
            copies = info._transformed_ops.values()
            detached = tf.stop_gradient(start)
            assert ge.reroute_ts([detached], [start], can_modify=copies) == 1
            for op in copies:
                ge.add_control_inputs(op, [upstream.op])
            upstream, gradient = tf.gradients(info.transformed(end), [detached, w], upstream)
            gradients.insert(0, gradient)
        return gradients, tf.gradients(loss, weights)

    weights = [[[0.5, -0.25 * i], [0.1 * i, 0.75]] for i in range(3)]
    assert_close(*evaluate(mode, build, weights))


def test_unroll_an_optimizer():
    with new_graph():
        w = opaque(4.0)
        step = w - 0.25 * tf.gradients(w * w, w)[0]
        unrolled = step
        for _ in range(2):
            unrolled = ge.graph_replace(step, [(w, unrolled)])
        assert run([unrolled, tf.gradients(unrolled, w)]) == [0.5, [0.125]]
