"""Order and structure: what must be copied, and in which order. Nothing here recurses."""

from __future__ import annotations

from typing import Any, Callable, Container, Iterable, Iterator

from tfcompat._tf import graph_contexts, graph_ops

ENTER = frozenset(["Enter", "RefEnter"])
_EXIT = frozenset(["Exit", "RefExit"])
_MERGE = frozenset(["Merge", "RefMerge"])
_SWITCH = frozenset(["Switch", "RefSwitch"])
_NEXT_ITERATION = frozenset(["NextIteration", "RefNextIteration"])
_FORWARDS_HANDLE = ENTER | _SWITCH | {"Identity"}
# Storage that lasts one run. Two loops that shared it would read each other's values.
_SCRATCH_STORAGE = frozenset(["Stack", "StackV2", "TensorArrayV2", "TensorArrayV3", "TensorArrayGradV3"])


class CycleError(ValueError):
    """Its message lists the ops of the cycle."""


def is_back_edge(source: Any, consumer: Any) -> bool:
    """Whether this is the edge that closes a v1 loop, the one cycle that a graph may have."""
    return source.type in _NEXT_ITERATION and consumer.type in _MERGE


def search(roots: Iterable[Any], neighbours: Callable[[Any], Iterable[Any]]) -> Iterator[Any]:
    """Depth first: yields None on reaching an op, and the op once all its neighbours have been yielded."""
    finished = set()
    for root in roots:
        if root in finished:
            continue
        path = [(root, iter(neighbours(root)))]
        on_path = {root}
        while path:
            op, remaining = path[-1]
            for other in remaining:
                if other in on_path:
                    ops = [step for step, _ in path]
                    names = [repr(step.name) for step in ops[ops.index(other) :]]
                    raise CycleError(", ".join(names[:8] + ["..."] * (len(names) > 8)))
                if other not in finished:
                    path.append((other, iter(neighbours(other))))
                    on_path.add(other)
                    yield None
                    break
            else:
                path.pop()
                on_path.remove(op)
                finished.add(op)
                yield op


def in_order(ops: Iterable[Any], replaced: Container[Any]) -> list[Any]:
    """The ops in order of creation, except that each follows its inputs, which an edit may have changed."""
    members = set(ops)

    def predecessors(op: Any) -> list[Any]:
        sources = [t.op for t in op.inputs if t not in replaced and not is_back_edge(t.op, op)]
        return [other for other in sources + op.control_inputs if other in members]

    try:
        return [op for op in search(sorted(members, key=graph_ops.creation_index), predecessors) if op]
    except CycleError as cycle:
        raise ValueError(f"The ops form a cycle that is not a while loop: {cycle}.") from None


def frame_name(enter: Any) -> str:
    return enter.get_attr("frame_name").decode()


def exited_frame(op: Any) -> str | None:
    """For an Exit op, the name of the loop that it leaves."""
    if op.type not in _EXIT:
        return None
    # The way back is Switch, Merge, Enter; gradients and edits may add steps.
    seen = set()
    while op.type not in ENTER:
        sources = [t.op for t in op.inputs if not is_back_edge(t.op, op)]
        if not sources or op in seen:
            return None
        seen.add(op)
        op = sources[0]
    return frame_name(op)


def _requirements(op: Any, replaced: Container[Any]) -> list[Any]:
    """What a copy of the op needs: its inputs, and the parts of a loop that its gradient will use."""
    needed = [t.op for t in op.inputs if t not in replaced] + op.control_inputs
    op_type = op.type
    if op_type == "LoopCond":
        pivot = graph_contexts.body_pivot(op)
        needed += [pivot] if pivot else []
    elif op_type in _MERGE and any(is_back_edge(t.op, op) for t in op.inputs):
        switches = [user for user in op.outputs[0].consumers() if user.type in _SWITCH]
        needed += [
            user for switch in switches for user in switch.outputs[0].consumers() if user.type in _EXIT
        ]
    return needed


def completed(ops: Iterable[Any], replaced: Container[Any]) -> set[Any]:
    """The ops, with the rest of each v1 loop that they leave and the pivots of each cond that they decide."""
    members = set(ops)
    exits: dict[str | None, list[Any]] = {}
    for op in members:
        if op.type in _EXIT:
            exits.setdefault(exited_frame(op), []).append(op)
    exits.pop(None, None)
    for frame, pending in exits.items():
        loop = set(pending)
        while pending:
            op = pending.pop()
            if op.type not in ENTER or frame_name(op) != frame:
                fresh = set(_requirements(op, replaced)) - loop
                loop |= fresh
                pending += fresh
        members |= loop
    for op in list(members):
        guards = graph_contexts.branch_guards(op)
        if guards and guards[0].op in members and guards[1] in op.control_inputs:
            members.update([guards[1], guards[1].inputs[0].op])
    return members


def ancestors(targets: Iterable[Any], replaced: Container[Any]) -> dict[Any, list[Any]]:
    """Each op that the target tensors need, short of the replaced tensors, with the ops that need it."""
    users: dict[Any, list[Any]] = {t.op: [] for t in targets if t not in replaced}
    pending = list(users)
    while pending:
        op = pending.pop()
        for needed in _requirements(op, replaced):
            if needed not in users:
                users[needed] = []
                pending.append(needed)
            users[needed].append(op)
    return users


def affected(targets: Iterable[Any], replaced: Container[Any], copied: Container[Any] = ()) -> set[Any]:
    """The ops that the targets need and that must be copied when tensors are replaced or ops were copied."""
    users = ancestors(targets, replaced)
    enters: dict[str | None, list[Any]] = {}
    pending = []
    for op in users:
        if op.type in ENTER:
            enters.setdefault(frame_name(op), []).append(op)
        if op in copied or any(t in replaced for t in op.inputs):
            pending.append(op)
    ambient = graph_contexts.current_context(pending[0].graph) if pending else None
    being_built = list(graph_contexts.enclosing(ambient))
    marked = set()
    while pending:
        op = pending.pop()
        if op in marked or op not in users:
            continue
        marked.add(op)
        pending += users[op]
        # A frame cannot be shared: all of a loop is copied, or none.
        pending += enters.pop(exited_frame(op), ())
        pending += _scratch_storage(op, replaced)
        guards = graph_contexts.branch_guards(op) if being_built else None
        if guards and graph_contexts.context_of(op) not in being_built:
            # The cond moves into the loop or branch that is being built, so it needs its own switches.
            pending += [guards[0].op, guards[1].inputs[0].op]
    return marked


def _scratch_storage(op: Any, replaced: Container[Any]) -> list[Any]:
    """The op that made the stack or TensorArray which this one uses."""
    if not (op.type in ENTER or op.type.startswith(("TensorArray", "Stack"))) or not op.inputs:
        return []
    handle = op.inputs[0]
    while handle not in replaced and handle.dtype.name == "resource":
        if handle.op.type in _SCRATCH_STORAGE:
            return [handle.op]
        if handle.op.type not in _FORWARDS_HANDLE:
            break
        handle = handle.op.inputs[0]
    return []
