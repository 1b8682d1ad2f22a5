"""Edits in place, and what they refuse."""

import warnings

import pytest

from tests.graph_editor.graphs import MODES, evaluate, names, new_graph, opaque, run, session, tf, v1, wiring
from tfcompat import graph_editor as ge


@pytest.mark.parametrize("mode", MODES)
def test_edits_change_what_is_computed(mode):
    def build():
        a, b, c = opaque(1.0), opaque(10.0), opaque(100.0)
        difference = a - b
        assert ge.swap_ts(a, b) == 2

        negated = tf.negative(c)
        skipping = negated * 2.0
        view, (placeholder,) = ge.bypass(negated.op)
        assert placeholder in view.inputs and c not in view.inputs
        ge.connect(ge.sgv(a), view)

        left, right = tf.square(b), tf.negative(b)
        uses = left + 1.0, right + 1.0
        ge.swap_outputs(left.op, right.op)
        return difference, skipping, tf.identity(negated), uses

    assert evaluate(mode, build) == (9.0, 200.0, -1.0, (-9.0, 101.0))


def test_views_that_share_an_input():
    with new_graph():
        a, b, c = opaque(1.0), opaque(10.0), opaque(100.0)
        first, second = a - b, b - c
        ge.swap_inputs(first.op, second.op)
        assert run([first, second]) == [-90.0, -9.0]
        ge.reroute_inputs(first.op, second.op)
        assert run([first, second]) == [-90.0, -90.0]


def test_an_edited_view_can_be_edited_again():
    with new_graph():
        a, b = opaque(1.0), opaque(2.0)
        bystander, y = tf.negative(a), tf.square(b)
        _, view = ge.connect(ge.sgv(a), y.op)
        assert view.connected_inputs[0] is a
        ge.connect(ge.sgv(b), view)
        assert run([bystander, y]) == [-1.0, 4.0]


def test_control_inputs_and_outputs():
    with new_graph() as graph:
        first, second, last = (tf.no_op(name=name) for name in "abc")
        outputs = ge.ControlOutputs(graph)
        ge.add_control_inputs(last, [first, second])
        assert outputs.update().get(first) == [last]
        ge.remove_control_inputs(last, first)
        assert last.control_inputs == [second] and not outputs.update().get(first)
        ge.detach_control_outputs(second, outputs)
        assert last.control_inputs == []


def test_an_edit_beside_a_v1_loop_is_no_cycle():
    with new_graph("v1"):
        a = opaque(3.0)
        y = tf.while_loop(lambda i, x: i < 4, lambda i, x: (i + 1, x + a), [0, 0.0])[1]
        ge.reroute_ts(tf.square(opaque(2.0)), a)
        assert run(y) == 16.0


class Sample:
    def __init__(self):
        self.eager = tf.constant(1.0)
        with new_graph():
            self.foreign = opaque(1.0)
        with new_graph() as self.graph:
            self.a, self.b, self.whole, self.wide = opaque(1.0), opaque(2.0), opaque(1), opaque([1.0, 2.0])
            self.y = self.a * self.b
            self.z = -self.y
            self.variable = v1.Variable(1.0, use_resource=False)
            self.reference = self.variable.op.outputs[0]
            self.assigned = v1.assign(self.variable, self.z)


