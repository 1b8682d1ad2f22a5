"""The same calls, on the same seeded random graphs, to tf.contrib.graph_editor and to ours."""

import functools
import inspect
import random

import pytest

from tests.graph_editor.graphs import names, new_graph, tf, v1, wiring
from tfcompat import graph_editor as ours

if not tf.__version__.startswith("1."):
    pytest.skip("contrib is only in TensorFlow 1", allow_module_level=True)

from tensorflow.contrib import graph_editor as contrib  # noqa: E402

MODULES = ["edit", "reroute", "select", "subgraph", "transform", "util"]


def parameters(function):
    return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]


def public(namespace):
    return {name: value for name, value in vars(namespace).items() if not name.startswith("_")}


def test_names_and_arguments():
    assert set(ours.__all__) == set(public(contrib))
    for module in MODULES:
        for name, theirs in public(getattr(contrib, module)).items():
            if not getattr(theirs, "__module__", "").endswith(f"graph_editor.{module}"):
                continue
            mine = getattr(getattr(ours, module), name)
            assert parameters(mine) == parameters(theirs), name
            for member, value in public(theirs).items() if inspect.isclass(theirs) else ():
                if isinstance(value, property):
                    assert isinstance(getattr(mine, member), property)
                else:
                    assert parameters(getattr(mine, member)) == parameters(value), member
    assert set(vars(ours.Transformer())) == set(vars(contrib.Transformer()))


class Case:
    """A random graph, and random choices from it."""

    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        with new_graph() as self.graph:
            self.sources = [v1.placeholder(tf.float32, [2], name=f"x{i}") for i in range(4)]
            self.spares = [v1.placeholder(tf.float32, [2], name=f"spare{i}") for i in range(4)]
            self.tensors = list(self.sources)
            for _ in range(12):
                a, b = chance.choice(self.tensors), chance.choice(self.tensors)
                controls = [chance.choice(self.tensors).op] if chance.random() < 0.25 else []
                with tf.name_scope(chance.choice(["", "p/", "p/q/", "r/"])), tf.control_dependencies(
                    controls
                ):
                    makers = [tf.add, tf.multiply, lambda a, b: -a, lambda a, b: tf.identity_n([a, b])]
                    self.tensors += tf.nest.flatten(chance.choice(makers)(a, b))
        self.all_ops = self.graph.get_operations()

    def ops(self, most=6):
        return self.random.sample(self.all_ops, self.random.randint(1, most))

    def ts(self, most=3):
        return self.random.sample(self.tensors, self.random.randint(1, most))

    def flag(self):
        return self.random.random() < 0.5

    def seeds(self):
        return self.ops(2) if self.flag() else self.ts(2)

    def within(self):
        return self.ops(18) if self.flag() else None, (lambda op: op.type != "Mul") if self.flag() else None

    def controls(self, ge):
        return ge.ControlOutputs(self.graph) if self.flag() else None

    def indices(self, items):
        return self.random.sample(range(len(items)), self.random.randint(0, len(items)))

    def remapped(self, ge):
        view = ge.sgv(self.ops(10), self.ts())
        return view.remap(self.indices(view.inputs), self.indices(view.outputs))

    def replacements(self):
        return dict(zip(self.random.sample(self.sources, 2), self.spares))


def plain(value):
    if hasattr(value, "passthroughs"):
        return plain([value.ops, value.inputs, value.outputs])
    if hasattr(value, "transformed"):
        return sorted((op.name, op_.name) for op, op_ in value._transformed_ops.items())
    if isinstance(value, str) or hasattr(value, "name"):
        return getattr(value, "name", value)
    return [plain(item) for item in value] if hasattr(value, "__iter__") else value


def unordered(items):
    """For results that contrib takes from a set, or from the order in which TensorFlow lists consumers."""
    return sorted(names(items))


def detached_outputs(ge, c):
    view, placeholders = ge.detach_outputs(c.ops(1), c.controls(ge))
    return view, unordered(placeholders)


def two_views(edit):
    """Two ops of one type that share no tensor; where they do, contrib's steps undo each other."""

    def call(ge, c):
        with c.graph.as_default():
            first = tf.subtract(*c.random.sample(c.tensors, 2))
            second = tf.subtract(*c.spares[:2])
            tf.add_n([first, first]), tf.negative(second)
        return getattr(ge, edit)(ge.sgv(first.op), ge.sgv(second.op))

    return call


def bypassed(ge, c):
    with c.graph.as_default():
        middle = tf.identity_n(c.random.sample(c.tensors, 2))
        tf.subtract(*middle)
    return ge.bypass(middle[0].op)


