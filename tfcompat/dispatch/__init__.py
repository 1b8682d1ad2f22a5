"""Override TensorFlow's ops, or your own functions, by the types of their arguments."""

from tfcompat.dispatch._listing import markdown_table, overrides
from tfcompat.dispatch._registering import (
    dispatchable,
    override,
    override_binary_elementwise,
    override_unary_elementwise,
    register,
    register_binary_elementwise,
    register_unary_elementwise,
    unregister,
)
from tfcompat.dispatch._routes import DispatchError, Override, Registration, can_override

__all__ = [
    "DispatchError",
    "Override",
    "Registration",
    "can_override",
    "dispatchable",
    "markdown_table",
    "override",
    "override_binary_elementwise",
    "override_unary_elementwise",
    "overrides",
    "register",
    "register_binary_elementwise",
    "register_unary_elementwise",
    "unregister",
]
