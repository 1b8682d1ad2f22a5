"""Records the private attributes that the classes of Keras 2.15 have and those of Keras 3 lack.

python -m tools.keras_private_names KERAS_2_PYTHON KERAS_3_PYTHON
"""

from __future__ import annotations

import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

FILE = Path(__file__).parent.parent / "tfcompat" / "_rules" / "data" / "private_names.json"
_MODULES = ("layers", "optimizers", "metrics", "losses", "callbacks")
_ASSIGNED = r"\b{}\.(_[a-z]\w*)(?=(?:, *[\w.]+)* = |: \w)"


def _private_names(cls: type) -> set[str]:
    names = set(filter(re.compile(r"_[a-z]").match, dir(cls)))
    for base in cls.__mro__:
        if base.__module__.startswith(("keras", "tensorflow")):
            names.update(re.findall(_ASSIGNED.format("self"), inspect.getsource(base)))
    return names


def survey() -> dict:
    """Of the installed Keras: each class's names and ancestors, and the names that are set from outside."""
    import keras
    import tensorflow as tf

    classes = {"tf.keras.Model": tf.keras.Model, "tf.keras.Sequential": tf.keras.Sequential}
    for module in _MODULES:
        for name, cls in vars(getattr(tf.keras, module)).items():
            if inspect.isclass(cls) and name == cls.__name__:
                classes[f"tf.keras.{module}.{name}"] = cls
    names = {path: _private_names(cls) for path, cls in classes.items()}
    # Given inputs and outputs, a model becomes an object of another class.
    names["tf.keras.Model"] |= _private_names(type(tf.keras.Model(*[tf.keras.Input((1,))] * 2)))
    source = "".join(each.read_text("utf-8") for each in Path(keras.__file__).parent.rglob("*.py"))
    return {
        "names": {path: sorted(each) for path, each in names.items()},
        "bases": {
            path: [other for other, base in classes.items() if issubclass(cls, base) and base is not cls]
            for path, cls in classes.items()
        },
        "from_outside": sorted(set(re.findall(_ASSIGNED.format(r"(?!self\b)\w+"), source))),
    }


def _without_inherited(names: dict[str, set[str]], bases: dict[str, list[str]]) -> dict[str, str]:
    own = {
        path: each.difference(*(names.get(base, ()) for base in bases[path])) for path, each in names.items()
    }
    return {path: " ".join(sorted(each)) for path, each in own.items() if each}


def render(old_python: str, new_python: str) -> str:
    """A name stands under the topmost class that lost it, and under each subclass that has kept it."""
    old, new = (json.loads(subprocess.check_output([each, __file__])) for each in (old_python, new_python))
    paths = old["names"].keys() & new["names"].keys()
    lost = {
        path: set(old["names"][path]).difference(new["names"][path], new["from_outside"]) for path in paths
    }
    kept = {
        path: set(new["names"][path]) & set().union(*(lost.get(base, ()) for base in old["bases"][path]))
        for path in paths
    }
    table = {"lost": _without_inherited(lost, old["bases"]), "kept": _without_inherited(kept, old["bases"])}
    return json.dumps(table, indent=1, sort_keys=True) + "\n"


if __name__ == "__main__":
    if sys.argv[1:]:
        FILE.write_text(render(*sys.argv[1:]), encoding="utf-8")
    else:
        print(json.dumps(survey()))
