"""Records the attributes that the classes of Keras 2.15 have and those of Keras 3 lack.

The history has neither private members nor the loss of what a method assigns, so this records those.

python -m tools.keras_lost_attributes KERAS_2_PYTHON KERAS_3_PYTHON
"""

from __future__ import annotations

import ast
import functools
import inspect
import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path

FILE = Path(__file__).parent.parent / "tfcompat" / "_rules" / "data" / "lost_attributes.json"
_MODULES = ("layers", "optimizers", "metrics", "losses", "callbacks")
_NAME = re.compile(r"_?[a-z]")


@functools.lru_cache(maxsize=None)
def _assigned(source: str, on_self: bool) -> set[str]:
    attributes = (each for each in ast.walk(ast.parse(source)) if isinstance(each, ast.Attribute))
    return {
        each.attr
        for each in attributes
        if isinstance(each.ctx, ast.Store) and (getattr(each.value, "id", "") == "self") == on_self
    }


def _attributes(cls: type) -> set[str]:
    names = set(dir(cls))
    for base in cls.__mro__:
        if base.__module__.startswith(("keras", "tensorflow")):
            names |= _assigned(textwrap.dedent(inspect.getsource(base)), True)
    return set(filter(_NAME.match, names))


def survey() -> dict:
    """Of the installed Keras: each class's names and ancestors, and the names that are set from outside."""
    import keras
    import tensorflow as tf

    classes = {"tf.keras.Model": tf.keras.Model, "tf.keras.Sequential": tf.keras.Sequential}
    for module in _MODULES:
        for name, cls in vars(getattr(tf.keras, module)).items():
            if inspect.isclass(cls) and name == cls.__name__:
                classes[f"tf.keras.{module}.{name}"] = cls
    names = {path: _attributes(cls) for path, cls in classes.items()}
    # Given inputs and outputs, a model becomes an object of another class.
    names["tf.keras.Model"] |= _attributes(type(tf.keras.Model(*[tf.keras.Input((1,))] * 2)))
    sources = (each.read_text("utf-8") for each in Path(keras.__file__).parent.rglob("*.py"))
    return {
        "names": {path: sorted(each) for path, each in names.items()},
        "public": {path: [name for name in dir(cls) if name[0] != "_"] for path, cls in classes.items()},
        "bases": {
            path: [other for other, base in classes.items() if issubclass(cls, base) and base is not cls]
            for path, cls in classes.items()
        },
        "from_outside": sorted({name for each in sources for name in _assigned(each, False)}),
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
        path: set(old["names"][path]).difference(old["public"][path], new["names"][path], new["from_outside"])
        for path in paths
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
