"""Domains that a user names and defines."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from ..errors import InputError
from .document import as_document
from .words import has_words

# Only `build wiki` reads it: the categories that a domain's articles are taken from.
WIKI_KEY = "categories"
_NAME_KEYS = ("name", "label", "title", "domain", "category", "topic")
_DEFINING_KEYS = ("definition", "description", "keywords", "words", "terms", "synonyms", "examples")


def label_key(name: str) -> str:
    """Names that differ only in case, spaces or how an accent is encoded are one name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def as_domains(domains: object) -> dict[str, str]:
    """Check a list of names or a map of names to definitions. No definition is an empty one."""
    return {name: _definition(name, entry) for name, entry in domain_entries(domains).items()}


def domain_entries(domains: object) -> dict[str, object]:
    """What is written of each domain, by its name."""
    if isinstance(domains, str | bytes) or not isinstance(domains, Iterable):
        raise InputError("Domains must be a list of names, or a map of names to definitions.")
    pairs = domains.items() if isinstance(domains, Mapping) else map(_named, domains)
    entries: dict[str, object] = {}
    seen: dict[str, str] = {}
    for position, (name, entry) in enumerate(pairs, start=1):
        if not isinstance(name, str) or not name.strip():
            raise InputError(
                f"Domain {position} has the name {name!r}, which is empty or not text."
            )
        if label_key(name) in seen:
            raise InputError(f"The domain {name!r} is a duplicate of {seen[label_key(name)]!r}.")
        seen[label_key(name)], entries[name] = name, entry
    if not entries:
        raise InputError("No domains were given. Name at least one.")
    return entries


def _named(item: object) -> tuple[object, object]:
    """A list's item: a name, a map that has a `name`, or a map of one name to its definition."""
    if not isinstance(item, Mapping):
        return item, ""
    for key, name in item.items():
        if label_key(str(key)) in _NAME_KEYS:
            return name, {other: one for other, one in item.items() if other != key}
    return next(iter(item.items())) if len(item) == 1 else (item, "")


def _definition(name: str, entry: object) -> str:
    """Text, a list of words or examples, or a map of such."""
    if isinstance(entry, str | None):
        return (entry or "").strip()
    if isinstance(entry, Mapping):
        keys = {key: label_key(str(key)) for key in entry if key != WIKI_KEY}
        if unknown := [key for key in keys if keys[key] not in _DEFINING_KEYS]:
            raise InputError(
                f"{name!r} has the key {unknown[0]!r}, not one of: {', '.join(_DEFINING_KEYS)}. "
                "If that is a domain, give it a place of its own."
            )
        return _joined([_definition(name, entry[key]) for key in keys], ".")
    if isinstance(entry, list | tuple) and all(isinstance(one, str) for one in entry):
        return _joined([one.strip() for one in entry], ",")
    raise InputError(f"The definition of {name!r} must be text or a list of words, not {entry!r}.")


def _joined(parts: Sequence[str], mark: str) -> str:
    *opening, last = [part for part in parts if part] or [""]
    return " ".join([*(one if one[-1] in ".!?。" else one + mark for one in opening), last])


def definition_sentences(name: str, definition: str, templates: Sequence[str]) -> list[str]:
    """What a model reads to learn what a domain is."""
    name = name.replace("_", " ")
    if has_words(definition):
        return as_document(f"{name}: {definition}").sentences
    return [template.replace("{}", name) for template in templates]
