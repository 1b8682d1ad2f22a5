"""The threads on which MirroredStrategy runs its replicas."""

import threading


def on_replica_thread() -> bool:
    """Whether a distribution strategy started this thread, to run one replica of its caller's function."""
    return type(threading.current_thread()).__module__.startswith("tensorflow.")
