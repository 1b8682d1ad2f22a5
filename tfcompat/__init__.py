"""Let code survive TensorFlow's API changes."""

__version__ = "0.1.0"
