import collections
import re

import pytest

from tests.rules.examples import disagreement, old_platform
from tests.support import run_code
from tfcompat._rules import (
    FAILS,
    SILENT,
    UNKNOWN,
    WORKS,
    all_rules,
    canonical,
    name_rule,
    platform,
    rule_by_id,
    rules_for,
    translate_call,
)
from tools import rules_page

OLD, NEW = platform("1.15"), platform("2.22")


def test_ids_are_unique_and_fit_an_ignore_comment():
    counts = collections.Counter(rule.id for rule in all_rules())
    assert [name for name, count in counts.items() if count > 1 or not re.fullmatch("[a-z0-9-]+", name)] == []


def test_every_rule_has_evidence_a_summary_and_an_example_that_some_release_runs():
    for rule in all_rules():
        compile(rule.example.program, rule.id, "exec")
        assert rule.evidence.startswith("https://") and rule.summary, rule
        assert rule.outcome(old_platform(rule)) == WORKS


def test_a_converters_function_and_template_agree():
    samples = {"batch-input-shape-open": (None, 3), "compile-one-metric": "mae", "dropout-keep-prob": 0.75}
    converters = {rule.id: rule.convert for rule in all_rules() if getattr(rule, "convert", None)}
    assert converters.keys() >= samples.keys()
    for name, convert in converters.items():
        value = samples.get(name, 3)
        assert repr(eval(convert.template.format(repr(value)))) == repr(convert.function(value))
        assert convert.inverse is None or convert.inverse(convert.function(value)) == value


def test_the_page_is_current():
    assert rules_page.PAGE.read_text(encoding="utf-8") == rules_page.render()


def test_loading_the_rules_loads_no_tensorflow():
    code = (
        "import sys, tfcompat._rules as r; r.all_rules(); print({'tensorflow', 'numpy'} & set(sys.modules))"
    )
    assert run_code(code).stdout == "set()\n"


@pytest.mark.parametrize(
    "release, keras, outcome",
    [
        ("2.10.1", None, WORKS),
        ("2.11", None, SILENT),
        ("2.15", 3, SILENT),
        ("2.22", 2, SILENT),
        ("2.16", None, FAILS),
    ],
)
def test_one_release_can_have_two_outcomes(release, keras, outcome):
    assert rule_by_id("optimizer-lr").outcome(platform(release, keras)) == outcome


def test_an_example_that_contradicts_its_rule_is_noticed():
    silent, failing = rule_by_id("dropout-positionals"), rule_by_id("dropout-keep-prob")
    assert disagreement(silent, NEW, {"value": 1.25}) and disagreement(silent, OLD, {"value": 5})
    assert disagreement(failing, NEW, {"value": 1.25}) and disagreement(failing, OLD, {"error": "TypeError"})


def test_lookups_take_any_root():
    assert {canonical(root + ".Model") for root in ("keras", "tf_keras", "tensorflow.keras")} == {
        "tf.keras.Model"
    }
    assert rule_by_id("keep-dims") in rules_for("tensorflow.math.reduce_max")
    assert rules_for("tf.compat.v1.squeeze") == rules_for("tensorflow_hub.reduce_max") == ()


def test_subclasses_inherit_only_marked_rules_and_can_be_exempt():
    bases = ["tf.keras.layers.Layer"]
    dense = rules_for("tf.keras.layers.Dense", bases)
    assert rule_by_id("layer-weights") in dense and rule_by_id("layer-positionals") not in dense
    assert rule_by_id("layer-weights") not in rules_for("mine.Table", ["tf.keras.layers.Embedding", *bases])


def test_a_modules_rule_covers_only_the_members_that_moved():
    name = "tf.keras.layers.experimental.preprocessing.Rescaling.call"
    assert name_rule(name).replacement_for(name) == "tf.keras.layers.Rescaling.call"
    assert name_rule("tf.keras.layers.experimental.preprocessing.CategoryCrossing") is None


@pytest.mark.parametrize("path, applies", [("a.h5", True), ("a.weights.h5", False), (UNKNOWN, None)])
def test_conditions(path, applies):
    rule = rule_by_id("checkpoint-weights-suffix")
    assert rule.applies({"filepath": path, "save_weights_only": True}) is applies
    assert rule.applies({"filepath": path}) is False


@pytest.mark.parametrize(
    "name, call, expected",
    [
        (
            "tf.nn.dropout",
            (("x", 0.75, None, 3), {}),
            (("x",), {"rate": 0.25, "noise_shape": None, "seed": 3}),
        ),
        ("tf.nn.conv2d", (("x", "w", 1, "SAME", True), {}), (("x", "w", 1, "SAME"), {})),
        (
            "tf.keras.optimizers.Adam",
            ((), {"lr": 0.5, "epsilon": 0.1}),
            ((), {"learning_rate": 0.5, "epsilon": 0.1}),
        ),
    ],
)
def test_an_old_call_keeps_its_meaning(name, call, expected):
    assert translate_call(rules_for(name), *call, NEW, written_for=OLD) == expected


def test_a_new_keyword_is_translated_back():
    assert translate_call(rules_for("tf.nn.dropout"), (), {"rate": 0.25}, platform("1.12")) == (
        (),
        {"keep_prob": 0.75},
    )
