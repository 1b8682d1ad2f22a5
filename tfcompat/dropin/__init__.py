"""tfcompat's features under the module names of ``tensorflow.python.util``."""

__all__ = ["deprecation", "dispatch", "function_utils", "tf_decorator", "tf_inspect"]
