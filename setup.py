"""The extras. Everything else about the distribution is in pyproject.toml."""

from setuptools import setup

setup(extras_require={"tensorflow": ["tensorflow"]})
