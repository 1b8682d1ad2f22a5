"""Selection and views on every release. test_against_contrib.py has the random graphs."""

import re

import pytest

from tests.graph_editor.graphs import MODES, evaluate, names, opaque, tf
from tfcompat import graph_editor as ge


@pytest.mark.parametrize("mode", MODES)
def test_selections_walks_and_views(mode):
    def build():
        a, b = tf.identity(opaque(1.0), "a"), tf.identity(opaque(2.0), "b")
        with tf.name_scope("s"):
            c = tf.add(a, b, "c")
            d = tf.multiply(c, a, "d")
        with tf.control_dependencies([d]):
            e = tf.negative(b, "e")
        graph = a.graph
        controls = ge.ControlOutputs(graph)
        assert names(ge.filter_ops(graph, lambda op: op.type == "Neg")) == ["e"]
        assert names(ge.filter_ts_from_regex(graph, re.compile("^s/"))) == ["s/c:0", "s/d:0"]
        assert names(ge.select_ops("^s/d", a.op, b, graph=graph)) == ["s/d", "a"]
        assert names(ge.get_forward_walk_ops(c, control_outputs=controls)) == ["s/d", "e"]
        assert names(ge.get_backward_walk_ops(d, stop_at_ts=(a, b))) == ["s/d", "s/c"]
        assert names(ge.get_walks_intersection_ops(c.op, e, control_ios=controls)) == ["s/c", "s/d", "e"]
        assert names(ge.get_walks_union_ops(d.op, c, within_ops=[c.op, d.op])) == ["s/d", "s/c"]

        with ge.make_view("^s/", e, graph=graph) as view:
            assert (names(view.inputs), names(view.outputs)) == (["a:0", "b:0", "e:0"], ["s/d:0", "e:0"])
            assert view.input_index(b) == view.inputs.index(b) == view.output_index(e) == 1
            assert view.is_passthrough(e) and not view.is_passthrough(a)
            assert names(view.remap([b, 0], [e, e]).inputs) == ["b:0", "a:0"]
            assert view.find_op_by_name("s/c") is c.op
            with pytest.raises(ValueError, match="'s/c:0' is not an output"):
                view.output_index(c)
        return d

    assert evaluate(mode, build) == 3.0
