"""Each rule's example works, fails or gives another value on the installed release, as the rule says."""

import pytest

from tests.rules.examples import attempt, disagreement
from tests.support import import_tensorflow
from tfcompat import keras_package, keras_version, tf_version
from tfcompat._rules import all_rules, platform

import_tensorflow()

HERE = platform(tf_version(), keras_version()[0])
RULES = [rule for rule in all_rules() if HERE >= platform(rule.example.since, 2)]
if keras_package() == "tf_keras":  # The rest is the same as with Keras 3.
    RULES = [rule for rule in RULES if "keras" in rule.example.code or rule.silent]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_example(rule):
    assert disagreement(rule, HERE, attempt(rule.example.program)) is None
