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

The [history](history.md) knows which names and signatures each release has. A rule says what a change means:
which keyword replaced which, what a position now stands for, what runs but gives another number.
`check`, `fix`, `why`, `portable`, `lookup` and `legacy` all read these {count} rules.
An id never changes, and is what `--select`, `--ignore` and `# tfcompat: ignore[id]` take.

- **Fails on**: where the old spelling raises.
- **Silent on**: where it runs, but is ignored or means something else.
- Neither: both spellings work, or the rule speaks only where a release lacks a member of the module.
- "Keras 2" is the bundled Keras up to 2.15, and tf-keras from 2.16.
- A rule on `tf.x` does not hold for `tf.compat.v1.x`. One on `tf.keras.x` holds for `keras.x` too.

Each id links to its evidence, mostly the source file that changed. `tfcompat why NAME` lists a name's rules.
"""

TAIL = """
## Adding a rule

Add a row to the table of its topic in `tfcompat/_rules/`, with an example in the old spelling and the value
that it gives on the old release. `tests/rules` runs every example on the installed TensorFlow, and holds the
rule's names, positions and defaults against the history of all releases.

```sh
python -m tools.rules_page
python -m tools.run_rule_examples .cache/releases 2.10 2.11 --rule optimizer-lr
```

The second command runs examples on other releases, in the environments that `tools/build_history.py` keeps
there, and prints each result that contradicts its rule.

## Limits

- A rule is about a call or a name. Changes in what an object does later have none: `==` on tensors,
  `shape[0].value`, the keys of Keras's logs, the names of variables, `to_categorical` giving float64.
- Random numbers differ between releases even with a seed, above all Keras's initializers and dropout.
- Where a moved positional can fail or pass unnoticed, by its value, the table shows what its example does.
- "Keras 3" is the version that was current at each TensorFlow release. A later one can be installed with it,
  and a few of these changes came or went within Keras 3.
- Plain renames, such as `tf.log` to `tf.math.log`, and arguments that only came or went are not listed.
  The history has them.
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
