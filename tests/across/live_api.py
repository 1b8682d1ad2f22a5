"""Run by an interpreter that has TensorFlow: what is really there, by other means than the probe's.

Reads ``attributes``, ``modules`` and ``listed`` paths as JSON on standard input, and writes to a file.
"""

import importlib
import inspect
import json
import sys

import tensorflow  # noqa: F401
from tensorflow.python.util import tf_inspect

MISSING = object()


def attribute(path, start=1):
    parts = path.split(".")
    try:
        value = importlib.import_module(".".join(parts[:start]))
        for name in parts[start:]:
            value = getattr(value, name)
    except (AttributeError, ImportError):
        return MISSING
    return value


def arguments(value):
    try:
        spec = tf_inspect.getfullargspec(value)
    except TypeError:
        return None
    return spec.args + spec.kwonlyargs


def main():
    asked = json.load(sys.stdin)
    found = {path: attribute(path) for path in asked["attributes"]}
    found = {path: value for path, value in found.items() if value is not MISSING}
    answer = {
        "version": attribute("tensorflow.__version__"),
        "identities": {path: id(value) for path, value in found.items()},
        "arguments": {path: arguments(value) for path, value in found.items() if inspect.isfunction(value)},
        "listings": {path: dir(found[path]) for path in asked["listed"] if path in found},
    }
    # Last, since importing a module can add or replace attributes.
    answer["modules"] = [path for path in asked["modules"] if attribute(path, 99) is not MISSING]
    answer["inner"] = [path for path in asked["inner"] if attribute(path, path.count(".")) is not MISSING]
    with open(sys.argv[1], "w") as stream:
        json.dump(answer, stream)


if __name__ == "__main__":
    main()
