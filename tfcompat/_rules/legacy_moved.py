MOVED = {
    "framework.ops": {"tensorflow": "Tensor IndexedSlices"},
    "ops.control_flow_ops": {"tensorflow": "cond case while_loop Assert"},
    "ops.array_ops": {"tensorflow": "stack unstack"},
}
