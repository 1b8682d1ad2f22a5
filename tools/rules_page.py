"""Write docs/rules.md from the rules: ``python -m tools.rules_page``."""

from __future__ import annotations

from pathlib import Path

from tfcompat._rules import Rule, all_rules
from tfcompat._rules.index import TOPICS, rules_of_topic

PAGE = Path(__file__).resolve().parent.parent / "docs/rules.md"
SYMBOLS_SHOWN = 3

HEAD = """\
# Rules

<!-- Written by `python -m tools.rules_page`. Edit that, or the tables in tfcompat/_rules/. -->

A rule describes one change in TensorFlow or Keras, and says what the change means for existing code. For
example, it may say which keyword replaced another, or that a call still runs but gives another number. The
[history](history.md) cannot tell this, because it records only the names and signatures of each release.

The commands `check`, `fix` and `why`, the functions `portable` and `lookup`, and `tfcompat.legacy` use the
{count} rules on this page. To list the rules for one name, run `tfcompat why NAME`.

## How to read the tables

The *old spelling* is the way in which the code was written before the change.

- **Rule** is the rule's id, which never changes. You can pass it to `--select` and `--ignore`, or write it in
  a `# tfcompat: ignore[id]` comment. It links to the evidence: a section of Keras's migration guide, release
  notes, or the source file that changed.
- **Names** are the functions, classes or modules that the rule is about. A rule for `tf.keras.x` also
  applies to `keras.x`. A rule for `tf.x` applies to `tf.compat.v1.x` only if the two are the same object.
- **Change** says what changed, and what to write instead.
- **Fails on** lists the releases on which the old spelling raises an error.
- **Silent on** lists the releases on which the old spelling runs, but is ignored or means something else.

If the last two columns are both empty, the old spelling still works. Such a rule either records a newer
spelling, or names a replacement module that is suggested only where a release lacks one of its members.

"Keras 2" means the Keras that comes with TensorFlow up to 2.15, and the tf-keras package from 2.16 on.
"""

TAIL = """
## How the rules are found and tested

`python -m tools.sweep FOLDER` calls the public layers, losses, metrics, optimizers, callbacks, utilities and
backend functions of Keras, a few of its applications, and TensorFlow's common ops, on 1.15, 2.10, 2.15 and
2.22 with the same inputs and weights. It compares values, shapes, dtypes, gradients, masks, log keys and
exceptions. It prints each difference that `check` does not report and that `tools/sweep/exceptions.tsv` gives
no reason for. A run takes about a quarter of an hour. The probes of Keras's image functions run only where
Pillow and SciPy are installed.

`tools/sweep/notes.tsv` does the same for Keras's migration guide, for the breaking changes and changes of
behaviour in TensorFlow's release notes from 1.13 on, and for the differences between versions of Keras 3.
Each row names its rules, or says why it has none.

Changes in how layers, models and `fit` work together do not show in single calls. Their rules come from
running small programs and published packages on both releases, after `fix`.

Each rule has an example, which the tests run on real releases, and a second example that must not be flagged.
Where `fix` has a rewrite, the second example is its result, and it must give the old value on the newest
release. `tfcompat why ID` shows a rule's example, and what it gave after the change.

## Limits

- A rule on behaviour is found by a pattern in the source, so it misses what happens in data or in code that
  `check` cannot follow. Changes that show only in the data, such as the shape of labels, have no finding.
  `tfcompat why` still explains their errors.
- No finding covers the order of a model's `layers`, or a sublayer that stays listed after it is replaced or
  deleted.
- Keras 3 runs `call` once more to build a layer. Only the side effects on the layer itself have a finding.
- Some patterns are also common in code for Keras 3, such as `base(x, training=False)` or an `Embedding`
  layer. They are reported only when `--from`, or the rest of the code, shows that the code is older.
- Random numbers differ between releases even with a seed, above all in Keras's initializers and dropout.
- When a positional argument has moved, its value may decide whether the call fails or silently does something
  else. The table then shows what happens to the example with which the rule is tested.
- "Keras 3" means the version of Keras that was current at each TensorFlow release. You can install a later
  one, and a few of these changes appeared or disappeared between versions of Keras 3.
- Plain renames, such as `tf.log` to `tf.math.log`, need no rule. Neither do arguments that were only added or
  removed. The history records both.

[CONTRIBUTING.md](../CONTRIBUTING.md) explains how to add a rule.
"""


def row(rule: Rule) -> str:
    names = ", ".join(f"`{name}`" for name in rule.symbols[:SYMBOLS_SHOWN])
    if len(rule.symbols) > SYMBOLS_SHOWN:
        names += f" and {len(rule.symbols) - SYMBOLS_SHOWN} more"
    if rule.inherited:
        names += ", and subclasses"
    cells = [f"[{rule.id}]({rule.evidence})", names, rule.summary, str(rule.fails), str(rule.silent)]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def render() -> str:
    text = HEAD.format(count=len(all_rules()))
    for topic, title in TOPICS.items():
        text += f"\n## {title}\n\n| Rule | Names | Change | Fails on | Silent on |\n|---|---|---|---|---|\n"
        text += "".join(map(row, rules_of_topic(topic)))
    return text + TAIL


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
