"""Checks of what ``compile`` and ``fit`` do with outputs, optimizers, callbacks and data."""
