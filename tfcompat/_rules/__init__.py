"""One record for each API change that a snapshot cannot explain. Pure data: nothing here loads TensorFlow."""

from .calls import translate_call
from .index import all_rules, canonical, name_rule, rule_by_id, rules_for
from .platforms import Platform, Releases, platform
from .records import (
    FAILS,
    SILENT,
    UNKNOWN,
    WORKS,
    ChangedDefault,
    ChangedMeaning,
    Condition,
    Converter,
    Example,
    MovedPositionals,
    RejectedCall,
    Removed,
    RemovedKeyword,
    Renamed,
    RenamedKeyword,
    Rule,
)

__all__ = [
    "FAILS",
    "SILENT",
    "UNKNOWN",
    "WORKS",
    "ChangedDefault",
    "ChangedMeaning",
    "Condition",
    "Converter",
    "Example",
    "MovedPositionals",
    "Platform",
    "RejectedCall",
    "Releases",
    "Removed",
    "RemovedKeyword",
    "Renamed",
    "RenamedKeyword",
    "Rule",
    "all_rules",
    "canonical",
    "name_rule",
    "platform",
    "rule_by_id",
    "rules_for",
    "translate_call",
]