QUERIES = {
    "filter_ops": lambda ge, c: ge.filter_ops(c.ops(), lambda op: len(op.inputs) == 2),
    "filter_ts": lambda ge, c: ge.filter_ts(c.ops(), True),
    "regex": lambda ge, c: [
        ge.filter_ops_from_regex(c.graph, "q/.*d"),
        ge.filter_ts_from_regex(c.ops(), "^p"),
    ],
    "scope": lambda ge, c: [ge.get_name_scope_ops(c.graph, "p"), ge.sgv_scope("p/q/", c.graph)],
    "select": lambda ge, c: ge.select_ops_and_ts(c.ops(), "^r/", c.ts(), "(?#ts)Mul", graph=c.graph),
    "select_ts": lambda ge, c: ge.select_ts("Add", c.ops(), c.ts(), graph=c.graph),
    "boundary": lambda ge, c: ge.compute_boundary_ts(c.ops(10)),
    "neighbours": lambda ge, c: unordered(ge.get_ops_ios(c.ops(), c.flag(), c.controls(ge))),
    "within_boundary": lambda ge, c: ge.get_within_boundary_ops(
        c.ops(18), c.ops(1), c.ops(), c.flag(), control_ios=c.controls(ge)
    ),
    "forward": lambda ge, c: unordered(
        ge.get_forward_walk_ops(c.seeds(), c.flag(), *c.within(), c.ts(), c.controls(ge))
    ),
    "backward": lambda ge, c: unordered(
        ge.get_backward_walk_ops(c.seeds(), c.flag(), *c.within(), c.ts(), c.flag())
    ),
    "intersection": lambda ge, c: unordered(
        ge.get_walks_intersection_ops(
            c.sources, c.seeds(), c.flag(), c.flag(), *c.within(), c.flag(), c.controls(ge)
        )
    ),
    "union": lambda ge, c: unordered(
        ge.get_walks_union_ops(
            c.seeds(), c.seeds(), c.flag(), c.flag(), *c.within(), control_ios=c.controls(ge)
        )
    ),
    "control_outputs": lambda ge, c: list(ge.ControlOutputs(c.graph).get_all().items()),
    "lists": lambda ge, c: [unordered(ge.get_consuming_ops(c.ts())), ge.get_generating_ops(c.ts())],
    "view": lambda ge, c: [
        (v, v.passthroughs, v.connected_inputs, v.connected_outputs) for v in [c.remapped(ge)]
    ],
    "consumers": lambda ge, c: unordered(c.remapped(ge).consumers()),
    "remap_default": lambda ge, c: c.remapped(ge).remap_default(c.flag(), c.flag()),
    "to_consumers": lambda ge, c: c.remapped(ge).remap_outputs_to_consumers(),
    "remove_unused_ops": lambda ge, c: c.remapped(ge).remove_unused_ops(c.flag()),
}

EDITS = {
    "reroute_ts": lambda ge, c: ge.reroute_ts(
        c.spares[:2], c.random.sample(c.tensors, 2), c.ops(18), c.ops()
    ),
    "swap_ts": lambda ge, c: ge.swap_ts(c.spares[:2], c.random.sample(c.tensors, 2)),
    **{
        f"{verb}_{ends}": two_views(f"{verb}_{ends}")
        for verb in ("swap", "reroute")
        for ends in ("inputs", "outputs", "ios")
    },
    "detach_inputs": lambda ge, c: ge.detach_inputs(c.ops(), c.flag()),
    "detach_outputs": detached_outputs,
    "detach": lambda ge, c: ge.detach(ge.sgv(c.ops(1)), control_ios=c.controls(ge))[:2],
    "connect": lambda ge, c: ge.connect(c.spares[0].op, ge.sgv(c.all_ops[-1]).remap_inputs([0]), c.flag()),
    "bypass": bypassed,
    "copy": lambda ge, c: ge.copy(c.remapped(ge), None, c.random.choice(["", "p", "new"]), "", c.flag()),
    "copy_across": lambda ge, c: ge.copy(c.ops(), tf.Graph(), "new"),
    "copy_with": lambda ge, c: ge.copy_with_input_replacements(c.remapped(ge), c.replacements(), None, "new"),
    "graph_replace": lambda ge, c: ge.graph_replace([c.tensors[-1], c.tensors[-4:-1]], c.replacements()),
}


def outcome(call, ge, case, seed):
    case.random.seed(seed)
    try:
        return plain(call(ge, case))
    except ValueError:
        return ValueError


shared_case = functools.lru_cache(maxsize=None)(Case)


@pytest.mark.parametrize("name", QUERIES)
def test_same_answers(name):
    expected = {seed: outcome(QUERIES[name], contrib, shared_case(seed % 8), seed) for seed in range(40)}
    assert list(expected.values()).count(ValueError) < 20
    assert {seed: outcome(QUERIES[name], ours, shared_case(seed % 8), seed) for seed in expected} == expected


@pytest.mark.parametrize("name", EDITS)
def test_same_edits(name, rounds=5):
    compared = 0
    for seed in (f"{name} {index}" for index in range(rounds)):
        theirs, mine = Case(seed), Case(seed)
        expected = outcome(EDITS[name], contrib, theirs, seed + " choices")
        assert outcome(EDITS[name], ours, mine, seed + " choices") == expected, seed
        if expected is not ValueError:
            assert wiring(mine.graph) == wiring(theirs.graph), seed
            compared += 1
    assert compared
