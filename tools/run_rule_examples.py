"""Run the rules' examples on real releases, and print each result that contradicts its rule."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.rules import examples
from tfcompat._rules import Platform, Rule, all_rules, platform


def contradictions(python: Path, where: Platform, rules: list[Rule]) -> list[str]:
    rules = [rule for rule in rules if where >= platform(rule.example.since, 2)]
    tf_keras = where.keras == 2 and where.release >= (2, 16)
    with tempfile.TemporaryDirectory() as folder:
        programs, results = Path(folder, "programs.json"), Path(folder, "results.json")
        programs.write_text(json.dumps({rule.id: rule.example.program for rule in rules}))
        process = subprocess.run(
            [python, examples.__file__, programs, results],
            env={**os.environ, "TF_USE_LEGACY_KERAS": str(int(tf_keras))},
            capture_output=True,
            text=True,
        )
        if process.returncode:
            return [f"the interpreter stopped: {process.stderr[-2000:]}"]
        found = json.loads(results.read_text())
    verdicts = {rule.id: examples.disagreement(rule, where, found[rule.id]) for rule in rules}
    return [f"{name} {verdict}" for name, verdict in verdicts.items() if verdict]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds one virtual environment for each release")
    parser.add_argument("releases", nargs="+", metavar="release")
    parser.add_argument("--keras", type=int, choices=(2, 3), help="from 2.16; the default is 3")
    parser.add_argument("--rule", action="append", default=[], metavar="ID", help="only this rule")
    options = parser.parse_args()
    unknown = set(options.rule) - {rule.id for rule in all_rules()}
    if unknown:
        parser.error(f"no such rule: {', '.join(sorted(unknown))}")
    rules = [rule for rule in all_rules() if rule.id in options.rule or not options.rule]
    status = 0
    for release in options.releases:
        python = options.folder / release / "bin/python"
        if not python.exists():
            parser.error(f"{python} does not exist")
        lines = contradictions(python, platform(release, options.keras), rules)
        print(*(f"{release}: {line}" for line in lines or ["as the rules say"]), sep="\n", flush=True)
        status |= bool(lines)
    return status


if __name__ == "__main__":
    sys.exit(main())
