"""The sweep on a few names, the notes that go with it, and the links that rules give as evidence."""

import functools
import re
from pathlib import Path

from tests.support import python_in, run_code
from tfcompat._rules import all_rules, rule_by_id
from tools.sweep import __main__ as sweep

SOURCES = {
    "v1.15.5": "tf115",
    "v2.15.0": "tf215",
    "v2.15.1": "tf215",
    "v2.22.0": "tf222",
    "v3.11.2": "tf219",
    "v3.15.1": "tf222",
}


def test_it_finds_a_change_and_knows_it_only_by_its_rule(tmp_path, monkeypatch):
    python_in("tf215"), python_in("tf222")
    arguments = ["2.15", "2.22"], r"activations\.(hard_sigmoid|tanh)$", tmp_path
    lines, counts = sweep.sweep(*arguments)
    assert lines == [] and counts["names called"] == 2 and counts["reported by check"] > 0

    monkeypatch.setattr(sweep, "findings", lambda *_: [])
    lines = sweep.sweep(*arguments)[0]
    assert lines and all("hard_sigmoid" in line for line in lines)
    assert any("gradients values" in line for line in lines)


def test_each_note_has_a_rule_or_a_reason():
    for line in (sweep.HERE / "notes.tsv").read_text().splitlines()[1:]:
        _, _, rules, *reason = line.split("\t")
        assert all(map(rule_by_id, rules.split())) and (rules or reason), line


@functools.lru_cache(maxsize=None)
def installed(environment):
    code = "import sysconfig; print(sysconfig.get_paths()['purelib'])"
    return Path(run_code(code, python=python_in(environment)).stdout.strip())


def text_of(tag, path):
    """The file behind a link, from the installed package of that version."""
    moved = {"v1.15.5": ("tensorflow/", "tensorflow_core/"), "v2.15.0": ("keras/", "keras/src/")}
    file = installed(SOURCES[tag]) / path.replace(*moved.get(tag, ("", "")), 1)
    return file.read_text(encoding="utf-8") if file.exists() else ""


def test_a_link_to_source_leads_to_a_file_that_names_what_changed():
    silent = []
    for rule in all_rules():
        link = re.search(r"/blob/(v[\d.]+)/(.*)", rule.evidence)
        names = {
            rule.old_keyword,
            rule.new_keyword,
            *rule.members,
            *(each.split(".")[-1] for each in rule.symbols),
        }
        names.update(re.findall(r"\w{4,}", " ".join(re.findall(r"`.*?`|'\w+'", rule.summary))))
        names.update(word for word in rule.id.split("-") if len(word) > 3)
        text = text_of(*link.groups()) if link else ""
        if link and not (text and any(name in link[2] + text for name in names - {None, "keras"})):
            silent.append(f"{rule.id} {link[2]}")
    assert silent == []
