"""Checks of losses and metrics."""
