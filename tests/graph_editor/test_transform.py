import collections
import inspect
import sys

import pytest

from tests.graph_editor.graphs import MODES, evaluate, names, new_graph, opaque, run, tf, v1
from tfcompat import graph_editor as ge


def ref(tensor):
    return tensor.ref() if hasattr(tensor, "ref") else tensor.experimental_ref()


@pytest.mark.parametrize("mode", MODES)
def test_replacements_as_refs_or_pairs(mode):
    def build():
        a, b = opaque(1.0), opaque(2.0)
        forms = [{ref(a): b}, {ref(a): ref(b)}, [(a, b)], zip([a], [b])]
        return [ge.graph_replace(a * 3.0, form) for form in forms]

    assert evaluate(mode, build) == [6.0] * 4


def test_nested_targets_keep_their_structure():
    Pair = collections.namedtuple("Pair", "first second")
    with new_graph():
        a, b, apart = opaque(1.0), opaque(2.0), opaque(9.0)
        targets = collections.OrderedDict(z=Pair(a + 1.0, [apart]), y=(a, {"x": -a}))
        result = ge.graph_replace(targets, {a: b})
        assert type(result) is collections.OrderedDict and result["z"].second[0] is apart
        assert run(result) == {"z": Pair(3.0, [9.0]), "y": (2.0, {"x": -2.0})}


def test_composite_targets():
    with new_graph():
        a, b = opaque([1.0, 2.0]), opaque([3.0, 4.0])
        targets = [
            tf.IndexedSlices(a * 2.0, tf.constant([0, 1])),
            tf.SparseTensor([[0], [2]], a, [3]),
            tf.RaggedTensor.from_row_lengths(-a, [2, 0]),
        ]
        slices, sparse, ragged = run(ge.graph_replace(targets, {a: b}))
        assert (slices.values.tolist(), sparse.values.tolist()) == ([6.0, 8.0], [3.0, 4.0])
        assert ragged.to_list() == [[-3.0, -4.0], []]


def test_a_replaced_tensor_may_depend_on_another():
    with new_graph():
        a = opaque(1.0)
        hidden = a * 10.0
        assert run(ge.graph_replace(hidden + a, {a: opaque(2.0), hidden: opaque(100.0)})) == 102.0


def test_a_replacement_may_be_computed_from_what_it_replaces():
    with new_graph():
        a = opaque(3.0)
        assert run(ge.graph_replace(a * a, {a: a + 1.0})) == 16.0


def test_copies_follow_edits_that_point_at_newer_ops():
    with new_graph():
        a, b = opaque(1.0), opaque(2.0)
        y = -b
        ge.reroute_ts(a * 5.0, b)
        assert run(ge.graph_replace(y, {a: opaque(3.0)})) == -15.0


def test_colocation_and_device():
    with new_graph() as graph:
        a, b = opaque(1.0), opaque(2.0)
        with tf.device("/device:CPU:0"):
            partner = tf.negative(a, name="partner")
            outside = tf.constant(1.0, name="outside")
        with v1.colocate_with(partner.op), v1.colocate_with(outside.op):
            y = tf.square(a, name="y")
        with tf.device("/job:elsewhere"):
            _, y_ = ge.graph_replace([partner, y], {a: b}, dst_scope="copy")
        assert y_.op.colocation_groups() == [b"loc:@copy/partner", b"loc:@outside"]
        assert y_.device == y.device == "/device:CPU:0"
        assert run(y_) == 4.0
        _, info = ge.copy([y.op, partner.op], tf.Graph(), "moved")
        assert info.transformed(y.op).colocation_groups() == [b"loc:@moved/partner"]
        assert graph.get_operation_by_name("y").colocation_groups() == [b"loc:@outside", b"loc:@partner"]


def test_scopes_and_collections():
    with new_graph() as graph:
        with tf.name_scope("model"):
            y = tf.negative(tf.constant(1.0, name="one"), name="y")
        for key in ("losses", "model/extras", "other"):
            graph.add_to_collection(key, y)
        view = ge.sgv_scope("model", graph)
        assert names(ge.copy(view, None, "twin", "model")[0].ops) == ["twin/one", "twin/y"]
        assert names(ge.copy(view, None, "twin", "model")[0].ops) == ["twin_1/one", "twin_1/y"]
        assert names(ge.copy(view, None, "twin", "model", True)[0].ops) == ["twin/one_1", "twin/y_1"]
        with tf.name_scope("outer"):
            assert names(ge.copy(view, None, "twin", "model")[0].outputs) == ["outer/twin/y:0"]
        assert len(graph.get_collection("losses")) == 5
        assert names(graph.get_collection("twin_1/extras")) == names(graph.get_collection("twin_1/other"))
        assert ge.util.find_corresponding([y], graph, "twin", "model")[0].name == "twin/y:0"