REFUSALS = [
    (TypeError, "eager", lambda s: ge.graph_replace(s.z, [(s.a, s.eager)])),
    (TypeError, "eager", lambda s: ge.graph_replace(s.eager, [(s.a, s.b)])),
    (TypeError, "eager", lambda s: ge.reroute_ts([s.b, s.eager], [s.a, s.b])),
    (TypeError, "eager", lambda s: ge.make_view(s.eager)),
    (TypeError, "eager", lambda s: ge.get_backward_walk_ops(s.eager)),
    (TypeError, "reads the variable", lambda s: ge.graph_replace(s.z, [(s.variable, s.b)])),
    (TypeError, "pair", lambda s: ge.graph_replace(s.z, [s.a, s.b])),
    (ValueError, "two different", lambda s: ge.graph_replace(s.z, [(s.a, s.b), (s.a, s.y)])),
    (ValueError, "not connected", lambda s: ge.graph_replace(s.y, [(s.z, s.b)])),
    (ValueError, "another graph", lambda s: ge.graph_replace(s.z, [(s.a, s.foreign)])),
    (ValueError, "another graph", lambda s: ge.graph_replace([s.z, s.foreign], [(s.a, s.b)])),
    (ValueError, "another graph", lambda s: ge.copy_with_input_replacements(s.y.op, [(s.a, s.foreign)])),
    (ValueError, "another graph", lambda s: ge.reroute_ts(s.foreign, s.a)),
    (ValueError, "another graph", lambda s: ge.make_view(s.y.op, s.foreign.op)),
    (ValueError, "another graph", lambda s: ge.add_control_inputs(s.y.op, s.foreign.op)),
    (TypeError, "dtype int32", lambda s: ge.graph_replace(s.z, [(s.a, s.whole)])),
    (ValueError, "dtype int32", lambda s: ge.reroute_ts([s.b, s.whole], [s.a, s.y])),
    (ValueError, "dtype int32", lambda s: ge.connect(s.whole.op, s.z.op, disconnect_first=True)),
    (TypeError, "needs a variable", lambda s: ge.graph_replace(s.assigned, [(s.reference, s.b), (s.a, s.b)])),
    (TypeError, "needs a variable", lambda s: ge.detach_inputs(s.assigned.op)),
    (ValueError, "shape", lambda s: ge.reroute_ts([s.b, s.wide], [s.a, s.y])),
    (ValueError, "cycle", lambda s: ge.reroute_ts(s.z, s.a)),
    (ValueError, "cycle", lambda s: ge.reroute_ts(s.z, s.y)),
    (ValueError, "cycle", lambda s: ge.swap_ts(s.a, s.y)),
    (ValueError, "cycle", lambda s: ge.connect(s.z.op, ge.sgv(s.y.op).remap_inputs([0]), True)),
    (ValueError, "cycle", lambda s: ge.add_control_inputs(s.y.op, [s.whole.op, s.z.op])),
    (ValueError, "Cannot pair", lambda s: ge.bypass(s.y.op)),
    (ValueError, "source scope", lambda s: ge.copy(s.y.op, src_scope="elsewhere")),
    (ValueError, "scope name", lambda s: ge.copy(s.y.op, dst_scope="not valid")),
]


@pytest.mark.parametrize(("error", "message", "edit"), REFUSALS)
def test_a_refused_edit_leaves_the_graph_as_it_was(error, message, edit):
    sample = Sample()
    before = sample.graph.as_graph_def()
    with pytest.raises(error, match=message):
        edit(sample)
    assert sample.graph.as_graph_def() == before


@pytest.mark.parametrize(
    "edit",
    [
        lambda s: ge.graph_replace(s.z, [(s.a, s.b)]),
        lambda s: ge.copy(s.y.op),
        lambda s: ge.swap_ts(s.a, s.b),
        lambda s: ge.detach(s.y.op),
        lambda s: ge.add_control_inputs(s.z.op, s.a.op),
    ],
)
def test_a_finalized_graph_is_refused(edit):
    sample = Sample()
    sample.graph.finalize()
    before = wiring(sample.graph)
    with pytest.raises(RuntimeError, match="finalized"):
        edit(sample)
    assert wiring(sample.graph) == before


def test_a_cycle_through_two_edges_of_one_edit():
    with new_graph():
        a, b = opaque(1.0), opaque(2.0)
        with pytest.raises(ValueError, match="cycle"):
            ge.reroute_ts([-b, -a], [a, b])


def test_a_shape_that_only_tensorflow_refuses_is_rolled_back():
    with new_graph() as graph:
        two, three, unknown = opaque([1.0] * 2), opaque([1.0] * 3), v1.placeholder(tf.float32)
        a, b = opaque(1.0), opaque(2.0)
        tf.negative(a), tf.negative(two)
        ge.reroute_ts(unknown, two)
        before = wiring(graph)
        with pytest.raises(ValueError, match="Cannot give"):
            ge.reroute_ts([b, three], [a, unknown])
        assert wiring(graph) == before


def test_only_an_edit_that_a_session_misses_is_reported():
    with new_graph(), warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        a, b = opaque(1.0), opaque(2.0)
        y = tf.negative(a, name="y")
        with session() as opened:
            ge.reroute_ts(b, a)
            assert opened.run(y) == -2.0
            later = tf.square(b)
            ge.reroute_ts(a, b, can_modify=[later.op])
            assert opened.run([later, ge.graph_replace(y, {b: a})]) == [1.0, -1.0]
            for edit in (lambda: ge.reroute_ts(a, b), lambda: ge.add_control_inputs(y.op, a.op)):
                with pytest.raises(RuntimeWarning, match=r"tf\.Session has already run .*'y'"):
                    edit()
            assert names(y.op.inputs) == [b.name]
            with pytest.warns(RuntimeWarning) as caught:
                ge.reroute_ts(a, b)
            assert [w.filename for w in caught if w.category is RuntimeWarning] == [__file__]
        assert run(y) == -1.0
        ge.reroute_ts(b, a)
