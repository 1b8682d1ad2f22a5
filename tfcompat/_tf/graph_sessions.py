"""Which open sessions already hold an op. A session keeps a private copy of each op it has seen."""

from __future__ import annotations

import gc
import weakref
from typing import Any

_NO_SUCH_OP = "tfcompat_probe/no_such_op"


class _Sessions:
    """The sessions of the process. TensorFlow keeps no list, so the heap is searched after each new one."""

    def __init__(self) -> None:
        self._created = 0
        self._found: weakref.WeakSet[Any] = weakref.WeakSet()

    def open_on(self, graph: Any) -> list[Any]:
        from tensorflow.python.client import session

        created = session._python_session_create_counter.get_cell().value()
        if created != self._created:
            self._created = created
            # type(), because isinstance() would wake lazy modules and proxies.
            self._found.update(o for o in gc.get_objects() if session.BaseSession in type(o).__mro__)
        return [s for s in self._found if getattr(s, "_session", None) and s.graph is graph and not s._closed]


_sessions = _Sessions()


def held_by_a_session(op: Any) -> bool:
    return any(_holds(session, op) for session in _sessions.open_on(op.graph))


def _holds(session: Any, op: Any) -> bool:
    """Ask the session to prepare the op along with one that does not exist, and see which it misses.

    Unlike ``Session.run``, that neither hands the session new ops nor runs anything.
    """
    from tensorflow.core.protobuf import config_pb2
    from tensorflow.python.client import session as session_module
    from tensorflow.python.framework import errors

    if op._id <= getattr(session, "_tfcompat_holds_up_to", 0):
        return True
    api = session_module.tf_session
    options = config_pb2.CallableOptions(target=[op.name, _NO_SUCH_OP])
    buffer = api.TF_NewBufferFromString(options.SerializeToString())
    try:
        api.TF_SessionMakeCallable(session._session, buffer)
    except errors.OpError as error:
        words = error.message.replace(",", " ").split()
        if _NO_SUCH_OP in words and op.name not in words[words.index(_NO_SUCH_OP) - 1 :]:
            session._tfcompat_holds_up_to = op._id
            return True
    finally:
        api.TF_DeleteBuffer(buffer)
    return False