def test_copy_across_graphs_makes_placeholders():
    with new_graph():
        y = opaque([1.0, 2.0]) * 2.0
    with new_graph() as destination:
        view, info = ge.copy(ge.get_backward_walk_ops(y, stop_at_ts=[y.op.inputs[0]]), destination)
        (placeholder,) = view.remap_default().inputs
        assert placeholder.shape.as_list() == [2]
        assert run(info.transformed(y), {placeholder: [3.0, 4.0]}).tolist() == [6.0, 8.0]


def test_transformer_info():
    with new_graph():
        a = opaque(1.0)
        y = tf.negative(a, name="y")
        _, info = ge.copy(y.op)
        assert info.transformed("y:0") is info.transformed(y)
        assert info.original(info.transformed([y.op, y])) == [y.op, y]
        assert info.transformed([a, "nothing"]) == [None, None]
        assert info.transformed(a, missing_fn=lambda t: t) is a
        assert "y => y_1" in str(info)


@pytest.mark.parametrize("mode", MODES)
def test_a_handler_adds_ops_even_inside_a_loop(mode):
    def add_one_after_products(info, op, new_inputs):
        op_, outputs_ = ge.copy_op_handler(info, op, new_inputs)
        with info.graph_.as_default():
            return op_, [outputs_[0] + 1.0] if op.type == "Mul" else outputs_

    def build():
        y = tf.while_loop(lambda i, x: i < 2, lambda i, x: (i + 1, x * 2.0), [0, tf.constant(1.0) * 3.0])[1]
        transformer = ge.Transformer()
        transformer.transform_op_handler = add_one_after_products
        return transformer(ge.get_backward_walk_ops(y), y.graph, "noisy")[1].transformed(y)

    # Handlers see the ops of a v1 loop, but a v2 loop as one op.
    assert evaluate(mode, build) == (19.0 if mode == "v1" else 16.0)


def test_the_other_handlers():
    with new_graph() as graph:
        a, b, gate = opaque(1.0), opaque(2.0), tf.no_op()
        with tf.control_dependencies([gate]):
            y = tf.subtract(a, b)
        seen = []

        def as_sum(node_def):
            node_def.op = "Add"
            return node_def

        transformer = ge.Transformer()
        transformer.transform_op_handler = lambda *args: ge.copy_op_handler(*args, nodedef_fn=as_sum)
        transformer.transform_external_input_handler = lambda info, t: t * 10.0
        transformer.transform_external_hidden_input_handler = lambda info, t: t * 100.0
        transformer.transform_control_input_handler = lambda info, op: None
        transformer.assign_collections_handler = lambda info, old, new: seen.append(new.name)
        view, _ = transformer(ge.sgv(y.op).remap_inputs([0]), graph, "t")
        assert run(view.outputs[0]) == 210.0
        assert view.op(0).control_inputs == [] and seen == ["t/Sub", "t/Sub:0"]


def test_copy_shape():
    with new_graph() as graph:
        y = tf.identity(v1.placeholder(tf.float32))
        y.set_shape([3])
        transformer = ge.Transformer()
        assert transformer(y.op, graph, "")[0].outputs[0].shape.rank is None
        transformer.transform_op_handler = lambda *args: ge.copy_op_handler(*args, copy_shape=True)
        assert transformer(y.op, graph, "")[0].outputs[0].shape.as_list() == [3]


@pytest.fixture
def recursion_limit():
    """A low one, which keeps the graph small."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 150)
    yield sys.getrecursionlimit()
    sys.setrecursionlimit(before)


def test_depth_beyond_the_recursion_limit(recursion_limit):
    with new_graph() as graph:
        a, b = opaque(1.0), opaque(2.0)
        y = first = tf.negative(a)
        for _ in range(recursion_limit):
            y = tf.raw_ops.Neg(x=y)
        size = len(ge.get_backward_walk_ops(y, stop_at_ts=[a]))
        assert len(ge.get_forward_walk_ops(a)) == size
        with pytest.raises(ValueError, match="cycle"):
            ge.reroute_ts(y, a, can_modify=[first.op])
        version = graph.version
        ge.graph_replace(y, {a: b})
        assert graph.version - version == size


def test_autograph_leaves_the_editor_alone():
    callers = []

    def handler(info, op, new_inputs):
        callers.extend(frame.function for frame in inspect.stack(0) if "graph_editor" in frame.filename)
        return ge.copy_op_handler(info, op, new_inputs)

    transformer = ge.Transformer()
    transformer.transform_op_handler = handler

    @tf.function
    def function(a, b):
        y = tf.constant(2.0)
        _, info = transformer(ge.sgv(y.op).remap_default(), y.graph, "copy")
        return ge.graph_replace(info.transformed(y) * a, [(a, b)])

    assert function(tf.constant(3.0), tf.constant(5.0)).numpy() == 10.0
    # Converted code runs from a generated file.
    assert {"__call__", "run"} <= set(callers)
