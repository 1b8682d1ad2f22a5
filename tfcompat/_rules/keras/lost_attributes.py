"""The attributes that Keras 3 dropped, as ``tools/keras_lost_attributes.py`` records them."""

from __future__ import annotations

import json
import os

from tfcompat._records import NamedTuple

_FILE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data", "lost_attributes.json")


class Owners(NamedTuple):
    lost: list[str]  # the classes that had a name, and now lack it
    kept: list[str]  # those of their subclasses that still have it


def owners_by_name() -> dict[str, Owners]:
    with open(_FILE, encoding="utf-8") as stream:
        table = json.load(stream)
    owners = {name: Owners([], []) for names in table["lost"].values() for name in names.split()}
    for side in Owners._fields:
        for owner, names in table[side].items():
            for name in names.split():
                getattr(owners[name], side).append(owner)
    return owners
