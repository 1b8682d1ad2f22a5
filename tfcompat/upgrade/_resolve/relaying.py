"""Which keywords a constructor of the user's hands on to its base class in ``**kwargs``."""

from __future__ import annotations

import re
from typing import Iterable

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._resolve import objects
from tfcompat.upgrade._resolve.project.outline import without_strings
from tfcompat.upgrade._resolve.values import Class, Function, only
from tfcompat.upgrade._source import pattern

# The body of an imported method is not parsed, so this goes by the text.
_CONSTRUCTOR = pattern(r"\n([ \t]+)def __init__\(.*?(?=\n\1(?:def |@)|\Z)", re.DOTALL)


def _text_of(constructor: Function) -> str:
    if constructor.home is None or constructor.owner is None:
        return constructor.source.text(constructor.node)
    found = _CONSTRUCTOR.search(constructor.owner.text)
    return found.group() if found else ""


def _untouched(constructor: Function, names: Iterable[str]) -> set[str]:
    """Of these keys, those that it leaves in its ``**kwargs`` until it passes them on."""
    options = constructor.node.args.kwarg
    if options is None or constructor.node.decorator_list:
        return set()
    text, name = _text_of(constructor), re.escape(options.arg)
    code = without_strings(text)
    is_passed = re.search(rf"\.__init__\((?:[^()]|\([^()]*\))*\*\*{name}\s*,?\s*\)", code)
    # It is rebound or given away, or a key that is not spelled out is taken out.
    is_changed = re.search(rf"(?<![*\w.])(?<! in ){name}\b(?!\[\]|\.(?:get|pop|setdefault)\(\s*[,)])", code)
    if not is_passed or is_changed:
        return set()
    return {each for each in names if f"'{each}'" not in text and f'"{each}"' not in text}


def relayed(cls: Class, keywords: set[str]) -> tuple[Ref | None, set[str]]:
    """The API class whose constructor gets some of the keywords of a call of this class, and those."""
    base, is_api = objects.api_base(cls, "__init__")
    while keywords and not is_api:
        constructor = only(base)
        if type(constructor) is not Function or constructor.owner is None or not constructor.owner.is_plain:
            return None, set()
        keywords = _untouched(constructor, keywords - {each.arg for each in constructor.parameters})
        base, is_api = objects.api_base(constructor.owner, "__init__", skip=1)
    return (only(base), keywords) if keywords and type(only(base)) is Ref else (None, set())
