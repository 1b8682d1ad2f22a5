"""``check`` warns of just those ways to fill a container in which Keras 3 loses a layer that Keras 2 kept."""

import json

from tests.support import python_in, run_code
from tfcompat.upgrade import check_source

WAYS = """
self.a = [None]; self.a[0] = D
self.a = [None] * 2; part = D; self.a[1] = part
self.a = []; self.a += [D]
self.a = []; self.a.insert(0, D)
self.a = [[]]; self.a[0].append(D)
self.a = []; self.a.append([]); self.a[0].append(D)
self.a = []; self.a.append([D])
self.a = {}; self.a["x"] = D
self.a = {}; self.a["x"] = [D]
self.a = {}; self.a["x"] = []; self.a["x"].append(D)
self.a = {}; self.a["x"] = {}; self.a["x"]["y"] = D
self.a = {"x": []}; self.a["x"].append(D)
self.a = {}; self.a.setdefault("x", D)
self.a = {}; self.a.update({"x": D})
parts = []; self.a = parts; parts.append(D)
parts = []; parts.append(D); self.a = parts
self.a = parts = []; parts.append(D)
parts = {}; self.a = parts; parts["x"] = D
self.a = []; parts = self.a; parts.append(D)
self.a = D; self._layers = []
self._layers = []; self._layers.append(D)
""".strip().splitlines()
LAYER = """
import tensorflow as tf
def dense():
    layer = tf.keras.layers.Dense(1, use_bias=False)
    layer.build((1, 1))
    return layer
class Own(tf.keras.layers.Layer):
    def __init__(self):
        super().__init__()
        {}
count = len(Own().weights)
"""
RUN = """
import json
scopes = [{{}} for _ in {0}]
for code, scope in zip({0}, scopes):
    exec(code, scope)
print(json.dumps([scope["count"] for scope in scopes]))
"""


def test_the_warnings_match_what_the_releases_do():
    programs = [LAYER.format(way.replace("D", "dense()")) for way in WAYS]
    old, new = (
        json.loads(run_code(RUN.format(programs), python=python_in(each)).stdout)
        for each in ("tf215", "tf222")
    )
    assert set(old) == {1} and set(new) == {0, 1}
    flagged = [way for way, code in zip(WAYS, programs) if check_source(code, from_="2.15")]
    assert flagged == [way for way, count in zip(WAYS, new) if not count]
