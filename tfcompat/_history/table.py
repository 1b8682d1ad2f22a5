"""Several snapshots as one table, in which each fact carries the bit mask of the releases where it holds.

An object's record maps a field to a mask (the flags), to ``{name: mask}`` (the name sets), or to a flat list
``[mask, value, mask, value...]``; ``members`` has one such list for each name. Objects are numbered,
modules first. The packed file is a header and shards, each compressed JSON, so a query reads only a little.
"""

from __future__ import annotations

import json
import zlib
from typing import Any, Dict, Iterator, Mapping, Sequence

Record = Dict[str, Any]

FAILED = -1  # In the imports: the module is there, but importing it raised where the snapshot was taken.
ASSIGNED = -2  # Stands for whatever methods assign to an attribute of self.

_SHARD = 400
_FLAGS = ("open", "unlisted", "package", "foreign", "unbindable")
# Wrappers known to hand on their arguments untouched, as "<last part of the module>.<function>".
_TRANSPARENT = frozenset(
    """
    contextlib.helper contextlib.inner _lru_cache_wrapper
    deprecation.new_func dispatch.wrapper dispatch.op_dispatch_handler traceback_utils.error_handler
    tf_should_use.wrapped tf_export.wrapper base._method_wrapper tracking.wrapper
    weak_tensor_ops.wrapper sparse.sparse_wrapper array_ops.wrapped test_util.decorated lite.wrapper
    experimental.new_func deprecation.__init__ trace.wrapped saving.load_wrapper saving.save_wrapper
    dataset_ops.range dataset_ops.zip _typecheck.new_f
    """.split()
)


def pairs(flat: Sequence[Any]) -> Iterator[tuple[int, Any]]:
    return zip(flat[::2], flat[1::2])


class Table:
    """``header`` holds ``modules`` (how many objects are modules) and whatever the maker adds."""

    def __init__(self, header: Record, shards: dict[int, Any], packed: bytes = b"") -> None:
        self.header = header
        self._shards = shards
        self._packed = packed

    def _shard(self, index: int) -> Any:
        if index not in self._shards:
            start, end = self.header["offsets"][index : index + 2]
            self._shards[index] = json.loads(zlib.decompress(self._packed[start:end]))
        return self._shards[index]

    @property
    def imports(self) -> dict[str, list[int]]:
        return self._shard(0)

    def record(self, number: int) -> Record:
        if number == ASSIGNED:
            return {"id": "<value>", "kind": [-1, "value"]}
        return self._shard(1 + number // _SHARD)[number % _SHARD]

    def is_module(self, number: int) -> bool:
        return 0 <= number < self.header["modules"]

    def pack(self) -> bytes:
        def compress(value: Any) -> bytes:
            return zlib.compress(json.dumps(value, separators=(",", ":"), sort_keys=True).encode(), 9)

        shards = [compress(self._shards[index]) for index in sorted(self._shards)]
        offsets = [0]
        for shard in shards:
            offsets.append(offsets[-1] + len(shard))
        header = compress({**self.header, "offsets": offsets})
        return len(header).to_bytes(4, "big") + header + b"".join(shards)

    @classmethod
    def unpack(cls, data: bytes) -> Table:
        end = 4 + int.from_bytes(data[:4], "big")
        return cls(json.loads(zlib.decompress(data[4:end])), {}, data[end:])


def merge(snapshots: Sequence[Mapping[str, Any]], **header: Any) -> Table:
    """One table, in which the first snapshot is the lowest bit."""
    keys = sorted({_key(name, record) for s in snapshots for name, record in s["objects"].items()})
    numbers = {key: number for number, key in enumerate(keys)}
    records: list[Record] = [{"id": name} for _, name in keys]
    imports: dict[str, list[int]] = {}
    for index, snapshot in enumerate(snapshots):
        bit, objects = 1 << index, snapshot["objects"]
        number_of = {name: numbers[_key(name, record)] for name, record in objects.items()}
        for name, record in objects.items():
            _merge_record(records[number_of[name]], record, bit, number_of)
        found = {**dict.fromkeys(snapshot["failed"]), **snapshot["imports"]}
        for path, name in found.items():
            if name is not None or "." in path:
                _add(imports.setdefault(path, []), bit, FAILED if name is None else number_of[name])
            parent, _, last = path.rpartition(".")
            if found.get(parent) and (name is None or objects[name].get("unlisted")):
                # Had it been imported, it would be an attribute of its package.
                if last not in objects[found[parent]].get("members", ()):
                    _add_names(records[number_of[found[parent]]], "late", [last], bit)
    shards = [imports] + [records[start : start + _SHARD] for start in range(0, len(records), _SHARD)]
    header["modules"] = sum(not is_other for is_other, _ in keys)
    return Table(header, dict(enumerate(shards)))


def _key(name: str, record: Record) -> tuple[bool, str]:
    return record["kind"] != "module", name


def _add(flat: list[Any], bit: int, value: Any) -> None:
    for index in range(1, len(flat), 2):
        if flat[index] == value:
            flat[index - 1] |= bit
            return
    flat += bit, value


def _add_names(merged: Record, field: str, names: Sequence[str], bit: int) -> None:
    for name in names:
        masks = merged.setdefault(field, {})
        masks[name] = masks.get(name, 0) | bit


def _merge_record(merged: Record, record: Record, bit: int, number_of: Mapping[str, int]) -> None:
    _add(merged.setdefault("kind", []), bit, record["kind"])
    for flag in _FLAGS:
        if record.get(flag):
            merged[flag] = merged.get(flag, 0) | bit
    if "signature" in record:
        wrappers, spelled = record.get("wrappers", ()), record["signature"]
        if "tf_export.wrapper" in wrappers and not any(text[0] == "*" for text in spelled):
            spelled = (
                ["*", *spelled] if spelled else []
            )  # tf.raw_ops: it declares positions, and refuses them.
        _add(merged.setdefault("signature", []), bit, spelled)
        if not _TRANSPARENT.issuperset(wrappers):
            merged["inexact"] = merged.get("inexact", 0) | bit
    if "bases" in record:
        _add(merged.setdefault("bases", []), bit, [number_of[base] for base in record["bases"]])
    if "type" in record:
        _add(merged.setdefault("type", []), bit, number_of[record["type"]])
    members = record.get("members", {})
    for name, member in members.items():
        _add(merged.setdefault("members", {}).setdefault(name, []), bit, number_of[member])
    for field in ("late", "assigned"):
        _add_names(merged, field, record.get(field, ()), bit)
    if "all" in record:  # Only where it differs from the names without an underscore.
        exported, usual = set(record["all"]), {name for name in members if name[0] != "_"}
        merged["has_all"] = merged.get("has_all", 0) | bit
        _add_names(merged, "exported", sorted(exported - usual), bit)
        _add_names(merged, "unexported", sorted(usual - exported), bit)
