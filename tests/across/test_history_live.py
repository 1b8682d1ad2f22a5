"""The shipped history against the releases that CI installs."""

import json
import re
from pathlib import Path

import pytest

from tests.support import python_in, run_python
from tfcompat._history import tensorflow_api

api = tensorflow_api()

LIVE = {"tf115": ("1.15", 2), "tf215": ("2.15", 2), "tf222": ("2.22", 3), "legacy222": ("2.22", 2)}
CLASSES = "Tensor Variable data.Dataset keras.Model keras.layers.Layer keras.optimizers.Adam RaggedTensor"
INNER_MODULES = (
    "framework.ops ops.array_ops ops.control_flow_ops ops.rnn_cell_impl util.nest util.deprecation"
)


@pytest.fixture(scope="module")
def questions():
    """Names from across the history, so that each release is also asked for what it should lack."""
    attributes = {
        path for name in ("1.12", "1.15", "2.8", "2.15", "2.22") for path in api.paths(api.release(name).bit)
    }
    attributes = {path for path in attributes if path.startswith(("tensorflow.", "keras."))}
    modules = {path for path in attributes if "module" in api.find(path).kinds and ".compat.v2" not in path}
    classes = [api.find(f"tf.{name}") for name in CLASSES.split()]
    attributes |= {f"{cls.path}.{name}" for cls in classes for name in cls.names() if name[0] != "_"}
    inner = [api.module(f"tensorflow.python.{name}") for name in INNER_MODULES.split()]
    return {
        "attributes": sorted(attributes),
        "modules": sorted(modules),
        "listed": sorted(
            path for path in modules | {cls.path for cls in classes} if ".compat.v1." not in path
        ),
        "inner": [f"{module.path}.{name}" for module in inner for name in module.names()],
    }


def ask(python, release, questions, folder):
    """The live answers, to the questions that are about packages pinned by the release."""
    asked = {
        topic: [path for path in paths if not api.unpinned(path) & release.bit]
        for topic, paths in questions.items()
    }
    asked["listed"] = [path for path in asked["listed"] if api.find(path).complete & release.bit]
    mode = {"TF_USE_LEGACY_KERAS": str(int(release.label != release.name))}
    script = Path(__file__).with_name("live_api.py")
    run_python(script, folder / "answer.json", python=python, env=mode, input=json.dumps(asked))
    return asked, json.loads((folder / "answer.json").read_text())


@pytest.fixture(scope="module", params=LIVE)
def live(request, questions, tmp_path_factory):
    release = api.release(*LIVE[request.param])
    asked, answer = ask(python_in(request.param), release, questions, tmp_path_factory.mktemp("live"))
    assert answer["version"] == release.version
    return release.bit, asked, answer


@pytest.mark.parametrize(
    "topic, answered, look_up",
    [
        ("attributes", "identities", api.attribute),
        ("modules", "modules", api.module),
        ("inner", "inner", api.find),
    ],
)
def test_what_is_certain_is_true(live, topic, answered, look_up):
    bit, asked, answer = live
    there = set(answer[answered])
    present = {path for path in asked[topic] if look_up(path).present & bit}
    absent = {path for path in asked[topic] if look_up(path).absent & bit}
    assert sorted(present - there) == []
    assert sorted(absent & there) == []
    assert len(present) + len(absent) > 0.85 * len(asked[topic])
    assert present and absent


def test_no_public_name_is_missing(live):
    bit, _, answer = live
    paths = [
        f"{owner}.{name}" for owner, names in answer["listings"].items() for name in names if name[0] != "_"
    ]
    assert len(paths) > 3000
    assert [path for path in paths if api.attribute(path).absent & bit and api.find(path).absent & bit] == []


def test_parameters_are_those_that_tensorflow_reports(live):
    bit, _, answer = live
    differing, compared = {}, 0
    for path, names in answer["arguments"].items():
        signature = api.attribute(path).signature(bit)
        if signature and signature.exact and names:  # Its own inspection stops at some wrappers.
            compared += 1
            recorded = [p.name for p in signature.parameters if not p.kind.startswith("var")]
            if recorded != names and not re.search(r"\.flags\.", path):
                differing[path] = recorded, names
    assert differing == {}
    assert compared > 2000


def test_paths_are_aliases_just_where_they_are_one_object(live):
    bit, _, answer = live
    pairs = {
        (identity, key)
        for path, identity in answer["identities"].items()
        for key, mask in api.attribute(path).targets.items()
        if mask & bit and path in answer["arguments"] and not key.startswith("<")
    }
    assert len(pairs) == len({identity for identity, _ in pairs}) == len({key for _, key in pairs}) > 1000
